package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"gavel/internal/compare"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/text"
)

// dataSettings is a testdata.yaml, a test_group.yaml or a case's own YAML file.
type dataSettings struct {
	// The legacy version's keys, which a folder passes on to those inside it.
	OnReject    string    `yaml:"on_reject"`
	Grading     string    `yaml:"grading"`
	GraderFlags words     `yaml:"grader_flags"`
	AcceptScore *float64  `yaml:"accept_score"`
	RejectScore float64   `yaml:"reject_score"`
	Range       words     `yaml:"range"`
	InputFlags  yaml.Node `yaml:"input_validator_flags"`
	OutputFlags words     `yaml:"output_validator_flags"`

	Args       words     `yaml:"args"`
	InputArgs  yaml.Node `yaml:"input_validator_args"`
	OutputArgs words     `yaml:"output_validator_args"`

	groupSettings `yaml:",inline"`
}

// groupSettings are the 2025-09 version's keys that hold for one folder alone.
type groupSettings struct {
	MaxScore    string `yaml:"max_score"`
	Aggregation string `yaml:"score_aggregation"`
	RequirePass words  `yaml:"require_pass"`
	// Draft is how the drafts of that version said the same.
	Draft struct{ Score, Aggregation string } `yaml:"scoring"`
}

// inputArgs are the arguments for the input validator at a path.
func (s *dataSettings) inputArgs(validator string) (args words) {
	for _, n := range []yaml.Node{s.InputFlags, s.InputArgs} {
		var byName map[string]words
		if n.Kind == yaml.MappingNode && n.Decode(&byName) == nil {
			name := path.Base(validator)
			for _, key := range slices.Compact([]string{name, strings.TrimSuffix(name, path.Ext(name)), "flags"}) {
				args = append(args, byName[key]...)
			}
		} else if more := (words{}); n.Kind != 0 && n.Decode(&more) == nil {
			args = append(args, more...)
		}
	}
	return args
}

// A dataFolder is a folder below data/, with all the cases inside it.
type dataFolder struct {
	name     string
	settings dataSettings
	// own says that it has a settings file, and direct how many cases lie in it and not deeper.
	own     bool
	direct  int
	cases   []dataCase
	folders []*dataFolder
}

type dataCase struct {
	name     string
	settings dataSettings
}

func (d *draft) readFolder(dir string, inherited dataSettings, interactive bool) (*dataFolder, error) {
	f := &dataFolder{name: strings.TrimPrefix(dir, "data/"), settings: inherited}
	f.settings.groupSettings = groupSettings{}
	if inherited.AcceptScore != nil {
		f.settings.AcceptScore = new(*inherited.AcceptScore)
	}
	for _, file := range []string{dir + "/testdata.yaml", dir + "/test_group.yaml"} {
		f.own = f.own || d.exists(file)
		if err := d.readYAML(file, &f.settings); err != nil {
			return nil, err
		}
	}
	for _, entry := range d.list(dir) {
		stem, isInput := strings.CutSuffix(entry, ".in")
		switch {
		case path.Ext(entry) == ".files":
			return nil, fmt.Errorf("%s gives a case files of its own, which gavel cannot", entry)
		case d.isDir(entry) && (dir != "data" || entry == "data/sample" || entry == "data/secret"):
			inner, err := d.readFolder(entry, f.settings, interactive)
			if err != nil {
				return nil, err
			}
			f.folders, f.cases = append(f.folders, inner), append(f.cases, inner.cases...)
		case isInput && dir != "data":
			c := dataCase{settings: f.settings}
			answer := stem + ".ans"
			if err := d.readYAML(stem+".yaml", &c.settings); err != nil {
				return nil, err
			}
			if !d.exists(answer) && !interactive {
				return nil, fmt.Errorf("%s has no %s", entry, path.Base(answer))
			} else if !d.exists(answer) {
				answer = ""
			}
			c.name = d.addCase(strings.TrimPrefix(stem, "data/"), strings.HasPrefix(stem, "data/sample/"), entry, answer)
			f.cases, f.direct = append(f.cases, c), f.direct+1
		case path.Ext(entry) == ".interaction":
			d.note("the sample interactions were left out; put them in the statement")
		}
	}
	return f, nil
}

func (d *draft) readICPCData(p *icpcProblem) error {
	data, err := d.readFolder("data", dataSettings{}, p.is("interactive"))
	if err != nil || len(data.cases) == 0 {
		return err
	}
	outputArgs := func(c dataCase) words {
		return slices.Concat(p.ValidatorFlags, c.settings.OutputFlags, c.settings.OutputArgs)
	}
	for _, c := range data.cases {
		if len(c.settings.Args) > 0 || !slices.Equal(outputArgs(c), outputArgs(data.cases[0])) {
			return fmt.Errorf("case %s has arguments of its own for the submission or the output validator, which gavel cannot give it", c.name)
		}
	}
	if !slices.IsSortedFunc(data.cases, func(a, b dataCase) int { return course.CompareCases(course.NewCase(a.name), course.NewCase(b.name)) }) {
		d.note("gavel runs cases in natural order (2 before 10), so another case may be the first to fail")
	}
	if err := d.readOutputValidator(p, outputArgs(data.cases[0])); err != nil {
		return err
	}
	if p.is("scoring") {
		if err := d.readICPCGroups(p, data); err != nil {
			return fmt.Errorf("gavel cannot score it as the package does: %w", err)
		}
	}
	return errors.Join(d.readInputValidators(data), d.keepBytes())
}

// keepBytes makes the problem verbatim if tidying would change any test file.
func (d *draft) keepBytes() error {
	for _, c := range d.cases {
		for _, file := range []string{c.input, c.output} {
			if file == "" || d.manifest.Verbatim {
				continue
			}
			raw, err := d.source(file).Digest()
			stream := d.source(file).Open()
			tidy, _ := content.Source(func(w io.Writer) error { return text.Tidy(w, stream, text.Blanks) }).Digest()
			if err = errors.Join(err, stream.Close()); err != nil {
				return err
			}
			d.manifest.Verbatim = raw != tidy
		}
	}
	return nil
}

func (d *draft) readOutputValidator(p *icpcProblem, args words) (err error) {
	programs := slices.Concat(d.list("output_validators"), d.list("output_validator"))
	if d.exists("output_validator") && (len(programs) != 1 || !d.isDir(programs[0])) {
		programs = []string{"output_validator"}
	}
	if custom := p.is("custom") || !p.isLegacy() && len(programs) > 0 || p.is("interactive"); !custom {
		if len(programs) > 0 {
			d.note("%s was left out, since the package asks for the default validation", programs[0])
		}
		d.manifest.Compare, err = defaultValidation(args)
		return err
	}
	if len(programs) != 1 {
		return fmt.Errorf("it has %s, and gavel needs exactly one", text.Count(len(programs), "output validator"))
	}
	if reason := d.unsupported(programs[0]); reason != "" {
		return fmt.Errorf("gavel cannot run its output validator %s: %s", programs[0], reason)
	}
	name := "checker" + map[bool]string{false: path.Ext(programs[0])}[d.isDir(programs[0])]
	// In this format an answer file may be only a hint to the validator.
	r := &referee{Convention: compare.ICPC, SelfCheck: new(false)}
	if d.manifest.Checker = r; p.is("interactive") {
		name, r.SelfCheck = strings.Replace(name, "checker", "interactor", 1), nil
		d.manifest.Checker, d.manifest.Interactor = nil, r
	}
	r.Run = commandLine(append([]string{name}, args...)...)
	return d.copyProgram(programs[0], d.place(course.ProblemsDir, name))
}

// defaultValidation is the comparison that the format's default validator makes with some flags.
func defaultValidation(flags words) (*comparison, error) {
	c := &comparison{Mode: "tokens", IgnoreCase: true}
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

func (d *draft) readInputValidators(data *dataFolder) error {
	for _, name := range slices.Concat(d.list("input_validators"), d.list("input_format_validators")) {
		if reason := d.unsupported(name); reason != "" {
			d.note("%s was left out: %s", name, reason)
			continue
		}
		to := path.Join("validators", path.Base(name))
		if err := d.copyProgram(name, d.place(course.ProblemsDir, to)); err != nil {
			return err
		}
		// lines collects the ways in which the validator is called for the cases that a pattern chooses.
		lines := func(patterns ...string) []string {
			found := map[string]bool{}
			for _, c := range data.cases {
				if patterns == nil || (course.Group{Patterns: patterns}).Holds(c.name) {
					found[commandLine(append([]string{to}, c.settings.inputArgs(name)...)...)] = true
				}
			}
			return slices.Collect(maps.Keys(found))
		}
		if all := lines(); len(all) == 1 {
			d.manifest.Validators = append(d.manifest.Validators, all...)
			continue
		}
		d.note("%s takes different arguments for different cases, so it checks only those in groups that agree on them", name)
		for i, g := range d.manifest.Groups {
			if own := lines(g.Cases...); len(own) == 1 {
				d.manifest.Groups[i].Validators = append(g.Validators, own...)
			}
		}
	}
	return nil
}

// mode is the last of the default grader's ways to combine scores that its flags name.
func (s *dataSettings) mode() string {
	mode := "sum"
	for _, flag := range s.GraderFlags {
		if slices.Contains([]string{"sum", "avg", "min", "max"}, flag) {
			mode = flag
		}
	}
	return mode
}

func (s *dataSettings) usesLegacyScoring() bool { return s.AcceptScore != nil || s.GraderFlags != nil }

func (d *draft) readICPCGroups(p *icpcProblem, data *dataFolder) error {
	i := slices.IndexFunc(data.folders, func(f *dataFolder) bool { return f.name == "secret" })
	if i < 0 {
		return errors.New("data/secret is missing")
	}
	secret, samples := data.folders[i], data.folders[:i]
	legacy := p.isLegacy() || slices.ContainsFunc(data.cases, func(c dataCase) bool { return c.settings.usesLegacyScoring() })
	scored := []*dataFolder{secret}
	if len(secret.folders) > 0 && (legacy || secret.folders[0].own) {
		if how := cmp.Or(secret.settings.Aggregation, secret.settings.Draft.Aggregation, secret.settings.mode()); how != "sum" || secret.direct > 0 {
			return errors.New("data/secret is not simply the sum of its groups")
		}
		scored = secret.folders
	}
	if legacy && len(samples) > 0 && !slices.Contains(data.settings.GraderFlags, "ignore_sample") {
		scored = slices.Concat(samples, scored)
	} else if len(samples) > 0 && len(samples[0].cases) > 0 && slices.ContainsFunc(append(scored, secret), func(f *dataFolder) bool { return slices.Contains(f.settings.RequirePass, "sample") }) {
		d.manifest.Groups = []group{{Name: "sample", Cases: []string{"sample"}}}
	}
	if legacy && secret.settings.OnReject != "continue" && len(scored) > 1 {
		d.note("the package stops at the first group that fails (on_reject: break); gavel scores every group")
	}
	perCase := map[float64]bool{}
	for _, f := range scored {
		if len(f.cases) == 0 {
			continue
		}
		read := map[bool]func(*dataFolder, *icpcProblem) (group, error){true: d.legacyGroup, false: d.currentGroup}[legacy]
		g, err := read(f, p)
		if err != nil {
			return fmt.Errorf("data/%s %w", f.name, err)
		}
		g.Name, g.Cases = path.Base(f.name), []string{strings.Join(strings.Split(f.cases[0].name, "/")[:1+strings.Count(f.name, "/")], "/")}
		for _, needed := range slices.Compact(slices.Concat(secret.settings.RequirePass, f.settings.RequirePass)) {
			g.Depends = append(g.Depends, path.Base(needed))
		}
		d.manifest.Groups = append(d.manifest.Groups, g)
		if g.Points > 0 {
			perCase[g.Points/map[bool]float64{true: float64(len(f.cases)), false: 1}[g.Scoring == course.ScoreCases && f.settings.mode() != "avg"]] = true
		}
	}
	d.manifest.Scoring = course.ScoreGroups
	return d.setMaxScore(slices.Collect(maps.Keys(perCase)))
}

// setMaxScore tells a validator that writes score.txt what a whole case is worth.
func (d *draft) setMaxScore(perCase []float64) error {
	r := cmp.Or(d.manifest.Checker, d.manifest.Interactor)
	if r == nil {
		return nil
	}
	writesScore := false
	for name, source := range d.files {
		if strings.HasPrefix(name, d.place(course.ProblemsDir, strings.Fields(r.Run)[0])) {
			code, _ := source.ReadAll()
			writesScore = writesScore || strings.Contains(string(code), "score.txt")
		}
	}
	if len(perCase) == 1 {
		r.MaxScore = perCase[0]
	} else if writesScore {
		return errors.New("its validator gives absolute scores, and its groups' cases are not all worth the same")
	}
	return nil
}

func (d *draft) legacyGroup(f *dataFolder, p *icpcProblem) (g group, err error) {
	s := f.settings
	if s.Grading == "custom" || s.RejectScore != 0 || s.mode() == "max" || len(f.folders) > 0 && s.mode() != "min" {
		return g, errors.New("has a custom grader, a reject_score, the mode max, or groups inside it")
	}
	g.Points = *cmp.Or(s.AcceptScore, new(1.0))
	if s.mode() == "sum" {
		g.Points *= float64(len(f.cases))
	}
	if p.is("score") {
		if g.Points, err = strconv.ParseFloat(append(s.Range, "", "")[1], 64); err != nil || g.Points > 1e15 {
			return g, errors.New("has no greatest score; give it a range")
		}
	}
	if s.mode() != "min" {
		g.Scoring = course.ScoreCases
		if s.OnReject != "continue" && g.Points > 0 {
			d.note("data/%s stops at its first failure (on_reject: break); gavel gives points for its later cases too", f.name)
		}
	}
	return g, nil
}

func (*draft) currentGroup(f *dataFolder, _ *icpcProblem) (g group, err error) {
	s := f.settings
	points, how := cmp.Or(s.MaxScore, s.Draft.Score), cmp.Or(s.Aggregation, s.Draft.Aggregation)
	if f.name == "secret" {
		points, how = cmp.Or(points, "100"), cmp.Or(how, "sum")
	}
	if g.Points, err = strconv.ParseFloat(points, 64); err != nil {
		return g, errors.New("has no greatest score; give it a max_score")
	}
	if how == "sum" {
		g.Scoring = course.ScoreCases
	}
	return g, nil
}
