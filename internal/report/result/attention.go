package result

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/fault"
)

// Attention is something that a person must look at.
type Attention struct {
	Student string `json:"student,omitempty"`
	// File is the first file that it is about. If there are several, Files lists them.
	File  string   `json:"file,omitempty"`
	Files []string `json:"files,omitempty"`
	// Problem is set for an item about one problem, and Case for one about a case.
	Problem string `json:"problem,omitempty"`
	Case    string `json:"case,omitempty"`
	// Cases lists all the cases of a dispute, of which Case is the one shown.
	Cases  []string `json:"cases,omitempty"`
	Reason string   `json:"reason"`
	// Dispute is set for a case whose expected output the class puts in doubt.
	Dispute *KeyDispute `json:"dispute,omitempty"`
	// Excerpt is the start of File, if that is text and no program holds it.
	Excerpt string `json:"excerpt,omitempty"`
	Settlement
	// Holds lists the student's problems that have no score because of it. Their overrides settle it too.
	Holds []string `json:"-"`
	// About names the question, where a review lets a held score count. A review of another question does not.
	About string `json:"-"`
	// Others lists the further students whom it is about.
	Others []string `json:"-"`
	// Parts has the items that were joined into this one, if any were.
	Parts []Attention `json:"-"`
	// Lapsed has the lines of the staff that Reason names as no longer standing.
	Lapsed []fault.Position `json:"-"`
}

// KeyDispute shows an input on which a class and the answer key disagree.
type KeyDispute struct {
	Input string `json:"input"`
	// Shrunk says that Input is a smaller one than the case's, on which they disagree too.
	Shrunk      bool   `json:"shrunk,omitempty"`
	KeyAnswer   string `json:"key_answer"`
	ClassAnswer string `json:"class_answer"`
	// FromLine, if not 0, is the line at which both answers are shown from. They agree above it.
	FromLine int `json:"from_line,omitempty"`
	// Students gave that answer.
	Students []string `json:"students"`
}

// A Settlement is what would settle an item: lines to go under Key in the assignment file.
// Its words in capitals are for a person to fill in.
type Settlement struct {
	Key    string `json:"key"`
	Settle string `json:"settle"`
}

// The words that stand for what a person must fill in.
const (
	ReasonWord  = "REASON"
	StudentWord = "STUDENT"
	ProblemWord = "PROBLEM"
	ScoreWord   = "SCORE"
	FileWord    = "FILE"
	TimeWord    = "TIME"
	// DisputeKey stands for void or confirmed.
	DisputeKey = "VOID_OR_CONFIRMED"
)

// The keys of the assignment file under which a line speaks of one student's work on one problem.
const (
	OverridesKey = "overrides"
	ReviewedKey  = "reviewed"
	AllowedKey   = "allowed"
	HandedInKey  = "handed_in"
)

// AboutReading is the question whether the held verdicts are of the wrong files.
const AboutReading = "reading"

// SettleReview proposes to answer the question of an item that holds a score back.
func SettleReview(item Attention, problem string, work SourceVersion) Settlement {
	entry := listEntry(field("student", item.Student), field("problem", problem), field("about", item.About),
		field("reason", ReasonWord), field("work", string(work)))
	return Settlement{Key: ReviewedKey, Settle: entry}
}

// A FileLine is a line to propose under files. It has one of Student, Problem and Ignore.
type FileLine struct {
	File    string
	Student string
	Problem string
	Ignore  bool
	// As is the name to read the file under, or "".
	As   string
	Work SourceVersion
	// NeedsReason keeps the line from being pasted unread, where it has no other word in capitals.
	NeedsReason bool
}

// Settlement spells the line.
func (l FileLine) Settlement() Settlement {
	fields := []string{field("file", l.File)}
	add := func(isSet bool, key, value string) {
		if isSet {
			fields = append(fields, field(key, value))
		}
	}
	add(l.Student != "", "student", l.Student)
	add(l.Problem != "", "problem", l.Problem)
	add(l.Ignore, "ignore", "true")
	add(l.As != "", "as", l.As)
	add(l.NeedsReason, "reason", ReasonWord)
	add(l.Work != "", "work", string(l.Work))
	return Settlement{Key: "files", Settle: listEntry(fields...)}
}

// SettleIgnore proposes to ignore all files with some pattern.
func SettleIgnore(pattern string) Settlement {
	return Settlement{Key: "ignore", Settle: "- " + strconv.Quote(pattern)}
}

// SettleAlias proposes to give an id in a download its student number.
func SettleAlias(id string) Settlement {
	return Settlement{Key: "aliases", Settle: strconv.Quote(id) + ": " + StudentWord}
}

// SettleGroup proposes to list a group's members, of whom one is known.
func SettleGroup(group, member string) Settlement {
	return Settlement{Key: "groups", Settle: strconv.Quote(group) + ": [" + scalar(member) + ", " + StudentWord + "]"}
}

// SettleWork proposes a line about one version of a student's work, under a key such as OverridesKey.
func SettleWork(key, student, problem string, work SourceVersion) Settlement {
	fields := []string{field("student", student), field("problem", problem)}
	switch key {
	case OverridesKey:
		fields = append(fields, field("score", ScoreWord), field("reason", ReasonWord))
	case HandedInKey:
		fields = append(fields, field("time", TimeWord))
	default:
		fields = append(fields, field("reason", ReasonWord))
	}
	return Settlement{Key: key, Settle: listEntry(append(fields, field("work", string(work)))...)}
}

// Ask is an item about a result, which a line under key settles.
func (g Graded) Ask(key, reason string) Attention {
	return Attention{
		Student:    g.Student,
		File:       g.Submission,
		Problem:    g.Problem,
		Reason:     reason,
		Settlement: SettleWork(key, g.Student, g.Problem, g.Version()),
	}
}

// SettleDropped proposes to say that a student has left the class.
func SettleDropped(student string) Settlement {
	return Settlement{Key: "dropped", Settle: listEntry(field("student", student), field("reason", ReasonWord))}
}

// SettleMarks proposes to say that a student's marks and comments hold for a new source too.
func SettleMarks(student string, source SourceVersion) Settlement {
	entry := listEntry(field("student", student), field("source", string(source)), field("reason", ReasonWord))
	return Settlement{Key: "marks_stand", Settle: entry}
}

// SettleDispute proposes to leave a case out, or to say that its expected output is right.
func SettleDispute(problem, caseName string) Settlement {
	entry := listEntry(field("problem", problem), field("case", caseName), field("reason", ReasonWord))
	return Settlement{Key: DisputeKey, Settle: entry}
}

// With adds the lines of another settlement under the same key.
func (s Settlement) With(other Settlement) Settlement {
	if s.Key == "" {
		return other
	}
	if !slices.Contains(strings.Split(s.Settle, "\n"), other.Settle) {
		s.Settle += "\n" + other.Settle
	}
	return s
}

var (
	plainWord = regexp.MustCompile(`^[A-Za-z0-9]+$`)
	yamlNull  = regexp.MustCompile(`^(?i:null)$`)
)

// scalar spells a value in YAML.
func scalar(value string) string {
	if plainWord.MatchString(value) && !yamlNull.MatchString(value) {
		return value
	}
	return strconv.Quote(value)
}

func field(key, value string) string { return key + ": " + scalar(value) }

func listEntry(fields ...string) string { return "- {" + strings.Join(fields, ", ") + "}" }

// SettlingBlock is the YAML that would settle all the items, with each key and each line once.
func SettlingBlock(items []Attention) (lines []string) {
	var keys []string
	linesUnder := map[string][]string{}
	given := map[Settlement]bool{}
	for _, item := range items {
		if item.Settle == "" {
			continue
		}
		if linesUnder[item.Key] == nil {
			keys = append(keys, item.Key)
		}
		for line := range strings.SplitSeq(item.Settle, "\n") {
			if single := (Settlement{Key: item.Key, Settle: line}); !given[single] {
				given[single] = true
				linesUnder[item.Key] = append(linesUnder[item.Key], "  "+line)
			}
		}
	}
	for _, key := range keys {
		lines = append(lines, key+":")
		lines = append(lines, linesUnder[key]...)
	}
	return lines
}

// Decision is what became of a file that was handed in.
type Decision string

// The decisions.
const (
	FileGraded  Decision = "graded"
	FileIgnored Decision = "ignored"
	FileInDoubt Decision = "attention"
)

// FileDecision accounts for one file that was handed in.
type FileDecision struct {
	Path string `json:"path"`
	// Source is the download that holds it.
	Source   string   `json:"source"`
	Student  string   `json:"student"`
	Problem  string   `json:"problem"`
	Decision Decision `json:"decision"`
	Reason   string   `json:"reason"`
}
