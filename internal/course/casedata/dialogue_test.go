package casedata

import (
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// dialogueOf reads what a program printed, with | for each line of input and $ for the input's end.
func dialogueOf(script string) Dialogue {
	var d Dialogue
	for {
		at := strings.IndexAny(script, "|$")
		if at < 0 {
			d.Rest = script
			return d
		}
		turn := Turn{Printed: script[:at]}
		if script[at] == '|' {
			turn.Typed = "1\n"
		}
		d.Turns = append(d.Turns, turn)
		script = script[at+1:]
	}
}

func TestResults(t *testing.T) {
	const (
		atTheEnd = "a: |b: |7\n"
		byLine   = "|A 1\n|A 2\n|"
		allFirst = "|||$A 1\nA 2\n"
	)
	for _, row := range []struct{ name, solver, student, want string }{
		{"no prompts", atTheEnd, "||7", "7"},
		{"finished prompts", atTheEnd, "Hello\nFirst\n|Second\n|7\n", "7\n"},
		{"a wait at the end", atTheEnd, "||7\nPress a key$", "7\n"},
		{"no newline before a wait at the end", atTheEnd, "||7$", "7\n"},
		{"the result in a prompt at the end", atTheEnd, "||Is it 7? $", ""},
		{"a finished prompt at the end", atTheEnd, "Next\n|Next\n|Next\n$7\n", "7\n"},
		{"the result in a prompt", atTheEnd, "|7|", ""},
		{"the result in a finished prompt", atTheEnd, "|Is it 7\n|", ""},
		{"the result before a wrong one", atTheEnd, "|7\n|8\n", "7\n8\n"},
		{"the result before any input", atTheEnd, "7\n||", "7\n"},
		{"a line after the last input", atTheEnd, "||Done\n7\n", "Done\n7\n"},
		{"reading first", byLine, allFirst, "A 1\nA 2\n"},
		{"reading first, with prompts", byLine, "No 1\n|No 2\n|No 3\n|A 1\nA 2\n", "A 1\nA 2\n"},
		{"a menu each time", byLine, "Menu\n1 add\n|A 1\n\nMenu\n1 add\n|A 2\nMenu\n1 add\n|", "A 1\nA 2\n"},
		{"a rule after each round", "|A 1\n||", "|A 1\n--\n|--\n|", "A 1\n"},
		{"a question after a result", byLine, "|A 1\nMore?\n|A 2\n다음：\n|", "A 1\nA 2\n"},
		{"an extra result", byLine, "|A 1\nA 9\n|A 2\n|", "A 1\nA 9\nA 2\n"},
		{"an extra number", "|1\n|", "5\n|1\n6\n|", "1\n6\n"},
		{"results worded like a prompt", byLine, "B 0\n|B 1\n|B 2\n|", "B 1\nB 2\n"},
		{"a result that asks", "|Sum:\n|", "Go:\n|Sum:\nGo:\n|", "Sum:\n"},
		{"sooner than the solver", allFirst, "Go\n|A 1\nGo\n|A 2\nGo\n|", "A 1\nA 2\n"},
		{"sooner, and wrong", allFirst, "|A 1\n|A 3\n|", "A 1\nA 3\n"},
		{"sooner, with blank lines", "||A\n\nB\n", "|A\n\n|B\n", "A\n\nB\n"},
		{"a banner like the solver's rule", "|--\nSum 7\n", "--\nHello\n--\n|--\nSum 7\n", "--\nSum 7\n"},
		{"a drawing sooner than the solver", "||*\n**\n", "|*\n|**\n", "*\n**\n"},
		{"a menu that names the results", "|Rock\n|", "Pick\nrock\nPaper\n|Rock\nPick\nrock\nPaper\n|", "Rock\n"},
		{"a question with its choices", byLine, "n: |A 1\nAgain? (y/n)\n|A 2\n|", "A 1\nA 2\n"},
		{"a prompt in other words each time", byLine, "Go\n|A 1\nInsert a coin\n|A 2\nOne more\n|", "A 1\nA 2\n"},
		{"a result before the first prompt", "Due 5\n|Due 2\n|", "Due 5\nInsert\n|Due 2\nInsert\n|", "Due 5\nDue 2\n"},
		{"a heading first", "|Sums\n7\n", "Sums\n|7\n", "Sums\n7\n"},
		{"a blank line before a prompt", "|\nb: |7\n", "|\n\n|7\n", "7\n"},
	} {
		output, turns := dialogueOf(row.solver).Record()
		wanted := Output{Stdout: []byte(output), Turns: turns}
		if got := dialogueOf(row.student).Results(wanted, nil); got != row.want {
			t.Errorf("%s: got %q, want %q", row.name, got, row.want)
		}
		if got := dialogueOf(row.solver).Results(wanted, nil); got != output {
			t.Errorf("%s: the solver gives %q, and recorded %q", row.name, got, output)
		}
	}
}

func TestResultsWithoutTurns(t *testing.T) {
	for student, want := range map[string]string{
		"Go\n|Go on\n|1\n2\n":         "1\n2\n",
		"Go\n|1\nGo on\n|2\n":         "1\n2\n",
		"Go\n|Sum 1\nGo\n|Sum 2\n":    "Sum 1\nSum 2\n",
		"Go\n|9\nAnd now:\n|2\nGo\n|": "9\n2\n",
	} {
		if got := dialogueOf(student).Results(Output{Stdout: []byte("1\n2\n")}, nil); got != want {
			t.Errorf("%q: got %q, want %q", student, got, want)
		}
	}
}

func TestNoTurnsAreNotUnknownTurns(t *testing.T) {
	if got := testenv.Must(ReadOutput(Output{Turns: []int{}}.Source())); got.Turns == nil {
		t.Error("the turns were lost")
	}
}

func TestTranscript(t *testing.T) {
	if got := dialogueOf("a: |b: $$7\n").Transcript(100); got != "a: 1\nb: \n7\n" {
		t.Errorf("got %q", got)
	}
}

func TestForms(t *testing.T) {
	forms := FormsOf(strings.Lines("Total: 12\n\nNot divisible\n"))
	for line, want := range map[string]bool{
		"total:-1,200.50 ": true, "NOT  divisible": true, "Total:": false, "Total 12": false, "Divisible": false, "": false,
	} {
		if forms.has(line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}

func TestControlCodesAreNotText(t *testing.T) {
	for printed, want := range map[string]string{
		"\x1b[1;36ma\x1b[0m\tb\r\n": "a\tb\r\n", "\x1b[H\x1b[2J\x1bc\aa": "a", "\x1b]0;title\aa\x1b(B": "a", "[0m 값": "[0m 값",
	} {
		if got := string(Shown([]byte(printed))); got != want {
			t.Errorf("%q: got %q", printed, got)
		}
	}
}

func TestATypedWordIsNoPartOfAForm(t *testing.T) {
	forms := Forms{}.With(Input{Stdin: []byte("ann\nann\n")}, Output{Stdout: []byte("Duplicate: ann\n")})
	d := Dialogue{Turns: []Turn{{Printed: "Name? ", Typed: "dee\n"}, {Printed: "Duplicate: dee\nName? ", Typed: "end\n"}}, Rest: "1\n"}
	if got := d.Results(Output{Stdout: []byte("1\n"), Turns: []int{}}, forms); got != "Duplicate: dee\n1\n" {
		t.Errorf("got %q", got)
	}
}
