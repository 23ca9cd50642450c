package course

import (
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/content"
	"gavel/internal/document"
	"gavel/internal/fault"
	"gavel/internal/shape"
	"gavel/internal/text"
)

const (
	// maxCases bounds the cases that one manifest may ask for.
	maxCases = 100_000
	// SeedWord stands for a case's seed in a generator's arguments.
	SeedWord = "$seed"
)

var caseName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_./+-]*$`)

func caseNames(name string, count int, numbered bool) []string {
	if !numbered {
		return []string{name}
	}
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%s-%d", name, i+1)
	}
	return names
}

func (m *manifest) readTests(document.Node) error {
	if !m.tests.Present() && m.Shape != nil {
		m.addUsualTests()
		return nil
	}
	made := map[string]fault.Position{}
	return m.tests.Each(func(n document.Node) error {
		tests, err := m.readTest(n)
		for _, test := range tests {
			for _, name := range test.Names {
				// Some file systems do not tell letter cases apart.
				if earlier, twice := made[strings.ToLower(name)]; twice {
					return n.Errorf("the entry on line %d already makes %s; rename one", earlier.Line, name)
				}
				if made[strings.ToLower(name)] = n.Position(); len(made) > maxCases {
					return n.Errorf("the entries make more than %d cases; lower count", maxCases)
				}
			}
		}
		m.Tests = append(m.Tests, tests...)
		return err
	})
}

// shapeKey names all that decides which inputs are valid for a case.
func (m *manifest) shapeKey(name string) content.Digest {
	parts := []any{m.input.Canonical(), m.require.Canonical(), m.Function}
	// Stored ledgers hold the first method's keys.
	if m.Draw != shape.FirstMethod {
		parts = append(parts, m.Draw)
	}
	for _, g := range m.Groups {
		if g.Holds(name) && g.narrowed() {
			parts = append(parts, g.bounds.Canonical(), g.require.Canonical())
		}
	}
	return content.Key(parts...)
}

// addUsualTests makes the default set, once for the problem or once for each group.
func (m *manifest) addUsualTests() {
	add := func(prefix string, s *shape.Shape) {
		for _, batch := range s.Usual() {
			names := caseNames(prefix+batch.Name, batch.Count, batch.Count > 1)
			m.Tests = append(m.Tests, Test{Names: names, Recipe: batch.Recipe, Usual: true, Key: m.shapeKey(names[0]), Position: m.input.Position()})
		}
	}
	for _, g := range m.Groups {
		if prefix := g.Name + "/"; g.Holds(prefix + "smallest") {
			add(prefix, m.ShapeFor(prefix+"smallest"))
		}
	}
	if len(m.Groups) == 0 {
		add("", m.Shape)
	}
}

// readTest reads one entry. It gives a Test for each run of its cases that lie in the same groups.
func (m *manifest) readTest(n document.Node) ([]Test, error) {
	var name string
	var count int
	var generator Helper
	var random, extreme, weights document.Node
	var spelt givenKeys
	err := document.Fields{
		"name": document.Text(&name), "count": document.Int(&count, 1, maxCases), "run": readHelper(&generator),
		"random": document.Keep(&random), "extreme": document.Keep(&extreme), "weights": document.Keep(&weights),
		"args": document.Keep(&spelt.args), "files": document.Keep(&spelt.files), "stdin": document.Keep(&spelt.stdin),
	}.Read(n)
	if err != nil {
		return nil, err
	}
	given, err := spelt.read()
	drawn := random.Present() || extreme.Present() || weights.Present()
	isSpeltOut := given != nil && !drawn && count == 0 && generator.Program == ""
	switch {
	case err != nil:
		return nil, err
	case spelt.stdin.Present() && !isSpeltOut:
		return nil, n.Errorf("an entry with stdin is one case that is spelt out; remove stdin, or the keys that make an input")
	case !caseName.MatchString(name) || !fs.ValidPath(name) || slices.ContainsFunc(strings.Split(name, "/"), text.IsClutter):
		return nil, n.Errorf("the entry needs a name of letters, digits, - and _, like name: small")
	case generator.Program != "" && drawn:
		return nil, n.Errorf("an entry either runs a generator or draws from input; remove run, or the other keys")
	case isSpeltOut:
		return []Test{{Names: []string{name}, Given: given, Key: content.Key(given), Position: n.Position()}}, nil
	case generator.Program == "" && m.Shape == nil:
		return nil, n.Errorf("there is no input to draw from; describe it under input, " +
			"give this entry a generator with run, or spell it out with args, files or stdin")
	case generator.Program != "" && count > 1 && !slices.ContainsFunc(generator.Args, func(arg string) bool { return strings.Contains(arg, SeedWord) }):
		return nil, n.Errorf("all %d cases would be the same; pass %s to the generator", count, SeedWord)
	}
	names := caseNames(name, count, count > 0)
	if generator.Program != "" {
		return []Test{{Names: names, Generator: &generator, Given: given, Key: content.Key(generator.Args), Position: n.Position()}}, nil
	}
	var tests []Test
	groups := func(name string) (holding []bool) {
		for _, g := range m.Groups {
			holding = append(holding, g.Holds(name))
		}
		return holding
	}
	for i, name := range names {
		if i > 0 && slices.Equal(groups(name), groups(names[i-1])) {
			tests[len(tests)-1].Names = append(tests[len(tests)-1].Names, name)
			continue
		}
		recipe, recipeErr := m.ShapeFor(name).ParseRecipe(random, extreme, weights)
		key := content.Key(m.shapeKey(name), random.Canonical(), extreme.Canonical(), weights.Canonical())
		tests, err = append(tests, Test{Names: []string{name}, Recipe: recipe, Given: given, Key: key, Position: n.Position()}), cmp.Or(err, recipeErr)
	}
	return tests, err
}
