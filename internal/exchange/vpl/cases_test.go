package vpl

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

func TestParseVPL(t *testing.T) {
	for _, test := range []struct {
		name, written string
		want          []testCase
		note          string
	}{
		{
			name:    "a first case needs no name",
			written: "Fail message = no\ninput = 1\n\n2\nOUTPUT=3\nCase 2 = b\noutput=x=1",
			want: []testCase{
				{line: 2, failMessage: "no", input: " 1\n\n2\n", outputs: []expectedOutput{{line: 5, text: "3\n"}}},
				{line: 6, description: "b", outputs: []expectedOutput{{line: 7, text: "x=1\n"}}},
			},
		},
		{
			name:    "end marks let a value hold statements",
			written: "Input end = EOI\nOutput end = EOO\ninput=a\ncase=b EOI\noutput=cEOO\nExpected exit code = 0\n",
			want:    []testCase{{line: 3, input: "a\ncase=b ", outputs: []expectedOutput{{line: 5, text: "c"}}, exit: new(0)}},
		},
		{
			name:    "quotes count only at the start of an argument",
			written: `case=` + "\n" + `program arguments = a  "b c" '' d"e f" 'g`,
			want:    []testCase{{line: 1, args: []string{"a", "b c", "", `d"e`, `f"`, "g"}}},
		},
		{
			name:    "a late statement is data",
			written: "output=1\nFail message = no\n",
			want:    []testCase{{line: 1, outputs: []expectedOutput{{line: 1, text: "1\nFail message = no\n"}}}},
			note:    "vpl_evaluate.cases:2: this line is a part of",
		},
		{name: "a remark", written: "\n# week 3\ncase=\n", want: []testCase{{line: 3}}, note: "as in VPL: 2"},
	} {
		got, notes, err := parse(test.written)
		if err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: %+v, %v", test.name, got, err)
		}
		if all := strings.Join(notes, "\n"); !strings.Contains(all, test.note) || (all == "") != (test.note == "") {
			t.Errorf("%s: the notes are %q", test.name, all)
		}
	}
}

func TestVPLMistakesHaveTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		"Ouptut = 1":               ":2: VPL has no statement",
		"Grade reduction = 1,5":    `:2: "1,5" is no grade reduction`,
		"Grade reduction = -1":     `:2: "-1" is no grade reduction`,
		"Grade reduction = nan":    `:2: "nan" is no grade reduction`,
		"Expected exit code = 256": `:2: "256" is no exit code`,
		"Program to run = lint.sh": ":2: gavel runs only the submission",
		"Output = /usr/bin":        ":2: this output is a regular expression",
		"Input = 1":                ":1: no program can pass",
	} {
		cases, _, err := parse("Case = a\n" + line)
		if err == nil {
			err = cases[0].check()
		}
		if err == nil || !strings.Contains(err.Error(), casesFile+want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestVPLCasesSurviveAnySpelling(t *testing.T) {
	// No line of a value can spell a statement's name.
	value := rapid.StringMatching(`([xyé0-9 ="/*]{0,6}\n){1,3}`)
	rapid.Check(t, func(t *rapid.T) {
		var written string
		state := func(name, value string) (line int) {
			spellings := []string{name, strings.ToUpper(name), " " + name + "\t", strings.ReplaceAll(name, " ", "_")}
			line = 1 + strings.Count(written, "\n")
			written += rapid.SampledFrom(spellings).Draw(t, "spelling") + "=" + value
			return line
		}
		want := make([]testCase, rapid.IntRange(1, 4).Draw(t, "cases"))
		for i := range want {
			c := &want[i]
			c.description = rapid.StringMatching(`[a-z=]{0,5}`).Draw(t, "description")
			c.line = state("Case", " "+c.description+"\n")
			c.exit = new(rapid.IntRange(0, 255).Draw(t, "exit"))
			state("Expected exit code", fmt.Sprintln(*c.exit))
			c.reduction = rapid.StringMatching(`\d(\.\d)?%?`).Draw(t, "reduction")
			for _, part := range rapid.Permutation([]string{"Input", "Output", "Output", "Grade reduction"}).Draw(t, "order") {
				switch data := value.Draw(t, "value"); part {
				case "Input":
					c.input = data
					state(part, data)
				case "Output":
					c.outputs = append(c.outputs, expectedOutput{line: state(part, data), text: data})
				default:
					state(part, c.reduction+"\n")
				}
			}
		}
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end")
		got, notes, err := parse(strings.ReplaceAll(written, "\n", lineEnd))
		isSame := func(a, b testCase) bool { return reflect.DeepEqual(a, b) }
		if err != nil || len(notes) > 0 || !slices.EqualFunc(got, want, isSame) {
			t.Fatalf("%+v, %v, %v; want %+v", got, notes, err, want)
		}
	})
}

func TestGIOTES(t *testing.T) {
	cases, _, err := parse(`# For all: x = 1
Grade reduction = 1
Time limit = 2
Case = one
Input = 3 4
Output = 7
Time limit = 0.5
Pass message = Well
done
Case = two
Multiline end = END
Input = a
output = b
END
Output = none
Expected exit code = -1
`)
	if err != nil || len(cases) != 2 {
		t.Fatal(cases, err)
	}
	one, two := cases[0], cases[1]
	if one.input != "3 4\n" || one.outputs[0].text != "7\n" || one.timeLimit != time.Second/2 || one.reduction != "1" {
		t.Errorf("got %+v", one)
	}
	if two.input != "a\noutput = b\n" || len(two.outputs) != 1 || !two.needsExit || *two.exit != 1 || two.timeLimit != 2*time.Second {
		t.Errorf("got %+v", two)
	}
}
