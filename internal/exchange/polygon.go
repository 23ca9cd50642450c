package exchange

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

	"gavel/internal/compare"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/result"
	"gavel/internal/unit"
)

const polygonDescriptor = "problem.xml"

type polygonProgram struct {
	Tag    string `xml:"tag,attr"`
	Name   string `xml:"name,attr"`
	Source struct {
		Path string `xml:"path,attr"`
		Type string `xml:"type,attr"`
	} `xml:"source"`
}

type polygonTestset struct {
	Name          string `xml:"name,attr"`
	TimeLimit     int64  `xml:"time-limit"`
	MemoryLimit   int64  `xml:"memory-limit"`
	Count         int    `xml:"test-count"`
	InputPattern  string `xml:"input-path-pattern"`
	AnswerPattern string `xml:"answer-path-pattern"`
	Tests         []struct {
		Sample bool    `xml:"sample,attr"`
		Group  string  `xml:"group,attr"`
		Points float64 `xml:"points,attr"`
	} `xml:"tests>test"`
	Groups []polygonGroup `xml:"groups>group"`
}

type polygonGroup struct {
	Name    string  `xml:"name,attr"`
	Points  float64 `xml:"points,attr"`
	Policy  string  `xml:"points-policy,attr"`
	Depends []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`
}

type polygonProblem struct {
	Names []struct {
		Language string `xml:"language,attr"`
		Value    string `xml:"value,attr"`
	} `xml:"names>name"`
	Judging struct {
		InputFile  string           `xml:"input-file,attr"`
		OutputFile string           `xml:"output-file,attr"`
		Runs       int              `xml:"run-count,attr"`
		Testsets   []polygonTestset `xml:"testset"`
	} `xml:"judging"`
	Resources []struct {
		Path   string `xml:"path,attr"`
		Assets []struct {
			Name string `xml:"name,attr"`
		} `xml:"assets>asset"`
	} `xml:"files>resources>file"`
	Checker    *polygonProgram  `xml:"assets>checker"`
	Interactor *polygonProgram  `xml:"assets>interactor"`
	Validators []polygonProgram `xml:"assets>validators>validator"`
	Solutions  []polygonProgram `xml:"assets>solutions>solution"`
}

func (d *draft) readPolygon() error {
	descriptor, err := d.readText(polygonDescriptor)
	var p polygonProblem
	decoder := xml.NewDecoder(strings.NewReader(descriptor))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err = cmp.Or(err, decoder.Decode(&p)); err != nil {
		return fmt.Errorf("%s: %w", polygonDescriptor, err)
	}
	j := p.Judging
	if j.Runs > 1 || len(j.Testsets) == 0 {
		return errors.New("it runs a submission more than once on a test, or has no tests, and gavel cannot judge that")
	}
	if files := strings.TrimSpace(j.InputFile + " " + j.OutputFile); files != "" && files != "stdin stdout" {
		return fmt.Errorf("its solutions use the files %s, and gavel gives standard input and output only; change that in Polygon", files)
	}
	chosen := max(0, slices.IndexFunc(j.Testsets, func(set polygonTestset) bool { return set.Name == "tests" }))
	for i, set := range j.Testsets {
		if i != chosen {
			d.note("the test set %s was left out", set.Name)
		}
	}
	if err := d.readPolygonTests(j.Testsets[chosen]); err != nil {
		return err
	}
	d.readPolygonStatement(&p)
	return errors.Join(d.readPolygonPrograms(&p), d.readPolygonSolutions(&p))
}

func (d *draft) readPolygonTests(set polygonTestset) error {
	d.manifest.TimeLimit, d.manifest.MemoryLimit = seconds(time.Duration(set.TimeLimit)*time.Millisecond), megabytes(unit.Bytes(set.MemoryLimit))
	members, worth, total := map[string][]string{}, map[string]float64{}, 0.0
	var order []string
	for i := range max(set.Count, len(set.Tests)) {
		input, answer := fmt.Sprintf(set.InputPattern, i+1), fmt.Sprintf(set.AnswerPattern, i+1)
		if !d.exists(input) || !d.exists(answer) {
			return fmt.Errorf("%s or its answer is missing, as in Polygon's standard package; download the full package, for Linux or Windows", input)
		}
		if i >= len(set.Tests) {
			d.addCase(path.Base(input), false, input, answer)
			continue
		}
		test := set.Tests[i]
		name := d.addCase(map[bool]string{true: "sample-"}[test.Sample]+path.Base(input), test.Sample, input, answer)
		if members[test.Group] == nil {
			order = append(order, test.Group)
		}
		members[test.Group], worth[name], total = append(members[test.Group], name), test.Points, total+test.Points
	}
	if total == 0 && !slices.ContainsFunc(set.Groups, func(g polygonGroup) bool { return g.Points > 0 }) {
		return nil
	}
	d.manifest.Scoring = course.ScoreGroups
	for _, name := range order {
		var declared polygonGroup
		if i := slices.IndexFunc(set.Groups, func(g polygonGroup) bool { return g.Name == name }); i >= 0 {
			declared = set.Groups[i]
		}
		d.addPolygonGroup(cmp.Or(name, "tests"), declared, members[name], worth)
	}
	return nil
}

func (d *draft) addPolygonGroup(name string, declared polygonGroup, cases []string, worth map[string]float64) {
	g := group{Name: name, Cases: cases}
	for _, needed := range declared.Depends {
		g.Depends = append(g.Depends, needed.Group)
	}
	for _, c := range cases {
		g.Points += worth[c]
	}
	g.Points = cmp.Or(g.Points, declared.Points)
	switch uneven := slices.ContainsFunc(cases, func(c string) bool { return worth[c] != worth[cases[0]] }); {
	case declared.Policy == "complete-group":
	case !uneven:
		g.Scoring = course.ScoreCases
	default:
		// Each test is a group, and the whole stays as one worth nothing, for others to depend on.
		for _, c := range cases {
			d.manifest.Groups = append(d.manifest.Groups, group{Name: name + "/" + c, Points: worth[c], Cases: []string{c}, Depends: g.Depends})
		}
		g.Points = 0
	}
	d.manifest.Groups = append(d.manifest.Groups, g)
}

func (d *draft) readPolygonPrograms(p *polygonProblem) (err error) {
	for _, resource := range p.Resources {
		if len(resource.Assets) > 0 {
			return fmt.Errorf("%s is compiled with its solutions; add it to the manifest's include by hand, and import the tests as a plain folder", resource.Path)
		}
		if strings.HasPrefix(path.Ext(resource.Path), ".h") {
			err = errors.Join(err, d.copyProgram(resource.Path, d.place(course.ProblemsDir, path.Base(resource.Path))))
		}
	}
	add := func(program *polygonProgram, role string) (*referee, error) {
		if program == nil {
			return nil, nil //nolint:nilnil // The problem has none.
		}
		source := program.Source.Path
		if reason := d.unsupported(cmp.Or(source, "(no source)")); reason != "" {
			return nil, fmt.Errorf("gavel cannot run its %s %s: %s", role, cmp.Or(source, program.Name), reason)
		}
		return &referee{Run: commandLine(path.Base(source)), Convention: compare.Testlib}, d.copyProgram(source, d.place(course.ProblemsDir, path.Base(source)))
	}
	var checkerErr, interactorErr error
	d.manifest.Checker, checkerErr = add(p.Checker, "checker")
	d.manifest.Interactor, interactorErr = add(p.Interactor, "interactor")
	for _, validator := range p.Validators {
		if added, err := add(&validator, "validator"); err == nil {
			d.manifest.Validators = append(d.manifest.Validators, added.Run)
		} else {
			d.note("%v, so it was left out", err)
		}
	}
	if d.manifest.Scoring == course.ScoreGroups && d.manifest.Checker != nil && !strings.HasPrefix(p.Checker.Name, "std::") {
		d.note("if the checker gives points, they count as a share of 1; set its max_score if they are out of something else")
	}
	d.note("generators were left out; the tests that they made are here")
	return errors.Join(err, checkerErr, interactorErr)
}

func (d *draft) readPolygonSolutions(p *polygonProblem) (err error) {
	folders := map[string]string{
		"accepted": "accepted", "wrong-answer": "wrong_answer", "presentation-error": "wrong_answer", "rejected": "rejected",
		"time-limit-exceeded": "time_limit_exceeded", "memory-limit-exceeded": "memory_limit_exceeded",
		"time-limit-exceeded-or-accepted": "time_limit_exceeded", "time-limit-exceeded-or-memory-limit-exceeded": "time_limit_exceeded",
	}
	either := map[string][]result.Verdict{
		"time-limit-exceeded-or-accepted":              {result.TimeLimit, result.Accepted},
		"time-limit-exceeded-or-memory-limit-exceeded": {result.TimeLimit, result.MemoryLimit},
	}
	for _, s := range p.Solutions {
		switch source := s.Source.Path; {
		case strings.HasPrefix(s.Source.Type, "python.2") || s.Source.Type == "python.pypy2":
			d.note("%s was left out: it is in Python 2", source)
		case s.Tag == "main":
			err = errors.Join(err, d.addSolution(source, "solution"+path.Ext(source)))
		case folders[s.Tag] != "":
			err = errors.Join(err, d.addSolution(source, path.Join(folders[s.Tag], path.Base(source)), either[s.Tag]...))
		default:
			d.note("%s was left out: its tag %s is not a verdict", source, s.Tag)
		}
	}
	return err
}

func (d *draft) readPolygonStatement(p *polygonProblem) {
	language := ""
	for _, name := range p.Names {
		if language == "" || name.Language == "english" {
			language, d.manifest.Title = name.Language, name.Value
		}
	}
	dir := path.Join("statement-sections", language)
	var tex strings.Builder
	for _, section := range []string{"legend", "input", "output", "interaction", "scoring", "notes"} {
		body, err := d.readText(path.Join(dir, section+".tex"))
		if err != nil || strings.TrimSpace(body) == "" {
			continue
		}
		if section != "legend" {
			fmt.Fprintf(&tex, "\\section*{%s%s}\n", strings.ToUpper(section[:1]), section[1:])
		}
		tex.WriteString(body + "\n\n")
	}
	if tex.Len() == 0 {
		d.note("the package has no statement-sections, so the problem has no statement")
		return
	}
	for _, file := range d.list(dir) {
		if isPicture(file) {
			d.files[d.place(course.ProblemsDir, path.Base(file))] = d.source(file)
		}
	}
	_, statement := fromTeX(tex.String())
	d.files[d.place(course.ProblemsDir, course.StatementFile)] = content.Bytes([]byte(statement))
	d.note("%s was roughly converted from LaTeX; read statement.md over", dir)
}
