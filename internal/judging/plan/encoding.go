package plan

import (
	"gavel/internal/report/result"
)

// CaseNotes says how the files that are not Unicode were read, for the first failed case that has any.
// A course's files are mostly saved alike, so more would only repeat it.
func (p *Plan) CaseNotes(results []result.Result) []string {
	failed := map[string]bool{}
	for _, r := range results {
		for _, c := range r.Cases {
			failed[c.Name] = failed[c.Name] || c.Verdict.Rejects()
		}
	}
	var notes []string
	for _, c := range p.chosen {
		if !failed[c.Name] {
			continue
		}
		for _, file := range []string{c.Input, c.Output} {
			if note := p.problem.CaseFolder().EncodingNote(file); note != "" {
				notes = append(notes, p.problem.Course.Show(file)+": "+note)
			}
		}
		if notes != nil {
			break
		}
	}
	return notes
}
