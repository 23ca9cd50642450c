package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/unit"
)

// ExplanationJSON writes what explain found.
func ExplanationJSON(w io.Writer, course string, r *result.Result, e *result.Explanation) error {
	return writeJSON(w, struct {
		header
		Problem    string `json:"problem"`
		Submission string `json:"submission"`
		*result.Explanation
	}{header{schema, course}, r.Problem, r.Submission, e})
}

// A passage is a sentence, and perhaps some text that it introduces. Terminals and pages show the same ones.
type passage struct {
	Sentence, Quote string
	as              style
}

func grouped(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func sizeWords(size int64, noun string) string {
	if noun == "" {
		return "numbers up to " + grouped(size)
	}
	return grouped(size) + strings.TrimPrefix(text.Count(size, noun), fmt.Sprint(size))
}

// passages tell an explanation, which may be nil.
func passages(e *result.Explanation) (told []passage) {
	if e == nil {
		return nil
	}
	say := func(as style, quote, format string, args ...any) {
		told = append(told, passage{fmt.Sprintf(format, args...), quote, as})
	}
	if e.Verdict == result.CompileError {
		say(red, firstLines(e.Compiler, 40), "CE: %s", e.Message)
	}
	if e.Withheld {
		say(red, "", "It gets %s on a valid input with %s.", e.Verdict, sizeWords(e.Size, e.Unit))
	} else if e.Input != "" {
		say(red, firstRows(strings.TrimSuffix(e.Input, "\n"), 30), "It gets %s on this input (%s):", e.Verdict, sizeWords(e.Size, e.Unit))
		for _, part := range []struct{ title, text string }{
			{"Expected:", e.Expected}, {"Got:", e.Actual}, {"The checker says:", e.Checker}, {"The interaction (> from the submission, < to it):", e.Transcript},
		} {
			if part.title == "Got:" && e.Verdict == result.WrongAnswer && e.Transcript == "" && strings.TrimSpace(part.text) == "" {
				say(plain, "", "Got nothing.")
			} else if strings.TrimSpace(part.text) != "" {
				say(plain, firstLines(strings.TrimRight(part.text, "\n"), 12), "%s", part.title)
			}
		}
	}
	if c := e.Crash; c != nil && c.File != "" {
		say(bold, c.Code, "%s:%d: %s", c.File, c.Line, c.Cause)
	} else if e.Input != "" && e.NeedsMessage() || e.Withheld && e.Message != "" {
		say(bold, "", "%s: %s", e.Verdict, e.Message)
	}
	if e.Crash != nil && e.Crash.Report != "" {
		say(plain, firstLines(e.Crash.Report, 12), "The report:")
	}
	if e.Endless && e.Verdict == result.TimeLimit {
		say(bold, "", "No algorithm is that slow on so small an input: a loop never ends, or the program waits for ever.")
	} else if e.Endless {
		say(bold, "", "So small an input needs no such memory: a recursion or a loop never ends, or a fixed array is too large.")
	}
	if e.Unsteady {
		say(yellow, "", "It answers differently from run to run on one input. Look for a variable that is never set, an index outside an array, or the use of time or chance.")
	}
	if e.Growth != nil {
		told = append(told, growthPassages(e.Growth)...)
	}
	return told
}

// Explanation prints what explain found.
func (t *Terminal) Explanation(course, title string, r *result.Result, e *result.Explanation) {
	t.prose(bold, "%s", strings.TrimSpace("Problem "+r.Problem+" "+title))
	t.prose(faint, "Course: %s", course)
	t.prose(plain, "%s: %s", text.SafeLine(r.Submission), map[bool]string{true: "it passes every case", false: r.Message}[r.Verdict == result.Accepted])
	t.line("")
	for _, p := range passages(e) {
		if t.prose(p.as, "%s", p.Sentence); p.Quote != "" {
			t.quote(p.Quote)
		}
	}
	if !e.Found {
		t.prose(green, "No input was found on which it fails. That is no proof that it is right.")
	}
	if tried := e.Tried; tried.Inputs > 0 {
		t.line("")
		t.prose(faint, "Tried %s with up to %s in %s, with seed %s%s.", text.Count(tried.Inputs, "valid input"),
			strings.TrimPrefix(sizeWords(tried.Largest, tried.Unit), "numbers up to "), unit.Seconds(tried.Time.Duration().Round(1e8)), tried.Seed,
			map[bool]string{true: "; a longer --budget tries more"}[tried.OutOfTime])
	}
	for _, note := range e.Notes {
		t.prose(yellow, "%s", note)
	}
}

func growthWords(c result.Curve) string {
	if c.Exponent == nil {
		return "too little to measure"
	}
	k := *c.Exponent
	for i, name := range []string{"linear", "quadratic", "cubic"} {
		// A logarithm and the processor's caches both add a little.
		if whole := float64(i + 1); whole-0.35 <= k && k <= whole+0.4 {
			return fmt.Sprintf("about %s (size^%.1f)", name, k)
		}
	}
	if k > 4.5 {
		return fmt.Sprintf("faster than any low power (size^%.0f here), so probably exponential", k)
	}
	return fmt.Sprintf("about size^%.1f", k)
}

// amountWords spells an amount to two digits, in a unit that suits it.
func amountWords(resource result.Resource, amount float64) string {
	type step struct {
		name string
		per  float64
	}
	steps := []step{{"ms", 1000}, {"s", 60}, {"min", 60}, {"h", 24}, {"days", 365}, {"years", math.Inf(1)}}
	if resource == result.Memory {
		steps = []step{{"KiB", 1024}, {"MiB", 1024}, {"GiB", 1024}, {"TiB", math.Inf(1)}}
	}
	for ; amount >= steps[0].per; steps = steps[1:] {
		amount /= steps[0].per
	}
	if amount > 1e6 {
		return "over a million " + steps[0].name
	}
	return strings.TrimSuffix(strconv.FormatFloat(amount, 'f', map[bool]int{true: 1}[amount < 10], 64), ".0") + " " + steps[0].name
}

func growthPassages(g *result.Growth) []passage {
	noun, size := map[result.Resource]string{result.Time: "time", result.Memory: "memory"}[g.Resource], "the number of "+g.Unit+"s"
	if g.Unit == "" {
		size = "the input's largest number"
	}
	told := []passage{{Sentence: fmt.Sprintf("Its %s (o) and the reference solver's (.), against %s:", noun, size), Quote: plot(g)}}
	if g.Submission.Exponent == nil {
		told = append(told, passage{as: bold, Sentence: fmt.Sprintf(
			"Its %s shows no steady growth on smaller versions of the case that it fails. Look for what is special in that case, such as a loop that ends only for small numbers.", noun)})
	} else {
		told = append(told, passage{as: bold, Sentence: fmt.Sprintf("Its growth is %s; the reference solver's is %s.", growthWords(g.Submission), growthWords(g.Reference))})
	}
	if g.Submission.Estimate != nil {
		sentence := fmt.Sprintf("On the largest input, with %s, it would need %s. The limit is %s",
			sizeWords(g.Largest, g.Unit), strings.Replace("about "+amountWords(g.Resource, *g.Submission.Estimate), "about over", "over", 1), amountWords(g.Resource, g.Limit))
		if g.Reference.Estimate != nil {
			sentence += ", and the reference solver needs about " + amountWords(g.Resource, *g.Reference.Estimate)
		}
		told = append(told, passage{Sentence: sentence + "."})
	}
	return told
}

// plot draws both curves and the limit on logarithmic axes, where a power is a straight line.
func plot(g *result.Growth) string {
	const rows, columns, margin = 11, 56, 9
	least, most, first := g.Limit/10, g.Limit, g.Largest
	for _, p := range append(g.Submission.Points[:len(g.Submission.Points):len(g.Submission.Points)], g.Reference.Points...) {
		least, most, first = min(least, max(p.Amount, 0.5)), max(most, p.Amount), min(first, max(p.Size, 1))
	}
	place := func(v, low, high float64, steps int) int {
		return max(0, min(steps-1, int(math.Round(math.Log(max(v, low)/low)/cmp.Or(math.Log(high/low), 1)*float64(steps-1)))))
	}
	limit, canvas := place(g.Limit, least, most, rows), make([][]byte, rows)
	for i := range canvas {
		canvas[i] = []byte(strings.Repeat(map[bool]string{true: "-", false: " "}[i == limit], columns))
	}
	for i, curve := range []result.Curve{g.Reference, g.Submission} {
		for _, p := range curve.Points {
			canvas[place(p.Amount, least, most, rows)][place(float64(p.Size), float64(first), float64(g.Largest), columns)] = map[bool]byte{true: '^', false: ".o"[i]}[p.Stopped]
		}
	}
	var out strings.Builder
	for i := rows - 1; i >= 0; i-- {
		label, end := "", ""
		if i == limit {
			label, end = amountWords(g.Resource, g.Limit), " limit"
		} else if i%3 == 0 {
			label = amountWords(g.Resource, least*math.Pow(most/least, float64(i)/(rows-1)))
		}
		fmt.Fprintln(&out, strings.TrimRight(fmt.Sprintf("%*s |%s%s", margin, label, canvas[i], end), " "))
	}
	fmt.Fprintf(&out, "%*s +%s\n%*s  %-10s%*s", margin, "", strings.Repeat("-", columns), margin, "", grouped(first), columns-10, grouped(g.Largest))
	if n := len(g.Submission.Points); n > 0 && g.Submission.Points[n-1].Stopped {
		fmt.Fprintf(&out, "\n%*s  ^ was stopped before its end", margin, "")
	}
	return out.String()
}

// SuggestExplain names the command that explains the first rejection, if there is one.
func (t *Terminal) SuggestExplain(flags []string, results []result.Result) {
	for _, r := range results {
		if r.Verdict.Rejects() && r.Verdict != result.CompileError {
			// It is not wrapped, so that it can be copied.
			t.line("To see why: " + text.SafeLine(text.Command(slices.Concat([]string{"gavel", "explain", r.Problem, r.Submission}, flags)...)))
			return
		}
	}
}
