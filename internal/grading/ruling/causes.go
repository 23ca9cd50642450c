package ruling

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gavel/internal/report/result"
)

// scoreCause names each step at which two results of one student and problem part.
func scoreCause(before, after result.Graded, isNewGavel bool) string {
	var causes []string
	add := func(applies bool, cause string) {
		if applies && cause != "" {
			causes = append(causes, cause)
		}
	}
	was, is := adjustmentsOf(before), adjustmentsOf(after)
	isSameProgram := before.SourceHash == after.SourceHash
	isSameWork := isSameProgram && (after.SourceHash != "" || before.Status == after.Status)
	add(!isSameWork, workCause(before, after))
	add(isSameWork && !sameShare(before, after), judgingCause(before, after, isNewGavel))
	add(before.MaxScore != after.MaxScore, fmt.Sprintf("it is worth %v, and was worth %v", after.MaxScore, before.MaxScore))
	add(was.Penalty.Share != is.Penalty.Share && after.SourceHash != "" && !is.IsHeld, penaltyCause(is.Penalty))
	add(hasFloor(after) && !after.Overridden, "an earlier score is its floor")
	add(hasFloor(before) && !hasFloor(after) && isSameProgram && !is.IsHeld, "its floor no longer counts")
	add(is.Override != nil, after.Remark)
	add(was.Override != nil && is.Override == nil && !is.IsHeld, "its override was taken back")
	add(is.IsHeld, "it needs attention")
	add(was.IsHeld && !is.IsHeld, "its item was settled")
	return cmp.Or(strings.Join(causes, "; "), after.Message.English)
}

func workCause(before, after result.Graded) string {
	isNewer := hasNewerWork(result.Row{after}, slices.Sorted(slices.Values(shownIn(result.Row{before}))))
	switch {
	case after.Status == result.Missing:
		return "no file counts for it any more"
	case after.SourceHash == "":
		return after.Message.English
	case isNewer && before.Status == result.Missing:
		return "work has come: " + after.Submission
	case isNewer:
		return "other work counts now: " + after.Submission
	default:
		return after.Submission + " is now read as its program"
	}
}

// sameShare reports whether the judge gave two results the same part of their points.
func sameShare(a, b result.Graded) bool {
	if a.Score == nil || b.Score == nil {
		return a.Score == b.Score
	}
	return math.Abs(float64(*a.Score*b.MaxScore-*b.Score*a.MaxScore)) < 0.005*float64(a.MaxScore+b.MaxScore)
}

// judgingCause says why the same program was judged otherwise.
func judgingCause(before, after result.Graded, isNewGavel bool) string {
	switch {
	case after.Verdict == result.JudgeError:
		return "it could not be judged"
	case before.Verdict == result.JudgeError:
		return "it could be judged this time"
	case !slices.Equal(before.Voided, after.Voided):
		return "other cases are void"
	case before.CasesHash != after.CasesHash:
		return "the cases have changed"
	case before.Limits != nil && after.Limits != nil &&
		(before.Limits.Stated() != after.Limits.Stated() || before.Limits.Memory != after.Limits.Memory):
		return "the limits have changed"
	case before.Toolchain != after.Toolchain:
		return "the toolchain has changed"
	case isNewGavel:
		return "another version of gavel judged it"
	case before.NearLimit || after.NearLimit:
		return "it runs near a limit"
	default:
		return "the problem's rules have changed, or the program does not always do the same"
	}
}

func penaltyCause(now Penalty) string {
	if now.Share == 0 {
		return "it has no penalty now"
	}
	return fmt.Sprintf("%s, with a penalty of %.4g%%", now.Remark, 100*now.Share)
}

func hasFloor(g result.Graded) bool {
	return slices.ContainsFunc(g.Steps, func(step result.Step) bool { return step.Kind == result.StepFloor })
}

// markCause takes the zero mark for an item that the rubric lacks.
func markCause(before, after result.Mark) string {
	if after.Item == "" {
		return "the rubric no longer has the item"
	}
	if before.Questioned {
		return "the question about the sheet is settled"
	}
	return sheetCause(before.Status() == result.Judged, after.Status() == result.Judged, before.Outdated, after.Outdated)
}

// sheetCause says why a mark or a comment differs. It counted before, counts now, or both.
func sheetCause(counted, counts, wasHeld, isHeld bool) string {
	switch {
	case counted && counts:
		return "it was changed in the sheet"
	case counts && wasHeld:
		return "it now stands for the newer work"
	case counts:
		return "it is new in the sheet"
	case isHeld:
		return "newer work has come, so it is held back"
	default:
		return "the sheets no longer have it as it was"
	}
}
