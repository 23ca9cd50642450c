package scaffold

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/course/document"
	"gavel/internal/course/shape"
)

// The parser names the keys that it knows wherever it meets one that it does not.
func TestSchemaHasTheParsersKeys(t *testing.T) {
	type object struct{ Properties map[string]any }
	var schema struct {
		object
		Definitions map[string]object
	}
	if err := json.Unmarshal(Schema, &schema); err != nil {
		t.Fatal(err)
	}
	schema.Definitions["manifest"] = schema.object
	probes := map[string]string{
		"manifest": "bogus: 1", "io": "io: {bogus: 1}", "allowance": "allowances: {c: {bogus: 1}}", "compare": "compare: {bogus: 1}", "referee": "checker: {bogus: 1}",
		"test": "tests: [{bogus: 1}]", "group": "scoring: groups\ngroups: [{bogus: 1}]", "expectation": "expect: {a: {bogus: 1}}",
	}
	for _, kind := range shape.Kinds() {
		probes[kind] = "input: [{x: {bogus: 1, " + kind + ": 1}}]"
	}
	for name, defined := range schema.Definitions {
		if defined.Properties == nil {
			continue
		}
		manifest := fstest.MapFS{"problems/p/problem.yaml": {Data: []byte("time_limit: 1\nmemory_limit: 1MB\n" + probes[name])}}
		_, err := testenv.Must(course.Open(manifest, "")).Problem("p")
		unknown, ok := errors.AsType[*document.UnknownKey](err)
		if keys := slices.Sorted(maps.Keys(defined.Properties)); !ok || !slices.Equal(unknown.Known, keys) {
			t.Errorf("%s: the schema has %v, and the parser says %+v", name, keys, unknown)
		}
		delete(probes, name)
	}
	if len(probes) > 0 {
		t.Errorf("the schema lacks %v", probes)
	}
}

func TestSchemaJudgesManifests(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", testenv.Must(jsonschema.UnmarshalJSON(bytes.NewReader(Schema)))); err != nil {
		t.Fatal(err)
	}
	validate := func(manifest []byte) error {
		var v any
		if err := yaml.Unmarshal(manifest, &v); err != nil {
			return err
		}
		return compiler.MustCompile("schema.json").Validate(withTextKeys(v))
	}
	manifests := testenv.Must(filepath.Glob("../../../problems/*/problem.yaml"))
	for _, name := range manifests {
		if err := validate(testenv.Must(os.ReadFile(name))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, wrong := range []string{"memory_limit: 192", "scoring: some", "input: [{n: {int: 1, of: 2}}]"} {
		if len(manifests) == 0 || validate([]byte(wrong)) == nil {
			t.Errorf("%s passes", wrong)
		}
	}
}

// withTextKeys spells each key as text, as editors do.
func withTextKeys(v any) any {
	switch v := v.(type) {
	case map[any]any:
		texts := map[string]any{}
		for key, item := range v {
			texts[string(testenv.Must(json.Marshal(key)))] = item
		}
		return texts
	case map[string]any:
		for key, item := range v {
			v[key] = withTextKeys(item)
		}
	case []any:
		for i, item := range v {
			v[i] = withTextKeys(item)
		}
	}
	return v
}
