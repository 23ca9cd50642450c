package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/unit"
)

const (
	icpcDescriptor   = "problem.yaml"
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

// icpcProblem is a package's problem.yaml, in either version.
type icpcProblem struct {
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
		Memory, Output, Code int
	}
}

func (p *icpcProblem) is(kind string) bool {
	return slices.Contains(p.Type, kind) || slices.Contains(p.Validation, kind)
}

func (p *icpcProblem) isLegacy() bool {
	return strings.HasPrefix(cmp.Or(p.Version, legacyVersion), legacyVersion)
}

// readYAML reads a file of the package, if it is there.
func (d *draft) readYAML(name string, into any) error {
	data, err := d.readText(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err = cmp.Or(err, yaml.Unmarshal([]byte(data), into)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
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

func (d *draft) readICPC() (format string, err error) {
	var p icpcProblem
	if err := d.readYAML(icpcDescriptor, &p); err != nil {
		return "", err
	}
	if !p.isLegacy() && !strings.HasPrefix(p.Version, currentVersion) && !strings.HasPrefix(p.Version, "2023-07") {
		return "", fmt.Errorf("its format version is %s, and gavel knows legacy and %s", p.Version, currentVersion)
	}
	for _, kind := range []string{"multi-pass", "submit-answer"} {
		if p.is(kind) {
			return "", fmt.Errorf("it is a %s problem, which gavel cannot judge", kind)
		}
	}
	if cmp.Or(p.Grading.Objective, p.Scoring.Objective) == "min" || d.exists("static_validator") || d.exists("graders") {
		return "", errors.New("it has a grader or static validator of its own, or a score to minimise, which gavel cannot judge")
	}
	var pairs []string
	for name, constant := range p.Constants {
		v := scalarOf(constant, "value")
		pairs = append(pairs, "{{"+name+"}}", v, "{{"+name+".value}}", v)
	}
	d.constants = strings.NewReplacer(pairs...)
	d.manifest.Title, d.manifest.Source = scalarOf(p.Name, "en"), cmp.Or(p.SourceURL, scalarOf(p.Source, "url", "name"))
	if p.License != "" && p.License != "unknown" {
		d.note("its licence is %q; see the package for whom to credit", p.License)
	}
	for _, step := range []func(*icpcProblem) error{d.readICPCLimits, d.readICPCLanguages, d.readICPCData, d.readICPCSolutions, d.readICPCStatement, d.readExtras} {
		if err := step(&p); err != nil {
			return "", err
		}
	}
	for _, dir := range []string{"attachments", "generators", "solution", "input_visualizer", "output_visualizer", "data/invalid_input", "data/invalid_output", "data/valid_output"} {
		if d.exists(dir) {
			d.note("%s/ was left out; it has no part in judging", dir)
		}
	}
	return "ICPC " + cmp.Or(p.Version, legacyVersion), nil
}

var iniTimeLimit = regexp.MustCompile(`(?m)^\s*timelimit\s*=\s*["']?([\d.]+)`)

func (d *draft) readICPCLimits(p *icpcProblem) error {
	l := p.Limits
	if d.manifest.MemoryLimit = fmt.Sprint(cmp.Or(l.Memory, 2048), "MB"); l.Memory == 0 {
		d.note("the package gives no memory limit; it is the format's typical 2048MB")
	}
	if l.Output > 0 && unit.Bytes(l.Output)*unit.MiB != d.course.Limits.Output {
		d.note("its output limit is %d MiB, and the course's is %s; set limits.output in gavel.yaml to match", l.Output, d.course.Limits.Output)
	}
	if l.Code > 0 && unit.Bytes(l.Code)*unit.KiB != d.course.Limits.SourceSize {
		d.note("its limit on source code is %d KiB, and the course's is %s; set limits.source_size in gavel.yaml to match", l.Code, d.course.Limits.SourceSize)
	}
	stated, _ := d.readText(timeLimitFile)
	if settings, _ := d.readText(domjudgeSettings); iniTimeLimit.MatchString(settings) {
		stated = iniTimeLimit.FindStringSubmatch(settings)[1]
	}
	if l.TimeLimit > 0 {
		stated = fmt.Sprint(l.TimeLimit)
	}
	if stated != "" {
		limit, err := unit.ParseDuration(stated)
		d.manifest.TimeLimit = seconds(limit)
		return err
	}
	factor, step := cmp.Or(l.TimeMultiplier, 5), 1.0
	if !p.isLegacy() {
		factor, step, d.boundByRejected = cmp.Or(l.TimeMultipliers.Accepted, 2), cmp.Or(l.TimeResolution, 1), true
	}
	d.derive = func(slowest time.Duration) time.Duration {
		return time.Duration(math.Round(max(1, math.Ceil(slowest.Seconds()*factor/step))*step*1000)) * time.Millisecond
	}
	return nil
}

// ownLanguages lists the course's languages that one of the format's codes stands for.
func (d *draft) ownLanguages(code string) []string {
	l, err := d.course.Languages.Lookup(code)
	if err != nil {
		return nil
	}
	ids := []string{string(l.ID)}
	for _, other := range d.course.Languages {
		if other.AllowanceOf == l.ID {
			ids = append(ids, string(other.ID))
		}
	}
	return ids
}

func (d *draft) readICPCLanguages(p *icpcProblem) error {
	for _, code := range p.Languages {
		d.manifest.Languages = append(d.manifest.Languages, d.ownLanguages(code)...)
	}
	if len(p.Languages) > 0 && !slices.Contains(p.Languages, "all") && len(d.manifest.Languages) == 0 {
		return fmt.Errorf("it allows only %s, which the course does not have; add one to gavel.yaml", text.List(p.Languages))
	}
	for _, dir := range d.list("include") {
		ids := d.ownLanguages(path.Base(dir))
		if path.Base(dir) == "default" {
			for _, l := range d.course.Languages {
				d.manifest.Include[string(l.ID)] = cmp.Or(d.manifest.Include[string(l.ID)], dir)
			}
		} else if ids == nil {
			d.note("%s was left out: the course has no such language", dir)
			continue
		}
		for _, id := range ids {
			d.manifest.Include[id] = dir
		}
		if slices.ContainsFunc(d.walk(dir), func(file string) bool {
			return d.course.Languages.ForFile(file) == nil && !strings.HasPrefix(path.Ext(file), ".h")
		}) {
			d.note("the files in %s lie beside a submission's source, not in its working folder", dir)
		}
		if err := d.copyProgram(dir, d.place(course.ProblemsDir, dir)); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) readICPCSolutions(*icpcProblem) error {
	// The format counts running out of memory or output as a run-time error.
	crashes := []result.Verdict{result.RuntimeError, result.MemoryLimit, result.OutputLimit}
	for _, dir := range d.list("submissions") {
		folder := path.Base(dir)
		var verdicts []result.Verdict
		switch _, known := course.VerdictFolders()[folder]; {
		case !d.isDir(dir):
			if settings, _ := d.readText(dir); regexp.MustCompile(`\b(permitted|required|score|message|entrypoint|use_for_time_limit):`).MatchString(settings) {
				d.note("what %s demands was left out; each submission is held to its folder's verdict", dir)
			}
			continue
		case folder == "run_time_error":
			verdicts = crashes
		case folder == "brute_force":
			folder, verdicts = "rejected", append([]result.Verdict{result.TimeLimit}, crashes...)
		case !known:
			d.note("%s/ was left out: its name is not a verdict", dir)
			continue
		}
		for _, name := range d.list(dir) {
			if err := d.addSolution(name, path.Join(folder, path.Base(name)), verdicts...); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) readICPCStatement(*icpcProblem) error {
	files := slices.Concat(d.walk("problem_statement"), d.walk("statement"))
	var chosen string
	for _, pattern := range []string{"problem.en.md", "problem.md", "problem.en.tex", "problem.tex", "problem.*.md", "problem.*.tex"} {
		for _, file := range files {
			if matched, _ := path.Match(pattern, path.Base(file)); matched {
				chosen = cmp.Or(chosen, file)
			}
		}
	}
	for _, file := range files {
		if isPicture(file) {
			d.files[d.place(course.ProblemsDir, strings.SplitN(file, "/", 2)[1])] = d.source(file)
		} else if file != chosen {
			d.note("%s was left out; a problem has one statement, in Markdown", file)
		}
	}
	if chosen == "" {
		return nil
	}
	statement, err := d.readText(chosen)
	if path.Ext(chosen) == ".tex" {
		title, converted := fromTeX(statement)
		d.manifest.Title, statement = cmp.Or(d.manifest.Title, title), converted
		d.note("%s was roughly converted from LaTeX; read statement.md over", chosen)
	}
	d.files[d.place(course.ProblemsDir, course.StatementFile)] = content.Bytes([]byte(statement))
	return err
}

func isPicture(file string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".svg", ".gif"}, strings.ToLower(path.Ext(file)))
}
