package ruling

import (
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// shortProgram is the length, without blanks, below which two students may write the same by chance.
const shortProgram = 80

// IdenticalSources lists the programs that several students handed in apart, among one problem's results.
func IdenticalSources(results []*result.Graded, reviewed Decisions) (items []result.Attention) {
	var hashes []string
	copies := map[string][]*result.Graded{}
	for _, r := range results {
		if r.TextLength < shortProgram {
			continue
		}
		if copies[r.TextHash] == nil {
			hashes = append(hashes, r.TextHash)
		}
		copies[r.TextHash] = append(copies[r.TextHash], r)
	}
	for _, hash := range hashes {
		if item, found := identicalItem(copies[hash], reviewed); found {
			items = append(items, item)
		}
	}
	return items
}

func identicalItem(copies []*result.Graded, reviewed Decisions) (item result.Attention, found bool) {
	first := copies[0]
	item = result.Attention{Student: first.Student, File: first.Submission, Problem: first.Problem}
	var students, lines []string
	// The members of a group have the one upload.
	isListed := map[string]bool{}
	for _, r := range copies {
		students = append(students, r.Student)
		if !isListed[r.Submission] {
			isListed[r.Submission] = true
			item.Files = append(item.Files, r.Submission)
		}
		if _, seen := reviewed.For(r.Student, r.Problem); !seen {
			lines = append(lines, result.SettleWork(result.ReviewedKey, r.Student, r.Problem, r.Version()).Settle)
			item.Others = append(item.Others, r.Student)
		}
	}
	item.Reason = "the same source, but for blanks, came from " + text.List(students) + "; each is scored as usual"
	item.Settlement = result.Settlement{Key: result.ReviewedKey, Settle: strings.Join(lines, "\n")}
	return item, len(item.Files) > 1 && lines != nil
}

// PassesOnlySamples reports whether a program passes some sample, and fails every secret case that it ran on.
func PassesOnlySamples(r result.Result) bool {
	passesSample, failsSecret := false, false
	for _, c := range r.Ordinary().Cases {
		if !c.Public && c.Verdict == result.Accepted {
			return false
		}
		passesSample = passesSample || c.Verdict == result.Accepted
		failsSecret = failsSecret || !c.Public && c.Verdict.Rejects()
	}
	return passesSample && failsSecret
}

// HardCoded looks for a program that passes only samples, and has their output in its text.
// telling has the output of each sample that no secret case shares, by the sample's name.
func HardCoded(r result.Graded, source string, telling map[string]string) (result.Attention, bool) {
	if !PassesOnlySamples(r.Result) {
		return result.Attention{}, false
	}
	var held []string
	for _, c := range r.Cases {
		output, isTelling := telling[c.Name]
		if !isTelling || c.Verdict != result.Accepted {
			continue
		}
		if !holdsLiteral(source, output) {
			return result.Attention{}, false // It has worked this one out.
		}
		held = append(held, c.Name)
	}
	reason := "it passes only samples, and has the output of " + text.List(held) + " in its text; it is scored as usual"
	return r.Ask(result.ReviewedKey, reason), held != nil
}

// holdsLiteral reports whether each line of an output stands in a source.
func holdsLiteral(source, output string) bool {
	source = strings.ReplaceAll(source, `\n`, " ")
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return lines[0] != "" && !slices.ContainsFunc(lines, func(line string) bool {
		return !literalPattern(line).MatchString(source)
	})
}

func literalPattern(line string) *regexp.Regexp {
	words := strings.Fields(strings.NewReplacer(",", " ", "[", " ", "]", " ", `"`, " ").Replace(text.Valid(line)))
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	spelt := strings.Join(words, `[\s,\[\]{}"']+`)
	// Every program has short numbers in it, so one counts only where it is all that is printed or returned.
	const short = 2
	if len(spelt) <= short {
		return regexp.MustCompile(`(?m)(print\w*|puts|log|write|echo|<<|return)!?[\s("']*` + spelt + `[\s"']*([);<]|$)`)
	}
	return regexp.MustCompile(`(^|[^\pL\pN_.])` + spelt + `($|[^\pL\pN_.])`)
}
