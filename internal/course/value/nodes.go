package value

// A Tree is a node of a binary tree. The empty tree is nil.
type Tree struct {
	Value       int64
	Left, Right *Tree
}

// TreeOf links the nodes of a TreeNode's value.
func TreeOf(v Value) *Tree {
	var root *Tree
	places := []**Tree{&root}
	for i, item := range Items(v) {
		if number, isNode := item.(int64); isNode {
			node := &Tree{Value: number}
			*places[i] = node
			places = append(places, &node.Left, &node.Right)
		}
	}
	return root
}

// Levels is the tree as a TreeNode's value.
func (t *Tree) Levels() []Value {
	levels := []Value{}
	length := 0
	for queue := []*Tree{t}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if node == nil {
			levels = append(levels, nil)
			continue
		}
		levels = append(levels, node.Value)
		length = len(levels)
		queue = append(queue, node.Left, node.Right)
	}
	return levels[:length]
}

// Items views an array or a tuple as an array, and a map as an array of pairs. It is empty for any other value.
func Items(v Value) []Value {
	switch v := v.(type) {
	case []Value:
		return v
	case Fields:
		return v
	case Entries:
		return v.Pairs()
	}
	return nil
}

// nodes reads a list or a tree, and gives take each item. It takes null for an
// empty one, as a language would spell that, and drops the nulls at a tree's end.
func (s *scanner) nodes(base Base, take func(Value)) error {
	if absent, err := s.skipNull(); absent || err != nil {
		return err
	}
	places := 1
	nulls := 0
	return s.elements(func(i int) error {
		if err := s.readToken(); err != nil {
			return err
		}
		if base == TreeNode && s.isNull() {
			nulls++
			return nil
		}
		if i >= places {
			return ErrMismatch // It would be the child of no node.
		}
		number, err := s.scalar(Type{Base: Int})
		if err != nil {
			return err
		}
		if s.room -= itemSize * (nulls + 1); s.room < 0 {
			return ErrTooLarge
		}
		for ; nulls > 0; nulls-- {
			take(nil)
		}
		take(number)
		places += 2
		return nil
	})
}

func (s *scanner) isNull() bool { return string(s.token) == "null" }
