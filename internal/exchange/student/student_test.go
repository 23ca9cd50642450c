package student

import (
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/lang"
)

func TestStarterFile(t *testing.T) {
	start := lang.File{Name: "grader.py", Text: "print(1)"}
	library := lang.File{Name: "lib.py", Text: "def f(): pass"}
	tests := []struct {
		staff       lang.File
		entry, want string
	}{
		{staff: library, want: "main.py"},
		{staff: start, want: "README.md"},
		{staff: start, entry: "grader.py", want: "README.md"},
		{staff: start, entry: "app.py", want: "app.py"},
	}
	python := testenv.Must(lang.BuiltIn().Lookup("python"))
	for _, test := range tests {
		p := &course.Problem{}
		p.Course = &course.Course{}
		p.Supplied = map[lang.ID][]lang.File{python.ID: {test.staff}}
		p.Building.Entry = map[lang.ID]string{python.ID: test.entry}
		if got, _ := starterFile(p, python, ""); got != test.want {
			t.Errorf("with %s and the entry %q, want %s, got %s", test.staff.Name, test.entry, test.want, got)
		}
	}
}
