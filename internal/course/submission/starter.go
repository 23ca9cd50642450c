package submission

import (
	"path"
	"regexp"
	"slices"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

var lineEnds = regexp.MustCompile(`\s*\n`)

// isSameCode ignores blank lines, and blanks at the end of a line.
func isSameCode(a, b string) bool {
	return lineEnds.ReplaceAllString("\n"+a+"\n", "\n") == lineEnds.ReplaceAllString("\n"+b+"\n", "\n")
}

// IsBlankStarter reports whether some code is what gavel writes for a student to start from.
func (l Loader) IsBlankStarter(language *lang.Language, code string) bool {
	blank, err := language.StarterFor(l.Function)
	return err == nil && isSameCode(code, blank)
}

// IsStarter reports whether some code is as it was handed out.
func (l Loader) IsStarter(language *lang.Language, code string) bool {
	isIt := func(f lang.File) bool { return !f.IsData && isSameCode(f.Text, code) }
	return l.IsBlankStarter(language, code) || slices.ContainsFunc(l.Starters[language.ID], isIt)
}

var definition = regexp.MustCompile(`(?m)^(?:def|class)\s+(\w+)|^(?:\w[^\n(=;]*?)?([\w:]+)\s*\([^;{}]*\)[^;{}()]*\{`)

// sharesDefinition reports whether some files define a function or class that another defines at its top level.
func sharesDefinition(language *lang.Language, files []lang.File, other lang.File) bool {
	namesIn := func(f lang.File) (names []string) {
		for _, match := range definition.FindAllStringSubmatch(language.Bare(f.Text), -1) {
			names = append(names, match[1]+match[2])
		}
		return names
	}
	theirs := namesIn(other)
	return slices.ContainsFunc(files, func(f lang.File) bool {
		return slices.ContainsFunc(namesIn(f), func(name string) bool { return slices.Contains(theirs, name) })
	})
}

// WithStarter adds the starter's files that a program lacks, as if they had been handed in.
// It adds no code whose place the student's own has taken, under another name or within another file.
func (l Loader) WithStarter(s lang.Source) lang.Source {
	starter, language, own := l.Starters[s.Language.ID], s.Language, s.OwnFiles()
	isIn := func(files []lang.File) func(lang.File) bool {
		return func(f lang.File) bool {
			return slices.ContainsFunc(files, func(other lang.File) bool { return lang.HasSameBase(f.Name, other.Name) })
		}
	}
	mayStart := func(f lang.File) bool { return language.MayStart(f, l.Function) }
	// fillsIn reports a file that keeps the name of one of the starter's, and is no other program if that one is none.
	fillsIn := func(f lang.File) bool {
		return slices.ContainsFunc(starter, func(stub lang.File) bool {
			return lang.HasSameBase(f.Name, stub.Name) && (mayStart(stub) || !mayStart(f) || sharesDefinition(language, []lang.File{f}, stub))
		})
	}
	isNeeded := func(f lang.File) bool {
		uses := func(user lang.File) bool { return language.References(user)[lang.ModuleName(f.Name)] }
		switch {
		case !language.Takes(f.Name):
			return true
		case (language.Traits().HasHeaders || language.Traits().SharesFolder && !language.Traits().HasClassFiles) &&
			language.IsSource(f.Name) && sharesDefinition(language, own, f):
			return false
		}
		return len(pick.Filter(own, fillsIn)) == len(own) || slices.ContainsFunc(s.OwnFiles(), uses) ||
			language.HasOneStart() && l.Function == nil && mayStart(f) && !slices.ContainsFunc(own, mayStart)
	}
	for {
		i := slices.IndexFunc(starter, func(f lang.File) bool { return !isIn(s.Files)(f) && isNeeded(f) })
		if i < 0 || len(own) == 0 {
			return s
		}
		added := starter[i]
		// The student's files may have been handed in without their folder.
		if slices.ContainsFunc(starter, func(f lang.File) bool { return f.Name == path.Join(path.Dir(added.Name), own[0].Name) }) {
			added.Name = path.Base(added.Name)
		}
		added.IsUnnamed, added.IsFromStarter = added.IsData, true
		s.Files = append(slices.Clone(s.Files), added)
	}
}
