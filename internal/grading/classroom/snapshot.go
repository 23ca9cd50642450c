package classroom

import (
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
)

// Fetched stands for any server that gavel asked itself, and whose ids and times need no guessing.
const Fetched LMS = "fetched"

// A Snapshot is what a server had of an assignment when gavel last asked. Its JSON is stored in output folders.
type Snapshot struct {
	// System names the kind of server for people.
	System string    `json:"system"`
	Taken  time.Time `json:"taken"`
	// Due is the last instant that is on time for the class, or zero.
	Due time.Time `json:"due,omitzero"`
	// LacksOwnDue says that the students' own due dates were not asked for.
	LacksOwnDue bool `json:"lacks_own_due,omitempty"`
	// Penalizes says that the LMS itself takes points off late work.
	Penalizes bool     `json:"penalizes,omitempty"`
	People    []Person `json:"people"`
	HandIns   []HandIn `json:"hand_ins"`
}

// A Person is a student as a server knows them.
type Person struct {
	// Account is what the server takes grades or feedback under: a user's id, or a repository's address.
	Account string `json:"account"`
	Number  string `json:"number"`
	Name    string `json:"name,omitempty"`
	Login   string `json:"login,omitempty"`
	Email   string `json:"email,omitempty"`
	Group   string `json:"group,omitempty"`
	// Due is the student's own last instant that is on time. It is zero if that is the class's.
	Due time.Time `json:"due,omitzero"`
	// Revision changes when the student hands in again, or gets another due date.
	Revision string `json:"revision,omitempty"`
}

// NeverDue is the due date of a student who cannot be late.
var NeverDue = time.Date(2200, time.January, 1, 0, 0, 0, 0, time.UTC)

// EndOfMinute is the last instant that a due date lasts for, as a deadline in an assignment file does.
func EndOfMinute(due time.Time) time.Time {
	return Moment{Start: due.UTC().Truncate(time.Minute), Length: time.Minute}.End()
}

// A HandIn is the work of one student or group.
type HandIn struct {
	// Folder starts the paths of its files. It is the owner's number, or the group's name.
	Folder string   `json:"folder"`
	Owners []string `json:"owners"`
	// Name is a single owner's, if the server gives it.
	Name string `json:"name,omitempty"`
	// Files lie in a folder for each attempt, if there are Attempts. That has the time of each, by its folder.
	Files    []FetchedFile        `json:"files,omitempty"`
	Attempts map[string]time.Time `json:"attempts,omitempty"`
	// IsRenumbered says that the server adds a number to a name that it has had before.
	IsRenumbered bool `json:"renumbered,omitempty"`
	// Doubt, if set, says why a person must look before it counts. About names that question.
	Doubt string `json:"doubt,omitempty"`
	About string `json:"about,omitempty"`
	// IsUnread says that the server did not give it this time, so that any files are those of the last.
	IsUnread bool `json:"unread,omitempty"`

	// The rest is for a repository. Changes has an entry for each file, and for each that was deleted.
	Commit  string            `json:"commit,omitempty"`
	Branch  string            `json:"branch,omitempty"`
	Changes map[string]Change `json:"changes,omitempty"`
	// Unmerged lists the files that only another branch has as they are.
	Unmerged []UnmergedFile `json:"unmerged,omitempty"`
}

// A FetchedFile is a file of a HandIn.
type FetchedFile struct {
	Name string `json:"name"`
	// Copy names its bytes in the store. Without one, Trouble or Skipped says why, as in a File.
	Copy    content.Digest `json:"copy,omitempty"`
	Trouble string         `json:"trouble,omitempty"`
	Skipped string         `json:"skipped,omitempty"`
}

// A Change says when a file of a repository last changed: not before After, and not after By.
type Change struct {
	After time.Time `json:"after,omitzero"`
	By    time.Time `json:"by"`
	// Moved is when it last came to its path from another, with the same bytes, or zero.
	Moved time.Time `json:"moved,omitzero"`
	// Dated is what its commit claims, or zero.
	Dated     time.Time `json:"dated,omitzero"`
	IsDeleted bool      `json:"deleted,omitempty"`
}

// An UnmergedFile is a version of a file on another branch.
type UnmergedFile struct {
	Branch string `json:"branch"`
	Name   string `json:"name"`
	Blob   string `json:"blob"`
}

// What one student's work may hold, from a server as in an archive.
const (
	MostStudentSize  = studentSize
	MostStudentFiles = studentEntries
)

// NotRegular is the Trouble of a link or a submodule.
const NotRegular = notRegular

// FolderName makes one element of a path from a student's number or a group's name.
func FolderName(name string) string {
	return strings.Trim(strings.NewReplacer("/", "-", `\`, "-").Replace(name), ". ")
}

// UnpackFetched lists a snapshot's files, with archives opened. pathOf finds a copy on the disk.
func UnpackFetched(ctx context.Context, s *Snapshot, pathOf func(content.Digest) string, options UnpackOptions) ([]File, error) {
	u := &unpacker{UnpackOptions: options, cutCopies: map[string]content.Digest{}}
	own := container{depth: 1}
	for _, handIn := range s.HandIns {
		isListed := map[string]bool{}
		for _, file := range handIn.Files {
			name := u.cleanName(file.Name, own)
			if start, isClutter := HiddenPart(name); isClutter {
				name, file = start, FetchedFile{Skipped: isHidden}
			}
			name = path.Join(handIn.Folder, name)
			if file.Copy != "" {
				u.add(ctx, name, pathOf(file.Copy), own)
			} else if !isListed[name] {
				isListed[name] = true
				u.files = append(u.files, File{Path: name, Trouble: file.Trouble, Skipped: file.Skipped})
			}
		}
	}
	return u.files, errors.Join(u.diskErr, ctx.Err())
}

// Upload says what a file of the hand-in is. name is its path below Folder.
func (h *HandIn) Upload(file File, name string) Upload {
	u := Upload{File: file, ID: h.Folder, Student: h.Name, Name: name}
	if len(h.Owners) == 1 {
		u.ID = h.Owners[0]
	} else {
		u.Members = h.Owners
	}
	if attempt, rest, _ := strings.Cut(name, "/"); h.Attempts != nil {
		u.Name, u.Time = rest, h.Attempts[attempt].UTC().Format(time.RFC3339)
		if h.IsRenumbered {
			u.Attempt = attempt
			u.dropResentNumber()
		}
	}
	return u
}

// RosterOf lists the people whom an LMS has at an address.
func RosterOf(address string, people []Person) (*Roster, error) {
	s := &sheet{file: address, rows: [][]string{{"Student number", "Name", "Username", "Email", "Group"}}}
	for _, p := range people {
		s.rows = append(s.rows, []string{p.Number, p.Name, p.Login, p.Email, p.Group})
	}
	if len(people) == 0 {
		return nil, fault.In(address).Errorf("it lists no students; check that the assignment is published, and assigned to somebody")
	}
	s.lines = make([]int, len(s.rows))
	return newRoster(s)
}
