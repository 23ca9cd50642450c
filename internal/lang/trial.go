package lang

import (
	"bufio"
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
	file := File{Name: "starter" + l.Extensions[0], Text: code}
	return DriverTrial{
		Source:   Source{Language: l, Files: []File{file}}.WithFlags(l.calls().TrialFlags...),
		Function: renamed,
		Input:    l.DriverInput(renamed, renamed.SampleCalls(), []value.Value{}),
	}, nil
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
func (t DriverTrial) Passed(output io.ReaderAt) bool {
	lines := NewDriverLines(output)
	var reader value.AnswerReader
	for _, call := range t.Function.SampleCalls() {
		if line := lines.Next(); line == nil || reader.Rewrite(bufio.NewWriter(io.Discard), call.Method, line) != nil {
			return false
		}
	}
	return lines.Next() == nil
}
