package moodle

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"gavel/internal/base/content"
	"gavel/internal/grading/remote"
)

func (s *server) Terms(ctx context.Context) (remote.Terms, error) {
	if err := s.readAssignment(ctx); err != nil {
		return remote.Terms{}, err
	}
	a := s.assignment
	terms := remote.Terms{Maximum: max(a.Grade, 0), IsCapped: true}
	switch {
	case s.method != "":
		return terms, s.client.Errorf("the assignment is graded by a %s, which a saved grade would clear; choose simple direct grading in its settings", s.method)
	case !a.takes("file") && !a.takes("comments"):
		return terms, s.client.Errorf(`the assignment takes no feedback; turn on "Feedback files" in its settings`)
	case a.Grade <= 0:
		terms.NoGrades = "the assignment takes no points; choose the grade type Point in its settings"
	}
	if a.Workflow != 0 {
		terms.Notes = append(terms.Notes, "Moodle hides grades and feedback from students until you release them")
	}
	if a.IsBlind != 0 && a.IsRevealed == 0 {
		terms.Notes = append(terms.Notes, "Moodle keeps the grades out of its gradebook until you reveal the students' names")
	}
	return terms, nil
}

// A record is what a save must repeat, since Moodle clears whatever a save leaves out.
type record struct {
	grade    *float64
	workflow string
	feedback plugins
}

// points is nil for no record, and for Moodle's -1.
func (g *grade) points() *float64 {
	if g == nil {
		return nil
	}
	if points, err := strconv.ParseFloat(g.Grade, 64); err == nil && points >= 0 {
		return &points
	}
	return nil
}

// updateGrades asks only for those that have changed since it last asked.
func (s *server) updateGrades(ctx context.Context) error {
	// A save may end some time after the one that it is stamped with.
	const overlap = 60
	listed, err := listOf[struct {
		Grades []*grade `json:"grades"`
	}](ctx, s, "mod_assign_get_grades", "since", strconv.FormatInt(max(0, s.lastGraded-overlap), 10))
	for _, g := range listed.Grades {
		s.grades[g.User.String()], s.lastGraded = g, max(s.lastGraded, g.Modified)
	}
	return err
}

func (s *server) Read(ctx context.Context, accounts []string) (map[string]remote.Entry, error) {
	if err := s.updateGrades(ctx); err != nil {
		return nil, err
	}
	found := make([]remote.Entry, len(accounts))
	err := remote.Each(ctx, len(accounts), s.Progress, func(ctx context.Context, i int) (err error) {
		found[i], err = s.readEntry(ctx, accounts[i], s.grades[accounts[i]])
		if isRefusal(err, "suspended", "userdeleted", "usernotconfirmed", "invaliduser") {
			found[i], err = remote.Entry{Barred: "the student's account is suspended or deleted", IsUnread: true}, nil
		}
		return err
	})
	entries := map[string]remote.Entry{}
	for i, account := range accounts {
		entries[account] = found[i]
	}
	return entries, err
}

// readEntry takes the student's grade in the class's list, or nil. That list lacks a group's members who did not
// hand in themselves, and the student's own status lacks a grade that is not released.
func (s *server) readEntry(ctx context.Context, account string, listed *grade) (entry remote.Entry, err error) {
	now, err := s.statusOf(ctx, account)
	if err != nil {
		return entry, err
	}
	saved := cmp.Or(now.Feedback.Grade, listed)
	r := record{grade: saved.points(), feedback: now.Feedback.Plugins}
	isHidden := s.assignment.Workflow != 0 && now.Last.Grading != "released" && now.Feedback.Grade == nil
	if s.assignment.Workflow != 0 {
		r.workflow = now.Last.Grading
	}
	// The gradebook keeps an earlier attempt's grade until the latest is saved, even with none.
	for _, earlier := range now.Previous {
		r.grade = cmp.Or(r.grade, earlier.Grade.points())
	}
	s.records.Store(account, r)

	latest := s.latest(now)
	entry = remote.Entry{Revision: newestWork(append(now.previous(), latest)).revision(), Grade: r.grade}
	if s.NeedsDue {
		due, err := s.dueOf(ctx, account, now.Last.Extension)
		if err != nil {
			return entry, err
		}
		entry.Revision = dueRevision(due) + entry.Revision
	}
	entry.Tag, entry.Size = tagIn(r.feedback)
	// Until a reopened attempt has work, the last one's feedback is what the student has.
	if !latest.hasWork() && len(now.Previous) > 0 && entry.Tag == (remote.Tag{}) {
		entry.Tag, entry.Size = tagIn(now.Previous[0].Feedback)
	}
	if isHidden && saved != nil && saved.Grader > 0 {
		entry.Sealed = fmt.Sprint(saved.Grader, " ", saved.Modified)
	}
	if saved == nil && (now.Last.Grading == "graded" || isHidden && now.Last.Own == nil && latest.hasWork()) {
		entry.Barred = "Moodle does not show whether this member of a group has a grade, until grades are released"
	}
	if isLocked, err := s.isLocked(ctx, account); err != nil || !isLocked {
		return entry, err
	}
	entry.Barred = "the grade is locked or overridden in Moodle's gradebook; release it there"
	return entry, nil
}

// isLocked finds what would make Moodle drop a grade without a word.
func (s *server) isLocked(ctx context.Context, account string) (bool, error) {
	var report struct {
		Users []struct {
			Items []struct {
				Module       id   `json:"cmid"`
				IsLocked     bool `json:"gradeislocked"`
				IsOverridden bool `json:"gradeisoverridden"`
			} `json:"gradeitems"`
		} `json:"usergrades"`
	}
	err := s.call(ctx, "gradereport_user_get_grade_items", url.Values{"courseid": {s.assignment.Course.String()}, "userid": {account}}, &report)
	for _, user := range report.Users {
		for _, item := range user.Items {
			if item.Module == s.assignment.Module && (item.IsLocked || item.IsOverridden) {
				return true, nil
			}
		}
	}
	return false, err
}

// tagIn looks among the files, and then in the comment.
func tagIn(feedback plugins) (tag remote.Tag, size int) {
	for _, f := range feedback.files() {
		if tag := remote.FindTag(f.Name); tag != (remote.Tag{}) {
			return tag, int(f.Size)
		}
	}
	_, tag = withoutFeedback(feedback.text("comments"))
	return tag, 0
}

// Write saves for one student, also in a group, since the members' grades may differ.
func (s *server) Write(ctx context.Context, account string, update remote.Update) error {
	stored, _ := s.records.Load(account)
	r, _ := stored.(record)
	const noGrade = -1.0
	arguments := url.Values{
		"assignmentid":  {s.assignment.ID.String()},
		"userid":        {account},
		"grade":         {strconv.FormatFloat(*cmp.Or(update.Grade, r.grade, new(noGrade)), 'f', -1, 64)},
		"attemptnumber": {"-1"},
		"addattempt":    {"0"},
		"workflowstate": {r.workflow},
		"applytoall":    {"0"},
	}
	comment := r.feedback.text("comments")
	if feedback := update.Feedback; feedback != nil && s.assignment.takes("file") {
		area, err := s.uploadWith(ctx, r.feedback.files(), feedback)
		if err != nil {
			return err
		}
		arguments.Set("plugindata[files_filemanager]", area.String())
		comment, _ = withoutFeedback(comment)
	} else if feedback != nil {
		comment = withFeedback(comment, feedback)
	}
	if s.assignment.takes("comments") {
		arguments.Set("plugindata[assignfeedbackcomments_editor][text]", comment)
		arguments.Set("plugindata[assignfeedbackcomments_editor][format]", htmlFormat)
	}
	return s.call(ctx, "mod_assign_save_grade", arguments, new(any))
}

// uploadWith fills a draft area with the page, and with the files that people have attached, since it replaces them all.
func (s *server) uploadWith(ctx context.Context, attached []file, feedback *remote.Feedback) (area id, err error) {
	if area, err = s.upload(ctx, 0, file{Folder: "/", Name: feedback.Tag.FileName()}, feedback.Page); err != nil {
		return 0, err
	}
	for _, f := range attached {
		if f.Name == remote.FindTag(f.Name).FileName() {
			continue
		}
		data, err := content.Source(s.download(ctx, f)).ReadAll()
		if err == nil {
			_, err = s.upload(ctx, area, f, data)
		}
		if err != nil {
			return 0, err
		}
	}
	return area, nil
}

// upload takes 0 for a new draft area.
func (s *server) upload(ctx context.Context, area id, f file, data []byte) (id, error) {
	request := remote.Request{
		Method:     http.MethodPost,
		URL:        s.site + "/webservice/upload.php",
		Form:       url.Values{"itemid": {area.String()}, "filepath": {f.Folder}},
		FileName:   f.Name,
		File:       data,
		TokenField: "token",
	}
	var answer []struct {
		Area    id     `json:"itemid"`
		Problem string `json:"error"`
	}
	if err := s.ask(ctx, "uploading files", request, &answer); err != nil {
		return 0, err
	}
	if len(answer) != 1 || answer[0].Area == 0 {
		return 0, s.client.Errorf("it did not take %s (%v); check the site's largest upload", f.Name, answer)
	}
	return answer[0].Area, nil
}
