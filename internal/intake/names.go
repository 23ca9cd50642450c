package intake

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// problemNames finds problems in the names of files and folders.
type problemNames struct {
	graded []problemName
	// others match the ids of the course's problems that are not being graded.
	others []*regexp.Regexp
}

type problemName struct {
	Problem
	mention *regexp.Regexp
}

func newProblemNames(graded []Problem, others []string) (names problemNames) {
	for _, p := range graded {
		names.graded = append(names.graded, problemName{Problem: p, mention: mention(p.ID)})
	}
	for _, id := range others {
		names.others = append(names.others, mention(id))
	}
	return names
}

var wordBreak = regexp.MustCompile(`[-_]`)

// mention matches a problem's id in a name. Letters may touch a number, as in boj2206.
func mention(id string) *regexp.Regexp {
	edge := `[^\pL\pN]`
	if strings.Trim(id, "0123456789") == "" {
		edge = `\D`
	}
	spelt := wordBreak.ReplaceAllString(regexp.QuoteMeta(id), `[-_ ]?`)
	return regexp.MustCompile(`(?i)(^|` + edge + `)` + spelt + `($|` + edge + `)`)
}

// isNamedBy takes one file's or folder's own name.
func (p problemName) isNamedBy(element string) bool {
	if p.mention.MatchString(element) {
		return true
	}
	return slices.ContainsFunc(p.Files, func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(element))
		return matched
	})
}

// in lists the problems that a file's name, or else its nearest folder's, stands for.
func (n problemNames) in(name string) (ids []string) {
	for _, element := range slices.Backward(strings.Split(name, "/")) {
		for _, p := range n.graded {
			if p.isNamedBy(element) {
				ids = append(ids, p.ID)
			}
		}
		if ids != nil {
			return ids
		}
	}
	return nil
}

// isForOther reports whether a name stands only for a problem that is not being graded.
func (n problemNames) isForOther(name string) bool {
	mentioned := func(id *regexp.Regexp) bool { return id.MatchString(name) }
	return n.in(name) == nil && slices.ContainsFunc(n.others, mentioned)
}

// remove takes a problem's id out of a name.
func (n problemNames) remove(name string) string {
	for _, p := range n.graded {
		if rest := p.mention.ReplaceAllString(name, "$1$2"); rest != name {
			return strings.Trim(rest, " ._-")
		}
	}
	return name
}
