package shape

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// A roundKey is fields of a repeat in which, taken together, no two rounds are the same.
type roundKey []*field

func (k *repeatKind) readKeys(together, each document.Node) error {
	var whole bool
	if together.Present() && document.Bool(&whole)(together) == nil {
		if whole {
			k.keys = append(k.keys, k.each.fields)
		}
	} else if together.Present() {
		key, err := k.fieldsNamed(together)
		if err != nil {
			return err
		}
		k.keys = append(k.keys, key)
	}
	singles, err := k.fieldsNamed(each)
	for _, f := range singles {
		k.keys = append(k.keys, roundKey{f})
	}
	return err
}

func (k *repeatKind) fieldsNamed(n document.Node) ([]*field, error) {
	var wanted, known []string
	if err := document.Texts(&wanted)(n); err != nil {
		return nil, err
	}
	var found []*field
	for _, f := range k.each.fields {
		known = append(known, f.name)
		if slices.Contains(wanted, f.name) {
			found = append(found, f)
		}
	}
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return nil, n.Errorf("the rounds have no name %q; %s", name, text.Suggest(name, known))
		}
	}
	return found, nil
}

// spell appends the key's values in a round. It appends nothing for a command that has none of them.
func (key roundKey) spell(out []byte, round Input) []byte {
	for _, f := range key {
		if f.isIn(round) {
			out = append(f.kind.write(out, round[f.name]), ' ')
		}
	}
	return out
}

// A keyIndex finds the earlier round that has the same values as a new one.
type keyIndex struct {
	key   roundKey
	first map[string]int32
	spelt []byte
}

func newKeyIndex(key roundKey, rounds int) *keyIndex {
	return &keyIndex{key: key, first: make(map[string]int32, rounds)}
}

func (x *keyIndex) find(round Input) (earlier int32, twice bool) {
	x.spelt = x.key.spell(x.spelt[:0], round)
	earlier, twice = x.first[string(x.spelt)]
	return earlier, twice
}

// addLast notes the round that find was last asked about.
func (x *keyIndex) addLast(i int) {
	if len(x.spelt) > 0 {
		x.first[string(x.spelt)] = int32(i)
	}
}

// mayRepeat is a quick test by hashes. If it is false, all rounds differ.
func (key roundKey) mayRepeat(rounds []Value) bool {
	seed := maphash.MakeSeed()
	var spelt []byte
	position, _ := firstRepeated(len(rounds), func(i int) uint64 {
		spelt = key.spell(spelt[:0], record(rounds[i]))
		return maphash.Bytes(seed, spelt)
	})
	return position >= 0
}

// checkDistinct finds the first round that repeats another.
func (k *repeatKind) checkDistinct(rounds []Value) (int, error) {
	for _, key := range k.keys {
		if !key.mayRepeat(rounds) {
			continue
		}
		seen := newKeyIndex(key, len(rounds))
		for i, round := range rounds {
			if earlier, twice := seen.find(record(round)); twice {
				spelt := text.Clip(string(seen.spelt[:len(seen.spelt)-1]), 40)
				return i, within(violation("has %s, as has round %d; all must differ", spelt, earlier), index(i), 0)
			}
			seen.addLast(i)
		}
	}
	return 0, nil
}

// isFree reports a field that can be drawn for all rounds at once: it is one token,
// its bounds are the same in every round, and no other bound rests on it.
func (k *repeatKind) isFree(f *field, in *Shape) bool {
	if !isLeaf(f.kind) {
		return false
	}
	if r := f.kind.traits().values; r != nil {
		if k.varies(r.span) || slices.ContainsFunc(in.narrowed[r.path], k.varies) {
			return false
		}
	}
	number := f.number()
	return number == nil || !number.isUsed
}

// isFreeKey reports a key of free whole numbers, which can be made to differ without trial.
func (k *repeatKind) isFreeKey(key roundKey, in *Shape) bool {
	return !slices.ContainsFunc(key, func(f *field) bool {
		return f.number() == nil || f.onlyWith != nil || !k.isFree(f, in)
	})
}

// capacity is the most rounds that can all differ, if the bounds are known by now.
func (k *repeatKind) capacity(s *scope) (most int64, known bool) {
	most = math.MaxInt64
	for _, key := range k.keys {
		if !k.isFreeKey(key, s.shape) {
			continue
		}
		var ranges []interval
		for _, f := range key {
			r, err := f.number().resolve(s)
			if err != nil || r.least > r.most {
				return 0, false
			}
			ranges = append(ranges, r.interval())
		}
		most = min(most, combinations(ranges))
	}
	return most, true
}

// combinations multiplies the sizes of ranges, up to the largest int64.
func combinations(ranges []interval) int64 {
	product := uint64(1)
	for _, r := range ranges {
		high, low := bits.Mul64(product, min(r.width(), math.MaxInt64)+1)
		if high > 0 || low > math.MaxInt64 {
			return math.MaxInt64
		}
		product = low
	}
	return int64(product)
}

// drawKey draws a column for each field of a free key. It draws none
// where there are so many combinations that rounds will differ by chance.
func drawKey(key roundKey, d *drawer, s *scope, count int) (map[*field][]Value, error) {
	ranges, err := key.rangesFor(d, s, count)
	total := combinations(ranges)
	if err != nil || total == math.MaxInt64 {
		return nil, err
	}
	picks := d.random.distinct(uint64(total-1), count)
	columns := map[*field][]Value{}
	for i, f := range key {
		size := ranges[i].width() + 1
		column := make([]Value, count)
		for round := range picks {
			column[round] = ranges[i].least + int64(picks[round]%size)
			picks[round] /= size
		}
		columns[f] = column
	}
	return columns, nil
}

// rangesFor gives the ranges that the drawer asks for, widened until they have count combinations.
func (key roundKey) rangesFor(d *drawer, s *scope, count int) ([]interval, error) {
	ranges := make([]interval, len(key))
	for wanted := uint64(1); wanted <= 2*uint64(count); wanted *= 2 {
		for i, f := range key {
			r, err := f.number().resolve(s)
			if err != nil {
				return nil, err
			}
			available := r.interval().width()
			if ranges[i], err = d.distinctInterval(r, roleValue, 1+min(wanted-1, available)); err != nil {
				return nil, within(err, "."+f.name, 0)
			}
		}
		if combinations(ranges) >= int64(count) {
			return ranges, nil
		}
	}
	return nil, violation("cannot have %d rounds that all differ", count)
}
