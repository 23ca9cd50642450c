package casedata

import (
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

func TestAStreamAloneStaysAStream(t *testing.T) {
	for _, side := range [][]byte{
		testenv.Must(Input{Stdin: []byte("1 2\n")}.Source().ReadAll()),
		testenv.Must(Output{Stdout: []byte("1 2\n"), Stderr: []byte{}}.Source().ReadAll()),
	} {
		if string(side) != "1 2\n" {
			t.Errorf("got %q", side)
		}
	}
}

// Ledgers hold digests of packed inputs, so their form may never change.
func TestPackingIsPinned(t *testing.T) {
	in := Input{Args: []string{"-n"}, Stdin: []byte("a"), Files: []File{{Name: "f", Data: []byte{0}}}}
	const want = "\x1bgavel packed case\n" + `{"args":["-n"],"stdin":"YQ==","files":[{"name":"f","data":"AA=="}]}` + "\n"
	if got := string(testenv.Must(in.Source().ReadAll())); got != want {
		t.Errorf("got %q", got)
	}
}

func TestPackingRoundTrips(t *testing.T) {
	data := rapid.SliceOfN(rapid.Byte(), 1, 9)
	rapid.Check(t, func(t *rapid.T) {
		files := []File{{Name: "a/b", Data: data.Draw(t, "file")}}
		in := Input{Args: rapid.SliceOfN(rapid.String(), 1, 3).Draw(t, "args"), Stdin: data.Draw(t, "stdin"), Files: files}
		out := Output{Stdout: data.Draw(t, "stdout"), Exit: rapid.IntRange(0, 255).Draw(t, "exit"), Files: files}
		if got := testenv.Must(ReadInput(in.Source())); !reflect.DeepEqual(got, in) || !IsPacked(in.Source()) {
			t.Fatalf("got %+v", got)
		}
		if got := testenv.Must(ReadOutput(out.Source())); !reflect.DeepEqual(got, out) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestAShellReadsQuotedWordsBack(t *testing.T) {
	words := []string{"-n", "", "two words", "it's", "$HOME", "`id`", "*", "a\nb", "~", "#", "한글", `\`}
	printed := testenv.Must(exec.CommandContext(t.Context(), "sh", "-c", `printf '%s|' `+Quote(words)).Output())
	if want := strings.Join(words, "|") + "|"; string(printed) != want {
		t.Errorf("got %q", printed)
	}
}

func TestDeliver(t *testing.T) {
	given := Input{Args: []string{"-v"}, Stdin: []byte("3 4\n5\n")}
	for _, test := range []struct {
		setup Setup
		want  Input
	}{
		{Setup{}, given},
		{Setup{InputAsArgs: true}, Input{Args: []string{"-v", "3", "4", "5"}}},
		{Setup{InputFile: "in.txt"}, Input{Args: given.Args, Files: []File{{Name: "in.txt", Data: given.Stdin}}}},
	} {
		if got := testenv.Must(test.setup.Deliver(given)); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%+v: got %+v", test.setup, got)
		}
	}
	long := Input{Stdin: []byte(strings.Repeat("123 ", 40_000))}
	if _, err := (Setup{InputAsArgs: true}).Deliver(long); err == nil || !strings.Contains(err.Error(), "128 KiB") {
		t.Errorf("got %v", err)
	}
}
