package program

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// Linting is how a linter ended, and what it printed.
type Linting struct {
	sandbox.Usage
	Output string
}

// brokenLinter matches what a tool prints when it cannot start, or does not understand its command.
var brokenLinter = regexp.MustCompile(`(?i)No module named|Traceback \(most|Exception in thread|usage:|` +
	`not found|No such file|cannot find|could not find|unable to|can't open|does not exist|permission denied|` +
	`error while loading shared|(unrecognized|unknown|invalid|unexpected) (command|option|argument)|critical error`)

// Lint runs a linter on spec's source. An error says that the tool gave no judgement.
func (b *Builder) Lint(ctx context.Context, spec Spec, linter lang.Linter) (Linting, error) {
	l := spec.Source.Language
	name := linter.Commands[l.ID][0]
	files := spec.Source.LintFiles()
	if len(files) == 0 {
		return Linting{}, fmt.Errorf("none of the student's own files is left for %s to check", name)
	}
	linted, err := b.runLinter(ctx, spec, linter, files)
	if err != nil || linted.Succeeded() {
		return linted, err
	}
	if linted.Breach != sandbox.Within {
		return linted, fmt.Errorf("%s went past its %s limit, which is a compiler's; see limits in gavel.yaml", name, linted.Breach)
	}
	if linted.Signal != 0 {
		return linted, fmt.Errorf("%s was ended by a signal (%v)", name, linted.Signal)
	}
	if !brokenLinter.MatchString(linted.Output) {
		return linted, nil
	}
	// The tool may only be quoting the source. It is broken if it says the very same of another.
	starter := lang.File{Name: path.Join(lang.LintDir, "starter"+l.Extensions[0]), Text: l.Starter}
	control, err := b.runLinter(ctx, spec, linter, []lang.File{starter})
	if err == nil && !control.Succeeded() && isSameComplaint(linted.Output, control.Output) {
		err = fmt.Errorf("%s fails whatever it is given; check the group's lint: %s",
			name, Tail(strings.TrimSpace(linted.Output), 600))
	}
	return linted, err
}

// isSameComplaint compares the first lines that tell of a broken tool.
func isSameComplaint(a, b string) bool {
	complaint := func(output string) string {
		lines := strings.Split(output, "\n")
		return lines[max(0, slices.IndexFunc(lines, brokenLinter.MatchString))]
	}
	return complaint(a) == complaint(b)
}

func (b *Builder) runLinter(ctx context.Context, spec Spec, linter lang.Linter, files []lang.File) (Linting, error) {
	command := linter.Commands[spec.Source.Language.ID]
	l := spec.Source.Language.ForLint(command)
	chain, err := b.Toolchain(ctx, l)
	if err != nil {
		return Linting{}, err
	}
	box, err := b.acquireBox(ctx, chain, "lint", nil)
	if err != nil {
		return Linting{}, err
	}
	defer box.Release()
	var seed []sandbox.File
	for _, file := range files {
		seed = append(seed, sandbox.File{Name: file.Name, Data: []byte(file.Text)})
	}
	for _, file := range linter.Files {
		seed = append(seed, sandbox.File{Name: file.Name, Data: file.Data})
	}
	usage, output, err := runCompiler(ctx, box, sandbox.Command{
		Args:   lang.LintArgs(command, chain, files),
		Env:    lang.Context{Language: l, Toolchain: chain}.Environment(box.Scratch(), false),
		Seed:   seed,
		Limits: spec.Limits.forSandbox(),
	})
	return Linting{Usage: usage, Output: text.Valid(spec.Source.RestoreLint(output))}, err
}
