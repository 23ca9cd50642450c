package lang

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/course/value"
)

// The driver for a class, for several functions, or for a function that UsesCalls, has templates of its own in
// drivers/DIALECT-calls.tmpl. It reads the constructor's arguments, the number of calls, and then each call's
// method and arguments. To descriptor 3 it writes an empty line once the solution is loaded, and then a line for
// each call: the parts of its answer with commas between them, value.Thrown, or WrongFunction.

const (
	// FlushedCalls is how many calls a driver answers at once, so that a crash or a hang can be put down to one.
	// Later answers wait in a buffer, since a write would cost more than most calls.
	FlushedCalls = 1000
	// Cycle is what a driver writes into a linked list that leads back into itself.
	Cycle = "!cycle"
	// constructorTag stands for the constructor where a method has its place.
	constructorTag = "class"
)

// callsData is what the templates know of a problem's methods and of one solution.
type callsData struct {
	// Class is the constructor, or nil for plain functions.
	Class   *Callee
	Methods []Callee
	// Destructor frees the object in C. It is "" if the solution has none.
	Destructor string
	// Nodes lists the kinds of node that the methods use, and Supplied those that the solution does not define.
	Nodes, Supplied []value.Base
	// HasHolder says that plain functions are members of a class Solution, as on LeetCode.
	HasHolder, SuppliesHolder bool
	surroundings
	function *value.Signature
}

// A Callee is a method, a constructor or a plain function, as one solution names it.
type Callee struct {
	Ident string
	// Tag is a method's place in the manifest, or constructorTag.
	Tag string
	// Class is "" for a plain function.
	Class  string
	Params []slot
	// Parts has what is compared after a call.
	Parts             []slot
	Result            value.Type
	Throws            bool
	IsDefined, Absent bool
}

// A slot is a parameter or a result.
type slot struct {
	// Ident names it in starter code, and Local in a driver.
	Ident, Local string
	Type         value.Type
	Changed      bool
	// Place counts the parameters, and then the result.
	Place int
}

// IsConstructor reports the callee that makes the object.
func (c Callee) IsConstructor() bool { return c.Tag == constructorTag }

// Mark ends a driver's line that calls the solution, so that an error there can be put down to the callee.
func (c Callee) Mark() string { return "// gavel calls " + c.Tag }

// Receiver names the object in a Go method.
func (c Callee) Receiver() string {
	initial := strings.ToLower(c.Class[:1])
	if slices.ContainsFunc(c.Params, func(p slot) bool { return p.Ident == initial }) {
		return "self"
	}
	return initial
}

// Uses reports whether any method takes or returns a kind of node.
func (d callsData) Uses(node value.Base) bool { return slices.Contains(d.Nodes, node) }

// Present lists the methods that the driver may call.
func (d callsData) Present() []Callee {
	return pick.Filter(d.Methods, func(c Callee) bool { return !c.Absent })
}

// Called is Present after any constructor.
func (d callsData) Called() []Callee {
	if d.Class == nil {
		return d.Present()
	}
	return append([]Callee{*d.Class}, d.Present()...)
}

// Types lists the types that the driver may have to read.
func (d callsData) Types() []value.Type {
	var params []value.Param
	for _, method := range append([]*value.Signature{d.function}, d.function.Methods...) {
		params = append(params, method.Params...)
	}
	return typesIn(params)
}

// callsFor finds what a solution's code calls things. Without code, they have the names of the starter code.
func (l *Language) callsFor(function *value.Signature, code string) callsData {
	d := callsData{function: function}
	class := ""
	if function.IsClass() {
		class = function.Name
		constructor := l.newCallee(function, l.calls().constructorSpellings(class), code)
		constructor.Tag = constructorTag
		constructor.Class = class
		d.Class = &constructor
	}
	if spellings := l.calls().Destructors; class != "" && spellings != nil {
		if name, isDefined := l.spellingIn(code, spellings(class)); isDefined || code == "" {
			d.Destructor = name
		}
	}
	for i, method := range function.Callable() {
		c := l.newCallee(method, l.calls().Spellings(class, method.Name), code)
		c.Tag = strconv.Itoa(i)
		c.Class = class
		d.Methods = append(d.Methods, c)
	}
	for _, node := range []value.Base{value.ListNode, value.TreeNode} {
		if slices.ContainsFunc(function.Types(), func(t value.Type) bool { return t.Base == node }) {
			d.Nodes = append(d.Nodes, node)
		}
	}
	d.Supplied = pick.Filter(d.Nodes, func(node value.Base) bool {
		return !Matches(l.calls().typeDefinition(string(node)), code)
	})
	if class == "" {
		definesHolder := Matches(l.calls().typeDefinition("Solution"), code)
		d.SuppliesHolder = !definesHolder && l.calls().ExtendsHolder != "" && Matches(l.calls().ExtendsHolder, code)
		d.HasHolder = definesHolder || d.SuppliesHolder || l.calls().NeedsHolder
	}
	return d
}

func (l *Language) newCallee(method *value.Signature, spellings []string, code string) Callee {
	c := Callee{Result: method.Result, Throws: method.Throws, Absent: method.Absent}
	c.Ident, c.IsDefined = l.spellingIn(code, spellings)
	if !method.Result.IsVoid() {
		c.Parts = []slot{{Local: "gavel_result", Type: method.Result, Place: len(method.Params)}}
	}
	names := l.calls()
	for i, param := range method.Params {
		s := slot{
			Ident:   names.usable(names.FunctionStyle(param.Name)),
			Local:   fmt.Sprint("gavel_", i),
			Type:    param.Type,
			Changed: param.Changed,
			Place:   i,
		}
		c.Params = append(c.Params, s)
		if s.Changed {
			c.Parts = append(c.Parts, s)
		}
	}
	return c
}

// spellingIn picks the first spelling that code defines, or else the first of all.
func (l *Language) spellingIn(code string, spellings []string) (name string, isDefined bool) {
	for _, name := range spellings {
		if strings.Contains(code, name) && Matches(withName(l.calls().DefinesMethod, name), code) {
			return name, true
		}
	}
	return spellings[0], false
}

func withName(pattern, name string) string { return strings.ReplaceAll(pattern, "NAME", name) }

// Definition is the pattern of a file that defines a problem's class or any of its functions.
func (l *Language) Definition(function *value.Signature) string {
	if l.calls() == nil {
		return ""
	}
	defines := l.calls().DefinesMethod
	anyOf := func(names []string) string { return "(?:" + strings.Join(names, "|") + ")" }
	switch {
	case !function.UsesCalls():
		return withName(l.calls().DefinesLone, function.Name)
	case function.IsClass() && l.calls().IsProcedural:
		return withName(defines, anyOf(l.calls().constructorSpellings(function.Name)))
	case function.IsClass():
		return l.calls().typeDefinition(function.Name)
	}
	var names []string
	for _, name := range function.MethodNames() {
		names = append(names, l.calls().Spellings("", name)...)
	}
	return withName(defines, anyOf(names))
}

// AllCode is the code of all of a source's files.
func (s Source) AllCode() string {
	var code strings.Builder
	for _, file := range s.Files {
		code.WriteString(s.Language.Bare(file.Text) + "\n")
	}
	return code.String()
}

// Declaration spells a method, or the constructor, as a solution in the language declares it.
func (l *Language) Declaration(function, method *value.Signature) string {
	return l.renderCalls("declared", l.callsFor(function, "").callee(method))
}

// callee finds the constructor or one of the methods.
func (d callsData) callee(method *value.Signature) Callee {
	if i := slices.Index(d.function.Callable(), method); i >= 0 {
		return d.Methods[i]
	}
	return *d.Class
}

// CallsInput is what the driver reads for some calls.
func (l *Language) CallsInput(function *value.Signature, calls []value.Call) []byte {
	first := []value.Value{}
	if function.IsClass() {
		first = driverArguments(calls[0])
		calls = calls[1:]
	}
	methods := function.Callable()
	placeOf := func(call value.Call) int64 { return int64(slices.Index(methods, call.Method)) }
	if l.calls().ReadsJSON {
		rest := make([]value.Value, len(calls))
		for i, call := range calls {
			rest[i] = []value.Value{placeOf(call), driverArguments(call)}
		}
		return value.Append(nil, []value.Value{first, rest})
	}
	input := appendPlain(nil, first...)
	input = appendPlain(input, int64(len(calls)))
	for _, call := range calls {
		input = appendPlain(input, placeOf(call))
		input = appendPlain(input, driverArguments(call)...)
	}
	return input
}

// DriverLines gives the line of each call that a driver has answered in full. started says that it came to the first.
func DriverLines(output []byte) (lines [][]byte, started bool) {
	// Only the last piece has no line end.
	pieces := bytes.Split(output, []byte("\n"))
	if len(pieces) < 2 {
		return nil, false
	}
	return pieces[1 : len(pieces)-1], true
}

func driverArguments(call value.Call) []value.Value {
	args := make([]value.Value, len(call.Args))
	for i, arg := range call.Args {
		args[i] = value.ForDriver(call.Method.Params[i].Type, arg)
	}
	return args
}

func appendPlain(input []byte, values ...value.Value) []byte {
	for _, v := range values {
		input = value.AppendPlain(input, v)
	}
	return input
}

var (
	driverLine   = regexp.MustCompile(`(gavel-driver\.\w+|` + DriverClass + `\.\w+):(\d+)(?::\d+)?:? *(warning|note)?`)
	unlinkedCall = regexp.MustCompile("(?:in function `|referenced from:\\s+_?)gavel_call_(\\d+)_")
	calleeMark   = regexp.MustCompile(`// gavel calls (\w+)$`)
)

// BlamedMethods lists, by their places, the methods whose calls a compiler's message rejects.
// It is nil if the constructor's is among them, without which no method can be called.
func (u *Unit) BlamedMethods(message string) []int {
	var tags []string
	for _, m := range unlinkedCall.FindAllStringSubmatch(message, -1) {
		tags = append(tags, m[1])
	}
	for _, m := range driverLine.FindAllStringSubmatch(message, -1) {
		lines := strings.Split(u.Files[path.Join(SupportDir, m[1])], "\n")
		number, _ := strconv.Atoi(m[2]) // One that is too large is no line.
		if isError := m[3] == ""; !isError || number < 1 || number > len(lines) {
			continue
		}
		if mark := calleeMark.FindStringSubmatch(lines[number-1]); mark != nil {
			tags = append(tags, mark[1])
		}
	}
	var places []int
	for _, tag := range tags {
		place, err := strconv.Atoi(tag)
		if err != nil {
			return nil
		}
		places = append(places, place)
	}
	slices.Sort(places)
	return slices.Compact(places)
}
