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
	// Drivers are files in the folder frameworks, which report as judging/program/suite.go describes.
	Drivers []string
	Flags   Command
	// Includes maps a header that tests bring along to the installed one that takes its place.
	Includes map[string]string
	Batches  Batching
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
)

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
		"id":       document.Text(&f.ID),
		"aliases":  document.Texts(&f.aliases),
		"order":    document.Text(&f.order),
		"refuses":  readInto(&f.Refuses),
		"name":     document.Text(&f.Name),
		"dialect":  document.Text(&f.Dialect),
		"sign":     readPattern(&f.Sign),
		"needs":    document.List(&f.Needs, ReadNeed),
		"drivers":  document.Texts(&f.Drivers),
		"flags":    readCommand(&f.Flags),
		"includes": readInto(&f.Includes),
		"batches":  document.Choice(&f.Batches, ByForks, ByLoaders),
		"trial":    readInto(&f.Trial),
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
}

// OnlyPublic is the suite less the files that are secret.
func (s *Suite) OnlyPublic() *Suite {
	public := *s
	public.Files = pick.Filter(s.Files, func(f File) bool { return slices.Contains(s.Public, f.Name) })
	return &public
}

// Has reports whether a file is one of the suite's.
func (s *Suite) Has(name string) bool { return HasFile(s.Files, name) }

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
