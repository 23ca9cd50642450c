package result

// Measures is what verify found of the strength of a problem's cases.
type Measures struct {
	Sizes []SizeReach `json:"sizes,omitempty"`
	// LargeCases counts the cases that are at least half as large as the largest.
	LargeCases int `json:"large_cases"`
	// Constant is what the best constant output passes. It is nil with a checker or an interactor.
	Constant *Passes `json:"constant_output,omitempty"`
	// Empty is what printing nothing passes. It is nil with those too, and for a function.
	Empty        *Passes        `json:"empty_output,omitempty"`
	MissingWords []MissingWords `json:"missing_words,omitempty"`
	// MissingAnswers lists the words that an answer may evidently be, and that no secret case's is.
	MissingAnswers []string `json:"missing_answers,omitempty"`
	// Stress is set for a problem with stress_tests.
	Stress *StressReach `json:"stress,omitempty"`
}

// StressReach is how near the limits some cases come, as far as their validator tells.
type StressReach struct {
	LargestInput int64 `json:"largest_input_bytes"`
	// Reached names the numbers whose upper bound some case has, and Unreached the others.
	Reached   []string `json:"reached"`
	Unreached []string `json:"unreached"`
}

// SizeReach is how large one size gets in the cases.
type SizeReach struct {
	Name    string `json:"name"`
	Largest int64  `json:"largest"`
	Bound   int64  `json:"bound"`
	// Reachable is less than Bound where the rest of the description rules that out.
	Reachable int64 `json:"reachable"`
	Reached   bool  `json:"reached"`
}

// Passes counts the cases that one output passes.
type Passes struct {
	Cases      int `json:"cases"`
	LargeCases int `json:"large_cases"`
	// Share is Cases as a part of all, from 0 to 1.
	Share float64 `json:"share"`
}

// MissingWords lists the words of one choice or command that the cases lack.
type MissingWords struct {
	Name  string   `json:"name"`
	Never []string `json:"never,omitempty"`
	// NeverLarge lists those that occur only in cases that are not large.
	NeverLarge []string `json:"never_in_large_cases,omitempty"`
}
