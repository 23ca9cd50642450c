package exchange

import (
	"regexp"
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

var problemName = regexp.MustCompile(`\\problemname\{(.*)\}`)

func fromTeX(tex string) (title, markdown string) {
	if m := problemName.FindStringSubmatch(tex); m != nil {
		title = m[1]
	}
	tex = regexp.MustCompile(`(?m)(^|[^\\])%.*$`).ReplaceAllString(problemName.ReplaceAllString(tex, ""), "$1")
	return title, rewriteProse(tex, []rewrite{
		{`\\(?:sub)*section\*?\{([^}]*)\}`, "\n## $1\n"},
		{`\\begin\{(Input|Output|Interaction)\}`, "\n## $1\n"},
		{`\\includegraphics(?:\[[^\]]*\])?\{([^}]*)\}`, "![]($1)"},
		{`\\illustration\{[^}]*\}\{([^}]*)\}\{([^}]*)\}`, "![]($1) $2"},
		{`\\(?:emph|textit)\{([^}]*)\}`, "*$1*"},
		{`\\textbf\{([^}]*)\}`, "**$1**"},
		{`\\(?:texttt|t)\{([^}]*)\}`, "`$1`"},
		{`(?m)^\s*\\item\s*`, "- "},
		{`\\(?:begin|end)\{(?:itemize|enumerate|center|figure|Input|Output|Interaction)\}(?:\[[^\]]*\])?|\\centering|\\noindent`, "\n"},
		{"``|''", `"`}, {`~`, " "}, {`\\([%&#])`, "$1"}, {`(?m)^[ \t]+`, ""}, {`\n{3,}`, "\n\n"},
	})
}

func toTeX(title, markdown string) string {
	escapes := []rewrite{{`\\`, `\textbackslash `}, {`([%&_{}])`, `\$1`}, {`\^`, `\^{}`}, {`(?m)^#+ *(.*)$`, `\section*{$1}`}, {`#`, `\#`}}
	return `\problemname{` + strings.TrimSpace(rewriteProse(title, escapes)) + "}\n\n" + rewriteProse(markdown, append(escapes, []rewrite{
		{`!\[[^\]]*\]\(([^)]*)\)`, `\includegraphics[width=0.6\textwidth]{$1}`},
		{"`([^`\n]+)`", `\texttt{$1}`}, {`\*\*([^*\n]+)\*\*`, `\textbf{$1}`}, {`\*([^*{\n][^*\n]*)\*`, `\emph{$1}`},
		{`(?m)^- `, "\n\\textbullet\\ "}, {`(?m)^\|.*\|$`, `$0\par`},
	}...))
}
