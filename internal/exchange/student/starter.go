package student

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/pick"
	"gavel/internal/course"
	"gavel/internal/lang"
)

// addStarter adds starter code, unless the problem has a solution in out already.
func addStarter(starters content.Files, p *course.Problem, out, wanted string) (*lang.Language, error) {
	if wanted == "" {
		usable := p.Usable()
		if len(usable) == 0 {
			return nil, p.Manifest().Errorf("none of its languages can have this function; allow another")
		}
		usable = pick.Prefer(usable, func(l *lang.Language) bool { return p.Starters[l.ID] != nil })
		wanted = string(usable[max(0, slices.Index(usable.IDs(), "python"))].ID)
	}
	code, err := p.Starter(wanted)
	if err != nil {
		return nil, err
	}
	l, _ := p.Course.Languages.Lookup(wanted) // Starter has found it.
	there := *p
	there.Course = &course.Course{FS: os.DirFS(out), Languages: p.Course.Languages}
	if there.Programs().StudentSolution() != "" {
		return l, nil
	}
	folder := path.Join(course.SolutionsDir, p.ID)
	maps.Copy(starters, p.HandedOut(l.ID, folder))
	if !slices.ContainsFunc(p.Starters[l.ID], func(f lang.File) bool { return l.Takes(f.Name) }) {
		name, text := starterFile(p, l, code)
		starters[path.Join(folder, name)] = content.Text(text)
	}
	return l, nil
}

// starterFile is what a solution's folder first holds. Under the staff's start, a main of its own would never run.
func starterFile(p *course.Problem, l *lang.Language, code string) (name, text string) {
	words := p.Course.Locale.Catalogue()
	if p.Traits.ListsTests {
		const note = "The sample tests are in `%s/`. Write the code that they test in this folder."
		return "README.md", words.Translate(note, p.Listing().Dir) + "\n"
	}
	if start := p.Loader(nil).StaffStart(l); start != "" && p.Traits.Signature == nil {
		where := words.Translate("The program starts in the staff's `%s`, which is below `%s/`.", start, p.Dir())
		const what = "Write the files that it needs in this folder. You need no `main` of your own."
		return "README.md", where + "\n" + words.Translate(what) + "\n"
	}
	if entry := p.Building.Entry[l.ID]; entry != "" && l.IsScript() {
		return entry, code
	}
	return starterName(p, l), code
}

func starterName(p *course.Problem, l *lang.Language) string {
	name := "main"
	if p.Traits.Signature != nil {
		name = "solution"
	}
	// Java wants a public class in a file of its name.
	if p.Traits.Signature.IsClass() && l.Traits().HasClassFiles {
		return p.Traits.Signature.Name + l.Extensions[0]
	}
	if l.Traits().HasClassFiles {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return name + l.Extensions[0]
}
