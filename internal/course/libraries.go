package course

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/lang"
)

// readLibraries waits for the languages, since each library must be for one of them.
func (m *manifest) readLibraries(root document.Node) error {
	listed := root.Get("libraries")
	if listed.IsMap() {
		return listed.Errorf("a library's name shows its language; list them, like libraries: [numpy, gson.jar, -lgmp]")
	}
	return listed.Each(func(n document.Node) error {
		var need lang.Need
		if err := lang.ReadNeed(&need)(n); err != nil {
			return err
		}
		if !slices.ContainsFunc(m.Languages, need.IsFor) {
			return n.Errorf("%s is not a library for %s; write a jar like gson.jar, and a C library like -lgmp",
				need.Name, text.List(m.Languages.IDs()))
		}
		if !need.IsJar() {
			m.Building.Needs = append(m.Building.Needs, need)
			return nil
		}
		data, err := fs.ReadFile(m.Course.FS, path.Join(m.Dir(), need.Name))
		switch {
		case err == nil:
			m.Building.Jars = append(m.Building.Jars, lang.File{Name: need.Name, IsData: true, Data: data})
		case strings.Contains(need.Name, "/"):
			return n.Errorf("there is no %s beside the manifest; add it, or name an installed jar without a folder", need.Name)
		default:
			m.Building.Needs = append(m.Building.Needs, need)
		}
		return nil
	})
}
