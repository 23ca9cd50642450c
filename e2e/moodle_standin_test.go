package e2e

import (
	"fmt"
	"net/http"
	"strconv"

	"gavel/internal/base/testenv"
)

// routeMoodle follows Moodle 4.3's mod/assign/externallib.php and locallib.php, and webservice/upload.php.
func (s *school) routeMoodle(routes *http.ServeMux) {
	s.page = s.site + "/moodle/mod/assign/view.php?id=56&action=grading"
	route := func(pattern, tokenField string, serve http.HandlerFunc) {
		routes.HandleFunc("POST /moodle/webservice/"+pattern, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.PostFormValue(tokenField) != standInToken:
				answer(w, object{"exception": "moodle_exception", "errorcode": "invalidtoken", "message": "Invalid token " + r.FormValue(tokenField)})
			case s.throttled > 0:
				s.throttled--
				w.Header().Set("Retry-After", "0")
				w.WriteHeader(http.StatusTooManyRequests)
			default:
				serve(w, r)
			}
		})
	}
	route("pluginfile.php/{file}", "token", s.serveFile)
	route("upload.php", "token", func(w http.ResponseWriter, r *http.Request) {
		file := s.store(uploaded(r))
		if file.area = number(r.FormValue("itemid")); file.area == 0 {
			file.area = 1000 + file.id
		}
		answer(w, []object{{"itemid": file.area, "filename": file.name}})
	})
	route("rest/server.php", "wstoken", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("wsfunction") != "mod_assign_save_grade" {
			answer(w, s.moodleRead(r))
		} else if p := s.pupil(r.FormValue("userid")); !s.save(w, p, func() { s.moodleSave(p, r) }) {
			answer(w, nil)
		}
	})
}

func (s *school) moodleRead(r *http.Request) any {
	each := func(of func(*pupil) object) (all []object) {
		for _, p := range s.pupils {
			if one := of(p); one != nil {
				all = append(all, one)
			}
		}
		return all
	}
	listed := func(key string, of func(*pupil) object) object {
		return object{"assignments": []object{{key: each(of)}}}
	}
	switch r.FormValue("wsfunction") {
	case "core_course_get_course_module":
		return object{"cm": object{"course": 2, "instance": 9}}
	case "mod_assign_get_assignments":
		return object{"courses": []object{{"assignments": []object{{"id": 8, "cmid": 55}, s.moodleAssignment()}}}}
	case "mod_assign_list_participants":
		all := each(s.moodleParticipant)
		skip := min(len(all), number(r.FormValue("skip")))
		return all[skip:min(len(all), skip+number(r.FormValue("limit")))]
	case "mod_assign_get_participant":
		return object{"duedate": s.due.Unix()}
	case "mod_assign_get_user_flags":
		return listed("userflags", func(p *pupil) object { return object{"userid": p.id, "extensionduedate": max(0, p.due.Unix())} })
	case "mod_assign_get_submissions":
		return listed("submissions", func(p *pupil) object { return s.moodleSubmission(p, len(p.attempts)-1) })
	case "mod_assign_get_grades":
		return listed("grades", func(p *pupil) object {
			// A member who did not hand in has no submission of their own, which this list is joined with.
			if s.groupOf(p)[0] != p {
				return nil
			}
			return moodleGrade(p)
		})
	case "mod_assign_get_submission_status":
		return s.moodleStatus(s.pupil(r.FormValue("userid")))
	case "gradereport_user_get_grade_items":
		item := object{"cmid": 56, "gradeisoverridden": s.pupil(r.FormValue("userid")).isLocked}
		return object{"usergrades": []object{{"gradeitems": []object{item}}}}
	}
	return object{"exception": "webservice_access_exception", "errorcode": "accessexception", "message": "Access control exception"}
}

func (s *school) moodleAssignment() object {
	configs := []object{{"plugin": "comments", "subtype": "assignfeedback"}, {"plugin": "file", "subtype": "assignsubmission"}}
	if !s.commentsOnly {
		configs = append(configs, object{"plugin": "file", "subtype": "assignfeedback"})
	}
	settings := object{"id": 9, "cmid": 56, "course": 2, "duedate": s.due.Unix(), "grade": s.maximum, "configs": configs}
	if s.forGroups {
		settings["teamsubmission"] = 1
	}
	return settings
}

func (s *school) moodleParticipant(p *pupil) object {
	participant := object{"id": p.id, "fullname": "Sample " + p.number, "idnumber": p.number, "recordid": -1}
	if s.forGroups && p.group != 0 {
		participant["groupid"], participant["groupname"] = p.group, fmt.Sprint("Team ", p.group)
	}
	return participant
}

func (s *school) moodleFiles(files []*storedFile) object {
	var all []object
	for _, f := range files {
		address := fmt.Sprint(s.site, "/moodle/webservice/pluginfile.php/", f.id)
		all = append(all, object{"filename": f.name, "filepath": "/", "filesize": len(f.text), "fileurl": address})
	}
	return object{"type": "file", "fileareas": []object{{"files": all}}}
}

func (s *school) moodleSubmission(p *pupil, attempt int) object {
	if attempt < 0 {
		return nil
	}
	handed := p.attempts[attempt]
	submission := object{
		"userid": p.id, "attemptnumber": attempt, "timemodified": handed.time.Unix(), "status": "submitted",
		"plugins": []object{s.moodleFiles(handed.files)},
	}
	if handed.isDraft {
		submission["status"] = "draft"
	}
	if s.forGroups {
		submission["userid"], submission["groupid"] = 0, p.group
	}
	return submission
}

func moodleGrade(p *pupil) object {
	if p.grade == nil {
		return object{"userid": p.id, "grade": "-1.00000"}
	}
	return object{"userid": p.id, "grade": fmt.Sprintf("%.5f", *p.grade)}
}

func (s *school) moodleStatus(p *pupil) object {
	key := map[bool]string{false: "submission", true: "teamsubmission"}[s.forGroups]
	status := object{"lastattempt": object{key: s.moodleSubmission(p, len(p.attempts)-1), "extensionduedate": max(0, p.due.Unix())}}
	if p.grade != nil || p.feedback() != "" {
		comment := object{"type": "comments", "editorfields": []object{{"text": p.comment, "format": 0}}}
		status["feedback"] = object{"grade": moodleGrade(p), "plugins": []object{comment, s.moodleFiles(p.attached)}}
	}
	var previous []object
	for i := len(p.attempts) - 2; i >= 0; i-- {
		previous = append(previous, object{"submission": s.moodleSubmission(p, i), "grade": moodleGrade(&pupil{grade: p.attempts[i].grade})})
	}
	status["previousattempts"] = previous
	return status
}

// moodleSave clears a comment that is left out, and drops a grade that it cannot take without a word.
func (s *school) moodleSave(p *pupil, r *http.Request) {
	switch grade := testenv.Must(strconv.ParseFloat(r.FormValue("grade"), 64)); {
	case p.isDeaf || p.isLocked || grade > s.maximum:
	case grade < 0:
		p.grade = nil
	default:
		p.grade = &grade
	}
	p.comment = r.FormValue("plugindata[assignfeedbackcomments_editor][text]")
	if area := number(r.FormValue("plugindata[files_filemanager]")); area != 0 {
		p.attached = nil
		for _, file := range s.stored {
			if file.area == area {
				p.attached = append(p.attached, file)
			}
		}
	}
}
