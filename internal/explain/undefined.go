package explain

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/base/unit"
	"gavel/internal/judging/crash"
	"gavel/internal/judging/engine"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// mostFindings bounds the causes from one tool. The later ones mostly follow from the first.
const mostFindings = 3

// filledBuilds are two sanitized builds that differ only in what unset variables hold. Either may be nil.
type filledBuilds struct{ zeroed, patterned *engine.BuiltJob }

// filledBuilds makes the builds for examining a run with some verdict.
func (x examiner) filledBuilds(ctx context.Context, verdict result.Verdict) (builds filledBuilds) {
	var stack unit.Bytes
	if overLimit(verdict) {
		stack = x.job.Limits.Memory
	}
	var building sync.WaitGroup
	building.Go(func() { builds.zeroed, _ = x.sanitized(ctx, lang.ZeroFill, stack) })
	building.Go(func() { builds.patterned, _ = x.sanitized(ctx, lang.PatternFill, stack) })
	building.Wait()
	return builds
}

// undefinedBehaviour examines the usual run of C or C++ on an input. passed holds inputs on which an overflow is harmless.
func (x examiner) undefinedBehaviour(
	ctx context.Context, builds filledBuilds, on example, usual engine.Trial, passed []example,
) []result.Cause {
	zeroed := try(ctx, builds.zeroed, on)
	patterned := try(ctx, builds.patterned, on)
	asides := causesOf(pick.Filter(crash.Findings(x.source(), zeroed.Stderr), isEmptyArray), result.CauseUndefined)
	for i := range asides {
		asides[i].Aside = true
	}
	return append(x.harmfulBehaviour(ctx, builds, on, usual, zeroed, patterned, passed), asides...)
}

// isEmptyArray reports an array of length 0. That changes no result, and a use of its elements is a finding of its own.
func isEmptyArray(f crash.Finding) bool { return strings.HasSuffix(f.Report, "non-positive value 0") }

// harmfulBehaviour finds what bears on the result, from the usual run and those of the two filled builds.
func (x examiner) harmfulBehaviour(
	ctx context.Context, builds filledBuilds, on example, usual, zeroed, patterned engine.Trial, passed []example,
) []result.Cause {
	found, ofOneFill := x.sharedFindings(zeroed, patterned)
	found = slices.DeleteFunc(found, isEmptyArray)
	found = x.withoutHarmless(ctx, builds.zeroed, found, passed)
	if usual.Verdict == result.TimeLimit && zeroed.Verdict != result.Accepted {
		// Sooner or later any loop without end overflows, which is then its effect and not its cause.
		found = slices.DeleteFunc(found, func(f crash.Finding) bool {
			return f.Fault == crash.Overflow || f.Fault == crash.OtherFault
		})
	}
	causes := causesOf(found[:min(len(found), mostFindings)], result.CauseUndefined)
	for i, c := range causes {
		if c.Kind == result.CauseUndefined && ownDoing.MatchString(c.Evidence) {
			causes[i].Kind = result.CauseCrash
		}
	}
	if len(causes) > 0 {
		return x.blameUnset(ctx, causes)
	}
	// An unset value is a cause only if it bears on the result, which then changes with the build.
	if !differs(usual, zeroed, on) && !differs(usual, patterned, on) {
		return nil
	}
	if causes := x.unsetValues(ctx, on); causes != nil {
		return causes
	}
	// Without valgrind's word the fills can still prove it, unless the program goes by chance.
	bothRan := zeroed.Verdict != result.Skipped && !overLimit(zeroed.Verdict)
	if !bothRan || !differs(zeroed, patterned, on) || !isSteady(ctx, builds.zeroed, zeroed, on) {
		return nil
	}
	if len(ofOneFill) > 0 {
		return []result.Cause{causeAt(ofOneFill[0].Place, result.CauseUninitialised, message.New("uses_unset_value"))}
	}
	return []result.Cause{causeAt(crash.Place{}, result.CauseUninitialised, message.New("depends_on_unset_local"))}
}

// isSteady reports whether a build does the same again and again.
func isSteady(ctx context.Context, built *engine.BuiltJob, first engine.Trial, on example) bool {
	for range retries {
		if differs(first, try(ctx, built, on), on) {
			return false
		}
	}
	return true
}

// sharedFindings parts what both fills lead to from what only one does. That, such as a division by zero, is the fill's doing.
func (x examiner) sharedFindings(zeroed, patterned engine.Trial) (shared, ofOneFill []crash.Finding) {
	others := crash.Findings(x.source(), patterned.Stderr)
	for _, f := range crash.Findings(x.source(), zeroed.Stderr) {
		at := slices.IndexFunc(others, func(other crash.Finding) bool { return other.Place == f.Place && other.Words == f.Words })
		if at < 0 {
			ofOneFill = append(ofOneFill, f)
			continue
		}
		shared = append(shared, f)
		others = slices.Delete(others, at, at+1)
	}
	// If both runs have one, either may have come of a fault that the other was stopped before.
	if len(ofOneFill) > 0 && len(others) > 0 {
		return shared, nil
	}
	return shared, append(ofOneFill, others...)
}

// ownDoing matches the report of an exception or an assertion, which is no undefined behaviour.
var ownDoing = regexp.MustCompile("^terminate called|Assertion `")

// differs reports whether another build's run has another result than the usual one, and not just for being slower.
func differs(usual, other engine.Trial, on example) bool {
	if other.Verdict == result.Skipped || overLimit(other.Verdict) && !on.isSmall() {
		return false
	}
	return usual.Verdict != other.Verdict || usual.Verdict == result.WrongAnswer && usual.Answer != other.Answer
}

// withoutHarmless drops the overflows that also happen where the answer is right, as in a hash.
func (x examiner) withoutHarmless(
	ctx context.Context, sanitized *engine.BuiltJob, found []crash.Finding, passed []example,
) []crash.Finding {
	isOverflow := func(f crash.Finding) bool { return f.Fault == crash.Overflow }
	for _, on := range passed {
		if !slices.ContainsFunc(found, isOverflow) {
			break
		}
		for _, harmless := range crash.Findings(x.source(), try(ctx, sanitized, on).Stderr) {
			found = slices.DeleteFunc(found, func(f crash.Finding) bool { return isOverflow(f) && f.Place == harmless.Place })
		}
	}
	return found
}

// blameUnset replaces a cause on whose line a variable is certainly unset. The sanitizer has only seen what follows from that.
func (x examiner) blameUnset(ctx context.Context, causes []result.Cause) []result.Cause {
	if !slices.ContainsFunc(causes, func(c result.Cause) bool { return c.Kind != result.CauseOverflow }) {
		return causes
	}
	warnings := x.warnings(ctx)
	for _, w := range warnings {
		if cause, found := missingAddress(w); found && w.File == causes[0].File && w.Line == causes[0].Line {
			return []result.Cause{cause}
		}
	}
	for _, w := range warnings {
		for i, c := range causes {
			if w.Certain && w.File == c.File && w.Line == c.Line {
				causes[i] = unsetCause(w.Place, w.Variable)
			}
		}
	}
	return causes
}

func unsetCause(place crash.Place, variable string) result.Cause {
	return causeAt(place, result.CauseUninitialised, message.New("unset_variable", variable))
}

// unsetValues says why a result changes with the build. valgrind shows that an unset value was used, and the compiler names it.
func (x examiner) unsetValues(ctx context.Context, on example) (causes []result.Cause) {
	warnings := x.warnings(ctx)
	for _, w := range warnings {
		if cause, found := missingAddress(w); found {
			return []result.Cause{cause}
		}
	}
	uses, ran := x.memoryErrors(ctx, on)
	uses = slices.DeleteFunc(uses, func(e result.MemoryError) bool { return e.Kind != result.Uninitialised })
	// A function's driver is the first to use what the function only hands on.
	isInAnswer := x.job.Program.Function != nil && len(uses) > 0
	uses = slices.DeleteFunc(uses, func(e result.MemoryError) bool { return e.File == "" })
	var doubted []crash.Warning
	for _, w := range warnings {
		isKnown := slices.ContainsFunc(doubted, func(other crash.Warning) bool { return other.Variable == w.Variable })
		if w.Variable == "" || isKnown {
			continue
		}
		doubted = append(doubted, w)
		if w.Certain && (len(uses) > 0 || !ran) && len(causes) < mostFindings {
			causes = append(causes, unsetCause(w.Place, w.Variable))
		}
	}
	if causes == nil {
		causes = conversionCauses(warnings, grossMismatch)
	}
	if causes == nil && len(uses) == 0 && isInAnswer {
		return []result.Cause{causeAt(crash.Place{}, result.CauseUninitialised, message.New("answer_holds_unset_value"))}
	}
	if causes != nil || len(uses) == 0 {
		return causes
	}
	// A compiler doubts many a variable that is set, so one of several is not named.
	use := placeOf(uses[0])
	if len(doubted) == 1 && mentions(use.Code, doubted[0].Variable) {
		// valgrind sees the use only where it decides something, which may be long after a sum has taken the value in.
		return []result.Cause{unsetCause(cmp.Or(doubted[0].Declared, use), doubted[0].Variable)}
	}
	return []result.Cause{causeAt(use, result.CauseUninitialised, message.Message(uses[0].Text))}
}

func mentions(code, variable string) bool {
	return regexp.MustCompile(`\b` + variable + `\b`).MatchString(code)
}

// These match warnings of conversions: one that garbles any value, and one that keeps 32 bits of 64.
var (
	grossMismatch = regexp.MustCompile(`type .[\w ]*(int|long)., but.* type .(float|double)|` +
		`type .double., but.* type .[\w ]*(int|long)|type .[\w ]+ ?\*., but.* type .[\w ]+.$|` +
		`type .(int|float) ?\*., but.* type .(double|long[\w ]*) ?\*`)
	narrowing = regexp.MustCompile(`type .(unsigned )?int., but.*\blong\b`)
)

func conversionCauses(warnings []crash.Warning, pattern *regexp.Regexp) (causes []result.Cause) {
	for _, w := range warnings {
		if w.Variable == "" && pattern.MatchString(w.Text) && len(causes) < mostFindings {
			causes = append(causes, causeAt(w.Place, result.CauseUndefined, message.Plain(w.Text)))
		}
	}
	return causes
}

var wholeNumber = regexp.MustCompile(`-?[\d.]+`)

// wrappedAround finds an answer whose first wrong number is the right one, cut to 32 or 64 bits. It needs no sanitizer.
func (x examiner) wrappedAround(ctx context.Context, on example, failed engine.Trial) []result.Cause {
	bits := bitsKept(string(on.expected), failed.Answer)
	if failed.Verdict != result.WrongAnswer || bits == 0 {
		return nil
	}
	if bits == 64 {
		return []result.Cause{causeAt(crash.Place{}, result.CauseOverflow, message.New("cut_to_64_bits"))}
	}
	var place crash.Place
	if x.source().Language.HasUndefinedBehaviour() {
		if narrowed := conversionCauses(x.warnings(ctx), narrowing); len(narrowed) == 1 {
			place = crash.Place{File: narrowed[0].File, Line: narrowed[0].Line, Code: narrowed[0].Code}
		}
	}
	return []result.Cause{causeAt(place, result.CauseOverflow, message.New("cut_to_32_bits"))}
}

// bitsKept is 32 or 64 if the first wrong number is the right one cut to so many bits, and else 0.
func bitsKept(expected, actual string) int {
	want := wholeNumber.FindAllString(expected, -1)
	got := wholeNumber.FindAllString(actual, -1)
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return bitsKeptOf(strings.TrimSuffix(want[i], "."), strings.TrimSuffix(got[i], "."))
		}
	}
	return 0
}

func bitsKeptOf(want, got string) int {
	right, isWhole := new(big.Int).SetString(want, 10)
	given, err := strconv.ParseInt(got, 10, 64)
	// A wrong program prints 0 or -1 for many other reasons.
	if !isWhole || err != nil || -1 <= given && given <= 1 || right.Cmp(big.NewInt(given)) == 0 {
		return 0
	}
	low := int64(new(big.Int).And(right, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	switch {
	case given == low:
		return 64
	case given == int64(int32(low)):
		return 32
	default:
		return 0
	}
}
