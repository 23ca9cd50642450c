package suite

import (
	"maps"
	"strings"
	"testing"

	"gavel/internal/judging/program"
)

func TestSplitPrinted(t *testing.T) {
	for printed, want := range map[string]map[string]string{
		"":                                    {},
		"@test a\n1@end\n@test b\n@end\n":     {"a": "1", "b": ""},
		"@test a\n1@test b\n2@end\n@test c\n": {"b": "2"},
		"@file\nx@test a\n1@end\n?@file\n@test b c\n2@end\n":      {"a": "x1", "b c": "2"},
		strings.Repeat(".", program.KeptText) + "@test a\n@end\n": {},
	} {
		if got := splitPrinted(strings.ReplaceAll(printed, "@", "#gavel# ")); !maps.Equal(got, want) {
			t.Errorf("%.60q: got %q", printed, got)
		}
	}
}
