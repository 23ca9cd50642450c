package ruling

import (
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/report/result"
)

// A Ledger remembers which files each decision was made about, so that it holds for those and for no newer ones.
// Its keys are versions of work, and the digests of decisions that name no version. Its JSON is stored in output folders.
type Ledger map[string][]result.Fingerprint

// Record notes what a version stands for, and returns that version.
func (l Ledger) Record(files []result.Fingerprint) result.SourceVersion {
	version := result.VersionOf(files)
	l.add(string(version), files)
	return version
}

// RecordStudent notes the versions of a student's work: each problem's, and that of all of it.
func (l Ledger) RecordStudent(row result.Row) {
	l.add(string(VersionOf(row, "")), shownIn(row))
	for i, g := range row {
		l.add(string(g.Version()), shownIn(row[i:i+1]))
	}
}

func (l Ledger) add(key string, files []result.Fingerprint) {
	l[key] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l[key], files))))
}

// Seen lists the files that a decision was made about. Those of one that names no version are what had been shown
// when the ledger first met it. identity tells that decision from all others.
func (l Ledger) Seen(version result.SourceVersion, shown []result.Fingerprint, identity ...any) []result.Fingerprint {
	if version != "" {
		return l[string(version)]
	}
	key := string(content.Key(identity...)[:20])
	if _, isKnown := l[key]; !isKnown {
		l.add(key, shown)
	}
	return l[key]
}

// shownIn lists the files of some results, and each program as a whole.
func shownIn(row result.Row) []result.Fingerprint {
	files := row.Files()
	for _, g := range row {
		files = append(files, result.ProgramAsWhole(g.SourceHash).Program...)
	}
	return files
}

// AllSeen reports whether none of some files is new.
func AllSeen(files, seen []result.Fingerprint) bool {
	return !slices.ContainsFunc(files, func(file result.Fingerprint) bool {
		_, found := slices.BinarySearch(seen, file)
		return !found
	})
}

// hasNewerWork takes what Seen returned. A program that is the same as a whole is not newer, though its line ends differ.
func hasNewerWork(work result.Row, seen []result.Fingerprint) bool {
	return slices.ContainsFunc(work, func(g result.Graded) bool {
		isSameWhole := g.SourceHash != "" && AllSeen(result.ProgramAsWhole(g.SourceHash).Program, seen)
		return !isSameWhole && !AllSeen(g.Files.Program, seen) || !AllSeen(g.Files.Other, seen)
	})
}
