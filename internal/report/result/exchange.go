package result

// ExchangeSummary says what an import or export did.
type ExchangeSummary struct {
	Problem   string   `json:"problem"`
	Format    string   `json:"format"`
	Cases     int      `json:"cases"`
	Solutions int      `json:"solution_count"`
	Notes     []string `json:"notes"`
}

// NotJudgedNotice is what a student reads on Gradescope, which must have a score, when gavel could not judge.
const NotJudgedNotice = "Your work could not be judged, through no fault of yours. " +
	"This score is not a grade. Submit again, or tell the staff."
