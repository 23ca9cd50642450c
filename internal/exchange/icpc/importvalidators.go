package icpc

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"

	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/judging/compare"
)

// outputValidators lists the package's programs that check output.
func (d reader) outputValidators() []string {
	programs := slices.Concat(d.List("output_validators"), d.List("output_validator"))
	// The folder output_validator is itself the program, unless it holds just one folder.
	oneFolder := len(programs) == 1 && d.IsDir(programs[0])
	if d.Exists("output_validator") && !oneFolder {
		programs = []string{"output_validator"}
	}
	// A lone file in no language, such as a template, is no program. Nor is an empty folder.
	return slices.DeleteFunc(programs, func(name string) bool {
		isStray := len(programs) > 1 && !d.IsDir(name) && d.Course.Languages.ForFile(transfer.PlainName(name)) == nil
		return isStray || d.Walk(name) == nil
	})
}

func (d reader) readOutputValidator(p *problem, args words) error {
	programs := d.outputValidators()
	asksForOwn := p.is("custom") || p.is("interactive") || p.is("multi-pass")
	impliesOwn := !p.isLegacy() && len(programs) > 0
	if !asksForOwn && !impliesOwn {
		if len(programs) > 0 {
			d.Note("%s was left out, since the package asks for the default validation", programs[0])
		}
		rules, err := defaultValidation(args)
		d.Manifest.Compare = rules
		return err
	}
	if len(programs) != 1 {
		return fmt.Errorf("it has %s, and gavel needs exactly one", text.Count(len(programs), "output validator"))
	}
	if reason := d.WhyUnsupported(programs[0]); reason != "" {
		return fmt.Errorf("gavel cannot run its output validator %s: %s", programs[0], reason)
	}
	r := &transfer.Referee{Convention: compare.ICPC}
	var name string
	if p.is("interactive") {
		name = "interactor"
		d.Manifest.Interactor = r
	} else {
		name = "checker"
		// In this format an answer file may be only a hint to the validator.
		r.SelfCheck = new(false)
		d.Manifest.Checker = r
	}
	if !d.IsDir(programs[0]) {
		name += path.Ext(transfer.PlainName(programs[0]))
	}
	r.Run = transfer.CommandLine(append([]string{name}, args...)...)
	return d.CopyProgram(programs[0], d.CoursePath(course.ProblemsDir, name))
}

// defaultValidation is the comparison that the format's default validator makes with some flags.
func defaultValidation(flags words) (*transfer.Comparison, error) {
	c := &transfer.Comparison{Mode: "tokens", IgnoreCase: true}
	for ; len(flags) > 0; flags = flags[1:] {
		switch flag := flags[0]; flag {
		case "case_sensitive":
			c.IgnoreCase = false
		case "space_change_sensitive":
			c.Mode = "exact"
		case "float_tolerance", "float_absolute_tolerance", "float_relative_tolerance":
			flags = flags[min(1, len(flags)-1):]
			tolerance, err := strconv.ParseFloat(flags[0], 64)
			if err != nil {
				return nil, fmt.Errorf("the validator flag %s needs a number", flag)
			}
			if flag != "float_relative_tolerance" {
				c.Absolute = &tolerance
			}
			if flag != "float_absolute_tolerance" {
				c.Relative = &tolerance
			}
		default:
			return nil, fmt.Errorf("the default validator has no flag %q", flag)
		}
	}
	return c, nil
}

func (d reader) readInputValidators(data *dataFolder) error {
	for _, name := range slices.Concat(d.List("input_validators"), d.List("input_format_validators")) {
		if reason := d.WhyUnsupported(name); reason != "" {
			d.Note("%s was left out: %s", name, reason)
			continue
		}
		to := transfer.PlainName(path.Join("validators", path.Base(name)))
		if err := d.CopyProgram(name, d.CoursePath(course.ProblemsDir, to)); err != nil {
			return err
		}
		if all := validatorCalls(name, to, data.cases); len(all) == 1 {
			d.Manifest.Validators = append(d.Manifest.Validators, all...)
			continue
		}
		d.Note("%s takes different arguments for different cases, "+
			"so it checks only those in groups that agree on them", name)
		for i, g := range d.Manifest.Groups {
			if own := validatorCalls(name, to, casesIn(g, data.cases)); len(own) == 1 {
				d.Manifest.Groups[i].Validators = append(g.Validators, own...)
			}
		}
	}
	return nil
}

// validatorCalls lists the different command lines with which cases call the validator name, now at the path to.
func validatorCalls(name, to string, cases []dataCase) []string {
	found := map[string]bool{}
	for _, c := range cases {
		call := append([]string{to}, c.settings.inputArgs(name)...)
		found[transfer.CommandLine(call...)] = true
	}
	return slices.Collect(maps.Keys(found))
}

func casesIn(g transfer.Group, cases []dataCase) []dataCase {
	chooser := course.Group{Patterns: g.Cases}
	return slices.DeleteFunc(slices.Clone(cases), func(c dataCase) bool { return !chooser.Holds(c.name) })
}
