package exchange

import (
	"bytes"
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
	Title       string               `yaml:"title,omitempty"`
	Source      string               `yaml:"source,omitempty"`
	TimeLimit   string               `yaml:"time_limit,omitempty"`
	MemoryLimit string               `yaml:"memory_limit,omitempty"`
	Allowances  map[string]allowance `yaml:"allowances,omitempty"`
	Languages   []string             `yaml:"languages,omitempty,flow"`
	Include     map[string]string    `yaml:"include,omitempty"`
	Processes   bool                 `yaml:"processes,omitempty"`
	Verbatim    bool                 `yaml:"verbatim,omitempty"`
	Compare     *comparison          `yaml:"compare,omitempty,flow"`
	Checker     *referee             `yaml:"checker,omitempty,flow"`
	Interactor  *referee             `yaml:"interactor,omitempty,flow"`
	Passes      int                  `yaml:"passes,omitempty"`
	IO          *namedFiles          `yaml:"io,omitempty,flow"`
	ExitStatus  string               `yaml:"exit_status,omitempty"`
	Validators  []string             `yaml:"validator,omitempty"`
	StressTests bool                 `yaml:"stress_tests,omitempty"`
	Tests       []testEntry          `yaml:"tests,omitempty"`
	Points      *result.Points       `yaml:"points,omitempty"`
	Scoring     course.ScoringKind   `yaml:"scoring,omitempty"`
	Groups      []group              `yaml:"groups,omitempty"`
	Deductions  map[string]string    `yaml:"deductions,omitempty"`
	Expect      map[string]expected  `yaml:"expect,omitempty"`
}

type namedFiles struct {
	Input  string `yaml:"input,omitempty"`
	Output string `yaml:"output,omitempty"`
}

type testEntry struct {
	Name  string  `yaml:"name"`
	Count int     `yaml:"count,omitempty"`
	Run   string  `yaml:"run,omitempty"`
	Stdin *string `yaml:"stdin,omitempty"`
}

// A maxScore is a number, or the word for each case's own points.
type maxScore struct {
	number   float64
	isPoints bool
}

func (s maxScore) IsZero() bool { return s == maxScore{} }

func (s maxScore) MarshalYAML() (any, error) {
	if s.isPoints {
		return "points", nil
	}
	return s.number, nil
}

type allowance struct {
	Time   string `yaml:"time,omitempty"`
	Memory string `yaml:"memory,omitempty"`
}

type comparison struct {
	Mode       string   `yaml:"mode"`
	IgnoreCase bool     `yaml:"ignore_case,omitempty"`
	Absolute   *float64 `yaml:"absolute,omitempty"`
	Relative   *float64 `yaml:"relative,omitempty"`
}

type referee struct {
	Run        string             `yaml:"run"`
	Convention compare.Convention `yaml:"convention"`
	MaxScore   maxScore           `yaml:"max_score,omitempty"`
	SelfCheck  *bool              `yaml:"self_check,omitempty"`
}

type group struct {
	Name       string             `yaml:"name"`
	Points     float64            `yaml:"points"`
	Cases      []string           `yaml:"cases,flow"`
	Scoring    course.ScoringKind `yaml:"scoring,omitempty"`
	Depends    []string           `yaml:"depends,omitempty,flow"`
	Validators []string           `yaml:"validator,omitempty"`
}

type expected struct {
	Verdicts []result.Verdict `yaml:"verdict,omitempty,flow"`
	Score    *result.Points   `yaml:"score,omitempty"`
}

func encodeYAML(v any) content.Source {
	return func(w io.Writer) error {
		var out bytes.Buffer
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		if err := encoder.Encode(v); err != nil {
			return err
		}
		if err := encoder.Close(); err != nil {
			return err
		}
		_, err := out.WriteTo(w)
		return err
	}
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) + "s" }

// commandLine joins words so that a manifest splits them again as they were.
func commandLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsAny(word, " \t\"'\\#") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
