package classroom

import (
	"testing"

	"gavel/internal/base/content"
)

func TestCodeInABlackboardReceipt(t *testing.T) {
	for field, isCode := range map[string]bool{
		"There is no student submission text data for this assignment.": false,
		"Here is my homework (sorry that it is late).":                  false,
		"<p>print(sum(map(int, input().split())))</p>":                  true,
	} {
		receipt := "Name: Sample A (a)\n\nSubmission Field:\n" + field + "\n\nComments:\nf(x)\n"
		file := File{Path: "HW_a_attempt_2026-03-01-09-00-00.txt", Data: content.Bytes([]byte(receipt))}
		if got := pastedCode(file); (got != "") != isCode {
			t.Errorf("%s: got %q", field, got)
		}
	}
}
