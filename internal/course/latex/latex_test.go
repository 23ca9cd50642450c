package latex

import (
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
	"gavel/internal/course/statement"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

func lookUp(values map[string]string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		value, found := values[name]
		return value, found
	}
}

var around = Surroundings{
	Input:     lookUp(map[string]string{"limits": `\def\maxn{9}`, "itself": `\input{itself}`}),
	Picture:   lookUp(map[string]string{"map": "my map.png", "my map.png": "my map.png"}),
	Constant:  lookUp(map[string]string{"max_n": "50"}),
	TimeLimit: "2",
}

// page converts and renders a source. Whatever the conversion keeps must render.
func page(t rapid.TB, source string) (rendered string, warnings []string) {
	converted := Convert(source, around)
	rendered, faults := statement.HTML(converted.Markdown, fstest.MapFS{"my map.png": {}}, ".", "statement.md")
	if faults != nil {
		t.Fatalf("%q became %q, with %v", source, converted.Markdown, faults)
	}
	return rendered, converted.Warnings
}

func TestWhatIsConverted(t *testing.T) {
	for source, want := range map[string]string{
		"a % secret\n  b 5\\% c%\n\nd":                                "a b 5% c\n\nd",
		`\iffalse a \else b\fi \begin{comment} c \end{comment}`:       "b",
		`\newcommand{\pair}[2][x]{(#1, #2)}\pair{a} \pair[b]{c}`:      "(x, a) (b, c)",
		`\def\span#1..#2;{#1 to #2}\span 1..20;`:                      "1 to 20",
		`\def\a{x}\let\b\a\def\a{y}\a\b`:                              "yx",
		`\def\m{n}$1\le\m$`:                                           `$1\le n$`,
		`\newenvironment{hint}[1]{#1: }{!}\begin{hint}{A}b\end{hint}`: "A: b!",
		`\input{limits}$\maxn$, \constant{max_n}, \timelimit{} s`:     "$9$, 50, 2 s",
		`G\"odel, \c{c}a, na\"{\i}ve, Stra\ss e`:                      "Gödel, ça, naïve, Straße",
		"``a''---b, \\texttt{--x 'y'}":                                "“a”—b, `--x 'y'`",
		`\textbf{a} {\it b c} \t{a\_b} \emph{(d)}e`:                   "**a** *b c* `a_b` <i>(d)</i>e",
		`\href{http://example.edu/a%20b#c}{a \emph{b}}`:               "[a *b*](http://example.edu/a%20b#c)",
		`\verb|%{| a`: "`%{` a",
		"\\begin{verbatim}\n a % b\n\\end{verbatim}": "```\n a % b\n```",
		"1. a*b\n\n- c":                          "1\\. a\\*b\n\n\\- c",
		`\begin{Input}a\end{Input}\OutputFile b`: "## Input\n\na\n\n## Output\n\nb",
		`\illustration{.3}{map}{By me}`:          `<img src="my%20map.png" width="30%">` + "\n\nBy me",
		`a\footnote{b} c`:                        "a<sup>1</sup> c\n\n<sup>1</sup> b",
		`$ a $1 \(b\) \[c \text{ if $d$}\]`:      "$a$<!---->1 $b$\n\n$$c \\text{ if }d\\text{}$$",
		`\begin{align*}a&=b\\c&=d\end{align*}`:   `$$\begin{aligned}a&=b\\c&=d\end{aligned}$$`,

		`\begin{enumerate}\item a\begin{itemize}\item b\end{itemize}\item[X] c\end{enumerate}`: "1. a\n\n   - b\n2. **X** c",

		`See \ref{f}.\begin{figure}[h]\caption{A}\label{f}\end{figure}`: "See 1.\n\n**Figure 1:** A",

		`\begin{tabular}{|p{2cm}|r|}\hline a&b\\\hline $|s|$&\&\\\multicolumn{2}{c}{d}\\\hline\end{tabular}`: "" +
			"| a | b |\n| --- | --: |\n| $\\vert s\\vert$ | \\& |\n| d |  |",
	} {
		if got := Convert(source, around).Markdown; got != want+"\n" {
			t.Errorf("%s\ngot  %q\nwant %q", source, got, want)
		}
		if _, warnings := page(t, source); warnings != nil {
			t.Errorf("%s: %v", source, warnings)
		}
	}
}

func TestTheTitleIsPlain(t *testing.T) {
	got := Convert(`\problemname{Caf\'e \& \emph{$k$} Teas}a`, Surroundings{})
	if got.Title != "Café & k Teas" || got.Markdown != "a\n" {
		t.Errorf("got %+v", got)
	}
}

func TestTheRestIsShownAsItWasWritten(t *testing.T) {
	for source, want := range map[string]string{
		`a \odd[1]{b} c`:                         `a <code>\odd[1]{b}</code> c`,
		`\begin{tikzpicture}x;\end{tikzpicture}`: `<code>\begin{tikzpicture}x;\end{tikzpicture}`,
		`$\odd x$`:                               `<code>$\odd x$</code>`,
		`\includegraphics{lost}`:                 `<code>\includegraphics{lost}</code>`,
		`\constant{lost}`:                        `<code>\constant{lost}</code>`,
		`\ref{lost}`:                             `<code>\ref{lost}</code>`,
		`\begin{itemize} a`:                      `<code>\begin{itemize}</code> a`,
		`costs $5`:                               `costs $5`,
		`\input{itself} end`:                     `<code>\input{itself}</code> end`,
		`\def\a{\a}\a`:                           `<code>\a</code>`,
		strings.Repeat("{", 99) + "a":            `{a`,
	} {
		if got, warnings := page(t, source); !strings.Contains(got, want) || warnings == nil {
			t.Errorf("%s\ngot  %.200s, %v\nwant %s, and a warning", source, got, warnings, want)
		}
	}
}

func TestAnySourceRenders(t *testing.T) {
	pieces := strings.Fields(`{ } [ ] $ $$ & \\ \ % # #1 ~ ^ _ * a 1 é \a \def \newcommand \begin \end \item \verb| \" \[ \]
		\textbf \tt \href \ref \caption \footnote \input \multicolumn \frac {itemize} {tabular} {verbatim} {figure}`)
	pieces = append(pieces, " ", "\n\n", "\xff")
	rapid.Check(t, func(t *rapid.T) {
		page(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), ""))
	})
}

// drawSource gives a well-formed source, and the characters that its page must show.
func drawSource(t *rapid.T, depth int) (source, shown string) {
	words := [][2]string{
		{"ab", "ab"}, {"1.", "1."}, {"*", "*"}, {`\_`, "_"}, {`\$`, "$"}, {`\#`, "#"}, {"<b>", "<b>"}, {"{[}x]", "[x]"},
		{"(y)", "(y)"}, {"!", "!"}, {"|", "|"}, {`\&lt;`, "&lt;"}, {"+", "+"}, {"$n$", "n"}, {" ", ""}, {`\textbackslash{}`, `\`},
	}
	frames := []string{`\textbf{@}`, `\emph{@}`, `\texttt{@}`, `{\bf @}`, `\begin{itemize}\item @\end{itemize}`,
		`\begin{quote}@\end{quote}`, "\n\n@\n\n"}
	for range rapid.IntRange(1, 4).Draw(t, "parts") {
		if depth == 0 || rapid.Bool().Draw(t, "is a word") {
			word := rapid.SampledFrom(words).Draw(t, "word")
			source += word[0]
			shown += word[1]
			continue
		}
		innerSource, innerShown := drawSource(t, depth-1)
		source += strings.Replace(rapid.SampledFrom(frames).Draw(t, "frame"), "@", "{}"+innerSource, 1)
		shown += innerShown
	}
	return source, shown
}

func TestAPageShowsTheSourcesCharactersAndNoOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, want := drawSource(t, 2)
		rendered, warnings := page(t, source)
		got := ""
		for tags := html.NewTokenizer(strings.NewReader(rendered)); tags.Next() != html.ErrorToken; {
			if piece := tags.Token(); piece.Type == html.TextToken {
				got += strings.Join(strings.Fields(piece.Data), "")
			}
		}
		if got != want || warnings != nil {
			t.Fatalf("%q shows %q, want %q\n%s%v", source, got, want, Convert(source, around).Markdown, warnings)
		}
	})
}

func TestAnExportedStatementComesBack(t *testing.T) {
	markdown := strings.Join([]string{
		"## Input",
		"*a* **b** `c_d\\n --e` 5% \\& \\$1 \\[f\\] $x_i$<sup>1</sup> [g](http://example.edu/a%20b#c)",
		"1. h\n2. i",
		"| j | k |\n| --- | --- |\n| $1$ | l |",
		"```\n m % n\n```",
		`<img src="my%20map.png" width="60%">` + "\n",
	}, "\n\n")
	got := Convert(statement.TeX("A & B", markdown), around)
	if got.Title != "A & B" || got.Markdown != markdown || got.Warnings != nil {
		t.Errorf("got %+v", got)
	}
}
