package jvm

import (
	"fmt"
	"strings"

	"gavel/internal/course/value"
	"gavel/internal/lang"
)

// boxes names the class of each of Java's primitive types.
var boxes = map[string]string{"int": "Integer", "long": "Long", "double": "Double", "boolean": "Boolean", "char": "Character"}

func boxed(spelt string) string {
	if box, isPrimitive := boxes[spelt]; isPrimitive {
		return box
	}
	return spelt
}

// javaArray is a list where the elements are generic, since Java cannot make an array of those.
func javaArray(elem string, _ value.Type) string {
	if strings.Contains(elem, "<") {
		return "List<" + elem + ">"
	}
	return elem + "[]"
}

// javaCompound has no tuple but the pair.
func javaCompound(base value.Base, parts []string) string {
	switch {
	case base == value.Maybe:
		return boxed(parts[0])
	case base == value.Map:
		return fmt.Sprintf("Map<%s, %s>", boxed(parts[0]), boxed(parts[1]))
	case len(parts) == 2:
		return fmt.Sprintf("Map.Entry<%s, %s>", boxed(parts[0]), boxed(parts[1]))
	}
	return ""
}

// javaCompoundLiteral keeps to Java 8, which has no Map.of.
func javaCompoundLiteral(t value.Type, spelt string, parts []string) string {
	switch t.Base {
	case value.Map:
		return javaMapLiteral("LinkedHash"+spelt, parts)
	case value.Tuple:
		return "new AbstractMap.SimpleEntry<>(" + strings.Join(parts, ", ") + ")"
	default:
		return lang.OrNull(parts, "("+spelt+") null")
	}
}

func javaMapLiteral(class string, entries []string) string {
	if len(entries) == 0 {
		return "new " + class + "()"
	}
	return "new " + class + "() {{ " + strings.Join(entries, " ") + " }}"
}

// javaListLiteral takes the class with its type argument.
func javaListLiteral(class, items string) string {
	if items == "" {
		return "new " + class + "()"
	}
	return "new " + class + "(Arrays." + class[strings.Index(class, "<"):] + "asList(" + items + "))"
}

// javaLiteral makes a list of what javaArray spells as one.
func javaLiteral(t value.Type, literal string) string {
	list, isList := strings.CutPrefix(literal, "new List<")
	if t.Depth == 0 || !isList {
		return literal
	}
	elem, items, _ := strings.Cut(strings.TrimSuffix(list, "}"), " {")
	return javaListLiteral("ArrayList<"+elem, items)
}
