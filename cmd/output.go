package cmd

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

// A format is a value of --format, or the first half of one of --report.
type format string

const (
	asTable      format = "table"
	asJSON       format = "json"
	asHTML       format = "html"
	asJUnit      format = "junit"
	asMarkdown   format = "markdown"
	asCSV        format = "csv"
	asGradescope format = "gradescope"
)

// reportFormats are those of the commands that take --report, besides table.
var reportFormats = []format{asJSON, asJUnit, asMarkdown, asCSV}

// A reportFile is one --report.
type reportFile struct {
	format format
	path   string
}

func (a *app) addReportFlag(flags *pflag.FlagSet, more ...format) {
	flags.Func("report", "also write `FORMAT=PATH`: table, json, junit, markdown or csv; repeatable", func(s string) error {
		kind, path, _ := strings.Cut(s, "=")
		if path == "" {
			return errors.New("write it like junit=report.xml")
		}
		a.reports = append(a.reports, reportFile{format(strings.ToLower(kind)), path})
		return cmp.Or(checkChoice("report", format(strings.ToLower(kind)), slices.Concat([]format{asTable}, reportFormats, more)...), checkReplaceable(path))
	})
}

// reportStarts are how gavel's own reports begin. A file that begins otherwise is somebody's work.
var reportStarts = []string{
	"{\n  \"schema\": ", `{"schema":`, `{"score": `, "{\n  \"score\": ", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gavel ",
	"## gavel ", "\uFEFFProblem,Su", "\uFEFFStudent,Name,", "Problem ", "Course: ",
}

func checkReplaceable(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return nil // Writing it will say what is wrong.
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; name one, or use --format for standard output", path)
	}
	start, _ := io.ReadAll(io.LimitReader(file, 100))
	if len(start) > 0 && !slices.ContainsFunc(reportStarts, func(known string) bool { return bytes.HasPrefix(start, []byte(known)) }) {
		return fmt.Errorf("%s is not a report of gavel's, and gavel overwrites nothing else; choose another name", path)
	}
	return nil
}

// An output is what a command found, in each format that it has.
type output struct {
	table func(*report.Terminal)
	// shown says that the table has been printed already, part by part.
	shown  bool
	others map[format]content.Source
	digest *report.Digest
}

func (o output) in(f format) content.Source {
	switch f {
	case asTable:
		return func(w io.Writer) error {
			t := report.NewTerminal(w, false)
			o.table(t)
			return t.Err()
		}
	case asJUnit:
		return o.digest.JUnit
	case asMarkdown:
		return o.digest.Markdown
	case asCSV:
		return o.digest.CSV
	default:
		return o.others[f]
	}
}

// emit prints an output in the format asked for, and writes its reports.
func (a *app) emit(o output) (err error) {
	if a.format != asTable {
		err = a.print(o.in(a.format))
	} else if !o.shown {
		err = printReport(o.table)
	}
	for _, file := range a.reports {
		if saveErr := o.in(file.format).Save(file.path); saveErr != nil {
			err = cmp.Or(err, fault.In(file.path).Errorf("cannot write the report: %w", saveErr))
		}
	}
	if onGitHub() && o.digest != nil {
		if summaryErr := errors.Join(annotate(o.digest.Annotations()), appendSummary(o.digest)); summaryErr != nil {
			warn("the job summary could not be written: " + summaryErr.Error())
		}
	}
	return err
}

// print writes a document to standard output.
func (a *app) print(document content.Source) error {
	if !onGitHub() {
		return fault.Machine(document(os.Stdout))
	}
	data, err := document.ReadAll()
	if err == nil {
		_, err = report.Defused{Log: os.Stdout, JSON: a.format == asJSON}.Write(data)
	}
	return fault.Machine(err)
}

func onGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// logTo is a stream for whole lines of text that anybody may have written.
func logTo(stream *os.File) io.Writer {
	if onGitHub() {
		return report.Defused{Log: stream}
	}
	return stream
}

// annotate writes to standard error, which the runner reads too, so that standard output holds the report alone.
func annotate(annotations []report.Annotation) error {
	return report.WriteAnnotations(os.Stderr, os.Getenv("GITHUB_WORKSPACE"), annotations)
}

// annotateMistake shows an error that lies in a file beside its line.
func annotateMistake(err error) {
	if mistake, ok := errors.AsType[*fault.Mistake](err); ok && onGitHub() {
		_ = annotate(report.Annotate(result.SeverityError, mistake.Position, mistake.Cause.Error())) // The error itself has been printed.
	}
}

func appendSummary(d *report.Digest) error {
	// GitHub drops a step's summary that is larger than 1 MiB.
	const most = 900 << 10
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	data, err := content.Source(d.Markdown).ReadAll()
	if err != nil || path == "" {
		return err
	}
	if len(data) > most {
		data = append(data[:bytes.LastIndexByte(data[:most], '\n')+1], "\nThe rest is too long for a summary.\n"...)
	}
	file, err := os.OpenFile(filepath.Clean(path), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(append(data, '\n'))
	return errors.Join(err, file.Close())
}
