package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

var recipeRow = regexp.MustCompile("(?m)^\\| (.+) \\| `(\\[\\{.+\\}\\])`(?:, and `(.+)`)? \\|$")

func TestTheCookbookDrawsSoundCases(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	require(t, "gcc")
	rows := recipeRow.FindAllStringSubmatch(read(t, repository, "docs/inputs.md"), -1)
	if len(rows) < 20 {
		t.Fatalf("found only %d rows", len(rows))
	}
	const echo = "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n"
	dir := t.TempDir()
	for i, row := range rows {
		description := strings.ReplaceAll(row[2], `\|`, "|")
		manifest := fmt.Sprintf("time_limit: 5s\nmemory_limit: 256MB\ninput: %s\n%s\n", description, row[3])
		write(t, dir, files{
			fmt.Sprintf("problems/row-%d/problem.yaml", i): manifest,
			fmt.Sprintf("reference/row-%d/solution.c", i):  echo,
		})
	}
	shell(t, dir, "gavel gen && gavel verify").exits(0)
}
