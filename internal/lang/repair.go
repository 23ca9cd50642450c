package lang

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/course/document"
)

// Uncompiled is what a function of the tests says, in place of a body that does not compile with a submission.
const Uncompiled = "gavel: this does not compile"

// A Repair says how to take out of a suite what does not compile with a submission, so that its other tests can run.
type Repair struct {
	// ErrorAt finds the file and the line of each of the compiler's errors.
	ErrorAt string
	// Body is a function's body that fails with the words in MESSAGE, and that no test can catch.
	Body string
	// Import finds an import, and Without is what takes its place if it has an error.
	Import, Without string
	// LinkFlags let a program link though some function is not defined.
	LinkFlags Command
}

func (r *Repair) read(n document.Node) error {
	return document.Fields{
		"error_at":   readPattern(&r.ErrorAt),
		"body":       document.Text(&r.Body),
		"import":     readPattern(&r.Import),
		"without":    document.Text(&r.Without),
		"link_flags": readCommand(&r.LinkFlags),
	}.Read(n)
}

// Repaired is the source less the parts of its suite that a compiler's output blames. ok is false if it blames the
// student's own code, or nothing that can go.
func (s Source) Repaired(output string) (repaired Source, ok bool) {
	r := s.Suite.Framework.Repair
	if r.ErrorAt == "" {
		return s, false
	}
	blamed := map[string][]int{}
	for _, match := range regexp.MustCompile(r.ErrorAt).FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2])
		blamed[match[1]] = append(blamed[match[1]], line)
		if HasFile(s.Files, match[1]) && !s.Suite.Has(match[1]) {
			return s, false
		}
	}
	suite := *s.Suite
	suite.Files = nil
	for _, file := range s.Suite.Files {
		if lines := blamed[file.Name]; lines != nil {
			ok = true
			before := file.Text
			if file.Text = r.takeOut(s.Language, before, lines); file.Text == before {
				continue
			}
		}
		suite.Files = append(suite.Files, file)
	}
	s.Suite = &suite
	if !ok && r.LinkFlags != nil && strings.Contains(output, "undefined reference") && !slices.Contains(s.Language.Flags, r.LinkFlags[0]) {
		return s.WithFlags(r.LinkFlags...), true
	}
	return s, ok
}

// takeOut replaces the body of each function on some lines, or the whole function if that has been done already.
// It changes the imports on those lines too. No line moves.
func (r Repair) takeOut(l *Language, source string, lines []int) string {
	bare := l.Bare(source)
	isBlamed := func(start, end int) bool {
		first := 1 + strings.Count(source[:start], "\n")
		last := first + strings.Count(source[start:end], "\n")
		return slices.ContainsFunc(lines, func(line int) bool { return first <= line && line <= last })
	}
	type edit struct {
		start, end int
		text       string
	}
	var edits []edit
	body := " " + strings.ReplaceAll(r.Body, "MESSAGE", Uncompiled) + " "
	for _, f := range pick.Filter(functionsIn(bare), func(f function) bool { return isBlamed(f.start, f.end) }) {
		if strings.HasPrefix(source[f.open+1:], body) {
			edits = append(edits, edit{start: f.start, end: f.end + 1})
		} else {
			edits = append(edits, edit{start: f.open + 1, end: f.end, text: body})
		}
	}
	if r.Import != "" && edits == nil {
		pattern := regexp.MustCompile(r.Import)
		for _, at := range pattern.FindAllStringSubmatchIndex(source, -1) {
			if isBlamed(at[0], at[1]) {
				edits = append(edits, edit{start: at[0], end: at[1], text: string(pattern.ExpandString(nil, r.Without, source, at))})
			}
		}
	}
	for _, e := range slices.Backward(edits) {
		source = source[:e.start] + e.text + Erase(source, e.start, e.end)[e.start:]
	}
	return source
}

// A function has the offsets of its head, and of the braces around its body.
type function struct{ start, open, end int }

var (
	holdsFunctions = regexp.MustCompile(`\b(class|interface|enum|record|mod|namespace|impl|struct|trait)\s[^()]*$|\bextern\s*$`)
	// beforeHead matches what may lie between the last declaration and a function, without a semicolon.
	beforeHead = regexp.MustCompile(`(?ms)\A(?:.*(?:^[ \t]*(?:#\s*\w|package\b|import\b)[^\n]*|^\))$)?\s*`)
)

// functionsIn finds the outermost functions in bare code of a language with braces.
func functionsIn(bare string) (found []function) {
	head, depth := 0, 0
	for i := 0; i < len(bare); i++ {
		switch c := bare[i]; {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth > 0:
		case c == ';' || c == '}' || c == '{' && holdsFunctions.MatchString(bare[head:i]):
			head = i + 1
		case c == '{':
			end := min(ClosingBrace(bare, i), len(bare)-1)
			if start := head + len(beforeHead.FindString(bare[head:i])); strings.Contains(bare[start:i], ")") {
				found = append(found, function{start: start, open: i, end: end})
			}
			i, head = end, end+1
		}
	}
	return found
}
