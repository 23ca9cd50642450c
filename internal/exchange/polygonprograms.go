package exchange

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"gavel/internal/course"
	"gavel/internal/judging/compare"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// readPolygonPrograms copies the headers, the referees and the validators. It reports all that it cannot.
func (d *draft) readPolygonPrograms(p *polygonProblem) error {
	var errs []error
	for _, resource := range p.Resources {
		if len(resource.Assets) > 0 {
			return fmt.Errorf("%s is compiled with its solutions; add it to the manifest's include by hand, "+
				"and import the tests as a plain folder", resource.Path)
		}
		if isHeader(resource.Path) {
			err := d.copyProgram(resource.Path, d.place(course.ProblemsDir, path.Base(resource.Path)))
			errs = append(errs, err)
		}
	}
	if p.Checker != nil {
		checker, err := d.addTestlibProgram(p.Checker, "checker")
		d.manifest.Checker = checker
		errs = append(errs, err)
	}
	if p.Interactor != nil {
		interactor, err := d.addTestlibProgram(p.Interactor, "interactor")
		d.manifest.Interactor = interactor
		errs = append(errs, err)
	}
	for _, validator := range p.Validators {
		added, err := d.addTestlibProgram(&validator, "validator")
		if err != nil {
			d.note("%v, so it was left out", err)
			continue
		}
		d.manifest.Validators = append(d.manifest.Validators, added.Run)
	}
	hasOwnChecker := d.manifest.Checker != nil && !strings.HasPrefix(p.Checker.Name, "std::")
	if hasOwnChecker && d.manifest.Scoring == course.ScoreGroups {
		d.note("if the checker gives points, they count as a share of 1; " +
			"set its max_score if they are out of something else")
	}
	return errors.Join(errs...)
}

// addTestlibProgram copies a program beside the manifest, and says how to run it.
func (d *draft) addTestlibProgram(program *polygonProgram, role string) (*referee, error) {
	if program.Source.Path == "" {
		return nil, fmt.Errorf("its %s %s has no source", role, program.Name)
	}
	name, err := d.addHelper(program.Source.Path, role)
	if err != nil {
		return nil, err
	}
	return &referee{Run: commandLine(name), Convention: compare.Testlib}, nil
}

// addGeneratedTest makes an entry of tests from a command in a standard package.
func (d *draft) addGeneratedTest(name string, test polygonTest, executables []polygonProgram) error {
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
		if words[0], err = d.addHelper(source, "generator"); err != nil {
			return err
		}
		d.manifest.Tests = append(d.manifest.Tests, testEntry{Name: name, Run: commandLine(words...)})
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

// readPolygonSolutions copies the solutions. It reports all that it cannot.
func (d *draft) readPolygonSolutions(p *polygonProblem) error {
	var errs []error
	for _, s := range p.Solutions {
		errs = append(errs, d.addPolygonSolution(s))
	}
	return errors.Join(errs...)
}

func (d *draft) addPolygonSolution(s polygonProgram) error {
	source := s.Source.Path
	switch {
	case strings.HasPrefix(s.Source.Type, "python.2") || s.Source.Type == "python.pypy2":
		d.note("%s was left out: it is in Python 2", source)
	case s.Tag == "main":
		return d.addSolution(source, "solution"+path.Ext(source))
	case tagFolders[s.Tag] != "":
		return d.addSolution(source, path.Join(tagFolders[s.Tag], path.Base(source)), tagVerdicts[s.Tag]...)
	default:
		d.note("%s was left out: its tag %s is not a verdict", source, s.Tag)
	}
	return nil
}
