// Package js is the dialect of JavaScript.
package js

import (
	"embed"

	"gavel/internal/base/pick"
	"gavel/internal/base/unit"
	"gavel/internal/lang"
)

//go:embed *.yaml drivers frameworks support
var files embed.FS

// Family is for the registry.
var Family = lang.Family{Files: files, Dialects: []lang.Dialect{js{&lang.Traits{
	Name:     "javascript",
	Aliases:  map[string]lang.ID{"js": "javascript", "node": "javascript"},
	Lexer:    lang.Lexer("javascript"),
	IsScript: true, HasMajorVersions: true,
	SlowIO: []*lang.SlowIO{
		lang.NewSlowIO(`console.* log$|^ (log|consoleCall)$`, "printing_with_console_log", "join_array"),
	},
	Slowness: 2,
	Linters:  map[string]string{"eslint": "eslint", "clang-format": "clang-format"},
}}}}

type js struct{ *lang.Traits }

func (js) Calls() *lang.Calls { return calls }

var calls = &lang.Calls{
	Types: []string{"number", "number", "number", "boolean", "string", "void", "?ListNode", "?TreeNode", "string"},
	Array: spellArray, Compound: spellCompound,
	Driver: "gavel-driver.cjs", ReadsJSON: true,
	MethodStyle: lang.CamelCase, FunctionStyle: lang.CamelCase,
	// A keyword can name a property.
	MethodNames:   func(_, name string, usual []string) []string { return append([]string{lang.CamelCase(name)}, usual...) },
	DefinesPlain:  `\b(function|const|let|var)\s+NAME\b`,
	DefinesMethod: `\bNAME\s*(?:\([^;{}]*\)\s*\{|=\s*(?:function\b|\(|\w+\s*=>))`,
	DefinesType:   `\b(?:class|function|const|let|var)\s+NAME\b`,
	Keywords: "break case catch class const continue debugger default delete do else enum export extends " +
		"finally for function if import in instanceof let new return static super switch this throw try " +
		"typeof var void while with yield",
	Notation: lang.Notation{
		Null: "null", Array: "[%[3]s]",
		List: "new ListNode(%s, %s)", Tree: "new TreeNode(%s, %s, %s)",
		Variable: "const %[2]s = %[3]s", Object: "const %[2]s = new %[3]s", End: ";",
		Holder: "new Solution().",
		Entry:  "[%s, %s]", Compound: compoundLiteral,
	},
}

func (d js) Shadows(l *lang.Language, staff, own string) bool {
	// For require("./helper"), Node tries a file with no extension first.
	return own == lang.ModulePath(staff) || d.Traits.Shadows(l, staff, own)
}

func (js) ReadImports(code *lang.Code, into *lang.Imports) {
	tokens := code.Tokens().Joined()
	for i := range tokens {
		switch {
		case tokens.Is(i, "import"):
			bindings := tokens.Until(i+1, "from", ";", "(", "import")
			if at := i + len(bindings) + 1; tokens.Is(at, "from") {
				bind(into, lang.NameOf(tokens.At(at+1).Text), bindings)
			}
		case i > 0 && tokens.Is(i, "=", "require", "(") && tokens.Is(i+4, ")"):
			module := lang.NameOf(tokens[i+3].Text)
			for at := i + 5; tokens.Is(at, "."); at += 2 {
				module = append(module, tokens.At(at+1).Text)
			}
			start := i - 1
			for start > 0 && tokens.Is(i-1, "}") && !tokens.Is(start, "{") {
				start--
			}
			bind(into, module, tokens[start:i])
		}
	}
}

// bind takes in the names for a module, and then those for its members, which are in braces.
func bind(into *lang.Imports, module lang.Name, bindings lang.Tokens) {
	whole := bindings.Until(0, "{")
	for _, alias := range pick.Filter(whole.Name(), func(word string) bool { return word != "as" }) {
		into.Add(module, alias)
	}
	into.AddList(module, bindings[len(whole):])
}

func (js) LimitStack(s lang.Source, size unit.Bytes) lang.Source { return s.WithStackFlag(size) }

func (js) Profile(s lang.Source) (lang.Source, bool) {
	s = s.WithInstrument("profiler.js", "gavel-instrument.cjs")
	return s.StartedThrough("{main}", "--require", "{lib}/gavel-instrument.cjs")
}

const warmScript = "gavel-warm.cjs"

// NeedsOwnProcess finds a timer that Node would not wait for, which could fire in a later run.
func (js) NeedsOwnProcess(code string) bool {
	return lang.Matches(`\b(unref|ref\s*:\s*false|AbortSignal\s*\.\s*timeout)\b`, code)
}

func (js) WarmServer(l *lang.Language) *lang.WarmServer {
	return &lang.WarmServer{Source: l.SupportSource(warmScript, nil)}
}

func (js) WarmCommand(c lang.Context, _ lang.Source, pipe string) (command, env []string) {
	return c.ThroughWarmScript(warmScript, pipe), nil
}
