// Package latex converts a problem's statement from LaTeX to the Markdown that package statement renders.
//
// It reads the source as TeX does, a token at a time, and expands macros as it meets them.
// It never fails: what it cannot convert becomes code, as it was written, with a warning.
package latex

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
)

// Surroundings are what a statement may refer to. The functions may be nil.
type Surroundings struct {
	// Input gives the text of a file that the statement includes.
	Input func(name string) (source string, found bool)
	// Picture gives the file, beside the Markdown, for a picture that the statement names.
	Picture func(name string) (file string, found bool)
	// Constant gives the value of one of the problem's constants.
	Constant func(name string) (value string, found bool)
	// TimeLimit is in seconds, or "" if it is not known.
	TimeLimit string
}

// A Statement is the outcome of a conversion.
type Statement struct {
	// Title is plain text, or "" if the source names none.
	Title    string
	Markdown string
	// Warnings has a sentence for each thing that is shown as it was written.
	Warnings []string
}

// These stop a macro or a file that includes itself.
const (
	mostExpandedTokens = 200_000
	deepestNesting     = 50
)

type converter struct {
	Surroundings
	macros   map[token]macro
	expanded int
	depth    int
	inCode   bool
	inTable  bool

	title     string
	warnings  []string
	footnotes []string
	floats    floats
}

// Convert converts a statement's body, or a whole document.
func Convert(source string, around Surroundings) Statement {
	c := &converter{Surroundings: around, macros: map[token]macro{}, floats: newFloats()}
	c.convert(lex(prelude))
	markdown := c.convert(lex(source))
	for i, note := range c.footnotes {
		markdown += fmt.Sprintf("\n\n<sup>%d</sup> %s", i+1, note)
	}
	markdown = c.resolveReferences(markdown)
	return Statement{Title: c.title, Markdown: strings.TrimSpace(markdown) + "\n", Warnings: c.warnings}
}

func (c *converter) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

// convert makes Markdown of some tokens.
func (c *converter) convert(tokens []token) string {
	out := new(writer)
	c.convertInto(out, tokens)
	return out.String()
}

func (c *converter) convertInto(out *writer, tokens []token) {
	if c.depth == deepestNesting {
		c.warn("what is nested more than %d deep is shown as it was written", deepestNesting)
		out.code(spell(tokens))
		return
	}
	c.depth++
	for in := newStream(tokens); in.peek() != ""; {
		c.step(in, out)
	}
	c.depth--
}

// line converts tokens for a place that holds only one line.
func (c *converter) line(tokens []token) string {
	return lineEnds.ReplaceAllString(strings.TrimSpace(c.convert(tokens)), "<br>")
}

var lineEnds = regexp.MustCompile(`(<br>)?\n+`)

// step converts what starts at the next token.
func (c *converter) step(in *stream, out *writer) {
	if ligature, found := c.takeLigature(in); found {
		out.text(ligature)
		return
	}
	switch t := in.next(); {
	case t.isParagraph():
		out.paragraph()
	case t.isBlank():
		out.space()
	case t == "{":
		group, _ := in.until("}")
		c.convertInto(out, group)
	case t == "}":
	case t == "~":
		out.text("\u00a0")
	case t == "$" && in.take("$"):
		c.delimitedFormula(in, out, "$$", "$", "$")
	case t == "$":
		c.delimitedFormula(in, out, "$", "$")
	case t.isCommand():
		c.command(t, in, out)
	default:
		out.text(string(t))
	}
}

var ligatures = []struct {
	written []token
	shown   string
}{
	{written: []token{`"`, "-", "-", "-"}, shown: "—"},
	{written: []token{"-", "-", "-"}, shown: "—"},
	{written: []token{"-", "-"}, shown: "–"},
	{written: []token{"`", "`"}, shown: "“"},
	{written: []token{"'", "'"}, shown: "”"},
	{written: []token{"<", "<"}, shown: "«"},
	{written: []token{">", ">"}, shown: "»"},
	{written: []token{"`"}, shown: "‘"},
	{written: []token{"'"}, shown: "’"},
}

// takeLigature finds none in code, which students copy into their programs.
func (c *converter) takeLigature(in *stream) (shown string, found bool) {
	for _, ligature := range ligatures {
		if !c.inCode && in.take(ligature.written...) {
			return ligature.shown, true
		}
	}
	return "", false
}

// unknownCommand shows a command with all that may be its arguments.
func (c *converter) unknownCommand(name token, in *stream, out *writer) {
	written := string(name)
	for in.peek() == "{" || in.peek() == "[" {
		if in.peek() == "{" {
			written += "{" + spell(in.argument()) + "}"
		} else if option, found := in.option(); found {
			written += "[" + spell(option) + "]"
		} else {
			break
		}
	}
	c.warn("%s is shown as it was written", text.Clip(string(name), 40))
	out.code(written)
}
