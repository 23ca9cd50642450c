package intake

import (
	"cmp"
	"slices"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
)

// A matcher finds the student behind an id.
type matcher struct {
	rules       Rules
	rosterIndex rosterIndex
	earlier     map[string]string
	// numbers has each row's student number, and byNumber the numbers by their folded form.
	numbers  []string
	byNumber map[string]string
	// columns has the column in which each kind of download's ids are found.
	columns map[classroom.LMS]*classroom.IDColumn
	// groups has the assignment's groups by their folded names.
	groups map[string][]string
}

func newMatcher(rules Rules, rosterIndex rosterIndex, claimants []*claimant, earlier map[string]string) (*matcher, error) {
	m := &matcher{
		rules:       rules,
		rosterIndex: rosterIndex,
		earlier:     earlier,
		byNumber:    map[string]string{},
		columns:     map[classroom.LMS]*classroom.IDColumn{},
		groups:      map[string][]string{},
	}
	for name, members := range rules.Groups {
		m.groups[classroom.FoldName(name)] = members
	}
	if rosterIndex.roster == nil {
		return m, nil
	}
	byLMS := map[classroom.LMS][]*claimant{}
	for _, c := range claimants {
		byLMS[c.lms] = append(byLMS[c.lms], c)
	}
	for lms, claimants := range byLMS {
		best, found := rosterIndex.bestColumn(claimants)
		// A few hits in a column of another kind of ids are chance.
		if 2*found <= len(claimants) && (lms.HasOwnIDs() || best != nil && !best.HoldsIDs()) {
			best = nil
		}
		m.columns[lms] = cmp.Or(rosterIndex.roster.ColumnOf(lms), best)
	}
	var err error
	m.numbers, err = rosterIndex.roster.Numbers(cmp.Or(m.columns[""], m.columns[classroom.Blackboard]))
	for _, number := range m.numbers {
		m.byNumber[classroom.FoldID(number)] = number
	}
	return m, err
}

func (m *matcher) isNumber(id string) bool { return m.byNumber[classroom.FoldID(id)] != "" }

// number spells a student number as the roster does.
func (m *matcher) number(id string) string { return cmp.Or(m.byNumber[classroom.FoldID(id)], id) }

// unusedID is an id for a claimant in doubt, which is no student's.
func (m *matcher) unusedID(c *claimant) string {
	if m.isNumber(c.id) {
		return c.id + "?"
	}
	return c.id
}

// listed leaves out Canvas's Test Student, unless it has handed something in.
func (m *matcher) listed(claimants []*claimant) (listed []Listed) {
	for i, number := range m.numbers {
		claims := func(c *claimant) bool { return slices.Contains(c.students, number) }
		if number != "" && (!m.rosterIndex.roster.Rows[i].IsTest || slices.ContainsFunc(claimants, claims)) {
			listed = append(listed, Listed{Row: m.rosterIndex.roster.Rows[i], Number: number})
		}
	}
	return listed
}

func (m *matcher) encodingNote() string {
	if note := m.rosterIndex.roster.EncodingNote(); note != "" {
		return " (as for the roster, " + note + ")"
	}
	return ""
}

// match fills in who a claimant is, by the best evidence that there is.
func (m *matcher) match(c *claimant) {
	if members := m.namedByStaff(c); members != nil {
		c.found = byStaff
		for _, member := range members {
			c.students = append(c.students, m.number(member))
		}
		c.students = distinct(c.students)
		return
	}
	if len(c.uploads) > 0 && c.uploads[0].Members != nil {
		c.students, c.found = m.members(c.uploads[0].Members), byStaff
		return
	}
	c.students, c.found = m.find(c)
	switch {
	case c.found == byStaff:
	case len(c.otherNames) > 0:
		c.doubt = "one download has this id under several names: " + c.allNames()
	case len(c.students) > 1 && c.found == byName:
		c.doubt = sharedName
	case len(c.students) > 1:
		c.doubt = "its id fits several students; if they are a group, list it under groups:"
	}
}

// members numbers the members of a server's group.
func (m *matcher) members(ids []string) (students []string) {
	for _, id := range ids {
		student := m.number(cmp.Or(m.rules.Aliases[id], id))
		if found, _ := m.find(&claimant{claim: claim{lms: classroom.Fetched, id: id}}); len(found) == 1 && m.rules.Aliases[id] == "" {
			student = found[0]
		}
		students = append(students, student)
	}
	return distinct(students)
}

func (m *matcher) namedByStaff(c *claimant) []string {
	if alias := m.rules.Aliases[c.id]; alias != "" {
		return []string{alias}
	}
	if members := m.groups[classroom.FoldName(c.name)]; c.name != "" && members != nil {
		return members
	}
	return m.groups[classroom.FoldName(c.id)]
}

func (m *matcher) find(c *claimant) (students []string, found evidence) {
	if m.rosterIndex.roster == nil {
		if number := m.earlier[c.key()]; number != "" {
			return []string{number}, byID
		}
		return nil, notFound
	}
	// An LMS's own id is no part of a name.
	name := c.name
	if !c.lms.HasOwnIDs() {
		name = cmp.Or(c.name, c.id)
	}
	if rows := m.rowsByID(c); rows != nil {
		return m.numbersOf(rows), byID
	}
	if rows := m.rosterIndex.byGroup[classroom.FoldName(name)]; rows != nil {
		return m.numbersOf(rows), byStaff
	}
	if column := m.columns[c.lms]; c.lms == classroom.Canvas && column != nil && column.Find(c.id) != nil {
		return m.numbersOf(column.Find(c.id)), byIDAlone
	}
	if students := m.numbersInside(c); students != nil {
		return students, byID
	}
	if rows := m.rosterIndex.byName[classroom.FoldName(name)]; rows != nil {
		return m.numbersOf(rows), byName
	}
	return nil, notFound
}

// rowsByID looks in the column that the class's ids are in, and then in the other columns of ids.
func (m *matcher) rowsByID(c *claimant) []int {
	if column := m.columns[c.lms]; column != nil {
		rows := column.Find(c.id)
		if rows != nil && (!c.lms.HasOwnIDs() || m.fitsName(c, rows[0])) {
			return rows
		}
	}
	for _, column := range m.rosterIndex.columns() {
		rows := column.Find(c.id)
		if rows != nil && column.HoldsIDs() && (!c.lms.HasOwnIDs() || m.rosterIndex.isNamed(rows[0], c.name)) {
			return rows
		}
	}
	return nil
}

// fitsName reports whether an upload's name may be a row's, and is not plainly a group's or another row's.
func (m *matcher) fitsName(c *claimant, row int) bool {
	folded := classroom.FoldName(c.name)
	isAnothers := m.rosterIndex.byGroup[folded] != nil || m.rosterIndex.byName[folded] != nil
	return m.rosterIndex.isNamed(row, c.name) || m.rosterIndex.mayBeNamed(row, c.name) && !isAnothers
}

// numbersInside finds student numbers among the words of a name.
func (m *matcher) numbersInside(c *claimant) (students []string) {
	words := c.name
	if !c.lms.HasOwnIDs() {
		words += " " + c.id
	}
	for _, part := range numbersIn(words) {
		if m.isNumber(part) {
			students = append(students, m.number(part))
		}
	}
	return distinct(students)
}

func (m *matcher) numbersOf(rows []int) (numbers []string) {
	for _, row := range rows {
		if m.numbers[row] != "" {
			numbers = append(numbers, m.numbers[row])
		}
	}
	return distinct(numbers)
}

func distinct(ids []string) []string {
	slices.SortFunc(ids, text.CompareNatural)
	return slices.Compact(ids)
}

// checkMostMatch stops at a download that does not seem to be of the roster's class, or to be read rightly.
func (m *matcher) checkMostMatch(readings []*reading, claimants []*claimant) error {
	for _, r := range readings {
		if !r.isGiven {
			continue
		}
		var strangers []string
		all := 0
		for _, c := range claimants {
			if !slices.Contains(c.readings, r) {
				continue
			}
			all++
			if c.found == notFound {
				strangers = append(strangers, strings.TrimSpace(c.id+" "+c.name))
			}
			if len(c.otherNames) > 1 && c.found != byStaff {
				return fault.In(r.Path).Errorf("read as %s, it has the id %s under many names (%s); "+
					"describe its names with --pattern", r.layout, c.id, c.allNames())
			}
		}
		if m.rosterIndex.roster != nil && len(strangers) > 1 && 2*len(strangers) > all {
			const shown = 3
			return fault.In(r.Path).Errorf("read as %s, %d of its %d students match no row of %s%s. "+
				"It has %s, and the roster has %s. Check that both are of this class; "+
				"describe other names with --pattern, and list groups under groups:",
				r.layout, len(strangers), all, m.rosterIndex.roster.File(), m.encodingNote(),
				text.List(strangers[:min(len(strangers), shown)]), text.List(m.numbers[:min(len(m.numbers), shown)]))
		}
	}
	return nil
}
