package lang

import (
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course/document"
)

//go:embed frameworks.yaml frameworks
var frameworkFiles embed.FS

// A Framework is one entry of frameworks.yaml, which says what each field is for. It is plain data.
type Framework struct {
	ID, Name string
	Dialect  Dialect
	Sign     string
	Needs    []Need
	Drivers  []string
	Flags    Command
	Includes map[string]string
	Batches  Batching
	Trial    map[string]string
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
	data, _ := frameworkFiles.ReadFile("frameworks.yaml") // It is embedded.
	root, err := document.Parse("frameworks.yaml", data, unit.MiB)
	if err == nil {
		err = document.List(&all, readFramework)(root)
	}
	if err != nil {
		panic(err)
	}
	return all
})

func readFramework(into **Framework) document.Reader {
	f := new(Framework)
	*into = f
	return document.Fields{
		"id":       document.Text(&f.ID),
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

// frameworkAliases are other names that people give to frameworks.
var frameworkAliases = map[string]string{
	"unittest": "pytest", "junit4": "junit", "junit5": "junit", "gtest": "googletest", "catch": "catch2",
	"testing": "gotest",
}

// FrameworksNamed lists the versions of a framework.
func FrameworksNamed(name string) ([]*Framework, error) {
	id := strings.ToLower(strings.ReplaceAll(name, " ", ""))
	versions := pick.Filter(Frameworks(), func(f *Framework) bool { return f.ID == id || f.ID == frameworkAliases[id] })
	if len(versions) > 0 {
		return versions, nil
	}
	var ids []string
	for _, f := range Frameworks() {
		ids = append(ids, f.ID)
	}
	return nil, fmt.Errorf("unknown framework %q; %s", name, text.Suggest(name, slices.Compact(ids)))
}

func (f *Framework) driverText(name string) string {
	data, _ := frameworkFiles.ReadFile("frameworks/" + name) // A test runs each framework's drivers.
	return string(data)
}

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
	source := oneFileSource(l, l.Starter)
	source.Suite = suite
	return source
}

// Uses reports whether one of the suite's files imports or includes another, or names it in a string.
func (s *Suite) Uses(file File, other string) bool {
	l := BuiltIn()[slices.IndexFunc(BuiltIn(), func(l *Language) bool { return l.Dialect == s.Framework.Dialect })]
	if !l.Takes(other) {
		return strings.Contains(l.QuotedText([]File{file}), path.Base(other))
	}
	if l.Dialect == CPP && l.IsSource(other) {
		// A source comes along with its header.
		isItsHeader := func(f File) bool { return l.IsInclude(f.Name) && Stem(f.Name) == Stem(other) }
		if !slices.ContainsFunc(s.Files, isItsHeader) {
			return strings.Contains(file.Text, `"`+path.Base(other)+`"`)
		}
	}
	return l.Dialect != Go && l.References(file)[ModuleName(other)]
}

// SetsUp reports a file that the framework gives to a file of tests, though that does not name it.
func (s *Suite) SetsUp(file File, tests string) bool {
	if s.Framework.Dialect == Go {
		isTest := func(name string) bool { return name != goTestMain }
		return path.Ext(file.Name) == ".go" && !slices.ContainsFunc(goTestsIn(file.Text), isTest)
	}
	isSetUp := slices.Contains([]string{"conftest.py", "__init__.py", "pytest.ini"}, path.Base(file.Name))
	return isSetUp && isWithin(tests, path.Dir(file.Name))
}
