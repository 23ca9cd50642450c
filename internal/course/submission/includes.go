package submission

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/lang"
)

// Surroundings are where one of a course's own programs finds the files that it uses.
type Surroundings struct {
	// Root is the folder that holds the program. Nothing outside it is read, but for Shared.
	Root string
	// Shared, if not "", is searched last, after the folder of the file that asks and then Root.
	Shared string
}

// WithIncludes adds to the program at name the headers that it includes, such as testlib.h, and in Python its modules.
// If one lies above the program's own folder, all the files are named from the root.
func (l Loader) WithIncludes(fsys fs.FS, name string, source lang.Source, around Surroundings) (lang.Source, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return source, err
	}
	home := name
	if !info.IsDir() {
		home = path.Dir(name)
	}
	var places []string // Where each file lies, or would lie to be found.
	for _, file := range source.Files {
		places = append(places, path.Join(home, file.Name))
	}
	budget := l.MaxSize
	// The list grows on the way, since a header may include another.
	for i := 0; i < len(source.Files); i++ {
		for _, used := range source.Language.FilesUsedBy(source.Files[i], around.Shared != "") {
			place := path.Join(path.Dir(places[i]), used)
			stored := around.find(fsys, place, used)
			if stored == "" || slices.Contains(places, place) {
				continue
			}
			file, err := l.read(fsys, stored, strings.TrimPrefix(place, home+"/"), &budget)
			if err != nil {
				return source, err
			}
			source.Files = append(source.Files, file)
			places = append(places, place)
		}
	}
	source.Home = home
	if slices.ContainsFunc(places, func(place string) bool { return !isBelow(place, home) }) {
		source.Home = around.Root
		for i, place := range places {
			// The program opens its data by the name that it has.
			if !source.Files[i].IsData {
				source.Files[i].Name = strings.TrimPrefix(place, around.Root+"/")
			}
		}
	}
	return source, nil
}

func isBelow(name, dir string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }

// find is the path of the file that is asked for as used, and would lie at place. It is "" if there is none.
func (s Surroundings) find(fsys fs.FS, place, used string) string {
	if !isBelow(place, s.Root) {
		return ""
	}
	candidates := []string{place}
	if s.Shared != "" && fs.ValidPath(used) {
		candidates = append(candidates, path.Join(s.Root, used), path.Join(s.Shared, used))
	}
	for _, candidate := range candidates {
		if info, err := fs.Stat(fsys, candidate); err == nil && !info.IsDir() {
			return candidate
		}
	}
	return ""
}

// WithNamedData adds the files below root that a program names in its text or its arguments, for its working folder.
// isPrivate picks out those that it may not have.
func (l Loader) WithNamedData(
	fsys fs.FS, root string, source lang.Source, args []string, isPrivate func(name string) bool,
) (lang.Source, error) {
	names, err := l.listFolder(fsys, root)
	if err != nil {
		return source, err
	}
	mentions := source.Language.QuotedText(source.Files)
	budget := l.MaxSize
	for _, name := range names {
		shown := strings.TrimPrefix(name, root+"/")
		isCode := l.Known.ForFile(name) != nil || l.Known.IsHeader(name)
		if isCode || isPrivate(shown) || lang.HasFile(source.Files, shown) {
			continue
		}
		isArgument := slices.ContainsFunc(args, func(arg string) bool { return path.Clean(arg) == shown })
		if !isArgument && !spellsPath(source.Language, mentions, shown) {
			continue
		}
		data, err := readAtMost(fsys, name, budget+1)
		if err == nil {
			err = l.spend(&budget, len(data))
		}
		if err != nil {
			return source, err
		}
		source.Files = append(source.Files, lang.File{Name: shown, IsData: true, Data: data})
	}
	return source, nil
}

// spellsPath reports whether a program's quoted text has a path as a whole string or, in a language whose strings are
// not known, as a whole word. A sentence that speaks of a file does not count, since students get a checker's data.
func spellsPath(l *lang.Language, quoted, name string) bool {
	if !strings.Contains(quoted, name) {
		return false
	}
	edge := "[\"'`]"
	if l.Dialect == "" {
		quoted = l.Bare(quoted)
		edge = `(?:^|$|[^\pL\pN_./-])`
	}
	return regexp.MustCompile(edge + `(?:\./)?` + regexp.QuoteMeta(name) + edge).MatchString(quoted)
}
