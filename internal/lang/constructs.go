package lang

import (
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/report/result"
)

// Constructs lists the identifiers and imports that a source must not have, and those that it must. It is plain data.
type Constructs struct {
	Forbidden []string `json:",omitempty"`
	Required  []string `json:",omitempty"`
}

// Check holds the student's own files to the rules.
func (c Constructs) Check(s Source) (broken result.Constructs) {
	if s.Language == nil || len(c.Forbidden)+len(c.Required) == 0 {
		return broken
	}
	files := s.readNames()
	for i, name := range c.Forbidden {
		if !slices.Contains(c.Forbidden[:i], name) {
			broken.Forbidden = append(broken.Forbidden, usesOf(name, files, true)...)
		}
	}
	for _, name := range c.Required {
		if usesOf(name, files, false) == nil && !slices.Contains(broken.Missing, name) {
			broken.Missing = append(broken.Missing, name)
		}
	}
	return broken
}

// namedFile is a file that is ready to be searched for names.
type namedFile struct {
	name  string
	lines []namedLine
}

type namedLine struct {
	// written lacks only comments, and bare also strings. runnable keeps the strings that may hold code.
	written, bare, runnable string
	mentions                []mention
}

// A mention is one full name that a name in the code may stand for.
type mention struct {
	full qualified
	// implied counts its first parts that come from a wildcard import, and so are not a use of anything.
	implied int
}

// has reports whether the mention names something, or a member of it.
func (m mention) has(name qualified) bool {
	for end := max(len(name), m.implied+1); end <= len(m.full); end++ {
		if slices.Equal(m.full[end-len(name):end], name) {
			return true
		}
	}
	return false
}

var plainQualified = regexp.MustCompile(`^[\pL\pN_$]+((\.|::|/)[\pL\pN_$]+)*$`)

// usesOf finds a name as it is written, and through imports. inStrings also looks in Python's strings.
func usesOf(name string, files []namedFile, inStrings bool) (uses []result.Use) {
	word := regexp.MustCompile(`(^|[^\pL\pN_])` + regexp.QuoteMeta(name) + `($|[^\pL\pN_])`)
	parts := qualify(name)
	isQualified := len(parts) > 0 && plainQualified.MatchString(name)
	isIt := func(m mention) bool { return isQualified && m.has(parts) }
	for _, file := range files {
		for i, line := range file.lines {
			code := line.bare
			if inStrings {
				code = line.runnable
			}
			if word.MatchString(code) || importsByString(line.written, name) || slices.ContainsFunc(line.mentions, isIt) {
				uses = append(uses, result.Use{Name: name, File: file.name, Line: i + 1})
			}
		}
	}
	return uses
}

var importLine = regexp.MustCompile(`^\s*(import\b|#\s*include|([\w.]+ )?"[^"]*"\s*$)|\brequire\s*\(`)

// importsByString reports whether line is an import that gives name in quotes.
func importsByString(line, name string) bool {
	quoted := strings.Contains(line, `"`+name+`"`) || strings.Contains(line, "'"+name+"'")
	return quoted && importLine.MatchString(line)
}

func (s Source) readNames() (files []namedFile) {
	l := s.Language
	own := s.judgedFiles()
	supplied := pick.Filter(s.Files, func(f File) bool { return f.Supplied })
	var all strings.Builder
	for _, file := range slices.Concat(own, supplied) {
		all.WriteString(l.Bare(file.Text) + "\n")
	}
	names := resolver{own: declarationsIn(l.Dialect, all.String())}
	// What a header opens holds in the files that include it.
	sharesImports := l.Dialect == C || l.Dialect == CPP
	if sharesImports {
		names.imports = readImports(l.Dialect, all.String())
	}
	for _, file := range own {
		written := l.withoutComments(file.Text)
		if !sharesImports {
			names.imports = readImports(l.Dialect, written)
		}
		files = append(files, namedFile{name: file.Name, lines: names.lines(l, written, l.Bare(file.Text))})
	}
	return files
}

func (l *Language) withoutComments(source string) string {
	return l.literals().ReplaceAllStringFunc(source, func(literal string) string {
		if strings.ContainsAny(literal[:1], "\"'`") {
			return literal
		}
		return blankOut(l.literals(), literal)
	})
}

// A resolver finds the full names behind the names in one file.
type resolver struct {
	imports imports
	own     declarations
}

// chain matches a name with the members that follow it. Before it, it captures the sign of a member's access.
var chain = regexp.MustCompile(
	`(\.\.+|\.|->)?\s*(` + identifier.String() + `(?:\s*(?:\.|::)\s*` + identifier.String() + `)*)(\s*<)?`)

func (r resolver) lines(l *Language, written, bare string) []namedLine {
	writtenLines := strings.Split(written, "\n")
	lines := make([]namedLine, len(writtenLines))
	for i, code := range strings.Split(bare, "\n") {
		lines[i] = namedLine{written: writtenLines[i], bare: code, runnable: code}
		if l.Dialect == Python {
			lines[i].runnable = writtenLines[i] // An f-string holds code.
		}
	}
	line, counted := 0, 0
	for _, at := range chain.FindAllStringSubmatchIndex(bare, -1) {
		line += strings.Count(bare[counted:at[4]], "\n")
		counted = at[4]
		sign := bare[max(at[2], 0):max(at[3], 0)]
		name := qualify(bare[at[4]:at[5]])
		lines[line].mentions = append(lines[line].mentions, mention{full: name})
		isMember := sign == "." || sign == "->" && l.Dialect == CPP
		if !isMember {
			lines[line].mentions = append(lines[line].mentions, r.resolve(name, at[6] >= 0)...)
		}
	}
	return lines
}

// resolve lists what a name may stand for. isTemplate says that a < follows it.
func (r resolver) resolve(name qualified, isTemplate bool) (mentions []mention) {
	first := name[0]
	for _, full := range r.imports.aliases[first] {
		mentions = append(mentions, mention{full: slices.Concat(full, name[1:])})
	}
	isOwn := r.own.definitions[first] || r.own.variables[first] && !isTemplate
	if mentions != nil || isOwn {
		return mentions
	}
	for _, opened := range r.imports.opened {
		mentions = append(mentions, mention{full: slices.Concat(opened, name), implied: len(opened)})
	}
	return mentions
}

// declarations are the names that a program gives meanings of its own, which come before a wildcard import's.
type declarations struct {
	definitions map[string]bool
	// variables also has the functions of the languages that declare one by its type.
	variables map[string]bool
}

var (
	definition       = regexp.MustCompile(`\b(?:class|struct|interface|enum|record|object|trait|def|fun|func|fn)\s+(\w+)`)
	typedDeclaration = regexp.MustCompile(`(\w+)(?:\[\])*>*[ \t]+[*&]*(\w+)\s*[\[(=;,)]|(\w+)>*[*&]+[ \t]+(\w+)\s*[\[(=;,)]`)
	// notTypes are the words that can stand before a name which they do not declare.
	notTypes = []string{"return", "new", "else", "do", "throw", "throws", "extends", "implements", "instanceof", "case"}
)

func declarationsIn(dialect Dialect, code string) declarations {
	own := declarations{definitions: map[string]bool{}, variables: map[string]bool{}}
	for _, m := range definition.FindAllStringSubmatch(code, -1) {
		own.definitions[m[1]] = true
	}
	if dialect != CPP && dialect != Java {
		return own
	}
	for _, m := range typedDeclaration.FindAllStringSubmatch(code, -1) {
		if !slices.Contains(notTypes, m[1]+m[3]) {
			own.variables[m[2]+m[4]] = true
		}
	}
	return own
}
