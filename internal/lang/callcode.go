package lang

import (
	"cmp"
	"fmt"
	"strings"

	"gavel/internal/course/value"
)

// A notation is how a language writes values and statements. Each field is a format.
type notation struct {
	null, yes, no string
	// long and text take the JSON of a value.
	long, text string
	// array takes the array's type, the element's, and the elements.
	array string
	// list takes a value and the rest of the list, and tree a value and the two children.
	list, tree string
	// variable takes a type, a name and a value, and object a class, a name and the constructor's arguments.
	variable, object string
	// end follows a statement, and comment starts a remark.
	end, comment string
}

var notations = map[Dialect]notation{
	C: {
		null: "NULL", long: "%sLL", array: "(%[2]s[]){%[3]s}",
		list: "&(struct ListNode){%s, %s}", tree: "&(struct TreeNode){%s, %s, %s}",
		variable: "%s %s = %s", object: "%s* %s = %s", end: ";",
	},
	CPP: {
		null: "nullptr", long: "%sLL", array: "%[1]s{%[3]s}",
		list: "new ListNode(%s, %s)", tree: "new TreeNode(%s, %s, %s)",
		variable: "%s %s = %s", object: "%s %s = %s", end: ";",
	},
	Python: {
		null: "None", yes: "True", no: "False", array: "[%[3]s]",
		list: "ListNode(%s, %s)", tree: "TreeNode(%s, %s, %s)",
		variable: "%[2]s = %[3]s", object: "%[2]s = %[3]s", comment: "#",
	},
	Go: {
		null: "nil", array: "%[1]s{%[3]s}",
		list: "&ListNode{%s, %s}", tree: "&TreeNode{%s, %s, %s}",
		variable: "var %[2]s %[1]s = %[3]s", object: "%[2]s := %[3]s",
	},
	Java: {
		null: "null", long: "%sL", array: "new %[1]s {%[3]s}",
		list: "new ListNode(%s, %s)", tree: "new TreeNode(%s, %s, %s)",
		variable: "%s %s = %s", object: "%s %s = new %s", end: ";",
	},
	Kotlin: {
		null: "null", long: "%sL", array: "arrayOf<%[2]s>(%[3]s)",
		list: "ListNode(%s).apply { next = %s }", tree: "TreeNode(%s).apply { left = %s; right = %s }",
		variable: "val %[2]s = %[3]s", object: "val %[2]s = %[3]s",
	},
	JavaScript: {
		null: "null", array: "[%[3]s]",
		list: "new ListNode(%s, %s)", tree: "new TreeNode(%s, %s, %s)",
		variable: "const %[2]s = %[3]s", object: "const %[2]s = new %[3]s", end: ";",
	},
	Rust: {
		null: "None", text: "%s.to_string()", array: "vec![%[3]s]",
		list:     "Some(Box::new(ListNode { val: %s, next: %s }))",
		tree:     "Some(Rc::new(RefCell::new(TreeNode { val: %s, left: %s, right: %s })))",
		variable: "let mut %[2]s: %[1]s = %[3]s", object: "let mut %[2]s = %[1]s::%[3]s", end: ";",
	},
}

// literal writes a value as an expression of the language.
func (d Dialect) literal(t value.Type, v value.Value) string {
	n := notations[d]
	if t.Depth > 0 {
		return d.arrayLiteral(t, value.Items(v))
	}
	json := string(value.Append(nil, v))
	switch {
	case t.Base == value.ListNode:
		return n.listLiteral(value.Items(v))
	case t.Base == value.TreeNode:
		return n.treeLiteral(value.TreeOf(v))
	case t.Base == value.Long && n.long != "":
		return fmt.Sprintf(n.long, json)
	case t.Base == value.String && d == Kotlin:
		return strings.ReplaceAll(json, "$", `\$`)
	case t.Base == value.String && n.text != "":
		return fmt.Sprintf(n.text, json)
	case v == true && n.yes != "":
		return n.yes
	case v == false && n.no != "":
		return n.no
	default:
		return json
	}
}

func (d Dialect) arrayLiteral(t value.Type, items []value.Value) string {
	var literals []string
	for _, item := range items {
		literals = append(literals, d.literal(t.Elem(), item))
	}
	all := strings.Join(literals, ", ")
	array, element := dialects[d].spell(t), dialects[d].spell(t.Elem())
	switch {
	case d == C && len(items) == 0:
		return "NULL"
	case d == Kotlin && !strings.HasPrefix(array, "Array"):
		return camelCase(array) + "Of(" + all + ")"
	default:
		return fmt.Sprintf(notations[d].array, array, element, all)
	}
}

func (n notation) listLiteral(items []value.Value) string {
	if len(items) == 0 {
		return n.null
	}
	return fmt.Sprintf(n.list, fmt.Sprint(items[0]), n.listLiteral(items[1:]))
}

func (n notation) treeLiteral(tree *value.Tree) string {
	if tree == nil {
		return n.null
	}
	return fmt.Sprintf(n.tree, fmt.Sprint(tree.Value), n.treeLiteral(tree.Left), n.treeLiteral(tree.Right))
}

// zero is the value that starter code returns.
func (d Dialect) zero(t value.Type) string {
	zeros := map[value.Base]value.Value{
		value.Int: int64(0), value.Long: int64(0), value.Double: 0.0, value.Bool: false, value.String: "",
	}
	if t.Depth > 0 {
		return d.literal(t, nil)
	}
	return d.literal(t, zeros[t.Base])
}

// CallsAsCode writes calls as statements of the solution's language, with its own names for the methods.
// remarks has a text to put beside some of the calls, by their places.
func (s Source) CallsAsCode(function *value.Signature, calls []value.Call, remarks map[int]string) string {
	w := codeWriter{
		dialect:  s.Language.Dialect,
		notation: notations[s.Language.Dialect],
		data:     s.Language.callsFor(function, s.AllCode()),
		uses:     map[string]int{},
	}
	if function.IsClass() {
		names := idioms[w.dialect]
		w.object = names.usable(names.function(snakeCase(function.Name)))
		if w.object == function.Name {
			w.object = "my_" + w.object
		}
	}
	for i, call := range calls {
		w.code.WriteString(w.call(call) + w.notation.end)
		if remark := remarks[i]; remark != "" {
			fmt.Fprintf(&w.code, "  %s %s", cmp.Or(w.notation.comment, "//"), remark)
		}
		w.code.WriteString("\n")
	}
	return w.code.String()
}

type codeWriter struct {
	dialect  Dialect
	notation notation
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
	case c.IsConstructor() && w.dialect == Go && !c.IsDefined && len(c.Params) == 0:
		return fmt.Sprintf(w.notation.object, c.Class, w.object, "&"+c.Class+"{}")
	case c.IsConstructor():
		return fmt.Sprintf(w.notation.object, c.Class, w.object, invocation)
	case w.dialect == C || c.Class == "" && !w.data.HasHolder:
		return invocation
	case c.Class != "":
		return w.object + "." + invocation
	case w.dialect == Rust:
		return "Solution::" + invocation
	case w.dialect == Java || w.dialect == JavaScript:
		return "new Solution()." + invocation
	default:
		return "Solution()." + invocation
	}
}

func (w *codeWriter) arguments(c callee, values []value.Value) []string {
	var arguments []string
	if w.dialect == C && c.Class != "" && !c.IsConstructor() {
		arguments = append(arguments, w.object)
	}
	for i, param := range c.Params {
		arguments = append(arguments, w.argument(param, values[i]))
		if w.dialect == C {
			arguments = append(arguments, lengthsInC(param.Type, value.Items(values[i]))...)
		}
	}
	if w.dialect == C {
		results := []string{"&(size_t){0}", "&(size_t*){NULL}"}
		arguments = append(arguments, results[:c.Result.Depth]...)
		if c.Throws {
			arguments = append(arguments, "&(bool){false}")
		}
	}
	return arguments
}

// argument is a literal, or a variable where the call may change it or take a reference to it.
func (w *codeWriter) argument(param slot, v value.Value) string {
	literal := w.dialect.literal(param.Type, v)
	mayBeReference := w.dialect == CPP && param.Type.Depth > 0
	if !param.Changed && !mayBeReference {
		if w.dialect == C && param.Type.Base == value.String {
			return strings.ReplaceAll(literal, "(char*", "(const char*")
		}
		return literal
	}
	name := param.Ident
	if w.uses[param.Ident]++; w.uses[param.Ident] > 1 {
		name = fmt.Sprint(name, w.uses[param.Ident])
	}
	declaration := fmt.Sprintf(w.notation.variable, dialects[w.dialect].spell(param.Type), name, literal)
	w.code.WriteString(declaration + w.notation.end + "\n")
	if w.dialect == Rust {
		return "&mut " + name
	}
	return name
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
