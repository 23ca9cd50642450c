package cfamily

import (
	"fmt"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/course/value"
	"gavel/internal/lang"
)

const (
	keywords = "auto bool break case char const continue default do double else enum extern float for goto if inline " +
		"int long register restrict return short signed sizeof static struct switch typedef union unsigned void " +
		"volatile while"
	plainDefinition = `\bNAME\s*\([^;{]*\)\s*\{`
	typeDefinition  = `\b(?:struct|class)\s+NAME\s*(?:final\s*)?(?::[^;{]*)?\{`
)

func (c) Calls() *lang.Calls   { return cCalls }
func (cpp) Calls() *lang.Calls { return cppCalls }

var cCalls = withShared(lang.Calls{
	Types:        []string{"int", "long long", "double", "bool", "char*", "void", "struct ListNode*", "struct TreeNode*", "char"},
	Array:        lang.Around("", "*"),
	IsProcedural: true,
	Driver:       "gavel-io.c",
	MethodStyle:  lang.SnakeCase, FunctionStyle: lang.SnakeCase,
	Keywords:    keywords + " self failed",
	MethodNames: withClassName,
	Notation: lang.Notation{
		Null: "NULL", Long: "%sLL", Array: "(%[2]s[]){%[3]s}",
		List: "&(struct ListNode){%s, %s}", Tree: "&(struct TreeNode){%s, %s, %s}",
		Variable: "%s %s = %s", Object: "%s* %s = %s", End: ";",
		Literal: nullForEmpty, Arguments: cArguments, HasChars: true,
	},
})

var cppCalls = withShared(lang.Calls{
	Types:       []string{"int", "long long", "double", "bool", "string", "void", "ListNode*", "TreeNode*", "char"},
	Compound:    cppCompound,
	Array:       lang.Around("vector<", ">"),
	Driver:      "gavel-io.cpp",
	MethodStyle: asWritten, FunctionStyle: asWritten,
	Keywords: keywords + " and catch class delete explicit export friend mutable namespace new not operator or " +
		"private protected public template this throw try typename using virtual xor",
	Notation: lang.Notation{
		Null: "nullptr", Long: "%sLL", Array: "%[1]s{%[3]s}",
		List: "new ListNode(%s, %s)", Tree: "new TreeNode(%s, %s, %s)",
		Variable: "%s %s = %s", Object: "%s %s = %s", End: ";",
		ArraysAreVariables: true, HasChars: true,
		Entry: "{%s, %s}", Compound: cppCompoundLiteral,
	},
})

func withShared(calls lang.Calls) *lang.Calls {
	calls.Adapter, calls.Include = "gavel-driver.h", "\n\n#include %q\n"
	calls.MoreTemplates = []string{"drivers/c-nodes.tmpl"}
	// A course's flags may make this warning an error.
	calls.TrialFlags = []string{"-Wno-unused-parameter"}
	calls.DefinesPlain, calls.DefinesMethod, calls.DefinesType = plainDefinition, lang.BracedDefinition, typeDefinition
	if calls.IsProcedural {
		calls.Constructors = func(class string) []string {
			return slices.Concat(calls.Spellings(class, "create"), calls.Spellings(class, "new"))
		}
		calls.Destructors = func(class string) []string {
			names := slices.Concat(calls.Spellings(class, "free"), calls.Spellings(class, "destroy"))
			return pick.Filter(names, func(name string) bool { return name != "free" })
		}
	}
	return &calls
}

func cppCompound(base value.Base, parts []string) string {
	if base == value.Tuple && len(parts) == 2 {
		return lang.Enclose(parts, "pair<%s>")
	}
	return lang.Enclose(parts, map[value.Base]string{value.Map: "map<%s>", value.Tuple: "tuple<%s>", value.Maybe: "optional<%s>"}[base])
}

func cppCompoundLiteral(t value.Type, spelt string, parts []string) string {
	if t.Base == value.Maybe {
		return lang.OrNull(parts, "nullopt")
	}
	return spelt + lang.Enclose(parts, "{%s}")
}

func asWritten(name string) string { return name }

// withClassName puts first the spellings that join a method's name to its class's, as C has no other way to.
func withClassName(class, name string, usual []string) []string {
	return append([]string{
		lang.SnakeCase(class) + "_" + lang.SnakeCase(name),
		class + "_" + name,
		lang.CamelCase(class) + lang.PascalCase(name),
		class + lang.PascalCase(name),
		lang.SnakeCase(name) + "_" + lang.SnakeCase(class),
		lang.CamelCase(name) + class,
	}, usual...)
}

func nullForEmpty(t value.Type, literal string) string {
	if t.Depth > 0 && strings.HasSuffix(literal, "[]){}") {
		return "NULL"
	}
	return literal
}

// cArguments adds the object, the arrays' lengths, and the places for what a function gives back.
func cArguments(c lang.Callee, object string, usual []string, values []value.Value) (arguments []string) {
	if c.Class != "" && !c.IsConstructor() {
		arguments = append(arguments, object)
	}
	for i, param := range c.Params {
		if param.Type.Base == value.String {
			usual[i] = strings.ReplaceAll(usual[i], "(char*", "(const char*")
		}
		arguments = append(arguments, usual[i])
		arguments = append(arguments, lengthsInC(param.Type, value.Items(values[i]))...)
	}
	results := []string{"&(size_t){0}", "&(size_t*){NULL}"}
	arguments = append(arguments, results[:c.Result.Depth]...)
	if c.Throws {
		arguments = append(arguments, "&(bool){false}")
	}
	return arguments
}

// lengthsInC lists the arguments that follow an array.
func lengthsInC(t value.Type, items []value.Value) []string {
	if t.Depth == 0 {
		return nil
	}
	lengths := []string{fmt.Sprint(len(items))}
	if t.Depth == 1 {
		return lengths
	}
	if len(items) == 0 {
		return append(lengths, "NULL")
	}
	var rows []string
	for _, row := range items {
		rows = append(rows, fmt.Sprint(len(value.Items(row))))
	}
	return append(lengths, "(size_t[]){"+strings.Join(rows, ", ")+"}")
}
