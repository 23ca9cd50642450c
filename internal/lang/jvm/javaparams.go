package jvm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/course/value"
	"gavel/internal/lang"
)

// A Java solution may take a list where the signature has an array, at any depth, and a map of any usual class.
// The driver makes each argument as the solution declares it.

// javaClasses gives the class to make for each that a parameter may name.
var javaClasses = map[string]map[string]string{
	"list": {
		"List": "ArrayList", "ArrayList": "ArrayList", "LinkedList": "LinkedList", "Vector": "Vector",
		"Collection": "ArrayList", "Iterable": "ArrayList",
	},
	"map":  {"Map": "LinkedHashMap", "HashMap": "LinkedHashMap", "LinkedHashMap": "LinkedHashMap", "SortedMap": "TreeMap", "TreeMap": "TreeMap"},
	"pair": {"Map.Entry": "AbstractMap.SimpleEntry"},
}

// A paramType is a signature's type, as a solution spells it.
type paramType struct {
	Type value.Type
	// Form is "array", "maybe", "scalar" or a key of javaClasses.
	Form string
	// Reader names the driver's method that makes one.
	Reader string
	Parts  []*paramType
	// Class is the one to make, for a form in javaClasses.
	Class string
	spelt string
}

var (
	javaGeneric = regexp.MustCompile(`^([\w.]+)<(.*)>$`)
	javaLibrary = regexp.MustCompile(`\b(?:(Map\.Entry|\w+)<|(String|Integer|Long|Double|Boolean|Character)\b)`)
	// javaExtras matches what a parameter has beside its type and its name, and javaParam those two.
	javaExtras = regexp.MustCompile(`\bfinal\b|@\w+|\bjava\.(?:util|lang)\.`)
	javaParam  = regexp.MustCompile(`^([^$]*[\s>\]])[\pL_$][\pL\pN_$]*([\s\[\]]*)$`)
	javaEntry  = regexp.MustCompile(`(^|[^.\w])Entry<`)
)

// readParamType gives nil unless a type, spelt without spaces, can hold the values of t.
func readParamType(t value.Type, spelt, reader string) *paramType {
	j := &paramType{Type: t, Reader: reader, spelt: spelt}
	types, parts := t.Of, []string{spelt}
	elem, isArray := strings.CutSuffix(spelt, "[]")
	switch {
	case t.Depth > 0 && isArray:
		j.Form, types, parts = "array", []value.Type{t.Elem()}, []string{elem}
	case t.Depth > 0:
		j.Form, types = "list", []value.Type{t.Elem()}
	case t.Base == value.Map:
		j.Form = "map"
	case t.Base == value.Tuple:
		j.Form = "pair"
	case t.Base == value.Maybe && boxed(spelt) == spelt:
		j.Form = "maybe"
	case t.Base != value.Maybe && boxed(spelt) == boxed(javaCalls.Spell(t)):
		j.Form, parts = "scalar", nil
	default:
		return nil
	}
	if classes := javaClasses[j.Form]; classes != nil {
		m := javaGeneric.FindStringSubmatch(spelt)
		if m == nil || classes[m[1]] == "" {
			return nil
		}
		j.Class, parts = classes[m[1]], value.SplitTypes(m[2])
	}
	if len(parts) != len(types) {
		return nil
	}
	for i, part := range parts {
		j.Parts = append(j.Parts, readParamType(types[i], part, fmt.Sprint(reader, "_", i)))
	}
	if slices.Contains(j.Parts, nil) {
		return nil
	}
	return j
}

// javaParams takes the types from the starter code, unless the solution declares only others that fit.
func javaParams(c lang.Callee, code string) []lang.ParamType {
	var usual []string
	for _, param := range c.Params {
		usual = append(usual, strings.ReplaceAll(javaCalls.Spell(param.Type), " ", ""))
	}
	declared := declaredParams(c.Ident, code)
	if !slices.ContainsFunc(declared, func(own []string) bool { return slices.Equal(own, usual) }) {
		for _, own := range declared {
			if types := readJavaParams(c, own); types != nil {
				return types
			}
		}
	}
	return readJavaParams(c, usual)
}

// readJavaParams gives nil unless every type fits its parameter.
func readJavaParams(c lang.Callee, spelt []string) (types []lang.ParamType) {
	if len(spelt) != len(c.Params) {
		return nil
	}
	for i, param := range c.Params {
		own := spelt[i]
		if param.Type.Depth == 0 && !param.Type.Base.IsCompound() {
			own = javaCalls.Spell(param.Type) // The compiler knows what else can take it.
		}
		j := readParamType(param.Type, own, fmt.Sprint("read", c.Tag, "_", i))
		if j == nil {
			return nil
		}
		types = append(types, j)
	}
	return types
}

// declaredParams lists the types of the parameters, for each method of a name that is not private.
func declaredParams(name, code string) (declared [][]string) {
	head := regexp.MustCompile(`(\bprivate\b[^;{}()=]*)?\b` + regexp.QuoteMeta(name) + `\s*\(([^;{}()]*)\)[\w\s,.]*\{`)
	for _, m := range head.FindAllStringSubmatch(code, -1) {
		var types []string
		for _, param := range value.SplitTypes(javaExtras.ReplaceAllString(m[2], "")) {
			spelt := strings.Join(strings.Fields(javaParam.ReplaceAllString(param, "$1$2")), "")
			types = append(types, javaEntry.ReplaceAllString(spelt, "${1}Map.Entry<"))
		}
		if m[1] == "" {
			declared = append(declared, types)
		}
	}
	return declared
}

// Spelling implements lang.ParamType.
func (j *paramType) Spelling() string { return strings.ReplaceAll(j.spelt, ",", ", ") }

// Full has the library's classes by their full names.
func (j *paramType) Full() string {
	return javaLibrary.ReplaceAllStringFunc(j.spelt, func(class string) string {
		if strings.HasSuffix(class, "<") && class != "Iterable<" {
			return "java.util." + class
		}
		return "java.lang." + class
	})
}

// NewArray is what follows new to make the array, which can have no type arguments.
func (j *paramType) NewArray(length string) string {
	full := j.Full()
	if start := strings.Index(full, "<"); start >= 0 {
		full = full[:start] + full[strings.LastIndex(full, ">")+1:]
	}
	return strings.Replace(full, "[]", "["+length+"]", 1)
}

// Literal implements lang.ParamType.
func (j *paramType) Literal(v value.Value) string {
	var items []string
	switch j.Form {
	case "scalar":
		return javaCalls.Literal(j.Type, v)
	case "maybe":
		if v != nil {
			items = []string{j.Parts[0].Literal(v)}
		}
		return javaCompoundLiteral(j.Type, j.Spelling(), items)
	case "pair":
		for i, item := range value.Items(v) {
			items = append(items, j.Parts[i].Literal(item))
		}
		return javaCompoundLiteral(j.Type, j.Spelling(), items)
	case "map":
		entries, _ := v.(value.Entries)
		for _, entry := range entries {
			items = append(items, fmt.Sprintf(javaCalls.Notation.Entry, j.Parts[0].Literal(entry.Key), j.Parts[1].Literal(entry.Value)))
		}
		return javaMapLiteral(j.made(), items)
	}
	for _, item := range value.Items(v) {
		items = append(items, j.Parts[0].Literal(item))
	}
	if j.Form == "list" {
		return javaListLiteral(j.made(), strings.Join(items, ", "))
	}
	return "new " + javaPackages.Replace(j.NewArray("")) + " {" + strings.Join(items, ", ") + "}"
}

var javaPackages = strings.NewReplacer("java.util.", "", "java.lang.", "")

// made is Class with its type arguments.
func (j *paramType) made() string { return j.Class + j.Spelling()[strings.Index(j.spelt, "<"):] }
