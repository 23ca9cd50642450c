package course

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/course/stored"
	"gavel/internal/kind"
)

// A testEntry is one entry of `tests:` as it is written.
type testEntry struct {
	node        document.Node
	name, about string
	// count is 0 for one case without a number.
	count                    int
	generator                kind.Helper
	random, extreme, weights document.Node
	given                    givenKeys
}

func (e *testEntry) read() error {
	e.given.hasArgs = e.node.Get("args").Present()
	fields := document.Fields{
		"name":    document.Text(&e.name),
		"about":   document.Text(&e.about),
		"count":   document.Int(&e.count, 1, maxCases),
		"run":     kind.ReadHelper(&e.generator),
		"random":  document.Keep(&e.random),
		"extreme": document.Keep(&e.extreme),
		"weights": document.Keep(&e.weights),
		"files":   document.Keep(&e.given.files),
		"stdin":   document.Keep(&e.given.stdin),
	}
	maps.Copy(fields, settingsFields(&e.given.settings))
	return fields.Read(e.node)
}

func (e *testEntry) isGenerated() bool { return e.generator.Program != "" }

func (e *testEntry) steersDraw() bool {
	return e.random.Present() || e.extreme.Present() || e.weights.Present()
}

func (e *testEntry) isSpeltOut() bool {
	return e.given.arePresent() && !e.steersDraw() && !e.isGenerated() && e.count == 0
}

func (e *testEntry) check(hasShape bool) error {
	n := e.node
	takesSeed := strings.Contains(strings.Join(e.generator.Args, " "), SeedWord)
	switch {
	case !isCaseName(e.name):
		return n.Errorf("the entry needs a name of letters, digits, - and _, like name: small")
	case e.given.stdin.Present() && !e.isSpeltOut():
		return n.Errorf("an entry with stdin is one case that is spelt out; " +
			"remove stdin, or the keys that make an input")
	case e.isGenerated() && e.steersDraw():
		return n.Errorf("an entry either runs a generator or draws from input; remove run, or the other keys")
	case e.isGenerated() && e.count > 1 && !takesSeed:
		return n.Errorf("all %d cases would be the same; pass %s to the generator", e.count, SeedWord)
	case !e.isGenerated() && !e.isSpeltOut() && !hasShape:
		return n.Errorf("there is no input to draw from; describe it under input, " +
			"give this entry a generator with run, or spell it out with args, files or stdin")
	}
	return nil
}

func isCaseName(name string) bool {
	isHidden := slices.ContainsFunc(strings.Split(name, "/"), text.IsClutter)
	return caseName.MatchString(name) && fs.ValidPath(name) && !isHidden && !inCaseFolder.MatchString(name)
}

// readTest reads one entry. It gives a Test for each run of its cases that lie in the same groups.
func (m *manifest) readTest(n document.Node) ([]Test, error) {
	entry := &testEntry{node: n}
	if err := entry.read(); err != nil {
		return nil, err
	}
	if err := entry.check(m.Shape != nil); err != nil {
		return nil, err
	}
	for _, key := range []string{"check", "compare", "links"} {
		if own := n.Get(key); own.Present() && !m.Traits.TakesArguments {
			return nil, own.Errorf("a case of %s cannot have its own %s; remove it", m.Traits.Noun, key)
		}
	}
	given, err := entry.given.read()
	if err != nil {
		return nil, err
	}
	test := Test{Names: caseNames(entry.name, entry.count, entry.count > 0), Given: given, About: entry.about, Position: n.Position()}
	switch {
	case entry.isSpeltOut():
		test.Key = stored.GivenKey(*given)
	case entry.isGenerated():
		test.Generator = &entry.generator
		test.Key = content.Key(entry.generator.Args)
	default:
		return m.drawnTests(entry, test)
	}
	return []Test{test}, nil
}

// drawnTests splits an entry where its cases' groups change, since those narrow what is drawn.
func (m *manifest) drawnTests(entry *testEntry, whole Test) ([]Test, error) {
	var tests []Test
	for i, name := range whole.Names {
		if i > 0 && m.shareGroups(name, whole.Names[i-1]) {
			last := &tests[len(tests)-1]
			last.Names = append(last.Names, name)
			continue
		}
		recipe, err := m.ShapeFor(name).ParseRecipe(entry.random, entry.extreme, entry.weights)
		if err != nil {
			return nil, err
		}
		test := whole
		test.Names = []string{name}
		test.Recipe = recipe
		keys := m.shapeKeys(name)
		for i, key := range keys {
			keys[i] = content.Key(key, entry.random.Canonical(), entry.extreme.Canonical(), entry.weights.Canonical())
		}
		test.Key, test.OlderKeys = keys[0], keys[1:]
		tests = append(tests, test)
	}
	return tests, nil
}

func (m *manifest) shareGroups(a, b string) bool {
	return !slices.ContainsFunc(m.Groups, func(g Group) bool { return g.Holds(a) != g.Holds(b) })
}
