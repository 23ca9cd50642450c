package latex

import (
	_ "embed"
	"slices"
	"strconv"
)

// prelude defines the commands that other commands can stand for.
//
//go:embed prelude.tex
var prelude string

type macro struct {
	// delimiters holds, for each parameter, the tokens that end its argument. Most have none.
	delimiters [][]token
	// With hasOption, the first argument is in square brackets, and is fallback if it is left out.
	hasOption bool
	fallback  []token
	body      []token
}

// define reads a definition, and reports whether command starts one.
func (c *converter) define(command token, in *stream) bool {
	switch command {
	case `\newcommand`, `\renewcommand`, `\providecommand`, `\DeclareRobustCommand`:
		in.take("*")
		name := token(in.word())
		m := readSignature(in)
		m.body = in.argument()
		if _, exists := c.macros[name]; !exists || command != `\providecommand` {
			c.macros[name] = m
		}
	case `\newenvironment`, `\renewenvironment`:
		name := in.word()
		m := readSignature(in)
		m.body = in.argument()
		c.macros[beginOf(name)] = m
		c.macros[endOf(name)] = macro{body: in.argument()}
	case `\DeclareMathOperator`:
		in.take("*")
		name := token(in.word())
		c.macros[name] = macro{body: slices.Concat(lex(`\operatorname{`), in.argument(), lex("}"))}
	case `\def`, `\gdef`, `\edef`:
		name := token(in.word())
		delimiters := readParameters(in)
		c.macros[name] = macro{delimiters: delimiters, body: in.argument()}
	case `\let`:
		name := token(in.word())
		in.skipBlanks()
		in.take("=")
		meaning := token(in.word())
		m, isMacro := c.macros[meaning]
		if !isMacro {
			m.body = lex(string(meaning))
		}
		c.macros[name] = m
	default:
		return false
	}
	return true
}

// beginOf and endOf name the macros of an environment that the source defines.
func beginOf(environment string) token { return token(`\begin{` + environment + "}") }
func endOf(environment string) token   { return token(`\end{` + environment + "}") }

// readSignature reads the [2][fallback] of a \newcommand.
func readSignature(in *stream) (m macro) {
	written, _ := in.option()
	count, _ := strconv.Atoi(spell(written))
	m.delimiters = make([][]token, min(max(count, 0), 9))
	m.fallback, m.hasOption = in.option()
	return m
}

// readParameters reads the #1,#2 of a \def.
func readParameters(in *stream) (delimiters [][]token) {
	for in.peek() != "{" && in.peek() != "" {
		t := in.next()
		if t == "#" {
			in.next()
			delimiters = append(delimiters, nil)
		} else if last := len(delimiters) - 1; last >= 0 {
			delimiters[last] = append(delimiters[last], t)
		}
	}
	return delimiters
}

// expand puts a macro's meaning in the place of its name and arguments. It reports whether name is a macro.
func (c *converter) expand(name token, in *stream) bool {
	if name == `\constant` || name == `\timelimit` {
		if _, redefined := c.macros[name]; !redefined {
			return c.expandSetting(name, in)
		}
	}
	m, found := c.macros[name]
	if !found || !c.mayExpand(len(m.body)) {
		return false
	}
	arguments := m.readArguments(in)
	var meaning []token
	for body := newStream(m.body); body.peek() != ""; {
		t := body.next()
		if t != "#" || body.take("#") {
			meaning = append(meaning, t)
			continue
		}
		n, _ := strconv.Atoi(string(body.next()))
		if n >= 1 && n <= len(arguments) && c.mayExpand(len(arguments[n-1])) {
			meaning = append(meaning, arguments[n-1]...)
		}
	}
	in.push(meaning)
	return true
}

func (m macro) readArguments(in *stream) [][]token {
	arguments := make([][]token, len(m.delimiters))
	for i, delimiter := range m.delimiters {
		switch {
		case i == 0 && m.hasOption:
			var given bool
			if arguments[i], given = in.option(); !given {
				arguments[i] = m.fallback
			}
		case delimiter != nil:
			arguments[i], _ = in.until(delimiter...)
		default:
			arguments[i] = in.argument()
		}
	}
	return arguments
}

// expandSetting expands a command that stands for something in the problem's own settings.
func (c *converter) expandSetting(name token, in *stream) bool {
	before := *in
	value := c.TimeLimit
	found := value != ""
	if name == `\constant` {
		found = false
		if c.Constant != nil {
			value, found = c.Constant(unescaped(in.word()))
		}
	}
	if !found || !c.mayExpand(len(value)) {
		*in = before
		return false
	}
	in.push(lex(value))
	return true
}

func (c *converter) mayExpand(tokens int) bool {
	c.expanded += tokens + 1
	if c.expanded > mostExpandedTokens {
		c.warn("a macro or a file expands without end, so the later ones are shown as they were written")
	}
	return c.expanded <= mostExpandedTokens
}
