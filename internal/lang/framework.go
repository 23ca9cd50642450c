package lang

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// A Framework is one entry of a family's frameworks.yaml: a version of a framework for unit tests. It is plain data.
type Framework struct {
	ID, Name string
	Dialect  DialectName
	// Sign is a pattern. Of several versions, the first whose sign the tests show is taken.
	Sign string
	// Refuses maps a pattern that no test may match to the reason.
	Refuses map[string]string `json:"-"`
	Needs   []Need
	// Tools are the programs that it needs, beside the language's.
	Tools []Tool
	// Drivers are files in the folder frameworks, which report as judging/program/suiterun.go describes.
	Drivers []string
	Flags   Command
	// Includes maps a header that tests bring along to the installed one that takes its place.
	Includes map[string]string
	Batches  Batching
	// Shares is a pattern for code that reaches what a batch's tests have in common.
	Shares string
	// Separator, if set, joins the parts of a test's name, which are prose.
	Separator string
	// Format, if set, is that of a report which is read in place of a driver's. Command is a course's own runner,
	// and Report the file that it leaves, or "" for standard output.
	Format          ReportFormat
	Command, Report string

	// The next three are patterns for code. Holds finds a test, and the groups of Disables what switches one off.
	// Tampers finds what would pass any assertion.
	Holds, Disables, Tampers string
	Repair                   Repair
	// Trial is a suite of one test that passes.
	Trial map[string]string

	aliases []string
	// order is its place in lists for users.
	order string
}

// Batching is how a driver keeps the tests of one run apart. It is "" for a driver that runs one test at a time.
type Batching string

// The ways.
const (
	// ByForks gives each test a copy of the process.
	ByForks Batching = "forks"
	// ByLoaders gives each test a copy of the classes.
	ByLoaders Batching = "loaders"
	// ByContexts gives each test a copy of the globals and the modules.
	ByContexts Batching = "contexts"
)

// ReportFormat is how a runner tells its results.
type ReportFormat string

// The formats.
const (
	TAP      ReportFormat = "tap"
	JUnitXML ReportFormat = "junit"
	// Libtest is what Rust's test programs print.
	Libtest ReportFormat = "libtest"
)

// OwnRunner is the framework of a course that runs its tests by a shell command.
func OwnRunner(command string, format ReportFormat, report string) *Framework {
	f := &Framework{ID: "command", Name: command, Command: command, Format: format, Report: report}
	if words, _ := SplitCommand(command); len(words) > 0 && !isOwnProgram(words[0]) && !isForShell(words[0]) {
		f.Tools = (&Project{Run: words}).Tools()
	}
	return f
}

// Adapt is a language with what the framework needs.
func (f *Framework) Adapt(l *Language) *Language {
	l = l.WithNeeds(f.Needs)
	if f.Tools == nil {
		return l
	}
	adapted := l.Clone()
	adapted.Tools = append(adapted.Tools, f.Tools...)
	return adapted
}

// Frameworks lists each version of each framework for unit tests.
var Frameworks = sync.OnceValue(func() (all []*Framework) {
	readFamilies("frameworks.yaml", func(n document.Node) error {
		var own []*Framework
		err := document.List(&own, readFramework)(n)
		all = append(all, own...)
		return err
	})
	slices.SortStableFunc(all, func(a, b *Framework) int { return text.CompareNatural(a.order, b.order) })
	return all
})

func readFramework(into **Framework) document.Reader {
	f := new(Framework)
	*into = f
	return document.Fields{
		"id":        document.Text(&f.ID),
		"aliases":   document.Texts(&f.aliases),
		"order":     document.Text(&f.order),
		"refuses":   readInto(&f.Refuses),
		"name":      document.Text(&f.Name),
		"dialect":   document.Text(&f.Dialect),
		"sign":      readPattern(&f.Sign),
		"needs":     document.List(&f.Needs, ReadNeed),
		"drivers":   document.Texts(&f.Drivers),
		"flags":     readCommand(&f.Flags),
		"includes":  readInto(&f.Includes),
		"batches":   document.Choice(&f.Batches, ByForks, ByLoaders, ByContexts),
		"shares":    readPattern(&f.Shares),
		"format":    document.Choice(&f.Format, Libtest),
		"separator": document.Text(&f.Separator),
		"holds":     readPattern(&f.Holds),
		"disables":  readPattern(&f.Disables),
		"tampers":   readPattern(&f.Tampers),
		"repair":    f.Repair.read,
		"script": func(n document.Node) error {
			name, err := n.Text()
			f.Tools = append(f.Tools, Tool{Name: name, Find: []string{name}, Install: name, IsScript: true})
			return err
		},
		"trial": readInto(&f.Trial),
	}.Read
}

// FrameworksNamed lists the versions of a framework.
func FrameworksNamed(name string) ([]*Framework, error) {
	id := strings.ToLower(strings.ReplaceAll(name, " ", ""))
	versions := pick.Filter(Frameworks(), func(f *Framework) bool { return f.ID == id || slices.Contains(f.aliases, id) })
	if len(versions) > 0 {
		return versions, nil
	}
	var ids []string
	for _, f := range Frameworks() {
		ids = append(ids, f.ID)
	}
	return nil, fmt.Errorf("unknown framework %q; %s", name, text.Suggest(name, slices.Compact(ids)))
}

// DriverText is the text of one of the framework's Drivers.
func (f *Framework) DriverText(name string) string { return f.Dialect.file("frameworks/" + name) }

// A Suite is the staff's unit tests. It is plain data.
type Suite struct {
	Framework *Framework
	// Folder is where the files lie beside a submission's. Their names start with it.
	Folder string
	Files  []File
	// Public names the files that students may read.
	Public []string `json:",omitempty"`
	// Processes says that the problem lets programs start others.
	Processes bool `json:",omitempty"`
	// RunsDisabled switches on the tests that are marked to be skipped.
	RunsDisabled bool `json:",omitempty"`
}

// RunsWhole reports a suite whose tests all run at once, and belong to no one file. Their file is its Folder.
func (s *Suite) RunsWhole() bool { return s.Framework.Command != "" }

// SeemsToHoldTests reports a file that has what looks like a test, and that no other file builds on.
func (s *Suite) SeemsToHoldTests(file File) bool {
	if s.Framework.Holds == "" || file.IsData || !Matches(s.Framework.Holds, s.language().Bare(file.Text)) {
		return false
	}
	return !slices.ContainsFunc(s.Files, func(other File) bool { return other.Name != file.Name && s.Uses(other, file.Name) })
}

// OnlyPublic is the suite less the files that are secret.
func (s *Suite) OnlyPublic() *Suite {
	public := *s
	public.Files = pick.Filter(s.Files, func(f File) bool { return slices.Contains(s.Public, f.Name) })
	return &public
}

// Has reports whether a file is one of the suite's.
func (s *Suite) Has(name string) bool {
	return HasFile(s.Files, name) || s.RunsWhole() && name == s.Folder
}

// TrialSource is a program in a language with a suite of one test, which passes wherever the framework works.
func (f *Framework) TrialSource(l *Language) Source {
	suite := &Suite{Framework: f, Folder: "tests"}
	for name, code := range f.Trial {
		suite.Files = append(suite.Files, File{Name: path.Join(suite.Folder, name), Text: code, Supplied: true})
	}
	source := OneFileSource(l, l.Starter)
	source.Suite = suite
	return source
}

// Uses reports whether one of the suite's files imports or includes another, or names it in a string.
func (s *Suite) Uses(file File, other string) bool {
	l := s.language()
	if !l.Takes(other) {
		return strings.Contains(l.QuotedText([]File{file}), path.Base(other))
	}
	if l.Traits().HasHeaders && l.IsSource(other) {
		// A source comes along with its header.
		isItsHeader := func(f File) bool { return l.IsInclude(f.Name) && Stem(f.Name) == Stem(other) }
		if !slices.ContainsFunc(s.Files, isItsHeader) {
			return strings.Contains(file.Text, `"`+path.Base(other)+`"`)
		}
	}
	return !l.Traits().SharesFolder && l.References(file)[ModuleName(other)]
}

// SetsUp reports a file that the framework gives to a file of tests, though that does not name it.
func (s *Suite) SetsUp(file File, tests string) bool {
	finder, ok := Ability[FixtureFinder](s.language())
	return ok && finder.SetsUp(file, tests)
}

func (s *Suite) language() *Language {
	return BuiltIn()[slices.IndexFunc(BuiltIn(), func(l *Language) bool { return l.Dialect == s.Framework.Dialect })]
}
