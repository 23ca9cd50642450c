package lang

import (
	"slices"
	"strings"

	"gavel/internal/base/pick"
)

// With a suite, a program is the student's files, the staff's tests in their folder beside those, and a driver.

// DriverObject is where a build finds a suite's driver, if that is compiled beforehand.
const DriverObject = SupportDir + "/gavel-suite.o"

// withSuite adds the tests to a source, and takes out what of a student's could pass for them or for their framework.
func (s Source) withSuite() Source {
	var kept []File
	for i, file := range s.Files {
		if file.Supplied || !s.isInTheWayOfSuite(i) {
			kept = append(kept, file)
		}
	}
	s.Files = slices.Concat(kept, s.Suite.Files)
	return s
}

func (s Source) isInTheWayOfSuite(i int) bool {
	file := s.Files[i]
	// The tests of stack.cpp may be in a stack.cpp too.
	isCopy := func(staff File) bool {
		isAlike := s.Language.IsInclude(file.Name) || UsesTestFramework(file) || file.HasText() && file.Text == staff.Text
		return isAlike && HasSameBase(staff.Name, file.Name)
	}
	t := s.Language.Traits()
	switch {
	case Clash(file.Name, s.Suite.Folder), t.IsScript && file.Name == s.Suite.Folder+s.Language.Extensions[0]:
		return true
	case t.FrameworkFile != "" && Matches(t.FrameworkFile, file.Name),
		t.FrameworkCode != "" && Matches(t.FrameworkCode, file.Text):
		return true
	case len(pick.Filter(s.Files, func(f File) bool { return !f.Supplied })) == 1:
		// A lone file is the program under any name.
		return false
	default:
		return s.IsTest(i) || slices.ContainsFunc(s.Suite.Files, isCopy)
	}
}

// IsOwn reports whether file i is the student's.
func (a *Arranger) IsOwn(i int) bool { return !a.Files[i].Supplied }

// IsInSuite reports whether file i is one of the suite's.
func (a *Arranger) IsInSuite(i int) bool { return IsWithin(a.Files[i].Name, a.Suite.Folder) }

// Which lists the places of some files.
func (a *Arranger) Which(is func(i int) bool) (places []int) {
	for i := range a.Files {
		if is(i) {
			places = append(places, i)
		}
	}
	return places
}

func (a *Arranger) arrangeSuite() (*Unit, error) {
	arranger, ok := Ability[SuiteArranger](a.Language)
	if f := a.Suite.Framework; !ok || f.Dialect != a.Language.Dialect {
		return nil, NewUnusable("framework_cannot_test", f.Name, a.Language.Name, f.Dialect)
	}
	own := a.Which(a.IsOwn)
	if len(own) == 0 {
		return nil, NewUnusable("only_tests")
	}
	a.Main = own[0]
	if len(own) == 1 {
		a.Paths[a.Main] = a.loneName(a.Files[a.Main].Name)
	}
	return arranger.ArrangeSuite(a)
}

// loneName is the name of a submission that is one file.
func (a *Arranger) loneName(name string) string {
	switch {
	case a.Entry != "" && !a.Language.IsInclude(name):
		return a.Entry
	case !a.Language.Takes(name):
		return "main" + a.Language.Extensions[0]
	default:
		return a.stagedName(name)
	}
}

// Tests lists the places of the suite's source files.
func (a *Arranger) Tests() []int {
	return a.Which(func(i int) bool { return a.IsInSuite(i) && a.Language.IsSource(a.Files[i].Name) })
}

// DriverSource is the part of a suite's program that is the same for every submission, and is compiled once
// to the file main. It is nil where the driver is built along with the rest.
func (s *Suite) DriverSource(l *Language) *Source {
	if !l.Traits().HasHeaders {
		return nil
	}
	own := l.Clone()
	own.Flags = slices.Concat(l.Flags, s.Framework.Flags, Command{"-c", "-O0", "-g0", "-w"})
	own.Keep = []string{"main"}
	source := &Source{Language: own}
	for _, name := range s.Framework.Drivers {
		source.Files = append(source.Files, File{Name: name, Text: s.Framework.DriverText(name)})
	}
	return source
}

// addWorkingFiles has a run start with the suite's data, also under the names that it has inside the suite's folder.
func (u *Unit) addWorkingFiles(source Source) {
	if u.Working == nil {
		u.Working = map[string][]byte{}
	}
	add := func(name string, data []byte) {
		for other := range u.Working {
			if Clash(name, other) {
				delete(u.Working, other)
			}
		}
		u.Working[name] = data
	}
	for _, script := range u.Scripts {
		add(script.Name, []byte(script.Text))
	}
	for _, file := range source.Suite.Files {
		if file.IsData {
			add(strings.TrimPrefix(file.Name, source.Suite.Folder+"/"), file.Data)
		}
	}
}
