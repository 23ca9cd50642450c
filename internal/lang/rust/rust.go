// Package rust is the dialect of Rust.
package rust

import (
	"cmp"
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"

	"gavel/internal/course/value"
	"gavel/internal/lang"
)

//go:embed *.yaml drivers frameworks
var files embed.FS

// Family is for the registry.
var Family = lang.Family{Files: files, Dialects: []lang.Dialect{rust{&lang.Traits{
	Name:     "rust",
	Aliases:  map[string]lang.ID{"rs": "rust"},
	Lexer:    lang.Lexer("rust", chroma.Include("base")),
	Manifest: "Cargo.toml",
	// Rust moved the message to a line of its own in 1.73.
	ErrorLine: regexp.MustCompile(`panicked at (?:'|.*:\n)([^'\n]*)`),
}}}}

type rust struct{ *lang.Traits }

func (rust) Calls() *lang.Calls { return calls }

var calls = &lang.Calls{
	Types:    []string{"i32", "i64", "f64", "bool", "String", "()", "Option<Box<ListNode>>", "Option<Rc<RefCell<TreeNode>>>", "char"},
	Compound: spellCompound,
	Array:    lang.Around("Vec<", ">"),
	Adapter:  "gavel-driver.rs", Include: "\ninclude!(%q);\n",
	MethodStyle: lang.SnakeCase, FunctionStyle: lang.SnakeCase,
	Constructors:  func(string) []string { return []string{"new"} },
	DefinesPlain:  `\bfn\s+NAME\b`,
	DefinesMethod: `\bfn\s+NAME\b`,
	ExtendsHolder: `\bimpl\s+Solution\b`,
	Keywords: "abstract as async await become box break const continue crate do dyn else enum extern final fn " +
		"for gen if impl in let loop macro match mod move mut override priv pub ref return self static " +
		"struct super trait try type typeof unsafe unsized use virtual where while yield",
	Notation: lang.Notation{
		Null: "None", Text: "%s.to_string()", Array: "vec![%[3]s]",
		List:     "Some(Box::new(ListNode { val: %s, next: %s }))",
		Tree:     "Some(Rc::new(RefCell::new(TreeNode { val: %s, left: %s, right: %s })))",
		Variable: "let mut %[2]s: %[1]s = %[3]s", Object: "let mut %[2]s = %[1]s::%[3]s", End: ";",
		Holder: "Solution::", Borrow: "&mut ",
		HasChars: true, Entry: "(%s, %s)", Compound: compoundLiteral,
	},
}

func spellCompound(base value.Base, parts []string) string {
	return lang.Enclose(parts, map[value.Base]string{value.Map: "HashMap<%s>", value.Tuple: "(%s)", value.Maybe: "Option<%s>"}[base])
}

func compoundLiteral(t value.Type, _ string, parts []string) string {
	switch {
	case t.Base == value.Map:
		return lang.Enclose(parts, "HashMap::from([%s])")
	case t.Base == value.Tuple:
		return lang.Enclose(parts, "(%s)")
	case len(parts) == 0:
		return "None"
	default:
		return lang.Enclose(parts, "Some(%s)")
	}
}

func (rust) ReadImports(code *lang.Code, into *lang.Imports) {
	tokens := code.Tokens()
	for i := range tokens {
		if tokens.Is(i, "use") {
			into.AddList(nil, tokens.Until(i+1, ";"))
		}
	}
}

func (rust) Sanitize(s lang.Source, _ lang.Fill) lang.Source {
	return s.WithFlags("-C", "overflow-checks=on")
}

var rustMain = regexp.MustCompile(`\bfn\s+(main)\s*\(`)

// Arrange finds the package's library, and makes room for the driver's main.
func (d rust) Arrange(a *lang.Arranger) {
	if a.AtTerminal {
		// A prompt that stays in the buffer would come out with the next result, and be compared with it.
		a.Rewrite(a.Language.IsSource, func(code *lang.Code, _ int) string { return code.Replace(rustPrint, flushingPrint) })
	}
	addRustLibrary(a)
	if a.Function != nil {
		a.Texts[a.Main] = d.RenameMain(a.Language.Read(a.Texts[a.Main]), a.Main)
	}
}

func (rust) RenameMain(code *lang.Code, _ int) string { return code.Replace(rustMain, "mAiN") }

func (rust) NeedsManifest(s lang.Source, manifest lang.File) bool {
	return rustLibrary(s, manifest) >= 0
}

var rustPrint = regexp.MustCompile(`\b(print!\s*\()`)

// flushingPrint is one line, so that the program's lines keep their numbers. write! only calls write_fmt.
const flushingPrint = `write!({ struct Flush; impl Flush { fn write_fmt(self, text: std::fmt::Arguments) { ` +
	`print!("{}", text); let _ = std::io::Write::flush(&mut std::io::stdout()); } } Flush }, `

var crateName = regexp.MustCompile(`(?m)^\s*\[(package|lib)\][^\[]*?^\s*name\s*=\s*["']([\w-]+)`)

var libAsMod = regexp.MustCompile(`\bmod\s+lib\s*;`)

// rustLibrary finds the root of a Cargo package's library, or returns -1.
func rustLibrary(s lang.Source, manifest lang.File) int {
	if slices.ContainsFunc(s.Files, func(f lang.File) bool { return libAsMod.MatchString(f.Text) }) {
		return -1
	}
	dir := path.Dir(manifest.Name)
	return slices.IndexFunc(s.Files, func(f lang.File) bool {
		// An LMS keeps no folders.
		return f.Name == path.Join(dir, "src/lib.rs") || f.Name == path.Join(dir, "lib.rs")
	})
}

// addRustLibrary makes lib.rs a crate, under the name that Cargo would give it.
func addRustLibrary(a *lang.Arranger) {
	for _, manifest := range a.Manifests {
		root := rustLibrary(a.Source, manifest)
		names := map[string]string{}
		for _, m := range crateName.FindAllStringSubmatch(manifest.Text, -1) {
			names[m[1]] = strings.ReplaceAll(m[2], "-", "_")
		}
		name := cmp.Or(names["lib"], names["package"])
		if root >= 0 && root != a.Main && name != "" {
			sources := []string{path.Join(lang.SourceDir, a.Paths[root])}
			a.Layout.Libraries = []lang.Library{{
				Name: name, Sources: sources, Archive: "libown.rlib",
				Flags: []string{"--crate-type=rlib"}, UseFlags: []string{"--extern", name + "=libown.rlib"},
			}}
			return
		}
	}
}
