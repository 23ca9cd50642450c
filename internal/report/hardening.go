package report

import (
	"cmp"
	"io"
	"strings"

	"gavel/internal/harden"
	"gavel/internal/text"
)

// HardeningJSON writes what harden found.
func HardeningJSON(w io.Writer, course string, r *harden.Report) error {
	return writeJSON(w, struct {
		header
		*harden.Report
	}{header{schema, course}, r})
}

// Hardening prints how strong a problem's cases are, and what would make them stronger.
func (t *Terminal) Hardening(course string, r *harden.Report) {
	t.prose(bold, "Problem %s, with %s", r.Problem, text.Count(r.Stored, "case"))
	t.prose(faint, "Course: %s", course)
	t.line("")
	var rows [][]cell
	mutants := 0
	for _, row := range []struct {
		fate  harden.Fate
		title string
	}{
		{harden.Caught, "caught by the cases"}, {harden.Proved, "passed them, and proved wrong"}, {harden.Disputed, "passed them, and disputed"},
		{harden.Alike, "not told from the reference"}, {harden.Unbuilt, "did not compile"},
	} {
		changed, others := r.Count(true, row.fate), r.Count(false, row.fate)
		if mutants += changed; changed+others > 0 || row.fate != harden.Disputed {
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
		t.quoteAll(c.Input, "The reference solver says:", c.Expected, "They say:", c.Rival)
	}
	for _, c := range r.Cases {
		t.line("")
		t.prose(bold, "%s (%s) stops %s:", cmp.Or(c.Name, "A case"), sizeWords(c.Size, c.Unit), text.Count(c.Stops, "program"))
		t.quoteAll(c.Input, "Expected:", c.Expected)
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

// quoteAll quotes a text, and then each further one below its title.
func (t *Terminal) quoteAll(first string, titled ...string) {
	t.quote(firstRows(strings.TrimSuffix(first, "\n"), 12))
	for i := 0; i < len(titled); i += 2 {
		if titled[i+1] != "" {
			t.prose(plain, "%s", titled[i])
			t.quote(firstLines(strings.TrimSuffix(titled[i+1], "\n"), 4))
		}
	}
}

func (t *Terminal) survivors(r *harden.Report) {
	var rows [][]cell
	for _, p := range r.Programs {
		change, outcome := "", cell{p.Case, red}
		if p.Change != nil {
			change = p.Change.String()
		}
		switch {
		case p.Fate == harden.Disputed:
			outcome = cell{"disputed", yellow}
		case p.Fate == harden.Alike && (p.Origin == harden.Mutant || p.Origin == harden.Rejected):
			outcome = cell{"not told apart", faint}
		case p.Fate != harden.Proved:
			continue
		}
		rows = append(rows, []cell{{text: p.Name}, {text: change}, outcome})
	}
	if rows != nil {
		t.line("")
		t.table([]column{{title: "Passes every case", most: 24, path: true}, {title: "Change", most: 34}, {title: "Stopped by", most: 16, path: true}}, rows)
	}
}
