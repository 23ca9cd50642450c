package result

import "gavel/internal/base/message"

// OwnRun is one run of a submission on an input that its author chose. It has no score.
type OwnRun struct {
	Submission string `json:"submission"`
	// Compared says that there was a reference solver's answer to hold the run to.
	Compared bool `json:"compared"`
	// Verdict is "" for a run that ended well and was not compared, since nothing then says that it is right.
	Verdict Verdict `json:"verdict,omitempty"`
	message.Message
	// Output is the start of what it printed or returned, and Expected that of the solver's answer.
	Output   string  `json:"output"`
	Expected string  `json:"expected,omitempty"`
	CPU      *Millis `json:"cpu_ms"`
	Memory   *KiB    `json:"memory_kib"`
	Detail   *Detail `json:"detail,omitempty"`
}
