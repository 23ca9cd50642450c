package author

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/judging/sandbox"
	"gavel/internal/judging/speed"
	"gavel/internal/lang"
)

//go:embed templates
var templates embed.FS

// SchemaFile is where a course keeps the JSON Schema that editors complete manifests from.
const SchemaFile = "problem.schema.json"

// Schema is the JSON Schema of a manifest.
//
//go:embed problem.schema.json
var Schema []byte

// ExampleID is the problem that a new course starts with.
const ExampleID = "example"

// Files maps paths in a course to their content.
type Files map[string]content.Source

// Create writes new files below dir. It writes none if any of them exists.
func (files Files) Create(dir string) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return fault.In(filepath.Join(dir, name)).Errorf("this is in the way, and gavel overwrites nothing; move it, or choose another name")
		}
	}
	for i, name := range names {
		if err := files[name].Save(filepath.Join(dir, name)); err != nil {
			for _, made := range names[:i] {
				_ = os.Remove(filepath.Join(dir, made)) // Half a problem would be worse than none.
			}
			return err
		}
	}
	return nil
}

func template(name string, replacements ...string) Files {
	data, _ := templates.ReadFile("templates/" + name + ".txtar") // The names are constants.
	files := Files{}
	for _, file := range txtar.Parse([]byte(strings.NewReplacer(replacements...).Replace(string(data)))).Files {
		files[file.Name] = content.Bytes(file.Data)
	}
	return files
}

// Init starts a course in dir, with a seed of its own and one problem, whose cases are still to be generated.
// It asks for the toolchains that a sandbox of that level can use here.
func Init(ctx context.Context, dir string, solver lang.ID, level sandbox.Level) error {
	if course.IsRoot(dir) {
		return fmt.Errorf("%s is a course already; add a problem to it with gavel new", dir)
	}
	files, err := problemFiles(ExampleID, Stdio, solver)
	if err != nil {
		return err
	}
	versions, err := minVersions(ctx, level)
	if err != nil {
		return err
	}
	own := speed.Measure(speed.Thorough)
	encoding := text.LocalEncoding(os.Getenv)
	maps.Copy(files, template("course",
		"SEED", rand.Text(),
		"ENCODING", string(encoding),
		"SPEED", own.String(),
		"VERSIONS\n", versions,
	))
	files[SchemaFile] = content.Bytes(Schema)
	return files.Create(dir)
}

var problemID = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// CheckNewID says why a new problem cannot have an id, if it cannot.
func CheckNewID(c *course.Course, id string) error {
	if c.Dir == "" {
		return errors.New("the bundled course cannot be changed; start your own with gavel init")
	}
	if !problemID.MatchString(id) {
		return fmt.Errorf("%q cannot be a problem's id; use letters, digits, - and _", id)
	}
	for _, top := range []string{course.ProblemsDir, course.ReferenceDir, course.CasesDir} {
		if entries, _ := fs.ReadDir(c.FS, path.Join(top, id)); len(entries) > 0 {
			return fault.In(c.Show(path.Join(top, id))).Errorf("this exists already, and gavel overwrites nothing; choose another id")
		}
	}
	return nil
}

// New starts a problem, whose cases are still to be generated.
func New(c *course.Course, id string, kind Kind, solver lang.ID) error {
	if err := CheckNewID(c, id); err != nil {
		return err
	}
	files, err := problemFiles(id, kind, solver)
	if err != nil {
		return err
	}
	if _, err := fs.Stat(c.FS, SchemaFile); err != nil {
		files[SchemaFile] = content.Bytes(Schema)
	}
	return files.Create(c.Dir)
}

// A Kind is a sort of problem that there is a template for.
type Kind string

// The kinds that other code names.
const (
	Stdio    Kind = "stdio"
	Function Kind = "function"
	project  Kind = "project"
)

// Kinds lists them all.
func Kinds() []Kind {
	return []Kind{Stdio, Function, "class", "dialogue", "tool", "files", project, "suite"}
}

// A solverLanguage is one that templates have solvers in.
type solverLanguage struct {
	id        lang.ID
	extension string
	// tool is the program that shows it to be installed.
	tool string
}

var solverLanguages = []solverLanguage{
	{id: "python", extension: ".py", tool: "python3"},
	{id: "cpp", extension: ".cpp", tool: "g++"},
	{id: "go", extension: ".go", tool: "go"},
}

func problemFiles(id string, kind Kind, solver lang.ID) (Files, error) {
	if !slices.Contains(Kinds(), kind) {
		return nil, fmt.Errorf("there is no kind of problem %q; %s", kind, text.Suggest(kind, Kinds()))
	}
	files := template(string(kind), "PROBLEM", id)
	solverFile := func(l solverLanguage) string {
		if kind == project {
			return path.Join(course.ReferenceDir, id, "solution", "main"+l.extension)
		}
		return path.Join(course.ReferenceDir, id, "solution"+l.extension)
	}
	offered := slices.DeleteFunc(slices.Clone(solverLanguages), func(l solverLanguage) bool {
		return files[solverFile(l)] == nil
	})
	chosen, err := chooseSolver(offered, solver)
	for _, l := range offered {
		if l.id != chosen {
			delete(files, solverFile(l))
		}
	}
	return files, err
}

// chooseSolver takes the language that is asked for, or else the first that is installed.
func chooseSolver(offered []solverLanguage, asked lang.ID) (lang.ID, error) {
	var ids []lang.ID
	for _, l := range offered {
		if _, missing := exec.LookPath(l.tool); asked == l.id || (asked == "" && missing == nil) {
			return l.id, nil
		}
		ids = append(ids, l.id)
	}
	if asked == "" {
		return cmp.Or(ids...), nil
	}
	return "", fmt.Errorf("there is no example solver in %q; %s, and replace it by one in any language",
		asked, text.Suggest(asked, ids))
}
