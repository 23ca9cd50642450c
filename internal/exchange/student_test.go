package exchange

import (
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/language"
)

func TestStarterFile(t *testing.T) {
	start := language.File{Name: "grader.py", Text: "print(1)"}
	library := language.File{Name: "lib.py", Text: "def f(): pass"}
	tests := []struct {
		staff       language.File
		entry, want string
	}{
		{staff: library, want: "main.py"},
		{staff: start, want: "README.md"},
		{staff: start, entry: "grader.py", want: "README.md"},
		{staff: start, entry: "app.py", want: "app.py"},
	}
	python := testenv.Must(language.BuiltIn().Lookup("python"))
	for _, test := range tests {
		p := &course.Problem{}
		p.Course = &course.Course{}
		p.Supplied = map[language.ID][]language.File{python.ID: {test.staff}}
		p.Building.Entry = map[language.ID]string{python.ID: test.entry}
		if got, _ := starterFile(p, python, ""); got != test.want {
			t.Errorf("with %s and the entry %q, want %s, got %s", test.staff.Name, test.entry, test.want, got)
		}
	}
}
