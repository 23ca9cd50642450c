package exchange

import (
	"regexp"
	"slices"
	"strings"
)

// These conversions cover headings, emphasis, lists and pictures. Formulas are the same on both sides.

type rewrite struct{ pattern, with string }

var formulas = regexp.MustCompile(`(?s)\$\$.+?\$\$|\$[^$]+\$`)

// rewriteProse applies rules to all of a text but its formulas.
func rewriteProse(source string, rules []rewrite) string {
	const mark = "\x00"
	kept := formulas.FindAllString(source, -1)
	source = formulas.ReplaceAllString(strings.ReplaceAll(source, mark, ""), mark)
	for _, rule := range rules {
		source = regexp.MustCompile(rule.pattern).ReplaceAllString(source, rule.with)
	}
	for _, formula := range kept {
		source = strings.Replace(source, mark, formula, 1)
	}
	return strings.TrimSpace(source) + "\n"
}

func toTeX(title, markdown string) string {
	name := strings.TrimSpace(rewriteProse(title, texEscapes))
	body := rewriteProse(markdown, slices.Concat(texEscapes, markdownToTeX))
	return `\problemname{` + name + "}\n\n" + body
}

// texEscapes also turn headings into sections, which must happen before # is escaped.
var texEscapes = []rewrite{
	{pattern: `\\`, with: `\textbackslash `},
	{pattern: `([%&_{}])`, with: `\$1`},
	{pattern: `\^`, with: `\^{}`},
	{pattern: `(?m)^#+ *(.*)$`, with: `\section*{$1}`},
	{pattern: `#`, with: `\#`},
}

var markdownToTeX = []rewrite{
	{pattern: `!\[[^\]]*\]\(([^)]*)\)`, with: `\includegraphics[width=0.6\textwidth]{$1}`},
	{pattern: "`([^`\n]+)`", with: `\texttt{$1}`},
	{pattern: `\*\*([^*\n]+)\*\*`, with: `\textbf{$1}`},
	{pattern: `\*([^*{\n][^*\n]*)\*`, with: `\emph{$1}`},
	{pattern: `(?m)^- `, with: "\n\\textbullet\\ "},
	{pattern: `(?m)^\|.*\|$`, with: `$0\par`},
}
