package transfer

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/judging/compare"
	"gavel/internal/report/result"
)

// manifest is the part of a problem.yaml that an import writes.
type manifest struct {
	Title       string                 `yaml:"title,omitempty"`
	Source      string                 `yaml:"source,omitempty"`
	TimeLimit   string                 `yaml:"time_limit,omitempty"`
	MemoryLimit string                 `yaml:"memory_limit,omitempty"`
	Allowances  map[string]Allowance   `yaml:"allowances,omitempty"`
	Languages   []string               `yaml:"languages,omitempty,flow"`
	Include     map[string]string      `yaml:"include,omitempty"`
	Processes   bool                   `yaml:"processes,omitempty"`
	Verbatim    bool                   `yaml:"verbatim,omitempty"`
	Compare     *Comparison            `yaml:"compare,omitempty,flow"`
	Checker     *Referee               `yaml:"checker,omitempty,flow"`
	Interactor  *Referee               `yaml:"interactor,omitempty,flow"`
	Passes      int                    `yaml:"passes,omitempty"`
	IO          *NamedFiles            `yaml:"io,omitempty,flow"`
	ExitStatus  string                 `yaml:"exit_status,omitempty"`
	Validators  []string               `yaml:"validator,omitempty"`
	StressTests bool                   `yaml:"stress_tests,omitempty"`
	Tests       []TestEntry            `yaml:"tests,omitempty"`
	Points      *result.Points         `yaml:"points,omitempty"`
	Scoring     course.ScoringKind     `yaml:"scoring,omitempty"`
	Groups      []Group                `yaml:"groups,omitempty"`
	Deductions  map[string]string      `yaml:"deductions,omitempty"`
	Expect      map[string]Expectation `yaml:"expect,omitempty"`
}

// NamedFiles is the manifest's io.
type NamedFiles struct {
	Input  string `yaml:"input,omitempty"`
	Output string `yaml:"output,omitempty"`
}

// TestEntry is an entry of tests.
type TestEntry struct {
	Name  string  `yaml:"name"`
	Count int     `yaml:"count,omitempty"`
	Run   string  `yaml:"run,omitempty"`
	Stdin *string `yaml:"stdin,omitempty"`
}

// A MaxScore is a number, or the word for each case's own points.
type MaxScore struct {
	Number   float64
	IsPoints bool
}

// IsZero leaves an unset score out of the manifest.
func (s MaxScore) IsZero() bool { return s == MaxScore{} }

// MarshalYAML writes the number or the word.
func (s MaxScore) MarshalYAML() (any, error) {
	if s.IsPoints {
		return "points", nil
	}
	return s.Number, nil
}

// Allowance is an entry of allowances.
type Allowance struct {
	Time   string `yaml:"time,omitempty"`
	Memory string `yaml:"memory,omitempty"`
}

// Comparison is the manifest's compare.
type Comparison struct {
	Mode       string   `yaml:"mode"`
	IgnoreCase bool     `yaml:"ignore_case,omitempty"`
	Absolute   *float64 `yaml:"absolute,omitempty"`
	Relative   *float64 `yaml:"relative,omitempty"`
}

// Referee is a checker or an interactor.
type Referee struct {
	Run        string             `yaml:"run"`
	Convention compare.Convention `yaml:"convention"`
	MaxScore   MaxScore           `yaml:"max_score,omitempty"`
	SelfCheck  *bool              `yaml:"self_check,omitempty"`
}

// Group is an entry of groups.
type Group struct {
	Name       string             `yaml:"name"`
	Points     float64            `yaml:"points"`
	Cases      []string           `yaml:"cases,flow"`
	Scoring    course.ScoringKind `yaml:"scoring,omitempty"`
	Depends    []string           `yaml:"depends,omitempty,flow"`
	Validators []string           `yaml:"validator,omitempty"`
}

// Expectation is an entry of expect.
type Expectation struct {
	Verdicts []result.Verdict `yaml:"verdict,omitempty,flow"`
	Score    *result.Points   `yaml:"score,omitempty"`
}

// EncodeYAML writes a value as a manifest is written.
func EncodeYAML(v any) content.Source {
	return func(w io.Writer) error {
		encoder := yaml.NewEncoder(w)
		encoder.SetIndent(2)
		return cmp.Or(encoder.Encode(v), encoder.Close())
	}
}

// Seconds spells a time as a manifest does.
func Seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) + "s" }

// CommandLine joins words so that a manifest splits them again as they were.
func CommandLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsAny(word, " \t\"'\\#") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
