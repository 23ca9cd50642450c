package stored

import (
	"reflect"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/course/casedata"
	"gavel/internal/course/value"
	"gavel/internal/lang"
)

type setup struct {
	Check       []string `json:",omitempty"`
	InputFile   string   `json:",omitempty"`
	InputAsArgs bool     `json:",omitempty"`
	OutputFile  string   `json:",omitempty"`
	Prompts     bool     `json:",omitempty"`
	IgnoresExit bool     `json:",omitempty"`
}

func freezeSetup(s casedata.Setup) setup {
	return setup{
		Check:       convert(s.Check, func(a casedata.Aspect) string { return string(a) }),
		InputFile:   s.InputFile,
		InputAsArgs: s.InputAsArgs,
		OutputFile:  s.OutputFile,
		Prompts:     s.Prompts,
		IgnoresExit: s.IgnoresExit,
	}
}

// building has no suite, since a suite records no outputs.
type building struct {
	Entry   map[string]string   `json:",omitempty"`
	Flags   map[string][]string `json:",omitempty"`
	Habits  string              `json:",omitempty"`
	Project *project            `json:",omitempty"`
	Needs   []need              `json:",omitempty"`
	Jars    []File              `json:",omitempty"`
}

type project struct {
	Build [][]string
	Run   []string
}

type need struct {
	Name    string
	Within  string `json:",omitempty"`
	Install string
	IsGuess bool `json:",omitempty"`
}

func freezeBuilding(b lang.Building) building {
	words := func(c lang.Command) []string { return c }
	frozen := building{
		Habits: string(b.Habits),
		Needs: convert(b.Needs, func(n lang.Need) need {
			return need{Name: n.Name, Within: n.Within, Install: n.Install, IsGuess: n.IsGuess}
		}),
		Jars: Files(b.Jars),
	}
	if len(b.Entry) > 0 {
		frozen.Entry = convertMap(b.Entry, func(name string) string { return name })
	}
	if len(b.Flags) > 0 {
		frozen.Flags = convertMap(b.Flags, words)
	}
	if b.Project != nil {
		frozen.Project = &project{Build: convert(b.Project.Build, words), Run: b.Project.Run}
	}
	return frozen
}

// A SolverKey names all of a solver and a manifest that decides what is recorded. The zero key stands for no solver.
type SolverKey struct {
	whole content.Digest
	// olderKeys are the keys that the releases gave the same solver. They leave out the Recording, and data that it does not name.
	olderKeys []content.Digest
}

// Recording is what decides an output, beside the solver and how it is built and run.
type Recording struct {
	// Tidiness names how outputs are tidied before they are stored.
	Tidiness  string
	Encoding  string
	Processes bool
	Function  *value.Signature
}

// NewSolverKey takes the solver's files, and what the manifest says of running and building it.
func NewSolverKey(
	files []lang.File, s casedata.Setup, b lang.Building, supplied map[lang.ID][]lang.File, r Recording,
) SolverKey {
	files, unnamed := lang.SplitUnnamed(files)
	run, build, staffs := freezeSetup(s), freezeBuilding(b), convertMap(supplied, Files)
	olderKeys := []content.Digest{FilesKey(files)}
	switch {
	case !reflect.ValueOf(run).IsZero() || !reflect.ValueOf(build).IsZero():
		olderKeys = []content.Digest{content.Key(Files(files), run, build, staffs)}
	case len(staffs) > 0:
		// The first release left out the staff's files too.
		olderKeys = []content.Digest{content.Key(Files(files), staffs), FilesKey(files)}
	}
	whole := content.Key(olderKeys[0], r.Tidiness, r.Encoding, r.Processes, freezeSignature(r.Function))
	if unnamed != nil {
		whole = content.Key(whole, Files(unnamed))
	}
	return SolverKey{whole: whole, olderKeys: olderKeys}
}

// Exists reports whether there is a solver.
func (k SolverKey) Exists() bool { return k.whole != "" }

// Output names all that a generated output is made from.
func (k SolverKey) Output(input content.Digest) content.Digest { return content.Key(k.whole, input) }

// Made reports whether an output with some key was made by this solver, from that input.
func (k SolverKey) Made(key, input content.Digest) bool {
	return key == k.Output(input) ||
		slices.ContainsFunc(k.olderKeys, func(solver content.Digest) bool { return key == content.Key(solver, input) })
}
