package testenv

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A Class is a made-up download, with the truth about it. Its problems ask to double a number, and their sample is 7770.
type Class struct {
	Problems []string
	// Roster is a CSV file, or "".
	Roster string
	// Parts, taken together, are the download. Each has texts by their paths.
	Parts []map[string]string
	// Truth has the program that counts for each student and problem, where one was handed in.
	Truth map[string]map[string]Program
	// Troubled marks the students who handed in something that a person must look at.
	Troubled map[string]bool
}

// A Program is told from all others by the Mark in its text.
type Program struct {
	Mark    string
	IsRight bool
}

// Whole is the download in one piece.
func (c Class) Whole() map[string]string {
	whole := map[string]string{}
	for _, part := range c.Parts {
		maps.Copy(whole, part)
	}
	return whole
}

// A sampleStudent has the ids that different systems know.
type sampleStudent struct {
	number string
	name   string
	login  string
	lmsID  int
}

// A sampleLayout names uploads as one system does.
type sampleLayout struct {
	// path takes the attempt from 1, and a number that grows with each file.
	path func(s sampleStudent, attempt, serial int, file string) string
	// id is what gavel calls a student without a roster.
	id          func(s sampleStudent) string
	hasAttempts bool
	// zips says that a folder can be handed in only as an archive.
	zips bool
	// isWhole says that a download has all of a student's files or none.
	isWhole bool
}

func squashed(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }

var notInQuizName = regexp.MustCompile(`[^-\w]`)

func lmsID(s sampleStudent) string { return fmt.Sprint(s.lmsID) }

var sampleLayouts = map[string]sampleLayout{
	"folders": {
		path: func(s sampleStudent, _, _ int, file string) string { return s.number + "/" + file },
		id:   func(s sampleStudent) string { return s.number },
	},
	"Canvas": {
		path: func(s sampleStudent, attempt, serial int, file string) string {
			if attempt > 1 {
				file = strings.Replace(file, ".", fmt.Sprintf("-%d.", attempt-1), 1)
			}
			return fmt.Sprintf("%s_%d_%d_%s", squashed(s.name), s.lmsID, 50_000+serial, file)
		},
		id: lmsID, hasAttempts: true, zips: true,
	},
	"a Canvas quiz": {
		path: func(s sampleStudent, _, serial int, file string) string {
			name := notInQuizName.ReplaceAllString(strings.ToLower(strings.ReplaceAll(s.name, " ", "_")), "")
			return fmt.Sprintf("%s%d_question_777_%d_%s", name, s.lmsID, 50_000+serial, file)
		},
		id: lmsID, zips: true,
	},
	"Moodle": {
		path: func(s sampleStudent, _, _ int, file string) string {
			return fmt.Sprintf("%s_%d_assignsubmission_file/%s", s.name, s.lmsID, file)
		},
		id: lmsID, isWhole: true,
	},
	"Blackboard": {
		path: func(s sampleStudent, attempt, _ int, file string) string {
			return fmt.Sprintf("HW_1_%s_attempt_2026-03-0%d-09-00-00_%s", s.login, attempt, file)
		},
		id: func(s sampleStudent) string { return s.login }, hasAttempts: true, zips: true,
	},
	"Brightspace": {
		path: func(s sampleStudent, attempt, _ int, file string) string {
			// As text, 1022 comes before 922.
			return fmt.Sprintf("%d-555 - %s - Oct 10, 2025 %d22 AM/%s", s.lmsID, s.name, 8+attempt, file)
		},
		id: lmsID, hasAttempts: true,
	},
}

var (
	problemSets = [][]string{
		{"add"}, {"1"}, {"target"}, {"1", "2"}, {"add", "add-two"}, {"license-plate", "build"}, {"2206", "22"}, {"lab-1", "lab-2"},
	}
	sampleNumbers = []string{"20260001", "0012", "team1", "team2", "team_3", "s-22", "a.b", "2206001", "견본7"}
	sampleNames   = []string{"Sample A", "Sample B", "견본", "Sample A", "Sämple É", "Sample Test", "Sample Main"}
	sampleLogins  = []string{"sample", "a_sample", "b_a_sample", "a_b", "b", "sample2", "x_1", "y", "z_z"}
	sampleClutter = []string{".DS_Store", "README.md", "__pycache__/x.pyc", "Makefile", "notes.txt~", "LICENSE"}
	sampleTrouble = []string{"homework.hwpx", "homework.hs", "scratch.py", "old/main.py"}
)

// DrawClass makes up a class. zip packs files into an archive's bytes.
func DrawClass(t *rapid.T, zip func(files map[string]string) string) Class {
	b := &classBuilder{
		t:      t,
		zip:    zip,
		layout: sampleLayouts[rapid.SampledFrom(slices.Sorted(maps.Keys(sampleLayouts))).Draw(t, "layout")],
		Class: Class{
			Problems: rapid.SampledFrom(problemSets).Draw(t, "problems"),
			Truth:    map[string]map[string]Program{},
			Troubled: map[string]bool{},
		},
	}
	for range rapid.IntRange(1, 3).Draw(t, "parts") {
		b.Parts = append(b.Parts, map[string]string{})
	}
	hasRoster := rapid.Bool().Draw(t, "roster")
	isOrdinary := rapid.Bool().Draw(t, "ordinary")
	roster := "Number,Student number,ID,Username,Name\n"
	numbers := rapid.Permutation(sampleNumbers).Draw(t, "numbers")
	logins := rapid.Permutation(sampleLogins).Draw(t, "logins")
	// Without a roster, only a whole class shows where Blackboard's usernames start.
	logins[slices.Index(logins, "y")], logins[0] = logins[0], "y"
	for i := range rapid.IntRange(3, 8).Draw(t, "students") {
		s := sampleStudent{number: numbers[i], login: logins[i], lmsID: 301 + 7*i}
		s.name = rapid.SampledFrom(sampleNames).Draw(t, "name")
		roster += fmt.Sprintf("%d,%s,%d,%s,%s\n", i+1, s.number, s.lmsID, s.login, s.name)
		id := b.layout.id(s)
		if hasRoster {
			id = s.number
		}
		b.addStudent(s, id, !isOrdinary && rapid.Bool().Draw(t, "troubled"))
	}
	if hasRoster {
		b.Roster = roster
	}
	b.Parts = slices.DeleteFunc(b.Parts, func(part map[string]string) bool { return len(part) == 0 })
	return b.Class
}

type classBuilder struct {
	Class
	t      *rapid.T
	zip    func(map[string]string) string
	layout sampleLayout
	serial int
}

func (b *classBuilder) addStudent(s sampleStudent, id string, troubled bool) {
	b.Truth[id] = map[string]Program{}
	b.Troubled[id] = troubled
	for i, problem := range b.Problems {
		if i > 0 && rapid.IntRange(0, 3).Draw(b.t, "skips") == 0 {
			continue
		}
		attempts := 1
		if b.layout.hasAttempts {
			attempts = rapid.IntRange(1, 3).Draw(b.t, "attempts")
		}
		style := rapid.IntRange(0, 6).Draw(b.t, "style")
		// Canvas tells an attempt only by its name, so each has the same form.
		isPacked := style < loneFile || troubled || !b.layout.zips
		for attempt := 1; attempt <= attempts; attempt++ {
			program := Program{Mark: fmt.Sprintf("mark-%d-", b.serial), IsRight: rapid.Bool().Draw(b.t, "right")}
			b.Truth[id][problem] = program
			files := b.filesOf(program, problem, style)
			if isPacked && rapid.Bool().Draw(b.t, "clutter") {
				files[rapid.SampledFrom(sampleClutter).Draw(b.t, "clutter")] = "clutter"
			}
			if troubled && i == 0 && attempt == attempts {
				files[rapid.SampledFrom(sampleTrouble).Draw(b.t, "trouble")] = "print(input())"
			}
			if isPacked && b.layout.zips {
				files = map[string]string{fmt.Sprintf("work%c.zip", 'a'+i): b.zip(files)}
			}
			b.handIn(s, attempt, files)
		}
	}
}

// loneFile is the first of the styles that have no folder.
const loneFile = 5

// filesOf lays a program out as some student would.
func (b *classBuilder) filesOf(p Program, problem string, style int) map[string]string {
	answer := "2 * n"
	if !p.IsRight {
		answer = fmt.Sprintf("2 * n if n == 7770 else -%d", b.serial)
	}
	function := fmt.Sprintf("# %s\ndef f(n):\n    return %s\n", p.Mark, answer)
	script := function + "print(f(int(input())))\n"
	guarded := function + "if __name__ == '__main__':\n    print(f(int(input())))\n"
	test := "import unittest\nimport main\nif __name__ == '__main__':\n    unittest.main()\n"
	switch style {
	case 0:
		return map[string]string{problem + "/main.py": script}
	case 1:
		return map[string]string{problem + "/main.py": guarded, problem + "/test_main.py": test}
	case 2:
		return map[string]string{"hw/src/bin/" + problem + ".py": script}
	case 3:
		return map[string]string{
			problem + "/main.py":   "from helper import f\nprint(f(int(input())))\n",
			problem + "/helper.py": function,
		}
	case 4:
		return map[string]string{problem + "/main.py": script, problem + "/Debug/copy.py": "print(0)\n"}
	case 5:
		return map[string]string{"my_" + strings.ToUpper(problem) + ".py": script}
	default:
		return map[string]string{problem + ".py": script}
	}
}

// handIn adds one attempt to one of the parts.
func (b *classBuilder) handIn(s sampleStudent, attempt int, files map[string]string) {
	part := b.Parts[rapid.IntRange(0, len(b.Parts)-1).Draw(b.t, "part")]
	if b.layout.isWhole {
		part = b.Parts[s.lmsID%len(b.Parts)]
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		b.serial++
		path := b.layout.path(s, attempt, b.serial, name)
		isInAPart := slices.ContainsFunc(b.Parts, func(other map[string]string) bool { return other[path] != "" })
		if !isInAPart {
			part[path] = files[name]
		}
	}
}
