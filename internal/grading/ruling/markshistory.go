package ruling

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/report/result"
)

// A placeChange is one place as the folder remembers it, and as the sheets have it now.
type placeChange struct {
	result.PlaceHistory
	rows []result.MarkRow
	// moved holds the comments that are new at any of the student's places.
	moved []string
}

// A changeKind says how a place got from its accepted versions to its rows.
type changeKind int

const (
	// accounted is no change, an addition, or an edit whose stamp names what it replaces.
	accounted changeKind = iota
	// corrected is a value that was typed over in a spreadsheet.
	corrected
	// lost is a value that has vanished, or an earlier one that has come back.
	lost
)

// A MarksReview compares the sheets with what the folder remembers of them.
type MarksReview struct {
	History []result.PlaceHistory
	// Rows are those that count, as CheckRows returns them.
	Rows        []result.MarkRow
	Acceptances []Acceptance
	// IsGraded reports whether the class and the rubric have a place. Others are remembered as they are.
	IsGraded func(result.MarkPlace) bool
}

// Run returns the new history, and a question for each student who has lost something that nobody has accepted.
func (r MarksReview) Run() (history []result.PlaceHistory, questions map[string]MarksQuestion) {
	var changes []placeChange
	for _, change := range r.changes() {
		if r.IsGraded(change.MarkPlace) {
			changes = append(changes, change)
		} else {
			history = append(history, change.PlaceHistory)
		}
	}
	stale := staleSheets(changes)
	questions = map[string]MarksQuestion{}
	for _, change := range changes {
		if kind := change.kind(); kind == lost || kind == corrected && change.isInAny(stale) {
			questions[change.Student] = append(questions[change.Student], change)
		} else {
			history = append(history, change.accept())
		}
	}
	for student, question := range questions {
		next := placeChange.question
		if slices.Contains(r.Acceptances, Acceptance{Student: student, Change: question.name()}) {
			next = placeChange.accept
			delete(questions, student)
		}
		for _, change := range question {
			history = append(history, next(change))
		}
	}
	slices.SortFunc(history, func(a, b result.PlaceHistory) int { return compareMarkPlaces(a.MarkPlace, b.MarkPlace) })
	return history, questions
}

// changes lists, in order, each place that the history or the sheets have.
func (r MarksReview) changes() (changes []placeChange) {
	index := map[result.MarkPlace]int{}
	for i, place := range r.History {
		index[place.MarkPlace] = i
		changes = append(changes, placeChange{PlaceHistory: place})
	}
	newComments := map[string][]string{}
	for _, row := range r.Rows {
		if _, known := index[row.Place()]; !known {
			index[row.Place()] = len(changes)
			changes = append(changes, placeChange{PlaceHistory: result.PlaceHistory{MarkPlace: row.Place()}})
		}
		change := &changes[index[row.Place()]]
		change.rows = append(change.rows, row)
		if change.isCorrection(row) && !slices.Contains(change.Seen, row.ID()) {
			newComments[row.Student] = append(newComments[row.Student], row.Comment)
		}
	}
	for i := range changes {
		changes[i].moved = newComments[changes[i].Student]
	}
	slices.SortFunc(changes, func(a, b placeChange) int { return compareMarkPlaces(a.MarkPlace, b.MarkPlace) })
	return changes
}

func compareMarkPlaces(a, b result.MarkPlace) int {
	return cmp.Or(cmp.Compare(a.Student, b.Student), cmp.Compare(a.Item, b.Item),
		cmp.Compare(a.Problem, b.Problem), cmp.Compare(a.File, b.File), a.Line-b.Line)
}

// staleSheets names the sheets that have newly lost something. Such a sheet may be an old copy,
// and then what looks like a correction in it is an older value that no grading read.
func staleSheets(changes []placeChange) (sheets []string) {
	for _, change := range changes {
		if !change.Questioned && change.kind() == lost {
			for _, version := range slices.Concat(change.gone(), markVersions(change.returned())) {
				sheets = append(sheets, version.Sheet)
			}
		}
	}
	slices.Sort(sheets)
	return slices.Compact(sheets)
}

func (c placeChange) isInAny(sheets []string) bool {
	return slices.ContainsFunc(c.gone(), func(version result.MarkVersion) bool {
		return slices.ContainsFunc(sheets, func(sheet string) bool { return maybeSameSheet(sheet, version.Sheet) })
	})
}

func maybeSameSheet(a, b string) bool { return a == b || a == "" || b == "" }

func (c placeChange) kind() changeKind {
	now := joinVersions(markVersions(c.rows))
	if now.equals(joinVersions(c.Accepted)) {
		return accounted
	}
	if c.returned() != nil {
		return lost
	}
	corrections := markVersions(pick.Filter(c.rows, c.isCorrection))
	kind := accounted
	for _, old := range c.gone() {
		lacksPoints := old.Points != nil && !samePoints(old.Points, now.points)
		lacksComment := !now.says(old.Comment) && !slices.Contains(c.moved, old.Comment)
		if !lacksPoints && !lacksComment {
			continue
		}
		i := slices.IndexFunc(corrections, func(v result.MarkVersion) bool {
			fillsGaps := (v.Points != nil || !lacksPoints) && (v.Comment != "" || !lacksComment)
			return fillsGaps && maybeSameSheet(v.Sheet, old.Sheet)
		})
		if i < 0 {
			return lost
		}
		corrections = slices.Delete(corrections, i, i+1)
		kind = corrected
	}
	return kind
}

// gone lists the accepted versions that no row has or replaces.
func (c placeChange) gone() []result.MarkVersion {
	return pick.Filter(c.Accepted, func(version result.MarkVersion) bool {
		return !slices.ContainsFunc(c.rows, func(row result.MarkRow) bool {
			return row.ID() == version.ID || slices.Contains(row.Replaces(), version.ID)
		})
	})
}

// returned lists the rows that had given way to the accepted versions.
func (c placeChange) returned() []result.MarkRow {
	return pick.Filter(c.rows, func(row result.MarkRow) bool { return !c.isAccepted(row) && slices.Contains(c.Seen, row.ID()) })
}

func (c placeChange) isAccepted(row result.MarkRow) bool {
	return slices.ContainsFunc(c.Accepted, func(version result.MarkVersion) bool { return version.ID == row.ID() })
}

// isCorrection reports a row that a person may have typed over an accepted one. The page says what it replaces.
func (c placeChange) isCorrection(row result.MarkRow) bool {
	return row.IsHandWritten() && !c.isAccepted(row) && !slices.Contains(c.Doubted, row.ID())
}

// accept takes the rows as they are.
func (c placeChange) accept() result.PlaceHistory {
	next := result.PlaceHistory{MarkPlace: c.MarkPlace, Accepted: markVersions(c.rows), Settled: c.Settled}
	next.Seen = sortedSet(c.Seen, c.Doubted, c.ids())
	if c.Questioned {
		next.Settled++
	}
	return next
}

// question keeps what was accepted, so that every later grading finds the loss again.
func (c placeChange) question() result.PlaceHistory {
	next := c.PlaceHistory
	next.Questioned = true
	next.Doubted = sortedSet(c.Doubted, c.ids())
	return next
}

// ids has each row's own ID, and those in its stamp.
func (c placeChange) ids() (ids []string) {
	for _, row := range c.rows {
		ids = append(append(ids, row.ID()), row.Stamp...)
	}
	return sortedSet(ids)
}

// HistoryOf makes a history from the results of a grading that kept none.
func HistoryOf(record result.Record) (history []result.PlaceHistory) {
	var rows []result.MarkRow
	for _, m := range record.Marks {
		rows = append(rows, result.MarkRow{Student: m.Student, Item: m.Item, Points: m.Points, Comment: m.Comment})
	}
	for _, c := range record.Comments {
		row := result.MarkRow{Student: c.Student, Problem: c.Problem, File: c.File, Line: c.Line, Comment: c.Text}
		rows = append(rows, row)
	}
	for _, change := range (MarksReview{Rows: slices.DeleteFunc(rows, result.MarkRow.IsBlank)}).changes() {
		history = append(history, change.accept())
	}
	return history
}

// markVersions has each version once, even if two sheets hold it.
func markVersions(rows []result.MarkRow) []result.MarkVersion {
	versions := []result.MarkVersion{}
	for _, row := range rows {
		version := result.MarkVersion{ID: row.ID(), Points: row.Points, Comment: row.Comment}
		if row.At.File != "" {
			version.Sheet = filepath.Base(row.At.File)
		}
		if !slices.ContainsFunc(versions, func(other result.MarkVersion) bool { return other.ID == version.ID }) {
			versions = append(versions, version)
		}
	}
	return versions
}

// A placeValue is what all the versions at a place say together.
type placeValue struct {
	points   *result.Points
	comments []string
}

func joinVersions(versions []result.MarkVersion) (value placeValue) {
	for _, version := range versions {
		value.points = cmp.Or(value.points, version.Points)
		if version.Comment != "" && !slices.Contains(value.comments, version.Comment) {
			value.comments = append(value.comments, version.Comment)
		}
	}
	return value
}

func (v placeValue) comment() string { return strings.Join(v.comments, "\n") }

// says reports whether the comments have all the lines of another, in a row.
func (v placeValue) says(comment string) bool {
	return comment == "" || strings.Contains("\n"+v.comment()+"\n", "\n"+comment+"\n")
}

func (v placeValue) equals(other placeValue) bool {
	return samePoints(v.points, other.points) && v.comment() == other.comment()
}

func samePoints(a, b *result.Points) bool { return a == b || a != nil && b != nil && *a == *b }

func sortedSet(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}
