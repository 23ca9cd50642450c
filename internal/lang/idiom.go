package lang

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gavel/internal/course/value"
)

// A manifest names a method once. Each language spells that name in its own way, and a solution may use any spelling.

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

// SnakeCase makes lru_cache of LRUCache.
func SnakeCase(name string) string {
	return strings.ToLower(wordStart.ReplaceAllString(name, "${1}${3}_${2}${4}"))
}

// PascalCase makes IsEmpty of is_empty.
func PascalCase(name string) string {
	var joined strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		joined.WriteString(withFirst(word, unicode.ToUpper))
	}
	return joined.String()
}

// CamelCase makes isEmpty of is_empty.
func CamelCase(name string) string { return withFirst(PascalCase(name), unicode.ToLower) }

func withFirst(word string, change func(rune) rune) string {
	if word == "" {
		return ""
	}
	return string(change(rune(word[0]))) + word[1:]
}

// usable keeps a name from being a keyword.
func (c *Calls) usable(name string) string {
	if slices.Contains(strings.Fields(c.Keywords), name) {
		return name + "_"
	}
	return name
}

// Calls is how a dialect declares and calls functions and methods.
type Calls struct {
	// Types spells each of value.Bases, and Array an array, given its element's spelling and its own type.
	Types []string
	Array func(elem string, t value.Type) string
	// Compound, if set, spells a compound type, given the spellings of its parts. It gives "" if there is no such type.
	Compound func(base value.Base, parts []string) string
	// ParamTypes, if set, finds the types with which a solution takes a callee's arguments.
	ParamTypes func(c Callee, code string) []ParamType
	// IsProcedural says that a method is a plain function, and an array a pointer with at most two dimensions.
	IsProcedural bool

	// Driver is the file that the template "driver" fills, and Adapter the one for "adapter".
	// Include is the format of the text that ends the solution and includes the adapter.
	Driver, Adapter, Include string
	// MoreTemplates are further files in drivers.
	MoreTemplates []string
	// ReadsJSON says that the driver takes the test's input as it is.
	ReadsJSON bool
	// TrialFlags are added when the starter code is tried as a solution.
	TrialFlags []string

	// MethodStyle and FunctionStyle join the words of a name.
	MethodStyle, FunctionStyle func(name string) string
	// Keywords cannot be names, and get an underscore after them.
	Keywords string
	// MethodNames, if set, changes the spellings of a method.
	MethodNames func(class, name string, usual []string) []string
	// Constructors and Destructors, if set, list their spellings. By default a constructor is named for its class.
	Constructors, Destructors func(class string) []string
	// These are the patterns of a definition of NAME. DefinesPlain is for a plain function. DefinesType has a default.
	DefinesPlain, DefinesMethod, DefinesType string
	// NeedsHolder says that functions are always members of a class Solution, as on LeetCode.
	// ExtendsHolder matches a solution that adds to that class, and leaves its definition to the driver.
	NeedsHolder   bool
	ExtendsHolder string

	Notation Notation
}

// A ParamType is a parameter's type as one solution declares it. The dialect's driver may know more of it.
type ParamType interface {
	Spelling() string
	// Literal writes a value as an expression of the type.
	Literal(v value.Value) string
}

// Around is a Calls.Array that puts texts before and after the element.
func Around(before, after string) func(string, value.Type) string {
	return func(elem string, _ value.Type) string { return before + elem + after }
}

// Enclose puts a list, with commas, into a format.
func Enclose(parts []string, format string) string {
	return fmt.Sprintf(format, strings.Join(parts, ", "))
}

// BracedDefinition is Calls.DefinesMethod where no keyword starts a definition.
const BracedDefinition = `\bNAME\s*\([^;{}]*\)[\w\s,]*\{`

// calls is nil for a language that has no drivers.
func (l *Language) calls() *Calls {
	if caller, ok := Ability[Caller](l); ok {
		return caller.Calls()
	}
	return nil
}

// Spell writes a type.
func (c *Calls) Spell(t value.Type) string {
	if t.Depth > 0 {
		return c.Array(c.Spell(t.Elem()), t)
	}
	if t.Base.IsCompound() {
		return c.spellCompound(t)
	}
	return c.Types[slices.Index(value.Bases(), t.Base)]
}

func (c *Calls) spellCompound(t value.Type) string {
	if c.Compound == nil {
		return ""
	}
	var parts []string
	for _, part := range t.Of {
		parts = append(parts, c.Spell(part))
	}
	return c.Compound(t.Base, parts)
}

// Spellings lists the names that a solution may give a method or, if class is "", a plain function.
// The language's own comes first.
func (c *Calls) Spellings(class, name string) []string {
	style := c.FunctionStyle
	if class != "" {
		style = c.MethodStyle
	}
	usual := []string{c.usable(style(name)), c.usable(name), CamelCase(name), SnakeCase(name), PascalCase(name)}
	if class != "" && c.MethodNames != nil {
		return c.MethodNames(class, name, usual)
	}
	return usual
}

func (c *Calls) constructorSpellings(class string) []string {
	if c.Constructors != nil {
		return c.Constructors(class)
	}
	return []string{class}
}

// typeDefinition is the pattern of the definition of a class or a struct.
func (c *Calls) typeDefinition(name string) string {
	return withName(cmp.Or(c.DefinesType, `\b(?:class|struct|type|record|object)\s+NAME\b`), name)
}
