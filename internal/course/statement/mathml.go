package statement

import (
	"errors"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/text"
)

// This file translates the part of TeX that problem statements use.

func symbolTable(element, pairs string) map[string]string {
	table := map[string]string{}
	for pair := range strings.FieldsSeq(pairs) {
		name, symbol, found := strings.Cut(pair, "=")
		if !found {
			symbol = name
		}
		table[name] = tag(element, html.EscapeString(symbol))
	}
	return table
}

// symbols maps each command that takes no argument to its MathML.
var symbols = sync.OnceValue(func() map[string]string {
	table := symbolTable("mo", `
		le=≤ leq=≤ leqslant=≤ ge=≥ geq=≥ geqslant=≥ lt=< gt=> ne=≠ neq=≠ approx=≈ equiv=≡ sim=∼ ll=≪ gg=≫ times=×
		cdot=⋅ div=÷ pm=± mp=∓ ast=∗ circ=∘ oplus=⊕ otimes=⊗ land=∧ wedge=∧ lor=∨ vee=∨ neg=¬ lnot=¬ in=∈ notin=∉
		subset=⊂ subseteq=⊆ supset=⊃ supseteq=⊇ cup=∪ cap=∩ setminus=∖ forall=∀ exists=∃ mid=∣ nmid=∤ to=→
		rightarrow=→ leftarrow=← gets=← leftrightarrow=↔ Rightarrow=⇒ implies=⟹ Leftrightarrow=⇔ iff=⟺ mapsto=↦
		uparrow=↑ downarrow=↓ ldots=… dots=… cdots=⋯ vdots=⋮ ddots=⋱ prime=′ perp=⊥ parallel=∥ angle=∠ triangle=△
		colon=: sum=∑ prod=∏ int=∫ bigcup=⋃ bigcap=⋂ bigoplus=⨁ bmod=mod mod lfloor=⌊ rfloor=⌋ lceil=⌈ rceil=⌉
		langle=⟨ rangle=⟩ lvert=| rvert=| vert=| |=‖ Vert=‖ lVert=‖ rVert=‖ lbrace={ rbrace=} lbrack=[ rbrack=]
		cong=≅ simeq=≃ propto=∝ prec=≺ succ=≻ preceq=⪯ succeq=⪰ subsetneq=⊊ ni=∋ nleq=≰ ngeq=≱ coloneqq=≔ star=⋆
		bullet=∙ ominus=⊖ odot=⊙ veebar=⊻ backslash=\ Leftarrow=⇐ longrightarrow=⟶ longleftarrow=⟵ Longrightarrow=⟹
		Longleftrightarrow=⟺ nearrow=↗ searrow=↘ swarrow=↙ nwarrow=↖ dotsc=… dotsb=⋯ bigvee=⋁ bigwedge=⋀ top=⊤ bot=⊥
		square=□ diamond=⋄ dagger=† degree=° textdollar=$ textbackslash=\ { } % & # _ $`)
	maps.Copy(table, symbolTable("mi", `
		alpha=α beta=β gamma=γ delta=δ epsilon=ϵ varepsilon=ε zeta=ζ eta=η theta=θ iota=ι kappa=κ lambda=λ mu=μ nu=ν
		xi=ξ pi=π rho=ρ sigma=σ tau=τ phi=ϕ varphi=φ chi=χ psi=ψ omega=ω Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Pi=Π
		Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω infty=∞ emptyset=∅ varnothing=∅ ell=ℓ vartheta=ϑ varrho=ϱ upsilon=υ Xi=Ξ
		partial=∂ nabla=∇ aleph=ℵ`))
	for name := range strings.FieldsSeq(`min max gcd lcm log ln lg exp sin cos tan deg det lim
		arcsin arccos arctan cot sup inf arg dim Pr`) {
		table[name] = `<mo lspace="0.1em" rspace="0.15em">` + name + "</mo>"
	}
	widths := map[string]string{",": "0.17", ":": "0.22", ";": "0.28", " ": "0.33", "!": "0", "quad": "1", "qquad": "2"}
	for name, width := range widths {
		table[name] = `<mspace width="` + width + `em"></mspace>`
	}
	for name := range strings.FieldsSeq(`displaystyle textstyle scriptstyle limits nolimits big Big bigg Bigg
		bigl bigr Bigl Bigr biggl biggr middle mathop mathbin mathrel hline allowbreak rm it bf`) {
		table[name] = ""
	}
	return table
})

var texToken = regexp.MustCompile(`(?s)\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|.`)

type texReader struct {
	tokens  []string
	symbols map[string]string
	err     error
}

func tag(name string, content ...string) string {
	return "<" + name + ">" + strings.Join(content, "") + "</" + name + ">"
}

// CheckFormula says why a page could not show a formula, if it could not.
func CheckFormula(tex string) error {
	if len(tex) > longestFormula {
		return fmt.Errorf("the formula %s is too long", text.Clip(tex, 60))
	}
	_, err := mathML(tex, false)
	return err
}

func mathML(tex string, display bool) (string, error) {
	r := &texReader{tokens: texToken.FindAllString(tex, -1), symbols: symbols()}
	parts := r.parts()
	if r.peek() != "" {
		r.fail(fmt.Errorf("%s is out of place", r.peek()))
	}
	if r.err != nil {
		return "", fmt.Errorf("in the formula %s: %w", text.Clip(tex, 60), r.err)
	}
	layout := "inline"
	if display {
		layout = "block"
	}
	var formula string
	for _, piece := range breakable(parts) {
		formula += fmt.Sprintf(`<math display="%s">%s</math>`, layout, piece)
	}
	if display && strings.Count(formula, "<math") > 1 {
		formula = `<span class="formula">` + formula + "</span>"
	}
	return formula, nil
}

var breaksLine = regexp.MustCompile(`^<mo>(?:[=≤≥≠≈≡+−×⋅,]|&lt;|&gt;)</mo>$`)

// breakable cuts a long formula after its operators, since browsers break no line within a math element.
func breakable(parts []string) (pieces []string) {
	const longest, shortestPiece = 16, 6
	symbolsIn := func(parts []string) int {
		return utf8.RuneCountInString(anyTag.ReplaceAllString(strings.Join(parts, ""), ""))
	}
	start := 0
	if symbolsIn(parts) > longest {
		for i, part := range parts[:len(parts)-1] {
			if breaksLine.MatchString(part) && symbolsIn(parts[start:i]) >= shortestPiece {
				// The empty operand keeps the operator's spacing.
				pieces = append(pieces, tag("mrow", strings.Join(parts[start:i+1], ""), "<mi></mi>"))
				start = i + 1
			}
		}
	}
	return append(pieces, tag("mrow", parts[start:]...))
}

func (r *texReader) fail(err error) {
	if r.err == nil {
		r.err, r.tokens = err, nil
	}
}

func (r *texReader) peek() string {
	for len(r.tokens) > 0 && strings.TrimSpace(r.tokens[0]) == "" {
		r.tokens = r.tokens[1:]
	}
	if len(r.tokens) == 0 {
		return ""
	}
	return r.tokens[0]
}

func (r *texReader) next() string {
	token := r.peek()
	if token == "" {
		r.fail(errors.New("it ends too soon; check its braces"))
		return ""
	}
	r.tokens = r.tokens[1:]
	return token
}

func (r *texReader) expect(token string) {
	if got := r.next(); got != token {
		r.fail(fmt.Errorf("expected %s, not %s", token, got))
	}
}

// row reads up to the end of a group.
func (r *texReader) row(ends ...string) string { return tag("mrow", r.parts(ends...)...) }

func (r *texReader) parts(ends ...string) (parts []string) {
	for ends = append(ends, "", "}", "&", `\\`, `\right`, `\end`); !slices.Contains(ends, r.peek()); {
		switch r.peek() {
		case `\over`:
			r.next()
			return []string{tag("mfrac", tag("mrow", parts...), r.row(ends...))}
		case `\choose`:
			r.next()
			return []string{binomial(tag("mrow", parts...), r.row(ends...))}
		}
		parts = append(parts, r.scripted())
	}
	return parts
}

func binomial(above, below string) string {
	return `<mrow><mo>(</mo><mfrac linethickness="0">` + above + below + "</mfrac><mo>)</mo></mrow>"
}

var rowSpacing = regexp.MustCompile(`^\[ *-?[\d.]+ *(?:pt|em|ex|mm|cm|in|mu) *\]`)

// table reads rows of cells, and the token that closes them.
func (r *texReader) table(closing string) string {
	const longestSpacing = 12
	var rows, cells []string
	for end := ""; end != closing && r.err == nil; {
		cells = append(cells, tag("mtd", r.row()))
		if end = r.next(); end != "&" {
			rows, cells = append(rows, tag("mtr", cells...)), nil
		}
		if end == `\\` && rowSpacing.MatchString(strings.Join(r.tokens[:min(len(r.tokens), longestSpacing)], "")) {
			r.tokens = r.tokens[slices.Index(r.tokens, "]")+1:]
		}
	}
	return tag("mtable", rows...)
}

func (r *texReader) scripted() string {
	elements := [3]string{"msub", "msup", "msubsup"}
	stacked := []string{`\sum`, `\prod`, `\bigcup`, `\bigcap`, `\bigoplus`, `\underbrace`, `\overbrace`}
	if slices.Contains(stacked, r.peek()) {
		elements = [3]string{"munder", "mover", "munderover"}
	}
	base, scripts := "<mrow></mrow>", map[string]string{}
	if r.peek() != "_" && r.peek() != "^" {
		base = r.atom()
	}
	for r.peek() == "_" || r.peek() == "^" || r.peek() == `\limits` {
		if mark := r.next(); mark != `\limits` {
			scripts[mark] = r.argument()
		}
	}
	switch below, above := scripts["_"], scripts["^"]; {
	case below != "" && above != "":
		return tag(elements[2], base, below, above)
	case below != "":
		return tag(elements[0], base, below)
	case above != "":
		return tag(elements[1], base, above)
	}
	return base
}

// argument is a group, or as in TeX a single digit.
func (r *texReader) argument() string {
	if token := r.peek(); len(token) > 1 && unicode.IsDigit(rune(token[0])) {
		r.tokens[0] = token[1:]
		return tag("mn", token[:1])
	}
	return tag("mrow", r.atom())
}

// literal reads {…}, or else one token, as plain text.
func (r *texReader) literal() string {
	if r.peek() != "{" {
		return r.character(r.next())
	}
	r.next()
	var words strings.Builder
	for len(r.tokens) > 0 && r.tokens[0] != "}" {
		if r.tokens[0] == "{" {
			words.WriteString(r.literal())
			continue
		}
		token := r.tokens[0]
		r.tokens = r.tokens[1:]
		words.WriteString(r.character(token))
	}
	r.expect("}")
	return words.String()
}

var anyTag = regexp.MustCompile(`<[^>]*>`)

// character is a token as plain text.
func (r *texReader) character(token string) string {
	name, isCommand := strings.CutPrefix(token, `\`)
	symbol, known := r.symbols[name]
	switch {
	case token == " " || token == "~" || isCommand && strings.HasPrefix(symbol, "<mspace"):
		return "\u00a0"
	case isCommand && known:
		return anyTag.ReplaceAllString(symbol, "")
	case isCommand && len(name) > 1:
		return anyTag.ReplaceAllString(r.command(name), "")
	}
	return html.EscapeString(name)
}

func (r *texReader) atom() string {
	token := r.next()
	first, _ := utf8.DecodeRuneInString(token)
	switch {
	case token == "{":
		defer r.expect("}")
		return r.row()
	case first == '\\':
		return r.command(token[1:])
	case unicode.IsDigit(first):
		return tag("mn", token)
	case unicode.IsLetter(first):
		return tag("mi", token)
	case strings.Contains("()[]|", token):
		return `<mo stretchy="false" lspace="0" rspace="0">` + token + "</mo>"
	}
	return tag("mo", html.EscapeString(strings.NewReplacer("-", "−", "'", "′", "~", "\u00a0").Replace(token)))
}

func (r *texReader) fence() string {
	if token := r.next(); strings.HasPrefix(token, `\`) {
		return r.command(token[1:])
	} else if token != "." {
		return tag("mo", html.EscapeString(token))
	}
	return ""
}

var accents = map[string]string{
	"overline": "‾", "bar": "‾", "hat": "^", "widehat": "^", "tilde": "~", "widetilde": "~", "dot": "˙",
	"vec": "→", "overrightarrow": "→",
}

var doubleStruck = strings.NewReplacer("C", "ℂ", "E", "𝔼", "F", "𝔽", "N", "ℕ", "P", "ℙ", "Q", "ℚ", "R", "ℝ", "Z", "ℤ")

func (r *texReader) command(name string) string {
	if symbol, known := r.symbols[name]; known {
		return symbol
	}
	if accent, known := accents[name]; known {
		return `<mover accent="true">` + r.argument() + tag("mo", accent) + "</mover>"
	}
	switch name {
	case "frac", "dfrac", "tfrac", "cfrac":
		return tag("mfrac", r.argument(), r.argument())
	case "binom", "dbinom", "tbinom":
		return binomial(r.argument(), r.argument())
	case "substack":
		r.expect("{")
		return r.table("}")
	case "boxed":
		return `<mrow style="border:1px solid;padding:.2em">` + r.argument() + "</mrow>"
	case "tag":
		return r.symbols["quad"] + tag("mtext", "("+r.literal()+")")
	case "operatorname":
		if r.peek() == "*" {
			r.next()
		}
		return `<mo lspace="0.2em" rspace="0.2em">` + r.literal() + "</mo>"
	case "sqrt":
		if r.peek() != "[" {
			return tag("msqrt", r.argument())
		}
		r.next()
		degree := r.row("]")
		r.expect("]")
		return tag("mroot", r.argument(), degree)
	case "text", "textrm", "textnormal", "textsf", "textsc", "mbox", "hbox":
		return tag("mtext", r.literal())
	case "mathrm", "mathsf":
		return strings.ReplaceAll(r.argument(), "<mi>", `<mi mathvariant="normal">`)
	case "textit", "emph":
		return `<mtext style="font-style:italic">` + r.literal() + "</mtext>"
	case "tt":
		upright := strings.ReplaceAll(r.row(), "<mi>", `<mi mathvariant="normal">`)
		return `<mrow style="font-family:monospace">` + upright + "</mrow>"
	case "mathbb":
		return tag("mi", doubleStruck.Replace(r.literal()))
	case "mathbf", "boldsymbol", "bm":
		return `<mrow style="font-weight:bold">` + r.argument() + "</mrow>"
	case "not":
		struck := norm.NFC.String(html.UnescapeString(r.character(r.next())) + "\u0338")
		return tag("mo", html.EscapeString(struck))
	case "underline":
		return tag("munder", r.argument(), "<mo>_</mo>")
	case "underbrace":
		return tag("munder", r.argument(), "<mo>⏟</mo>")
	case "overbrace":
		return tag("mover", r.argument(), "<mo>⏞</mo>")
	case "overset", "stackrel":
		above := r.argument()
		return tag("mover", r.argument(), above)
	case "underset":
		below := r.argument()
		return tag("munder", r.argument(), below)
	case "phantom":
		return tag("mphantom", r.argument())
	case "hspace":
		r.literal()
		return r.symbols[" "]
	case "texttt", "mathtt", "t":
		return `<mtext style="font-family:monospace">` + r.literal() + "</mtext>"
	case "textbf":
		return `<mtext style="font-weight:bold">` + r.literal() + "</mtext>"
	case "mathit", "mathcal":
		return r.argument()
	case "pmod":
		return tag("mrow", r.symbols[" "], "<mo>(</mo><mo>mod</mo>", r.argument(), "<mo>)</mo>")
	case "left":
		opening, body := r.fence(), r.row()
		r.expect(`\right`)
		return tag("mrow", opening, body, r.fence())
	case "begin":
		return r.environment()
	}
	r.fail(fmt.Errorf(`\%s is not among the commands that gavel knows; write the symbol itself, `+
		"or see docs/problems.md", name))
	return ""
}

func (r *texReader) environment() string {
	name := r.literal()
	fences, known := map[string][2]string{
		"cases": {"{"}, "pmatrix": {"(", ")"}, "bmatrix": {"[", "]"}, "vmatrix": {"|", "|"},
		"matrix": {}, "aligned": {}, "split": {}, "array": {},
	}[name]
	if !known {
		r.fail(fmt.Errorf("the environment %s is not known; use cases, aligned, matrix, pmatrix or bmatrix", name))
	}
	if name == "array" {
		r.literal()
	}
	table := r.table(`\end`)
	r.literal()
	return tag("mrow", tag("mo", fences[0]), table, tag("mo", fences[1]))
}
