package grade

import (
	"archive/zip"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

// postDir is in the draft, and holds the entries of feedback.zip until that is written.
const postDir = "post"

// An upload is one student's entry in feedback.zip.
type upload struct {
	student string
	// name is "" if the student has no entry.
	name string
	data content.Source
	// withheld says why the LMS cannot take feedback that it could take for other students.
	withheld string
}

// The reasons for which feedback must go by hand.
const (
	privateInGroup = "the LMS would send it to a whole group, whose scores or comments differ"
	noSuchForm     = "Canvas would give it the name of a file that cannot hold it, such as a PDF"
	defaultGroup   = "Moodle's upload of feedback passes over its default group"
)

// A feedbackSender prepares feedback for the LMS's bulk upload.
type feedbackSender struct {
	students intake.Students
	// paths lists the files that each student handed in, and contents names what each one's feedback tells.
	paths    map[string][]string
	contents map[string]content.Digest
}

func newFeedbackSender(class *result.Class, students intake.Students) feedbackSender {
	p := feedbackSender{students: students, paths: map[string][]string{}, contents: map[string]content.Digest{}}
	for _, file := range class.Files {
		p.paths[file.Student] = append(p.paths[file.Student], file.Path)
	}
	for _, record := range class.Records() {
		p.contents[record.Student] = contentsOf(record)
	}
	return p
}

// contentsOf is the same for two students who have the same work, scores, marks and comments.
func contentsOf(record result.Record) content.Digest {
	var parts []any
	for _, r := range record.Results {
		parts = append(parts, r.SourceHash, r.FinalScore, r.Penalty, r.Overridden)
	}
	for _, mark := range record.Marks {
		mark.Student = ""
		parts = append(parts, mark)
	}
	for _, comment := range record.Comments {
		comment.Student = ""
		parts = append(parts, comment)
	}
	return content.Key(parts)
}

// prepare takes the name of the student's pages.
func (p feedbackSender) prepare(
	draft draftFolder, name string, record result.Record, files report.StudentFiles, sheets []result.Sheet,
) (upload, error) {
	expected := p.students[record.Student].Feedback
	if expected == "" {
		return upload{}, nil
	}
	if p.isPrivateInGroup(record) {
		return upload{student: record.Student, withheld: privateInGroup}, nil
	}
	if classroom.IsForDefaultGroup(expected) {
		return upload{student: record.Student, withheld: defaultGroup}, nil
	}
	prefix := strings.TrimSuffix(expected, classroom.PageName)
	attachment := p.canvasAttachment(record.Student, prefix)
	if attachment == "" {
		return upload{name: expected, data: content.File(draft.path("feedback/" + name + ".html"))}, nil
	}
	feedback := classroom.Feedback{Page: files.Feedback, Text: files.Renamed + "\n\n" + files.FeedbackText}
	source, isSource := sourceLike(attachment, sheets)
	feedback.LineComment = report.LineComment(source)
	entry, data, err := feedback.ForCanvas(attachment, isSource || feedback.LineComment != "")
	if err != nil || data == nil {
		return upload{student: record.Student, withheld: noSuchForm}, err
	}
	kept := postDir + "/" + name
	return upload{name: prefix + entry, data: content.File(draft.path(kept))}, draft.put(kept, content.Bytes(data))
}

// canvasAttachment is the name of the student's file that Canvas will give the feedback. It is "" for another LMS.
func (p feedbackSender) canvasAttachment(student, prefix string) string {
	// A group's files are listed under one of its members.
	paths := p.paths[student]
	for _, work := range p.students[student].Work {
		paths = append(slices.Clip(paths), work.Upload)
	}
	for _, path := range paths {
		if name := classroom.CanvasAttachment(prefix, path); name != "" {
			return name
		}
	}
	return ""
}

// sourceLike finds a file of the student's programs with an attachment's extension.
// A file that needs attention is in no program, and then its name alone tells its language.
func sourceLike(attachment string, sheets []result.Sheet) (source result.SourceFile, found bool) {
	for _, sheet := range sheets {
		for _, file := range sheet.Files {
			if strings.EqualFold(path.Ext(file.Name), path.Ext(attachment)) {
				return file, true
			}
		}
	}
	return result.SourceFile{Name: attachment}, false
}

// isPrivateInGroup recognises a page that must not go to a whole group, as the LMS would send it.
func (p feedbackSender) isPrivateInGroup(record result.Record) bool {
	differs := func(member string) bool { return p.contents[member] != p.contents[record.Student] }
	return slices.ContainsFunc(record.Results, func(r result.Graded) bool {
		work := p.students.Work(r.Student, r.Problem)
		return work != nil && work.Group != nil && (r.Overridden || slices.ContainsFunc(work.Group, differs))
	})
}

// withheldWarnings name the students whose feedback is not in feedback.zip.
func withheldWarnings(uploads []upload) (warnings []string) {
	for _, reason := range []string{privateInGroup, noSuchForm, defaultGroup} {
		var students []string
		for _, u := range uploads {
			if u.withheld == reason {
				students = append(students, u.student)
			}
		}
		if students != nil {
			warnings = append(warnings, "feedback.zip has no feedback for "+text.List(students)+", since "+reason+
				"; attach the page in feedback/ by hand")
		}
	}
	return warnings
}

// zipUploads writes each name once, since the members of a group share theirs.
func zipUploads(w io.Writer, uploads []upload) error {
	archive := zip.NewWriter(w)
	zipped := map[string]bool{}
	for _, u := range uploads {
		if u.name == "" || zipped[u.name] {
			continue
		}
		zipped[u.name] = true
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: u.name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		if err := u.data(entry); err != nil {
			return err
		}
	}
	return archive.Close()
}
