package runner

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// The exit statuses of ICPC's validators.
const (
	// ICPCAccept also says that an input is valid.
	ICPCAccept = 42
	icpcReject = 43
)

// The files that an ICPC validator may leave in its feedback folder.
const (
	judgeMessage    = "judgemessage.txt"
	teamMessage     = "teammessage.txt"
	scoreFile       = "score.txt"
	scoreMultiplier = "score_multiplier.txt"
)

// A referee reads its files through the descriptors after standard error.
const (
	inputPath  = "/dev/fd/3"
	answerPath = "/dev/fd/4"
	outputPath = "/dev/fd/5"
)

// Helper is one of a problem's own programs.
type Helper struct {
	Name    string
	Program program.Spec
	Args    []string
	Limits  program.Limits
	// Quick allows the fast path, for a search.
	Quick bool `json:"-"`
}

// Referee is a checker or an interactor.
type Referee struct {
	Helper
	Convention compare.Convention
	// MaxScore is the score that stands for full credit.
	MaxScore float64
	// GivesPoints makes the case's points the maximum score, in place of MaxScore.
	GivesPoints bool `json:",omitempty"`
	// SelfCheck says that the checker must accept each expected output.
	SelfCheck bool
}

// A Role is what a referee does, as messages call it.
type Role string

// The roles.
const (
	Checker    Role = "checker"
	Interactor Role = "interactor"
)

// RefereeError says that a checker or interactor failed, which a second try would not mend.
type RefereeError struct {
	Message string
	// Detail is what the referee itself said.
	Detail string
}

func (e RefereeError) Error() string { return e.Message }

// RefereeFiles are a case's input and expected output, open for one run of a referee.
type RefereeFiles struct {
	input    *os.File
	expected *os.File
}

// OpenForReferee opens a case's files. The caller closes them.
func (s *Session) OpenForReferee(c Case) (RefereeFiles, error) {
	input, err := s.Machine.Open(c.Input)
	if err != nil {
		return RefereeFiles{}, err
	}
	expected, err := s.Machine.Open(c.Expected)
	if err != nil {
		return RefereeFiles{}, errors.Join(err, input.Close())
	}
	return RefereeFiles{input: input, expected: expected}, nil
}

// Close closes both.
func (f RefereeFiles) Close() {
	_ = f.input.Close()
	_ = f.expected.Close()
}

// ForCase is the referee with the score that stands for full credit on a case.
func (r *Referee) ForCase(c Case) *Referee {
	if !r.GivesPoints {
		return r
	}
	own := *r
	own.MaxScore = c.Worth
	return &own
}

// NewRun prepares a referee's run, with the arguments of its convention.
func (r *Referee) NewRun(stdin, stdout *os.File, files RefereeFiles, output *os.File) program.Run {
	run := program.Run{
		Files:  []*os.File{stdin, stdout, nil, files.input, files.expected, output},
		Limits: r.Limits,
	}
	if r.Convention == compare.ICPC {
		run.Args = slices.Concat([]string{inputPath, answerPath, "./"}, r.Args)
		run.Collect = []string{judgeMessage, teamMessage, scoreFile, scoreMultiplier}
	} else {
		run.Args = slices.Concat([]string{inputPath, outputPath, answerPath}, r.Args)
	}
	return run
}

// A Judgement is what a referee made of an answer.
type Judgement struct {
	by Role
	// Credit is 1 for an accepted answer, and 0 for a rejected one.
	Credit  float64
	message string
}

// Apply puts a judgement on a case that was AC so far.
func (j Judgement) Apply(c *result.Case) {
	c.Detail.Checker = j.message
	if j.Credit == 1 {
		return
	}
	c.Verdict = result.WrongAnswer
	c.Credit = j.Credit
	c.Message = message.New("rejected_by_" + string(j.by))
	if j.Credit > 0 {
		c.Message = message.New("partly_right", fmt.Sprintf("%.4g", 100*j.Credit))
	}
}

// ReadJudgement reads a referee's judgement from how it ended.
// The answer is read only if the referee may have echoed words that would change its judgement.
func (r *Referee) ReadJudgement(o program.Outcome, by Role, answer content.Source) (Judgement, error) {
	said := strings.TrimSpace(cmp.Or(
		o.Collected[teamMessage]+o.Collected[judgeMessage],
		program.Tail(o.Stderr, TailSize),
		program.Tail(o.Stdout, TailSize),
	))
	judged := Judgement{by: by, message: text.Clip(said, TailSize)}
	var err error
	if r.Convention == compare.ICPC {
		judged.Credit, err = r.icpcCredit(o)
	} else {
		judged.Credit, err = r.testlibCredit(o, answer)
	}
	if _, unread := errors.AsType[unreadAnswerError](err); unread {
		return judged, err
	}
	if err != nil {
		return judged, RefereeError{Message: fmt.Sprintf("the %s %v", by, err), Detail: judged.message}
	}
	return judged, nil
}

func (r *Referee) icpcCredit(o program.Outcome) (float64, error) {
	switch ExitCode(o) {
	case icpcReject:
		return 0, nil
	case ICPCAccept:
		if multiplier := o.Collected[scoreMultiplier]; multiplier != "" {
			return parseCredit(multiplier, 1)
		}
		return parseCredit(o.Collected[scoreFile], r.MaxScore)
	case 0:
		return 0, errors.New("exited with 0, where the ICPC convention has 42 or 43; " +
			"set convention: testlib if that is what it follows")
	default:
		return 0, r.crash(o)
	}
}

func (r *Referee) crash(o program.Outcome) error {
	return fmt.Errorf("failed: %s", Classify(o, r.Limits, r.Program.Source.Language).Message)
}

// parseCredit reads the number that a score starts with. No score at all is full credit.
func parseCredit(score string, outOf float64) (float64, error) {
	words := strings.Fields(score)
	// A case that is worth nothing has no use for a score.
	if len(words) == 0 || outOf == 0 {
		return 1, nil
	}
	const rounding = 1e-9
	points, err := strconv.ParseFloat(words[0], 64)
	if err != nil || math.IsNaN(points) || points < 0 || points > outOf*(1+rounding) {
		return 0, fmt.Errorf("gave a score that is not a number from 0 to %v; set its max_score", outOf)
	}
	return min(1, points/outOf), nil
}
