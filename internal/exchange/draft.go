// Package exchange imports problems from ICPC, Kattis, Polygon and testcase.ac packages and
// from plain folders of tests, and exports them as ICPC packages.
//
// Whatever cannot be carried over is a note for the user. Where that would make
// gavel judge by other rules than the package's, it is an error.
package exchange

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/course/submission"
)

// notes are what a user must be told of an import or export.
type notes []string

func (n *notes) note(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if !slices.Contains(*n, message) {
		*n = append(*n, message)
	}
}

// A draft is a problem on its way from a package into a course.
type draft struct {
	notes
	course *course.Course
	id     string
	pkg    fs.FS
	// origin is the package's absolute path.
	origin string
	// variation chooses among VPL's cases.
	variation string
	// used holds the package's files that were read or carried over.
	used     map[string]bool
	manifest manifest
	files    content.Files
	// cases holds the package's own test files, by case name.
	cases map[string]packagedCase
	// constants fills in the package's {{constants}}.
	constants *strings.Replacer
	// derive, if set, works the time limit out from the slowest accepted run.
	derive func(slowest time.Duration) time.Duration
	// boundByRejected says that wrong and crashing solutions must fit the derived limit too.
	boundByRejected bool
}

// A packagedCase names files in the package. Either is "" if gen is to make it.
type packagedCase struct {
	input, output string
	// isWritten says that the case has no files in the package, and that the draft already holds its own.
	isWritten bool
}

func newDraft(c *course.Course, id string, pkg fs.FS) *draft {
	return &draft{
		notes:     notes{},
		course:    c,
		id:        id,
		pkg:       pkg,
		manifest:  manifest{Expect: map[string]expected{}, Include: map[string]string{}},
		files:     content.Files{},
		used:      map[string]bool{},
		cases:     map[string]packagedCase{},
		constants: strings.NewReplacer(),
	}
}

// source is a file of the package that the problem uses.
func (d *draft) source(name string) content.Source {
	d.used[name] = true
	return d.peek(name)
}

// peek is a file of the package, up to the course's limit on test files.
func (d *draft) peek(name string) content.Source {
	return func(w io.Writer) error {
		file, err := d.pkg.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		limit := d.course.Limits.TestFile
		n, err := io.Copy(w, io.LimitReader(file, int64(limit)+1))
		if unit.Bytes(n) > limit {
			return fmt.Errorf("%s is larger than %s; raise limits.test_file in gavel.yaml", name, limit)
		}
		return err
	}
}

// readText is peekText for a file that the problem uses.
func (d *draft) readText(name string) (string, error) {
	d.used[name] = true
	return d.peekText(name)
}

// peekText reads a small file of the package, with its constants filled in.
func (d *draft) peekText(name string) (string, error) {
	limit := d.course.Limits.SourceSize
	if info, err := fs.Stat(d.pkg, name); err == nil && unit.Bytes(info.Size()) > limit {
		return "", fmt.Errorf("%s is larger than %s; raise limits.source_size in gavel.yaml", name, limit)
	}
	data, err := d.peek(name).ReadAll()
	decoded, _ := d.loader().Decode(name, data)
	return d.constants.Replace(string(decoded)), err
}

// loader reads programs in any of the course's languages.
func (d *draft) loader() submission.Loader {
	anyLanguage := &course.Problem{Course: d.course, Languages: d.course.Languages}
	return anyLanguage.Loader(nil)
}

func (d *draft) exists(name string) bool {
	_, err := fs.Stat(d.pkg, name)
	return err == nil
}

// list gives the paths of a folder's entries.
func (d *draft) list(dir string) []string {
	var names []string
	entries, _ := fs.ReadDir(d.pkg, dir)
	for _, entry := range entries {
		if !text.IsClutter(entry.Name()) {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

func (d *draft) isDir(name string) bool {
	info, err := fs.Stat(d.pkg, name)
	return err == nil && info.IsDir()
}

// walk gives the paths of the files below name, or name itself if it is a file.
func (d *draft) walk(name string) []string {
	const deepest = 16 // Only a link that leads back gets this far.
	if !d.isDir(name) && d.exists(name) {
		return []string{name}
	}
	var files []string
	for _, inner := range d.list(name) {
		if strings.Count(inner, "/") < deepest {
			files = append(files, d.walk(inner)...)
		}
	}
	return files
}

// place is the path of one of the problem's files, below one of the course's top folders.
func (d *draft) place(top, name string) string { return path.Join(top, d.id, name) }

func (d *draft) setStatement(markdown string) {
	d.files[d.place(course.ProblemsDir, course.StatementFile)] = content.Bytes([]byte(markdown))
}

// addCase adds a case. public is what the package says; in the course, the name decides.
func (d *draft) addCase(name string, public bool, input, output string) {
	if public && !course.NewCase(name).Public {
		d.note("the sample %s is now secret, since it lies in a folder called secret or hidden", name)
	}
	d.cases[name] = packagedCase{input: input, output: output}
}

// stored is a test file as the course keeps it: its suffix, and its bytes.
func (d *draft) stored(name string) (string, content.Source) {
	if info, err := fs.Stat(d.pkg, name); err != nil || unit.Bytes(info.Size()) < course.GzipFrom {
		return "", d.source(name)
	}
	return ".gz", d.source(name).Gzipped()
}

func (d *draft) caseFiles() content.Files {
	files := content.Files{}
	for name, c := range d.cases {
		for extension, file := range map[string]string{".in": c.input, ".out": c.output} {
			if file != "" {
				suffix, data := d.stored(file)
				files[d.place(course.CasesDir, name+extension+suffix)] = data
			}
		}
	}
	return files
}
