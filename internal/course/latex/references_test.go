package latex

import (
	"strings"
	"testing"
)

func TestEquationsAndRules(t *testing.T) {
	const source = `See \eqref{e}. \begin{equation}a\label{e}\end{equation}
		\begin{tabular}{ll}a&b\\\cmidrule(lr){1-2}c&d\end{tabular}`
	got := Convert(source, around).Markdown
	for _, want := range []string{"See (1).", `\tag{1}`, "| c | d |"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in:\n%s", want, got)
		}
	}
}
