package grade

import (
	"path/filepath"
	"reflect"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/grading/classroom"
)

func TestAnOlderFoldersGradesAreFoundInItsReports(t *testing.T) {
	results := func(score string) string {
		return `{"problems": ["add"], "results": [` +
			`{"student": "7", "problem": "add", "status": "judged", "max_score": 100, "final_score": ` + score + `},` +
			`{"student": "8", "problem": "add", "status": "missing", "max_score": 100}]}`
	}
	out := testenv.Write(t, t.TempDir(), map[string]string{
		// The first grading had no worksheet, so its grade reached nobody.
		"earlier/1/results.json": results("10"),
		"earlier/2/results.json": results("50"),
		"earlier/2/moodle.csv":   "",
		"results.json":           results("80"),
		"moodle.csv":             "",
		"sheet.csv": "Identifier,Full name,Email address,Grade,Maximum grade\n" +
			"Participant 7,Sample A,a@example.com,,20.00\nParticipant 8,Sample B,b@example.com,5.00,20.00\n",
	})
	sheet := testenv.Must(readRoster(filepath.Join(out, "sheet.csv"), "", nil, ""))
	got, err := folder{out: out, state: filepath.Join(out, stateDir)}.readWritten(sheet.gradebook)
	if want := (classroom.Written{"7": {10, 16}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
