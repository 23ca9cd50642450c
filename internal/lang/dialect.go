package lang

import (
	"cmp"
	"io/fs"
	"regexp"

	"github.com/alecthomas/chroma/v2"

	"gavel/internal/base/unit"
	"gavel/internal/course/document"
)

// DialectName is how a Language, which is plain data, refers to its Dialect.
type DialectName string

// A Dialect is what gavel knows of a language's syntax and tools. It embeds *Traits for the default of each method,
// and may implement any of the interfaces in abilities.go.
type Dialect interface {
	Describe() *Traits
	// Arrange adapts a program's files to the toolchain.
	Arrange(a *Arranger)
	// Compiles reports whether source file i goes to the compiler along with the main file.
	Compiles(a *Arranger, i int) bool
	// Shadows reports whether a student's file could be imported in place of one of the staff's.
	Shadows(l *Language, staff, own string) bool
}

// Traits are the facts about a dialect. The zero value is for a language that has none.
type Traits struct {
	Name DialectName
	// Aliases are other names that people give to its languages.
	Aliases map[string]ID
	Lexer   func() chroma.Lexer
	// Skipped finds the lines that the compiler never reads, which then count as comments. It may be nil.
	Skipped func(code *Code) []Token

	// IsScript says that any file can be run, with no main function.
	IsScript bool
	// HasOneMain says that two files that each have a main function cannot be built together.
	HasOneMain bool
	// HasHeaders says that files include each other as text, and HeaderSign matches a header in no other dialect.
	HasHeaders bool
	HeaderSign string
	// HasClassFiles says that a file is named for its class, and that other files use it with no import.
	HasClassFiles bool
	// SharesFolder says that the files of a folder use each other without naming each other.
	SharesFolder bool
	HasNotebooks bool
	// HasTestlib says that checkers and generators can be written with testlib.h.
	HasTestlib bool
	// DeclaresByType says that a declaration starts with a type, and not with a keyword.
	DeclaresByType bool
	// StringRunners are the functions that take a string as code or as a name, such as eval.
	StringRunners []string
	// EmptyStatement fills a block that must not be empty.
	EmptyStatement string
	// Manifest is the name of the file that describes a package.
	Manifest string
	// FrameworkFile matches the path of a copy of a test framework, and FrameworkCode its text.
	FrameworkFile, FrameworkCode string

	// HasUndefinedBehaviour says that a program manages its memory, and may behave differently in another build.
	HasUndefinedBehaviour bool
	// ErrorLine finds the line that names an error, where that is not the first of the report.
	ErrorLine *regexp.Regexp
	// Survivable matches the start of a sanitizer's report after which the program goes on.
	Survivable *regexp.Regexp
	// VoidMain matches a main function that gives no exit status.
	VoidMain *regexp.Regexp
	SlowIO   []*SlowIO
	// Slowness ranks the dialects by how long the same algorithm takes in them.
	Slowness int

	Libraries []NeedKind
	// Linters maps each known linter to its Debian package, if it has one.
	Linters map[string]string
	// Interpreters start the names of the programs that run its scripts.
	Interpreters []string
	// KeepsTools says that a build needs every tool, also those that no command names.
	KeepsTools bool
	// MakeCompiler and MakeFlags are the variables that Make and CMake read, and MakeTool is the first one's value.
	MakeCompiler, MakeFlags, MakeTool string
	// HasMajorVersions says that a version's first number decides the language, after any VersionPrefix.
	// HasTwoCompilers says that the number is GCC's or clang's.
	HasMajorVersions, HasTwoCompilers bool
	VersionPrefix                     string

	files fs.FS
}

// Describe gives the traits themselves.
func (t *Traits) Describe() *Traits { return t }

// Arrange changes nothing.
func (*Traits) Arrange(*Arranger) {}

// Compiles is true of every source.
func (*Traits) Compiles(*Arranger, int) bool { return true }

// Shadows is true of two files that are the same module.
func (*Traits) Shadows(l *Language, staff, own string) bool {
	return l.Takes(staff) && l.Takes(own) && ModulePath(staff) == ModulePath(own)
}

// A Family is one folder of dialects. Its Files are languages.yaml and, as needed, frameworks.yaml and the
// folders drivers, frameworks and support.
type Family struct {
	Files    fs.FS
	Dialects []Dialect
}

var (
	families []Family
	dialects = map[DialectName]Dialect{"": &Traits{Lexer: hashComments}}
)

// Register adds the built-in families, in order of preference. Package dialects calls it as the program starts.
func Register(all ...Family) {
	families = append(families, all...)
	for _, family := range all {
		for _, d := range family.Dialects {
			d.Describe().files = family.Files
			dialects[d.Describe().Name] = d
		}
	}
}

// readFamilies reads the YAML file of some name, in each family that has one. They are embedded, so an error is a bug.
func readFamilies(name string, read document.Reader) {
	for _, family := range families {
		data, err := fs.ReadFile(family.Files, name)
		if err != nil {
			continue
		}
		root, err := document.Parse(name, data, unit.MiB)
		if err == nil {
			err = read(root)
		}
		if err != nil {
			panic(err)
		}
	}
}

func (d DialectName) dialect() Dialect { return cmp.Or(dialects[d], dialects[""]) }

// Traits are those of the language's dialect.
func (l *Language) Traits() *Traits { return l.Dialect.dialect().Describe() }

// Ability is the language's dialect as one of the interfaces in abilities.go, if it implements that.
func Ability[T any](l *Language) (ability T, ok bool) {
	ability, ok = l.Dialect.dialect().(T)
	return ability, ok
}

// Support is the text of a file in the dialect's folder support.
func (l *Language) Support(name string) string { return l.Dialect.file("support/" + name) }

func (d DialectName) file(name string) string {
	data, err := fs.ReadFile(d.dialect().Describe().files, name)
	if err != nil {
		panic(err) // The files are embedded.
	}
	return string(data)
}
