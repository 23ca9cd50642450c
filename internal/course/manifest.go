package course

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/unit"
	"gavel/internal/course/document"
	"gavel/internal/course/shape"
	"gavel/internal/course/value"
	"gavel/internal/judging/compare"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A manifest is a Problem while it is read. Keys that rest on others are kept until those are known.
type manifest struct {
	*Problem
	input, require, tests, groups, points, compare document.Node
}

func newManifest(c *Course, id string) *manifest {
	return &manifest{Problem: &Problem{
		Course:     c,
		ID:         id,
		Languages:  c.Languages,
		Allowances: map[lang.ID]Allowance{},
		Supplied:   map[lang.ID][]lang.File{},
		Compare:    compare.Rules{Mode: compare.Tokens},
		Points:     100,
		Draw:       shape.FirstMethod,
	}}
}

// defaultFields are the keys that gavel.yaml may set for every problem.
func (m *manifest) defaultFields() document.Fields {
	return document.Fields{
		"time_limit":    document.Positive(&m.TimeLimit, unit.ParseDuration),
		"memory_limit":  document.Positive(&m.MemoryLimit, unit.ParseBytes),
		"allowances":    func(n document.Node) error { return n.EachPair(m.readAllowance) },
		"languages":     m.readLanguages,
		"habits":        m.readHabits,
		"processes":     document.Bool(&m.Processes),
		"compare":       m.readCompare,
		"check":         m.readCheck,
		"prompts":       m.readPrompts,
		"draw":          shape.ReadMethod(&m.Draw),
		"near_miss":     m.readNearMiss,
		"verbatim":      document.Bool(&m.Verbatim),
		"scoring":       document.Choice(&m.Scoring, ScoreAll, ScoreCases, ScoreGroups, ScoreDeductions),
		"reveal":        document.Choice(&m.Reveal, result.Reveals()...),
		"forbidden":     m.readNames(&m.forbidden),
		"required":      m.readNames(&m.required),
		"score_samples": document.Bool(&m.ScoreSamples),
		"points": func(n document.Node) error {
			m.points = n
			return document.Amount(&m.Points)(n)
		},
	}
}

func (m *manifest) fields() document.Fields {
	fields := m.defaultFields()
	maps.Copy(fields, m.buildingFields())
	maps.Copy(fields, document.Fields{
		"files": document.Texts(&m.Files), "title": document.Text(&m.Title), "source": document.Text(&m.Source),
		"function": document.Parsed(&m.Function, value.ParseSignature),
		"class":    document.Keep(new(document.Node)),
		"methods":  document.Keep(new(document.Node)),
		"input":    document.Keep(&m.input), "require": document.Keep(&m.require), "tests": document.Keep(&m.tests),
		"validator": document.List(&m.Validators, readHelper),
		"checker":   readReferee(&m.Checker), "interactor": readReferee(&m.Interactor),
		"include":      func(n document.Node) error { return n.EachPair(m.readInclude) },
		"passes":       document.Int(&m.Passes, 2, 1000),
		"stress_tests": document.Bool(&m.StressTests),
		"exit_status":  m.readExitStatus,
		"deductions":   func(n document.Node) error { return n.EachPair(m.readDeduction) },
		"io":           m.readIO,
		"groups":       document.Keep(&m.groups),
		"expect":       func(n document.Node) error { return n.EachPair(m.readExpectation) },
	})
	return fields
}

func (m *manifest) read(root document.Node) (*Problem, error) {
	if err := m.defaultFields().Read(m.Course.defaults); err != nil {
		return nil, err
	}
	// What follows asks whether the manifest itself set these.
	m.points, m.compare, m.Document = document.Node{}, document.Node{}, root
	if err := m.fields().Read(root); err != nil {
		return nil, err
	}
	if err := m.readMethods(root); err != nil {
		return nil, err
	}
	// No released course has calls, so there are no bytes to keep.
	if m.Function.UsesCalls() && !root.Get("draw").Present() {
		m.Draw = shape.SecondMethod
	}
	m.dropDefaultSetup(root)
	steps := []func(document.Node) error{m.checkKeys, m.checkSetup, m.readShape, m.readGroups, m.readTests}
	for _, step := range steps {
		if err := step(root); err != nil {
			return nil, err
		}
	}
	if err := m.checkBuilding(root); err != nil {
		return nil, err
	}
	if err := m.readSuite(root); err != nil {
		return nil, err
	}
	if err := m.readLibraries(root); err != nil {
		return nil, err
	}
	return m.Problem, nil
}

func (m *manifest) checkKeys(root document.Node) error {
	switch {
	case m.TimeLimit == 0:
		return root.Errorf("time_limit is missing; add a line like: time_limit: 2s")
	case m.MemoryLimit == 0:
		return root.Errorf("memory_limit is missing; add a line like: memory_limit: 256MB")
	case m.Function != nil && m.Interactor != nil:
		return m.Interactor.Position.Errorf("a function-style problem cannot be interactive; remove function or interactor")
	case m.Passes > 0 && (m.Function != nil || cmp.Or(m.Checker, m.Interactor) == nil):
		return root.Get("passes").Errorf("passes needs a whole program, and a checker or an interactor that writes nextpass.in")
	case m.compare.Present() && cmp.Or(m.Checker, m.Interactor) != nil:
		return m.compare.Errorf("compare has no effect beside a checker or an interactor; remove one of the two")
	case m.deductions != nil && m.Scoring != ScoreDeductions:
		return root.Get("deductions").Errorf("deductions have no effect without scoring: deductions; add that line")
	case m.require.Present() && !m.input.Present():
		return m.require.Errorf("require speaks of the names in input, which is missing; add it")
	}
	return nil
}

func (m *manifest) readShape(document.Node) (err error) {
	if m.input.Present() {
		m.Shape, err = shape.Parse(m.input, m.require, m.Function, m.Draw)
	}
	return err
}

func (m *manifest) readLanguages(n document.Node) error {
	err := document.List((*[]*lang.Language)(&m.Languages), func(into **lang.Language) document.Reader {
		return document.Parsed(into, m.Course.Languages.Lookup)
	})(n)
	if err == nil && len(m.Languages) == 0 {
		return n.Errorf("list at least one language, or remove the key to allow all")
	}
	// The course's order decides which language a file's name stands for.
	slices.SortStableFunc(m.Languages, func(a, b *lang.Language) int {
		return slices.Index(m.Course.Languages, a) - slices.Index(m.Course.Languages, b)
	})
	return err
}

func (m *manifest) readInclude(pair document.Pair) error {
	l, err := m.Course.Languages.Lookup(pair.Name)
	if err != nil {
		return pair.Key.Errorf("%w", err)
	}
	var files []lang.File
	err = document.Parsed(&files, func(dir string) ([]lang.File, error) {
		m.IncludeDirs = append(m.IncludeDirs, path.Join(m.Dir(), dir))
		files, err := m.Loader(l).LoadSupplied(m.Course.FS, path.Join(m.Dir(), dir))
		if err == nil && len(files) == 0 {
			err = errors.New("name a folder beside the manifest that holds the files to add")
		}
		return files, err
	})(pair.Value)
	m.Supplied[l.ID] = files
	return err
}

func (m *manifest) readCompare(n document.Node) error {
	rules := compare.Rules{Mode: compare.Tokens}
	mode := document.Choice(&rules.Mode, compare.Modes()...)
	tolerance := func(into ...*float64) document.Reader {
		return func(n document.Node) (err error) {
			rules.Numbers = true
			for _, each := range into {
				err = cmp.Or(err, document.Amount(each)(n))
			}
			return err
		}
	}
	read := mode
	if n.IsMap() {
		read = document.Fields{
			"mode": mode, "ignore_case": document.Bool(&rules.IgnoreCase),
			"absolute": tolerance(&rules.Absolute), "relative": tolerance(&rules.Relative),
			"tolerance": tolerance(&rules.Absolute, &rules.Relative),
		}.Read
	}
	err := read(n)
	if err == nil && rules.Numbers && rules.Mode == compare.Unordered {
		return n.Errorf("lines in any order cannot be matched within a tolerance; write a checker")
	}
	if err == nil && rules.Numbers && !rules.Mode.TakesTolerance() {
		return n.Errorf("compare: %s pairs no numbers, so it cannot have a tolerance; "+
			"use numbers, or remove the tolerance", rules.Mode)
	}
	m.Compare, m.compare = rules, n
	return err
}

func readHelper(into *Helper) document.Reader {
	return func(n document.Node) error {
		return document.Parsed(into, func(line string) (Helper, error) {
			words, err := lang.SplitCommand(line)
			if err != nil || len(words) == 0 {
				return Helper{}, cmp.Or(err, errors.New("name a program in the problem's folder"))
			}
			return Helper{Program: words[0], Args: words[1:], Position: n.Position()}, nil
		})(n)
	}
}

func readReferee(into **Referee) document.Reader {
	return func(n document.Node) error {
		r := &Referee{MaxScore: 1, SelfCheck: true}
		*into = r
		if !n.IsMap() {
			return readHelper(&r.Helper)(n)
		}
		err := document.Fields{
			"run": readHelper(&r.Helper), "convention": document.Choice(&r.Convention, compare.ICPC, compare.Testlib),
			"max_score": r.readMaxScore, "self_check": document.Bool(&r.SelfCheck),
		}.Read(n)
		if err == nil && (r.Program == "" || r.MaxScore == 0) {
			return n.Errorf("name the program, like run: check.py, and keep any max_score above 0")
		}
		return err
	}
}

func (r *Referee) readMaxScore(n document.Node) error {
	if word, _ := n.Text(); strings.EqualFold(word, "points") {
		r.GivesPoints = true
		return nil
	}
	return document.Amount(&r.MaxScore)(n)
}
