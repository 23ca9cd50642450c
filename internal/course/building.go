package course

import (
	"io/fs"
	"path"

	"gavel/internal/course/document"
	"gavel/internal/lang"
)

// buildingFields are the manifest's keys on how submissions are built.
func (m *manifest) buildingFields() document.Fields {
	return document.Fields{
		"entry": byLanguage(m, &m.Building.Entry, readEntry),
		"flags": byLanguage(m, &m.Building.Flags, (*lang.Language).ReadFlags),
		"build": func(n document.Node) error { return document.List(&m.project().Build, readBuildStep)(n) },
		"run":   func(n document.Node) error { return document.Parsed(&m.project().Run, lang.ParseRun)(n) },
		// These two are read last.
		"suite":     document.Keep(new(document.Node)),
		"libraries": document.Keep(new(document.Node)),
	}
}

func (m *manifest) project() *lang.Project {
	if m.Building.Project == nil {
		m.Building.Project = new(lang.Project)
	}
	return m.Building.Project
}

// byLanguage reads a mapping whose keys are the course's languages.
func byLanguage[T any](
	m *manifest, into *map[lang.ID]T, read func(*lang.Language, *T) document.Reader,
) document.Reader {
	return func(n document.Node) error {
		*into = map[lang.ID]T{}
		return n.EachPair(func(pair document.Pair) error {
			l, err := m.Course.Languages.Lookup(pair.Name)
			if err != nil {
				return pair.Key.Errorf("%w", err)
			}
			var value T
			err = read(l, &value)(pair.Value)
			(*into)[l.ID] = value
			return err
		})
	}
}

func readEntry(l *lang.Language, into *string) document.Reader {
	return func(n document.Node) error {
		name, err := n.Text()
		if err != nil {
			return err
		}
		*into = path.Clean(name)
		if !fs.ValidPath(*into) || (lang.Set{l}).ForFile(name) == nil {
			return n.Errorf("name a source file in the program's folder, like main%s", l.Extensions[0])
		}
		return nil
	}
}

func readBuildStep(into *lang.Command) document.Reader {
	return document.Parsed(into, lang.ParseBuildStep)
}

func (m *manifest) readHabits(n document.Node) error {
	const none = "none"
	err := document.Choice(&m.Building.Habits, lang.VisualStudio, none)(n)
	if m.Building.Habits == none {
		m.Building.Habits = ""
	}
	return err
}

func (m *manifest) checkBuilding(root document.Node) error {
	project := m.Building.Project
	switch {
	case project == nil:
		return nil
	case len(project.Build) == 0:
		return root.Errorf("run starts what build makes, and build is missing; add a line like: build: make")
	case len(project.Run) == 0:
		return root.Get("build").Errorf("run is missing, which says what to start; add a line like: run: ./main")
	case len(m.Building.Entry) > 0:
		return root.Get("entry").Errorf("entry has no effect beside build; remove one of the two")
	}
	return nil
}

// Complete adds to a submission all that the problem says of building it.
func (p *Problem) Complete(source lang.Source) lang.Source {
	source.AtTerminal = p.Traits.Setup.Prompts
	marker, marks := lang.Ability[lang.UncaughtMarker](source.Language)
	if marks && p.Traits.Setup.MayFail() && p.Building.Project == nil {
		source = marker.MarkUncaught(source)
	}
	if starter, ok := lang.Ability[lang.ProcessStarter](source.Language); ok && p.Processes && p.Building.Project == nil {
		source = starter.ForProcesses(source)
	}
	// What a trial run left must not pass for the answer.
	return p.Loader(nil).Complete(source.WithoutData(p.Traits.Setup.InputFile, p.Traits.Setup.OutputFile))
}

// WithTools is some languages with the tools that the problem's own build needs, and those of its further checks.
func (p *Problem) WithTools(languages ...*lang.Language) (set lang.Set) {
	for _, l := range languages {
		set = append(set, p.Building.Adapt(l))
	}
	return append(set, p.FurtherTools(languages...)...)
}

// skipsProject reports a solution that the problem's own build is not meant for:
// a single file, or a folder in a language that students may not use.
func (programs Programs) skipsProject(name string, source lang.Source) bool {
	if programs.problem.Building.Project == nil {
		return false
	}
	info, err := fs.Stat(programs.problem.Course.FS, name)
	_, notAllowed := programs.problem.Languages.Lookup(string(source.Language.ID))
	return err != nil || !info.IsDir() || notAllowed != nil
}
