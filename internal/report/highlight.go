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
const keywords = `
	abstract and as assert auto bool boolean break case catch char class const constexpr continue def default
	defer do double elif else enum except extends extern false False final finally float fn for from fun func
	function go goto if impl implements import in inline int interface is lambda let long loop match mod mut
	namespace new nil None not null nullptr or package pass private protected pub public raise range return short
	signed sizeof static struct super switch template this throw throws trait true True try type typedef typename
	union unsigned use using val var void when while with yield`

var (
	isKeyword = sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(keywords) {
			set[word] = true
		}
		return set
	})
	wordPattern = regexp.MustCompile(`[\pL_][\pL\pN_]*|\d[\w.]*`)
)

// These are the style sheet's classes.
const (
	keywordClass = "k"
	literalClass = "l"
	commentClass = "c"
)

func wordClass(word string) string {
	switch {
	case isKeyword()[word]:
		return keywordClass
	case word[0] <= '9':
		return literalClass
	}
	return ""
}

// highlightSize bounds the source that is coloured.
const highlightSize = 256 << 10

// highlight gives a source's lines, escaped.
func highlight(file result.SourceFile) []template.HTML {
	source := strings.TrimSuffix(text.Safe(file.Text), "\n")
	var out strings.Builder
	if file.Literals != nil && len(source) <= highlightSize {
		writeColoured(&out, source, file.Literals(source))
	} else {
		writeSpan(&out, "", source)
	}
	var lines []template.HTML
	for line := range strings.SplitSeq(out.String(), "\n") {
		lines = append(lines, template.HTML(line))
	}
	return lines
}

// writeColoured writes a source, given where each of its comments and strings starts and ends.
func writeColoured(out *strings.Builder, source string, literals [][]int) {
	done := 0
	for _, span := range literals {
		start, end := span[0], span[1]
		writeCode(out, source[done:start])
		done = end
		if start == end {
			continue
		}
		class := literalClass
		if source[start] == '/' || source[start] == '#' {
			class = commentClass
		}
		writeSpan(out, class, source[start:end])
	}
	writeCode(out, source[done:])
}

// writeCode writes source that holds no comment and no string.
func writeCode(out *strings.Builder, code string) {
	done := 0
	for _, span := range wordPattern.FindAllStringIndex(code, -1) {
		start, end := span[0], span[1]
		word := code[start:end]
		writeSpan(out, "", code[done:start])
		writeSpan(out, wordClass(word), word)
		done = end
	}
	writeSpan(out, "", code[done:])
}

// writeSpan escapes s. With a class, each of its lines gets a span of its own, since the lines are shown apart.
func writeSpan(out *strings.Builder, class, s string) {
	s = template.HTMLEscapeString(s)
	if class != "" {
		open := `<span class="` + class + `">`
		s = open + strings.ReplaceAll(s, "\n", "</span>\n"+open) + "</span>"
	}
	out.WriteString(s)
}
