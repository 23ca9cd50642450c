package report

import (
	"cmp"
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// A shownFile is a source, coloured, with its notes at their lines.
type shownFile struct {
	Name  string
	Lines []shownLine
	// The rest is for a cell of the notebook Within.
	Within  string
	Cell    result.SourceCell
	Outputs []shownOutput
}

type shownOutput struct {
	Text    string
	Picture template.URL
}

type shownLine struct {
	Number int
	Code   template.HTML
	// Anchor is set for a line that has notes.
	Anchor string
	Notes  []lineNote
}

// IsFaulty reports a line at which gavel has found something.
func (l shownLine) IsFaulty() bool {
	return slices.ContainsFunc(l.Notes, func(note lineNote) bool { return note.Kind != noteComment })
}

// A noteKind is a note's label, and its class in the style sheet.
type noteKind string

const (
	noteCrash    noteKind = "Crash"
	noteCause    noteKind = "Cause"
	noteAside    noteKind = "Aside"
	noteMemory   noteKind = "Memory"
	noteCompiler noteKind = "Compiler"
	noteRule     noteKind = "Rule"
	noteComment  noteKind = "Comment"
)

// A lineNote is something to say at one line of a source.
type lineNote struct {
	Kind noteKind
	File string
	Line int
	Text message.Message
	// Anchor is that of its line, if the page has the line.
	Anchor string
}

// IsQuoted reports a note whose words are not gavel's.
func (n lineNote) IsQuoted() bool { return n.Kind == noteComment || n.Kind == noteCompiler }

// findingsOf lists all that a view knows of single lines, with the most telling first.
func findingsOf(view result.View) (notes []lineNote) {
	add := func(kind noteKind, file string, line int, words message.Message) {
		isSaid := func(other lineNote) bool { return other.File == file && other.Line == line && other.Text == words }
		if file != "" && !slices.ContainsFunc(notes, isSaid) {
			notes = append(notes, lineNote{Kind: kind, File: file, Line: line, Text: words})
		}
	}
	if e := view.Explanation; e != nil {
		if e.Crash != nil {
			add(noteCrash, e.Crash.File, e.Crash.Line, message.Message(e.Crash.Cause))
		}
		for _, cause := range e.Causes {
			kind := noteCause
			if cause.Aside {
				kind = noteAside
			}
			add(kind, cause.File, cause.Line, message.Message(cause.Text))
		}
	}
	for _, c := range view.Cases {
		if c.Crash != nil {
			add(noteCrash, c.Crash.File, c.Crash.Line, cmp.Or(message.Message(c.Crash.Cause), c.Message))
		}
		if c.Detail != nil {
			for _, found := range c.Detail.MemoryErrors {
				add(noteMemory, found.File, found.Line, message.Message(found.Text))
			}
		}
	}
	if view.Detail != nil {
		said := view.Detail.CompilerMessage()
		for _, m := range append(compilerError.FindAllStringSubmatch(said, mostCompilerNotes), syntaxError.FindAllStringSubmatch(said, 1)...) {
			line, _ := strconv.Atoi(m[2])
			add(noteCompiler, strings.TrimPrefix(m[1], "./"), line, message.Plain(m[3]))
		}
	}
	for _, use := range view.Constructs.Forbidden {
		add(noteRule, use.File, use.Line, message.New("forbidden_name", use.Name))
	}
	return notes
}

// compilerError matches an error as GCC, Clang, javac and kotlinc place it.
var compilerError = regexp.MustCompile(`(?m)^([^\n:]+):(\d+):(?:\d+:)? (?:fatal )?error: (.{1,300})`)

// syntaxError matches an error as Python places it, with the same groups.
var syntaxError = regexp.MustCompile(`(?m)^ *File "([^"\n]+)", line (\d+)\n(?: .*\n)*(\w+Error: .{1,300})`)

// mostCompilerNotes is small, since later errors mostly follow from the first.
const mostCompilerNotes = 3

// colour is done once for all the pages that show a source.
func colour(files []result.SourceFile) (coloured []shownFile) {
	for _, file := range files {
		if file.Cells == nil {
			coloured = append(coloured, shownFile{Name: file.Name, Lines: numbered(highlight(file))})
		}
		for _, cell := range file.Cells {
			shown := shownFile{Name: cell.Name, Within: file.Name, Cell: cell, Lines: numbered([]template.HTML{template.HTML(cell.Prose)})}
			if cell.Prose == "" {
				shown.Lines = numbered(highlight(result.SourceFile{Text: cell.Code, Language: file.Language, IsCode: true}))
			}
			for _, output := range cell.Outputs {
				shown.Outputs = append(shown.Outputs, shownOutput{Text: output.Text, Picture: template.URL(output.Picture)})
			}
			coloured = append(coloured, shown)
		}
	}
	return coloured
}

func numbered(code []template.HTML) (lines []shownLine) {
	for i, line := range code {
		lines = append(lines, shownLine{Number: i + 1, Code: line})
	}
	return lines
}

// findLine gives the place of a note's file, or -1. A line of a notebook as a whole is found in its cell.
func findLine(files []shownFile, note lineNote) (file, line int) {
	for i, f := range files {
		isInCell := f.Cell.First <= note.Line && note.Line < f.Cell.First+f.Cell.Lines
		switch {
		case f.Name == note.File, note.File == "" && len(files) == 1:
			return i, note.Line
		case isInCell && (f.Within == note.File || note.File == "" && f.Within == files[len(files)-1].Within):
			return i, note.Line - f.Cell.First + 1
		}
	}
	return -1, 0
}

// pinNotes puts notes at their lines in a copy of some files. It gives each note that finds its line that line's anchor.
func pinNotes(files []shownFile, notes []lineNote, problemAnchor string) []shownFile {
	files = slices.Clone(files)
	for i := range files {
		files[i].Lines = slices.Clone(files[i].Lines)
	}
	for n, note := range notes {
		i, number := findLine(files, note)
		if i < 0 || number < 1 || number > len(files[i].Lines) {
			continue
		}
		line := &files[i].Lines[number-1]
		line.Anchor = problemAnchor + "-file-" + strconv.Itoa(i+1) + "-line-" + strconv.Itoa(number)
		line.Notes = append(line.Notes, note)
		notes[n].Anchor = line.Anchor
	}
	return files
}
