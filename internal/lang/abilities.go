package lang

import (
	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course/value"
)

// A CompilerCache is a file that makes a compiler faster, and changes nothing that it
// makes: a precompiled header, or a JVM's archive of the compiler's own classes.
// It is built once, from a source of gavel's own.
type CompilerCache struct {
	Source Source
	// MakeEnv is added to the environment of that build, which leaves the file Made.
	MakeEnv []string
	Made    string
	// Staged is the file's path in a program's folder.
	Staged string
	// Use holds variables for the compiler and Flags more flags, with {lib} for the folder of support files.
	Use, Flags []string
}

// A CompilerCacher can make its compiler faster.
type CompilerCacher interface {
	// CompilerCache is the one that suits a unit, or nil.
	CompilerCache(u *Unit, l *Language, chain *Toolchain) *CompilerCache
}

// CompilerCache is the one that suits the unit, or nil.
func (u *Unit) CompilerCache(l *Language, chain *Toolchain) *CompilerCache {
	cacher, ok := Ability[CompilerCacher](l)
	if !ok || u.Layout.Project != nil {
		return nil
	}
	return cacher.CompilerCache(u, l, chain)
}

// An ImportReader finds what the short names in a file stand for.
type ImportReader interface {
	ReadImports(code *Code, into *Imports)
}

// A ModuleFinder lists the paths, from a file's folder, at which the modules that it imports may lie.
type ModuleFinder interface{ ModuleFiles(code *Code) []string }

// An EncodingReader lets a file declare its own encoding.
type EncodingReader interface {
	// DeclaredEncoding is "" if the file declares none that can be true.
	DeclaredEncoding(data []byte) text.Encoding
	DeclareUTF8(source string) string
}

// A ManifestReader has libraries within a program, which only Traits.Manifest can name.
type ManifestReader interface {
	NeedsManifest(s Source, manifest File) bool
}

// An ArchiveLinker is given the standard packages that a unit imports as compiled archives.
type ArchiveLinker interface{ ImportedPackages(u *Unit) []string }

// A Preparer changes a source's files before its main file is chosen. function may be nil.
type Preparer interface {
	Prepare(s Source, function *value.Signature) Source
	// HasOtherMain reports a main function under a name that Prepare may change.
	HasOtherMain(l *Language, source string) bool
}

// A MainRenamer allows only one main function in a program.
type MainRenamer interface {
	// RenameMain lets file i be built with another file's main function.
	RenameMain(code *Code, i int) string
}

// A HabitAllower accepts what works on a student's own machine, and explains it where the problem does not.
type HabitAllower interface {
	AllowHabits(a *Arranger)
	// CompileHint and ExitHint give a clause on the habit that is to blame for a message, or "".
	CompileHint(s Source, output string) message.Message
	ExitHint(s Source, stderr string) message.Message
}

// CompileHint is a clause on the habit that a compiler's message is about. It may be zero.
func (s Source) CompileHint(output string) message.Message {
	if habits, ok := Ability[HabitAllower](s.Language); ok && s.Habits == "" {
		return habits.CompileHint(s, output)
	}
	return message.Message{}
}

// ExitHint is a clause on the habit that may have ended a run with a status other than 0. It may be zero.
func (s Source) ExitHint(stderr string) message.Message {
	if habits, ok := Ability[HabitAllower](s.Language); ok && s.Habits == "" {
		return habits.ExitHint(s, stderr)
	}
	return message.Message{}
}

// A Caller has drivers for functions and classes.
type Caller interface{ Calls() *Calls }

// A SuiteArranger has frameworks for unit tests.
type SuiteArranger interface {
	ArrangeSuite(a *Arranger) (*Unit, error)
}

// A FixtureFinder reports a file that a framework gives to a file of tests, though that does not name it.
type FixtureFinder interface {
	SetsUp(file File, tests string) bool
}

// A Sanitizer can build a source so that a run reports faults that it would otherwise survive.
type Sanitizer interface {
	Sanitize(s Source, fill Fill) Source
}

// A StackLimiter can run a source with no more stack than some size.
type StackLimiter interface {
	LimitStack(s Source, size unit.Bytes) Source
}

// A Profiler can run a source so that it prints samples. ok is false if the language's commands do not allow it.
type Profiler interface {
	Profile(s Source) (profiled Source, ok bool)
}

// An UncaughtMarker is a dialect in which an uncaught error otherwise looks like one that a program prints itself.
type UncaughtMarker interface {
	// MarkUncaught is the source, run in such a way that its language's EndedUncaught is sure.
	MarkUncaught(s Source) Source
}

// A ProcessStarter is a dialect whose usual way to start processes needs what the sandbox refuses.
type ProcessStarter interface {
	// ForProcesses is the source, run in such a way that it can start them.
	ForProcesses(s Source) Source
}
