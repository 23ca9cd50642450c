package locale

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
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

// These tests hold each catalogue to the code that words the messages, so that a new or reworded one is noticed.

// wordingFiles are those whose sentences can reach a student's feedback.
var wordingFiles = []string{
	"judging/compare/*.go",
	"judging/runner/classify.go", "judging/runner/referee.go", "judging/engine/lint.go", "judging/engine/memcheck.go",
	"kind/command/check.go", "kind/command/leftfiles.go", "kind/function/calls.go", "kind/function/lone.go",
	"kind/interactive/conversation.go", "kind/interactive/passes.go", "kind/suite/run.go",
	"explain/causes.go", "explain/leftover.go", "explain/profile.go", "explain/undefined.go",
	"judging/crash/findings.go", "judging/crash/warnings.go", "lang/*/*.go",
	"judging/program/compile.go", "judging/program/project.go",
	"report/growth.go", "report/passages.go",
	"report/result/further.go", "report/result/result.go", "report/result/score.go", "report/result/view.go",
	"grading/ruling/chain.go", "grading/ruling/lateness.go",
	"judging/valgrind/report.go",
}

// notForStudents matches a call whose strings are an error for the staff, a sign of progress, or a tool's own words.
var notForStudents = regexp.MustCompile(`^(New|Errorf|Status|MustCompile|Contains|HasPrefix|HasSuffix|Cut|CutPrefix)$`)

// quotedValues stand in an output's place, where nothing is translated.
var quotedValues = []string{"no exception"}

var (
	verb     = regexp.MustCompile(`%[-+#.\d]*[a-z%]`)
	twoWords = regexp.MustCompile(`[a-z]+ [a-z]+`)
	// isPattern matches a regular expression.
	isPattern = regexp.MustCompile(`[|\\^]`)
)

func sentencesIn(t *testing.T, file string) (sentences []string) {
	t.Helper()
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	// Of a dialect's strings, only its slow ways to read and print are worded here.
	isDialect := strings.Contains(file, "/lang/")
	var slowWayEnd token.Pos
	ast.Inspect(parsed, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			called, isQualified := n.Fun.(*ast.SelectorExpr)
			if isQualified && called.Sel.Name == "NewSlowIO" {
				slowWayEnd = n.End()
			}
			return !isQualified || !notForStudents.MatchString(called.Sel.Name)
		case *ast.CompositeLit:
			name := types.ExprString(n.Type)
			return !strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "CompileError")
		case *ast.BasicLit:
			if isDialect && n.Pos() > slowWayEnd {
				return false
			}
			if s, err := strconv.Unquote(n.Value); err == nil && !isPattern.MatchString(s) {
				sentences = append(sentences, verb.Split(s, -1)...)
			}
		}
		return true
	})
	return slices.DeleteFunc(sentences, func(s string) bool { return !twoWords.MatchString(s) })
}

func TestCataloguesHaveTheCodesMessages(t *testing.T) {
	for _, id := range IDs()[1:] {
		c := id.Catalogue()
		known := strings.Join(slices.Concat(slices.Collect(maps.Keys(c.Messages)), quotedValues), "\n")
		for _, pattern := range wordingFiles {
			files, _ := filepath.Glob("../../" + pattern)
			if files == nil {
				t.Errorf("there is no %s", pattern)
			}
			for _, file := range slices.DeleteFunc(files, func(f string) bool { return strings.HasSuffix(f, "_test.go") }) {
				for _, sentence := range sentencesIn(t, file) {
					sentence = strings.Trim(sentence, " ;:,")
					if _, found := c.Lookup(sentence); !found && !strings.Contains(known, sentence) {
						t.Errorf("%s lacks %q, from %s", id, sentence, file)
					}
				}
			}
		}
	}
}

func TestCataloguesHaveTheLanguagesErrors(t *testing.T) {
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
	for _, id := range IDs()[1:] {
		c := id.Catalogue()
		for _, l := range languages {
			for _, words := range slices.AppendSeq(slices.Collect(maps.Values(l.Errors)), maps.Values(l.Debug.Errors)) {
				if _, found := c.Lookup(words); !found {
					t.Errorf("%s lacks %q", id, words)
				}
			}
		}
	}
}

func TestCataloguesHaveThePagesWords(t *testing.T) {
	files, _ := filepath.Glob("../pages/*")
	translated := regexp.MustCompile(`\{\{t "([^"]+)"`)
	var messages []string
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range translated.FindAllStringSubmatch(string(data), -1) {
			messages = append(messages, m[1])
		}
	}
	if len(messages) == 0 {
		t.Fatal("the pages have no words")
	}
	for _, id := range IDs()[1:] {
		known := strings.Join(slices.Collect(maps.Keys(id.Catalogue().Messages)), "\n")
		for _, message := range messages {
			if start := verb.Split(message, 2)[0]; !strings.Contains("\n"+known, "\n"+start) {
				t.Errorf("%s lacks %q", id, message)
			}
		}
	}
}
