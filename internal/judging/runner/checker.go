package runner

import (
	"context"

	"gavel/internal/base/content"
)

// CheckAnswer judges an attempt's answer by the problem's checker, or else by comparison.
func (s *Session) CheckAnswer(ctx context.Context, c Case, a *Attempt) error {
	if s.Check.Referees[Checker] != nil {
		return s.checkByProgram(ctx, c, a)
	}
	return s.checkByComparison(c, a)
}

// checkByProgram lets the problem's checker judge the submission's answer.
func (s *Session) checkByProgram(ctx context.Context, c Case, a *Attempt) error {
	// A search for a wrong answer need not ask about the reference solver's own.
	if s.Searching && hasDigest(a.Answer(), c.Expected.Digest) {
		return nil
	}
	if err := s.selfCheck(ctx, c); err != nil {
		return err
	}
	return s.ApplyChecker(ctx, c, a.Answer(), a)
}

func hasDigest(data content.Source, want content.Digest) bool {
	got, err := data.Digest()
	return err == nil && got == want
}

// ApplyChecker puts the checker's judgement of an answer on an attempt.
func (s *Session) ApplyChecker(ctx context.Context, c Case, answer content.Source, a *Attempt) error {
	judged, err := s.askChecker(ctx, c, answer)
	if err != nil {
		return err
	}
	judged.Apply(&a.Case)
	return nil
}

func (s *Session) askChecker(ctx context.Context, c Case, answer content.Source) (Judgement, error) {
	files, err := s.OpenForReferee(c)
	if err != nil {
		return Judgement{}, err
	}
	defer files.Close()
	output, err := s.Machine.Open(File{Source: answer})
	if err != nil {
		return Judgement{}, err
	}
	defer output.Close()
	// ICPC's checkers read the answer from standard input, and testlib's from a file.
	checker := s.Check.Referees[Checker].ForCase(c)
	run := checker.NewRun(output, nil, files, output)
	run.MayBeWarm = s.Quick
	c.Prepare(&run)
	outcome, err := s.Machine.Run(ctx, s.Referees[Checker], run)
	if err != nil {
		return Judgement{}, err
	}
	return checker.ReadJudgement(outcome, Checker, answer)
}

// selfCheck fails if the checker does not accept a case's own expected output.
func (s *Session) selfCheck(ctx context.Context, c Case) error {
	checker := s.Check.Referees[Checker]
	if !checker.SelfCheck || s.Quick {
		return nil
	}
	key := content.Key(
		s.Referees[Checker].ID(), checker.Args, checker.Convention, checker.MaxScore,
		c.Input.Digest, c.Expected.Digest, c.Worth,
	)
	_, err := s.Machine.selfChecks.Get(key, func() (none struct{}, err error) {
		judged, err := Retry(ctx, func() (Judgement, error) {
			return s.askChecker(ctx, c, c.Expected.Source)
		})
		if err == nil && judged.Credit < 1 {
			err = RefereeError{Message: "the checker rejects the expected output itself", Detail: judged.message}
		}
		return none, err
	})
	return err
}
