// Package transfer holds what the formats share: the draft that an import fills in,
// the copy of a course that an export makes, and zip files.
package transfer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/course/submission"
)

// Notes are what a user must be told of an import or export.
type Notes []string

// Note adds a note, unless it is there already.
func (n *Notes) Note(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if !slices.Contains(*n, message) {
		*n = append(*n, message)
	}
}

// A Draft is a problem on its way from a package into a course.
type Draft struct {
	Notes
	Course  *course.Course
	ID      string
	Package fs.FS
	// Origin is the package's absolute path.
	Origin string
	// Variation chooses among VPL's cases.
	Variation string
	// Used holds the package's files that were read or carried over.
	Used     map[string]bool
	Manifest manifest
	Files    content.Files
	// Cases holds the package's own test files, by case name.
	Cases map[string]Case
	// Constants fills in the package's {{constants}}.
	Constants *strings.Replacer
	// DeriveLimit, if set, works the time limit out from the slowest accepted run.
	DeriveLimit func(slowest time.Duration) time.Duration
	// BoundByRejected says that wrong and crashing solutions must fit the derived limit too.
	BoundByRejected bool
}

// A Case names files in the package. Either is "" if gen is to make it.
type Case struct {
	Input, Output string
	// IsWritten says that the case has no files in the package, and that the draft already holds its own.
	IsWritten bool
}

// NewDraft starts the problem id from a package.
func NewDraft(c *course.Course, id string, pkg fs.FS) *Draft {
	return &Draft{
		Notes:     Notes{},
		Course:    c,
		ID:        id,
		Package:   pkg,
		Manifest:  manifest{Expect: map[string]Expectation{}, Include: map[string]string{}},
		Files:     content.Files{},
		Used:      map[string]bool{},
		Cases:     map[string]Case{},
		Constants: strings.NewReplacer(),
	}
}

// Source is a file of the package that the problem uses.
func (d *Draft) Source(name string) content.Source {
	d.Used[name] = true
	return d.peek(name)
}

// peek is a file of the package, up to the course's limit on test files.
func (d *Draft) peek(name string) content.Source {
	return func(w io.Writer) error {
		file, err := d.Package.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		limit := d.Course.Limits.TestFile
		n, err := io.Copy(w, io.LimitReader(file, int64(limit)+1))
		if unit.Bytes(n) > limit {
			return fmt.Errorf("%s is larger than %s; raise limits.test_file in gavel.yaml", name, limit)
		}
		return err
	}
}

// ReadText is peekText for a file that the problem uses.
func (d *Draft) ReadText(name string) (string, error) {
	d.Used[name] = true
	return d.PeekText(name)
}

// PeekText reads a small file of the package, with its constants filled in.
func (d *Draft) PeekText(name string) (string, error) {
	limit := d.Course.Limits.SourceSize
	if info, err := fs.Stat(d.Package, name); err == nil && unit.Bytes(info.Size()) > limit {
		return "", fmt.Errorf("%s is larger than %s; raise limits.source_size in gavel.yaml", name, limit)
	}
	data, err := d.peek(name).ReadAll()
	if err != nil {
		return "", err
	}
	decoded, _, err := d.loader().Decode(name, data)
	return d.Constants.Replace(string(decoded)), err
}

// loader reads programs in any of the course's languages.
func (d *Draft) loader() submission.Loader {
	anyLanguage := &course.Problem{Course: d.Course, Languages: d.Course.Languages}
	return anyLanguage.Loader(nil)
}

// Exists reports whether the package has a file or a folder.
func (d *Draft) Exists(name string) bool {
	_, err := fs.Stat(d.Package, name)
	return err == nil
}

// List gives the paths of a folder's entries.
func (d *Draft) List(dir string) []string {
	var names []string
	entries, _ := fs.ReadDir(d.Package, dir)
	for _, entry := range entries {
		if !text.IsClutter(entry.Name()) {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

// IsDir reports whether the package has a folder.
func (d *Draft) IsDir(name string) bool {
	info, err := fs.Stat(d.Package, name)
	return err == nil && info.IsDir()
}

// Walk gives the paths of the files below name, or name itself if it is a file.
func (d *Draft) Walk(name string) []string {
	const deepest = 16 // Only a link that leads back gets this far.
	if !d.IsDir(name) && d.Exists(name) {
		return []string{name}
	}
	var files []string
	for _, inner := range d.List(name) {
		if strings.Count(inner, "/") < deepest {
			files = append(files, d.Walk(inner)...)
		}
	}
	return files
}

// CoursePath is the path of one of the problem's files, below one of the course's top folders.
func (d *Draft) CoursePath(top, name string) string { return path.Join(top, d.ID, name) }

// SetStatement gives the problem its statement.
func (d *Draft) SetStatement(markdown string) {
	d.Files[d.CoursePath(course.ProblemsDir, course.StatementFile)] = content.Text(markdown)
}

// AddCase adds a case. public is what the package says; in the course, the name decides.
func (d *Draft) AddCase(name string, public bool, input, output string) {
	if public && !course.NewCase(name).Public {
		d.Note("the sample %s is now secret, since it lies in a folder called secret or hidden", name)
	}
	d.Cases[name] = Case{Input: input, Output: output}
}

// ReadYAML reads a file of the package, if it is there.
func (d *Draft) ReadYAML(name string, into any) error {
	data, err := d.ReadText(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = yaml.Unmarshal([]byte(data), into)
	}
	if wrong, is := errors.AsType[*yaml.TypeError](err); is {
		line, _, _ := strings.Cut(wrong.Errors[0], ":")
		return fmt.Errorf("%s, %s: this value is of another kind than the format asks for; "+
			"correct it, and write a number without quotation marks", name, line)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// KeepBytes makes the problem verbatim if tidying would change any test file.
func (d *Draft) KeepBytes() error {
	for _, c := range d.Cases {
		for _, file := range []string{c.Input, c.Output} {
			if file == "" || d.Manifest.Verbatim {
				continue
			}
			tidy, err := isTidy(d.Source(file), d.Course.Encoding)
			if err != nil {
				return err
			}
			d.Manifest.Verbatim = !tidy
		}
	}
	return nil
}

// isTidy reports whether tidying would leave a test file as it is.
func isTidy(file content.Source, encoding text.Encoding) (bool, error) {
	before, err := file.Digest()
	if err != nil {
		return false, err
	}
	stream := file.Open()
	tidied := content.Source(func(w io.Writer) error { return encoding.Tidy(w, stream, text.Blanks) })
	after, _ := tidied.Digest()
	return before == after, stream.Close()
}

// AddCaseFiles adds the cases' test files as the course stores them.
func (d *Draft) AddCaseFiles() {
	for name, c := range d.Cases {
		for extension, file := range map[string]string{".in": c.Input, ".out": c.Output} {
			if file == "" {
				continue
			}
			to, data := d.CoursePath(course.CasesDir, name+extension), d.Source(file)
			if info, err := fs.Stat(d.Package, file); err == nil && unit.Bytes(info.Size()) >= course.GzipFrom {
				to, data = to+course.GzipSuffix, data.Gzipped()
			}
			d.Files[to] = data
		}
	}
}
