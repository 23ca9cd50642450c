package lang

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/pick"
)

const driverClass = "GavelDriver_"

var (
	jvmPackage = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_$.]+)`)
	// jvmOutline matches what gives a file its structure: a type's head, main, and braces.
	jvmOutline = regexp.MustCompile(`(?P<public>\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*@?)?` +
		`\b(?:class|interface|enum|record|object)\s+(?P<name>[\pL_$][\pL\pN_$]*)` +
		`|(?P<main>\b(?:void|fun)\s+main\s*\()` +
		`|[{}]`)
	kotlinFileName = regexp.MustCompile(`@file\s*:\s*JvmName\s*\(\s*"([^"]+)"`)
)

// outline is the structure of a Java or Kotlin file.
type outline struct {
	pkg string
	// public is the public top-level type, if there is one.
	public string
	// mains lists the classes that have a main, by their binary names. "" is the file itself.
	mains []string
}

func readOutline(code string) outline {
	var o outline
	if m := jvmPackage.FindStringSubmatch(code); m != nil {
		o.pkg = m[1]
	}
	var open []string // The type that each open brace belongs to, or "".
	pending := ""
	for _, m := range jvmOutline.FindAllStringSubmatch(code, -1) {
		public, name, main := m[1], m[2], m[3]
		switch {
		case name != "":
			pending = name
			if public != "" && len(open) == 0 {
				o.public = cmp.Or(o.public, name)
			}
		case main != "":
			pending = "" // A Kotlin class may have no body.
			types := pick.Filter(open, func(name string) bool { return name != "" })
			o.mains = append(o.mains, strings.Join(types, "$"))
		case m[0] == "{":
			open = append(open, pending)
			pending = ""
		case len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	return o
}

// main picks the class to start: the first of preferred that has a main, or else the first that has one.
func (o outline) main(preferred ...string) (string, bool) {
	for _, name := range slices.Concat(preferred, o.mains) {
		if slices.Contains(o.mains, name) {
			return name, true
		}
	}
	return "", false
}

// arrangeJava names each file for its public class, as javac demands, whatever an LMS renamed it to.
func arrangeJava(a *arranger) {
	if a.staffStarts() {
		a.joinStaffPackage()
	}
	a.dropHidingClasses()
	for i, source := range a.texts {
		o := readOutline(a.Language.Code(source))
		name := cmp.Or(o.public, "Main")
		if base := path.Base(a.paths[i]); base == "module-info.java" || base == "package-info.java" {
			a.texts[i] = ""
		}
		a.paths[i] = path.Join(strconv.Itoa(i), name+".java")
		if i != a.entry {
			continue
		}
		// Since Java 25 a main needs no class, and gets its file's name.
		class, found := o.main(o.public, "Main")
		a.pkg = o.pkg
		a.class = cmp.Or(class, name)
		if !found && a.function == nil {
			a.missing = "there is no main method; add: public static void main(String[] args)"
		}
	}
}

// arrangeKotlin names the entry Main.kt, because a file's name decides its class's.
func arrangeKotlin(a *arranger) {
	if a.staffStarts() {
		a.joinStaffPackage()
	}
	source := a.texts[a.entry]
	o := readOutline(a.Language.Code(source))
	for i, name := range a.paths {
		if path.Base(name) == "Main.kt" && i != a.entry {
			a.paths[i] = path.Join(path.Dir(name), "Main"+strconv.Itoa(i)+"_.kt")
		}
	}
	a.paths[a.entry] = path.Join(path.Dir(a.paths[a.entry]), "Main.kt")
	class, found := o.main("")
	if m := kotlinFileName.FindStringSubmatch(source); m != nil {
		class = cmp.Or(class, m[1])
	}
	a.pkg = o.pkg
	a.class = cmp.Or(class, "MainKt")
	if !found && a.function == nil {
		a.missing = "there is no main function; add: fun main()"
	}
	for i, text := range a.texts {
		if a.Language.IsSource(a.Files[i].Name) {
			a.texts[i] = allowDeprecated(text, a.Language.Code(text))
		}
	}
}

var kotlinSuppress = regexp.MustCompile(`@file\s*:\s*(?:\[[^\]]*?)?\b(?:kotlin\.)?Suppress\s*\(`)

// allowDeprecated lets a Kotlin file call what newer compilers refuse as deprecated, such as toUpperCase.
// No flag does that in every version. code is the source without its comments and literals.
func allowDeprecated(source, code string) string {
	const diagnostic = `"DEPRECATION_ERROR"`
	// A file may have only one such annotation.
	if at := kotlinSuppress.FindStringIndex(code); at != nil {
		return source[:at[1]] + diagnostic + ", " + source[at[1]:]
	}
	if rest, isScript := strings.CutPrefix(source, "#!"); isScript {
		source = "//" + rest
	}
	return "@file:Suppress(" + diagnostic + ") " + source
}
