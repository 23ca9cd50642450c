package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// TestAnyWeek plays whole weeks with the built program. After each grading, every student has their true total
// or an item for attention, and the changes are exactly the difference from the grading before.
func TestAnyWeek(t *testing.T) {
	t.Parallel()
	for seed := range quickOrFull(2, 36) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := newWeek(t, uint64(seed))
			// In an ordinary week, work comes once, has its problem's name and its time, and is then marked.
			w.isOrdinary = seed%3 == 0
			w.play(40)
		})
	}
}

func (w *week) play(steps int) {
	w.handIn()
	w.download()
	w.grade()
	moves := []func(){w.handIn, w.handIn, w.download, w.download, w.grade, w.grade, w.editSettings, w.mark, w.killAndResume}
	if !w.isOrdinary {
		moves = append(moves, w.handIn, w.grade, w.override, w.readBlock, w.readBlock, w.pasteBlock, w.mark, w.restoreOldSheet)
	}
	for range steps {
		moves[w.IntN(len(moves))]()
	}
	w.grade()
	w.log("the assistant settles everything")
	w.clipboard = nil
	w.readBlock()
	w.pasteBlock()
	w.grade()
	for _, item := range w.last.Attention {
		w.fail("one paste has left an item: %+v", item)
	}
}

// command leaves out any of the flags, once the folder knows them.
func (w *week) command() []string {
	args := slices.Concat([]string{"grade", "--out", "out"}, w.newDownloads)
	for _, flag := range [][]string{{"--assignment", "a.yaml"}, {"--roster", "roster.csv"}, {"--problem", "22"}} {
		if w.last == nil || w.chance(2) {
			args = append(args, flag...)
		}
	}
	// With this flag alone, a new download would be said to be for that problem.
	if w.newDownloads != nil && slices.Contains(args, "--problem") && !slices.Contains(args, "--assignment") {
		args = append(args, "--assignment", "a.yaml")
	}
	return args
}

func (w *week) grade() { w.gradeWith(w.command()) }

func (w *week) killAndResume() {
	args := w.command()
	w.log("killed: %s", args)
	due := afterChanges(filepath.Join(w.dir, "out"), 1+w.IntN(12))
	grading := launch(w.t, commandIn(w.dir, "gavel", args...))
	testenv.Eventually(w.t, "the moment to kill", func() bool { return grading.hasEnded() || due() })
	grading.kill()
	grading.finish(w.t)
	// It may have been killed after its results were in place.
	if now := w.readGrading(); read(w.t, w.dir, "out/results.json") != w.lastText {
		w.checkChanges(now)
		w.last = now
	}
	w.gradeWith(args)
}

func (w *week) gradeWith(args []string) {
	w.log("%s", args)
	if ran := gavel(w.t, w.dir, args...); ran.status != 0 {
		w.fail("it exits with %d:\n%s", ran.status, ran.printed)
	}
	w.newDownloads = nil
	for _, s := range w.students {
		s.shown = maps.Clone(s.given)
	}
	w.oldSheets = append(w.oldSheets, maps.Clone(w.marks))
	now := w.readGrading()
	w.checkTotals(now)
	w.checkChanges(now)
	w.last, w.lastText = now, read(w.t, w.dir, "out/results.json")
	if w.isOrdinary && len(now.Attention) > 0 {
		w.fail("an ordinary class has items: %+v", now.Attention)
	}
}

type weekItem struct{ Student, Reason, Key, Settle string }

// A weekGrading is as much of results.json as a week reads.
type weekGrading struct {
	classResults
	Marks []struct {
		Student, Comment  string
		Points            *float64
		Outdated, Missing bool
	}
	Attention []weekItem
	Changes   []struct {
		Student, Problem, What, Cause string
		Before, After                 any
	}
}

func (w *week) readGrading() (g *weekGrading) {
	decode(w.t, read(w.t, w.dir, "out/results.json"), &g)
	return g
}

// values has all that a change can be about, by its student, kind and problem. Each is a number or else a word.
func (g *weekGrading) values() map[string]any {
	values := map[string]any{}
	parts := map[string][]any{}
	for _, r := range g.Results {
		var score any = strings.Replace(r.Status, "not_", "", 1)
		if r.FinalScore != nil {
			score = *r.FinalScore
		}
		values[r.Student+" score "+r.Problem] = score
		parts[r.Student] = append(parts[r.Student], score)
	}
	for _, m := range g.Marks {
		var mark any = "not marked"
		values[m.Student+" mark "], values[m.Student+" comment "] = nil, nil
		if m.Points != nil && !m.Outdated {
			mark, values[m.Student+" mark "] = *m.Points, *m.Points
		} else if m.Missing && !m.Outdated {
			mark = "missing"
		}
		if m.Comment != "" && !m.Outdated {
			values[m.Student+" comment "] = m.Comment
		}
		parts[m.Student] = append(parts[m.Student], mark)
	}
	for student, all := range parts {
		values[student+" total "] = totalOf(all)
	}
	return values
}

// totalOf takes numbers, and the words for why there are none.
func totalOf(parts []any) any {
	for _, awaited := range []any{"judged", "not marked"} {
		if slices.Contains(parts, awaited) {
			return awaited
		}
	}
	var total any = "missing"
	for _, part := range parts {
		if points, isNumber := part.(float64); isNumber {
			sum, _ := total.(float64)
			total = sum + points
		}
	}
	return total
}

func (w *week) checkTotals(now *weekGrading) {
	values := now.values()
	for _, s := range w.students {
		got, want := values[s.id+" total "], w.trueTotal(s)
		_, hasTotal := got.(float64)
		// An item is no excuse for a wrong total in the gradebook.
		isExcuse := func(item weekItem) bool { return item.Student == s.id && !hasTotal }
		if got != want && !slices.ContainsFunc(now.Attention, isExcuse) {
			w.fail("%s has the total %v, and not %v: %+v\n%v\n%+v", s.id, got, want, *s, values, now.Attention)
		}
	}
}

func (w *week) checkChanges(now *weekGrading) {
	var want, got []string
	number := func(value any) any {
		if word, isWord := value.(string); isWord && !strings.HasPrefix(word, "said") {
			return nil
		}
		return value
	}
	if w.last != nil {
		before := w.last.values()
		for what, after := range now.values() {
			if before[what] != after {
				want = append(want, fmt.Sprint(what, ": ", number(before[what]), " ", number(after)))
			}
		}
	}
	for _, c := range now.Changes {
		got = append(got, fmt.Sprint(c.Student+" "+c.What+" "+c.Problem, ": ", c.Before, " ", c.After))
		if c.Cause == "" {
			w.fail("a change has no cause: %+v", c)
		}
	}
	slices.Sort(want)
	if slices.Sort(got); !slices.Equal(got, want) {
		w.fail("the changes are %q\nand the difference is %q", got, want)
	}
}

func (w *week) log(format string, args ...any) {
	w.story = append(w.story, fmt.Sprintf(format, args...))
}

func (w *week) fail(format string, args ...any) {
	w.t.Helper()
	w.t.Fatalf("%s\n\nafter:\n%s\n\n%s", fmt.Sprintf(format, args...), strings.Join(w.story, "\n"), read(w.t, w.dir, "a.yaml"))
}

func (w *week) chance(oneIn int) bool { return w.IntN(oneIn) == 0 }

func pick[T any](r *rand.Rand, all []T) T { return all[r.IntN(len(all))] }
