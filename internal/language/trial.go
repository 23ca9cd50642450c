package language

import (
	"fmt"
	"strings"

	"gavel/internal/value"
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
	// The problem's names for parameters may be keywords here, and a student is free to choose others.
	renamed := &value.Signature{Name: function.Name, Result: function.Result}
	var args []value.Value
	for i, param := range function.Params {
		param.Name = fmt.Sprint("argument", i)
		renamed.Params = append(renamed.Params, param)
		args = append(args, sampleOf(param.Type))
	}
	code, err := l.StarterFor(renamed)
	if err != nil {
		return DriverTrial{}, err
	}
	if l.Dialect == C || l.Dialect == CPP {
		// A course's flags may make this warning an error.
		code = "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n" + code
	}
	file := File{Name: "starter" + l.Extensions[0], Text: code}
	return DriverTrial{
		Source:   Source{Language: l, Files: []File{file}},
		Function: renamed,
		Input:    l.DriverInput(renamed, args, []value.Value{}),
	}, nil
}

// sampleOf is a small value of a type. Each array has one element.
func sampleOf(t value.Type) value.Value {
	element := "1"
	switch t.Base {
	case value.Bool:
		element = "true"
	case value.String:
		element = `"a"`
	default:
	}
	literal := strings.Repeat("[", t.Depth) + element + strings.Repeat("]", t.Depth)
	sample, _ := value.Parse(t, []byte(literal)) // It is spelt for this type.
	return sample
}
