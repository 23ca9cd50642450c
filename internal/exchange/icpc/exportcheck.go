package icpc

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/exchange/transfer"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
	"gavel/internal/lang"
)

func (x *export) addValidation() error {
	p := x.problem
	if len(p.NearMissCredit) > 0 {
		x.Note("other judges give a near miss no points")
	}
	dir := "output_validator"
	if x.legacy {
		dir = "output_validators/validator"
	}
	plan, err := plan.WithoutCases(p, plan.Selection{})
	if err != nil {
		return err
	}
	referees := plan.Job("", lang.Source{}).Check.Referees
	r := cmp.Or(referees[runner.Interactor], referees[runner.Checker])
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
	files, err := x.inOneFolder(r.Program.Source)
	if err != nil {
		return err
	}
	if r.Convention == compare.Testlib {
		hasTestlib := r.Program.Source.Language.Traits().HasTestlib
		isAlone := len(referees) == 1
		if !hasTestlib || !isAlone || len(r.Args) > 0 {
			return errors.New("of testlib programs, only a lone checker or interactor in C++, with no arguments, " +
				"can be made an ICPC validator")
		}
		files[0].Name = "testlib_program.h"
		files = append(files, testlibAdapter(p.Traits.Converses))
		x.Note("the testlib program is wrapped as an ICPC validator; " +
			"an answer that it gives partial points is simply wrong there")
	} else {
		x.noteScores(r)
	}
	transfer.AddFiles(x.files, dir, files)
	return nil
}

func testlibAdapter(interactive bool) lang.File {
	output := "/dev/stdin"
	if interactive {
		output = "/dev/null"
	}
	return ownProgram("testlib_adapter.cpp", "OUTPUT_PATH", output)
}

func (x *export) givesPoints() bool {
	return slices.ContainsFunc(x.problem.Referees(), func(r *kind.Referee) bool { return r.GivesPoints })
}

// noteScores warns where the scores of an ICPC referee would mean something else.
func (x *export) noteScores(r *runner.Referee) {
	mentions := func(name string) bool {
		has := func(f lang.File) bool { return strings.Contains(f.Text, name) }
		return slices.ContainsFunc(r.Program.Source.Files, has)
	}
	switch {
	case !x.scored && (r.GivesPoints || mentions("score.txt") || mentions("score_multiplier.txt")):
		x.Note("if the referee gives an answer part of the score, other systems accept it, and gavel does not")
	case !r.GivesPoints && mentions("score.txt"):
		x.Note("other systems take score.txt as a case's points, not as a share of max_score; " +
			"write score_multiplier.txt to be the same everywhere")
	}
}

var includedPath = regexp.MustCompile(`(?m)^(\s*#\s*include\s*)["<]([^">\n]+)[">]`)

// inOneFolder gives a referee's files as DOMjudge unpacks them, without their folders.
func (x *export) inOneFolder(source lang.Source) ([]lang.File, error) {
	files := slices.Clone(source.Files)
	isC := source.Language.Traits().HasHeaders
	taken := map[string]bool{}
	for i, file := range files {
		name := path.Base(file.Name)
		switch {
		case file.IsData:
			x.Note("the referee's data file %s lies beside it, but other systems run it in another folder; "+
				"put the data in its source", file.Name)
		case isC && taken[name]:
			return nil, fmt.Errorf("its referee has two files called %s, and a judge keeps them in one folder; "+
				"rename one", name)
		case isC:
			taken[name] = true
			files[i].Name = name
		case name != file.Name:
			x.Note("DOMjudge drops the folders within a referee, so it may not find %s", file.Name)
		}
	}
	for i, file := range files {
		text := includedPath.ReplaceAllStringFunc(file.Text, func(line string) string {
			m := includedPath.FindStringSubmatch(line)
			if name := path.Base(m[2]); taken[name] {
				return m[1] + `"` + name + `"`
			}
			return line
		})
		if text != file.Text {
			files[i] = lang.File{Name: file.Name, Text: text}
		}
	}
	return files, nil
}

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
		transfer.AddFiles(x.files, dir, []lang.File{ownProgram("compare_lines.py")})
	default:
	}
}
