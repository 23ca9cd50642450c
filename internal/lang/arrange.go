package lang

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/course/value"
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
	// Libraries are compiled before Sources, in this order.
	Libraries  []Library   `json:",omitempty"`
	HeaderDirs []HeaderDir `json:",omitempty"`
	// WindowsHeaders says that the support files stand in for Microsoft's headers.
	WindowsHeaders bool `json:",omitempty"`
	// Project, if set, takes the place of the language's commands.
	Project *Project `json:",omitempty"`
	// Built lists the words of its run command that name what its build has left.
	Built []string `json:",omitempty"`
	// Jars are the problem's own, and RunFlags what the runtime is given before its other arguments.
	Jars     []string `json:",omitempty"`
	RunFlags []string `json:",omitempty"`
}

// Unit is a program arranged for its toolchain. No line of it has moved.
type Unit struct {
	Layout Layout
	// Files maps each path below the program's folder to its text.
	Files map[string]string
	// Data does the same for the data files, and Working has those by their paths in a run's working folder.
	Data, Working map[string][]byte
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
	// manifests are the files that are neither code nor data, such as go.mod.
	manifests         []File
	libraries         []Library
	headerDirs        []HeaderDir
	hasWindowsHeaders bool
}

// Arrange names a source's files as its toolchain needs them, and adds the
// driver for function, if that is not nil.
func Arrange(source Source, function *value.Signature) (*Unit, error) {
	if err := source.Language.CheckFunction(function); err != nil {
		return nil, &Unusable{Reason: err.Error()}
	}
	if source.Project != nil {
		// Make would take a file that lies where its target goes to be up to date.
		source = source.WithoutData(source.Project.products()...)
	} else {
		source = source.withStaffTextAsData()
	}
	if source.Suite != nil {
		source = source.withSuite()
	}
	if function.HasMethods() && source.Language.IsCFamily() {
		source = source.withSourceForHeaders()
	}
	a := newArranger(source, function)
	u, err := a.arrange()
	if err != nil {
		return nil, err
	}
	a.addInstrument(u)
	u.addData(pick.Filter(source.Files, func(f File) bool { return f.IsData }))
	u.addJars(source.Jars)
	if source.Suite != nil {
		u.addWorkingFiles(source)
	}
	if source.Project != nil {
		u.addOutputFolders(source.Files)
	}
	return u, nil
}

// newArranger takes a source's code, and for a project all of its text.
func newArranger(source Source, function *value.Signature) *arranger {
	a := &arranger{Source: source, function: function, support: map[string]string{}}
	a.Files = nil
	for _, file := range source.Files {
		switch {
		case file.IsData:
		case source.Project == nil && source.isManifest(file):
			a.manifests = append(a.manifests, file)
		default:
			a.Files = append(a.Files, source.withPlainMain(file))
		}
	}
	if source.Project == nil && source.Suite == nil {
		a.Source = a.withoutTests(function)
	}
	for _, file := range a.Files {
		a.paths = append(a.paths, source.stagedName(file.Name))
		a.texts = append(a.texts, file.Text)
	}
	return a
}

// isManifest reports a file that came along with the code. A student's lone file is code under any name.
func (s Source) isManifest(file File) bool {
	base := path.Base(file.Name)
	return (base == GoManifest || base == CargoManifest) && len(s.Files) > 1
}

func (a *arranger) arrange() (*Unit, error) {
	if a.Suite != nil {
		return a.arrangeSuite()
	}
	a.matchHeaderNames()
	if a.Project != nil {
		return a.arrangeProject(), nil
	}
	if len(a.Files) == 0 {
		return nil, Unusablef("there is no source file; hand in the source code")
	}
	entry, rivals, err := a.findEntry(a.function)
	if err != nil {
		return nil, err
	}
	a.entry = entry
	isPart := func(i int) bool { return a.isPartWithMain(i, rivals) }
	a.renameMains(isPart)
	rivals = pick.Filter(rivals, func(i int) bool { return !isPart(i) })
	a.allowHabits()
	a.flushPrompts()
	d := dialects[a.Language.Dialect]
	if d.arrange != nil {
		d.arrange(a)
	}
	if a.function != nil {
		a.addDriver(d)
	}
	return a.unit(rivals, d.oneEntry)
}

// isPartWithMain reports whether the program needs file i, and not any main that it has. That goes
// for all of a student's files under the staff's start, and for a rival whose header is included.
func (a *arranger) isPartWithMain(i int, rivals []int) bool {
	if a.staffStarts() && !a.Files[i].Supplied {
		return true
	}
	isItsHeader := func(f File) bool { return a.Language.IsInclude(f.Name) && Stem(f.Name) == Stem(a.Files[i].Name) }
	return a.function == nil && slices.Contains(rivals, i) && slices.ContainsFunc(a.Files, isItsHeader) && a.imported(i)
}

// addSupport adds what gavel supplies to a unit.
func (a *arranger) addSupport(u *Unit) {
	for name, text := range a.support {
		u.Files[path.Join(SupportDir, name)] = text
	}
	u.Layout.WindowsHeaders = a.hasWindowsHeaders
}

// unit gathers the arranged files. If oneEntry is set, the entry's rivals are not compiled.
func (a *arranger) unit(rivals []int, oneEntry bool) (*Unit, error) {
	u := &Unit{Files: map[string]string{}, Names: map[string]string{}, Missing: a.missing}
	for i, file := range a.Files {
		staged := path.Join(SourceDir, a.paths[i])
		if other, taken := u.Names[staged]; taken {
			return nil, Unusablef("%s and %s would have the same name; remove one", other, file.Name)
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
	a.addSupport(u)
	u.Layout.Libraries = a.libraries
	u.Layout.HeaderDirs = a.headerDirs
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
	ext := Extension(name)
	if IsNotebook(name) {
		ext = ".py"
	}
	switch {
	case len(s.Files) > 1 && s.Language.IsSource(name):
		return path.Join(path.Dir(name), Stem(name)+ext)
	case len(s.Files) > 1:
		return name
	case !s.Language.IsSource(name):
		ext = s.Language.Extensions[0]
	}
	return "main" + ext
}

// compiles reports whether file i, which is not the entry, goes to the compiler.
func (a *arranger) compiles(i int) bool {
	name := a.Files[i].Name
	switch {
	case !a.Language.IsSource(name):
		return false
	case a.Language.Dialect == Go:
		return path.Dir(name) == path.Dir(a.Files[a.entry].Name)
	case a.Language.Dialect == C || a.Language.Dialect == CPP:
		return !slices.ContainsFunc(a.texts, includeOf(name).MatchString)
	}
	return true
}

var stagedPath = regexp.MustCompile(`(?:file://)?(?:/[^\s"'():]*|\.\.)/program/(src|lib|bin)/`)

// buildFolder matches where a project was built, as its debugging information has it.
var buildFolder = regexp.MustCompile(`/[^\s"'():]*/scratch/`)

// Restore rewrites a compiler's or program's message to speak of the author's own file names.
func (u *Unit) Restore(message string) string {
	if message == "" {
		return ""
	}
	const mark = "\x00"
	message = stagedPath.ReplaceAllString(strings.ReplaceAll(message, mark, "␀"), mark+"$1/")
	if u.Layout.Project != nil {
		message = buildFolder.ReplaceAllString(message, "")
	}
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

// addData stages the data files beside the code, and lists those that a run's working folder starts with.
func (u *Unit) addData(files []File) {
	if len(files) == 0 {
		return
	}
	u.Data = map[string][]byte{}
	u.Working = map[string][]byte{}
	// A program in src/ may as well be started there.
	inner := strings.TrimPrefix(path.Dir(u.Layout.Entry)+"/", SourceDir+"/")
	for _, file := range files {
		staged := path.Join(SourceDir, file.Name)
		if _, isCode := u.Files[staged]; !isCode {
			u.Data[staged] = file.Data
		}
		u.Working[file.Name] = file.Data
	}
	for _, file := range files {
		short := strings.TrimPrefix(file.Name, inner)
		if !slices.ContainsFunc(files, func(other File) bool { return Clash(short, other.Name) }) {
			u.Working[short] = file.Data
		}
	}
}
