package result

import (
	"cmp"
	"slices"
	"strings"

	"gavel/internal/base/message"
)

// Explanation says why a submission is wrong, or what was tried in vain.
type Explanation struct {
	Found bool `json:"found"`
	// Verdict is the one on Input, or without an Input the one on the cases.
	Verdict Verdict `json:"verdict"`
	// Example is zero if no input was found.
	Example
	// Judged is the verdict on the problem's cases, and Case the first of them that failed.
	Judged Verdict `json:"judged"`
	Case   string  `json:"case,omitempty"`
	// Compiler is the compiler's message, for a CE.
	Compiler string `json:"compiler,omitempty"`
	// Unsteady says that runs on one input gave different results.
	Unsteady bool `json:"unsteady,omitempty"`
	// Endless says that the input is so small that only a loop or recursion without end can take so long or so much.
	Endless bool    `json:"endless,omitempty"`
	Crash   *Crash  `json:"crash,omitempty"`
	Growth  *Growth `json:"growth,omitempty"`
	Causes  []Cause `json:"causes"`
	Tried   Tried   `json:"tried"`
	// Notes say what the search could not do.
	Notes []string `json:"notes,omitempty"`
}

// Example is a valid input on which a submission fails.
type Example struct {
	Input    string `json:"input"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
	// Failure is the case's message, and holds nothing of its content.
	message.Failure
	Checker    string `json:"checker,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	// Command is the run as a student could type it, for a case that is more than standard input and output.
	Command string `json:"command,omitempty"`
	// Code is a short input of calls as statements of the submission's language, with what each should give.
	Code string `json:"code,omitempty"`
	// Remarks are those comments in Code that hold words, so that a page can translate them.
	Remarks []message.Message `json:"remarks,omitempty"`
	// Described says that Input only tells of arguments and files, and cannot be given to a program.
	Described bool `json:"described,omitempty"`
	// NearMiss says that Failure names the slips but for which the answer would be right.
	NearMiss bool `json:"near_miss,omitempty"`
	// Size counts Units, such as cells. Without a Unit it is the input's largest number.
	Size int64  `json:"size"`
	Unit string `json:"unit,omitempty"`
	// Secret says that the input is much of a secret case.
	Secret bool `json:"secret,omitempty"`
	// Withheld says that there is an input, which the reader of a View may not see.
	Withheld bool `json:"-"`
}

// NeedsMessage reports whether the two outputs alone do not show at a glance what is wrong.
func (e *Explanation) NeedsMessage() bool {
	return e.Verdict != WrongAnswer || e.NearMiss || e.Command != "" || e.Code != "" || strings.Count(e.Expected, "\n") > 3
}

// Compare orders examples from the smallest.
func (e Example) Compare(other Example) int {
	return cmp.Or(cmp.Compare(e.Size, other.Size), len(e.Input)-len(other.Input), cmp.Compare(e.Input, other.Input))
}

// Crash is where and why a program crashed.
type Crash struct {
	// File is "" if the line is not known.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Code string `json:"code,omitempty"`
	message.Cause
	// Report is what the runtime or the sanitizer printed. It may hold values of the input.
	Report string `json:"report,omitempty"`
}

// Resource is what a Growth measures. Its value is the unit of the amounts.
type Resource string

// The resources.
const (
	Time   Resource = "cpu_ms"
	Memory Resource = "memory_kib"
)

// Growth is how a submission's time or memory, and the reference solver's, grow with the input.
type Growth struct {
	Resource Resource `json:"resource"`
	Unit     string   `json:"unit,omitempty"`
	Limit    float64  `json:"limit"`
	// Largest is the size of the largest valid input.
	Largest    int64 `json:"largest"`
	Submission Curve `json:"submission"`
	Reference  Curve `json:"reference"`
	// ReferenceWithheld says that the reader of a View may not see the solver's curve.
	ReferenceWithheld bool `json:"-"`
}

// Curve is one program's use of a resource.
type Curve struct {
	Points []Point `json:"points"`
	// Exponent is k in size^k. It is nil if the points show no steady growth.
	Exponent *float64 `json:"exponent"`
	// Estimate is for the largest input.
	Estimate *float64 `json:"estimate"`
	// TooLittle says that the points do not suffice to tell whether or how it grows.
	TooLittle bool `json:"too_little,omitempty"`
}

// Point is one measurement.
type Point struct {
	Size   int64   `json:"size"`
	Amount float64 `json:"amount"`
	// Stopped says that the run was cut short, so that it needs more.
	Stopped bool `json:"stopped,omitempty"`
}

// Tried is what a search did.
type Tried struct {
	// Inputs counts the valid inputs that the submission ran on, and Largest is the largest one's size.
	Inputs  int    `json:"inputs"`
	Largest int64  `json:"largest"`
	Unit    string `json:"unit,omitempty"`
	Time    Millis `json:"ms"`
	Seed    string `json:"seed"`
	// OutOfTime says that the budget ended the search.
	OutOfTime bool `json:"out_of_time,omitempty"`
}

// Mistake is one input, and the students for whom it is the smallest that they fail.
type Mistake struct {
	Problem  string `json:"problem"`
	Input    string `json:"input"`
	Expected string `json:"expected"`
	// Case is set in place of those two for a unit test, which is the first that they fail.
	Case     string   `json:"case,omitempty"`
	Students []string `json:"students"`
	// Hinted counts those of them who got one of the staff's hints.
	Hinted int `json:"hinted,omitempty"`
}

// HintAdvice says how to give a hint to a large group that mostly has none, or is "".
func (m Mistake) HintAdvice() string {
	const large = 3
	if m.Case != "" || len(m.Students) < large || 2*m.Hinted > len(m.Students) {
		return ""
	}
	return "They have no hint yet. Copy one of their programs to reference/" + m.Problem +
		"/wrong_answer/, write a sentence for it under hints in the manifest, and grade again."
}

// FindMistakes groups the explained results by their inputs, the most common first.
func (c *Class) FindMistakes() {
	c.Mistakes = nil
	places := map[[3]string]int{}
	for _, r := range c.Results {
		if r.Explanation == nil && r.FailedTest == "" || r.Explanation != nil && r.Explanation.Input == "" {
			continue
		}
		mistake := Mistake{Problem: r.Problem, Case: r.FailedTest}
		if r.Explanation != nil {
			mistake.Input, mistake.Expected = r.Explanation.Input, r.Explanation.Expected
		}
		key := [3]string{r.Problem, mistake.Input, mistake.Case}
		if _, known := places[key]; !known {
			places[key] = len(c.Mistakes)
			c.Mistakes = append(c.Mistakes, mistake)
		}
		group := &c.Mistakes[places[key]]
		group.Students = append(group.Students, r.Student)
		if r.Explanation != nil && slices.ContainsFunc(r.Explanation.Causes, func(c Cause) bool { return c.Kind == CauseKnownMistake }) {
			group.Hinted++
		}
	}
	slices.SortStableFunc(c.Mistakes, func(a, b Mistake) int { return len(b.Students) - len(a.Students) })
}
