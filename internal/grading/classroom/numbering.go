package classroom

import "slices"

// FollowIDs keeps the numbers by which some ids name students, where those are the ones that an older gavel gave:
// Moodle's participant numbers, or Brightspace's ids with their mark. It reports whether the ids name anybody.
func (r *Roster) FollowIDs(ids []string) (nameAnybody bool) {
	r.hasFormerNumbers = true
	former, _ := r.Numbers(nil)
	r.hasFormerNumbers = false
	current, _ := r.Numbers(nil)
	byFormer, byCurrent := countAmong(former, ids), countAmong(current, ids)
	r.hasFormerNumbers = byFormer > byCurrent
	for i, number := range current {
		if r.Rows[i].IsTest && slices.Contains(ids, number) {
			r.Rows[i].IsTest = false
		}
	}
	return byFormer+byCurrent > 0
}

func (r *Roster) numberIn(c *IDColumn, row int) string {
	if r.hasFormerNumbers {
		return c.formerIDs[row]
	}
	return c.IDs[row]
}

// numbersLike numbers the rows as a graded class has them, whichever column its uploads matched.
func (r *Roster) numbersLike(students []string) ([]string, error) {
	r.FollowIDs(students)
	best, err := r.Numbers(nil)
	for _, matched := range r.Columns {
		numbers, otherErr := r.Numbers(matched)
		if otherErr == nil && countAmong(numbers, students) > countAmong(best, students) {
			best, err = numbers, nil
		}
	}
	return best, err
}

// countAmong counts the numbers that are among some ids.
func countAmong(numbers, ids []string) (count int) {
	isID := map[string]bool{}
	for _, id := range ids {
		isID[FoldID(id)] = id != ""
	}
	for _, number := range numbers {
		if isID[FoldID(number)] {
			count++
		}
	}
	return count
}
