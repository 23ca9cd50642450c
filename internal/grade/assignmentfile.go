package grade

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gavel/internal/classroom"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/document"
	"gavel/internal/fault"
	"gavel/internal/intake"
	"gavel/internal/result"
	"gavel/internal/ruling"
	"gavel/internal/text"
	"gavel/internal/unit"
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
	var deadline, extensions document.Node
	mayLower := true
	err = document.Fields{
		"name":              document.Text(&a.Name),
		"problems":          readParts(&a.Problems),
		"sources":           document.List(&a.Sources, readSource(dir)),
		"pattern":           document.Parsed(&a.Rules.Pattern, classroom.ParsePattern),
		"roster":            readPath(&a.Roster, dir),
		"column":            document.Text(&a.Column),
		"times":             readPath(&a.Times, dir),
		"reveal":            document.Choice(&a.Reveal, result.Reveals()...),
		"deadline":          document.Keep(&deadline),
		"time_zone":         document.Parsed(&a.Rules.Zone, parseZone),
		"late":              readLateness(&a.Policy.Late),
		"extensions":        document.Keep(&extensions),
		"regrade_may_lower": document.Bool(&mayLower),
		"files":             document.List(&a.Rules.Files, readFileRule),
		"aliases":           readAliases(&a.Rules.Aliases),
		"overrides":         readDecisions(&a.Policy.Overrides, "student", "problem", "score"),
		"void":              readDecisions(&a.Voids, "problem", "case"),
		"allowed":           readDecisions(&a.Allowed, "student", "problem"),
		"confirmed":         readDecisions(&a.Confirmed, "problem", "case"),
		"reviewed":          readDecisions(&a.Reviewed, "student", "problem"),
		"ignore":            document.List(&a.Rules.Ignore, readPattern),
		"groups":            readGroups(&a.Rules.Groups),
		"forbidden":         document.Texts(&a.Forbidden),
		"required":          course.ReadNames(&a.Required),
		"rubric":            readRubric(&a.Rubric),
		"marks":             readSheetPaths(&a.Sheets, dir),
		"marks_stand":       document.List(&a.Standings, readStanding),
	}.Read(root.JoinRepeated())
	if err != nil {
		return nil, err
	}
	a.Policy.NeverLower = !mayLower
	return a, readDeadlines(&a.Policy.Late, deadline, extensions, a.Rules.Zone)
}

func readPath(into *string, dir string) document.Reader {
	return document.Parsed(into, func(name string) (string, error) {
		if filepath.IsAbs(name) {
			return name, nil
		}
		return filepath.Join(dir, name), nil
	})
}

// readSource reads a path, or a path with its problem.
func readSource(dir string) func(*intake.Source) document.Reader {
	return func(into *intake.Source) document.Reader {
		return func(n document.Node) error {
			place := readPath(&into.Path, dir)
			if !n.IsMap() {
				return place(n)
			}
			return document.Fields{"path": place, "problem": document.Text(&into.Problem)}.Read(n)
		}
	}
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

// readStudent refuses the word that a proposed line has in place of a student.
func readStudent(into *string) document.Reader {
	return document.Parsed(into, func(number string) (string, error) {
		if number == result.StudentWord {
			return "", errors.New("put the student's number in place of " + result.StudentWord)
		}
		return number, nil
	})
}

func readPattern(into *string) document.Reader {
	return document.Parsed(into, func(pattern string) (string, error) {
		if _, err := path.Match(pattern, ""); err != nil {
			return "", fmt.Errorf("%q is not a pattern; write it like \"*.pdf\"", pattern)
		}
		return pattern, nil
	})
}

func readFileRule(rule *intake.FileRule) document.Reader {
	return func(n document.Node) error {
		rule.At = n.Position()
		err := document.Fields{
			"file":    document.Text(&rule.File),
			"student": readStudent(&rule.Student),
			"problem": document.Text(&rule.Problem),
			"ignore":  document.Bool(&rule.Ignore),
		}.Read(n)
		if err != nil {
			return err
		}
		saysNothing := !rule.Ignore && rule.Student == "" && rule.Problem == ""
		if rule.File == "" || saysNothing {
			return n.Errorf("give the file, and then its student, its problem, or ignore: true")
		}
		return nil
	}
}

// readDecisions reads a list whose entries must have the given keys and a reason.
func readDecisions(into *ruling.Decisions, keys ...string) document.Reader {
	return document.List((*[]ruling.Decision)(into), func(decision *ruling.Decision) document.Reader {
		return func(n document.Node) error { return readDecision(n, decision, keys) }
	})
}

func readDecision(n document.Node, into *ruling.Decision, keys []string) error {
	into.At = n.Position()
	readers := document.Fields{
		"student": document.Text(&into.Student),
		"problem": document.Text(&into.Problem),
		"case":    document.Text(&into.Case),
		"score":   document.Amount(&into.Score),
		"reason":  document.Text(&into.Reason),
	}
	wanted := document.Fields{}
	given := 0
	for _, key := range append([]string{"reason"}, keys...) {
		wanted[key] = func(value document.Node) error {
			given++
			return readers[key](value)
		}
	}
	required := len(wanted)
	if wanted["score"] != nil {
		wanted["bonus"] = document.Bool(&into.Bonus)
	}
	if err := wanted.Read(n); err != nil {
		return err
	}
	if given < required || into.Reason == result.ReasonWord {
		return n.Errorf("this needs %s and a reason, for when a student asks", strings.Join(keys, ", "))
	}
	return nil
}
