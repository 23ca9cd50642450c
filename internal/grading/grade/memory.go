package grade

import (
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/intake"
	"gavel/internal/judging/cache"
)

const (
	studentsFile = "students.json"
	// uploadsFile is a log of the downloads' code, by its digest.
	uploadsFile = "uploads.jsonl"
	// stateSchema is the folder's format.
	stateSchema = 3
)

type savedMemory struct {
	Schema int `json:"schema"`
	intake.Memory
}

// readMemory reads what earlier runs left in the folder.
func (f folder) readMemory() (intake.Memory, error) {
	if f.state == "" {
		return intake.Memory{}, nil
	}
	name := filepath.Join(f.state, studentsFile)
	var saved savedMemory
	if err := f.readState(studentsFile, &saved); err != nil {
		return intake.Memory{}, err
	}
	hasResults := exists(filepath.Join(f.out, resultsFile))
	switch {
	case saved.Schema == 0 && (hasResults || exists(name)):
		return intake.Memory{}, f.damaged(name, "it is missing or empty")
	case lacksSpares(saved.Schema) && !hasResults:
		return intake.Memory{}, f.damaged(filepath.Join(f.out, resultsFile), "it is missing")
	}
	if saved.Schema > stateSchema {
		return intake.Memory{}, fault.In(f.out).Errorf("a newer gavel wrote it; upgrade gavel")
	}
	if lost := findLost(saved.Memory); lost != "" {
		return intake.Memory{}, f.damaged(name, lost+" is lost from it")
	}
	uploads := cache.OpenLog(filepath.Join(f.state, uploadsFile))
	for _, download := range saved.Downloads {
		for _, file := range download.Files {
			if file.Stored() != "" {
				file.Data = storedUpload(uploads, file.Stored())
			}
		}
	}
	return saved.Memory, nil
}

// findLost names something that is null where gavel writes no null, or returns "".
func findLost(memory intake.Memory) string {
	for id, student := range memory.Students {
		if student == nil {
			return "student " + id
		}
		for problem, work := range student.Work {
			if work == nil {
				return id + "'s work on " + problem
			}
		}
	}
	for _, download := range memory.Downloads {
		if download == nil || slices.Contains(download.Files, nil) {
			return "a download"
		}
	}
	return ""
}

func storedUpload(uploads *cache.Log, digest content.Digest) content.Source {
	return func(w io.Writer) error {
		var data []byte
		if !uploads.Get(digest, &data) {
			return fs.ErrNotExist
		}
		return content.Bytes(data)(w)
	}
}

// checkCopies finds the downloads whose stored files are lost, and that this run was not given again.
func (f folder) checkCopies(memory intake.Memory, given []*intake.Download) error {
	var lost []string
	for _, download := range memory.Downloads {
		isLost := func(file *intake.File) bool {
			return file.Stored() != "" && !file.Replaced && file.Data(io.Discard) != nil
		}
		if !slices.Contains(given, download) && slices.ContainsFunc(download.Files, isLost) {
			lost = append(lost, download.Path)
		}
	}
	if lost == nil {
		return nil
	}
	// So the downloads can be given again one at a time.
	if f.lock != nil {
		if err := f.saveUploads(given); err != nil {
			return fault.Machine(err)
		}
	}
	return fault.In(filepath.Join(f.state, uploadsFile)).Errorf(
		"it is missing or damaged, and held the files of %s; give that again as you did before, or %s",
		text.List(lost), startAgain)
}

// saveMemory stores the downloads' code, and then what names it.
func (f folder) saveMemory(memory intake.Memory) error {
	if err := f.saveUploads(memory.Downloads); err != nil {
		return err
	}
	return content.JSON(savedMemory{Schema: stateSchema, Memory: memory}).Save(filepath.Join(f.state, studentsFile))
}

func (f folder) saveUploads(downloads []*intake.Download) error {
	uploads := cache.OpenLog(filepath.Join(f.state, uploadsFile))
	for _, download := range downloads {
		for _, file := range download.Files {
			if file.Stored() == "" || file.Replaced || uploads.Has(file.Stored()) {
				continue
			}
			// A copy that is lost already is asked for when it is needed.
			if data, err := file.Data.ReadAll(); err == nil {
				uploads.Put(file.Stored(), data)
			}
		}
	}
	return uploads.Sync()
}
