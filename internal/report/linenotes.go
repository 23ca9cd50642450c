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
			add(noteCause, cause.File, cause.Line, message.Message(cause.Text))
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
		for _, m := range compilerError.FindAllStringSubmatch(view.Detail.CompilerMessage(), mostCompilerNotes) {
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

// mostCompilerNotes is small, since later errors mostly follow from the first.
const mostCompilerNotes = 3

// colour is done once for all the pages that show a source.
func colour(files []result.SourceFile) (coloured []shownFile) {
	for _, file := range files {
		shown := shownFile{Name: file.Name}
		for i, code := range highlight(file) {
			shown.Lines = append(shown.Lines, shownLine{Number: i + 1, Code: code})
		}
		coloured = append(coloured, shown)
	}
	return coloured
}

// pinNotes puts notes at their lines in a copy of some files. It gives each note that finds its line that line's anchor.
func pinNotes(files []shownFile, notes []lineNote, problemAnchor string) []shownFile {
	files = slices.Clone(files)
	for i := range files {
		files[i].Lines = slices.Clone(files[i].Lines)
	}
	for n, note := range notes {
		i := slices.IndexFunc(files, func(file shownFile) bool { return file.Name == note.File })
		if note.File == "" && len(files) == 1 {
			i = 0
		}
		if i < 0 || note.Line < 1 || note.Line > len(files[i].Lines) {
			continue
		}
		line := &files[i].Lines[note.Line-1]
		line.Anchor = problemAnchor + "-file-" + strconv.Itoa(i+1) + "-line-" + strconv.Itoa(note.Line)
		line.Notes = append(line.Notes, note)
		notes[n].Anchor = line.Anchor
	}
	return files
}
