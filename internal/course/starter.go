package course

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/lang"
	"gavel/internal/lang/notebook"
)

// StarterDir holds the files that are handed out, in a folder for each language if there are several.
func (p *Problem) StarterDir() string { return path.Join(p.Dir(), "starter") }

func (p *Problem) hasFolder(name string) bool {
	info, err := fs.Stat(p.Course.FS, name)
	return err == nil && info.IsDir()
}

func (p *Problem) starterDirOf(id lang.ID) string {
	hasOwn := func(l *lang.Language) bool { return p.hasFolder(path.Join(p.StarterDir(), string(l.ID))) }
	if slices.ContainsFunc(p.Course.Languages, hasOwn) {
		return path.Join(p.StarterDir(), string(id))
	}
	return p.StarterDir()
}

// HandedOut is a language's starter as the staff saved it, below a folder.
func (p *Problem) HandedOut(id lang.ID, folder string) content.Files {
	files := content.Files{}
	for _, file := range p.Starters[id] {
		files[path.Join(folder, file.Name)] = content.In(p.Course.FS, path.Join(p.starterDirOf(id), file.Name))
	}
	return files
}

func (m *manifest) readStarters(document.Node) error {
	top := m.StarterDir()
	if !m.hasFolder(top) || slices.ContainsFunc(m.IncludeDirs, func(dir string) bool { return lang.Clash(dir, top) }) {
		return nil
	}
	m.Starters = map[lang.ID][]lang.File{}
	for _, l := range m.Languages {
		dir := m.starterDirOf(l.ID)
		if !m.hasFolder(dir) {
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
		if slices.ContainsFunc(files, func(f lang.File) bool { return l.IsSource(f.Name) }) || dir != top || !slices.ContainsFunc(files, isCode) {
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
		code := text.Decode(data)
		isHandedOut := func(l *lang.Language) bool {
			isCopy := func(original content.Source) bool {
				saved, err := original.ReadAll()
				return err == nil && (bytes.Equal(saved, data) || notebook.HaveSameCode(text.Decode(saved), code))
			}
			return loader.IsStarter(l, string(code)) || slices.ContainsFunc(slices.Collect(maps.Values(p.HandedOut(l.ID, ""))), isCopy)
		}
		isUntouched = isUntouched && err == nil && slices.ContainsFunc(p.Languages, isHandedOut)
		return nil
	})
	return isUntouched
}
