package grade

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/fault"
	"gavel/internal/result"
)

// earlierGrading is what the last run into a folder gave.
type earlierGrading struct {
	results map[resultKey]result.Graded
	// records has each student's marks and comments. Of the results it has only the hashes of their sources.
	records map[string]result.Record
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

// readEarlier reads results.json, if it is there. To save memory, only the student named keeps the cases.
func (f folder) readEarlier(casesOf string) (earlierGrading, error) {
	earlier := earlierGrading{results: map[resultKey]result.Graded{}, records: map[string]result.Record{}}
	name := filepath.Join(f.out, resultsFile)
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return earlier, nil
	}
	if err != nil {
		return earlier, err
	}
	defer file.Close()
	class, err := readClass(file, func(r result.Graded) {
		if r.Student != casesOf {
			r.Cases = nil
		}
		r.Detail = nil
		r.Groups = nil
		r.Explanation = nil
		earlier.results[keyOf(&r)] = r
	})
	if err != nil {
		return earlier, fault.In(name).Errorf("cannot read it: %w; restore it, or move it away", err)
	}
	earlier.addRecords(class)
	return earlier, nil
}

func (e earlierGrading) addRecords(class result.Class) {
	for key, r := range e.results {
		record := e.records[key.student]
		record.Results = append(record.Results, result.Graded{Result: result.Result{Problem: r.Problem}, SourceHash: r.SourceHash})
		e.records[key.student] = record
	}
	for _, mark := range class.Marks {
		record := e.records[mark.Student]
		record.Marks = append(record.Marks, mark)
		e.records[mark.Student] = record
	}
	for _, comment := range class.Comments {
		record := e.records[comment.Student]
		record.Comments = append(record.Comments, comment)
		e.records[comment.Student] = record
	}
}

// readClass reads the marks and comments of a results.json, and gives its results to use one at a time.
func readClass(file io.Reader, use func(result.Graded)) (class result.Class, err error) {
	in := json.NewDecoder(file)
	if _, err := in.Token(); err != nil {
		return class, err
	}
	for err == nil && in.More() {
		var key json.Token
		if key, err = in.Token(); err != nil {
			break
		}
		switch key {
		case "results":
			err = eachResult(in, use)
		case "marks":
			err = in.Decode(&class.Marks)
		case "comments":
			err = in.Decode(&class.Comments)
		default:
			err = in.Decode(new(json.RawMessage))
		}
	}
	return class, err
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
