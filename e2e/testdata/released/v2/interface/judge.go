// Package released uses every exported name of package judge, with its type, as a user's program might.
package released

import (
	"context"
	"time"

	"gavel/judge"
)

var (
	_ func(string) (*judge.Course, error) = judge.Open

	_ func(*judge.Course, context.Context, string, string, judge.Options) (*judge.Result, error) = (*judge.Course).Judge

	_ judge.Verdict = "AC"

	_ string = judge.Options{}.Language
	_ bool   = judge.Options{}.SamplesOnly
	_ bool   = judge.Options{}.Trusted

	_ judge.Verdict = judge.Result{}.Verdict
	_ string        = judge.Result{}.Message
	_ *float64      = judge.Result{}.Score
	_ float64       = judge.Result{}.MaxScore
	_ []judge.Case  = judge.Result{}.Cases
	_ []string      = judge.Result{}.Warnings

	_ string        = judge.Case{}.Name
	_ judge.Verdict = judge.Case{}.Verdict
	_ string        = judge.Case{}.Message
	_ time.Duration = judge.Case{}.CPU
	_ int64         = judge.Case{}.MemoryBytes
)
