package verify

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/course/shape"
	"gavel/internal/report/result"
)

// measure says how strong the cases are. They must be current, since it reads the course's own files.
func (v verifier) measure(ctx context.Context) (*result.Measures, error) {
	large, err := v.largeCases()
	if err != nil {
		return nil, err
	}
	m := &result.Measures{LargeCases: len(large)}
	p := v.Problem
	if p.Shape != nil {
		m.Sizes = v.measureSizes(ctx)
		m.MissingWords = missingWords(p.Shape, reachedBy(v.Cases), reachedBy(large))
	}
	// Only a referee knows which other outputs are right.
	if p.HasReferee() || !p.Traits.Records {
		return m, ctx.Err()
	}
	// Nor does a constant output mean anything where more than one text is expected, or a pattern.
	expectsMore := func(d *casebuild.Case) bool { return !d.Own.IsZero() || casedata.IsPacked(v.compared(d)) }
	if p.Compare.Mode.IsPattern() || !p.CaseFolder().Uses(course.Stdout) || slices.ContainsFunc(v.Cases, expectsMore) {
		return m, ctx.Err()
	}
	key := answerKey{rules: p.Compare, function: p.Traits.Signature}
	isLarge := map[*casebuild.Case]bool{}
	for _, d := range large {
		isLarge[d] = true
	}
	for _, d := range v.Cases {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		err := key.add(expectation{output: v.compared(d), isSample: d.Public, isLarge: isLarge[d]})
		if err != nil {
			return nil, err
		}
	}
	m.MissingAnswers = key.missingAnswers()
	if m.Constant, err = key.bestConstant(ctx); err != nil {
		return nil, err
	}
	if p.Traits.Signature == nil {
		m.Empty, err = key.passedByNothing()
	}
	return m, err
}

// compared is what a case expects, without the turns, which only say what in a dialogue is an answer.
func (v verifier) compared(d *casebuild.Case) content.Source {
	isTurns := func(part course.Part) bool { return part.Role == course.Turns }
	return course.JoinExpected(slices.DeleteFunc(v.Parts(d), isTurns))
}

// largeCases lists the cases that are at least half as large as the largest.
func (v verifier) largeCases() ([]*casebuild.Case, error) {
	sizes := make([]int64, len(v.Cases))
	for i, d := range v.Cases {
		var err error
		if sizes[i], err = v.sizeOf(d); err != nil {
			return nil, err
		}
	}
	largest := slices.Max(sizes)
	var large []*casebuild.Case
	for i, d := range v.Cases {
		if sizes[i] >= largest-largest/2 {
			large = append(large, d)
		}
	}
	return large, nil
}

// sizeOf counts an input's values, or its bytes if nothing describes it.
func (v verifier) sizeOf(d *casebuild.Case) (int64, error) {
	if v.Problem.Shape != nil {
		return d.Size, nil
	}
	input := course.JoinInput(v.Parts(d)).Open()
	defer input.Close()
	return io.Copy(io.Discard, input)
}

func reachedBy(cases []*casebuild.Case) shape.Reached {
	reached := shape.Reached{}
	for _, d := range cases {
		reached.Add(d.Reached)
	}
	return reached
}

func (v verifier) measureSizes(ctx context.Context) []result.SizeReach {
	var sizes []result.SizeReach
	for _, r := range v.Problem.Shape.Reaches(ctx, reachedBy(v.Cases), v.narrowings()) {
		sizes = append(sizes, result.SizeReach{
			Name:      r.Name,
			Largest:   r.Largest,
			Bound:     r.Bound,
			Reachable: r.Reachable,
			Reached:   r.IsReached(),
		})
	}
	return sizes
}

// narrowings has a description for each set of groups that holds a case.
func (v verifier) narrowings() []*shape.Shape {
	var shapes []*shape.Shape
	listed := map[content.Digest]bool{}
	for _, d := range v.Cases {
		groups := v.groupsOf(d.Name)
		if key := content.Key(groups); groups != nil && !listed[key] {
			listed[key] = true
			shapes = append(shapes, v.Problem.ShapeFor(d.Name))
		}
	}
	return shapes
}

func missingWords(description *shape.Shape, inAll, inLarge shape.Reached) []result.MissingWords {
	var missing []result.MissingWords
	for _, choice := range description.Choices() {
		never := choice.Missing(inAll)
		neverLarge := slices.DeleteFunc(choice.Missing(inLarge), func(word string) bool {
			return slices.Contains(never, word)
		})
		if len(never)+len(neverLarge) > 0 {
			missing = append(missing, result.MissingWords{Name: choice.Name, Never: never, NeverLarge: neverLarge})
		}
	}
	return missing
}

// reportMeasures adds the measures to a report, with a finding for each fault that they show.
func (v verifier) reportMeasures(r *result.CheckReport, m *result.Measures) {
	p, severity := v.Problem, result.SeverityWarning
	// Cases that came from elsewhere may be all that the staff have.
	if slices.ContainsFunc(v.Cases, func(d *casebuild.Case) bool { return d.Test != nil && d.Test.Recipe.Shape != nil && !d.IsKept }) {
		severity = result.SeverityError
	}
	weaknesses := weaknessesIn(m)
	for _, weakness := range weaknesses {
		r.Findings = append(r.Findings, result.NewFinding(severity, result.CheckWeak, p.Manifest(), "", "%s", weakness))
	}
	for _, lack := range lacksIn(m, r.Cases) {
		r.Warn(result.CheckVariety, p.Manifest(), "%s", lack)
	}
	r.Measures = m
	r.Weak = len(weaknesses) > 0
}

// weaknessesIn lists what keeps a problem from being sound.
func weaknessesIn(m *result.Measures) []string {
	var weaknesses []string
	for _, size := range m.Sizes {
		if size.Reached {
			continue
		}
		entry := "extreme: largest"
		// random: cannot name a list's length.
		if !strings.HasPrefix(size.Name, "len(") {
			entry += fmt.Sprintf(" and random: {%s: %d}", size.Name, size.Reachable)
		}
		weaknesses = append(weaknesses, fmt.Sprintf(
			"%s is at most %d in the cases, and can be %d; add a tests entry with %s, or a generator if that "+
				"cannot be drawn; if no valid input is that large, lower the bound",
			size.Name, size.Largest, size.Reachable, entry))
	}
	if m.Empty != nil && m.Empty.LargeCases == m.LargeCases {
		weaknesses = append(weaknesses, "a program that prints nothing passes every large case; "+
			"add a large one that has an answer, with a tests entry's weights or ranges, or with a generator")
	}
	return weaknesses
}

// lacksIn lists the words and the answers that never occur.
func lacksIn(m *result.Measures, cases int) []string {
	var lacks []string
	for _, words := range m.MissingWords {
		if len(words.Never) > 0 {
			lacks = append(lacks, fmt.Sprintf(
				"%s is never %s; add a tests entry with weights: {%s: {%s: 1, …}}",
				words.Name, anyOf(words.Never), words.Name, words.Never[0]))
		}
		if len(words.NeverLarge) > 0 {
			lacks = append(lacks, fmt.Sprintf(
				"%s is never %s in a large case; "+
					"add a tests entry with extreme: largest and weights: {%s: {%s: 1, …}}",
				words.Name, anyOf(words.NeverLarge), words.Name, words.NeverLarge[0]))
		}
	}
	if len(m.MissingAnswers) > 0 {
		lacks = append(lacks, "no secret case's answer has "+anyOf(m.MissingAnswers)+"; add a case whose answer does")
	} else if m.Constant != nil && cases > 1 && m.Constant.Cases == cases {
		lacks = append(lacks, "every case has the same answer; add one with another")
	}
	return lacks
}

// anyOf spells the first few of some words.
func anyOf(words []string) string {
	const shown = 5
	if len(words) <= shown {
		return strings.Join(words, " or ")
	}
	return strings.Join(words[:shown], " or ") + " or " + text.Count(len(words)-shown, "other word")
}
