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

// IsEmpty reports that there is no rule.
func (c Constructs) IsEmpty() bool { return len(c.Forbidden)+len(c.Required) == 0 }

// Check holds the student's own files to the rules.
func (c Constructs) Check(s Source) (broken result.Constructs) {
	if s.Language == nil || c.IsEmpty() {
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
	// written lacks only comments, and bare also strings. runnable keeps the strings that are run.
	written, bare, runnable string
	mentions                []mention
}

// A mention is one full name that a name in the code may stand for.
type mention struct {
	full Name
	// implied counts its first parts that come from a wildcard import, and so are not a use of anything.
	implied int
}

// has reports whether the mention names something, or a member of it.
func (m mention) has(name Name) bool {
	for end := max(len(name), m.implied+1); end <= len(m.full); end++ {
		if slices.Equal(m.full[end-len(name):end], name) {
			return true
		}
	}
	return false
}

var (
	plainQualified = regexp.MustCompile(`^[\pL\pN_$]+((\.|::|/)[\pL\pN_$]+)*$`)
	startsAsWord   = regexp.MustCompile(`^[\pL\pN_]`)
	endsAsWord     = regexp.MustCompile(`[\pL\pN_]$`)
)

// usesOf finds a name as it is written, and through imports. inStrings also looks in the strings that are run.
func usesOf(name string, files []namedFile, inStrings bool) (uses []result.Use) {
	pattern := regexp.QuoteMeta(name)
	// A sign such as [ may touch a word.
	if startsAsWord.MatchString(name) {
		pattern = `(^|[^\pL\pN_])` + pattern
	}
	if endsAsWord.MatchString(name) {
		pattern += `($|[^\pL\pN_])`
	}
	word := regexp.MustCompile(pattern)
	parts := NameOf(name)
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
	whole := own
	s.Files = slices.Concat(own, pick.Filter(s.Files, func(f File) bool { return f.Supplied || f.IsData }))
	own = s.ByCell().OwnFiles()
	all := slices.Concat(own, pick.Filter(s.Files, func(f File) bool { return f.Supplied }))
	names := resolver{own: l.declarationsIn(all)}
	// What a header opens holds in the files that include it.
	if l.Traits().HasHeaders {
		names.imports = l.importsIn(all...)
	}
	for _, file := range own {
		if !l.Traits().HasHeaders {
			// What one cell imports holds in the others.
			isItsNotebook := func(f File) bool { return strings.HasSuffix(file.Name, " of "+f.Name) }
			names.imports = l.importsIn(append(pick.Filter(whole, isItsNotebook), file)...)
		}
		files = append(files, namedFile{name: file.Name, lines: names.lines(l, l.Read(file.Text))})
	}
	return files
}

func (r resolver) lines(l *Language, code *Code) (lines []namedLine) {
	isRun := stringsRun(code.Tokens(), l.Traits().StringRunners)
	runnable := blank(code.Uncommented, pick.Filter(code.Strings, func(t Token) bool { return !isRun[t.Start] }))
	at := 0
	for written := range strings.Lines(code.Uncommented) {
		end := at + len(written)
		lines = append(lines, namedLine{written: written, bare: code.Bare[at:end], runnable: runnable[at:end]})
		at = end
	}
	tokens := code.Tokens().Joined()
	line, counted := 0, 0
	for i := 0; i < len(tokens); i++ {
		if !tokens[i].IsWord() {
			continue
		}
		line += strings.Count(code.Bare[counted:tokens[i].Start], "\n")
		counted = tokens[i].Start
		isMember := tokens.Is(i-1, ".") || tokens.Is(i-1, "->") && l.Traits().HasHeaders
		name := Name{tokens[i].Text}
		for ; (tokens.Is(i+1, ".") || tokens.Is(i+1, "::")) && tokens.At(i+2).IsWord(); i += 2 {
			name = append(name, tokens[i+2].Text)
		}
		lines[line].mentions = append(lines[line].mentions, mention{full: name})
		if !isMember {
			lines[line].mentions = append(lines[line].mentions, r.resolve(name, tokens.Is(i+1, "<"))...)
		}
	}
	return lines
}

// stringsRun finds, by their starts, the strings among the arguments of some functions,
// and those in the statements that assign to a variable among them.
func stringsRun(tokens Tokens, runners []string) map[int]bool {
	isRun, variables := map[int]bool{}, map[string]bool{}
	// mark takes the tokens from one on, to the end of their brackets or their statement.
	mark := func(from int) {
		for depth, i := 0, from; i < len(tokens) && depth >= 0 && (depth > 0 || !tokens.Is(i, "\n")); i++ {
			// The argument of input() is only a prompt.
			if tokens.Is(i, "input", "(") {
				i += len(tokens.Until(i, ")"))
				continue
			}
			isRun[tokens[i].Start] = true
			switch text := tokens[i].Text; {
			case tokens[i].IsWord():
				variables[text] = true
			case text == "(" || text == "[" || text == "{":
				depth++
			case text == ")" || text == "]" || text == "}":
				if depth--; depth == 0 && tokens.Is(from, "(") {
					return
				}
			}
		}
	}
	for i, token := range tokens {
		// re.compile is another function.
		if slices.Contains(runners, token.Text) && tokens.Is(i+1, "(") && !tokens.Is(i-2, "re") {
			mark(i + 1)
		}
	}
	for i, token := range slices.Backward(tokens) {
		isAssigned := tokens.Is(i+1, "=") || tokens.Is(i+1, "+=") || tokens.Is(i+1, "+") && tokens.Is(i+2, "=")
		if variables[token.Text] && isAssigned {
			mark(i + 1)
		}
	}
	return isRun
}

// A resolver finds the full names behind the names in one file.
type resolver struct {
	imports Imports
	own     declarations
}

// resolve lists what a name may stand for. isTemplate says that a < follows it.
func (r resolver) resolve(name Name, isTemplate bool) (mentions []mention) {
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
	typedDeclaration = regexp.MustCompile(`(\w+)(?:\[\])*>*[ \t]+[*&]*(\w+)\s*[\[(=;,)]|(\w+)>*[*&]+[ \t]+(\w+)\s*[\[(=;,)]`)
	// notTypes are the words that can stand before a name which they do not declare.
	notTypes = []string{"return", "new", "else", "do", "throw", "throws", "extends", "implements", "instanceof", "case"}
)

var definers = []string{"class", "struct", "interface", "enum", "record", "object", "trait", "def", "fun", "func", "fn"}

func (l *Language) declarationsIn(files []File) declarations {
	own := declarations{definitions: map[string]bool{}, variables: map[string]bool{}}
	for _, file := range files {
		code := l.Read(file.Text)
		tokens := code.Tokens().Joined()
		for i, token := range tokens {
			if slices.Contains(definers, token.Text) {
				own.definitions[tokens.At(i+1).Text] = true
			}
		}
		if !l.Traits().DeclaresByType {
			continue
		}
		for _, m := range typedDeclaration.FindAllStringSubmatch(code.Bare, -1) {
			if !slices.Contains(notTypes, m[1]+m[3]) {
				own.variables[m[2]+m[4]] = true
			}
		}
	}
	return own
}
