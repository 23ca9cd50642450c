// Package icpc imports ICPC and Kattis packages, legacy and 2025-09, and exports them.
package icpc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/report/result"
)

const (
	descriptorFile   = "problem.yaml"
	domjudgeSettings = "domjudge-problem.ini"
	timeLimitFile    = ".timelimit"
	legacyVersion    = "legacy"
	currentVersion   = "2025-09"
)

// words is a YAML list of strings, or one string of them.
type words []string

func (w *words) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*w = append(words{}, strings.Fields(n.Value)...)
		return nil
	}
	return n.Decode((*[]string)(w))
}

// problem is a package's problem.yaml, in either version.
type problem struct {
	Version        string    `yaml:"problem_format_version"`
	Type           words     `yaml:"type"`
	Name           yaml.Node `yaml:"name"`
	Source         yaml.Node `yaml:"source"`
	SourceURL      string    `yaml:"source_url"`
	License        string    `yaml:"license"`
	RightsOwner    string    `yaml:"rights_owner"`
	Validation     words     `yaml:"validation"`
	ValidatorFlags words     `yaml:"validator_flags"`
	Languages      words     `yaml:"languages"`
	Grading        struct{ Objective string }
	Scoring        struct{ Objective string }
	Constants      map[string]yaml.Node
	Limits         struct {
		TimeLimit       float64 `yaml:"time_limit"`
		TimeMultiplier  float64 `yaml:"time_multiplier"`
		TimeResolution  float64 `yaml:"time_resolution"`
		TimeMultipliers struct {
			Accepted float64 `yaml:"ac_to_time_limit"`
		} `yaml:"time_multipliers"`
		Passes               int `yaml:"validation_passes"`
		Memory, Output, Code int
	}
}

func (p *problem) is(kind string) bool {
	return slices.Contains(p.Type, kind) || slices.Contains(p.Validation, kind)
}

func (p *problem) isLegacy() bool {
	return strings.HasPrefix(cmp.Or(p.Version, legacyVersion), legacyVersion)
}

func (p *problem) isKnownVersion() bool {
	isDraft := strings.HasPrefix(p.Version, "2023-07")
	return p.isLegacy() || isDraft || strings.HasPrefix(p.Version, currentVersion)
}

// replacer fills in the problem's {{constants}}.
func (p *problem) replacer() *strings.Replacer {
	var pairs []string
	for name, constant := range p.Constants {
		v := scalarOf(constant, "value")
		pairs = append(pairs, "{{"+name+"}}", v, `\constant{`+name+"}", v)
		variants := map[string]string{"value": v}
		_ = constant.Decode(&variants) // A plain constant has no others.
		for variant, spelt := range variants {
			pairs = append(pairs, "{{"+name+"."+variant+"}}", spelt, `\constant{`+name+"."+variant+"}", spelt)
		}
	}
	return strings.NewReplacer(pairs...)
}

// scalarOf takes a value that may be given as a map of variants, or a list of them.
func scalarOf(n yaml.Node, preferred ...string) string {
	if n.Kind == yaml.SequenceNode && len(n.Content) > 0 {
		return scalarOf(*n.Content[0], preferred...)
	}
	var variants map[string]string
	if n.Kind != yaml.MappingNode || n.Decode(&variants) != nil {
		return n.Value
	}
	for _, key := range append(preferred, slices.Sorted(maps.Keys(variants))...) {
		if variants[key] != "" {
			return variants[key]
		}
	}
	return ""
}

// checkJudgeable refuses a problem that gavel would judge by other rules than the package's.
func (d reader) checkJudgeable(p *problem) error {
	if !p.isKnownVersion() {
		return fmt.Errorf("its format version is %s, and gavel knows legacy and %s", p.Version, currentVersion)
	}
	if p.is("submit-answer") {
		return errors.New("it is a submit-answer problem, which gavel cannot judge")
	}
	minimises := cmp.Or(p.Grading.Objective, p.Scoring.Objective) == "min"
	if minimises || d.Exists("static_validator") || d.Exists("graders") {
		return errors.New("it has a grader or static validator of its own, or a score to minimise, " +
			"which gavel cannot judge")
	}
	return nil
}

// A reader fills in a draft from its package.
type reader struct{ *transfer.Draft }

// Matches reports whether the draft's package has this format.
func Matches(d *transfer.Draft) bool { return d.Exists(descriptorFile) || d.Exists(domjudgeSettings) }

// Read fills in the draft, and names the version of the format.
func Read(draft *transfer.Draft) (format string, err error) {
	d := reader{draft}
	var p problem
	if err := d.ReadYAML(descriptorFile, &p); err != nil {
		return "", err
	}
	if err := d.checkJudgeable(&p); err != nil {
		return "", err
	}
	d.Constants = p.replacer()
	d.Manifest.Title = scalarOf(p.Name, "en")
	d.Manifest.Source = cmp.Or(p.SourceURL, scalarOf(p.Source, "url", "name"))
	if p.is("multi-pass") {
		d.Manifest.Passes = cmp.Or(p.Limits.Passes, 2)
	}
	if p.License != "" && p.License != "unknown" {
		d.Note("its licence is %q; see the package for whom to credit", p.License)
	}
	steps := []func(*problem) error{
		d.readLimits,
		d.readLanguages,
		d.readData,
		d.readSolutions,
		d.readStatement,
		d.readExtras,
	}
	for _, step := range steps {
		if err := step(&p); err != nil {
			return "", err
		}
	}
	if d.Exists("generators/generators.yaml") {
		d.Note("generators/ was left out; if it lists cases or settings that data/ lacks, " +
			"run BAPCtools' generate, and import again")
	}
	return "ICPC " + cmp.Or(p.Version, legacyVersion), nil
}

// ownLanguages lists the course's languages that one of the format's codes stands for.
func (d reader) ownLanguages(code string) []string {
	l, err := d.Course.Languages.Lookup(code)
	if err != nil {
		return nil
	}
	ids := []string{string(l.ID)}
	for _, other := range d.Course.Languages {
		if other.AllowanceOf == l.ID && slices.ContainsFunc(l.Extensions, other.IsSource) {
			ids = append(ids, string(other.ID))
		}
	}
	return ids
}

func (d reader) readLanguages(p *problem) error {
	for _, code := range p.Languages {
		d.Manifest.Languages = append(d.Manifest.Languages, d.ownLanguages(code)...)
	}
	restricted := len(p.Languages) > 0 && !slices.Contains(p.Languages, "all")
	if restricted && len(d.Manifest.Languages) == 0 {
		return fmt.Errorf("it allows only %s, which the course does not have; add one to gavel.yaml",
			text.List(p.Languages))
	}
	for _, dir := range d.List("include") {
		if err := d.readInclude(dir); err != nil {
			return err
		}
	}
	return nil
}

// readInclude takes a folder of files that are added to the submissions in one language, or by default.
func (d reader) readInclude(dir string) error {
	ids := d.ownLanguages(path.Base(dir))
	if path.Base(dir) == "default" {
		for _, l := range d.Course.Languages {
			d.Manifest.Include[string(l.ID)] = cmp.Or(d.Manifest.Include[string(l.ID)], dir)
		}
	} else if ids == nil {
		d.Note("%s was left out: the course has no such language", dir)
		return nil
	}
	for _, id := range ids {
		d.Manifest.Include[id] = dir
	}
	return d.CopyProgram(dir, d.CoursePath(course.ProblemsDir, dir))
}

// submissionDemand matches a key of submissions.yaml that asks more of a submission than its folder does.
var submissionDemand = regexp.MustCompile(`\b(permitted|required|score|message|entrypoint|use_for_time_limit):`)

func (d reader) readSolutions(*problem) error {
	for _, dir := range d.List("submissions") {
		folder := path.Base(dir)
		_, known := course.VerdictFolders()[folder]
		var verdicts []result.Verdict
		switch {
		case !d.IsDir(dir):
			settings, _ := d.PeekText(dir)
			if submissionDemand.MatchString(settings) {
				d.Note("what %s demands was left out; each submission is held to its folder's verdict", dir)
			}
			continue
		case folder == "run_time_error", folder == "runtime_error":
			folder = "run_time_error"
			verdicts = transfer.Crashes
		case folder == "brute_force":
			folder = "rejected"
			verdicts = append([]result.Verdict{result.TimeLimit}, transfer.Crashes...)
		case !known:
			d.Note("%s/ was left out: its name is not a verdict", dir)
			continue
		}
		for _, name := range d.List(dir) {
			if err := d.AddSolution(name, path.Join(folder, path.Base(name)), verdicts...); err != nil {
				return err
			}
		}
	}
	return nil
}
