package ruling

import (
	"cmp"
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// several is the fewest different programs whose word counts against an answer key.
const several = 3

// A Question is a case on which a class disagrees with the answer key.
type Question struct {
	Problem string
	// Case is the result of one of the programs that agree, or else of one that fails.
	Case result.Case
	// Agreeing holds one result for each different program that gives the class's answer.
	Agreeing []*result.Graded
	// Students handed in those programs.
	Students []string
	// Passing and Ran count different programs.
	Passing int
	Ran     int
}

// A version is one program, and the students who handed it in.
type version struct {
	*result.Graded
	students []string
}

// versionsOf lists the different programs among one problem's results.
func versionsOf(results []*result.Graded) (versions []*version) {
	byText := map[string]*version{}
	for _, r := range results {
		if r.SourceHash == "" || len(r.Cases) == 0 {
			continue
		}
		key := cmp.Or(r.TextHash, r.SourceHash)
		if byText[key] == nil {
			byText[key] = &version{Graded: r}
			versions = append(versions, byText[key])
		}
		byText[key].students = append(byText[key].students, r.Student)
	}
	return versions
}

// QuestionKey lists the cases whose expected output one problem's results put in doubt: a sample that no program
// passes, and a case on which more programs that pass the samples agree on another output than pass it.
func QuestionKey(results []*result.Graded, confirmed Decisions) (questions []Question) {
	versions := versionsOf(results)
	if len(versions) < several {
		return nil
	}
	for place, c := range versions[0].Cases {
		if c.IsFurther() {
			continue
		}
		q := poll(versions, place)
		isOutvoted := len(q.Agreeing) >= several && len(q.Agreeing) > q.Passing
		isUnpassed := c.Public && q.Passing == 0 && q.Ran >= several
		if (isOutvoted || isUnpassed) && !confirmed.Has(q.Problem, c.Name) {
			questions = append(questions, q)
		}
	}
	return questions
}

// poll finds the commonest wrong answer to the case at a place.
func poll(versions []*version, place int) Question {
	q := Question{Problem: versions[0].Problem, Case: versions[0].Cases[place]}
	// The message says where an answer differs, which may lie past the part that its hash covers.
	type answer struct{ hash, message string }
	givers := map[answer][]*version{}
	var commonest []*version
	for _, v := range versions {
		c := v.Cases[place]
		if c.Verdict == result.Accepted {
			q.Passing++
		}
		if c.Verdict != result.Accepted && !c.Verdict.Rejects() {
			continue
		}
		q.Ran++
		if c.AnswerHash == "" || !c.Public && !passesSamples(v.Graded) {
			continue
		}
		given := answer{hash: c.AnswerHash, message: c.Message.English}
		givers[given] = append(givers[given], v)
		if len(givers[given]) > len(commonest) {
			commonest = givers[given]
		}
	}
	for _, v := range commonest {
		q.Case = v.Cases[place]
		q.Agreeing = append(q.Agreeing, v.Graded)
		q.Students = append(q.Students, v.students...)
	}
	slices.SortFunc(q.Students, text.CompareNatural)
	return q
}

func passesSamples(r *result.Graded) bool {
	isFailedSample := func(c result.Case) bool { return c.Public && !c.IsFurther() && c.Verdict != result.Accepted }
	return !slices.ContainsFunc(r.Cases, isFailedSample)
}
