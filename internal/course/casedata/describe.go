package casedata

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
)

var needsNoQuotes = regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)

// Quote spells words as a person would type them in a POSIX shell.
func Quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !needsNoQuotes.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// DescribeInput is the start of an input, for a person to read.
func DescribeInput(piece content.Source, most int) (string, error) {
	if !IsPacked(piece) {
		return start(piece, most)
	}
	in, err := ReadInput(piece)
	d := &description{most: most}
	if len(in.Args) > 0 {
		d.line("Arguments: " + Quote(in.Args))
	}
	for _, name := range slices.Sorted(maps.Keys(in.Links)) {
		d.line("Link " + name + ": another name for " + in.Links[name])
	}
	d.files(in.Files)
	if len(in.Stdin) > 0 {
		d.part("Standard input", in.Stdin)
	}
	return d.String(), err
}

// DescribeOutput is the start of an output, for a person to read.
func DescribeOutput(piece content.Source, most int) (string, error) {
	if !IsPacked(piece) {
		return start(piece, most)
	}
	out, err := ReadOutput(piece)
	d := &description{most: most}
	d.Write(out.Stdout[:min(len(out.Stdout), most+1)])
	if len(out.Stdout) > 0 && !strings.HasSuffix(d.String(), "\n") {
		d.line("")
	}
	for _, alternative := range out.Alternatives {
		d.part("Or else", alternative)
	}
	if out.AlternativeExit != nil {
		d.part("Or else", fmt.Appendln(nil, "Exit status:", *out.AlternativeExit))
	}
	if len(out.Stderr) > 0 {
		d.part("Standard error", out.Stderr)
	}
	if out.Exit != 0 {
		d.line(fmt.Sprint("Exit status: ", out.Exit))
	}
	d.files(out.Files)
	return d.String(), err
}

func start(piece content.Source, most int) (string, error) {
	stream := piece.Open()
	defer stream.Close()
	data, err := io.ReadAll(io.LimitReader(stream, int64(most)+1))
	return text.Clip(string(data), most), err
}

type description struct {
	strings.Builder
	most int
}

func (d *description) String() string { return text.Clip(d.Builder.String(), d.most) }

func (d *description) line(s string) { d.WriteString(s + "\n") }

func (d *description) files(files []File) {
	for _, f := range files {
		d.part("File "+f.Name, f.Data)
	}
}

// part gives each part some of the room, so that a long one does not hide the rest.
func (d *description) part(title string, data []byte) {
	switch {
	case d.Len() > d.most:
	case len(data) == 0:
		d.line(title + ": empty")
	case !IsText(data):
		d.line(title + ": " + text.Count(len(data), "byte") + " that are not text")
	default:
		d.line(title + ":")
		shown := text.Clip(string(data[:min(len(data), d.most)]), d.most/2)
		for line := range strings.Lines(shown) {
			d.line("  " + strings.TrimSuffix(line, "\n"))
		}
	}
}
