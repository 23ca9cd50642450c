package grade

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// earlierGrading is what the last run into a folder gave. Its results lack their cases.
type earlierGrading struct {
	ruling.Snapshot
	records map[string]result.Record
	absent  absent
	ledger  ruling.Ledger
	// oldPaths is for upgradeWork.
	oldPaths map[string]bool
}

// absentFile holds an absent.
const absentFile = "absent.json"

// absent is what a folder remembers of the students and problems that an earlier grading had, and the last one lacked.
type absent struct {
	Students ruling.Vanished `json:"students"`
	// Results are kept for their floors, in case they come back.
	Results []result.Graded `json:"results"`
}

// hasMoreThan reports a mark, or a student's comments, of which the rows have nothing.
func (e earlierGrading) hasMoreThan(rows []result.MarkRow) bool {
	// A comment has no item.
	type subject struct{ student, item string }
	hasRow := map[subject]bool{}
	for _, row := range rows {
		hasRow[subject{student: row.Student, item: row.Item}] = true
	}
	for student, record := range e.records {
		isLost := func(m result.Mark) bool { return m.Points != nil && !hasRow[subject{student: student, item: m.Item}] }
		if slices.ContainsFunc(record.Marks, isLost) || record.Comments != nil && !hasRow[subject{student: student}] {
			return true
		}
	}
	return false
}

type resultKey struct {
	student string
	problem string
}

func keyOf(r *result.Graded) resultKey { return resultKey{student: r.Student, problem: r.Problem} }

// result is the zero result if the last grading had none.
func (e earlierGrading) result(student, problem string) result.Graded {
	if work := e.records[student].Results.Only(problem); work != nil {
		return work[0]
	}
	return result.Graded{}
}

// readEarlier reads results.json, if it is there. To save memory, only the student named keeps the cases.
func (f folder) readEarlier(ledger ruling.Ledger, casesOf string) (earlierGrading, error) {
	earlier := earlierGrading{records: map[string]result.Record{}, ledger: ledger}
	earlier.absent.Students = ruling.Vanished{}
	if f.out == "" {
		return earlier, nil
	}
	var class result.Class
	err := f.readKept(filepath.Join(f.out, resultsFile), func(file io.Reader) (err error) {
		class, err = readClass(file, func(r result.Graded) result.Graded {
			if r.Student != casesOf {
				r.Cases = nil
			}
			r.Detail, r.Groups, r.Explanation = nil, nil, nil
			return ruling.UpgradeResult(r)
		})
		return err
	})
	if err != nil {
		return earlier, err
	}
	earlier.oldPaths = oldPathsOf(class)
	earlier.Snapshot = ruling.Snapshot{Gavel: class.Gavel, Problems: class.Problems, Records: class.Records()}
	for _, record := range earlier.Records {
		earlier.records[record.Student] = record
	}
	return earlier, f.readState(absentFile, &earlier.absent)
}

// readClass reads what a results.json says of the scores. keep gives what is to be kept of each result.
func readClass(file io.Reader, keep func(result.Graded) result.Graded) (class result.Class, err error) {
	in := json.NewDecoder(file)
	if _, err := in.Token(); err != nil {
		return class, err
	}
	wanted := map[json.Token]any{
		"gavel":    &class.Gavel,
		"problems": &class.Problems,
		"changes":  &class.Changes,
		"files":    &class.Files,
		"marks":    &class.Marks,
		"comments": &class.Comments,
	}
	for err == nil && in.More() {
		var key json.Token
		if key, err = in.Token(); err != nil {
			break
		}
		if key == "results" {
			err = eachResult(in, func(r result.Graded) { class.Results = append(class.Results, keep(r)) })
		} else {
			err = in.Decode(cmp.Or[any](wanted[key], new(json.RawMessage)))
		}
	}
	if err == nil {
		_, err = in.Token()
	}
	if err == nil && !isWhole(class) {
		err = errors.New("some of its results are lost")
	}
	return class, err
}

// isWhole reports whether each student has a result for each problem.
func isWhole(class result.Class) bool {
	if len(class.Problems) == 0 || len(class.Results)%len(class.Problems) != 0 {
		return false
	}
	for i, r := range class.Results {
		place := i % len(class.Problems)
		if r.Problem != class.Problems[place] || r.Student != class.Results[i-place].Student {
			return false
		}
	}
	return true
}

// eachResult reads a list of results, from its opening bracket to its closing one.
func eachResult(in *json.Decoder, use func(result.Graded)) error {
	if _, err := in.Token(); err != nil {
		return err
	}
	for in.More() {
		var r result.Graded
		if err := in.Decode(&r); err != nil {
			return err
		}
		use(r)
	}
	_, err := in.Token()
	return err
}
