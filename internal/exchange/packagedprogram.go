package exchange

import (
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
	"testing/fstest"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/report/result"
)

// plainName gives a file the extension that gavel knows its language by.
func plainName(file string) string {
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
func (d *draft) programFiles(name string) (map[string]string, error) {
	files := map[string]string{}
	for _, file := range d.walk(name) {
		inside := strings.TrimPrefix(file, name)
		isIdleScript := inside == "/"+course.BuildScript && !d.hasRunScript(name)
		if isIdleScript || !d.isText(file) {
			continue
		}
		code, err := d.peekText(file)
		if err != nil {
			return nil, err
		}
		files[inside] = code
	}
	return files, nil
}

func (d *draft) hasRunScript(program string) bool {
	return d.exists(path.Join(program, course.RunScript))
}

func (d *draft) isText(file string) bool {
	in := d.peek(file).Open()
	defer in.Close()
	start := make([]byte, 1024)
	n, _ := io.ReadFull(in, start) // Reading it whole reports any error.
	return casedata.IsText(d.course.Encoding.Decode(start[:n]))
}

var python2 = regexp.MustCompile(`\A#!.*\bpython2`)

// unsupported says why gavel cannot run one of the package's programs, or returns "".
func (d *draft) unsupported(name string) string {
	files, err := d.programFiles(name)
	if err != nil {
		return err.Error()
	}
	copied := fstest.MapFS{}
	for inside, code := range files {
		copied[plainName(name+inside)] = &fstest.MapFile{Data: []byte(code)}
	}
	source, err := d.loader().Load(copied, plainName(name))
	switch {
	case err != nil:
		return "it is in no language that the course has"
	case python2.MatchString(source.Files[0].Text):
		return "it is in Python 2"
	}
	return ""
}

// copyProgram copies a file or folder of source code to a path in the course.
func (d *draft) copyProgram(name, to string) error {
	files, err := d.programFiles(name)
	for inside, code := range files {
		d.used[name+inside] = true
		d.files[plainName(to+inside)] = content.Bytes([]byte(code))
	}
	if build := path.Join(name, course.BuildScript); d.exists(build) && !d.hasRunScript(name) {
		d.note("%s was left out; gavel builds the sources beside it in its own way", build)
	}
	return err
}

// addSolution copies an example solution to a path below reference/, if gavel can run it.
func (d *draft) addSolution(name, to string, verdicts ...result.Verdict) error {
	reason := d.unsupported(name)
	if d.hasRunScript(name) {
		reason = "it has a run script of its own, which no student's program can have"
	}
	to = plainName(to)
	if place := d.place(course.ReferenceDir, to); d.holds(place) {
		reason = "another solution has become " + place
	}
	if reason != "" {
		d.note("%s was left out: %s", name, reason)
		return nil
	}
	if verdicts != nil {
		d.manifest.Expect[to] = expected{Verdicts: verdicts}
	}
	return d.copyProgram(name, d.place(course.ReferenceDir, to))
}

// holds reports whether the draft has a file or a folder at a path in the course.
func (d *draft) holds(place string) bool {
	for name := range d.files {
		if name == place || strings.HasPrefix(name, place+"/") {
			return true
		}
	}
	return false
}

// addHelper copies a generator, a validator or a referee beside the manifest. It returns its name there.
func (d *draft) addHelper(source, role string) (string, error) {
	if reason := d.unsupported(source); reason != "" {
		return "", fmt.Errorf("gavel cannot run its %s %s: %s", role, source, reason)
	}
	name := plainName(path.Base(source))
	return name, d.copyProgram(source, d.place(course.ProblemsDir, name))
}
