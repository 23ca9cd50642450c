package compare

// Convention is how a checker or interactor is called, and how it answers.
type Convention string

// The conventions.
const (
	ICPC    Convention = "icpc"
	Testlib Convention = "testlib"
)
