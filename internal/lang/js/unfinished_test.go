package js_test

import (
	"cmp"
	"testing"

	"gavel/internal/lang"
	_ "gavel/internal/lang/dialects"
)

func TestOnlyWhatIsUnfinishedIsChanged(t *testing.T) {
	jest, _ := lang.FrameworksNamed("jest")
	const caught = " } catch (error) { console.error(error); }"
	for code, want := range map[string]string{
		"f(1).g(')');\nh()":                        "try { f(1).g(')');" + caught + "\ntry { h()" + caught,
		"const a = f()\n":                          "const a = (() => { try { return f()" + caught + " })()\n",
		"if (a)\nf();\nelse a = 1":                 "if (a)\ntry { f();" + caught + "\nelse a = 1",
		"let a = 1 + b(); module.exports = {a, b}": "let a = 1 + b(); module.exports = {a, b}\n;var b;",

		"const a = f(await b);":                  "",
		"const a = () =>\nf()":                   "",
		"a = new\nF()":                           "",
		"f()\n  .length":                         "",
		"while(a)\n;":                            "",
		"class A {\nf()\n{}\ng() {}\n}":          "",
		"a = `\nf()\n`":                          "",
		"function* a() {}\nexport {a}":           "",
		"export {a} from './b'":                  "",
		"module.exports = {a: [1, true, false]}": "",
	} {
		source := jest[0].TrialSource(lang.BuiltIn().ForFile(".js"))
		source.Files[0].Text = code
		u, err := lang.Arrange(source, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := u.Files["src/main.js"]; got != cmp.Or(want, code) {
			t.Errorf("%q became %q", code, got)
		}
	}
}
