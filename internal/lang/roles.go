package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"gavel/internal/course/value"
)

// What part a file plays in a program, as far as its text shows without a compiler.

// IsHeader reports whether some language of the set includes files that are named like name.
func (s Set) IsHeader(name string) bool {
	return slices.ContainsFunc(s, func(l *Language) bool { return l.IsInclude(name) })
}

// Takes reports whether a file can be part of a program in the language.
func (l *Language) Takes(name string) bool { return l.IsSource(name) || l.IsInclude(name) }

// IsScript reports whether any of a program's files could be run, with no main function.
func (l *Language) IsScript() bool {
	return l.Traits().IsScript || l.Entry == ""
}

// IsKnownByImports reports whether only an import tells a module from a program, since no text marks a start.
func (l *Language) IsKnownByImports() bool { return l.Entry == "" && l.Imports != "" }

// HasOneStart reports whether two files that each have a main function cannot be built together.
func (l *Language) HasOneStart() bool { return l.Traits().HasOneMain }

var compiledPatterns sync.Map

// Matches compiles each pattern once, since it is asked of every file of a class.
func Matches(pattern, text string) bool { return compiled(pattern).MatchString(text) }

func compiled(pattern string) *regexp.Regexp {
	stored, found := compiledPatterns.Load(pattern)
	if !found {
		stored, _ = compiledPatterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	expression, _ := stored.(*regexp.Regexp)
	return expression
}

var (
	// action is a script's line that does something, where a module's would only define.
	action = regexp.MustCompile(
		`(?m)^(?:[\w.$]+ ?\(|\(|(?:for|while|if|try|with|await)\b` +
			`|\S.*(?:\binput\(|\bstdin\b|\breadFileSync\b|\bopen\())`)
	// setUp is such a line that modules have too.
	setUp = regexp.MustCompile(`(?m)^(?:sys\.set|sys\.path|(?:import|from|def|function)\b|input *=).*`)
)

// MayStart reports whether the program could start in a file or, if function is not nil, have that there.
func (l *Language) MayStart(file File, function *value.Signature) bool {
	preparer, hasPreparer := Ability[Preparer](l)
	switch {
	case !l.IsSource(file.Name) || !file.HasText():
		return false
	case function != nil:
		return Matches(l.Definition(function), l.Bare(file.Text))
	case l.Entry == "" || l.codeMatches(l.Entry, file) || hasPreparer && preparer.HasOtherMain(l, file.Text):
		return true
	default:
		return l.IsScript() && action.MatchString(setUp.ReplaceAllString(l.Bare(file.Text), ""))
	}
}

// IsUsualStart reports whether a file has the name that a program's start most often has.
func IsUsualStart(name string) bool {
	return slices.Contains([]string{"main", "__main__", "index", "solution"}, strings.ToLower(Stem(name)))
}

var (
	importingLine = regexp.MustCompile(
		`(?m)^[ \t]*(?:#[ \t]*include[ \t]*"|(?:import|from|source|(?:pub )?(?:mod|use))\b|\. ).*` +
			`|\brequire\w* ?\(.*|\bfrom ['"].*`)
	moduleWord = regexp.MustCompile(`[\pL\pN_-]+`)
	classWord  = regexp.MustCompile(`[\pL\pN_]+`)
)

// References is the set of names by which a file may import or include others. Compare them with ModuleName.
func (l *Language) References(file File) map[string]bool {
	var words []string
	switch {
	case l.Imports != "":
		for _, code := range compiled(l.Imports).FindAllString(l.Bare(file.Text), -1) {
			for _, word := range moduleWord.FindAllString(code, -1) {
				// The module Stack may be in stack.ml.
				first, size := utf8.DecodeRuneInString(word)
				words = append(words, word, string(unicode.ToLower(first))+word[size:])
			}
		}
	case l.Traits().HasClassFiles:
		// A class of the same package needs no import.
		words = classWord.FindAllString(l.Bare(file.Text), -1)
	default:
		for _, line := range importingLine.FindAllString(file.Text, -1) {
			words = append(words, moduleWord.FindAllString(line, -1)...)
		}
	}
	names := map[string]bool{}
	for _, word := range words {
		names[word] = true
	}
	return names
}

// ModuleName is the name by which other files refer to one.
func ModuleName(name string) string {
	if own := Stem(name); own != "__init__" && own != "mod" {
		return own
	}
	return path.Base(path.Dir(name))
}

var (
	testFramework = regexp.MustCompile(`(?m)^[ \t]*(?:` +
		`(?:import|from) +(?:static +)?(?:unittest|pytest|org\.junit|junit|org\.testng|kotlin\.test)\b` +
		`|#[ \t]*include[ \t]*[<"](?:gtest/|catch2?[/.]|doctest|CUnit/|unity\.h|criterion/))` +
		`|['"](?:node:test|@jest/globals|mocha|vitest)['"]`)
	// testName has the name of what is tested as its group.
	testName   = regexp.MustCompile(`^(?:[Tt]ests?[_-]?(.*)|(.+?)(?:[._-](?:tests?|spec)|Tests?)|conftest)$`)
	testFolder = regexp.MustCompile(`(?i)(^|/)(tests?|__tests__)/`)
	assertion  = regexp.MustCompile(`(?m)^[ \t]*assert\b`)
	// inputUse tells a program that checks its input from a test, which has none.
	inputUse = regexp.MustCompile(`\b(input|open|f?scanf(_s)?|f?gets|getchar|getline|read\w*) ?\(` +
		`|\b(stdin|cin|System\.in|argv|argparse|fileinput)\b`)
)

// UsesTestFramework reports whether a file imports a library for unit tests.
func UsesTestFramework(file File) bool { return testFramework.MatchString(file.Text) }

// IsTest reports whether a file is a test of the program, and no part of it. usedStems lists the stems of the other
// files that it uses. A name such as test.py is not enough, since students give it to their programs too.
func IsTest(file File, usedStems func() []string) bool {
	if strings.HasSuffix(file.Name, "_test.go") || Stem(file.Name) == "conftest" {
		return true
	}
	named := testName.FindStringSubmatch(Stem(file.Name))
	if named == nil {
		return testFolder.MatchString(file.Name) && UsesTestFramework(file)
	}
	if testFolder.MatchString(file.Name) || UsesTestFramework(file) {
		return true
	}
	used := usedStems()
	isNamedFor := func(other string) bool { return strings.EqualFold(other, named[1]+named[2]) }
	if slices.ContainsFunc(used, isNamedFor) {
		return true
	}
	return len(used) > 0 && assertion.MatchString(file.Text) && !inputUse.MatchString(file.Text)
}
