package course

import (
	"path"

	"gavel/internal/base/unit"
	"gavel/internal/course/document"
	"gavel/internal/report/result"
)

// Topics says what each case is about, by its name. The about in NAME.yaml wins over that of an entry under tests.
func (folder CaseFolder) Topics() (map[string]result.Topic, error) {
	topics := map[string]result.Topic{}
	files, err := folder.Files()
	if err != nil {
		return nil, err
	}
	if folder.problem.Traits.ListsTests {
		cases, err := folder.Pair(files)
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			topics[c.Name] = result.Topic{IsUnitTest: true}
		}
	}
	for _, test := range folder.problem.Tests {
		topic := result.Topic{About: test.About, Drawn: test.Recipe.Words()}
		for _, name := range test.Names {
			topics[name] = topic
		}
	}
	for _, file := range files {
		if name, slot, _ := SplitCaseFile(file); slot.Role == Settings {
			topic := topics[name]
			if err := folder.readAbout(path.Join(folder.Dir(), file), &topic.About); err != nil {
				return nil, err
			}
			topics[name] = topic
		}
	}
	return topics, nil
}

// readAbout passes over a file that is no mapping, since it may be another system's.
func (folder CaseFolder) readAbout(file string, into *string) error {
	data, err := folder.Read(file).ReadAll()
	root, _ := document.Parse(folder.problem.Course.Show(file), data, unit.MiB)
	if about := root.Get("about"); err == nil && about.Present() {
		return document.Text(into)(about)
	}
	return err
}
