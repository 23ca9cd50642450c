package classroom

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gavel/internal/base/testenv"
)

const (
	stockWorksheet = "ID,Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n" +
		"Teilnehmer/in7,Sample A,a@example.com,Keine Abgabe,,20.00,Ja,-,-\n" +
		"Teilnehmer/in8,Sample B,b@example.com,Keine Abgabe,,20.00,Ja,-,-\n"
	brightspaceExport = "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#02026000,A,Sample,#\n"
)

func TestStudentsOfExports(t *testing.T) {
	withIDNumber := strings.NewReplacer("Name,", "Name,ID-Nummer,", "A,", "A,20260001,", "B,", "B,,")
	for _, test := range []struct{ name, export, want string }{
		{"Moodle's emails", stockWorksheet, "a@example.com Sample A; b@example.com Sample B"},
		{"its ID numbers", withIDNumber.Replace(stockWorksheet), "20260001 Sample A; b@example.com Sample B"},
		{"a shared address", strings.Replace(stockWorksheet, "b@", "a@", 1), "7 Sample A; 8 Sample B"},
		{
			"a locked grade, under titles that gavel does not know",
			"Identificador,Nombre,Estado,Nota,Máxima,Cambiable,Entrega,Calificada\nParticipante7,Sample A,Sin,,20.00,No,-,-\n",
			"7 Sample A",
		},
		{"Brightspace's mark", brightspaceExport, "02026000 Sample A"},
		{
			"Canvas's names in two",
			"LastName,FirstName,ID,Week (8)\n    Points Possible,,,20\nA,Sample,7,\n,Sample,8,\n",
			"7 Sample A; 8 Sample",
		},
	} {
		if got := strings.Join(listed(t, saved(t, test.export), ""), "; "); got != test.want {
			t.Errorf("%s: got %q", test.name, got)
		}
	}
}

func TestFormerNumbersStayWhereTheyAreInUse(t *testing.T) {
	for _, test := range []struct{ export, ids, want string }{
		{stockWorksheet, "8", "7 8"},
		{stockWorksheet, "a@example.com b@example.com 8", "a@example.com b@example.com"},
		{stockWorksheet, "stranger", "a@example.com b@example.com"},
		{brightspaceExport, "#02026000", "#02026000"},
	} {
		r := testenv.Must(ReadRoster(saved(t, test.export), ""))
		r.FollowIDs(strings.Fields(test.ids))
		if got := strings.Join(testenv.Must(r.Numbers(nil)), " "); got != test.want {
			t.Errorf("after %s the numbers are %s", test.ids, got)
		}
	}
}

func TestCanvassTestStudent(t *testing.T) {
	r := testenv.Must(ReadRoster(saved(t, "Student,ID,SIS User ID,SIS Login ID,Week (8)\nPoints Possible,,,,20\n"+
		"\"Student, Test\",1,,,\nTestteilnehmer,2,,"+strings.Repeat("0a", 20)+",\n"+
		"\"Student, Test\",3,20260003,sample,\nSample D,4,,sample4,\n"), ""))
	var got []bool
	for _, row := range r.Rows {
		got = append(got, row.IsTest)
	}
	if !slices.Equal(got, []bool{true, true, false, false}) {
		t.Errorf("got %v", got)
	}
}

func TestNamesOfUploads(t *testing.T) {
	const uuid = "-9d8c7b6a-1234-4abc-8def-001122334455"
	for path, want := range map[string]string{
		"samplea_101_900_util" + uuid + ".py":        "101 util.py",
		"samplea_101_900_lab-2" + uuid + ".py":       "101 lab-2.py",
		"samplea_101_900_hw" + uuid + ".tar.gz/a.py": "101 hw.tar.gz/a.py",
		"samplea_101_900_Makefile" + uuid:            "101 Makefile",
		"Default group_assignsubmission_file/a.py":   "Default group a.py",
		"기본 모둠_assignsubmission_file_a_1.py":         "기본 모둠 a_1.py",
		"Team 1_5_assignsubmission_file/a.py":        "5 a.py",
	} {
		uploads, _, err := Recognise([]File{{Path: path}}, "", func(string) bool { return false })
		if err != nil || len(uploads) != 1 || uploads[0].ID+" "+uploads[0].Name != want {
			t.Errorf("%s: got %+v, %v", path, uploads, err)
		}
	}
}

func TestWorksheetsInAnyLanguage(t *testing.T) {
	const at = "2026-03-20 10:00"
	for name, test := range map[string]struct {
		statusTitle string
		statuses    []string
		reopened    Status
	}{
		"German":  {"Status", []string{"Abgegeben", "Entwurf (offen)", "Erneut geöffnet", "Keine"}, Reopened},
		"Chinese": {"状态", []string{"已提交", "草稿（未提交）", "重新开启", "没有"}, Reopened},
		"unknown": {"Tila", []string{"Palautettu", "Luonnos (kesken)", "Avattu", "Ei"}, UnknownStatus},
	} {
		sheet := "Tunnus,Nimi," + test.statusTitle + ",Alkaa,Erä,Loppu,Tiimi,Arvo,Max,Voi,Palautus,Teksti,Arvioitu\n"
		for i, status := range []string{test.statuses[0] + " - 2 t 5 m - OK", test.statuses[0], test.statuses[1],
			test.statuses[2], test.statuses[3]} {
			submitted := []string{at, at, at, at, "-"}[i]
			sheet += "Osa" + string(rune('1'+i)) + ",Sample," + status + ",," + at + ",,T,,20.00,K," + submitted + ",,-\n"
		}
		rows := testenv.Must(ReadRoster(saved(t, sheet), "")).Rows
		var got []Status
		for _, row := range rows {
			got = append(got, row.Submission.Status)
		}
		if !slices.Equal(got, []Status{Submitted, Submitted, Draft, test.reopened, NotSubmitted}) {
			t.Errorf("%s: the statuses are %v", name, got)
		}
		first := rows[0].Submission
		if !reflect.DeepEqual([]any{first.Due, first.Delay, rows[0].Group}, []any{at, []int{2, 5}, "T"}) {
			t.Errorf("%s: the first row has %+v in %q", name, first, rows[0].Group)
		}
	}
}

func TestExtensions(t *testing.T) {
	want := time.Date(2026, 12, 30, 23, 59, 0, 0, seoul)
	for _, remark := range []string{
		"Extension granted until: Wednesday, 30 December 2026, 11:59 PM",
		"Verlängert bis: Mittwoch, 30. Dezember 2026, 23:59",
		"수요일, 30 12월 2026, 11:59 PM 까지 연장",
		"延期:2026年12月30日 星期三 23:59",
	} {
		got, err := (&Submission{Extension: remark}).ExtendedUntil(seoul)
		if err != nil || !got.Start.Equal(want) {
			t.Errorf("%s: got %v, %v", remark, got.Start, err)
		}
	}
}

func TestRemarksOnLateness(t *testing.T) {
	for _, test := range []struct {
		numbers []int
		delay   time.Duration
		fits    bool
	}{
		{[]int{10, 1}, 10*time.Hour + time.Minute, true},
		{[]int{1}, 24*time.Hour + 20*time.Minute, true},
		{[]int{30}, 0, true},
		{[]int{1, 6}, 30 * time.Hour, true},
		{[]int{1, 6}, 16 * time.Hour, false},
		{[]int{10}, -4 * time.Hour, false},
	} {
		if got := (&Submission{Delay: test.numbers}).IsLateBy(test.delay); got != test.fits {
			t.Errorf("%v and %v: got %v", test.numbers, test.delay, got)
		}
	}
}
