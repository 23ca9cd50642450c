package lang

import (
	"cmp"
	"fmt"
	"strings"

	"gavel/internal/course/value"
)

// A Notation is how a language writes values and statements. Each text is a format.
type Notation struct {
	Null, Yes, No string
	// Long and Text take the JSON of a value.
	Long, Text string
	// Array takes the array's type, the element's, and the elements.
	Array string
	// HasChars says that a character stands between single quotes, and is no string.
	HasChars bool
	// Entry takes a map's key and its value.
	Entry string
	// Compound writes a value of a compound type. parts has a map's entries, a tuple's fields, or a value unless it is absent.
	Compound func(t value.Type, spelt string, parts []string) string
	// List takes a value and the rest of the list, and Tree a value and the two children.
	List, Tree string
	// Variable takes a type, a name and a value, and Object a class, a name and the constructor's arguments.
	Variable, Object string
	// ZeroObject, if set, takes a class that needs no constructor.
	ZeroObject string
	// Nothing, if set, is the value of a function that ends without a return.
	Nothing string
	// End follows a statement, and Comment starts a remark.
	End, Comment string
	// Holder goes before a member of the class Solution, and Borrow before a variable that a call may change.
	Holder, Borrow string
	// ArraysAreVariables says that a parameter may be a reference, which no literal can be passed to.
	ArraysAreVariables bool
	// Literal, if set, corrects what the formats make of a value.
	Literal func(t value.Type, usual string) string
	// Arguments, if set, corrects those of a call. object names the variable that holds the object.
	Arguments func(c Callee, object string, usual []string, values []value.Value) []string
}

// Literal writes a value as an expression of the language.
func (c *Calls) Literal(t value.Type, v value.Value) string {
	if correct := c.Notation.Literal; correct != nil {
		return correct(t, c.usualLiteral(t, v))
	}
	return c.usualLiteral(t, v)
}

func (c *Calls) usualLiteral(t value.Type, v value.Value) string {
	n := c.Notation
	if t.Depth > 0 {
		return c.arrayLiteral(t, value.Items(v))
	}
	if t.Base.IsCompound() {
		return n.Compound(t, c.Spell(t), c.partLiterals(t, v))
	}
	json := string(value.Append(nil, v))
	switch {
	case t.Base == value.Char && n.HasChars:
		return "'" + charEscapes.Replace(json[1:len(json)-1]) + "'"
	case t.Base == value.ListNode:
		return n.listLiteral(value.Items(v))
	case t.Base == value.TreeNode:
		return n.treeLiteral(value.TreeOf(v))
	case t.Base == value.Long && n.Long != "":
		return fmt.Sprintf(n.Long, json)
	case t.Base == value.String && n.Text != "":
		return fmt.Sprintf(n.Text, json)
	case v == true && n.Yes != "":
		return n.Yes
	case v == false && n.No != "":
		return n.No
	default:
		return json
	}
}

// charEscapes turns what stands between JSON's quotes into what stands between single ones.
var charEscapes = strings.NewReplacer(`'`, `\'`, `\"`, `"`)

func (c *Calls) partLiterals(t value.Type, v value.Value) (parts []string) {
	switch {
	case t.Base == value.Map:
		entries, _ := v.(value.Entries)
		for _, entry := range entries {
			parts = append(parts, fmt.Sprintf(c.Notation.Entry, c.Literal(t.Of[0], entry.Key), c.Literal(t.Of[1], entry.Value)))
		}
	case t.Base == value.Tuple:
		for i, field := range value.Items(v) {
			parts = append(parts, c.Literal(t.Of[i], field))
		}
	case v != nil:
		parts = append(parts, c.Literal(t.Of[0], v))
	}
	return parts
}

// OrNull is Notation.Compound for a value that may be absent, where one that is present stands as it is.
func OrNull(parts []string, null string) string {
	if len(parts) == 0 {
		return null
	}
	return parts[0]
}

func (c *Calls) arrayLiteral(t value.Type, items []value.Value) string {
	var literals []string
	for _, item := range items {
		literals = append(literals, c.Literal(t.Elem(), item))
	}
	return fmt.Sprintf(c.Notation.Array, c.Spell(t), c.Spell(t.Elem()), strings.Join(literals, ", "))
}

func (n Notation) listLiteral(items []value.Value) string {
	if len(items) == 0 {
		return n.Null
	}
	return fmt.Sprintf(n.List, fmt.Sprint(items[0]), n.listLiteral(items[1:]))
}

func (n Notation) treeLiteral(tree *value.Tree) string {
	if tree == nil {
		return n.Null
	}
	return fmt.Sprintf(n.Tree, fmt.Sprint(tree.Value), n.treeLiteral(tree.Left), n.treeLiteral(tree.Right))
}

// zero is the value that starter code returns.
func (c *Calls) zero(t value.Type) string { return c.Literal(t, zeroOf(t)) }

// zeroOf is nil for whatever can be empty or absent.
func zeroOf(t value.Type) value.Value {
	if t.Depth > 0 {
		return nil
	}
	if t.Base == value.Tuple {
		var fields value.Fields
		for _, part := range t.Of {
			fields = append(fields, zeroOf(part))
		}
		return fields
	}
	return map[value.Base]value.Value{
		value.Int: int64(0), value.Long: int64(0), value.Double: 0.0, value.Bool: false, value.String: "", value.Char: " ",
	}[t.Base]
}

// CallsAsCode writes calls as statements of the solution's language, with its own names for the methods.
// remarks has a text to put beside some of the calls, by their places.
func (s Source) CallsAsCode(function *value.Signature, calls []value.Call, remarks map[int]string) string {
	w := codeWriter{
		calls:    s.Language.calls(),
		notation: s.Language.calls().Notation,
		data:     s.Language.callsFor(function, s.AllCode()),
		uses:     map[string]int{},
	}
	if function.IsClass() {
		names := w.calls
		w.object = names.usable(names.FunctionStyle(SnakeCase(function.Name)))
		if w.object == function.Name {
			w.object = "my_" + w.object
		}
	}
	for i, call := range calls {
		w.code.WriteString(w.call(call) + w.notation.End)
		if remark := remarks[i]; remark != "" {
			fmt.Fprintf(&w.code, "  %s %s", cmp.Or(w.notation.Comment, "//"), remark)
		}
		w.code.WriteString("\n")
	}
	return w.code.String()
}

type codeWriter struct {
	calls    *Calls
	notation Notation
	data     callsData
	// object names the variable that holds it.
	object string
	// uses counts the variables that have been named for each parameter.
	uses map[string]int
	code strings.Builder
}

// call is a statement without its end. Any variables that it needs are written first.
func (w *codeWriter) call(call value.Call) string {
	c := w.data.callee(call.Method)
	invocation := c.Ident + "(" + strings.Join(w.arguments(c, call.Args), ", ") + ")"
	switch {
	case c.IsConstructor() && w.notation.ZeroObject != "" && !c.IsDefined && len(c.Params) == 0:
		return fmt.Sprintf(w.notation.Object, c.Class, w.object, fmt.Sprintf(w.notation.ZeroObject, c.Class))
	case c.IsConstructor():
		return fmt.Sprintf(w.notation.Object, c.Class, w.object, invocation)
	case w.calls.IsProcedural || c.Class == "" && !w.data.HasHolder:
		return invocation
	case c.Class != "":
		return w.object + "." + invocation
	default:
		return cmp.Or(w.notation.Holder, "Solution().") + invocation
	}
}

func (w *codeWriter) arguments(c Callee, values []value.Value) (arguments []string) {
	for i, param := range c.Params {
		arguments = append(arguments, w.argument(param, values[i]))
	}
	if correct := w.notation.Arguments; correct != nil {
		return correct(c, w.object, arguments, values)
	}
	return arguments
}

// argument is a literal, or a variable where the call may change it or take a reference to it.
func (w *codeWriter) argument(param slot, v value.Value) string {
	spelt, literal := w.calls.Spell(param.Type), w.calls.Literal(param.Type, v)
	if param.Declared != nil {
		spelt, literal = param.Declared.Spelling(), param.Declared.Literal(v)
	}
	mayBeReference := w.notation.ArraysAreVariables && (param.Type.Depth > 0 || param.Type.Base == value.Map)
	if !param.Changed && !mayBeReference {
		return literal
	}
	name := param.Ident
	if w.uses[param.Ident]++; w.uses[param.Ident] > 1 {
		name = fmt.Sprint(name, w.uses[param.Ident])
	}
	declaration := fmt.Sprintf(w.notation.Variable, spelt, name, literal)
	w.code.WriteString(declaration + w.notation.End + "\n")
	return w.notation.Borrow + name
}

// SpellNothing is the language's word for what a function without a return gives.
func (l *Language) SpellNothing() string { return cmp.Or(l.calls().Notation.Nothing, "null") }
