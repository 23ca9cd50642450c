package explain

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/course/casedata"
	"gavel/internal/course/shape"
	"gavel/internal/judging/program"
)

// A Probe is an input.
type Probe struct {
	Input []byte
	Size  shape.Size
	// secretLength is the length of the secret case that it was cut from, if it was.
	secretLength int
	// quickAnswer may come from the fast path.
	answer, quickAnswer program.Memo[*answer]
	// known is the answer that came with a practice case or a sample, where there is no solver.
	known *answer
	// cost is the time that a generator took to make it.
	cost time.Duration
}

// key is the same for probes with the same input.
func (p *Probe) key() content.Digest {
	if isSmall(p) {
		return content.Digest(p.Input)
	}
	return content.Key(p.Input)
}

// smallSize is the length up to which an input counts as small. The oracle keeps every small input that it meets.
const smallSize = 4 << 10

func (o *Oracle) newProbe(input []byte, size shape.Size) *Probe {
	probe := &Probe{Input: input, Size: size}
	if len(input) <= smallSize {
		probe, _ = o.probes.Get(content.Digest(input), func() (*Probe, error) { return probe, nil })
	}
	return probe
}

func (o *Oracle) probeOf(input shape.Input) *Probe {
	return o.newProbe(o.Problem.Shape.Write(input), o.Problem.Shape.Size(input))
}

// Read makes a probe of an input's text. It returns nil if that breaks the description.
func (o *Oracle) Read(input []byte) *Probe {
	if isPacked(input) {
		in, _ := casedata.ReadInput(content.Bytes(input)) // gavel has packed it.
		return o.newProbe(input, shape.Size{Count: in.Size(), Unit: "byte"})
	}
	if o.Problem.Shape == nil {
		return o.newProbe(input, shape.Size{Count: int64(len(input)), Unit: "byte"})
	}
	values, err := o.Problem.Shape.Read(input, nil)
	if err != nil {
		return nil
	}
	return o.newProbe(input, o.Problem.Shape.Size(values))
}

// isPacked reports a case with arguments or files. No description or validator speaks of one, so it is never changed.
func isPacked(side []byte) bool { return casedata.IsPacked(content.Bytes(side)) }

// Compare orders probes from the smallest.
func (p *Probe) Compare(other *Probe) int {
	if p.Size.Count != other.Size.Count {
		return cmp.Compare(p.Size.Count, other.Size.Count)
	}
	if len(p.Input) != len(other.Input) {
		return len(p.Input) - len(other.Input)
	}
	return bytes.Compare(p.Input, other.Input)
}

func isSmall(p *Probe) bool { return len(p.Input) <= smallSize }

// sorted puts probes in order from the smallest, without nils and duplicates.
func sorted(probes []*Probe) []*Probe {
	probes = slices.DeleteFunc(probes, func(p *Probe) bool { return p == nil })
	slices.SortFunc(probes, (*Probe).Compare)
	return slices.CompactFunc(probes, func(a, b *Probe) bool { return a.Compare(b) == 0 })
}
