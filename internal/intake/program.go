package intake

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gavel/internal/classroom"
	"gavel/internal/fault"
	"gavel/internal/result"
	"gavel/internal/text"
)

// A ProgramReader reads some files as one program for a problem. Its error is the machine's.
type ProgramReader func(problem string, files []ProgramFile) (Program, error)

// ProgramFile is an uploaded file under the name that it has in the program.
type ProgramFile struct {
	classroom.File
	Name string
}

// Program is what some files amount to.
type Program struct {
	// Hash names the program, unless Doubt says why the files make none.
	Hash  string
	Doubt string
	// Entry is the file where it starts, and Rivals are the others that could have been that.
	Entry  string
	Rivals []string
}

// readWork makes a student's work for a problem from the uploads that count.
func (s *sorter) readWork(h handIn, problem string, uploads, headers []classroom.Upload) (*Work, error) {
	first := uploads[0]
	work := &Work{Upload: first.Path, Late: first.Late, OnTime: h.fromCanvas && !first.Late}
	if first.Time != "" {
		at, err := classroom.ParseTime(first.Time, s.zone())
		if err != nil {
			return nil, fault.In(first.Path).Errorf("%w", err)
		}
		work.Submitted = &at
	}
	files := programFiles(slices.Concat(uploads, headers), h.fromCanvas)
	program, err := s.ReadProgram(problem, files)
	if err != nil {
		return nil, err
	}
	work.Hash = program.Hash
	work.Doubt = program.Doubt
	for _, u := range uploads {
		work.Paths = append(work.Paths, u.Path)
		if program.Doubt == "" {
			s.decide(u, h.student, problem, result.FileGraded, "it is part of the program")
		} else {
			s.decide(u, h.student, problem, result.FileInDoubt, program.Doubt)
		}
	}
	switch {
	case program.Doubt != "" && len(uploads) > 1:
		s.attend(h.student, first.Path, program.Doubt, result.SettleFile(first.Path, "problem", problem))
	case program.Doubt != "":
		s.attend(h.student, first.Path, program.Doubt, result.SettleOverride(h.student, problem, "0"))
	case len(program.Rivals) > 0:
		reason := fmt.Sprintf("%s was taken for the program, and not %s", program.Entry, text.List(program.Rivals))
		entry := max(0, slices.IndexFunc(files, func(f ProgramFile) bool { return f.Name == program.Entry }))
		s.attend(h.student, first.Path, reason, result.SettleFile(files[entry].Path, "problem", problem))
	}
	return work, nil
}

// programFiles drops from the uploads' names the folders that they all share, and Canvas's numbers.
func programFiles(uploads []classroom.Upload, fromCanvas bool) (files []ProgramFile) {
	shared := path.Dir(uploads[0].Name)
	for _, u := range uploads {
		for shared != "." && !strings.HasPrefix(u.Name, shared+"/") {
			shared = path.Dir(shared)
		}
	}
	for _, u := range uploads {
		name := strings.TrimPrefix(u.Name, shared+"/")
		if fromCanvas && !strings.Contains(u.Name, "/") {
			name = attachment(u)
		}
		files = append(files, ProgramFile{File: u.File, Name: name})
	}
	return files
}
