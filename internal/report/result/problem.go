package result

// Problem is what students may know of a problem.
type Problem struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Source   string `json:"source,omitempty"`
	Style    string `json:"style"`
	Function string `json:"function,omitempty"`
	CPU      Millis `json:"time_limit_ms"`
	Memory   KiB    `json:"memory_limit_kib"`
	Points   Points `json:"points"`
	Cases    int    `json:"cases"`

	// A list of problems leaves these out.
	Statement string           `json:"statement,omitempty"`
	Limits    []LanguageLimits `json:"limits,omitempty"`
	Groups    []ProblemGroup   `json:"groups,omitempty"`
	Samples   []Sample         `json:"samples,omitempty"`
}

// LanguageLimits are the limits in one language.
type LanguageLimits struct {
	Language string `json:"language"`
	Name     string `json:"name"`
	Limits
}

// ProblemGroup is a group of cases.
type ProblemGroup struct {
	Name    string   `json:"name"`
	Points  Points   `json:"points"`
	Depends []string `json:"depends,omitempty"`
}

// Sample is a public case.
type Sample struct {
	Name   string `json:"name"`
	Input  string `json:"input"`
	Output string `json:"output"`
}
