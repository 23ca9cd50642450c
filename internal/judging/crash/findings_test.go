package crash_test

import (
	"fmt"
	"slices"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/judging/crash"
	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects"
)

func TestFindingsNameOnlyTheStudentsLines(t *testing.T) {
	source := sourceIn("c", "")
	source.Files = []lang.File{{Name: "a.c", Text: "one\ntwo\nthree"}, {Name: "staff.c", Text: "one", Supplied: true}}
	const (
		overflow = "a.c:1:5: runtime error: signed integer overflow: 2 * 2000000000\n    #0 0x1 in f a.c:1\n\n"
		access   = "==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x2\n"
		origin   = "\nallocated by thread T0 here:\n    #1 0x3 in f a.c:3\n"
	)
	tests := map[string]struct {
		stderr string
		want   []string
	}{
		"an overflow, and then a crash": {
			stderr: overflow + access + "    #0 0x1 in g staff.c:1\n    #1 0x1 in f a.c:2\n" + origin,
			want:   []string{fmt.Sprint(crash.Overflow, " one"), fmt.Sprint(crash.OutOfBounds, " two")},
		},
		"an access by the driver": {stderr: access + "    #0 0x1 in main a.c:40\n" + origin},
		"a recursion": {
			stderr: "==1==ERROR: AddressSanitizer: stack-overflow\n    #0 f a.c:1\n    #1 f a.c:3\n    #2 f a.c:3\n",
			want:   []string{fmt.Sprint(crash.StackOverflow, " three")},
		},
		"the program's own words": {stderr: "a.c:2 overflow"},
	}
	for name, test := range tests {
		var got []string
		for _, f := range crash.Findings(source, test.stderr) {
			got = append(got, fmt.Sprint(f.Fault, " ", f.Code))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestOnlyAStudentsOwnReadingIsSlow(t *testing.T) {
	tests := []struct {
		language, file, code, sample string
		slow                         bool
	}{
		{language: "java", file: "A.java", code: "in.nextInt();", sample: "java.util.Scanner.nextInt\t(A.java:1)", slow: true},
		{language: "java", file: "A.java", code: "return 1;", sample: "java.util.Scanner.nextInt\t(GavelDriver.java:1)"},
		{language: "cpp", file: "a.cpp", code: "cin >> x;", sample: "std::istream::operator>>(int&)\ta.cpp:1", slow: true},
		{language: "cpp", file: "a.cpp", code: "b |= b >> x;", sample: "std::bitset<9ul>::operator>>(unsigned long)\ta.cpp:1"},
		{language: "c", file: "a.c", code: "sscanf(s, f, &x);", sample: "__isoc99_sscanf\ta.c:1"},
	}
	for _, test := range tests {
		source := sourceIn(test.language, "")
		source.Files = []lang.File{{Name: test.file, Text: test.code}}
		samples := crash.ReadProfile(source, "noise\ngavel-sample\t"+test.sample+"\n")
		if len(samples) != 1 || (samples[0].Slow != nil) != test.slow {
			t.Errorf("%s: %+v", test.sample, samples)
		}
	}
}

func sourceIn(id, code string) lang.Source {
	l := testenv.Must(lang.BuiltIn().Lookup(id))
	return lang.Source{Language: l, Files: []lang.File{{Name: "a" + l.Extensions[0], Text: code}}}
}

func TestACrashInAUnitTestHasItsLine(t *testing.T) {
	const report = "tests/test_a.py:4: in test_f\n    f()\na.py:2: in f\n    return max([])\nE   ValueError: empty"
	if site := crash.Find(sourceIn("python", "def f():\n    return max([])"), report); site.File != "a.py" || site.Line != 2 {
		t.Errorf("got %+v", site)
	}
}
