// Package vpl imports the cases of Moodle's Virtual Programming Lab.
package vpl

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/exchange/transfer"
	"gavel/internal/judging/compare"
	"gavel/internal/report/result"
)

const (
	// Format is the name of the format in reports.
	Format    = "VPL"
	casesFile = "vpl_evaluate.cases"
	// defaultPoints is what VPL's evaluator grades out of, unless Moodle tells it otherwise.
	defaultPoints result.Points = 10
	// noOutput matches nothing, since no output starts after a word.
	noOutput = "/only the exit status counts^/\n"
)

// casesSuffix marks a file as VPL's cases. Notepad adds .txt unseen.
var casesSuffix = regexp.MustCompile(`(?i)([-_. ]*vpl_evaluate)?\.cases(\.txt)?$`)

// Stem is a file's name less that suffix, or its folder's if that leaves nothing.
func Stem(name string) (stem string, isVPL bool) {
	stem = casesSuffix.ReplaceAllString(filepath.Base(name), "")
	return cmp.Or(stem, filepath.Base(filepath.Dir(name))), casesSuffix.MatchString(name)
}

// A LoneFile is a package that holds only the file at this path.
type LoneFile string

// Open gives the file under its standard name.
func (f LoneFile) Open(name string) (fs.File, error) {
	if name != casesFile {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return os.Open(string(f))
}

// Close does nothing, since the package holds nothing open.
func (LoneFile) Close() error { return nil }

// A reader fills in a draft from its package.
type reader struct{ *transfer.Draft }

// Matches reports whether the draft's package has this format.
func Matches(d *transfer.Draft) bool { return d.Exists(casesFile) }

// Read reads the cases that a student with the draft's variation gets.
func Read(draft *transfer.Draft) error {
	d := reader{draft}
	if err := d.checkScripts(); err != nil {
		return err
	}
	written, err := d.ReadText(casesFile)
	if err != nil {
		return err
	}
	all, remarks, err := parse(written)
	if err != nil {
		return err
	}
	d.Notes = append(d.Notes, remarks...)
	cases, err := d.chooseVariation(all, strings.ToLower(d.Variation))
	if err != nil {
		return err
	}
	d.Manifest.Compare = &transfer.Comparison{Mode: string(compare.VPL)}
	d.Manifest.ExitStatus = "ignore"
	d.Manifest.Points = new(defaultPoints)
	d.Manifest.Scoring = course.ScoreDeductions
	d.Manifest.Deductions = map[string]string{}
	d.Note("Moodle keeps the maximum grade and the description apart from the cases; "+
		"it is worth %v until you change points in the manifest", defaultPoints)
	d.Note("VPL takes standard error for a part of the output, and gavel does not")
	for i, c := range cases {
		if err := c.check(); err != nil {
			return err
		}
		d.writeCase(c.name(i+1), c)
	}
	limits := map[time.Duration]bool{}
	for _, c := range cases {
		limits[c.timeLimit] = true
	}
	if longest := slices.Max(append(slices.Collect(maps.Keys(limits)), 0)); longest > 0 && !limits[0] {
		d.Manifest.TimeLimit = transfer.Seconds(longest)
	}
	if len(limits) > 1 {
		d.Note("the cases have different time limits, and gavel has one for all; check time_limit in the manifest")
	}
	return nil
}

// checkScripts looks at the scripts that take the place of VPL's own, unless they are empty.
func (d reader) checkScripts() error {
	const evaluate, run = "vpl_evaluate.sh", "vpl_run.sh"
	isWritten := func(name string) bool {
		script, err := d.PeekText(name)
		return !errors.Is(err, fs.ErrNotExist) && (err != nil || strings.TrimSpace(script) != "")
	}
	if isWritten(evaluate) {
		return fault.In(evaluate).Errorf("this script decides the grade in VPL, and gavel cannot run it; "+
			"if the cases alone are to decide, import %s itself", casesFile)
	}
	if isWritten(run) {
		d.Note("%s was left out; if it builds in a way of its own, say so with flags, include or build", run)
	}
	return nil
}

func (d reader) chooseVariation(all []testCase, variation string) ([]testCase, error) {
	var chosen []testCase
	var variations []string
	first := 0
	for _, c := range all {
		if c.variation == "" || c.variation == variation {
			chosen = append(chosen, c)
		}
		if c.variation != "" && !slices.Contains(variations, c.variation) {
			variations = append(variations, c.variation)
			first = cmp.Or(first, c.line)
		}
	}
	switch {
	case variation == "" && variations != nil:
		return nil, atLine(first).Errorf("this case is for one variation, and a problem is the same for all students; "+
			"import each of %s with --variation and an --id of its own", text.List(variations))
	case variation != "" && variations == nil:
		return nil, ErrNoVariations
	case variation != "" && !slices.Contains(variations, variation):
		return nil, fmt.Errorf("no case is for the variation %s; %s", variation, text.Suggest(variation, variations))
	case len(chosen) < len(all):
		d.Note("left out, as for other variations: %s", text.Count(len(all)-len(chosen), "case"))
	}
	return chosen, nil
}

// ErrNoVariations refuses --variation for a package that has none.
var ErrNoVariations = errors.New("it has no variations; remove --variation")

// name makes a sample of each case that VPL would show to a student who fails it.
func (c testCase) name(number int) string {
	const longest = 40
	kind := "sample"
	if c.failMessage != "" {
		kind = "secret"
	}
	separates := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(c.description)), separates)
	title := []rune(strings.Join(words, "-"))
	return strings.TrimRight(fmt.Sprintf("%s-%d-%s", kind, number, string(title[:min(len(title), longest)])), "-")
}

func (d reader) writeCase(name string, c testCase) {
	d.Cases[name] = transfer.Case{IsWritten: true}
	in, exitRole := casedata.Input{Args: c.args, Stdin: append([]byte{}, c.input...)}, course.AlternativeExit
	if c.needsExit {
		in.Own.Check, exitRole = []casedata.Aspect{casedata.Stdout, casedata.Exit}, course.ExitStatus
	}
	parts := course.SplitInput(in)
	add := func(slot course.Slot, data string) {
		parts = append(parts, course.Part{Slot: slot, Data: content.Text(data)})
	}
	if len(c.outputs) == 0 {
		add(course.Slot{Role: course.Stdout}, noOutput)
	}
	for i, output := range c.outputs {
		slot := course.Slot{Role: course.Alternative}
		if i == 0 {
			slot.Role = course.Stdout
		} else if i > 1 {
			slot.Name = strconv.Itoa(i)
		}
		// Blanks around an output mean nothing in any of its kinds.
		add(slot, strings.Trim(output.text, " \t\n")+"\n")
	}
	if c.exit != nil {
		add(course.Slot{Role: exitRole}, fmt.Sprintln(*c.exit))
	}
	for _, part := range parts {
		d.Files[d.CoursePath(course.CasesDir, part.FileName(name))] = part.Data
	}
	if c.reduction != "" {
		d.Manifest.Deductions[name] = c.reduction
	}
	if c.failMessage != "" {
		d.Note("%s is secret, and its fail message was left out: %s", name, c.failMessage)
	}
}
