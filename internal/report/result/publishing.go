package result

// Publishing is what one run of publish did, or would do.
type Publishing struct {
	// IsPreview says that nothing was to be sent.
	IsPreview    bool          `json:"preview"`
	FeedbackOnly bool          `json:"feedback_only"`
	Destinations []Destination `json:"destinations"`
}

// A Destination is one source that takes grades or feedback.
type Destination struct {
	Address  string     `json:"address"`
	Students []Delivery `json:"students"`
	Notes    []string   `json:"notes,omitempty"`
}

// A Delivery is what became of one student's grade and feedback.
type Delivery struct {
	Student string          `json:"student"`
	Outcome DeliveryOutcome `json:"outcome"`
	// Before is the grade that was there, and After the one that is sent, if any is.
	Before *float64 `json:"before,omitempty"`
	After  *float64 `json:"after,omitempty"`
	// Feedback says that new feedback is sent.
	Feedback bool   `json:"feedback"`
	Reason   string `json:"reason,omitempty"`
}

// A DeliveryOutcome is one of the constants below.
type DeliveryOutcome string

// The outcomes.
const (
	ToSend        DeliveryOutcome = "to_send"
	Sent          DeliveryOutcome = "sent"
	NotArrived    DeliveryOutcome = "failed"
	HeldBack      DeliveryOutcome = "held"
	Unchanged     DeliveryOutcome = "unchanged"
	NothingToSend DeliveryOutcome = "missing"
)

// With lists the students who have an outcome.
func (d Destination) With(outcome DeliveryOutcome) (students []Delivery) {
	for _, each := range d.Students {
		if each.Outcome == outcome {
			students = append(students, each)
		}
	}
	return students
}

// Count is how many deliveries have an outcome.
func (p *Publishing) Count(outcome DeliveryOutcome) (count int) {
	for _, d := range p.Destinations {
		count += len(d.With(outcome))
	}
	return count
}
