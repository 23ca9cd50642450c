package ruling

import (
	"testing"
	"time"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

var deadline = time.Date(2026, 3, 20, 23, 59, 59, 0, time.UTC)

func after(delay time.Duration) Arrival { return Arrival{Time: new(deadline.Add(delay))} }

func points(p result.Points) *result.Points { return &p }

const day = 24 * time.Hour

func TestPenalty(t *testing.T) {
	daily := Lateness{Deadline: deadline, Flat: 0.1, PerDay: 0.2}
	flat := Lateness{Flat: 0.1}
	extended := daily
	extended.Extensions = map[string]Extension{"101": {Until: deadline.Add(day)}}
	tests := []struct {
		name    string
		policy  Lateness
		arrival Arrival
		free    int
		want    Penalty
		refused bool
	}{
		{name: "no policy", arrival: after(day)},
		{name: "left to the LMS", policy: Lateness{Deadline: deadline, ByLMS: true}, arrival: after(day)},
		{name: "at the deadline", policy: daily, arrival: after(0)},
		{
			name: "a day begun", policy: daily, arrival: after(time.Second),
			want: Penalty{Share: 0.3, Remark: message.New("day_late", 1)},
		},
		{name: "a whole day", policy: daily, arrival: after(day), want: Penalty{Share: 0.3, Remark: message.New("day_late", 1)}},
		{
			name: "no more than all", policy: daily, arrival: after(9 * day),
			want: Penalty{Share: 1, Remark: message.New("days_late", 9)},
		},
		{name: "within an extension", policy: extended, arrival: after(day)},
		{name: "on time by the LMS's word", policy: daily, arrival: Arrival{OnTime: true}},
		{
			name: "late by the LMS's word", policy: flat, arrival: Arrival{Late: true},
			want: Penalty{Share: 0.1, Remark: message.New("late")},
		},
		{name: "a daily penalty needs the time", policy: daily, arrival: Arrival{Late: true}, refused: true},
		{name: "the LMS's own due date", policy: daily, arrival: Arrival{Time: after(day).Time, Due: after(day).Time}},
		{name: "free days spare the flat part too", policy: daily, arrival: after(2 * day), free: 3, want: Penalty{FreeDays: 2}},
		{name: "no free day is spent on time", policy: daily, arrival: after(-day), free: 3},
		{
			name: "past the free days", policy: daily, arrival: after(3 * day), free: 2,
			want: Penalty{Share: 0.3, Remark: message.New("days_late_some_free", 3, 2), FreeDays: 2},
		},
		{name: "free days need the time", policy: flat, arrival: Arrival{Late: true}, free: 1, refused: true},
		{name: "nothing is known", policy: flat, refused: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, isKnown := test.policy.Penalty("101", test.arrival, test.free)
			if isKnown == test.refused {
				t.Fatalf("known: %v", isKnown)
			}
			if got.Share = float64(result.Points(got.Share).Rounded()); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
