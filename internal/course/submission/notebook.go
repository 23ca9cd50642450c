package submission

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/base/unit"
	"gavel/internal/lang"
)

// largestNotebook is far above the limit on sources, since a notebook also holds its outputs and pictures.
const largestNotebook = 64 * unit.MiB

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
		return "", lang.NewUnusable("notebook_damaged", path.Base(name))
	}
	kernel := strings.ToLower(book.Metadata.Kernel.Language)
	if kernel != "" && !strings.HasPrefix(kernel, "python") {
		return "", lang.NewUnusable("notebook_not_python", path.Base(name))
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
	// timedStatement has as its group a magic that runs the rest of the line once.
	timedStatement = regexp.MustCompile(`^\s*(?:[\w., ]+=\s*)?(%time[ \t]+)\S`)
)

// isPythonCell is false for a cell that a magic such as %%bash gives to something else.
func isPythonCell(text string) bool {
	m := cellMagic.FindStringSubmatch(text)
	return m == nil || slices.Contains([]string{"time", "timeit", "prun", "capture"}, m[1])
}

// withoutMagics makes a comment of each line that only IPython understands, but keeps a statement that is timed.
// A line inside brackets or a string is Python's, even if it starts with % or !=.
func withoutMagics(text string) string {
	lines := strings.Split(text, "\n")
	bare := strings.Split(lang.BuiltIn().ForFile(".ipynb").Bare(text), "\n")
	depth := 0
	isContinued := false
	for i, code := range bare {
		startsStatement := depth <= 0 && !isContinued
		if at := timedStatement.FindStringSubmatchIndex(code); startsStatement && at != nil {
			// In code, a string after the magic is blank too, so the line itself says where the statement starts.
			lines[i] = lines[i][:at[2]] + strings.TrimLeft(lines[i][at[2]+len("%time"):], " \t")
		} else if startsStatement && magicLine.MatchString(code) {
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

// withoutSpareNotebooks leaves notebooks out of a folder that has a script to run, such as their own export.
func withoutSpareNotebooks(s lang.Source) lang.Source {
	if !slices.ContainsFunc(s.Files, func(f lang.File) bool { return lang.IsNotebook(f.Name) }) {
		return s
	}
	hasScript := false
	for i, file := range s.Files {
		if !lang.IsNotebook(file.Name) && s.Language.MayStart(file, nil) && !s.IsTest(i) {
			hasScript = true
		}
	}
	s.Files = pick.Filter(s.Files, func(f lang.File) bool {
		isExport := func(other lang.File) bool {
			return !lang.IsNotebook(other.Name) && lang.Stem(other.Name) == lang.Stem(f.Name)
		}
		return !lang.IsNotebook(f.Name) || !hasScript && !slices.ContainsFunc(s.Files, isExport)
	})
	return s
}
