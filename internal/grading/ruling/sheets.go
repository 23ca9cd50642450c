package ruling

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// A Scheme is what the rows of a sheet of marks may speak of.
type Scheme struct {
	Rubric   []result.RubricItem
	Problems []string
	Students []string
	// FoldID gives two spellings of one student's number the same form.
	FoldID func(string) string
}

// CheckRows refuses the first row that is wrong, or else all that disagree on points.
// It returns the rows that no other replaces, with each name spelt as the scheme spells it.
func (s Scheme) CheckRows(rows []result.MarkRow) (checked []result.MarkRow, err error) {
	spellings := map[string][]string{}
	for _, id := range s.Students {
		spellings[s.FoldID(id)] = append(spellings[s.FoldID(id)], id)
	}
	for _, row := range rows {
		spelt, err := s.checkRow(row, spellings[s.FoldID(row.Student)])
		// A removal may outlast its student or its item, and then has nothing to remove.
		if err != nil && !row.IsBlank() {
			return nil, err
		}
		if err == nil {
			checked = append(checked, spelt)
		}
	}
	checked = withoutReplaced(checked)
	return checked, conflicts(checked)
}

func (s Scheme) checkRow(row result.MarkRow, alike []string) (_ result.MarkRow, err error) {
	if row.Student, err = s.findStudent(row, alike); err != nil {
		return row, err
	}
	if row.Item == "" {
		return s.checkComment(row)
	}
	return s.checkMark(row)
}

// withoutReplaced leaves out each row that the stamp of another names, in any sheet.
func withoutReplaced(rows []result.MarkRow) []result.MarkRow {
	replaced := map[result.MarkPlace][]string{}
	for _, row := range rows {
		replaced[row.Place()] = append(replaced[row.Place()], row.Replaces()...)
	}
	return pick.Filter(rows, func(row result.MarkRow) bool { return !slices.Contains(replaced[row.Place()], row.ID()) })
}

// conflicts names every row whose points differ from those of the first row for its mark.
func conflicts(rows []result.MarkRow) error {
	var found []error
	firstRows := map[result.MarkPlace]result.MarkRow{}
	for _, row := range pick.Filter(rows, func(row result.MarkRow) bool { return row.Points != nil }) {
		first, isRepeated := firstRows[row.Place()]
		if !isRepeated {
			firstRows[row.Place()] = row
		} else if *first.Points != *row.Points {
			found = append(found, row.At.Errorf(
				"this row gives %s %v for %s, and %s gives %v; correct or delete one of the two",
				row.Student, *row.Points, row.Item, first.At, *first.Points))
		}
	}
	return errors.Join(found...)
}

// findStudent takes the ids that differ from the row's only in spelling.
func (s Scheme) findStudent(row result.MarkRow, alike []string) (string, error) {
	switch {
	case row.Student == "":
		return "", row.At.Errorf("this row has no student; add the student's number, or remove the row")
	case slices.Contains(alike, row.Student):
		return row.Student, nil
	case len(alike) == 1:
		return alike[0], nil
	case len(alike) > 1:
		return "", row.At.Errorf("%q may be any of %s; write the one that you mean", row.Student, text.List(alike))
	default:
		return "", row.At.Errorf("there is no student %q; %s", row.Student, text.Suggest(row.Student, s.Students))
	}
}

// SameItem reports whether two spellings name one item of a rubric.
func SameItem(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

func (s Scheme) checkMark(row result.MarkRow) (result.MarkRow, error) {
	item, err := s.findItem(row)
	if err != nil {
		return row, err
	}
	switch {
	case row.OutOf != nil && *row.OutOf != item.Points:
		return row, row.At.Errorf("%s is out of %v, and not %v; correct the points", item.Name, item.Points, *row.OutOf)
	case row.Points != nil && (*row.Points < 0 || *row.Points > item.Points):
		return row, row.At.Errorf("%v is out of range for %s; give it from 0 to %v points", *row.Points, item.Name, item.Points)
	case row.Line != 0:
		return row, row.At.Errorf("a mark is for no one line; put a comment on a line in a row of its own, with no item")
	case row.Problem != "" && item.Problem != "" && !strings.EqualFold(row.Problem, item.Problem):
		return row, row.At.Errorf("%s is an item of problem %s; correct or empty the cell under Problem", item.Name, item.Problem)
	}
	row.Item = item.Name
	row.Problem = item.Problem
	row.File = ""
	return row, nil
}

func (s Scheme) findItem(row result.MarkRow) (result.RubricItem, error) {
	var names []string
	for _, item := range s.Rubric {
		if SameItem(item.Name, row.Item) {
			return item, nil
		}
		names = append(names, item.Name)
	}
	remedy := "add it under rubric: in the assignment file"
	if names != nil {
		remedy = text.Suggest(row.Item, names)
	}
	if row.EncodingNote != "" {
		remedy += " (" + row.EncodingNote + ")"
	}
	return result.RubricItem{}, row.At.Errorf("the rubric has no item %q; %s", row.Item, remedy)
}

func (s Scheme) checkComment(row result.MarkRow) (result.MarkRow, error) {
	if row.Points != nil {
		return row, row.At.Errorf("these points are for no item; fill in the cell under Item")
	}
	isInSource := row.Line != 0 || row.File != ""
	if isInSource && len(s.Problems) == 1 {
		row.Problem = cmp.Or(row.Problem, s.Problems[0])
	}
	if row.Problem == "" {
		if isInSource {
			return row, row.At.Errorf("a comment on a line needs its problem; fill in the cell under Problem")
		}
		return row, nil
	}
	i := slices.Index(s.Problems, row.Problem)
	if i < 0 {
		i = slices.IndexFunc(s.Problems, func(id string) bool { return s.FoldID(id) == s.FoldID(row.Problem) })
	}
	if i < 0 {
		return row, row.At.Errorf("%q is not being graded; %s", row.Problem, text.Suggest(row.Problem, s.Problems))
	}
	row.Problem = s.Problems[i]
	return row, nil
}
