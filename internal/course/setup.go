package course

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"gavel/internal/course/casedata"
	"gavel/internal/course/document"
	"gavel/internal/judging/compare"
)

func (m *manifest) readCheck(n document.Node) error {
	var aspects []casedata.Aspect
	readAspect := func(into *casedata.Aspect) document.Reader { return document.Choice(into, casedata.Aspects()...) }
	if err := document.List(&aspects, readAspect)(n); err != nil {
		return err
	}
	if len(aspects) == 0 {
		return n.Errorf("list at least one thing to check, like check: [stdout, exit]")
	}
	// One order, so that the same list always gives the same keys.
	isUnlisted := func(a casedata.Aspect) bool { return !slices.Contains(aspects, a) }
	m.Setup.Check = slices.DeleteFunc(casedata.Aspects(), isUnlisted)
	if slices.Equal(m.Setup.Check, []casedata.Aspect{casedata.Stdout}) {
		m.Setup.Check = nil
	}
	return nil
}

func (m *manifest) readIO(n document.Node) error {
	var input, output string
	if err := (document.Fields{"input": readFileName(&input), "output": readFileName(&output)}).Read(n); err != nil {
		return err
	}
	m.Setup.InputAsArgs = input == "args"
	if input == "args" || input == "stdin" {
		input = ""
	}
	if output == "stdout" {
		output = ""
	}
	m.Setup.InputFile = input
	m.Setup.OutputFile = output
	return nil
}

func (m *manifest) readPrompts(n document.Node) error {
	var choice string
	err := document.Choice(&choice, "ignore", "compare")(n)
	m.Setup.Prompts = choice == "ignore"
	return err
}

func (m *manifest) readExitStatus(n document.Node) error {
	var choice string
	err := document.Choice(&choice, "ignore", "zero")(n)
	m.Setup.IgnoresExit = choice == "ignore"
	return err
}

// readFileName reads the name of a file in a working folder.
func readFileName(into *string) document.Reader {
	return func(n document.Node) error {
		if err := document.Text(into)(n); err != nil {
			return err
		}
		*into = strings.TrimPrefix(*into, "./")
		if !fs.ValidPath(*into) || *into == "." || strings.ContainsAny(*into, "\\\x00") {
			return n.Errorf("%q is not a file in the working folder; write it like notes.txt or data/notes.txt", *into)
		}
		return nil
	}
}

func (m *manifest) hasOwnWayInAndOut() bool { return m.Function != nil || m.IsRefereed() }

// dropDefaultSetup keeps the course's check and prompts from a problem to which they cannot apply.
func (m *manifest) dropDefaultSetup(root document.Node) {
	if !m.hasOwnWayInAndOut() {
		return
	}
	if !root.Get("check").Present() {
		m.Setup.Check = nil
	}
	if !root.Get("prompts").Present() {
		m.Setup.Prompts = false
	}
}

// checkSetup refuses the keys that only make sense for a whole program on its own.
func (m *manifest) checkSetup(root document.Node) error {
	switch {
	case m.Setup.IgnoresExit && (m.hasOwnWayInAndOut() || m.Setup.Checks(casedata.Exit)):
		return root.Get("exit_status").Errorf(
			"exit_status: ignore is for a program on its own, whose check does not name exit; remove it")
	case m.hasOwnWayInAndOut() && !m.Setup.IsPlain():
		return root.Errorf("a function-style, interactive or multi-pass problem has its own way in and out; " +
			"remove check, io and prompts")
	case m.Function != nil && m.Compare.Mode.IsLoose():
		return root.Errorf("compare: %s is for what a program prints, and a function returns a value; use tokens",
			m.Compare.Mode)
	case m.Setup.OutputFile != "" && !m.Setup.Checks(casedata.Stdout):
		return root.Errorf("io's output file is checked in place of standard output; add stdout to check")
	}
	return nil
}

// readNearMiss reads one share for all slips of form, or a share for each slip that is named.
func (m *manifest) readNearMiss(n document.Node) error {
	m.NearMissCredit = map[compare.Slip]float64{}
	share := func(slips ...compare.Slip) document.Reader {
		return func(n document.Node) error {
			var credit float64
			if err := document.Amount(&credit)(n); err != nil || credit >= 1 {
				return n.Errorf("give a share of the points from 0 up to below 1, like 0.5; " +
					"for all of them, loosen compare")
			}
			for _, slip := range slips {
				m.NearMissCredit[slip] = credit
			}
			return nil
		}
	}
	if !n.IsMap() {
		return share(compare.SlipsOfForm()...)(n)
	}
	fields := document.Fields{}
	for _, slip := range compare.Slips() {
		fields[string(slip)] = share(slip)
	}
	return fields.Read(n)
}

// givenKeys are the keys of a tests entry that spell out a run.
type givenKeys struct{ args, files, stdin document.Node }

func (keys givenKeys) arePresent() bool {
	return keys.args.Present() || keys.files.Present() || keys.stdin.Present()
}

// read returns nil if the entry has none of them.
func (keys givenKeys) read() (*casedata.Input, error) {
	if !keys.arePresent() {
		return nil, nil //nolint:nilnil // Most entries have none.
	}
	given := &casedata.Input{}
	if keys.args.Present() {
		if err := readArgList(&given.Args)(keys.args); err != nil {
			return nil, err
		}
	}
	if keys.stdin.Present() {
		typed, err := keys.stdin.Text()
		if err != nil {
			return nil, err
		}
		given.Stdin = append([]byte{}, typed...)
	}
	err := keys.files.EachPair(func(pair document.Pair) error {
		var name string
		if err := readFileName(&name)(pair.Key); err != nil {
			return err
		}
		clashes := func(f casedata.File) bool {
			isNested := strings.HasPrefix(f.Name, name+"/") || strings.HasPrefix(name, f.Name+"/")
			return isNested || strings.EqualFold(f.Name, name)
		}
		if slices.ContainsFunc(given.Files, clashes) || isClutterIn("case.files", path.Base(name)) {
			return pair.Key.Errorf("%s cannot be stored beside the entry's other files on every system; "+
				"rename it", name)
		}
		data, err := pair.Value.Text()
		given.Files = append(given.Files, casedata.File{Name: name, Data: []byte(data)})
		return err
	})
	return given, err
}
