package course

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gavel/internal/language"
)

// These are the scripts by which a folder in the ICPC format says how it is built and started.
const (
	BuildScript = "build"
	RunScript   = "run"
)

// withOwnScripts lets a helper's folder be built and started by its scripts, if it has one to start it.
func (p *Problem) withOwnScripts(dir string, source language.Source) (language.Source, error) {
	project := &language.Project{Build: []language.Command{{"true"}}}
	for _, name := range []string{RunScript, BuildScript} {
		data, err := fs.ReadFile(p.Course.FS, path.Join(dir, name))
		if name == RunScript && (err != nil || language.IsCompiled(data)) {
			return source, nil
		}
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return source, err
		}
		script := string(p.Course.Encoding.Decode(data))
		source.Files = slices.DeleteFunc(source.Files, func(f language.File) bool { return f.Name == name })
		source.Files = append(source.Files, language.File{Name: name, Text: script})
		command := language.Command{interpreterOf(script), name}
		if name == RunScript {
			project.Run = command
		} else {
			project.Build = []language.Command{command}
		}
	}
	loader := p.Loader(nil)
	loader.Supplied = nil
	loader.Building = language.Building{Project: project}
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
