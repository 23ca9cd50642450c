package intake

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

const canvasExport = "Student,ID,SIS User ID,Week (1)\nPoints Possible,,,10\nSample A,101,s1,\nSample B,102,s2,\n"

func TestWhoseFile(t *testing.T) {
	tests := []struct {
		name   string
		roster string
		rules  Rules
		paths  []string
		// judged and held list the students with such work, and attended those with an item.
		judged, held, attended []string
	}{
		{
			name: "a team's number is no problem", paths: []string{"team1/1.py", "team_2/1.py"},
			judged: []string{"team1", "team_2"},
		},
		{name: "students named like problems", paths: []string{"1/1.py", "3/1.py"}, judged: []string{"1", "3"}},
		{
			name: "a folder for each problem", paths: []string{"1/101.py", "1/102/main.py"},
			judged: []string{"101", "102"},
		},
		{
			name:   "a quiz",
			paths:  []string{"sample_a101_question_777_5001_1.py", "sample_b102_question_777_5002_1.py"},
			judged: []string{"101", "102"},
		},
		{
			name: "a quiz, and a name that ends in a digit", roster: canvasExport,
			paths: []string{"sample_a7101_question_777_5001_1.py"}, judged: []string{"s1"},
		},
		{name: "a group with a number", paths: []string{"team_1_101_5001_1.py"}, judged: []string{"101"}},
		{
			name: "a file that starts with a number", paths: []string{"samplea_101_5001_1_main.py"},
			judged: []string{"101"},
		},
		{
			name: "a group that nobody has listed", roster: canvasExport,
			paths: []string{"team_1_101_5001_1.py"}, judged: []string{"s1"}, attended: []string{"s1"},
		},
		{
			name:   "a listed group",
			roster: canvasExport,
			rules:  Rules{Groups: map[string][]string{"Team 1": {"s1", "s2"}}},
			paths:  []string{"team_1_101_5001_1.py"}, judged: []string{"s1", "s2"},
		},
		{
			name:   "a roster's group, whose id is also a student's",
			roster: "ID,Name,Group\n7,Sample A,Red\n8,Sample B,Blue\n9,Sample C,Blue\n",
			paths:  []string{"Blue_7_assignsubmission_file/1.py"}, judged: []string{"8", "9"},
		},
		{
			name: "an LMS's id that happens to be a student's", roster: "ID,Name\n7,Sample A\n8,Sample B\n",
			paths:  []string{"Red_7_assignsubmission_file/1.py", "Sample B_50_assignsubmission_file/1.py"},
			judged: []string{"8"}, held: []string{"7", "7?"}, attended: []string{"7?"},
		},
		{
			name: "two uploads under one name", roster: "ID,Name\n20260001,Sample A\n",
			paths: []string{"Sample A_7_assignsubmission_file/1.py", "Sample A_8_assignsubmission_file/1.py"},
			held:  []string{"20260001", "7", "8"}, attended: []string{"7", "8"},
		},
		{
			name: "an alias settles them", roster: "ID,Name\n20260001,Sample A\n20260002,Sample A\n",
			rules:  Rules{Aliases: map[string]string{"7": "20260002", "8": "20260001"}},
			paths:  []string{"Sample A_7_assignsubmission_file/1.py", "Sample A_8_assignsubmission_file/1.py"},
			judged: []string{"20260001", "20260002"},
		},
		{
			name:   "the column that the uploads match",
			roster: "Number,ID,Name\n17,20260001,Sample A\n3,20260002,Sample B\n",
			paths:  []string{"20260001/1.py"}, judged: []string{"20260001"},
		},
		{
			name: "a column with an unknown title", roster: "Matrikel,Name\n4711,Sample A\n4712,Sample B\n",
			paths: []string{"4711/1.py"}, judged: []string{"4711"},
		},
		{
			name:   "an LMS's ids are not the rows' numbers",
			roster: "Number,ID,Name\n1,20260001,Sample A\n2,20260002,Sample B\n",
			paths:  []string{"bsample_1_5001_1.py"}, judged: []string{"20260002"},
		},
		{
			name: "a number among other words", roster: "ID,Name\n20260001,Sample A\n",
			paths: []string{"sample20260001/1.py"}, judged: []string{"20260001"},
		},
		{
			name: "a stranger", roster: canvasExport,
			paths: []string{"s1/1.py", "guest/1.py"}, judged: []string{"guest", "s1"}, attended: []string{"guest"},
		},
		{
			name: "a username that ends in another", roster: "Username\nsample\na_sample\n",
			paths: []string{"HW1_a_sample_attempt_2026-03-02-09-00-00_1.py"}, judged: []string{"a_sample"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFolder("1", "2")
			f.setting.Rules = test.rules
			f.useRoster(test.roster)
			class := files{}
			for _, path := range test.paths {
				class[path] = script
			}
			outcome := testenv.Must(f.run(download("class", class)))
			var judged, held []string
			for _, s := range outcome.Students.Submissions() {
				if s.Problem == "1" && s.Work.Hash != "" {
					judged = append(judged, s.Student)
				} else if s.Problem == "1" {
					held = append(held, s.Student)
				}
			}
			slices.Sort(held)
			hasWork := slices.Equal(judged, test.judged) && slices.Equal(held, test.held)
			if !hasWork || !slices.Equal(attended(outcome), test.attended) {
				t.Errorf("judged %q, held %q, and %+v", judged, held, outcome.Attention)
			}
		})
	}
}

func TestADownloadThatIsNotUnderstoodStops(t *testing.T) {
	tests := []struct {
		name   string
		roster string
		// path is that of student i's file.
		path string
		want string
	}{
		{name: "another class", roster: canvasExport, path: "90%d/add.py", want: "5 of its 5 students match no row"},
		{
			name: "a folder too high", path: "section/10%d/add.py",
			want: "only 1 student (section), with 5 separate programs",
		},
		{name: "one id for all", path: "sample%dx_777_5001_add.py", want: "the id 777 under many names"},
		{name: "nobody", path: "%d.md", want: "no student's work"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFolder("add")
			f.useRoster(test.roster)
			class := files{}
			for i := range 5 {
				class[fmt.Sprintf(test.path, i)] = script
			}
			if _, err := f.run(download("class", class)); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestFeedbackDoesNotGoToWhoeverUploadedAnothersFile(t *testing.T) {
	f := newFolder("add", "mul")
	f.setting.Rules.Files = []FileRule{{File: "b_102_5003_mul.py", Student: "101"}}
	class := files{"a_101_5001_add.py": script, "b_102_5002_add.py": script, "b_102_5003_mul.py": script}
	student := testenv.Must(f.run(download("class", class))).Students["101"]
	if student.Feedback != "a_101_5001_feedback.html" || student.Name != "a" {
		t.Errorf("got %+v", student)
	}
}
