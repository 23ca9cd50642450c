package casedata

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A step is what a program prints as its results, and what it then asks for. The last step asks for nothing.
type step struct {
	results []string
	asks    string
}

// The programs, each of which draws its input.
var programs = map[string]func(t *rapid.T) []step{
	"a menu": func(t *rapid.T) []step {
		steps, balance := []step{{asks: "choice"}}, 0
		for _, amount := range rapid.SliceOfN(rapid.IntRange(-9, 9), 0, 6).Draw(t, "amounts") {
			switch {
			case amount == 0:
				steps = append(steps, step{results: []string{fmt.Sprint("Balance: ", balance)}, asks: "choice"})
			case balance+amount < 0:
				steps = append(steps, step{asks: "amount"}, step{results: []string{"Insufficient funds"}, asks: "choice"})
			default:
				balance += amount
				steps = append(steps, step{asks: "amount"}, step{asks: "choice"})
			}
		}
		return append(steps, step{results: []string{fmt.Sprint("Balance: ", balance)}})
	},
	"a validation loop": func(t *rapid.T) []step {
		steps := []step{{asks: "number"}}
		for range rapid.IntRange(0, 3).Draw(t, "bad inputs") {
			steps = append(steps, step{results: []string{"Out of range"}, asks: "number"})
		}
		answer := rapid.SampledFrom([]string{"Divisible", "Not divisible"}).Draw(t, "answer")
		return append(steps, step{asks: "divisor"}, step{results: []string{answer}})
	},
	"a running total": func(t *rapid.T) []step {
		steps, total := []step{{asks: "count"}, {asks: "price"}}, 0
		for _, price := range rapid.SliceOfN(rapid.IntRange(1, 99), 0, 4).Draw(t, "prices") {
			total += price
			steps = append(steps, step{results: []string{fmt.Sprint(total)}, asks: "price"})
		}
		return append(steps, step{results: []string{fmt.Sprint(total + 1), "Mean: 2.5"}})
	},
}

// otherResults are what the programs print on other cases.
var otherResults = []string{"Balance: 777", "Insufficient funds", "Out of range", "Divisible", "Not divisible", "777", "Mean: 7.75"}

// styles spell the prompt for a thing, which is the nth that is asked for.
var styles = []func(thing string, n int) string{
	func(string, int) string { return "" },
	func(thing string, _ int) string { return thing + ": " },
	func(thing string, _ int) string { return "Enter the " + thing + "\n" },
	func(thing string, n int) string { return fmt.Sprintf("\nWhat is %s number %d?\n> ", thing, n) },
	func(thing string, _ int) string { return "-----\n1. Add\n2. Show\n3. Quit\nYour " + thing + "\n" },
	func(thing string, _ int) string { return "\x1b[2J\x1b[36m" + thing + "...\n\x1b[0m" },
}

func play(steps []step, greeting string, style func(string, int) string) (d Dialogue) {
	for i, s := range steps {
		printed := greeting
		greeting = ""
		for _, result := range s.results {
			printed += result + "\n"
		}
		if s.asks == "" {
			d.Rest = printed
		} else {
			d.Turns = append(d.Turns, Turn{Printed: string(Shown([]byte(printed + style(s.asks, i)))), Typed: "1\n"})
		}
	}
	return d
}

// withMistake adds, drops or changes one result, or prints the right one early and a wrong one when it is due.
func withMistake(t *rapid.T, right []step) []step {
	steps := slices.Clone(right)
	last := &steps[len(steps)-1]
	// What comes before any input cannot be an answer to it.
	anywhere := &steps[rapid.IntRange(1, len(steps)-1).Draw(t, "place")]
	other := rapid.SampledFrom(otherResults).Filter(func(s string) bool { return s != last.results[0] }).Draw(t, "other")
	switch rapid.SampledFrom([]string{"extra", "every answer", "missing", "changed", "early"}).Draw(t, "mistake") {
	case "extra":
		anywhere.results = slices.Concat(anywhere.results, []string{other})
	case "every answer":
		last.results = nil
		anywhere.results = slices.Concat(anywhere.results, otherResults)
	case "missing":
		last.results = last.results[1:]
	case "changed":
		last.results = slices.Concat([]string{other}, last.results[1:])
	case "early":
		before := &steps[len(steps)-2]
		before.results = slices.Concat(before.results, last.results)
		last.results = []string{other}
	}
	return steps
}

func TestOnlyARightDialoguePassesWhateverItsPrompts(t *testing.T) {
	forms := FormsOf(slices.Values(otherResults))
	for name, program := range programs {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			steps := program(t)
			output, turns := play(steps, "", styles[1]).Record()
			isRight := rapid.Bool().Draw(t, "right")
			if !isRight {
				steps = withMistake(t, steps)
			}
			greeting := rapid.SampledFrom([]string{"", "Welcome to program 2!\n\n"}).Draw(t, "greeting")
			student := play(steps, greeting, styles[rapid.IntRange(0, len(styles)-1).Draw(t, "style")])
			got := student.Results(Output{Stdout: []byte(output), Turns: turns}, forms)
			if slices.Equal(strings.Fields(got), strings.Fields(output)) != isRight {
				t.Fatalf("from\n%s\ncomes\n%s\nwhere the solver has\n%s", student.Transcript(2000), got, output)
			}
		}))
	}
}
