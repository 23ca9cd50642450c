package polygon

import (
	"fmt"
	"testing"

	"gavel/internal/exchange/transfer"
)

func TestAGroupsPoints(t *testing.T) {
	for _, test := range []struct {
		name     string
		declared testGroup
		a, b     float64
		want     string
	}{
		{"all or nothing", testGroup{Policy: "complete-group"}, 1, 3, "g:4:[a b]: "},
		{"the group's own points", testGroup{Policy: "complete-group", Points: 7}, 0, 0, "g:7:[a b]: "},
		{"even points are shared", testGroup{}, 2, 2, "g:4:[a b]:cases "},
		{"uneven points need a group each", testGroup{}, 1, 3, "g/a:1:[a]: g/b:3:[b]: g:0:[a b]: "},
	} {
		d := reader{&transfer.Draft{}}
		d.addGroup("g", test.declared, []string{"a", "b"}, map[string]float64{"a": test.a, "b": test.b})
		got := ""
		for _, g := range d.Manifest.Groups {
			got += fmt.Sprintf("%s:%v:%v:%s ", g.Name, g.Points, g.Cases, g.Scoring)
		}
		if got != test.want {
			t.Errorf("%s: got %q", test.name, got)
		}
	}
}
