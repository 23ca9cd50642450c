package transfer

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/report/result"
)

// PlainName gives a file the extension that gavel knows its language by.
func PlainName(file string) string {
	if stem, isPython := strings.CutSuffix(file, ".py3"); isPython {
		return stem + ".py"
	}
	if stem, isCPP := strings.CutSuffix(file, ".C"); isCPP {
		return stem + ".cpp"
	}
	return file
}

// programFiles reads a program's text files, by what follows its name in their paths. A lone file is under "".
// Compiled programs stay behind, and so does a script to build it unless there is one to start it.
func (d *Draft) programFiles(name string) (map[string]string, error) {
	files := map[string]string{}
	for _, file := range d.Walk(name) {
		inside := strings.TrimPrefix(file, name)
		isIdleScript := inside == "/"+course.BuildScript && !d.hasRunScript(name)
		if isIdleScript || !d.isText(file) {
			continue
		}
		code, err := d.PeekText(file)
		if err != nil {
			return nil, err
		}
		files[inside] = code
	}
	return files, nil
}

func (d *Draft) hasRunScript(program string) bool {
	return d.Exists(path.Join(program, course.RunScript))
}

func (d *Draft) isText(file string) bool {
	in := d.peek(file).Open()
	defer in.Close()
	start := make([]byte, 1024)
	n, _ := io.ReadFull(in, start)                    // Reading it whole reports any error.
	decoded, _ := d.Course.Encoding.Decode(start[:n]) // Reading it whole names a missing encoding.
	return !bytes.Contains(decoded, []byte{0})
}

var python2 = regexp.MustCompile(`\A#!.*\bpython2`)

// WhyUnsupported says why gavel cannot run one of the package's programs, or returns "".
func (d *Draft) WhyUnsupported(name string) string {
	files, err := d.programFiles(name)
	if err != nil {
		return err.Error()
	}
	copied := fstest.MapFS{}
	for inside, code := range files {
		copied[PlainName(name+inside)] = &fstest.MapFile{Data: []byte(code)}
	}
	source, err := d.loader().Load(copied, PlainName(name))
	switch {
	case err != nil:
		return "it is in no language that the course has"
	case python2.MatchString(source.Files[0].Text):
		return "it is in Python 2"
	}
	return ""
}

// CopyProgram copies a file or folder of source code to a path in the course.
func (d *Draft) CopyProgram(name, to string) error {
	files, err := d.programFiles(name)
	for inside, code := range files {
		d.Used[name+inside] = true
		d.Files[PlainName(to+inside)] = content.Text(code)
	}
	if build := path.Join(name, course.BuildScript); d.Exists(build) && !d.hasRunScript(name) {
		d.Note("%s was left out; gavel builds the sources beside it in its own way", build)
	}
	return err
}

// AddSolution copies an example solution to a path below reference/, if gavel can run it.
func (d *Draft) AddSolution(name, to string, verdicts ...result.Verdict) error {
	reason := d.WhyUnsupported(name)
	if d.hasRunScript(name) {
		reason = "it has a run script of its own, which no student's program can have"
	}
	to = PlainName(to)
	if place := d.CoursePath(course.ReferenceDir, to); d.hasPath(place) {
		reason = "another solution has become " + place
	}
	if reason != "" {
		d.Note("%s was left out: %s", name, reason)
		return nil
	}
	if verdicts != nil {
		d.Manifest.Expect[to] = Expectation{Verdicts: verdicts}
	}
	return d.CopyProgram(name, d.CoursePath(course.ReferenceDir, to))
}

// hasPath reports whether the draft has a file or a folder at a path in the course.
func (d *Draft) hasPath(place string) bool {
	for name := range d.Files {
		if name == place || strings.HasPrefix(name, place+"/") {
			return true
		}
	}
	return false
}

// AddHelper copies a generator, a validator or a referee beside the manifest. It returns its name there.
func (d *Draft) AddHelper(source, role string) (string, error) {
	if reason := d.WhyUnsupported(source); reason != "" {
		return "", fmt.Errorf("gavel cannot run its %s %s: %s", role, source, reason)
	}
	name := PlainName(path.Base(source))
	return name, d.CopyProgram(source, d.CoursePath(course.ProblemsDir, name))
}

// Crashes are the verdicts that the format counts as a run-time error.
var Crashes = []result.Verdict{result.RuntimeError, result.MemoryLimit, result.OutputLimit}

// IsHeader reports a header of C or C++.
func IsHeader(file string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx", ".h++"}, path.Ext(file))
}
