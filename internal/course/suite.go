package course

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/casedata"
	"gavel/internal/course/document"
	"gavel/internal/course/stored"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
)

// Suite is what a manifest says of the staff's unit tests. The tests themselves are in the problem's Building.
type Suite struct {
	// Dir is the folder of tests in the course.
	Dir string
	// Samples holds patterns for the tests that are public.
	Samples  []string
	Position fault.Position
	// key changes with the tests.
	key content.Digest
}

// notForSuites are the keys that speak of inputs and outputs, or of another way to build.
var notForSuites = []string{
	"function", "class", "methods", "input", "validator", "checker", "interactor",
	"compare", "check", "io", "prompts", "near_miss", "build", "run",
}

func (m *manifest) readSuite(root document.Node) error {
	n := root.Get("suite")
	if !n.Present() {
		return nil
	}
	for _, key := range notForSuites {
		if root.Get(key).Present() {
			return root.Get(key).Errorf("%s does not apply to a suite, whose tests call the code and judge it; "+
				"remove one of the two", key)
		}
	}
	if entries, _ := m.tests.Items(); len(entries) > 0 {
		return m.tests.Errorf("the cases of a suite are its tests, which gen lists; remove tests")
	}
	var versions []*lang.Framework
	folder := "tests"
	m.Suite = &Suite{Position: n.Position()}
	fields := document.Fields{
		"framework": document.Parsed(&versions, lang.FrameworksNamed),
		"files":     document.Text(&folder),
		"samples":   document.Texts(&m.Suite.Samples),
	}
	if n.IsMap() {
		if err := fields.Read(n); err != nil {
			return err
		}
	}
	if versions == nil {
		return n.Errorf("name the framework and the folder of tests, like suite: {framework: pytest, files: tests}")
	}
	if err := m.keepLanguagesOf(versions[0], root); err != nil {
		return err
	}
	m.Setup = casedata.Setup{}
	m.Suite.Dir = path.Join(m.Dir(), strings.ReplaceAll(folder, `\`, "/"))
	info, err := fs.Stat(m.Course.FS, m.Suite.Dir)
	if err != nil || !info.IsDir() || !strings.HasPrefix(m.Suite.Dir, m.Dir()+"/") {
		return n.Errorf("there is no folder %q beside the manifest; put the tests in one, and name it under files", folder)
	}
	if m.Building.Suite, err = m.Loader(m.Languages[0]).LoadSuite(m.Course.FS, m.Suite.Dir, versions); err != nil {
		return n.Errorf("%s: %w", folder, err)
	}
	m.Building.Suite.Processes = m.Processes
	m.Suite.key = stored.FilesKey(m.Building.Suite.Files)
	for i, g := range m.Groups {
		m.Groups[i].Patterns = m.PatternsFor(g.Patterns...)
	}
	return nil
}

// keepLanguagesOf allows only the languages that a framework can test.
func (m *manifest) keepLanguagesOf(f *lang.Framework, root document.Node) error {
	isOther := func(l *lang.Language) bool { return l.Dialect != f.Dialect }
	listed := root.Get("languages")
	if i := slices.IndexFunc(m.Languages, isOther); i >= 0 && listed.Present() {
		return listed.Errorf("%s cannot test %s; list only %s, or remove the key", f.ID, m.Languages[i].Name, f.Dialect)
	}
	m.Languages = slices.DeleteFunc(slices.Clone(m.Languages), isOther)
	if len(m.Languages) == 0 {
		return root.Get("suite").Errorf("%s tests %s, which the course's defaults do not allow; add languages: [%s]",
			f.ID, f.Dialect, f.Dialect)
	}
	return nil
}

var (
	// betweenParts matches what frameworks put between a file, a class, a test and its parameters.
	betweenParts = regexp.MustCompile(`\.py(::|$)|::|[.#$/\[]`)
	notInName    = regexp.MustCompile(`[^\pL\pN_+*?-]+`)
)

// spellAsCase turns a framework's name for a test, or a pattern for some, into a path that any system can store.
func spellAsCase(id string, isProse bool) string {
	parts := []string{id}
	if !isProse {
		parts = betweenParts.Split(id, mostParts)
	}
	for i, part := range parts {
		const longest = 60
		letters := []rune(notInName.ReplaceAllString(strings.TrimRight(norm.NFC.String(part), "])"), "_"))
		parts[i] = string(letters[:min(len(letters), longest)])
	}
	return path.Join(parts...)
}

// mostParts bounds how deep a test's case lies.
const mostParts = 6

// hasProseNames reports a framework whose tests are named by sentences.
func (p *Problem) hasProseNames() bool { return p.Building.Suite.Framework.ID == "catch2" }

// PatternsFor spells some patterns for cases so that, in a suite, each also matches from any later part of a name on.
// So test_push chooses test_stack/test_push.
func (p *Problem) PatternsFor(patterns ...string) []string {
	if p.Suite == nil {
		return patterns
	}
	var all []string
	for _, pattern := range patterns {
		spelt := spellAsCase(strings.TrimPrefix(pattern, p.Building.Suite.Folder+"/"), p.hasProseNames())
		for depth := range mostParts {
			all = append(all, strings.Repeat("*/", depth)+spelt)
		}
	}
	return all
}

// Chooses reports whether a pattern that a person wrote stands for a case.
func (p *Problem) Chooses(pattern, name string) bool {
	return slices.ContainsFunc(p.PatternsFor(pattern), func(spelt string) bool { return Matches(spelt, name) })
}

// NewCase is one of the problem's cases that has no files yet. In a suite, only the manifest makes one public.
func (p *Problem) NewCase(name string) Case {
	if p.Suite == nil {
		return NewCase(name)
	}
	isChosen := func(pattern string) bool { return p.Chooses(pattern, name) }
	return Case{Name: name, Public: slices.ContainsFunc(p.Suite.Samples, isChosen)}
}

// WithSuiteTests is the problem with an entry of Tests for each test of its suite.
func (p *Problem) WithSuiteTests(tests []program.Test) *Problem {
	spell := func(test program.Test) string {
		return strings.NewReplacer("*", "_", "?", "_").Replace(spellAsCase(test.ID, p.hasProseNames()))
	}
	// Some file systems do not tell letter cases apart.
	uses := map[string]int{}
	for _, test := range tests {
		uses[strings.ToLower(spell(test))]++
	}
	listed := *p
	listed.Tests = nil
	for _, test := range tests {
		name := spell(test)
		if uses[strings.ToLower(name)] > 1 || name == "" || slices.ContainsFunc(strings.Split(name, "/"), text.IsClutter) {
			name = withoutClutter(name) + "-" + string(stored.TestKey(test.ID, test.File)[:6])
		}
		listed.Tests = append(listed.Tests, p.SuiteEntry(name, test))
	}
	return &listed
}

// withoutClutter changes the parts of a name that a listing of the cases would pass over.
func withoutClutter(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if part == "" || text.IsClutter(part) {
			parts[i] = "test_" + part
		}
	}
	return path.Join(parts...)
}

// SuiteEntry is the entry of Tests that makes one test's case.
func (p *Problem) SuiteEntry(name string, test program.Test) Test {
	return Test{
		Names:    []string{name},
		Given:    &casedata.Input{Stdin: []byte(test.Line())},
		Key:      p.Suite.key,
		Position: p.Suite.Position,
	}
}

// CheckSamples fails if one of the suite's samples chooses none of some cases.
func (p *Problem) CheckSamples(names []string) error {
	for _, pattern := range p.Suite.Samples {
		if !slices.ContainsFunc(names, func(name string) bool { return p.Chooses(pattern, name) }) {
			return p.Suite.Position.Errorf("the suite has no test %q to be a sample; %s", pattern, text.Suggest(pattern, names))
		}
	}
	return nil
}

// TestOf reads which test a case of a suite runs.
func (p *Problem) TestOf(c Case) (program.Test, error) {
	line, err := p.Read(c.Input).ReadAll()
	if err != nil {
		return program.Test{}, err
	}
	test, err := program.ParseTest(string(line))
	if err == nil && !p.Building.Suite.Has(test.File) {
		err = errors.New("its test was in " + test.File + ", which is gone; run gavel gen " + p.ID)
	}
	if err != nil {
		return test, fault.Position{File: p.Course.Show(c.Paths()[0]), Line: 1}.Errorf("%w", err)
	}
	return test, nil
}

// SuiteFiles sorts a suite's files by what students may read.
type SuiteFiles struct {
	// Public names those whose tests are all samples, and those without tests that these use.
	Public []string
	// Withheld names those that a sample needs, but that hold a secret test.
	Withheld []string
}

// SortSuiteFiles goes by the stored cases.
func (p *Problem) SortSuiteFiles() (SuiteFiles, error) {
	cases, err := p.CasesSoFar()
	if err != nil {
		return SuiteFiles{}, err
	}
	isNeeded := map[string]bool{}
	isSecret := map[string]bool{}
	for _, c := range cases {
		test, err := p.TestOf(c)
		if err != nil {
			return SuiteFiles{}, err
		}
		isNeeded[test.File] = isNeeded[test.File] || c.Public
		isSecret[test.File] = isSecret[test.File] || !c.Public
	}
	suite := p.Building.Suite
	var needed []lang.File
	for _, file := range suite.Files {
		if isNeeded[file.Name] {
			needed = append(needed, file)
		}
	}
	var sorted SuiteFiles
	// The list grows on the way, since a file that is needed may use another.
	for i := 0; i < len(needed); i++ {
		file := needed[i]
		if isSecret[file.Name] {
			sorted.Withheld = append(sorted.Withheld, file.Name)
			continue
		}
		sorted.Public = append(sorted.Public, file.Name)
		for _, other := range suite.Files {
			_, hasTests := isSecret[other.Name]
			isShared := !hasTests && suite.SetsUp(other, file.Name)
			if !isNeeded[other.Name] && (isShared || suite.Uses(file, other.Name)) {
				isNeeded[other.Name] = true
				needed = append(needed, other)
			}
		}
	}
	slices.Sort(sorted.Public)
	return sorted, nil
}
