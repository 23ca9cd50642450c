package python

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

func (d python) ArrangeSuite(a *lang.Arranger) (*lang.Unit, error) {
	d.AllowHabits(a)
	d.Arrange(a)
	own := a.Which(a.IsOwn)
	var ownModules, imports []string
	for _, i := range own {
		top, _, _ := strings.Cut(a.Paths[i], "/")
		ownModules = append(ownModules, strings.TrimSuffix(top, ".py"))
	}
	for _, i := range a.Which(a.IsInSuite) {
		imports = append(imports, importedModules(a.Language.Read(a.Texts[i]))...)
	}
	slices.Sort(imports)
	lone := ""
	if len(own) == 1 {
		lone = a.Paths[own[0]]
	}
	processes := 0
	if a.Suite.Processes || a.Language.Processes {
		processes = 1
	}
	// JSON of strings, numbers and lists is Python too.
	settings, _ := json.Marshal(map[string]any{
		"folder":    a.Suite.Folder,
		"own":       ownModules,
		"imports":   append([]string{}, slices.Compact(imports)...),
		"lone":      lone,
		"processes": processes,
	})
	a.Driver = a.Suite.Framework.Drivers[0]
	a.Support[a.Driver] = strings.Replace(
		a.Suite.Framework.DriverText(a.Driver), "SETTINGS = {}", "SETTINGS = "+string(settings), 1)
	u, err := a.Unit(nil)
	if err != nil {
		return nil, err
	}
	// The tests are known to compile.
	u.Layout.Sources = pick.Filter(u.Layout.Sources, func(staged string) bool {
		return !a.Suite.Has(u.Names[staged]) && staged != u.Layout.Start
	})
	for i, file := range a.Files {
		if !a.Suite.Has(file.Name) {
			u.Scripts = append(u.Scripts, lang.File{Name: a.Paths[i], Text: a.Texts[i]})
		}
	}
	if script := absentScript(a.Source); script != "" {
		u.Scripts = append(u.Scripts, lang.File{Name: script, Text: a.Texts[a.Main]})
	}
	return u, nil
}

func (python) SetsUp(file lang.File, tests string) bool {
	isSetUp := slices.Contains([]string{"conftest.py", "__init__.py", "pytest.ini"}, path.Base(file.Name))
	return isSetUp && lang.IsWithin(tests, path.Dir(file.Name))
}

var scriptName = regexp.MustCompile(`\w+\.py\b`)

// absentScript is the one script that the tests name and that is not there, for which a lone file of Python stands.
func absentScript(s lang.Source) string {
	if len(s.OwnFiles()) != 1 {
		return ""
	}
	var absent []string
	for _, test := range s.Suite.Files {
		for _, name := range scriptName.FindAllString(s.Language.Read(test.Text).Uncommented, -1) {
			isThere := func(f lang.File) bool { return f.Supplied && path.Base(f.Name) == name }
			if !slices.ContainsFunc(s.Files, isThere) && !slices.Contains(absent, name) {
				absent = append(absent, name)
			}
		}
	}
	if len(absent) != 1 {
		return ""
	}
	return absent[0]
}
