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

	"gavel/internal/fault"
	"gavel/internal/result"
	"gavel/internal/text"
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
func Annotate(severity result.Severity, at fault.Position, message string) (found []Annotation) {
	dir := filepath.Dir(at.File)
	if info, err := os.Stat(at.File); err == nil && info.IsDir() {
		dir = at.File
	}
	lines := strings.Split(strings.TrimSpace(message), "\n")
	for i := 1; at.Line == 0 && i < len(lines) && len(found) < maxAnnotations; i++ {
		m := compilerPlace.FindStringSubmatch(lines[i])
		if m == nil || !filepath.IsLocal(m[1]) || strings.Contains(m[3], " note: ") || strings.Contains(m[3], " warning: ") {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, m[1])); err != nil {
			continue
		}
		// Rust says what is wrong on the line before, and Python and Node on the lines after.
		from, to := i, i+1
		if strings.Contains(lines[i], "--> ") {
			from--
		}
		for to < min(len(lines), i+6) && !compilerPlace.MatchString(lines[to]) {
			to++
		}
		line, _ := strconv.Atoi(m[2])
		found = append(found, Annotation{severity, fault.Position{File: filepath.Join(dir, m[1]), Line: line}, strings.Join(lines[from:to], "\n")})
	}
	if found == nil {
		found = []Annotation{{severity, at, firstLines(strings.TrimSpace(message), 12)}}
	}
	return found
}

var (
	dataEscapes     = strings.NewReplacer("%", "%25", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// WriteAnnotations writes workflow commands. workspace is the folder that GitHub takes paths to start from.
func WriteAnnotations(w io.Writer, workspace string, annotations []Annotation) error {
	for _, a := range annotations {
		file := a.at.File
		if full, err := filepath.Abs(file); err == nil {
			if inside, err := filepath.Rel(cmp.Or(workspace, "."), full); err == nil && filepath.IsLocal(inside) {
				file = inside
			}
		}
		place := "file=" + propertyEscapes.Replace(text.SafeLine(file))
		if a.at.Line > 0 {
			place += fmt.Sprint(",line=", a.at.Line)
		}
		if _, err := fmt.Fprintf(w, "::%s %s::%s\n", a.severity, place, dataEscapes.Replace(text.Safe(a.message))); err != nil {
			return err
		}
	}
	return nil
}

// Annotations lists the digest's compile errors and findings.
func (d *Digest) Annotations() []Annotation { return d.annotations }

// The runner takes a line for a command if it starts with :: after any blanks, or
// holds ##[ anywhere. Its search may pass over characters that have no width.
var (
	commandStart  = regexp.MustCompile(`(?m)(^|\r)([^!-~\r\n]*)(:[^ -~\r\n]*:)`)
	commandInside = regexp.MustCompile(`(#[^ -~\r\n]*#[^ -~\r\n]*)\[`)
)

// Defused is a log on GitHub Actions, in which nothing that is written acts as a workflow command. It takes whole lines.
type Defused struct {
	Log io.Writer
	// JSON says that a bracket must be spelt in a way that keeps a string's value.
	JSON bool
}

func (d Defused) Write(p []byte) (int, error) {
	bracket := map[bool]string{true: `${1}\u005b`, false: `${1}\[`}[d.JSON]
	_, err := d.Log.Write(commandInside.ReplaceAll(commandStart.ReplaceAll(p, []byte(`${1}${2}\${3}`)), []byte(bracket)))
	return len(p), err
}
