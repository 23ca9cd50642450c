package lang

import (
	"embed"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/unit"
)

// An Instrument is a file of gavel's own that is built or started with a program, to examine it. It is never judged.
type Instrument string

// The instruments.
const (
	stackLimiter Instrument = "stack"
	profiler     Instrument = "profiler"
)

//go:embed include/instruments
var instruments embed.FS

// instrumentFiles gives the extension of each dialect's instruments, and the name that one is staged under.
var instrumentFiles = map[Dialect]struct{ extension, staged string }{
	C:          {extension: ".c", staged: "gavel-instrument.c"},
	CPP:        {extension: ".c", staged: "gavel-instrument.cpp"},
	Python:     {extension: ".py", staged: "gavel-instrument.py"},
	Java:       {extension: ".java", staged: "GavelProfiler.java"},
	Kotlin:     {extension: ".kt", staged: "GavelProfiler.kt"},
	Go:         {extension: ".go.txt", staged: "gavel-instrument.go"},
	JavaScript: {extension: ".js", staged: "gavel-instrument.cjs"},
}

func (a *arranger) addInstrument(u *Unit) {
	if a.Instrument == "" || a.Project != nil {
		return
	}
	file := instrumentFiles[a.Language.Dialect]
	code, err := instruments.ReadFile("include/instruments/" + string(a.Instrument) + file.extension)
	if err != nil {
		panic(err) // The instruments are part of gavel.
	}
	staged := path.Join(SupportDir, file.staged)
	u.Files[staged] = string(code)
	u.Layout.Sources = append(u.Layout.Sources, staged)
}

// withFlags is the source in a copy of its language, which has further flags.
func (s Source) withFlags(flags ...string) Source {
	s.Language = s.Language.clone()
	s.Language.Flags = slices.Concat(s.Language.Flags, flags)
	return s
}

// A Fill is what a build puts in the local variables that a program does not set.
type Fill string

// The fills. Older compilers take only NoFill.
const (
	NoFill      Fill = ""
	ZeroFill    Fill = "zero"
	PatternFill Fill = "pattern"
)

// HasUndefinedBehaviour reports a language whose programs may do one thing in one build, and another in the next.
func (l *Language) HasUndefinedBehaviour() bool { return l.IsCFamily() }

// Unoptimised is a source in C or C++, to be built without optimisation.
func (s Source) Unoptimised(fill Fill) Source {
	// The course's own -Werror must not stop a build that has other warnings.
	s = s.withFlags("-O0", "-w")
	if fill != NoFill {
		s = s.withFlags("-ftrivial-auto-var-init=" + string(fill))
	}
	return s
}

// CanSanitize reports whether Sanitized finds more than an ordinary run does.
func (l *Language) CanSanitize() bool {
	return len(l.Debug.Flags) > 0 || l.Dialect == Rust
}

// Sanitized is the source, to be built so that a run reports its faults.
func (s Source) Sanitized(fill Fill) Source {
	if debug := s.Language.ForDebugging(); debug != nil {
		s.Language = debug
	}
	if s.Language.Dialect == Rust {
		return s.withFlags("-C", "overflow-checks=on")
	}
	if !s.Language.IsCFamily() {
		return s
	}
	// The run goes on after these, so that a harmless one does not hide a later fault.
	const arithmetic = "signed-integer-overflow,shift-exponent"
	return s.Unoptimised(fill).withFlags("-fsanitize="+arithmetic, "-fsanitize-recover="+arithmetic)
}

// WithStack is the source, to be run with no more stack than some size. An ordinary run meets its limit on memory
// first, and leaves no trace. ok is false if the language has no such means.
func (s Source) WithStack(size unit.Bytes) (limited Source, ok bool) {
	spell := func(per unit.Bytes) string { return strconv.FormatInt(int64(max(1, size/per)), 10) }
	s.Language = s.Language.clone()
	switch s.Language.Dialect {
	case C, CPP, Go:
		s.Instrument = stackLimiter
		env := map[string]string{"GAVEL_STACK": spell(1)}
		maps.Copy(env, s.Language.Env)
		s.Language.Env = env
	case Java, Kotlin, JavaScript:
		sizes := strings.NewReplacer("{stack_mb}", spell(unit.MiB), "{stack_kb}", spell(unit.KiB))
		s.Language.Run = slices.Clone(s.Language.Run)
		for i, word := range s.Language.Run {
			s.Language.Run[i] = sizes.Replace(word)
		}
		if at := slices.Index(s.Language.Run, "-cp"); at >= 0 {
			// Otherwise a JVM walks the whole stack as it overflows, with several times its size in memory.
			s.Language.Run = slices.Insert(s.Language.Run, at, "-XX:+IgnoreUnrecognizedVMOptions", "-XX:StackReservedPages=0")
		}
	default:
		return s, false
	}
	return s, true
}

// Profiled is the source, to be run so that it prints samples for ReadProfile. ok is false if it cannot be.
func (s Source) Profiled() (profiled Source, ok bool) {
	file, ok := instrumentFiles[s.Language.Dialect]
	if !ok || s.Project != nil {
		return s, false
	}
	s.Instrument = profiler
	script := "{lib}/" + file.staged
	switch s.Language.Dialect {
	case C, CPP:
		// The leak checker is switched off, and only brings in the library that names lines.
		return s.withFlags("-g", "-w", "-fsanitize=leak", "-fno-optimize-sibling-calls"), true
	case Python:
		return s.startedThrough("{main}", script)
	case JavaScript:
		return s.startedThrough("{main}", "--require", script)
	case Java, Kotlin:
		// Otherwise a thread cannot be sampled in a counting loop, and the next call gets the blame.
		return s.startedThrough("{class}", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseCountedLoopSafepoints",
			"-XX:LoopStripMiningIter=1000", "GavelProfiler")
	default:
		return s, true
	}
}

// startedThrough puts some words in the run command, before a placeholder.
func (s Source) startedThrough(placeholder string, words ...string) (started Source, ok bool) {
	at := slices.Index(s.Language.Run, placeholder)
	if at < 0 {
		return s, false
	}
	s.Language = s.Language.clone()
	s.Language.Run = slices.Insert(slices.Clone(s.Language.Run), at, words...)
	return s, true
}

// ForDebugging is the language with the flags that make a crash report its place, or nil if it needs none.
func (l *Language) ForDebugging() *Language {
	if len(l.Debug.Flags) == 0 {
		return nil
	}
	debug := l.clone()
	debug.Flags = slices.Concat(l.Flags, l.Debug.Flags)
	if debug.Env == nil {
		debug.Env = map[string]string{}
	}
	maps.Copy(debug.Env, l.Debug.Env)
	return debug
}

// ForWarnings is a source in C or C++, to be rejected by its compiler if ReadWarnings has anything to read.
func (s Source) ForWarnings() Source {
	// GCC follows values only when it optimises.
	return s.withFlags("-O2", "-Wno-error", "-Werror=uninitialized", "-Werror=format")
}
