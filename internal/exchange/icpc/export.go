package icpc

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/course/statement"
	"gavel/internal/exchange/transfer"
	"gavel/internal/judging/engine"
	"gavel/internal/lang"
	"gavel/internal/report/result"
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
		Passes         int     `yaml:"validation_passes,omitempty"`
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
// partial points or passes needs the 2025-09 version.
type export struct {
	transfer.Notes
	problem   *course.Problem
	legacy    bool
	scored    bool
	options   Options
	files     content.Files
	statement string
	expect    map[string]transfer.Expectation
	// custom says that there is an output validator, and args are its, or the default one's.
	custom bool
	args   []string
}

// Options shape a package.
type Options struct {
	// PassFail leaves out partial points.
	PassFail bool
	// WithEngine lends an engine. Only an interactive problem needs one, to record its samples.
	WithEngine func(use func(*engine.Engine) error) error
}

// Export writes each problem as a package. With one problem, out is the
// package: a zip file if it ends in .zip, or else a folder. With several, out holds a folder for each.
func Export(
	ctx context.Context, problems []*course.Problem, out string, options Options,
) ([]*result.ExchangeSummary, error) {
	folders, err := packageFolders(problems)
	if err != nil {
		return nil, err
	}
	all := content.Files{}
	var summaries []*result.ExchangeSummary
	for i, p := range problems {
		scored := p.Scoring != course.ScoreAll && !options.PassFail
		x := &export{
			Notes:   transfer.Notes{},
			problem: p,
			legacy:  !scored && p.Traits.Passes == 0,
			scored:  scored,
			options: options,
			files:   content.Files{},
			expect:  map[string]transfer.Expectation{},
		}
		x.notePlace(out, len(problems))
		summary, err := x.build(ctx)
		if err != nil {
			return nil, fmt.Errorf("cannot export %s: %w", p.ID, err)
		}
		summaries = append(summaries, summary)
		for name, data := range x.files {
			all[path.Join(folders[i], name)] = data
		}
	}
	if transfer.IsZipName(out) {
		return summaries, transfer.CreateZip(out, all)
	}
	return summaries, all.Create(out)
}

func (x *export) build(ctx context.Context) (*result.ExchangeSummary, error) {
	p := x.problem
	if p.Scoring == course.ScoreDeductions {
		return nil, errors.New("the format adds points up, so it cannot hold scoring: deductions; score by cases or groups")
	}
	if !p.Traits.OnStreams {
		return nil, fmt.Errorf("it is %s, and the format has only programs on standard input and output", p.Traits.Noun)
	}
	if p.Building.Jars != nil || p.Building.Needs != nil {
		x.Note("the format cannot name libraries; install those of the manifest on the judge")
	}
	if p.Building.Project != nil {
		return nil, errors.New("it has a build of its own, and the format leaves building to the judge")
	}
	x.noteBuilding()
	cases, err := p.CaseFolder().All()
	if err != nil {
		return nil, err
	}
	if err := p.CaseFolder().RequireMade(p.CaseFolder().Unmade(cases)); err != nil {
		return nil, err
	}
	solutions, err := p.Programs().Solutions()
	if err != nil {
		return nil, err
	}
	// The validation comes first, since the groups' settings hold its arguments.
	if err := x.addValidation(); err != nil {
		return nil, err
	}
	if err := x.addCases(cases); err != nil {
		return nil, err
	}
	if err := x.addInteractions(ctx, cases); err != nil {
		return nil, err
	}
	if err := x.addSolutions(solutions); err != nil {
		return nil, err
	}
	if err := x.addStatement(); err != nil {
		return nil, err
	}
	for id, files := range p.Supplied {
		transfer.AddFiles(x.files, "include/"+strings.Replace(string(id), "python", "python3", 1), files)
	}
	x.addDescriptor()
	x.noteOtherRules()
	x.noteForbiddenNames()
	x.files[extrasFile] = transfer.EncodeYAML(x.extras())
	version := currentVersion
	if x.legacy {
		version = legacyVersion
	}
	return &result.ExchangeSummary{
		Problem:   p.ID,
		Format:    "ICPC " + version,
		Cases:     len(cases),
		Solutions: len(solutions),
		Notes:     x.Notes,
	}, nil
}

// noteBuilding warns of the settings that the format has no place for.
func (x *export) noteBuilding() {
	building := x.problem.Building
	if len(building.Entry) > 0 {
		x.Note("entry was left out: the judge decides where a program starts")
	}
	if len(building.Flags) > 0 {
		x.Note("flags was left out: the judge compiles with its own")
	}
	if building.Habits != "" {
		x.Note("habits was left out: the judge may refuse programs that have them")
	}
	for _, id := range slices.Sorted(maps.Keys(x.problem.Supplied)) {
		if slices.ContainsFunc(x.problem.Supplied[id], func(f lang.File) bool { return f.IsData }) {
			x.Note("include/%s has data files, which the judge may not put in a program's working folder", id)
		}
	}
}

// problemUUID is a version 8 UUID that is the same in every export of a problem.
func problemUUID(p *course.Problem) string {
	id := sha256.Sum256([]byte(p.Course.Seed + "\x00" + p.ID))
	id[6] = id[6]&0x0F | 0x80 // The version.
	id[8] = id[8]&0x3F | 0x80 // The variant.
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
}

func (x *export) addDescriptor() {
	p := x.problem
	d := exportedProblem{Name: cmp.Or(p.Title, p.ID), Source: p.Source, UUID: problemUUID(p)}
	d.Limits.Memory = int64((p.MemoryLimit + unit.MiB - 1) / unit.MiB)
	d.Limits.Output = int64(max(1, p.Course.Limits.Output/unit.MiB))
	if x.legacy {
		x.describeLegacy(&d)
	} else {
		x.describeCurrent(&d)
	}
	// The legacy version has no key for the time limit, and DOMjudge 8 reads no other.
	limit := strings.TrimSuffix(transfer.Seconds(p.TimeLimit), "s")
	x.files[timeLimitFile] = content.Text(limit + "\n")
	if x.legacy {
		x.files[domjudgeSettings] = content.Text("timelimit = " + limit + "\n")
	}
	x.files[descriptorFile] = transfer.EncodeYAML(d)
}

func (x *export) describeLegacy(d *exportedProblem) {
	d.ValidatorFlags = strings.Join(x.args, " ")
	if x.custom {
		d.Validation = "custom"
		if x.problem.Traits.Converses {
			d.Validation += " interactive"
		}
	}
}

func (x *export) describeCurrent(d *exportedProblem) {
	d.Version = currentVersion
	types := x.types()
	d.Type = types
	// DOMjudge 9 fails on a list.
	if len(types) == 1 {
		d.Type = types[0]
	}
	d.Limits.Passes = x.problem.Traits.Passes
	limit := x.problem.TimeLimit.Seconds()
	d.Limits.TimeLimit = limit
	if limit != math.Trunc(limit) {
		d.Limits.TimeResolution = limit
	}
}

// types are those of the 2025-09 version.
func (x *export) types() (types []string) {
	if x.scored {
		types = append(types, "scoring")
	}
	if x.problem.Traits.Converses {
		types = append(types, "interactive")
	}
	if x.problem.Traits.Passes > 0 {
		types = append(types, "multi-pass")
	}
	return types
}

func ownProgram(name string, replacements ...string) lang.File {
	code, _ := programs.ReadFile("programs/" + name) // The names are constants.
	return lang.File{Name: name, Text: strings.NewReplacer(replacements...).Replace(string(code))}
}

func (x *export) addSolutions(solutions []course.Solution) error {
	for _, s := range solutions {
		source, err := x.problem.Programs().Load(s.Path)
		if err != nil {
			return err
		}
		folder, found := x.submissionFolder(s.Verdicts)
		if !found {
			x.Note("%s was left out: no folder of the format stands for %s", s.Name, result.SpellVerdicts(s.Verdicts))
			continue
		}
		name := path.Join(folder, allowedName(path.Base(s.Name)))
		for x.expect[name].Verdicts != nil {
			name = path.Join(folder, "other_"+path.Base(name))
		}
		x.expect[name] = transfer.Expectation{Verdicts: s.Verdicts, Score: s.Score}
		if len(source.WithoutWholeNotebooks().Files) == 1 && path.Base(s.Name) == source.Files[0].Name {
			x.files["submissions/"+name] = content.Bytes(source.Files[0].Saved())
		} else {
			transfer.AddFiles(x.files, "submissions/"+name, source.Files)
		}
	}
	maps.DeleteFunc(x.expect, folderSaysAll)
	return nil
}

// submissionFolder is the folder below submissions/ for a solution that may get any of verdicts.
func (x *export) submissionFolder(verdicts []result.Verdict) (folder string, found bool) {
	isNoCrash := func(v result.Verdict) bool { return !slices.Contains(transfer.Crashes, v) }
	switch {
	case !slices.ContainsFunc(verdicts, isNoCrash):
		return "run_time_error", true
	case len(verdicts) == 1:
		return verdictFolders[verdicts[0]], true
	case x.legacy || slices.Contains(verdicts, result.Accepted):
		return "", false
	default:
		return "rejected", true
	}
}

var verdictFolders = map[result.Verdict]string{
	result.Accepted:    "accepted",
	result.WrongAnswer: "wrong_answer",
	result.TimeLimit:   "time_limit_exceeded",
}

// folderSaysAll reports whether an import would expect just e of a submission, from its folder alone.
func folderSaysAll(name string, e transfer.Expectation) bool {
	folder := path.Dir(name)
	if e.Score != nil || folder == "run_time_error" {
		return false
	}
	return slices.Equal(e.Verdicts, course.VerdictFolders()[folder])
}

func (x *export) addStatement() error {
	p := x.problem
	written, err := p.Statement()
	if err != nil {
		return err
	}
	x.statement = written
	dir := "statement"
	if x.legacy {
		dir = "problem_statement"
	}
	if x.legacy {
		x.files[dir+"/problem.en.tex"] = content.Text(statement.TeX(cmp.Or(p.Title, p.ID), x.statement))
		x.Note("the statement was converted to LaTeX; read it over")
		if err := x.addPage(dir); err != nil {
			return err
		}
	} else {
		x.files[dir+"/problem.en.md"] = content.Text(x.statement)
	}
	shown := statement.Pictures(x.statement, p.Course.FS, p.Dir())
	return fs.WalkDir(p.Course.FS, p.Dir(), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !transfer.IsPicture(name) && !slices.Contains(shown, name) {
			return err
		}
		picture, err := fs.ReadFile(p.Course.FS, name)
		if err != nil {
			return err
		}
		x.files[dir+strings.TrimPrefix(name, p.Dir())] = content.Bytes(picture)
		return nil
	})
}
