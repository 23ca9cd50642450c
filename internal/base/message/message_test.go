package message

import (
	"encoding/json"
	"testing"
)

func TestJSON(t *testing.T) {
	tests := []struct {
		message Message
		want    string
	}{
		{Message{}, `{"message":""}`},
		{New("a course's own words"), `{"message":"a course's own words"}`},
		{New("printed_nothing"), `{"message":"printed nothing","code":"printed_nothing"}`},
		{New("linter_failed", "flake8", 1), `{"message":"flake8 exits with 1","code":"linter_failed","args":{"name":"flake8","status":1}}`},
		{
			New("in_pass", New("printed_nothing"), 2),
			`{"message":"printed nothing, in pass 2","code":"in_pass",` +
				`"args":{"how":{"message":"printed nothing","code":"printed_nothing"},"number":2}}`,
		},
		{
			New("panic").And(Message{}).And(New("deadlock")),
			`{"message":"panic; deadlock","code":"panic","args":{"clauses":[{"message":"deadlock","code":"deadlock"}]}}`,
		},
		{
			Plain("{text}").And(New("panic")),
			`{"message":"{text}; panic","code":"verbatim","args":{"clauses":[{"message":"panic","code":"panic"}],"text":"{text}"}}`,
		},
	}
	for _, test := range tests {
		data, err := json.Marshal(test.message)
		if string(data) != test.want || err != nil {
			t.Errorf("got %s, %v\nwant %s", data, err, test.want)
		}
		var read Message
		if err := json.Unmarshal(data, &read); err != nil || read != test.message || read.In(nil) != read.English {
			t.Errorf("%s came back as %#v, %v", data, read, err)
		}
	}
}

func TestWhatIsStoredWithoutAKnownCodeIsShownAsItIs(t *testing.T) {
	templates := Templates{"printed_nothing": "silence"}
	for _, stored := range []string{`{"message":"printed nothing"}`, `{"message":"printed nothing","code":"of_a_later_release"}`} {
		var m Message
		if err := json.Unmarshal([]byte(stored), &m); err != nil || m.In(templates) != "printed nothing" {
			t.Errorf("%s gives %q, %v", stored, m.In(templates), err)
		}
	}
}

func TestHasAndIncludes(t *testing.T) {
	status := New("exit_status", 3)
	for m, want := range map[Message]bool{
		status:                                   true,
		New("in_pass", status, 2):                true,
		New("panic").And(status):                 true,
		Plain(status.English):                    false,
		New("wrong_exit_status", 3):              false,
		New("no_linter", `"code":"exit_status"`): false,
	} {
		if m.Has("exit_status") != want || m.Includes(status) != want || m.Includes(New("exit_status", 4)) {
			t.Errorf("%s: want %v", m, want)
		}
	}
}

func TestCount(t *testing.T) {
	for want, m := range map[string]Message{
		"1 byte": Count("1", "byte"), "8 bytes": Count("8", "byte"), "1,000 cells": Count("1,000", "cell"), "2 rows": Count("2", "row"),
	} {
		if m.English != want {
			t.Errorf("got %q, want %q", m, want)
		}
	}
}
