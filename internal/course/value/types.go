package value

import "strings"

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
)

// Bases lists them all.
func Bases() []Base { return []Base{Int, Long, Double, Bool, String, Void, ListNode, TreeNode} }

// IsNode reports a linked list or a binary tree.
func (b Base) IsNode() bool { return b == ListNode || b == TreeNode }

// Type is a base type inside Depth levels of arrays.
type Type struct {
	Base  Base
	Depth int
}

// Elem is the type of an array's elements.
func (t Type) Elem() Type { return Type{Base: t.Base, Depth: t.Depth - 1} }

func (t Type) String() string { return string(t.Base) + strings.Repeat("[]", t.Depth) }

// IsVoid reports the result of a function that returns nothing.
func (t Type) IsVoid() bool { return t.Base == Void }

// canChange reports a type whose values a function can change for its caller.
func (t Type) canChange() bool { return t.Depth > 0 || t.Base.IsNode() }
