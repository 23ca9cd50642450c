package result

import "gavel/internal/base/message"

// StepKind names one link of the chain that leads to a final score.
type StepKind string

// The steps, in their order.
const (
	StepJudged   StepKind = "judged"
	StepPenalty  StepKind = "penalty"
	StepFloor    StepKind = "floor"
	StepOverride StepKind = "override"
	// StepHeld takes the score away until a person has settled an item.
	StepHeld StepKind = "held"
)

// A Step is the score after one link of the chain. Those that do not apply are left out.
type Step struct {
	Kind StepKind `json:"step"`
	// Score is nil if there is none yet.
	Score *Points `json:"score"`
	// Share is what a penalty takes off.
	Share float64 `json:"share,omitempty"`
	message.Reason
}

// An EarlierScore is one that the judge once gave, and that a regrade may not go below.
type EarlierScore struct {
	// SourceHash names the program that earned it.
	SourceHash string `json:"source_sha256"`
	// Share is of the problem's points.
	Share float64 `json:"share"`
	// Voided lists the cases that did not count then. It holds only while they still do not.
	Voided []string `json:"voided,omitempty"`
	// AfterPenalty marks a score from format version 1, which kept no steps apart.
	AfterPenalty bool `json:"after_penalty,omitempty"`
}
