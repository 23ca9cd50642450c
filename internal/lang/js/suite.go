package js

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/lang"
)

var (
	relativeImport = regexp.MustCompile(`\b(?:from|import|require)\s*\(?\s*["'](\.\.?/[^"'\n]+)["']`)
	nodeTest       = regexp.MustCompile(`\b(?:from|import|require)\s*\(?\s*["'](node:test)["']`)
	moduleSyntax   = regexp.MustCompile(`(?m)^[ \t]*(import\b[^(]|export\s)`)
)

// ArrangeSuite points the tests' imports at the submission, whether they look for it beside themselves or a folder up.
func (js) ArrangeSuite(a *lang.Arranger) (*lang.Unit, error) {
	f := a.Suite.Framework
	isJest := f.ID == "jest"
	if !isJest {
		markModules(a)
	}
	for _, i := range a.Which(a.IsOwn) {
		a.Texts[i] = declareUnwritten(a.Language.Read(guardTopCalls(a.Language.Read(a.Texts[i]))))
	}
	var files []string
	for _, i := range a.Tests() {
		up := strings.Repeat("../", strings.Count(a.Paths[i], "/"))
		source := a.Texts[i]
		if !isJest {
			exportImportedNames(a, i)
		}
		for _, at := range slices.Backward(relativeImport.FindAllStringSubmatchIndex(a.Language.Read(source).Uncommented, -1)) {
			if found := resolve(a, path.Join(path.Dir(a.Paths[i]), source[at[2]:at[3]])); found != "" {
				source = source[:at[2]] + "./" + up + found + source[at[3]:]
			}
		}
		a.Texts[i] = lang.ReplaceGroups(source, nodeTest.FindAllStringSubmatchIndex(source, -1),
			up+path.Join("..", lang.SupportDir, "gavel-node-test.cjs"))
		if lang.Matches(f.Holds, a.Language.Bare(source)) || lang.Matches(`\.(test|spec)\.`, a.Paths[i]) {
			files = append(files, a.Files[i].Name, a.Paths[i])
		}
	}
	listed, _ := json.Marshal(files) // Strings can always be written.
	for _, name := range f.Drivers {
		a.Support[name] = strings.Replace(f.DriverText(name), "/*FILES*/ []", string(listed), 1)
	}
	a.Driver = f.Drivers[0]
	a.Layout.RunArgs = []string{"{jest.home}"}
	if !isJest {
		a.Layout.RunArgs, a.Layout.RunFlags = nil, []string{"--test-reporter={lib}/gavel-node-reporter.cjs"}
	}
	u, err := a.Unit(nil)
	// jest takes either kind of module under any name, so Node's own check of the syntax would be wrong.
	if err == nil && isJest && moduleSyntax.MatchString(a.Language.Bare(a.Texts[a.Main])) {
		u.Layout.Entry = path.Join(lang.SupportDir, "gavel-entry.mjs")
		u.Files[u.Layout.Entry], u.Names[u.Layout.Entry] = a.Texts[a.Main], a.Files[a.Main].Name
	}
	return u, err
}

// markModules gives each file that imports or exports the extension by which Node knows that.
func markModules(a *lang.Arranger) {
	renamed := map[string]bool{}
	for i, name := range a.Paths {
		if path.Ext(name) == ".js" && moduleSyntax.MatchString(a.Language.Bare(a.Texts[i])) {
			a.Paths[i], renamed[name] = strings.TrimSuffix(name, ".js")+".mjs", true
		}
	}
	for _, i := range a.Which(a.IsOwn) {
		for _, at := range slices.Backward(relativeImport.FindAllStringSubmatchIndex(a.Texts[i], -1)) {
			if renamed[path.Join(path.Dir(a.Paths[i]), a.Texts[i][at[2]:at[3]])] {
				a.Texts[i] = a.Texts[i][:at[3]-len("js")] + "m" + a.Texts[i][at[3]-len("js"):]
			}
		}
	}
}

// resolve finds the file that the tests import: the one at that path, a student's of that name, or a lone one.
func resolve(a *lang.Arranger, wanted string) string {
	if ext := path.Ext(wanted); ext == ".json" || lang.HasFile(a.Suite.Files, wanted) && !a.Language.IsSource(wanted) {
		return ""
	}
	module := func(name string) string {
		if a.Language.IsSource(name) {
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		return strings.TrimSuffix(name, "/index")
	}
	own := a.Which(a.IsOwn)
	for _, fits := range []func(i int) bool{
		func(i int) bool { return module(a.Paths[i]) == module(wanted) },
		func(i int) bool {
			return !a.IsInSuite(i) && path.Base(module(a.Files[i].Name)) == path.Base(module(wanted))
		},
		func(i int) bool { return len(own) == 1 && i == own[0] },
	} {
		if found := a.Which(fits); found != nil {
			return a.Paths[found[0]]
		}
	}
	return ""
}
