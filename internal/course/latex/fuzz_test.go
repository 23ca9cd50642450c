package latex

import "testing"

// Any source converts to Markdown that renders without a warning.
func FuzzConvert(f *testing.F) {
	f.Add(`\problemname{Add} \section*{Input} Two numbers $a, b \le 10^{9}$ \textbf{and} \emph{more}. % a comment`)
	f.Add(`\newcommand{\twice}[1]{#1#1} \twice{x} \def\n{5} \input{limits} \maxn \constant{max_n}`)
	f.Add(`\begin{itemize}\item[a] \verb|x| \item \href{a.html}{b}\end{itemize} \[ \frac{1}{\sqrt[3]{2}} \]`)
	f.Add(`\begin{tabular}{ll} a & \multicolumn{2}{c}{b} \\ \hline \"o & $\begin{cases}1&2\end{cases}$ \end{tabular}`)
	f.Add(`\begin{figure}\includegraphics[width=1cm]{map}\caption{A}\label{m}\end{figure}\ref{m}\footnote{c}`)
	f.Fuzz(func(t *testing.T, source string) { page(t, source) })
}
