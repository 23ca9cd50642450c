package lang

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// When a program starts in the staff's file, the student's files are made fit to be its parts.

// staffStarts reports whether the program starts in one of the staff's files.
func (a *arranger) staffStarts() bool { return a.function == nil && a.Files[a.entry].Supplied }

var (
	cMain  = regexp.MustCompile(`(\bvoid\s+)?\b(main)\s*\([^;{]*\)\s*\{`)
	goMain = regexp.MustCompile(`\bfunc\s+(main)\s*\(`)
)

// renameMains renames the main function of some files, so that they can be built with another start.
func (a *arranger) renameMains(isRenamed func(i int) bool) {
	for i, source := range a.texts {
		if !isRenamed(i) || !a.Language.Takes(a.Files[i].Name) {
			continue
		}
		code := a.Language.Code(source)
		switch a.Language.Dialect {
		case C, CPP:
			a.texts[i] = renameCMain(source, code, fmt.Sprint("main_", i))
		case Go:
			a.texts[i] = replaceGroups(source, goMain.FindAllStringSubmatchIndex(code, -1), "_")
		case Rust:
			a.texts[i] = replaceGroups(source, rustMain.FindAllStringSubmatchIndex(code, -1), "mAiN")
		default: // Each class or module may have a start of its own.
		}
	}
}

func renameCMain(source, code, name string) string {
	for _, at := range slices.Backward(cMain.FindAllStringSubmatchIndex(code, -1)) {
		isVoid := at[2] >= 0
		if end := closingBrace(code, at[1]-1); !isVoid && end < len(code) {
			// Only main may leave its result out.
			source = source[:end] + "return 0; " + source[end:]
		}
		// It may be in a header that several sources include.
		source = source[:at[4]] + "__attribute__((weak)) " + name + source[at[5]:]
	}
	return source
}

// replaceGroups puts a text in place of the first group of each match.
func replaceGroups(source string, matches [][]int, text string) string {
	for _, at := range slices.Backward(matches) {
		source = source[:at[2]] + text + source[at[3]:]
	}
	return source
}

// closingBrace finds the partner of the brace at open. It returns the code's length if there is none.
func closingBrace(code string, open int) int {
	depth := 0
	for i := open; i < len(code); i++ {
		switch code[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(code)
}

//go:embed include/start.py
var pythonStart string

// startPythonSafely has the staff's start run in such a way that a student's file hides no module from it.
func (a *arranger) startPythonSafely() {
	settings := struct {
		Start   string   `json:"start"`
		Folders []string `json:"folders"`
		Staff   []string `json:"staff"`
	}{Start: a.paths[a.entry]}
	home := path.Dir(settings.Start)
	settings.Folders = []string{home, ".", "src"}
	for i, name := range a.paths {
		below, isBelow := strings.CutPrefix(name, strings.TrimPrefix(home+"/", "./"))
		if a.Files[i].Supplied && isBelow {
			top, _, _ := strings.Cut(below, "/")
			settings.Staff = append(settings.Staff, strings.TrimSuffix(top, ".py"))
		}
	}
	// JSON of strings and lists is Python too.
	literal, _ := json.Marshal(settings)
	a.driver = "gavel-start.py"
	a.support[a.driver] = strings.Replace(pythonStart, "SETTINGS = {}", "SETTINGS = "+string(literal), 1)
}

// staffCode joins the code of the staff's files.
func (a *arranger) staffCode() string {
	var all strings.Builder
	for i, file := range a.Files {
		if file.Supplied {
			all.WriteString(a.Language.Code(a.texts[i]) + "\n")
		}
	}
	return all.String()
}

// joinStaffPackage moves a student's classes to the package of the staff's start,
// unless the staff's code names the package that they are in.
func (a *arranger) joinStaffPackage() {
	staff := a.staffCode()
	target := readOutline(a.Language.Code(a.texts[a.entry])).pkg
	var left []string
	for i, source := range a.texts {
		code := a.Language.Code(source)
		own := readOutline(code).pkg
		isNamed := own != "" && regexp.MustCompile(`\b(package|import)\s+(static\s+)?`+
			regexp.QuoteMeta(own)+`(\s|;|\.[*\p{Lu}])`).MatchString(staff)
		if a.Files[i].Supplied || own == target || isNamed {
			continue
		}
		line := ""
		if target != "" {
			line = "package " + target + "; "
		}
		if at := packageLine.FindStringIndex(code); at != nil {
			a.texts[i] = source[:at[0]] + line + source[at[1]:]
			left = append(left, regexp.QuoteMeta(own))
		} else {
			a.texts[i] = line + source
		}
	}
	if left == nil {
		return
	}
	ownImport := regexp.MustCompile(`\b(import[ \t]+(?:` + strings.Join(left, "|") + `)` +
		`\.(?:\*|\p{Lu}[\pL\pN_$]*)[ \t]*(?:;|(?m:$)))`)
	for i, source := range a.texts {
		if !a.Files[i].Supplied {
			a.texts[i] = replaceGroups(source, ownImport.FindAllStringSubmatchIndex(a.Language.Code(source), -1), "")
		}
	}
}

var (
	packageLine = regexp.MustCompile(`\bpackage[ \t]+[\pL\pN_$.]+[ \t]*;?`)
	javaType    = regexp.MustCompile(`[^;{}]*?\b(?:class|interface|enum|record)\s+([\pL_$][\pL\pN_$]*)[^{]*\{`)
	notNewline  = regexp.MustCompile(`[^\n]`)
)

// javaOwnTypes are those that a test relies on, and that no assignment asks for.
var javaOwnTypes = []string{
	"System", "Object", "String", "StringBuilder", "Math", "Integer", "Long", "Double", "Boolean",
	"Arrays", "Objects", "AssertionError", "Exception", "RuntimeException",
}

type declaredType struct {
	// name is qualified by its package.
	name       string
	start, end int
}

func topLevelTypes(code string) (types []declaredType) {
	pkg := readOutline(code).pkg
	for from := 0; from < len(code); {
		at := javaType.FindStringSubmatchIndex(code[from:])
		if at == nil {
			break
		}
		end := min(closingBrace(code, from+at[1]-1)+1, len(code))
		types = append(types, declaredType{name: pkg + "." + code[from+at[2]:from+at[3]], start: from + at[0], end: end})
		from = end
	}
	return types
}

// dropHidingClasses blanks out a student's classes that have the name of one of the staff's, or of Java's own.
func (a *arranger) dropHidingClasses() {
	taken := map[string]bool{}
	for i, file := range a.Files {
		if !file.Supplied {
			continue
		}
		code := a.Language.Code(a.texts[i])
		for _, declared := range topLevelTypes(code) {
			taken[declared.name] = true
		}
		if a.staffStarts() {
			pkg := readOutline(code).pkg
			for _, name := range javaOwnTypes {
				taken[pkg+"."+name] = true
			}
			for _, name := range junitTypes {
				taken[pkg+"."+name] = taken[pkg+"."+name] || a.Suite != nil
			}
		}
	}
	if len(taken) == 0 {
		return
	}
	for i, source := range a.texts {
		if a.Files[i].Supplied || i == a.entry {
			continue
		}
		for _, declared := range slices.Backward(topLevelTypes(a.Language.Code(source))) {
			if taken[declared.name] {
				blank := notNewline.ReplaceAllString(source[declared.start:declared.end], "")
				source = source[:declared.start] + blank + source[declared.end:]
			}
		}
		a.texts[i] = source
	}
}
