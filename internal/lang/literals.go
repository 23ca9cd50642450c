package lang

import "regexp"

var (
	cLiterals = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/` + // comments
		`|""".*?"""|"(?:\\.|[^"\\\n])*"` + // strings
		`|'(?:\\.[^'\n]{0,8}|[^'\\\n])'` + // characters
		"|`[^`]*`") // raw strings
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

// Code blanks out a file's comments and, in C's family, its strings. Every byte keeps its place.
func (l *Language) Code(source string) string {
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
