package document

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// JoinRepeated is a mapping in which each list or mapping under a repeated key has been added to the first.
// So a block can be pasted at the end of a file, whatever keys that has already.
func (n Node) JoinRepeated() Node {
	if !n.IsMap() {
		return n
	}
	joined := *n.node
	joined.Content = nil
	// places has the index in joined of each key's value.
	places := map[string]int{}
	for i := 0; i+1 < len(n.node.Content); i += 2 {
		key, value := n.node.Content[i], n.node.Content[i+1]
		place, isRepeated := places[strings.ToLower(key.Value)]
		if isRepeated && canJoin(joined.Content[place], value) {
			both := *value
			both.Content = slices.Concat(joined.Content[place].Content, value.Content)
			joined.Content[place] = &both
			continue
		}
		joined.Content = append(joined.Content, key, value)
		places[strings.ToLower(key.Value)] = len(joined.Content) - 1
	}
	return Node{node: &joined, file: n.file}
}

func canJoin(first, second *yaml.Node) bool {
	isCollection := second.Kind == yaml.SequenceNode || second.Kind == yaml.MappingNode
	return isCollection && (first.Kind == second.Kind || first.Tag == "!!null")
}
