// Package scaffold starts courses and problems from templates.
package scaffold

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"

	"gavel/internal/base/content"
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
	maps.Copy(files, content.FromTemplate(templates, "course",
		"SEED", rand.Text(),
		"ENCODING", string(encoding),
		"SPEED", own.String(),
		"VERSIONS\n", versions,
	))
	files[SchemaFile] = content.Bytes(Schema)
	return files.Create(dir)
}

// New starts a problem, whose cases are still to be generated.
func New(c *course.Course, id string, kind Kind, solver lang.ID) error {
	if err := course.CheckNewID(c, id); err != nil {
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

func problemFiles(id string, kind Kind, solver lang.ID) (content.Files, error) {
	if !slices.Contains(Kinds(), kind) {
		return nil, fmt.Errorf("there is no kind of problem %q; %s", kind, text.Suggest(kind, Kinds()))
	}
	files := content.FromTemplate(templates, string(kind), "PROBLEM", id)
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
	return "", fmt.Errorf("there is no example solver in %q; choose from %s, and then replace it by one in any language",
		asked, text.List(ids))
}
