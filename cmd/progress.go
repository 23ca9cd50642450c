package cmd

import (
	"fmt"
	"os"
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"gavel/internal/report"
	"gavel/internal/text"
)

// withProgress runs work under a progress bar, if standard error is a terminal. The bar is gone when it returns.
func withProgress(label string, work func(progress func(added, done int)) error) error {
	if !isTerminal(os.Stderr) {
		return work(func(int, int) {})
	}
	bars := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(report.Width/2))
	bar := bars.AddBar(0, mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(text.SafeLine(label)+" ")), mpb.AppendDecorators(decor.CountersNoUnit(" %d/%d, "), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	defer bars.Wait()
	defer bar.Abort(true)
	var total atomic.Int64
	return work(func(added, done int) {
		if added > 0 {
			bar.SetTotal(total.Add(int64(added)), false)
		}
		bar.IncrBy(done)
	})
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
