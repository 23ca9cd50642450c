package exchange

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/course/document"
	"gavel/internal/lang"
)

//go:embed templates
var templates embed.FS

func fill(name string, replacements ...string) content.Source {
	data, _ := templates.ReadFile("templates/" + name) // The names are constants.
	return content.Bytes([]byte(strings.NewReplacer(replacements...).Replace(string(data))))
}

// A portable is a copy of part of a course, in gavel's own layout.
type portable struct{ files content.Files }

func among(keys ...string) func(string) bool {
	return func(key string) bool { return slices.Contains(keys, key) }
}

func (x *portable) addYAML(name string, d *document.Draft) error {
	data, err := d.YAML()
	if err != nil {
		return err
	}
	x.files[name] = content.Bytes(data)
	return nil
}

// addManifest adds a problem's manifest, and the files that it supplies to submissions.
func (x *portable) addManifest(p *course.Problem, manifest *document.Draft) error {
	if err := x.addSupplied(p); err != nil {
		return err
	}
	x.addLintFiles(p)
	return x.addYAML(path.Join(p.Dir(), course.ManifestFile), manifest)
}

// settings is gavel.yaml without the seed. keeps picks the defaults.
func settings(c *course.Course, keeps func(string) bool) (*document.Draft, error) {
	d, err := c.Document.Pick(among("encoding", "machine_speed", "languages", "limits"))
	if err != nil {
		return nil, err
	}
	d.Add("name", c.Title())
	defaults, err := c.Document.Get("defaults").Pick(keeps)
	d.Add("defaults", defaults)
	return d, err
}

// addSource copies what one of the course's own programs is built from.
func (x *portable) addSource(source lang.Source) {
	for _, file := range source.Files {
		x.files[path.Join(source.Home, file.Name)] = content.Bytes(file.Saved())
	}
}

// addHelper is addSource for a referee or a validator, which may name data in its problem's folder.
func (x *portable) addHelper(p *course.Problem, h course.Helper) (lang.Source, error) {
	source, err := p.LoadHelper(h)
	for _, file := range source.Files {
		home := source.Home
		if _, err := fs.Stat(p.Course.FS, path.Join(home, file.Name)); err != nil && file.IsData {
			home = p.Dir()
		}
		x.files[path.Join(home, file.Name)] = content.Bytes(file.Saved())
	}
	return source, err
}

// addSupplied copies the files that the problem adds to submissions.
func (x *portable) addSupplied(p *course.Problem) error {
	for _, jar := range p.Building.Jars {
		x.files[path.Join(p.Dir(), jar.Name)] = content.Bytes(jar.Data)
	}
	for _, dir := range p.IncludeDirs {
		files, err := p.Loader(nil).LoadSupplied(p.Course.FS, dir)
		if err != nil {
			return err
		}
		for _, file := range files {
			x.files[path.Join(dir, file.Name)] = content.Bytes(file.Saved())
		}
	}
	return nil
}

// addCases copies the wanted cases as they are stored, and counts them.
func (x *portable) addCases(p *course.Problem, wanted func(course.Case) bool) (int, error) {
	cases, err := p.Cases()
	if err != nil {
		return 0, err
	}
	count := 0
	for _, c := range cases {
		if !wanted(c) {
			continue
		}
		count++
		for _, file := range c.Paths() {
			x.files[file] = storedCaseFile(p, file)
		}
	}
	return count, nil
}

// storedCaseFile is a file as it is stored, or else tidied, if the students' manifest has to be verbatim.
func storedCaseFile(p *course.Problem, file string) content.Source {
	switch {
	case !keepsBlanks(p) || course.SlotOf(file).Role.IsFolder():
		return content.In(p.Course.FS, file)
	case strings.EqualFold(path.Ext(file), ".gz"):
		return p.Read(file).Gzipped()
	}
	return p.Read(file)
}

func keepsBlanks(p *course.Problem) bool { return p.Shape != nil && p.Shape.KeepsBlanks() }

// referees lists the problem's checker and interactor, where it has them.
func referees(p *course.Problem) []*course.Referee {
	both := []*course.Referee{p.Checker, p.Interactor}
	return slices.DeleteFunc(both, func(r *course.Referee) bool { return r == nil })
}
