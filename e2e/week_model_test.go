package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A week is a class on Canvas, its assistant, and the truth about both.
type week struct {
	*rand.Rand
	t          *testing.T
	dir        string
	isOrdinary bool
	story      []string
	students   []*weekStudent
	// day counts from the deadline, and clock numbers all that happens.
	day, clock int

	// perDay, isVoid and decisions make up the assignment file.
	perDay    int
	isVoid    bool
	decisions string
	// times and marks are the rows of the two sheets, and oldSheets the marks as each grading read them.
	times     map[string]string
	marks     map[string]weekMark
	oldSheets []map[string]weekMark
	// clipboard has the lines that the assistant has filled in and not yet pasted, and what they would decide.
	clipboard []func()

	newDownloads []string
	last         *weekGrading
	lastText     string
}

// An attempt is a file as a student handed it in. The zero attempt is none.
type attempt struct {
	path, text, time string
	day              int
	isRight          bool
}

// A portfolio has a student's attempts for 11, 22 and the report.
type portfolio map[string]attempt

const theReport = "report"

// version names the work on some problems.
func (p portfolio) version(problems ...string) (version string) {
	for _, problem := range append(problems, theReport) {
		version += p[problem].text + "|"
	}
	return version
}

type weekStudent struct {
	id, canvasID string
	// onCanvas is what was handed in, given what has been downloaded, and shown what the last report had.
	onCanvas, given, shown portfolio
	extension              int
	overrides              map[string]weekMark
	mark                   weekMark
	// standsFor lists the versions that the marks were said to hold for.
	standsFor []string
}

// A weekMark is some points that a person gave to one version of the work.
type weekMark struct {
	points           float64
	comment, version string
}

func newWeek(t *testing.T, seed uint64) *week {
	w := &week{Rand: rand.New(rand.NewPCG(seed, 27)), t: t, dir: newCourse(t, 3), day: -1, perDay: 10}
	w.times, w.marks = map[string]string{}, map[string]weekMark{}
	roster := lines("Student,ID,SIS User ID,Week (1)", "Points Possible,,,10")
	for i := range 4 {
		s := &weekStudent{id: fmt.Sprint(2001 + i), canvasID: fmt.Sprint(101 + i), overrides: map[string]weekMark{}}
		s.onCanvas, s.given, s.shown = portfolio{}, portfolio{}, portfolio{}
		w.students = append(w.students, s)
		roster += lines("Sample," + s.canvasID + "," + s.id + ",")
	}
	write(t, w.dir, files{"roster.csv": roster})
	// Problem 22 triples its number, so that the samples tell the problems apart.
	for i, name := range []string{"sample-0", "hidden-1", "hidden-2"} {
		write(t, w.dir, files{"testcases/22/" + name + ".out": fmt.Sprint(3 * (7770 + i))})
	}
	w.writeFiles()
	return w
}

func (w *week) writeFiles() {
	assignment := deadline + lines("problems: [11]", "times: times.csv", "marks: marks.csv", "rubric: {style: 10}", "ignore: ['*.pdf']")
	assignment += fmt.Sprintf("late: {per_day: %d%%}\n", w.perDay)
	if w.isVoid {
		assignment += "void: [{problem: 11, case: hidden-1, reason: unfair}]\n"
	}
	times, marks := lines("Student,Problem,Time"), lines("Student,Item,Points,Comment")
	for _, s := range w.students {
		if s.extension > 0 {
			assignment += fmt.Sprintf("extensions: {%s: 2026-03-%d 23:59}\n", s.id, 20+s.extension)
		}
		for _, problem := range []string{"11", "22"} {
			times += lines(s.id + "," + problem + "," + w.times[s.id+problem])
		}
		if mark, isMarked := w.marks[s.id]; isMarked {
			marks += fmt.Sprintf("%s,style,%v,%s\n", s.id, mark.points, mark.comment)
		}
	}
	write(w.t, w.dir, files{"a.yaml": assignment + w.decisions, "times.csv": times, "marks.csv": marks})
}

func (w *week) handIn() {
	s := pick(w.Rand, w.students)
	parts := []string{pick(w.Rand, []string{"11", "11", "22", "22", theReport})}
	if w.isOrdinary || w.clock == 0 {
		parts = []string{"11", "22", theReport}
	}
	if w.isOrdinary && len(s.onCanvas) > 0 {
		return
	}
	if w.chance(4) && w.clock > 0 {
		w.day = min(w.day+1, 4)
	}
	for _, part := range parts {
		s.onCanvas[part] = w.newAttempt(s, part)
		w.log("%s hands in %+v", s.id, s.onCanvas[part])
	}
}

func (w *week) newAttempt(s *weekStudent, part string) attempt {
	w.clock++
	a := attempt{day: w.day, time: fmt.Sprintf("2026-03-%d 10:%02d", 20+w.day, w.clock%60)}
	name := part + ".sh"
	switch before := s.onCanvas[part]; {
	case before.path != "" && w.chance(3):
		a, name = before, before.path[strings.LastIndex(before.path, "_")+1:]
		// If the bytes were not downloaded before, gavel has only this upload to go by.
		if s.given[part].text != a.text {
			return before
		}
	case part == theReport:
		a.text, name = fmt.Sprint("%PDF-", w.clock), "report.pdf"
	default:
		a.isRight = w.chance(2)
		answer := map[string]string{"11": "2 * n", "22": "3 * n"}[part]
		if !a.isRight {
			answer = "n % 2 ? " + s.id + " : " + answer
		}
		a.text = fmt.Sprintf("read n; echo $((%s)) # %d", answer, w.clock)
		if part == "22" && !w.isOrdinary && w.chance(3) {
			name = "homework.sh"
		}
	}
	late := ""
	if w.day > 0 {
		late = "LATE_"
	}
	a.path = fmt.Sprintf("sample_%s%s_%d_%s", late, s.canvasID, 5000+w.clock, name)
	return a
}

// download takes the whole class, or a part of it. The assistant may forget the times of work that was handed in again.
func (w *week) download() {
	name := fmt.Sprint("download", len(w.story))
	isWhole := w.chance(2) || w.last == nil
	taken := files{}
	for _, s := range w.students {
		if !isWhole && w.chance(2) {
			continue
		}
		for _, part := range slices.Sorted(maps.Keys(s.onCanvas)) {
			a := s.onCanvas[part]
			taken[name+"/"+a.path] = a.text
			if a.text != s.given[part].text && (w.isOrdinary || w.last == nil || !w.chance(3)) {
				w.times[s.id+part] = a.time
			}
			s.given[part] = a
		}
	}
	if len(taken) > 0 {
		w.log("%s has %v, with the times %v", name, slices.Sorted(maps.Keys(taken)), w.times)
		write(w.t, w.dir, taken)
		w.newDownloads = append(w.newDownloads, name)
		w.writeFiles()
	}
}

func (w *week) editSettings() {
	switch w.IntN(3) {
	case 0:
		w.perDay = 30 - w.perDay
	case 1:
		w.isVoid = !w.isVoid
	default:
		pick(w.Rand, w.students).extension = w.IntN(3)
	}
	w.log("the settings are edited")
	w.writeFiles()
}

func (w *week) mark() {
	if s := pick(w.Rand, w.students); len(s.shown) > 0 {
		w.clock++
		// No comment comes twice, since going back to an earlier row is what an old sheet does.
		s.mark = weekMark{points: float64(w.IntN(21)) / 2, comment: fmt.Sprint("said ", w.clock), version: s.shown.version("11", "22")}
		w.marks[s.id] = s.mark
		w.log("%s is marked: %+v", s.id, s.mark)
		w.writeFiles()
	}
}

// restoreOldSheet waits until a grading has read the newest, since nothing else could know what is lost.
func (w *week) restoreOldSheet() {
	if maps.Equal(w.marks, w.oldSheets[len(w.oldSheets)-1]) {
		w.marks = maps.Clone(pick(w.Rand, w.oldSheets))
		w.log("an old sheet is copied over the marks: %v", w.marks)
		w.writeFiles()
	}
}

func (w *week) override() {
	s, problem := pick(w.Rand, w.students), pick(w.Rand, []string{"11", "22"})
	w.clock++
	s.overrides[problem] = weekMark{points: float64(w.IntN(101)), version: s.shown.version(problem)}
	w.decide(fmt.Sprintf("overrides: [{student: %s, problem: %s, score: %v, reason: appeal %d}]\n",
		s.id, problem, s.overrides[problem].points, w.clock))
}

func (w *week) decide(line string) {
	w.log("the assignment file gains %s", strings.TrimSpace(line))
	w.decisions += line
	w.writeFiles()
}

var problemInLine = regexp.MustCompile(`problem: (\d+)`)

// readBlock fills in the last report's lines truly. They may be pasted much later.
func (w *week) readBlock() {
	for _, item := range w.last.Attention {
		s := w.students[slices.IndexFunc(w.students, func(s *weekStudent) bool { return s.id == item.Student })]
		for line := range strings.SplitSeq(item.Settle, "\n") {
			problem := "22"
			if named := problemInLine.FindStringSubmatch(line); named != nil {
				problem = named[1]
			}
			work, score := s.shown[problem], w.trueScore(s, s.shown, problem)
			if !strings.Contains(line, work.path) {
				line = strings.Replace(line, "problem: PROBLEM", "ignore: true", 1) // It is an earlier attempt.
			}
			filled := strings.NewReplacer("PROBLEM", problem, "FILE", work.path, "TIME", work.time,
				"SCORE", fmt.Sprint(score), "REASON", "seen").Replace(line)
			version, whole := s.shown.version(problem), s.shown.version("11", "22")
			accepted := w.oldSheets[len(w.oldSheets)-1][s.id]
			w.clipboard = append(w.clipboard, func() {
				if item.Key == "marks_changed" && w.marks[s.id] == accepted && s.mark != accepted {
					s.mark = accepted
					s.standsFor = append(s.standsFor, whole)
				}
				w.decide(item.Key + ":\n  " + filled + "\n")
				w.applyLine(s, item.Key, problem, weekMark{points: score, version: version}, whole)
			})
		}
	}
}

func (w *week) applyLine(s *weekStudent, key, problem string, override weekMark, wholeVersion string) {
	switch key {
	case "overrides":
		s.overrides[problem] = override
	case "marks_stand":
		s.standsFor = append(s.standsFor, wholeVersion)
	}
}

func (w *week) pasteBlock() {
	for _, paste := range w.clipboard {
		paste()
	}
	w.clipboard = nil
}

// trueScore is 0 for no work.
func (w *week) trueScore(s *weekStudent, work portfolio, problem string) float64 {
	a, score := work[problem], 0.0
	switch {
	case a.text == "":
	case a.isRight, problem == "11" && w.isVoid:
		score = 100
	case problem == "11":
		score = 50
	}
	return score * float64(100-w.perDay*max(0, a.day-s.extension)) / 100
}

func (w *week) trueTotal(s *weekStudent) any {
	var parts []any
	for _, problem := range []string{"11", "22"} {
		if override := s.overrides[problem]; override.version == s.given.version(problem) {
			parts = append(parts, override.points)
		} else if s.given[problem].text != "" {
			parts = append(parts, w.trueScore(s, s.given, problem))
		}
	}
	version := s.given.version("11", "22")
	if s.mark.version == version || s.mark.version != "" && slices.Contains(s.standsFor, version) {
		parts = append(parts, s.mark.points)
	} else if len(s.given) > 0 {
		parts = append(parts, "not marked")
	}
	return totalOf(parts)
}
