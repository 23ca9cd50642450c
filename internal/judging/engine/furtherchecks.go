package engine

import (
	"context"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Further is the check that a case makes beyond the answer, if any.
func (c Case) Further() result.FurtherCheck {
	switch {
	case c.Memcheck != nil:
		return result.Memcheck
	case c.Lint != nil:
		return result.Lint
	default:
		return ""
	}
}

// tools finds what a further check needs for a program in a language. It is nil if that is nothing.
func (c Case) tools(l *lang.Language) *lang.Language {
	switch {
	case c.Memcheck != nil && l.CanMemcheck():
		return lang.Valgrind()
	case c.Lint != nil && c.Lint.Commands[l.ID] != nil:
		return l.ForLint(c.Lint.Commands[l.ID])
	default:
		return nil
	}
}

// FurtherTools lists the toolchains that the job's further checks need.
func (j Job) FurtherTools() (all lang.Set) {
	var keys []content.Digest
	for _, c := range j.Cases {
		tools := c.tools(j.Program.Source.Language)
		if tools == nil {
			continue
		}
		if key := content.Key(tools.Tools); !slices.Contains(keys, key) {
			keys = append(keys, key)
			all = append(all, tools)
		}
	}
	return all
}

// toolsID names the tools of a further check as they are installed. It is "" if there are none.
func (b *BuiltJob) toolsID(ctx context.Context, c Case) content.Digest {
	tools := c.tools(b.job.Program.Source.Language)
	if tools == nil {
		return ""
	}
	chain, err := b.engine.Toolchain(ctx, tools)
	if err != nil {
		return "" // The check itself says what is missing.
	}
	return chain.ID
}

// judgeAny judges a case of any kind.
func (b *BuiltJob) judgeAny(ctx context.Context, c Case, options caseOptions) result.Case {
	switch c.Further() {
	case result.Memcheck:
		return b.judgeMemory(ctx, c, options)
	case result.Lint:
		options.release()
		return b.judgeLint(ctx, *c.Lint)
	default:
		return b.judgeFairly(ctx, c, options)
	}
}
