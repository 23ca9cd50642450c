package kind

import (
	"cmp"
	"errors"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/course/document"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/runner"
	"gavel/internal/lang"
)

// Helper is a program in the problem's folder, with its arguments.
type Helper struct {
	Program  string
	Args     []string
	Position fault.Position
}

// Referee is a checker or an interactor, as a manifest names it.
type Referee struct {
	Helper
	// Convention is "" if the program's source is to tell.
	Convention compare.Convention
	// MaxScore is the score that stands for full credit.
	MaxScore float64
	// GivesPoints makes the case's points the maximum score, in place of MaxScore.
	GivesPoints bool
	// SelfCheck says that an expected output is itself an answer that the checker must accept.
	SelfCheck bool
}

// A RefereeChecker is a kind that cannot work with every convention. That is known only once the referees are read.
type RefereeChecker interface {
	CheckReferees(conventions map[runner.Role]compare.Convention) error
}

// ReadHelper reads a command like "gen.py 100".
func ReadHelper(into *Helper) document.Reader {
	return func(n document.Node) error {
		return document.Parsed(into, func(line string) (Helper, error) {
			words, err := lang.SplitCommand(line)
			if err != nil || len(words) == 0 {
				return Helper{}, cmp.Or(err, errors.New("name a program in the problem's folder"))
			}
			return Helper{Program: words[0], Args: words[1:], Position: n.Position()}, nil
		})(n)
	}
}

// ReadReferee reads a command, or a mapping that has one under run.
func ReadReferee(into map[runner.Role]*Referee, role runner.Role) document.Reader {
	return func(n document.Node) error {
		r := &Referee{MaxScore: 1, SelfCheck: true}
		into[role] = r
		if !n.IsMap() {
			return ReadHelper(&r.Helper)(n)
		}
		err := document.Fields{
			"run": ReadHelper(&r.Helper), "convention": document.Choice(&r.Convention, compare.ICPC, compare.Testlib),
			"max_score": r.readMaxScore, "self_check": document.Bool(&r.SelfCheck),
		}.Read(n)
		if err == nil && (r.Program == "" || r.MaxScore == 0) {
			return n.Errorf("name the program, like run: check.py, and keep any max_score above 0")
		}
		return err
	}
}

func (r *Referee) readMaxScore(n document.Node) error {
	if word, _ := n.Text(); strings.EqualFold(word, "points") {
		r.GivesPoints = true
		return nil
	}
	return document.Amount(&r.MaxScore)(n)
}
