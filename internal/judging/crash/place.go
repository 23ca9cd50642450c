package crash

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/lang"
)

// A Place is a line that the student wrote. The zero Place is none.
type Place struct {
	File string
	Line int
	// Code is that line of the source.
	Code string
}

// placesIn lists the lines of some files that a tool's report mentions, in its order.
func placesIn(files []lang.File, report string) []Place {
	type mention struct {
		offset int
		Place
	}
	var mentions []mention
	for _, file := range files {
		lines := strings.Split(file.Text, "\n")
		for _, at := range placePattern(file.Name).FindAllStringSubmatchIndex(report, -1) {
			line, _ := strconv.Atoi(report[at[2]:at[3]])
			// A driver's lines may follow the author's in the same file.
			if line >= 1 && line <= len(lines) {
				place := Place{File: file.Name, Line: line, Code: strings.TrimSpace(lines[line-1])}
				mentions = append(mentions, mention{offset: at[0], Place: place})
			}
		}
	}
	slices.SortFunc(mentions, func(a, b mention) int { return a.offset - b.offset })
	var places []Place
	for _, m := range mentions {
		places = append(places, m.Place)
	}
	return places
}

// firstPlaceIn is the first of placesIn, if there is any.
func firstPlaceIn(s lang.Source, report string) Place {
	if places := placesIn(s.ByCell().OwnFiles(), report); places != nil {
		return places[0]
	}
	return Place{}
}

func placeAt(f lang.File, offset int) Place {
	start := strings.LastIndex(f.Text[:offset], "\n") + 1
	return Place{
		File: f.Name,
		Line: 1 + strings.Count(f.Text[:offset], "\n"),
		Code: strings.TrimSpace(lang.FirstLine(f.Text[start:])),
	}
}

// placesOf lists the student's lines whose code matches a pattern.
func placesOf(s lang.Source, pattern *regexp.Regexp) (places []Place) {
	for _, file := range s.ByCell().OwnFiles() {
		for _, at := range pattern.FindAllStringIndex(s.Language.Bare(file.Text), -1) {
			places = append(places, placeAt(file, at[0]))
		}
	}
	return slices.Compact(places)
}

// only is the one place of some, or none if there are more.
func only(places []Place) Place {
	if len(places) != 1 {
		return Place{}
	}
	return places[0]
}

var failingExit = regexp.MustCompile(`\bexit\s*\(\s*[^0\s]`)

// VoidMain is where a main is declared that gives no exit status, if nothing else could give a bad one.
func VoidMain(s lang.Source) Place {
	voidMain := s.Language.Traits().VoidMain
	if voidMain == nil || s.Habits != "" || placesOf(s, failingExit) != nil {
		return Place{}
	}
	return only(placesOf(s, voidMain))
}

var (
	printing = regexp.MustCompile(`\b(?i:\w*print\w*|f?put(?:s|c|char)\w*|f?write\w*|cout|console)\b`)
	// filledIn matches what does not stand for itself in a string: quotes, escapes, conversions and fields.
	filledIn = regexp.MustCompile("[\"'`\n]" + `|^[:!][^"']*?\}|^\}|\$?\{$|\\.|%[-+ #\d.*lhzL]*.|\$?\{[^}]*\}|\$\w+`)
	hasWord  = regexp.MustCompile(`\pL{3}`)
)

// PrintsUnwanted is the line that holds the first words which are in an output and not in the expected one.
// Failing that it is the program's only line that prints, if there is just one.
func PrintsUnwanted(s lang.Source, expected, actual string) Place {
	var places []Place
	earliest := len(actual)
	for _, file := range s.ByCell().OwnFiles() {
		for _, literal := range s.Language.Read(file.Text).Strings {
			offset := unwantedAt(literal.Text, expected, actual)
			if offset < earliest {
				earliest = offset
				places = nil
			}
			if offset == earliest && offset < len(actual) {
				places = append(places, placeAt(file, literal.Start))
			}
		}
	}
	if places == nil {
		places = placesOf(s, printing)
	}
	return only(slices.Compact(places))
}

// unwantedAt is where a string's words are in an output, or past its end unless they are all there and some are unwanted.
func unwantedAt(literal, expected, actual string) int {
	offset := len(actual)
	for _, piece := range filledIn.Split(literal, -1) {
		at := strings.Index(actual, piece)
		if at < 0 {
			return len(actual)
		}
		if hasWord.MatchString(piece) && !strings.Contains(expected, piece) {
			offset = min(offset, at)
		}
	}
	return offset
}
