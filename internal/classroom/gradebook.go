package classroom

import (
	"encoding/csv"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/text"
)

// Gradebook is the column of an LMS's export that the grades go into.
type Gradebook struct {
	// LMS is "canvas" or "moodle".
	LMS    string
	roster *Roster
	column int
	// most is the column's maximum, as it is spelt.
	most string
}

var canvasAssignment = regexp.MustCompile(` \(\d+\)$`)

// Gradebook finds the column named, or the only one there is. It returns nil for a plain list of students.
func (r *Roster) Gradebook(name string) (*Gradebook, error) {
	s := r.sheet
	switch {
	case r.maxColumn >= 0:
		return &Gradebook{"moodle", r, r.maxColumn - 1, s.cell(r.Students[0].row, r.maxColumn)}, nil
	case r.pointsRow < 0 && name != "":
		return nil, s.at(s.header).Errorf("a column is named, but this is not Canvas's export, which has a Points Possible row")
	case r.pointsRow < 0:
		return nil, nil //nolint:nilnil // There is nothing to fill in.
	}
	var all []string
	var chosen []int
	for column := range s.rows[s.header] {
		if title := s.cell(s.header, column); canvasAssignment.MatchString(title) {
			if all = append(all, title); name == "" || fold(name) == fold(title) || fold(name) == fold(canvasAssignment.ReplaceAllString(title, "")) {
				chosen = append(chosen, column)
			}
		}
	}
	if len(chosen) != 1 {
		return nil, s.at(s.header).Errorf("it is not clear which column takes the grades; name one with --column: %s", text.List(all))
	}
	book := &Gradebook{"canvas", r, chosen[0], s.cell(r.pointsRow, chosen[0])}
	if book.maximum() <= 0 {
		return nil, s.at(r.pointsRow).Errorf("%s has no points possible; set them in Canvas, and export again", s.cell(s.header, book.column))
	}
	return book, nil
}

func (g *Gradebook) decimalComma() bool {
	return strings.LastIndex(g.most, ",") > strings.LastIndex(g.most, ".")
}

func (g *Gradebook) maximum() float64 {
	spelt := strings.ReplaceAll(g.most, ",", "")
	if g.decimalComma() {
		spelt = strings.NewReplacer(".", "", ",", ".").Replace(g.most)
	}
	most, _ := strconv.ParseFloat(spelt, 64)
	return most
}

// Write writes the export again, with each share of the full score filled in by student number. Every other cell stays.
func (g *Gradebook) Write(w io.Writer, shares map[string]float64) error {
	s := g.roster.sheet
	rows := slices.Clone(s.rows)
	for _, student := range g.roster.Students {
		if share, graded := shares[student.Number]; graded {
			row := slices.Concat(rows[student.row], make([]string, max(0, g.column+1-len(rows[student.row]))))
			if row[g.column] = strconv.FormatFloat(math.Round(share*g.maximum()*100)/100, 'f', 2, 64); g.decimalComma() {
				row[g.column] = strings.Replace(row[g.column], ".", ",", 1)
			}
			rows[student.row] = row
		}
	}
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.Comma = s.comma
	return out.WriteAll(rows[s.header:])
}
