package submission

import (
	"path"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

func isSameCode(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// IsBlankStarter reports whether some code is what gavel writes for a student to start from.
func (l Loader) IsBlankStarter(language *lang.Language, code string) bool {
	blank, err := language.StarterFor(l.Function)
	return err == nil && isSameCode(code, blank)
}

// IsStarter reports whether some code is as it was handed out, but for white space.
func (l Loader) IsStarter(language *lang.Language, code string) bool {
	isIt := func(f lang.File) bool { return !f.IsData && isSameCode(f.Text, code) }
	return l.IsBlankStarter(language, code) || slices.ContainsFunc(l.Starters[language.ID], isIt)
}

// WithStarter adds the starter's files that a program lacks, as if they had been handed in.
// A file under a name that the starter has not may be any of those renamed, so beside one only what is needed is added.
func (l Loader) WithStarter(s lang.Source) lang.Source {
	starter, language := l.Starters[s.Language.ID], s.Language
	isIn := func(files []lang.File) func(lang.File) bool {
		return func(f lang.File) bool {
			return slices.ContainsFunc(files, func(other lang.File) bool { return lang.HasSameBase(f.Name, other.Name) })
		}
	}
	mayStart := func(f lang.File) bool { return language.MayStart(f, l.Function) }
	own := s.OwnFiles()
	keepsNames := len(pick.Filter(own, isIn(starter))) == len(own)
	isNeeded := func(f lang.File) bool {
		uses := func(user lang.File) bool { return language.References(user)[lang.ModuleName(f.Name)] }
		return !language.Takes(f.Name) || keepsNames || slices.ContainsFunc(s.OwnFiles(), uses) ||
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
		added.IsUnnamed = added.IsData
		s.Files = append(slices.Clone(s.Files), added)
	}
}
