// Package notebook reads Jupyter's notebooks, in version 4 of their format.
package notebook

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
)

// The reasons why a file is no notebook of Python.
var (
	ErrDamaged   = errors.New("it is not a notebook")
	ErrNotPython = errors.New("it is not in Python")
)

// A Notebook has only what gavel runs or shows. As JSON it is a notebook still.
type Notebook struct {
	Format   int    `json:"nbformat"`
	Cells    []Cell `json:"cells"`
	Metadata struct {
		Kernel struct {
			Language string `json:"language,omitempty"`
		} `json:"kernelspec,omitzero"`
	} `json:"metadata"`
}

// A Cell is of the type "code", "markdown" or "raw".
type Cell struct {
	Type        string            `json:"cell_type"`
	Source      Text              `json:"source"`
	Outputs     []Output          `json:"outputs,omitempty"`
	Attachments map[string]Bundle `json:"attachments,omitempty"`
}

// An Output is what a cell printed, showed or raised when its author last ran it.
type Output struct {
	Type    string `json:"output_type"`
	Printed Text   `json:"text,omitempty"`
	Shown   Bundle `json:"data,omitzero"`
	Error   string `json:"ename,omitempty"`
	Reason  string `json:"evalue,omitempty"`
}

// A Bundle is one value in several media types. Those that could hold a script are never read.
type Bundle struct {
	Plain Text `json:"text/plain,omitempty"`
	PNG   Text `json:"image/png,omitempty"`
	JPEG  Text `json:"image/jpeg,omitempty"`
	GIF   Text `json:"image/gif,omitempty"`
}

// Text is stored as one string, or as a list of lines.
type Text string

// UnmarshalJSON takes either, and makes the line ends LF.
func (t *Text) UnmarshalJSON(data []byte) (err error) {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		lines = []string{""}
		err = json.Unmarshal(data, &lines[0])
	}
	*t = Text(strings.ReplaceAll(strings.Join(lines, ""), "\r\n", "\n"))
	return err
}

// Read reads a notebook from UTF-8.
func Read(data []byte) (*Notebook, error) {
	var book Notebook
	if json.Unmarshal(data, &book) != nil || book.Format < 4 {
		return nil, ErrDamaged
	}
	if kernel := strings.ToLower(book.Metadata.Kernel.Language); kernel != "" && !strings.HasPrefix(kernel, "python") {
		return nil, ErrNotPython
	}
	return &book, nil
}

// JSON is the notebook as a file.
func (n *Notebook) JSON() []byte {
	data, _ := json.Marshal(n) // It holds only strings.
	return data
}

// OnlyCode is the notebook less its text, outputs and pictures. Each cell keeps its number.
func (n *Notebook) OnlyCode() *Notebook {
	small := *n
	small.Cells = make([]Cell, len(n.Cells))
	for i, c := range n.Cells {
		if small.Cells[i].Type = c.Type; c.Type == "code" {
			small.Cells[i].Source = c.Source
		}
	}
	return &small
}

// HaveSameCode reports whether two files are notebooks that differ in no cell of code, blank ones aside.
func HaveSameCode(a, b []byte) bool {
	first, err := Read(a)
	if err != nil {
		return false
	}
	second, err := Read(b)
	return err == nil && slices.Equal(first.code(), second.code())
}

func (n *Notebook) code() (sources []Text) {
	for _, c := range n.Cells {
		if c.Type == "code" && strings.TrimSpace(string(c.Source)) != "" {
			sources = append(sources, c.Source)
		}
	}
	return sources
}

// Picture is the address of the bundle's picture, which holds the picture itself, or "".
func (b Bundle) Picture() string {
	pictures := map[string]Text{"png": b.PNG, "jpeg": b.JPEG, "gif": b.GIF}
	for _, kind := range slices.Sorted(maps.Keys(pictures)) {
		if encoded := strings.Map(onlyBase64, string(pictures[kind])); encoded != "" {
			return "data:image/" + kind + ";base64," + encoded
		}
	}
	return ""
}

func onlyBase64(r rune) rune {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("+/=", r) {
		return r
	}
	return -1
}

// Words is an output as text.
func (o Output) Words() string {
	if o.Error != "" {
		return o.Error + ": " + o.Reason
	}
	return string(o.Printed + o.Shown.Plain)
}

// Markdown is the cell's text, with its attached pictures in place.
func (c Cell) Markdown() string {
	text := string(c.Source)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(c.Attachments))) {
		for _, spelt := range []string{name, strings.ReplaceAll(name, " ", "%20")} {
			text = strings.Replace(text, "attachment:"+spelt, c.Attachments[name].Picture(), 1)
		}
	}
	return text
}
