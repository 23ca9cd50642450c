package ruling

import "gavel/internal/result"

// KeepHigher gives a result its earlier final score back, if a regrade would lower that.
func KeepHigher(now, before result.Graded) result.Graded {
	if !now.Overridden && isSameWork(now, before) && isLower(now.FinalScore, before.FinalScore) {
		now.FinalScore = before.FinalScore
		now.Remark = "kept, since a regrade may not lower it"
	}
	return now
}

// isSameWork reports whether two results are of one program, and on one scale.
func isSameWork(a, b result.Graded) bool {
	return a.SourceHash == b.SourceHash && a.MaxScore == b.MaxScore
}

// isLower takes no score for lower than any.
func isLower(a, b *result.Points) bool {
	return b != nil && (a == nil || *a < *b)
}

// Changed reports whether two results differ in their final scores.
func Changed(a, b result.Graded) bool {
	return isLower(a.FinalScore, b.FinalScore) || isLower(b.FinalScore, a.FinalScore)
}
