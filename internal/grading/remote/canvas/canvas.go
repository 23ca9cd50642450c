// Package canvas asks Canvas's REST API for an assignment's work, and gives it grades and feedback.
package canvas

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"sync"
	"time"

	"gavel/internal/grading/remote"
)

// TokenVariable holds the token.
const TokenVariable = "GAVEL_CANVAS_TOKEN"

// The permissions, as Canvas's settings name them.
const (
	viewGrades = `the permission "Grades - view all grades"`
	editGrades = `the permission "Grades - edit"`
	viewUsers  = `the permission "Users - view list"`
)

var pagePath = regexp.MustCompile(`^(?:/api/v1)?(/courses/[\d~]+)(/assignments/[\d~]+)(/|$)`)

// ParseAddress gives the plain form of the address of an assignment's page.
func ParseAddress(spelt string) (string, error) {
	address, err := remote.ParseAddress(spelt)
	if err != nil {
		return "", err
	}
	parts := pagePath.FindStringSubmatch(address.Path)
	if parts == nil {
		return "", errors.New("this is not an assignment's page; write it like https://canvas.example.edu/courses/12/assignments/34")
	}
	return address.Scheme + "://" + address.Host + parts[1] + parts[2], nil
}

// A server is one assignment.
type server struct {
	remote.Options
	client *remote.Client
	token  remote.Token
	// These start the addresses of the calls.
	api, courseAPI, assignmentAPI string
	assignment                    assignment
	// groups has each student's, if the assignment is for groups. A submission names its group only once it has work.
	groups map[id]group
	// attempts has each account's latest attempt, as of the last Read.
	attempts sync.Map
}

// Open takes an address from ParseAddress.
func Open(address string, options remote.Options) remote.Server {
	page, _ := url.Parse(address)
	parts := pagePath.FindStringSubmatch(page.Path)
	s := &server{Options: options, token: remote.TokenIn(TokenVariable)}
	s.client = remote.NewClient(page, s.token, options.Status)
	s.api = page.Scheme + "://" + page.Host + "/api/v1"
	s.courseAPI = s.api + parts[1]
	s.assignmentAPI = s.courseAPI + parts[2]
	return s
}

type assignment struct {
	DueAt              *time.Time `json:"due_at"`
	PointsPossible     float64    `json:"points_possible"`
	GradingType        string     `json:"grading_type"`
	GroupCategory      *id        `json:"group_category_id"`
	GradesIndividually bool       `json:"grade_group_students_individually"`
	IsAnonymous        bool       `json:"anonymize_students"`
	PostsManually      bool       `json:"post_manually"`
}

type id int64

func (n id) String() string { return strconv.FormatInt(int64(n), 10) }

type user struct {
	ID    id     `json:"id"`
	Name  string `json:"name"`
	SISID string `json:"sis_user_id"`
	Login string `json:"login_id"`
	Email string `json:"email"`
}

type group struct {
	ID   id     `json:"id"`
	Name string `json:"name"`
}

type attachment struct {
	ID   id     `json:"id"`
	Name string `json:"display_name"`
	Size int64  `json:"size"`
	URL  string `json:"url"`
}

type attempt struct {
	Attempt     int          `json:"attempt"`
	SubmittedAt *time.Time   `json:"submitted_at"`
	Type        string       `json:"submission_type"`
	Attachments []attachment `json:"attachments"`
}

type submission struct {
	attempt
	User    id         `json:"user_id"`
	History []attempt  `json:"submission_history"`
	Group   group      `json:"group"`
	DueAt   *time.Time `json:"cached_due_date"`
	// LateStatus and SecondsLate are a teacher's word on lateness, if LateStatus is set.
	LateStatus  string  `json:"late_policy_status"`
	SecondsLate float64 `json:"seconds_late"`
	// Score is as it was entered, before Canvas's own penalty.
	Score     *float64        `json:"entered_score"`
	Grader    json.RawMessage `json:"grader_id"`
	IsExcused bool            `json:"excused"`
	Comments  []struct {
		ID          id           `json:"id"`
		Author      id           `json:"author_id"`
		Attachments []attachment `json:"attachments"`
	} `json:"submission_comments"`
}

func (s submission) revision() string {
	return fmt.Sprint(s.Attempt, ", due ", s.ownDue(time.Time{}).Unix())
}

func (s *server) readAssignment(ctx context.Context) error {
	if err := s.token.Require("Canvas's Account, Settings, New Access Token"); err != nil {
		return err
	}
	// Without the query, due_at may be that of one section.
	request := remote.Request{URL: s.assignmentAPI + "?override_assignment_dates=false", Needs: "a role in the course"}
	if _, err := s.client.JSON(ctx, request, &s.assignment); err != nil {
		return err
	}
	if s.assignment.IsAnonymous {
		return s.client.Errorf("the assignment is graded anonymously, and gavel would show the names; grade its download instead")
	}
	return s.readGroups(ctx)
}

func (s *server) readGroups(ctx context.Context) error {
	s.groups = map[id]group{}
	if s.assignment.GroupCategory == nil {
		return nil
	}
	const manageGroups = `the permission "Groups - manage"`
	request := remote.Request{URL: s.api + "/group_categories/" + s.assignment.GroupCategory.String() + "/groups?per_page=100", Needs: manageGroups}
	groups, err := remote.List[group](ctx, s.client, request)
	if err != nil {
		return err
	}
	members := make([][]user, len(groups))
	err = remote.Each(ctx, len(groups), s.Progress, func(ctx context.Context, i int) (err error) {
		request := remote.Request{URL: s.api + "/groups/" + groups[i].ID.String() + "/users?per_page=100", Needs: manageGroups}
		members[i], err = remote.List[user](ctx, s.client, request)
		return err
	})
	for i, g := range groups {
		for _, member := range members[i] {
			s.groups[member.ID] = g
		}
	}
	return err
}

// submissions takes the query's further parts.
func (s *server) submissions(ctx context.Context, include string) ([]submission, error) {
	request := remote.Request{URL: s.assignmentAPI + "/submissions?per_page=100&" + include, Needs: viewGrades}
	return remote.List[submission](ctx, s.client, request)
}
