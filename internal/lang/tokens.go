package lang

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	lru "github.com/hashicorp/golang-lru/v2"

	"gavel/internal/base/pick"
)

// Lexer is chroma's lexer of some name, made when it is first used. rules take the place of its root state.
func Lexer(name string, rules ...chroma.Rule) func() chroma.Lexer {
	// Only comments and strings matter here, and chroma is slow. So code in which neither can start is one token,
	// up to its last separator, from which the language's own rules go on.
	plainCode := chroma.Rule{Pattern: `[^"'\x60/#]+(?=[(\n,=;])`, Type: chroma.Text}
	return sync.OnceValue(func() chroma.Lexer {
		whole := lexers.Get(name).(*chroma.RegexLexer)
		states := whole.MustRules().Clone()
		if rules == nil {
			rules = []chroma.Rule{chroma.Include("root")}
		}
		states[startState] = append([]chroma.Rule{plainCode}, rules...)
		return chroma.MustNewLexer(whole.Config(), func() chroma.Rules { return states })
	})
}

const startState = "start"

// hashComments reads a language with no dialect, in which a line that starts with # is taken for a comment.
var hashComments = Lexer("plaintext", chroma.Rule{Pattern: `(?<=^[ \t]*)#.*`, Type: chroma.Comment})

// Code is a source file, read by its language's lexer.
type Code struct {
	Text string
	// Bare has blanks for the comments and strings, and Uncommented for the comments. Every byte keeps its place.
	// The expressions within a template string are code.
	Bare, Uncommented string
	// Strings has each string with its quotes, and each part of a template string.
	Strings []Token
	// Tokens lists the file's tokens, with its line ends and without its comments.
	Tokens func() Tokens
}

// A Token is a word, a number, an operator, any other character, or a string.
type Token struct {
	Text string
	// Start counts bytes, from 0.
	Start int
	kind  tokenKind
}

// End is the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// IsWord reports an identifier or a keyword.
func (t Token) IsWord() bool {
	first, _ := utf8.DecodeRuneInString(t.Text)
	return t.kind == codeToken && (unicode.IsLetter(first) || first == '_' || first == '$')
}

type codeKey struct {
	dialect DialectName
	text    string
}

// recentCode holds a large class's files, since grading asks many things of each.
var recentCode, _ = lru.New[codeKey, *Code](4096)

// Read lexes a source file.
func (l *Language) Read(source string) *Code {
	key := codeKey{l.Dialect, source}
	if code, found := recentCode.Get(key); found {
		return code
	}
	code := &Code{Text: source}
	var comments []Token
	for _, literal := range literalsIn(l.Traits().Lexer(), source, 0, len(source)) {
		if literal.kind == comment {
			comments = append(comments, literal)
		} else {
			code.Strings = append(code.Strings, literal)
		}
	}
	code.Uncommented = blank(source, comments)
	code.Bare = blank(code.Uncommented, code.Strings)
	if find := l.Traits().Skipped; find != nil {
		code.drop(find(code))
	}
	code.Tokens = sync.OnceValue(code.split)
	recentCode.Add(key, code)
	return code
}

// drop makes comments of some parts of the code.
func (c *Code) drop(parts []Token) {
	if len(parts) == 0 {
		return
	}
	c.Uncommented, c.Bare = blank(c.Uncommented, parts), blank(c.Bare, parts)
	c.Strings = slices.DeleteFunc(c.Strings, func(t Token) bool { return c.Uncommented[t.Start:t.End()] != t.Text })
}

// Bare is a file without its comments and strings. Every byte keeps its place.
func (l *Language) Bare(source string) string { return l.Read(source).Bare }

// literalsIn finds the comments and strings in source[from:to].
func literalsIn(lexer chroma.Lexer, source string, from, to int) (literals []Token) {
	// A lexer fails only if its own rules are wrong.
	tokens, _ := chroma.Tokenise(lexer, &chroma.TokeniseOptions{State: startState}, source[from:to]+"\n")
	var previous chroma.Token
	for _, t := range tokens {
		start := min(from, to)
		from += len(t.Value)
		token := Token{Text: source[start:min(from, to)], Start: start, kind: kindOf(t, previous)}
		last := len(literals) - 1
		switch {
		case t.Type == chroma.StringInterpol && len(token.Text) > len("${") && token.Text[0] == '$':
			// Kotlin's lexer leaves an expression whole.
			literals = append(literals, literalsIn(lexer, source, start+1, token.End())...)
		case token.kind == codeToken || token.Text == "":
		case last >= 0 && literals[last].End() == start && (literals[last].kind == comment) == (token.kind == comment):
			literals[last].Text = source[literals[last].Start:token.End()]
		default:
			literals = append(literals, token)
		}
		previous = t
	}
	return literals
}

type tokenKind int

const (
	codeToken tokenKind = iota
	comment
	plainString
	// templatePart is the text of a string that also has expressions.
	templatePart
)

func kindOf(t, previous chroma.Token) tokenKind {
	isDoc := t.Type == chroma.StringDoc && !strings.ContainsAny(t.Value[:min(1, len(t.Value))], `"'`)
	isPragma := t.Type == chroma.CommentPreproc && strings.HasPrefix(t.Value, "//")
	switch {
	case t.Type.InSubCategory(chroma.Comment), isDoc, isPragma:
		return comment
	case !t.Type.InSubCategory(chroma.String), t.Type == chroma.StringAffix:
		return codeToken
	case t.Type == chroma.StringInterpol, previous.Type == chroma.StringAffix && strings.ContainsAny(previous.Value, "fF"):
		return templatePart
	default:
		return plainString
	}
}

// blank puts spaces in place of some tokens, and keeps their line ends.
func blank(source string, tokens []Token) string {
	blanked := []byte(source)
	for _, t := range tokens {
		for i := t.Start; i < t.End(); i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
	}
	return string(blanked)
}

var (
	identifier = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	// plainToken splits code, which chroma's lexers each do in a way of their own.
	plainToken = regexp.MustCompile(identifier.String() + `|\d[\w.']*` +
		`|<<=?|>>>?=?|[=!]==?|[<>]=?|&&|\|\||\+\+|--|->|=>|::|\.\.+|[-+*/%]=?|\S|\n`)
)

func (c *Code) split() Tokens {
	tokens := slices.Clone(c.Strings)
	for _, at := range plainToken.FindAllStringIndex(strings.ReplaceAll(c.Bare, "\\\n", "  "), -1) {
		tokens = append(tokens, Token{Text: c.Bare[at[0]:at[1]], Start: at[0]})
	}
	slices.SortFunc(tokens, func(a, b Token) int { return a.Start - b.Start })
	return tokens
}

// Tokens is a run of tokens.
type Tokens []Token

// At is token i, or the zero Token beyond either end.
func (t Tokens) At(i int) Token {
	if i < 0 || i >= len(t) {
		return Token{}
	}
	return t[i]
}

// Is reports whether the tokens from i on have some texts.
func (t Tokens) Is(i int, texts ...string) bool {
	for n, text := range texts {
		if t.At(i+n).Text != text {
			return false
		}
	}
	return true
}

// Until is the tokens from i on, up to the first of some texts.
func (t Tokens) Until(i int, stops ...string) Tokens {
	rest := t[min(i, len(t)):]
	if end := slices.IndexFunc(rest, func(t Token) bool { return slices.Contains(stops, t.Text) }); end >= 0 {
		return rest[:end]
	}
	return rest
}

// Joined is the tokens without the line ends.
func (t Tokens) Joined() Tokens { return pick.Filter(t, func(t Token) bool { return t.Text != "\n" }) }

// Name lists the words of the tokens, also those in strings.
func (t Tokens) Name() (name Name) {
	for _, token := range t {
		name = append(name, NameOf(token.Text)...)
	}
	return name
}
