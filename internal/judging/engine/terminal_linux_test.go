package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const dialogueManifest = "time_limit: 10s\nmemory_limit: 128MB\nscoring: cases\nprompts: ignore\n"

func TestEveryStyleOfPromptInEveryLanguage(t *testing.T) {
	t.Parallel()
	dialogue := programs("dialogue")
	cases := files{}
	add := func(name, style, largest string) {
		cases["testcases/p/"+name+".yaml"] = "args: [" + style + "]"
		cases["testcases/p/"+name+".in"] = "3\n5\n17\n2\n"
		cases["testcases/p/"+name+".out"] = "Total: 5\nTotal: 22\nTotal: 24\nLargest: " + largest + "\n"
		cases["testcases/p/"+name+".turns"] = "3 4\n"
	}
	for _, style := range []string{"none", "inline", "newline", "counting", "first", "own"} {
		add("AC-"+style, style, "17")
	}
	add("WA", "inline", "18")
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		p := newCourse(t, dialogueManifest+"compare: lines", cases)
		for _, level := range append(levelsToRepeatAt(), sandbox.None) {
			r := newBench(t, level, p).judge(l.ID, dialogue(l))
			expectByName(t, r)
			expect(t, r, result.WrongAnswer, "Enter a number: 17\nTotal: 22\nEnter a number: 2\nTotal: 24\n")
		}
	})
}

func TestTerminalPassesEveryByte(t *testing.T) {
	t.Parallel()
	var every []byte
	for b := range 256 {
		every = append(every, byte(b))
	}
	var cases []string
	for name, input := range map[string]string{
		"every-byte": "a" + string(every) + string(every),
		"long":       strings.Repeat("x", 100_000) + "\n" + strings.Repeat("\x04", 8000) + "\n",
		"at-a-piece": strings.Repeat("x", 1999) + "\n" + strings.Repeat("y", 2000) + "\n" + strings.Repeat("z", 4000),
		"many-lines": strings.Repeat("12\n\n", 2500),
		"empty":      "",
	} {
		cases = append(cases, name, input, input)
	}
	b := newBench(t, usualLevel(), newCourse(t, dialogueManifest+"compare: exact\nverbatim: true", nil, cases...))
	for _, size := range []int{1, 1000, 65536} {
		// One byte at a time is slow, so that is only for the start.
		copies := fmt.Sprintf(`static char all[1 << 20]; long n = 0, got;
			while ((got = read(0, all + n, n < 4100 ? %d : 1000)) > 0) n += got;
			fwrite(all, 1, n, stdout);`, size)
		expect(t, b.judge("c", cMain(copies)), result.Accepted)
	}
}

func TestVerdictsAtATerminal(t *testing.T) {
	t.Parallel()
	manifest := "time_limit: 500ms\nmemory_limit: 64MB\nprompts: ignore\ncompare: numbers"
	p := newCourse(t, manifest, files{"testcases/p/1.turns": "none"}, "1", "3\n4\n", "7\n")
	b := newBench(t, usualLevel(), p)
	const reads = `int a; scanf("%d", &a);`
	for _, row := range []struct {
		name string
		body string
		want result.Verdict
	}{
		{"a last wait for a key", reads + `scanf("%d", &a); puts("7"); getchar(); getchar();`, result.Accepted},
		{"no reading", `puts("7");`, result.Accepted},
		{"the number in a prompt", reads + `printf("7"); scanf("%d", &a);`, result.WrongAnswer},
		{"the number in a finished prompt", reads + `puts("Not 7, please"); scanf("%d", &a);`, result.WrongAnswer},
		{"a flood", `static char s[1 << 20]; for (int i = 0; i < 500; i++) write(1, s, sizeof s);`, result.OutputLimit},
		{"asking for ever", `char c; alarm(25); for (;;) read(0, &c, 1);`, result.TimeLimit},
		{"asleep", `sleep(20);`, result.TimeLimit},
		{"a crash after a long prompt", `printf("%99999d", 1);` + reads + `abort();`, result.RuntimeError},
		{"a crash", reads + `abort();`, result.RuntimeError},
	} {
		t.Run(row.name, func(t *testing.T) { expect(t, b.in(t).judge("c", cMain(row.body)), row.want) })
	}
}

func TestAPromptNeedsNoFlush(t *testing.T) {
	t.Parallel()
	p := newCourse(t, dialogueManifest+"compare: lines", files{"testcases/p/1.turns": "none"}, "1", "3\n", "Twice: 6\n")
	for id, code := range map[lang.ID]string{
		"cpp": `#include <iostream>
			#define int long long
			using namespace std;
			signed main() {
				ios::sync_with_stdio(false); cin.tie(0);
				int n; cout << "Number 1: "; cin >> n; cout << "Twice: " << 2 * n << "\n";
			}`,
		"rust": `fn main() {
				let (mut line, which) = (String::new(), 1);
				match which { 1 => print!("Number {which}: "), _ => println!("print!(") }
				std::io::stdin().read_line(&mut line).unwrap();
				print! ("Twice: {}\n", 2 * line.trim().parse::<i32>().unwrap(),);
			}`,
	} {
		t.Run(string(id), func(t *testing.T) {
			skipSlowToolchain(t, id)
			expect(t, newBench(t, usualLevel(), p).judge(id, code), result.Accepted)
		})
	}
}

func TestAnotherRightOutputOfAnotherLengthAtATerminal(t *testing.T) {
	t.Parallel()
	manifest := "time_limit: 5s\nmemory_limit: 64MB\nprompts: ignore"
	p := newCourse(t, manifest, files{"testcases/p/1.alt": "both\n"}, "1", "1\n2\n", "A\nB\n")
	b := newBench(t, usualLevel(), p)
	const asks = `int a; scanf("%d", &a); puts("Next please"); scanf("%d", &a);`
	expect(t, b.judge("c", cMain(asks+`puts("both");`)), result.Accepted)
	expect(t, b.judge("c", cMain(asks+`puts("A\nB");`)), result.Accepted)
	expect(t, b.judge("c", cMain(asks+`puts("A");`)), result.WrongAnswer)
}
