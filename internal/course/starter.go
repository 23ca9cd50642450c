package course

import (
	"bytes"
	"io/fs"
	"path"
	"slices"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/lang"
)

// StarterDir holds the files that are handed out, in a folder for each language if there are several.
func (p *Problem) StarterDir() string { return path.Join(p.Dir(), "starter") }

func (m *manifest) readStarters(document.Node) error {
	isFolder := func(name string) bool {
		info, err := fs.Stat(m.Course.FS, name)
		return err == nil && info.IsDir()
	}
	top := m.StarterDir()
	if !isFolder(top) || slices.ContainsFunc(m.IncludeDirs, func(dir string) bool { return lang.Clash(dir, top) }) {
		return nil
	}
	isByLanguage := slices.ContainsFunc(m.Course.Languages, func(l *lang.Language) bool { return isFolder(path.Join(top, string(l.ID))) })
	m.Starters = map[lang.ID][]lang.File{}
	for _, l := range m.Languages {
		dir := top
		if isByLanguage {
			dir = path.Join(top, string(l.ID))
		}
		if !isFolder(dir) {
			continue
		}
		files, err := m.Loader(l).LoadSupplied(m.Course.FS, dir)
		if err != nil {
			return fault.In(m.Course.Show(dir)).Errorf("%w", err)
		}
		for i := range files {
			files[i].Supplied = false
		}
		// Data alone is for every language.
		isCode := func(f lang.File) bool { return m.Course.Languages.ForFile(f.Name) != nil }
		if slices.ContainsFunc(files, func(f lang.File) bool { return l.IsSource(f.Name) }) || isByLanguage || !slices.ContainsFunc(files, isCode) {
			m.Starters[l.ID] = files
		}
	}
	return nil
}

// IsNotStarted reports whether a student's own solution has no code but what was handed out.
func (programs Programs) IsNotStarted(solution string) bool {
	p := programs.problem
	loader := p.Loader(nil)
	isUntouched := true
	_ = fs.WalkDir(p.Course.FS, solution, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Base(name) == "README.md" || text.IsClutter(entry.Name()) {
			return err
		}
		data, err := fs.ReadFile(p.Course.FS, name)
		isHandedOut := func(l *lang.Language) bool {
			isCopy := func(f lang.File) bool { return bytes.Equal(f.Saved(), data) }
			return loader.IsStarter(l, string(text.Decode(data))) || slices.ContainsFunc(p.Starters[l.ID], isCopy)
		}
		isUntouched = isUntouched && err == nil && slices.ContainsFunc(p.Languages, isHandedOut)
		return nil
	})
	return isUntouched
}
