package casebuild

import (
	"path"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course"
	"gavel/internal/course/stored"
)

// A source is the entry of the manifest that a case's input comes from.
type source struct {
	// Test is nil if a person wrote the input.
	Test *course.Test
	// IsKept says that the input stays as it is stored: an earlier method drew it, or a search found it.
	// Test then has the key that it was made under.
	IsKept bool
}

// keeping says which of the drawn inputs in the ledger stay as they are, for as long as their entry and description do.
type keeping int

const (
	keepNone keeping = iota
	// keepUnrepeatable keeps those that drawing would not give again.
	keepUnrepeatable
	keepAll
)

// sources names every case that the manifest makes.
func (b *Build) sources(keep keeping) map[string]source {
	all := map[string]source{}
	// The default set of each group has a folder of its own.
	defaults := map[string][]*course.Test{}
	for i := range b.Problem.Tests {
		test := &b.Problem.Tests[i]
		for _, name := range test.Names {
			all[name] = source{Test: test}
		}
		if set := path.Dir(test.Names[0]); test.Usual {
			defaults[set] = append(defaults[set], test)
		}
	}
	isWhole := map[string]bool{}
	for file, entry := range b.Ledger.Files {
		name, slot, _ := course.SplitCaseFile(file)
		planned, set := all[name].Test, path.Dir(name)
		entries := defaults[set]
		if planned != nil && !planned.Usual {
			entries = []*course.Test{planned}
		}
		if keep == keepNone || slot.Role != course.Stdin {
			continue
		}
		made, isOlder := b.madeBy(entries, entry.Key)
		if made == nil {
			continue
		}
		keepsSet := isOlder || keep == keepAll
		isWhole[set] = isWhole[set] || made.Usual && keepsSet
		// A search finds a case again that has been lost.
		if keepsSet || planned == nil && b.Generated[file] != "" {
			all[name] = source{Test: made, IsKept: true}
		}
	}
	for name, s := range all {
		if s.Test.Usual && !s.IsKept && isWhole[path.Dir(name)] {
			delete(all, name)
		}
	}
	return all
}

// madeBy finds the entry that drew an input with some key, and gives it the key that it had then.
func (b *Build) madeBy(entries []*course.Test, key content.Digest) (made *course.Test, isOlder bool) {
	for _, test := range entries {
		for i, own := range slices.Concat([]content.Digest{test.Key}, test.OlderKeys) {
			if test.OlderKeys != nil && key == stored.InputKey(b.drawnKey(own), test.Given) {
				made := *test
				made.Key = own
				return &made, i > 0
			}
		}
	}
	return nil, false
}

func (b *Build) drawnKey(entry content.Digest) content.Digest {
	return content.Key(b.Problem.Course.Seed, entry)
}

// stageKept takes a case's standard input from the course.
func (b *Build) stageKept(d *Case) error {
	folder, part := b.Problem.CaseFolder(), course.StdinPart(nil)
	for _, file := range []string{part.FileName(d.Name), part.FileName(d.Name) + course.GzipSuffix} {
		if b.Generated[file] != "" {
			part.Data = folder.Read(path.Join(folder.Dir(), file))
			return b.stage(d, part, LedgerEntry{From: fromDescription, Key: b.inputKey(d)})
		}
	}
	return fault.In(b.Problem.Course.Show(path.Join(folder.Dir(), part.FileName(d.Name)))).Errorf(
		"it is missing or was changed, and an earlier gavel drew it; restore it, or run gavel gen --redraw %s", b.Problem.ID)
}
