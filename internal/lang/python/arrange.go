package python

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/lang"
)

// Arrange corrects a declared encoding, since the text is UTF-8 by now.
func (d python) Arrange(a *lang.Arranger) {
	isLoaded := a.Function != nil || a.Suite != nil
	cells := a.Notebooks[a.Files[a.Main].Name]
	runsByCell := slices.ContainsFunc(cells, func(c lang.Cell) bool { return c.IPython != "" }) ||
		cells != nil && onlyInCell.MatchString(a.Language.Bare(a.Texts[a.Main]))
	a.Support["check.py"] = a.Language.Support("check.py")
	if isLoaded || runsByCell {
		addLoader(a)
	}
	for i := range a.Texts {
		a.Texts[i] = d.DeclareUTF8(a.Texts[i])
		if lang.IsNotebook(a.Files[i].Name) {
			a.Texts[i] = supplyDisplay(a.Language, a.Texts[i])
		}
	}
	switch {
	case a.StaffStarts():
		startPythonSafely(a)
	case runsByCell && !isLoaded:
		startThrough(a, "notebook.py", map[string]string{"start": a.Paths[a.Main]})
	case a.Function == nil && len(a.Paths) > 1:
		startAsModule(a)
	}
}

// onlyInCell matches what a cell may have in places where a script may not.
var onlyInCell = regexp.MustCompile(`\b(__future__|await|async\s+(for|with))\b`)

// addLoader adds gavel_load.py. It compiles a notebook one cell at a time, so that a build does not check it as a whole.
func addLoader(a *lang.Arranger) {
	notebooks := map[string][][]any{}
	for i, file := range a.Files {
		for _, c := range a.Notebooks[file.Name] {
			notebooks[a.Paths[i]] = append(notebooks[a.Paths[i]], []any{c.Name, c.First, c.Lines, c.IPython})
		}
	}
	a.Support["gavel_load.py"] = filledIn(a, "gavel_load.py", notebooks)
	if len(notebooks) > 0 {
		a.Support["check.py"] = filledIn(a, "check.py", map[string][]string{"skipped": slices.Sorted(maps.Keys(notebooks))})
		a.Support["gavel_ipython.py"] = a.Language.Support("gavel_ipython.py")
	}
}

// filledIn is a support file with its settings.
func filledIn(a *lang.Arranger, script string, settings any) string {
	// JSON of strings, numbers and lists is Python too.
	literal, _ := json.Marshal(settings)
	return strings.Replace(a.Language.Support(script), "SETTINGS = {}", "SETTINGS = "+string(literal), 1)
}

// importStart matches an import, with its first name or dot, and the name that follows.
var importStart = regexp.MustCompile(`(?m)^[ \t]*(?:from|import)[ \t]+(\.|\w+)(?:(?:\.|[ \t]+import[ \t]+)(\w+))?`)

// startAsModule has a start that belongs to a package run as one of its modules. It does if it has a relative import,
// or if some file imports from the start's folder by name. That folder may have been taken for a wrapping, and be gone.
func startAsModule(a *lang.Arranger) {
	settings := struct {
		Start string `json:"start"`
		// PackageNames are what the submission's own folder may have been called.
		PackageNames []string `json:"package_names"`
	}{Start: a.Paths[a.Main], PackageNames: []string{}}
	folders := strings.Split(path.Dir(settings.Start), "/")
	has := func(module string) bool {
		return slices.ContainsFunc(a.Paths, func(name string) bool { return name == module+".py" || strings.HasPrefix(name, module+"/") })
	}
	belongs := false
	for i, source := range a.Texts {
		for _, match := range importStart.FindAllStringSubmatch(a.Language.Bare(source), -1) {
			first, second := match[1], match[2]
			switch {
			case first == ".":
				belongs = belongs || i == a.Main
			case slices.Contains(folders, first):
				belongs = true
			case (has(second) || has("__init__")) && !has(first):
				belongs = true
				settings.PackageNames = append(settings.PackageNames, first)
			}
		}
	}
	if belongs {
		startThrough(a, "module.py", settings)
	}
}

// startThrough makes a support file the driver, and fills in its settings.
func startThrough(a *lang.Arranger, script string, settings any) {
	a.Driver = "gavel-start.py"
	a.Support[a.Driver] = filledIn(a, script, settings)
}

// startPythonSafely has the staff's start run in such a way that a student's file hides no module from it.
func startPythonSafely(a *lang.Arranger) {
	settings := struct {
		Start   string   `json:"start"`
		Folders []string `json:"folders"`
		Staff   []string `json:"staff"`
	}{Start: a.Paths[a.Main]}
	home := path.Dir(settings.Start)
	settings.Folders = []string{home, ".", "src"}
	for i, name := range a.Paths {
		below, isBelow := strings.CutPrefix(name, strings.TrimPrefix(home+"/", "./"))
		if a.Files[i].Supplied && isBelow {
			top, _, _ := strings.Cut(below, "/")
			settings.Staff = append(settings.Staff, strings.TrimSuffix(top, ".py"))
		}
	}
	startThrough(a, "start.py", settings)
}

var displayImport = regexp.MustCompile(`(?m)^[ \t]*(from IPython(?:\.core)?\.display import display)[ \t]*$`)

var displayCall = regexp.MustCompile(`(?m)(?:^|[^\pL\pN_.])(display)[ \t]*\(`)

var displayMethod = regexp.MustCompile(`\bdef\s+display\s*\(\s*(?:self|cls)\b`)

var ownDisplay = regexp.MustCompile(`(?m)\b(?:def|class)\s+display\b|^\s*display\s*=|\bimport\b.*\bdisplay\b`)

// plainDisplay stands in for Jupyter's display, and prints the text that it would show.
const plainDisplay = `(lambda *values, **_: print("".join(repr(v) + "\n" for v in values), end=""))`

// supplyDisplay makes display work in a notebook's code, as Jupyter does with no import.
func supplyDisplay(l *lang.Language, source string) string {
	code := l.Read(l.Read(source).Replace(displayImport, "pass"))
	// A method of that name is no call, and hides nothing.
	bare := displayMethod.ReplaceAllStringFunc(code.Bare, func(head string) string { return strings.Repeat(" ", len(head)) })
	if ownDisplay.MatchString(bare) {
		return code.Text
	}
	return lang.ReplaceGroups(code.Text, displayCall.FindAllStringSubmatchIndex(bare, -1), plainDisplay)
}

func (python) DeclareUTF8(source string) string {
	return codingLine.ReplaceAllString(source, "${1}utf-8")
}

var codingLine = regexp.MustCompile(`\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+`)

// DeclaredEncoding is what a Python file's coding line names (PEP 263), or "" if that is no help.
func (python) DeclaredEncoding(data []byte) text.Encoding {
	match := codingLine.FindSubmatch(data)
	if match == nil {
		return ""
	}
	name := strings.ToLower(string(match[0][len(match[1]):]))
	// People paste these into files of any encoding, and in a file that is not Unicode they cannot be true.
	if strings.HasPrefix(name, "utf") || strings.HasSuffix(name, "ascii") {
		return ""
	}
	// Python takes - and _ alike.
	for _, spelling := range []string{name, strings.ReplaceAll(name, "_", "-")} {
		if encoding, err := text.ParseEncoding(spelling); err == nil {
			return encoding
		}
	}
	return ""
}
