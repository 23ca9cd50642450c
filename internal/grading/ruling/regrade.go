package ruling

import (
	"slices"

	"gavel/internal/report/result"
)

// KeepEarlier gives a result all that the judge gave its program before, and with neverLower makes that its floor.
// No penalty or override is part of that, so taking one back undoes it.
func KeepEarlier(now, before result.Graded, neverLower bool) result.Graded {
	now.EarlierScores = nil
	for _, earlier := range scoresSoFar(before) {
		if stillHolds(earlier, now) && !isMatchedNow(earlier, now) {
			now.EarlierScores = addBest(now.EarlierScores, earlier)
		}
	}
	if now.EarlierScores == nil || !neverLower {
		return now
	}
	a := adjustmentsOf(now)
	a.HasFloor = true
	return Chain(now, a)
}

// isMatchedNow reports that an earlier score need not be kept, since today's is as good under the same conditions.
func isMatchedNow(earlier result.EarlierScore, now result.Graded) bool {
	isAlike := !earlier.AfterPenalty && slices.Equal(earlier.Voided, now.Voided)
	return isAlike && now.Score != nil && now.MaxScore > 0 && float64(*now.Score/now.MaxScore) >= earlier.Share
}

// scoresSoFar lists a result's earlier scores and its own.
func scoresSoFar(g result.Graded) []result.EarlierScore {
	scores := slices.Clone(g.EarlierScores)
	if g.MaxScore == 0 {
		return scores
	}
	if g.Score != nil {
		own := result.EarlierScore{SourceHash: g.SourceHash, Share: float64(*g.Score / g.MaxScore), Voided: g.Voided}
		scores = append(scores, own)
	}
	return scores
}

// stillHolds reports whether an earlier score is of the same program, with no case left out that counts now.
// Work that is held for attention may yet turn out to be that program.
func stillHolds(earlier result.EarlierScore, now result.Graded) bool {
	countsAgain := func(voided string) bool { return !slices.Contains(now.Voided, voided) }
	isSame := earlier.SourceHash == now.SourceHash || now.SourceHash == ""
	return isSame && !slices.ContainsFunc(earlier.Voided, countsAgain)
}

// addBest keeps only the best of the scores that hold under the same conditions.
func addBest(scores []result.EarlierScore, added result.EarlierScore) []result.EarlierScore {
	for i, other := range scores {
		isAlike := other.SourceHash == added.SourceHash && other.AfterPenalty == added.AfterPenalty
		if isAlike && slices.Equal(other.Voided, added.Voided) {
			scores[i].Share = max(other.Share, added.Share)
			return scores
		}
	}
	return append(scores, added)
}

// isLower takes no score for lower than any.
func isLower(a, b *result.Points) bool {
	return b != nil && (a == nil || *a < *b)
}
