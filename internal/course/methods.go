package course

import (
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/course/value"
	"gavel/internal/report/result"
)

// readGroupMethods reads a group's `methods:`.
func (m *manifest) readGroupMethods(into *[]string) document.Reader {
	return func(n document.Node) error {
		if !m.Traits.Signature.HasMethods() {
			return n.Errorf("a group can choose among the problem's methods, and it has none; use cases")
		}
		if err := document.Texts(into)(n); err != nil {
			return err
		}
		if len(*into) == 0 {
			return n.Errorf("list at least one method, or remove the key to allow all")
		}
		for _, name := range *into {
			if m.Traits.Signature.Method(name) == nil {
				return n.Errorf("%q is not among the methods; %s", name, text.Suggest(name, m.Traits.Signature.MethodNames()))
			}
		}
		return nil
	}
}

// groupByFunction gives each of several plain functions an equal share of the points, unless the manifest says how to score.
func (m *manifest) groupByFunction(root document.Node) bool {
	hasOwnScoring := m.groups.Present() || (root.Get("scoring").Present() && m.Scoring != ScoreGroups)
	if !m.Traits.Signature.HasMethods() || m.Traits.Signature.IsClass() || hasOwnScoring || m.Course.Student {
		return false
	}
	scoring := ScoreAll
	if m.Scoring == ScoreCases {
		scoring = ScoreCases
	}
	for _, name := range m.Traits.Signature.MethodNames() {
		m.Groups = append(m.Groups, Group{
			Name:     name,
			Points:   m.Points / result.Points(len(m.Traits.Signature.Methods)),
			Patterns: []string{name},
			Methods:  []string{name},
			Scoring:  scoring,
			Position: root.Get("methods").Position(),
		})
	}
	m.Scoring = ScoreGroups
	return true
}

// callsByCase lists the methods that each case calls which counts, and which is no group's own.
// A case that is yet to be drawn calls none, so that any group may turn out to hold it.
func (folder CaseFolder) callsByCase(cases []Case) (map[string][]string, error) {
	called := map[string][]string{}
	if !slices.ContainsFunc(folder.problem.Groups, func(g Group) bool { return g.Methods != nil }) {
		return called, nil
	}
	for _, c := range cases {
		owns := func(g Group) bool { return g.Holds(c.Name) && (g.Methods != nil || Matches(g.Name, c.Name)) }
		if slices.ContainsFunc(folder.problem.Groups, owns) || (c.Public && !folder.problem.ScoreSamples) {
			continue
		}
		called[c.Name] = []string{}
		if !c.HasInput() {
			continue
		}
		input, err := folder.InputOf(c).ReadAll()
		if err != nil {
			return nil, err
		}
		calls, err := folder.problem.Traits.Signature.ParseCalls(input)
		if err != nil {
			return nil, value.Place(err, folder.problem.Course.Show(c.Input))
		}
		for _, call := range calls {
			if name := call.Method.Name; call.Method != folder.problem.Traits.Signature && !slices.Contains(called[c.Name], name) {
				called[c.Name] = append(called[c.Name], name)
			}
		}
	}
	return called, nil
}

// covers reports whether a case that calls these methods belongs to the group. They are nil if it is not chosen by them.
func (g Group) covers(called []string) bool {
	isOther := func(name string) bool { return !slices.Contains(g.Methods, name) }
	return g.Methods != nil && called != nil && !slices.ContainsFunc(called, isOther)
}
