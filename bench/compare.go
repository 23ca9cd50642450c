package main

import (
	"bytes"
	"fmt"
	"log"
	"runtime"
	"time"

	"gavel/internal/judging/compare"
)

// compare measures the comparison of equal outputs, and of ones that differ in every separator.
func (b *bench) compare() {
	const size = 60_000_000
	var expected []byte
	for n := uint64(1); len(expected) < size; n = n*6364136223846793005 + 1442695040888963407 {
		expected = fmt.Appendln(expected, n>>34)
	}
	for name, actual := range map[string][]byte{"the same bytes": bytes.Clone(expected), "CRLF for LF": bytes.ReplaceAll(expected, []byte("\n"), []byte("\r\n"))} {
		var before, after runtime.MemStats
		var times []time.Duration
		runtime.ReadMemStats(&before)
		for range rounds {
			started := time.Now()
			if must(compare.Streams(bytes.NewReader(expected), bytes.NewReader(actual), compare.Rules{Mode: compare.Tokens})) != nil {
				log.Panic("they differ")
			}
			times = append(times, time.Since(started))
		}
		runtime.ReadMemStats(&after)
		fmt.Printf("60 MB, %-15s %.0f MB/s, allocating %d KiB in all\n", name, size/1e6/median(times).Seconds(), (after.TotalAlloc-before.TotalAlloc)>>10)
	}
}
