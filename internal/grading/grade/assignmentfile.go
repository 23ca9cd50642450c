package grade

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/course/document"
	"gavel/internal/grading/classroom"
	"gavel/internal/report/result"
)

// ReadAssignment reads an assignment file. The paths in it are relative to it.
func ReadAssignment(file string, limit unit.Bytes, encoding text.Encoding) (*Assignment, error) {
	dir := filepath.Dir(file)
	root, err := document.Load(os.DirFS(dir), filepath.Base(file), file, limit, encoding)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fault.In(file).Errorf("there is no such file; check the path")
	}
	if err != nil {
		return nil, err
	}
	digest, err := content.File(file).Digest()
	if err != nil {
		return nil, err
	}
	a := &Assignment{file: file, digest: digest}
	a.Name = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	// The deadlines are read last, since they need the time zone.
	var deadline, extensions, handedIn document.Node
	mayLower := true
	if err := refuseUndecided(root); err != nil {
		return nil, err
	}
	err = document.Fields{
		"name":              document.Text(&a.Name),
		"problems":          readParts(&a.Problems),
		"sources":           a.readSources(dir),
		"branches":          readBranches(&a.Branches),
		"pattern":           document.Parsed(&a.Rules.Pattern, classroom.ParsePattern),
		"roster":            readPath(&a.Roster, dir),
		"column":            document.Text(&a.Column),
		"times":             readPath(&a.Times, dir),
		"reveal":            document.Choice(&a.Reveal, result.Reveals()...),
		"deadline":          document.Keep(&deadline),
		"time_zone":         document.Parsed(&a.Rules.Zone, parseZone),
		"late":              readLateness(&a.Policy.Late, dir),
		"extensions":        document.Keep(&extensions),
		"regrade_may_lower": document.Bool(&mayLower),
		"files":             document.List(&a.Rules.Files, readFileRule),
		"aliases":           readAliases(&a.Rules.Aliases),
		"overrides":         readDecisions(&a.Policy.Overrides, "student", "problem", "score"),
		"void":              readDecisions(&a.Voids, "problem", "case"),
		"allowed":           readDecisions(&a.Allowed, "student", "problem"),
		"confirmed":         readDecisions(&a.Confirmed, "problem", "case"),
		"reviewed":          readDecisions(&a.Reviewed, "student", "problem"),
		"handed_in":         document.Keep(&handedIn),
		"dropped":           readDecisions(&a.Dropped, "student"),
		"ignore":            document.List(&a.Rules.Ignore, readPattern),
		"groups":            readGroups(&a.Rules.Groups),
		"forbidden":         document.Texts(&a.Forbidden),
		"required":          course.ReadNames(&a.Required),
		"rubric":            readRubric(&a.Rubric),
		"marks":             readSheetPaths(&a.Sheets, dir),
		"marks_stand":       document.List(&a.Standings, readStanding),
		"marks_changed":     document.List(&a.Acceptances, readAcceptance),

		"worksheet_time_zone": document.Parsed(&a.WorksheetZone, parseZone),
		"trust_commit_dates":  document.Bool(&a.TrustsCommitDates),
		"replace_grades":      document.List(&a.Replace, readReplacement),
	}.Read(root.JoinRepeated())
	if err != nil {
		return nil, err
	}
	a.Policy.NeverLower = !mayLower
	if err := readHandedIn(&a.HandedIn, handedIn, a.Rules.Zone); err != nil {
		return nil, err
	}
	return a, readDeadlines(&a.Policy.Late, deadline, extensions, a.Rules.Zone, a.hasLMS())
}

func readPath(into *string, dir string) document.Reader {
	return document.Parsed(into, func(name string) (string, error) {
		if filepath.IsAbs(name) {
			return name, nil
		}
		return filepath.Join(dir, name), nil
	})
}

// readParts reads a list of ids, or ids with their points.
func readParts(into *[]Part) document.Reader {
	return func(n document.Node) error {
		if !n.IsMap() {
			readID := func(part *Part) document.Reader { return document.Text(&part.ID) }
			return document.List(into, readID)(n)
		}
		return n.EachPair(func(pair document.Pair) error {
			part := Part{ID: pair.Name, Points: new(result.Points)}
			*into = append(*into, part)
			return document.Amount(part.Points)(pair.Value)
		})
	}
}

func readAliases(into *map[string]string) document.Reader {
	return func(n document.Node) error {
		*into = map[string]string{}
		return n.EachPair(func(pair document.Pair) error {
			var number string
			err := readStudent(&number)(pair.Value)
			(*into)[pair.Name] = number
			return err
		})
	}
}

func readGroups(into *map[string][]string) document.Reader {
	return func(n document.Node) error {
		*into = map[string][]string{}
		return n.EachPair(func(pair document.Pair) error {
			var members []string
			if err := document.List(&members, readStudent)(pair.Value); err != nil {
				return err
			}
			if len(members) == 0 {
				return pair.Key.Errorf("list the group's members, like [20260001, 20260002]")
			}
			(*into)[pair.Name] = members
			return nil
		})
	}
}

func readPattern(into *string) document.Reader {
	return document.Parsed(into, func(pattern string) (string, error) {
		if _, err := path.Match(pattern, ""); err != nil {
			return "", fmt.Errorf("%q is not a pattern; write it like \"*.pdf\"", pattern)
		}
		return pattern, nil
	})
}
