package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/judging/crash"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const (
	// fewestSamples is how many it takes to say where the time goes.
	fewestSamples = 20
	// namedShare is the share of the samples from which a line or a way to read or print is named.
	namedShare = 0.15
)

// A profile is the samples of one run.
type profile []crash.Sample

// profile runs the submission for a time, with its language's profiler. It is nil if that gives too few samples.
func (x examiner) profile(ctx context.Context, on example, limit time.Duration) profile {
	source, ok := x.source().Profiled()
	if !ok {
		return nil
	}
	job := x.job
	job.Program.Source = source
	job.Limits.CPU = limit
	job.MachineSpeed = 0
	job.Limits.Memory *= 2
	built, err := x.engine.BuildJob(ctx, new(content.Store), job)
	if err != nil {
		return nil
	}
	trial := tryWithin(ctx, built, limit, on)
	samples := crash.ReadProfile(source, trial.Stderr)
	// A run that crashed may have done so because of the profiler.
	if len(samples) < fewestSamples || trial.Verdict == result.RuntimeError {
		return nil
	}
	return samples
}

// slowLines says where the time goes on an input that takes more than the limit.
func (x examiner) slowLines(ctx context.Context, on example, limit time.Duration) []result.Cause {
	// If half of so long a run goes to reading and printing, they alone are too slow, whatever would have come after.
	p := x.profile(ctx, on, max(2*limit, time.Second))
	slow := p.where(func(s crash.Sample) bool { return s.Slow != nil })
	// With little to read or print, the fault is a loop that does so again and again.
	hasMuchData := len(on.input)+len(on.expected) > 10*smallSize
	if 2*len(slow) <= len(p) || !hasMuchData {
		// The run is mostly cut short, so its start, which reads the input, would weigh too much.
		return p[len(p)/2:].hotLines("slow_line")
	}
	var causes []result.Cause
	for _, way := range commonOnes(slow, len(p), func(s crash.Sample) *lang.SlowIO { return s.Slow }) {
		in := slow.where(func(s crash.Sample) bool { return s.Slow == way })
		words := message.New("slow_io", p.percent(len(in)), message.New(way.Activity), message.New(way.Remedy))
		causes = append(causes, causeAt(commonOnes(in, 0, placeOfSample)[0], result.CauseSlowIO, words))
	}
	return causes
}

// endlessLines says where a program is that does not end on a tiny input.
func (x examiner) endlessLines(ctx context.Context, on example) []result.Cause {
	return x.profile(ctx, on, time.Second).hotLines("endless_line")
}

// hotLines names the lines with most samples, in a message that takes the percentage.
func (p profile) hotLines(code string) (causes []result.Cause) {
	placed := p.where(func(s crash.Sample) bool { return s.File != "" })
	for _, place := range commonOnes(placed, len(p), placeOfSample) {
		count := len(p.where(func(s crash.Sample) bool { return s.Place == place }))
		causes = append(causes, causeAt(place, result.CauseSlowLine, message.New(code, p.percent(count))))
	}
	return causes
}

func placeOfSample(s crash.Sample) crash.Place { return s.Place }

func (p profile) where(keep func(crash.Sample) bool) profile {
	return slices.DeleteFunc(slices.Clone(p), func(s crash.Sample) bool { return !keep(s) })
}

// percent is a count's share of the samples, to the nearest 5%.
func (p profile) percent(count int) int { return (40*count + len(p)) / (2 * len(p)) * 5 }

// commonOnes lists the few keys that have a share of total worth naming, the commonest first.
func commonOnes[K comparable](p profile, total int, key func(crash.Sample) K) []K {
	counts := map[K]int{}
	for _, s := range p {
		counts[key(s)]++
	}
	maps.DeleteFunc(counts, func(_ K, count int) bool { return float64(count) < namedShare*float64(total) })
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b K) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
	return keys[:min(len(keys), mostFindings)]
}
