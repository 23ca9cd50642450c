package canvas

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"gavel/internal/grading/remote"
)

func (s *server) Terms(ctx context.Context) (remote.Terms, error) {
	err := s.readAssignment(ctx)
	a := s.assignment
	terms := remote.Terms{Maximum: a.PointsPossible}
	if a.PointsPossible <= 0 || a.GradingType == "pass_fail" || a.GradingType == "not_graded" {
		terms.NoGrades = "the assignment takes no points; give it some, and display its grade as points"
	}
	if a.PostsManually {
		terms.Notes = []string{"Canvas hides these grades and comments from students until you post them"}
	}
	return terms, err
}

// fewAccounts is how many are read one by one, rather than with the whole class.
const fewAccounts = 100

func (s *server) Read(ctx context.Context, accounts []string) (map[string]remote.Entry, error) {
	const include = "include[]=submission_comments"
	found := make([]submission, len(accounts))
	var err error
	if len(accounts) > fewAccounts {
		found, err = s.submissions(ctx, include)
	} else {
		err = remote.Each(ctx, len(accounts), nil, func(ctx context.Context, i int) error {
			_, err := s.client.JSON(ctx, remote.Request{URL: s.submissionAPI(accounts[i]) + "?" + include, Needs: viewGrades}, &found[i])
			if refusal, is := errors.AsType[*remote.Refusal](err); is && refusal.Status == http.StatusNotFound {
				return nil
			}
			return err
		})
	}
	entries := map[string]remote.Entry{}
	for _, each := range found {
		entries[each.User.String()] = s.entryOf(each)
		s.attempts.Store(each.User.String(), each.Attempt)
	}
	return entries, err
}

func (s *server) submissionAPI(account string) string {
	return s.assignmentAPI + "/submissions/" + account
}

func (s *server) entryOf(own submission) remote.Entry {
	entry := remote.Entry{Revision: own.revision(), Grade: own.Score}
	// Canvas's policy for missing work gives a score that is nobody's.
	if string(own.Grader) == "null" {
		entry.Grade = nil
	}
	if own.IsExcused {
		entry.Barred = "the student is excused"
	}
	// Canvas passes over a member who is excused.
	if g, isInGroup := s.groups[own.User]; isInGroup && !s.assignment.GradesIndividually && !own.IsExcused {
		entry.Group = g.ID.String()
	}
	var latest id
	for _, comment := range own.Comments {
		for _, file := range comment.Attachments {
			if tag := remote.FindTag(file.Name); tag != (remote.Tag{}) && comment.Author != own.User && comment.ID > latest {
				latest, entry.Tag, entry.Size = comment.ID, tag, int(file.Size)
			}
		}
	}
	return entry
}

// Write sends the grade and the comment in one request, so that a student gets both or neither.
func (s *server) Write(ctx context.Context, account string, update remote.Update) error {
	form := url.Values{}
	if update.Grade != nil {
		form.Set("submission[posted_grade]", strconv.FormatFloat(*update.Grade, 'f', -1, 64))
		form.Set("prefer_points_over_scheme", "true")
	}
	if feedback := update.Feedback; feedback != nil {
		file, err := s.upload(ctx, account, feedback)
		if err != nil {
			return err
		}
		form.Set("comment[text_comment]", feedback.Note)
		form.Set("comment[file_ids][]", file.String())
		// Otherwise the comment may be shown with the first attempt.
		if attempt, _ := s.attempts.Load(account); attempt != 0 {
			form.Set("comment[attempt]", fmt.Sprint(attempt))
		}
	}
	request := remote.Request{Method: http.MethodPut, URL: s.submissionAPI(account), Form: form, IsOnce: true, Needs: editGrades}
	return s.client.Do(ctx, request, func(*http.Response) error { return nil })
}

// upload takes Canvas's three steps: it asks where the file goes, sends it there, and confirms that.
func (s *server) upload(ctx context.Context, account string, feedback *remote.Feedback) (id, error) {
	name := feedback.Tag.FileName()
	var ticket struct {
		URL    string         `json:"upload_url"`
		Params map[string]any `json:"upload_params"`
	}
	form := url.Values{"name": {name}, "size": {strconv.Itoa(len(feedback.Page))}, "content_type": {"text/html"}}
	request := remote.Request{Method: http.MethodPost, URL: s.submissionAPI(account) + "/comments/files", Form: form, Needs: editGrades}
	if _, err := s.client.JSON(ctx, request, &ticket); err != nil {
		return 0, err
	}
	request = remote.Request{Method: http.MethodPost, URL: ticket.URL, Form: url.Values{}, FileName: name, File: feedback.Page, IsAnonymous: true}
	for field, value := range ticket.Params {
		if value == nil {
			value = ""
		}
		request.Form.Set(field, fmt.Sprint(value))
	}
	var file attachment
	// A redirect has confirmed it already. After 201, the file is at the address that is given.
	err := s.client.Do(ctx, request, func(response *http.Response) error {
		location, err := response.Location()
		if err != nil {
			return s.client.Decode(response, &file)
		}
		_, err = s.client.JSON(ctx, remote.Request{URL: location.String(), Needs: editGrades}, &file)
		return err
	})
	return file.ID, err
}
