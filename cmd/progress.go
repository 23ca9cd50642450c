package cmd

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"gavel/internal/base/text"
	"gavel/internal/report"
)

// A display is a progress bar, with a status beside it and lines above it.
type display struct {
	progress func(added, done int)
	status   func(string)
	log      io.Writer
}

// withDisplay runs work under a progress bar, if standard error is a terminal. The bar is gone when it returns.
func withDisplay(label string, work func(display) error) error {
	if !isTerminal(os.Stderr) {
		return work(display{func(int, int) {}, func(string) {}, os.Stderr})
	}
	var status atomic.Value
	status.Store("")
	bars := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(report.Width/4))
	bar := bars.AddBar(0, mpb.BarRemoveOnComplete(), mpb.PrependDecorators(decor.Name(text.SafeLine(label)+" ")), mpb.AppendDecorators(
		decor.CountersNoUnit(" %d/%d, "), decor.AverageETA(decor.ET_STYLE_GO), decor.Any(func(decor.Statistics) string { return fmt.Sprint(" left", status.Load()) })))
	defer bars.Wait()
	defer bar.Abort(true)
	var total atomic.Int64
	return work(display{
		progress: func(added, done int) {
			if added > 0 {
				bar.SetTotal(total.Add(int64(added)), false)
			}
			bar.IncrBy(done)
		},
		status: func(s string) { status.Store("; " + text.SafeLine(s)) },
		log:    bars,
	})
}

// withProgress is withDisplay for work that only counts.
func withProgress(label string, work func(progress func(added, done int)) error) error {
	return withDisplay(label, func(d display) error { return work(d.progress) })
}

// withStatus runs work under a line that says what it is doing, if standard error is a terminal.
func withStatus(work func(status func(string)) error) error {
	if !isTerminal(os.Stderr) {
		return work(func(string) {})
	}
	var latest atomic.Value
	latest.Store("")
	bars := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(1))
	bar := bars.AddSpinner(0, mpb.BarRemoveOnComplete(), mpb.AppendDecorators(
		decor.Elapsed(decor.ET_STYLE_GO), decor.Any(func(decor.Statistics) string { return fmt.Sprint(" ", latest.Load()) })))
	defer bars.Wait()
	defer bar.Abort(true)
	return work(func(status string) { latest.Store(text.SafeLine(status)) })
}
