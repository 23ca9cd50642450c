// Package polygon imports Polygon's packages.
package polygon

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
)

const descriptorFile = "problem.xml"

type asset struct {
	Tag    string `xml:"tag,attr"`
	Name   string `xml:"name,attr"`
	Source struct {
		Path string `xml:"path,attr"`
		Type string `xml:"type,attr"`
	} `xml:"source"`
}

type testset struct {
	Name          string      `xml:"name,attr"`
	TimeLimit     int64       `xml:"time-limit"`
	MemoryLimit   int64       `xml:"memory-limit"`
	Count         int         `xml:"test-count"`
	InputPattern  string      `xml:"input-path-pattern"`
	AnswerPattern string      `xml:"answer-path-pattern"`
	Tests         []testCase  `xml:"tests>test"`
	Groups        []testGroup `xml:"groups>group"`
}

type testCase struct {
	Sample bool    `xml:"sample,attr"`
	Group  string  `xml:"group,attr"`
	Points float64 `xml:"points,attr"`
	// Command makes the test. FromFile is set if it writes several tests to files.
	Command  string `xml:"cmd,attr"`
	FromFile string `xml:"from-file,attr"`
}

type testGroup struct {
	Name    string  `xml:"name,attr"`
	Points  float64 `xml:"points,attr"`
	Policy  string  `xml:"points-policy,attr"`
	Depends []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`
}

type problem struct {
	Names []struct {
		Language string `xml:"language,attr"`
		Value    string `xml:"value,attr"`
	} `xml:"names>name"`
	Judging struct {
		InputFile  string    `xml:"input-file,attr"`
		OutputFile string    `xml:"output-file,attr"`
		Runs       int       `xml:"run-count,attr"`
		Testsets   []testset `xml:"testset"`
	} `xml:"judging"`
	Resources []struct {
		Path   string `xml:"path,attr"`
		Assets []struct {
			Name string `xml:"name,attr"`
		} `xml:"assets>asset"`
	} `xml:"files>resources>file"`
	Executables []asset `xml:"files>executables>executable"`
	Checker     *asset  `xml:"assets>checker"`
	Interactor  *asset  `xml:"assets>interactor"`
	Validators  []asset `xml:"assets>validators>validator"`
	Solutions   []asset `xml:"assets>solutions>solution"`
}

func (d reader) readDescriptor() (*problem, error) {
	descriptor, err := d.ReadText(descriptorFile)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(strings.NewReader(descriptor))
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	p := new(problem)
	return p, decoder.Decode(p)
}

// A reader fills in a draft from its package.
type reader struct{ *transfer.Draft }

// Matches reports whether the draft's package has this format.
func Matches(d *transfer.Draft) bool { return d.Exists(descriptorFile) }

// Read fills in the draft.
func Read(draft *transfer.Draft) error {
	d := reader{draft}
	p, err := d.readDescriptor()
	if err != nil {
		return fmt.Errorf("%s: %w", descriptorFile, err)
	}
	j := p.Judging
	if j.Runs > 1 || len(j.Testsets) == 0 {
		return errors.New("it runs a submission more than once on a test, or has no tests, and gavel cannot judge that")
	}
	files := transfer.NamedFiles{Input: cmp.Or(j.InputFile, "stdin"), Output: cmp.Or(j.OutputFile, "stdout")}
	if files != (transfer.NamedFiles{Input: "stdin", Output: "stdout"}) {
		d.Manifest.IO = &files
	}
	chosen := max(0, slices.IndexFunc(j.Testsets, func(set testset) bool { return set.Name == "tests" }))
	for i, set := range j.Testsets {
		if i != chosen {
			d.Note("the test set %s was left out", set.Name)
		}
	}
	if err := d.readTests(j.Testsets[chosen], p.Executables); err != nil {
		return err
	}
	d.readStatement(p)
	errs := []error{d.readPrograms(p)}
	for _, s := range p.Solutions {
		errs = append(errs, d.addTaggedSolution(s))
	}
	return errors.Join(errs...)
}

func (d reader) readTests(set testset, executables []asset) error {
	d.Manifest.TimeLimit = transfer.Seconds(time.Duration(set.TimeLimit) * time.Millisecond)
	d.Manifest.MemoryLimit = unit.Megabytes(unit.Bytes(set.MemoryLimit))
	var order []string // The groups, as they first appear.
	members := map[string][]string{}
	worth := map[string]float64{}
	total := 0.0
	for i := range max(set.Count, len(set.Tests)) {
		input := fmt.Sprintf(set.InputPattern, i+1)
		answer := fmt.Sprintf(set.AnswerPattern, i+1)
		var test testCase
		if i < len(set.Tests) {
			test = set.Tests[i]
		}
		name := path.Base(input)
		if test.Sample {
			name = "sample-" + name
		}
		if !d.Exists(answer) {
			answer = ""
		}
		if d.Exists(input) {
			d.AddCase(name, test.Sample, input, answer)
		} else if err := d.addGeneratedTest(name, test, executables); err != nil {
			return fmt.Errorf("%s is missing, and %w; download the full package, for Linux or Windows", input, err)
		}
		if members[test.Group] == nil {
			order = append(order, test.Group)
		}
		members[test.Group] = append(members[test.Group], name)
		worth[name] = test.Points
		total += test.Points
	}
	if total == 0 && !slices.ContainsFunc(set.Groups, func(g testGroup) bool { return g.Points > 0 }) {
		return nil
	}
	d.Manifest.Scoring = course.ScoreGroups
	for _, name := range order {
		var declared testGroup
		if i := slices.IndexFunc(set.Groups, func(g testGroup) bool { return g.Name == name }); i >= 0 {
			declared = set.Groups[i]
		}
		d.addGroup(cmp.Or(name, "tests"), declared, members[name], worth)
	}
	return nil
}

func (d reader) addGroup(name string, declared testGroup, cases []string, worth map[string]float64) {
	g := transfer.Group{Name: name, Cases: cases}
	for _, needed := range declared.Depends {
		g.Depends = append(g.Depends, needed.Group)
	}
	for _, c := range cases {
		g.Points += worth[c]
	}
	g.Points = cmp.Or(g.Points, declared.Points)
	uneven := slices.ContainsFunc(cases, func(c string) bool { return worth[c] != worth[cases[0]] })
	switch {
	case declared.Policy == "complete-group":
	case !uneven:
		g.Scoring = course.ScoreCases
	default:
		// Each test is a group, and the whole stays as one worth nothing, for others to depend on.
		for _, c := range cases {
			single := transfer.Group{Name: name + "/" + c, Points: worth[c], Cases: []string{c}, Depends: g.Depends}
			d.Manifest.Groups = append(d.Manifest.Groups, single)
		}
		g.Points = 0
	}
	d.Manifest.Groups = append(d.Manifest.Groups, g)
}
