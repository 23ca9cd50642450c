package cmd

import (
	"os"

	"github.com/spf13/cobra"

	"gavel/internal/judging/cluster"
	"gavel/internal/judging/engine"
)

func (a *app) workerCommand() *cobra.Command {
	var link linkFlags
	var options cluster.WorkerOptions
	c := &cobra.Command{
		Use:   "worker URL",
		Short: "Judge for a grade that runs on another machine",
		Long: `worker joins a grade --listen or --cluster, and judges the submissions whose toolchains
this machine has. It ends when the grading does. Ctrl-C hands its jobs to the others.`,
		Example: "  gavel worker tls://host:4222 --pin SHA256 --credential-file credential",
		Args:    needs(1, 1),
		RunE: func(c *cobra.Command, args []string) (err error) {
			if err := a.checkFlags(); err != nil {
				return err
			}
			if options.Access, err = link.access(args[0]); err != nil {
				return err
			}
			if options.Wait, options.Say = link.wait, sayTo(os.Stderr); options.Stay && !c.Flags().Changed("wait") {
				options.Wait = 0
			}
			settings := a.options
			settings.Warn = warn
			settings.Secret = append(settings.Secret, link.credentialFile)
			return withEngine(c.Context(), settings, func(e *engine.Engine) error { return cluster.Work(c.Context(), e, options) })
		},
	}
	link.add(c.Flags(), "a coordinator")
	c.Flags().StringVar(&options.Name, "name", "", "the `NAME` in results (default: the host's, and the process's id)")
	c.Flags().BoolVar(&options.Stay, "stay", false, "wait for the next grading when one ends")
	c.Flags().StringArrayVar(&a.options.Secret, "hide", nil, "keep submissions from a `PATH`, such as a course on a shared disk; repeatable")
	return c
}
