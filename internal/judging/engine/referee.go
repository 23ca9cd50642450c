package engine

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

// A role is what a referee is called in messages.
type role string

const (
	checkerRole    role = "checker"
	interactorRole role = "interactor"
)

// refereeError says that a checker or interactor failed, which a second try would not mend.
type refereeError struct {
	message string
	// detail is what the referee itself said.
	detail string
}

func (e refereeError) Error() string { return e.message }

// refereeFiles are a case's input and expected output, open for one run of a referee.
type refereeFiles struct {
	input    *os.File
	expected *os.File
}

func (b *BuiltJob) openForReferee(c caseData) (refereeFiles, error) {
	input, err := b.engine.inputs.open(c.input)
	if err != nil {
		return refereeFiles{}, err
	}
	expected, err := b.engine.inputs.open(c.expected)
	if err != nil {
		return refereeFiles{}, errors.Join(err, input.Close())
	}
	return refereeFiles{input: input, expected: expected}, nil
}

func (f refereeFiles) close() {
	_ = f.input.Close()
	_ = f.expected.Close()
}

// forCase is the referee with the score that stands for full credit on a case.
func (r *Referee) forCase(c caseData) *Referee {
	if !r.GivesPoints {
		return r
	}
	own := *r
	own.MaxScore = c.worth
	return &own
}

// newRun prepares a referee's run, with the arguments of its convention.
func (r *Referee) newRun(stdin, stdout *os.File, files refereeFiles, output *os.File) program.Run {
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

// A judgement is what a referee made of an answer.
type judgement struct {
	by role
	// credit is 1 for an accepted answer, and 0 for a rejected one.
	credit  float64
	message string
}

// apply puts a judgement on a case that was AC so far.
func (j judgement) apply(c *result.Case) {
	c.Detail.Checker = j.message
	if j.credit == 1 {
		return
	}
	c.Verdict = result.WrongAnswer
	c.Credit = j.credit
	c.Message = "rejected by the " + string(j.by)
	if j.credit > 0 {
		c.Message = fmt.Sprintf("partly right: %.4g%% of the credit", 100*j.credit)
	}
}

// readJudgement reads a referee's judgement from how it ended.
// The answer is read only if the referee may have echoed words that would change its judgement.
func (r *Referee) readJudgement(o program.Outcome, by role, answer content.Source) (judgement, error) {
	said := strings.TrimSpace(cmp.Or(
		o.Collected[teamMessage]+o.Collected[judgeMessage],
		program.Tail(o.Stderr, tailSize),
		program.Tail(o.Stdout, tailSize),
	))
	judged := judgement{by: by, message: text.Clip(said, tailSize)}
	var err error
	if r.Convention == compare.ICPC {
		judged.credit, err = r.icpcCredit(o)
	} else {
		judged.credit, err = r.testlibCredit(o, answer)
	}
	if _, unread := errors.AsType[unreadAnswerError](err); unread {
		return judged, err
	}
	if err != nil {
		return judged, refereeError{message: fmt.Sprintf("the %s %v", by, err), detail: judged.message}
	}
	return judged, nil
}

func (r *Referee) icpcCredit(o program.Outcome) (float64, error) {
	switch exitCode(o) {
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
	return fmt.Errorf("failed: %s", classify(o, r.Limits, r.Program.Source.Language).Message)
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
