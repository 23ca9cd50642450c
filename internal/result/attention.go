package result

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Attention is something that a person must look at.
type Attention struct {
	Student string `json:"student,omitempty"`
	File    string `json:"file,omitempty"`
	Reason  string `json:"reason"`
	Settlement
}

// A Settlement is a line that would settle an item, under Key in the assignment file.
// Its words in capitals are for a person to fill in.
type Settlement struct {
	Key    string `json:"key"`
	Settle string `json:"settle"`
}

// ReasonWord stands for the reason in a line that gavel proposes.
const ReasonWord = "REASON"

// SettleFile proposes a rule that gives a file a value for a key: its student, its problem, or ignore.
func SettleFile(path, key, value string) Settlement {
	return Settlement{Key: "files", Settle: listEntry(field("file", path), field(key, value))}
}

// SettleAlias proposes to give an id in a download its student number.
func SettleAlias(id string) Settlement {
	return Settlement{Key: "aliases", Settle: fmt.Sprintf("%q: STUDENT", id)}
}

// SettleOverride proposes to set a final score.
func SettleOverride(student, problem, score string) Settlement {
	entry := listEntry(
		field("student", student), field("problem", problem), field("score", score), field("reason", ReasonWord))
	return Settlement{Key: "overrides", Settle: entry}
}

// SettleAllowed proposes to let a use of something forbidden pass.
func SettleAllowed(student, problem string) Settlement {
	entry := listEntry(field("student", student), field("problem", problem), field("reason", ReasonWord))
	return Settlement{Key: "allowed", Settle: entry}
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9]*$`)

// field spells a key and its value in YAML.
func field(key, value string) string {
	if !plainWord.MatchString(value) {
		value = strconv.Quote(value)
	}
	return key + ": " + value
}

func listEntry(fields ...string) string { return "- {" + strings.Join(fields, ", ") + "}" }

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
	Path     string   `json:"path"`
	Student  string   `json:"student"`
	Problem  string   `json:"problem"`
	Decision Decision `json:"decision"`
	Reason   string   `json:"reason"`
}
