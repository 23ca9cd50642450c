package rust

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

// ArrangeSuite builds what cargo test would, but with one program for all the files of tests.
func (rust) ArrangeSuite(a *lang.Arranger) (*lang.Unit, error) {
	a.Main = pick.Prefer(a.Which(a.IsOwn), func(i int) bool { return path.Base(a.Paths[i]) == "lib.rs" })[0]
	f := a.Suite.Framework
	library := lang.Library{
		Name:     "submission",
		Sources:  []string{path.Join(lang.SourceDir, a.Paths[a.Main])},
		Archive:  "libown.rlib",
		Flags:    append([]string{"--crate-type=rlib"}, f.Flags...),
		UseFlags: append([]string{"--test"}, f.Flags...),
	}
	var modules strings.Builder
	var crates []string
	for _, i := range a.Tests() {
		code := a.Language.Read(a.Texts[i])
		crates = append(crates, cratesIn(code.Bare)...)
		// As for Cargo, a file further down is a module that the tests share.
		if path.Dir(a.Paths[i]) == a.Suite.Folder {
			name := lang.TestModule(a.Paths[i])
			a.Texts[i] = macroUse.ReplaceAllString(code.Replace(ownCrate, "crate::r#"+name), "${1}use $2::*;")
			fmt.Fprintf(&modules, "#[path = %q] mod r#%s; ", path.Join("..", lang.SourceDir, a.Paths[i]), name)
		}
	}
	slices.Sort(crates)
	for _, name := range slices.Compact(crates) {
		library.UseFlags = append(library.UseFlags, "--extern", name+"="+library.Archive)
	}
	a.Layout.Libraries = []lang.Library{library}
	a.Driver = f.Drivers[0]
	a.Support[a.Driver] = strings.Replace(f.DriverText(a.Driver), "/*MODULES*/", modules.String(), 1)
	u, err := a.Unit(nil)
	if err == nil {
		u.Layout.Entry = u.Layout.Start
	}
	return u, err
}

var (
	ownCrate = regexp.MustCompile(`\b(crate)\s*::`)
	// macroUse matches what only the root of a crate may have.
	macroUse = regexp.MustCompile(`#\[macro_use\](\s*)extern crate (\w+);`)
	pathRoot = regexp.MustCompile(`(?:^|[^\w:.$])([a-z]\w*)\s*::|\b(?:extern\s+crate|use)\s+([a-z]\w*)\s*(?:;|as\b)`)
	notCrate = regexp.MustCompile(`^(std|core|alloc|crate|self|super|str|char|bool|clippy|rustfmt|[iuf](\d+|size))$`)
)

// cratesIn lists the names by which a file of tests may know the submission: those that start a path, and are nothing else.
func cratesIn(bare string) (names []string) {
	for _, match := range pathRoot.FindAllStringSubmatch(bare, -1) {
		name := match[1] + match[2]
		isLocal := lang.Matches(`\bmod\s+`+name+`\b|\buse\s+(std|core)::[^;]*\b`+name+`\b`, bare)
		if !notCrate.MatchString(name) && !isLocal {
			names = append(names, name)
		}
	}
	return names
}
