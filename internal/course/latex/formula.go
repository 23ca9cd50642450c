package latex

import (
	"strconv"
	"strings"

	"gavel/internal/course/statement"
)

func (c *converter) delimitedFormula(in *stream, out *writer, opening string, closing ...token) {
	before := *in
	tokens, closed := in.until(closing...)
	if !closed {
		*in = before
		c.warn("a formula that starts with %s has no end, and is shown as it was written", opening)
		out.text(opening)
		return
	}
	c.formula(tokens, opening == "$$" || opening == `\[`, out)
}

func (c *converter) formula(tokens []token, isDisplayed bool, out *writer) {
	tex := c.formulaSource(lex(c.expandAll(tokens)))
	delimiter := "$"
	if isDisplayed {
		delimiter = "$$"
	}
	if tex == "" {
		return
	}
	if err := statement.CheckFormula(tex); err != nil {
		c.warn("a formula is shown as it was written: %v", err)
		out.code(delimiter + spell(tokens) + delimiter)
	} else if isDisplayed {
		out.block(delimiter + tex + delimiter)
	} else {
		out.markup(delimiter + tex + delimiter)
	}
}

// expandAll is the source of some tokens, with every macro expanded.
func (c *converter) expandAll(tokens []token) string {
	var expanded []token
	for in := newStream(tokens); in.peek() != ""; {
		if t := in.next(); !c.expand(t, in) {
			expanded = append(expanded, t)
		}
	}
	return spell(expanded)
}

// formulaSource spells a formula on one line, without the characters that would end it in Markdown.
func (c *converter) formulaSource(tokens []token) string {
	var kept []token
	isWithinText := true
	for in := newStream(tokens); in.peek() != ""; {
		switch t := in.next(); {
		case t.isBlank():
			kept = append(kept, " ")
		case t == `\ ` || t == "\\\n":
			kept = append(kept, "~")
		case t == `\label`:
			// Only an equation that can be referred to shows its number.
			c.floats.counts["Equation"]++
			number := c.floats.counts["Equation"]
			c.floats.numbers[in.word()] = number
			kept = append(kept, lex(`\tag{`+strconv.Itoa(number)+"}")...)
		case t == `\ensuremath` || t == `\nonumber` || t == `\notag`:
		case t == `\$`:
			kept = append(kept, `\textdollar`)
		case t == "|" && c.inTable:
			kept = append(kept, `\vert`)
		case t == `\|` && c.inTable:
			kept = append(kept, `\Vert`)
		// A formula within \text{…} ends that text, and starts another.
		case t == "$" && isWithinText:
			kept = append(kept, "}")
			isWithinText = false
		case t == "$":
			kept = append(kept, `\text`, "{")
			isWithinText = true
		default:
			kept = append(kept, t)
		}
	}
	return strings.TrimSpace(spell(kept))
}
