// Package author does an instructor's work on a course: it starts courses and
// problems, generates test cases, and proves problems sound.
package author

import (
	"fmt"

	"gavel/internal/base/fault"
	"gavel/internal/report/result"
)

func newFinding(
	severity result.Severity, check result.Check, at fault.Position, caseName, format string, args ...any,
) result.Finding {
	return result.Finding{
		Severity: severity,
		Check:    check,
		Case:     caseName,
		File:     at.File,
		Line:     at.Line,
		Message:  fmt.Sprintf(format, args...),
	}
}
