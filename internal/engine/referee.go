package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/program"
	"gavel/internal/result"
	"gavel/internal/text"
)

// The exit statuses of ICPC's validators.
const (
	// ICPCAccept also says that an input is valid.
	ICPCAccept = 42
	icpcReject = 43
)

// The exit statuses of testlib.
const (
	testlibOK            = 0
	testlibWrong         = 1
	testlibPresentation  = 2
	testlibFailed        = 3
	testlibExtraOutput   = 4
	testlibPoints        = 7
	testlibUnexpectedEOF = 8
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

// refereeError says that a checker or interactor failed, which a second try would not mend.
type refereeError struct{ message, detail string }

func (e refereeError) Error() string { return e.message }

// A ruling is a referee's judgement.
type ruling struct {
	// credit is 1 for an accepted answer.
	credit  float64
	message string
}

// run prepares a referee's run. files start with its standard streams, and go on as the paths above say.
func (r *Referee) run(files ...*os.File) program.Run {
	run := program.Run{Files: files, Limits: r.Limits, Args: slices.Concat([]string{inputPath, outputPath, answerPath}, r.Args)}
	if r.Convention == course.ICPC {
		run.Args = slices.Concat([]string{inputPath, answerPath, "./"}, r.Args)
		run.Collect = []string{judgeMessage, teamMessage, scoreFile, scoreMultiplier}
	}
	return run
}

// rule reads a referee's judgement from how it ended. role is "checker" or "interactor".
func (r *Referee) rule(o program.Outcome, role string) (ruling, error) {
	said := strings.TrimSpace(cmp.Or(o.Collected[teamMessage]+o.Collected[judgeMessage], program.Tail(o.Stderr, tailSize), program.Tail(o.Stdout, tailSize)))
	verdict := ruling{message: text.Clip(said, tailSize)}
	fail := func(format string, args ...any) (ruling, error) {
		return verdict, refereeError{"the " + role + " " + fmt.Sprintf(format, args...), verdict.message}
	}
	score, outOf := "", r.MaxScore
	switch code, icpc := exitCode(o), r.Convention == course.ICPC; {
	case icpc && code == icpcReject:
		return verdict, nil
	case icpc && code == ICPCAccept:
		if score = o.Collected[scoreFile]; o.Collected[scoreMultiplier] != "" {
			score, outOf = o.Collected[scoreMultiplier], 1
		}
	case icpc && code == 0:
		return fail("exited with 0, where the ICPC convention has 42 or 43; set convention: testlib if that is what it follows")
	case !icpc && code == testlibOK:
	case !icpc && code == testlibFailed:
		return fail("reports that it, or the expected output, is at fault")
	case !icpc && code == testlibPoints:
		if score = strings.TrimPrefix(said, "points"); strings.TrimSpace(score) == "" {
			return fail("gave points, but did not say how many")
		}
	// A script that crashes also exits with 1, and that must not fail a student.
	case !icpc && slices.Contains([]int{testlibWrong, testlibPresentation, testlibExtraOutput, testlibUnexpectedEOF}, code) && !r.Program.Source.Language.Crashed(o.Stderr):
		return verdict, nil
	default:
		return fail("failed: %s", classify(o, r.Limits, r.Program.Source.Language).Message)
	}
	verdict.credit = 1
	if words := strings.Fields(score); len(words) > 0 {
		points, err := strconv.ParseFloat(words[0], 64)
		if err != nil || math.IsNaN(points) || points < 0 || points > outOf*(1+1e-9) {
			return fail("gave a score that is not a number from 0 to %v; set its max_score", outOf)
		}
		verdict.credit = min(1, points/outOf)
	}
	return verdict, nil
}

// apply puts a ruling on a case that was AC so far.
func (r ruling) apply(c *result.Case, role string) {
	c.Detail.Checker = r.message
	if r.credit < 1 {
		c.Verdict, c.Credit, c.Message = result.WrongAnswer, r.credit, "rejected by the "+role
	}
	if 0 < r.credit && r.credit < 1 {
		c.Message = fmt.Sprintf("partly right: %.4g%% of the credit", 100*r.credit)
	}
}

// openFiles opens a case's input and expected output for a referee, and then any further data.
func (n *Entrant) openFiles(c Case, more ...content.Source) (files []*os.File, closeAll func(), err error) {
	closeAll = func() {
		for _, file := range files {
			_ = file.Close()
		}
	}
	keys := append([]content.Digest{c.Input, c.Output}, make([]content.Digest, len(more))...)
	for i, source := range append([]content.Source{n.store.Source(c.Input), n.store.Source(c.Output)}, more...) {
		file, err := n.engine.inputs.open(keys[i], source)
		if err != nil {
			closeAll()
			return nil, nil, err
		}
		files = append(files, file)
	}
	return files, closeAll, nil
}

func (n *Entrant) askChecker(ctx context.Context, c Case, answer content.Source) (ruling, error) {
	checker := n.job.Check.Checker
	files, closeAll, err := n.openFiles(c, answer)
	if err != nil {
		return ruling{}, err
	}
	defer closeAll()
	outcome, err := n.engine.workshop.Run(ctx, n.checker, checker.run(files[2], nil, nil, files[0], files[1], files[2]))
	if err != nil {
		return ruling{}, err
	}
	return checker.rule(outcome, "checker")
}

// consult lets the checker judge an answer.
func (n *Entrant) consult(ctx context.Context, c Case, answer content.Source, verdict *result.Case) error {
	r, err := n.askChecker(ctx, c, answer)
	r.apply(verdict, "checker")
	return err
}

// selfCheck fails if the checker does not accept a case's own expected output.
func (n *Entrant) selfCheck(ctx context.Context, c Case) error {
	if !n.job.Check.Checker.SelfCheck {
		return nil
	}
	checker := n.job.Check.Checker
	key := content.Key(n.checker.ID(), checker.Args, checker.Convention, checker.MaxScore, c.Input, c.Output)
	_, err := n.engine.selfChecks.Get(key, func() (none struct{}, err error) {
		r, err := retry(ctx, func() (ruling, error) { return n.askChecker(ctx, c, n.store.Source(c.Output)) })
		if err == nil && r.credit < 1 {
			err = refereeError{"the checker rejects the expected output itself", r.message}
		}
		return none, err
	})
	return err
}
