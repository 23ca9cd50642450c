package intake

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// BenchmarkLargeDownloads has the shapes that would show a step that compares every file with every other.
func BenchmarkLargeDownloads(b *testing.B) {
	const students, sources, others = 3000, 2000, 20000
	roster := "ID,Name\n"
	for i := range students {
		roster += fmt.Sprintf("%d,Sample %d\n", 20260000+i, i)
	}
	tests := []struct {
		name   string
		roster string
		// counts says how many files each path stands for, with their number in place of #.
		counts map[string]int
	}{
		{name: "a class", roster: roster, counts: map[string]int{"Sample #_#_assignsubmission_file/add.c": students}},
		{name: "helpers", counts: map[string]int{"101/add.c": 1, "101/f#.c": sources, "101/#.dat": others}},
		{name: "a build", counts: map[string]int{"101/add.c": 1, "101/build/f#.c": sources, "101/#.dat": others}},
		{name: "another problem's folder", counts: map[string]int{"101/mul/add_#.c": sources}},
		{name: "damaged archives", counts: map[string]int{"101/add.c": 1, "101/#.zip": others}},
		{name: "repositories", counts: map[string]int{"101/#/gavel.yaml": others}},
	}
	for _, test := range tests {
		class := files{}
		for path, count := range test.counts {
			for i := range count {
				class[strings.ReplaceAll(path, "#", fmt.Sprint(i))] = "int x;"
			}
		}
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				f := newFolder("add", "mul")
				f.useRoster(test.roster)
				given := download("class", class)
				if test.roster == "" {
					given.Student = "101"
				}
				testenv.Must(f.run(given))
			}
		})
	}
}
