// Package moodle asks Moodle's web services for an assignment's work, and gives it grades and feedback.
// It calls only functions of the mobile app's service, which most sites have on.
package moodle

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gavel/internal/base/fault"
	"gavel/internal/grading/remote"
)

// TokenVariable holds the token.
const TokenVariable = "GAVEL_MOODLE_TOKEN"

const pagePath = "/mod/assign/view.php"

// ParseAddress gives the plain form of the address of an assignment's page.
func ParseAddress(spelt string) (string, error) {
	address, err := remote.ParseAddress(spelt)
	if err != nil {
		return "", err
	}
	module, err := strconv.Atoi(address.Query().Get("id"))
	if err != nil || !strings.HasSuffix(address.Path, pagePath) {
		return "", errors.New("this is not an assignment's page; write it like https://moodle.example.edu" + pagePath + "?id=56")
	}
	return address.Scheme + "://" + address.Host + address.EscapedPath() + "?id=" + strconv.Itoa(module), nil
}

// A server is one assignment.
type server struct {
	remote.Options
	client *remote.Client
	token  remote.Token
	// site starts every address, and module is the id in the page's.
	site, module string
	assignment   assignment
	// method is that of advanced grading, if the token may see it.
	method string
	// grades is the class's list by account, of which the newest is from lastGraded.
	grades     map[string]*grade
	lastGraded int64
	// records has a record for each account, as of its last Read.
	records sync.Map
}

// Open takes an address from ParseAddress.
func Open(address string, options remote.Options) remote.Server {
	page, _ := url.Parse(address)
	s := &server{Options: options, token: remote.TokenIn(TokenVariable), grades: map[string]*grade{}}
	s.site, s.module, _ = strings.Cut(address, pagePath+"?id=")
	s.client = remote.NewClient(page, s.token, options.Status)
	return s
}

// An exception is how Moodle reports an error, with the status 200.
type exception struct {
	Code    string `json:"errorcode"`
	Message string `json:"message"`
	// Problem stands for Message in the answers of upload.php.
	Problem string `json:"error"`
}

// A refusal is an exception with its remedy.
type refusal struct {
	code string
	error
}

func isRefusal(err error, codes ...string) bool {
	r, is := errors.AsType[refusal](err)
	return is && slices.Contains(codes, r.code)
}

// capabilities has the one that each function takes, where that is not mod/assign:viewgrades.
var capabilities = map[string]string{
	"core_course_get_course_module":    "mod/assign:view",
	"mod_assign_get_assignments":       "mod/assign:view",
	"mod_assign_get_user_flags":        "mod/assign:grade",
	"mod_assign_save_grade":            "mod/assign:grade",
	"gradereport_user_get_grade_items": "gradereport/user:view and moodle/grade:viewall",
}

func (s *server) refuse(function string, e exception) error {
	remedy := "the token's user needs the capability " + cmp.Or(capabilities[function], "mod/assign:viewgrades") + " in this course"
	switch e.Code {
	case "invalidtoken":
		remedy = "put a valid token in " + TokenVariable
	case "accessexception", "servicenotavailable", "enablewsdescription":
		remedy = "the token must be current, and of a service that is on and allows " + function + ", as the mobile app's does"
	case "invalidrecord", "invalidrecordunknown", "invalidcoursemodule":
		remedy = "check the address"
	case "userisfilteredout":
		remedy = "as the token's user, clear the filters on the page of all submissions"
	case "sitemaintenance", "dmlreadexception", "dmlwriteexception", "dbconnectionfailed":
		return fault.Machine(s.client.Errorf("%s failed (%s); run the same command again later", function, cmp.Or(e.Message, e.Problem)))
	}
	return refusal{code: e.Code, error: s.client.Errorf("it refused %s (%s); %s", function, cmp.Or(e.Message, e.Problem), remedy)}
}

// call asks for texts as they are stored, so that one can be saved again unchanged.
func (s *server) call(ctx context.Context, function string, arguments url.Values, into any) error {
	form := url.Values{
		"wsfunction":             {function},
		"moodlewsrestformat":     {"json"},
		"moodlewssettingraw":     {"1"},
		"moodlewssettingfilter":  {"0"},
		"moodlewssettingfileurl": {"0"},
	}
	maps.Copy(form, arguments)
	request := remote.Request{
		Method:     http.MethodPost,
		URL:        s.site + "/webservice/rest/server.php",
		Form:       form,
		TokenField: "wstoken",
		IsOnce:     function == "mod_assign_save_grade",
		Needs:      "the capability webservice/rest:use, on a site with web services on",
	}
	return s.ask(ctx, function, request, into)
}

func (s *server) ask(ctx context.Context, function string, request remote.Request, into any) error {
	var answer json.RawMessage
	if _, err := s.client.JSON(ctx, request, &answer); err != nil {
		return err
	}
	if bytes.HasPrefix(answer, []byte("{")) {
		var reply struct {
			exception
			Warnings []struct {
				Code    string `json:"warningcode"`
				Message string `json:"message"`
				Item    string `json:"item"`
			} `json:"warnings"`
		}
		_ = json.Unmarshal(answer, &reply) // What does not fit is reported below.
		for _, warning := range reply.Warnings {
			// Without a permission, a list is empty and has this warning. For a module, it is about another assignment.
			if warning.Code == "1" && warning.Item != "module" {
				reply.exception = exception{Code: "nopermissions", Message: warning.Message}
			}
		}
		if reply.Code != "" {
			return s.refuse(function, reply.exception)
		}
	}
	if err := json.Unmarshal(answer, into); err != nil {
		return s.client.Errorf("the answer to %s is not as expected: %v", function, err)
	}
	return nil
}

type id int64

func (n id) String() string { return strconv.FormatInt(int64(n), 10) }

type assignment struct {
	ID     id    `json:"id"`
	Module id    `json:"cmid"`
	Course id    `json:"course"`
	Due    int64 `json:"duedate"`
	// Grade is the maximum. It is negative for a scale.
	Grade      float64 `json:"grade"`
	IsForTeams int     `json:"teamsubmission"`
	IsBlind    int     `json:"blindmarking"`
	IsRevealed int     `json:"revealidentities"`
	Workflow   int     `json:"markingworkflow"`
	Configs    []struct {
		Plugin  string `json:"plugin"`
		Subtype string `json:"subtype"`
	} `json:"configs"`
}

// takes reports whether a type of feedback is on. Moodle lists the settings of no other.
func (a assignment) takes(feedbackType string) bool {
	for _, config := range a.Configs {
		if config.Subtype == "assignfeedback" && config.Plugin == feedbackType {
			return true
		}
	}
	return false
}

func (s *server) readAssignment(ctx context.Context) error {
	if err := s.token.Require(s.site + "/login/token.php, as the manual describes"); err != nil {
		return err
	}
	var found struct {
		Module struct {
			Course  id `json:"course"`
			Grading []struct {
				Method string `json:"method"`
			} `json:"advancedgrading"`
		} `json:"cm"`
	}
	if err := s.call(ctx, "core_course_get_course_module", url.Values{"cmid": {s.module}}, &found); err != nil {
		return err
	}
	for _, area := range found.Module.Grading {
		s.method = cmp.Or(s.method, area.Method)
	}
	var listed struct {
		Courses []struct {
			Assignments []assignment `json:"assignments"`
		} `json:"courses"`
	}
	arguments := url.Values{"courseids[0]": {found.Module.Course.String()}, "includenotenrolledcourses": {"1"}}
	if err := s.call(ctx, "mod_assign_get_assignments", arguments, &listed); err != nil {
		return err
	}
	for _, course := range listed.Courses {
		for _, each := range course.Assignments {
			if each.Module.String() == s.module {
				s.assignment = each
				return nil
			}
		}
	}
	return s.client.Errorf("it has no assignment with the id %s for this token; check the address, and the capability mod/assign:view", s.module)
}

// listOf calls a function that lists something for each of some assignments, for this one.
// more has the names and values of further arguments.
func listOf[T any](ctx context.Context, s *server, function string, more ...string) (list T, err error) {
	var answer struct {
		Assignments []T `json:"assignments"`
	}
	arguments := url.Values{"assignmentids[0]": {s.assignment.ID.String()}}
	for pair := range slices.Chunk(more, 2) {
		arguments.Set(pair[0], pair[1])
	}
	err = s.call(ctx, function, arguments, &answer)
	if len(answer.Assignments) > 0 {
		list = answer.Assignments[0]
	}
	return list, err
}
