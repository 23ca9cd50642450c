package lang_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
)

func TestADriverHasAnsweredOnlyItsWholeLines(t *testing.T) {
	long := strings.Repeat("1,", 10_000)
	for _, test := range []struct {
		output  string
		started bool
		lines   []string
	}{
		{"", false, nil},
		{"\n", true, nil},
		{"\n[1,", true, nil},
		{"\n1\n\n2\n3", true, []string{"1", "", "2"}},
		{"\n1\n" + long + "\n2\n" + long, true, []string{"1", long, "2"}},
	} {
		reader := lang.NewDriverLines(strings.NewReader(test.output))
		var lines []string
		for line := reader.Next(); line != nil; line = reader.Next() {
			lines = append(lines, string(testenv.Must(io.ReadAll(line))))
		}
		if reader.Started != test.started || !slices.Equal(lines, test.lines) || reader.Err() != nil {
			t.Errorf("%.20q: got %v, %.20q, %v", test.output, reader.Started, lines, reader.Err())
		}
	}
}
