package runner

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"gavel/internal/base/content"
	"gavel/internal/judging/crash"
	"gavel/internal/judging/program"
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
	// testlibPartialBase is added to the status for _pc(N) in a build for TESTSYS. Otherwise the status is N.
	testlibPartialBase = 50
)

func isTestlibRejection(status int) bool {
	return slices.Contains([]int{testlibWrong, testlibPresentation, testlibExtraOutput, testlibUnexpectedEOF}, status)
}

func (r *Referee) testlibCredit(o program.Outcome, answer content.Source) (float64, error) {
	status := ExitCode(o)
	if err := r.checkForCrash(o, answer); err != nil {
		return 0, err
	}
	said := cmp.Or(o.Stderr, o.Stdout)
	// The status of _pc(N) can be any other verdict's too, so the words come first.
	if claims := r.findClaims(said, status); len(claims) > 0 {
		return chooseClaim(claims, said, status, answer)
	}
	switch {
	case status == testlibOK:
		return 1, nil
	case status == testlibFailed:
		return 0, errTestlibFailed
	case status == testlibPoints:
		return 0, errors.New("gave points, but did not say how many")
	case isTestlibRejection(status):
		return 0, nil
	default:
		return 0, r.crash(o)
	}
}

var errTestlibFailed = errors.New("reports that it, or the expected output, is at fault")

// checkForCrash finds a crash whose status is also a verdict's. A script that crashes exits with 1,
// which must not fail a student, and one whose thread dies exits with 0, which must not pass one.
func (r *Referee) checkForCrash(o program.Outcome, answer content.Source) error {
	source := r.Program.Source
	if o.Succeeded() && source.Language.DeadThread(o.Stderr) != "" {
		// This holds for an echo too, or to print such a report could turn a failure into an acceptance.
		return errors.New("failed: one of its threads died")
	}
	if !isTestlibRejection(ExitCode(o)) || !source.Language.Crashed(o.Stderr) {
		return nil
	}
	if echoed, err := holdsAll(answer, crash.Signs(source, o.Stderr)); err != nil || echoed {
		return err
	}
	return r.crash(o)
}

// A claim is a place in a referee's message that gives partial credit.
type claim struct {
	words  string
	credit float64
	// err says that the credit is out of range.
	err error
}

var claimPattern = regexp.MustCompile(`partially correct \((\d+)\)|(?:\A\s*|\bpoints\s*)([-+]?\.?\d[\d.eE+-]*)`)

// findClaims lists, in order, the claims that agree with the exit status.
func (r *Referee) findClaims(said string, status int) []claim {
	var claims []claim
	for _, match := range claimPattern.FindAllStringSubmatch(said, -1) {
		partial, points := match[1], match[2]
		found := claim{words: match[0]}
		switch {
		case partial != "" && isStatusOfPartial(partial, status):
			found.credit, found.err = parseCredit(partial, r.fullPartial())
		case points != "" && status == testlibPoints:
			found.credit, found.err = parseCredit(points, r.MaxScore)
		default:
			continue
		}
		claims = append(claims, found)
	}
	return claims
}

func isStatusOfPartial(digits string, status int) bool {
	const statuses = 256
	n, err := strconv.Atoi(digits)
	return err == nil && (n%statuses == status || (n+testlibPartialBase)%statuses == status)
}

// fullPartial is the N for which _pc(N) is full credit. N is whole, so it cannot be a share of 1.
func (r *Referee) fullPartial() float64 {
	if r.MaxScore > 1 {
		return r.MaxScore
	}
	return 100
}

// chooseClaim takes the first claim, unless the submission printed those words. Then any claim
// could be an echo, and the lowest reading counts, which is never above the referee's own.
func chooseClaim(claims []claim, said string, status int, answer content.Source) (float64, error) {
	first := claims[0]
	lowest := first
	for _, other := range claims {
		if other.err == nil && (lowest.err != nil || other.credit < lowest.credit) {
			lowest = other
		}
	}
	// Only the end of a very long message is kept, so the referee's own claim may be lost.
	const surelyWhole = 100 << 10
	if isTestlibRejection(status) || len(said) > surelyWhole {
		lowest = claim{}
	}
	if status == testlibFailed {
		lowest = claim{err: errTestlibFailed}
	}
	if lowest == first {
		return first.credit, first.err
	}
	echoed, err := holdsAll(answer, []string{first.words})
	if err != nil {
		return 0, err
	}
	if echoed {
		return lowest.credit, lowest.err
	}
	return first.credit, first.err
}
