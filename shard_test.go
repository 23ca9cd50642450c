package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gavel/internal/testenv"
)

// gavelIn runs gavel, and returns its words and its exit status.
func gavelIn(dir string, args ...string) string {
	command := exec.Command("gavel", args...)
	command.Dir = dir
	output, _ := command.CombinedOutput()
	return fmt.Sprint(strings.Join(strings.Fields(string(output)), " "), " exit ", command.ProcessState.ExitCode())
}

// varying matches what differs between any two runs.
var varying = regexp.MustCompile(`"(cpu_ms|wall_ms|memory_kib)":\d+|"cached":true,?|,"cached":true|"worker":"[^"]*",|[\d.]+ (ms|[KM]iB)|<p class="quiet">Judged by.*</p>`)

// reportsIn reads a grading's text files, less their measurements.
func reportsIn(t *testing.T, dir string) files {
	found := files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !regexp.MustCompile(`^\.gavel/[^w]|^earlier/|\.(zip|xlsx)$`).MatchString(name) {
			found[name] = varying.ReplaceAllString(readFile(dir, name), "")
		}
		return err
	})
	if err != nil || len(found) < 5 {
		t.Fatal(err, found)
	}
	return found
}

func sameReports(t *testing.T, gotDir, wantDir string) {
	t.Helper()
	got, want := reportsIn(t, gotDir), reportsIn(t, wantDir)
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s differs:\n%.3000s\nfrom one run's:\n%.3000s", name, got[name], want[name])
		}
	}
	if len(got) != len(want) {
		t.Errorf("%d files, and one run has %d", len(got), len(want))
	}
}

// newMixedClass has all that a merge could get wrong: a gradebook, lateness, rulings, strays and twins.
func newMixedClass(t *testing.T) (dir string, args []string) {
	dir = newClassroom(t, 4)
	testenv.Write(t, dir, files{
		"roster.csv": "Student,ID,SIS User ID,Week (1)\nPoints Possible,,,10\nA,1,s1,\nB,2,s2,\nC,3,s3,\nD,4,s10,\nE,5,s11,old\nF,6,s12,\n",
		"times.csv":  "student,time\ns1,2026-03-01 10:00\ns2,2026-03-03 10:00\ns3,2026-03-01 10:00\ns10,2026-03-01 10:00\ns12,2026-03-01 10:00\nstranger,2026-03-01 10:00\n",
		"a.yaml": "roster: roster.csv\ntimes: times.csv\ndeadline: 2026-03-02 23:59\ntime_zone: Asia/Seoul\nlate: {per_day: 10%}\nreveal: first-failure\nforbidden: [eval]\nregrade_may_lower: false\n" +
			"overrides: [{student: s3, problem: 22, score: 7, reason: appeal}]",
		"in/s1/11.sh": right, "in/s1/22.sh": right, "in/s2/11.sh": half, "in/s2/22.sh": right, "in/s3/11.sh": "eval exit 3", "in/s3/22.sh": half,
		"in/s10/11.sh": half, "in/s10/22.pdf": "%PDF-", "in/s12/22.sh": "eval '" + right + "'", "in/stranger/11.sh": right,
	})
	return dir, []string{"in", "--assignment", "a.yaml"}
}

func TestMergedShardsAreOneRun(t *testing.T) {
	t.Parallel()
	dir, args := newMixedClass(t)
	shard := func(shard, out string, more ...string) {
		t.Helper()
		contains(t, gavelIn(dir, append(append([]string{"grade", "--problem", "11,22", "--shard", shard, "--out", out}, args...), more...)...), "shard "+shard, "exit 0")
	}
	gradeBoth := func() string {
		grades(t, dir, append(args, "--out", "whole")...)
		for _, i := range []string{"1", "2", "3"} {
			shard(i+"/3", "s"+i)
		}
		// merge needs no course.
		printed := gavelIn(t.TempDir(), "merge", dir+"/s3", dir+"/s1", dir+"/s2", "--out", dir+"/merged")
		sameReports(t, dir+"/merged", dir+"/whole")
		return printed
	}
	contains(t, gradeBoth(), "exit 0", "(shard 2/3)", "canvas.csv", "forbidden", "!differ")
	journal := readFile(dir, "merged/.gavel/journal.jsonl")
	if grades(t, dir, "--assignment", "a.yaml", "--out", "merged", "--jobs", "1"); journal == "" || strings.Count(readFile(dir, "merged/.gavel/journal.jsonl"), `"AC"`) != strings.Count(journal, `"AC"`) {
		t.Error("a regrade of the merged folder ran the shards' cases again")
	}

	merge := func(dirs ...string) string {
		return gavelIn(dir, append([]string{"merge", "--out", "refused"}, dirs...)...)
	}
	contains(t, merge("s1", "s3"), "a shard is missing: 2/3", "exit 2")
	contains(t, merge("s1", "s2", "s3", "s2/"), "s2 and s2/ are both shard 2/3", "exit 2")
	contains(t, merge("s1", "s2", "whole"), "whole: it holds no finished shard", "exit 2")
	shard("9/9", "nine")
	contains(t, merge("s1", "nine"), "s1 is shard 1/3, and nine is shard 9/9")
	shard("3/3", "other", "--reveal", "all")
	contains(t, merge("s1", "s2", "other"), "s1 (shard 1/3) and other (shard 3/3) are of different assignments")
	whole := readFile(dir, "s3/shard.jsonl")
	for want, text := range (files{"shard.jsonl:3: it is damaged": whole[:len(whole)-9], "work or results have changed": strings.Replace(whole, "eval exit", "eval exet", 1), "newer gavel": `{"schema":2}`}) {
		testenv.Write(t, dir, files{"cut/shard.jsonl": text})
		contains(t, merge("s1", "s2", "cut"), want, "exit 2")
	}
	if _, err := os.Stat(filepath.Join(dir, "refused/results.json")); err == nil {
		t.Error("a refused merge wrote grades")
	}

	testenv.Write(t, dir, files{"testcases/11/new.in": "1", "testcases/11/new.out": "3"})
	shard("3/3", "other")
	contains(t, merge("s1", "s2", "other"), "different courses: problem 11 differs")
	// The new case lowers no score here either.
	contains(t, gradeBoth()+readFile(dir, "merged/results.json"), "may not lower")
	testenv.Write(t, dir, files{"in/s1/11.sh": half})
	shard("3/3", "other")
	contains(t, merge("s1", "s2", "other"), "are of different classes")

	if err := os.Remove(dir + "/in/s1/11.sh"); err != nil {
		t.Fatal(err)
	}
	shard("1/1", "fewer")
	contains(t, gavelIn(dir, "merge", "fewer", "--out", "merged"), "work that the shards lack (s1's 11)", "exit 2")
	contains(t, gavelIn(dir, "grade", "--shard", "0/3"), "from 1", "exit 2")
}

func TestShardsShareTheClassEvenly(t *testing.T) {
	t.Parallel()
	dir, seen := newClassroom(t, 2), map[string]int{}
	writeClass(t, dir, 10, "")
	for i, want := range []int{4, 3, 3} {
		var listed struct{ Matches []struct{ Student string } }
		printed := testenv.Must(gradeCommand(dir, "class.zip", "--dry-run", "--format", "json", "--shard", fmt.Sprint(i+1, "/3")).Output())
		if err := json.Unmarshal(printed, &listed); err != nil || len(listed.Matches) != 2*want {
			t.Errorf("shard %d: %v\n%s", i+1, err, printed)
		}
		for _, match := range listed.Matches {
			seen[match.Student]++
		}
	}
	if len(seen) != 10 {
		t.Error(seen)
	}
}
