package statement

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// TeX is a statement as the body of a LaTeX document, for the ICPC format's class.
func TeX(title, source string) string {
	data := []byte(source)
	body := texWriter{source: data}.children(newMarkdown().Parser().Parse(text.NewReader(data)))
	return `\problemname{` + texEscaper.Replace(title) + "}\n\n" + strings.TrimSpace(body) + "\n"
}

var texEscaper = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "%", `\%`, "&", `\&`, "#", `\#`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "--", "-{}-", "\u00a0", "~", "\u202f", `\,`)

type texWriter struct{ source []byte }

func (w texWriter) children(parent ast.Node) string { return strings.Join(w.each(parent), "") }

func (w texWriter) each(parent ast.Node) (parts []string) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		parts = append(parts, w.node(n))
	}
	return parts
}

func environment(name, body string) string {
	return fmt.Sprintf("\\begin{%s}\n%s\n\\end{%[1]s}\n\n", name, strings.TrimRight(body, "\n"))
}

func (w texWriter) node(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Text:
		return w.text(n)
	case *ast.Paragraph, *ast.TextBlock:
		return w.children(n) + "\n\n"
	case *ast.Heading:
		return `\` + strings.Repeat("sub", min(max(n.Level-2, 0), 2)) + "section*{" + w.children(n) + "}\n\n"
	case *ast.Emphasis:
		if n.Level > 1 {
			return `\textbf{` + w.children(n) + "}"
		}
		return `\emph{` + w.children(n) + "}"
	case *ast.CodeSpan:
		return `\texttt{` + w.children(n) + "}"
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return environment("verbatim", string(n.Lines().Value(w.source)))
	case *ast.Blockquote:
		return environment("quote", w.children(n))
	case *ast.List:
		if n.IsOrdered() {
			return environment("enumerate", w.children(n))
		}
		return environment("itemize", w.children(n))
	case *ast.ListItem:
		return `\item ` + strings.TrimSpace(w.children(n)) + "\n"
	case *ast.Link:
		address := strings.NewReplacer("%", `\%`, "#", `\#`).Replace(string(n.Destination))
		return `\href{` + address + "}{" + w.children(n) + "}"
	case *ast.AutoLink:
		return `\url{` + string(n.URL(w.source)) + "}"
	case *ast.Image:
		return texPicture(string(n.Destination))
	case *ast.RawHTML, *ast.HTMLBlock:
		return texOfHTML(rawText(w.source, n))
	case *formulaNode:
		return n.delimiter() + n.tex + n.delimiter()
	case *tables.Table:
		columns := "{|" + strings.Repeat("l|", len(n.Alignments)) + "}"
		return `\begin{tabular}` + columns + "\n\\hline\n" + w.children(n) + "\\end{tabular}\n\n"
	case *tables.TableHeader, *tables.TableRow:
		return strings.Join(w.each(n), " & ") + ` \\ \hline` + "\n"
	}
	return w.children(n)
}

func (w texWriter) text(n *ast.Text) string {
	words := n.Value(w.source)
	if !n.IsRaw() {
		words = util.UnescapePunctuations(util.ResolveNumericReferences(util.ResolveEntityNames(words)))
	}
	escaped := texEscaper.Replace(string(words))
	if n.HardLineBreak() {
		escaped += `\newline`
	}
	if n.HardLineBreak() || n.SoftLineBreak() {
		escaped += "\n"
	}
	return escaped
}

func texPicture(address string) string {
	if name, err := url.PathUnescape(address); err == nil {
		address = name
	}
	return `\includegraphics[width=0.6\textwidth]{` + address + "}"
}

var texOfTags = map[string]string{
	"b": "textbf", "strong": "textbf", "i": "emph", "em": "emph", "u": "underline",
	"code": "texttt", "kbd": "texttt", "sub": "textsubscript", "sup": "textsuperscript",
}

// texOfHTML follows page.rawHTML.
func texOfHTML(raw string) string {
	var out strings.Builder
	for _, part := range markup.FindAllString(raw, -1) {
		if m := imageTag.FindStringSubmatch(part); m != nil {
			out.WriteString(texPicture(m[1]))
		} else if m := harmless.FindStringSubmatch(part); m != nil {
			out.WriteString(texOfTag(strings.ToLower(m[1]), strings.HasPrefix(part, "</")))
		} else if !strings.HasPrefix(part, "<!--") {
			out.WriteString(texEscaper.Replace(part))
		}
	}
	return out.String()
}

func texOfTag(name string, closes bool) string {
	command, known := texOfTags[name]
	switch {
	case name == "br":
		return `\newline `
	case !known:
		return ""
	case closes:
		return "}"
	}
	return `\` + command + "{"
}
