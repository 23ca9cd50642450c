package result

import (
	"cmp"

	"gavel/internal/base/text"
)

// AddSecretMessage gives a CE the compiler's message that may quote secret tests, unless that is "".
func (r *Result) AddSecretMessage(whole string) {
	if whole == "" {
		return
	}
	r.Detail = cmp.Or(r.Detail, new(Detail))
	r.Detail.WholeCompiler = text.Valid(whole)
}

// CompilerMessage is the fullest message that the detail holds.
func (d *Detail) CompilerMessage() string { return cmp.Or(d.WholeCompiler, d.Compiler) }

// withoutSecrets is the detail less what may quote secret tests. It may be nil.
func (d *Detail) withoutSecrets() *Detail {
	if d == nil {
		return nil
	}
	shown := *d
	shown.WholeCompiler = ""
	return &shown
}
