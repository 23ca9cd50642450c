package latex

import (
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/text"
)

func (c *converter) environment(in *stream, out *writer) {
	name := in.word()
	begin, end := string(beginOf(name)), string(endOf(name))
	before := *in
	body, ended := in.until(lex(end)...)
	if !ended {
		*in = before
		c.warn("%s has no end, and is shown as it was written", text.Clip(begin, 40))
		out.code(begin)
		return
	}
	inner := newStream(slices.Concat(body, c.macros[endOf(name)].body))
	if c.expand(beginOf(name), inner) {
		c.convertInto(out, inner.rest())
		return
	}
	switch strings.TrimSuffix(name, "*") {
	case "itemize", "description", "compactitem", "shortitems":
		c.list(inner, false, out)
	case "enumerate", "compactenum", "shortnums":
		c.list(inner, true, out)
	case "quote", "quotation", "verse":
		out.block(indented(c.convert(body), "> ", "> "))
	case "tabular", "longtable":
		inner.skip(strings.Repeat("{", strings.Count(name, "*")) + "[")
		c.table(inner, out)
	case "tabularx":
		inner.skip("{")
		c.table(inner, out)
	case "figure":
		c.float("Figure", "[", inner, out)
	case "wrapfigure":
		c.float("Figure", "[{[{", inner, out)
	case "subfigure":
		c.float("", "[{", inner, out)
	case "table":
		c.float("Table", "[", inner, out)
	case "wraptable":
		c.float("Table", "[{[{", inner, out)
	case "math":
		c.formula(body, false, out)
	case "equation", "displaymath":
		c.formula(body, true, out)
	case "align", "eqnarray", "flalign":
		c.formula(slices.Concat(lex(`\begin{aligned}`), body, lex(`\end{aligned}`)), true, out)
	case "gather", "multline":
		c.formula(slices.Concat(lex(`\begin{matrix}`), body, lex(`\end{matrix}`)), true, out)
	default:
		c.warn("the environment %s is shown as it was written", text.Clip(name, 40))
		out.codeBlock(begin + spell(body) + end)
	}
}

func (c *converter) list(in *stream, isNumbered bool, out *writer) {
	in.skip("[")
	parts := split(in.rest(), `\item`)
	out.block(c.convert(parts[0]))
	var items []string
	for i, part := range parts[1:] {
		marker := "- "
		if isNumbered {
			marker = strconv.Itoa(i+1) + ". "
		}
		item := new(writer)
		body := newStream(part)
		if label, found := body.option(); found {
			c.style("b", label, item)
			item.space()
		}
		c.convertInto(item, body.rest())
		items = append(items, indented(item.String(), marker, strings.Repeat(" ", len(marker))))
	}
	out.block(strings.Join(items, "\n"))
}

// table takes the first row for the header, since Markdown needs one.
func (c *converter) table(in *stream, out *writer) {
	alignments := columnAlignments(in.argument())
	wasInTable := c.inTable
	c.inTable = true
	var rows [][]string
	for _, written := range split(in.rest(), `\\`) {
		if row := c.row(written); strings.Join(row, "") != "" {
			rows = append(rows, row)
		}
	}
	c.inTable = wasInTable
	if rows == nil {
		return
	}
	// A table within a table is only lines.
	if wasInTable {
		for _, row := range rows {
			out.markup(strings.Join(row, " "))
			out.lineBreak()
		}
		return
	}
	width := len(slices.MaxFunc(rows, func(a, b []string) int { return len(a) - len(b) }))
	alignments = append(alignments, slices.Repeat([]string{"---"}, width)...)[:width]
	rows[0] = append(rows[0], make([]string, width-len(rows[0]))...)
	var lines []string
	for _, row := range slices.Insert(rows, 1, alignments) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	out.block(strings.Join(lines, "\n"))
}

func (c *converter) row(tokens []token) (cells []string) {
	const widest = 100
	row := newStream(tokens)
	// This is the extra height in \\[2pt].
	if row.peek() == "[" {
		row.skip("[")
	}
	for _, cell := range split(row.rest(), "&") {
		span := 1
		if i := slices.Index(cell, `\multicolumn`); i >= 0 {
			after := newStream(cell[i+1:])
			span, _ = strconv.Atoi(after.word())
			after.skip("{")
			cell = slices.Concat(cell[:i], after.rest())
		}
		cells = append(cells, c.line(cell))
		cells = append(cells, make([]string, min(max(span, 1), widest)-1)...)
	}
	return cells
}

func columnAlignments(specification []token) (alignments []string) {
	for in := newStream(specification); in.peek() != ""; {
		switch in.next() {
		case "{":
			in.until("}")
		case "c":
			alignments = append(alignments, ":-:")
		case "r":
			alignments = append(alignments, "--:")
		case "l", "p", "m", "b", "X":
			alignments = append(alignments, "---")
		}
	}
	return alignments
}
