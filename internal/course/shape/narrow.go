package shape

import (
	"fmt"
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// Narrow returns the description with tighter bounds and further conditions. Either node may be absent.
func (s *Shape) Narrow(bounds, require document.Node) (*Shape, error) {
	narrow := s.clone()
	err := bounds.EachPair(func(pair document.Pair) error {
		f := s.field(pair.Name)
		if f == nil {
			return pair.Key.Errorf("input has no name %q; %s", pair.Name, text.Suggest(pair.Name, s.paths()))
		}
		declared := f.kind.traits().values
		if declared == nil {
			return pair.Key.Errorf("%s has no range to narrow; narrow its size, or give it weights", pair.Name)
		}
		var r span
		read := document.Parsed(&r, func(text string) (span, error) { return parseSpan(text, declared.decimals) })
		if err := read(pair.Value); err != nil {
			return err
		}
		if err := s.checkNarrowing(f, r); err != nil {
			return pair.Value.Errorf("%w", err)
		}
		narrow.narrowed[f.path] = append(slices.Clone(narrow.narrowed[f.path]), r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return narrow, require.Each(narrow.addCondition)
}

func (s *Shape) checkNarrowing(f *field, r span) error {
	for _, name := range slices.Concat(r.low.names, r.high.names) {
		if !slices.Contains(f.sees, name) {
			return fmt.Errorf("%s does not come before %s in input; %s", name, f.path, text.Suggest(name, f.sees))
		}
	}
	declared := f.kind.traits().values
	if declared.excludes(r.low) || declared.excludes(r.high) {
		return fmt.Errorf("%s reaches outside the range of %s, which is %s; keep within it", r, f.path, declared.span)
	}
	return nil
}
