package report

import (
	"fmt"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// Doctor prints the state of the machine.
func (t *Terminal) Doctor(course string, d *result.Diagnosis) {
	t.prose(faint, "Course: %s", course)
	machine := fmt.Sprintf("Machine: %s, %s", d.System, text.Count(d.CPUs, "CPU"))
	if d.Memory > 0 {
		machine += fmt.Sprintf(", %s free", d.Memory.Bytes())
	}
	t.prose(plain, "%s", machine)
	t.trials("Sandboxes", d.Levels...)
	t.trials("Languages", d.Languages...)
	t.trials("Frameworks for unit tests", d.Frameworks...)
	t.trials("Further checks", d.Checks...)
	t.trials("Cache", d.Cache)
	t.line("")
	switch {
	case d.Sandbox == "":
		t.prose(red, "%s", d.Advice)
	case d.Cgroup:
		t.prose(plain, "Sandbox: %s, with a delegated cgroup as a hard cap", d.Sandbox)
	default:
		t.prose(plain, "Sandbox: %s; no cgroup is delegated, and none is needed", d.Sandbox)
	}
}

func (t *Terminal) trials(title string, trials ...result.MachineTrial) {
	t.line("")
	t.prose(bold, "%s", title)
	for _, trial := range trials {
		if trial.OK {
			t.prose(green, "ok  %-11s %s", trial.Name, trial.Message)
		} else {
			t.prose(yellow, "no  %-11s %s", trial.Name, trial.Message)
		}
	}
}
