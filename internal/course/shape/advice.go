package shape

import (
	"fmt"
	"strings"
)

// An unmetError names a condition that no draw met.
type unmetError struct {
	*condition
	// kind is that of the last field that it uses.
	kind kind
	// onlySmall says that it was met, or might be, but only by giving up the sizes that were asked for.
	onlySmall bool
}

func (e unmetError) Error() string {
	if e.onlySmall {
		return fmt.Sprintf("no large input met the condition %s; %s, or lower the bounds of the sizes",
			e.text, e.advice())
	}
	return fmt.Sprintf("no draw met the condition %s; %s, or write a generator", e.text, e.advice())
}

// advice names the kind or the option that says directly what the condition seems to say.
func (e unmetError) advice() string {
	_, isRepeat := e.kind.(*repeatKind)
	_, isList := e.kind.(*listKind)
	table, isTable := e.kind.(*tableKind)
	calls := func(function string) bool { return strings.Contains(e.text, function+"(") }
	testsEach := calls("all") || calls("none")
	byPosition := testsEach && (strings.Contains(e.text, "[#") || strings.Contains(e.text, "#index"))
	byNeighbour := strings.Contains(e.text, "[# + 1]") || strings.Contains(e.text, "[# - 1]")
	switch {
	case calls("uniq"):
		return "say it with distinct"
	case isTable && calls("count"):
		return "say it with counts"
	case isTable && table.rows.text == table.columns.text && testsEach:
		return "say it with symmetric, diagonal or border"
	case isTable && testsEach:
		return "say it with border"
	case isList && byNeighbour:
		return "say it with sorted, or with previous() in a bound"
	case isList && byPosition:
		return "say it with index and a bound such as 1..i, or with a tree in form: parents"
	case isRepeat && byPosition:
		return "say it with index or previous() in a bound"
	case isRepeat && (calls("reduce") || calls("count")):
		return "say it with one_of, and its adds and removes"
	case isRepeat && testsEach:
		return "say it with one_of, or with bounds that use the round's earlier names"
	}
	return "narrow the ranges so that it can hold"
}
