package intake

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/content"
	"gavel/internal/base/testenv"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course/submission"
	"gavel/internal/grading/classroom"
	"gavel/internal/lang"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

type files = map[string]string

// A folder is an output folder, across runs.
type folder struct {
	setting  Setting
	deadline Deadline
	memory   Memory
	// programs and uploads hold what the real one has on disk.
	programs map[string][]lang.File
	uploads  map[content.Digest]content.Source
}

var builtIn = lang.BuiltIn()

func newFolder(problems ...string) *folder {
	f := &folder{programs: map[string][]lang.File{}, uploads: map[content.Digest]content.Source{}}
	f.setting = Setting{
		OtherProblems: []string{"other"},
		Languages:     builtIn,
		Keep: func(hash string, files []lang.File) error {
			f.programs[hash] = files
			return nil
		},
	}
	f.grades(problems...)
	return f
}

func (f *folder) grades(problems ...string) {
	loader := submission.Loader{Known: builtIn, Allowed: builtIn, MaxFiles: 200, MaxSize: unit.MiB}
	f.setting.Problems = nil
	for _, id := range problems {
		f.setting.Problems = append(f.setting.Problems, Problem{ID: id, Loader: loader})
	}
}

func (f *folder) useRoster(csv string) {
	if csv == "" {
		return
	}
	dir := testenv.Must(os.MkdirTemp("", "roster"))
	defer os.RemoveAll(dir)
	name := filepath.Join(dir, "roster.csv")
	if err := os.WriteFile(name, []byte(csv), 0o600); err != nil {
		panic(err)
	}
	f.setting.Roster = testenv.Must(classroom.ReadRoster(name, ""))
}

// pack stands for zipping. download opens such an archive.
func pack(inside files) string { return string(testenv.Must(json.Marshal(inside))) }

// download lists files as classroom.Unpack does. A source such as "add=first" is for one problem.
func download(source string, texts files) *Download {
	var listed []classroom.File
	var add func(prefix string, texts files)
	add = func(prefix string, texts files) {
		for name, data := range texts {
			var inside files
			switch {
			case slices.ContainsFunc(strings.Split(name, "/"), text.IsClutter):
				listed = append(listed, classroom.File{Path: prefix + name, Skipped: "it is hidden"})
			case !classroom.IsArchive(name):
				listed = append(listed, classroom.File{Path: prefix + name, Data: content.Bytes([]byte(data))})
			case json.Unmarshal([]byte(data), &inside) == nil:
				add(prefix+name+"/", inside)
			default:
				listed = append(listed, classroom.File{Path: prefix + name, Trouble: "it is damaged"})
			}
		}
	}
	add("", texts)
	slices.SortFunc(listed, func(a, b classroom.File) int { return text.CompareNatural(a.Path, b.Path) })
	if problem, path, isBound := strings.Cut(source, "="); isBound {
		return NewDownload(Source{Path: path, Problem: problem}, listed)
	}
	return NewDownload(Source{Path: source}, listed)
}

// run sorts some downloads, and remembers the outcome through its JSON.
func (f *folder) run(downloads ...*Download) (*Outcome, error) {
	var earlier Memory
	if err := json.Unmarshal(testenv.Must(json.Marshal(f.memory)), &earlier); err != nil {
		return nil, err
	}
	for _, d := range earlier.Downloads {
		for _, file := range d.Files {
			file.Data = f.uploads[file.Stored()]
		}
	}
	outcome, err := Sort(f.setting, downloads, earlier)
	if err != nil {
		return nil, err
	}
	if err := outcome.AddWorksheet(f.setting, f.deadline); err != nil {
		return nil, err
	}
	f.memory = outcome.Memory
	for _, d := range downloads {
		for _, file := range d.Files {
			if file.Stored() != "" {
				f.uploads[file.Stored()] = file.Data
			}
		}
	}
	return outcome, nil
}

const held = "held"

// work maps STUDENT/PROBLEM to the names of the program's files, or to held.
func (f *folder) work(o *Outcome) map[string]string {
	work := map[string]string{}
	for _, s := range o.Students.Submissions() {
		var names []string
		for _, file := range f.programs[s.Work.Hash] {
			names = append(names, file.Name)
		}
		if names == nil {
			names = []string{held}
		}
		work[s.Student+"/"+s.Problem] = strings.Join(names, " ")
	}
	return work
}

func (f *folder) hasWork(t *testing.T, o *Outcome, want map[string]string) {
	t.Helper()
	if got := f.work(o); !maps.Equal(got, want) {
		t.Errorf("the work is %q\nwant %q\n%+v", got, want, o.Files)
	}
}

// textOf is the text of a student's program, or "".
func (f *folder) textOf(o *Outcome, student, problem string) (all string) {
	if work := o.Students.Work(student, problem); work != nil {
		for _, file := range f.programs[work.Hash] {
			all += file.Text
		}
	}
	return all
}

// attended lists the students of the items for attention.
func attended(o *Outcome) (students []string) {
	for _, item := range o.Attention {
		students = append(students, item.Student)
	}
	slices.Sort(students)
	return students
}
