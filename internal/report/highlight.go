package report

import (
	"html/template"
	"regexp"
	"strings"
	"sync"

	"gavel/internal/result"
	"gavel/internal/text"
)

// The pages colour only comments, literals and keywords. A library of lexers would
// do more, but setting its lexers up took longer than all the rest of gavel's start.

// keywords are those of all the built-in languages, less the ones that are common names in another.
const keywords = `abstract and as assert auto bool boolean break case catch char class const constexpr continue def default defer do double
	elif else enum except extends extern false False final finally float fn for from fun func function go goto if impl implements import in
	inline int interface is lambda let long loop match mod mut namespace new nil None not null nullptr or package pass private protected pub
	public raise range return short signed sizeof static struct super switch template this throw throws trait true True try type typedef
	typename union unsigned use using val var void when while with yield`

var (
	isKeyword = sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(keywords) {
			set[word] = true
		}
		return set
	})
	word = regexp.MustCompile(`[\pL_][\pL\pN_]*|\d[\w.]*`)
)

func wordClass(word string) string {
	switch {
	case isKeyword()[word]:
		return "k"
	case word[0] <= '9':
		return "l"
	}
	return ""
}

// highlightSize bounds the source that is coloured.
const highlightSize = 256 << 10

// highlight gives a source's lines, escaped.
func highlight(file result.SourceFile) []template.HTML {
	var out strings.Builder
	write := func(class, text string) {
		if text = template.HTMLEscapeString(text); class != "" {
			open := `<span class="` + class + `">`
			text = open + strings.ReplaceAll(text, "\n", "</span>\n"+open) + "</span>"
		}
		out.WriteString(text)
	}
	source := strings.TrimSuffix(text.Safe(file.Text), "\n")
	done := 0
	if file.Literals != nil && len(source) <= highlightSize {
		for _, span := range append(file.Literals(source), []int{len(source), len(source)}) {
			code := source[done:span[0]]
			for at := word.FindStringIndex(code); at != nil; at = word.FindStringIndex(code) {
				found := code[at[0]:at[1]]
				write("", code[:at[0]])
				write(wordClass(found), found)
				code = code[at[1]:]
			}
			write("", code)
			if done = span[1]; span[0] < span[1] {
				write(map[bool]string{true: "c", false: "l"}[strings.Contains("/#", source[span[0]:span[0]+1])], source[span[0]:span[1]])
			}
		}
	}
	write("", source[done:])
	var lines []template.HTML
	for line := range strings.SplitSeq(out.String(), "\n") {
		lines = append(lines, template.HTML(line))
	}
	return lines
}
