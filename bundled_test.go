package main

import (
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// everyPath is the length of the shortest simple path through at most one wall, found by trying them all.
func everyPath(walls, rows, columns, at, visited, breaks int) int {
	breaks -= walls >> at & 1
	if breaks < 0 || visited>>at&1 == 1 {
		return 99
	}
	if at == rows*columns-1 {
		return 1
	}
	best := 99
	for _, step := range [][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		row, column := at/columns+step[0], at%columns+step[1]
		if row >= 0 && row < rows && column >= 0 && column < columns {
			best = min(best, 1+everyPath(walls, rows, columns, row*columns+column, visited|1<<at, breaks))
		}
	}
	return best
}

func TestReferenceSolverAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	var boards, want strings.Builder
	for size := range 16 {
		rows, columns := size/4+1, size%4+1
		for walls := 0; walls < 1<<(rows*columns-1); walls += 2 {
			for cell := range rows * columns {
				fmt.Fprint(&boards, walls>>cell&1)
				if cell%columns == columns-1 {
					boards.WriteString(" ")
				}
			}
			boards.WriteString("\n")
			fmt.Fprintln(&want, strings.Replace(fmt.Sprint(everyPath(walls, rows, columns, 0, 0, 1)), "99", "-1", 1))
		}
	}
	// The solver itself runs, with a start that feeds it one board after another.
	dir := testenv.Write(t, t.TempDir(), map[string]string{
		"solution.go": string(testenv.Must(fs.ReadFile(bundled, "reference/2206/solution.go"))),
		"all.go": `package main
			import ("bufio"; "fmt"; "os"; "strings")
			func init() {
				for in := bufio.NewScanner(os.Stdin); in.Scan(); { fmt.Println(shortest(strings.Fields(in.Text()))) }
				os.Exit(0)
			}`,
	})
	solver := exec.Command("go", "run", "solution.go", "all.go")
	solver.Dir, solver.Stdin = dir, strings.NewReader(boards.String())
	if got := string(testenv.Must(solver.Output())); got != want.String() || strings.Count(got, "\n") < 1<<14 {
		t.Errorf("they disagree, over %d boards", strings.Count(got, "\n"))
	}
}

func TestBundledCasesAreSmall(t *testing.T) {
	var size int64
	err := fs.WalkDir(bundled, "testcases", func(_ string, entry fs.DirEntry, err error) error {
		size += testenv.Must(entry.Info()).Size()
		return err
	})
	if err != nil || size == 0 || size > 3_000_000 {
		t.Errorf("%d bytes, %v", size, err)
	}
}
