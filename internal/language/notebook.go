package language

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/unit"
)

// largestNotebook is far above the limit on sources, since a notebook also holds its outputs and pictures.
const largestNotebook = 64 * unit.MiB

// IsNotebook reports whether a file is named like a Jupyter notebook.
func IsNotebook(name string) bool { return extension(name) == ".ipynb" }

type notebook struct {
	Format   int    `json:"nbformat"`
	Cells    []cell `json:"cells"`
	Metadata struct {
		Kernel struct {
			Language string `json:"language,omitempty"`
		} `json:"kernelspec,omitzero"`
	} `json:"metadata"`
}

type cell struct {
	Type   string   `json:"cell_type"`
	Source cellText `json:"source"`
}

// cellText is stored as one string, or as a list of lines.
type cellText string

func (t *cellText) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = cellText(strings.Join(lines, ""))
	return nil
}

// NotebookCode joins the code cells of a Jupyter notebook into one Python program.
func NotebookCode(name string, data []byte) (string, error) {
	var book notebook
	if json.Unmarshal(data, &book) != nil || book.Format < 4 {
		return "", unusable("%s is not a notebook that Jupyter could open; save it again", path.Base(name))
	}
	kernel := strings.ToLower(book.Metadata.Kernel.Language)
	if kernel != "" && !strings.HasPrefix(kernel, "python") {
		return "", unusable("%s is a notebook that is not in Python; hand in a source file", path.Base(name))
	}
	var code strings.Builder
	for _, c := range book.Cells {
		text := strings.ReplaceAll(string(c.Source), "\r\n", "\n")
		if c.Type == "code" && isPythonCell(text) {
			code.WriteString(withoutMagics(strings.TrimSuffix(text, "\n")) + "\n")
		}
	}
	return code.String(), nil
}

var (
	cellMagic = regexp.MustCompile(`\A\s*%%(\w+)`)
	// magicLine matches a magic, a shell's command, and a request for help such as len?.
	magicLine = regexp.MustCompile(`^\s*([%!?]|[\w.]+\?\??\s*$)`)
)

// isPythonCell is false for a cell that a magic such as %%bash gives to something else.
func isPythonCell(text string) bool {
	m := cellMagic.FindStringSubmatch(text)
	return m == nil || slices.Contains([]string{"time", "timeit", "prun", "capture"}, m[1])
}

// withoutMagics makes a comment of each line that only IPython understands.
// A line inside brackets or a string is Python's, even if it starts with % or !=.
func withoutMagics(text string) string {
	lines := strings.Split(text, "\n")
	bare := strings.Split(blankOut(pythonLiterals, text), "\n")
	depth := 0
	isContinued := false
	for i, code := range bare {
		if depth <= 0 && !isContinued && magicLine.MatchString(code) {
			lines[i] = commentOut(lines[i])
			continue
		}
		for _, pair := range []string{"()", "[]", "{}"} {
			depth += strings.Count(code, pair[:1]) - strings.Count(code, pair[1:])
		}
		isContinued = strings.HasSuffix(code, `\`)
	}
	return strings.Join(lines, "\n")
}

// commentOut leaves a statement in an indented line's place, since its block may have no other.
func commentOut(line string) string {
	rest := strings.TrimLeft(line, " \t")
	if rest == line {
		return "# " + line
	}
	return strings.TrimSuffix(line, rest) + "pass  # " + rest
}

// asNotebook is a notebook with one cell.
func asNotebook(code string) []byte {
	book := notebook{Format: 4, Cells: []cell{{Type: "code", Source: cellText(code)}}}
	data, _ := json.Marshal(book) // It holds only strings and a number.
	return data
}

// withoutSpareNotebooks leaves notebooks out of a folder that has a script to run, such as their own export.
func (s Source) withoutSpareNotebooks() Source {
	isScript := func(f File) bool { return !IsNotebook(f.Name) && s.Language.MayStart(f, nil) }
	hasScript := slices.ContainsFunc(s.Files, isScript)
	s.Files = filter(s.Files, func(f File) bool {
		isExport := func(other File) bool { return !IsNotebook(other.Name) && stem(other.Name) == stem(f.Name) }
		return !IsNotebook(f.Name) || !hasScript && !slices.ContainsFunc(s.Files, isExport)
	})
	return s
}
