package icpc

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/exchange/transfer"
)

var iniTimeLimit = regexp.MustCompile(`(?m)^\s*timelimit\s*=\s*["']?([\d.]+)`)

func (d reader) readLimits(p *problem) error {
	l := p.Limits
	d.Manifest.MemoryLimit = fmt.Sprint(cmp.Or(l.Memory, 2048), "MB")
	if l.Memory == 0 {
		d.Note("the package gives no memory limit; it is the format's typical 2048MB")
	}
	own := d.Course.Limits
	if l.Output > 0 && unit.Bytes(l.Output)*unit.MiB != own.Output {
		d.Note("its output limit is %d MiB, and the course's is %s; set limits.output in gavel.yaml to match",
			l.Output, own.Output)
	}
	if l.Code > 0 && unit.Bytes(l.Code)*unit.KiB != own.SourceSize {
		d.Note("its limit on source code is %d KiB, and the course's is %s; "+
			"set limits.source_size in gavel.yaml to match", l.Code, own.SourceSize)
	}
	stated := d.statedTimeLimit(p)
	if stated == "" {
		d.DeriveLimit = p.deriveTimeLimit
		d.BoundByRejected = !p.isLegacy()
		return nil
	}
	limit, err := unit.ParseDuration(stated)
	if err != nil {
		return err
	}
	d.Manifest.TimeLimit = transfer.Seconds(limit)
	return nil
}

// statedTimeLimit is the time limit from the first of three places that gives one, or "".
func (d reader) statedTimeLimit(p *problem) string {
	if p.Limits.TimeLimit > 0 {
		return fmt.Sprint(p.Limits.TimeLimit)
	}
	settings, _ := d.ReadText(domjudgeSettings)
	if m := iniTimeLimit.FindStringSubmatch(settings); m != nil {
		return m[1]
	}
	stated, _ := d.ReadText(timeLimitFile)
	return stated
}

// deriveTimeLimit is the format's rule: a multiple of the slowest run, rounded up to whole steps of seconds.
func (p *problem) deriveTimeLimit(slowest time.Duration) time.Duration {
	factor := cmp.Or(p.Limits.TimeMultiplier, 5)
	step := 1.0
	if !p.isLegacy() {
		factor = cmp.Or(p.Limits.TimeMultipliers.Accepted, 2)
		step = cmp.Or(p.Limits.TimeResolution, 1)
	}
	steps := max(1, math.Ceil(slowest.Seconds()*factor/step))
	return time.Duration(math.Round(steps*step*1000)) * time.Millisecond
}
