package lang

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
)

// Many Makefiles write to a folder such as obj/, which their author once made by hand. What a submission has of that
// folder is no guide: Git and some archives drop an empty one. So the Makefile's own text says which folders to make.

var (
	makeVariable = regexp.MustCompile(`(?m)^(\w+)[ \t]*[:?]?=[ \t]*([^\s#]+)[ \t]*(?:#.*)?$`)
	// makeOutputs have a file's folder as their group: that of an object file, of a compiler's output, and of a target.
	makeOutputs = []*regexp.Regexp{
		regexp.MustCompile(`(?m)(?:^|[\s,=:])([\w./-]+)/[\w%*.-]+\.o\b`),
		regexp.MustCompile(`\s-o[ \t]*([\w./-]+)/[^\s/]+`),
		regexp.MustCompile(`(?m)^([\w./-]+)/[\w%.-]+[ \t]*:`),
	}
	mkdirCall = regexp.MustCompile(`\bmkdir\b[^\n;&|]*`)
)

// addOutputFolders gives a project the folders that its Makefiles write to and do not make.
func (u *Unit) addOutputFolders(files []File) {
	taken := slices.Concat(slices.Collect(maps.Keys(u.Files)), slices.Collect(maps.Keys(u.Data)))
	for _, product := range u.Layout.Project.products() {
		if product != "" {
			taken = append(taken, path.Join(SourceDir, product))
		}
	}
	for _, file := range files {
		if !makefile.MatchString(path.Base(file.Name)) {
			continue
		}
		for _, folder := range outputFolders(file.Text) {
			folder = path.Join(path.Dir(file.Name), folder)
			// Only files are copied, so a hidden one stands for the folder.
			keeper := path.Join(SourceDir, folder, ".keep")
			isInTheWay := func(name string) bool { return Clash(name, keeper) }
			if folder != "." && filepath.IsLocal(folder) && !slices.ContainsFunc(taken, isInTheWay) {
				u.Files[keeper] = ""
			}
		}
	}
}

// outputFolders lists the folders that a Makefile expects to be there.
func outputFolders(source string) []string {
	const mostFolders = 20
	const longestName = 200
	source = expandMakeVariables(source)
	var folders []string
	for _, output := range makeOutputs {
		for _, m := range output.FindAllStringSubmatch(source, -1) {
			if !path.IsAbs(m[1]) && len(m[1]) <= longestName {
				folders = append(folders, path.Clean(m[1]))
			}
		}
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	folders = folders[:min(len(folders), mostFolders)]
	return pick.Filter(folders, func(folder string) bool { return !makesFolder(source, folder) })
}

// expandMakeVariables fills in the variables that hold one short word.
func expandMakeVariables(source string) string {
	const longestValue = 100
	const mostVariables = 200
	var pairs []string
	for _, m := range makeVariable.FindAllStringSubmatch(source, mostVariables) {
		value := m[2]
		if strings.Contains(value, "$") {
			value = strings.NewReplacer(pairs...).Replace(value)
		}
		if len(value) <= longestValue {
			pairs = append(pairs, "$("+m[1]+")", value, "${"+m[1]+"}", value)
		}
	}
	return strings.NewReplacer(pairs...).Replace(source)
}

// makesFolder reports whether a Makefile may make a folder by itself, in a way that goes wrong if the folder is there:
// a plain mkdir fails, and a target of its name would be up to date.
func makesFolder(source, folder string) bool {
	top, _, _ := strings.Cut(folder, "/")
	for _, call := range mkdirCall.FindAllString(source, -1) {
		if !strings.Contains(call, " -p") && (strings.Contains(call, top) || strings.Contains(call, "$")) {
			return true
		}
	}
	isTarget := regexp.MustCompile(`(?m)^(\./)?` + regexp.QuoteMeta(top) + `/?[ \t]*:($|[^=])`).MatchString(source)
	isPhony := regexp.MustCompile(`(?m)^\.PHONY\b.*[ :]` + regexp.QuoteMeta(top) + `(\s|$)`).MatchString(source)
	return isTarget && !isPhony
}

var makefile = regexp.MustCompile(`(?i)^(gnu)?makefile$`)
