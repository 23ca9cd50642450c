// Package python is the dialect of Python and PyPy.
package python

import (
	"embed"
	"maps"
	"path"
	"regexp"
	"strings"

	"gavel/internal/lang"
)

//go:embed *.yaml drivers frameworks support
var files embed.FS

// Family is for the registry.
var Family = lang.Family{Files: files, Dialects: []lang.Dialect{python{&lang.Traits{
	Name:     "python",
	Aliases:  map[string]lang.ID{"py": "python", "python3": "python", "pypy3": "pypy"},
	Lexer:    lang.Lexer("python"),
	IsScript: true, HasNotebooks: true,
	StringRunners:  []string{"eval", "exec", "compile", "getattr", "__import__", "import_module"},
	EmptyStatement: "pass",
	ErrorLine:      regexp.MustCompile(`(?m)^([\w.]+(?:Error|Exception)\b.*)`),
	SlowIO: []*lang.SlowIO{
		lang.NewSlowIO(`^gavel_input$`, "reading_with_input", "use_sys_stdin"),
		lang.NewSlowIO(`^gavel_print$`, "printing_with_print", "join_list"),
	},
	Slowness:  3,
	Libraries: []lang.NeedKind{lang.ModuleLibrary},
	Linters: map[string]string{
		"flake8": "flake8", "pycodestyle": "pycodestyle", "pylint": "pylint", "mypy": "mypy", "black": "black", "ruff": "",
	},
	Interpreters: []string{"python", "pypy"},
}}}}

type python struct{ *lang.Traits }

func (python) Calls() *lang.Calls { return calls }

var calls = &lang.Calls{
	Types: []string{"int", "int", "float", "bool", "str", "None", "ListNode | None", "TreeNode | None", "str"},
	Array: spellArray, Compound: spellCompound,
	Driver: "gavel-driver.py", ReadsJSON: true,
	MethodStyle: lang.SnakeCase, FunctionStyle: lang.SnakeCase,
	DefinesPlain:  `(?m)^(def\s+NAME\b|NAME\s*=)`,
	DefinesMethod: `\bdef\s+NAME\b`,
	Keywords: "and as assert async await break class continue def del elif else except finally for from global " +
		"if import in is lambda nonlocal not or pass raise return self try while with yield",
	Notation: lang.Notation{
		Nothing: "None",
		Null:    "None", Yes: "True", No: "False", Array: "[%[3]s]",
		List: "ListNode(%s, %s)", Tree: "TreeNode(%s, %s, %s)",
		Variable: "%[2]s = %[3]s", Object: "%[2]s = %[3]s", Comment: "#",
		Entry: "%s: %s", Compound: compoundLiteral, Literal: tupleLiteral,
	},
}

func (d python) Shadows(l *lang.Language, staff, own string) bool {
	hidesFolder := l.Takes(staff) && l.Takes(own) && strings.HasPrefix(staff, strings.TrimSuffix(own, path.Ext(own))+"/")
	return hidesFolder || d.Traits.Shadows(l, staff, own)
}

func (python) Profile(s lang.Source) (lang.Source, bool) {
	return s.WithInstrument("profiler.py", "gavel-instrument.py").StartedThrough("{main}", "{lib}/gavel-instrument.py")
}

const warmScript = "gavel-warm.py"

func (python) WarmServer(l *lang.Language) *lang.WarmServer {
	return &lang.WarmServer{Source: l.SupportSource(warmScript, nil), Forks: true}
}

func (python) WarmCommand(c lang.Context, s lang.Source, pipe string) (command, env []string) {
	imports := importedAtStart(s)
	if c.Layout.Start != c.Layout.Entry {
		// A function's driver needs this, which takes longer to import than all the rest of a run.
		imports = append(imports, "json")
	}
	return c.ThroughWarmScript(warmScript, pipe, strings.Join(imports, " ")), nil
}

func (python) NeedsOwnProcess(code string) bool {
	mayHashObjects := lang.Matches(`\bclass\b`, code) && lang.Matches(`\b(set|frozenset|add|hash|id)\s*\(`, code)
	mayEndGenerator := lang.Matches(`\byield\b`, code) && lang.Matches(`\b(finally|except|with)\b`, code)
	return mayHashObjects || mayEndGenerator || strings.Contains(code, "__del__")
}

func (python) MarkUncaught(s lang.Source) lang.Source {
	s = withSite(s, "GAVEL_MARK_UNCAUGHT")
	s.Language.UncaughtReport = "Traceback"
	s.Language.UncaughtStatus = 121 // As in site.py.
	return s
}

func (python) ForProcesses(s lang.Source) lang.Source {
	if !lang.Matches(`\b(multiprocessing|ProcessPoolExecutor)\b`, s.AllCode()) {
		return s
	}
	return withSite(s, "GAVEL_FORK")
}

// withSite has Python import site.py, and sets one of the variables that it looks for.
func withSite(s lang.Source, variable string) lang.Source {
	s = s.WithInstrument("site.py", "sitecustomize.py")
	s.Language = s.Language.Clone()
	s.Language.Env = maps.Clone(s.Language.Env)
	s.Language.Env["PYTHONPATH"] = strings.TrimSuffix("{lib}:"+s.Language.Env["PYTHONPATH"], ":")
	s.Language.Env[variable] = "1"
	return s
}
