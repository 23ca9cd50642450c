package ruling

import (
	"slices"

	"gavel/internal/report/result"
)

// Shares splits a class between the sheets of marks.
type Shares struct {
	Sheets int `json:"sheets"`
	// SheetOf has each student's sheet, by its place in the list of sheets.
	SheetOf map[string]int `json:"sheet_of,omitempty"`
}

// Deal gives each team to one sheet. A team keeps its sheet for as long as there are as many sheets,
// so that a late student moves nobody. A new team goes to the sheet that has marked it, or else to the emptiest.
func (s Shares) Deal(teams [][]string, sheets []string, rows []result.MarkRow) Shares {
	dealt := Shares{Sheets: len(sheets), SheetOf: map[string]int{}}
	if len(sheets) < 2 {
		return dealt
	}
	known := map[string]int{}
	for _, row := range rows {
		if row.Points != nil {
			known[row.Student] = max(0, slices.Index(sheets, row.At.File))
		}
	}
	for student, sheet := range s.SheetOf {
		if s.Sheets == len(sheets) && sheet >= 0 && sheet < len(sheets) {
			known[student] = sheet
		}
	}
	loads := make([]int, len(sheets))
	give := func(team []string, sheet int) {
		loads[sheet]++
		for _, student := range team {
			dealt.SheetOf[student] = sheet
		}
	}
	var waiting [][]string
	for _, team := range teams {
		if i := slices.IndexFunc(team, func(id string) bool { _, has := known[id]; return has }); i >= 0 {
			give(team, known[team[i]])
		} else {
			waiting = append(waiting, team)
		}
	}
	for _, team := range waiting {
		give(team, slices.Index(loads, slices.Min(loads)))
	}
	return dealt
}
