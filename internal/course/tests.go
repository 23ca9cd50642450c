package course

import (
	"fmt"
	"regexp"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course/document"
	"gavel/internal/course/shape"
	"gavel/internal/course/stored"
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
	if !m.tests.Present() && m.Shape != nil && !m.Course.Student {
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

// shapeKeys names all that decides how a case is drawn: today, and then by each earlier method.
func (m *manifest) shapeKeys(name string) []content.Digest {
	key := stored.Shape{Input: m.input.Canonical(), Require: m.require.Canonical(), Function: m.Traits.Signature}
	for _, g := range m.Groups {
		if g.Holds(name) {
			key.Groups = append(key.Groups, stored.Group{
				IsNarrowed: g.narrowed(), Bounds: g.bounds.Canonical(), Require: g.require.Canonical(), Methods: g.Methods,
			})
		}
	}
	return key.Keys()
}

// addUsualTests makes the default set, once for the problem or once for each group.
func (m *manifest) addUsualTests() {
	add := func(prefix string, s *shape.Shape) {
		for _, batch := range s.Usual() {
			names := caseNames(prefix+batch.Name, batch.Count, batch.Count > 1)
			keys := m.shapeKeys(names[0])
			m.Tests = append(m.Tests, Test{
				Names:     names,
				Recipe:    batch.Recipe,
				Usual:     true,
				Key:       keys[0],
				OlderKeys: keys[1:],
				Position:  m.input.Position(),
			})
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
