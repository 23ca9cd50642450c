package result

import (
	"time"

	"gavel/internal/base/message"
)

// Missing is the status of a problem for which a student handed in nothing.
const Missing Status = "missing"

// Graded is one student's result for one problem, as results.json holds it.
type Graded struct {
	Student string `json:"student"`
	Name    string `json:"name,omitempty"`
	Result
	// FinalScore is the score after the last of Steps. It is nil if there is none.
	FinalScore *Points `json:"final_score"`
	Steps      []Step  `json:"steps,omitempty"`
	Penalty    Points  `json:"penalty"`
	// FreeDays is the same in all of a student's results.
	FreeDays FreeDays `json:"free_days,omitzero"`
	// EarlierScores are the better ones that the judge once gave. They count if a regrade may not lower a score.
	EarlierScores []EarlierScore `json:"earlier_scores,omitempty"`
	// Voided holds the assignment's patterns for the cases that do not count.
	Voided []string `json:"voided,omitempty"`
	// Remark says why the final score is not simply the score.
	Remark string `json:"remark,omitempty"`
	// Overridden says that the staff set the final score.
	Overridden bool       `json:"overridden,omitempty"`
	Submitted  *time.Time `json:"submitted,omitempty"`
	// Commit is the one that was graded, for work from a repository.
	Commit string `json:"commit,omitempty"`
	// SourceHash names the submission's files, and CasesHash the set in Class.CaseSets that it was judged on.
	SourceHash string `json:"source_sha256,omitempty"`
	CasesHash  string `json:"cases_sha256,omitempty"`
	// Files names the work that a person's decision about this result holds for.
	Files WorkFiles `json:"work,omitzero"`
	// TextHash names the source without its files' names and its blanks, and TextLength counts what is left.
	TextHash   string `json:"text_sha256,omitempty"`
	TextLength int    `json:"text_length,omitempty"`
	// EncodingNote says how a file of the source that is not Unicode was read.
	message.EncodingNote
	// FailedTest is the first unit test that it fails. It is set by grade --explain, as Explanation is for other cases.
	FailedTest  string       `json:"failed_test,omitempty"`
	Explanation *Explanation `json:"explanation,omitempty"`
}

// FreeDays accounts for a student's allowance of late days.
type FreeDays struct {
	// Allowed is for the whole term, and Used for this assignment.
	Allowed int `json:"allowed"`
	Used    int `json:"used"`
	Left    int `json:"left"`
}

// CaseHashes names one test case by its content.
type CaseHashes struct {
	Name   string `json:"name"`
	Input  string `json:"input_sha256"`
	Output string `json:"output_sha256"`
}

// Class is the grades of a class.
type Class struct {
	Course string `json:"course"`
	// Assignment is the assignment's name, if it has one.
	Assignment string                  `json:"assignment,omitempty"`
	Gavel      string                  `json:"gavel"`
	Problems   []string                `json:"problems"`
	CaseSets   map[string][]CaseHashes `json:"case_sets"`
	// Voided lists the cases that were left out, each with its reason.
	Voided []string `json:"voided,omitempty"`
	// Deadline is the last instant that is on time.
	Deadline  *time.Time  `json:"deadline,omitempty"`
	Attention []Attention `json:"attention"`
	// Changes lists all that differs from the last grading in the same folder.
	Changes []Change `json:"changes"`
	// Files has an entry for every file that was handed in.
	Files []FileDecision `json:"files"`
	// Warnings say what the staff should know and need not settle, such as how the machines that judged differ.
	Warnings []string `json:"warnings,omitempty"`
	// Mistakes is set by grade --explain.
	Mistakes []Mistake `json:"mistakes,omitempty"`
	// Marks has an entry for each student and item of the Rubric.
	Rubric   []RubricItem `json:"rubric,omitempty"`
	Marks    []Mark       `json:"marks"`
	Comments []Comment    `json:"comments,omitempty"`
	// Results holds each student's results together, one for each problem, in their order.
	Results []Graded `json:"results,omitempty"`
}

// Row is one student's results.
type Row []Graded

// Rows lists the class by student.
func (c *Class) Rows() (rows []Row) {
	for i := 0; i < len(c.Results); i += len(c.Problems) {
		rows = append(rows, c.Results[i:i+len(c.Problems)])
	}
	return rows
}

// Grading is what one run of grade or merge did.
type Grading struct {
	Class   *Class
	Sandbox string
	// Sources describes each download in a line.
	Sources []string
	// Matches is set by a dry run.
	Matches []Match
	// Appeals is set where one student was judged afresh.
	Appeals []Appeal
	// Sheets holds the results of a class of one.
	Sheets []Sheet
	// Out is the reports' folder.
	Out string
	// Gradebook is the name of the filled-in export there, if there is one.
	Gradebook string
	// LMS is the system that the work came through, in lower case, or "".
	LMS string
	// CanPublish says that some source takes grades or feedback.
	CanPublish bool
	// BlankSheets lists the sheets of marks that this run started.
	BlankSheets []string
	// History is the folder that the earlier reports went to, if there were any.
	History string
	// Shard, if set, is the share that was graded, as I/N.
	Shard string
}

// Match says which files count for one student and problem.
type Match struct {
	Student string   `json:"student"`
	Name    string   `json:"name,omitempty"`
	Problem string   `json:"problem"`
	Files   []string `json:"files"`
}

// Appeal is a stored result beside a fresh one.
type Appeal struct {
	Stored Graded
	Fresh  Graded
}
