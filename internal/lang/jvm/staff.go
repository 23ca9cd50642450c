package jvm

import (
	"regexp"
	"slices"
	"strings"

	"gavel/internal/lang"
)

// staffCode joins the code of the staff's files.
func staffCode(a *lang.Arranger) string {
	var all strings.Builder
	for i, file := range a.Files {
		if file.Supplied {
			all.WriteString(a.Language.Bare(a.Texts[i]) + "\n")
		}
	}
	return all.String()
}

// joinStaffPackage moves a student's classes to the package of the staff's start,
// unless the staff's code names the package that they are in.
func joinStaffPackage(a *lang.Arranger) {
	staff := staffCode(a)
	target := readOutline(a.Language.Bare(a.Texts[a.Main])).pkg
	var left []string
	for i, source := range a.Texts {
		code := a.Language.Bare(source)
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
			a.Texts[i] = source[:at[0]] + line + source[at[1]:]
			left = append(left, regexp.QuoteMeta(own))
		} else {
			a.Texts[i] = line + source
		}
	}
	if left == nil {
		return
	}
	ownImport := regexp.MustCompile(`\b(import[ \t]+(?:` + strings.Join(left, "|") + `)` +
		`\.(?:\*|\p{Lu}[\pL\pN_$]*)[ \t]*(?:;|(?m:$)))`)
	for i, source := range a.Texts {
		if !a.Files[i].Supplied {
			a.Texts[i] = lang.ReplaceGroups(source, ownImport.FindAllStringSubmatchIndex(a.Language.Bare(source), -1), "")
		}
	}
}

var packageLine = regexp.MustCompile(`\bpackage[ \t]+[\pL\pN_$.]+[ \t]*;?`)

var javaType = regexp.MustCompile(`[^;{}]*?\b(?:class|interface|enum|record)\s+([\pL_$][\pL\pN_$]*)[^{]*\{`)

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
		end := min(lang.ClosingBrace(code, from+at[1]-1)+1, len(code))
		types = append(types, declaredType{name: pkg + "." + code[from+at[2]:from+at[3]], start: from + at[0], end: end})
		from = end
	}
	return types
}

// dropHidingClasses blanks out a student's classes that have the name of one of the staff's, or of Java's own.
func dropHidingClasses(a *lang.Arranger) {
	taken := map[string]bool{}
	for i, file := range a.Files {
		if !file.Supplied {
			continue
		}
		code := a.Language.Bare(a.Texts[i])
		for _, declared := range topLevelTypes(code) {
			taken[declared.name] = true
		}
		if a.StaffStarts() {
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
	for i, source := range a.Texts {
		if a.Files[i].Supplied || i == a.Main {
			continue
		}
		for _, declared := range slices.Backward(topLevelTypes(a.Language.Bare(source))) {
			if taken[declared.name] {
				source = lang.Erase(source, declared.start, declared.end)
			}
		}
		a.Texts[i] = source
	}
}
