package latex

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func (c *converter) command(name token, in *stream, out *writer) {
	if c.expand(name, in) || c.define(name, in) || c.listedCommand(name, in, out) || verbatim(name, out) {
		return
	}
	switch name {
	case `\par`:
		out.paragraph()
	case `\\`, `\newline`, `\linebreak`:
		in.skip("*[")
		out.lineBreak()
	case `\ `, "\\\n", `\;`, `\:`, `\quad`, `\qquad`, `\enspace`:
		out.space()
	case `\,`, `\thinspace`:
		out.text("\u202f")
	case `\hspace`:
		in.skip("*{")
		out.space()
	case `\section`, `\subsection`, `\subsubsection`:
		in.skip("*[")
		out.block("##" + strings.Repeat("#", strings.Count(string(name), "sub")) + " " + c.line(in.argument()))
	case `\problemname`, `\title`:
		in.skipBlanks()
		if in.peek() == "{" {
			c.title = markupOfTitle.ReplaceAllString(c.line(in.argument()), "$1")
		}
	case `\(`:
		c.delimitedFormula(in, out, `\(`, `\)`)
	case `\[`:
		c.delimitedFormula(in, out, `\[`, `\]`)
	case `\ensuremath`:
		c.formula(in.argument(), false, out)
	case `\begin`:
		c.environment(in, out)
	case `\href`:
		address := unescaped(in.word())
		out.markup("[" + c.line(in.argument()) + "](" + destinationEscaper.Replace(address) + ")")
	case `\url`:
		address := unescaped(in.word())
		out.markup("[")
		out.text(address)
		out.markup("](" + destinationEscaper.Replace(address) + ")")
	case `\includegraphics`:
		in.take("*")
		options, _ := in.option()
		c.picture(in.word(), widthPercent(spell(options)), out)
	case `\input`, `\include`:
		c.input(in, out)
	case `\footnote`:
		in.skip("[")
		note := c.line(in.argument())
		c.footnotes = append(c.footnotes, note)
		out.markup(fmt.Sprintf("<sup>%d</sup>", len(c.footnotes)))
	case `\cmidrule`:
		in.skip("[")
		if in.take("(") {
			in.until(")")
		}
		in.skip("{")
	case `\caption`:
		c.caption(in, out)
	case `\label`:
		c.floats.label(in.word())
	case `\ref`:
		out.markup(c.floats.refer(in.word()))
	case `\iffalse`:
		skipped, _ := in.until(`\fi`)
		if branches := split(skipped, `\else`); len(branches) == 2 {
			in.push(branches[1])
		}
	default:
		c.unknownCommand(name, in, out)
	}
}

var markupOfTitle = regexp.MustCompile("\\\\([[:punct:]])|</?[a-z]+>|[*`$]")

// listedCommand converts a command that one of the tables holds, and reports whether one does.
func (c *converter) listedCommand(name token, in *stream, out *writer) bool {
	if symbol, found := symbols[name]; found {
		out.text(symbol)
		if name.isWord() {
			in.skipBlanks()
		}
	} else if mark, found := accents[name]; found {
		out.text(accented(unescaped(c.line(in.argument())), name, mark))
	} else if tag, found := styles[name]; found {
		c.style(tag, in.argument(), out)
	} else if tag, found := declarations[name]; found {
		c.declaration(tag, in, out)
	} else if pattern, found := layout[name]; found {
		in.skip(pattern)
	} else {
		return false
	}
	return true
}

func accented(letters string, accent token, mark string) string {
	if letters == "" {
		return string(accent[1:])
	}
	letters = strings.NewReplacer("ı", "i", "ȷ", "j").Replace(letters)
	_, size := utf8.DecodeRuneInString(letters)
	return norm.NFC.String(letters[:size] + mark + letters[size:])
}

func (c *converter) declaration(tag string, in *stream, out *writer) {
	// Polygon takes \bf{x} for \textbf{x}.
	if in.peek() == "{" {
		c.style(tag, in.argument(), out)
		return
	}
	in.skipBlanks()
	c.style(tag, in.rest(), out)
}

func (c *converter) style(tag string, tokens []token, out *writer) {
	if tag == "" {
		c.convertInto(out, tokens)
		return
	}
	wasInCode := c.inCode
	c.inCode = wasInCode || tag == "code"
	out.styled(tag, c.convert(tokens))
	c.inCode = wasInCode
}

var listingOptions = regexp.MustCompile(`^(?:\[[^\]]*\])?(?:\{\w+\})?[ \t]*\n`)

// verbatim converts a token that is a whole piece of verbatim text, and reports whether it is one.
func verbatim(t token, out *writer) bool {
	written := string(t)
	if verbatimLength(written) == 0 {
		return false
	}
	if m := verbStart.FindStringSubmatch(written); m != nil {
		out.code(written[len(m[0]) : len(written)-len(m[1])])
	} else if m := verbatimStart.FindStringSubmatch(written); m[1] != "comment" {
		body := strings.TrimSuffix(written[len(m[0]):], string(endOf(m[1])))
		if !strings.HasPrefix(m[1], "verbatim") {
			body = listingOptions.ReplaceAllString(body, "")
		}
		out.codeBlock(body)
	}
	return true
}

var relativeWidth = regexp.MustCompile(`\bwidth\s*=\s*([\d.]+)\s*\\(?:text|line|column)width`)

// widthPercent is 0 unless a picture's options make it narrower than the text.
func widthPercent(options string) int {
	m := relativeWidth.FindStringSubmatch(options)
	if m == nil {
		return 0
	}
	share, err := strconv.ParseFloat(m[1], 64)
	if err != nil || share >= 1 {
		return 0
	}
	return int(math.Round(100 * share))
}

func (c *converter) picture(name string, percent int, out *writer) {
	if c.Picture != nil {
		// Braces and quotes hide a name's dots and blanks from TeX.
		bare := strings.NewReplacer("{", "", "}", "", `"`, "").Replace(unescaped(c.expandAll(lex(name))))
		if file, found := c.Picture(bare); found {
			address := destinationEscaper.Replace((&url.URL{Path: file}).EscapedPath())
			if percent > 0 {
				out.markup(fmt.Sprintf(`<img src="%s" width="%d%%">`, address, percent))
			} else {
				out.markup("![](" + address + ")")
			}
			return
		}
	}
	c.warn("there is no picture %s in PNG, JPEG, GIF, WebP, SVG or PDF, so its name is shown", name)
	out.code(`\includegraphics{` + name + "}")
}

func (c *converter) input(in *stream, out *writer) {
	name := in.word()
	if c.Input != nil {
		if source, found := c.Input(name); found && c.mayExpand(len(source)) {
			in.push(lex(source))
			return
		}
	}
	c.warn("the file %s cannot be included, so its name is shown", cmp.Or(name, `""`))
	out.code(`\input{` + name + "}")
}
