package polygon

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/judging/compare"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// readPrograms copies the headers, the referees and the validators. It reports all that it cannot.
func (d reader) readPrograms(p *problem) error {
	var errs []error
	for _, resource := range p.Resources {
		if len(resource.Assets) > 0 {
			return fmt.Errorf("%s is compiled with its solutions; add it to the manifest's include by hand, "+
				"and import the tests as a plain folder", resource.Path)
		}
		if transfer.IsHeader(resource.Path) {
			err := d.CopyProgram(resource.Path, d.CoursePath(course.ProblemsDir, path.Base(resource.Path)))
			errs = append(errs, err)
		}
	}
	if p.Checker != nil {
		checker, err := d.addTestlibProgram(p.Checker, "checker")
		d.Manifest.Checker = checker
		errs = append(errs, err)
	}
	if p.Interactor != nil {
		interactor, err := d.addTestlibProgram(p.Interactor, "interactor")
		d.Manifest.Interactor = interactor
		errs = append(errs, err)
	}
	for _, validator := range p.Validators {
		added, err := d.addTestlibProgram(&validator, "validator")
		if err != nil {
			d.Note("%v, so it was left out", err)
			continue
		}
		d.Manifest.Validators = append(d.Manifest.Validators, added.Run)
	}
	hasOwnChecker := d.Manifest.Checker != nil && !strings.HasPrefix(p.Checker.Name, "std::")
	if hasOwnChecker && d.Manifest.Scoring == course.ScoreGroups {
		d.Note("if the checker gives points, they count as a share of 1; " +
			"set its max_score if they are out of something else")
	}
	return errors.Join(errs...)
}

// addTestlibProgram copies a program beside the manifest, and says how to run it.
func (d reader) addTestlibProgram(program *asset, role string) (*transfer.Referee, error) {
	if program.Source.Path == "" {
		return nil, fmt.Errorf("its %s %s has no source", role, program.Name)
	}
	name, err := d.AddHelper(program.Source.Path, role)
	if err != nil {
		return nil, err
	}
	return &transfer.Referee{Run: transfer.CommandLine(name), Convention: compare.Testlib}, nil
}

// addGeneratedTest makes an entry of tests from a command in a standard package.
func (d reader) addGeneratedTest(name string, test testCase, executables []asset) error {
	words, err := lang.SplitCommand(test.Command)
	if err != nil || len(words) == 0 {
		return errors.New("no command makes it")
	}
	if test.FromFile != "" {
		return fmt.Errorf("%s writes several tests at once, which gavel cannot run", words[0])
	}
	for _, executable := range executables {
		source := executable.Source.Path
		if strings.TrimSuffix(path.Base(source), path.Ext(source)) != words[0] {
			continue
		}
		if words[0], err = d.AddHelper(source, "generator"); err != nil {
			return err
		}
		d.Manifest.Tests = append(d.Manifest.Tests, transfer.TestEntry{Name: name, Run: transfer.CommandLine(words...)})
		return nil
	}
	return fmt.Errorf("the package has no generator %s", words[0])
}

// tagFolders maps a solution's tag to its folder below reference/.
var tagFolders = map[string]string{
	"accepted":              "accepted",
	"wrong-answer":          "wrong_answer",
	"presentation-error":    "wrong_answer",
	"rejected":              "rejected",
	"time-limit-exceeded":   "time_limit_exceeded",
	"memory-limit-exceeded": "memory_limit_exceeded",

	"time-limit-exceeded-or-accepted":              "time_limit_exceeded",
	"time-limit-exceeded-or-memory-limit-exceeded": "time_limit_exceeded",
}

// tagVerdicts holds the verdicts of the tags that allow more than their folder says.
var tagVerdicts = map[string][]result.Verdict{
	"time-limit-exceeded-or-accepted":              {result.TimeLimit, result.Accepted},
	"time-limit-exceeded-or-memory-limit-exceeded": {result.TimeLimit, result.MemoryLimit},
}

func (d reader) addTaggedSolution(s asset) error {
	source := s.Source.Path
	switch {
	case strings.HasPrefix(s.Source.Type, "python.2") || s.Source.Type == "python.pypy2":
		d.Note("%s was left out: it is in Python 2", source)
	case s.Tag == "main":
		return d.AddSolution(source, "solution"+path.Ext(source))
	case tagFolders[s.Tag] != "":
		return d.AddSolution(source, path.Join(tagFolders[s.Tag], path.Base(source)), tagVerdicts[s.Tag]...)
	default:
		d.Note("%s was left out: its tag %s is not a verdict", source, s.Tag)
	}
	return nil
}
