package js

import (
	"gavel/internal/course/value"
	"gavel/internal/lang"
)

func spellArray(elem string, t value.Type) string {
	if t.Elem().Is(value.Maybe) {
		return "Array<" + elem + ">"
	}
	return elem + "[]"
}

func spellCompound(base value.Base, parts []string) string {
	return lang.Enclose(parts, map[value.Base]string{value.Map: "Map<%s>", value.Tuple: "[%s]", value.Maybe: "%s | null"}[base])
}

func compoundLiteral(t value.Type, _ string, parts []string) string {
	switch t.Base {
	case value.Map:
		return lang.Enclose(parts, "new Map([%s])")
	case value.Tuple:
		return lang.Enclose(parts, "[%s]")
	default:
		return lang.OrNull(parts, "null")
	}
}
