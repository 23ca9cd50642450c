// Package unit reads and prints the sizes and durations that limits are made of.
package unit

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Bytes is an amount of memory or storage.
type Bytes int64

// Sizes are powers of two, however they are spelt: 192MB is 192 MiB, as on Baekjoon.
const (
	KiB Bytes = 1 << 10
	MiB Bytes = 1 << 20
	GiB Bytes = 1 << 30
)

var quantity = regexp.MustCompile(`^(\d+(?:\.\d*)?|\.\d+)\s*(\pL*)$`)

// split separates "1.5 s" into its number and its unit in lower case.
func split(s string) (number float64, suffix string, ok bool) {
	m := quantity.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return 0, "", false
	}
	number, err := strconv.ParseFloat(m[1], 64)
	return number, strings.ToLower(m[2]), err == nil
}

// ParseBytes reads a size such as "192MB". The unit is required.
func ParseBytes(s string) (Bytes, error) {
	number, suffix, ok := split(s)
	if ok && suffix == "" {
		return 0, fmt.Errorf("%q has no unit; write it like %sMB", s, strings.TrimSpace(s))
	}
	var scale Bytes
	switch suffix {
	case "b":
		scale = 1
	case "k", "kb", "kib":
		scale = KiB
	case "m", "mb", "mib":
		scale = MiB
	case "g", "gb", "gib":
		scale = GiB
	}
	if !ok || scale == 0 {
		return 0, fmt.Errorf("%q is not a size; write it like 192MB, 512KB or 1.5GB", s)
	}
	if number*float64(scale) > float64(1024*GiB) {
		return 0, fmt.Errorf("%q is too large; the most is 1024GB", s)
	}
	return Bytes(math.Round(number * float64(scale))), nil
}

// String prints a size with at most one decimal: "192 MiB", "1.4 MiB".
func (b Bytes) String() string {
	scale, name := Bytes(1), "B"
	switch {
	case b >= GiB && b%GiB == 0, b >= 10*GiB:
		scale, name = GiB, "GiB"
	case b >= MiB:
		scale, name = MiB, "MiB"
	case b >= KiB:
		scale, name = KiB, "KiB"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(b)/float64(scale)), ".0") + " " + name
}

// Megabytes spells a size exactly, as a manifest does.
func Megabytes(b Bytes) string {
	return strconv.FormatFloat(float64(b)/float64(MiB), 'f', -1, 64) + "MB"
}

// ParseDuration reads "2s", "1500ms" or a bare number of seconds.
func ParseDuration(s string) (time.Duration, error) {
	number, suffix, ok := split(s)
	var scale time.Duration
	switch suffix {
	case "", "s", "sec", "secs", "second", "seconds", "초":
		scale = time.Second
	case "ms":
		scale = time.Millisecond
	case "m", "min":
		scale = time.Minute
	}
	if !ok || scale == 0 {
		return 0, fmt.Errorf("%q is not a time; write it like 2s, 1.5s or 1500ms", s)
	}
	if number*float64(scale) > float64(24*time.Hour) {
		return 0, fmt.Errorf("%q is too long; the most is a day", s)
	}
	return time.Duration(math.Round(number * float64(scale))), nil
}

// Seconds prints a duration as a limit is written: "2 s", "0.25 s".
func Seconds(d time.Duration) string {
	return strconv.FormatFloat(float64(d.Milliseconds())/1000, 'f', -1, 64) + " s"
}
