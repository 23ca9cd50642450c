package message

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// New shows an unknown code as it is, so these tests hold the code and the languages to english.yaml.

var takesCode = regexp.MustCompile(`^(message\.New|(lang\.)?NewUnusable)$`)

func literal(e ast.Node) (s string, ok bool) {
	if basic, ok := e.(*ast.BasicLit); ok && basic.Kind == token.STRING {
		s, err := strconv.Unquote(basic.Value)
		return s, err == nil
	}
	return "", false
}

func inspectSources(t *testing.T, visit func(file string, n ast.Node)) {
	t.Helper()
	err := filepath.WalkDir("../..", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") || strings.Contains(file, "testdata") {
			return err
		}
		// Some templates of drivers are not whole files.
		if parsed, _ := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution); parsed != nil {
			for n := range ast.Preorder(parsed) {
				visit(file, n)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestEachCallHasACodeAndItsArguments(t *testing.T) {
	calls := 0
	check := func(file string, argument ast.Expr, count int) {
		code, isLiteral := literal(argument)
		if english := English()[code]; isLiteral && (english == "" || len(slot.FindAllString(english, -1)) != count) {
			t.Errorf("%s gives %d arguments to %s, which is %q", file, count, code, english)
		}
		calls++
	}
	inspectSources(t, func(file string, n ast.Node) {
		call, isCall := n.(*ast.CallExpr)
		switch {
		case !isCall:
		case takesCode.MatchString(types.ExprString(call.Fun)):
			check(file, call.Args[0], len(call.Args)-1)
		case types.ExprString(call.Fun) == "lang.NewSlowIO":
			check(file, call.Args[1], 0)
			check(file, call.Args[2], 0)
		}
	})
	if calls == 0 {
		t.Error("no call was found")
	}
}

func TestCodesAndSlotsAreWellFormed(t *testing.T) {
	snakeCase := regexp.MustCompile(`^[a-z0-9]+(_[a-z0-9]+)*$`)
	for code, english := range English() {
		slots := slices.Compact(slices.Sorted(slices.Values(slot.FindAllString(english, -1))))
		if !snakeCase.MatchString(code) || len(slots) != strings.Count(english, "{") || slices.Contains(slots, "{clauses}") {
			t.Errorf("%s: %q needs a code in snake case, and a name of its own for each slot", code, english)
		}
	}
}

func TestTheLanguagesErrorsAreCodes(t *testing.T) {
	files, _ := filepath.Glob("../../lang/*/languages.yaml")
	var data []byte
	for _, file := range files {
		family, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		data = append(data, family...)
	}
	var languages map[string]struct {
		Errors map[string]string
		Debug  struct{ Errors map[string]string }
	}
	if err := yaml.Unmarshal(data, &languages); err != nil || len(languages["c"].Debug.Errors) == 0 {
		t.Fatalf("cannot read the errors: %v", err)
	}
	for id, l := range languages {
		for _, words := range slices.AppendSeq(slices.Collect(maps.Values(l.Errors)), maps.Values(l.Debug.Errors)) {
			if code := words[strings.LastIndex(words, " ")+1:]; New(code).Code == "" || !strings.HasSuffix(": "+words, ": "+code) {
				t.Errorf("%s: %q is no code", id, words)
			}
		}
	}
}
