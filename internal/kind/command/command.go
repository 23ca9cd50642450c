// Package command is the kind of problem whose programs are more than a filter: they take arguments or files, hold a
// dialogue at a terminal, or are held to their standard error, exit status or the files that they leave.
package command

import (
	"cmp"
	"slices"

	"gavel/internal/course/casedata"
	"gavel/internal/course/document"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
)

// Definition reads a manifest that has check, io, prompts or exit_status with other than its usual value.
var Definition = kind.Definition{
	Name: "command",
	Zero: Kind{},
	Keys: slices.Concat(
		[]string{"check", "io", "prompts", "exit_status", "near_miss"}, kind.InputKeys, kind.ProjectKeys, kind.AnswerKeys),
	Defaults: []string{"check", "prompts"},
	Read:     read,
}

// Kind implements kind.Kind.
type Kind struct {
	Setup casedata.Setup
	// Forms are those of a dialogue's results, from all cases.
	Forms    casedata.Forms `json:",omitempty"`
	referees map[runner.Role]*kind.Referee
}

// Traits implements kind.Kind.
func (k Kind) Traits() kind.Traits {
	return kind.Traits{
		Style:          "command",
		Noun:           "a problem with check, io, prompts or exit_status",
		Searchable:     true,
		Records:        true,
		HasOutputs:     k.Setup.Checks(casedata.Stdout),
		ShowsInput:     true,
		TakesArguments: true,
		Setup:          k.Setup,
		Referees:       k.referees,
	}
}

func read(m kind.Manifest) (kind.Kind, error) {
	k := Kind{referees: m.Referees}
	fields := document.Fields{"check": k.readCheck, "io": k.readIO, "prompts": k.readPrompts, "exit_status": k.readExitStatus}
	if err := cmp.Or(fields.ReadKnown(m.Defaults), fields.ReadKnown(m.Root)); err != nil || k.Setup.IsPlain() {
		return nil, err
	}
	switch {
	case k.Setup.IgnoresExit && k.Setup.Checks(casedata.Exit):
		return nil, m.Root.Get("exit_status").Errorf(
			"exit_status: ignore is for a program on its own, whose check does not name exit; remove it")
	case k.Setup.Checks(casedata.Stdout) || m.IsExport:
		return k, nil
	case k.Setup.OutputFile != "":
		return nil, m.Root.Errorf("io's output file is checked in place of standard output; add stdout to check")
	}
	for _, key := range []string{"checker", "near_miss"} {
		if n := m.Root.Get(key); n.Present() {
			return nil, n.Errorf("%s judges standard output, which is not checked; add stdout to check, or remove %[1]s", key)
		}
	}
	return k, nil
}

func (k *Kind) readCheck(n document.Node) error {
	err := casedata.ReadCheck(&k.Setup.Check)(n)
	if slices.Equal(k.Setup.Check, []casedata.Aspect{casedata.Stdout}) {
		k.Setup.Check = nil
	}
	return err
}

func (k *Kind) readIO(n document.Node) error {
	var input, output string
	if err := (document.Fields{"input": casedata.ReadFileName(&input), "output": casedata.ReadFileName(&output)}).Read(n); err != nil {
		return err
	}
	k.Setup.InputAsArgs = input == "args"
	if input == "args" || input == "stdin" {
		input = ""
	}
	if output == "stdout" {
		output = ""
	}
	k.Setup.InputFile = input
	k.Setup.OutputFile = output
	return nil
}

func (k *Kind) readPrompts(n document.Node) error {
	var choice string
	err := document.Choice(&choice, "ignore", "compare")(n)
	k.Setup.Prompts = choice == "ignore"
	return err
}

func (k *Kind) readExitStatus(n document.Node) error {
	var choice string
	err := document.Choice(&choice, "ignore", "zero")(n)
	k.Setup.IgnoresExit = choice == "ignore"
	return err
}
