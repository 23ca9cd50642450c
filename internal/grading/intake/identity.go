package intake

import (
	"cmp"
	"maps"
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/report/result"
)

// A claim is an id as one kind of download spells it.
type claim struct {
	lms classroom.LMS
	id  string
}

func (c claim) key() string { return string(c.lms) + ":" + c.id }

// A claimant is whoever handed in the uploads under one id.
type claimant struct {
	claim
	// name is the student's or the group's in the latest download, if that gives one.
	name     string
	uploads  []*upload
	readings []*reading
	// otherNames lists the further names that one download has for the id.
	otherNames []string

	// students are those whom it is or, if there is a doubt, may be.
	students []string
	found    evidence
	doubt    string
}

// evidence says how a claimant was found.
type evidence int

const (
	notFound evidence = iota
	// byName is enough only if no other claimant has the row.
	byName
	// byIDAlone is Canvas's id under another name than the student's, as a group's upload has.
	byIDAlone
	byID
	// byStaff is by the assignment file, or by the roster's groups.
	byStaff
)

// A class is who owns which uploads.
type class struct {
	uploadsOf map[string][]*upload
	// mayOwn has, for each student who may own some, the path of an upload whose owner is in doubt.
	mayOwn    map[string]string
	listed    []Listed
	numbers   map[string]string
	attention []result.Attention
	matcher   *matcher
}

// identify settles all the ids of a class at once. earlier has the numbers that a roster gave in earlier runs.
func identify(rules Rules, rosterIndex rosterIndex, readings []*reading, earlier map[string]string) (*class, error) {
	claimants := gatherClaimants(readings)
	m, err := newMatcher(rules, rosterIndex, claimants, earlier)
	if err != nil {
		return nil, err
	}
	for _, c := range claimants {
		m.match(c)
	}
	doubtNamesakes(claimants)
	if err := m.checkMostMatch(readings, claimants); err != nil {
		return nil, err
	}
	settled := &class{
		uploadsOf: map[string][]*upload{},
		mayOwn:    map[string]string{},
		listed:    m.listed(claimants),
		numbers:   map[string]string{},
		matcher:   m,
	}
	maps.Copy(settled.numbers, earlier)
	ownersOf := map[claim][]string{}
	for _, c := range claimants {
		ownersOf[c.claim] = settled.admit(c, m)
	}
	for _, r := range readings {
		if r.Student != "" && settled.uploadsOf[m.number(r.Student)] == nil {
			settled.uploadsOf[m.number(r.Student)] = []*upload{}
		}
		for _, u := range r.uploads {
			if owner := cmp.Or(u.rule.Student, r.Student); owner != "" && !u.file.Replaced {
				u.owners = []string{m.number(owner)}
			} else if u.rule.Ignore && !u.file.Replaced {
				// It makes nobody a student, but is listed with one who has other files or is on the roster.
				u.owners = ownersOf[claim{lms: r.lms, id: u.ID}]
				if u.owners == nil && u.ID != "" {
					u.owners = m.listedOwners(u)
				}
			}
			for _, owner := range u.owners {
				settled.uploadsOf[owner] = append(settled.uploadsOf[owner], u)
			}
		}
	}
	return settled, nil
}

// gatherClaimants groups the uploads whose owners the staff have not named.
func gatherClaimants(readings []*reading) (claimants []*claimant) {
	byClaim := map[claim]*claimant{}
	for _, r := range readings {
		for _, u := range r.uploads {
			if u.ID == "" || u.file.Replaced || u.rule.Ignore || u.rule.Student != "" || r.Student != "" {
				continue
			}
			key := claim{lms: r.lms, id: u.ID}
			if byClaim[key] == nil {
				byClaim[key] = &claimant{claim: key}
				claimants = append(claimants, byClaim[key])
			}
			byClaim[key].add(u)
		}
	}
	return claimants
}

func (c *claimant) add(u *upload) {
	c.uploads = append(c.uploads, u)
	switch {
	case !slices.Contains(c.readings, u.reading):
		// People may change their names between downloads.
		c.readings = append(c.readings, u.reading)
		c.name = u.Student
	case classroom.FoldName(u.Student) != classroom.FoldName(c.name) && !slices.Contains(c.otherNames, u.Student):
		c.otherNames = append(c.otherNames, u.Student)
	}
}

func (c *claimant) allNames() string { return text.List(append([]string{c.name}, c.otherNames...)) }

const sharedName = "several students go by this name, and it is not clear which this is"

// doubtNamesakes takes a row away from a claimant that has it by name alone, if another claims it too.
func doubtNamesakes(claimants []*claimant) {
	claimantsOf := map[string][]*claimant{}
	for _, c := range claimants {
		if len(c.students) == 1 && c.doubt == "" {
			claimantsOf[c.students[0]] = append(claimantsOf[c.students[0]], c)
		}
	}
	sameAssignment := newAssignmentTest()
	for _, rivals := range claimantsOf {
		for _, c := range rivals {
			isAnotherPerson := func(other *claimant) bool {
				return other != c && other.lms == c.lms && shareIDs(c, other, sameAssignment)
			}
			if c.found == byName && slices.ContainsFunc(rivals, isAnotherPerson) {
				c.doubt = sharedName
			}
		}
	}
}

// shareIDs reports whether one person would have the same id in two claimants' downloads.
func shareIDs(a, b *claimant, sameAssignment func(x, y *reading) bool) bool {
	for _, x := range a.readings {
		for _, y := range b.readings {
			// Moodle numbers the students anew for each assignment, and people name folders as they like.
			switch {
			case x == y, a.lms != "" && a.lms != classroom.Moodle:
				return true
			case a.lms == classroom.Moodle && sameAssignment(x, y):
				return true
			}
		}
	}
	return false
}

// newAssignmentTest tells two parts of one download from the downloads of two assignments,
// in which most of the same names come again under other ids.
func newAssignmentTest() func(x, y *reading) bool {
	answers := map[[2]*reading]bool{}
	return func(x, y *reading) bool {
		pair := [2]*reading{x, y}
		if _, known := answers[pair]; !known {
			first, second := idsByName(x), idsByName(y)
			renumbered := 0
			for name, id := range first {
				if other, has := second[name]; has && other != id {
					renumbered++
				}
			}
			isRenumbered := renumbered >= 2 && 2*renumbered > min(len(first), len(second))
			answers[pair] = x.Problem == y.Problem && !isRenumbered
		}
		return answers[pair]
	}
}

func idsByName(r *reading) map[string]string {
	ids := map[string]string{}
	for _, u := range r.uploads {
		if u.ID != "" {
			ids[u.Student] = u.ID
		}
	}
	return ids
}

// admit gives a claimant's uploads their owners, and lists what a person should look at.
func (s *class) admit(c *claimant, m *matcher) (owners []string) {
	owners = c.students
	item := result.Attention{File: c.uploads[0].Path, Settlement: result.SettleAlias(c.id)}
	isStranger := c.found == notFound && m.rosterIndex.roster != nil
	if isStranger && m.isNumber(c.id) {
		c.doubt = cmp.Or(c.doubt, "its id is a student's on the roster, and its name is not")
		c.students = []string{m.number(c.id)}
	}
	switch {
	case c.doubt != "":
		owners = []string{m.unusedID(c)}
		item.Reason = c.doubt
		for _, student := range c.students {
			s.mayOwn[student] = item.File
		}
		if len(c.students) > 0 {
			item.Reason += " (on the roster: " + text.List(c.students) + ")"
		}
	case isStranger:
		owners = []string{c.id}
		item.Reason = "this student is not on the roster, so the score reaches no gradebook" + m.encodingNote()
	case c.found == notFound:
		owners = []string{c.id}
	case c.found == byIDAlone:
		item.Reason = "it was handed in under the name " + c.name + ", and counts only for this student; " +
			"if that is a group, list its members"
		item.Settlement = result.SettleGroup(c.name, owners[0])
	}
	if m.rosterIndex.roster != nil && c.doubt == "" && c.found != notFound && c.found != byStaff {
		s.numbers[c.key()] = owners[0]
	}
	if item.Reason != "" {
		item.Student = owners[0]
		s.attention = append(s.attention, item)
	}
	for _, u := range c.uploads {
		u.owners = owners
		u.ownerDoubt = c.doubt
		u.isStrangers = isStranger
	}
	return owners
}
