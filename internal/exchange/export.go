package exchange

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/author"
	"gavel/internal/compare"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/language"
	"gavel/internal/plan"
	"gavel/internal/result"
	"gavel/internal/unit"
)

//go:embed programs
var programs embed.FS

const knownInputs = "known_inputs.py"

// exportedProblem is the problem.yaml of an export.
type exportedProblem struct {
	Version        string `yaml:"problem_format_version,omitempty"`
	Type           any    `yaml:"type,omitempty"`
	Name           string `yaml:"name"`
	UUID           string `yaml:"uuid"`
	Source         string `yaml:"source,omitempty"`
	Validation     string `yaml:"validation,omitempty"`
	ValidatorFlags string `yaml:"validator_flags,omitempty"`
	Limits         struct {
		TimeLimit      float64 `yaml:"time_limit,omitempty"`
		TimeResolution float64 `yaml:"time_resolution,omitempty"`
		Memory, Output int64
	}
}

type exportedGroup struct {
	MaxScore    *int     `yaml:"max_score,omitempty"`
	Aggregation string   `yaml:"score_aggregation,omitempty"`
	RequirePass []string `yaml:"require_pass,omitempty,flow"`
	OutputArgs  []string `yaml:"output_validator_args,omitempty,flow"`
}

// An export is a problem on its way into an ICPC package. One that is simply
// passed or failed takes the legacy version, which every system reads. One with
// partial points needs the 2025-09 version.
type export struct {
	notes
	problem   *course.Problem
	legacy    bool
	files     author.Files
	statement string
	expect    map[string]expected
	// custom says that there is an output validator, and args are its, or the default one's.
	custom bool
	args   []string
}

// ExportICPC writes each problem as a package. With one problem, out is the
// package: a zip file if it ends in .zip, or else a folder. With several, out holds a folder for each.
func ExportICPC(problems []*course.Problem, out string) ([]*Summary, error) {
	all := author.Files{}
	var summaries []*Summary
	for _, p := range problems {
		x := &export{notes: notes{}, problem: p, legacy: p.Scoring == course.ScoreAll, files: author.Files{}, expect: map[string]expected{}}
		summary, err := x.build()
		if err != nil {
			return nil, fmt.Errorf("cannot export %s: %w", p.ID, err)
		}
		summaries = append(summaries, summary)
		for name, data := range x.files {
			all[path.Join(map[bool]string{true: p.ID}[len(problems) > 1], name)] = data
		}
	}
	if strings.EqualFold(filepath.Ext(out), ".zip") {
		return summaries, author.Files{filepath.Base(out): zipped(all)}.Create(filepath.Dir(out))
	}
	return summaries, all.Create(out)
}

func zipped(files author.Files, executable ...string) content.Source {
	return func(w io.Writer) error {
		archive := zip.NewWriter(w)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate}
			header.SetMode(map[bool]fs.FileMode{true: 0o755, false: 0o644}[slices.Contains(executable, name)])
			entry, err := archive.CreateHeader(header)
			if err != nil {
				return err
			}
			if err := files[name](entry); err != nil {
				return err
			}
		}
		return archive.Close()
	}
}

func (x *export) build() (*Summary, error) {
	p := x.problem
	if p.Function != nil {
		return nil, errors.New("it is function-style, and the format has only programs on standard input")
	}
	cases, err := p.Cases()
	if err != nil {
		return nil, err
	}
	solutions, err := p.Solutions()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(x.addValidation(), x.addCases(cases), x.addSolutions(solutions), x.addStatement()); err != nil {
		return nil, err
	}
	for id, files := range p.Supplied {
		x.addSource("include/"+strings.Replace(string(id), "python", "python3", 1), files)
	}
	x.addDescriptor()
	x.files[extrasFile] = encodeYAML(x.extras())
	return &Summary{p.ID, "ICPC " + map[bool]string{true: legacyVersion, false: currentVersion}[x.legacy], len(cases), len(solutions), x.notes}, nil
}

func (x *export) addDescriptor() {
	p := x.problem
	id := sha256.Sum256([]byte(p.Course.Seed + "\x00" + p.ID))
	id[6], id[8] = id[6]&0x0F|0x80, id[8]&0x3F|0x80 // A version 8 UUID.
	d := exportedProblem{Name: cmp.Or(p.Title, p.ID), Source: p.Source, UUID: fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])}
	d.Limits.Memory, d.Limits.Output = int64((p.MemoryLimit+unit.MiB-1)/unit.MiB), int64(max(1, p.Course.Limits.Output/unit.MiB))
	limit := strings.TrimSuffix(seconds(p.TimeLimit), "s")
	interactive := map[bool][]string{true: {"interactive"}}[p.Interactor != nil]
	if x.legacy {
		if d.ValidatorFlags = strings.Join(x.args, " "); x.custom {
			d.Validation = strings.Join(append([]string{"custom"}, interactive...), " ")
		}
		x.files[timeLimitFile] = content.Bytes([]byte(limit + "\n"))
		x.files[domjudgeSettings] = content.Bytes([]byte("timelimit = " + limit + "\n"))
	} else {
		d.Version, d.Type, d.Limits.TimeLimit = currentVersion, append([]string{"scoring"}, interactive...), p.TimeLimit.Seconds()
		if d.Limits.TimeLimit != math.Trunc(d.Limits.TimeLimit) {
			d.Limits.TimeResolution = d.Limits.TimeLimit
		}
	}
	x.files[icpcDescriptor] = encodeYAML(d)
}

func (x *export) addSource(dir string, files []language.File) {
	for _, file := range files {
		x.files[path.Join(dir, file.Name)] = content.Bytes([]byte(file.Text))
	}
}

func ownProgram(name string, replacements ...string) language.File {
	code, _ := programs.ReadFile("programs/" + name) // The names are constants.
	return language.File{Name: name, Text: strings.NewReplacer(replacements...).Replace(string(code))}
}

func (x *export) addValidation() error {
	p, dir := x.problem, map[bool]string{true: "output_validators/validator", false: "output_validator"}[x.legacy]
	plan, err := plan.WithoutCases(p, plan.Selection{})
	if err != nil {
		return err
	}
	check := plan.Job("", language.Source{}).Check
	r := cmp.Or(check.Interactor, check.Checker)
	if r == nil {
		x.addComparison(dir)
		return nil
	}
	x.custom, x.args = true, r.Args
	files := slices.Clone(r.Program.Source.Files)
	if r.Convention == compare.Testlib {
		if r.Program.Source.Language.Dialect != language.CPP || check.Interactor != nil && check.Checker != nil || len(r.Args) > 0 {
			return errors.New("of testlib programs, only a lone checker or interactor in C++, with no arguments, can be made an ICPC validator")
		}
		files[0].Name = "testlib_program.h"
		files = append(files, ownProgram("testlib_adapter.cpp", "OUTPUT_PATH", map[bool]string{true: "/dev/null", false: "/dev/stdin"}[check.Interactor != nil]))
		x.note("the testlib program is wrapped as an ICPC validator; an answer that it gives partial points is simply wrong there")
	} else if slices.ContainsFunc(files, func(f language.File) bool { return strings.Contains(f.Text, "score.txt") }) {
		x.note("other systems take score.txt as a case's points, not as a share of max_score; write score_multiplier.txt to be the same everywhere")
	}
	x.addSource(dir, files)
	return nil
}

func (x *export) addComparison(dir string) {
	rules := x.problem.Compare
	if !rules.IgnoreCase {
		x.args = append(x.args, "case_sensitive")
	}
	if rules.Numbers {
		number := func(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }
		x.args = append(x.args, "float_absolute_tolerance", number(rules.Absolute), "float_relative_tolerance", number(rules.Relative))
	}
	switch rules.Mode {
	case compare.Exact:
		x.args = append(x.args, "space_change_sensitive")
	case compare.Lines, compare.Unordered:
		x.custom, x.args = true, append(x.args, string(rules.Mode))
		x.addSource(dir, []language.File{ownProgram("compare_lines.py")})
	case compare.Tokens:
	}
}

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// numbered makes a name that the format allows, and that sorts by i.
func numbered(i, count int, name string) string {
	return strings.TrimRight(fmt.Sprintf("%0*d-%s", len(strconv.Itoa(count)), i+1, notInFileName.ReplaceAllString(name, "-")), "-_")
}

func (x *export) addCases(cases []course.Case) error {
	p := x.problem
	scoring, err := p.Worth(cases)
	if err != nil {
		return err
	}
	folders := map[string][]string{}
	if !x.legacy {
		if folders, err = x.addGroups(scoring); err != nil {
			return err
		}
	}
	var digests []string
	for i, c := range cases {
		dirs := folders[c.Name]
		if c.Public {
			dirs = append(dirs, "sample")
		} else if x.legacy {
			dirs = []string{"secret"}
		}
		for _, dir := range dirs {
			stem := path.Join("data", dir, numbered(i, len(cases), c.Name))
			x.files[stem+".in"], x.files[stem+".ans"] = p.Read(c.Input), p.Read(c.Output)
		}
		digest, err := p.Read(c.Input).Digest()
		if err != nil {
			return err
		}
		digests = append(digests, string(digest))
	}
	if !slices.ContainsFunc(cases, func(c course.Case) bool { return !c.Public }) {
		x.note("every case is a sample, and other systems need a secret one")
	}
	x.addSource("input_validators", []language.File{ownProgram(knownInputs, "DIGESTS", strings.Join(digests, "\n"))})
	x.note("the format demands an input validator, and this one accepts just the exported inputs; validate them with gavel verify")
	return nil
}

// addGroups writes the groups' settings, and says in which folders each case lies.
func (x *export) addGroups(scoring result.Scoring) (map[string][]string, error) {
	folders, names, total := map[string][]string{}, map[string]string{}, 0
	for i, g := range scoring.Groups {
		settings := exportedGroup{MaxScore: new(int(g.Points)), Aggregation: "pass-fail", OutputArgs: x.args}
		needed := slices.ContainsFunc(scoring.Groups, func(other result.Group) bool { return slices.Contains(other.Depends, g.Name) })
		switch {
		case float64(g.Points) != math.Trunc(float64(g.Points)):
			return nil, fmt.Errorf("the format has whole points only, and %s is worth %v", cmp.Or(g.Name, "it"), g.Points)
		case g.Each && needed:
			return nil, fmt.Errorf("in the format, no group can depend on %s, whose cases share its points", g.Name)
		case g.Each:
			settings.Aggregation = "sum"
		case x.custom && !needed:
			settings.Aggregation = "min"
		}
		names[g.Name], total = "secret/"+numbered(i, len(scoring.Groups), cmp.Or(g.Name, "cases")), total+int(g.Points)
		for _, dependency := range g.Depends {
			settings.RequirePass = append(settings.RequirePass, names[dependency])
		}
		x.files[path.Join("data", names[g.Name], "test_group.yaml")] = encodeYAML(settings)
		for _, name := range g.Cases {
			folders[name] = append(folders[name], names[g.Name])
		}
	}
	x.files["data/secret/test_group.yaml"] = encodeYAML(exportedGroup{MaxScore: &total, Aggregation: "sum", OutputArgs: x.args})
	x.files["data/sample/test_group.yaml"] = encodeYAML(exportedGroup{OutputArgs: x.args})
	return folders, nil
}

func (x *export) addSolutions(solutions []course.Solution) error {
	for _, s := range solutions {
		source, err := x.problem.LoadProgram(s.Path)
		if err != nil {
			return err
		}
		folder := "rejected"
		switch crashes := []result.Verdict{result.RuntimeError, result.MemoryLimit, result.OutputLimit}; {
		case !slices.ContainsFunc(s.Verdicts, func(v result.Verdict) bool { return !slices.Contains(crashes, v) }):
			folder = "run_time_error"
		case len(s.Verdicts) == 1:
			folder = map[result.Verdict]string{result.Accepted: "accepted", result.WrongAnswer: "wrong_answer", result.TimeLimit: "time_limit_exceeded"}[s.Verdicts[0]]
		case x.legacy || slices.Contains(s.Verdicts, result.Accepted):
			x.note("%s was left out: no folder of the format stands for %s", s.Name, author.SpellVerdicts(s.Verdicts))
			continue
		}
		name := path.Join(folder, path.Base(s.Name))
		for x.expect[name].Verdicts != nil {
			name = path.Join(folder, "other_"+path.Base(name))
		}
		x.expect[name] = expected{s.Verdicts, s.Score}
		if len(source.Files) == 1 && path.Base(s.Name) == source.Files[0].Name {
			x.files["submissions/"+name] = content.Bytes([]byte(source.Files[0].Text))
		} else {
			x.addSource("submissions/"+name, source.Files)
		}
	}
	maps.DeleteFunc(x.expect, func(name string, e expected) bool {
		return e.Score == nil && path.Dir(name) != "run_time_error" && slices.Equal(e.Verdicts, course.VerdictFolders()[path.Dir(name)])
	})
	return nil
}

func (x *export) addStatement() (err error) {
	p, dir := x.problem, map[bool]string{true: "problem_statement", false: "statement"}[x.legacy]
	if x.statement, err = p.Statement(); err != nil {
		return err
	}
	if x.legacy {
		x.files[dir+"/problem.en.tex"] = content.Bytes([]byte(toTeX(cmp.Or(p.Title, p.ID), x.statement)))
		x.note("the statement was roughly converted to LaTeX; read it over")
	} else {
		x.files[dir+"/problem.en.md"] = content.Bytes([]byte(x.statement))
	}
	return fs.WalkDir(p.Course.FS, p.Dir(), func(name string, _ fs.DirEntry, err error) error {
		if err == nil && isPicture(name) {
			var picture []byte
			picture, err = fs.ReadFile(p.Course.FS, name)
			x.files[dir+strings.TrimPrefix(name, p.Dir())] = content.Bytes(picture)
		}
		return err
	})
}
