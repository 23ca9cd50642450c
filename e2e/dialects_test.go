package e2e

import (
	"go/ast"
	"go/build"
	"go/parser"
	gotoken "go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects"
)

const dialectRegistry = "internal/lang/dialects"

func isDialectPackage(name string) bool {
	own, isBelow := strings.CutPrefix(name, "internal/lang/")
	// These serve every dialect.
	return isBelow && name != dialectRegistry && own != "mutant" && own != "notebook"
}

func TestOnlyItsOwnPackageNamesADialect(t *testing.T) {
	dependOnSources()
	for _, name := range ownPackages(t) {
		pkg := testenv.Must(build.ImportDir(filepath.Join(repository, name), 0))
		for _, imported := range pkg.Imports {
			if name != dialectRegistry && isDialectPackage(strings.TrimPrefix(imported, "gavel/")) {
				t.Errorf("%s imports %s; ask for a trait or an ability", name, imported)
			}
		}
		for _, file := range pkg.GoFiles {
			if found := dialectsNamedIn(read(t, pkg.Dir, file)); found != nil && !isDialectPackage(name) {
				t.Errorf("%s/%s names the dialects %v; ask for a trait or an ability", name, file, found)
			}
		}
	}
}

func TestANamedDialectIsSeen(t *testing.T) {
	for code, want := range map[string]int{
		`var _ = l.Dialect == "go"`:                             1,
		`var _ = "rust" != string(l.Dialect)`:                   1,
		`func f() { switch l.Dialect { case "c", "cpp": } }`:    2,
		`const own lang.DialectName = "java"`:                   1,
		`var _ = map[lang.DialectName]int{"python": 1}`:         1,
		`var _ = l.Traits().Name == "kotlin"`:                   1,
		`var _, _ = l.Dialect == f.Dialect, exec.Command("go")`: 0,
	} {
		if got := dialectsNamedIn("package p\n" + code); len(got) != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
}

// dialectsNamedIn finds the dialects' names in the expressions, switches and typed constants that speak of a dialect.
func dialectsNamedIn(source string) (found []string) {
	ast.Inspect(testenv.Must(parser.ParseFile(gotoken.NewFileSet(), "", source, 0)), func(n ast.Node) bool {
		var subject ast.Node
		switch n := n.(type) {
		case *ast.BinaryExpr, *ast.CallExpr, *ast.CompositeLit:
			subject = n
		case *ast.SwitchStmt:
			subject = n.Tag
		case *ast.ValueSpec:
			subject = n.Type
		}
		if subject == nil {
			return true
		}
		code := source[subject.Pos()-1 : subject.End()-1]
		if !strings.Contains(code, "Dialect") && !strings.Contains(code, "Traits().Name") {
			return true
		}
		for inner := range ast.Preorder(n) {
			if literal, ok := inner.(*ast.BasicLit); ok && isDialectName(literal.Value) {
				found = append(found, literal.Value)
			}
		}
		return false
	})
	return found
}

func isDialectName(quoted string) bool {
	isIt := func(l *lang.Language) bool { return strconv.Quote(string(l.Dialect)) == quoted }
	return slices.ContainsFunc(lang.BuiltIn(), isIt)
}
