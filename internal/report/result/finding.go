package result

import (
	"fmt"

	"gavel/internal/base/fault"
)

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
