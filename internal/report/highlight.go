package report

import (
	"html/template"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// highlightSize bounds the source that is coloured.
const highlightSize = 64 << 10

// lexersFound remembers lexerFor's answers, since chroma tries every lexer's patterns on a name.
var lexersFound sync.Map

// lexerFor goes by the language where chroma has one of that name for such a file, and else by the file's name.
func lexerFor(file result.SourceFile) chroma.Lexer {
	name := path.Base(file.Name)
	if extension := path.Ext(name); extension != "" && extension != ".txt" {
		name = "source" + strings.ToLower(extension)
	}
	key := [2]string{file.Language, name}
	if known, found := lexersFound.Load(key); found {
		return known.(chroma.Lexer)
	}
	lexer := lexers.Match(name)
	if own := lexers.Get(file.Language); own != nil && file.IsCode {
		lexer = own
	}
	if lexer == nil {
		lexer = lexers.Fallback
	}
	lexersFound.Store(key, lexer)
	return lexer
}

// classOf names a token's colour in the style sheet, or is "".
func classOf(token chroma.TokenType) string {
	switch {
	case token.InSubCategory(chroma.CommentPreproc), token.InCategory(chroma.Keyword), token == chroma.OperatorWord:
		return "keyword"
	case token.InCategory(chroma.Comment):
		return "remark"
	case token.InCategory(chroma.Literal):
		return "literal"
	case token == chroma.NameFunction, token == chroma.NameClass, token == chroma.NameBuiltin:
		return "callee"
	default:
		return ""
	}
}

// highlight gives a source's lines, escaped.
func highlight(file result.SourceFile) []template.HTML {
	source := strings.TrimSuffix(text.Safe(file.Text), "\n") + "\n"
	var out strings.Builder
	for _, token := range tokensOf(file, source) {
		writeSpan(&out, classOf(token.Type), token.Value)
	}
	var lines []template.HTML
	for line := range strings.Lines(out.String()) {
		lines = append(lines, template.HTML(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// tokensOf always spells the whole source, which is one plain token if it cannot be coloured.
func tokensOf(file result.SourceFile, source string) []chroma.Token {
	uncoloured := []chroma.Token{{Type: chroma.Text, Value: source}}
	if len(source) > highlightSize {
		return uncoloured
	}
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexerFor(file)), nil, source)
	if err != nil || chroma.Stringify(tokens...) != source {
		return uncoloured
	}
	return tokens
}

// writeSpan escapes s. With a class, each of its lines gets a span of its own, since the lines are shown apart.
func writeSpan(out *strings.Builder, class, s string) {
	for i, line := range strings.Split(template.HTMLEscapeString(s), "\n") {
		if i > 0 {
			out.WriteByte('\n')
		}
		if class != "" && line != "" {
			line = `<span class="` + class + `">` + line + "</span>"
		}
		out.WriteString(line)
	}
}

// LineComment is what starts a comment of one line in a file's language, or "" if that is not known.
func LineComment(file result.SourceFile) string {
	for _, start := range []string{"//", "#", "--", ";", "%"} {
		tokens, err := chroma.Tokenise(chroma.Coalesce(lexerFor(file)), nil, start+" a remark\n")
		if err == nil && len(tokens) > 0 && tokens[0].Type.InSubCategory(chroma.Comment) {
			return start
		}
	}
	return ""
}
