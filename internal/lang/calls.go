package lang

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/course/value"
)

// constructorTag stands for the constructor where a method has its place.
const constructorTag = "class"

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
	// Package is the solution's, on the JVM.
	Package string
	// Entry is the way from the driver to the solution.
	Entry string
	// HasMain says that the solution has a leftover main.
	HasMain  bool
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
	// Declared is nil unless the dialect has ParamTypes.
	Declared ParamType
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

// Results lists the result's type, and then those of the same shape whose numbers may stand for its own.
func (c Callee) Results() []value.Type {
	types := []value.Type{c.Result}
	if !c.ReturnsNumbers() {
		return types
	}
	for _, base := range []value.Base{value.Int, value.Long} {
		if base != c.Result.Base {
			types = append(types, value.Type{Base: base, Depth: c.Result.Depth})
		}
	}
	return types
}

// ReturnsNumbers reports whether the result is a number, or an array of them at any depth.
func (c Callee) ReturnsNumbers() bool {
	return c.Result.Base.IsNumber()
}

// IsPlain reports a problem of one plain function.
func (d callsData) IsPlain() bool { return d.function.IsPlain() }

// MayThrow reports whether an exception is an answer of any method.
func (d callsData) MayThrow() bool {
	return slices.ContainsFunc(d.Methods, func(c Callee) bool { return c.Throws })
}

// Uses reports whether any method takes or returns a base type.
func (d callsData) Uses(base value.Base) bool { return d.function.Uses(base) }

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

// TupleSizes lists the numbers of fields that the tuples have. A map's entry is a pair, so 2 is always there.
func (d callsData) TupleSizes() []int {
	sizes := []int{2}
	for _, t := range d.function.Within() {
		if t.Is(value.Tuple) && !slices.Contains(sizes, len(t.Of)) {
			sizes = append(sizes, len(t.Of))
		}
	}
	return sizes
}

// callsFor finds what a solution's code calls things. Without code, they have the names of the starter code.
func (l *Language) callsFor(function *value.Signature, code string) callsData {
	d := callsData{function: function}
	class := ""
	if function.IsClass() {
		class = function.Name
		constructor := l.newCallee(function, constructorTag, l.calls().constructorSpellings(class), code)
		constructor.Class = class
		d.Class = &constructor
	}
	if spellings := l.calls().Destructors; class != "" && spellings != nil {
		if name, isDefined := l.spellingIn(code, spellings(class)); isDefined || code == "" {
			d.Destructor = name
		}
	}
	for i, method := range function.Callable() {
		spellings := l.calls().Spellings(class, method.Name)
		if function.IsPlain() {
			spellings = []string{method.Name}
		}
		c := l.newCallee(method, strconv.Itoa(i), spellings, code)
		c.Class = class
		d.Methods = append(d.Methods, c)
	}
	for _, node := range []value.Base{value.ListNode, value.TreeNode} {
		if function.Uses(node) {
			d.Nodes = append(d.Nodes, node)
		}
	}
	d.Supplied = pick.Filter(d.Nodes, func(node value.Base) bool {
		return !Matches(l.calls().typeDefinition(string(node)), code)
	})
	if class == "" && !function.IsPlain() {
		definesHolder := Matches(l.calls().typeDefinition("Solution"), code)
		d.SuppliesHolder = !definesHolder && l.calls().ExtendsHolder != "" && Matches(l.calls().ExtendsHolder, code)
		d.HasHolder = definesHolder || d.SuppliesHolder || l.calls().NeedsHolder
	}
	return d
}

func (l *Language) newCallee(method *value.Signature, tag string, spellings []string, code string) Callee {
	c := Callee{Tag: tag, Result: method.Result, Throws: method.Throws, Absent: method.Absent}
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
	if names.ParamTypes != nil {
		for i, declared := range names.ParamTypes(c, code) {
			c.Params[i].Declared = declared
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
	case function.IsPlain():
		return withName(l.calls().DefinesPlain, function.Name)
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
	return l.render("declared", l.callsFor(function, "").callee(method))
}

// callee finds the constructor or one of the methods.
func (d callsData) callee(method *value.Signature) Callee {
	if i := slices.Index(d.function.Callable(), method); i >= 0 {
		return d.Methods[i]
	}
	return *d.Class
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
