package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/compare"
	"gavel/internal/report/result"
)

const (
	vplFormat = "VPL"
	vplFile   = "vpl_evaluate.cases"
	// vplPoints is what VPL's evaluator grades out of, unless Moodle tells it otherwise.
	vplPoints result.Points = 10
	// vplNoOutput matches nothing, since no output starts after a word.
	vplNoOutput = "/only the exit status counts^/\n"
)

// vplSuffix marks a file as VPL's cases. Notepad adds .txt unseen.
var vplSuffix = regexp.MustCompile(`(?i)([-_. ]*vpl_evaluate)?\.cases(\.txt)?$`)

// vplStem is a file's name less that suffix, or its folder's if that leaves nothing.
func vplStem(name string) (stem string, isVPL bool) {
	stem = vplSuffix.ReplaceAllString(filepath.Base(name), "")
	return cmp.Or(stem, filepath.Base(filepath.Dir(name))), vplSuffix.MatchString(name)
}

// A loneVPLFile is a package that holds only the file at this path.
type loneVPLFile string

func (f loneVPLFile) Open(name string) (fs.File, error) {
	if name != vplFile {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return os.Open(string(f))
}

func (loneVPLFile) Close() error { return nil }

// readVPL reads the cases that a student with the draft's variation gets.
func (d *draft) readVPL() error {
	if err := d.checkVPLScripts(); err != nil {
		return err
	}
	written, err := d.readText(vplFile)
	if err != nil {
		return err
	}
	all, remarks, err := parseVPL(written)
	if err != nil {
		return err
	}
	d.notes = append(d.notes, remarks...)
	cases, err := d.chooseVariation(all, strings.ToLower(d.variation))
	if err != nil {
		return err
	}
	d.manifest.Compare = &comparison{Mode: string(compare.VPL)}
	d.manifest.ExitStatus = "ignore"
	d.manifest.Points = new(vplPoints)
	d.manifest.Scoring = course.ScoreDeductions
	d.manifest.Deductions = map[string]string{}
	d.note("Moodle keeps the maximum grade and the description apart from the cases; "+
		"it is worth %v until you change points in the manifest", vplPoints)
	d.note("VPL takes standard error for a part of the output, and gavel does not")
	for i, c := range cases {
		if err := c.check(); err != nil {
			return err
		}
		d.addVPLCase(c.name(i+1), c)
	}
	return nil
}

// checkVPLScripts looks at the scripts that take the place of VPL's own, unless they are empty.
func (d *draft) checkVPLScripts() error {
	const evaluate, run = "vpl_evaluate.sh", "vpl_run.sh"
	isWritten := func(name string) bool {
		script, err := d.peekText(name)
		return !errors.Is(err, fs.ErrNotExist) && (err != nil || strings.TrimSpace(script) != "")
	}
	if isWritten(evaluate) {
		return fault.In(evaluate).Errorf("this script decides the grade in VPL, and gavel cannot run it; "+
			"if the cases alone are to decide, import %s itself", vplFile)
	}
	if isWritten(run) {
		d.note("%s was left out; if it builds in a way of its own, say so with flags, include or build", run)
	}
	return nil
}

func (d *draft) chooseVariation(all []vplCase, variation string) ([]vplCase, error) {
	var chosen []vplCase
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
		return nil, vplLine(first).Errorf("this case is for one variation, and a problem is the same for all students; "+
			"import each of %s with --variation and an --id of its own", text.List(variations))
	case variation != "" && variations == nil:
		return nil, errNoVariations
	case variation != "" && !slices.Contains(variations, variation):
		return nil, fmt.Errorf("no case is for the variation %s; %s", variation, text.Suggest(variation, variations))
	case len(chosen) < len(all):
		d.note("left out, as for other variations: %s", text.Count(len(all)-len(chosen), "case"))
	}
	return chosen, nil
}

var errNoVariations = errors.New("it has no variations; remove --variation")

// name makes a sample of each case that VPL would show to a student who fails it.
func (c vplCase) name(number int) string {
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

func (d *draft) addVPLCase(name string, c vplCase) {
	d.cases[name] = packagedCase{isWritten: true}
	parts := course.SplitInput(casedata.Input{Args: c.args, Stdin: append([]byte{}, c.input...)})
	add := func(slot course.Slot, data string) {
		parts = append(parts, course.Part{Slot: slot, Data: content.Bytes([]byte(data))})
	}
	if len(c.outputs) == 0 {
		add(course.Slot{Role: course.Stdout}, vplNoOutput)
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
		add(course.Slot{Role: course.AlternativeExit}, fmt.Sprintln(*c.exit))
	}
	for _, part := range parts {
		d.files[d.place(course.CasesDir, part.FileName(name))] = part.Data
	}
	if c.reduction != "" {
		d.manifest.Deductions[name] = c.reduction
	}
	if c.failMessage != "" {
		d.note("%s is secret, and its fail message was left out: %s", name, c.failMessage)
	}
}
