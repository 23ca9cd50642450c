package program

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/course/submission"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// newerCMake matches CMake's refusal of a cmake_minimum_required that an IDE has set to its own version.
var newerCMake = regexp.MustCompile(`\(cmake_minimum_required\):\s+CMake ([\d.]+) or higher is required`)

// projectFolder is the copy of a program's folder on which a problem's own build runs. It is nil without one.
func (p *Program) projectFolder() (files []sandbox.File) {
	if p.Source.Project == nil {
		return nil
	}
	for _, file := range p.files {
		if name, isOwn := strings.CutPrefix(file.Name, lang.SourceDir+"/"); isOwn {
			files = append(files, sandbox.File{Name: name, Data: file.Data})
		}
	}
	return files
}

// takeProject checks that a problem's own build has made what is to run.
func (p *Program) takeProject(made cache.Entry) error {
	p.unit.NoteBuilt(made.Names())
	target := p.Source.Project.Target()
	if target == "" {
		return nil
	}
	if !slices.Contains(made.Names(), target) {
		return &CompileError{Message: message.New("target_not_built", target)}
	}
	file, err := os.Open(made.Path(target))
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 8))
	if err == nil && !submission.IsRunnable(start) {
		return &CompileError{Message: message.New("target_not_a_program", target)}
	}
	return err
}
