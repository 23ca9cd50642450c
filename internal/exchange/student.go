package exchange

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"gavel/internal/authoring/workflow"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/statement"
	"gavel/internal/lang"
	"gavel/internal/report/locale"
	"gavel/internal/report/result"
)

// StudentOptions shape a student's repository.
type StudentOptions struct {
	// Language is that of the starter code. By default it is Python, or else a problem's first.
	Language string
	Service  workflow.Service
	// Source is where gavel comes from, or "".
	Source string
}

// publicKeys are the manifest's keys that judging a sample needs.
// Any other stays behind, also one that is added later.
var publicKeys = among("title", "source", "time_limit", "memory_limit", "allowances", "languages", "processes",
	"compare", "verbatim", "function", "class", "methods", "checker", "interactor", "passes", "include",
	"check", "io", "prompts", "exit_status", "near_miss",
	"entry", "flags", "build", "run", "habits", "suite", "libraries",
	"forbidden", "required")

// ExportStudent writes a starter repository, or brings one up to date. It never touches a solution.
func ExportStudent(problems []*course.Problem, out string, options StudentOptions) ([]*result.ExchangeSummary, error) {
	ledger, err := readStudentLedger(out)
	if err != nil {
		return nil, err
	}
	c := problems[0].Course
	x := &portable{files: content.Files{}}
	starters := content.Files{}
	var summaries []*result.ExchangeSummary
	var languages lang.Set
	for _, p := range problems {
		summary, used, err := x.addPublic(p)
		if err != nil {
			return nil, fmt.Errorf("cannot export %s: %w", p.ID, err)
		}
		l, err := addStarter(starters, p, out, options.Language)
		if err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
		languages = append(languages, l)
		ledger.addTools(p.Building.Project)
		ledger.addFurtherTools(p.FurtherTools(p.Usable()...))
		ledger.addNeeds(p.Building.Adapt(l))
		languages = append(languages, used...)
	}
	// The workflow must still serve the problems of earlier exports.
	languages = ledger.addLanguages(c.Languages, languages)
	ledger.Source = cmp.Or(options.Source, ledger.Source)
	ledger.Service = cmp.Or(options.Service, ledger.Service, workflow.GitHub)
	if err := x.addRepositoryFiles(c, ledger, languages); err != nil {
		return nil, err
	}
	kept, updateErr := ledger.update(out, x.files, problems)
	first := summaries[0]
	first.Notes = append(first.Notes, kept...)
	if ledger.Source == "" {
		first.Notes = append(first.Notes,
			"the workflow needs gavel's address: export with --gavel-source, or set the CI variable GAVEL_SOURCE")
	}
	startersErr := starters.Create(out)
	return summaries, cmp.Or(updateErr, startersErr)
}

// addRepositoryFiles adds what belongs to no one problem: the workflow, the README and gavel.yaml.
func (x *portable) addRepositoryFiles(c *course.Course, ledger *studentLedger, languages lang.Set) error {
	workflow, err := workflow.Files(workflow.Student, ledger.Service, ledger.Source, languages)
	if err != nil {
		return err
	}
	maps.Copy(x.files, workflow)
	x.files["README.md"] = studentReadme(c.Locale.Catalogue(), ledger.Source)
	own, err := settings(c, publicKeys)
	if err != nil {
		return err
	}
	own.Add("student", true)
	return x.addYAML(course.SettingsFile, own)
}

// studentReadme takes the place that gavel comes from, or "".
func studentReadme(words *locale.Catalogue, source string) content.Source {
	origin := words.Translate("Your course's staff will say where to get it.")
	if source != "" {
		origin = words.Translate("It comes from `" + source + "`.")
	}
	if words.Readme == "" {
		return fill("student-readme.md", "@SOURCE@", origin)
	}
	return content.Bytes([]byte(strings.ReplaceAll(words.Readme, "@SOURCE@", origin)))
}

// addPublic adds what students may know of a problem. It returns the languages of its referees.
func (x *portable) addPublic(p *course.Problem) (*result.ExchangeSummary, lang.Set, error) {
	samples, err := x.addCases(p, func(c course.Case) bool { return c.Public })
	if err != nil {
		return nil, nil, err
	}
	if samples == 0 && p.Suite == nil {
		at := fault.In(p.Course.Show(p.CasesDir()))
		return nil, nil, at.Errorf("there is no sample to judge by; add sample-1.in and sample-1.out")
	}
	summary := &result.ExchangeSummary{Problem: p.ID, Format: "student", Cases: samples, Notes: []string{}}
	summary.Notes = append(summary.Notes, unpackagedLinters(p)...)
	if p.Suite != nil {
		note, err := x.addSamplesOfSuite(p)
		if err != nil {
			return nil, nil, err
		}
		summary.Notes = append(summary.Notes, note)
	}
	var used lang.Set
	for _, r := range referees(p) {
		source, err := x.addHelper(p, r.Helper)
		if err != nil {
			return nil, nil, err
		}
		if err := checkNotSecret(p, r, source); err != nil {
			return nil, nil, err
		}
		used = append(used, source.Language)
		readable := []string{r.Program}
		for _, file := range source.Files {
			if !strings.HasSuffix(r.Program, file.Name) {
				readable = append(readable, file.Name)
			}
		}
		warning := "students can read " + text.List(readable) + "; make sure that it does not give the solution away"
		summary.Notes = append(summary.Notes, warning)
	}
	written, err := p.Statement()
	if err != nil {
		return nil, nil, err
	}
	if written != "" {
		x.files[path.Join(p.Dir(), course.StatementFile)] = content.Bytes([]byte(statement.WithoutComments(written)))
	}
	for _, picture := range statement.Pictures(written, p.Course.FS, p.Dir()) {
		x.files[picture] = content.In(p.Course.FS, picture)
	}
	manifest, err := p.Document.Pick(publicKeys)
	if err != nil {
		return nil, nil, err
	}
	// The description stays behind, and with it the word that blanks or empty lines at an end count.
	if keepsBlanks(p) {
		manifest.Add("verbatim", true)
	}
	if err := addPublicChecks(manifest, p); err != nil {
		return nil, nil, err
	}
	return summary, used, x.addManifest(p, manifest)
}

// checkNotSecret refuses a referee that doubles as a generator or a solution.
func checkNotSecret(p *course.Problem, r *course.Referee, source lang.Source) error {
	var secrets []string
	for _, test := range p.Tests {
		if test.Generator != nil {
			secrets = append(secrets, path.Join(p.Dir(), test.Generator.Program))
		}
	}
	solutions, err := p.Solutions()
	for _, s := range solutions {
		secrets = append(secrets, s.Path)
	}
	for _, name := range secrets {
		secret, _ := p.LoadProgram(name)
		if len(secret.Files) == 0 {
			continue
		}
		isSecret := func(f lang.File) bool { return f.Text == secret.Files[0].Text }
		if slices.ContainsFunc(source.Files, isSecret) {
			return r.Position.Errorf("students would get %s, which holds %s; give it a file of its own",
				r.Program, p.Course.Show(name))
		}
	}
	return err
}

// addStarter adds starter code, unless the problem has a solution in out already.
func addStarter(starters content.Files, p *course.Problem, out, wanted string) (*lang.Language, error) {
	if wanted == "" {
		usable := p.Usable()
		if len(usable) == 0 {
			return nil, p.Manifest().Errorf("none of its languages can have this function; allow another")
		}
		wanted = string(usable[max(0, slices.Index(usable.IDs(), "python"))].ID)
	}
	code, err := p.Starter(wanted)
	if err != nil {
		return nil, err
	}
	l, _ := p.Course.Languages.Lookup(wanted) // Starter has found it.
	there := *p
	there.Course = &course.Course{FS: os.DirFS(out), Languages: p.Course.Languages}
	if there.StudentSolution() == "" {
		name, text := starterFile(p, l, code)
		starters[path.Join(course.SolutionsDir, p.ID, name)] = content.Bytes([]byte(text))
	}
	return l, nil
}

// starterFile is what a solution's folder first holds. Under the staff's start, a main of its own would never run.
func starterFile(p *course.Problem, l *lang.Language, code string) (name, text string) {
	words := p.Course.Locale.Catalogue()
	if p.Suite != nil {
		const note = "The sample tests are in `%s/`. Write the code that they test in this folder."
		return "README.md", words.Translate(fmt.Sprintf(note, p.Suite.Dir)) + "\n"
	}
	if start := p.Loader(nil).StaffStart(l); start != "" && p.Function == nil {
		where := fmt.Sprintf("The program starts in the staff's `%s`, which is below `%s/`.", start, p.Dir())
		const what = "Write the files that it needs in this folder. You need no `main` of your own."
		return "README.md", words.Translate(where) + "\n" + words.Translate(what) + "\n"
	}
	if entry := p.Building.Entry[l.ID]; entry != "" && l.IsScript() {
		return entry, code
	}
	return starterName(p, l), code
}

func starterName(p *course.Problem, l *lang.Language) string {
	name := "main"
	if p.Function != nil {
		name = "solution"
	}
	// Java wants a public class in a file of its name.
	if p.Function.IsClass() && (l.Dialect == lang.Java || l.Dialect == lang.Kotlin) {
		return p.Function.Name + l.Extensions[0]
	}
	if l.Dialect == lang.Java || l.Dialect == lang.Kotlin {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return name + l.Extensions[0]
}
