package report

import (
	"cmp"
	"io"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// HardeningJSON writes what harden found.
func HardeningJSON(w io.Writer, course string, h *result.Hardening) error {
	return writeJSON(w, struct {
		header
		*result.Hardening
	}{header: newHeader(course), Hardening: h})
}

// Hardening prints how strong a problem's cases are, and what would make them stronger.
func (t *Terminal) Hardening(course string, h *result.Hardening) {
	t.prose(bold, "Problem %s, with %s", h.Problem, text.Count(h.Stored, "case"))
	t.prose(faint, "Course: %s", course)
	t.line("")
	t.fates(h)
	t.survivors(h.Programs)
	for _, c := range h.Disputes {
		t.dispute(c)
	}
	for _, c := range h.Cases {
		t.newCase(c)
	}
	t.line("")
	for _, note := range h.Notes {
		t.prose(yellow, "%s", note)
	}
	switch {
	case len(h.Written) > 0:
		t.prose(green, "Wrote %s", text.List(h.Written))
	case len(h.Cases) > 0:
		t.prose(red, "%s would close the gap; add them with --write", text.Count(len(h.Cases), "case"))
	case len(h.Disputes) == 0:
		t.prose(green, "No wrong program was found that the cases accept")
	}
}

var fateRows = []struct {
	fate  result.Fate
	title string
}{
	{fate: result.FateCaught, title: "caught by the cases"},
	{fate: result.FateProved, title: "passed them, and proved wrong"},
	{fate: result.FateDisputed, title: "passed them, and disputed"},
	{fate: result.FateAlike, title: "not told from the reference"},
	{fate: result.FateUnbuilt, title: "did not compile"},
}

// fates counts the programs by what became of them.
func (t *Terminal) fates(h *result.Hardening) {
	columns := []column{
		{title: "Programs"},
		{title: "Mutants", number: true},
		{title: "Solutions and submissions", number: true},
	}
	var rows [][]cell
	triedMutants := 0
	for _, row := range fateRows {
		mutants := h.Count(true, row.fate)
		others := h.Count(false, row.fate)
		triedMutants += mutants
		if row.fate == result.FateDisputed && mutants+others == 0 {
			continue
		}
		rows = append(rows, []cell{{text: row.title}, textCell("%d", mutants), textCell("%d", others)})
	}
	t.table(columns, rows)
	if triedMutants < h.Changes {
		t.prose(faint, "These are %d of %d possible mutants; --mutants takes more.", triedMutants, h.Changes)
	}
}

// survivors lists the programs that pass every case, and are or may be wrong.
func (t *Terminal) survivors(programs []*result.TriedProgram) {
	columns := []column{
		{title: "Passes every case", most: 24, path: true},
		{title: "Change", most: 34},
		{title: "Stopped by", most: 16, path: true},
	}
	var rows [][]cell
	for _, p := range programs {
		outcome, listed := survivorOutcome(p)
		if !listed {
			continue
		}
		change := ""
		if p.Change != nil {
			change = p.Change.String()
		}
		rows = append(rows, []cell{{text: p.Name}, {text: change}, outcome})
	}
	if rows != nil {
		t.line("")
		t.table(columns, rows)
	}
}

func survivorOutcome(p *result.TriedProgram) (outcome cell, listed bool) {
	meantToFail := p.Origin == result.OriginMutant || p.Origin == result.OriginRejected
	switch {
	case p.Fate == result.FateProved:
		return cell{text: p.Case, style: red}, true
	case p.Fate == result.FateDisputed:
		return cell{text: "disputed", style: yellow}, true
	case p.Fate == result.FateAlike && meantToFail:
		return cell{text: "not told apart", style: faint}, true
	}
	return cell{}, false
}

func (t *Terminal) dispute(c *result.NewCase) {
	t.line("")
	t.prose(yellow, "The reference solver may be the wrong one: %d of %s agree against it on this input:",
		c.Against, text.Count(c.Voters, "other accepted program"))
	t.quoteInput(c.Input)
	t.quoteAnswer("The reference solver says:", c.Expected)
	t.quoteAnswer("They say:", c.Rival)
}

func (t *Terminal) newCase(c *result.NewCase) {
	name := cmp.Or(c.Name, "A case")
	t.line("")
	t.prose(bold, "%s (%s) stops %s:", name, sizeWords(c.Size, c.Unit), text.Count(c.Stops, "program"))
	t.quoteInput(c.Input)
	t.quoteAnswer("Expected:", c.Expected)
}
