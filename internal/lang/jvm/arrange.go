package jvm

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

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

// Arrange names each file for its public class, as javac demands, whatever an LMS renamed it to.
func (java) Arrange(a *lang.Arranger) {
	if a.StaffStarts() {
		joinStaffPackage(a)
	}
	dropHidingClasses(a)
	for i, source := range a.Texts {
		o := readOutline(a.Language.Bare(source))
		name := cmp.Or(o.public, "Main")
		if base := path.Base(a.Paths[i]); base == "module-info.java" || base == "package-info.java" {
			a.Texts[i] = ""
		}
		a.Paths[i] = path.Join(strconv.Itoa(i), name+".java")
		if i != a.Main {
			continue
		}
		// Since Java 25 a main needs no class, and gets its file's name.
		class, found := o.main(o.public, "Main")
		a.Package = o.pkg
		a.Class = cmp.Or(class, name)
		if !found && a.Function == nil {
			a.Missing = message.New("main_method_missing")
		}
	}
}

// Arrange names the entry Main.kt, because a file's name decides its class's.
func (kotlin) Arrange(a *lang.Arranger) {
	if a.StaffStarts() {
		joinStaffPackage(a)
	}
	source := a.Texts[a.Main]
	o := readOutline(a.Language.Bare(source))
	for i, name := range a.Paths {
		if path.Base(name) == "Main.kt" && i != a.Main {
			a.Paths[i] = path.Join(path.Dir(name), "Main"+strconv.Itoa(i)+"_.kt")
		}
	}
	a.Paths[a.Main] = path.Join(path.Dir(a.Paths[a.Main]), "Main.kt")
	class, found := o.main("")
	if m := kotlinFileName.FindStringSubmatch(source); m != nil {
		class = cmp.Or(class, m[1])
	}
	a.Package = o.pkg
	a.Class = cmp.Or(class, "MainKt")
	if !found && a.Function == nil {
		a.Missing = message.New("main_function_missing")
	}
	a.Rewrite(a.Language.IsSource, func(code *lang.Code, _ int) string { return allowDeprecated(code.Text, code.Bare) })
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

// junitTypes are those that a class of a student's would hide from a test that imports with a star.
var junitTypes = []string{"Test", "Assert", "Assertions", "Assume", "Assumptions"}

func (d java) ArrangeSuite(a *lang.Arranger) (*lang.Unit, error) {
	tests := a.Tests()
	var classes []string
	for _, i := range tests {
		a.Main = tests[0]
		for _, declared := range topLevelTypes(a.Language.Bare(a.Texts[i])) {
			classes = append(classes, strconv.Quote(strings.TrimPrefix(declared.name, ".")), strconv.Quote(a.Files[i].Name))
		}
	}
	d.Arrange(a)
	a.Missing = message.Message{}
	for i, file := range a.Files {
		// A trace names a file without its folder, so each class that is not public needs a name of its own.
		if path.Base(a.Paths[i]) == "Main.java" && readOutline(a.Language.Bare(a.Texts[i])).public == "" {
			a.Paths[i] = path.Join(path.Dir(a.Paths[i]), lang.NotInName.ReplaceAllString(lang.Stem(file.Name), "_")+".java")
		}
	}
	f := a.Suite.Framework
	for _, name := range f.Drivers {
		a.Support[name] = strings.NewReplacer(
			"/*CLASSES*/", strings.Join(classes, ", "), `"/*FOLDER*/"`, strconv.Quote(a.Suite.Folder),
		).Replace(f.DriverText(name))
	}
	u, err := a.Unit(nil)
	if err != nil {
		return nil, err
	}
	for _, name := range f.Drivers {
		u.Layout.Sources = append(u.Layout.Sources, path.Join(lang.SupportDir, name))
	}
	u.Layout.Class = "gavel_suite.Driver"
	u.Layout.RunFlags = []string{"-ea"}
	return u, nil
}

// CompilerCache archives the classes that a compiler on the JVM loads.
func (jvm) CompilerCache(_ *lang.Unit, l *lang.Language, _ *lang.Toolchain) *lang.CompilerCache {
	const archive = "compiler.jsa"
	own := l.Clone()
	own.Keep = []string{archive}
	return &lang.CompilerCache{
		Source:  lang.OneFileSource(own, l.Starter),
		MakeEnv: []string{"JAVA_TOOL_OPTIONS=-XX:ArchiveClassesAtExit=" + archive},
		Made:    archive,
		Staged:  path.Join(lang.SupportDir, archive),
		Use:     []string{"JAVA_TOOL_OPTIONS=-XX:SharedArchiveFile={lib}/" + archive},
	}
}
