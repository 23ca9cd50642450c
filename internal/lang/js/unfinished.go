package js

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/lang"
)

// These changes let a submission's module load though it is unfinished, so that it loses only the tests that need more.

var (
	// topCall matches the start of a call in the first column, alone or as a variable's value. Its group is the declaration.
	topCall = regexp.MustCompile(`(?m)^((?:const|let|var)\s+[\w$]+\s*=\s*)?(?:new\s+)?([\w$]+)(?:\.[\w$]+)*\(`)
	// nextCall matches what makes another call on a call's result.
	nextCall = regexp.MustCompile(`\A(?:\s*\.[\w$]+)*\(`)
	// statementEnd matches the end of a statement, where the next line does not go on with it.
	statementEnd = regexp.MustCompile(`\A(?:[ \t]*;|[ \t\r]*\n\s*(?:[A-Za-z_$]|\z)|\s*\z)`)
	// endsStatement matches code after which a new line starts a statement.
	endsStatement = regexp.MustCompile(`(?:\A|[;})\]"'\w])\z`)
	keyword       = regexp.MustCompile(`\b(if|for|while|switch|catch|function|async|await|new|default|typeof|void|in|instanceof|extends)\z`)
	exportList    = regexp.MustCompile(`\b(?:module\.exports\s*=|export(?:\s+default)?)\s*\{([^{}()\[\]]*)\}(\s*from\b)?`)
	namedImport   = regexp.MustCompile(`\bimport\s*(?:[\w$]+\s*,\s*)?\{([^}]*)\}\s*from\s*["'](\.\.?/[^"'\n]+)["']`)
	exportsAll    = regexp.MustCompile(`\bexport\s*\*\s*from\s*["']\.`)
	identifier    = regexp.MustCompile(`\A[A-Za-z_$][\w$]*\z`)
	// mention has as its groups the keyword of a function, a name, and the start of a call.
	mention = regexp.MustCompile(`(\bfunction\b[\s*]*)?([\w$]+)(\s*\()?`)
)

// guardTopCalls has a call at the top of a file print its error and go on. No line moves.
func guardTopCalls(code *lang.Code) string {
	const caught = " } catch (error) { console.error(error); }"
	var guarded strings.Builder
	copied, counted, depth := 0, 0, 0
	for _, at := range topCall.FindAllStringSubmatchIndex(code.Bare, -1) {
		depth += nesting(code.Bare[counted:at[0]])
		counted = at[0]
		before := strings.TrimSpace(code.Uncommented[:at[0]])
		before = before[max(0, len(before)-20):]
		if depth != 0 || at[0] < copied || !endsStatement.MatchString(before) || keyword.MatchString(before) ||
			keyword.MatchString(code.Bare[at[4]:at[5]]) {
			continue
		}
		end := endOfCalls(code.Bare, at[1]-1)
		ending := statementEnd.FindStringIndex(code.Uncommented[end:])
		if ending == nil || strings.Contains(code.Bare[at[0]:end], "await") && at[2] >= 0 {
			continue
		}
		if at[2] >= 0 {
			guarded.WriteString(code.Text[copied:at[3]] + "(() => { try { return " + code.Text[at[3]:end] + caught + " })()")
		} else {
			// A semicolon goes inside, since an else may follow.
			if strings.HasSuffix(code.Uncommented[end:end+ending[1]], ";") {
				end += ending[1]
			}
			guarded.WriteString(code.Text[copied:at[0]] + "try { " + code.Text[at[0]:end] + caught)
		}
		copied = end
	}
	return guarded.String() + code.Text[copied:]
}

// nesting is how many more brackets some bare code opens than it closes.
func nesting(bare string) (depth int) {
	for _, pair := range []string{"()", "[]", "{}"} {
		depth += strings.Count(bare, pair[:1]) - strings.Count(bare, pair[1:])
	}
	return depth
}

// endOfCalls is the offset after a chain of calls, whose first parenthesis is at open.
func endOfCalls(bare string, open int) int {
	depth := 0
	for i := open; i < len(bare); i++ {
		switch bare[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 && !nextCall.MatchString(bare[i+1:]) {
				return i + 1
			}
		}
	}
	return len(bare)
}

// declareUnwritten declares each name that a file exports, and otherwise at most calls.
func declareUnwritten(code *lang.Code) string {
	mentions := map[string]int{}
	for _, m := range mention.FindAllStringSubmatch(exportList.ReplaceAllString(code.Bare, ";"), -1) {
		if m[1] != "" || m[3] == "" {
			mentions[m[2]]++
		}
	}
	source := code.Text
	for _, list := range exportList.FindAllStringSubmatch(code.Bare, -1) {
		for _, name := range listedNames(list[1]) {
			if list[2] == "" && mentions[name] == 0 {
				source += "\n;var " + name + ";"
			}
		}
	}
	return source
}

// listedNames are a and c in "a as b, c, d: e".
func listedNames(list string) (names []string) {
	for entry := range strings.SplitSeq(list, ",") {
		name, _, _ := strings.Cut(strings.Join(strings.Fields(entry), " "), " as ")
		if identifier.MatchString(name) && name != "default" {
			names = append(names, name)
		}
	}
	return names
}

// exportImportedNames has the student's modules export each name that a file of tests imports, if only as undefined.
// Node would otherwise refuse to load that file.
func exportImportedNames(a *lang.Arranger, test int) {
	for _, m := range namedImport.FindAllStringSubmatch(a.Language.Read(a.Texts[test]).Uncommented, -1) {
		i := slices.Index(a.Paths, resolve(a, path.Join(path.Dir(a.Paths[test]), m[2])))
		if i < 0 || !a.IsOwn(i) || exportsAll.MatchString(a.Texts[i]) {
			continue
		}
		for _, name := range listedNames(m[1]) {
			// A module's own export hides one by a star. In CommonJS, Node finds the names by such assignments.
			line := fmt.Sprintf("\n;0 && (exports.%s = 0);", name)
			if path.Ext(a.Paths[i]) == ".mjs" {
				line = fmt.Sprintf("\n;export * from \"data:text/javascript,let missing;export{missing as %s}\";", name)
			}
			if !strings.Contains(a.Texts[i], line) {
				a.Texts[i] += line
			}
		}
	}
}
