package intake

import (
	"cmp"

	"gavel/internal/classroom"
	"gavel/internal/result"
)

// findOwners sorts a download's uploads by student number.
func (s *sorter) findOwners(download Download, uploads []classroom.Upload, layout string) map[string][]classroom.Upload {
	owned := map[string][]classroom.Upload{}
	// numbers maps the download's ids to student numbers, and taken holds those given so far.
	numbers := map[string]string{download.Student: download.Student}
	taken := map[string]bool{}
	for _, u := range uploads {
		rule := s.Rules.ruleFor(u.Path)
		if rule.Ignore {
			s.decide(u, "", "", result.FileIgnored, "the assignment file says so")
			continue
		}
		if rule.Student == "" && u.ID != "" && numbers[u.ID] == "" {
			numbers[u.ID] = s.identify(u, layout, taken)
			taken[numbers[u.ID]] = true
		}
		id := cmp.Or(rule.Student, numbers[u.ID])
		if id == "" {
			const reason = "its name does not say whose it is"
			s.decide(u, "", "", result.FileInDoubt, reason)
			s.attend("", u.Path, reason, result.SettleFile(u.Path, "student", "STUDENT"))
			continue
		}
		owned[id] = append(owned[id], u)
	}
	return owned
}

// identify gives the student number for an id in a download.
func (s *sorter) identify(u classroom.Upload, layout string, taken map[string]bool) string {
	if alias := s.Rules.Aliases[u.ID]; alias != "" {
		return alias
	}
	if s.Roster == nil {
		return u.ID
	}
	found, byName := s.Roster.Find(u.ID, u.Student, layout == "Canvas" || layout == "Moodle")
	if len(found) == 0 {
		s.attend(u.ID, u.Path, "this student is not on the roster", result.SettleAlias(u.ID))
		return u.ID
	}
	nameIsShared := len(found) > 1 || byName && taken[found[0].Number]
	if nameIsShared {
		const reason = "several students go by this name, and it is not clear which this is"
		s.attend(u.ID, u.Path, reason, result.SettleAlias(u.ID))
		return u.ID
	}
	return found[0].Number
}
