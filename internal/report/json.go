package report

import (
	"encoding/json"
	"io"

	"gavel/internal/result"
)

// schema numbers the form of every JSON document. Adding a field does not change it.
const schema = 1

type header struct {
	Schema int    `json:"schema"`
	Course string `json:"course"`
}

func writeJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// ResultsJSON writes the results of run.
func ResultsJSON(w io.Writer, course string, results []result.Result) error {
	return writeJSON(w, struct {
		header
		Results []result.Result `json:"results"`
	}{header{schema, course}, results})
}

// ChecksJSON writes the reports of gen or verify.
func ChecksJSON(w io.Writer, course string, level string, reports []*result.CheckReport) error {
	return writeJSON(w, struct {
		header
		Sandbox  string                `json:"sandbox"`
		Problems []*result.CheckReport `json:"problems"`
	}{header{schema, course}, level, reports})
}

// ProblemsJSON writes what list or show prints.
func ProblemsJSON(w io.Writer, course string, problems []result.Problem) error {
	return writeJSON(w, struct {
		header
		Problems []result.Problem `json:"problems"`
	}{header{schema, course}, problems})
}

// ExchangeJSON writes what import or export did.
func ExchangeJSON(w io.Writer, course string, summaries []*result.ExchangeSummary) error {
	return writeJSON(w, struct {
		header
		Problems []*result.ExchangeSummary `json:"problems"`
	}{header{schema, course}, summaries})
}

// DoctorJSON writes the state of the machine.
func DoctorJSON(w io.Writer, course string, r *result.Diagnosis) error {
	return writeJSON(w, struct {
		header
		*result.Diagnosis
	}{header{schema, course}, r})
}

func newHeader(course string) header { return header{Schema: schema, Course: course} }
