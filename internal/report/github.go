package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// An Annotation is a message at a place in a file, which GitHub shows beside that line.
type Annotation struct {
	severity result.Severity
	at       fault.Position
	message  string
}

// compilerPlace matches how the compilers name a line: a.c:3, File "a.py", line 3, and --> a.rs:3.
var compilerPlace = regexp.MustCompile(`^(?:\s*File "|\s*--> )?([^\s:"][^:"]*)(?::|", line )(\d+)(.*)`)

// maxAnnotations is how many errors GitHub shows for one step.
const maxAnnotations = 10

// Annotate places a message. If it is about a whole program, and quotes a compiler, each error goes to its own line.
func Annotate(severity result.Severity, at fault.Position, message string) []Annotation {
	message = strings.TrimSpace(message)
	if at.Line == 0 {
		if found := annotateCompiler(severity, sourceDir(at.File), message); found != nil {
			return found
		}
	}
	return []Annotation{{severity: severity, at: at, message: firstLines(message, 12)}}
}

// sourceDir is the folder that holds the files of a program, which is a file or a folder.
func sourceDir(program string) string {
	if info, err := os.Stat(program); err == nil && info.IsDir() {
		return program
	}
	return filepath.Dir(program)
}

// annotateCompiler finds the errors that a message quotes after its first line.
func annotateCompiler(severity result.Severity, dir, message string) []Annotation {
	var found []Annotation
	lines := strings.Split(message, "\n")
	for i := 1; i < len(lines) && len(found) < maxAnnotations; i++ {
		if at, isError := errorPosition(dir, lines[i]); isError {
			found = append(found, Annotation{severity: severity, at: at, message: errorText(lines, i)})
		}
	}
	return found
}

// errorPosition reads a compiler's line, if that names an error in a file below dir.
func errorPosition(dir, line string) (at fault.Position, isError bool) {
	match := compilerPlace.FindStringSubmatch(line)
	if match == nil {
		return fault.Position{}, false
	}
	name, digits, rest := match[1], match[2], match[3]
	isRemark := strings.Contains(rest, " note: ") || strings.Contains(rest, " warning: ")
	if isRemark || !filepath.IsLocal(name) {
		return fault.Position{}, false
	}
	file := filepath.Join(dir, name)
	if _, err := os.Stat(file); err != nil {
		return fault.Position{}, false
	}
	number, _ := strconv.Atoi(digits)
	return fault.Position{File: file, Line: number}, true
}

// errorText is what a compiler says of the place that it names in lines[i].
func errorText(lines []string, i int) string {
	// Rust says what is wrong on the line before, and Python and Node on the lines after.
	from := i
	if strings.Contains(lines[i], "--> ") {
		from--
	}
	to := i + 1
	for to < min(len(lines), i+6) && !compilerPlace.MatchString(lines[to]) {
		to++
	}
	return strings.Join(lines[from:to], "\n")
}

var (
	dataEscapes     = strings.NewReplacer("%", "%25", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// WriteAnnotations writes workflow commands. workspace is the folder that GitHub takes paths to start from.
func WriteAnnotations(w io.Writer, workspace string, annotations []Annotation) error {
	for _, a := range annotations {
		file := workspacePath(workspace, a.at.File)
		place := "file=" + propertyEscapes.Replace(text.SafeLine(file))
		if a.at.Line > 0 {
			place += fmt.Sprint(",line=", a.at.Line)
		}
		message := dataEscapes.Replace(text.Safe(a.message))
		if _, err := fmt.Fprintf(w, "::%s %s::%s\n", a.severity, place, message); err != nil {
			return err
		}
	}
	return nil
}

// workspacePath makes a file's path relative to the workspace, if it lies inside.
func workspacePath(workspace, file string) string {
	full, err := filepath.Abs(file)
	if err != nil {
		return file
	}
	inside, err := filepath.Rel(cmp.Or(workspace, "."), full)
	if err != nil || !filepath.IsLocal(inside) {
		return file
	}
	return inside
}

// Annotations lists the digest's compile errors and findings.
func (d *Digest) Annotations() []Annotation { return d.annotations }
