package lang

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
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

var (
	frameworkFile = regexp.MustCompile(`(^|/)(gtest|gmock|googletest|catch2?)/|(^|/)catch(_amalgamated)?\.[ch]pp$`)
	javaFramework = `(?m)^\s*package\s+(org\s*\.\s*(junit|hamcrest|opentest4j)|junit|gavel_suite)\b`
)

func (s Source) isInTheWayOfSuite(i int) bool {
	file := s.Files[i]
	// The tests of stack.cpp may be in a stack.cpp too.
	isCopy := func(staff File) bool {
		isAlike := s.Language.IsInclude(file.Name) || UsesTestFramework(file) || file.HasText() && file.Text == staff.Text
		return isAlike && HasSameBase(staff.Name, file.Name)
	}
	switch {
	case Clash(file.Name, s.Suite.Folder), file.Name == s.Suite.Folder+".py":
		return true
	case frameworkFile.MatchString(file.Name), Matches(javaFramework, file.Text):
		return true
	case len(pick.Filter(s.Files, func(f File) bool { return !f.Supplied })) == 1:
		// A lone file is the program under any name.
		return false
	default:
		return s.IsTest(i) || slices.ContainsFunc(s.Suite.Files, isCopy)
	}
}

// isOwn reports whether file i is the student's.
func (a *arranger) isOwn(i int) bool { return !a.Files[i].Supplied }

func (a *arranger) isSuites(i int) bool { return isWithin(a.Files[i].Name, a.Suite.Folder) }

// which lists the places of some files.
func (a *arranger) which(is func(i int) bool) (places []int) {
	for i := range a.Files {
		if is(i) {
			places = append(places, i)
		}
	}
	return places
}

func (a *arranger) arrangeSuite() (*Unit, error) {
	if f := a.Suite.Framework; f.Dialect != a.Language.Dialect {
		return nil, Unusablef("%s cannot test %s; write it in %s", f.Name, a.Language.Name, f.Dialect)
	}
	own := a.which(a.isOwn)
	if len(own) == 0 {
		return nil, Unusablef("there are only tests and files that the problem supplies; hand in the code that is tested")
	}
	a.entry = own[0]
	if len(own) == 1 {
		a.paths[a.entry] = a.loneName(a.Files[a.entry].Name)
	}
	a.matchHeaderNames()
	a.allowHabits()
	switch a.Language.Dialect {
	case Python:
		return a.arrangePythonSuite()
	case Java:
		return a.arrangeJavaSuite()
	case CPP:
		return a.arrangeCPPSuite()
	default:
		return a.arrangeGoSuite()
	}
}

// loneName is the name of a submission that is one file: the problem's entry, or the one include that nothing answers.
func (a *arranger) loneName(name string) string {
	isHeader := a.Language.IsInclude(name)
	if a.Entry != "" && !isHeader {
		return a.Entry
	}
	var wanted []string
	for _, i := range a.which(a.isSuites) {
		for _, m := range quotedInclude.FindAllStringSubmatch(a.texts[i], -1) {
			isThere := func(f File) bool { return path.Base(f.Name) == m[1] }
			isForeign := frameworkFile.MatchString(strings.Split(m[0], `"`)[1]) || standardHeader.MatchString(m[1])
			if !isForeign && a.Language.IsInclude(m[1]) == isHeader && !slices.ContainsFunc(a.Files, isThere) {
				wanted = append(wanted, m[1])
			}
		}
	}
	slices.Sort(wanted)
	switch wanted = slices.Compact(wanted); {
	case len(wanted) == 1:
		return wanted[0]
	case !a.Language.Takes(name):
		return "main" + a.Language.Extensions[0]
	default:
		return a.stagedName(name)
	}
}

// importedModules lists the top-level modules that some Python imports.
func importedModules(code string) (modules []string) {
	for _, each := range pythonImportsIn(code) {
		if top := each.topModule(); top != "" {
			modules = append(modules, top)
		}
	}
	return modules
}

func (a *arranger) arrangePythonSuite() (*Unit, error) {
	arrangePython(a)
	own := a.which(a.isOwn)
	var ownModules, imports []string
	for _, i := range own {
		top, _, _ := strings.Cut(a.paths[i], "/")
		ownModules = append(ownModules, strings.TrimSuffix(top, ".py"))
	}
	for _, i := range a.which(a.isSuites) {
		imports = append(imports, importedModules(a.Language.Bare(a.texts[i]))...)
	}
	slices.Sort(imports)
	lone := ""
	if len(own) == 1 {
		lone = a.paths[own[0]]
	}
	processes := 0
	if a.Suite.Processes || a.Language.Processes {
		processes = 1
	}
	// JSON of strings, numbers and lists is Python too.
	settings, _ := json.Marshal(map[string]any{
		"folder":    a.Suite.Folder,
		"own":       ownModules,
		"imports":   append([]string{}, slices.Compact(imports)...),
		"lone":      lone,
		"processes": processes,
	})
	a.driver = a.Suite.Framework.Drivers[0]
	a.support[a.driver] = strings.Replace(
		a.Suite.Framework.driverText(a.driver), "SETTINGS = {}", "SETTINGS = "+string(settings), 1)
	u, err := a.unit(nil, false)
	if err == nil {
		// The tests are known to compile.
		u.Layout.Sources = pick.Filter(u.Layout.Sources, func(staged string) bool {
			return !a.Suite.Has(u.Names[staged]) && staged != u.Layout.Start
		})
	}
	return u, err
}

// junitTypes are those that a class of a student's would hide from a test that imports with a star.
var junitTypes = []string{"Test", "Assert", "Assertions", "Assume", "Assumptions"}

func (a *arranger) arrangeJavaSuite() (*Unit, error) {
	tests := a.which(func(i int) bool { return a.isSuites(i) && a.Language.IsSource(a.Files[i].Name) })
	var classes []string
	for _, i := range tests {
		a.entry = tests[0]
		for _, declared := range topLevelTypes(a.Language.Code(a.texts[i])) {
			classes = append(classes, strconv.Quote(strings.TrimPrefix(declared.name, ".")), strconv.Quote(a.Files[i].Name))
		}
	}
	arrangeJava(a)
	a.missing = ""
	for i, file := range a.Files {
		// A trace names a file without its folder, so each class that is not public needs a name of its own.
		if path.Base(a.paths[i]) == "Main.java" && readOutline(a.Language.Code(a.texts[i])).public == "" {
			a.paths[i] = path.Join(path.Dir(a.paths[i]), notInName.ReplaceAllString(Stem(file.Name), "_")+".java")
		}
	}
	f := a.Suite.Framework
	for _, name := range f.Drivers {
		a.support[name] = strings.Replace(f.driverText(name), "/*CLASSES*/", strings.Join(classes, ", "), 1)
	}
	u, err := a.unit(nil, false)
	if err != nil {
		return nil, err
	}
	for _, name := range f.Drivers {
		u.Layout.Sources = append(u.Layout.Sources, path.Join(SupportDir, name))
	}
	u.Layout.Class = "gavel_suite.Driver"
	u.Layout.RunFlags = []string{"-ea"}
	return u, nil
}

// catchMain matches the line that has Catch2 compile itself, and a main, into a file.
var catchMain = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+CATCH_CONFIG_(MAIN|RUNNER)\b.*`)

func (a *arranger) arrangeCPPSuite() (*Unit, error) {
	for i, source := range a.texts {
		source = catchMain.ReplaceAllString(source, "")
		for copied, installed := range a.Suite.Framework.Includes {
			include := regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]*/)?` + regexp.QuoteMeta(copied) + `[">]`)
			source = include.ReplaceAllString(source, fmt.Sprintf("#include <%s>", installed))
		}
		if a.isSuites(i) {
			// A main of the tests may use what only the driver's file has.
			source = withoutCMain(source, a.Language.Code(source))
		}
		a.texts[i] = source
	}
	a.renameMains(func(int) bool { return true })
	arrangeCPP(a)
	// The tests lie in a folder of their own, and include a student's header by its name alone.
	a.headerDirs = append(a.headerDirs, HeaderDir{Flag: "-iquote", Path: SourceDir})
	u, err := a.unit(nil, false)
	if err != nil {
		return nil, err
	}
	u.Layout.Sources = pick.Filter(u.Layout.Sources, func(staged string) bool {
		return a.Language.IsSource(staged) && !slices.ContainsFunc(a.texts, includeOf(staged).MatchString)
	})
	u.Layout.Sources = append(u.Layout.Sources, DriverObject)
	return u, nil
}

var intMain = regexp.MustCompile(`\bint\s+main\s*\([^;{]*\)\s*\{`)

// withoutCMain blanks out a file's main.
func withoutCMain(source, code string) string {
	for _, at := range slices.Backward(intMain.FindAllStringIndex(code, -1)) {
		end := min(closingBrace(code, at[1]-1)+1, len(code))
		source = source[:at[0]] + notNewline.ReplaceAllString(source[at[0]:end], "") + source[end:]
	}
	return source
}

// DriverSource is the part of a suite's program that is the same for every submission, and is compiled once
// to the file main. It is nil where the driver is built along with the rest.
func (s *Suite) DriverSource(l *Language) *Source {
	if l.Dialect != CPP {
		return nil
	}
	own := l.clone()
	own.Flags = slices.Concat(l.Flags, s.Framework.Flags, Command{"-c", "-O0", "-g0", "-w"})
	own.Keep = []string{"main"}
	source := &Source{Language: own}
	for _, name := range s.Framework.Drivers {
		source.Files = append(source.Files, File{Name: name, Text: s.Framework.driverText(name)})
	}
	return source
}

// addWorkingFiles has a run start with the suite's data, also under the names that it has inside the suite's folder.
// A test in Python may start the student's script too.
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
	for staged, name := range u.Names {
		if source.Language.Dialect == Python && !source.Suite.Has(name) {
			add(strings.TrimPrefix(staged, SourceDir+"/"), []byte(u.Files[staged]))
		}
	}
	if script := source.absentScript(); script != "" {
		add(script, []byte(u.Files[u.Layout.Entry]))
	}
	for _, file := range source.Suite.Files {
		if file.IsData {
			add(strings.TrimPrefix(file.Name, source.Suite.Folder+"/"), file.Data)
		}
	}
}

var scriptName = regexp.MustCompile(`\w+\.py\b`)

// absentScript is the one script that the tests name and that is not there, for which a lone file of Python stands.
func (s Source) absentScript() string {
	if s.Language.Dialect != Python || len(s.OwnFiles()) != 1 {
		return ""
	}
	var absent []string
	for _, test := range s.Suite.Files {
		for _, name := range scriptName.FindAllString(s.Language.withoutComments(test.Text), -1) {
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
