package ruling

import (
	"slices"
	"strings"
	"testing"

	"gavel/internal/report/result"
)

func TestAnOverflowIsNoDispute(t *testing.T) {
	for answers, want := range map[[2]string]bool{
		{"4000000000", "-294967296"}:       true,
		{"7 5000000000", "7 705032704"}:    true,
		{"-5000000000", "-705032704"}:      true,
		{"18446744073709551617", "1"}:      true,
		{"-294967296", "4000000000"}:       false, // It is the key that overflows.
		{"4000000000", "4000000001"}:       false,
		{"3 5000000000", "4 705032704"}:    false,
		{"9000000000000", "8995705032704"}: false,
		{"yes", "no"}:                      false,
	} {
		q := Question{Agreeing: []*result.Graded{{}}}
		q.Case.Detail = &result.Detail{Expected: answers[0], Actual: answers[1]}
		if q.IsOverflow() != want {
			t.Errorf("%q: want %v", answers, want)
		}
	}
}

func TestOneItemForEachDisagreement(t *testing.T) {
	question := func(name, students string) Question {
		return Question{Problem: "add", Case: result.Case{Name: name}, Students: strings.Fields(students)}
	}
	disputes := Disputes([]Question{question("a", "1 2 3"), question("b", "4 5 6"), question("c", "2 3 7 8")})
	if len(disputes) != 2 {
		t.Fatalf("got %+v", disputes)
	}
	if item := disputes[0].Attention(""); !slices.Equal(item.Cases, []string{"a", "c"}) || item.Key != "VOID_OR_CONFIRMED" {
		t.Errorf("got %+v", item)
	}
}

func TestADisputeShowsWhereTheAnswersDiffer(t *testing.T) {
	var d result.KeyDispute
	ShowAnswers(&d, strings.Repeat("0\n", 400)+"1\n", strings.Repeat("0\n", 400)+"2\n")
	if d.FromLine != 401 || d.KeyAnswer != "1\n" || d.ClassAnswer != "2\n" {
		t.Errorf("of many lines: %+v", d)
	}
	ShowAnswers(&d, strings.Repeat("0 ", 400)+"1", strings.Repeat("0 ", 400)+"2")
	if d.FromLine != 0 || d.KeyAnswer != "…"+strings.Repeat("0 ", 10)+"1" {
		t.Errorf("of one long line: %+v", d)
	}
	ShowAnswers(&d, "0\n1", "0\n2")
	if d.FromLine != 0 || d.ClassAnswer != "0\n2" {
		t.Errorf("of short answers: %+v", d)
	}
}
