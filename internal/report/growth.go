package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gavel/internal/report/result"
)

func growthPassages(g *result.Growth) []passage {
	resource := "time"
	if g.Resource == result.Memory {
		resource = "memory"
	}
	size := "the input's largest number"
	if g.Unit != "" {
		size = "the number of " + g.Unit + "s"
	}
	caption := fmt.Sprintf("Its %s (o) and the reference solver's (.), against %s:", resource, size)
	told := []passage{
		{Sentence: caption, Quote: plot(g), role: rolePlot},
		{Sentence: growthSentence(g, resource), style: bold},
	}
	if g.Submission.Estimate != nil {
		told = append(told, passage{Sentence: estimateSentence(g)})
	}
	return told
}

func growthSentence(g *result.Growth, resource string) string {
	if g.Submission.TooLittle {
		return "Too little was measured to say how its " + resource + " grows."
	}
	if g.Submission.Exponent == nil {
		return "Its " + resource + " shows no steady growth on smaller versions of the case that it fails. " +
			"Look for what is special in that case, such as a loop that ends only for small numbers."
	}
	return fmt.Sprintf("Its growth is %s; the reference solver's is %s.",
		growthWords(g.Submission), growthWords(g.Reference))
}

func estimateSentence(g *result.Growth) string {
	need := amountWords(g.Resource, *g.Submission.Estimate)
	if !strings.HasPrefix(need, "over") {
		need = "about " + need
	}
	sentence := fmt.Sprintf("On the largest input, with %s, it would need %s. The limit is %s",
		sizeWords(g.Largest, g.Unit), need, amountWords(g.Resource, g.Limit))
	if g.Reference.Estimate != nil {
		sentence += ", and the reference solver needs about " + amountWords(g.Resource, *g.Reference.Estimate)
	}
	return sentence + "."
}

func growthWords(c result.Curve) string {
	if c.Exponent == nil {
		return "too little to measure"
	}
	exponent := *c.Exponent
	for i, name := range []string{"linear", "quadratic", "cubic"} {
		power := float64(i + 1)
		// A logarithm and the processor's caches both add a little.
		if power-0.35 <= exponent && exponent <= power+0.4 {
			return fmt.Sprintf("about %s (size^%.1f)", name, exponent)
		}
	}
	if exponent > 4.5 {
		return fmt.Sprintf("faster than any low power (size^%.0f here), so probably exponential", exponent)
	}
	return fmt.Sprintf("about size^%.1f", exponent)
}

// An amountUnit is a unit, and how many of it make the next larger one.
type amountUnit struct {
	name    string
	perNext float64
}

var (
	timeUnits = []amountUnit{
		{name: "ms", perNext: 1000},
		{name: "s", perNext: 60},
		{name: "min", perNext: 60},
		{name: "h", perNext: 24},
		{name: "days", perNext: 365},
		{name: "years", perNext: math.Inf(1)},
	}
	memoryUnits = []amountUnit{
		{name: "KiB", perNext: 1024},
		{name: "MiB", perNext: 1024},
		{name: "GiB", perNext: 1024},
		{name: "TiB", perNext: math.Inf(1)},
	}
)

// amountWords spells an amount to two digits, in a unit that suits it.
func amountWords(resource result.Resource, amount float64) string {
	units := timeUnits
	if resource == result.Memory {
		units = memoryUnits
	}
	for amount >= units[0].perNext {
		amount /= units[0].perNext
		units = units[1:]
	}
	if amount > 1e6 {
		return "over a million " + units[0].name
	}
	decimals := 0
	if amount < 10 {
		decimals = 1
	}
	digits := strconv.FormatFloat(amount, 'f', decimals, 64)
	return strings.TrimSuffix(digits, ".0") + " " + units[0].name
}
