package intake

import (
	"strconv"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/grading/ruling"
	"gavel/internal/report/result"
)

// Ask adds an item about one student. The problems in its Holds have no final score until a line settles it.
// key is where that line goes: result.OverridesKey to give a score, or result.ReviewedKey to accept the judged one,
// for which the item says what it is About.
func (o *Outcome) Ask(item result.Attention, key string) {
	item.Settlement = o.Students[item.Student].settleWork(key, item)
	o.Attention = append(o.Attention, item)
}

// settleWork proposes a line for each problem that an item holds.
func (s *Student) settleWork(key string, item result.Attention) (lines result.Settlement) {
	for _, problem := range item.Holds {
		work := result.VersionOf(s.FilesFor(problem).All())
		if key == result.ReviewedKey {
			lines = lines.With(result.SettleReview(item, problem, work))
		} else {
			lines = lines.With(result.SettleWork(key, item.Student, problem, work))
		}
	}
	return lines
}

// A proposal is what would settle a question about a file. The zero proposal is to set the scores that it holds.
type proposal struct {
	// line goes under files, unless pattern is set, which goes under ignore.
	line    result.FileLine
	pattern string
	// choices lists the files that may stand for result.FileWord.
	choices []string
}

func toIgnore(p *studentFile) proposal {
	return proposal{line: result.FileLine{File: p.Path, Ignore: true}}
}

func toChoose(problem string, among []*studentFile) proposal {
	chosen := proposal{line: result.FileLine{File: result.FileWord, Problem: problem}}
	for _, p := range among {
		chosen.choices = append(chosen.choices, strconv.Quote(p.Path))
	}
	return chosen
}

// choice spells a proposal that has choices. work names all of them.
func (p proposal) choice(work result.SourceVersion) result.Settlement {
	p.line.Work = work
	settlement := p.line.Settlement()
	settlement.Settle += "  # one of " + text.List(p.choices)
	return settlement
}

// A question is something that a person must decide about a file.
type question struct {
	about    *studentFile
	reason   string
	proposal proposal
	// holds lists the problems that have no score until then.
	holds []string
}

func (d *studentSorter) ask(p *studentFile, reason string, proposed proposal, holds ...string) {
	d.questions = append(d.questions, question{about: p, reason: reason, proposal: proposed, holds: holds})
}

// propose makes the items of the sorted files. Each line names the work that it is about.
func (d *studentSorter) propose(student *Student) (items []result.Attention) {
	for _, q := range d.questions {
		item := result.Attention{Student: d.student, File: q.about.Path, Reason: q.reason, Holds: q.holds}
		item.Settlement = q.proposal.settlement(item, student, d.ledger, q.about)
		items = append(items, item)
	}
	return items
}

func (p proposal) settlement(item result.Attention, student *Student, ledger ruling.Ledger, about *studentFile) result.Settlement {
	switch {
	case p.pattern != "":
		return result.SettleIgnore(p.pattern)
	case p.line.File == "":
		return student.settleWork(result.OverridesKey, item)
	case p.choices != nil:
		return p.choice(ledger.Record(student.FilesFor(p.line.Problem).All()))
	default:
		// Ignoring it would let a score count, or a problem be missing.
		p.line.NeedsReason = p.line.Ignore && len(item.Holds) > 0
		p.line.Work = ledger.Record(fingerprints([]*upload{about.upload}))
		return p.line.Settlement()
	}
}

// groupAttention makes one item of those that have the same student and reason.
func groupAttention(items []result.Attention) (grouped []result.Attention) {
	type subject struct{ student, reason, key string }
	var subjects []subject
	alike := map[subject][]result.Attention{}
	for _, item := range items {
		about := subject{student: item.Student, reason: item.Reason, key: item.Key}
		if alike[about] == nil {
			subjects = append(subjects, about)
		}
		alike[about] = append(alike[about], item)
	}
	for _, about := range subjects {
		grouped = append(grouped, joinItems(alike[about]))
	}
	return grouped
}

func joinItems(items []result.Attention) result.Attention {
	joined := items[0]
	if len(items) == 1 {
		return joined
	}
	joined.Holds = nil
	joined.Parts = items
	var lines []string
	hasLine := map[string]bool{}
	for _, item := range items {
		joined.Files = append(joined.Files, item.File)
		joined.Holds = append(joined.Holds, item.Holds...)
		if !hasLine[item.Settle] {
			hasLine[item.Settle] = true
			lines = append(lines, item.Settle)
		}
	}
	joined.Settle = strings.Join(lines, "\n")
	return joined
}
