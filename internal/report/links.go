package report

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/report/result"
)

// A linker knows where each student's page is.
type linker struct {
	problems []string
	// pages has each student's file name, and names each one's own.
	pages map[string]string
	names map[string]string
}

func newLinker(class *result.Class, pageNames []string) linker {
	links := linker{problems: class.Problems, pages: map[string]string{}, names: map[string]string{}}
	for i, row := range class.Rows() {
		links.pages[row[0].Student] = pageNames[i]
		links.names[row[0].Student] = row[0].Name
	}
	return links
}

// A studentLink leads to a student's page. Its Target is "" for text that is no student's id.
type studentLink struct {
	Text   string
	Name   string
	Target string
}

// to takes "" for the top of the page.
func (l linker) to(student, anchor string) studentLink {
	link := studentLink{Text: student, Name: l.names[student]}
	if page, found := l.pages[student]; found {
		link.Target = (&url.URL{Path: "students/" + page + ".html", Fragment: anchor}).String()
	}
	return link
}

// toProblem takes "" for no problem.
func (l linker) toProblem(student, problem string) studentLink {
	if place := slices.Index(l.problems, problem); place >= 0 {
		return l.to(student, problemAnchor(place))
	}
	return l.to(student, "")
}

func (l linker) allToProblem(students []string, problem string) (links []studentLink) {
	for _, student := range students {
		links = append(links, l.toProblem(student, problem))
	}
	return links
}

// toMarking leads to a student's work on a problem in the marking page.
func toMarking(student, problem string) string {
	return "marking.html#" + url.Values{"student": {student}, "problem": {problem}}.Encode()
}

var idOrBetween = regexp.MustCompile(`[^\s,;:]+|[\s,;:]+`)

// within links the ids in a sentence. An id that could be a word or a small number stays text.
func (l linker) within(sentence, problem string) (parts []studentLink) {
	const shortestID = 4
	for _, word := range idOrBetween.FindAllString(sentence, -1) {
		part := studentLink{Text: word}
		if len(word) >= shortestID && strings.ContainsAny(word, "0123456789") {
			part = l.toProblem(word, problem)
		}
		parts = append(parts, part)
	}
	return parts
}
