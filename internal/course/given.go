package course

import (
	"path"
	"slices"
	"strings"

	"gavel/internal/course/casedata"
	"gavel/internal/course/document"
)

// givenKeys are the keys of a tests entry that spell out a run.
type givenKeys struct {
	files, stdin document.Node
	// settings holds what the other keys have said. hasArgs says that args is among those.
	settings casedata.Input
	hasArgs  bool
}

func (keys givenKeys) arePresent() bool {
	return keys.hasArgs || keys.files.Present() || keys.stdin.Present()
}

// read returns nil if the entry has none of them.
func (keys givenKeys) read() (*casedata.Input, error) {
	given := &keys.settings
	if !keys.arePresent() && writeSettings(*given) == nil {
		return nil, nil //nolint:nilnil // Most entries have none.
	}
	if keys.stdin.Present() {
		typed, err := keys.stdin.Text()
		if err != nil {
			return nil, err
		}
		given.Stdin = append([]byte{}, typed...)
	}
	err := keys.files.EachPair(func(pair document.Pair) error {
		var name string
		if err := casedata.ReadFileName(&name)(pair.Key); err != nil {
			return err
		}
		clashes := func(f casedata.File) bool {
			isNested := strings.HasPrefix(f.Name, name+"/") || strings.HasPrefix(name, f.Name+"/")
			return isNested || strings.EqualFold(f.Name, name)
		}
		if slices.ContainsFunc(given.Files, clashes) || isClutterIn("case.files", path.Base(name)) {
			return pair.Key.Errorf("%s cannot be stored beside the entry's other files on every system; "+
				"rename it", name)
		}
		data, err := pair.Value.Text()
		given.Files = append(given.Files, casedata.File{Name: name, Data: []byte(data)})
		return err
	})
	return given, err
}
