// Package cmd is gavel's command line: a file for each command, with flags in and a report out.
package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/version"
)

// An exitStatus is also an error, for a command that has printed its report and has no more to say.
type exitStatus int

// The exit statuses. The first that applies is the one.
const (
	exitMisuse      exitStatus = 2
	exitCannotJudge exitStatus = 3
	exitRejected    exitStatus = 1
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// outcome is the end of a command that judged or checked something.
func outcome(judgeError, rejected bool) error {
	switch {
	case judgeError:
		return exitCannotJudge
	case rejected:
		return exitRejected
	}
	return nil
}

// Main runs the command in os.Args, and returns its exit status. bundled is the course to fall back on.
func Main(bundled fs.FS) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second Ctrl-C ends gavel at once.
	context.AfterFunc(ctx, stop)
	err := execute(ctx, bundled)
	if reported, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(reported)
	}
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "gavel: interrupted")
		return int(exitInterrupted)
	}
	_, _ = fmt.Fprintln(logTo(os.Stderr), "gavel:", text.Safe(err.Error()))
	annotateMistake(err)
	if fault.IsMachine(err) {
		return int(exitCannotJudge)
	}
	return int(exitMisuse)
}

func execute(ctx context.Context, bundled fs.FS) (err error) {
	defer fault.Recover(&err)
	return newRoot(&app{bundled: bundled}).ExecuteContext(ctx)
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "gavel",
		Short: "A batch judge for programming courses",
		Long: `gavel judges submissions against a course's problems, in a sandbox.

Exit status: 2 if the call or the course is wrong; 3 if gavel could not judge;
1 if a submission was rejected, a check failed, or a search found something;
0 otherwise.`,
		Example: `  gavel list
  gavel run 2206 main.cpp
  gavel init my-course`,
		Version: version.Name(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, c.CommandPath())
	})
	a.addFlags(root.PersistentFlags())
	root.AddCommand(
		a.runCommand(), a.explainCommand(), a.listCommand(), a.showCommand(), a.genCommand(), a.verifyCommand(), a.hardenCommand(),
		a.initCommand(), a.newCommand(), schemaCommand(), a.gradeCommand(), a.publishCommand(), a.mergeCommand(), a.workerCommand(),
		a.importCommand(), a.exportCommand(), a.doctorCommand(), a.calibrateCommand(), a.cacheCommand(), manCommand(),
	)
	return root
}

// needs checks the number of arguments. most is -1 for no limit.
func needs(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s; see %s --help", c.UseLine(), c.CommandPath())
		}
		return nil
	}
}
