package python

import (
	"gavel/internal/course/value"
	"gavel/internal/lang"
)

func spellArray(elem string, t value.Type) string {
	if t.IsTupleArray() {
		return "tuple[" + elem + ", ...]"
	}
	return "list[" + elem + "]"
}

func spellCompound(base value.Base, parts []string) string {
	return lang.Enclose(parts, map[value.Base]string{value.Map: "dict[%s]", value.Tuple: "tuple[%s]", value.Maybe: "%s | None"}[base])
}

func compoundLiteral(t value.Type, _ string, parts []string) string {
	switch t.Base {
	case value.Map:
		return lang.Enclose(parts, "{%s}")
	case value.Tuple:
		return lang.Enclose(parts, "(%s)")
	default:
		return lang.OrNull(parts, "None")
	}
}

// tupleLiteral makes (1,) of [1] where the array is a tuple.
func tupleLiteral(t value.Type, literal string) string {
	if !t.IsTupleArray() {
		return literal
	}
	if literal == "[]" {
		return "()"
	}
	return "(" + literal[1:len(literal)-1] + ",)"
}
