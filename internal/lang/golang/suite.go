package golang

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

const goTestMain = "TestMain"

var goTestName = regexp.MustCompile(`^Test($|\P{Ll})`)

// goExample matches what go test runs too, and gavel only names.
var goExample = regexp.MustCompile(`(?m)^func ((?:Example|Fuzz)\w*)\(`)

// A goTestPackage is the package that is tested, or the one of the tests that import it.
type goTestPackage struct {
	lang.Library
	alias string
}

// ArrangeSuite builds what go test would: the package with its tests, the external tests, and a main for both.
func (golang) ArrangeSuite(a *lang.Arranger) (*lang.Unit, error) {
	tests := a.Tests()
	name := goPackageOf(a, a.Main)
	if len(tests) > 0 {
		name = strings.TrimSuffix(goPackageOf(a, tests[0]), "_test")
	}
	a.Main = pick.Prefer(a.Which(a.IsOwn), func(i int) bool { return goPackageOf(a, i) == name })[0]
	inner := &goTestPackage{alias: "inner", Library: lang.Library{Name: goImportPath(a, tests, name), Archive: "inner.a"}}
	outer := &goTestPackage{alias: "outer", Library: lang.Library{Name: inner.Name + "_test", Archive: "outer.a"}}
	addGoPackages(a)

	var imports, entries []string
	testMain := "nil"
	for i, file := range a.Files {
		isBesideEntry := path.Dir(a.Paths[i]) == path.Dir(a.Paths[a.Main])
		if !a.Language.IsSource(a.Paths[i]) || !isBesideEntry && !file.Supplied {
			continue
		}
		pkg := inner
		if a.IsInSuite(i) && goPackageOf(a, i) == name+"_test" {
			pkg = outer
		} else {
			setGoPackage(a, i, name)
		}
		pkg.Sources = append(pkg.Sources, path.Join(lang.SourceDir, a.Paths[i]))
		if !a.IsInSuite(i) {
			continue
		}
		for _, test := range goTestsIn(a.Texts[i]) {
			imports = append(imports, fmt.Sprintf("%s %q", pkg.alias, pkg.Name))
			if test == goTestMain {
				testMain = pkg.alias + "." + test
			} else {
				entries = append(entries, fmt.Sprintf("{%q, %q, %s.%s}", test, file.Name, pkg.alias, test))
			}
		}
	}
	slices.Sort(imports)
	var examples []string
	for _, i := range tests {
		for _, match := range goExample.FindAllStringSubmatch(a.Language.Bare(a.Texts[i]), -1) {
			examples = append(examples, fmt.Sprintf("{%q, %q, nil}", match[1], a.Files[i].Name))
		}
	}

	f := a.Suite.Framework
	const main, request = "gavel-main.go", "gavel-request.go"
	a.Support[request] = f.DriverText(request + ".txt")
	a.Support[main] = strings.NewReplacer(
		"/*IMPORTS*/", strings.Join(slices.Compact(imports), "; "),
		"/*TESTS*/", strings.Join(append(entries, examples...), ", "),
		"/*MAIN*/ nil", testMain,
	).Replace(f.DriverText(main + ".txt"))
	reader := lang.Library{Name: "0gavel/request", Archive: "request.a"}
	reader.Sources = []string{path.Join(lang.SupportDir, request)}
	a.Layout.Libraries = append(a.Layout.Libraries, reader, inner.Library)
	if outer.Sources != nil {
		a.Layout.Libraries = append(a.Layout.Libraries, outer.Library)
	}
	u, err := a.Unit(nil)
	if err == nil {
		u.Layout.Sources = []string{path.Join(lang.SupportDir, main)}
	}
	return u, err
}

func goPackageOf(a *lang.Arranger, i int) string {
	if m := goPackage.FindStringSubmatch(a.Language.Bare(a.Texts[i])); m != nil {
		return m[1]
	}
	return "main"
}

func setGoPackage(a *lang.Arranger, i int, name string) {
	if at := goPackage.FindStringSubmatchIndex(a.Language.Bare(a.Texts[i])); at != nil {
		a.Texts[i] = lang.ReplaceGroups(a.Texts[i], [][]int{at}, name)
	} else {
		a.Texts[i] = "package " + name + "; " + a.Texts[i]
	}
}

// goImportPath is the path by which external tests import the package that they test.
func goImportPath(a *lang.Arranger, tests []int, name string) string {
	var found string
	for _, i := range tests {
		for _, imported := range goImports(a.Texts[i]) {
			if goPackageOf(a, i) != name && path.Base(imported) == name && plainImportPath.MatchString(imported) {
				found = imported
			}
		}
	}
	return cmp.Or(found, "submission/"+name)
}

// goTestsIn lists a file's test functions, and its TestMain.
func goTestsIn(source string) (names []string) {
	// The compiler will report a syntax error better.
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	for _, declared := range file.Decls {
		if f, ok := declared.(*ast.FuncDecl); ok && f.Recv == nil && goTestName.MatchString(f.Name.Name) {
			names = append(names, f.Name.Name)
		}
	}
	return names
}

func (golang) SetsUp(file lang.File, _ string) bool {
	isTest := func(name string) bool { return name != goTestMain }
	return path.Ext(file.Name) == ".go" && !slices.ContainsFunc(goTestsIn(file.Text), isTest)
}
