package statement

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestHTML(t *testing.T) {
	fsys := fstest.MapFS{"p/a b.png": {Data: []byte("PNG")}, "p/map.pdf": {}, "secret.png": {Data: []byte("PNG")}}
	for source, want := range map[string]string{
		`$a_i^2 \le 10^9$`:                         "<msubsup><mi>a</mi><mrow><mi>i</mi></mrow><mrow><mn>2</mn></mrow></msubsup><mo>≤</mo>",
		"$$\n\\frac{a*b}{c*d}\n$$ after":           `<math display="block"><mrow><mfrac>`,
		`$\begin{cases} 1 & a<b \\ 0 \end{cases}$`: "<mo>&lt;</mo><mi>b</mi></mrow></mtd></mtr><mtr>",
		`$\begin{cases} 1 \\[4pt] 3 \end{cases}$`:  "<mtr><mtd><mrow><mn>3</mn>",
		`$a \operatorname{xor} b$`:                 `rspace="0.2em">xor</mo>`,
		`${n \choose k}$`:                          `<mfrac linethickness="0"><mrow><mi>n</mi></mrow><mrow><mi>k</mi>`,
		`$a \over b$`:                              "<mfrac><mrow><mi>a</mi></mrow><mrow><mi>b</mi>",
		`$\substack{a \\ b}$`:                      "</mtr><mtr>",
		`$\boxed{a}$`:                              "border:1px solid",
		`$$1000000 + 2000000 + 3000000$$`:          `<span class="formula"><math`,
		"costs $5 or $10":                          "costs $5 or $10",
		"`$x$`":                                    "<code>$x$</code>",
		"![a \"map\"](a%20b.png)":                  `<img src="data:image/png;base64,UE5H" alt="a &#34;map&#34;">`,
		`<img src="a b.png" onerror="x()">`:        `<img src="data:image/png;base64,UE5H" alt="">`,
		`<img src="a b.png" width="30%">`:          `alt="" width="30%">`,
		"10<sup>9</sup> in a vector<int>":          "10<sup>9</sup> in a vector&lt;int&gt;",
		"<script>alert(1)</script>":                "&lt;script&gt;alert(1)&lt;/script&gt;",
		"[x](javascript:alert(1))":                 `<a href="">`,
		"a\n\n![](lost.png)":                       "<code>![](lost.png)</code></p>\nwarning s.md:3: there is no picture lost.png",
		"![](https://example.com/a.png)":           "warning s.md:1: the picture",
		`$\nosuch<$ and on`:                        `<code>$\nosuch&lt;$</code> and on`,
		`$a \not= b \not\in \mathbb{Z}$`:           "<mo>≠</mo><mi>b</mi><mo>∉</mo><mi>ℤ</mi>",
		`$\text{a{b}\ldots}$`:                      "<mtext>ab…</mtext>",
		"![](map.pdf)":                             `<a href="data:application/pdf;base64," download="map.pdf">`,
		`$\nosuch$`:                                `\nosuch is not among`,
		`$\frac{a$`:                                "ends too soon",
	} {
		got, warnings := HTML(source, fsys, "p", "s.md")
		for _, warning := range warnings {
			got += "warning " + warning.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", source, got, want)
		}
	}
}
