package value

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestStreamsAgreeWithTheJSONDecoder(t *testing.T) {
	pieces := []string{
		"[", "[", "]", "]", ",", " ", "0", "1", "-", ".5", "e2", "3000000000", "true", "null", "NaN",
		`"`, `"a"`, `"\\"`, `"\""`, `"\u00e9é"`, "\"\xff\"", "[1,2]", `["",""]`, "[[],[1]]",
	}
	rapid.Check(t, func(t *rapid.T) {
		kind := Type{
			Base:  rapid.SampledFrom([]Base{Int, Long, Double, Bool, String}).Draw(t, "base"),
			Depth: rapid.IntRange(0, 2).Draw(t, "depth"),
		}
		for _, drawn := range rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), 200, 200).Draw(t, "") {
			data := strings.Join(drawn, "")
			want, wantErr := decode(kind, []byte(data))
			got, err := Read(kind, strings.NewReader(data), Size(want))
			var line bytes.Buffer
			rewriteErr := Rewrite(&line, kind, strings.NewReader(data))
			if (err == nil) != (wantErr == nil) || (rewriteErr == nil) != (wantErr == nil) {
				t.Fatalf("%q: %v and %v, want %v", data, err, rewriteErr, wantErr)
			}
			if err == nil && (!reflect.DeepEqual(got, want) || line.String() != string(Append(nil, want))+"\n") {
				t.Fatalf("%q: %v and %q, want %v", data, got, &line, want)
			}
		}
	})
}

func TestReadStopsWhenItsRoomIsUsed(t *testing.T) {
	for _, data := range []string{`["` + strings.Repeat("a", 2000), "[" + strings.Repeat(`"",`, 100)} {
		if _, err := Read(Type{Base: String, Depth: 1}, strings.NewReader(data), 1000); !errors.Is(err, ErrTooLarge) {
			t.Errorf("got %v", err)
		}
	}
}
