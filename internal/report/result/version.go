package result

import (
	"slices"

	"gavel/internal/base/content"
)

// A Fingerprint names the bytes of one file. It is short, since it only tells one student's files apart.
type Fingerprint string

// FingerprintOf shortens a SHA-256 digest. It gives "" for "".
func FingerprintOf[S ~string](digest S) Fingerprint {
	return Fingerprint(digest[:min(len(digest), 12)])
}

// WorkFiles names all that a student has handed in for a problem, or that may be for it.
type WorkFiles struct {
	// Program has the files of the program, and Other the rest, such as a report.
	Program []Fingerprint `json:"program,omitempty"`
	Other   []Fingerprint `json:"other,omitempty"`
}

// All lists the files, whatever they are for.
func (f WorkFiles) All() []Fingerprint { return slices.Concat(f.Program, f.Other) }

// VersionOf names some files by their bytes alone, so it does not change when one turns out to be for another problem.
func VersionOf(files []Fingerprint) SourceVersion {
	if len(files) == 0 {
		return NoSource
	}
	// The letter keeps a spreadsheet from taking it for a number.
	return SourceVersion("w" + content.Key(slices.Compact(slices.Sorted(slices.Values(files))))[:10])
}

// Version names the work that the result is of.
func (g Graded) Version() SourceVersion { return VersionOf(g.Files.All()) }

// Only keeps the result for one problem, or all of them if problem is "".
func (r Row) Only(problem string) Row {
	if problem == "" {
		return r
	}
	if i := slices.IndexFunc(r, func(g Graded) bool { return g.Problem == problem }); i >= 0 {
		return r[i : i+1]
	}
	return nil
}

// Files lists all the files that the results are of.
func (r Row) Files() (files []Fingerprint) {
	for _, g := range r {
		files = append(files, g.Files.All()...)
	}
	return files
}

// ProgramAsWhole names a program whose files are not known one by one. It takes "" for none.
func ProgramAsWhole(sourceHash string) WorkFiles {
	if sourceHash == "" {
		return WorkFiles{}
	}
	return WorkFiles{Program: []Fingerprint{FingerprintOf(sourceHash)}}
}
