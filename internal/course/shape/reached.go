package shape

import "slices"

// Bound is one end of a name's range.
type Bound struct {
	Name  string
	Upper bool
	// Text is the bound as the manifest spells it.
	Text string
}

// Reached holds what some inputs had for each name, by its path. It can be stored as JSON.
type Reached map[string]*Seen

// Seen is what some inputs had for one name.
type Seen struct {
	// AtLower and AtUpper say that a value touched that bound.
	AtLower bool `json:",omitempty"`
	AtUpper bool `json:",omitempty"`
	// Largest is the largest number or length, or 0 if all were negative.
	Largest int64 `json:",omitempty"`
	// Words holds the words of a choice or a command that occurred.
	Words map[string]bool `json:",omitempty"`
}

// of is what was seen of a name, which may be nothing.
func (reached Reached) of(path string) Seen {
	if seen := reached[path]; seen != nil {
		return *seen
	}
	return Seen{}
}

// entry is where to record what is seen of a name.
func (reached Reached) entry(path string) *Seen {
	seen := reached[path]
	if seen == nil {
		seen = &Seen{}
		reached[path] = seen
	}
	return seen
}

// Add takes in what other inputs reached.
func (reached Reached) Add(other Reached) {
	for path, theirs := range other {
		ours := reached.entry(path)
		ours.AtLower = ours.AtLower || theirs.AtLower
		ours.AtUpper = ours.AtUpper || theirs.AtUpper
		ours.Largest = max(ours.Largest, theirs.Largest)
		for word := range theirs.Words {
			ours.addWord(word)
		}
	}
}

func (seen *Seen) addWord(word string) {
	if seen.Words == nil {
		seen.Words = map[string]bool{}
	}
	seen.Words[word] = true
}

// Unreached lists the description's bounds that no value touched, in its order.
func (s *Shape) Unreached(reached Reached) []Bound {
	var missed []Bound
	for _, f := range s.block.all() {
		r := f.kind.traits().values
		if r == nil || (f.number() != nil && f.number().isInternal) {
			continue
		}
		seen := reached.of(r.path)
		if !seen.AtLower {
			missed = append(missed, Bound{Name: r.path, Text: r.low.text})
		}
		if !seen.AtUpper {
			missed = append(missed, Bound{Name: r.path, Upper: true, Text: r.high.text})
		}
	}
	return missed
}

// Choice is the words that a name may hold.
type Choice struct {
	Name  string
	Words []string
}

// Choices lists the description's choices and commands, in its order.
func (s *Shape) Choices() []Choice {
	var choices []Choice
	for _, f := range s.block.all() {
		if k := f.kind.traits().choice; k != nil {
			choices = append(choices, Choice{Name: k.path, Words: k.symbols})
		}
	}
	return choices
}

// Missing lists the choice's words that did not occur.
func (c Choice) Missing(reached Reached) []string {
	occurred := reached.of(c.Name).Words
	return slices.DeleteFunc(slices.Clone(c.Words), func(word string) bool { return occurred[word] })
}

// noteNumber records a number or a length that lies within its range.
func (reached Reached) noteNumber(r *resolved, n int64) {
	if reached == nil {
		return
	}
	seen := reached.entry(r.path)
	seen.Largest = max(seen.Largest, n)
	if n == r.least && r.tightest.low.text == r.low.text {
		seen.AtLower = true
	}
	if n == r.most && r.tightest.high.text == r.high.text {
		seen.AtUpper = true
	}
}

// noteWord records the word of a choice or of a command.
func (reached Reached) noteWord(k *symbolKind, word Value) {
	if reached == nil {
		return
	}
	if spelt, ok := word.(string); ok {
		reached.entry(k.path).addWord(spelt)
	}
}
