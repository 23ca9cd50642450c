package icpc

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"gavel/internal/course"
	"gavel/internal/course/casedata"
)

// dataSettings is a testdata.yaml, a test_group.yaml or a case's own YAML file.
type dataSettings struct {
	// The legacy version's keys, which a folder passes on to those inside it.
	OnReject    string    `yaml:"on_reject"`
	Grading     string    `yaml:"grading"`
	GraderFlags words     `yaml:"grader_flags"`
	AcceptScore *float64  `yaml:"accept_score"`
	RejectScore float64   `yaml:"reject_score"`
	Range       words     `yaml:"range"`
	InputFlags  yaml.Node `yaml:"input_validator_flags"`
	OutputFlags words     `yaml:"output_validator_flags"`

	Args       words     `yaml:"args"`
	InputArgs  yaml.Node `yaml:"input_validator_args"`
	OutputArgs words     `yaml:"output_validator_args"`

	groupSettings `yaml:",inline"`
}

// groupSettings are the 2025-09 version's keys that hold for one folder alone.
type groupSettings struct {
	MaxScore    string `yaml:"max_score"`
	Aggregation string `yaml:"score_aggregation"`
	RequirePass words  `yaml:"require_pass"`
	// Draft is how the drafts of that version said the same.
	Draft struct{ Score, Aggregation string } `yaml:"scoring"`
}

// inputArgs are the arguments for the input validator at a path.
func (s *dataSettings) inputArgs(validator string) words {
	return slices.Concat(argsFor(validator, s.InputFlags), argsFor(validator, s.InputArgs))
}

// argsFor reads arguments that are given for every validator alike, or for each by its name.
func argsFor(validator string, n yaml.Node) words {
	var args words
	var byName map[string]words
	if n.Kind == yaml.MappingNode && n.Decode(&byName) == nil {
		name := path.Base(validator)
		stem := strings.TrimSuffix(name, path.Ext(name))
		for _, key := range slices.Compact([]string{name, stem, "flags"}) {
			args = append(args, byName[key]...)
		}
		return args
	}
	if n.Kind == 0 || n.Decode(&args) != nil {
		return nil
	}
	return args
}

// A dataFolder is a folder below data/, with all the cases inside it.
type dataFolder struct {
	name     string
	settings dataSettings
	// hasSettings says that it has a settings file of its own.
	hasSettings bool
	// direct is how many cases lie in it and not deeper.
	direct  int
	cases   []dataCase
	folders []*dataFolder
}

type dataCase struct {
	name     string
	settings dataSettings
}

func (d reader) readFolder(dir string, inherited dataSettings, interactive bool) (*dataFolder, error) {
	f := &dataFolder{name: strings.TrimPrefix(dir, "data/"), settings: inherited}
	f.settings.groupSettings = groupSettings{}
	if inherited.AcceptScore != nil {
		f.settings.AcceptScore = new(*inherited.AcceptScore)
	}
	for _, file := range []string{dir + "/testdata.yaml", dir + "/test_group.yaml"} {
		if d.Exists(file) {
			f.hasSettings = true
		}
		if err := d.ReadYAML(file, &f.settings); err != nil {
			return nil, err
		}
	}
	for _, entry := range d.List(dir) {
		holdsCases := dir != "data" || entry == "data/sample" || entry == "data/secret"
		switch {
		case path.Ext(entry) == ".files": // Its case takes it.
		case d.IsDir(entry) && holdsCases:
			inner, err := d.readFolder(entry, f.settings, interactive)
			if err != nil {
				return nil, err
			}
			f.folders = append(f.folders, inner)
			f.cases = append(f.cases, inner.cases...)
		case path.Ext(entry) == ".in" && dir != "data":
			c, err := d.readCase(entry, f.settings, interactive)
			if err != nil {
				return nil, err
			}
			f.cases = append(f.cases, c)
			f.direct++
		case path.Ext(entry) == ".interaction":
			d.Used[entry] = true
			d.Note("the sample interactions were left out; put them in the statement")
		}
	}
	return f, nil
}

// readCase adds the case of an input file. Only in an interactive problem may it have no answer.
func (d reader) readCase(input string, inherited dataSettings, interactive bool) (dataCase, error) {
	stem := strings.TrimSuffix(input, ".in")
	c := dataCase{settings: inherited}
	if err := d.ReadYAML(stem+".yaml", &c.settings); err != nil {
		return dataCase{}, err
	}
	answer := stem + ".ans"
	if !d.Exists(answer) {
		if !interactive {
			return dataCase{}, fmt.Errorf("%s has no %s", input, path.Base(answer))
		}
		answer = ""
	}
	public := strings.HasPrefix(stem, "data/sample/")
	c.name = strings.TrimPrefix(stem, "data/")
	d.AddCase(c.name, public, input, answer)
	return c, d.addArgsAndFiles(c, stem+".files")
}

// addArgsAndFiles carries over what a case has beside its two streams.
func (d reader) addArgsAndFiles(c dataCase, folder string) error {
	files := d.Walk(folder)
	if d.Manifest.Passes > 0 && (len(c.settings.Args) > 0 || files != nil) {
		return fmt.Errorf("case %s has arguments or files, which gavel cannot give in a multi-pass problem", c.name)
	}
	for _, part := range course.SplitInput(casedata.Input{Args: c.settings.Args}) {
		d.Files[d.CoursePath(course.CasesDir, part.FileName(c.name))] = part.Data
	}
	for _, file := range files {
		slot := course.Slot{Role: course.StartFile, Name: strings.TrimPrefix(file, folder+"/")}
		d.Files[d.CoursePath(course.CasesDir, slot.FileName(c.name))] = d.Source(file)
	}
	return nil
}

func compareDataCases(a, b dataCase) int {
	return course.CompareCases(course.NewCase(a.name), course.NewCase(b.name))
}

func (d reader) readData(p *problem) error {
	data, err := d.readFolder("data", dataSettings{}, p.is("interactive") || p.is("multi-pass"))
	if err != nil || len(data.cases) == 0 {
		return err
	}
	outputArgs := func(c dataCase) words {
		return slices.Concat(p.ValidatorFlags, c.settings.OutputFlags, c.settings.OutputArgs)
	}
	for _, c := range data.cases {
		if !slices.Equal(outputArgs(c), outputArgs(data.cases[0])) {
			return fmt.Errorf("case %s has arguments of its own for the output validator, "+
				"which gavel cannot give it", c.name)
		}
	}
	if !slices.IsSortedFunc(data.cases, compareDataCases) {
		d.Note("gavel runs cases in natural order (2 before 10), so another case may be the first to fail")
	}
	if err := d.readOutputValidator(p, outputArgs(data.cases[0])); err != nil {
		return err
	}
	if p.is("scoring") {
		if err := d.readGroups(p, data); err != nil {
			return fmt.Errorf("gavel cannot score it as the package does: %w", err)
		}
	}
	validatorsErr := d.readInputValidators(data)
	bytesErr := d.KeepBytes()
	return errors.Join(validatorsErr, bytesErr)
}
