package lang

import (
	"fmt"
	"io"

	"gavel/internal/course/value"
)

// A DriverTrial is a right solution of gavel's own. If it fails, the driver is to blame and no student is.
type DriverTrial struct {
	Source Source
	// Function has the problem's name and types.
	Function *value.Signature
	// Input is what the driver reads.
	Input []byte
}

// DriverTrial makes the trial for a function.
func (l *Language) DriverTrial(function *value.Signature) (DriverTrial, error) {
	renamed := withPlainParams(function)
	code, err := l.StarterFor(renamed)
	if err != nil {
		return DriverTrial{}, err
	}
	file := File{Name: "starter" + l.Extensions[0], Text: l.calls().TrialPreamble + code}
	trial := DriverTrial{Source: Source{Language: l, Files: []File{file}}, Function: renamed}
	if renamed.UsesCalls() {
		trial.Input = l.CallsInput(renamed, renamed.SampleCalls())
	} else {
		trial.Input = l.DriverInput(renamed, renamed.SampleCall().Args, []value.Value{})
	}
	return trial, nil
}

// withPlainParams renames every parameter. The problem's names may be keywords here, and a student is free to
// choose others.
func withPlainParams(function *value.Signature) *value.Signature {
	renamed := &value.Signature{Name: function.Name, Result: function.Result, Throws: function.Throws}
	for i, param := range function.Params {
		param.Name = fmt.Sprint("argument", i)
		renamed.Params = append(renamed.Params, param)
	}
	for _, method := range function.Methods {
		renamed.Methods = append(renamed.Methods, withPlainParams(method))
	}
	return renamed
}

// Passed reports whether the driver wrote what it should.
func (t DriverTrial) Passed(output []byte) bool {
	if !t.Function.UsesCalls() {
		return value.Check(t.Function.Result, output) == nil
	}
	calls := t.Function.SampleCalls()
	lines, started := DriverLines(output)
	if !started || len(lines) != len(calls) {
		return false
	}
	var reader value.AnswerReader
	for i, call := range calls {
		if reader.Rewrite(io.Discard, call.Method, lines[i]) != nil {
			return false
		}
	}
	return true
}
