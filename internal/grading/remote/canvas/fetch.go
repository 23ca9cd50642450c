package canvas

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"
	"strconv"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/remote"
)

func (s *server) Fetch(ctx context.Context, earlier *classroom.Snapshot) (*classroom.Snapshot, error) {
	if err := s.readAssignment(ctx); err != nil {
		return nil, err
	}
	snapshot := &classroom.Snapshot{System: "Canvas"}
	if due := s.assignment.DueAt; due != nil {
		snapshot.Due = classroom.EndOfMinute(*due)
	}
	var err error
	if snapshot.Penalizes, err = s.penalizes(ctx); err != nil {
		return nil, err
	}
	users, submissions, err := s.students(ctx)
	if err != nil {
		return nil, err
	}
	for i, u := range users {
		snapshot.People = append(snapshot.People, classroom.Person{
			Account:  u.ID.String(),
			Name:     u.Name,
			Login:    u.Login,
			Email:    u.Email,
			Group:    s.groups[u.ID].Name,
			Due:      submissions[i].ownDue(snapshot.Due),
			Revision: submissions[i].revision(),
		})
	}
	remote.Number(snapshot.People, earlier, func(i int) []string {
		return []string{users[i].SISID, users[i].Login, "canvas-" + users[i].ID.String()}
	})
	var sources []submission
	snapshot.HandIns, sources = handIns(snapshot.People, submissions)
	return snapshot, remote.Each(ctx, len(sources), s.Progress, func(ctx context.Context, i int) error {
		return s.addFiles(ctx, &snapshot.HandIns[i], sources[i])
	})
}

// penalizes reads the course's late policy. A course that never had one answers 404.
func (s *server) penalizes(ctx context.Context) (bool, error) {
	var answer struct {
		Policy struct {
			IsOn bool `json:"late_submission_deduction_enabled"`
		} `json:"late_policy"`
	}
	_, err := s.client.JSON(ctx, remote.Request{URL: s.courseAPI + "/late_policy", Needs: editGrades}, &answer)
	if refusal, is := errors.AsType[*remote.Refusal](err); is && refusal.Status == http.StatusNotFound {
		return false, nil
	}
	return answer.Policy.IsOn, err
}

// students lists those who are enrolled and have the assignment, each with their submission.
// Canvas's Test Student has another kind of enrolment.
func (s *server) students(ctx context.Context) (users []user, submissions []submission, err error) {
	request := remote.Request{URL: s.courseAPI + "/users?per_page=100&enrollment_type[]=student&include[]=email", Needs: viewUsers}
	enrolled, err := remote.List[user](ctx, s.client, request)
	if err != nil {
		return nil, nil, err
	}
	all, err := s.submissions(ctx, "include[]=submission_history&include[]=group")
	byUser := map[id]submission{}
	for _, each := range all {
		byUser[each.User] = each
	}
	for _, u := range enrolled {
		if own, isAssigned := byUser[u.ID]; isAssigned {
			delete(byUser, u.ID)
			users, submissions = append(users, u), append(submissions, own)
		}
	}
	return users, submissions, err
}

// ownDue is zero if it is the class's.
func (s submission) ownDue(classDue time.Time) time.Time {
	due := classroom.NeverDue
	switch {
	case s.LateStatus == "late" && s.SubmittedAt != nil:
		return s.SubmittedAt.Add(-time.Duration(max(s.SecondsLate, 1)) * time.Second)
	case s.LateStatus == "none" || s.LateStatus == "extended":
	case s.DueAt != nil:
		due = classroom.EndOfMinute(*s.DueAt)
	case classDue.IsZero():
		return time.Time{}
	}
	if due.Equal(classDue) {
		return time.Time{}
	}
	return due
}

// attempts lists those that were handed in, from the first.
func (s submission) attempts() (all []attempt) {
	for _, each := range append(slices.Clone(s.History), s.attempt) {
		all = slices.DeleteFunc(all, func(other attempt) bool { return other.Attempt == each.Attempt })
		if each.SubmittedAt != nil {
			all = append(all, each)
		}
	}
	slices.SortFunc(all, func(a, b attempt) int { return a.Attempt - b.Attempt })
	return all
}

// handIns makes one of the members of a group whose latest files are the same. Canvas gives each member a copy.
// sources has the submission that each is to be made from, which is the one with the most attempts.
func handIns(people []classroom.Person, submissions []submission) (all []classroom.HandIn, sources []submission) {
	places := map[content.Digest]int{}
	isTaken := map[string]bool{}
	for _, p := range people {
		isTaken[classroom.FolderName(p.Number)] = true
	}
	for i, own := range submissions {
		if own.SubmittedAt == nil {
			continue
		}
		var files []id
		for _, file := range own.Attachments {
			files = append(files, file.ID)
		}
		work := content.Key(own.Group.ID, slices.Sorted(slices.Values(files)))
		place, isShared := places[work]
		if !isShared || own.Group.ID == 0 {
			places[work] = len(all)
			number := people[i].Number
			all = append(all, classroom.HandIn{Folder: classroom.FolderName(number), Owners: []string{number}, Name: people[i].Name})
			sources = append(sources, own)
			continue
		}
		shared := &all[place]
		if folder := classroom.FolderName(own.Group.Name); folder != "" && !isTaken[folder] {
			isTaken[folder], shared.Folder = true, folder
		}
		shared.Owners, shared.Name = append(shared.Owners, people[i].Number), ""
		if len(own.History) > len(sources[place].History) {
			sources[place] = own
		}
	}
	return all, sources
}

func (s *server) addFiles(ctx context.Context, handIn *classroom.HandIn, from submission) error {
	handIn.Attempts, handIn.IsRenumbered = map[string]time.Time{}, true
	for _, each := range from.attempts() {
		folder := strconv.Itoa(each.Attempt)
		handIn.Attempts[folder] = *each.SubmittedAt
		// For a link, Canvas attaches a picture of its page.
		if each.Type != "online_upload" {
			handIn.Files = append(handIn.Files, remote.NotAFile(folder))
			continue
		}
		if len(each.Attachments) == 0 {
			handIn.Files = append(handIn.Files, classroom.FetchedFile{Name: folder + "/files", Trouble: "Canvas no longer has this attempt's files"})
		}
		for _, attached := range each.Attachments {
			name := folder + "/" + path.Base("/"+attached.Name)
			download := s.client.Download(ctx, remote.Request{URL: attached.URL, Needs: viewGrades}, handIn.Folder+"/"+name, attached.Size)
			file, err := s.Store.Keep(name, attached.Size, content.Key(attached.ID, attached.Size), download)
			if err != nil {
				return err
			}
			handIn.Files = append(handIn.Files, file)
		}
	}
	return nil
}
