package lang

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/unit"
)

func (s Source) addInstrument(u *Unit) {
	if s.Instrument != nil && s.Project == nil {
		staged := path.Join(SupportDir, s.Instrument.Name)
		u.Files[staged] = s.Instrument.Text
		u.Layout.Sources = append(u.Layout.Sources, staged)
	}
}

// WithInstrument is the source, to be built with a file from the dialect's folder support, under the name staged.
func (s Source) WithInstrument(name, staged string) Source {
	s.Instrument = &File{Name: staged, Text: s.Language.Support(name)}
	return s
}

// WithFlags is the source in a copy of its language, which has further flags.
func (s Source) WithFlags(flags ...string) Source {
	s.Language = s.Language.Clone()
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
func (l *Language) HasUndefinedBehaviour() bool { return l.Traits().HasUndefinedBehaviour }

// Unoptimised is a source in C or C++, to be built without optimisation.
func (s Source) Unoptimised(fill Fill) Source {
	// The course's own -Werror must not stop a build that has other warnings.
	s = s.WithFlags("-O0", "-w")
	if fill != NoFill {
		s = s.WithFlags("-ftrivial-auto-var-init=" + string(fill))
	}
	return s
}

// CanSanitize reports whether Sanitized finds more than an ordinary run does.
func (l *Language) CanSanitize() bool {
	_, ok := Ability[Sanitizer](l)
	return ok || len(l.Debug.Flags) > 0
}

// Sanitized is the source, to be built so that a run reports its faults.
func (s Source) Sanitized(fill Fill) Source {
	if debug := s.Language.ForDebugging(); debug != nil {
		s.Language = debug
	}
	if sanitizer, ok := Ability[Sanitizer](s.Language); ok {
		return sanitizer.Sanitize(s, fill)
	}
	return s
}

// WithStack is the source, to be run with no more stack than some size. An ordinary run meets its limit on memory
// first, and leaves no trace. ok is false if the language has no such means.
func (s Source) WithStack(size unit.Bytes) (limited Source, ok bool) {
	if limiter, ok := Ability[StackLimiter](s.Language); ok {
		s.Language = s.Language.Clone()
		return limiter.LimitStack(s, size), true
	}
	return s, false
}

// WithStackVariable tells an instrument how much stack to allow. The source must have its own copy of the language.
func (s Source) WithStackVariable(size unit.Bytes) Source {
	env := map[string]string{"GAVEL_STACK": fmt.Sprint(int64(max(1, size)))}
	maps.Copy(env, s.Language.Env)
	s.Language.Env = env
	return s
}

// WithStackFlag puts a size in the run command. The source must have its own copy of the language.
func (s Source) WithStackFlag(size unit.Bytes) Source {
	spell := func(per unit.Bytes) string { return fmt.Sprint(int64(max(1, size/per))) }
	sizes := strings.NewReplacer("{stack_mb}", spell(unit.MiB), "{stack_kb}", spell(unit.KiB))
	s.Language.Run = slices.Clone(s.Language.Run)
	for i, word := range s.Language.Run {
		s.Language.Run[i] = sizes.Replace(word)
	}
	return s
}

// Profiled is the source, to be run so that it prints samples for ReadProfile. ok is false if it cannot be.
func (s Source) Profiled() (profiled Source, ok bool) {
	if profiler, ok := Ability[Profiler](s.Language); ok && s.Project == nil {
		return profiler.Profile(s)
	}
	return s, false
}

// StartedThrough puts some words in the run command, before a placeholder.
func (s Source) StartedThrough(placeholder string, words ...string) (started Source, ok bool) {
	at := slices.Index(s.Language.Run, placeholder)
	if at < 0 {
		return s, false
	}
	s.Language = s.Language.Clone()
	s.Language.Run = slices.Insert(slices.Clone(s.Language.Run), at, words...)
	return s, true
}

// ForDebugging is the language with the flags that make a crash report its place, or nil if it needs none.
func (l *Language) ForDebugging() *Language {
	if len(l.Debug.Flags) == 0 {
		return nil
	}
	debug := l.Clone()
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
	return s.WithFlags("-O2", "-Wno-error", "-Werror=uninitialized", "-Werror=format")
}

// A SlowIO is a way to read or print that has a faster one.
type SlowIO struct {
	// callee matches the library's function that the student's line has called.
	callee *regexp.Regexp
	// code, if not nil, must match that line, since the same functions serve strings and bits too.
	code *regexp.Regexp
	// Activity follows "goes to".
	Activity, Remedy string
}

// NewSlowIO takes a pattern for the library's function, and two codes of messages.
func NewSlowIO(callee, activity, remedy string) *SlowIO {
	return &SlowIO{callee: regexp.MustCompile(callee), Activity: activity, Remedy: remedy}
}

// OnLinesWith adds a pattern for the student's line.
func (w *SlowIO) OnLinesWith(code string) *SlowIO {
	w.code = regexp.MustCompile(code)
	return w
}

// SlowWay finds the slow way that a library's function is, when a line of code calls it, or nil.
func (l *Language) SlowWay(callee, code string) *SlowIO {
	for _, way := range l.Traits().SlowIO {
		if way.callee.MatchString(callee) && (way.code == nil || way.code.MatchString(code)) {
			return way
		}
	}
	return nil
}
