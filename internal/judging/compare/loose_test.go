package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestLooseModes(t *testing.T) {
	for _, test := range []struct {
		rules     Rules
		want, got string
		// message is "" if the two match.
		message string
	}{
		{Rules{Mode: OnlyNumbers}, "Sum: 5\n", "합은 5.0입니다.", ""},
		{Rules{Mode: OnlyNumbers}, "1 2 -3 .5 100", "1-2, then -3; 0.50 and 1e2.", ""},
		{Rules{Mode: OnlyNumbers}, "5", "No.5", ""},
		{Rules{Mode: OnlyNumbers}, "5", "so...5", ""},
		{Rules{Mode: OnlyNumbers}, "5", "x = -5", "a number differs at line 1"},
		{Rules{Mode: OnlyNumbers}, "1000000000000000000", "1000000000000000001", "a number differs at line 1"},
		{Rules{Mode: OnlyNumbers}, "1\n2\n", "1 and", "a number of line 2 is missing"},
		{Rules{Mode: OnlyNumbers}, "1", "1\nin 2 steps", "extra number at line 2"},
		{Rules{Mode: OnlyNumbers, Numbers: true, Absolute: 0.01}, "3.14", "pi=3.1416", ""},
		{Rules{Mode: Words}, "Hello, World!\n", "hello\nworld", ""},
		{Rules{Mode: Words}, "École 한글", "e\u0301COLE: \u1112\u1161\u11ab글", ""},
		{Rules{Mode: Words}, "it is 5", "it is\n6", "a letter or digit differs at line 2"},
		{Rules{Mode: Words}, "yes", "yes yes", "extra letter or digit at line 1"},
		{Rules{Mode: Contains}, "5\nis  prime\n", "So 5 is prime.", ""},
		{Rules{Mode: Contains}, "5", "답은 5입니다", ""},
		{Rules{Mode: Contains}, "5", "it is 5.", ""},
		{Rules{Mode: Contains}, "5", "3-5", ""},
		{Rules{Mode: Contains}, "5", "15 51 -5 5.5 .5 5th x5", "expected line 1 does not occur"},
		{Rules{Mode: Contains}, "valid", "invalid validity", "expected line 1 does not occur"},
		{Rules{Mode: Contains}, "a\n\nb", "b a", "expected line 3 does not occur after those before it"},
		{Rules{Mode: Contains, IgnoreCase: true}, "YES", "Oh, yes!", ""},
		{Rules{Mode: Regex}, `^Total: \d+$` + "\n", "Total: 12\r\n", ""},
		{Rules{Mode: Regex}, `coins?: 4\n`, "Change owed? coins: 4\n", ""},
		{Rules{Mode: Regex}, `^4$`, "3\n4\n", "does not match the expected pattern"},
	} {
		d, err := Streams(strings.NewReader(test.want), strings.NewReader(test.got), test.rules)
		message := ""
		if d != nil {
			message = d.Message.English
		}
		if err != nil || message != test.message {
			t.Errorf("%s, %q against %q: got %q, %v", test.rules.Mode, test.got, test.want, message, err)
		}
	}
}

// The expected line occurs at millions of places here, and stands alone only at the last.
func TestContainsTakesLinearTime(t *testing.T) {
	want := strings.Repeat("1", 1<<20)
	got := strings.Repeat(want, 8) + " " + want
	d, err := Streams(strings.NewReader(want), strings.NewReader(got), Rules{Mode: Contains})
	if d != nil || err != nil {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestNearMisses(t *testing.T) {
	for _, test := range []struct {
		mode      Mode
		want, got string
		slips     string
	}{
		{Exact, "5\n", "5", "[spacing]"},
		{Exact, "1\n2\n", "12", "[spacing]"},
		{Tokens, "a: 5", "a :\u00a05", "[spacing]"},
		{Tokens, "Yes", "YES", "[case]"},
		{Tokens, "min: 1, max: 2", "min: 1 max: 2.", "[punctuation]"},
		{Tokens, "2.33", "2.333333", "[decimals]"},
		{Tokens, "2.00", "2", "[decimals]"},
		{Tokens, "01:05", "1:5", "[zeros]"},
		{Tokens, "7\n", "Enter a number: 7\n", "[prompt]"},
		{Tokens, "7\n", "숫자 2개를 입력하세요:\n7\n", "[prompt]"},
		{Tokens, "7\n8\n", "7\ni = 3\n8\n", "[extra_lines]"},
		{Tokens, "a\nb\n", "b\na\n", "[order]"},
		{Tokens, "min: 1", "smallest is 1", "[wording]"},
		{Exact, "Sum: 7\n", "n? sum 7", "[spacing case punctuation prompt]"},
		{Tokens, "1.5e-7", "1.52e-7", "[decimals]"},
		{Tokens, "1 + 2 = 3", "1 + 2: 3", "[punctuation]"},
		{Tokens, "3 < 5", "3 > 5", "[wording]"},
		// None of these is near.
		{Tokens, "1.5e-7", "9.25e-7", ""},
		{Tokens, "a < b", "a > b", ""},
		{Tokens, "a == b", "a != b", ""},
		{Tokens, "a b + c *", "a b * c +", ""},
		{Tokens, "5", "-5", ""},
		{Tokens, "2.50", "2", ""},
		{Tokens, "2.33", "2.34", ""},
		{Tokens, "1.5", "15", ""},
		{Tokens, "12 3", "1 23", ""},
		{Tokens, "prime", "not prime", ""},
		{Tokens, "prime", "it is not prime", ""},
		{Tokens, "yes", "no", ""},
		{Tokens, "7", "Enter: 17", ""},
		{Tokens, "", "oops", ""},
		{Lines, "*\n**\n", "***\n*\n", ""},
		{OnlyNumbers, "1 2", "12", ""},
	} {
		slips := ""
		if miss := FindNearMiss([]byte(test.want), []byte(test.got), Rules{Mode: test.mode}); miss != nil {
			slips = fmt.Sprint(miss.Kinds)
		}
		if slips != test.slips {
			t.Errorf("%q against %q: got %s, want %s", test.got, test.want, slips, test.slips)
		}
	}
}

func TestANearMissShowsWhatIsInvisible(t *testing.T) {
	miss := FindNearMiss([]byte("ok\na b\n"), []byte("ok\na\tb\u200b \r\n"), Rules{Mode: Exact})
	if miss.Expected != "a·b↵" || miss.Actual != "a→b<U+200B>·␍↵" {
		t.Errorf("got %+v", miss)
	}
}

// A near miss may earn points, so no slip of form may ever hide another digit or another letter.
func TestSlipsOfFormKeepTheResult(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"1", "2", "-", ".", " ", "\n", "a", "B", ":", "0", "\xff", "가"})
	output := rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, ""), "") })
	rapid.Check(t, func(t *rapid.T) {
		want, got := output.Draw(t, "want"), output.Draw(t, "got")
		rules := Rules{Mode: rapid.SampledFrom(Modes()[:6]).Draw(t, "mode")}
		if d, _ := Streams(strings.NewReader(want), strings.NewReader(want), rules); d != nil {
			t.Fatalf("an output differs from itself: %+v", d)
		}
		miss := FindNearMiss([]byte(want), []byte(got), rules)
		keepsAllText := func(slip Slip) bool { return slip == Spacing || slip == LetterCase || slip == Punctuation }
		if miss == nil || rules.Mode == Unordered || slices.ContainsFunc(miss.Kinds, func(s Slip) bool { return !keepsAllText(s) }) {
			return
		}
		if d, _ := Streams(strings.NewReader(want), strings.NewReader(got), Rules{Mode: Words}); d != nil {
			t.Fatalf("%v hides %+v", miss.Kinds, d)
		}
	})
}

// The worst pair has one long expected line, and as many printed ones as fit.
func BenchmarkFindNearMiss(b *testing.B) {
	want := []byte(strings.Repeat("1 ", NearMissSize/2))
	got := []byte(strings.Repeat("2\n", NearMissSize/2))
	for b.Loop() {
		FindNearMiss(want, got, Rules{Mode: Tokens})
	}
}
