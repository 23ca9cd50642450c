package publish

import (
	"strings"
	"testing"

	"gavel/internal/grading/remote"
)

func TestWhatIsSent(t *testing.T) {
	tag := remote.Tag{Work: "w", Content: "c"}
	reworded := remote.Tag{Work: "w", Content: "old"}
	arrived := Written{Grades: []float64{30}, HasArrived: true}
	for name, test := range map[string]struct {
		entry        remote.Entry
		written      Written
		feedbackOnly bool
		// want is what is sent, or the start of why nothing is.
		want string
	}{
		"the first time":                {want: "grade feedback"},
		"all is there":                  {entry: remote.Entry{Grade: new(40.0), Tag: tag}, want: "nothing"},
		"the feedback came early":       {entry: remote.Entry{Tag: tag}, want: "grade"},
		"gavel's earlier grade":         {entry: remote.Entry{Grade: new(30.0), Tag: reworded}, written: arrived, want: "grade feedback"},
		"a person's grade":              {entry: remote.Entry{Grade: new(31.0)}, written: arrived, want: "a person has set"},
		"a person's grade, to replace":  {entry: remote.Entry{Grade: new(7.0), Tag: tag}, want: "grade"},
		"a person's grade, the same":    {entry: remote.Entry{Grade: new(40.0)}, want: "feedback"},
		"a removed grade":               {written: arrived, want: "a person has removed"},
		"a grade that never arrived":    {written: Written{Grades: []float64{40}}, want: "grade feedback"},
		"newer work":                    {entry: remote.Entry{Revision: "2"}, want: "the work has changed"},
		"a person's sealed feedback":    {entry: remote.Entry{Sealed: "b"}, written: Written{Sealed: "a", Tag: tag}, want: "it has been edited"},
		"gavel's sealed feedback":       {entry: remote.Entry{Sealed: "a"}, written: Written{Sealed: "a", Tag: tag}, want: "grade feedback"},
		"early, for new work":           {entry: remote.Entry{Tag: remote.Tag{Work: "old"}}, feedbackOnly: true, want: "feedback"},
		"early, for the same work":      {entry: remote.Entry{Tag: reworded}, feedbackOnly: true, want: "nothing"},
		"early, for one who has grades": {entry: remote.Entry{Grade: new(31.0)}, feedbackOnly: true, want: "the student has a grade"},
	} {
		r := rules{terms: remote.Terms{Maximum: 50}, feedbackOnly: test.feedbackOnly, ledger: Ledger{"a": test.written}}
		s := r.decide(Parcel{Account: "a", Share: new(0.8), Tag: tag, Replaces: []float64{7}}, test.entry, true)
		sent := map[[2]bool]string{{true, true}: "grade feedback", {true, false}: "grade", {false, true}: "feedback", {}: "nothing"}
		got := sent[[2]bool{s.sendsGrade, s.sendsFeedback}]
		if s.hold == "" && got != test.want || s.hold != "" && (s.sends() || !strings.HasPrefix(s.hold, test.want)) {
			t.Errorf("%s: got %s, %q; want %s", name, got, s.hold, test.want)
		}
	}
}

func TestASharedGradeSparesEveryMember(t *testing.T) {
	r := rules{terms: remote.Terms{Maximum: 50}, ledger: Ledger{}}
	shared := units([]step{
		r.decide(Parcel{Student: "a", Account: "1", Share: new(0.8)}, remote.Entry{Group: "g"}, true),
		r.decide(Parcel{Student: "c", Account: "3", Share: new(0.8)}, remote.Entry{}, true),
		r.decide(Parcel{Student: "b", Account: "2", Share: new(0.8)}, remote.Entry{Group: "g", Grade: new(12.0)}, true),
	})
	if len(shared) != 2 || shared[0].sends() || !strings.Contains(shared[0][0].hold, "reach b") || !shared[1].sends() {
		t.Errorf("%+v", shared)
	}
}
