package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report"
)

// app holds the flags that commands share.
type app struct {
	bundled    fs.FS
	dir        string
	useBundled bool
	format     format
	reports    []reportFile
	options    engine.Options
}

func (a *app) addFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&a.dir, "course", "C", "", "the course's folder `DIR` (default: found from here upwards)")
	flags.BoolVar(&a.useBundled, "bundled", false, "use the course that is built into gavel")
	flags.StringVar((*string)(&a.format), "format", string(asTable), "table or json; for run, verify and grade, also junit, markdown or csv; for show, html")
	flags.IntVarP(&a.options.Jobs, "jobs", "j", 0, "programs to run at once (default: by CPUs and memory)")
	flags.StringVar((*string)(&a.options.Sandbox), "sandbox", string(sandbox.Auto), "auto, namespace, landlock, uid or none")
	addSwitch(flags, "no-cache", &a.options.Reuse, engine.ReuseNothing, "build and run everything afresh")
	flags.BoolVar(&a.options.Cold, "cold", false, "start a program anew for every case and test, which is slower")
}

func checkChoice[S ~string](flag string, value S, choices ...S) error {
	if !slices.Contains(choices, value) {
		return fmt.Errorf("--%s cannot be %q here; %s", flag, value, text.Suggest(value, choices))
	}
	return nil
}

// checkFlags checks the shared flags. formats are those that the command has besides table.
func (a *app) checkFlags(formats ...format) error {
	if a.options.Jobs < 0 || a.options.Jobs > 4096 {
		return errors.New("--jobs must be from 1 to 4096")
	}
	if a.useBundled && a.dir != "" {
		return errors.New("--bundled and -C name different courses; pass one of the two")
	}
	return cmp.Or(
		checkChoice("format", a.format, append([]format{asTable}, formats...)...),
		checkChoice("sandbox", a.options.Sandbox, slices.Concat([]sandbox.Level{sandbox.Auto}, sandbox.Confining(), []sandbox.Level{sandbox.None})...),
	)
}

// A fallback says what a command does where there is no course.
type fallback bool

const (
	orBundled fallback = true
	orFail    fallback = false
)

// openCourse checks the shared flags, and finds the course that they mean.
func (a *app) openCourse(missing fallback, formats ...format) (*course.Course, error) {
	if err := a.checkFlags(formats...); err != nil {
		return nil, err
	}
	if !a.useBundled {
		if info, err := os.Stat(cmp.Or(a.dir, ".")); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("-C %s: there is no such folder", a.dir)
		}
		root, err := course.Find(cmp.Or(a.dir, "."))
		switch {
		case err != nil:
			return nil, err
		case root != "" || a.dir != "":
			return course.OpenDir(cmp.Or(root, a.dir))
		case missing == orFail:
			return nil, errors.New("there is no course here or in any folder above; name one with -C DIR, start one with gavel init, or pass --bundled")
		}
	}
	return course.Open(a.bundled, "bundled")
}

// courseFlags are those that another command needs to find the same course.
func (a *app) courseFlags() []string {
	switch {
	case a.useBundled:
		return []string{"--bundled"}
	case a.dir != "":
		return []string{"-C", a.dir}
	}
	return nil
}

// engineOptions keep the course, and any further paths, from all programs.
func (a *app) engineOptions(c *course.Course, secret ...string) engine.Options {
	options := a.options
	options.Secret = append(c.Secrets(), secret...)
	options.Warn = warn
	if self, err := os.Executable(); err == nil && c.Dir == "" {
		options.Private = []string{self} // The bundled course's answers lie in it.
	}
	return options
}

func warn(message string) {
	_, _ = fmt.Fprintln(logTo(os.Stderr), "gavel: warning:", text.Safe(message))
}

// withEngine runs use with an engine, and closes it.
func withEngine(ctx context.Context, options engine.Options, use func(*engine.Engine) error) error {
	e, err := engine.Open(ctx, options)
	if err != nil {
		return err
	}
	err = use(e)
	if closeErr := e.Close(); closeErr != nil {
		options.Warn(closeErr.Error())
	}
	return err
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && !strings.EqualFold(os.Getenv("TERM"), "dumb")
}

func newTerminal() *report.Terminal {
	return report.NewTerminal(logTo(os.Stdout), isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "")
}

// printReport writes a report for people.
func printReport(write func(*report.Terminal)) error {
	t := newTerminal()
	write(t)
	return fault.Machine(t.Err())
}
