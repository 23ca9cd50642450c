package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// Publishing prints what was sent, or would be, and who is held back.
func (t *Terminal) Publishing(p *result.Publishing) {
	for _, d := range p.Destinations {
		t.prose(bold, "%s", text.SafeLine(d.Address))
		t.deliveries(slices.Concat(d.With(result.Sent), d.With(result.ToSend)))
		t.reasons(yellow, "Held back", d.With(result.HeldBack))
		t.reasons(red, "FAILED", d.With(result.NotArrived))
		var counts []string
		for _, each := range []struct {
			outcome result.DeliveryOutcome
			words   string
		}{
			{result.Sent, "sent and read back"}, {result.ToSend, "to send"}, {result.NotArrived, "failed"},
			{result.HeldBack, "held back"}, {result.Unchanged, "up to date"}, {result.NothingToSend, "with nothing handed in"},
		} {
			if n := len(d.With(each.outcome)); n > 0 {
				counts = append(counts, fmt.Sprint(n, " ", each.words))
			}
		}
		t.prose(plain, "%s: %s", text.Count(len(d.Students), "student"), strings.Join(counts, ", "))
		for _, note := range d.Notes {
			t.prose(yellow, "%s", note)
		}
		t.line("")
	}
	if p.IsPreview && p.Count(result.ToSend) > 0 {
		t.prose(plain, "Nothing was sent. To send this, add --yes")
	}
}

func (t *Terminal) deliveries(all []result.Delivery) {
	if all == nil {
		return
	}
	spell := func(grade *float64) string {
		if grade == nil {
			return "none"
		}
		return strconv.FormatFloat(*grade, 'f', -1, 64)
	}
	var rows [][]cell
	for _, d := range all {
		row := []cell{{text: d.Student}, {}, {}, {text: strings.ReplaceAll(string(d.Outcome), "_", " ")}}
		if d.After != nil {
			row[1].text = spell(d.Before) + " -> " + spell(d.After)
		}
		if d.Feedback {
			row[2].text = "new"
		}
		rows = append(rows, row)
	}
	t.table([]column{{title: "Student", most: 32}, {title: "Grade"}, {title: "Feedback"}, {title: "Outcome"}}, rows)
}

// reasons names each reason once, with its students.
func (t *Terminal) reasons(as style, heading string, all []result.Delivery) {
	var reasons []string
	students := map[string][]string{}
	for _, d := range all {
		if students[d.Reason] == nil {
			reasons = append(reasons, d.Reason)
		}
		students[d.Reason] = append(students[d.Reason], d.Student)
	}
	for _, reason := range reasons {
		t.prose(as, "%s: %s: %s", heading, text.SafeLine(strings.Join(students[reason], ", ")), text.SafeLine(reason))
	}
}
