package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// listing changes whenever a grading adds, removes or writes a file near the top of its folder.
func listing(out string) string {
	var seen strings.Builder
	for _, dir := range []string{out, filepath.Join(out, ".gavel")} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				fmt.Fprintln(&seen, entry.Name(), info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return seen.String()
}

// afterChanges makes a condition that holds once it has seen a folder change so many times.
func afterChanges(out string, changes int) func() bool {
	before := listing(out)
	return func() bool {
		if now := listing(out); now != before {
			before = now
			changes--
		}
		return changes <= 0
	}
}

// killWhen starts a grading, and kills it when a condition holds. It reports a hit, since the grading may end first.
func killWhen(t *testing.T, dir string, due func() bool) (hit bool) {
	t.Helper()
	grading := launch(t, gradeCommand(dir, "class.zip", "--out", "broken"))
	testenv.Eventually(t, "the moment to kill", func() bool { return grading.hasEnded() || due() })
	grading.kill()
	ended := grading.finish(t)
	if ended.status > 0 {
		t.Fatalf("a resumed run ended with %d:\n%s", ended.status, ended.printed)
	}
	return ended.status < 0
}

func TestGradingResumesAfterKills(t *testing.T) {
	t.Parallel()
	dir := newCourse(t, 6)
	broken := filepath.Join(dir, "broken")
	kills := quickOrFull(3, 10)
	writeClass(t, dir, quickOrFull(8, 25), "i=0; while [ $((i+=1)) -lt 3000 ]; do :; done\n")
	grade(t, dir, "class.zip", "--out", "unbroken").exits(0)
	cases := strings.Count(readJournal(t, dir, "unbroken"), "\n")

	step(t, "kills while it reads the download", func(t *testing.T) {
		untilItHits(t, func() bool {
			check(t, os.RemoveAll(broken))
			return killWhen(t, dir, afterChanges(broken, 1)) && killWhen(t, dir, afterChanges(broken, 2))
		})
	})
	step(t, "kills while it judges", func(t *testing.T) {
		untilItHits(t, func() (hit bool) {
			for i := 1; i <= kills; i++ {
				judged := func() int { return strings.Count(readJournal(t, broken), "\n") }
				hit = killWhen(t, dir, func() bool { return judged() >= cases*i/kills }) && judged() < cases || hit
			}
			if !hit {
				check(t, os.RemoveAll(broken))
			}
			return hit
		})
	})
	step(t, "kills while it writes the reports", func(t *testing.T) {
		untilItHits(t, func() (hit bool) {
			for i := 1; i <= kills; i++ {
				hit = killWhen(t, dir, afterChanges(broken, i)) || hit
			}
			return hit
		})
	})
	step(t, "the scores are those of an unbroken run", func(t *testing.T) {
		grade(t, dir, "class.zip", "--out", "broken").exits(0)
		readResults(t, broken).hasOnlyScores(t, readResults(t, dir, "unbroken").scores())
	})
	step(t, "a finished case does not run again", func(t *testing.T) {
		before := readJournal(t, broken)
		grade(t, dir, "class.zip", "--out", "broken").exits(0)
		if before == "" || readJournal(t, broken) != before {
			t.Error("the journal is empty, or has changed")
		}
	})
}
