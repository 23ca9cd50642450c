package result

import (
	"fmt"

	"gavel/internal/base/fault"
)

// NewFinding words a finding. caseName may be "".
func NewFinding(
	severity Severity, check Check, at fault.Position, caseName, format string, args ...any,
) Finding {
	return Finding{
		Severity: severity,
		Check:    check,
		Case:     caseName,
		File:     at.File,
		Line:     at.Line,
		Message:  fmt.Sprintf(format, args...),
	}
}

// Warn adds a warning that concerns no one case.
func (r *CheckReport) Warn(check Check, at fault.Position, format string, args ...any) {
	r.Findings = append(r.Findings, NewFinding(SeverityWarning, check, at, "", format, args...))
}
