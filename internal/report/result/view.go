package result

import (
	"slices"
	"strings"

	"gavel/internal/base/message"
)

// Sheet is all that is known of one student's work on one problem.
type Sheet struct {
	*Graded
	Title  string
	Files  []SourceFile
	Reveal Reveal
	// Input gives the start of a case's input.
	Input func(caseName string) string
	// Topics says what each case is about, by its name.
	Topics map[string]Topic
	// FindCrash reads the line of a crash from a run's standard error or a unit test's report. It is nil if there is no source.
	FindCrash func(stderr string) Crash
}

// A Topic says what a case is about, and holds none of its data.
type Topic struct {
	// About is what the staff wrote for students, and Drawn says in plain words how gavel drew the case.
	About string          `json:"about,omitempty"`
	Drawn message.Message `json:"drawn,omitzero"`
	// IsUnitTest says that the case's name is that of a test.
	IsUnitTest bool `json:"unit_test,omitempty"`
}

func (t Topic) words(reveal Reveal) message.Message {
	if t.About == "" && reveal.includes(RevealHints) {
		return t.Drawn
	}
	return message.Plain(t.About)
}

// SourceFile is one file of a student's program.
type SourceFile struct {
	Name string
	Text string
	// Language is the id of the program's language, and IsCode says that the file is in it.
	Language string
	IsCode   bool
	// A notebook's Text is its code. Its Cells are shown in its place, and Notebook is the file that holds them.
	Cells    []SourceCell
	Notebook string
}

// SourceCell is one cell of a notebook, as its author saved it.
type SourceCell struct {
	Name string
	// It has Code, or Prose, which is HTML that gavel has made.
	Code, Prose string
	// Its Lines start at the line First of the notebook's Text.
	First, Lines int
	Outputs      []CellOutput
}

// CellOutput is text, or the data URL of a picture.
type CellOutput struct{ Text, Picture string }

// A View holds only what its reader may see of a sheet, so that no report can leak the rest.
type View struct {
	Graded
	Title string
	Files []SourceFile
	// Cases takes the place of the result's own. It leaves out those that did not run.
	Cases []ViewedCase
	// NotRun counts those.
	NotRun int
}

// ViewedCase is a case, with the start of its input if that is shown.
type ViewedCase struct {
	Case
	Input string
	// Withheld says that it has only its verdict and its measurements, and a number for a name unless it is public.
	Withheld bool
	// Label is the name of a withheld case, to be worded.
	Label message.Message
	// About says what it tests. It may be zero.
	About message.Message
	// Crash is set for a run-time error that is shown, if its report names a line.
	Crash *Crash
}

// View is the one place that decides what a student may see. The staff see the view of RevealAll.
func (s Sheet) View(reveal Reveal) View {
	view := View{Graded: *s.Graded, Title: s.Title, Files: s.Files, Cases: s.viewCases(reveal)}
	view.Graded.Cases = nil
	view.NotRun = s.Count(Is(Skipped))
	view.Groups = slices.Clone(s.Groups)
	view.Explanation = viewExplanation(s.Explanation, reveal)
	if view.Explanation != nil {
		view.Explanation.Causes = s.viewCauses(reveal)
	}
	if reveal != RevealAll {
		view.Detail = s.Detail.withoutSecrets()
	}
	// These messages name cases, and a JE's may quote the problem's own programs.
	if reveal != RevealAll && s.Verdict != CompileError && s.Verdict != Skipped {
		view.Message = s.words().And(s.FilesNote)
		view.Detail = nil
		for i := range view.Groups {
			view.Groups[i].Message = message.Message{}
		}
	}
	return view
}

func (s Sheet) viewCases(reveal Reveal) (viewed []ViewedCase) {
	firstFailure := s.First(Verdict.Rejects)
	secrets := 0
	// A memory check goes by the number of the case that it runs again.
	checkNames := map[string]message.Message{}
	for i, c := range s.Cases {
		name := message.Plain(c.Name)
		if checkName, isCheck := checkNames[c.Name]; isCheck {
			name = checkName
		} else if !c.Public {
			secrets++
			name = message.New("secret_case", secrets)
			checkNames[Memcheck.CaseName(c.Name)] = message.New("secret_memcheck", secrets)
		}
		topic := s.Topics[strings.TrimPrefix(c.Name, Memcheck.CaseName(""))]
		if topic.IsUnitTest && reveal.includes(RevealHints) {
			name = message.Plain(c.Name)
		}
		if c.Verdict == Skipped {
			continue
		}
		if c.Public && reveal != RevealAll && c.Detail != nil && c.Detail.SawSecrets {
			c.Detail = nil
		}
		switch {
		case !reveal.opens(c, firstFailure == &s.Cases[i]):
			closed := Case{Name: name.English, Verdict: c.Verdict, Further: c.Further, CPU: c.CPU, Memory: c.Memory}
			viewed = append(viewed, ViewedCase{Case: closed, Withheld: true, Label: name})
		case c.Verdict.Rejects() && c.Further != Lint:
			viewed = append(viewed, ViewedCase{Case: c, Input: s.Input(c.Name), Crash: s.crashOf(c)})
		default:
			viewed = append(viewed, ViewedCase{Case: c})
		}
		viewed[len(viewed)-1].About = topic.words(reveal)
	}
	return viewed
}

func (s Sheet) crashOf(c Case) *Crash {
	if c.Verdict != RuntimeError || c.Detail == nil || s.FindCrash == nil {
		return nil
	}
	for _, report := range []string{c.Detail.Test, c.Detail.Stderr} {
		if crash := s.FindCrash(report); crash.File != "" {
			return &crash
		}
	}
	return nil
}

// opens reports whether more of a case is shown than its verdict, time and memory.
func (r Reveal) opens(c Case, isFirstFailure bool) bool {
	switch {
	case r == RevealAll:
		return true
	case c.Verdict == JudgeError:
		return false // It may quote the problem's own programs, even on a sample.
	default:
		return c.Public || r == RevealFirstFailure && isFirstFailure
	}
}

func viewExplanation(whole *Explanation, reveal Reveal) *Explanation {
	if whole == nil {
		return nil
	}
	e := *whole
	if reveal == RevealFirstFailure || reveal == RevealAll {
		return &e
	}
	e.Case = ""
	if e.Secret {
		// Even the size, and the line at which a program chose to crash, tell of the case.
		e.Example = Example{}
		e.Crash = nil
		e.Endless = false
	}
	if reveal == RevealCounterexample {
		return &e
	}
	if e.Growth != nil {
		own := *e.Growth
		own.Reference, own.ReferenceWithheld = Curve{}, true
		e.Growth = &own
	}
	if e.Input != "" || e.Expected != "" {
		e.Example = Example{Withheld: true, Size: e.Size, Unit: e.Unit}
		if whole.NeedsMessage() {
			e.Failure = whole.Failure
		}
	}
	if e.Crash != nil {
		crash := *e.Crash
		crash.Report = ""
		e.Crash = &crash
	}
	return &e
}
