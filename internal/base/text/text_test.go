package text

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

const bom = "\uFEFF"

func TestMain(m *testing.M) { testenv.Seeded(m) }

func TestTidyUndoesWhatEditorsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"1 2", " 가 나", "", "x"}), 0, 5).Draw(t, "lines")
		if rapid.Bool().Draw(t, "long") {
			lines = append(slices.Repeat([]string{"한글 123456"}, chunkSize/10), lines...)
		}
		lines = append(lines, "end")
		end := rapid.SampledFrom([]string{"\n", "\r\n", " \t\r\n"}).Draw(t, "end")
		saved := strings.Join(lines, end) + strings.Repeat(end, rapid.IntRange(0, 3).Draw(t, "last"))
		switch rapid.IntRange(0, 3).Draw(t, "encoding") {
		case 1:
			saved = bom + saved
		case 2:
			saved = testenv.Must(korean.EUCKR.NewEncoder().String(saved))
		case 3:
			saved = testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved))
		}
		var tidy bytes.Buffer
		err := Encoding("cp949").Tidy(&tidy, strings.NewReader(saved), Blanks)
		if err != nil || tidy.String() != strings.Join(lines, "\n")+"\n" {
			t.Fatalf("got %.60q, %v", tidy.String(), err)
		}
	})
}

func TestTidyKeepsWhatItShould(t *testing.T) {
	for level, want := range map[Tidiness]string{Verbatim: bom + "a \r\n\r\nb ", LineEnds: "a \n\nb ", Blanks: "a\n\nb\n"} {
		var tidy bytes.Buffer
		err := Encoding("").Tidy(&tidy, strings.NewReader(bom+"a \r\n\r\nb "), level)
		if err != nil || tidy.String() != want {
			t.Errorf("level %d: got %q, %v", level, tidy.String(), err)
		}
	}
}

func TestDecodeEndsLinesAlike(t *testing.T) {
	for _, saved := range []string{"a\rb\r", "a\r\nb\n", bom + "a\nb\r\n"} {
		if got := string(Decode([]byte(saved))); got != "a\nb\n" {
			t.Errorf("%q: got %q", saved, got)
		}
	}
}

func TestSafe(t *testing.T) {
	if got, want := SafeLine("\x1b[2J\r\xff\u202e\u009b\u1112\u1161\u11ab\n"), `\x1b[2J\x0d\xff\u202e\u009b한\n`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNaturalOrder(t *testing.T) {
	want := []string{"01", "1", "2", "10", "a", "a-2", "a-10", "a-99999999999999999999999", "b"}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, CompareNatural); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
