package classroom

import (
	"regexp"
	"slices"
	"strings"
)

// Blackboard's id is ASSIGNMENT_USERNAME, until DropAssignments parts the two. A name with no file is a receipt.
var blackboardLayout = &Layout{
	Name:    "Blackboard",
	LMS:     Blackboard,
	pattern: regexp.MustCompile(`^(?P<id>[^/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)$`),
}

// DropAssignments takes the assignment's name off the ids in a class's Blackboard downloads.
//
// Both that name and a username may hold underscores. The name is the start that leaves the most ids
// which isKnown knows. Where none is known, it is the longest start that the downloads share.
func DropAssignments(downloads [][]Upload, isKnown func(id string) bool) {
	ids := make([][]string, len(downloads))
	for i, uploads := range downloads {
		ids[i] = distinctIDs(uploads)
	}
	for i, uploads := range downloads {
		assignment, found := startByKnownIDs(ids[i], isKnown)
		if !found {
			assignment = sharedStart(idsOfSameAssignment(ids[i], ids))
		}
		for j := range uploads {
			uploads[j].ID = strings.TrimPrefix(uploads[j].ID, assignment)
		}
	}
}

func distinctIDs(uploads []Upload) (ids []string) {
	for _, u := range uploads {
		if u.ID != "" {
			ids = append(ids, u.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// sharedStart is the longest start of all the ids that ends in an underscore, or "".
func sharedStart(ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	start := ids[0]
	for _, id := range ids {
		for !strings.HasPrefix(id, start) {
			start = start[:len(start)-1]
		}
	}
	return start[:strings.LastIndex(start, "_")+1]
}

// startByKnownIDs prefers the shorter of two equal starts: john_smith's work must not go to smith.
func startByKnownIDs(ids []string, isKnown func(string) bool) (best string, found bool) {
	longest := sharedStart(ids)
	mostKnown := 0
	for end := range len(longest) {
		if longest[end] != '_' {
			continue
		}
		known := 0
		for _, id := range ids {
			if isKnown(id[end+1:]) {
				known++
			}
		}
		if known > mostKnown {
			best = longest[:end+1]
			mostKnown = known
		}
	}
	return best, mostKnown > 0
}

// idsOfSameAssignment joins one download's ids with those of the others that seem to be of its assignment.
func idsOfSameAssignment(own []string, all [][]string) []string {
	if len(own) == 0 {
		return nil
	}
	// A download of several students shows its assignment's name, or that and a little more.
	for _, other := range all {
		start := sharedStart(other)
		if len(other) > 1 && start != "" && start != sharedStart(own) && strings.HasPrefix(sharedStart(own), start) {
			return slices.Concat(own, other)
		}
	}
	joined := slices.Clone(own)
	for _, other := range all {
		both := sharedStart(slices.Concat(own, other))
		eachShowsItsOwn := len(own) > 1 && len(other) > 1
		// HW_1_ and HW_2_ are two assignments, since a username does not start with a number of its own.
		differsByNumber := numberedPart.MatchString(strings.TrimPrefix(own[0], both))
		if both != "" && !eachShowsItsOwn && !differsByNumber {
			joined = append(joined, other...)
		}
	}
	return joined
}

var numberedPart = regexp.MustCompile(`^\d{1,2}_`)

var (
	receiptName     = regexp.MustCompile(`_attempt_\d{4}(-\d\d){5}\.txt$`)
	submissionField = regexp.MustCompile(`(?s)Submission Field:(.*?)(\nComments:|$)`)
	looksLikeCode   = regexp.MustCompile(`\w\(.*\)|#include`)
)

// pastedCode says why a receipt needs a person, if a student has pasted code into the attempt's text box.
func pastedCode(file File) (trouble string) {
	if !receiptName.MatchString(file.Path) {
		return ""
	}
	receipt, _ := file.Data.ReadAll()
	if field := submissionField.FindSubmatch(receipt); field != nil && looksLikeCode.Match(field[1]) {
		return "code was pasted into the submission's text box; save it as a file, and grade that with --as"
	}
	return ""
}
