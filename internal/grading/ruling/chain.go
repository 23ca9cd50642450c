package ruling

import (
	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// Chain works out a result's final score from its judged one: the penalty, the floor, and then any override.
// The result is out of its problem's points already.
func Chain(g result.Graded, a Adjustments) result.Graded {
	g.Steps = nil
	g.FinalScore = nil
	g.Penalty = 0
	g.Overridden = a.Override != nil
	var remark message.Message
	add := func(step result.Step) {
		g.Steps = append(g.Steps, step)
		g.FinalScore = step.Score
	}
	if g.SourceHash != "" {
		add(result.Step{Kind: result.StepJudged, Score: g.Score})
	}
	if a.Penalty.Share > 0 {
		step := result.Step{Kind: result.StepPenalty, Share: a.Penalty.Share, Reason: message.Reason(a.Penalty.Remark)}
		if g.Score != nil {
			g.Penalty = a.Penalty.of(*g.Score)
			step.Score = new((*g.Score - g.Penalty).Rounded())
		}
		add(step)
		remark = a.Penalty.Remark
	}
	if floor := floorOf(g, a.Penalty); a.HasFloor && isLower(g.FinalScore, floor) {
		kept := message.New("floor_kept")
		add(result.Step{Kind: result.StepFloor, Score: floor, Reason: message.Reason(kept)})
		remark = remark.And(kept)
	}
	if a.Override != nil {
		add(result.Step{Kind: result.StepOverride, Score: new(a.Override.Score), Reason: message.Reason{English: a.Override.Reason}})
		remark = message.New("overridden", a.Override.Reason)
	} else if a.IsHeld {
		remark = message.New("held")
		add(result.Step{Kind: result.StepHeld, Reason: message.Reason(remark)})
	}
	g.Remark = remark.English
	return g
}

// hold takes a result's final score away, and any override with it.
func hold(g result.Graded) result.Graded {
	a := adjustmentsOf(g)
	a.Override = nil
	a.IsHeld = true
	if g.Status == result.Missing {
		g.Status = result.NotJudged
		g.Message = message.New("held")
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
			a.Penalty = Penalty{Share: step.Share, Remark: message.Message(step.Reason)}
		}
		if step.Kind == result.StepOverride {
			a.Override = &Decision{Score: *step.Score, Reason: step.Reason.English}
		}
		a.IsHeld = a.IsHeld || step.Kind == result.StepHeld
	}
	return a
}
