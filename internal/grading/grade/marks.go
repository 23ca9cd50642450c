package grade

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/ruling"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

// defaultSheet is in the output folder, and holds the marks unless the assignment names other sheets.
// It is not among the outputs, since people write in it.
const defaultSheet = "marks.csv"

// marking is what people have marked, and where. Shards store it.
type marking struct {
	Rubric      []result.RubricItem `json:"rubric,omitempty"`
	Standings   []ruling.Standing   `json:"standings,omitempty"`
	Acceptances []ruling.Acceptance `json:"acceptances,omitempty"`
	// Sheets holds paths, and Absent those of them at which there is no file yet.
	Sheets []string         `json:"sheets,omitempty"`
	Absent []string         `json:"absent,omitempty"`
	Rows   []result.MarkRow `json:"rows,omitempty"`
	// Unread has, by a sheet's path, the filled columns that gavel does not read.
	Unread map[string][]string `json:"unread,omitempty"`
	// isInFolder says that the one sheet is the output folder's own.
	isInFolder bool
	state      marksState
}

// readMarking reads the sheets that an assignment names.
func readMarking(a *Assignment, encoding text.Encoding) (m marking, err error) {
	for _, item := range a.Rubric {
		m.Rubric = append(m.Rubric, item.RubricItem)
	}
	for _, standing := range a.Standings {
		m.Standings = append(m.Standings, standing.Standing)
	}
	m.Acceptances = a.Acceptances
	for _, sheet := range a.Sheets {
		if err := m.addSheet(sheet, encoding); err != nil {
			return marking{}, err
		}
	}
	return m, nil
}

func (m *marking) addSheet(sheet string, encoding text.Encoding) error {
	m.Sheets = append(m.Sheets, sheet)
	if _, err := os.Stat(sheet); errors.Is(err, fs.ErrNotExist) {
		m.Absent = append(m.Absent, sheet)
		return nil
	}
	marks, err := classroom.ReadMarks(sheet, encoding)
	m.Rows = append(m.Rows, marks.Rows...)
	if marks.Unread != nil {
		if m.Unread == nil {
			m.Unread = map[string][]string{}
		}
		m.Unread[sheet] = marks.Unread
	}
	return err
}

// withFolder reads what the output folder remembers, and its own sheet if no other is named.
func (m marking) withFolder(f folder, encoding text.Encoding) (marking, error) {
	if err := f.readState(marksStateFile, &m.state); err != nil || m.Sheets != nil || f.out == "" {
		return m, err
	}
	m.isInFolder = true
	err := m.addSheet(filepath.Join(f.out, defaultSheet), encoding)
	return m, err
}

// warnings has one for each column that is not read.
func (m marking) warnings() (warnings []string) {
	for _, sheet := range m.Sheets {
		for _, column := range m.Unread[sheet] {
			warnings = append(warnings, fmt.Sprintf("%s: gavel does not read column %s, and the marking page "+
				"does not save it; if it is for the students, put it under the title Comment", sheet, column))
		}
	}
	return warnings
}

// checked refuses a row that does not fit the class, and spells the others as the class does.
func (m marking) checked(students, problems []string) (marking, error) {
	scheme := ruling.Scheme{Rubric: m.Rubric, Problems: problems, Students: students, FoldID: classroom.FoldID}
	var err error
	m.Rows, err = scheme.CheckRows(m.Rows)
	return m, err
}

// digest names the marks, wherever their sheets lie.
func (m marking) digest() content.Digest {
	rows := slices.Clone(m.Rows)
	for i := range rows {
		rows[i].At = fault.Position{}
	}
	return content.Key(rows)
}

// checkNoneLost refuses to go on where a sheet has gone, as it has after a slip in its path, and marks with it.
// It takes checked rows.
func (m marking) checkNoneLost(earlier earlierGrading) error {
	if m.Absent == nil || !earlier.hasMoreThan(m.Rows) {
		return nil
	}
	return fault.In(m.Absent[0]).Errorf("there is no such file, and the last grading had marks that no sheet has now; " +
		"put the sheet back, or correct marks: in the assignment file. To start again, leave only its row of titles")
}

// applyTo puts the marks in a class, and brings their history up to date.
// It returns the rows, each with the source that it was made on.
func (m *marking) applyTo(class *result.Class, earlier earlierGrading) (dated []result.MarkRow) {
	questions := m.review(class, earlier)
	rowsOf := map[string][]result.MarkRow{}
	for _, row := range m.Rows {
		if row.IsBlank() {
			dated = append(dated, row)
		} else {
			rowsOf[row.Student] = append(rowsOf[row.Student], row)
		}
	}
	class.Warnings = append(class.Warnings, m.warnings()...)
	class.Rubric = m.Rubric
	class.Marks = []result.Mark{}
	for _, results := range class.Rows() {
		student := results[0].Student
		own := ruling.Marking{
			Rubric:    m.Rubric,
			Rows:      rowsOf[student],
			Standings: m.Standings,
			Earlier:   earlier.records[student],
			Ledger:    earlier.ledger,
		}
		record, rows := own.Apply(results)
		record = questions[student].Hold(record)
		class.Attention = append(class.Attention, questions[student].Attention(m.Sheets)...)
		class.Marks = append(class.Marks, record.Marks...)
		class.Comments = append(class.Comments, record.Comments...)
		class.Attention = append(class.Attention, ruling.OutdatedMarks(record)...)
		dated = append(dated, rows...)
	}
	return dated
}

// startSheets writes a blank sheet at each path that has no file. It returns those that it wrote.
func (m marking) startSheets(class *result.Class) (started []string, err error) {
	if m.Rubric == nil {
		return nil, nil
	}
	var rows []report.BlankRow
	for _, results := range class.Rows() {
		for _, item := range m.Rubric {
			rows = append(rows, report.BlankRow{
				Student: results[0].Student,
				Name:    results[0].Name,
				Item:    item.Name,
				Source:  ruling.VersionOf(results, item.Problem),
			})
		}
	}
	for _, sheet := range m.Absent {
		// Judging takes long, and somebody may have saved the sheet meanwhile.
		if _, err := os.Lstat(sheet); err == nil {
			continue
		}
		if err := content.Source(report.BlankSheet(sheet, rows)).Save(sheet); err != nil {
			return started, fault.In(sheet).Errorf("cannot write a blank sheet of marks: %w; correct marks:", err)
		}
		started = append(started, sheet)
	}
	return started, nil
}
