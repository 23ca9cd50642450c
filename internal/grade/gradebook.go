package grade

import (
	"io"

	"gavel/internal/classroom"
	"gavel/internal/content"
	"gavel/internal/result"
)

// fillIn is the gradebook with the totals of the students who have one.
func fillIn(gradebook *classroom.Gradebook, class *result.Class) content.Source {
	shares := map[string]float64{}
	for _, record := range class.Records() {
		if total := record.Total(); total.Status == result.Judged && total.Most > 0 {
			shares[record.Student] = float64(total.Points / total.Most)
		}
	}
	return func(w io.Writer) error { return gradebook.Write(w, shares) }
}

// draftGradebook puts the filled-in gradebook in the draft, if the roster is one.
func (f folder) draftGradebook(draft draftFolder, grading *result.Grading, from reports) error {
	gradebook := from.roster.gradebook
	if gradebook == nil {
		return nil
	}
	grading.Gradebook = string(gradebook.LMS) + ".csv"
	return draft.put(grading.Gradebook, fillIn(gradebook, grading.Class))
}
