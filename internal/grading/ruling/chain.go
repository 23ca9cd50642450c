package ruling

import (
	"strings"

	"gavel/internal/report/result"
)

const (
	keptRemark     = "kept, since a regrade may not lower it"
	overriddenLead = "set by the staff: "
	heldRemark     = "held until the staff have looked at it"
)

// Chain works out a result's final score from its judged one: the penalty, the floor, and then any override.
// The result is out of its problem's points already.
func Chain(g result.Graded, a Adjustments) result.Graded {
	g.Steps = nil
	g.FinalScore = nil
	g.Penalty = 0
	g.Overridden = a.Override != nil
	var remarks []string
	add := func(step result.Step) {
		g.Steps = append(g.Steps, step)
		g.FinalScore = step.Score
	}
	if g.SourceHash != "" {
		add(result.Step{Kind: result.StepJudged, Score: g.Score})
	}
	if a.Penalty.Share > 0 {
		step := result.Step{Kind: result.StepPenalty, Share: a.Penalty.Share, Reason: a.Penalty.Remark}
		if g.Score != nil {
			g.Penalty = a.Penalty.of(*g.Score)
			step.Score = new((*g.Score - g.Penalty).Rounded())
		}
		add(step)
		remarks = append(remarks, a.Penalty.Remark)
	}
	if floor := floorOf(g, a.Penalty); a.HasFloor && isLower(g.FinalScore, floor) {
		add(result.Step{Kind: result.StepFloor, Score: floor, Reason: keptRemark})
		remarks = append(remarks, keptRemark)
	}
	if a.Override != nil {
		add(result.Step{Kind: result.StepOverride, Score: new(a.Override.Score), Reason: a.Override.Reason})
		remarks = []string{overriddenLead + a.Override.Reason}
	} else if a.IsHeld {
		add(result.Step{Kind: result.StepHeld, Reason: heldRemark})
		remarks = []string{heldRemark}
	}
	g.Remark = strings.Join(remarks, "; ")
	return g
}

// hold takes a result's final score away, and any override with it.
func hold(g result.Graded) result.Graded {
	a := adjustmentsOf(g)
	a.Override = nil
	a.IsHeld = true
	if g.Status == result.Missing {
		g.Status = result.NotJudged
		g.Message = heldRemark
	}
	return Chain(g, a)
}

// of is the points that the penalty takes off a score.
func (p Penalty) of(score result.Points) result.Points {
	return (score * result.Points(p.Share)).Rounded()
}

// floorOf is the best earlier score of the same program, less today's penalty. It is nil if there is none.
func floorOf(g result.Graded, penalty Penalty) (floor *result.Points) {
	for _, earlier := range g.EarlierScores {
		score := (g.MaxScore * result.Points(earlier.Share)).Rounded()
		if !earlier.AfterPenalty {
			score = (score - penalty.of(score)).Rounded()
		}
		if earlier.SourceHash == g.SourceHash && isLower(floor, &score) {
			floor = &score
		}
	}
	return floor
}

// adjustmentsOf reads back what Chain was given.
func adjustmentsOf(g result.Graded) (a Adjustments) {
	for _, step := range g.Steps {
		if step.Kind == result.StepPenalty {
			a.Penalty = Penalty{Share: step.Share, Remark: step.Reason}
		}
		a.IsHeld = a.IsHeld || step.Kind == result.StepHeld
	}
	if g.Overridden && g.FinalScore != nil {
		a.Override = &Decision{Score: *g.FinalScore, Reason: strings.TrimPrefix(g.Remark, overriddenLead)}
	}
	return a
}
