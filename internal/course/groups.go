package course

import (
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/course/shape"
	"gavel/internal/kind"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// ScoringKind is how a problem's points are earned.
type ScoringKind string

// The kinds of scoring.
const (
	ScoreAll    ScoringKind = "all"
	ScoreCases  ScoringKind = "cases"
	ScoreGroups ScoringKind = "groups"
	// ScoreDeductions starts from all of the points, and takes some off for each failed case.
	ScoreDeductions ScoringKind = "deductions"
)

// Group is one entry of `groups:`.
type Group struct {
	Name   string
	Points result.Points
	// Patterns choose the group's cases by name.
	Patterns []string
	// Methods, unless nil, are the only ones that its cases call. It also holds any other case that calls no more.
	Methods []string
	// Scoring is ScoreAll or ScoreCases.
	Scoring    ScoringKind
	Depends    []string
	Validators []kind.Helper
	Position   fault.Position
	// Memcheck, if not nil, has the cases run again for their memory. A group with Lint holds no cases.
	Memcheck *Memcheck
	Lint     *lang.Linter

	bounds, require document.Node
}

func (g Group) narrowed() bool { return g.bounds.Present() || g.require.Present() }

// Holds reports whether a case is in the group. An input that has no name is in none.
func (g Group) Holds(name string) bool {
	return name != "" && slices.ContainsFunc(g.Patterns, func(pattern string) bool { return Matches(pattern, name) })
}

// Matches reports whether a pattern chooses a case: by its name, with * and ?
// as in a shell, by a folder that it lies in, or by its `tests:` entry's name.
func Matches(pattern, name string) bool {
	if entry := strings.TrimRight(name, "0123456789"); entry != name && entry == pattern+"-" {
		return true
	}
	for pattern = strings.TrimSuffix(pattern, "/"); name != "."; name = path.Dir(name) {
		if matched, _ := path.Match(pattern, name); matched || pattern == name {
			return true
		}
	}
	return false
}

func (m *manifest) readGroups(root document.Node) error {
	if m.groupByFunction(root) {
		return nil
	}
	switch {
	case m.Scoring == ScoreGroups && !m.groups.Present():
		return root.Errorf("scoring is by groups, but there are none; add groups: [{name: small, points: 30}, …]")
	case m.Scoring != ScoreGroups && m.groups.Present():
		return m.groups.Errorf("groups have no effect without scoring: groups; add that line")
	case m.Scoring == "":
		m.Scoring = ScoreAll
	}
	if err := m.groups.Each(m.readGroup); err != nil || m.Scoring != ScoreGroups {
		return err
	}
	var total result.Points
	for i, g := range m.Groups {
		m.Groups[i].Patterns = m.PatternsFor(g.Patterns...)
		total += g.Points
	}
	if m.points.Present() && math.Abs(float64(total-m.Points)) > 1e-6 {
		return m.points.Errorf("the groups are worth %v points together, not %v; remove points, or correct them", total, m.Points)
	}
	m.Points = total
	return nil
}

func (m *manifest) readGroup(n document.Node) error {
	g := Group{Points: -1, Scoring: ScoreAll, Position: n.Position()}
	fields := document.Fields{
		"name": document.Text(&g.Name), "points": document.Amount(&g.Points), "cases": document.Texts(&g.Patterns),
		"scoring": document.Choice(&g.Scoring, ScoreAll, ScoreCases), "depends": document.Texts(&g.Depends),
		"bounds": document.Keep(&g.bounds), "require": document.Keep(&g.require), "validator": document.List(&g.Validators, kind.ReadHelper),
		"methods": m.readGroupMethods(&g.Methods),
	}
	maps.Copy(fields, m.furtherFields(&g))
	err := fields.Read(n)
	var earlier []string
	for _, other := range m.Groups {
		earlier = append(earlier, other.Name)
	}
	switch {
	case err != nil:
		return err
	case g.Name == "" || g.Points < 0:
		return n.Errorf("a group needs a name and points, like {name: small, points: 30}")
	case slices.Contains(earlier, g.Name):
		return n.Errorf("two groups are named %s; rename one", g.Name)
	case g.narrowed() && m.Shape == nil:
		return n.Errorf("bounds and require speak of the names in input, which is missing; add it")
	case g.narrowed():
		if _, err := m.Shape.Narrow(g.bounds, g.require); err != nil {
			return err
		}
	}
	for _, needed := range g.Depends {
		if !slices.Contains(earlier, needed) {
			return n.Errorf("%q is not a group that comes before %s; %s", needed, g.Name, text.Suggest(needed, earlier))
		}
	}
	if err := m.checkFurther(n, g); err != nil {
		return err
	}
	if g.Patterns == nil && g.Lint == nil {
		g.Patterns = []string{g.Name}
	}
	m.Groups = append(m.Groups, g)
	return nil
}

// ShapeFor is the description that a case must meet: the problem's, narrowed by its groups. It may be nil.
func (p *Problem) ShapeFor(name string) *shape.Shape {
	s := p.Shape
	for _, g := range p.Groups {
		if g.narrowed() && g.Holds(name) {
			s, _ = s.Narrow(g.bounds, g.require) // Reading the manifest has shown that this works.
		}
		if s != nil && g.Methods != nil && g.Holds(name) {
			s = s.OnlyMethods(g.Methods)
		}
	}
	return s
}

// ValidatorsFor lists the programs that must accept a case's input.
func (p *Problem) ValidatorsFor(name string) []kind.Helper {
	validators := slices.Clone(p.Validators)
	for _, g := range p.Groups {
		if g.Holds(name) {
			validators = append(validators, g.Validators...)
		}
	}
	return validators
}

// Worth says what each of the problem's cases is worth.
func (p *Problem) Worth(cases []Case) (result.Scoring, error) {
	chosen := func(keep func(Case) bool) (names []string) {
		for _, c := range cases {
			if keep(c) {
				names = append(names, c.Name)
			}
		}
		return names
	}
	if p.Scoring == ScoreDeductions {
		return p.worthByDeductions(cases)
	}
	if p.Scoring != ScoreGroups {
		each := p.Scoring == ScoreCases
		g := result.Group{Points: p.Points, Each: each, Cases: chosen(func(c Case) bool { return !each || !c.Public || p.ScoreSamples })}
		if len(g.Cases) == 0 {
			return result.Scoring{}, p.Manifest().Errorf("scoring is by cases, but all are samples, which earn nothing; add secret cases, or set score_samples: true")
		}
		return result.Scoring{Groups: []result.Group{g}}, nil
	}
	s := result.Scoring{Shown: true}
	called, err := p.CaseFolder().callsByCase(cases)
	if err != nil {
		return s, err
	}
	holds := func(g Group, c Case) bool { return g.Holds(c.Name) || g.covers(called[c.Name]) }
	for _, g := range p.Groups {
		names := g.scored(chosen(func(c Case) bool { return holds(g, c) }))
		if len(names) == 0 {
			return s, g.Position.Errorf("the group %s has no cases: none matches %s; correct its cases, or run gavel gen %s", g.Name, text.List(g.Patterns), p.ID)
		}
		s.Groups = append(s.Groups, result.Group{Name: g.Name, Points: g.Points, Cases: names, Each: g.Scoring == ScoreCases, Depends: g.Depends})
	}
	strays := chosen(func(c Case) bool {
		return !c.Public && !slices.ContainsFunc(p.Groups, func(g Group) bool { return holds(g, c) })
	})
	if len(strays) > 0 && len(called[strays[0]]) > 0 {
		return s, p.Groups[0].Position.Errorf("case %s calls %s, and no group has just those methods, so it would earn nothing; "+
			"split the case, or add a group with them", strays[0], text.List(called[strays[0]]))
	}
	if len(strays) > 0 {
		return s, p.Groups[0].Position.Errorf("no group holds %s, which would earn nothing; add them to a group's cases", text.List(strays))
	}
	return s, nil
}
