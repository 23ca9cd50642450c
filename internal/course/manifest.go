package course

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

	"gavel/internal/base/unit"
	"gavel/internal/course/document"
	"gavel/internal/course/shape"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
	"gavel/internal/kind/kinds"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A manifest is a Problem while it is read. Keys that rest on others are kept until those are known.
type manifest struct {
	*Problem
	input, require, tests, groups, points document.Node
	referees                              map[runner.Role]*kind.Referee
}

func newManifest(c *Course, id string) *manifest {
	return &manifest{referees: map[runner.Role]*kind.Referee{}, Problem: &Problem{
		Course:     c,
		ID:         id,
		Languages:  c.Languages,
		Allowances: map[lang.ID]Allowance{},
		Supplied:   map[lang.ID][]lang.File{},
		Compare:    compare.Rules{Mode: compare.Tokens},
		Points:     100,
	}}
}

// defaultFields are the keys that gavel.yaml may set for every problem.
func (m *manifest) defaultFields() document.Fields {
	fields := document.Fields{
		"time_limit":    document.Positive(&m.TimeLimit, unit.ParseDuration),
		"memory_limit":  document.Positive(&m.MemoryLimit, unit.ParseBytes),
		"allowances":    func(n document.Node) error { return n.EachPair(m.readAllowance) },
		"languages":     m.readLanguages,
		"habits":        m.readHabits,
		"processes":     document.Bool(&m.Processes),
		"compare":       m.readCompare,
		"draw":          document.Int(new(int), 1, 2), // Manifests have it, and it changes nothing.
		"near_miss":     m.readNearMiss,
		"verbatim":      document.Bool(&m.Verbatim),
		"scoring":       document.Choice(&m.Scoring, ScoreAll, ScoreCases, ScoreGroups, ScoreDeductions),
		"reveal":        document.Choice(&m.Reveal, result.Reveals()...),
		"forbidden":     m.readNames(&m.forbidden),
		"required":      m.readNames(&m.required),
		"practice":      document.Bool(&m.Practice),
		"score_samples": document.Bool(&m.ScoreSamples),
		"points": func(n document.Node) error {
			m.points = n
			return document.Amount(&m.Points)(n)
		},
	}
	return leaveToKinds(fields, kinds.DefaultKeys())
}

// leaveToKinds adds keys that a kind reads itself.
func leaveToKinds(fields document.Fields, keys []string) document.Fields {
	for _, key := range keys {
		if fields[key] == nil {
			fields[key] = document.Keep(new(document.Node))
		}
	}
	return fields
}

func (m *manifest) fields() document.Fields {
	fields := m.defaultFields()
	maps.Copy(fields, m.buildingFields())
	maps.Copy(fields, document.Fields{
		"files": document.Texts(&m.Files), "title": document.Text(&m.Title), "source": document.Text(&m.Source),
		"input": document.Keep(&m.input), "require": document.Keep(&m.require), "tests": document.Keep(&m.tests),
		"validator":    document.List(&m.Validators, kind.ReadHelper),
		"checker":      kind.ReadReferee(m.referees, runner.Checker),
		"include":      func(n document.Node) error { return n.EachPair(m.readInclude) },
		"stress_tests": document.Bool(&m.StressTests),
		"deductions":   func(n document.Node) error { return n.EachPair(m.readDeduction) },
		"groups":       document.Keep(&m.groups),
		"hints":        func(n document.Node) error { return n.EachPair(m.readHint) },
		"expect":       func(n document.Node) error { return n.EachPair(m.readExpectation) },
	})
	return leaveToKinds(fields, kinds.Keys())
}

func (m *manifest) read(root document.Node) (*Problem, error) {
	if err := m.defaultFields().Read(m.Course.defaults); err != nil {
		return nil, err
	}
	// What follows asks whether the manifest itself set points.
	m.points, m.Document = document.Node{}, root
	steps := []document.Reader{
		m.fields().Read, m.readKind, m.checkKeys, m.readShape, m.readGroups, m.readTests, m.checkBuilding, m.readLibraries,
		m.readStarters,
	}
	for _, step := range steps {
		if err := step(root); err != nil {
			return nil, err
		}
	}
	return m.Problem, nil
}

func (m *manifest) readKind(root document.Node) (err error) {
	m.Kind, err = kinds.Read(kind.Manifest{
		Root:      root,
		Defaults:  m.Course.defaults,
		FS:        m.Course.FS,
		Dir:       m.Dir(),
		Loader:    m.Loader(nil),
		Compare:   m.Compare,
		Processes: m.Processes,
		IsExport:  m.Course.Student,
		Referees:  m.referees,
	})
	if err != nil {
		return err
	}
	m.Traits = m.Kind.Traits()
	if m.Traits.ListsTests {
		m.Languages = m.Listing().Languages
		m.Building.Suite = m.Listing().Tests
	}
	return nil
}

func (m *manifest) checkKeys(root document.Node) error {
	switch {
	case m.TimeLimit == 0:
		return root.Errorf("time_limit is missing; add a line like: time_limit: 2s")
	case m.MemoryLimit == 0:
		return root.Errorf("memory_limit is missing; add a line like: memory_limit: 256MB")
	case m.HasReferee() && root.Get("compare").Present():
		return root.Get("compare").Errorf("compare has no effect beside a checker or an interactor; remove one of the two")
	case m.HasReferee() && root.Get("near_miss").Present() && !m.Course.Student:
		return root.Get("near_miss").Errorf("near_miss has no effect beside a checker; remove one of the two")
	case m.deductions != nil && m.Scoring != ScoreDeductions:
		return root.Get("deductions").Errorf("deductions have no effect without scoring: deductions; add that line")
	case !m.Traits.Searchable && (m.Practice && root.Get("practice").Present() || m.Hints != nil):
		return root.Errorf("%s has no inputs to draw, so practice and hints have no effect; remove them", m.Traits.Noun)
	case m.require.Present() && !m.input.Present():
		return m.require.Errorf("require speaks of the names in input, which is missing; add it")
	}
	return nil
}

func (m *manifest) readShape(document.Node) (err error) {
	if m.input.Present() {
		m.Shape, err = shape.Parse(m.input, m.require, m.Traits.Signature)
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

func (m *manifest) readCompare(n document.Node) (err error) {
	m.Compare, err = readRules(n)
	return err
}

func readRules(n document.Node) (compare.Rules, error) {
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
		return rules, n.Errorf("lines in any order cannot be matched within a tolerance; write a checker")
	}
	if err == nil && rules.Numbers && !rules.Mode.TakesTolerance() {
		return rules, n.Errorf("compare: %s pairs no numbers, so it cannot have a tolerance; "+
			"use numbers, or remove the tolerance", rules.Mode)
	}
	return rules, err
}

// readNearMiss reads one share for all slips of form, or a share for each slip that is named.
func (m *manifest) readNearMiss(n document.Node) error {
	m.NearMissCredit = map[compare.Slip]float64{}
	share := func(slips ...compare.Slip) document.Reader {
		return func(n document.Node) error {
			var credit float64
			if err := document.Amount(&credit)(n); err != nil || credit >= 1 {
				return n.Errorf("give a share of the points from 0 up to below 1, like 0.5; " +
					"for all of them, loosen compare")
			}
			for _, slip := range slips {
				m.NearMissCredit[slip] = credit
			}
			return nil
		}
	}
	if !n.IsMap() {
		return share(compare.SlipsOfForm()...)(n)
	}
	fields := document.Fields{}
	for _, slip := range compare.Slips() {
		fields[string(slip)] = share(slip)
	}
	return fields.Read(n)
}
