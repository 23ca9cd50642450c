package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/compare"
	"gavel/internal/course"
	"gavel/internal/language"
	"gavel/internal/plan"
)

func (x *export) addValidation() error {
	p := x.problem
	if p.Scoring == course.ScoreDeductions {
		return errors.New("the format adds points up, so it cannot hold scoring: deductions; score by cases or groups")
	}
	if p.Setup.IgnoresExit {
		return errors.New("other judges fail any exit status but 0; remove exit_status")
	}
	if !p.Setup.IsPlain() {
		return errors.New("an ICPC package has standard input and output only, so it cannot hold check, io or prompts")
	}
	if len(p.NearMissCredit) > 0 {
		x.note("other judges give a near miss no points")
	}
	dir := "output_validator"
	if x.legacy {
		dir = "output_validators/validator"
	}
	plan, err := plan.WithoutCases(p, plan.Selection{})
	if err != nil {
		return err
	}
	check := plan.Job("", language.Source{}).Check
	r := cmp.Or(check.Interactor, check.Checker)
	if r == nil {
		if p.Compare.Mode.IsLoose() {
			return fmt.Errorf("other judges have no comparison like compare: %s; "+
				"write a checker, and export that", p.Compare.Mode)
		}
		x.addComparison(dir)
		return nil
	}
	x.custom = true
	x.args = r.Args
	files := slices.Clone(r.Program.Source.Files)
	if r.Convention == compare.Testlib {
		isCPP := r.Program.Source.Language.Dialect == language.CPP
		isAlone := check.Interactor == nil || check.Checker == nil
		if !isCPP || !isAlone || len(r.Args) > 0 {
			return errors.New("of testlib programs, only a lone checker or interactor in C++, with no arguments, " +
				"can be made an ICPC validator")
		}
		files[0].Name = "testlib_program.h"
		files = append(files, testlibAdapter(check.Interactor != nil))
		x.note("the testlib program is wrapped as an ICPC validator; " +
			"an answer that it gives partial points is simply wrong there")
	} else if slices.ContainsFunc(files, mentionsScoreFile) {
		x.note("other systems take score.txt as a case's points, not as a share of max_score; " +
			"write score_multiplier.txt to be the same everywhere")
	}
	x.addSource(dir, files)
	return nil
}

func testlibAdapter(interactive bool) language.File {
	output := "/dev/stdin"
	if interactive {
		output = "/dev/null"
	}
	return ownProgram("testlib_adapter.cpp", "OUTPUT_PATH", output)
}

func mentionsScoreFile(f language.File) bool { return strings.Contains(f.Text, "score.txt") }

func (x *export) addComparison(dir string) {
	rules := x.problem.Compare
	if !rules.IgnoreCase {
		x.args = append(x.args, "case_sensitive")
	}
	if rules.Numbers {
		number := func(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }
		x.args = append(x.args, "float_absolute_tolerance", number(rules.Absolute))
		x.args = append(x.args, "float_relative_tolerance", number(rules.Relative))
	}
	switch rules.Mode {
	case compare.Exact:
		x.args = append(x.args, "space_change_sensitive")
	case compare.Lines, compare.Unordered:
		x.custom = true
		x.args = append(x.args, string(rules.Mode))
		x.addSource(dir, []language.File{ownProgram("compare_lines.py")})
	default:
	}
}
