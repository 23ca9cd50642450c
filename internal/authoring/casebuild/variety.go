package casebuild

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"gavel/internal/base/content"
	"gavel/internal/base/pick"
	"gavel/internal/course"
	"gavel/internal/course/shape"
)

// withoutDuplicates draws a case again if its groups have its input already. Where that gives nothing new,
// one of the default set is dropped. An entry's own case stays, and verify names it.
func (b *Build) withoutDuplicates(ctx context.Context) error {
	const redraws, smallInput = 12, 1000
	// A case with a name of its own says more than one of a batch.
	inBatch := func(d *Case) int { return min(len(d.Test.Names), 2) }
	var drawn []*Case
	for i := range b.Problem.Tests {
		test := &b.Problem.Tests[i]
		if test.Recipe.Shape != nil {
			drawn = append(drawn, pick.Filter(b.Cases, func(d *Case) bool { return d.Test == test && d.findings == nil })...)
		}
	}
	slices.SortStableFunc(drawn, func(x, y *Case) int { return inBatch(x) - inBatch(y) })
	taken, dropped := map[content.Digest]bool{}, map[*Case]bool{}
	for _, d := range drawn {
		isTaken := func() bool { return taken[b.placeOf(d)] }
		for isTaken() && d.round < redraws && d.Size < smallInput && len(d.Paths()) == 0 {
			d.round++
			d.Files = nil
			err := b.makeInput(ctx, d)
			if d.mayBeDropped(err) {
				break
			}
			if err != nil {
				return err
			}
			d.InputDigest, _ = course.JoinInput(b.Parts(d)).Digest() // Answering reports a file that cannot be read.
		}
		dropped[d] = isTaken() && d.Test.Usual && len(d.Paths()) == 0
		taken[b.placeOf(d)] = true
		if d.round > 0 && !dropped[d] {
			if err := b.answer(ctx, d); err != nil {
				return err
			}
		}
	}
	b.Cases = slices.DeleteFunc(b.Cases, func(d *Case) bool { return dropped[d] })
	return nil
}

// placeOf names a case's input together with where it counts.
func (b *Build) placeOf(d *Case) content.Digest {
	var isIn []bool
	for _, g := range b.Problem.Groups {
		isIn = append(isIn, g.Holds(d.Name))
	}
	return content.Key(d.InputDigest, isIn, d.Public)
}

// These bound the search for answers that the default cases lack.
const (
	searchedInputs = 300
	searchTime     = 15 * time.Second
	shortAnswer    = 120
	mostAnswers    = 16
)

// addMissingAnswers gives each default set a small case for each short answer that the solver can give, and the set lacks.
func (b *Build) addMissingAnswers(ctx context.Context) error {
	solver, err := b.Solver(ctx)
	if solver == nil || !b.Problem.Traits.Records || b.Problem.HasReferee() || b.Problem.Compare.Mode.IsPattern() {
		return err
	}
	isSearched := map[string]bool{}
	for _, first := range slices.Clone(b.Cases) {
		set := path.Dir(first.Name)
		if first.Test == nil || !first.Test.Usual || first.IsKept || isSearched[set] {
			continue
		}
		isSearched[set] = true
		found, err := b.search(ctx, first.Test)
		if err != nil {
			return err
		}
		for _, input := range missingAnswers(b.answersIn(set), found) {
			if err := b.addFound(ctx, first.Test, input); err != nil {
				return err
			}
		}
	}
	slices.SortFunc(b.Cases, func(x, y *Case) int { return course.CompareCases(x.Case, y.Case) })
	return nil
}

// An answered is a small input. Its answer is "" unless that is short.
type answered struct {
	input  []byte
	answer string
}

// search runs the solver on distinct small inputs.
func (b *Build) search(ctx context.Context, like *course.Test) ([]answered, error) {
	solver, _ := b.Solver(ctx) // It is built already.
	quick, validators := solver.QuicklyAsSolver(), b.Quickly()
	description, name := like.Recipe.Shape, like.Names[0]
	timed, stop := context.WithTimeout(ctx, searchTime)
	defer stop()
	found := make([]answered, searchedInputs)
	isTried := map[string]bool{}
	var runs errgroup.Group
	runs.SetLimit(b.Engine.Jobs())
	for i := 0; i < len(found) && timed.Err() == nil; i++ {
		seed := shape.NewSeed(b.Problem.Course.Seed, name, "answer", strconv.Itoa(i))
		drawn, err := description.Small(seed).Draw(timed, seed)
		if err != nil {
			continue
		}
		input := description.Write(drawn)
		if isTried[string(input)] {
			continue
		}
		isTried[string(input)] = true
		runs.Go(func() error {
			tidied := b.Problem.CaseFolder().Tidied(course.StdinPart(content.Bytes(input))).Data
			if rejection, err := validators.AskValidators(ctx, name, tidied); rejection != "" || err != nil {
				return err
			}
			_, err := quick.Answer(ctx, tidied, func(answer content.Source) error {
				parts, err := b.Problem.CaseFolder().SplitAnswer(answer)
				found[i] = answered{input: input, answer: shortAnswerOf(parts)}
				return err
			})
			return err
		})
	}
	return found, runs.Wait()
}

func shortAnswerOf(parts []course.Part) string {
	stdout := findPart(parts, course.Slot{Role: course.Stdout})
	if stdout == nil {
		return ""
	}
	in := stdout.Data.Open()
	defer in.Close()
	start, err := io.ReadAll(io.LimitReader(in, shortAnswer+1))
	if err != nil || len(start) > shortAnswer {
		return ""
	}
	return strings.Join(strings.Fields(string(start)), " ") + "\n"
}

func (b *Build) answersIn(set string) (answers []string) {
	for _, d := range b.Cases {
		if path.Dir(d.Name) == set && !d.Public {
			answers = append(answers, shortAnswerOf(b.Parts(d)))
		}
	}
	return answers
}

var number = regexp.MustCompile(`-?\d+(\.\d+)?`)

// formOf is an answer with its numbers left out, but for a lone 0 or -1, which often stands for "none".
func formOf(answer string) string {
	if answer == "0\n" || answer == "-1\n" {
		return answer
	}
	return number.ReplaceAllString(answer, "#")
}

// missingAnswers picks the shortest input for each answer that is not had. Where there are many answers, as for a sum,
// it goes by their forms. Where there are many of those too, as for a reversed word, it takes only the common ones.
func missingAnswers(had []string, found []answered) (inputs [][]byte) {
	found = pick.Filter(found, func(a answered) bool { return a.answer != "" })
	slices.SortStableFunc(found, func(x, y answered) int { return len(x.input) - len(y.input) })
	var counts map[string]int
	var kindOf func(string) string
	for _, kindOf = range []func(string) string{strings.Clone, formOf} {
		counts = map[string]int{}
		for _, a := range found {
			counts[kindOf(a.answer)]++
		}
		if len(counts) <= mostAnswers {
			break
		}
	}
	if len(counts) > mostAnswers {
		maps.DeleteFunc(counts, func(_ string, count int) bool { return count*mostAnswers < len(found) })
	}
	for _, answer := range had {
		delete(counts, kindOf(answer))
	}
	for _, a := range found {
		if counts[kindOf(a.answer)] > 0 {
			delete(counts, kindOf(a.answer))
			inputs = append(inputs, a.input)
		}
	}
	return inputs
}

// addFound makes a case of an input, unless the solver fails on it in an ordinary run.
func (b *Build) addFound(ctx context.Context, like *course.Test, input []byte) error {
	var name string
	isTaken := func(d *Case) bool { return strings.EqualFold(d.Name, name) }
	for n := 1; name == "" || slices.ContainsFunc(b.Cases, isTaken); n++ {
		name = path.Join(path.Dir(like.Names[0]), fmt.Sprint("answer-", n))
	}
	d := &Case{Case: b.Problem.CaseFolder().New(name), source: source{Test: like}}
	err := b.stage(d, course.StdinPart(content.Bytes(input)), LedgerEntry{From: fromDescription, Key: b.inputKey(d)})
	if err == nil {
		err = b.answer(ctx, d)
	}
	if err == nil && d.findings == nil {
		b.Cases = append(b.Cases, d)
	}
	return err
}
