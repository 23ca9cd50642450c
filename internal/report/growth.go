package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

func growthPassages(g *result.Growth) []passage {
	resource := message.New("time")
	if g.Resource == result.Memory {
		resource = message.New("memory")
	}
	size := message.New("largest_number")
	if g.Unit != "" {
		size = message.New("number_of", message.New(g.Unit))
	}
	caption := message.New("growth_caption", resource, size)
	if g.ReferenceWithheld {
		caption = message.New("own_growth_caption", resource, size)
	}
	told := []passage{
		{Sentence: caption, Quote: plot(g), role: rolePlot},
		{Sentence: growthSentence(g, resource), style: bold},
	}
	if g.Submission.Estimate != nil {
		told = append(told, passage{Sentence: estimateSentence(g)})
	}
	return told
}

func growthSentence(g *result.Growth, resource message.Message) message.Message {
	if g.Submission.TooLittle {
		return message.New("growth_unmeasured", resource)
	}
	if g.Submission.Exponent == nil {
		return message.New("growth_unsteady", resource)
	}
	if g.ReferenceWithheld {
		return message.New("own_growth", growthWords(g.Submission))
	}
	return message.New("growth",
		growthWords(g.Submission), growthWords(g.Reference))
}

func estimateSentence(g *result.Growth) message.Message {
	need := amountWords(g.Resource, *g.Submission.Estimate)
	if !strings.HasPrefix(need.Code, "over_a_million_") {
		need = message.New("about_amount", need)
	}
	size, limit := sizeWords(g.Largest, g.Unit), amountWords(g.Resource, g.Limit)
	if g.Reference.Estimate == nil {
		return message.New("estimate", size, need, limit)
	}
	return message.New("estimate_with_reference", size, need, limit, amountWords(g.Resource, *g.Reference.Estimate))
}

func growthWords(c result.Curve) message.Message {
	if c.Exponent == nil {
		return message.New("too_little_to_measure")
	}
	exponent := *c.Exponent
	for i, name := range []string{"linear", "quadratic", "cubic"} {
		power := float64(i + 1)
		// A logarithm and the processor's caches both add a little.
		if power-0.35 <= exponent && exponent <= power+0.4 {
			return message.New("about_degree", message.New(name), fmt.Sprintf("%.1f", exponent))
		}
	}
	if exponent > 4.5 {
		return message.New("exponential", fmt.Sprintf("%.0f", exponent))
	}
	return message.New("about_power", fmt.Sprintf("%.1f", exponent))
}

// An amountUnit is a unit, as codes name it, and how many of it make the next larger one.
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
		{name: "kib", perNext: 1024},
		{name: "mib", perNext: 1024},
		{name: "gib", perNext: 1024},
		{name: "tib", perNext: math.Inf(1)},
	}
)

// amountWords spells an amount to two digits, in a unit that suits it.
func amountWords(resource result.Resource, amount float64) message.Message {
	units := timeUnits
	if resource == result.Memory {
		units = memoryUnits
	}
	for amount >= units[0].perNext {
		amount /= units[0].perNext
		units = units[1:]
	}
	if amount > 1e6 {
		return message.New("over_a_million_" + units[0].name)
	}
	decimals := 0
	if amount < 10 {
		decimals = 1
	}
	digits := strconv.FormatFloat(amount, 'f', decimals, 64)
	return message.New("amount_"+units[0].name, strings.TrimSuffix(digits, ".0"))
}
