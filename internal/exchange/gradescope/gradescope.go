// Package gradescope exports an autograder for Gradescope.
package gradescope

import (
	"cmp"
	"context"
	"debug/elf"
	"embed"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/authoring/workflow"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/judging/engine"
	"gavel/internal/kind"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

//go:embed templates
var templates embed.FS

func fill(name string, replacements ...string) content.Source {
	data, _ := templates.ReadFile("templates/" + name) // The names are constants.
	return content.Text(strings.NewReplacer(replacements...).Replace(string(data)))
}

// An autograder is the course within the zip file.
type autograder struct{ *transfer.CourseCopy }

// Options shape an autograder.
type Options struct {
	// Binary is a gavel for Linux on amd64; by default, this one.
	Binary string
	// Reveal, if set, takes the place of each manifest's.
	Reveal result.Reveal
	// Languages, if set, are the only ones that students may use.
	Languages []string
	// Timeout is when Gradescope ends the autograder.
	Timeout time.Duration
}

// assignmentFile is the autograder's assignment.yaml.
type assignmentFile struct {
	Problems []string
	Reveal   result.Reveal `yaml:",omitempty"`
}

// Export writes an autograder's zip file.
// In it the cases stand as they are now, with nothing that makes them.
func Export(
	ctx context.Context, e *engine.Engine, problems []*course.Problem, out string, options Options,
) ([]*result.ExchangeSummary, error) {
	if !transfer.IsZipName(out) {
		return nil, fault.In(out).Errorf("Gradescope takes a zip file; end the name in .zip")
	}
	if options.Timeout < time.Minute {
		return nil, fmt.Errorf("--timeout %s leaves no time to judge; give Gradescope's setting, like 10m",
			options.Timeout)
	}
	for _, p := range problems {
		if err := casebuild.RequireCurrent(ctx, e, p); err != nil {
			return nil, err
		}
	}
	problems, err := limitLanguages(problems, options.Languages)
	if err != nil {
		return nil, err
	}
	binary, caveat, err := findBinary(options.Binary)
	if err != nil {
		return nil, err
	}
	x := autograder{&transfer.CourseCopy{Files: content.Files{}}}
	assignment := assignmentFile{Reveal: options.Reveal}
	var languages, judged lang.Set
	flags := ""
	var summaries []*result.ExchangeSummary
	for _, p := range problems {
		reveal := cmp.Or(options.Reveal, p.Reveal)
		explains := (reveal == result.RevealHints || reveal == result.RevealCounterexample) && p.Traits.Searchable
		summary, used, err := x.addWhole(p, explains)
		if err != nil {
			return nil, fmt.Errorf("cannot export %s: %w", p.ID, err)
		}
		if explains {
			flags = "--explain"
		}
		summary.Notes = slices.Concat(summary.Notes, transfer.UnpackagedLinters(p), memoryNotes(p))
		summaries = append(summaries, summary)
		assignment.Problems = append(assignment.Problems, p.ID)
		judged = slices.Concat(judged, used, p.Usable())
		languages = slices.Concat(languages, used, p.WithTools(p.Usable()...))
	}
	summaries[0].Notes = slices.Concat(summaries[0].Notes, caveat,
		commonNotes(problems, summaries, options.Timeout), workflow.MinVersionNotes(languages), workflow.UnpackagedNotes(judged))
	own, err := transfer.CourseSettings(problems[0].Course, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	if err := x.AddYAML(course.SettingsFile, own); err != nil {
		return nil, err
	}
	listed, err := yaml.Marshal(assignment)
	if err != nil {
		return nil, err
	}
	files := content.Files{
		"gavel":           content.File(binary),
		"versions.sh":     fill("versions.sh"),
		"assignment.yaml": content.Bytes(listed),
		"setup.sh": fill("setup.sh", "@TOOLCHAINS@", workflow.InstallToolchains(languages),
			"@VERSIONS@", workflow.RequireVersions(languages)),
		"run_autograder": fill("run_autograder", "@FLAGS@", flags, "@NOT_JUDGED@", result.NotJudgedNotice,
			"@TIMEOUT@", strconv.Itoa(int(options.Timeout.Seconds()))),
	}
	for name, data := range x.Files {
		files[path.Join("course", name)] = data
	}
	return summaries, transfer.CreateZip(out, files, "gavel", "setup.sh", "run_autograder")
}

// addWhole adds all that grading a problem needs. Explaining needs the reference solver and the validators too.
// It returns the languages of the programs that it adds.
func (x autograder) addWhole(p *course.Problem, explains bool) (*result.ExchangeSummary, lang.Set, error) {
	cases, err := x.AddCases(p, func(course.Case) bool { return true })
	if err != nil {
		return nil, nil, err
	}
	var used lang.Set
	summary := &result.ExchangeSummary{Problem: p.ID, Format: "gradescope", Cases: cases, Notes: []string{}}
	if p.Traits.ListsTests {
		x.AddSuite(p, p.Building.Suite)
	}
	var helpers []kind.Helper
	for _, r := range p.Referees() {
		helpers = append(helpers, r.Helper)
	}
	solver, _ := p.Programs().Solver()
	if explains && solver != nil {
		summary.Solutions = 1
		helpers = append(helpers, p.Validators...)
		source, err := p.Programs().Load(solver.Path)
		if err != nil {
			return nil, nil, err
		}
		transfer.AddFiles(x.Files, source.Home, source.Files)
		used = append(used, p.Complete(source).Language)
	}
	for _, helper := range helpers {
		source, err := x.AddHelper(p, helper)
		if err != nil {
			return nil, nil, err
		}
		used = append(used, source.Language)
	}
	isReplaced := transfer.OneOf("tests", "expect", "languages")
	manifest, err := p.Document.Pick(func(key string) bool { return !isReplaced(key) })
	if err != nil {
		return nil, nil, err
	}
	manifest.Add("tests", []string{})
	manifest.Add("languages", p.Languages.IDs())
	return summary, used, x.AddManifest(p, manifest)
}

// findBinary checks that a gavel can run on Gradescope's machines.
func findBinary(name string) (binary string, caveats []string, err error) {
	binary = name
	if binary == "" {
		binary, err = os.Executable()
		if err != nil {
			return "", nil, fault.Machine(err)
		}
	}
	file, err := elf.Open(binary)
	if err == nil {
		defer file.Close()
	}
	if err != nil || file.Machine != elf.EM_X86_64 {
		return "", nil, fault.In(binary).Errorf("this is no gavel for Linux on amd64, which Gradescope runs; " +
			"unpack the linux-amd64 release, and name its gavel with --binary")
	}
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		caveats = []string{
			"this gavel needs a C library as new as this machine's; a release, named with --binary, needs none",
		}
	}
	return binary, caveats, nil
}
