package latex

import (
	"fmt"
	"strconv"
	"strings"
)

// floats numbers the figures and tables, for \ref.
type floats struct {
	// kind is that of the float being read, or "" if its caption has no number.
	kind   string
	counts map[string]int
	// latest is the number that a label now stands for, or 0.
	latest  int
	numbers map[string]int
	// referred lists the label of each reference.
	referred []string
}

func newFloats() floats { return floats{counts: map[string]int{}, numbers: map[string]int{}} }

func (f *floats) label(name string) {
	if f.latest > 0 {
		f.numbers[name] = f.latest
	}
}

// refer gives a placeholder, since the label may come later.
func (f *floats) refer(label string) string {
	f.referred = append(f.referred, label)
	return placeholder(len(f.referred) - 1)
}

// placeholder lies between two of Unicode's noncharacters.
func placeholder(reference int) string { return "\uFDD0" + strconv.Itoa(reference) + "\uFDD1" }

func (c *converter) resolveReferences(markdown string) string {
	var replacements []string
	for i, label := range c.floats.referred {
		shown := new(writer)
		if number, found := c.floats.numbers[label]; found {
			shown.text(strconv.Itoa(number))
		} else {
			c.warn("%s labels no figure or table, so the reference is shown as it was written", label)
			shown.code(`\ref{` + label + "}")
		}
		replacements = append(replacements, placeholder(i), shown.String())
	}
	return strings.NewReplacer(replacements...).Replace(markdown)
}

// float converts a figure or a table, after the arguments that pattern describes.
func (c *converter) float(kind, pattern string, in *stream, out *writer) {
	in.skip(pattern)
	outerKind, outerLatest := c.floats.kind, c.floats.latest
	c.floats.kind = kind
	if kind != "" {
		c.floats.latest = c.floats.counts[kind] + 1
	}
	out.block(c.convert(in.rest()))
	c.floats.kind, c.floats.latest = outerKind, outerLatest
}

func (c *converter) caption(in *stream, out *writer) {
	isNumbered := !in.take("*") && c.floats.kind != ""
	in.skip("[")
	out.paragraph()
	if isNumbered {
		c.floats.counts[c.floats.kind]++
		c.floats.latest = c.floats.counts[c.floats.kind]
		out.markup(fmt.Sprintf("**%s %d:** ", c.floats.kind, c.floats.latest))
	}
	c.convertInto(out, in.argument())
	out.paragraph()
}
