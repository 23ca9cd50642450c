package course

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/course/submission"
	"gavel/internal/kind"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Solution is a program under reference/.
type Solution struct {
	// Name is its path below the problem's folder there, and Path its path in the course.
	Name, Path string
	// Verdicts lists those that it may get.
	Verdicts []result.Verdict
	// Score, if not nil, is the score that it must get.
	Score *result.Points
	// Hint is for a student whose program answers as this one does.
	Hint string
}

// Hint is one entry of `hints:`.
type Hint struct {
	Name, Text string
	Position   fault.Position
}

func (m *manifest) readHint(pair document.Pair) error {
	words, err := pair.Value.Text()
	m.Hints = append(m.Hints, Hint{Name: pair.Name, Text: strings.TrimSpace(words), Position: pair.Key.Position()})
	return err
}

// Expectation is one entry of `expect:`.
type Expectation struct {
	Name     string
	Verdicts []result.Verdict
	Score    *result.Points
	Position fault.Position
}

// VerdictFolders maps each folder of solutions to the verdicts that they may get.
func VerdictFolders() map[string][]result.Verdict {
	rejections := result.Rejections()
	return map[string][]result.Verdict{
		"accepted": {result.Accepted}, "wrong_answer": {result.WrongAnswer}, "time_limit_exceeded": {result.TimeLimit},
		"memory_limit_exceeded": {result.MemoryLimit}, "output_limit_exceeded": {result.OutputLimit},
		"run_time_error": {result.RuntimeError}, "rejected": rejections, "partially_accepted": rejections,
	}
}

func (m *manifest) readExpectation(pair document.Pair) error {
	e := Expectation{Name: pair.Name, Position: pair.Key.Position()}
	score := func(n document.Node) error {
		e.Score = new(result.Points)
		return document.Amount(e.Score)(n)
	}
	verdict := func(into *result.Verdict) document.Reader {
		return func(n document.Node) error {
			var lower string
			err := document.Choice(&lower, "ac", "wa", "tle", "mle", "ole", "re")(n)
			*into = result.Verdict(strings.ToUpper(lower))
			return err
		}
	}
	read := score
	if pair.Value.IsMap() {
		read = document.Fields{"score": score, "verdict": document.List(&e.Verdicts, verdict)}.Read
	}
	err := read(pair.Value)
	m.Expect = append(m.Expect, e)
	return err
}

// Programs finds and reads a problem's own programs: its solutions, and those that its manifest names.
type Programs struct{ problem *Problem }

// Programs are the problem's.
func (p *Problem) Programs() Programs { return Programs{problem: p} }

// ReferenceDir is the folder of the problem's solutions.
func (programs Programs) ReferenceDir() string { return path.Join(ReferenceDir, programs.problem.ID) }

func (programs Programs) programsIn(dir string) (names []string) {
	entries, _ := fs.ReadDir(programs.problem.Course.FS, dir)
	for _, entry := range entries {
		if lower := strings.ToLower(entry.Name()); !text.IsClutter(lower) && path.Ext(lower) != ".md" && !strings.HasPrefix(lower, "readme") {
			names = append(names, entry.Name())
		}
	}
	slices.SortFunc(names, text.CompareNatural)
	return names
}

func isSolver(name string) bool {
	return strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), "solution")
}

// Solver finds the reference solver. It returns nil if the problem has none.
func (programs Programs) Solver() (*Solution, error) {
	p := programs.problem
	var names []string
	for _, name := range programs.programsIn(programs.ReferenceDir()) {
		if isSolver(name) {
			names = append(names, name)
		}
	}
	// A binary that was built by hand may lie beside its source.
	if known := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return p.Course.Languages.ForFile(name) == nil }); len(known) > 0 {
		names = known
	}
	if scripts := slices.DeleteFunc(slices.Clone(names), lang.IsNotebook); len(scripts) > 0 {
		names = scripts
	}
	switch len(names) {
	case 0:
		return nil, nil //nolint:nilnil // A problem needs no solver if its outputs are written by hand.
	case 1:
		return &Solution{Name: names[0], Path: path.Join(programs.ReferenceDir(), names[0]), Verdicts: []result.Verdict{result.Accepted}}, nil
	}
	return nil, fault.In(p.Course.Show(programs.ReferenceDir())).Errorf("there are several reference solvers: %s; keep one, and move the others to accepted/", text.List(names))
}

// Solutions lists the reference solver, if there is one, and then the solutions in the verdicts' folders.
func (programs Programs) Solutions() (solutions []Solution, err error) {
	p := programs.problem
	solver, err := programs.Solver()
	if err != nil {
		return nil, err
	}
	if solver != nil {
		solutions = append(solutions, *solver)
	}
	folders := VerdictFolders()
	for _, folder := range programs.programsIn(programs.ReferenceDir()) {
		dir := path.Join(programs.ReferenceDir(), folder)
		if lang.IsNotebook(folder) {
			continue // It is the solver, or the staff's notes.
		}
		verdicts, known := folders[strings.ToLower(folder)]
		if info, err := fs.Stat(p.Course.FS, dir); !known && !isSolver(folder) && err == nil && (info.IsDir() || p.Course.Languages.ForFile(folder) != nil) {
			return nil, fault.In(p.Course.Show(dir)).Errorf("this is neither solution.* nor a folder that names a verdict; %s", text.Suggest(folder, slices.Sorted(maps.Keys(folders))))
		}
		for _, name := range programs.programsIn(dir) {
			if known {
				solutions = append(solutions, Solution{Name: path.Join(folder, name), Path: path.Join(dir, name), Verdicts: verdicts})
			}
		}
	}
	return solutions, programs.applyExpectations(solutions)
}

func (programs Programs) applyExpectations(solutions []Solution) error {
	p := programs.problem
	var names []string
	for _, s := range solutions {
		names = append(names, s.Name)
	}
	lacks := func(at fault.Position, name string) error {
		return at.Errorf("%s has no solution %q; %s", p.Course.Show(programs.ReferenceDir()), name, text.Suggest(name, names))
	}
	for _, e := range p.Expect {
		i := slices.Index(names, e.Name)
		if i < 0 {
			return lacks(e.Position, e.Name)
		}
		if solutions[i].Score = e.Score; e.Verdicts != nil {
			solutions[i].Verdicts = e.Verdicts
		}
	}
	for _, hint := range p.Hints {
		i := slices.Index(names, hint.Name)
		if i < 0 {
			return lacks(hint.Position, hint.Name)
		}
		if verdicts := solutions[i].Verdicts; !slices.Contains(verdicts, result.WrongAnswer) && !slices.Contains(verdicts, result.RuntimeError) {
			return hint.Position.Errorf("%s gives no wrong answer that a student's program could share; remove its hint", hint.Name)
		}
		solutions[i].Hint = hint.Text
	}
	return nil
}

// Load reads one of the course's own programs. It may be in any of the
// course's languages, and gets the headers beside it that it includes.
func (programs Programs) Load(name string) (lang.Source, error) {
	p := programs.problem
	loader := p.Loader(nil)
	around := submission.Surroundings{Root: path.Dir(name)}
	isSolution := strings.HasPrefix(name, programs.ReferenceDir()+"/")
	if !isSolution {
		// A generator or a referee is no submission.
		around = submission.Surroundings{Root: p.Dir(), Shared: HeadersDir}
		if !strings.HasPrefix(name, p.Dir()+"/") {
			around.Root = path.Dir(name)
		}
		loader.Supplied, loader.Starters = nil, nil
		loader.Building = lang.Building{}
	}
	loader.Allowed = slices.Concat(p.Languages, p.Course.Languages)
	source, err := loader.Load(p.Course.FS, name)
	if !isSolution {
		// Students get a referee's files, so it has only those that it names.
		source.Files, _ = lang.SplitUnnamed(source.Files)
	}
	if err == nil {
		source.SkipsProject = programs.skipsProject(name, source)
		source, err = loader.WithIncludes(p.Course.FS, name, source, around)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		err = fault.In(p.Course.Show(name)).Errorf("%w", err)
	}
	return source, err
}

// LoadHelper reads a program that the manifest names.
func (programs Programs) LoadHelper(h kind.Helper) (lang.Source, error) {
	p := programs.problem
	source, err := programs.Load(path.Join(p.Dir(), h.Program))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		remedy := text.Suggest(h.Program, programs.programsIn(p.Dir()))
		if _, err := p.Course.Languages.Lookup(h.Program); err == nil {
			remedy = "name the source file alone, since gavel knows how to run it"
		}
		return source, h.Position.Errorf("%s has no program %q; %s", p.Course.Show(p.Dir()), h.Program, remedy)
	}
	if err != nil {
		return source, err
	}
	isPrivate := func(name string) bool { return name == ManifestFile || name == StatementFile }
	source, err = p.Loader(nil).WithNamedData(p.Course.FS, p.Dir(), source, programs.DataNamedBy(h), isPrivate)
	if err == nil {
		source, err = programs.withOwnScripts(path.Join(p.Dir(), h.Program), source)
	}
	if err != nil {
		return source, h.Position.Errorf("%w", err)
	}
	return source, nil
}

// DataNamedBy lists a helper's arguments that name files of the problem, which it is then built with.
func (programs Programs) DataNamedBy(h kind.Helper) (names []string) {
	p := programs.problem
	for _, arg := range h.Args {
		if _, err := fs.Stat(p.Course.FS, path.Join(p.Dir(), arg)); err == nil {
			names = append(names, arg)
		}
	}
	return names
}
