// Package intake works out who handed in what, and for which problem.
//
// It is pure: the names of a download's files, the roster and the staff's rules
// go in, and one decision for each file comes out. It touches no disk. Where it
// must know whether some files make a program, it asks the Setting's ReadProgram.
package intake

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"gavel/internal/classroom"
	"gavel/internal/language"
	"gavel/internal/result"
	"gavel/internal/text"
)

// Setting is all that decides whose a file is and what it is for, besides the file itself.
type Setting struct {
	// Problems are those being graded, and OtherProblems the ids of the course's others.
	Problems      []Problem
	OtherProblems []string
	Languages     language.Set
	// Roster may be nil.
	Roster      *classroom.Roster
	Rules       Rules
	ReadProgram ProgramReader
}

// Problem is what intake needs to know of a problem.
type Problem struct {
	ID string
	// Files holds the manifest's patterns for the names of files.
	Files []string
}

// A Download is one folder or archive, unpacked.
type Download struct {
	Source
	Files []classroom.File
	// Clutter counts the hidden files, which were not unpacked.
	Clutter int
}

// Source names a download. Problem and Student, if set, are what and whose all of its files are.
type Source struct {
	Path    string
	Problem string
	Student string
}

// Outcome is who handed in what.
type Outcome struct {
	Students  Students
	Files     []result.FileDecision
	Attention []result.Attention
	// Summaries describes each download in a line.
	Summaries []string
}

// Sort decides on every file of the downloads. A later download's work takes the place of an earlier one's.
// Work in earlier, which an earlier run saw, stays if nothing replaces it.
func Sort(setting Setting, downloads []Download, earlier Students) (*Outcome, error) {
	s := &sorter{
		Setting: setting,
		names:   newProblemNames(setting.Problems, setting.OtherProblems),
		outcome: &Outcome{Students: Students{}},
	}
	for _, download := range downloads {
		if err := s.sortDownload(download); err != nil {
			return nil, err
		}
	}
	s.carryOver(earlier)
	if len(earlier) > 0 || len(s.outcome.Students) == 0 {
		return s.outcome, nil
	}
	return s.outcome, setting.Rules.checkAllUsed(s.outcome.Files)
}

// A sorter adds to an outcome.
type sorter struct {
	Setting
	names   problemNames
	outcome *Outcome
}

func (s *sorter) sortDownload(download Download) error {
	firstDecision := len(s.outcome.Files)
	uploads, layout := s.attribute(download)
	owned := s.findOwners(download, uploads, layout)
	if len(owned) == 0 && download.Student == "" {
		return fmt.Errorf("%s holds no student's work that gavel can recognise; describe its names with --pattern",
			download.Path)
	}
	for _, id := range slices.SortedFunc(maps.Keys(owned), text.CompareNatural) {
		handIn := handIn{student: id, uploads: owned[id], problem: download.Problem, fromCanvas: layout == "Canvas"}
		if err := s.sortStudent(handIn); err != nil {
			return err
		}
	}
	// Blackboard's receipts are files, and no uploads.
	ignored := download.Clutter + len(download.Files) - len(uploads)
	for _, file := range s.outcome.Files[firstDecision:] {
		if file.Decision == result.FileIgnored {
			ignored++
		}
	}
	summary := fmt.Sprintf("%s: %s; %s, and %d ignored as clutter, earlier attempts or other problems",
		download.Path, layout, text.Count(len(owned), "student"), ignored)
	s.outcome.Summaries = append(s.outcome.Summaries, summary)
	return nil
}

// attribute reads each file's name as the download's layout spells it.
func (s *sorter) attribute(download Download) (uploads []classroom.Upload, layout string) {
	if download.Student == "" {
		fromArchive := classroom.IsArchive(download.Path)
		return classroom.Attribute(download.Files, s.Rules.Pattern, fromArchive, s.names.remove)
	}
	s.outcome.Students.Add(download.Student)
	for _, file := range download.Files {
		uploads = append(uploads, classroom.Upload{File: file, ID: download.Student, Name: file.Path})
	}
	return uploads, "one student's files"
}

// carryOver keeps the earlier work that this run has not replaced.
func (s *sorter) carryOver(earlier Students) {
	seen := map[string]bool{}
	for _, file := range s.outcome.Files {
		seen[file.Path] = true
	}
	carried := s.outcome.Students.Lacking(earlier, seen)
	for _, c := range carried {
		student := s.outcome.Students.Add(c.Student)
		student.Name = cmp.Or(student.Name, earlier[c.Student].Name)
		student.Feedback = cmp.Or(student.Feedback, earlier[c.Student].Feedback)
		student.Work[c.Problem] = c.Work
		if c.Work.Doubt != "" {
			s.attend(c.Student, c.Work.Upload, c.Work.Doubt, result.SettleOverride(c.Student, c.Problem, "0"))
		}
	}
	if len(carried) > 0 {
		summary := text.Count(len(carried), "submission") + " kept from earlier downloads"
		s.outcome.Summaries = append(s.outcome.Summaries, summary)
	}
}

func (s *sorter) decide(u classroom.Upload, student, problem string, decision result.Decision, reason string) {
	s.outcome.Files = append(s.outcome.Files, result.FileDecision{
		Path:     u.Path,
		Student:  student,
		Problem:  problem,
		Decision: decision,
		Reason:   reason,
	})
}

func (s *sorter) attend(student, file, reason string, settlement result.Settlement) {
	item := result.Attention{Student: student, File: file, Reason: reason, Settlement: settlement}
	s.outcome.Attention = append(s.outcome.Attention, item)
}

func (s *sorter) zone() *time.Location { return cmp.Or(s.Rules.Zone, time.UTC) }
