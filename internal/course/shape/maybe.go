package shape

import "gavel/internal/course/document"

// declareMaybe holds a value that may be absent as a list of one element or none.
func (d *declarer) declareMaybe(n document.Node, path string) (kind, error) {
	var of document.Node
	if err := (document.Fields{"maybe": document.Keep(&of)}).Read(n); err != nil {
		return nil, err
	}
	if d.function == nil {
		return nil, n.Errorf("maybe describes a function's argument; for a program's input, use list: 0..1")
	}
	lengths, err := parseSpan("0..1", 0)
	if err != nil {
		return nil, err
	}
	k := &listKind{length: limits{span: lengths, path: "len(" + path + "?)"}, sorted: unsorted, isMaybe: true}
	k.of, err = d.element(n, of, path)
	return k, err
}
