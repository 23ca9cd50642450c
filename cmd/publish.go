package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/grading/grade"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

func (a *app) publishCommand() *cobra.Command {
	var options grade.PublishOptions
	c := &cobra.Command{
		Use:   "publish --out DIR",
		Short: "Send the grades and the feedback to Canvas, Moodle or Git",
		Long: `publish shows what the last grading in --out would change at its sources, and with --yes
sends that and reads it back. It keeps any grade that a person has set, and sends nothing
for a student who needs attention or is not fully marked. It is safe to run again.`,
		Example: `  gavel publish --out week3
  gavel publish --out week3 --yes
  gavel publish --out week3 --feedback-only --yes`,
		Args: needs(0, 0),
		RunE: func(c *cobra.Command, _ []string) error { return a.publish(c.Context(), options) },
	}
	c.Flags().StringVar(&options.Out, "out", "", "the folder `DIR` that was graded into")
	c.Flags().BoolVar(&options.Sends, "yes", false, "send it")
	c.Flags().BoolVar(&options.FeedbackOnly, "feedback-only", false, "send no grade, and feedback only for new work")
	return c
}

func (a *app) publish(ctx context.Context, options grade.PublishOptions) error {
	if err := a.checkFlags(asJSON); err != nil {
		return err
	}
	if options.Out == "" {
		return errors.New("say which grading to publish, like --out week3")
	}
	var p *result.Publishing
	err := withDisplay("Publishing", func(d display) (err error) {
		options.Progress, options.Status = d.progress, d.status
		p, err = grade.Publish(ctx, options)
		return err
	})
	if p.Destinations == nil {
		return err
	}
	if failed := p.Count(result.NotArrived); failed > 0 && err == nil {
		err = fault.Machine(fmt.Errorf("what was sent for %s did not arrive; look at the server, and publish again", text.Count(failed, "student")))
	}
	return cmp.Or(a.emit(output{
		table:  func(t *report.Terminal) { t.Publishing(p) },
		others: map[format]content.Source{asJSON: func(w io.Writer) error { return report.PublishingJSON(w, p) }},
	}), err)
}
