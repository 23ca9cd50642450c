package python

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/lang"
)

func (d python) ArrangeSuite(a *lang.Arranger) (*lang.Unit, error) {
	d.AllowHabits(a)
	d.Arrange(a)
	own := a.Which(a.IsOwn)
	var ownModules, ownFiles, imports []string
	for _, i := range own {
		ownFiles = append(ownFiles, a.Paths[i])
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
		"own_files": ownFiles,
		"imports":   append([]string{}, slices.Compact(imports)...),
		"lone":      lone,
		"processes": processes,
	})
	for _, name := range a.Suite.Framework.Drivers {
		a.Support[name] = a.Suite.Framework.DriverText(name)
	}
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
	if script := a.AbsentFile(".py"); script != "" && len(own) == 1 {
		u.Scripts = append(u.Scripts, lang.File{Name: script, Text: a.Texts[a.Main]})
	}
	return u, nil
}

func (python) SetsUp(file lang.File, tests string) bool {
	isSetUp := slices.Contains([]string{"conftest.py", "__init__.py", "pytest.ini"}, path.Base(file.Name))
	return isSetUp && lang.IsWithin(tests, path.Dir(file.Name))
}
