package course_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/course/shape"
	_ "gavel/internal/lang/dialects"
)

func TestWhatCasesAreAbout(t *testing.T) {
	problemWith := func(entry string) *course.Problem {
		manifest := "time_limit: 1s\nmemory_limit: 64MB\ninput: [{n: {int: 1..9}}]\ntests: [{name: a, " + entry + "}]"
		return testenv.Must(testenv.Must(course.Open(fstest.MapFS{
			"gavel.yaml":              {},
			"problems/p/problem.yaml": {Data: []byte(manifest)},
			"testcases/p/b.yaml":      {Data: []byte("about: by hand")},
		}, "course")).Problem("p"))
	}
	p := problemWith("extreme: [largest, equal], about: ties")
	topics := testenv.Must(p.CaseFolder().Topics())
	if topics["a"].About != "ties" || topics["b"].About != "by hand" || topics["a"].Drawn.English != "the largest input, with all values equal" {
		t.Errorf("got %+v", topics)
	}
	if p.Tests[0].Key != problemWith("extreme: [largest, equal]").Tests[0].Key {
		t.Error("about is part of a key")
	}
	for _, extreme := range shape.Extremes() {
		recipe := shape.Recipe{Shape: p.Shape, Extremes: []shape.Extreme{extreme}}
		if strings.Contains(recipe.Words().English, "drawn_") {
			t.Errorf("%s has no words", extreme)
		}
	}
}
