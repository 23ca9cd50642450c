package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"gavel/internal/base/testenv"
)

// routeCanvas follows canvas-lms's submissions_api_controller.rb, api/v1/submission.rb, and its pages on uploads and throttling.
func (s *school) routeCanvas(routes *http.ServeMux) {
	s.page = s.site + "/courses/12/assignments/34"
	const assignment = "/api/v1/courses/12/assignments/34"
	route := func(pattern string, serve http.HandlerFunc) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get("Authorization") != "Bearer "+standInToken:
				http.Error(w, `{"errors":[{"message":"Invalid access token `+r.Header.Get("Authorization")+`"}]}`, http.StatusUnauthorized)
			case s.throttled > 0:
				s.throttled--
				http.Error(w, "403 Forbidden (Rate Limit Exceeded)", []int{http.StatusForbidden, http.StatusTooManyRequests}[s.throttled%2])
			default:
				serve(w, r)
			}
		})
	}
	route("GET "+assignment, func(w http.ResponseWriter, _ *http.Request) {
		settings := object{"due_at": s.due, "points_possible": s.maximum, "grading_type": "points", "grade_group_students_individually": s.individually}
		if s.forGroups {
			settings["group_category_id"] = 7
		}
		answer(w, settings)
	})
	route("GET /api/v1/courses/12/users", s.canvasList(func(p *pupil, _ *http.Request) object {
		return object{"id": p.id, "name": "Sample " + p.number, "sis_user_id": p.number, "login_id": "user" + p.number}
	}))
	route("GET "+assignment+"/submissions", s.canvasList(s.canvasSubmission))
	route("GET "+assignment+"/submissions/{user}", func(w http.ResponseWriter, r *http.Request) {
		answer(w, s.canvasSubmission(s.pupil(r.PathValue("user")), r))
	})
	route("GET /api/v1/group_categories/7/groups", func(w http.ResponseWriter, r *http.Request) {
		answerPage(w, r, []object{{"id": 1, "name": "Team 1"}, {"id": 2, "name": "Team 2"}})
	})
	route("GET /api/v1/groups/{group}/users", s.canvasList(func(p *pupil, r *http.Request) object {
		if p.group != number(r.PathValue("group")) {
			return nil
		}
		return object{"id": p.id}
	}))
	route("GET /files/{file}/download", s.serveFile)
	route("POST "+assignment+"/submissions/{user}/comments/files", func(w http.ResponseWriter, r *http.Request) {
		file := s.store(storedFile{name: r.FormValue("name")})
		answer(w, object{"upload_url": fmt.Sprint(s.storage, "/", file.id), "upload_params": object{"signature": "signed"}})
	})
	route("GET /api/v1/files/{file}/create_success", func(w http.ResponseWriter, r *http.Request) {
		answer(w, s.canvasFiles(s.stored[number(r.PathValue("file"))])[0])
	})
	route("PUT "+assignment+"/submissions/{user}", s.canvasUpdate)
}

func (s *school) canvasList(of func(*pupil, *http.Request) object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var all []object
		for _, p := range s.pupils {
			if each := of(p, r); each != nil {
				all = append(all, each)
			}
		}
		answerPage(w, r, all)
	}
}

func (s *school) canvasFiles(files ...*storedFile) (all []object) {
	for _, f := range files {
		address := fmt.Sprintf("%s/files/%d/download?verifier=v", s.site, f.id)
		all = append(all, object{"id": f.id, "display_name": f.name, "size": len(f.text), "url": address})
	}
	return all
}

func (s *school) canvasSubmission(p *pupil, r *http.Request) object {
	includes := func(part string) bool { return slices.Contains(r.URL.Query()["include[]"], part) }
	attempt := func(i int) object {
		if i < 0 {
			return object{"attempt": nil, "submitted_at": nil}
		}
		return object{
			"attempt": i + 1, "submitted_at": p.attempts[i].time.Format(time.RFC3339),
			"submission_type": "online_upload", "attachments": s.canvasFiles(p.attempts[i].files...),
		}
	}
	whole := attempt(len(p.attempts) - 1)
	whole["user_id"], whole["entered_score"], whole["excused"] = p.id, p.grade, p.isExcused
	whole["cached_due_date"], whole["grader_id"] = cmp.Or(p.due, s.due), 1
	// The course's policy gives 0 for work that is missing at the due date.
	if p.grade == nil {
		whole["entered_score"], whole["grader_id"] = 0, nil
	}
	if includes("submission_history") {
		var history []object
		for i := range p.attempts {
			history = append(history, attempt(i))
		}
		whole["submission_history"] = history
	}
	if includes("group") && s.forGroups && p.group != 0 && p.attempts != nil {
		whole["group"] = object{"id": p.group, "name": fmt.Sprint("Team ", p.group)}
	}
	if includes("submission_comments") {
		var comments []object
		for i, file := range p.attached {
			comments = append(comments, object{"id": i + 1, "author_id": 1, "attachments": s.canvasFiles(file)})
		}
		whole["submission_comments"] = comments
	}
	return whole
}

func (s *school) canvasUpdate(w http.ResponseWriter, r *http.Request) {
	p := s.pupil(r.PathValue("user"))
	isAnswered := s.save(w, p, func() {
		for _, member := range s.groupOf(p) {
			isReached := member == p || !s.individually && !member.isExcused
			if grade := r.FormValue("submission[posted_grade]"); grade != "" && isReached && !member.isDeaf {
				member.grade = new(testenv.Must(strconv.ParseFloat(grade, 64)))
			}
		}
		if id := r.FormValue("comment[file_ids][]"); id != "" {
			file := s.stored[number(id)]
			file.attempt = max(1, number(r.FormValue("comment[attempt]")))
			p.attached = append(p.attached, file)
		}
	})
	if !isAnswered {
		answer(w, s.canvasSubmission(p, r))
	}
}
