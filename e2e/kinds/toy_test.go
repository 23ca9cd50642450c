package kinds

import (
	"context"
	"strings"

	"gavel/internal/course/document"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
	"gavel/internal/kind/kinds"
)

// This file is a whole kind: a program passes if it prints its input so many times.

func init() {
	echo := kind.Definition{Name: "echo", Zero: echoKind{}, Keys: []string{"echoes", "tests"}, Read: readEcho}
	kinds.All = append([]kind.Definition{echo}, kinds.All...)
	ownExamples["echo"] = `
-- problems/p/problem.yaml --
echoes: 2
tests: [{name: sample-1, stdin: "a\n"}, {name: longer, stdin: "b\nc\n"}]
-- reference/p/solution.py --
print(open(0).read() * 2, end="")
-- class/wrong/p.py --
print(open(0).read(), end="")
`
}

type echoKind struct{ Times int }

func readEcho(m kind.Manifest) (kind.Kind, error) {
	var k echoKind
	if err := (document.Fields{"echoes": document.Int(&k.Times, 1, 9)}).ReadKnown(m.Root); err != nil || k.Times == 0 {
		return nil, err
	}
	return k, nil
}

func (echoKind) Traits() kind.Traits { return kind.Traits{Style: "echo", Noun: "an echo"} }

func (k echoKind) Run(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	a, err := s.RunStreams(ctx, c)
	if err != nil {
		return nil, err
	}
	a.Check = func(context.Context) error {
		input, err := c.Input.Source.ReadAll()
		if err != nil {
			return err
		}
		difference, err := compare.Streams(strings.NewReader(strings.Repeat(string(input), k.Times)), a.Output.Reader(), s.Check.Rules)
		a.Reject(difference)
		return err
	}
	return a, nil
}
