package cfamily

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

const frameworkFile = `(^|/)(gtest|gmock|googletest|catch2?)/|(^|/)catch(_amalgamated)?\.[ch]pp$`

// nameLoneFile names a submission that is one file for the one include of the tests that nothing answers.
func nameLoneFile(a *lang.Arranger) {
	isHeader := a.Language.IsInclude(a.Files[a.Main].Name)
	if len(a.OwnFiles()) != 1 || a.Entry != "" && !isHeader {
		return
	}
	var wanted []string
	for _, i := range a.Which(a.IsInSuite) {
		for _, m := range quotedInclude.FindAllStringSubmatch(a.Texts[i], -1) {
			isThere := func(f lang.File) bool { return path.Base(f.Name) == m[1] }
			isForeign := lang.Matches(frameworkFile, strings.Split(m[0], `"`)[1]) || standardHeader.MatchString(m[1])
			if !isForeign && a.Language.IsInclude(m[1]) == isHeader && !slices.ContainsFunc(a.Files, isThere) {
				wanted = append(wanted, m[1])
			}
		}
	}
	slices.Sort(wanted)
	if wanted = slices.Compact(wanted); len(wanted) == 1 {
		a.Paths[a.Main] = wanted[0]
	}
}

func (d cpp) ArrangeSuite(a *lang.Arranger) (*lang.Unit, error) {
	nameLoneFile(a)
	d.AllowHabits(a)
	for i, source := range a.Texts {
		source = catchMain.ReplaceAllString(source, "")
		for copied, installed := range a.Suite.Framework.Includes {
			include := regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]*/)?` + regexp.QuoteMeta(copied) + `[">]`)
			source = include.ReplaceAllString(source, fmt.Sprintf("#include <%s>", installed))
		}
		if a.IsInSuite(i) {
			// A main of the tests may use what only the driver's file has.
			source = withoutCMain(source, a.Language.Bare(source))
		}
		a.Texts[i] = source
	}
	a.RenameMains(func(int) bool { return true })
	supplyAllHeaders(a)
	findHeaders(a)
	// The tests lie in a folder of their own, and include a student's header by its name alone.
	a.Layout.HeaderDirs = append(a.Layout.HeaderDirs, lang.HeaderDir{Flag: "-iquote", Path: lang.SourceDir})
	u, err := a.Unit(nil)
	if err != nil {
		return nil, err
	}
	u.Layout.Sources = pick.Filter(u.Layout.Sources, func(staged string) bool {
		return a.Language.IsSource(staged) && !slices.ContainsFunc(a.Texts, includeOf(staged).MatchString)
	})
	u.Layout.Sources = append(u.Layout.Sources, lang.DriverObject)
	return u, nil
}

// catchMain matches the line that has Catch2 compile itself, and a main, into a file.
var catchMain = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+CATCH_CONFIG_(MAIN|RUNNER)\b.*`)

var intMain = regexp.MustCompile(`\bint\s+main\s*\([^;{]*\)\s*\{`)

// withoutCMain blanks out a file's main.
func withoutCMain(source, code string) string {
	for _, at := range slices.Backward(intMain.FindAllStringIndex(code, -1)) {
		end := min(lang.ClosingBrace(code, at[1]-1)+1, len(code))
		source = lang.Erase(source, at[0], end)
	}
	return source
}

var definesNDEBUG = regexp.MustCompile(`#\s*define\s+NDEBUG\b`)

// withAssertRestored has a student's NDEBUG end with its file, so that it cannot switch off the assert of a test.
func withAssertRestored(s lang.Source) lang.Source {
	s.Files = slices.Clone(s.Files)
	for i, file := range s.Files {
		if !file.Supplied && definesNDEBUG.MatchString(s.Language.Bare(file.Text)) {
			s.Files[i].Text += "\n#undef NDEBUG\n#include <assert.h>\n"
		}
	}
	return s
}
