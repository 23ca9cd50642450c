// Package testcaseac imports testcase.ac's problem folders.
package testcaseac

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/judging/compare"
)

// These follow testcase/FORMAT.en.md in testcase.ac's repository.
const (
	// Format is the name of the format in reports.
	Format        = "testcase.ac"
	metadataFile  = "metadata.yaml"
	testlibHeader = "testlib.h"
	// testlibInRepository is where that repository keeps the header, from its top.
	testlibInRepository = "third_party/testlib/" + testlibHeader
	// casesPerGenerator is gavel's choice, since the format has only the generators.
	casesPerGenerator = 20
)

type problem struct {
	Title          string `yaml:"title"`
	ExternalLink   string `yaml:"externalLink"`
	TimeLimit      int    `yaml:"timeLimitMs"`
	MemoryLimit    int    `yaml:"memoryLimitMb"`
	IsSpecialJudge bool   `yaml:"isSpecialJudge"`
	OutputOnly     bool   `yaml:"outputOnly"`
}

func (d reader) filesStarting(prefix string) []string {
	return slices.DeleteFunc(d.List("."), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// Matches reports whether the draft's package has this format.
func Matches(draft *transfer.Draft) bool {
	d := reader{draft}
	hasProgram := len(d.filesStarting("correct")) > 0 || len(d.filesStarting("generator_")) > 0
	return hasProgram && (d.Exists(metadataFile) || d.Exists("validator.cpp"))
}

// A reader fills in a draft from its package.
type reader struct{ *transfer.Draft }

// Read fills in the draft.
func Read(draft *transfer.Draft) error {
	d := reader{draft}
	var p problem
	if err := d.ReadYAML(metadataFile, &p); err != nil {
		return err
	}
	if p.IsSpecialJudge && !d.Exists("checker.cpp") {
		d.Note("it may have several right outputs (isSpecialJudge), and has no checker.cpp; " +
			"write a checker or set a tolerance before you grade by it")
	}
	m := &d.Manifest
	m.Title = p.Title
	m.Source = p.ExternalLink
	m.StressTests = !p.OutputOnly
	if p.TimeLimit > 0 {
		m.TimeLimit = transfer.Seconds(time.Duration(p.TimeLimit) * time.Millisecond)
	}
	if p.MemoryLimit > 0 {
		m.MemoryLimit = fmt.Sprint(p.MemoryLimit, "MB")
	}
	if p.OutputOnly {
		m.Tests = []transfer.TestEntry{{Name: "no-input", Stdin: new("")}}
	}
	if description, err := d.ReadText("description.md"); err == nil {
		d.SetStatement(description)
	}
	d.addFixedCases()
	d.addGenerators()
	return cmp.Or(d.addSolutions(), d.addReferees(), d.KeepBytes())
}

func (d reader) addFixedCases() {
	for _, file := range d.List(".") {
		stem, rest, hasIn := strings.Cut(file, ".in")
		isAnswer := strings.Contains(file, ".out")
		if isAnswer || !hasIn && !strings.HasPrefix(file, "testcase") {
			continue
		}
		answer := stem + ".out" + rest
		if !hasIn || !d.Exists(answer) {
			answer = ""
		}
		name := strings.TrimSuffix(stem, ".txt")
		d.AddCase(name, course.NewCase(name).Public, file, answer)
	}
}

// addSolutions takes the first that runs here for the solver, and C++ before others, which the limits are for.
func (d reader) addSolutions() error {
	correct := d.filesStarting("correct")
	runnable := slices.DeleteFunc(slices.Clone(correct), func(name string) bool { return d.WhyUnsupported(name) != "" })
	solver := cmp.Or(runnable...)
	if i := slices.IndexFunc(runnable, func(name string) bool { return path.Ext(name) == ".cpp" }); i >= 0 {
		solver = runnable[i]
	}
	if solver == "" {
		d.Note("it has no correct solution in a language of the course; write %s before you run gavel gen",
			d.CoursePath(course.ReferenceDir, "solution.*"))
	}
	var errs []error
	for _, name := range correct {
		to := path.Join("accepted", name)
		if name == solver {
			to = "solution" + path.Ext(name)
		}
		errs = append(errs, d.AddSolution(name, to))
	}
	for _, name := range d.filesStarting("rejected") {
		errs = append(errs, d.AddSolution(name, path.Join("rejected", name)))
	}
	return errors.Join(errs...)
}

func (d reader) addGenerators() {
	for _, source := range slices.Concat(d.filesStarting("generator"), d.filesStarting("singlegen")) {
		if strings.HasSuffix(source, ".out") {
			continue
		}
		program, err := d.AddHelper(source, "generator")
		if err != nil {
			d.Note("%s was left out: %s", source, d.WhyUnsupported(source))
			continue
		}
		entry := transfer.TestEntry{Name: caseNameFor(source), Run: transfer.CommandLine(program)}
		if strings.HasPrefix(source, "generator") {
			entry.Count = casesPerGenerator
			entry.Run += " " + course.SeedWord
		}
		if answer := source + ".out"; d.Exists(answer) {
			d.AddCase(entry.Name, false, "", answer)
		}
		d.Manifest.Tests = append(d.Manifest.Tests, entry)
	}
}

var notInCaseName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// caseNameFor keeps the extension, since two generators may differ only in that.
func caseNameFor(generator string) string { return notInCaseName.ReplaceAllString(generator, "-") }

func (d reader) addReferees() error {
	if d.Exists("validator.cpp") {
		validator, err := d.AddHelper("validator.cpp", "validator")
		if err != nil {
			return err
		}
		d.Manifest.Validators = []string{validator}
	}
	if d.Exists("checker.cpp") {
		checker, err := d.AddHelper("checker.cpp", "checker")
		if err != nil {
			return err
		}
		d.Manifest.Checker = &transfer.Referee{Run: checker, Convention: compare.Testlib}
	}
	d.findTestlib()
	return nil
}

// findTestlib looks for the header, which the format's programs use and its folders do not hold.
func (d reader) findTestlib() {
	if _, err := fs.Stat(d.Course.FS, path.Join(course.HeadersDir, testlibHeader)); err == nil {
		return
	}
	to := d.CoursePath(course.ProblemsDir, testlibHeader)
	if d.Exists(testlibHeader) {
		d.Files[to] = d.Source(testlibHeader)
		return
	}
	for dir := d.Origin; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		header := filepath.Join(dir, testlibInRepository)
		if _, err := os.Stat(header); err == nil {
			d.Files[to] = content.File(header)
			d.Note("%s was copied from %s; with one in %s/, all problems share it", testlibHeader, header,
				course.HeadersDir)
			return
		}
	}
	d.Note("its programs need %s; copy %s from testcase.ac's repository to %s/ in the course",
		testlibHeader, testlibInRepository, course.HeadersDir)
}
