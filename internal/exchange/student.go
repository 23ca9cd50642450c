package exchange

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gavel/internal/author"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/fault"
	"gavel/internal/language"
	"gavel/internal/statement"
	"gavel/internal/text"
)

// StudentOptions shape a student's repository.
type StudentOptions struct {
	// Language is that of the starter code. By default it is Python, or else a problem's first.
	Language string
	Service  author.Service
	// Source is where gavel comes from, or "".
	Source string
}

// publicKeys are the manifest's keys that judging a sample needs. Any other stays behind, also one that is added later.
var publicKeys = among("title", "source", "time_limit", "memory_limit", "allowances", "languages", "processes",
	"compare", "verbatim", "function", "checker", "interactor", "include")

// ExportStudent writes a starter repository, or brings one up to date. It never touches a solution.
func ExportStudent(problems []*course.Problem, out string, options StudentOptions) ([]*Summary, error) {
	ledger, err := readStudentLedger(out)
	if err != nil {
		return nil, err
	}
	c, x, starters := problems[0].Course, &portable{author.Files{}}, author.Files{}
	var summaries []*Summary
	var languages language.Set
	for _, p := range problems {
		summary, used, err := x.addPublic(p)
		if err != nil {
			return nil, fmt.Errorf("cannot export %s: %w", p.ID, err)
		}
		l, err := addStarter(starters, p, out, options.Language)
		if err != nil {
			return nil, err
		}
		summaries, languages = append(summaries, summary), append(append(languages, l), used...)
	}
	// The workflow must still serve the problems of earlier exports.
	for _, l := range c.Languages {
		if slices.Contains(languages, l) && !slices.Contains(ledger.Languages, l.ID) {
			ledger.Languages = append(ledger.Languages, l.ID)
		}
	}
	languages = slices.DeleteFunc(slices.Clone(c.Languages), func(l *language.Language) bool { return !slices.Contains(ledger.Languages, l.ID) })
	ledger.Source, ledger.Service = cmp.Or(options.Source, ledger.Source), cmp.Or(options.Service, ledger.Service, author.GitHub)
	workflow, err := author.Workflow(author.Student, ledger.Service, ledger.Source, languages)
	if err != nil {
		return nil, err
	}
	maps.Copy(x.files, workflow)
	x.files["README.md"] = fill("student-readme.md", "@SOURCE@", map[bool]string{
		true: "Your course's staff will say where to get it.", false: "It comes from `" + ledger.Source + "`.",
	}[ledger.Source == ""])
	own, err := settings(c, publicKeys)
	if err != nil {
		return nil, err
	}
	own.Add("student", true)
	if err := x.addYAML(course.SettingsFile, own); err != nil {
		return nil, err
	}
	kept, err := ledger.update(out, x.files, problems)
	summaries[0].Notes = append(summaries[0].Notes, kept...)
	if ledger.Source == "" {
		summaries[0].Notes = append(summaries[0].Notes, "the workflow needs gavel's address: export with --gavel-source, or set the CI variable GAVEL_SOURCE")
	}
	return summaries, cmp.Or(err, starters.Create(out))
}

// addPublic adds what students may know of a problem. It returns the languages of its referees.
func (x *portable) addPublic(p *course.Problem) (summary *Summary, used language.Set, err error) {
	summary = &Summary{Problem: p.ID, Format: "student", Notes: []string{}}
	if summary.Cases, err = x.addCases(p, func(c course.Case) bool { return c.Public }); err != nil {
		return nil, nil, err
	}
	if summary.Cases == 0 {
		return nil, nil, fault.In(p.Course.Show(p.CasesDir())).Errorf("there is no sample to judge by; add sample-1.in and sample-1.out")
	}
	for _, r := range referees(p) {
		source, err := x.addProgram(p, path.Join(p.Dir(), r.Program))
		if err = cmp.Or(err, checkNotSecret(p, r, source)); err != nil {
			return nil, nil, err
		}
		used, summary.Notes = append(used, source.Language), append(summary.Notes, "students can read "+r.Program+"; make sure that it does not give the solution away")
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
	return summary, used, cmp.Or(x.addSupplied(p), x.addYAML(path.Join(p.Dir(), course.ManifestFile), manifest))
}

// checkNotSecret refuses a referee that doubles as a generator or a solution.
func checkNotSecret(p *course.Problem, r *course.Referee, source language.Source) error {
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
		if secret, _ := p.LoadProgram(name); len(secret.Files) > 0 && slices.ContainsFunc(source.Files, func(f language.File) bool { return f.Text == secret.Files[0].Text }) {
			return r.Position.Errorf("students would get %s, which holds %s; give it a file of its own", r.Program, p.Course.Show(name))
		}
	}
	return err
}

// addStarter adds starter code, unless the problem has a solution in out already.
func addStarter(starters author.Files, p *course.Problem, out, wanted string) (*language.Language, error) {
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
	name := map[bool]string{false: "main", true: "solution"}[p.Function != nil]
	if l.Dialect == language.Java || l.Dialect == language.Kotlin {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	if there.StudentSolution() == "" {
		starters[path.Join(course.SolutionsDir, p.ID, name+l.Extensions[0])] = content.Bytes([]byte(code))
	}
	return l, nil
}

const studentLedgerFile = ".gavel-export.json"

// A studentLedger lists what exports wrote, so that a later one replaces nothing that a person has changed.
type studentLedger struct {
	Schema    int                       `json:"schema"`
	Source    string                    `json:"gavel_source,omitempty"`
	Service   author.Service            `json:"ci"`
	Languages []language.ID             `json:"languages"`
	Files     map[string]content.Digest `json:"files"`
}

func readStudentLedger(out string) (*studentLedger, error) {
	l, at := &studentLedger{Schema: 1, Files: map[string]content.Digest{}}, fault.In(filepath.Join(out, studentLedgerFile))
	data, err := os.ReadFile(at.File)
	if errors.Is(err, fs.ErrNotExist) {
		if course.IsRoot(out) {
			return nil, fault.In(out).Errorf("it holds a course that is no student's repository; choose another --out")
		}
		return l, nil
	}
	if err = cmp.Or(err, json.Unmarshal(text.Decode(data), l)); err != nil || l.Schema != 1 || l.Files == nil {
		return nil, at.Errorf("cannot read it (%v); restore it from version control, or upgrade gavel", cmp.Or(err, errors.New("an unknown schema")))
	}
	return l, nil
}

// update writes files, and removes those that the problems no longer have. It names each that it leaves because a person changed it.
func (l *studentLedger) update(out string, files author.Files, problems []*course.Problem) (kept []string, err error) {
	names := slices.Collect(maps.Keys(files))
	for name := range l.Files {
		if files[name] == nil && filepath.IsLocal(name) && slices.ContainsFunc(problems, func(p *course.Problem) bool {
			return strings.HasPrefix(name, p.Dir()+"/") || strings.HasPrefix(name, p.CasesDir()+"/")
		}) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	save := func() error {
		data, _ := json.MarshalIndent(l, "", "  ") // It is plain data.
		return content.Bytes(append(data, '\n')).Save(filepath.Join(out, studentLedgerFile))
	}
	// The ledger comes first too, so that a crash does not leave a course that looks like somebody else's.
	err = save()
	for i := 0; err == nil && i < len(names); i++ {
		name, place := names[i], filepath.Join(out, names[i])
		have, readErr := lineEndsAside(content.File(place))
		var want content.Digest
		if files[name] != nil {
			if want, err = lineEndsAside(files[name]); err != nil {
				break
			}
		}
		switch {
		case readErr == nil && have == want:
			l.Files[name] = want
		case !errors.Is(readErr, fs.ErrNotExist) && have != l.Files[name]:
			kept = append(kept, place+" was changed by hand, and stays as it is; delete it to have it written again")
		case files[name] == nil:
			delete(l.Files, name)
			err = os.RemoveAll(place)
		default:
			l.Files[name], err = want, files[name].Save(place)
		}
	}
	return kept, cmp.Or(err, save())
}

// lineEndsAside is a digest that Git's change of line ends on Windows leaves alone.
func lineEndsAside(source content.Source) (content.Digest, error) {
	data, err := source.ReadAll()
	digest, _ := content.Bytes([]byte(strings.ReplaceAll(string(data), "\r\n", "\n"))).Digest()
	return digest, err
}
