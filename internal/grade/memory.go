package grade

import (
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"gavel/internal/cache"
	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/intake"
)

const (
	studentsFile = "students.json"
	// uploadsFile is a log of the downloads' code, by its digest.
	uploadsFile = "uploads.jsonl"
	// stateSchema is 2 since the downloads are kept. Version 1 has only the students, whose work is carried over.
	stateSchema = 2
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
	if err := readJSON(name, &saved); err != nil {
		return intake.Memory{}, err
	}
	if saved.Schema > stateSchema {
		return intake.Memory{}, fault.In(f.out).Errorf("a newer gavel wrote it; upgrade gavel")
	}
	if lost := findLost(saved.Memory); lost != "" {
		return intake.Memory{}, fault.In(name).Errorf("%s is lost from it; restore it, or choose another --out", lost)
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

// saveMemory stores the downloads' code, and then what names it.
func (f folder) saveMemory(memory intake.Memory) error {
	uploads := cache.OpenLog(filepath.Join(f.state, uploadsFile))
	for _, download := range memory.Downloads {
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
	if err := uploads.Sync(); err != nil {
		return err
	}
	return content.JSON(savedMemory{Schema: stateSchema, Memory: memory}).Save(filepath.Join(f.state, studentsFile))
}
