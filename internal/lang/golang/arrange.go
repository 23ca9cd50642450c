package golang

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/lang"
)

var goPackage = regexp.MustCompile(`\A\s*package\s+(\w+)`)

var goMain = regexp.MustCompile(`\bfunc\s+(main)\s*\(`)

var goModule = regexp.MustCompile(`(?m)^\s*module\s+"?(\w[\w./~-]*)`)

// Arrange makes the files beside the main file part of package main. Programmers' solutions name no package.
func (golang) Arrange(a *lang.Arranger) {
	for i := range a.Texts {
		if i == a.Main || a.Compiles(i) {
			setGoPackage(a, i, "main")
			a.HasMain = a.HasMain || a.Function != nil && goMain.MatchString(a.Language.Bare(a.Texts[i]))
		}
	}
	addGoPackages(a)
}

func (golang) Compiles(a *lang.Arranger, i int) bool {
	return path.Dir(a.Files[i].Name) == path.Dir(a.Files[a.Main].Name)
}

func (golang) RenameMain(code *lang.Code, _ int) string { return code.Replace(goMain, "_") }

func (golang) NeedsManifest(s lang.Source, manifest lang.File) bool {
	m := goModule.FindStringSubmatch(manifest.Text)
	return m != nil && slices.ContainsFunc(s.Files, func(f lang.File) bool {
		return slices.ContainsFunc(goImports(f.Text), func(name string) bool { return lang.IsWithin(name, m[1]) })
	})
}

func importSpecs(source string) []*ast.ImportSpec {
	// The compiler will report a syntax error better.
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	return file.Imports
}

func goImports(source string) (imports []string) {
	for _, spec := range importSpecs(source) {
		if imported, err := strconv.Unquote(spec.Path.Value); err == nil {
			imports = append(imports, imported)
		}
	}
	return imports
}

func (golang) ImportedPackages(u *lang.Unit) []string {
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
func addGoPackages(a *lang.Arranger) {
	if a.Manifests == nil {
		return
	}
	m := goModule.FindStringSubmatch(a.Manifests[0].Text)
	if m == nil {
		return
	}
	module := m[1]
	root := path.Dir(a.Manifests[0].Name)
	start := path.Dir(a.Paths[a.Main])
	visited := map[string]bool{start: true}
	var visit func(dir string) []string
	visit = func(dir string) (sources []string) {
		for i, name := range a.Paths {
			if path.Dir(name) != dir {
				continue
			}
			sources = append(sources, path.Join(lang.SourceDir, name))
			for _, imported := range goImports(a.Texts[i]) {
				folder := path.Join(root, strings.TrimPrefix(imported, module))
				if !lang.IsWithin(imported, module) || !plainImportPath.MatchString(imported) || visited[folder] {
					continue
				}
				visited[folder] = true
				if own := visit(folder); own != nil {
					archive := fmt.Sprintf("package%d.a", len(a.Layout.Libraries))
					a.Layout.Libraries = append(a.Layout.Libraries, lang.Library{Name: imported, Sources: own, Archive: archive})
				}
			}
		}
		return sources
	}
	visit(start)
}
