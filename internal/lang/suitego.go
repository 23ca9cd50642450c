package lang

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
)

// GoTestDeps is the standard package that only a suite's driver imports.
const GoTestDeps = "testing/internal/testdeps"

const goTestMain = "TestMain"

var goTestName = regexp.MustCompile(`^Test($|\P{Ll})`)

// A goTestPackage is the package that is tested, or the one of the tests that import it.
type goTestPackage struct {
	Library
	alias string
}

// arrangeGoSuite builds what go test would: the package with its tests, the external tests, and a main for both.
func (a *arranger) arrangeGoSuite() (*Unit, error) {
	tests := a.which(func(i int) bool { return a.isSuites(i) && a.Language.IsSource(a.Files[i].Name) })
	name := a.goPackageOf(a.entry)
	if len(tests) > 0 {
		name = strings.TrimSuffix(a.goPackageOf(tests[0]), "_test")
	}
	a.entry = pick.Prefer(a.which(a.isOwn), func(i int) bool { return a.goPackageOf(i) == name })[0]
	inner := &goTestPackage{alias: "inner", Library: Library{Name: a.goImportPath(tests, name), Archive: "inner.a"}}
	outer := &goTestPackage{alias: "outer", Library: Library{Name: inner.Name + "_test", Archive: "outer.a"}}
	a.addGoPackages()

	var imports, entries []string
	testMain := "nil"
	for i, file := range a.Files {
		isBesideEntry := path.Dir(a.paths[i]) == path.Dir(a.paths[a.entry])
		if !a.Language.IsSource(a.paths[i]) || !isBesideEntry && !file.Supplied {
			continue
		}
		pkg := inner
		if a.isSuites(i) && a.goPackageOf(i) == name+"_test" {
			pkg = outer
		} else {
			a.setGoPackage(i, name)
		}
		pkg.Sources = append(pkg.Sources, path.Join(SourceDir, a.paths[i]))
		if !a.isSuites(i) {
			continue
		}
		for _, test := range goTestsIn(a.texts[i]) {
			imports = append(imports, fmt.Sprintf("%s %q", pkg.alias, pkg.Name))
			if test == goTestMain {
				testMain = pkg.alias + "." + test
			} else {
				entries = append(entries, fmt.Sprintf("{%q, %q, %s.%s}", test, file.Name, pkg.alias, test))
			}
		}
	}
	slices.Sort(imports)

	f := a.Suite.Framework
	const main, request = "gavel-main.go", "gavel-request.go"
	a.support[request] = f.driverText(request + ".txt")
	a.support[main] = strings.NewReplacer(
		"/*IMPORTS*/", strings.Join(slices.Compact(imports), "; "),
		"/*TESTS*/", strings.Join(entries, ", "),
		"/*MAIN*/ nil", testMain,
	).Replace(f.driverText(main + ".txt"))
	reader := Library{Name: "0gavel/request", Sources: []string{path.Join(SupportDir, request)}, Archive: "request.a"}
	a.libraries = append(a.libraries, reader, inner.Library)
	if outer.Sources != nil {
		a.libraries = append(a.libraries, outer.Library)
	}
	u, err := a.unit(nil, false)
	if err == nil {
		u.Layout.Sources = []string{path.Join(SupportDir, main)}
	}
	return u, err
}

func (a *arranger) goPackageOf(i int) string {
	if m := goPackage.FindStringSubmatch(a.Language.Code(a.texts[i])); m != nil {
		return m[1]
	}
	return "main"
}

func (a *arranger) setGoPackage(i int, name string) {
	if at := goPackage.FindStringSubmatchIndex(a.Language.Code(a.texts[i])); at != nil {
		a.texts[i] = replaceGroups(a.texts[i], [][]int{at}, name)
	} else {
		a.texts[i] = "package " + name + "; " + a.texts[i]
	}
}

// goImportPath is the path by which external tests import the package that they test.
func (a *arranger) goImportPath(tests []int, name string) string {
	var found string
	for _, i := range tests {
		for _, imported := range goImports(a.texts[i]) {
			if a.goPackageOf(i) != name && path.Base(imported) == name && plainImportPath.MatchString(imported) {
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
