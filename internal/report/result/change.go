package result

// A Subject is the kind of thing that a Change is about.
type Subject string

// The subjects.
const (
	ScoreChange   Subject = "score"
	MarkChange    Subject = "mark"
	CommentChange Subject = "comment"
	TotalChange   Subject = "total"
	StudentChange Subject = "student"
	ProblemChange Subject = "problem"
)

// A Change is one difference between two gradings into the same folder.
type Change struct {
	Student string  `json:"student"`
	Problem string  `json:"problem"`
	Item    string  `json:"item"`
	What    Subject `json:"what"`
	// File and Line say where a comment is.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Before and After are Points, or else the string of a comment or an id. They are nil where there is none.
	Before any `json:"before"`
	After  any `json:"after"`
	// BeforeStatus and AfterStatus say why there are no points.
	BeforeStatus Status `json:"before_status,omitempty"`
	AfterStatus  Status `json:"after_status,omitempty"`
	Cause        string `json:"cause"`
}
