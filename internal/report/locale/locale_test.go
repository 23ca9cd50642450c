package locale

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/message"
	"gavel/internal/base/testenv"
)

func TestKoreanMessages(t *testing.T) {
	korean := ID("ko").Catalogue()
	call := message.New("numbered_call", 3, "pop")
	override := message.New("step_override", "late; {score}", 35)
	for want, m := range map[string]message.Message{
		"틀렸습니다":                                        message.New("wrong_answer"),
		"출력의 12번째 줄이 다릅니다":                             message.New("differs_at_line", 12),
		"3번째 호출 (pop): 예외를 던졌습니다":                      message.New("call_failed", call, message.New("threw_exception")),
		"자동 채점 결과 (40). 조교가 정한 점수 (late; {score}): 35": message.New("step_judged", 40).And(override),
		"wrong answer": message.Plain("wrong answer"),
	} {
		if got := m.In(korean.Messages); got != want {
			t.Errorf("%s\n got %s\nwant %s", m, got, want)
		}
	}
}

func TestWordsOfPages(t *testing.T) {
	for id, want := range map[ID]string{
		"ko": "a.c의 7번째 줄로 가기", "": "Go to line 7 of a.c", English: "Go to line 7 of a.c", "tlh": "Go to line 7 of a.c",
	} {
		if got := id.Catalogue().Translate("Go to line %d of %s", 7, "a.c"); got != want {
			t.Errorf("%q: got %q, want %q", id, got, want)
		}
	}
}

func TestCataloguesHaveEveryCodeWithItsSlots(t *testing.T) {
	slot := regexp.MustCompile(`\{[^}]*\}`)
	slotsOf := func(s string) []string { return slices.Sorted(slices.Values(slot.FindAllString(s, -1))) }
	for _, id := range IDs()[1:] {
		c := id.Catalogue()
		if !strings.Contains(c.Readme, "@SOURCE@") {
			t.Errorf("%s: the README does not say where gavel comes from", id)
		}
		for code, english := range message.English() {
			if words := c.Messages[code]; words == "" || !slices.Equal(slotsOf(words), slotsOf(english)) {
				t.Errorf("%s has %q for %s, which is %q", id, words, code, english)
			}
		}
		for code := range c.Messages {
			if message.English()[code] == "" {
				t.Errorf("%s has %s, which is no code", id, code)
			}
		}
	}
}

func TestCataloguesHaveThePagesWords(t *testing.T) {
	translated := regexp.MustCompile(`\{\{t "([^"]+)"`)
	var pages []byte
	for _, file := range testenv.Must(filepath.Glob("../pages/*")) {
		pages = append(pages, testenv.Must(os.ReadFile(file))...)
	}
	found := translated.FindAllStringSubmatch(string(pages), -1)
	if len(found) == 0 {
		t.Fatal("the pages have no words")
	}
	for _, id := range IDs()[1:] {
		words := id.Catalogue().Words
		for _, m := range found {
			if got, known := words[m[1]]; !known || strings.Count(got, "%") != strings.Count(m[1], "%") {
				t.Errorf("%s has %q for %q", id, got, m[1])
			}
		}
	}
}
