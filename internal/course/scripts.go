package course

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gavel/internal/course/submission"
	"gavel/internal/lang"
)

// These are the scripts by which a folder in the ICPC format says how it is built and started.
const (
	BuildScript = "build"
	RunScript   = "run"
)

// withOwnScripts lets a helper's folder be built and started by its scripts, if it has one to start it.
func (programs Programs) withOwnScripts(dir string, source lang.Source) (lang.Source, error) {
	project := &lang.Project{Build: []lang.Command{{"true"}}}
	for _, name := range []string{RunScript, BuildScript} {
		data, err := fs.ReadFile(programs.problem.Course.FS, path.Join(dir, name))
		if name == RunScript && (err != nil || submission.IsCompiled(data)) {
			return source, nil
		}
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			data, _, err = programs.problem.Loader(nil).Decode(name, data)
		}
		if err != nil {
			return source, err
		}
		script := string(data)
		source.Files = slices.DeleteFunc(source.Files, func(f lang.File) bool { return f.Name == name })
		source.Files = append(source.Files, lang.File{Name: name, Text: script})
		command := lang.Command{interpreterOf(script), name}
		if name == RunScript {
			project.Run = command
		} else {
			project.Build = []lang.Command{command}
		}
	}
	loader := programs.problem.Loader(nil)
	loader.Supplied = nil
	loader.Building = lang.Building{Project: project}
	return loader.Complete(source), nil
}

// interpreterOf reads a first line such as #!/usr/bin/env bash.
func interpreterOf(script string) string {
	first, _, _ := strings.Cut(script, "\n")
	line, isNamed := strings.CutPrefix(first, "#!")
	for word := range strings.FieldsSeq(line) {
		if program := path.Base(word); isNamed && program != "env" && !strings.HasPrefix(program, "-") {
			return program
		}
	}
	return "sh"
}
