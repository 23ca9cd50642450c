package lang

import (
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Library is a part of a program that is compiled by itself, before the rest: a Go package or a Rust crate.
type Library struct {
	// Name is what the rest imports it as.
	Name    string
	Sources []string
	// Archive is the file that it is compiled to.
	Archive string
}

const (
	GoManifest    = "go.mod"
	CargoManifest = "Cargo.toml"
)

var (
	goModule  = regexp.MustCompile(`(?m)^\s*module\s+"?(\w[\w./~-]*)`)
	crateName = regexp.MustCompile(`(?m)^\s*\[(package|lib)\][^\[]*?^\s*name\s*=\s*["']([\w-]+)`)
	libAsMod  = regexp.MustCompile(`\bmod\s+lib\s*;`)
)

// NeedsManifest reports whether the code has libraries, which only its go.mod or Cargo.toml can name.
func (s Source) NeedsManifest(manifest File) bool {
	if s.Language.Dialect == Rust {
		return s.rustLibrary(manifest) >= 0
	}
	m := goModule.FindStringSubmatch(manifest.Text)
	return m != nil && slices.ContainsFunc(s.Files, func(f File) bool {
		return slices.ContainsFunc(goImports(f.Text), func(name string) bool { return isWithin(name, m[1]) })
	})
}

func isWithin(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }

func goImports(source string) (imports []string) {
	// The compiler will report a syntax error better.
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	for _, spec := range file.Imports {
		if imported, err := strconv.Unquote(spec.Path.Value); err == nil {
			imports = append(imports, imported)
		}
	}
	return imports
}

// GoImports lists the packages that a unit of Go imports, less its own.
func (u *Unit) GoImports() []string {
	sources := slices.Clone(u.Layout.Sources)
	for _, library := range u.Layout.Libraries {
		sources = append(sources, library.Sources...)
	}
	var imports []string
	for _, name := range sources {
		imports = append(imports, goImports(u.Files[name])...)
	}
	slices.Sort(imports)
	return slices.Compact(imports)
}

var plainImportPath = regexp.MustCompile(`^\w[\w./~-]*$`)

// addGoPackages lists the module's own packages that the program imports, each after those that it imports.
func (a *arranger) addGoPackages() {
	at := slices.IndexFunc(a.manifests, func(f File) bool { return path.Base(f.Name) == GoManifest })
	if at < 0 {
		return
	}
	m := goModule.FindStringSubmatch(a.manifests[at].Text)
	if m == nil {
		return
	}
	module := m[1]
	root := path.Dir(a.manifests[at].Name)
	start := path.Dir(a.paths[a.entry])
	visited := map[string]bool{start: true}
	var visit func(dir string) []string
	visit = func(dir string) (sources []string) {
		for i, name := range a.paths {
			if path.Dir(name) != dir {
				continue
			}
			sources = append(sources, path.Join(SourceDir, name))
			for _, imported := range goImports(a.texts[i]) {
				folder := path.Join(root, strings.TrimPrefix(imported, module))
				if !isWithin(imported, module) || !plainImportPath.MatchString(imported) || visited[folder] {
					continue
				}
				visited[folder] = true
				if own := visit(folder); own != nil {
					archive := fmt.Sprintf("package%d.a", len(a.libraries))
					a.libraries = append(a.libraries, Library{Name: imported, Sources: own, Archive: archive})
				}
			}
		}
		return sources
	}
	visit(start)
}

// rustLibrary finds the root of a Cargo package's library, or returns -1.
func (s Source) rustLibrary(manifest File) int {
	if slices.ContainsFunc(s.Files, func(f File) bool { return libAsMod.MatchString(f.Text) }) {
		return -1
	}
	dir := path.Dir(manifest.Name)
	return slices.IndexFunc(s.Files, func(f File) bool {
		// An LMS keeps no folders.
		return f.Name == path.Join(dir, "src/lib.rs") || f.Name == path.Join(dir, "lib.rs")
	})
}

// addRustLibrary makes lib.rs a crate, under the name that Cargo would give it.
func (a *arranger) addRustLibrary() {
	for _, manifest := range a.manifests {
		root := a.rustLibrary(manifest)
		names := map[string]string{}
		for _, m := range crateName.FindAllStringSubmatch(manifest.Text, -1) {
			names[m[1]] = strings.ReplaceAll(m[2], "-", "_")
		}
		name := cmp.Or(names["lib"], names["package"])
		if root >= 0 && root != a.entry && name != "" {
			sources := []string{path.Join(SourceDir, a.paths[root])}
			a.libraries = []Library{{Name: name, Sources: sources, Archive: "libown.rlib"}}
			return
		}
	}
}

// libraryCommand is the language's first step, with a library's name, sources and archive in place of the program's.
func (c Context) libraryCommand(library Library) []string {
	command := slices.Clone(c.Language.Compile[0])
	for i := 1; i < len(command); i++ {
		switch command[i-1] {
		case "-p", "--crate-name":
			command[i] = library.Name
		case "-o":
			command[i] = library.Archive
		}
	}
	if c.Language.Dialect == Rust {
		command = append(command, "--crate-type=rlib")
	}
	c.Layout = Layout{Sources: library.Sources}
	return c.expand(command, library.Sources[0])
}

var angledInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*<([^>\n]+)>`)

// findHeaders lets a source include a header from any folder of the program, such as include/.
func (a *arranger) findHeaders() {
	var dirs []string
	for _, name := range a.paths {
		if !a.Language.IsInclude(name) {
			continue
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			dirs = append(dirs, dir)
		}
	}
	if dirs == nil {
		return
	}
	slices.Sort(dirs)
	angled := angledInclude.FindAllStringSubmatch(strings.Join(a.texts, "\n"), -1)
	for _, dir := range slices.Compact(dirs) {
		// The system's own headers come before those in angle brackets.
		flag := "-iquote"
		if slices.ContainsFunc(angled, func(m []string) bool { return slices.Contains(a.paths, path.Join(dir, m[1])) }) {
			flag = "-idirafter"
		}
		a.headerDirs = append(a.headerDirs, HeaderDir{Flag: flag, Path: path.Join(SourceDir, dir)})
	}
}

// A HeaderDir is a folder of a program that the compiler searches, with the flag that says so.
type HeaderDir struct{ Flag, Path string }

// layoutFlags are what the compiler must be told of a program's folders and libraries.
func (c Context) layoutFlags() (flags []string) {
	for _, dir := range c.Layout.HeaderDirs {
		flags = append(flags, dir.Flag, path.Join(c.Dir, dir.Path))
	}
	if c.Language.Dialect == Rust {
		for _, library := range c.Layout.Libraries {
			flags = append(flags, "--extern", library.Name+"="+library.Archive)
		}
	}
	return flags
}
