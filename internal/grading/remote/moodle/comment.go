package moodle

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/grading/remote"
)

// Without "Feedback files", the feedback is a block in the comment, below what people have written.
// The block's title has the tag and a sum of the text. Once a person edits the text, the block is theirs.
var feedbackBlock = regexp.MustCompile(`(?s)<pre title="(\S+) (\w+)">(.*?)</pre>`)

// htmlFormat is Moodle's number for HTML.
const htmlFormat = "1"

// sumOf ignores what an editor changes in opening and saving.
func sumOf(markup string) string {
	return string(content.Key(strings.Fields(html.UnescapeString(markup)))[:remote.TagLength])
}

// withoutFeedback takes gavel's own block out of a comment. tag is that of the last block, edited or not.
func withoutFeedback(comment string) (rest string, tag remote.Tag) {
	rest = feedbackBlock.ReplaceAllStringFunc(comment, func(block string) string {
		parts := feedbackBlock.FindStringSubmatch(block)
		if tag = remote.FindTag(parts[1]); sumOf(parts[3]) == parts[2] {
			return ""
		}
		return block
	})
	return rest, tag
}

func withFeedback(comment string, feedback *remote.Feedback) string {
	rest, _ := withoutFeedback(comment)
	text := html.EscapeString(feedback.Text)
	return fmt.Sprintf(`%s<pre title="%s %s">%s</pre>`, rest, feedback.Tag, sumOf(text), text)
}
