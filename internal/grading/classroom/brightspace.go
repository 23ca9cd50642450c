package classroom

import "regexp"

// Brightspace has a folder for each attempt or, in a flat download, that folder's name before each file's.
// The pattern follows downloads that others have described, since D2L does not document it.
var brightspaceLayout = &Layout{
	Name: "Brightspace",
	LMS:  Brightspace,
	pattern: regexp.MustCompile(`^(?P<id>\d+)-\d+ - (?P<name>[^/]*?) ?- ` +
		`(?P<time>[^/-]*\d{4},? [\d_]{3,5}(?:[ \x{202f}]?[AaPp]\.?[Mm]\.?)?)(?:/| - )(?P<file>.+)$`),
	refine: refineBrightspace,
}

// clockWithoutColon is how Brightspace spells 10:22 in a name.
var clockWithoutColon = regexp.MustCompile(`(\d{4},? \d\d?)_?(\d\d)(\D*)$`)

func refineBrightspace(uploads []Upload, _ func(string) bool) {
	for i := range uploads {
		uploads[i].Time = clockWithoutColon.ReplaceAllString(uploads[i].Time, "$1:$2$3")
	}
}
