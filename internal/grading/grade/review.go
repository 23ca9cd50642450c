package grade

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/grading/ruling"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// resultsOf lists a class's results for one problem.
func resultsOf(class *result.Class, problem string) (results []*result.Graded) {
	for i := range class.Results {
		if class.Results[i].Problem == problem {
			results = append(results, &class.Results[i])
		}
	}
	return results
}

// identicalSources lists, for each problem, the programs that came from several students.
func identicalSources(class *result.Class, reviewed ruling.Decisions) (items []result.Attention) {
	for _, problem := range class.Problems {
		items = append(items, ruling.IdenticalSources(resultsOf(class, problem), reviewed)...)
	}
	return items
}

// describeText notes in a result what tells its source from another student's.
func describeText(graded *result.Graded, source lang.Source) {
	var texts []string
	for _, file := range source.Files {
		texts = append(texts, strings.Join(strings.Fields(file.Text), ""))
	}
	slices.Sort(texts)
	graded.TextHash = string(content.Key(texts))
	graded.TextLength = utf8.RuneCountInString(strings.Join(texts, ""))
}

// hardCoded lists a program that seems only to print the samples' outputs.
func hardCoded(p *problem, graded result.Graded, source lang.Source) []result.Attention {
	var all strings.Builder
	for _, file := range source.Files {
		all.WriteString(file.Text + "\n")
	}
	if item, found := ruling.HardCoded(graded, all.String(), p.tellingOutputs); found {
		return []result.Attention{item}
	}
	return nil
}

// readTellingOutputs reads the short outputs of the samples that no secret case shares, as it would share "YES".
func (p *problem) readTellingOutputs() (map[string]string, error) {
	const longest = 2000
	isSecrets := map[content.Digest]bool{}
	for _, c := range p.plan.Cases() {
		isSecrets[c.Output] = isSecrets[c.Output] || !c.Public
	}
	outputs := map[string]string{}
	for _, c := range p.plan.Cases() {
		if !c.Public || isSecrets[c.Output] || c.Packed {
			continue
		}
		output, err := p.plan.Store.Source(c.Output).ReadAll()
		if err != nil {
			return nil, err
		}
		if len(output) <= longest {
			outputs[c.Name] = string(output)
		}
	}
	return outputs, nil
}

// brokenConstructs lists a program that uses a forbidden name or lacks a required one.
func brokenConstructs(a *Assignment, p *problem, graded result.Graded, source lang.Source) []result.Attention {
	if source.Language == nil {
		return nil
	}
	own := p.Constructs(source.Language)
	rules := lang.Constructs{
		Forbidden: slices.Concat(own.Forbidden, a.Forbidden),
		Required:  slices.Concat(own.Required, a.Required),
	}
	broken := rules.Check(p.Complete(source))
	const untilDecided = ", and is scored as usual until you override or allow it: "
	var reasons []string
	if len(broken.Forbidden) > 0 {
		reasons = append(reasons, "it uses what is forbidden"+untilDecided+broken.ForbiddenList())
	}
	if len(broken.Missing) > 0 {
		reasons = append(reasons, "it lacks what is required"+untilDecided+text.List(broken.Missing))
	}
	if reasons == nil {
		return nil
	}
	return []result.Attention{graded.Ask(result.AllowedKey, strings.Join(reasons, "; "))}
}
