package report

import (
	"bytes"
	"html/template"
	"slices"
	"strings"
	plaintemplate "text/template"

	"gavel/internal/base/text"
	"gavel/internal/report/locale"
	"gavel/internal/report/result"
)

// Site writes the pages of one grading. Its methods may run at once.
type Site struct {
	class *result.Class
	// course is the course's title.
	course string
	// forStaff is in English, and the other two in the course's language.
	forStaff    *template.Template
	forStudents *template.Template
	asText      *plaintemplate.Template
	words       *locale.Catalogue
}

// NewSite prepares the pages for a class.
func NewSite(class *result.Class, courseTitle string, language locale.ID) (site *Site, err error) {
	site = &Site{class: class, course: courseTitle}
	if site.forStaff, err = parsePages(locale.English.Catalogue()); err != nil {
		return nil, err
	}
	words := language.Catalogue()
	site.words = words
	if site.forStudents, err = parsePages(words); err != nil {
		return nil, err
	}
	asText := plaintemplate.New("").Funcs(pageFunctions(words)).Funcs(plaintemplate.FuncMap{"quote": quoteLines})
	site.asText, err = asText.ParseFS(pageFiles, "pages/feedback.txt")
	return site, err
}

// quoteLines sets a user's text off from gavel's, in a page of plain text.
func quoteLines(s string) string {
	return "    | " + strings.ReplaceAll(text.Safe(strings.TrimRight(s, "\n")), "\n", "\n    | ")
}

// A heading names the course and the assignment.
type heading struct {
	Course string
	// Assignment is "" if it has no name, and then goes by its Problems.
	Assignment string
	Problems   string
}

func (s *Site) heading() heading {
	return heading{Course: s.course, Assignment: s.class.Assignment, Problems: text.List(s.class.Problems)}
}

type studentPage struct {
	heading
	result.Record
	IsForStaff bool
	Sheets     []shownSheet
	// Remarks are the comments on all of the work.
	Remarks []string
}

// FirstToFix is the first problem whose program is rejected, unless the staff gave it full points. It may be nil.
func (p studentPage) FirstToFix() *shownSheet {
	i := slices.IndexFunc(p.Sheets, func(sheet shownSheet) bool {
		isForgiven := sheet.Overridden && sheet.FinalScore != nil && *sheet.FinalScore >= sheet.MaxScore
		return sheet.Verdict.Rejects() && !isForgiven
	})
	if i < 0 {
		return nil
	}
	return &p.Sheets[i]
}

// FreeDays is the student's account of late days. It is nil if the course gives none.
func (p studentPage) FreeDays() *result.FreeDays {
	if days := &p.Results[0].FreeDays; days.Allowed > 0 {
		return days
	}
	return nil
}

// StudentFiles are all that is written about one student.
type StudentFiles struct {
	// Staff is the page for the staff, and Marking the script that gives the marking page the same.
	Staff   []byte
	Marking []byte
	// Feedback is the page for the student, and FeedbackText says the same without markup.
	Feedback     []byte
	FeedbackText string
	// Renamed goes above FeedbackText in Canvas's bulk upload, and Attached beside a page that is sent in a comment.
	Renamed, Attached string
}

// Student writes the pages about one student, who has a sheet for each problem.
func (s *Site) Student(record result.Record, sheets []result.Sheet) (files StudentFiles, err error) {
	forStaff := s.newStudentPage(record)
	forStaff.IsForStaff = true
	forStudent := s.newStudentPage(record)
	var forMarking []shownSheet
	for i, sheet := range sheets {
		coloured := colour(sheet.Files)
		whole := sheet.View(result.RevealAll)
		shown := showSheet(whole, i, coloured, record.Comments)
		shown.IsForStaff = true
		forStaff.Sheets = append(forStaff.Sheets, shown)
		// The marking page puts the comments in itself, since they change there.
		forMarking = append(forMarking, showSheet(whole, i, coloured, nil))
		forStudent.Sheets = append(forStudent.Sheets, showSheet(sheet.View(sheet.Reveal), i, coloured, record.Comments))
	}
	var staff, feedback, feedbackText bytes.Buffer
	if err := s.forStaff.ExecuteTemplate(&staff, "student", forStaff); err != nil {
		return files, err
	}
	if err := s.forStudents.ExecuteTemplate(&feedback, "student", forStudent); err != nil {
		return files, err
	}
	if err := s.asText.ExecuteTemplate(&feedbackText, "feedback", forStudent); err != nil {
		return files, err
	}
	files = StudentFiles{Staff: staff.Bytes(), Feedback: feedback.Bytes(), FeedbackText: feedbackText.String()}
	files.Renamed = s.words.Translate("This is your feedback. Canvas has given it the name of your own file.")
	files.Attached = s.words.Translate("Your feedback is attached.")
	files.Marking, err = s.markingScript(record.Student, forMarking)
	return files, err
}

func (s *Site) newStudentPage(record result.Record) studentPage {
	page := studentPage{heading: s.heading(), Record: record}
	for _, comment := range record.Comments {
		if comment.Problem == "" && !comment.Outdated {
			page.Remarks = append(page.Remarks, comment.Text)
		}
	}
	return page
}
