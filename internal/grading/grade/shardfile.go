package grade

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/stored"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/locale"
	"gavel/internal/report/result"
)

// shardFile holds a shardHead, and then a shardStudent on each line. It is not
// hidden, because GitHub leaves hidden files out of an artifact.
const (
	shardFile   = "shard.jsonl"
	shardSchema = 2
)

// A shardHead holds all that merge needs besides the students, so that it needs neither the course nor the download.
type shardHead struct {
	Schema int `json:"schema"`
	Shard
	Students int     `json:"students"`
	Origin   origin  `json:"origin"`
	Sandbox  string  `json:"sandbox"`
	Pages    []*page `json:"pages"`
	// Class has no results, and only this shard's part of what needs attention.
	Class   result.Class `json:"class"`
	Sources []string     `json:"sources"`
	staffLines
	// Settings are for the merged folder to remember. They may be nil.
	Settings *storedSettings `json:"settings,omitempty"`
	// Roster is the file itself, if it is a gradebook to fill in.
	Roster     []byte           `json:"roster,omitempty"`
	RosterName string           `json:"roster_name,omitempty"`
	Column     string           `json:"column,omitempty"`
	Encoding   text.Encoding    `json:"encoding,omitempty"`
	Confirmed  ruling.Decisions `json:"confirmed,omitempty"`
	oldShardHead
	Marking marking `json:"marking,omitzero"`
	// Replace is for Moodle's worksheet.
	Replace []classroom.Replacement `json:"replace_grades,omitempty"`
	// CourseTitle and Locale are for the students' pages.
	CourseTitle string    `json:"course_title,omitempty"`
	Locale      locale.ID `json:"locale,omitempty"`
}

// An origin is what the shards of one grading have in common.
type origin struct {
	Gavel string `json:"gavel"`
	// Problems has a digest of each problem's cases, limits and programs.
	Problems   map[string]content.Digest `json:"problems"`
	Class      content.Digest            `json:"class"`
	Assignment content.Digest            `json:"assignment"`
	Marks      content.Digest            `json:"marks,omitempty"`
}

type shardStudent struct {
	ID string `json:"id"`
	intake.Student
	Results []result.Graded `json:"results"`
	// Files holds the student's work, by its hash.
	Files map[string][]stored.File `json:"files"`
}

func (f folder) writeShard(head shardHead, grading *result.Grading, students intake.Students) error {
	head.Students = len(students)
	head.Sources = grading.Sources
	head.Class = *grading.Class
	head.Class.Results = nil
	head.Class.Mistakes = nil
	lines := func(w io.Writer) error {
		buffer := bufio.NewWriter(w)
		out := json.NewEncoder(buffer)
		if err := out.Encode(head); err != nil {
			return err
		}
		for _, row := range grading.Class.Rows() {
			line, err := f.newShardStudent(row, students[row[0].Student])
			if err != nil {
				return err
			}
			if err := out.Encode(line); err != nil {
				return err
			}
		}
		return buffer.Flush()
	}
	return content.Source(lines).Save(filepath.Join(f.out, shardFile))
}

func (f folder) newShardStudent(row result.Row, student *intake.Student) (shardStudent, error) {
	line := shardStudent{ID: row[0].Student, Student: *student, Results: row, Files: map[string][]stored.File{}}
	for _, work := range student.Work {
		parts, err := f.storedParts(work)
		if err != nil {
			return shardStudent{}, err
		}
		for hash, files := range parts {
			line.Files[hash] = stored.Files(files)
		}
	}
	return line, nil
}

// readShard reads the head of the shard in a folder. use, if not nil, gets its students too.
func readShard(dir string, use func(shardStudent) error) (head shardHead, err error) {
	name := filepath.Join(dir, shardFile)
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return head, fault.In(dir).Errorf(
			"it holds no finished shard; give the --out folder of each grade --shard, after that has ended")
	}
	if err != nil {
		return head, fault.In(dir).Errorf("cannot read it: %w; give the --out folder of each grade --shard", err)
	}
	defer file.Close()
	damaged := func(line int, cause error) error {
		at := fault.Position{File: name, Line: line}
		return at.Errorf("it is damaged or cut short (%w); copy it again, or grade that shard again", cause)
	}
	in := json.NewDecoder(bufio.NewReader(file))
	err = in.Decode(&head)
	switch {
	case head.Schema > shardSchema:
		return head, fault.In(name).Errorf("a newer gavel wrote it; upgrade gavel")
	case err != nil:
		return head, damaged(1, err)
	case !head.isWhole():
		return head, damaged(1, errors.New("it does not describe a shard"))
	}
	head.upgrade()
	if use == nil {
		return head, nil
	}
	for i := range head.Students {
		var student shardStudent
		if err := in.Decode(&student); err != nil {
			return head, damaged(i+2, err)
		}
		if !student.isWhole(len(head.Pages)) {
			return head, damaged(i+2, errors.New("a student's work or results have changed"))
		}
		student.upgrade()
		if err := use(student); err != nil {
			return head, err
		}
	}
	return head, nil
}

func (h shardHead) isWhole() bool {
	hasEachPage := len(h.Pages) == len(h.Class.Problems) && !slices.Contains(h.Pages, nil)
	return h.valid() && len(h.Pages) > 0 && hasEachPage
}

func (s shardStudent) isWhole(problems int) bool {
	for _, work := range s.Work {
		isDamaged := func(hash string) bool { return string(stored.FilesKey(stored.Thaw(s.Files[hash]))) != hash }
		if work == nil || slices.ContainsFunc(work.Hashes(), isDamaged) {
			return false
		}
	}
	hasUnknownVerdict := func(r result.Graded) bool { return r.Verdict.Words().Code == "" }
	return len(s.Results) == problems && !slices.ContainsFunc(s.Results, hasUnknownVerdict)
}
