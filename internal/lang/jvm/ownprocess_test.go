package jvm

import "testing"

func TestNeedsOwnProcess(t *testing.T) {
	for code, want := range map[string]bool{
		"List<Node> all = new ArrayList<>();":                           false,
		"Map<Node, Integer> seen = new LinkedHashMap<>();":              false,
		"Map<String, Node> seen = new HashMap<>(); Set< Long > s;":      false,
		"val seen = hashSetOf<Int>()":                                   false,
		"Set<Node> seen = new HashSet<>();":                             true,
		"Set<String[]> seen = new HashSet<>();":                         true,
		"boolean isNew = word.intern() == word;":                        true,
		"var seen = new HashSet();":                                     true,
		"enum C {} Set<String> s; var all = cards.collect(toSet());":    true,
		"Map<String, Set<Node>> edges = new HashMap<>(), other = null;": true,
	} {
		if got := (jvm{}).NeedsOwnProcess(code); got != want {
			t.Errorf("%s: got %t", code, got)
		}
	}
}
