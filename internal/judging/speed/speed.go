// Package speed measures how fast this machine is, so that a time limit can mean the same on another.
package speed

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// Speed is how often a machine does a fixed piece of work in a second of CPU time. Zero is unknown.
//
// Courses store it, so the work must never change.
type Speed float64

// Parse reads a stored speed.
func Parse(spelt string) (Speed, error) {
	const fastest = 1e9
	number, err := strconv.ParseFloat(spelt, 64)
	if inRange := 0 < number && number < fastest; err != nil || !inRange {
		return 0, fmt.Errorf("%q is not a speed; delete the line, and let gavel calibrate write one", spelt)
	}
	return Speed(number), nil
}

func (s Speed) String() string { return strconv.FormatFloat(math.Round(float64(s)), 'f', 0, 64) }

// Thorough is the time that measuring takes for a speed that is stored.
const Thorough = time.Second

// Estimate is quick enough for every command. It is the median of several readings, since one may meet a bad moment.
func Estimate() Speed {
	const reading, pause = 8 * time.Millisecond, 5 * time.Millisecond
	readings := []Speed{Measure(reading)}
	for range 4 {
		time.Sleep(pause)
		readings = append(readings, Measure(reading))
	}
	slices.Sort(readings)
	return readings[len(readings)/2]
}

// Measure repeats the work for some CPU time, and takes the median.
// Like a program's own time, it does not count waiting for a CPU, and does count a neighbour that slows the CPU down.
func Measure(budget time.Duration) Speed {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	table := new(workTable)
	work(table) // This brings the table's pages in.
	var times []time.Duration
	for started := threadTime(); threadTime()-started < budget; {
		before := threadTime()
		work(table)
		times = append(times, threadTime()-before)
	}
	slices.Sort(times)
	return Speed(time.Second) / Speed(max(times[len(times)/2], time.Microsecond))
}

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // Linux and macOS both have this clock.
	return time.Duration(now.Nano())
}

// A workTable fits a second-level cache, and not a first.
type workTable [1 << 15]uint64

// work has two halves that take about as long. Interpreters slow down as independent loads and stores do, most of
// all beside another thread on their core. Compiled code slows down as a chain of dependent steps does.
func work(table *workTable) {
	const size = uint64(len(table))
	for i := range uint64(250_000) {
		table[i%size] += table[(i*7)%size] ^ table[(i*13)%size]
	}
	x := uint64(1)
	for range 40_000 {
		x = x*6364136223846793005 + table[x>>49] + 1
		table[x>>20%size] ^= x
	}
}

// A Factor is what a time limit is multiplied by.
type Factor float64

const (
	// MaxFactor keeps a starved machine, or a mistyped speed, from letting any program pass.
	MaxFactor Factor = 4
	// wobble is how far apart two measurements of one machine often are.
	wobble = 1.15
)

// Ratio is how many times as long this machine takes as one of a stated speed.
// It is 1 where the two are within a measurement's wobble.
func (s Speed) Ratio(stated Speed) float64 {
	ratio := float64(stated / s)
	if stated == 0 || 1/wobble < ratio && ratio < wobble {
		return 1
	}
	return ratio
}

// Factor widens the limits that were set at a stated speed, to one decimal. It never narrows them.
func (s Speed) Factor(stated Speed) Factor {
	return min(MaxFactor, max(1, Factor(math.Round(10*s.Ratio(stated))/10)))
}

// Widen applies the factor. The zero Factor changes nothing.
func (f Factor) Widen(limit time.Duration) time.Duration {
	return time.Duration(math.Round(float64(limit) * float64(max(f, 1))))
}
