package report

import (
	"fmt"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

const (
	// shownItems and shownLines bound what a terminal shows where index.html has it all.
	shownItems = 30
	shownLines = 60
	// namedFiles is how many of an item's files are named.
	namedFiles = 3
)

// subject says whom or what an item is about.
func subject(item result.Attention) string {
	if item.Case != "" {
		return item.Problem + ", case " + item.Case
	}
	files := item.File
	if item.Files != nil {
		files = firstNames(item.Files)
	}
	return strings.TrimSuffix(strings.TrimPrefix(item.Student+": "+files, ": "), ": ")
}

func firstNames(names []string) string {
	if len(names) <= namedFiles {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:namedFiles], ", "), len(names)-namedFiles)
}

// attention prints the items, and then one block that would settle them all.
func (t *Terminal) attention(g *result.Grading) {
	items := g.Class.Attention
	if len(items) == 0 {
		return
	}
	hasPage := !isDryRun(g) && g.Shard == ""
	t.prose(bold, "Needs attention")
	for i, item := range items {
		if hasPage && i == shownItems {
			t.prose(yellow, "There are %d more in index.html", len(items)-shownItems)
			break
		}
		t.prose(yellow, "%s", text.SafeLine(subject(item)+": "+item.Reason))
		if item.Dispute != nil {
			t.keyDispute(*item.Dispute)
		}
	}
	t.line("")
	block := result.SettlingBlock(items)
	if block == nil {
		return
	}
	if hasPage && len(block) > shownLines {
		t.prose(bold, "index.html has the lines that would settle these, for the assignment file")
		return
	}
	t.prose(bold, "To settle these, add this to the assignment file, and fill in any capitals:")
	for _, line := range block {
		t.line(text.SafeLine(line)) // It is not wrapped, so that it can be copied.
	}
	t.line("")
}

func inputTitle(d result.KeyDispute) string {
	if d.Shrunk {
		return "The smallest input found on which they differ:"
	}
	return "The input:"
}

func (t *Terminal) keyDispute(d result.KeyDispute) {
	if d.Input != "" {
		t.prose(plain, "%s", inputTitle(d))
		t.quoteInput(d.Input)
	}
	from := ""
	if d.FromLine != 0 {
		from = fmt.Sprint(", from line ", d.FromLine)
	}
	t.quoteAnswer("The key says"+from+":", orNothing(d.KeyAnswer, d.ClassAnswer))
	t.quoteAnswer("The class says"+from+":", orNothing(d.ClassAnswer, d.KeyAnswer))
}

// orNothing spells out that one of two answers has ended where the other goes on.
func orNothing(answer, other string) string {
	if strings.TrimSpace(answer) == "" && other != "" {
		return "(nothing more)"
	}
	return answer
}

// A fileGroup is the files of one student that share a decision and its reason.
type fileGroup struct {
	result.FileDecision
	Paths []string
}

func groupFiles(files []result.FileDecision) (groups []*fileGroup) {
	byDecision := map[result.FileDecision]*fileGroup{}
	for _, file := range files {
		shared := file
		shared.Path = ""
		if byDecision[shared] == nil {
			byDecision[shared] = &fileGroup{FileDecision: shared}
			groups = append(groups, byDecision[shared])
		}
		byDecision[shared].Paths = append(byDecision[shared].Paths, file.Path)
	}
	return groups
}

// otherFiles accounts for the files that are not graded, by their reasons.
func (t *Terminal) otherFiles(files []result.FileDecision) {
	var reasons []result.FileDecision
	paths := map[result.FileDecision][]string{}
	for _, file := range files {
		reason := result.FileDecision{Decision: file.Decision, Reason: file.Reason}
		if file.Decision == result.FileGraded {
			continue
		}
		if paths[reason] == nil {
			reasons = append(reasons, reason)
		}
		paths[reason] = append(paths[reason], file.Path)
	}
	for _, reason := range reasons {
		lead := "Ignored"
		if reason.Decision == result.FileInDoubt {
			lead = "For attention"
		}
		t.prose(bold, "%s, since %s:", lead, text.SafeLine(reason.Reason))
		for _, path := range paths[reason] {
			t.line("  " + text.SafeLine(path))
		}
		t.line("")
	}
}

// spellSteps tells how a final score came about. It is zero if that is simply the judged score.
func spellSteps(g result.Graded) (told message.Message) {
	if len(g.Steps) == 1 && g.Steps[0].Kind == result.StepJudged {
		return told
	}
	for _, step := range g.Steps {
		score, reason := message.New("no_score"), message.Message(step.Reason)
		if step.Score != nil {
			score = message.Plain(points(*step.Score))
		}
		switch step.Kind {
		case result.StepJudged:
			told = told.And(message.New("step_judged", score))
		case result.StepPenalty:
			told = told.And(message.New("step_penalty", reason, fmt.Sprintf("%.4g", 100*step.Share), score))
		case result.StepFloor:
			told = told.And(message.New("step_floor", score))
		case result.StepHeld:
			told = told.And(message.New("held"))
		case result.StepOverride:
			told = told.And(message.New("step_override", reason, score))
		}
	}
	return told
}
