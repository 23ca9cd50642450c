package lang

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"gavel/internal/course/value"
)

// A driver reads a function's arguments from standard input, calls it, and
// writes the result as JSON to descriptor 3, where no debug print can land.
//
// Each dialect has a file of templates: "signature" and "starter" for people,
// "driver" for a file of its own, and "adapter" for code that must be compiled
// together with the student's.

// WrongFunction is what a driver writes as its result when, in a language that
// cannot tell sooner, the function is missing or takes other arguments.
const WrongFunction = "!function"

// CheckFunction says why solutions to function cannot be written in the language, if they cannot.
func (l *Language) CheckFunction(function *value.Signature) error {
	if function == nil {
		return nil
	}
	if l.calls() == nil {
		return fmt.Errorf("%s cannot be used for a function-style problem", l.Name)
	}
	if l.calls().IsProcedural && slices.ContainsFunc(function.Types(), func(t value.Type) bool { return t.Depth > 2 }) {
		return fmt.Errorf("%s cannot be used for this problem, whose arrays have more than two dimensions", l.Name)
	}
	return nil
}

// Signature spells function as a solution in the language declares it, and so for each of several.
func (l *Language) Signature(function *value.Signature) string {
	if !function.UsesCalls() {
		return l.render("signature", driverData{Signature: function})
	}
	var declarations []string
	for _, call := range function.SampleCalls() {
		declarations = append(declarations, l.Declaration(function, call.Method))
	}
	return strings.Join(declarations, "; ")
}

// StarterFor is the code that a student starts from. function may be nil.
func (l *Language) StarterFor(function *value.Signature) (string, error) {
	if err := l.CheckFunction(function); err != nil {
		return "", err
	}
	if function.UsesCalls() {
		return l.renderCalls("starter", l.callsFor(function, "")), nil
	}
	if function != nil {
		return l.render("starter", driverData{Signature: function}), nil
	}
	if l.Starter == "" {
		return "", fmt.Errorf("%s has no starter code; give it a starter: in gavel.yaml", l.Name)
	}
	return l.Starter, nil
}

// NeedsLengths reports whether the driver must be told the lengths of the
// result's arrays. As on Programmers, a C function returns a bare pointer.
func (l *Language) NeedsLengths(function *value.Signature) bool {
	return l.calls().IsProcedural && function.Result.Depth > 0 && !function.UsesCalls()
}

// DriverInput is what the driver reads. expected counts only where NeedsLengths.
func (l *Language) DriverInput(function *value.Signature, args []value.Value, expected value.Value) []byte {
	if l.calls().ReadsJSON {
		return value.Append(nil, append([]value.Value{}, args...))
	}
	input := appendPlain(nil, args...)
	if l.NeedsLengths(function) {
		input = value.AppendLengths(input, expected)
	}
	return input
}

var driverMention = regexp.MustCompile(
	`(?m)^(.*/)?(gavel-driver\.\w+|` + DriverClass + `\.\w+):\d+|--> .*gavel-driver\.rs`)

// BlamesFunction reports whether a compiler's message is about the call of the
// function, and not about the student's own lines.
func (u *Unit) BlamesFunction(message string) bool {
	if !driverMention.MatchString(message) {
		return false
	}
	var files []string
	for staged := range u.Names {
		files = append(files, regexp.QuoteMeta(staged))
	}
	ownError := regexp.MustCompile(`(` + strings.Join(files, "|") + `):\d+((:\d+)?: (fatal )?error|:\d+: syntax)`)
	// A brace that the student left open is reported in the driver, which comes after it.
	openBrace := strings.Contains(message, "at end of input") || strings.Contains(message, "expected '}'")
	return !ownError.MatchString(message) && !openBrace
}

type driverData struct {
	*value.Signature
	surroundings
}

// surroundings say where a driver finds the solution.
type surroundings struct {
	// Package is the solution's, on the JVM.
	Package string
	// Entry is the way from the driver to the solution.
	Entry string
	// HasMain says that the solution has a leftover main.
	HasMain bool
}

// Types lists the types that the driver has to read.
func (d driverData) Types() []value.Type { return typesIn(d.Params) }

// typesIn lists some parameters' types and all that they contain, innermost first.
func typesIn(params []value.Param) []value.Type {
	var types []value.Type
	for _, param := range params {
		for depth := range param.Type.Depth + 1 {
			t := value.Type{Base: param.Type.Base, Depth: depth}
			if !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
	}
	return types
}

// Results lists the result's type, and then those of the same shape whose numbers may stand for its own.
func (d driverData) Results() []value.Type {
	types := []value.Type{d.Result}
	if !d.ReturnsNumbers() {
		return types
	}
	for _, base := range []value.Base{value.Int, value.Long} {
		if base != d.Result.Base {
			types = append(types, value.Type{Base: base, Depth: d.Result.Depth})
		}
	}
	return types
}

// ReturnsNumbers reports whether the result is a number, or an array of them at any depth.
func (d driverData) ReturnsNumbers() bool {
	return d.Result.Base != value.Bool && d.Result.Base != value.String
}

func (a *Arranger) addDriver() {
	calls := a.Language.calls()
	render := a.driverRenderer()
	if calls.Adapter != "" {
		a.Support[calls.Adapter] = render("adapter")
		a.Texts[a.Main] += fmt.Sprintf(calls.Include, a.supportPath(calls.Adapter))
	}
	if calls.Driver != "" {
		a.Driver = calls.Driver
		a.Class = DriverClass
		a.Support[a.Driver] = render("driver")
	}
}

// MissingNodes defines the nodes that the problem's calls use and the solution leaves out, each on one line.
func (a *Arranger) MissingNodes() (definitions string) {
	for _, node := range a.Language.callsFor(a.Function, a.AllCode()).Supplied {
		definitions += strings.Join(strings.Fields(a.Language.renderCalls(string(node), nil)), " ") + " "
	}
	return definitions
}

// driverRenderer fills the templates that suit the problem's function.
func (a *Arranger) driverRenderer() func(name string) string {
	l := a.Language
	around := surroundings{
		Package: a.Package,
		Entry:   path.Join("..", SourceDir, a.Paths[a.Main]),
		HasMain: a.HasMain,
	}
	if !a.Function.UsesCalls() {
		return func(name string) string {
			return l.render(name, driverData{Signature: a.Function, surroundings: around})
		}
	}
	calls := l.callsFor(a.Function, a.AllCode())
	calls.surroundings = around
	return func(name string) string { return l.renderCalls(name, calls) }
}

// render fills one of the dialect's templates for a lone function.
func (l *Language) render(name string, data driverData) string {
	return execute(l.templates(), name, data)
}

// renderCalls fills one of the templates for calls, which add to those for a lone function and replace some.
func (l *Language) renderCalls(name string, data any) string {
	files := append([]string{"drivers/" + string(l.Dialect) + "-calls.tmpl"}, l.calls().MoreTemplates...)
	return execute(template.Must(l.templates().ParseFS(l.Traits().files, files...)), name, data)
}

var lineStart = regexp.MustCompile(`(?m)^(.)`)

func (l *Language) templates() *template.Template {
	templates := template.New("")
	templates.Funcs(template.FuncMap{
		"type":    l.calls().Spell,
		"zero":    l.calls().zero,
		"quote":   strconv.Quote,
		"replace": func(from, to, s string) string { return strings.ReplaceAll(s, from, to) },
		"once":    func(from, to, s string) string { return strings.Replace(s, from, to, 1) },
		"indent":  func(s string) string { return lineStart.ReplaceAllString(s, "    $1") },
		"include": func(name string, data ...any) string { return execute(templates, name, append(data, nil)[0]) },
		"wrong":   func() string { return WrongFunction },
		"thrown":  func() string { return value.Thrown },
		"cycle":   func() string { return Cycle },
		"flushed": func() int { return FlushedCalls },
	})
	return template.Must(templates.ParseFS(l.Traits().files, "drivers/"+string(l.Dialect)+".tmpl"))
}

// execute fills a template. They are part of gavel, so an error is a bug.
func execute(templates *template.Template, name string, data any) string {
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, name, data); err != nil {
		panic(err)
	}
	return out.String()
}

// DriverClass is the class in which a driver starts, where a program starts in one.
const DriverClass = "GavelDriver_"
