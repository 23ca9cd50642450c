package moodle

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"gavel/internal/grading/remote"
)

type file struct {
	// Folder starts and ends with a slash.
	Folder   string `json:"filepath"`
	Name     string `json:"filename"`
	Size     int64  `json:"filesize"`
	URL      string `json:"fileurl"`
	Modified int64  `json:"timemodified"`
}

// plugins hold the parts of a submission, or of feedback.
type plugins []struct {
	Type  string `json:"type"`
	Areas []struct {
		Files []file `json:"files"`
	} `json:"fileareas"`
	Editors []struct {
		Text string `json:"text"`
	} `json:"editorfields"`
}

func (all plugins) files() (files []file) {
	for _, plugin := range all {
		for _, area := range plugin.Areas {
			if plugin.Type == "file" {
				files = append(files, area.Files...)
			}
		}
	}
	return files
}

// text is HTML, whatever format Moodle reports for it.
func (all plugins) text(pluginType string) string {
	for _, plugin := range all {
		if plugin.Type == pluginType && len(plugin.Editors) > 0 {
			return plugin.Editors[0].Text
		}
	}
	return ""
}

// A submission is one attempt. A group's has no User.
type submission struct {
	User     id      `json:"userid"`
	Group    id      `json:"groupid"`
	Attempt  int     `json:"attemptnumber"`
	Modified int64   `json:"timemodified"`
	Status   string  `json:"status"`
	Plugins  plugins `json:"plugins"`
}

func (s submission) hasWork() bool {
	return s.Plugins.files() != nil || strings.TrimSpace(s.Plugins.text("onlinetext")) != ""
}

// revision leaves out an attempt that is open and empty, which saving a grade may start.
func (s submission) revision() string {
	if !s.hasWork() {
		return ""
	}
	return fmt.Sprint(s.Attempt, " ", s.Status, " ", s.Modified)
}

type grade struct {
	User     id    `json:"userid"`
	Modified int64 `json:"timemodified"`
	// Grader is not positive in a record that Moodle made on showing the form.
	Grader id     `json:"grader"`
	Grade  string `json:"grade"`
}

// A status is all that Moodle has of one student.
type status struct {
	Last struct {
		Own  *submission `json:"submission"`
		Team *submission `json:"teamsubmission"`
		// Grading is the state in a marking workflow, or else graded or notgraded.
		Grading   string `json:"gradingstatus"`
		Extension int64  `json:"extensionduedate"`
	} `json:"lastattempt"`
	Feedback struct {
		Grade   *grade  `json:"grade"`
		Plugins plugins `json:"plugins"`
	} `json:"feedback"`
	Previous []struct {
		Submission submission `json:"submission"`
		Grade      *grade     `json:"grade"`
		Feedback   plugins    `json:"feedbackplugins"`
	} `json:"previousattempts"`
}

// latest is the zero submission if there is none.
func (s *server) latest(of status) submission {
	latest := of.Last.Own
	if s.assignment.IsForTeams != 0 {
		latest = of.Last.Team
	}
	if latest == nil {
		return submission{}
	}
	return *latest
}

// newestWork is the latest of some attempts that is not empty, or else the zero submission.
func newestWork(attempts []submission) (newest submission) {
	for _, each := range attempts {
		if each.hasWork() && each.Attempt >= newest.Attempt {
			newest = each
		}
	}
	return newest
}

func (of status) previous() (attempts []submission) {
	for _, each := range of.Previous {
		attempts = append(attempts, each.Submission)
	}
	return attempts
}

func (s *server) statusOf(ctx context.Context, account string) (found status, err error) {
	arguments := url.Values{"assignid": {s.assignment.ID.String()}, "userid": {account}}
	err = s.call(ctx, "mod_assign_get_submission_status", arguments, &found)
	return found, err
}

func (s *server) download(ctx context.Context, f file) func(io.Writer) error {
	request := remote.Request{Method: http.MethodPost, URL: f.URL, TokenField: "token", Needs: "a service that allows downloading files"}
	return s.client.Download(ctx, request, f.Name, f.Size)
}
