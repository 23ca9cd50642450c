// Package grade takes a class from its download to its reports.
package grade

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"gavel/internal/classroom"
	"gavel/internal/content"
	"gavel/internal/document"
	"gavel/internal/fault"
	"gavel/internal/result"
	"gavel/internal/unit"
)

// Assignment is all that decides a class's grades, besides the course. Flags and an assignment file fill it.
type Assignment struct {
	Problems []Part
	Sources  []Source
	Pattern  *classroom.Layout
	// Roster and Times are paths. Column names the gradebook's column.
	Roster, Column, Times string
	Reveal                result.Reveal

	zone *time.Location
	late lateness
	// digest names the assignment file, if there is one.
	digest content.Digest
	// neverLower forbids a regrade to lower the score of an unchanged submission.
	neverLower bool
	files      []fileRule
	// aliases maps an id in a download to a student number.
	aliases   map[string]string
	overrides []ruling
	voids     []ruling
	forbidden []string
	// allowed lists the uses of forbidden names that a person has let pass.
	allowed []ruling
}

// Part is one problem of an assignment. Points is nil for the manifest's own.
type Part struct {
	ID     string
	Points *result.Points
}

// Source is a download. Problem and Student, if set, are what and whose all of its files are.
type Source struct{ Path, Problem, Student string }

// A fileRule says whose a file or folder is, and which problem it is for, or that it is to be ignored.
type fileRule struct {
	file, student, problem string
	ignore                 bool
	at                     fault.Position
}

// A ruling is a person's decision, with its reason.
type ruling struct {
	student, problem, caseName, reason string
	score                              result.Points
	at                                 fault.Position
}

// ReadAssignment reads an assignment file. The paths in it are relative to it.
func ReadAssignment(file string, limit unit.Bytes) (*Assignment, error) {
	root, err := document.Load(os.DirFS(filepath.Dir(file)), filepath.Base(file), file, limit)
	if errors.Is(err, os.ErrNotExist) {
		err = fault.In(file).Errorf("there is no such file; check the path")
	}
	if err != nil {
		return nil, err
	}
	a := &Assignment{aliases: map[string]string{}}
	if a.digest, err = content.File(file).Digest(); err != nil {
		return nil, err
	}
	place := func(into *string) document.Reader {
		return document.Parsed(into, func(name string) (string, error) {
			if filepath.IsAbs(name) {
				return name, nil
			}
			return filepath.Join(filepath.Dir(file), name), nil
		})
	}
	source := func(into *Source) document.Reader {
		return func(n document.Node) error {
			if n.IsMap() {
				return document.Fields{"path": place(&into.Path), "problem": document.Text(&into.Problem)}.Read(n)
			}
			return place(&into.Path)(n)
		}
	}
	var deadline, extensions document.Node
	mayLower := true
	err = document.Fields{
		"problems": a.readProblems, "sources": document.List(&a.Sources, source), "pattern": document.Parsed(&a.Pattern, classroom.ParsePattern),
		"roster": place(&a.Roster), "column": document.Text(&a.Column), "times": place(&a.Times),
		"reveal":   document.Choice(&a.Reveal, result.Reveals()...),
		"deadline": document.Keep(&deadline), "time_zone": document.Parsed(&a.zone, parseZone), "late": a.late.read, "extensions": document.Keep(&extensions),
		"regrade_may_lower": document.Bool(&mayLower),
		"files":             document.List(&a.files, readFileRule),
		"aliases": func(n document.Node) error {
			return n.EachPair(func(pair document.Pair) (err error) {
				a.aliases[pair.Name], err = pair.Value.Text()
				return err
			})
		},
		"overrides": document.List(&a.overrides, readRuling("student", "problem", "score")),
		"void":      document.List(&a.voids, readRuling("problem", "case")),
		"allowed":   document.List(&a.allowed, readRuling("student", "problem")),
		"forbidden": document.Texts(&a.forbidden),
	}.Read(root)
	a.neverLower = !mayLower
	if err == nil && a.zone == nil && (deadline.Present() || extensions.Present()) {
		err = cmp.Or(deadline, extensions).Errorf("a deadline needs its time zone; add a line like: time_zone: Asia/Seoul")
	}
	if err != nil {
		return nil, err
	}
	return a, a.late.readDeadlines(deadline, extensions, a.zone)
}

// Paths lists the files and folders that no submission may read.
func (a *Assignment) Paths() []string {
	paths := []string{a.Roster, a.Times}
	for _, source := range a.Sources {
		paths = append(paths, source.Path)
	}
	return paths
}

func parseZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("%q is not a time zone; write it like Asia/Seoul", name)
	}
	return zone, nil
}

func (a *Assignment) readProblems(n document.Node) error {
	if !n.IsMap() {
		return document.List(&a.Problems, func(into *Part) document.Reader { return document.Text(&into.ID) })(n)
	}
	return n.EachPair(func(pair document.Pair) error {
		a.Problems = append(a.Problems, Part{pair.Name, new(result.Points)})
		return document.Amount(a.Problems[len(a.Problems)-1].Points)(pair.Value)
	})
}

func readFileRule(r *fileRule) document.Reader {
	return func(n document.Node) error {
		r.at = n.Position()
		err := document.Fields{
			"file": document.Text(&r.file), "student": document.Text(&r.student), "problem": document.Text(&r.problem), "ignore": document.Bool(&r.ignore),
		}.Read(n)
		if err == nil && (r.file == "" || !r.ignore && r.student+r.problem == "") {
			return n.Errorf("give the file, and then its student, its problem, or ignore: true")
		}
		return err
	}
}

// readRuling reads a decision that must have the given keys and a reason.
func readRuling(keys ...string) func(*ruling) document.Reader {
	return func(r *ruling) document.Reader {
		return func(n document.Node) error {
			r.at = n.Position()
			all := document.Fields{
				"student": document.Text(&r.student), "problem": document.Text(&r.problem), "case": document.Text(&r.caseName),
				"score": document.Amount(&r.score), "reason": document.Text(&r.reason),
			}
			fields, given := document.Fields{}, 0
			for _, key := range append(keys, "reason") {
				fields[key] = func(n document.Node) error {
					given++
					return all[key](n)
				}
			}
			err := fields.Read(n)
			if err == nil && (given < len(fields) || r.reason == reasonWord) {
				return n.Errorf("this needs %s and a reason, for when a student asks", strings.Join(keys, ", "))
			}
			return err
		}
	}
}

// reasonWord stands for the reason in a line that gavel proposes.
const reasonWord = "REASON"

// settleLine spells an entry of a list in the assignment file, from keys and values in turn.
func settleLine(pairs ...string) string {
	var parts []string
	for i := 0; i < len(pairs); i += 2 {
		v := pairs[i+1]
		if strings.Trim(v, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789") != "" {
			v = strconv.Quote(v)
		}
		parts = append(parts, pairs[i]+": "+v)
	}
	return "- {" + strings.Join(parts, ", ") + "}"
}
