package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"gavel/internal/report/result"
)

// ClassJSON writes results.json, a result on each line, so that a large class needs little memory.
func ClassJSON(w io.Writer, class *result.Class) error {
	head := struct {
		Schema int `json:"schema"`
		result.Class
	}{Schema: schema, Class: *class}
	head.Results = nil
	start, err := json.Marshal(head)
	if err != nil {
		return err
	}
	// The object stays open, for the results.
	start = bytes.TrimSuffix(start, []byte("}"))
	if _, err := fmt.Fprintf(w, "%s,\"results\":[\n", start); err != nil {
		return err
	}
	for i := range class.Results {
		line, err := json.Marshal(&class.Results[i])
		if err != nil {
			return err
		}
		separator := ","
		if i == len(class.Results)-1 {
			separator = ""
		}
		if _, err := fmt.Fprintf(w, "%s%s\n", line, separator); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, "]}\n")
	return err
}

// MatchesJSON writes what a dry run found.
func MatchesJSON(w io.Writer, g *result.Grading) error {
	return writeJSON(w, struct {
		header
		Matches   []result.Match        `json:"matches"`
		Files     []result.FileDecision `json:"files"`
		Attention []result.Attention    `json:"attention"`
		Deadline  *time.Time            `json:"deadline,omitempty"`
		Warnings  []string              `json:"warnings,omitempty"`
	}{
		header:    newHeader(g.Class.Course),
		Matches:   g.Matches,
		Files:     g.Class.Files,
		Attention: g.Class.Attention,
		Deadline:  g.Class.Deadline,
		Warnings:  g.Class.Warnings,
	})
}
