package report

import (
	"fmt"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// measures shows how large the cases get, and what a program that solves nothing would pass.
func (t *Terminal) measures(m *result.Measures, cases int) {
	if m == nil {
		return
	}
	t.sizes(m.Sizes)
	if m.Constant == nil {
		return
	}
	sentence := fmt.Sprintf("The best constant output passes %d of %s (%.0f%%)",
		m.Constant.Cases, text.Count(cases, "case"), 100*m.Constant.Share)
	if m.Empty != nil {
		sentence += fmt.Sprintf(", and an empty one %d (%.0f%%)", m.Empty.Cases, 100*m.Empty.Share)
	}
	t.line("")
	t.prose(plain, "%s.", sentence)
}

func (t *Terminal) sizes(sizes []result.SizeReach) {
	if len(sizes) == 0 {
		return
	}
	columns := []column{
		{title: "Size", most: 26},
		{title: "Largest", number: true},
		{title: "Reachable", number: true},
		{title: "Bound", number: true},
	}
	var rows [][]cell
	for _, size := range sizes {
		largest := cell{text: fmt.Sprint(size.Largest)}
		if !size.Reached {
			largest.style = red
		}
		rows = append(rows, []cell{
			{text: size.Name},
			largest,
			{text: fmt.Sprint(size.Reachable)},
			{text: fmt.Sprint(size.Bound)},
		})
	}
	t.line("")
	t.table(columns, rows)
}
