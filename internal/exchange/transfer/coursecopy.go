package transfer

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/course/document"
	"gavel/internal/kind"
	"gavel/internal/lang"
)

// A CourseCopy is a copy of part of a course, in gavel's own layout.
type CourseCopy struct {
	Files content.Files
	// TidiesCases has each case as a program gets it, so that a student can try it by hand.
	TidiesCases bool
}

// OneOf makes a test for some keys.
func OneOf(keys ...string) func(string) bool {
	return func(key string) bool { return slices.Contains(keys, key) }
}

// AddYAML adds a manifest or the settings.
func (x *CourseCopy) AddYAML(name string, d *document.Draft) error {
	data, err := d.YAML()
	if err != nil {
		return err
	}
	x.Files[name] = content.Bytes(data)
	return nil
}

// AddManifest adds a problem's manifest, and the files that it supplies to submissions.
func (x *CourseCopy) AddManifest(p *course.Problem, manifest *document.Draft) error {
	if err := x.addSupplied(p); err != nil {
		return err
	}
	x.addLintFiles(p)
	for id := range p.Starters {
		maps.Copy(x.Files, p.HandedOut(id, path.Join(p.StarterDir(), string(id))))
	}
	return x.AddYAML(path.Join(p.Dir(), course.ManifestFile), manifest)
}

// CourseSettings is gavel.yaml without the seed. keeps picks the defaults.
func CourseSettings(c *course.Course, keeps func(string) bool) (*document.Draft, error) {
	d, err := c.Document.Pick(OneOf("encoding", "machine_speed", "languages", "limits"))
	if err != nil {
		return nil, err
	}
	d.Add("name", c.Title())
	defaults, err := c.Document.Get("defaults").Pick(keeps)
	d.Add("defaults", defaults)
	return d, err
}

// AddFiles adds source files below dir.
func AddFiles(to content.Files, dir string, files []lang.File) {
	for _, file := range files {
		to[path.Join(dir, file.Name)] = content.Bytes(file.Saved())
	}
}

// AddHelper copies a referee or a validator, which may name data in its problem's folder.
func (x *CourseCopy) AddHelper(p *course.Problem, h kind.Helper) (lang.Source, error) {
	source, err := p.Programs().LoadHelper(h)
	for _, file := range source.Files {
		home := source.Home
		if _, err := fs.Stat(p.Course.FS, path.Join(home, file.Name)); err != nil && file.IsData {
			home = p.Dir()
		}
		x.Files[path.Join(home, file.Name)] = content.Bytes(file.Saved())
	}
	return source, err
}

// addSupplied copies the files that the problem adds to submissions.
func (x *CourseCopy) addSupplied(p *course.Problem) error {
	for _, jar := range p.Building.Jars {
		x.Files[path.Join(p.Dir(), jar.Name)] = content.Bytes(jar.Data)
	}
	for _, dir := range p.IncludeDirs {
		files, err := p.Loader(nil).LoadSupplied(p.Course.FS, dir)
		if err != nil {
			return err
		}
		AddFiles(x.Files, dir, files)
	}
	return nil
}

// AddCases copies the wanted cases as they are stored, and counts them.
func (x *CourseCopy) AddCases(p *course.Problem, wanted func(course.Case) bool) (int, error) {
	cases, err := p.CaseFolder().All()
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
			x.Files[file] = x.caseFile(p, file)
		}
	}
	return count, nil
}

// caseFile is a file as it is stored, or else tidied, if that is asked for or the copy's manifest has to be verbatim.
func (x *CourseCopy) caseFile(p *course.Problem, file string) content.Source {
	switch {
	case !x.TidiesCases && !KeepsBlanks(p) || course.SlotOf(file).Role.IsFolder():
		return content.In(p.Course.FS, file)
	case strings.EqualFold(path.Ext(file), ".gz"):
		return p.CaseFolder().Read(file).Gzipped()
	}
	return p.CaseFolder().Read(file)
}

// KeepsBlanks reports whether blanks or empty lines at an end are part of a problem's inputs.
func KeepsBlanks(p *course.Problem) bool { return p.Shape != nil && p.Shape.KeepsBlanks() }

// addLintFiles copies the staff's files that the linters need.
func (x *CourseCopy) addLintFiles(p *course.Problem) {
	for _, g := range p.Groups {
		if g.Lint == nil {
			continue
		}
		for _, file := range g.Lint.Files {
			x.Files[path.Join(p.Dir(), file.Name)] = content.Bytes(file.Data)
		}
	}
}

// UnpackagedLinters warns of the linters that an export's script cannot install.
func UnpackagedLinters(p *course.Problem) (warnings []string) {
	for _, toolchain := range p.FurtherTools(p.Usable()...) {
		tool := toolchain.CheckingTool()
		if tool.Install == "" && tool.Find[0] != "sh" && tool.Find[0] != "bash" {
			warnings = append(warnings, "gavel knows no package for "+tool.Find[0]+
				"; have the export's script install it")
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// AddSuite copies some of a suite's files.
func (x *CourseCopy) AddSuite(p *course.Problem, suite *lang.Suite) {
	AddFiles(x.Files, path.Dir(p.Listing().Dir), suite.Files)
}
