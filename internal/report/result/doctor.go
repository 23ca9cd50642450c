package result

import "gavel/internal/judging/speed"

// Diagnosis is the state of the machine.
type Diagnosis struct {
	System string `json:"system"`
	CPUs   int    `json:"cpus"`
	// Memory is 0 where the system does not say.
	Memory KiB `json:"memory_kib"`
	// Sandbox is the level that commands would use, or "" if none works.
	Sandbox   string         `json:"sandbox"`
	Cgroup    bool           `json:"cgroup"`
	Levels    []MachineTrial `json:"levels"`
	Languages []MachineTrial `json:"languages"`
	// Frameworks are those for unit tests.
	Frameworks []MachineTrial `json:"frameworks"`
	// Checks has the tools for memcheck and lint.
	Checks []MachineTrial `json:"checks"`
	Cache  MachineTrial   `json:"cache"`
	Advice string         `json:"advice,omitempty"`
}

// MachineTrial is one thing that was tried.
type MachineTrial struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Message is a version or a size, or else the reason for a failure and its remedy.
	Message string `json:"message"`
}

// Calibration is what calibrate measured.
type Calibration struct {
	Speed speed.Speed `json:"machine_speed"`
	// Stated is the speed that the course had, or 0, and Factor what its time limits were multiplied by here.
	Stated  speed.Speed  `json:"stated_speed"`
	Factor  speed.Factor `json:"speed_factor"`
	Written bool         `json:"written"`
}
