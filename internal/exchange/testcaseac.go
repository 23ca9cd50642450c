package exchange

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
	"gavel/internal/judging/compare"
)

// These follow testcase/FORMAT.en.md in testcase.ac's repository.
const (
	testcaseACFormat   = "testcase.ac"
	testcaseACMetadata = "metadata.yaml"
	testlibHeader      = "testlib.h"
	// testlibInRepository is where that repository keeps the header, from its top.
	testlibInRepository = "third_party/testlib/" + testlibHeader
	// casesPerGenerator is gavel's choice, since the format has only the generators.
	casesPerGenerator = 20
)

type testcaseACProblem struct {
	Title          string `yaml:"title"`
	ExternalLink   string `yaml:"externalLink"`
	TimeLimit      int    `yaml:"timeLimitMs"`
	MemoryLimit    int    `yaml:"memoryLimitMb"`
	IsSpecialJudge bool   `yaml:"isSpecialJudge"`
	OutputOnly     bool   `yaml:"outputOnly"`
}

func (d *draft) filesStarting(prefix string) []string {
	return slices.DeleteFunc(d.list("."), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

func (d *draft) isTestcaseAC() bool {
	hasProgram := len(d.filesStarting("correct")) > 0 || len(d.filesStarting("generator_")) > 0
	return hasProgram && (d.exists(testcaseACMetadata) || d.exists("validator.cpp"))
}

func (d *draft) readTestcaseAC() error {
	var p testcaseACProblem
	if err := d.readYAML(testcaseACMetadata, &p); err != nil {
		return err
	}
	if p.IsSpecialJudge && !d.exists("checker.cpp") {
		d.note("it may have several right outputs (isSpecialJudge), and has no checker.cpp; " +
			"write a checker or set a tolerance before you grade by it")
	}
	m := &d.manifest
	m.Title = p.Title
	m.Source = p.ExternalLink
	m.StressTests = !p.OutputOnly
	if p.TimeLimit > 0 {
		m.TimeLimit = seconds(time.Duration(p.TimeLimit) * time.Millisecond)
	}
	if p.MemoryLimit > 0 {
		m.MemoryLimit = fmt.Sprint(p.MemoryLimit, "MB")
	}
	if p.OutputOnly {
		m.Tests = []testEntry{{Name: "no-input", Stdin: new("")}}
	}
	if description, err := d.readText("description.md"); err == nil {
		d.setStatement(description)
	}
	d.addFixedCases()
	d.addTestcaseACGenerators()
	return cmp.Or(d.addTestcaseACSolutions(), d.addTestcaseACReferees(), d.keepBytes())
}

func (d *draft) addFixedCases() {
	for _, file := range d.list(".") {
		stem, rest, hasIn := strings.Cut(file, ".in")
		isAnswer := strings.Contains(file, ".out")
		if isAnswer || !hasIn && !strings.HasPrefix(file, "testcase") {
			continue
		}
		answer := stem + ".out" + rest
		if !hasIn || !d.exists(answer) {
			answer = ""
		}
		name := strings.TrimSuffix(stem, ".txt")
		d.addCase(name, course.NewCase(name).Public, file, answer)
	}
}

// addTestcaseACSolutions takes the first that runs here for the solver, and C++ before others, which the limits are for.
func (d *draft) addTestcaseACSolutions() error {
	correct := d.filesStarting("correct")
	runnable := slices.DeleteFunc(slices.Clone(correct), func(name string) bool { return d.unsupported(name) != "" })
	solver := cmp.Or(runnable...)
	if i := slices.IndexFunc(runnable, func(name string) bool { return path.Ext(name) == ".cpp" }); i >= 0 {
		solver = runnable[i]
	}
	if solver == "" {
		d.note("it has no correct solution in a language of the course; write %s before you run gavel gen",
			d.place(course.ReferenceDir, "solution.*"))
	}
	var errs []error
	for _, name := range correct {
		to := path.Join("accepted", name)
		if name == solver {
			to = "solution" + path.Ext(name)
		}
		errs = append(errs, d.addSolution(name, to))
	}
	for _, name := range d.filesStarting("rejected") {
		errs = append(errs, d.addSolution(name, path.Join("rejected", name)))
	}
	return errors.Join(errs...)
}

func (d *draft) addTestcaseACGenerators() {
	for _, source := range slices.Concat(d.filesStarting("generator"), d.filesStarting("singlegen")) {
		if strings.HasSuffix(source, ".out") {
			continue
		}
		program, err := d.addHelper(source, "generator")
		if err != nil {
			d.note("%s was left out: %s", source, d.unsupported(source))
			continue
		}
		entry := testEntry{Name: caseNameFor(source), Run: commandLine(program)}
		if strings.HasPrefix(source, "generator") {
			entry.Count = casesPerGenerator
			entry.Run += " " + course.SeedWord
		}
		if answer := source + ".out"; d.exists(answer) {
			d.addCase(entry.Name, false, "", answer)
		}
		d.manifest.Tests = append(d.manifest.Tests, entry)
	}
}

var notInCaseName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// caseNameFor keeps the extension, since two generators may differ only in that.
func caseNameFor(generator string) string { return notInCaseName.ReplaceAllString(generator, "-") }

func (d *draft) addTestcaseACReferees() error {
	if d.exists("validator.cpp") {
		validator, err := d.addHelper("validator.cpp", "validator")
		if err != nil {
			return err
		}
		d.manifest.Validators = []string{validator}
	}
	if d.exists("checker.cpp") {
		checker, err := d.addHelper("checker.cpp", "checker")
		if err != nil {
			return err
		}
		d.manifest.Checker = &referee{Run: checker, Convention: compare.Testlib}
	}
	d.findTestlib()
	return nil
}

// findTestlib looks for the header, which the format's programs use and its folders do not hold.
func (d *draft) findTestlib() {
	if _, err := fs.Stat(d.course.FS, path.Join(course.HeadersDir, testlibHeader)); err == nil {
		return
	}
	to := d.place(course.ProblemsDir, testlibHeader)
	if d.exists(testlibHeader) {
		d.files[to] = d.source(testlibHeader)
		return
	}
	for dir := d.origin; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		header := filepath.Join(dir, testlibInRepository)
		if _, err := os.Stat(header); err == nil {
			d.files[to] = content.File(header)
			d.note("%s was copied from %s; with one in %s/, all problems share it", testlibHeader, header, course.HeadersDir)
			return
		}
	}
	d.note("its programs need %s; copy %s from testcase.ac's repository to %s/ in the course",
		testlibHeader, testlibInRepository, course.HeadersDir)
}
