package notebook

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Blanker blanks the comments and strings of Python code.
type Blanker func(code string) string

// Python is the cell's part of the notebook's program, in which magics are comments. It is "" or ends a line.
func (c Cell) Python(blank Blanker) string {
	if c.Type != "code" || !isPythonCell(string(c.Source)) {
		return ""
	}
	code, _ := withoutMagics(strings.TrimSuffix(string(c.Source), "\n"), blank, func(string) bool { return true })
	return code + "\n"
}

// ForIPython is the cell less the magics that do not matter, if what is left needs IPython. Otherwise it is "".
func (c Cell) ForIPython(blank Blanker) string {
	text := string(c.Source)
	switch {
	case c.Type != "code":
		return ""
	case !isPythonCell(text) && mattering.MatchString(cellMagic.FindString(text)):
		return text
	case !isPythonCell(text):
		return ""
	}
	rest, hasMore := withoutMagics(text, blank, func(line string) bool { return !mattering.MatchString(line) })
	if !hasMore && !looseCell.MatchString(text) {
		return ""
	}
	return rest
}

// Python is all of the notebook's code, as one program.
func (n *Notebook) Python(blank Blanker) string {
	var code strings.Builder
	for _, c := range n.Cells {
		code.WriteString(c.Python(blank))
	}
	if strings.TrimSpace(code.String()) == "" {
		// A notebook that only writes files is not empty, nor the same program as another such.
		for _, c := range n.Cells {
			if name, text, _ := c.WrittenFile(); name != "" {
				code.WriteString("# " + strings.ReplaceAll(name+"\n"+text, "\n", "\n# ") + "\n")
			}
		}
	}
	return code.String()
}

// WrittenFile is what a cell with %%writefile writes, or adds to a file's end. For any other cell, name is "".
func (c Cell) WrittenFile() (name, text string, appends bool) {
	m := writeFile.FindStringSubmatch(string(c.Source))
	if c.Type != "code" || m == nil {
		return "", "", false
	}
	return path.Clean(m[2]), strings.TrimSuffix(string(c.Source)[len(m[0]):], "\n") + "\n", m[1] != ""
}

var (
	cellMagic = regexp.MustCompile(`\A\s*%%(\w+)`)
	writeFile = regexp.MustCompile(`\A\s*%%(?:writefile|file)[ \t]+(?:(-a|--append)[ \t]+)?["']?([^\s"']+)["']?[ \t]*\n`)
	// magicLine matches a magic, a shell's command, and a request for help such as len?.
	magicLine = regexp.MustCompile(`^\s*([%!?]|[\w.]+\?\??\s*$)`)
	// mattering matches a magic that can change what the program does, or that goes on in the next line.
	mattering = regexp.MustCompile(`^\s*%(%(capture|writefile|file)|run|cd|env|set_env|mkdir|reset|xdel)\b|\\$`)
	// needsShell matches what is not at the start of a line, as in files = !ls.
	needsShell = regexp.MustCompile(`^[\w\s.,]+=\s*[!%]|\bget_ipython\b`)
	// looseCell matches one that is indented, has prompts pasted in, or is a magic without its sign.
	looseCell = regexp.MustCompile(`\A(\s*\n)?([ \t]+[^#%!\s]|>>> |(pip|conda|cd|ls|pwd|mkdir|cat|run|env)([ \t]+[^=(\s].*)?\s*\z)`)
	// timedStatement has as its group a magic that runs the rest of the line once.
	timedStatement = regexp.MustCompile(`^\s*(?:[\w., ]+=\s*)?(%time[ \t]+)\S`)
)

// isPythonCell is false for a cell that a magic such as %%bash gives to something else.
func isPythonCell(text string) bool {
	m := cellMagic.FindStringSubmatch(text)
	return m == nil || slices.Contains([]string{"time", "timeit", "prun", "capture"}, m[1])
}

// withoutMagics makes a comment of each magic that isSkipped, but keeps a statement that is timed. hasMore reports others.
// A line inside brackets or a string is Python's, even if it starts with % or !=.
func withoutMagics(text string, blank Blanker, isSkipped func(line string) bool) (rest string, hasMore bool) {
	lines := strings.Split(text, "\n")
	bare := strings.Split(blank(text), "\n")
	depth := 0
	isContinued := false
	for i, code := range bare {
		startsStatement := depth <= 0 && !isContinued
		if at := timedStatement.FindStringSubmatchIndex(code); startsStatement && at != nil {
			// In code, a string after the magic is blank too, so the line itself says where the statement starts.
			lines[i] = lines[i][:at[2]] + strings.TrimLeft(lines[i][at[2]+len("%time"):], " \t")
		} else if startsStatement && magicLine.MatchString(code) {
			if isSkipped(lines[i]) {
				lines[i] = commentOut(lines[i])
			} else {
				hasMore = true
			}
			continue
		} else if startsStatement && needsShell.MatchString(code) {
			hasMore = true
		}
		for _, pair := range []string{"()", "[]", "{}"} {
			depth += strings.Count(code, pair[:1]) - strings.Count(code, pair[1:])
		}
		isContinued = strings.HasSuffix(code, `\`)
	}
	return strings.Join(lines, "\n"), hasMore
}

// commentOut leaves a statement in an indented line's place, since its block may have no other.
func commentOut(line string) string {
	rest := strings.TrimLeft(line, " \t")
	if rest == line {
		return "# " + line
	}
	return strings.TrimSuffix(line, rest) + "pass  # " + rest
}
