package language

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/text"
	"gavel/internal/value"
)

var (
	cLiterals      = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'|` + "`[^`]*`")
	pythonLiterals = regexp.MustCompile(`(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	hashLines      = regexp.MustCompile(`(?m)^\s*#.*`)
)

// Bare blanks out a file's comments and strings. Every byte keeps its place.
func (l *Language) Bare(source string) string {
	return blankOut(l.literals(), source)
}

// Literals finds a file's comments and strings.
func (l *Language) Literals(source string) [][]int {
	return l.literals().FindAllStringIndex(source, -1)
}

func (l *Language) literals() *regexp.Regexp {
	switch l.Dialect {
	case Python:
		return pythonLiterals
	case "":
		return hashLines
	default:
		return cLiterals
	}
}

// code blanks out a file's comments and, in C's family, its strings. Every byte keeps its place.
func (l *Language) code(source string) string {
	if l.Dialect == Python || l.Dialect == "" {
		return blankOut(hashLines, source)
	}
	return blankOut(cLiterals, source)
}

func blankOut(literals *regexp.Regexp, source string) string {
	return literals.ReplaceAllStringFunc(source, func(literal string) string {
		blank := []byte(literal)
		for i, b := range blank {
			if b != '\n' {
				blank[i] = ' '
			}
		}
		return string(blank)
	})
}

// starting lists the source files whose code matches pattern.
func (s Source) starting(pattern string) (found []int) {
	if pattern == "" {
		return nil
	}
	sign := regexp.MustCompile(pattern)
	for i, file := range s.Files {
		if s.Language.isSource(file.Name) && sign.MatchString(s.Language.code(file.Text)) {
			found = append(found, i)
		}
	}
	return found
}

func stem(name string) string {
	base := path.Base(name)
	if strings.EqualFold(path.Ext(base), ".txt") {
		base = base[:len(base)-len(".txt")]
	}
	return strings.TrimSuffix(base, path.Ext(base))
}

// findEntry picks the file where the program starts or that defines the
// function. Rivals are the other files that could have been it.
func (s Source) findEntry(function *value.Signature) (entry int, rivals []int, err error) {
	if len(s.Files) == 1 {
		return 0, nil, nil
	}
	pattern, usual := s.Language.Entry, []string{"main", "__main__", "index"}
	if function != nil {
		pattern, usual = strings.ReplaceAll(dialects[s.Language.Dialect].defines, "NAME", function.Name), []string{"solution"}
	}
	starting := s.starting(pattern)
	candidates := slices.Clone(starting)
	if dialect := s.Language.Dialect; len(starting) == 0 || function == nil && (dialect == Python || dialect == JavaScript) {
		// Any script can be run, and a module may have a guard for its own tests.
		candidates = s.starting("^")
	}
	for _, preferred := range []func(int) bool{
		func(i int) bool { return slices.Contains(usual, strings.ToLower(stem(s.Files[i].Name))) },
		func(i int) bool { return !s.imported(i) && strings.TrimSpace(s.Files[i].Text) != "" },
		func(i int) bool { return slices.Contains(starting, i) },
		func(i int) bool { return !s.Files[i].Supplied },
	} {
		if kept := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !preferred(i) }); len(kept) > 0 {
			candidates = kept
		}
	}
	if len(candidates) > 1 {
		var names []string
		for _, i := range candidates {
			names = append(names, s.Files[i].Name)
		}
		return 0, nil, unusable("it is not clear which file is the program: %s; keep one, or name it %s%s",
			text.List(names), usual[0], s.Language.Extensions[0])
	}
	return candidates[0], slices.DeleteFunc(starting, func(i int) bool { return i == candidates[0] }), nil
}

// imported reports whether another file seems to import or include file i.
func (s Source) imported(i int) bool {
	mention := regexp.MustCompile(`(?m)\b(import|from|require\w*|mod|use|include)\b.*[^\pL\pN_]` + regexp.QuoteMeta(stem(s.Files[i].Name)) + `([^\pL\pN_]|$)`)
	for j, file := range s.Files {
		if j != i && strings.Contains(file.Text, stem(s.Files[i].Name)) && mention.MatchString(file.Text) {
			return true
		}
	}
	return false
}

// Uses lists where the source has any of some identifiers or imports, outside its comments, as "file:line name".
func (s Source) Uses(names []string) (uses []string) {
	for _, name := range names {
		word := regexp.MustCompile(`(^|[^\pL\pN_])` + regexp.QuoteMeta(name) + `($|[^\pL\pN_])`)
		for _, file := range s.Files {
			code := strings.Split(s.Language.code(file.Text), "\n")
			for i, line := range strings.Split(file.Text, "\n") {
				// An import's name may be a string.
				if quoted := strings.Contains(line, `"`+name+`"`) || strings.Contains(line, "'"+name+"'"); word.MatchString(code[i]) || quoted && importLine.MatchString(line) {
					uses = append(uses, fmt.Sprintf("%s:%d %s", file.Name, i+1, name))
				}
			}
		}
	}
	return uses
}

var importLine = regexp.MustCompile(`^\s*(import\b|#\s*include|(\w+ )?"[^"]*"\s*$)|\brequire\s*\(`)
