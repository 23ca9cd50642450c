package grade

import (
	"testing"

	"gavel/internal/report/result"
)

func TestWhatSetsAMemberOfAGroupApart(t *testing.T) {
	member := func(id string) result.Record {
		return result.Record{
			Student:  id,
			Results:  result.Row{{Student: id, SourceHash: "shared", FinalScore: new(result.Points(80))}},
			Marks:    []result.Mark{{Student: id, Item: "quality", Points: new(result.Points(5))}},
			Comments: []result.Comment{{Student: id, Text: "tidy"}},
		}
	}
	if contentsOf(member("a")) != contentsOf(member("b")) {
		t.Error("the id alone sets a member apart")
	}
	for difference, change := range map[string]func(*result.Record){
		"an extension":      func(r *result.Record) { r.Results[0].FinalScore = new(result.Points(100)) },
		"an override":       func(r *result.Record) { r.Results[0].Overridden = true },
		"work of one's own": func(r *result.Record) { r.Results[0].SourceHash = "own" },
		"a mark":            func(r *result.Record) { r.Marks[0].Points = nil },
		"a comment":         func(r *result.Record) { r.Comments = nil },
	} {
		other := member("b")
		change(&other)
		if contentsOf(member("a")) == contentsOf(other) {
			t.Errorf("%s would go unnoticed", difference)
		}
	}
}
