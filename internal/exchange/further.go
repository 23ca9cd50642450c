package exchange

import (
	"path"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/course/document"
	"gavel/internal/report/result"
)

// addLintFiles copies the staff's files that the linters need.
func (x *portable) addLintFiles(p *course.Problem) {
	for _, g := range p.Groups {
		if g.Lint == nil {
			continue
		}
		for _, file := range g.Lint.Files {
			x.files[path.Join(p.Dir(), file.Name)] = content.Bytes(file.Data)
		}
	}
}

// unpackagedLinters warns of the linters that an export's script cannot install.
func unpackagedLinters(p *course.Problem) (warnings []string) {
	for _, toolchain := range p.FurtherTools(p.Usable()...) {
		tool := toolchain.CheckingTool()
		if tool.Install == "" && tool.Find[0] != "sh" && tool.Find[0] != "bash" {
			warnings = append(warnings, "gavel knows no package for "+tool.Find[0]+"; have the export's script install it")
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// addPublicChecks gives a student's manifest the further checks, without points. Every sample's memory is checked.
func addPublicChecks(manifest *document.Draft, p *course.Problem) error {
	items, err := p.Document.Get("groups").Items()
	if err != nil {
		return err
	}
	var groups []*document.Draft
	for i, g := range p.Groups {
		if g.Lint == nil && g.Memcheck == nil {
			continue
		}
		group, err := items[i].Pick(among("name", "memcheck", "lint", "lint_files"))
		if err != nil {
			return err
		}
		group.Add("points", 0)
		if g.Memcheck != nil {
			group.Add("cases", "*")
		}
		groups = append(groups, group)
	}
	if groups == nil {
		return nil
	}
	// This holds the cases that students add themselves.
	rest, err := document.Node{}.Pick(among())
	if err != nil {
		return err
	}
	rest.Add("name", "every case here")
	rest.Add("points", 0)
	rest.Add("cases", "*")
	manifest.Add("scoring", course.ScoreGroups)
	manifest.Add("groups", append(groups, rest))
	return nil
}

// withoutFurtherChecks is the scoring as far as an ICPC package can hold it, and notes what it cannot.
func (x *export) withoutFurtherChecks(cases []course.Case) (result.Scoring, error) {
	for _, key := range []string{"forbidden", "required"} {
		if x.problem.Document.Get(key).Present() {
			x.note("%s was left out: the format has no rules on what a source may use", key)
		}
	}
	plain := *x.problem
	plain.Groups = nil
	var dropped []string
	for _, g := range x.problem.Groups {
		if g.Lint != nil {
			x.note("the group %s was left out, with its %v points: the format has no linters", g.Name, g.Points)
			dropped = append(dropped, g.Name)
			continue
		}
		if g.Memcheck != nil {
			x.note("memcheck was left out: the group %s earns its points by its answers alone", g.Name)
		}
		g.Memcheck = nil
		g.Depends = slices.DeleteFunc(slices.Clone(g.Depends), func(name string) bool { return slices.Contains(dropped, name) })
		plain.Groups = append(plain.Groups, g)
	}
	return plain.Worth(cases)
}
