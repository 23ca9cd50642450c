package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// gradeShard grades a share of newMixedClass.
func gradeShard(t *testing.T, dir, shard, out string, more ...string) {
	t.Helper()
	args := slices.Concat([]string{"in", "--assignment", "a.yaml", "--shard", shard, "--out", out}, more)
	grade(t, dir, args...).exits(0).says("shard " + shard)
}

// gradeThreeShards grades newMixedClass into s1, s2 and s3.
func gradeThreeShards(t *testing.T, dir string) {
	t.Helper()
	for _, i := range []string{"1", "2", "3"} {
		gradeShard(t, dir, i+"/3", "s"+i)
	}
}

// mergeAndCompare grades newMixedClass whole and in shards, and checks that the reports are the same.
func mergeAndCompare(t *testing.T, dir string) outcome {
	t.Helper()
	grade(t, dir, "in", "--assignment", "a.yaml", "--out", "whole").exits(0)
	gradeThreeShards(t, dir)
	// merge needs no course.
	merged := gavel(t, t.TempDir(), "merge", dir+"/s3", dir+"/s1", dir+"/s2", "--out", dir+"/merged").exits(0)
	sameReports(t, dir+"/merged", dir+"/whole")
	return merged
}

func TestMergedShardsAreOneRun(t *testing.T) {
	t.Parallel()
	dir := newMixedClass(t)
	step(t, "the reports are the same", func(t *testing.T) {
		mergeAndCompare(t, dir).says("(shard 2/3)", "canvas.csv", "forbidden").omits("differ")
	})
	step(t, "a regrade runs none of the shards' cases again", func(t *testing.T) {
		before := strings.Count(readJournal(t, dir, "merged"), `"AC"`)
		grade(t, dir, "--assignment", "a.yaml", "--out", "merged", "--jobs", "1").exits(0)
		after := strings.Count(readJournal(t, dir, "merged"), `"AC"`)
		if before == 0 || after != before {
			t.Errorf("the journal had %d accepted cases, and has %d", before, after)
		}
	})
	step(t, "a new case lowers no score", func(t *testing.T) {
		addCase(t, dir, "3")
		merged := mergeAndCompare(t, dir)
		contains(t, merged.words()+read(t, dir, "merged/results.json"), "may not lower")
	})
	step(t, "shards that lack earlier work are refused", func(t *testing.T) {
		check(t, os.Remove(dir+"/in/s1/11.sh"))
		gradeShard(t, dir, "1/1", "fewer")
		gavel(t, dir, "merge", "fewer", "--out", "merged").exits(2).says("work that the shards lack (s1's 11)")
	})
}

func TestMergeRefuses(t *testing.T) {
	t.Parallel()
	dir := newMixedClass(t)
	gradeThreeShards(t, dir)
	refuses := func(t *testing.T, shards ...string) outcome {
		t.Helper()
		out := t.TempDir()
		merged := gavel(t, dir, slices.Concat([]string{"merge", "--out", out}, shards)...).exits(2)
		if exists(out, "results.json") {
			t.Error("a refused merge wrote grades")
		}
		return merged
	}
	third := read(t, dir, "s3/shard.jsonl")

	t.Run("a missing shard", func(t *testing.T) {
		refuses(t, "s1", "s3").says("a shard is missing: 2/3")
	})
	t.Run("a repeated shard", func(t *testing.T) {
		refuses(t, "s1", "s2", "s3", "s2/").says("s2 and s2/ are both shard 2/3")
	})
	t.Run("a folder that is no shard", func(t *testing.T) {
		grade(t, dir, "in", "--assignment", "a.yaml", "--out", "whole").exits(0)
		refuses(t, "s1", "s2", "whole").says("whole: it holds no finished shard")
	})
	t.Run("another number of shards", func(t *testing.T) {
		gradeShard(t, dir, "9/9", "nine")
		refuses(t, "s1", "nine").says("s1 is shard 1/3, and nine is shard 9/9")
	})
	t.Run("another assignment", func(t *testing.T) {
		gradeShard(t, dir, "3/3", "other", "--reveal", "all")
		refuses(t, "s1", "s2", "other").says("s1 (shard 1/3) and other (shard 3/3) are of different assignments")
	})
	t.Run("a shard that is cut short", func(t *testing.T) {
		write(t, dir, files{"cut/shard.jsonl": third[:len(third)-9]})
		refuses(t, "s1", "s2", "cut").says("shard.jsonl:3: it is damaged")
	})
	t.Run("a shard whose work was changed", func(t *testing.T) {
		write(t, dir, files{"changed/shard.jsonl": strings.Replace(third, "eval exit", "eval exet", 1)})
		refuses(t, "s1", "s2", "changed").says("work or results have changed")
	})
	t.Run("a newer gavel's shard", func(t *testing.T) {
		write(t, dir, files{"newer/shard.jsonl": `{"schema":3}`})
		refuses(t, "s1", "s2", "newer").says("newer gavel")
	})
	t.Run("another course", func(t *testing.T) {
		other := newMixedClass(t)
		addCase(t, other, "3")
		gradeShard(t, other, "3/3", "s3")
		refuses(t, "s1", "s2", other+"/s3").says("different courses: problem 11 differs")
	})
	t.Run("another class", func(t *testing.T) {
		other := write(t, newMixedClass(t), files{"in/s1/11.sh": half})
		gradeShard(t, other, "3/3", "s3")
		refuses(t, "s1", "s2", other+"/s3").says("are of different classes")
	})
}

func TestShardsCountFromOne(t *testing.T) {
	t.Parallel()
	gavel(t, t.TempDir(), "grade", "--shard", "0/3").exits(2).says("from 1")
}

func TestShardsShareTheClassEvenly(t *testing.T) {
	t.Parallel()
	dir := newCourse(t, 2)
	writeClass(t, dir, 10, "")
	seen := map[string]bool{}
	for i, students := range []int{4, 3, 3} {
		shard := fmt.Sprint(i+1, "/3")
		var listed struct{ Matches []struct{ Student string } }
		grade(t, dir, "class.zip", "--dry-run", "--format", "json", "--shard", shard).exits(0).decode(&listed)
		if len(listed.Matches) != 2*students {
			t.Errorf("shard %s has %v, want two files for each of %d students", shard, listed.Matches, students)
		}
		for _, match := range listed.Matches {
			seen[match.Student] = true
		}
	}
	if len(seen) != 10 {
		t.Errorf("the shards have only %v", seen)
	}
}
