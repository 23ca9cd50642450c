package verify

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A lazyProgram does none of a problem's work. Any is in Python, whichever languages the problem allows.
type lazyProgram struct {
	name string
	// does completes "a program that", and remedy says what would stop it.
	does, remedy string
	code         string
}

// knownAnswer is one case, as a lazy program holds it.
type knownAnswer struct {
	Args   []string
	Stdin  []byte
	Stdout []byte
	Exit   int
}

// lazyStart gives a program the answers in ANSWERS, and a way to print one.
const lazyStart = `import base64, json, sys
ANSWERS = json.loads(%s)
def data(text): return base64.b64decode(text or "")
def show(output): (open(%q, "wb") if %[2]q else sys.stdout.buffer).write(output)
`

const printsSamples = `given = sys.argv[1:], sys.stdin.buffer.read().split()
known = [a for a in ANSWERS if (a["Args"] or [], data(a["Stdin"]).split()) == given] + ANSWERS
show(data(known[0]["Stdout"]))
sys.exit(known[0]["Exit"])
`

// It reads a line first, so that in a dialogue the answers come between two inputs.
const printsEveryAnswer = `sys.stdin.readline()
show(b"".join(dict.fromkeys(data(a["Stdout"]).rstrip(b"\n") + b"\n" for a in ANSWERS)))
sys.stdout.flush()
sys.stdin.read()
`

// lazyPrograms lists those that suit the problem's kind.
func (v verifier) lazyPrograms(python *lang.Language) ([]lazyProgram, error) {
	traits := v.Problem.Traits
	nothing := lazyProgram{name: "nothing", does: "prints nothing", remedy: "add a case that expects something", code: "pass\n"}
	if traits.Signature != nil {
		nothing.does = "is only the starter code"
		var err error
		if nothing.code, err = python.StarterFor(traits.Signature); err != nil {
			return nil, nil //nolint:nilerr // Python cannot take this signature, so there is nothing to try.
		}
	}
	if traits.ListsTests {
		return nil, nil
	}
	programs := []lazyProgram{nothing}
	if !traits.Records || traits.Signature != nil {
		return programs, nil
	}
	samples, all, err := v.knownAnswers()
	if err != nil {
		return nil, err
	}
	holding := func(answers []knownAnswer) string {
		table, _ := json.Marshal(answers) // It is plain data.
		return fmt.Sprintf(lazyStart, strconv.QuoteToASCII(string(table)), traits.Setup.OutputFile)
	}
	if samples != nil {
		programs = append(programs, lazyProgram{
			name: "samples", does: "prints the samples' answers", remedy: "add secret cases with other answers",
			code: holding(samples) + printsSamples,
		})
	}
	programs = append(programs, lazyProgram{
		name: "every-answer", does: "prints every answer at once", remedy: "make compare, or the checker, reject what is not asked for",
		code: holding(all) + printsEveryAnswer,
	})
	checksExit := func(d *casebuild.Case) bool { return v.Problem.With(d.Own).Traits.Setup.Checks(casedata.Exit) }
	if slices.ContainsFunc(v.Cases, checksExit) {
		programs = append(programs, lazyProgram{
			name: "crash", does: "only crashes", remedy: "add a case that must succeed", code: "raise RuntimeError\n",
		})
	}
	return programs, nil
}

// knownAnswers reads the samples, and as many of all cases' outputs as a small program can hold.
func (v verifier) knownAnswers() (samples, all []knownAnswer, err error) {
	const mostBytes = 256 << 10
	room := mostBytes
	for _, d := range v.Cases {
		parts := v.Parts(d)
		out, err := casedata.ReadOutput(course.JoinExpected(parts))
		if err != nil {
			return nil, nil, err
		}
		if len(out.Stdout) > room {
			continue
		}
		room -= len(out.Stdout)
		all = append(all, knownAnswer{Stdout: out.Stdout})
		if !d.Public {
			continue
		}
		in, err := casedata.ReadInput(course.JoinInput(parts))
		if err == nil {
			in, err = v.Problem.Traits.Setup.Deliver(in)
		}
		if err != nil {
			return nil, nil, err
		}
		if in.Size() <= mostBytes {
			samples = append(samples, knownAnswer{Args: in.Args, Stdin: in.Stdin, Stdout: out.Stdout, Exit: out.Exit})
		}
	}
	return samples, all, nil
}

// tryLazyPrograms reports what each would score. A problem that one passes is not sound, and one that gives it
// half the points gets a warning, unless all its cases have one input, as those of a first exercise may.
func (v verifier) tryLazyPrograms(
	r *result.CheckReport, cases *plan.Plan, judgeAll func([]engine.Job) ([]result.Result, error),
) error {
	p := v.Problem
	python, err := p.Course.Languages.Lookup("python")
	if err != nil {
		return err
	}
	programs, err := v.lazyPrograms(python)
	if err != nil {
		return err
	}
	var jobs []engine.Job
	for _, lazy := range programs {
		source := lang.Source{Language: python, Files: []lang.File{{Name: "lazy.py", Text: lazy.code}}}
		job := cases.Job(lazy.name, source)
		// The problem's own build and files are for its own languages.
		source.AtTerminal = job.Program.Source.AtTerminal
		job.Program.Source = source
		job.Constructs = lang.Constructs{}
		job.Skip = result.SkipDecided
		jobs = append(jobs, job)
	}
	results, err := judgeAll(jobs)
	hasOtherInput := func(d *casebuild.Case) bool { return d.InputDigest != v.Cases[0].InputDigest }
	for i, got := range results {
		r.Lazy = append(r.Lazy, result.LazyScore{Name: programs[i].name, Does: programs[i].does, Score: got.Score})
		ordinary := got.Ordinary()
		passesAll := ordinary.Count(result.Is(result.Accepted)) == len(ordinary.Cases)
		switch {
		case !slices.ContainsFunc(v.Cases, hasOtherInput):
		case passesAll:
			r.Findings = append(r.Findings, result.NewFinding(result.SeverityError, result.CheckLazy, p.Manifest(), "",
				"a program that %s passes every case; %s", programs[i].does, programs[i].remedy))
		case got.Score != nil && *got.Score > 0 && *got.Score >= got.MaxScore/2:
			r.Findings = append(r.Findings, result.NewFinding(result.SeverityWarning, result.CheckLazy, p.Manifest(), "",
				"a program that %s gets %.0f%% of the points; %s", programs[i].does, *got.Score/got.MaxScore*100, programs[i].remedy))
		}
	}
	return err
}
