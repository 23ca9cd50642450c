package report

import (
	"cmp"
	"io"

	"gavel/internal/result"
	"gavel/internal/text"
)

// HardeningJSON writes what harden found.
func HardeningJSON(w io.Writer, course string, r *result.Hardening) error {
	return writeJSON(w, struct {
		header
		*result.Hardening
	}{header{schema, course}, r})
}

// Hardening prints how strong a problem's cases are, and what would make them stronger.
func (t *Terminal) Hardening(course string, r *result.Hardening) {
	t.prose(bold, "Problem %s, with %s", r.Problem, text.Count(r.Stored, "case"))
	t.prose(faint, "Course: %s", course)
	t.line("")
	var rows [][]cell
	mutants := 0
	for _, row := range []struct {
		fate  result.Fate
		title string
	}{
		{result.FateCaught, "caught by the cases"}, {result.FateProved, "passed them, and proved wrong"}, {result.FateDisputed, "passed them, and disputed"},
		{result.FateAlike, "not told from the reference"}, {result.FateUnbuilt, "did not compile"},
	} {
		changed, others := r.Count(true, row.fate), r.Count(false, row.fate)
		if mutants += changed; changed+others > 0 || row.fate != result.FateDisputed {
			rows = append(rows, []cell{{text: row.title}, textCell("%d", changed), textCell("%d", others)})
		}
	}
	t.table([]column{{title: "Programs"}, {title: "Mutants", number: true}, {title: "Solutions and submissions", number: true}}, rows)
	if mutants < r.Changes {
		t.prose(faint, "These are %d of %d possible mutants; --mutants takes more.", mutants, r.Changes)
	}
	t.survivors(r)
	for _, c := range r.Disputes {
		t.line("")
		t.prose(yellow, "The reference solver may be the wrong one: %d of %s agree against it on this input:", c.Against, text.Count(c.Voters, "other accepted program"))
		t.quoteInput(c.Input)
		t.quoteAnswer("The reference solver says:", c.Expected)
		t.quoteAnswer("They say:", c.Rival)
	}
	for _, c := range r.Cases {
		t.line("")
		t.prose(bold, "%s (%s) stops %s:", cmp.Or(c.Name, "A case"), sizeWords(c.Size, c.Unit), text.Count(c.Stops, "program"))
		t.quoteInput(c.Input)
		t.quoteAnswer("Expected:", c.Expected)
	}
	t.line("")
	for _, note := range r.Notes {
		t.prose(yellow, "%s", note)
	}
	switch {
	case len(r.Written) > 0:
		t.prose(green, "Wrote %s", text.List(r.Written))
	case len(r.Cases) > 0:
		t.prose(red, "%s would close the gap; add them with --write", text.Count(len(r.Cases), "case"))
	case len(r.Disputes) == 0:
		t.prose(green, "No wrong program was found that the cases accept")
	}
}

func (t *Terminal) survivors(r *result.Hardening) {
	var rows [][]cell
	for _, p := range r.Programs {
		change, outcome := "", cell{p.Case, red}
		if p.Change != nil {
			change = p.Change.String()
		}
		switch {
		case p.Fate == result.FateDisputed:
			outcome = cell{"disputed", yellow}
		case p.Fate == result.FateAlike && (p.Origin == result.OriginMutant || p.Origin == result.OriginRejected):
			outcome = cell{"not told apart", faint}
		case p.Fate != result.FateProved:
			continue
		}
		rows = append(rows, []cell{{text: p.Name}, {text: change}, outcome})
	}
	if rows != nil {
		t.line("")
		t.table([]column{{title: "Passes every case", most: 24, path: true}, {title: "Change", most: 34}, {title: "Stopped by", most: 16, path: true}}, rows)
	}
}
