// Package golang is the dialect of Go.
package golang

import (
	"embed"
	"regexp"
	"strings"

	"github.com/alecthomas/chroma/v2"

	"gavel/internal/base/unit"
	"gavel/internal/course/value"
	"gavel/internal/lang"
)

//go:embed *.yaml drivers frameworks support
var files embed.FS

// Family is for the registry.
var Family = lang.Family{Files: files, Dialects: []lang.Dialect{golang{&lang.Traits{
	Name:       "go",
	Aliases:    map[string]lang.ID{"golang": "go"},
	Lexer:      lang.Lexer("go", rawString, chroma.Include("root")),
	HasOneMain: true, SharesFolder: true, KeepsTools: true,
	Manifest:  "go.mod",
	ErrorLine: regexp.MustCompile(`(?m)^((?:panic|fatal error): .*)`),
	SlowIO: []*lang.SlowIO{
		lang.NewSlowIO(`^fmt\.Scan`, "reading_with_fmt_scan", "use_bufio_reader"),
		lang.NewSlowIO(`^fmt\.Fscan`, "reading_with_fmt_fscan", "use_bufio_scanner"),
		lang.NewSlowIO(`^fmt\.Print`, "printing_with_fmt_print", "use_bufio_writer"),
	},
}}}}

// rawString comes before chroma's own rule, which reads such a string as a template.
var rawString = chroma.Rule{Pattern: "`[^`]*`", Type: chroma.String}

type golang struct{ *lang.Traits }

func (golang) Calls() *lang.Calls { return calls }

var calls = &lang.Calls{
	Types:       []string{"int", "int64", "float64", "bool", "string", "", "*ListNode", "*TreeNode", "byte"},
	Compound:    spellCompound,
	Array:       lang.Around("[]", ""),
	Driver:      "gavel-driver.go",
	MethodStyle: lang.PascalCase, FunctionStyle: lang.CamelCase,
	Constructors:  func(class string) []string { return []string{"New" + class, "new" + class, "Constructor", "New"} },
	DefinesPlain:  `\bfunc\s+NAME\b`,
	DefinesMethod: `\bfunc\s*(?:\([^)]*\))?\s*NAME\b`,
	Keywords: "break case chan const continue default defer else fallthrough for func go goto if import init " +
		"interface map package range return select struct switch type var",
	Notation: lang.Notation{
		Null: "nil", Array: "%[1]s{%[3]s}",
		List: "&ListNode{%s, %s}", Tree: "&TreeNode{%s, %s, %s}",
		Variable: "var %[2]s %[1]s = %[3]s", Object: "%[2]s := %[3]s",
		ZeroObject: "&%s{}",
		HasChars:   true, Entry: "%s: %s", Compound: compoundLiteral,
	},
}

// spellCompound has no tuple, since a struct would need names.
func spellCompound(base value.Base, parts []string) string {
	switch base {
	case value.Map:
		return "map[" + parts[0] + "]" + parts[1]
	case value.Maybe:
		return "*" + parts[0]
	default:
		return ""
	}
}

// compoundLiteral points into a slice, since a plain value has no address.
func compoundLiteral(t value.Type, spelt string, parts []string) string {
	switch {
	case t.Base == value.Map:
		return spelt + lang.Enclose(parts, "{%s}")
	case len(parts) == 0:
		return "nil"
	default:
		return "&[]" + strings.TrimPrefix(spelt, "*") + lang.Enclose(parts, "{%s}[0]")
	}
}

func (golang) ReadImports(code *lang.Code, into *lang.Imports) {
	source := code.Text
	if !goPackage.MatchString(code.Bare) {
		source = "package main; " + source
	}
	for _, spec := range importSpecs(source) {
		alias := ""
		if spec.Name != nil {
			alias = strings.Replace(spec.Name.Name, ".", "*", 1)
		}
		into.Add(lang.NameOf(spec.Path.Value), alias)
	}
}

const instrument = "gavel-instrument.go"

func (golang) LimitStack(s lang.Source, size unit.Bytes) lang.Source {
	return s.WithInstrument("stack.go.txt", instrument).WithStackVariable(size)
}

func (golang) Profile(s lang.Source) (lang.Source, bool) {
	return s.WithInstrument("profiler.go.txt", instrument), true
}
