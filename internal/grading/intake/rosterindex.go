package intake

import (
	"regexp"
	"slices"
	"strings"

	"gavel/internal/grading/classroom"
)

// Listed is a student of the roster.
type Listed struct {
	classroom.Row
	Number string
}

// A rosterIndex finds rows in a roster. Without a roster it finds none.
type rosterIndex struct {
	roster *classroom.Roster
	// byName and byGroup go by folded names.
	byName  map[string][]int
	byGroup map[string][]int
}

func newRosterIndex(roster *classroom.Roster) rosterIndex {
	r := rosterIndex{roster: roster, byName: map[string][]int{}, byGroup: map[string][]int{}}
	if roster == nil {
		return r
	}
	for i, row := range roster.Rows {
		for _, name := range nameOrders(row.Name) {
			r.byName[name] = append(r.byName[name], i)
		}
		if group := classroom.FoldName(row.Group); group != "" {
			r.byGroup[group] = append(r.byGroup[group], i)
		}
	}
	return r
}

// nameOrders folds a name with each of its words first, since an LMS may put the family name first or last.
func nameOrders(name string) (orders []string) {
	words := strings.Fields(strings.ReplaceAll(name, ",", " "))
	for i := range words {
		folded := classroom.FoldName(strings.Join(slices.Concat(words[i:], words[:i]), ""))
		if folded != "" && !slices.Contains(orders, folded) {
			orders = append(orders, folded)
		}
	}
	return orders
}

func (r rosterIndex) columns() []*classroom.IDColumn {
	if r.roster == nil {
		return nil
	}
	return r.roster.Columns
}

// knows reports whether any of the roster's ids is this one.
func (r rosterIndex) knows(id string) bool {
	return slices.ContainsFunc(r.columns(), func(c *classroom.IDColumn) bool {
		return c.HoldsIDs() && c.Find(id) != nil
	})
}

// bestColumn finds the column in which most of some claimants are found. It is nil if none is in any.
func (r rosterIndex) bestColumn(claimants []*claimant) (best *classroom.IDColumn, found int) {
	for _, column := range r.columns() {
		hits := 0
		for _, c := range claimants {
			rows := column.Find(c.id)
			// An LMS's small ids are in a column that counts the rows by mere chance.
			if rows != nil && (column.HoldsIDs() || !c.lms.HasOwnIDs() || r.isNamed(rows[0], c.name)) {
				hits++
			}
		}
		if hits > found {
			best = column
			found = hits
		}
	}
	return best, found
}

// isNamed reports whether a name is surely a row's.
func (r rosterIndex) isNamed(row int, name string) bool {
	return slices.Contains(r.byName[classroom.FoldName(name)], row)
}

// mayBeNamed guards against an LMS's id that only happens to be a student's, as a group's may.
func (r rosterIndex) mayBeNamed(row int, name string) bool {
	listed := r.roster.Rows[row]
	folded := classroom.FoldName(name)
	isAnonymous := folded == "" || folded == classroom.FoldName(listed.Alias)
	if isAnonymous || listed.Name == "" {
		return true
	}
	for _, part := range strings.Fields(listed.Name) {
		// A Canvas quiz drops every letter outside ASCII.
		for _, spelt := range []string{part, notASCII.ReplaceAllString(part, "")} {
			spelt = classroom.FoldName(spelt)
			if isInitial := len(spelt) < 2; !isInitial && strings.Contains(folded, spelt) {
				return true
			}
		}
	}
	return r.isNamed(row, name)
}

var notASCII = regexp.MustCompile(`[^[:ascii:]]`)

// numberInName matches what may be a student number among other words.
var numberInName = regexp.MustCompile(`[A-Za-z0-9]{3,}`)

var digitsInWord = regexp.MustCompile(`\d{5,}`)

// numbersIn lists the parts of a name that may be student numbers.
func numbersIn(name string) []string {
	return slices.Concat(numberInName.FindAllString(name, -1), digitsInWord.FindAllString(name, -1))
}
