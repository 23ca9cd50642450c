package lang

import (
	"cmp"
	"path"
	"regexp"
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
	for i, file := range s.Files {
		if pattern := s.Suite.Framework.Disables; s.Suite.RunsDisabled && pattern != "" && s.Suite.Has(file.Name) {
			s.Files[i].Text = blankGroups(s.Language.Read(file.Text), regexp.MustCompile(pattern))
		}
	}
	return s
}

func blankGroups(code *Code, pattern *regexp.Regexp) string {
	var groups []Token
	for _, at := range pattern.FindAllStringSubmatchIndex(code.Bare, -1) {
		for i := 2; i < len(at); i += 2 {
			if at[i] >= 0 {
				groups = append(groups, Token{Start: at[i], Text: code.Text[at[i]:at[i+1]]})
			}
		}
	}
	return blank(code.Text, groups)
}

// runnerSettings matches the name of a file that tells a test runner what to run, and how.
var runnerSettings = regexp.MustCompile(`^(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py|\.coveragerc|` +
	`(jest|vitest|ava)\.config\.\w+|\.(mocharc|taprc|proverc|rspec)(\.\w+)?|junit-platform\.properties)$`)

// displaces reports a student's file that lies where the suite goes, or that its runner would read in place of its own.
func (s *Suite) displaces(l *Language, name string) bool {
	isTaken := func(f File) bool {
		return !l.Takes(f.Name) && l.replaces(strings.TrimPrefix(f.Name, s.Folder+"/"), name)
	}
	isForRunner := name == s.Framework.Report || runnerSettings.MatchString(path.Base(name))
	return Clash(name, s.Folder) || s.RunsWhole() && (isForRunner || slices.ContainsFunc(s.Files, isTaken))
}

// Tampering quotes the first thing in a student's code that would pass any of a suite's assertions, or is "".
func (s Source) Tampering() string {
	if s.Suite.Framework.Tampers == "" {
		return ""
	}
	pattern := compiled(s.Suite.Framework.Tampers)
	for _, file := range s.withSuite().OwnFiles() {
		code := s.Language.Read(file.Text)
		reachesTests := s.Language.IsInclude(file.Name) || s.Language.Traits().SharesFolder
		for _, at := range pattern.FindAllStringSubmatchIndex(code.Uncommented, -1) {
			found := code.Uncommented[at[0]:at[1]]
			if isInString := code.Bare[at[0]] != found[0]; isInString {
				continue
			}
			// A name that the pattern captures matters only if the tests use it.
			start, end := at[len(at)-2], at[len(at)-1]
			usesIt := func(test File) bool { return Matches(`\b`+regexp.QuoteMeta(code.Text[start:end])+`\b`, test.Text) }
			if len(at) == 2 || start < 0 || reachesTests && slices.ContainsFunc(s.Suite.Files, usesIt) {
				return file.Name + ": " + strings.Join(strings.Fields(found), " ")
			}
		}
	}
	return ""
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
	case s.Suite.displaces(s.Language, file.Name), t.IsScript && file.Name == s.Suite.Folder+s.Language.Extensions[0]:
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
	if f := a.Suite.Framework; !a.Suite.RunsWhole() && (!ok || f.Dialect != a.Language.Dialect) {
		return nil, NewUnusable("framework_cannot_test", f.Name, a.Language.Name, f.Dialect)
	}
	own := a.Which(a.IsOwn)
	if len(own) == 0 {
		return nil, NewUnusable("only_tests")
	}
	a.Main = own[0]
	if a.Suite.RunsWhole() {
		return a.arrangeForRunner(own), nil
	}
	if len(own) == 1 {
		a.Paths[a.Main] = a.loneName(a.Files[a.Main].Name)
	}
	return arranger.ArrangeSuite(a)
}

// arrangeForRunner puts all the files in the working folder, where a course's own runner builds them if need be.
func (a *Arranger) arrangeForRunner(own []int) *Unit {
	u := a.newUnit()
	u.Layout.Command = a.Suite.Framework.Command
	for i, file := range a.Files {
		name := file.Name
		if len(own) == 1 && i == a.Main {
			name = cmp.Or(a.Entry, a.AbsentFile(path.Ext(name)), name)
		}
		u.Files[path.Join(SourceDir, name)] = file.Text
		u.Scripts = append(u.Scripts, File{Name: name, Text: string(file.Saved())})
		if inner, isSuites := strings.CutPrefix(name, a.Suite.Folder+"/"); isSuites && !a.Language.Takes(name) {
			u.Scripts = append(u.Scripts, File{Name: inner, Text: file.Text})
		}
	}
	return u
}

// AbsentFile is the one file with an extension that the suite names and that is not there, for which a lone file stands.
func (s Source) AbsentFile(extension string) string {
	var absent []string
	fileName := regexp.MustCompile(`\w+` + regexp.QuoteMeta(extension) + `\b`)
	for _, test := range s.Suite.Files {
		if s.Language.Takes(test.Name) {
			test.Text = s.Language.Read(test.Text).Uncommented
		}
		for _, name := range fileName.FindAllString(test.Text, -1) {
			isThere := func(f File) bool { return f.Supplied && path.Base(f.Name) == name }
			if !slices.ContainsFunc(s.Files, isThere) && !slices.Contains(absent, name) {
				absent = append(absent, name)
			}
		}
	}
	if len(absent) != 1 {
		return ""
	}
	return absent[0]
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
	if !l.Traits().HasHeaders || s.RunsWhole() {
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

// TestModule is the name that a file of tests has in a report of the format Libtest.
func TestModule(file string) string { return NotInName.ReplaceAllString(Stem(file), "_") }
