// Package jvm is the dialects of Java and Kotlin.
package jvm

import (
	"embed"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/unit"
	"gavel/internal/course/value"
	"gavel/internal/lang"
)

//go:embed *.yaml drivers frameworks support
var files embed.FS

// Family is for the registry.
var Family = lang.Family{Files: files, Dialects: []lang.Dialect{
	java{jvm{&lang.Traits{
		Name: "java", Lexer: lang.Lexer("java"),
		HasClassFiles: true, DeclaresByType: true,
		FrameworkCode: `(?m)^\s*package\s+(org\s*\.\s*(junit|hamcrest|opentest4j)|junit|gavel_suite)\b`,
		SlowIO:        slowIO, Slowness: 1,
		Libraries: []lang.NeedKind{lang.JarLibrary},
		Linters:   map[string]string{"checkstyle": "checkstyle", "clang-format": "clang-format"},
		// Java 8 calls itself 1.8.
		HasMajorVersions: true, VersionPrefix: "1.",
	}}},
	kotlin{jvm{&lang.Traits{
		Name: "kotlin", Lexer: lang.Lexer("kotlin"),
		Aliases:       map[string]lang.ID{"kt": "kotlin"},
		HasClassFiles: true,
		SlowIO:        slowIO, Slowness: 1,
		Libraries: []lang.NeedKind{lang.JarLibrary},
	}}},
}}

type (
	java   struct{ jvm }
	kotlin struct{ jvm }
	// jvm is what the two share.
	jvm struct{ *lang.Traits }
)

func (java) Calls() *lang.Calls {
	calls := *javaCalls
	calls.ParamTypes = javaParams // It spells by javaCalls, which so cannot name it.
	return &calls
}

func (kotlin) Calls() *lang.Calls { return kotlinCalls }

var javaCalls = &lang.Calls{
	Types: []string{"int", "long", "double", "boolean", "String", "void", "ListNode", "TreeNode", "char"},
	Array: javaArray, Compound: javaCompound,
	Driver:      lang.DriverClass + ".java",
	MethodStyle: lang.CamelCase, FunctionStyle: lang.CamelCase,
	DefinesPlain:  `\bclass\s+Solution\b`,
	DefinesMethod: lang.BracedDefinition,
	NeedsHolder:   true,
	Keywords: "abstract assert boolean break byte case catch char class const continue default do double else " +
		"enum extends final finally float for goto if implements import instanceof int interface long native " +
		"new package private protected public return short static super switch synchronized this throw " +
		"throws transient try void volatile while",
	Notation: lang.Notation{
		Null: "null", Long: "%sL", Array: "new %[1]s {%[3]s}",
		List: "new ListNode(%s, %s)", Tree: "new TreeNode(%s, %s, %s)",
		Variable: "%s %s = %s", Object: "%s %s = new %s", End: ";",
		Holder:   "new Solution().",
		HasChars: true, Entry: "put(%s, %s);", Compound: javaCompoundLiteral, Literal: javaLiteral,
	},
}

var kotlinCalls = &lang.Calls{
	Types:       []string{"Int", "Long", "Double", "Boolean", "String", "Unit", "ListNode?", "TreeNode?", "Char"},
	Compound:    kotlinCompound,
	Array:       kotlinArray,
	Driver:      lang.DriverClass + ".kt",
	MethodStyle: lang.CamelCase, FunctionStyle: lang.CamelCase,
	DefinesPlain:  `\bclass\s+Solution\b`,
	DefinesMethod: `\bfun\s+NAME\b`,
	Keywords: "as break class continue do else for fun if in interface is object package return super this " +
		"throw try typealias typeof val var when while",
	Notation: lang.Notation{
		Null: "null", Long: "%sL", Array: "arrayOf<%[2]s>(%[3]s)",
		List: "ListNode(%s).apply { next = %s }", Tree: "TreeNode(%s).apply { left = %s; right = %s }",
		Variable: "val %[2]s = %[3]s", Object: "val %[2]s = %[3]s",
		HasChars: true, Entry: "%s to %s", Compound: kotlinCompoundLiteral, Literal: kotlinLiteral,
	},
}

func isPrimitive(t value.Type) bool {
	return t.Depth == 0 && t.Base != value.String && !t.Base.IsNode() && !t.Base.IsCompound()
}

func kotlinArray(elem string, t value.Type) string {
	if isPrimitive(t.Elem()) {
		return elem + "Array"
	}
	return "Array<" + elem + ">"
}

// kotlinCompound has no tuple longer than a triple.
func kotlinCompound(base value.Base, parts []string) string {
	switch {
	case base == value.Maybe:
		return parts[0] + "?"
	case base == value.Map:
		return lang.Enclose(parts, "Map<%s>")
	case len(parts) == 2:
		return lang.Enclose(parts, "Pair<%s>")
	case len(parts) == 3:
		return lang.Enclose(parts, "Triple<%s>")
	}
	return ""
}

func kotlinCompoundLiteral(t value.Type, spelt string, parts []string) string {
	class, arguments, _ := strings.Cut(spelt, "<")
	switch t.Base {
	case value.Map:
		return "mutableMapOf<" + arguments + lang.Enclose(parts, "(%s)")
	case value.Tuple:
		return class + lang.Enclose(parts, "(%s)")
	default:
		return lang.OrNull(parts, "null")
	}
}

// kotlinLiteral makes intArrayOf(1) of arrayOf<Int>(1), and keeps a string from being a template.
func kotlinLiteral(t value.Type, literal string) string {
	switch {
	case t.Depth > 0 && isPrimitive(t.Elem()):
		elem, items, _ := strings.Cut(strings.TrimPrefix(literal, "arrayOf<"), ">")
		return strings.ToLower(elem) + "ArrayOf" + items
	case t.Depth == 0 && t.Base == value.String:
		return strings.ReplaceAll(literal, "$", `\$`)
	default:
		return literal
	}
}

func (jvm) ReadImports(code *lang.Code, into *lang.Imports) {
	into.Add(lang.Name{"java", "lang"}, "*")
	tokens := code.Tokens()
	for i := range tokens {
		if tokens.Is(i, "import", "static") {
			into.AddList(nil, tokens.Until(i+2, ";", "\n"))
		} else if tokens.Is(i, "import") {
			into.AddList(nil, tokens.Until(i+1, ";", "\n"))
		}
	}
}

func (jvm) LimitStack(s lang.Source, size unit.Bytes) lang.Source {
	// Otherwise a JVM walks the whole stack as it overflows, with several times its size in memory.
	s, _ = s.WithStackFlag(size).StartedThrough("-cp", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:StackReservedPages=0")
	return s
}

func (java) Profile(s lang.Source) (lang.Source, bool)   { return profile(s, ".java") }
func (kotlin) Profile(s lang.Source) (lang.Source, bool) { return profile(s, ".kt") }

func profile(s lang.Source, extension string) (lang.Source, bool) {
	s = s.WithInstrument("profiler"+extension, "GavelProfiler"+extension)
	// Otherwise a thread cannot be sampled in a counting loop, and the next call gets the blame.
	return s.StartedThrough("{class}", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseCountedLoopSafepoints",
		"-XX:LoopStripMiningIter=1000", "GavelProfiler")
}

var slowIO = []*lang.SlowIO{
	lang.NewSlowIO(`^java\.util\.Scanner\.`, "reading_with_scanner", "use_buffered_reader"),
	lang.NewSlowIO(`^java\.io\.Print(Stream|Writer)\.(printf|format)$`, "printing_with_printf", "use_string_builder_without_format"),
	lang.NewSlowIO(`^java\.lang\.String\.format$`, "printing_with_format", "use_string_builder_without_format").OnLinesWith(`print`),
	lang.NewSlowIO(`^java\.io\.PrintStream\.(print|println|write|flush)$`, "printing_piece_by_piece", "use_string_builder"),
	lang.NewSlowIO(`^kotlin\.io\.ConsoleKt\.read`, "reading_with_readline", "use_kotlin_buffered_reader"),
}

const warmClass = "GavelWarm_"

func (jvm) WarmServer(l *lang.Language) *lang.WarmServer {
	builder, _ := lang.BuiltIn().Lookup("java") // It is built in.
	return &lang.WarmServer{Source: l.SupportSource(warmClass+".java", builder)}
}

func (jvm) WarmCommand(c lang.Context, _ lang.Source, pipe string) (command, env []string) {
	command = c.RunCommand()
	start := slices.Index(command, c.Layout.Class)
	if start < 2 || command[start-2] != "-cp" {
		return nil, nil
	}
	command[start-1] += ":" + path.Join(c.Dir, lang.WarmDir)
	// The second compiler would take longer than a search does.
	return slices.Insert(command, start, "-XX:TieredStopAtLevel=1", warmClass, pipe), nil
}
