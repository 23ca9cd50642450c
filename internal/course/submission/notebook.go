package submission

import (
	"errors"
	"path"
	"slices"

	"gavel/internal/base/pick"
	"gavel/internal/base/unit"
	"gavel/internal/lang"
	"gavel/internal/lang/notebook"
)

// LargestNotebook is far above the limit on sources, since a notebook also holds its outputs and pictures.
const LargestNotebook = 64 * unit.MiB

// ReadNotebook gives a notebook as a file of Python code, and whole.
func ReadNotebook(name string, data []byte) (code, whole lang.File, err error) {
	book, err := notebook.Read(data)
	switch {
	case errors.Is(err, notebook.ErrNotPython):
		return code, whole, lang.NewUnusable("notebook_not_python", path.Base(name))
	case err != nil:
		return code, whole, lang.NewUnusable("notebook_damaged", path.Base(name))
	}
	code, whole = lang.NotebookFiles(name, book)
	return code, whole, nil
}

// withoutSpareNotebooks leaves notebooks out of a folder that has a script to run, such as their own export.
func withoutSpareNotebooks(s lang.Source) lang.Source {
	if !slices.ContainsFunc(s.Files, func(f lang.File) bool { return lang.IsNotebook(f.Name) }) {
		return s
	}
	hasScript := false
	for i, file := range s.Files {
		if !lang.IsNotebook(file.Name) && s.Language.MayStart(file, nil) && !s.IsTest(i) {
			hasScript = true
		}
	}
	s.Files = pick.Filter(s.Files, func(f lang.File) bool {
		isExport := func(other lang.File) bool {
			return !lang.IsNotebook(other.Name) && lang.Stem(other.Name) == lang.Stem(f.Name)
		}
		return !lang.IsNotebook(f.Name) || !hasScript && !slices.ContainsFunc(s.Files, isExport)
	})
	return s
}
