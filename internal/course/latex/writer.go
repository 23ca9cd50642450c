package latex

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
)

// A writer collects Markdown. Each paragraph is one line.
type writer struct{ data []byte }

func (w *writer) String() string { return string(w.data) }

func (w *writer) endsWith(suffix string) bool { return bytes.HasSuffix(w.data, []byte(suffix)) }

// markup adds Markdown as it is.
func (w *writer) markup(markdown string) {
	// That would make a picture of a link.
	if w.endsWith("!") && strings.HasPrefix(markdown, "[") {
		w.data = append(w.data[:len(w.data)-1], `\!`...)
	}
	// A formula must not end before a digit.
	if w.endsWith("$") && !w.endsWith(`\$`) && strings.IndexFunc(markdown, unicode.IsDigit) == 0 {
		markdown = "<!---->" + markdown
	}
	w.data = append(w.data, markdown...)
}

var onlyDigits = regexp.MustCompile(`^ ?\d+$`)

// text adds characters that are to be shown as they are.
func (w *writer) text(characters string) {
	for _, r := range characters {
		line := w.data[max(0, len(w.data)-12):]
		line = line[bytes.LastIndexByte(line, '\n')+1:]
		startsBlock := len(bytes.TrimSpace(line)) == 0 && strings.ContainsRune("-+=>~", r)
		startsList := strings.ContainsRune(".)", r) && onlyDigits.Match(line)
		if startsBlock || startsList || strings.ContainsRune("\\`*_[]<$#|&", r) {
			w.markup(`\`)
		}
		w.markup(string(r))
	}
}

func (w *writer) space() {
	if !w.endsWith(" ") && !w.endsWith("\n") {
		w.markup(" ")
	}
}

func (w *writer) lineBreak() {
	w.data = bytes.TrimRight(w.data, " ")
	if len(w.data) > 0 && !w.endsWith("\n") {
		w.markup("<br>\n")
	}
}

func (w *writer) paragraph() {
	w.data = bytes.TrimSuffix(bytes.TrimRight(w.data, " \n"), []byte("<br>"))
	w.markup("\n\n")
}

func (w *writer) block(markdown string) {
	w.paragraph()
	w.markup(strings.TrimSpace(markdown))
	w.paragraph()
}

// code adds characters as code within a line.
func (w *writer) code(characters string) {
	characters = strings.ReplaceAll(characters, "\n", " ")
	if characters == "" {
		return
	}
	if !strings.ContainsAny(characters, "`|") && !w.endsWith("`") {
		w.markup("`" + characters + "`")
		return
	}
	w.markup("<code>")
	w.text(characters)
	w.markup("</code>")
}

func (w *writer) codeBlock(characters string) {
	fence := "```"
	for strings.Contains(characters, fence) {
		fence += "`"
	}
	w.block(fence + "\n" + strings.TrimRight(strings.TrimLeft(characters, "\n"), " \t\n") + "\n" + fence)
}

var (
	plainText   = regexp.MustCompile("^(?:[^\\\\`*\\[<$\n]|\\\\.)*$")
	escape      = regexp.MustCompile(`\\([[:punct:]])`)
	blockStart  = regexp.MustCompile("^(?:[-#>|]|\\d+\\. |```)")
	wordsAtEnds = regexp.MustCompile(`^[\pL\d](.*[\pL\d])?$`)
)

func unescaped(markdown string) string { return escape.ReplaceAllString(markdown, "$1") }

// styled adds Markdown within an HTML tag, or within Markdown's own marks where those are sure to work.
// Lists, tables and the like stay as they are.
func (w *writer) styled(tag, markdown string) {
	for i, paragraph := range strings.Split(markdown, "\n\n") {
		if i > 0 {
			w.paragraph()
		}
		if strings.Contains(markdown, "```") || blockStart.MatchString(paragraph) {
			w.markup(paragraph)
		} else {
			w.styledLine(tag, paragraph)
		}
	}
}

func (w *writer) styledLine(tag, markdown string) {
	if strings.HasPrefix(markdown, " ") {
		w.space()
	}
	inner := strings.Trim(markdown, " \n")
	mark := map[string]string{"b": "**", "i": "*"}[tag]
	switch {
	case inner == "":
	case tag == "code" && plainText.MatchString(inner):
		w.code(unescaped(inner))
	case mark != "" && wordsAtEnds.MatchString(inner) && !strings.Contains(inner, "*") && !w.endsWith("*"):
		w.markup(mark + inner + mark)
	default:
		w.markup("<" + tag + ">" + inner + "</" + tag + ">")
	}
	if strings.HasSuffix(markdown, " ") {
		w.space()
	}
}

// indented puts first before the first line, and rest before each other.
func indented(markdown, first, rest string) string {
	lines := strings.Split(strings.TrimSpace(markdown), "\n")
	for i, line := range lines {
		prefix := rest
		if i == 0 {
			prefix = first
		}
		lines[i] = strings.TrimRight(prefix+line, " ")
	}
	return strings.Join(lines, "\n")
}

var destinationEscaper = strings.NewReplacer(
	" ", "%20", "\n", "", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C")
