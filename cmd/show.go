package cmd

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"gavel/internal/base/text"
	"gavel/internal/course/describe"
	"gavel/internal/lang"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

func (a *app) showCommand() *cobra.Command {
	var starter string
	c := &cobra.Command{
		Use:   "show PROBLEM",
		Short: "Print a problem's statement, limits and samples, or starter code",
		Example: `  gavel show 2206
  gavel show 60063 --starter java > Solution.java
  gavel show 2206 --format html > 2206.html`,
		Args: needs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return a.show(args[0], starter) },
	}
	c.Flags().StringVar(&starter, "starter", "", "print starter code in `LANGUAGE`")
	return c
}

func (a *app) show(id, starter string) error {
	c, err := a.openCourse(orBundled, asJSON, asHTML)
	if err != nil {
		return err
	}
	p, err := c.Problem(id)
	if err != nil {
		return err
	}
	if l, _ := c.Languages.Lookup(starter); l != nil && p.Starters[l.ID] != nil {
		return printStarter(p.Starters[l.ID])
	}
	if starter != "" {
		if p.Traits.ListsTests {
			return fmt.Errorf("problem %s is %s, which has no starter code; see its statement", p.ID, p.Traits.Noun)
		}
		code, err := p.Starter(starter)
		if err == nil {
			_, err = os.Stdout.WriteString(code)
		}
		return err
	}
	described, err := describe.Full(p)
	if err != nil {
		return err
	}
	if a.format == asHTML {
		statement, warnings := describe.StatementHTML(p, described.Statement)
		for _, warning := range warnings {
			warn(warning.Error())
		}
		return report.Page(os.Stdout, described, statement, c.Locale)
	}
	if a.format == asJSON {
		return report.ProblemsJSON(os.Stdout, c.Name, []result.Problem{described})
	}
	return printReport(func(t *report.Terminal) { t.Problem(c.Name, described) })
}

// printStarter prints a lone file as it is, and several below their names.
func printStarter(files []lang.File) error {
	var out strings.Builder
	for _, file := range files {
		if len(files) > 1 {
			fmt.Fprintf(&out, "==> %s <==\n", text.SafeLine(file.Name))
		}
		if !file.IsData {
			out.WriteString(strings.TrimSuffix(file.Text, "\n") + "\n")
		}
	}
	_, err := os.Stdout.WriteString(out.String())
	return err
}
