package moodle

import (
	"strings"
	"testing"

	"gavel/internal/grading/remote"
)

func TestAPersonsWordsInACommentStay(t *testing.T) {
	first := &remote.Feedback{Tag: remote.Tag{Work: "11111111", Content: "22222222"}, Text: "Got\n</pre> 'a' < b\n"}
	second := &remote.Feedback{Tag: remote.Tag{Work: "33333333", Content: "44444444"}, Text: "accepted\n"}
	sent := withFeedback("<p>a &lt; b</p>", first)
	for name, test := range map[string]struct {
		saved  string
		blocks int
	}{
		"as it was sent":        {sent, 1},
		"as an editor saves it": {strings.NewReplacer("\n", "\r\n", "&#39;", "'").Replace(sent), 1},
		"with words inside":     {strings.Replace(sent, "Got", "See me. Got", 1), 2},
	} {
		if _, tag := withoutFeedback(test.saved); tag != first.Tag {
			t.Errorf("%s: the tag is %v", name, tag)
		}
		now := withFeedback(test.saved, second)
		_, tag := withoutFeedback(now)
		if tag != second.Tag || !strings.HasPrefix(now, "<p>a &lt; b</p><pre") || strings.Count(now, "</pre>") != test.blocks {
			t.Errorf("%s: %s", name, now)
		}
	}
}
