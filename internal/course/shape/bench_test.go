package shape

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// benchmarked holds a declaration of each kind, in which N stands for about its number of values,
// and SIDE for the root of that.
var benchmarked = map[string]string{
	"int":         "{list: N, of: {int: 1..1e9}}",
	"float":       "{list: N, of: {float: 0..1e7, decimals: 15}}",
	"string":      "{string: N, chars: 'a-z '}",
	"digits":      "{digits: N}",
	"brackets":    "{brackets: N, pairs: '()[]'}",
	"pattern":     "{list: N/6, of: {pattern: '[A-Z]{2}[0-9]{4}'}}",
	"choice":      "{list: N, of: {choice: [up, down]}}",
	"distinct":    "{list: N, of: {int: 1..1e9}, distinct: true}",
	"permutation": "{permutation: N}",
	"position":    "{list: N, index: i, of: {int: 1..i}}",
	"previous":    "{list: N, of: {int: 'previous(x, 0)+1..1e9'}}",
	"grid":        "{grid: [SIDE, SIDE], cells: '.#', border: '#'}",
	"layers":      "{grid: [10, SIDE/10, SIDE], cells: '.#S', counts: {S: 1}}",
	"symmetric":   "{matrix: [SIDE, SIDE], of: {int: 1..1e6}, symmetric: true, diagonal: 0}",
	"tree":        "{tree: N/2}",
	"parents":     "{tree: N, form: parents, ordered: false}",
	"graph":       "{graph: [N/8, N/4], connected: true, weight: [1..1e6, 1..9]}",
	"acyclic":     "{graph: [N/4, N/2], directed: true, acyclic: true}",
	"forest":      "{graph: [N/2, N/2-9], acyclic: true}",
	"repeat":      "{repeat: N/2, each: [{l: {int: 1..1e6}, r: {int: l..1e6}}]}",
	"rounds":      "{repeat: N/2, distinct: true, each: [{a: {int: 1..1e4}, b: {int: 1..1e4}}]}",
	"until":       "{repeat: N/2..N/2, until: 0 0, each: [{a: {int: 1..9}, b: {int: 1..9}}]}",
	"commands": "{repeat: N/3*2, each: [{op: {one_of: {push: {v: {int: 1..1e6}}, pop: {}}, " +
		"adds: push, removes: pop}}]}",
}

func BenchmarkDrawAndValidate(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(benchmarked)) {
		for _, size := range []struct{ values, side string }{{"1000000", "1000"}, {"10000000", "3162"}} {
			declaration := strings.NewReplacer("N", size.values, "SIDE", size.side).Replace(benchmarked[name])
			r := testenv.Must(parse("input:\n- x: " + declaration))
			b.Run(fmt.Sprintf("%s/%s", name, size.values), func(b *testing.B) {
				for b.Loop() {
					// Each round starts with an empty heap, as gen does.
					b.StopTimer()
					debug.FreeOSMemory()
					b.StartTimer()
					testenv.Must(r.Shape.Read(r.Shape.Write(testenv.Must(r.Draw(b.Context(), 1))), nil))
				}
			})
		}
	}
}
