package lang_test

import (
	"slices"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
)

func sourceIn(id, code string) lang.Source {
	l := testenv.Must(lang.BuiltIn().Lookup(id))
	return lang.Source{Language: l, Files: []lang.File{{Name: "a" + l.Extensions[0], Text: code}}}
}

func TestForbiddenNamesAreFoundThroughImports(t *testing.T) {
	for _, test := range []struct {
		language, name, code string
		lines                []int
	}{
		{"java", "java.util.LinkedList", "import java.util.*;\nList<T> a = new LinkedList<>();", []int{2}},
		{"java", "java.util.LinkedList", "import java.util.LinkedList;\nLinkedList<T> a;", []int{1, 2}},
		{"java", "java.util.LinkedList", "import java.util.*;\nclass LinkedList {}\nvar a = new LinkedList();", nil},
		{"java", "java.util.LinkedList", "import java.util.*;\nimport own.LinkedList;\nnew LinkedList();", nil},
		{"java", "java.util.LinkedList", "import java.util.*;\n// LinkedList\nString s = \"LinkedList\";", nil},
		{"java", "java.util.LinkedList", "var a = new java . util\n.LinkedList<>();", []int{1}},
		{"java", "java.util.Arrays.sort", "import java.util.*;\nArrays.sort(a);\nArrays.fill(a, 0);", []int{2}},
		{"java", "Arrays.sort", "import static java.util.Arrays.*;\nsort(a);\nlist.sort(null);\nf().sort();", []int{2}},
		{"java", "java.util", "import java.util.*;\nint count;", []int{1}},
		{"java", "java.lang.Math.pow", "Math.pow(2, 3);", []int{1}},
		{"kotlin", "java.util.TreeMap", "import java.util.TreeMap as T\nval m = T<Int, Int>()", []int{1, 2}},
		{"python", "collections.deque", "from collections import *\nq = deque()", []int{2}},
		{"python", "collections.deque", "import os, collections as c\nq = c.deque()\nc.Counter()", []int{2}},
		{"python", "heapq.heappush", "from heapq import (\n  heappop,\n  heappush as p,\n)\np(h, 1)", []int{3, 5}},
		{"python", "heapq.heappush", "from heapq import *\ndef heappush(h, x): pass\nheappush(h, 1)", nil},
		{"python", "sorted", "x = 1  # not sorted\nprint(f'{sorted(a)}')\nis_sorted = 1", []int{2}},
		{"cpp", "std::sort", "using namespace std;\nint main() {\nsort(a, b);\nlist.sort();\np->sort();}", []int{3}},
		{"cpp", "std::sort", "using namespace std;\nvoid sort(int* a) {}\nvoid f() { sort(a); }", nil},
		{"cpp", "std::sort", "namespace s = std;\nvoid f() { s::sort(a, b); }", []int{2}},
		{"cpp", "std::sort", "#define S std\nvoid f() { S::sort(a, b); }", []int{2}},
		{"cpp", "std::sort", "using std::sort;\nvoid f() { sort(a, b); }", []int{1, 2}},
		{"cpp", "std::stack", "using namespace std;\nint stack[9];\nint f() { return stack[0]; }", nil},
		{"cpp", "std::stack", "using namespace std;\nvoid f(int stack) {}\nstack<int> s;", []int{3}},
		{"cpp", "bits/stdc++.h", "#include <bits/stdc++.h>", []int{1}},
		{"c", "goto", "int f() {\n  goto end; /* goto */\n}", []int{2}},
		{"go", "sort.Ints", "import (\n\ts \"sort\"\n)\nfunc f() { s.Ints(a) }", []int{4}},
		{"go", "sort.Ints", "import . \"sort\"\nfunc f() { Ints(a) }", []int{2}},
		{"go", "container/list", "import \"container/list\"\nvar l = list.New()", []int{1, 2}},
		{"rust", "std::collections::BTreeMap", "use std::{io, collections::*};\nlet m = BTreeMap::new();", []int{2}},
		{"rust", "std::collections::BTreeMap", "use std::collections::{self as c};\nc::BTreeMap::new();", []int{2}},
		{"javascript", "sort", "log('please sort it');\nlog(`${a.sort()} sort`);\nlog(`sort`, /sort'/);", []int{2}},
		{"kotlin", "sort", "f(\"please sort it\")\nf(\"${a.sort()}\")\nf(\"\"\"$sort\"\"\")\nf(\"${g(\"sort\")}\")", []int{2, 3}},
		{"python", "sort", "print(f'please sort {a} sort')\nprint(f'{a.sort()}')\neval('a.sort()')", []int{2, 3}},
		{"javascript", "fs.readFileSync", "const {readFileSync: r} = require('fs');\nr(0);", []int{1, 2}},
		{"javascript", "fs.readFileSync", "import * as f from 'node:fs';\nf.readFileSync(0);", []int{2}},
	} {
		var lines []int
		for _, use := range (lang.Constructs{Forbidden: []string{test.name}}).Check(sourceIn(test.language, test.code)).Forbidden {
			lines = append(lines, use.Line)
		}
		if !slices.Equal(lines, test.lines) {
			t.Errorf("%s in %q: got lines %v, want %v", test.name, test.code, lines, test.lines)
		}
	}
}

func TestOnlyTheStudentsCodeCounts(t *testing.T) {
	source := sourceIn("python", "from collections import *\nq = deque()  # class\nprint('yield')")
	source.Files = append(source.Files, lang.File{Name: "given.py", Text: "class A: eval('1')", Supplied: true})
	rules := lang.Constructs{Forbidden: []string{"eval"}, Required: []string{"collections.deque", "class", "yield"}}
	got := rules.Check(source)
	if got.Forbidden != nil || !slices.Equal(got.Missing, []string{"class", "yield"}) {
		t.Errorf("got %+v", got)
	}
}

func TestAStringCountsOnlyWhereItIsRun(t *testing.T) {
	for code, isUse := range map[string]bool{
		`"""This took a while to sort."""`:       false,
		`print("sort", eval("1"), "sort")`:       false,
		`n = eval(input("What shall I sort? "))`: false,
		"s = input('sort')\neval(s)":             false,
		`eval(input(f"To sort: "))`:              false,
		"ask = 'sort'\neval(input(ask))":         false,
		`re.compile("sort")`:                     false,
		`exec("a.sort()")`:                       true,
		"getattr(\n a, 'sort')()":                true,
		"s = 'a.sort()'\nt = s\nexec(t, {})":     true,
		"s = ''\ns += '''\na.sort()'''\nexec(s)": true,
	} {
		if got := (lang.Constructs{Forbidden: []string{"sort"}}).Check(sourceIn("python", code)); (got.Forbidden != nil) != isUse {
			t.Errorf("%q: got %+v", code, got)
		}
	}
}

func TestASignMayBeForbidden(t *testing.T) {
	if got := (lang.Constructs{Forbidden: []string{"["}}).Check(sourceIn("c", "int a[3];\n// b[3]")); len(got.Forbidden) != 1 {
		t.Errorf("got %+v", got)
	}
}
