package course

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course/casedata"
	"gavel/internal/course/document"
	"gavel/internal/course/shape"
	"gavel/internal/course/submission"
	"gavel/internal/judging/compare"
	"gavel/internal/kind"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Problem is a manifest, with the course's defaults filled in.
type Problem struct {
	Course *Course
	ID     string
	Title  string
	// Source is where the problem comes from.
	Source string

	TimeLimit   time.Duration
	MemoryLimit unit.Bytes
	Allowances  map[lang.ID]Allowance
	// Languages are those that submissions may use.
	Languages lang.Set
	Processes bool
	// Files are patterns for the names of students' files and folders that are for this problem.
	Files []string
	// Supplied holds the files that are added to each submission, by language.
	Supplied map[lang.ID][]lang.File
	// Starters holds the files of StarterDir, by language.
	Starters map[lang.ID][]lang.File
	// IncludeDirs are the folders of the course that the Supplied files come from.
	IncludeDirs []string
	Building    lang.Building

	// Kind runs and judges submissions. Traits are its traits.
	Kind   kind.Kind
	Traits kind.Traits

	Compare compare.Rules
	// NearMissCredit is the share of a case's points that each slip leaves.
	NearMissCredit map[compare.Slip]float64
	// Verbatim keeps test files from being tidied.
	Verbatim bool

	Points       result.Points
	Scoring      ScoringKind
	ScoreSamples bool
	Groups       []Group
	// forbidden and required list identifiers and imports, by language.
	forbidden, required map[lang.ID][]string
	// Expect holds what solutions must get, beyond what their folders say.
	Expect []Expectation

	// Hints are for students whose programs answer as some wrong solution does.
	Hints []Hint
	// Practice says that a student's repository gets practice cases.
	Practice bool

	// Shape is nil without `input:`.
	Shape      *shape.Shape
	Tests      []Test
	Validators []kind.Helper
	// StressTests says that the generators were not written to reach the limits.
	StressTests bool

	// Reveal is how much of the secret cases feedback shows, unless an assignment says otherwise.
	Reveal result.Reveal
	// Document is the manifest.
	Document document.Node

	deductions []deduction
}

// HasReferee reports whether a program of the problem's judges answers, in place of Compare.
func (p *Problem) HasReferee() bool { return len(p.Traits.Referees) > 0 }

// Referees lists the problem's referees, in a fixed order.
func (p *Problem) Referees() (referees []*kind.Referee) {
	for _, role := range slices.Sorted(maps.Keys(p.Traits.Referees)) {
		referees = append(referees, p.Traits.Referees[role])
	}
	return referees
}

// Helpers lists every program that the manifest names.
func (p *Problem) Helpers() []kind.Helper {
	helpers := slices.Clone(p.Validators)
	for _, g := range p.Groups {
		helpers = append(helpers, g.Validators...)
	}
	for _, test := range p.Tests {
		if test.Generator != nil {
			helpers = append(helpers, *test.Generator)
		}
	}
	for _, r := range p.Referees() {
		helpers = append(helpers, r.Helper)
	}
	return helpers
}

// Test is one entry of `tests:`. Its standard input comes from a Generator or a Recipe, or else is in Given.
type Test struct {
	// Names lists the cases that the entry makes.
	Names     []string
	Generator *kind.Helper
	Recipe    shape.Recipe
	// Given, if not nil, holds the arguments, files and standard input that the entry spells out.
	Given *casedata.Input
	// About says to students what the cases test. No key holds it.
	About string
	// Usual marks a test of the default set, which no entry lists.
	Usual bool
	// Key changes with anything in the manifest that shapes the cases.
	Key content.Digest
	// OlderKeys are those that earlier ways of drawing gave the same entry. Their cases stay as they are stored.
	OlderKeys []content.Digest
	Position  fault.Position
}

// IsSpeltOut reports an entry that neither draws nor generates its standard input.
func (t Test) IsSpeltOut() bool { return t.Generator == nil && t.Recipe.Shape == nil }

// Dir is the problem's folder in the course.
func (p *Problem) Dir() string { return path.Join(ProblemsDir, p.ID) }

// Manifest is the position of the problem's manifest, as a whole.
func (p *Problem) Manifest() fault.Position {
	return fault.In(p.Course.Show(path.Join(p.Dir(), ManifestFile)))
}

// StatementFile is the name of a problem's statement.
const StatementFile = "statement.md"

// Statement is the problem's text in Markdown, or "" if it has none.
func (p *Problem) Statement() (string, error) {
	data, err := fs.ReadFile(p.Course.FS, path.Join(p.Dir(), StatementFile))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if data, err = p.Course.Encoding.Decode(data); err != nil {
		return "", fault.In(p.Course.Show(path.Join(p.Dir(), StatementFile))).Errorf("%w", err)
	}
	return string(data), nil
}

// Loader reads submissions to the problem. chosen, if not nil, is their language.
func (p *Problem) Loader(chosen *lang.Language) submission.Loader {
	return submission.Loader{
		Known:    p.Course.Languages,
		Allowed:  p.Languages,
		Language: chosen,
		MaxFiles: p.Course.Limits.SourceFiles,
		MaxSize:  p.Course.Limits.SourceSize,
		Encoding: p.Course.Encoding,
		Supplied: p.Supplied,
		Starters: p.Starters,
		Building: p.Building,
		Function: p.Traits.Signature,
	}
}

// Usable lists the languages in which the problem can be solved.
func (p *Problem) Usable() (usable lang.Set) {
	for _, l := range p.Languages {
		if l.CheckFunction(p.Traits.Signature) == nil {
			usable = append(usable, l)
		}
	}
	return usable
}

// Starter is the code that a student starts from, in the language named.
func (p *Problem) Starter(name string) (string, error) {
	l, err := p.Course.Languages.Lookup(name)
	if err != nil {
		return "", err
	}
	if !slices.Contains(p.Languages, l) {
		return "", fmt.Errorf("%s is not allowed for problem %s; use %s", l.Name, p.ID, text.List(p.Languages.IDs()))
	}
	return l.StarterFor(p.Traits.Signature)
}
