package moodle

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/remote"
)

type participant struct {
	ID        id     `json:"id"`
	Name      string `json:"fullname"`
	Number    string `json:"idnumber"`
	Login     string `json:"username"`
	Email     string `json:"email"`
	Group     id     `json:"groupid"`
	GroupName string `json:"groupname"`
	// Record is the number that stands for the name under blind marking.
	Record id `json:"recordid"`
}

func (s *server) Fetch(ctx context.Context, earlier *classroom.Snapshot) (*classroom.Snapshot, error) {
	if err := s.readAssignment(ctx); err != nil {
		return nil, err
	}
	participants, err := s.participants(ctx)
	if err != nil {
		return nil, err
	}
	snapshot := &classroom.Snapshot{System: "Moodle", Due: dueDate(s.assignment.Due), LacksOwnDue: !s.NeedsDue}
	for _, p := range participants {
		person := classroom.Person{Account: p.ID.String(), Name: p.Name, Login: p.Login, Email: p.Email, Group: p.GroupName}
		snapshot.People = append(snapshot.People, person)
	}
	remote.Number(snapshot.People, earlier, func(i int) []string {
		p := participants[i]
		if p.Record > 0 {
			return []string{"participant-" + p.Record.String()}
		}
		return []string{p.Number, p.Login, p.Email, "moodle-" + p.ID.String()}
	})
	if s.NeedsDue {
		if err := s.addDueDates(ctx, snapshot); err != nil {
			return nil, err
		}
	}
	return snapshot, s.addHandIns(ctx, snapshot, participants, earlier)
}

// dueDate is zero for none.
func dueDate(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return classroom.EndOfMinute(time.Unix(seconds, 0))
}

func (s *server) participants(ctx context.Context) (all []participant, err error) {
	const perPage = 250
	for {
		arguments := url.Values{
			"assignid": {s.assignment.ID.String()}, "groupid": {"0"}, "filter": {""}, "includeenrolments": {"0"},
			"skip": {strconv.Itoa(len(all))}, "limit": {strconv.Itoa(perPage)},
		}
		var page []participant
		if err := s.call(ctx, "mod_assign_list_participants", arguments, &page); err != nil {
			return nil, err
		}
		if all = append(all, page...); len(all) == 0 {
			return nil, s.client.Errorf("it lists no students; with separate groups, the token's user needs the capability moodle/site:accessallgroups")
		}
		if len(page) != perPage {
			return all, nil
		}
	}
}

func (s *server) addDueDates(ctx context.Context, snapshot *classroom.Snapshot) error {
	listed, err := listOf[struct {
		Flags []struct {
			User      id    `json:"userid"`
			Extension int64 `json:"extensionduedate"`
		} `json:"userflags"`
	}](ctx, s, "mod_assign_get_user_flags")
	if err != nil {
		return err
	}
	extensions := map[string]int64{}
	for _, flags := range listed.Flags {
		extensions[flags.User.String()] = flags.Extension
	}
	return remote.Each(ctx, len(snapshot.People), s.Progress, func(ctx context.Context, i int) error {
		p := &snapshot.People[i]
		due, err := s.dueOf(ctx, p.Account, extensions[p.Account])
		if p.Revision = dueRevision(due); due != s.assignment.Due {
			p.Due = cmp.Or(dueDate(due), classroom.NeverDue)
		}
		return err
	})
}

// dueOf asks for a student's, since no list has the overrides. An extension beats an override.
func (s *server) dueOf(ctx context.Context, account string, extension int64) (int64, error) {
	if extension > 0 {
		return extension, nil
	}
	var own struct {
		Due int64 `json:"duedate"`
	}
	err := s.call(ctx, "mod_assign_get_participant", url.Values{"assignid": {s.assignment.ID.String()}, "userid": {account}}, &own)
	return own.Due, err
}

// dueRevision starts a student's revision, if a score depends on the due date.
func dueRevision(due int64) string { return fmt.Sprint("due ", due, "; ") }

// A team is those who share a submission, which is one student unless the assignment is for groups.
type team struct {
	folder  string
	members []*classroom.Person
	latest  submission
	// isDefault marks the group that Moodle makes of all who are in no group, or in several.
	isDefault bool
}

func (s *server) teams(people []classroom.Person, participants []participant, submissions []submission) (teams []*team) {
	type owner struct{ user, group id }
	latest := map[owner]submission{}
	for _, each := range submissions {
		latest[owner{user: each.User, group: each.Group}] = each
	}
	byOwner := map[owner]*team{}
	isTaken := map[string]bool{"": true}
	for i, p := range participants {
		key, name := owner{user: p.ID}, people[i].Number
		if s.assignment.IsForTeams != 0 {
			key, name = owner{group: p.Group}, cmp.Or(p.GroupName, "Default group")
		}
		if byOwner[key] == nil {
			folder := classroom.FolderName(name)
			if isTaken[folder] {
				folder = fmt.Sprint(folder, "-", key.user+key.group)
			}
			isTaken[folder] = true
			byOwner[key] = &team{folder: folder, latest: latest[key], isDefault: key == owner{}}
			teams = append(teams, byOwner[key])
		}
		byOwner[key].members = append(byOwner[key].members, &people[i])
	}
	return teams
}

func (s *server) addHandIns(ctx context.Context, snapshot *classroom.Snapshot, participants []participant, earlier *classroom.Snapshot) error {
	listed, err := listOf[struct {
		Submissions []submission `json:"submissions"`
	}](ctx, s, "mod_assign_get_submissions")
	if err != nil {
		return err
	}
	before := map[string]classroom.HandIn{}
	for _, handIn := range earlier.HandIns {
		before[handIn.Folder] = handIn
	}
	teams := s.teams(snapshot.People, participants, listed.Submissions)
	handIns := make([]classroom.HandIn, len(teams))
	err = remote.Each(ctx, len(teams), s.Progress, func(ctx context.Context, i int) (err error) {
		handIns[i], err = s.handIn(ctx, teams[i], before[teams[i].folder])
		return err
	})
	snapshot.HandIns = slices.DeleteFunc(handIns, func(h classroom.HandIn) bool { return h.Files == nil })
	return err
}

// handIn has no files for a team that never had any. before is what the last snapshot had.
func (s *server) handIn(ctx context.Context, t *team, before classroom.HandIn) (classroom.HandIn, error) {
	h := classroom.HandIn{Folder: t.folder, Attempts: map[string]time.Time{}}
	attempts := []submission{t.latest}
	if t.latest.Attempt > 0 {
		history, err := s.statusOf(ctx, t.members[0].Account)
		if err != nil {
			return h, err
		}
		attempts = append(history.previous(), t.latest)
	}
	newest := newestWork(attempts)
	for _, member := range t.members {
		member.Revision += newest.revision()
		h.Owners = append(h.Owners, member.Number)
	}
	if len(t.members) == 1 {
		h.Name = t.members[0].Name
	}
	switch {
	case !newest.hasWork():
		h.Files, h.Attempts = before.Files, before.Attempts
		h.About, h.Doubt = "removal", "it has been removed from Moodle since it was fetched"
	case newest.Status != "submitted":
		h.About, h.Doubt = "draft", "it is a draft that was never submitted"
	case t.isDefault && len(t.members) > 1:
		h.About, h.Doubt = "group", "it is the work of Moodle's default group, which all who are in no group or in several share"
	}
	for _, each := range attempts {
		if err := s.addFiles(ctx, &h, each); err != nil {
			return h, err
		}
	}
	return h, nil
}

func (s *server) addFiles(ctx context.Context, h *classroom.HandIn, attempt submission) error {
	if !attempt.hasWork() {
		return nil
	}
	folder := strconv.Itoa(attempt.Attempt + 1)
	h.Attempts[folder] = time.Unix(attempt.Modified, 0).UTC()
	if attempt.Plugins.files() == nil {
		h.Files = append(h.Files, remote.NotAFile(folder))
	}
	for _, f := range attempt.Plugins.files() {
		// A file that replaces another has its address, and may have its size and time.
		key := content.Key(f.URL, f.Size, f.Modified, attempt.Modified)
		kept, err := s.Store.Keep(folder+path.Join("/", f.Folder, f.Name), f.Size, key, s.download(ctx, f))
		if err != nil {
			return err
		}
		h.Files = append(h.Files, kept)
	}
	return nil
}
