package language

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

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
	versions := filter(Frameworks(), func(f *Framework) bool { return f.ID == id || f.ID == frameworkAliases[id] })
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
	public.Files = filter(s.Files, func(f File) bool { return slices.Contains(s.Public, f.Name) })
	return &public
}

// Has reports whether a file is one of the suite's.
func (s *Suite) Has(name string) bool { return hasFile(s.Files, name) }

// TrialSource is a program in a language with a suite of one test, which passes wherever the framework works.
func (f *Framework) TrialSource(l *Language) Source {
	suite := &Suite{Framework: f, Folder: "tests"}
	for name, code := range f.Trial {
		suite.Files = append(suite.Files, File{Name: path.Join(suite.Folder, name), Text: code, Supplied: true})
	}
	source := primerSource(l, l.Starter)
	source.Suite = suite
	return source
}

const junit4Test = `\bimport\s+org\.junit\.(Test|\*)\s*;`

// LoadSuite reads the tests below dir, and takes the version of their framework that they are written for.
func (l Loader) LoadSuite(fsys fs.FS, dir string, versions []*Framework) (*Suite, error) {
	suite := &Suite{Folder: path.Base(dir)}
	budget := l.MaxSize
	err := fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == dir:
			return err
		case entry.IsDir() && isSkippedFolder(strings.ToLower(entry.Name())):
			return fs.SkipDir
		case entry.IsDir() || text.IsClutter(entry.Name()) || isCopyOfFramework(name, versions):
			return nil
		}
		read := l.readData
		if l.Language.Takes(name) {
			read = l.read
		}
		file, err := read(fsys, name, path.Join(suite.Folder, strings.TrimPrefix(name, dir+"/")), &budget)
		file.Supplied = true
		suite.Files = append(suite.Files, file)
		return err
	})
	if err != nil {
		return nil, err
	}
	shows := func(sign string) bool {
		return slices.ContainsFunc(suite.Files, func(f File) bool { return matches(sign, f.Text) })
	}
	if !slices.ContainsFunc(suite.Files, func(f File) bool { return l.Language.isSource(f.Name) }) {
		return nil, fmt.Errorf("it holds no %s file; name the folder beside the manifest that holds the tests",
			l.Language.Name)
	}
	suite.Framework = filter(versions, func(f *Framework) bool { return shows(f.Sign) })[0]
	if suite.Framework.Sign != "" && shows(junit4Test) {
		return nil, errors.New("some tests are for JUnit 4 and some for JUnit 5; write them all for one")
	}
	return suite, nil
}

// isCopyOfFramework reports a file such as catch.hpp, whose place the installed framework takes.
func isCopyOfFramework(name string, versions []*Framework) bool {
	return slices.ContainsFunc(versions, func(f *Framework) bool { return f.Includes[stem(name)+".hpp"] != "" })
}

// Uses reports whether one of the suite's files imports or includes another, or names it in a string.
func (s *Suite) Uses(file File, other string) bool {
	l := BuiltIn()[slices.IndexFunc(BuiltIn(), func(l *Language) bool { return l.Dialect == s.Framework.Dialect })]
	if !l.Takes(other) {
		return strings.Contains(l.quotedText([]File{file}), path.Base(other))
	}
	if l.Dialect == CPP && l.isSource(other) {
		// A source comes along with its header.
		isItsHeader := func(f File) bool { return l.isInclude(f.Name) && stem(f.Name) == stem(other) }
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
