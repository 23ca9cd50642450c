package classroom

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

func fill(t *testing.T, export, column string, grades Grades) Filled {
	t.Helper()
	book, err := testenv.Must(ReadRoster(saved(t, export), "")).Gradebook(column)
	if book == nil {
		t.Fatalf("there is no gradebook: %v", err)
	}
	grades.Students = slices.Collect(maps.Keys(grades.Shares))
	return testenv.Must(book.Fill(grades))
}

func TestGradebooks(t *testing.T) {
	const germanTitles = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Kommentar\n"
	const germanUpload = "ID,Bewertung,Bewertet\nTeilnehmer/in101,10.00,2099-12-31 00:00\n"
	tests := []struct{ name, export, column, want string }{
		{
			name: "Canvas keeps only the identities and one assignment",
			export: "Student,ID,SIS User ID,Section,Notes,Old (7),Week (8),Final Score\n,,,,,Manual Posting,,\n" +
				"    Points Possible,,,,,5.00,20.00,(read only)\n" +
				"Sample A,1,101,S,n,4.00,,80\nSample B,2,102,S,,3.00,9.00,60\n",
			column: "week",
			want: "Student,ID,SIS User ID,Section,Week (8)\n,,,,\n" +
				"\"    Points Possible\",,,,20.00\nSample A,1,101,S,10.00\nSample B,2,102,S,9.00\n",
		},
		{
			name:   "an excused student, and columns in another order",
			export: "ID,Student,Week (8)\n,Points Possible,20\n101,Sample A,EX\n",
			want:   "ID,Student,Week (8)\n,Points Possible,20\n101,Sample A,EX\n",
		},
		{
			name:   "Canvas in another language",
			export: "Student;ID;Woche (8)\nMögliche Punkte;;20,00\nSample A;101;\n",
			want:   "Student;ID;Woche (8)\nMögliche Punkte;;20,00\nSample A;101;10,00\n",
		},
		{
			name:   "Moodle in German, with a whole maximum",
			export: germanTitles + `Teilnehmer/in101,Sample A,Abgegeben,,20,Ja,"Freitag, 20. März 2026, 23:10",-,gut`,
			want:   germanUpload,
		},
		{
			name:   "Moodle gets commas and points, which its form expects",
			export: strings.ReplaceAll(germanTitles, ",", ";") + "Teilnehmer/in101;Sample A;Keine;;20,00;Ja;-;-;",
			want:   germanUpload,
		},
		{
			name:   "Moodle for an assignment that takes no uploads",
			export: "ID,Name,Status,Bewertung,Bestwertung,Änderbar,Bewertet\nTeilnehmer/in101,Sample A,,,20.00,Ja,-",
			want:   germanUpload,
		},
		{
			name: "Blackboard passes over calculated columns, and the students without a grade",
			export: "Last Name\tUsername\tStudent ID\tTotal [Total Pts: up to 20 Score] |5\t" +
				"Week [2] [Total Pts: 20 Score] |77\tFeedback to Learner\n" +
				"=Sample\tsamplea\t101\t\tNeeds Grading\tx\nSample\tsampleb\t102\t\t9.00\t\n",
			want: `"Last Name","Username","Student ID","Week [2] [Total Pts: 20 Score] |77"` + "\n" +
				`"'=Sample","samplea","101","10.00"` + "\n",
		},
		{
			name:   "Blackboard in another language, with a thousand points",
			export: "Apellidos,Usuario,Vieja [Puntos: 5 Nota] |6,Semana [Puntos: 1.000 Nota] |7\nA,101,,\nB,102,,\n",
			column: "Semana",
			want:   `"Apellidos","Usuario","Semana [Puntos: 1.000 Nota] |7"` + "\n" + `"A","101","500.00"` + "\n",
		},
		{
			name:   "Blackboard with its columns moved and padded",
			export: "Week [Total Pts: 20 Score] |77, Username\n, 101\n",
			want:   `"Username","Week [Total Pts: 20 Score] |77"` + "\n" + `"101","10.00"` + "\n",
		},
		{
			name: "Brightspace keeps its keys and one item",
			export: "Username,OrgDefinedId,Last Name,Old Points Grade <Numeric MaxPoints:5>," +
				"Week Points Grade <Numeric MaxPoints:20 Weight:10 Category:Labs>,End-of-Line Indicator\n" +
				"#samplea,#101,A,4,,#\n#sampleb,#102,B,4,9,#\n",
			column: "week",
			want: "OrgDefinedId,Username,Week Points Grade <Numeric MaxPoints:20 Weight:10 Category:Labs>," +
				"End-of-Line Indicator\n#101,#samplea,10.00,#\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := fill(t, test.export, test.column, Grades{Shares: map[string]float64{"101": 0.5}})
			if string(got.Data) != byteOrderMark+test.want {
				t.Errorf("got\n%s", got.Data)
			}
		})
	}
}

func TestAGradebookThatCannotBeWrittenSaysWhy(t *testing.T) {
	for _, test := range []struct{ export, want string }{
		{"Student,ID,Week (8)\nSample A,101,\n", "Points Possible"},
		{"Identifier,Full name,Grade,Scale,Changeable\nParticipant 7,Sample A,,No Yes,Yes\n", "scale"},
		{"Identifier,Full name,Grade,Maximum grade\nParticipant 7,Sample A,,NaN\n", "no maximum"},
		{"Username,Week [Total Pts: 20 Percentage] |77\nsamplea,\n", "show it as Score"},
		{"Username,Total [Total Pts: up to 20 Score] |77\nsamplea,\n", "no column of points"},
		{"Username,One [Total Pts: 5 Score] |7,Two [Total Pts: 5 Score] |8\nsamplea,,\n", "--column"},
		{"OrgDefinedId,Username,End-of-Line Indicator\n101,samplea,#\n", "Points grade"},
		{"First name,ID number,Course total (Real)\nSample,101,-\n", "grading worksheet"},
	} {
		_, err := testenv.Must(ReadRoster(saved(t, test.export), "")).Gradebook("")
		if refusal, ok := errors.AsType[*NotWritable](err); !ok || !strings.Contains(refusal.Reason, test.want) {
			t.Errorf("%q: got %v", test.export, err)
		}
	}
	plain := "ID,Name,Year,Grade,Section,Room\ns1,Sample A,2026,1,A,B\ns2,Sample B,2026,1,A,B\n"
	if book, err := testenv.Must(ReadRoster(saved(t, plain), "")).Gradebook(""); book != nil || err != nil {
		t.Errorf("a plain list is taken for a gradebook: %v", err)
	}
}

func TestBrightspaceWarnsOfABonus(t *testing.T) {
	export := "Username,Week Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n#samplea,,#\n"
	got := fill(t, export, "", Grades{Shares: map[string]float64{"samplea": 1.1}})
	if len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "Can Exceed set: samplea (22)") {
		t.Errorf("got %q", got.Warnings)
	}
}

func TestWhatGoesToMoodle(t *testing.T) {
	const titles = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed," +
		"Last modified (submission),Last modified (grade),Feedback comments\nParticipant 7,Sample A,No submission,"
	const none = -1
	tests := []struct {
		name, cells    string
		total, replace float64
		written        []float64
		// uploads is the grade in moodle.csv, and remembers what is written afterwards.
		uploads, warns string
		remembers      []float64
	}{
		{name: "a first grade", cells: ",100.00,Yes,-,-,", total: 50, uploads: "50.00", remembers: []float64{50}},
		{
			name: "an appeal", cells: "50.00,100.00,Yes,-,-,", total: 80, written: []float64{50},
			uploads: "80.00", remembers: []float64{50, 80},
		},
		{
			name: "a grade that has arrived", cells: "80.00,100.00,Yes,-,-,", total: 80, written: []float64{50, 80},
			remembers: []float64{80},
		},
		{
			name: "an appeal taken back, with an old worksheet", cells: "50.00,100.00,Yes,-,-,", total: 50,
			written: []float64{50, 80}, uploads: "50.00", remembers: []float64{50, 80, 50},
		},
		{
			name: "a course that shows no decimals", cells: "13,100,Yes,-,-,", total: 20, written: []float64{12.5},
			uploads: "20.00", remembers: []float64{12.5, 20},
		},
		{
			name: "a grade by hand", cells: "50.25,100.00,Yes,-,-,", total: 80, written: []float64{50},
			warns: `7 has 50.25 (gavel has 80)`, remembers: []float64{50},
		},
		{name: "one that agrees stays the person's", cells: "80.00,100.00,Yes,-,-,", total: 80},
		{name: "one for missing work", cells: "10.00,100.00,Yes,-,-,", total: none, warns: "(gavel has none)"},
		{
			name: "one to replace", cells: "70.00,100.00,Yes,-,-,", total: 80, replace: 70,
			uploads: "80.00", remembers: []float64{80},
		},
		{name: "another since", cells: "75.00,100.00,Yes,-,-,", total: 80, replace: 70, warns: "grade: 75}"},
		{
			name: "a comment", cells: ",100.00,Yes,-,-,Seen", total: 50,
			uploads: "50.00", warns: "keeps the comments", remembers: []float64{50},
		},
		{name: "a locked grade", cells: ",100.00,No,-,-,", total: 50, warns: "7 (50), since Moodle's is locked"},
		{name: "a bonus", cells: ",100.00,Yes,-,-,", total: 110, warns: "7 (110), since Moodle skips"},
		{
			name: "a total that has gone", cells: "50.00,100.00,Yes,-,-,", total: none, written: []float64{50},
			warns: "still has an earlier grade", remembers: []float64{50},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			grades := Grades{Written: Written{"7": test.written}, Replace: []Replacement{{"7", test.replace}}}
			if test.total != none {
				grades.Shares = map[string]float64{"7": test.total / 100}
			}
			got := fill(t, titles+test.cells, "", grades)
			want := byteOrderMark + "Identifier,Grade,Last modified (grade)\n"
			if test.uploads != "" {
				want += "Participant 7," + test.uploads + ",2099-12-31 00:00\n"
			}
			if string(got.Data) != want || !slices.Equal(got.Written["7"], test.remembers) {
				t.Errorf("it remembers %v, and uploads\n%s", got.Written, got.Data)
			}
			said := strings.Join(got.Warnings, "\n")
			if !strings.Contains(said, test.warns) || test.warns == "" && said != "" {
				t.Errorf("it warns %q", said)
			}
		})
	}
}
