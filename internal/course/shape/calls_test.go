package shape

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

func TestMistakesInDescribingCalls(t *testing.T) {
	for _, test := range []struct{ from, to, want string }{
		{"take: {}", "take: {}\n          size: {}", "size is not among the methods"},
		{"          has: {word: {string: 5..9}}\n", "", "has is never called"},
		{"{word:", "{text:", "under has: the parameter word is not described"},
		{"take: {}", "take: {x: {int: 1..2}}", "x is neither a parameter of take"},
		{"word: {string: 5..9}", "word: {int: 5..9}", "word cannot be passed as string"},
		{"- room:", "- extra: {int: 1..2}\n- room:", "extra is neither a parameter of Shelf"},
		{"    - call:", "    - x: {int: 1..2}\n    - call:", "so x must be an argument"},
		{shelf[strings.Index(shelf, "- calls"):], "", "say which methods are called"},
	} {
		_, err := parse(strings.Replace(shelf, test.from, test.to, 1))
		if !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestAGroupCallsOnlyItsMethods(t *testing.T) {
	s := testenv.Must(parse(shelf)).Shape.OnlyMethods([]string{"put", "has"})
	for _, batch := range s.Usual() {
		written := string(s.Write(testenv.Must(batch.Recipe.Draw(t.Context(), 1))))
		if strings.Contains(written+batch.Name, "take") {
			t.Errorf("%s:\n%s", batch.Name, written)
		}
	}
	_, err := s.Read([]byte("Shelf(1)\nput(\"abcde\", [])\ntake()"), nil)
	if !strings.Contains(fmt.Sprint(err), "take, which is not among the methods of this case's group") {
		t.Errorf("got %v", err)
	}
}

func TestSomeCaseAsksForALongKeyAgain(t *testing.T) {
	s := testenv.Must(parse(shelf)).Shape
	for _, batch := range s.Usual() {
		if batch.Name != "recalled" {
			continue
		}
		written := string(s.Write(testenv.Must(batch.Recipe.Draw(t.Context(), 1))))
		for _, name := range regexp.MustCompile(`put\((".*")`).FindAllStringSubmatch(written, -1) {
			if strings.Contains(written, "has("+name[1]) {
				return
			}
		}
	}
	t.Error("no name that was put is asked for")
}
