package locale

import (
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

func TestTranslate(t *testing.T) {
	korean := ID("ko").Catalogue()
	for english, want := range map[string]string{
		"wrong answer":                    "틀렸습니다",
		"differs at line 12":              "출력의 12번째 줄이 다릅니다",
		"used more than 2 s of CPU":       "CPU 시간을 2 s 넘게 썼습니다",
		"used more than 192 MiB":          "메모리를 192 MiB 넘게 썼습니다",
		"IndexError: index out of range":  "IndexError: 인덱스가 범위를 벗어납니다",
		"my file.c:7: a pointer is null":  "my file.c:7: 포인터가 널입니다",
		"call 3 (pop) threw an exception": "3번째 호출 (pop): 예외를 던졌습니다",

		"It gets WA on this input (8 cells):": "다음 입력(칸 8개)에서 WA 판정을 받습니다:",
		"differs at line 1; it would match but for spacing, letter case and punctuation": "출력의 1번째 줄이 다릅니다. " +
			"다음 점만 정답과 다릅니다: 공백, 대소문자, 문장 부호",
		"Limits: 2 s, 192 MiB + 64 MiB for the runtime (with its allowance)": "제한: 2 s, 192 MiB + 런타임용 64 MiB (언어별 추가분 포함)",

		// What a person wrote stays as it is, even where it reads like a message or a slot.
		"judged: 40; set by the staff (late; {#score}): 35": "자동 채점 결과 40. 조교가 정한 점수 (late; {#score}): 35",
		"Problem time": "문제 time",
		// So does a clause that the catalogue lacks.
		"printed nothing; a new remark": "아무것도 출력하지 않았습니다; a new remark",
		"a new remark":                  "a new remark",
	} {
		if got := korean.Translate(english); got != want {
			t.Errorf("%s\n got %s\nwant %s", english, got, want)
		}
	}
}

func TestEnglishAndUnknownLanguagesChangeNothing(t *testing.T) {
	for _, id := range []ID{"", English, "tlh"} {
		if c := id.Catalogue(); c.ID != English || c.Translate("wrong answer") != "wrong answer" {
			t.Errorf("%q is not English", id)
		}
	}
}

func TestEachTranslationHasItsSlots(t *testing.T) {
	slotsOf := func(s string) []string { return slices.Sorted(slices.Values(slotSyntax.FindAllString(s, -1))) }
	for _, id := range IDs()[1:] {
		c := id.Catalogue()
		if !strings.Contains(c.Readme, "@SOURCE@") {
			t.Errorf("%s: the README does not say where gavel comes from", id)
		}
		for english, translation := range c.Messages {
			slots := slotsOf(english)
			if !slices.Equal(slots, slotsOf(translation)) || len(slices.Compact(slices.Clone(slots))) != len(slots) {
				t.Errorf("%s: %q needs each of its slots once in %q", id, english, translation)
			}
		}
	}
}

func TestUsersTextSurvivesInASlot(t *testing.T) {
	korean := ID("ko").Catalogue()
	pieces := rapid.SampledFrom([]string{"late", "; ", ", ", " and ", ": ", "{*first}", "7", " on ", "é", "accepted"})
	rapid.Check(t, func(t *rapid.T) {
		reason := strings.Join(rapid.SliceOfN(pieces, 1, 200).Draw(t, "reason"), "")
		got := korean.Translate("set by the staff (" + reason + "): 35")
		if want := "조교가 정한 점수 (" + reason + "): 35"; got != want {
			t.Fatalf("got %q\nwant %q", got, want)
		}
	})
}
