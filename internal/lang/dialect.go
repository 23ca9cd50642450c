package lang

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/course/value"
)

// Dialect names the rules that gavel has for a language's syntax.
type Dialect string

// The dialects.
const (
	C          Dialect = "c"
	CPP        Dialect = "cpp"
	Python     Dialect = "python"
	Go         Dialect = "go"
	Java       Dialect = "java"
	Kotlin     Dialect = "kotlin"
	JavaScript Dialect = "javascript"
	Rust       Dialect = "rust"
)

type dialect struct {
	// arrange adapts the files to the toolchain.
	arrange func(*arranger)
	// oneEntry says that a second file with an entry point cannot be compiled in.
	oneEntry bool

	// defines is the pattern of a definition of the function NAME.
	defines string
	// bases spells each of value.Bases.
	bases []string
	// array spells an array, given its element's spelling and type.
	array func(elem string, t value.Type) string
	// driver is the name of the file that the "driver" template fills.
	driver string
	// readsJSON says that the driver takes the test's input as it is.
	readsJSON bool
}

func around(before, after string) func(string, value.Type) string {
	return func(elem string, _ value.Type) string { return before + elem + after }
}

const cDefinition = `\bNAME\s*\([^;{]*\)\s*\{`

var dialects = map[Dialect]dialect{
	C: {
		arrange:  (*arranger).findHeaders,
		oneEntry: true,
		defines:  cDefinition,
		bases:    []string{"int", "long long", "double", "bool", "char*", "void", "struct ListNode*", "struct TreeNode*"},
		array:    around("", "*"),
		driver:   "gavel-io.c",
	},
	CPP: {
		arrange:  arrangeCPP,
		oneEntry: true,
		defines:  cDefinition,
		bases:    []string{"int", "long long", "double", "bool", "string", "void", "ListNode*", "TreeNode*"},
		array:    around("vector<", ">"),
		driver:   "gavel-io.cpp",
	},
	Python: {
		arrange:   arrangePython,
		defines:   `(?m)^(def\s+NAME\b|NAME\s*=)`,
		bases:     []string{"int", "int", "float", "bool", "str", "None", "ListNode | None", "TreeNode | None"},
		array:     around("list[", "]"),
		driver:    "gavel-driver.py",
		readsJSON: true,
	},
	Go: {
		arrange:  arrangeGo,
		oneEntry: true,
		defines:  `\bfunc\s+NAME\b`,
		bases:    []string{"int", "int64", "float64", "bool", "string", "", "*ListNode", "*TreeNode"},
		array:    around("[]", ""),
		driver:   "gavel-driver.go",
	},
	Java: {
		arrange: arrangeJava,
		defines: `\bclass\s+Solution\b`,
		bases:   []string{"int", "long", "double", "boolean", "String", "void", "ListNode", "TreeNode"},
		array:   around("", "[]"),
		driver:  driverClass + ".java",
	},
	Kotlin: {
		arrange: arrangeKotlin,
		defines: `\bclass\s+Solution\b`,
		bases:   []string{"Int", "Long", "Double", "Boolean", "String", "Unit", "ListNode?", "TreeNode?"},
		array:   kotlinArray,
		driver:  driverClass + ".kt",
	},
	JavaScript: {
		defines:   `\b(function|const|let|var)\s+NAME\b`,
		bases:     []string{"number", "number", "number", "boolean", "string", "void", "?ListNode", "?TreeNode"},
		array:     around("", "[]"),
		driver:    "gavel-driver.cjs",
		readsJSON: true,
	},
	Rust: {
		arrange: arrangeRust,
		defines: `\bfn\s+NAME\b`,
		bases: []string{
			"i32", "i64", "f64", "bool", "String", "()", "Option<Box<ListNode>>", "Option<Rc<RefCell<TreeNode>>>",
		},
		array: around("Vec<", ">"),
	},
}

func (d dialect) spell(t value.Type) string {
	if t.Depth > 0 {
		return d.array(d.spell(t.Elem()), t.Elem())
	}
	return d.bases[slices.Index(value.Bases(), t.Base)]
}

func kotlinArray(elem string, t value.Type) string {
	if t.Depth == 0 && t.Base != value.String && !t.Base.IsNode() {
		return elem + "Array"
	}
	return "Array<" + elem + ">"
}

//go:embed include/stdc++.h
var allHeaders string

//go:embed include/check.py
var pythonCheck string

// arrangeCPP supplies <bits/stdc++.h>, in a folder that is searched after the toolchain's own.
func arrangeCPP(a *arranger) {
	a.support["bits/stdc++.h"] = allHeaders
	a.findHeaders()
}

var codingLine = regexp.MustCompile(`\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+`)

// arrangePython corrects a declared encoding, since the text is UTF-8 by now.
func arrangePython(a *arranger) {
	a.support["check.py"] = pythonCheck
	for i := range a.texts {
		a.texts[i] = declareUTF8(a.texts[i])
		if IsNotebook(a.Files[i].Name) {
			a.texts[i] = supplyDisplay(a.texts[i])
		}
	}
	if a.staffStarts() {
		a.startPythonSafely()
	}
}

var goPackage = regexp.MustCompile(`\A\s*package\s+(\w+)`)

// arrangeGo makes the files beside the entry part of package main. Programmers' solutions name no package.
func arrangeGo(a *arranger) {
	for i, source := range a.texts {
		if !a.compiles(i) && i != a.entry {
			continue
		}
		if at := goPackage.FindStringSubmatchIndex(a.Language.Code(source)); at != nil {
			a.texts[i] = source[:at[2]] + "main" + source[at[3]:]
		} else {
			a.texts[i] = "package main; " + source
		}
	}
	a.addGoPackages()
}

var rustMain = regexp.MustCompile(`\bfn\s+(main)\s*\(`)

// arrangeRust finds the package's library, and makes room for the driver's main.
func arrangeRust(a *arranger) {
	a.addRustLibrary()
	if a.function == nil {
		return
	}
	source := a.texts[a.entry]
	for _, at := range rustMain.FindAllStringSubmatchIndex(a.Language.Code(source), -1) {
		source = source[:at[2]] + "mAiN" + source[at[3]:]
	}
	a.texts[a.entry] = source
}

// supportPath is the way from the entry's folder to a support file.
func (a *arranger) supportPath(name string) string {
	return strings.Repeat("../", strings.Count(a.paths[a.entry], "/")+1) + path.Join(SupportDir, name)
}
