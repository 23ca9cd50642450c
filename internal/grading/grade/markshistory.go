package grade

import (
	"slices"

	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// marksStateFile is in the folder's state, and holds a marksState.
const marksStateFile = "marks.json"

// marksState is what the folder remembers of the marking.
type marksState struct {
	Places []result.PlaceHistory `json:"places"`
	Shares ruling.Shares         `json:"shares"`
}

// review compares the sheets with their history, which it brings up to date.
func (m *marking) review(class *result.Class, earlier earlierGrading) map[string]ruling.MarksQuestion {
	history := earlier.upgradeHistory(m.state.Places)
	students := map[string]bool{}
	for _, r := range class.Results {
		students[r.Student] = true
	}
	isGraded := func(place result.MarkPlace) bool {
		hasItem := slices.ContainsFunc(m.Rubric, func(item result.RubricItem) bool { return item.Name == place.Item })
		hasProblem := place.Problem == "" || slices.Contains(class.Problems, place.Problem)
		return students[place.Student] && hasProblem && (place.Item == "" || hasItem)
	}
	review := ruling.MarksReview{History: history, Rows: m.Rows, Acceptances: m.Acceptances, IsGraded: isGraded}
	places, questions := review.Run()
	m.state.Places = places
	return questions
}

// nextState is what the folder is to remember, once applyTo has run.
func (m marking) nextState(class *result.Class, students intake.Students) marksState {
	return marksState{Places: m.state.Places, Shares: m.state.Shares.Deal(teamsOf(class, students), m.Sheets, m.Rows)}
}

// teamsOf joins the students who handed in any work together.
// Those who handed in nothing come last, so that the work to mark is dealt out evenly.
func teamsOf(class *result.Class, students intake.Students) [][]string {
	var teams, absent [][]string
	isPlaced := map[string]bool{}
	for _, row := range class.Rows() {
		var team []string
		for next := []string{row[0].Student}; len(next) > 0; next = next[1:] {
			if id := next[0]; !isPlaced[id] {
				isPlaced[id] = true
				team = append(team, id)
				next = append(next, partnersOf(id, class.Problems, students)...)
			}
		}
		switch {
		case team == nil:
		case slices.ContainsFunc(row, func(r result.Graded) bool { return r.Status != result.Missing }):
			teams = append(teams, team)
		default:
			absent = append(absent, team)
		}
	}
	return append(teams, absent...)
}

func partnersOf(student string, problems []string, students intake.Students) (partners []string) {
	for _, problem := range problems {
		if work := students.Work(student, problem); work != nil {
			partners = append(partners, work.Group...)
		}
	}
	return partners
}
