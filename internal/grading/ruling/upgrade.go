package ruling

import (
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// This file has the rules for what older formats hold. Only it and grade/upgrade.go know of them.

// UpgradeResult gives a result of format version 1 the steps and the floor that it has only as a remark.
func UpgradeResult(g result.Graded) result.Graded {
	hasPenalty := g.Penalty > 0 && g.Score != nil
	hasFloor := g.Remark == "kept, since a regrade may not lower it" && g.FinalScore != nil && g.MaxScore > 0
	isOverridden := g.Overridden && g.FinalScore != nil
	if g.Steps != nil || !hasPenalty && !hasFloor && !isOverridden {
		return g
	}
	var a Adjustments
	if isOverridden {
		a.Override = &Decision{Score: *g.FinalScore, Reason: strings.TrimPrefix(g.Remark, "set by the staff: ")}
	}
	if hasPenalty {
		a.Penalty = Penalty{Share: float64(g.Penalty / *g.Score), Remark: message.Plain(g.Remark)}
	}
	if a.HasFloor = hasFloor; hasFloor {
		floor := result.EarlierScore{SourceHash: g.SourceHash, Share: float64(*g.FinalScore / g.MaxScore), AfterPenalty: true}
		g.EarlierScores = append(g.EarlierScores, floor)
	}
	return Chain(g, a)
}

// upgradeVersion finds the files that a sheet of marks in format version 1 was made on, if version is from such a sheet.
// They are those of the report that first showed these programs.
func (m Marking) upgradeVersion(
	version result.SourceVersion, results result.Row, problem string,
) (seen []result.Fingerprint, isOld bool) {
	work := results.Only(problem)
	if version != programVersion(work) {
		return nil, false
	}
	shown := m.Earlier.Results.Only(problem)
	if version != programVersion(shown) || len(shown) == 0 {
		shown = work
	}
	return m.Ledger.Seen("", shownIn(shown), results[0].Student, problem, version), true
}

// programVersion is how sheets of marks in format version 1 name work: by its programs alone.
func programVersion(results result.Row) result.SourceVersion {
	var hashes []string
	for _, r := range results {
		if r.SourceHash != "" {
			hashes = append(hashes, r.SourceHash)
		}
	}
	if hashes == nil {
		return result.NoSource
	}
	slices.Sort(hashes)
	return result.SourceVersion("v" + content.Key(hashes)[:10])
}
