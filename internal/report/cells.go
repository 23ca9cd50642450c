package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/unit"
	"gavel/internal/report/result"
)

// nearMark flags a result near a limit, and cachedMark one that an earlier run gave.
const (
	nearMark   = "*"
	cachedMark = "~"
)

func verdictCell(v result.Verdict) cell { return cell{text: string(v), style: verdictStyle(v)} }

func markedVerdict(v result.Verdict, near bool) cell {
	c := verdictCell(v)
	if near {
		c.text += nearMark
	}
	return c
}

func timeCell(cpu *result.Millis) cell {
	if cpu == nil {
		return cell{text: "-", style: faint}
	}
	return textCell("%d ms", *cpu)
}

// markedTime shows whether the time was measured now.
func markedTime(cpu *result.Millis, cached bool) cell {
	if cached {
		return cell{text: cachedMark + timeCell(cpu).text, style: faint}
	}
	return timeCell(cpu)
}

func memoryCell(memory *result.KiB) cell {
	if memory == nil {
		return cell{text: "-", style: faint}
	}
	return textCell("%.1f MiB", float64(memory.Bytes())/float64(unit.MiB))
}

func points(p result.Points) string {
	return strconv.FormatFloat(hundredths(p), 'f', -1, 64)
}

// hundredths rounds points to two decimals.
func hundredths(p result.Points) float64 { return math.Round(float64(p)*100) / 100 }

func score(earned *result.Points, most result.Points) string {
	if earned == nil {
		return "-"
	}
	return points(*earned) + "/" + points(most)
}

func spellLimits(l result.Limits) message.Message {
	limits := message.New("limits", unit.Seconds(l.Stated().Duration()), (l.Memory - l.Overhead).Bytes())
	if l.Overhead > 0 {
		limits = message.New("limits_with_overhead", limits, l.Overhead.Bytes())
	}
	if l.Allowance {
		limits = message.New("limits_with_allowance", limits)
	}
	if l.SpeedFactor > 1 {
		limits = limits.And(message.New("limits_widened", l.SpeedFactor, unit.Seconds(l.CPU.Duration())))
	}
	return limits
}

func problemTitle(id, title string) string { return strings.TrimSpace("Problem " + id + " " + title) }

// placeOnly words a case's message without what the expected and the actual text make needless.
var placeOnly = message.Templates{
	"differs_at_line": "line {line}", "differs_at_byte": "byte {place}", "white_space_differs": "white space line {line}",
	"item_differs": "a {part} line {line}", "result_differs_at": "{name}", "returned_another_value": "",
}

// reason is a case's message, with the start of what was expected and printed.
func reason(c result.Case) string {
	d := c.Detail
	switch {
	case d == nil || c.Verdict != result.WrongAnswer:
		return c.Message.English
	case d.Checker != "" && c.Credit == 0:
		return d.Checker
	case c.NearMiss != nil:
		return "nearly: " + strings.ReplaceAll(strings.Join(c.NearMiss, ", "), "_", " ")
	case len(d.Differences) > 0, d.Expected == "" || d.Actual == "":
		return c.Message.English
	}
	difference := fmt.Sprintf("expected %s, got %s", d.Expected, d.Actual)
	if place := strings.ReplaceAll(strings.TrimSpace(c.Message.In(placeOnly)), " ,", ","); place != "" {
		return place + ": " + difference
	}
	return difference
}
