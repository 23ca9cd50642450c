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

// Each dialect has two files of templates. drivers/DIALECT-starter.tmpl is what students see: "declared" and "starter",
// and for a plain function "plainSignature" and "plainStarter". drivers/DIALECT.tmpl has "driver" for a file of its
// own, and "adapter" for code that must be compiled together with the student's.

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
	for _, t := range function.Within() {
		if t.Depth == 0 && t.Base.IsCompound() && l.calls().Spell(t) == "" {
			return fmt.Errorf("%s cannot be used for this problem, since it has no type for %s", l.Name, t)
		}
	}
	return nil
}

// Signature spells function as a solution in the language declares it, and so for each of several.
func (l *Language) Signature(function *value.Signature) string {
	if function.IsPlain() {
		return l.render("plainSignature", function)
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
	if function.IsPlain() {
		return l.render("plainStarter", function), nil
	}
	if function != nil {
		return l.render("starter", l.callsFor(function, "")), nil
	}
	if l.Starter == "" {
		return "", fmt.Errorf("%s has no starter code; give it a starter: in gavel.yaml", l.Name)
	}
	return l.Starter, nil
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

func (a *Arranger) addDriver() {
	l := a.Language
	calls := l.calls()
	data := l.callsFor(a.Function, a.AllCode())
	data.Package = a.Package
	data.Entry = path.Join("..", SourceDir, a.Paths[a.Main])
	data.HasMain = a.HasMain
	if calls.Adapter != "" {
		a.Support[calls.Adapter] = l.render("adapter", data)
		a.Texts[a.Main] += fmt.Sprintf(calls.Include, a.supportPath(calls.Adapter))
	}
	if calls.Driver != "" {
		a.Driver = calls.Driver
		a.Class = DriverClass
		a.Support[a.Driver] = l.render("driver", data)
	}
}

// MissingNodes defines the nodes that the problem's calls use and the solution leaves out, each on one line.
func (a *Arranger) MissingNodes() (definitions string) {
	for _, node := range a.Language.callsFor(a.Function, a.AllCode()).Supplied {
		definitions += strings.Join(strings.Fields(a.Language.render(string(node), nil)), " ") + " "
	}
	return definitions
}

var lineStart = regexp.MustCompile(`(?m)^(.)`)

// render fills one of the dialect's templates.
func (l *Language) render(name string, data any) string {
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
	stem := "drivers/" + string(l.Dialect)
	files := append([]string{stem + ".tmpl", stem + "-starter.tmpl"}, l.calls().MoreTemplates...)
	return execute(template.Must(templates.ParseFS(l.Traits().files, files...)), name, data)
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
