package transfer

import (
	"maps"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/text"
)

// NoteLeftovers lists all that the package holds, and that was neither used nor named in another note.
func (d *Draft) NoteLeftovers() {
	left, _ := d.leftoversIn(".")
	const perNote = 12 // A list counts the names past a dozen.
	for names := range slices.Chunk(left, perNote) {
		d.Note("these have no part in judging here, and were left out: %s", text.List(names))
	}
}

// leftoversIn names a folder of which nothing is used as a whole, and many files of a kind by their pattern.
func (d *Draft) leftoversIn(dir string) (left []string, usesAny bool) {
	const deepest = 16
	byExtension := map[string][]string{}
	for _, name := range d.List(dir) {
		switch {
		case d.Used[name] || d.isNamedInANote(name):
			usesAny = true
		case !d.Exists(name):
			left = append(left, name+" (a link that leads out of the package, or nowhere)")
		case d.IsDir(name) && strings.Count(name, "/") < deepest:
			inner, usesInner := d.leftoversIn(name)
			usesAny = usesAny || usesInner
			if !usesInner && inner != nil {
				inner = []string{name + "/"}
			}
			left = append(left, inner...)
		default:
			byExtension[path.Ext(name)] = append(byExtension[path.Ext(name)], name)
		}
	}
	for _, extension := range slices.Sorted(maps.Keys(byExtension)) {
		names := byExtension[extension]
		if len(names) > 3 && extension != "" {
			names = []string{text.Count(len(names), "file") + " like " + path.Join(dir, "*"+extension)}
		}
		left = append(left, names...)
	}
	return left, usesAny
}

func (d *Draft) isNamedInANote(name string) bool {
	return slices.ContainsFunc(d.Notes, func(note string) bool {
		return strings.HasPrefix(note, name+" ") || strings.HasPrefix(note, name+"/ ")
	})
}
