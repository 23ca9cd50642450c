package lang

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/base/unit"
	"gavel/internal/lang/notebook"
)

// A source has a notebook twice, under one name: as a file of code, and whole, as data that the program does not name.
// So the code alone says what program it is.

// IsNotebook reports whether a file is named like a Jupyter notebook.
func IsNotebook(name string) bool { return Extension(name) == ".ipynb" }

// NotebookFiles are those two files.
func NotebookFiles(name string, book *notebook.Notebook) (code, whole File) {
	return File{Name: name, Text: book.Python(BuiltIn().ForFile(name).Bare)},
		File{Name: name, IsData: true, IsUnnamed: true, Data: book.JSON()}
}

// asNotebook is a notebook with one cell.
func asNotebook(code string) []byte {
	source, _ := json.Marshal(code) // A string always can be.
	return fmt.Appendf(nil, `{"nbformat":4,"cells":[{"cell_type":"code","source":%s}],"metadata":{}}`, source)
}

// IsWholeNotebook reports the second of a notebook's two files.
func (s Source) IsWholeNotebook(f File) bool {
	isItsCode := func(other File) bool { return !other.IsData && other.Name == f.Name }
	return f.IsData && IsNotebook(f.Name) && slices.ContainsFunc(s.Files, isItsCode)
}

// WholeNotebook is the notebook that a file has the code of, or nil.
func (s Source) WholeNotebook(code File) []byte {
	if !code.IsData && IsNotebook(code.Name) {
		for _, f := range s.Files {
			if f.IsData && f.Name == code.Name {
				return f.Data
			}
		}
	}
	return nil
}

// WithoutWholeNotebooks is the source with only the code of its notebooks.
func (s Source) WithoutWholeNotebooks() Source {
	s.Files = pick.Filter(s.Files, func(f File) bool { return !s.IsWholeNotebook(f) })
	return s
}

// WithoutNotebookOutputs keeps only the cells of code in each whole notebook, whose pictures may take many megabytes.
func (s Source) WithoutNotebookOutputs() Source {
	s.Files = slices.Clone(s.Files)
	for i, file := range s.Files {
		if !s.IsWholeNotebook(file) {
			continue
		}
		if book, err := notebook.Read(file.Data); err == nil {
			s.Files[i].Data = book.OnlyCode().JSON()
		}
	}
	return s
}

// withWrittenModules puts the modules that a notebook writes in its place, if a suite imports one of them.
func (s Source) withWrittenModules() Source {
	isTested := func(module File) bool {
		imports := func(test File) bool { return s.Language.References(test)[ModuleName(module.Name)] }
		return slices.ContainsFunc(s.Suite.Files, imports)
	}
	for _, file := range s.OwnFiles() {
		if modules := s.modulesWrittenBy(file); slices.ContainsFunc(modules, isTested) {
			s.Files = append(pick.Filter(s.Files, func(f File) bool { return f.Name != file.Name }), modules...)
		}
	}
	return s
}

// modulesWrittenBy lists the source files that a notebook's cells write, less those that are there already.
func (s Source) modulesWrittenBy(file File) (modules []File) {
	for _, c := range s.Cells(file) {
		name, code, appends := c.WrittenFile()
		isThere := func(f File) bool { return HasSameBase(f.Name, name) }
		if !fs.ValidPath(name) || IsNotebook(name) || !s.Language.IsSource(name) ||
			slices.ContainsFunc(slices.Concat(s.Files, s.Suite.Files), isThere) {
			continue
		}
		switch i := slices.IndexFunc(modules, func(f File) bool { return f.Name == name }); {
		case i < 0:
			modules = append(modules, File{Name: name, Text: code})
		case appends:
			modules[i].Text += code
		default:
			modules[i].Text = code
		}
	}
	return modules
}

// A Cell is one of a notebook's, with its place in the notebook's code.
type Cell struct {
	notebook.Cell
	// Name stands for a file's in a message.
	Name string
	// Its Lines start at the line First. A cell that holds no Python has none.
	First, Lines int
	// IPython is the text to run in place of those lines, if the cell needs IPython.
	IPython string
}

// Cells lists the cells of a file of code. It is nil for any but a notebook.
func (s Source) Cells(file File) (cells []Cell) {
	book, err := notebook.Read(s.WholeNotebook(file))
	if err != nil {
		return nil
	}
	next := 1
	for n, c := range book.Cells {
		lines := strings.Count(c.Python(s.Language.Bare), "\n")
		name := fmt.Sprintf("cell %d of %s", n+1, file.Name)
		cells = append(cells, Cell{Cell: c, Name: name, First: next, Lines: lines, IPython: c.ForIPython(s.Language.Bare)})
		next += lines
	}
	return cells
}

// Code is the cell's part of the lines of a notebook's code. That of a cell which writes a file is the file.
func (c Cell) Code(lines []string) string {
	if c.Lines == 0 && c.IPython != "" {
		return "# " + c.IPython + "\n"
	}
	return strings.Join(lines[min(c.First-1, len(lines)):min(c.First-1+c.Lines, len(lines))], "")
}

// ByCell has a file for each cell of code, in place of a notebook. It is for reading, and cannot be built.
func (s Source) ByCell() Source {
	var files []File
	for _, file := range s.WithoutWholeNotebooks().Files {
		cells := s.Cells(file)
		if cells == nil {
			files = append(files, file)
			continue
		}
		lines := slices.Collect(strings.Lines(file.Text))
		for _, c := range cells {
			if code := c.Code(lines); code != "" {
				files = append(files, File{Name: c.Name, Text: code})
			}
		}
	}
	s.Files = files
	return s
}

// PlaceOf gives a line of a file as messages name it, which in a notebook is by its cell.
func (s Source) PlaceOf(name string, line int) (file string, lineThere int) {
	for _, c := range s.Cells(File{Name: name}) {
		if c.First <= line && line < c.First+c.Lines {
			return c.Name, line - c.First + 1
		}
	}
	return name, line
}

// inCells rewrites each mention of a line of a file, so that it names a cell and a line of that.
func inCells(message, file string, cells []Cell) string {
	mention := regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(file, "?")) + `(:|", line )(\d+)`)
	return mention.ReplaceAllStringFunc(message, func(found string) string {
		parts := mention.FindStringSubmatch(found)
		line, _ := strconv.Atoi(parts[2])
		for _, c := range slices.Backward(cells) {
			if c.Lines > 0 && c.First <= line {
				return fmt.Sprint(c.Name, parts[1], min(line-c.First+1, c.Lines))
			}
		}
		return found
	})
}

// importsIPython leaves out the import of display alone, which gavel supplies.
var importsIPython = regexp.MustCompile(`(?m)^\s*(import\s+IPython\b|from\s+IPython\S*\s+import\s+(display\s*,|[^d]|d[^i]))`)

// LanguageForNotebooks is the source's language, with IPython and the memory for it if a cell needs that.
func (s Source) LanguageForNotebooks() *Language {
	for _, file := range s.Files {
		cells := s.Cells(file)
		isTranslated := slices.ContainsFunc(cells, func(c Cell) bool { return c.IPython != "" })
		if isTranslated || cells != nil && importsIPython.MatchString(s.Language.Bare(file.Text)) {
			l := s.Language.WithNeeds([]Need{{Name: "IPython", Install: "python3-ipython"}}).Clone()
			l.Overhead += 64 * unit.MiB
			return l
		}
	}
	return s.Language
}
