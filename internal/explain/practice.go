package explain

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"gavel/internal/base/fault"
	"gavel/internal/base/message"
	"gavel/internal/course/shape"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// In a student's repository an oracle has no solver. It knows only the answers of the samples and of the practice cases.

const practiceFormat = 1

// A practiceFile is stored as JSON, in gzip.
type practiceFile struct {
	Format int `json:"format"`
	// Cases has the smallest first.
	Cases    []practiceCase    `json:"cases"`
	Mistakes []practiceMistake `json:"mistakes"`
}

type practiceCase struct {
	Input    []byte `json:"input"`
	Expected []byte `json:"expected"`
	Size     int64  `json:"size"`
	Unit     string `json:"unit,omitempty"`
}

// A practiceMistake has a wrong solution's answer to each case, which is "" where it is right.
type practiceMistake struct {
	Hint    string        `json:"hint"`
	Answers []wrongAnswer `json:"answers"`
}

func (f practiceFile) encode() ([]byte, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(w).Encode(f), w.Close())
	return packed.Bytes(), err
}

func decodePractice(data []byte) (f practiceFile, err error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		err = json.NewDecoder(r).Decode(&f)
	}
	isCut := func(m practiceMistake) bool { return len(m.Answers) != len(f.Cases) }
	if err == nil && (f.Format != practiceFormat || slices.ContainsFunc(f.Mistakes, isCut)) {
		err = errors.New("it is in another format")
	}
	return f, err
}

// readPractice takes the problem's practice cases in place of a solver.
func (o *Oracle) readPractice() error {
	p := o.Problem
	data, err := fs.ReadFile(p.Course.FS, p.PracticeFile())
	var file practiceFile
	if err == nil {
		file, err = decodePractice(data)
	}
	if err != nil {
		return fault.In(p.Course.Show(p.PracticeFile())).Errorf(
			"the practice cases cannot be read (%v); restore the file from version control, or upgrade gavel", err)
	}
	o.practice = []*Probe{}
	for _, c := range file.Cases {
		probe := o.newProbe(c.Input, shape.Size{Count: c.Size, Unit: c.Unit})
		probe.known = &answer{expected: c.Expected}
		o.practice = append(o.practice, probe)
	}
	for _, m := range file.Mistakes {
		o.mistakes = append(o.mistakes, knownMistake{hint: m.Hint, survey: survey{probes: o.practice, answers: m.Answers}})
	}
	return nil
}

// practise finds the smallest practice case that the suspect fails, or else takes the sample that it has failed.
func (s *Suspect) practise(ctx context.Context, sample *Probe) (*Failure, error) {
	probes := slices.Clone(s.oracle.practice)
	if sample != nil {
		probes = slices.DeleteFunc(append(probes, sample), func(p *Probe) bool { return p.Compare(sample) > 0 })
	}
	for small := smallOnes(probes); ; {
		found, err := s.firstFailure(ctx, small)
		if err != nil {
			return nil, err
		}
		if found == nil {
			return s.firstLargeFailure(ctx, slices.DeleteFunc(probes, isSmall))
		}
		found.minimal = true
		confirmed, err := s.confirm(ctx, found)
		switch {
		case errors.Is(err, errMisled):
		case confirmed != nil || err != nil:
			return confirmed, err
		default:
			small = small[slices.Index(small, found.Probe)+1:]
		}
	}
}

// firstLargeFailure makes one ordinary run on each probe, since each may take a whole time limit.
func (s *Suspect) firstLargeFailure(ctx context.Context, probes []*Probe) (*Failure, error) {
	for _, p := range probes {
		trial, err := s.run(ctx, s.built, p)
		if err != nil {
			return nil, err
		}
		if trial.Verdict.Rejects() {
			return &Failure{Probe: p, Trial: trial}, nil
		}
	}
	return nil, nil //nolint:nilnil // It passes them all.
}

// Practise judges a submission on the practice cases, and adds that to its result on the samples.
func (o *Oracle) Practise(ctx context.Context, job engine.Job, r *result.Result) error {
	if r.Verdict == result.CompileError || r.HasJudgeError() {
		return nil
	}
	e, err := o.explainAnswers(ctx, job, r.Ordinary())
	if err != nil {
		return err
	}
	e.Notes = nil
	r.Practice = &result.Practice{Cases: len(o.practice), Explanation: e}
	if e.Found && !r.Ordinary().Verdict.Rejects() {
		r.Verdict, r.Message = e.Verdict, message.New("on_practice_case", cmp.Or(e.Verdict.Words(), r.Message))
	}
	return nil
}
