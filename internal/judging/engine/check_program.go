package engine

import (
	"context"

	"gavel/internal/base/content"
)

// checkByProgram lets the problem's checker judge the submission's answer.
func (b *BuiltJob) checkByProgram(ctx context.Context, c caseData, a *attempt) error {
	// A search for a wrong answer need not ask about the reference solver's own.
	if b.shortened && hasDigest(a.answer(), c.expected.digest) {
		return nil
	}
	if err := b.selfCheck(ctx, c); err != nil {
		return err
	}
	return b.applyChecker(ctx, c, a.answer(), a)
}

// checkInteraction lets the checker, if there is one, judge what the interactor wrote for it.
func (b *BuiltJob) checkInteraction(ctx context.Context, c caseData, a *attempt) error {
	if b.job.Check.Checker == nil {
		return nil
	}
	return b.applyChecker(ctx, c, a.interactorOutput.Source(), a)
}

func hasDigest(data content.Source, want content.Digest) bool {
	got, err := data.Digest()
	return err == nil && got == want
}

func (b *BuiltJob) applyChecker(ctx context.Context, c caseData, answer content.Source, a *attempt) error {
	judged, err := b.askChecker(ctx, c, answer)
	if err != nil {
		return err
	}
	judged.apply(&a.Case)
	return nil
}

func (b *BuiltJob) askChecker(ctx context.Context, c caseData, answer content.Source) (judgement, error) {
	files, err := b.openForReferee(c)
	if err != nil {
		return judgement{}, err
	}
	defer files.close()
	output, err := b.engine.inputs.open(testFile{source: answer})
	if err != nil {
		return judgement{}, err
	}
	defer output.Close()
	// ICPC's checkers read the answer from standard input, and testlib's from a file.
	checker := b.job.Check.Checker.forCase(c)
	run := checker.newRun(output, nil, files, output)
	run.MayBeWarm = b.quick
	c.feedback.attach(&run)
	outcome, err := b.engine.builder.Run(ctx, b.checkerProgram, run)
	if err != nil {
		return judgement{}, err
	}
	return checker.readJudgement(outcome, checkerRole, answer)
}

// selfCheck fails if the checker does not accept a case's own expected output.
func (b *BuiltJob) selfCheck(ctx context.Context, c caseData) error {
	checker := b.job.Check.Checker
	if !checker.SelfCheck || b.quick {
		return nil
	}
	key := content.Key(
		b.checkerProgram.ID(), checker.Args, checker.Convention, checker.MaxScore,
		c.input.digest, c.expected.digest, c.worth,
	)
	_, err := b.engine.selfChecks.Get(key, func() (none struct{}, err error) {
		judged, err := retry(ctx, func() (judgement, error) {
			return b.askChecker(ctx, c, c.expected.source)
		})
		if err == nil && judged.credit < 1 {
			err = refereeError{message: "the checker rejects the expected output itself", detail: judged.message}
		}
		return none, err
	})
	return err
}
