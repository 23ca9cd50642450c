package latex

import (
	"regexp"
	"slices"
	"strings"
)

// A token is a piece of the source as it was written: a command, a run of blanks,
// one character, or a whole piece of verbatim text.
type token string

func (t token) isCommand() bool   { return len(t) > 1 && t[0] == '\\' }
func (t token) isBlank() bool     { return t != "" && strings.Trim(string(t), " \t\n") == "" }
func (t token) isParagraph() bool { return t.isBlank() && strings.Count(string(t), "\n") > 1 }
func (t token) isWord() bool      { return commandWord.MatchString(string(t)) }

var (
	commandWord = regexp.MustCompile(`^\\[A-Za-z]+$`)
	// A % in an address starts no comment.
	address        = regexp.MustCompile(`^(\\(?:url|href))\s*\{([^{}\n]*)\}`)
	percentEscaper = strings.NewReplacer(`\%`, `\%`, "%", `\%`)
	verbatimStart  = regexp.MustCompile(`^\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment)\}`)
	verbStart      = regexp.MustCompile(`^\\(?:verb\*?|lstinline)([^A-Za-z\s*\[])`)
	ordinaryToken  = regexp.MustCompile(`^(?s:\\[A-Za-z]+|\\.|[ \t\n]+|.)`)
)

// lex drops the comments.
func lex(source string) (tokens []token) {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(source, "\uFFFD"))
	for source != "" {
		if source[0] == '%' {
			source = afterComment(source)
			continue
		}
		if m := address.FindStringSubmatch(source); m != nil {
			tokens = append(tokens, token(m[1]), "{")
			tokens = append(tokens, lex(percentEscaper.Replace(m[2]))...)
			tokens = append(tokens, "}")
			source = source[len(m[0]):]
			continue
		}
		length := verbatimLength(source)
		if length == 0 {
			length = len(ordinaryToken.FindString(source))
		}
		tokens = append(tokens, token(source[:length]))
		source = source[length:]
	}
	return tokens
}

// afterComment passes over a comment and its line's end, but keeps an empty line that follows.
func afterComment(source string) string {
	_, rest, _ := strings.Cut(source, "\n")
	rest = strings.TrimLeft(rest, " \t")
	if strings.HasPrefix(rest, "\n") {
		return "\n" + rest
	}
	return rest
}

// verbatimLength is 0 unless the source starts with verbatim text that has an end.
func verbatimLength(source string) int {
	var start, end string
	if m := verbatimStart.FindStringSubmatch(source); m != nil {
		start, end = m[0], `\end{`+m[1]+"}"
	} else if m := verbStart.FindStringSubmatch(source); m != nil {
		start, end = m[0], strings.ReplaceAll(m[1], "{", "}")
	}
	length := strings.Index(source[len(start):], end)
	if start == "" || length < 0 {
		return 0
	}
	return len(start) + length + len(end)
}

// spell is the source of some tokens.
func spell(tokens []token) string {
	var out strings.Builder
	for i, t := range tokens {
		// A macro's expansion may have put a letter right after a command.
		if i > 0 && tokens[i-1].isWord() && (`\` + t).isWord() {
			out.WriteString(" ")
		}
		out.WriteString(string(t))
	}
	return out.String()
}

// A stream holds the tokens that are still to be read, the next one last.
type stream []token

func newStream(tokens []token) *stream {
	s := new(stream)
	s.push(tokens)
	return s
}

func (s *stream) push(tokens []token) {
	for _, t := range slices.Backward(tokens) {
		*s = append(*s, t)
	}
}

// peek is "" at the end.
func (s *stream) peek() token {
	if len(*s) == 0 {
		return ""
	}
	return (*s)[len(*s)-1]
}

func (s *stream) next() token {
	t := s.peek()
	*s = (*s)[:max(0, len(*s)-1)]
	return t
}

// take reads the next tokens if they are the wanted ones.
func (s *stream) take(wanted ...token) bool {
	for i, t := range wanted {
		if i >= len(*s) || (*s)[len(*s)-1-i] != t {
			return false
		}
	}
	*s = (*s)[:len(*s)-len(wanted)]
	return true
}

func (s *stream) skipBlanks() {
	for s.peek().isBlank() && !s.peek().isParagraph() {
		s.next()
	}
}

// until reads past the first end that lies outside all braces and environments.
// If there is none, it reads everything.
func (s *stream) until(end ...token) (tokens []token, found bool) {
	braces, environments := 0, 0
	for s.peek() != "" {
		// A macro's definition may begin an environment, and not end it.
		isOutside := braces <= 0 && (environments <= 0 || end[0] == "}")
		if isOutside && s.take(end...) {
			return tokens, true
		}
		t := s.next()
		switch t {
		case "{":
			braces++
		case "}":
			braces--
		case `\begin`:
			environments++
		case `\end`:
			environments--
		}
		tokens = append(tokens, t)
	}
	return tokens, false
}

func (s *stream) rest() []token {
	tokens := slices.Clone(*s)
	slices.Reverse(tokens)
	*s = nil
	return tokens
}

// argument reads a group without its braces, or else one token.
func (s *stream) argument() []token {
	s.skipBlanks()
	if s.take("{") {
		tokens, _ := s.until("}")
		return tokens
	}
	if s.peek() == "" {
		return nil
	}
	return []token{s.next()}
}

// word reads an argument as it was written.
func (s *stream) word() string { return strings.TrimSpace(spell(s.argument())) }

// option reads an argument in square brackets, if one comes next.
func (s *stream) option() (tokens []token, found bool) {
	before := *s
	s.skipBlanks()
	if s.take("[") {
		tokens, found = s.until("]")
	}
	if !found {
		*s = before
		return nil, false
	}
	return tokens, true
}

// skip passes over arguments: a * or an option for each "*" or "[" of a pattern, and a group for each "{".
func (s *stream) skip(pattern string) {
	for _, kind := range pattern {
		switch kind {
		case '*':
			s.take("*")
		case '[':
			s.option()
		default:
			s.argument()
		}
	}
}

// split cuts tokens at each separator that lies outside all braces and environments.
func split(tokens []token, separator token) (parts [][]token) {
	s := newStream(tokens)
	for more := true; more; {
		var part []token
		part, more = s.until(separator)
		parts = append(parts, part)
	}
	return parts
}
