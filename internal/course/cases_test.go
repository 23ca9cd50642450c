package course

import "testing"

func TestWhichCasesAreSamples(t *testing.T) {
	for name, want := range map[string]bool{
		"sample":             true,
		"sample-1":           true,
		"SAMPLE2":            true,
		"sampleA":            true,
		"samples/1":          true,
		"small/sample_1":     true,
		"sample/hidden":      true,
		"sampled":            false,
		"SAMPLED":            false,
		"sampleBig":          false,
		"sampler/1":          false,
		"sampleé":            false,
		"my-sample":          false,
		"secret/sampled-big": false,
		"secret/sample-1":    false,
		"samples/Hidden/1":   false,
	} {
		if got := NewCase(name).Public; got != want {
			t.Errorf("%s: public is %v, want %v", name, got, want)
		}
	}
}
