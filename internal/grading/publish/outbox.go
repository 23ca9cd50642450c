// Package publish sends a grading's grades and feedback to a server, and proves that they have arrived.
//
// It compares what each student should have with what the server has, and sends only the difference. Feedback
// carries a tag, so the server itself says what was sent before. For grades, a ledger tells gavel's from a person's.
package publish

import "gavel/internal/grading/remote"

// A Parcel is what a grading has for one student at one server. Output folders store it.
type Parcel struct {
	Student string `json:"student"`
	Account string `json:"account"`
	// Revision is that of the work that was graded.
	Revision string `json:"revision,omitempty"`
	// Share is that of the full grade. It is nil if there is no total.
	Share *float64 `json:"share"`
	// IsMissing says that nothing was handed in, so that there is nothing to send.
	IsMissing bool `json:"missing,omitempty"`
	// Hold, if set, says why nothing may be sent with the grades, and EarlyHold why feedback may not go alone.
	Hold      string     `json:"hold,omitempty"`
	EarlyHold string     `json:"early_hold,omitempty"`
	Tag       remote.Tag `json:"tag"`
	// Replaces lists the grades that a person has set, and that gavel's may replace.
	Replaces []float64 `json:"replaces,omitempty"`
}

// A Ledger has what gavel has written at one server, by account. Output folders store it.
type Ledger map[string]Written

// Written is what gavel has sent for one account.
type Written struct {
	// Grades are gavel's that the server may have. A grade is added before it is sent, in case gavel is killed.
	Grades []float64 `json:"grades,omitempty"`
	// HasArrived says that a grade of gavel's was seen there.
	HasArrived bool `json:"arrived,omitempty"`
	// Sealed and Tag are for a server that did not show the feedback after it was sent.
	Sealed string     `json:"sealed,omitempty"`
	Tag    remote.Tag `json:"tag,omitzero"`
}
