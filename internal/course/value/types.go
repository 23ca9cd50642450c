package value

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Base is the type of a single value.
type Base string

// The base types. Int has 32 bits and Long 64.
const (
	Int    Base = "int"
	Long   Base = "long"
	Double Base = "double"
	Bool   Base = "bool"
	String Base = "string"
	// Void is only ever a result.
	Void Base = "void"
	// ListNode is a linked list of ints, whose JSON is an array.
	ListNode Base = "ListNode"
	// TreeNode is a binary tree of ints, whose JSON is an array by levels, with null for a missing child.
	TreeNode Base = "TreeNode"
	// Char is one character of ASCII, which every language's type can hold. Its JSON is a string.
	Char Base = "char"
)

// The compound types, which hold those in Type.Of.
const (
	// Map has a type of keys and a type of values. Its JSON is an object.
	Map Base = "map"
	// Tuple has a type for each of its places. Its JSON is an array.
	Tuple Base = "tuple"
	// Maybe is a value of one type, or null.
	Maybe Base = "maybe"
)

// Bases lists all but the compound types.
func Bases() []Base { return []Base{Int, Long, Double, Bool, String, Void, ListNode, TreeNode, Char} }

// IsNode reports a linked list or a binary tree.
func (b Base) IsNode() bool { return b == ListNode || b == TreeNode }

// IsCompound reports a map, a tuple or a value that may be absent.
func (b Base) IsCompound() bool { return b == Map || b == Tuple || b == Maybe }

// IsNumber reports an int, a long or a double.
func (b Base) IsNumber() bool { return b == Int || b == Long || b == Double }

// IsChar reports a string that a Char can hold.
func IsChar(s string) bool { return len(s) == 1 && s[0] < utf8.RuneSelf }

// Type is a base type inside Depth levels of arrays.
type Type struct {
	Base  Base
	Depth int
	// Of has the types that a compound base holds.
	Of []Type `json:",omitempty"`
	// Tuples has a bit for each level of arrays that is declared as tuple<T...>. The lowest is the outermost's.
	Tuples uint64 `json:",omitempty"`
}

// Is reports a base type that is in no array.
func (t Type) Is(base Base) bool { return t.Depth == 0 && t.Base == base }

// IsTupleArray reports an array that is declared as tuple<T...>.
func (t Type) IsTupleArray() bool { return t.Tuples&1 != 0 }

// Elem is the type of an array's elements.
func (t Type) Elem() Type {
	return Type{Base: t.Base, Depth: t.Depth - 1, Of: t.Of, Tuples: t.Tuples >> 1}
}

// Entry is the type of a map's key and value as a pair.
func (t Type) Entry() Type { return Type{Base: Tuple, Of: t.Of} }

// Within lists t and every type inside it, the outer ones first.
func (t Type) Within() []Type {
	inner := t.Of
	if t.Depth > 0 {
		inner = []Type{t.Elem()}
	}
	all := []Type{t}
	for _, part := range inner {
		all = append(all, part.Within()...)
	}
	return all
}

// Holds reports whether a base type is anywhere in t.
func (t Type) Holds(base Base) bool {
	return slices.ContainsFunc(t.Within(), func(inner Type) bool { return inner.Is(base) })
}

func (t Type) String() string {
	switch {
	case t.IsTupleArray():
		return "tuple<" + t.Elem().String() + "...>"
	case t.Depth > 0:
		return t.Elem().String() + "[]"
	case t.Base == Maybe:
		return t.Of[0].String() + "?"
	case !t.Base.IsCompound():
		return string(t.Base)
	}
	var parts []string
	for _, part := range t.Of {
		parts = append(parts, part.String())
	}
	return string(t.Base) + "<" + strings.Join(parts, ", ") + ">"
}

// IsVoid reports the result of a function that returns nothing.
func (t Type) IsVoid() bool { return t.Base == Void }

// CanChange reports a type whose values a function can change for its caller.
func (t Type) CanChange() bool {
	return !t.IsTupleArray() && (t.Depth > 0 || t.Base.IsNode() || t.Base == Map)
}
