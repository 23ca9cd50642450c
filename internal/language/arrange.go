package language

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/value"
)

// Layout says where a program's parts lie below its folder.
type Layout struct {
	// Sources are the files to compile.
	Sources []string
	// Entry is the submission's main file.
	Entry string
	// Start is the file to run: Entry, or a driver.
	Start string
	// Class is where the JVM starts.
	Class string
}

// Unit is a program arranged for its toolchain. No line of it has moved.
type Unit struct {
	Layout Layout
	// Files maps each path below the program's folder to its text.
	Files map[string]string
	// Names maps a file's path to the name that its author gave it.
	Names map[string]string
	// Rivals names the other files that have an entry point.
	Rivals []string
	// Missing, if set, says why the program could not start even if it compiled.
	Missing string
}

// An arranger builds a Unit. Its files run parallel to the source's.
type arranger struct {
	Source
	function *value.Signature
	entry    int
	// paths holds where each file goes, below SourceDir.
	paths   []string
	texts   []string
	support map[string]string
	// driver, if set, is the support file to compile or run along with the sources.
	driver string
	// pkg and class name the JVM's starting point.
	pkg, class string
	missing    string
}

// Arrange names a source's files as its toolchain needs them, and adds the
// driver for function, if that is not nil.
func Arrange(source Source, function *value.Signature) (*Unit, error) {
	if err := source.Language.CheckFunction(function); err != nil {
		return nil, &Unusable{Reason: err.Error()}
	}
	entry, rivals, err := source.findEntry(function)
	if err != nil {
		return nil, err
	}
	a := &arranger{Source: source, function: function, entry: entry, support: map[string]string{}}
	for _, file := range source.Files {
		a.paths = append(a.paths, source.stagedName(file.Name))
		a.texts = append(a.texts, file.Text)
	}
	d := dialects[source.Language.Dialect]
	if d.arrange != nil {
		d.arrange(a)
	}
	if function != nil {
		a.addDriver(d)
	}
	return a.unit(rivals, d.oneEntry)
}

// unit gathers the arranged files. If oneEntry is set, the entry's rivals are not compiled.
func (a *arranger) unit(rivals []int, oneEntry bool) (*Unit, error) {
	u := &Unit{Files: map[string]string{}, Names: map[string]string{}, Missing: a.missing}
	for i, file := range a.Files {
		staged := path.Join(SourceDir, a.paths[i])
		if other, taken := u.Names[staged]; taken {
			return nil, unusable("%s and %s would have the same name; remove one", other, file.Name)
		}
		u.Files[staged] = a.texts[i]
		u.Names[staged] = file.Name

		isRival := slices.Contains(rivals, i)
		if isRival && !a.imported(i) {
			u.Rivals = append(u.Rivals, file.Name)
		}
		leftOut := oneEntry && isRival
		if i == a.entry || (!leftOut && a.compiles(i)) {
			u.Layout.Sources = append(u.Layout.Sources, staged)
		}
	}
	for name, text := range a.support {
		u.Files[path.Join(SupportDir, name)] = text
	}
	u.Layout.Entry = path.Join(SourceDir, a.paths[a.entry])
	u.Layout.Start = u.Layout.Entry
	u.Layout.Class = strings.TrimPrefix(a.pkg+"."+a.class, ".")
	if a.driver != "" {
		u.Layout.Start = path.Join(SupportDir, a.driver)
		u.Layout.Sources = append(u.Layout.Sources, u.Layout.Start)
	}
	return u, nil
}

// stagedName gives a lone file a plain name, so that its own can neither hide a
// standard module nor be taken for an option.
func (s Source) stagedName(name string) string {
	ext := extension(name)
	switch {
	case len(s.Files) > 1 && s.Language.isSource(name):
		return path.Join(path.Dir(name), stem(name)+ext)
	case len(s.Files) > 1:
		return name
	case !s.Language.isSource(name):
		ext = s.Language.Extensions[0]
	}
	return "main" + ext
}

// compiles reports whether file i, which is not the entry, goes to the compiler.
func (a *arranger) compiles(i int) bool {
	name := a.Files[i].Name
	switch {
	case !a.Language.isSource(name):
		return false
	case a.Language.Dialect == Go:
		return path.Dir(name) == path.Dir(a.Files[a.entry].Name)
	case a.Language.Dialect == C || a.Language.Dialect == CPP:
		included := regexp.MustCompile(`(?m)^\s*#\s*include\s*"([^"\n]*/)?` + regexp.QuoteMeta(path.Base(name)) + `"`)
		return !slices.ContainsFunc(a.texts, included.MatchString)
	}
	return true
}

var stagedPath = regexp.MustCompile(`(?:file://)?(?:/[^\s"'():]*|\.\.)/program/(src|lib|bin)/`)

// Restore rewrites a compiler's or program's message to speak of the author's own file names.
func (u *Unit) Restore(message string) string {
	if message == "" {
		return ""
	}
	const mark = "\x00"
	message = stagedPath.ReplaceAllString(strings.ReplaceAll(message, mark, "␀"), mark+"$1/")
	var pairs []string
	// Longer paths first, since one may start with another.
	longerFirst := func(a, b string) int { return len(b) - len(a) }
	for _, staged := range slices.SortedFunc(maps.Keys(u.Names), longerFirst) {
		original := u.Names[staged]
		pairs = append(pairs, mark+staged, original)
		// A JVM's trace leaves the folders out: (Main.java:3).
		pairs = append(pairs, "("+path.Base(staged)+":", "("+path.Base(original)+":")
	}
	pairs = append(pairs, mark+SourceDir+"/../"+SupportDir+"/", "")
	for _, dir := range []string{SourceDir, SupportDir, BuiltDir} {
		pairs = append(pairs, mark+dir+"/", "")
	}
	return strings.NewReplacer(pairs...).Replace(message)
}
