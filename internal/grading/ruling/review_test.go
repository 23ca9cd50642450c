package ruling

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gavel/internal/report/result"
)

// classOf takes a word for each student, with a letter for the sample and each secret case:
// a dot passes, a dash is skipped, and any other letter is that wrong answer. A word that ends in = is a copy.
func classOf(words string) (class []*result.Graded) {
	for i, word := range strings.Fields(words) {
		r := &result.Graded{Student: fmt.Sprint(i), SourceHash: fmt.Sprint(i)}
		r.Submission = fmt.Sprint(i, ".py")
		r.Problem = "add"
		r.TextHash = r.SourceHash
		if original, isCopy := strings.CutSuffix(word, "="); isCopy {
			word = original
			r.TextHash = "copy"
			r.TextLength = shortProgram
		}
		for place, letter := range word {
			c := result.Case{Name: fmt.Sprint("case", place), Public: place == 0, Verdict: result.WrongAnswer}
			switch letter {
			case '.':
				c.Verdict = result.Accepted
			case '-':
				c.Verdict = result.Skipped
			default:
				c.AnswerHash = string(letter)
			}
			r.Cases = append(r.Cases, c)
		}
		class = append(class, r)
	}
	return class
}

func TestWhenTheKeyIsQuestioned(t *testing.T) {
	tests := []struct {
		name      string
		class     string
		confirmed Decisions
		want      []string
	}{
		{name: "most agree on another output", class: ".a. .a. .a- ... ...", want: []string{"case1"}},
		{name: "as many pass", class: ".a .a .a .. .. .."},
		{name: "they do not agree", class: ".a .b .c .a"},
		{name: "copies count once", class: ".a= .a= .a= .a .."},
		{name: "they fail the sample", class: "ba ba ba .. .b .c .. .. ..", want: nil},
		{name: "nobody passes a sample", class: "a- b- c-", want: []string{"case0"}},
		{name: "too few to say", class: "a- a-"},
		{name: "confirmed", class: ".a .a .a", confirmed: Decisions{{Problem: "add", Case: "case*"}}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, q := range QuestionKey(classOf(test.class), test.confirmed) {
				got = append(got, q.Case.Name)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestIdenticalSources(t *testing.T) {
	class := classOf(".= . .=")
	items := IdenticalSources(class, nil)
	if len(items) != 1 || !slices.Equal(items[0].Files, []string{"0.py", "2.py"}) {
		t.Errorf("got %+v", items)
	}
	reviewed := Decisions{{Student: "0", Problem: "add"}, {Student: "2", Problem: "add"}}
	if items := IdenticalSources(class, reviewed); items != nil {
		t.Errorf("after a review: %+v", items)
	}
	class[2].Submission = class[0].Submission
	if items := IdenticalSources(class, nil); items != nil {
		t.Errorf("for a group: %+v", items)
	}
}

func TestHardCoded(t *testing.T) {
	tests := []struct {
		cases  string
		source string
		output string
		want   bool
	}{
		{cases: ".a-", source: "print(3)", output: "3\n", want: true},
		{cases: ".a", source: `cout << "15" << endl;`, output: "15\n", want: true},
		{cases: ".a", source: `puts("Yes\n1 2 3")`, output: "Yes\n1 2 3\n", want: true},
		{cases: ".a", source: "return [1, 20];", output: "[1,20]\n", want: true},
		{cases: ".a.", source: "print(3)", output: "3\n"},
		{cases: "ba", source: "print(3)", output: "3\n"},
		{cases: ".a", source: "for i in range(3): print(a[3] * 3)", output: "3\n"},
		{cases: ".a", source: "print(a - 15540)", output: "1554\n"},
	}
	for _, test := range tests {
		_, got := HardCoded(*classOf(test.cases)[0], test.source, map[string]string{"case0": test.output})
		if got != test.want {
			t.Errorf("%s on %s: got %v", test.source, test.cases, got)
		}
	}
}
