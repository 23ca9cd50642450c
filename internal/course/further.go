package course

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/course/document"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Memcheck is a group's `memcheck:`. A limit that is 0 follows from the problem's.
type Memcheck struct {
	TimeLimit   time.Duration
	MemoryLimit unit.Bytes
	// AllowsReachable is `reachable: allow`.
	AllowsReachable bool
}

// furtherFields are a group's keys for checks beyond the answer.
func (m *manifest) furtherFields(g *Group) document.Fields {
	return document.Fields{
		"memcheck":   readMemcheck(&g.Memcheck),
		"lint":       func(n document.Node) error { return m.readLint(n, &g.linter().Commands) },
		"forbidden":  func(n document.Node) error { return m.readNames(&g.linter().Forbidden)(n) },
		"required":   func(n document.Node) error { return m.readNames(&g.linter().Required)(n) },
		"lint_files": func(n document.Node) error { return document.List(&g.linter().Files, m.readLintFile)(n) },
	}
}

func (g *Group) linter() *lang.Linter {
	if g.Lint == nil {
		g.Lint = new(lang.Linter)
	}
	return g.Lint
}

func readMemcheck(into **Memcheck) document.Reader {
	return func(n document.Node) error {
		check := new(Memcheck)
		*into = check
		if n.IsMap() {
			return document.Fields{
				"time_limit":   document.Positive(&check.TimeLimit, unit.ParseDuration),
				"memory_limit": document.Positive(&check.MemoryLimit, unit.ParseBytes),
				"reachable": func(n document.Node) error {
					var choice string
					err := document.Choice(&choice, "allow", "forbid")(n)
					check.AllowsReachable = choice == "allow"
					return err
				},
			}.Read(n)
		}
		var isOn bool
		err := document.Bool(&isOn)(n)
		if !isOn {
			*into = nil
		}
		return err
	}
}

// readLint reads a command for each language, or one for all the languages that its tool can read.
func (m *manifest) readLint(n document.Node, into *map[lang.ID]lang.Command) error {
	read := func(_ *lang.Language, command *lang.Command) document.Reader {
		return document.Parsed(command, lang.ParseLint)
	}
	if n.IsMap() {
		return byLanguage(m, into, read)(n)
	}
	var command lang.Command
	if err := read(nil, &command)(n); err != nil {
		return err
	}
	*into = map[lang.ID]lang.Command{}
	for _, l := range m.Course.Languages {
		if l.CanLint(command) {
			(*into)[l.ID] = command
		}
	}
	return nil
}

func (m *manifest) readLintFile(into *lang.File) document.Reader {
	return document.Parsed(into, func(name string) (lang.File, error) {
		name = path.Clean(name)
		if !fs.ValidPath(name) || strings.HasPrefix(name+"/", lang.LintDir+"/") {
			return lang.File{}, errors.New("name a file in the problem's folder, and not below " + lang.LintDir)
		}
		data, err := fs.ReadFile(m.Course.FS, path.Join(m.Dir(), name))
		if err != nil {
			return lang.File{}, fmt.Errorf("cannot read %s; name a file beside the manifest", name)
		}
		return lang.File{Name: name, IsData: true, Data: data}, nil
	})
}

// checkFurther refuses a group whose further check could check nothing, or would ignore some of its keys.
func (m *manifest) checkFurther(n document.Node, g Group) error {
	if g.Memcheck != nil {
		if !slices.ContainsFunc(m.Languages, (*lang.Language).CanMemcheck) {
			return n.Errorf("memcheck is for C and C++, and the problem allows neither; remove it, or change languages")
		}
		if project := m.Building.Project; project != nil && len(project.Run) > 0 && project.Target() == "" {
			return n.Errorf("memcheck would check %s, and not what the build makes; write a line like: run: ./main", project.Run[0])
		}
	}
	if g.Lint == nil {
		return nil
	}
	if n.Get("lint_files").Present() && !n.Get("lint").Present() {
		return n.Errorf("lint_files has no effect without lint; add a command, like lint: \"flake8 {sources}\"")
	}
	if !slices.ContainsFunc(m.Languages, g.Checks) {
		return n.Errorf("the group checks none of the problem's languages; change one of the two")
	}
	for _, key := range []string{"memcheck", "cases", "bounds", "require", "validator"} {
		if n.Get(key).Present() {
			return n.Errorf("a group with lint, forbidden or required runs no cases, so %s has no effect; give it a group of its own", key)
		}
	}
	return nil
}

// Checks reports whether the group has a further check that looks at programs in a language.
func (g Group) Checks(l *lang.Language) bool {
	if g.Lint != nil {
		return g.Lint.Commands[l.ID] != nil || !g.Lint.Constructs(l.ID).IsEmpty()
	}
	return g.Memcheck != nil && l.CanMemcheck()
}

// scored names the cases that earn the group's points, given the ordinary ones that it holds.
func (g Group) scored(held []string) []string {
	if g.Lint != nil {
		return []string{result.Lint.CaseName(g.Name)}
	}
	if g.Memcheck == nil {
		return held
	}
	var names []string
	for _, name := range held {
		names = append(names, result.Memcheck.CaseName(name))
	}
	return names
}

// MemcheckOf is the memory check of the first group that has one and holds a case, or nil.
func (p *Problem) MemcheckOf(name string) *Memcheck {
	for _, g := range p.Groups {
		if g.Memcheck != nil && g.Holds(name) {
			return g.Memcheck
		}
	}
	return nil
}

// FurtherTools lists the toolchains that the further checks need for programs in some languages.
func (p *Problem) FurtherTools(languages ...*lang.Language) (tools lang.Set) {
	for _, l := range languages {
		for _, g := range p.Groups {
			switch {
			case g.Lint != nil && g.Lint.Commands[l.ID] != nil:
				tools = append(tools, l.ForLint(g.Lint.Commands[l.ID]))
			case g.Memcheck != nil && l.CanMemcheck():
				tools = append(tools, lang.Valgrind())
			}
		}
	}
	return tools
}

// readNames reads `forbidden:` or `required:`, which is a list for every language, or a list for each.
func (m *manifest) readNames(into *map[lang.ID][]string) document.Reader {
	read := func(_ *lang.Language, names *[]string) document.Reader { return ReadNames(names) }
	return func(n document.Node) error {
		if n.IsMap() {
			return byLanguage(m, into, read)(n)
		}
		var names []string
		err := ReadNames(&names)(n)
		*into = map[lang.ID][]string{}
		for _, l := range m.Course.Languages {
			(*into)[l.ID] = names
		}
		return err
	}
}

// ReadNames reads a list of identifiers and imports.
func ReadNames(into *[]string) document.Reader {
	return document.List(into, func(name *string) document.Reader {
		return document.Parsed(name, func(typed string) (string, error) {
			if strings.TrimSpace(typed) == "" {
				return "", errors.New("this name is empty; write an identifier or an import, or remove it")
			}
			return typed, nil
		})
	})
}

// Constructs says what programs in a language must and must not use.
func (p *Problem) Constructs(l *lang.Language) lang.Constructs {
	return lang.Constructs{Forbidden: p.forbidden[l.ID], Required: p.required[l.ID]}
}
