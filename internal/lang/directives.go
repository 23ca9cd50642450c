package lang

import (
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lintDirective matches the word by which a source switches a linter off, or changes its settings.
var lintDirective = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`\b(noqa|nopep8|nolint|cppcheck-suppress)`,
	`\bclang-format\s+off`,
	`\bcheckstyle\s*[:.]\s*(off|suppress)`,
	`\beslint-(disable|env)`,
	`/\*\s*(eslint|globals?|exported)\s`,
	`\b(flake8|ruff|pylint|mypy|yapf)\s*:`,
	`\bfmt\s*:\s*(off|skip)`,
	`\btype\s*:\s*ignore`,
}, "|"))

// compilerDirective matches what silences a compiler's warnings: a pragma, its operator, or a line marker for a system header.
var compilerDirective = regexp.MustCompile(`(?m)^([ \t]|/\*.*?\*/)*(#|%:)[ \t]*(` + silencingPragma + `(.*\\\r?\n)*.*|\d+[ \t]+".*"[ \t\d]*3.*)|` +
	`\b_Pragma\s*\(("(\\.|[^"\\])*"|/\*.*?\*/|[^()])*\)`)

const silencingPragma = `pragma(\s|\\|/\*.*?\*/)+(GCC|clang)(\s|\\|/\*.*?\*/)+(diagnostic|system_header)`

// WithoutSilencers is a source without the directives that silence a compiler. Its lines keep their numbers.
func WithoutSilencers(source string) string {
	return compilerDirective.ReplaceAllStringFunc(source, func(directive string) string {
		return strings.Repeat("\n", strings.Count(directive, "\n"))
	})
}

// withoutLintDirectives misspells each linter's directive, so that no line changes its length, and no name its style.
// A compiler would warn of a misspelt one, so those are removed.
func withoutLintDirectives(source string) string {
	return lintDirective.ReplaceAllStringFunc(WithoutSilencers(source), func(directive string) string {
		at := strings.IndexFunc(directive, unicode.IsLetter)
		letter, size := utf8.DecodeRuneInString(directive[at:])
		other := "x"
		if unicode.IsUpper(letter) {
			other = "X"
		}
		return directive[:at] + other + directive[at+size:]
	})
}

var (
	lineDirective      = regexp.MustCompile(`(?m)^\s*(#|%:)\s*(line\b|\d).*`)
	plainLineDirective = regexp.MustCompile(`^\s*#\s*(line\s+)?\d+(\s+"[^"\\]*")?[\s\d]*$`)
)

// MayPassForDriver reports whether the debugging information may place a student's code in a file of gavel's own.
func (s Source) MayPassForDriver() bool {
	const prefix = "gavel-"
	for _, file := range s.OwnFiles() {
		if strings.HasPrefix(path.Base(file.Name), prefix) {
			return true
		}
		code := s.Language.Read(strings.ReplaceAll(file.Text, "\\\n", "")).Uncommented
		for _, directive := range lineDirective.FindAllString(code, -1) {
			if !plainLineDirective.MatchString(directive) || strings.Contains(directive, prefix) {
				return true
			}
		}
	}
	return false
}
