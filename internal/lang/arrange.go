package lang

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/message"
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
	// Command, if set, is a shell command that takes the place of both the build and the run.
	Command string `json:",omitempty"`
	// Built lists the words of its run command that name what its build has left.
	Built []string `json:",omitempty"`
	// Jars are the problem's own, and RunFlags what the runtime is given before its other arguments.
	Jars     []string `json:",omitempty"`
	RunFlags []string `json:",omitempty"`
	// RunArgs are a driver's own arguments.
	RunArgs []string `json:",omitempty"`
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
	Missing message.Message
	// Scripts are the student's files that a suite's tests may start, by their paths in the working folder.
	Scripts []File
	// cells has those of each notebook, by its name.
	cells map[string][]Cell
}

// An Arranger builds a Unit. Its Paths and Texts run parallel to the source's files.
type Arranger struct {
	Source
	Function *value.Signature
	// Main is the index of the file in which the program starts, or that has the function.
	Main int
	// Paths holds where each file goes, below SourceDir.
	Paths, Texts []string
	// Support maps a path below SupportDir to its text.
	Support map[string]string
	// Driver, if set, is the support file to compile or run along with the sources.
	Driver string
	// Package and Class name the JVM's starting point.
	Package, Class string
	// HasMain says that a function's solution has a leftover main, with which the driver's would clash.
	HasMain bool
	// Missing and Layout start the unit's.
	Missing message.Message
	Layout  Layout
	// Manifests are the files that are neither code nor data, such as go.mod.
	Manifests []File
	// Notebooks has the cells of each, by its name.
	Notebooks map[string][]Cell
}

// Arrange names a source's files as its toolchain needs them, and adds the
// driver for function, if that is not nil.
func Arrange(source Source, function *value.Signature) (*Unit, error) {
	if err := source.Language.CheckFunction(function); err != nil {
		return nil, &Unusable{Reason: WhyUnusable(err)}
	}
	if source.Project != nil {
		// Make would take a file that lies where its target goes to be up to date.
		source = source.WithoutData(source.Project.products()...)
	} else {
		source = source.withStaffTextAsData()
	}
	if source.Suite != nil {
		source = source.withWrittenModules()
	}
	notebooks := map[string][]Cell{}
	for _, file := range source.Files {
		if cells := source.Cells(file); cells != nil {
			notebooks[file.Name] = cells
		}
	}
	// A README must not change what a lone file is called.
	var unnamed []File
	source.Files, unnamed = SplitUnnamed(source.WithoutWholeNotebooks().Files)
	if source.Suite != nil {
		source = source.withSuite()
		unnamed = pick.Filter(unnamed, func(f File) bool { return !source.Suite.displaces(source.Language, f.Name) })
	}
	if preparer, ok := Ability[Preparer](source.Language); ok {
		source = preparer.Prepare(source, function)
	}
	a := newArranger(source, function)
	a.Notebooks = notebooks
	u, err := a.arrange()
	if err != nil {
		return nil, err
	}
	source.addInstrument(u)
	u.addData(append(pick.Filter(source.Files, func(f File) bool { return f.IsData }), unnamed...))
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
func newArranger(source Source, function *value.Signature) *Arranger {
	a := &Arranger{Source: source, Function: function, Support: map[string]string{}}
	maps.Copy(a.Support, source.Language.Files)
	a.Files = nil
	for _, file := range source.Files {
		switch {
		case file.IsData:
		case source.Project == nil && source.isManifest(file):
			a.Manifests = append(a.Manifests, file)
		default:
			a.Files = append(a.Files, file)
		}
	}
	if source.Project == nil && source.Suite == nil {
		a.Source = a.withoutTests(function)
	}
	for _, file := range a.Files {
		a.Paths = append(a.Paths, source.stagedName(file.Name))
		a.Texts = append(a.Texts, file.Text)
	}
	return a
}

// isManifest reports a file that came along with the code. A student's lone file is code under any name.
func (s Source) isManifest(file File) bool {
	return path.Base(file.Name) == s.Language.Traits().Manifest && len(s.Files) > 1
}

func (a *Arranger) arrange() (*Unit, error) {
	if a.Suite != nil {
		return a.arrangeSuite()
	}
	if a.Project != nil {
		return a.arrangeProject(), nil
	}
	if len(a.Files) == 0 {
		return nil, NewUnusable("no_source_file")
	}
	entry, rivals, err := a.findEntry(a.Function)
	if err != nil {
		return nil, err
	}
	a.Main = entry
	isPart := func(i int) bool { return a.isPartWithMain(i, rivals) }
	a.RenameMains(isPart)
	rivals = pick.Filter(rivals, func(i int) bool { return !isPart(i) })
	a.allowHabits()
	a.Language.Dialect.dialect().Arrange(a)
	if a.Function != nil {
		a.addDriver()
	}
	return a.Unit(rivals)
}

// isPartWithMain reports whether the program needs file i, and not any main that it has. That goes
// for all of a student's files under the staff's start, and for a rival whose header is included.
func (a *Arranger) isPartWithMain(i int, rivals []int) bool {
	if a.StaffStarts() && !a.Files[i].Supplied {
		return true
	}
	isItsHeader := func(f File) bool { return a.Language.IsInclude(f.Name) && Stem(f.Name) == Stem(a.Files[i].Name) }
	return a.Function == nil && slices.Contains(rivals, i) && slices.ContainsFunc(a.Files, isItsHeader) && a.imported(i)
}

// newUnit starts a unit with what gavel supplies.
func (a *Arranger) newUnit() *Unit {
	u := &Unit{Layout: a.Layout, Files: map[string]string{}, Names: map[string]string{}, Missing: a.Missing, cells: a.Notebooks}
	for name, text := range a.Support {
		u.Files[path.Join(SupportDir, name)] = text
	}
	return u
}

// Unit gathers the arranged files. Where a program has one main, the main file's rivals are not compiled.
func (a *Arranger) Unit(rivals []int) (*Unit, error) {
	u := a.newUnit()
	for i, file := range a.Files {
		staged := path.Join(SourceDir, a.Paths[i])
		if other, taken := u.Names[staged]; taken {
			return nil, NewUnusable("names_clash", other, file.Name)
		}
		u.Files[staged] = a.Texts[i]
		u.Names[staged] = file.Name

		isRival := slices.Contains(rivals, i)
		if isRival && !a.imported(i) {
			u.Rivals = append(u.Rivals, file.Name)
		}
		leftOut := a.Language.Traits().HasOneMain && isRival
		if i == a.Main || (!leftOut && a.Compiles(i)) {
			u.Layout.Sources = append(u.Layout.Sources, staged)
		}
	}
	u.Layout.Entry = path.Join(SourceDir, a.Paths[a.Main])
	u.Layout.Start = u.Layout.Entry
	u.Layout.Class = strings.TrimPrefix(a.Package+"."+a.Class, ".")
	if a.Driver != "" {
		u.Layout.Start = path.Join(SupportDir, a.Driver)
		u.Layout.Sources = append(u.Layout.Sources, u.Layout.Start)
	}
	return u, nil
}

// stagedName gives a lone file a plain name, so that its own can neither hide a
// standard module nor be taken for an option.
func (s Source) stagedName(name string) string {
	ext := Extension(name)
	if IsNotebook(name) {
		ext = s.Language.Extensions[0]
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

// Compiles reports whether file i, which is not the main file, goes to the compiler.
func (a *Arranger) Compiles(i int) bool {
	return a.Language.IsSource(a.Files[i].Name) && a.Language.Dialect.dialect().Compiles(a, i)
}

func (a *Arranger) allowHabits() {
	if habits, ok := Ability[HabitAllower](a.Language); ok {
		habits.AllowHabits(a)
	}
}

// Rewrite changes the text of each file for which takes is true.
func (a *Arranger) Rewrite(takes func(name string) bool, change func(code *Code, i int) string) {
	for i, source := range a.Texts {
		if takes(a.Files[i].Name) {
			a.Texts[i] = change(a.Language.Read(source), i)
		}
	}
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
	message = strings.ReplaceAll(message, mark+SupportDir+"/../", mark)
	message = ownFrame.ReplaceAllString(message, "")
	if u.Layout.Project != nil {
		message = buildFolder.ReplaceAllString(message, "")
	}
	var pairs []string
	// Longer paths first, since one may start with another.
	longerFirst := func(a, b string) int { return len(b) - len(a) }
	for _, staged := range slices.SortedFunc(maps.Keys(u.Names), longerFirst) {
		original := u.Names[staged]
		if cells := u.cells[original]; cells != nil {
			message = inCells(message, mark+staged, cells)
		}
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

// ownFrame matches a frame of gavel's own code in a trace whose staged paths are marked: Python's, pytest's and the JVM's.
var ownFrame = regexp.MustCompile(`(?m)^  File "\x00(?:` + SourceDir + `/\.\./)?` + SupportDir + `/[^"\n]*", line \d+, in .*\n(?:    .*\n)*|` +
	`^\S*\bgavel[_-]\w+\.py:\d+: in .*\n(?:    .*\n)*|^\tat .*\(Gavel\w*\.java:\d+\)\n`)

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

// StaffStarts reports whether the program starts in one of the staff's files.
func (a *Arranger) StaffStarts() bool { return a.Function == nil && a.Files[a.Main].Supplied }

// RenameMains renames the main function of some files, so that they can be built with another start.
func (a *Arranger) RenameMains(isRenamed func(i int) bool) {
	renamer, ok := Ability[MainRenamer](a.Language)
	for i, source := range a.Texts {
		if ok && isRenamed(i) && a.Language.Takes(a.Files[i].Name) {
			a.Texts[i] = renamer.RenameMain(a.Language.Read(source), i)
		}
	}
}

// supportPath is the way from the main file's folder to a support file.
func (a *Arranger) supportPath(name string) string {
	return strings.Repeat("../", strings.Count(a.Paths[a.Main], "/")+1) + path.Join(SupportDir, name)
}
