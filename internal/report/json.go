package report

import (
	"encoding/json"
	"io"

	"gavel/internal/author"
	"gavel/internal/doctor"
	"gavel/internal/exchange"
	"gavel/internal/result"
	"gavel/internal/sandbox"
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
func ChecksJSON(w io.Writer, course string, level sandbox.Level, reports []*author.Report) error {
	return writeJSON(w, struct {
		header
		Sandbox  sandbox.Level    `json:"sandbox"`
		Problems []*author.Report `json:"problems"`
	}{header{schema, course}, level, reports})
}

// ProblemsJSON writes what list or show prints.
func ProblemsJSON(w io.Writer, course string, problems []Problem) error {
	return writeJSON(w, struct {
		header
		Problems []Problem `json:"problems"`
	}{header{schema, course}, problems})
}

// ExchangeJSON writes what import or export did.
func ExchangeJSON(w io.Writer, course string, summaries []*exchange.Summary) error {
	return writeJSON(w, struct {
		header
		Problems []*exchange.Summary `json:"problems"`
	}{header{schema, course}, summaries})
}

// DoctorJSON writes the state of the machine.
func DoctorJSON(w io.Writer, course string, r *doctor.Report) error {
	return writeJSON(w, struct {
		header
		*doctor.Report
	}{header{schema, course}, r})
}
