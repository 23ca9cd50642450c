package report

import (
	"encoding/json"
	"io"

	"gavel/internal/report/result"
)

// schema numbers the form of every JSON document. Adding a field does not change it.
const schema = 1

type header struct {
	Schema int    `json:"schema"`
	Course string `json:"course"`
}

func newHeader(course string) header { return header{Schema: schema, Course: course} }

func writeJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// ResultsJSON writes the results of run.
func ResultsJSON(w io.Writer, course string, results []result.Result, notStarted []string) error {
	return writeJSON(w, struct {
		header
		Results    []result.Result `json:"results"`
		NotStarted []string        `json:"not_started,omitempty"`
	}{header: newHeader(course), Results: results, NotStarted: notStarted})
}

// ChecksJSON writes the reports of gen or verify.
func ChecksJSON(w io.Writer, course, sandbox string, reports []*result.CheckReport) error {
	return writeJSON(w, struct {
		header
		Sandbox  string                `json:"sandbox"`
		Problems []*result.CheckReport `json:"problems"`
	}{header: newHeader(course), Sandbox: sandbox, Problems: reports})
}

// ProblemsJSON writes what list or show prints.
func ProblemsJSON(w io.Writer, course string, problems []result.Problem) error {
	return writeJSON(w, struct {
		header
		Problems []result.Problem `json:"problems"`
	}{header: newHeader(course), Problems: problems})
}

// ExchangeJSON writes what import or export did.
func ExchangeJSON(w io.Writer, course string, summaries []*result.ExchangeSummary) error {
	return writeJSON(w, struct {
		header
		Problems []*result.ExchangeSummary `json:"problems"`
	}{header: newHeader(course), Problems: summaries})
}

// DoctorJSON writes the state of the machine.
func DoctorJSON(w io.Writer, course string, d *result.Diagnosis) error {
	return writeJSON(w, struct {
		header
		*result.Diagnosis
	}{header: newHeader(course), Diagnosis: d})
}

// PublishingJSON writes what publish did, or would do.
func PublishingJSON(w io.Writer, p *result.Publishing) error {
	return writeJSON(w, struct {
		Schema int `json:"schema"`
		*result.Publishing
	}{Schema: schema, Publishing: p})
}
