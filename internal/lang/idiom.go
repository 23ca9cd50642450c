package lang

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gavel/internal/base/pick"
)

// A manifest names a method once. Each language spells that name in its own way, and a solution may use any spelling.

// A nameStyle joins the words of a name.
type nameStyle func(name string) string

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

func asWritten(name string) string { return name }

// snakeCase makes lru_cache of LRUCache.
func snakeCase(name string) string {
	return strings.ToLower(wordStart.ReplaceAllString(name, "${1}${3}_${2}${4}"))
}

// pascalCase makes IsEmpty of is_empty.
func pascalCase(name string) string {
	var joined strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		joined.WriteString(withFirst(word, unicode.ToUpper))
	}
	return joined.String()
}

// camelCase makes isEmpty of is_empty.
func camelCase(name string) string { return withFirst(pascalCase(name), unicode.ToLower) }

func withFirst(word string, change func(rune) rune) string {
	if word == "" {
		return ""
	}
	return string(change(rune(word[0]))) + word[1:]
}

// An idiom is how a language names things.
type idiom struct {
	method, function nameStyle
	// defines is the pattern of a definition of the function or method NAME.
	defines string
	// keywords cannot be names, and get an underscore after them.
	keywords string
}

const (
	cKeywords = "auto bool break case char const continue default do double else enum extern float for goto if inline " +
		"int long register restrict return short signed sizeof static struct switch typedef union unsigned void " +
		"volatile while"
	bracedDefinition = `\bNAME\s*\([^;{}]*\)[\w\s,]*\{`
)

var idioms = map[Dialect]idiom{
	C: {method: snakeCase, function: snakeCase, defines: bracedDefinition, keywords: cKeywords + " self failed"},
	CPP: {
		method:   asWritten,
		function: asWritten,
		defines:  bracedDefinition,
		keywords: cKeywords + " and catch class delete explicit export friend mutable namespace new not operator or " +
			"private protected public template this throw try typename using virtual xor",
	},
	Python: {
		method:   snakeCase,
		function: snakeCase,
		defines:  `\bdef\s+NAME\b`,
		keywords: "and as assert async await break class continue def del elif else except finally for from global " +
			"if import in is lambda nonlocal not or pass raise return self try while with yield",
	},
	Go: {
		method:   pascalCase,
		function: camelCase,
		defines:  `\bfunc\s*(?:\([^)]*\))?\s*NAME\b`,
		keywords: "break case chan const continue default defer else fallthrough for func go goto if import init " +
			"interface map package range return select struct switch type var",
	},
	Java: {
		method:   camelCase,
		function: camelCase,
		defines:  bracedDefinition,
		keywords: "abstract assert boolean break byte case catch char class const continue default do double else " +
			"enum extends final finally float for goto if implements import instanceof int interface long native " +
			"new package private protected public return short static super switch synchronized this throw " +
			"throws transient try void volatile while",
	},
	Kotlin: {
		method:   camelCase,
		function: camelCase,
		defines:  `\bfun\s+NAME\b`,
		keywords: "as break class continue do else for fun if in interface is object package return super this " +
			"throw try typealias typeof val var when while",
	},
	JavaScript: {
		method:   camelCase,
		function: camelCase,
		defines:  `\bNAME\s*(?:\([^;{}]*\)\s*\{|=\s*(?:function\b|\(|\w+\s*=>))`,
		keywords: "break case catch class const continue debugger default delete do else enum export extends " +
			"finally for function if import in instanceof let new return static super switch this throw try " +
			"typeof var void while with yield",
	},
	Rust: {
		method:   snakeCase,
		function: snakeCase,
		defines:  `\bfn\s+NAME\b`,
		keywords: "abstract as async await become box break const continue crate do dyn else enum extern final fn " +
			"for gen if impl in let loop macro match mod move mut override priv pub ref return self static " +
			"struct super trait try type typeof unsafe unsized use virtual where while yield",
	},
}

// usable keeps a name from being a keyword.
func (i idiom) usable(name string) string {
	if slices.Contains(strings.Fields(i.keywords), name) {
		return name + "_"
	}
	return name
}

// spellings lists the names that a solution may give a method or, if class is "", a plain function.
// The language's own comes first.
func (d Dialect) spellings(class, name string) []string {
	i := idioms[d]
	style := i.function
	if class != "" {
		style = i.method
	}
	own := i.usable(style(name))
	if d == JavaScript && class != "" {
		own = style(name) // A keyword can name a property.
	}
	plain := []string{own, i.usable(name), camelCase(name), snakeCase(name), pascalCase(name)}
	if d != C || class == "" {
		return plain
	}
	prefixed := []string{
		snakeCase(class) + "_" + snakeCase(name),
		class + "_" + name,
		camelCase(class) + pascalCase(name),
		class + pascalCase(name),
		snakeCase(name) + "_" + snakeCase(class),
		camelCase(name) + class,
	}
	return append(prefixed, plain...)
}

// constructorSpellings is spellings for a class's constructor.
func (d Dialect) constructorSpellings(class string) []string {
	switch d {
	case C:
		return slices.Concat(d.spellings(class, "create"), d.spellings(class, "new"))
	case Go:
		return []string{"New" + class, "new" + class, "Constructor", "New"}
	case Rust:
		return []string{"new"}
	default:
		return []string{class}
	}
}

// destructorSpellings is spellings for the function that frees an object in C.
func destructorSpellings(class string) []string {
	names := slices.Concat(C.spellings(class, "free"), C.spellings(class, "destroy"))
	return pick.Filter(names, func(name string) bool { return name != "free" })
}
