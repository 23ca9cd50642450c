// Package kind says what a kind of problem is. Each kind is a package below this one, and kinds lists them all.
//
// A kind reads its own keys of a manifest, runs a submission on a case and judges the run. No other package asks
// which kind a problem has: it asks for one of its Traits.
package kind

import (
	"context"
	"io/fs"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course/casedata"
	"gavel/internal/course/document"
	"gavel/internal/course/submission"
	"gavel/internal/course/value"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/lang"
)

// A Kind is one problem's way of being run and judged. It is plain data: its JSON goes to workers, and into the key
// of each stored result.
type Kind interface {
	Traits() Traits
	// Run runs the submission once. The caller has the attempt checked if it is AC, and closes it.
	Run(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error)
}

// Traits are all that the rest of gavel knows of a kind. Whatever needs a trait that a kind leaves zero refuses it.
type Traits struct {
	// Style is the kind's name in list and show.
	Style string
	// Noun names such a problem in a refusal, like "an interactive problem".
	Noun string

	// Searchable says that any valid input can be judged, so that explain, harden and run --input may try new ones.
	Searchable bool
	// Records says that a run needs nothing but its input, so that a solver's run gives the expected output.
	Records bool
	// HasOutputs says that a case's .out file counts.
	HasOutputs bool
	// ShowsInput says that a report may show the input of a public case.
	ShowsInput bool
	// TakesArguments says that a case may have arguments and starting files.
	TakesArguments bool
	// OnStreams says that a submission is a whole program which uses only its standard input and output.
	OnStreams bool
	// Converses says that a referee talks with the submission while it runs.
	Converses bool
	// ListsTests says that the kind is a Lister: a case is a unit test, which gives its own account of a failure.
	ListsTests bool
	// Passes is the most times that a submission is run on one case. It is 0 for once.
	Passes int

	// Setup says where a program finds its input, and which of a case's files it is held to.
	Setup casedata.Setup
	// Signature, if not nil, is what a driver calls. An input is then its arguments, and no text.
	Signature *value.Signature
	// Referees are the problem's programs that judge a run.
	Referees map[runner.Role]*Referee
}

// A Definition is how a manifest comes to have a kind.
type Definition struct {
	// Name stands for the kind in a job's JSON, and Zero is a value of its type.
	Name string
	Zero Kind
	// Keys are those of a manifest that the kind uses. Any that only other kinds use are refused.
	// A student's repository gets all but the InputKeys, so no other may hold a secret.
	Keys []string
	// Defaults are the keys that Read also takes from the course's defaults.
	Defaults []string
	// Read returns nil if the manifest is of another kind.
	Read func(Manifest) (Kind, error)
}

// Keys that several kinds use, and that course reads for them.
var (
	// InputKeys say how inputs are made and validated.
	InputKeys = []string{"input", "require", "validator", "tests", "stress_tests"}
	// ProjectKeys give a whole program a build of its own.
	ProjectKeys = []string{"build", "run"}
	// AnswerKeys say how an answer is judged.
	AnswerKeys = []string{"checker", "compare"}
)

// Manifest is what a Definition reads.
type Manifest struct {
	Root, Defaults document.Node
	// FS is the course, and Dir the problem's folder in it.
	FS  fs.FS
	Dir string
	// Loader reads the problem's programs.
	Loader    submission.Loader
	Compare   compare.Rules
	Processes bool
	// IsExport says that gavel wrote the manifest for students. They cannot mend it, so a key without effect is let pass.
	IsExport bool
	// Referees holds the checker, if there is one.
	Referees map[runner.Role]*Referee
}

// A CaseChecker finds mistakes in a case's files, which must not wait to show until a student's run.
type CaseChecker interface {
	// CheckInput and CheckOutput may place an error at a line, by value.Place.
	CheckInput(input content.Source) error
	CheckOutput(input, output content.Source) error
}

// A CaseReader judges each case with some knowledge of all the cases.
type CaseReader interface {
	// WithCase is the kind for a problem that has this case too.
	WithCase(input, output content.Source) (Kind, error)
}

// A Batcher can judge several cases in one run. A case that it leaves out is run alone.
type Batcher interface {
	// Batch returns its attempts by the digests of their inputs.
	Batch(ctx context.Context, s *runner.Session, inputs []runner.File) map[content.Digest]*runner.Attempt
}

// A Lister is a kind whose cases are the staff's unit tests. gen lists those, and stores each as a case's input.
type Lister interface {
	Kind
	Listing() Listing
	// CaseNames names the case of each test.
	CaseNames(tests []program.Test) []string
	// Patterns spells a pattern that a person wrote for some tests as patterns for cases.
	Patterns(pattern string) []string
}

// Listing is what a manifest says of the staff's unit tests.
type Listing struct {
	Tests *lang.Suite
	// Dir is their folder in the course.
	Dir string
	// Samples holds patterns for the tests that are public.
	Samples []string
	// Languages are those that the tests can test.
	Languages lang.Set
	Position  fault.Position
}
