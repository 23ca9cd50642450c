package grade

import (
	"gavel/internal/base/content"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/report/result"
)

// writtenFile has the grades that gavel has put in moodle.csv, to tell them from those that people set in Moodle.
const writtenFile = "written-grades.json"

func gradebookFile(lms classroom.LMS) string { return string(lms) + ".csv" }

// draftGradebook puts the filled-in gradebook in the draft, if the roster is one.
func (f folder) draftGradebook(draft draftFolder, grading *result.Grading, from reports) (err error) {
	grading.LMS = string(lmsOf(from.memory.Students))
	gradebook := from.roster.gradebook
	if gradebook == nil {
		return nil
	}
	grades := gradesOf(grading.Class)
	grades.Replace = from.roster.replace
	if grades.Written, err = f.readWritten(gradebook); err != nil {
		return err
	}
	filled, err := gradebook.Fill(grades)
	if err != nil {
		return err
	}
	if filled.Written != nil {
		from.state[writtenFile] = filled.Written
	}
	grading.Class.Warnings = append(grading.Class.Warnings, filled.Warnings...)
	grading.Gradebook = gradebookFile(gradebook.LMS)
	return draft.put(grading.Gradebook, content.Bytes(filled.Data))
}

// gradesOf has the totals of the students who have one.
func gradesOf(class *result.Class) classroom.Grades {
	grades := classroom.Grades{Shares: map[string]float64{}}
	for _, record := range class.Records() {
		grades.Students = append(grades.Students, record.Student)
		if total := record.Total(); total.Status == result.Judged && total.Most > 0 {
			grades.Shares[record.Student] = float64(total.Points / total.Most)
		}
	}
	return grades
}

// lmsOf is the system that a class's work came through, or "".
func lmsOf(students intake.Students) classroom.LMS {
	for _, id := range students.IDs() {
		if lms := classroom.LMSOf(students[id].Feedback); lms != "" {
			return lms
		}
	}
	return ""
}

// readWritten finds the grades that gavel has written for Moodle.
func (f folder) readWritten(gradebook *classroom.Gradebook) (written classroom.Written, err error) {
	if gradebook.LMS != classroom.Moodle {
		return classroom.Written{}, nil
	}
	if err := f.readState(writtenFile, &written); err != nil || written != nil {
		return written, err
	}
	return f.upgradeWritten(gradebook)
}
