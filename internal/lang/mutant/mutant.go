// Package mutant makes small changes to a program, such as a slip of the hand would.
package mutant

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A Change is a mutation, with its place in the source.
type Change struct {
	result.Mutation
	Kind       Kind
	FileIndex  int
	start, end int
}

// Kind sorts changes. The first kinds are the likeliest to mend a beginner's program.
type Kind int

// The kinds.
const (
	OfOperator Kind = iota
	OfNumber
	Removal
)

// Apply makes the change in a copy of the source.
func (c Change) Apply(source lang.Source) lang.Source {
	source.Files = slices.Clone(source.Files)
	text := source.Files[c.FileIndex].Text
	source.Files[c.FileIndex].Text = text[:c.start] + c.To + text[c.end:]
	return source
}

var (
	// typeArguments matches the brackets of a generic type, which are no comparisons.
	typeArguments = regexp.MustCompile(`[\w:]<[\w\s:,*?\[\]<>]*>`)
	// declaration matches the lines that hold no logic.
	declaration = regexp.MustCompile(`(?m)^[ \t]*(#|import\b|package\b|using\b|use\b|from\b|if __name__).*`)
	offByOne    = regexp.MustCompile(`[\w\])]( ?[-+] ?1)[^\w.]`)
	// effect matches a line that is one assignment, call or jump.
	effect = regexp.MustCompile(`(?m)^[ \t]*((?:` +
		`[\w.\[\]*+\- ]*[\w\]] ?(?:[-+*/%|&^]?=[^=\n]|\+\+|--)|` +
		`[\w.\[\]]+\(|` +
		`break\b|continue\b` +
		`).*?)[ \t]*$`)
	// guard matches a line that is a condition and what it guards.
	guard    = regexp.MustCompile(`(?m)^[ \t]*(if ?\(.*\) *[^{\n]*;)[ \t]*$`)
	declares = regexp.MustCompile(`^(\w+(\[\])*[ *]+[\w*]|(if|for|while|switch|return)\b)`)
)

// swaps lists what each token may be mistaken for.
var swaps = map[string][]string{
	"<": {"<="}, "<=": {"<"}, ">": {">="}, ">=": {">"}, "==": {"!="}, "!=": {"=="}, "===": {"!=="}, "!==": {"==="},
	"&&": {"||"}, "||": {"&&"}, "and": {"or"}, "or": {"and"}, "+": {"-"}, "-": {"+"}, "+=": {"="}, "-=": {"+="},
	"min": {"max"}, "max": {"min"}, "true": {"false"}, "false": {"true"}, "True": {"False"}, "False": {"True"},
	"long long": {"int"}, "break": {"continue"}, "continue": {"break"},
}

// Changes lists the changes to a source, in its order. They go by tokens, so that
// they suit any language; the compiler sorts out those that make no sense.
func Changes(source lang.Source) (all []Change) {
	for i, file := range source.Files {
		isCompanion := i > 0 && !source.Language.Takes(file.Name)
		// A large header, such as testlib.h, is not the solution's own work.
		if file.Supplied || file.IsFromStarter || isCompanion || len(file.Text) > 64<<10 {
			continue
		}
		blank := func(s string) string { return strings.Repeat(" ", len(s)) }
		code := declaration.ReplaceAllStringFunc(source.Language.Bare(file.Text), blank)
		add := func(start, end int, to string) {
			mutation := result.Mutation{
				File: file.Name,
				Line: 1 + strings.Count(code[:start], "\n"),
				From: file.Text[start:end],
				To:   to,
			}
			all = append(all, Change{Mutation: mutation, Kind: kindOf(mutation), FileIndex: i, start: start, end: end})
		}
		changeTokens(source.Language.Read(file.Text).Tokens(), code, file.Text, add)
		for _, at := range offByOne.FindAllStringSubmatchIndex(code, -1) {
			add(at[2], at[3], "")
		}
		dropStatements(code, source.Language.Traits().EmptyStatement, add)
	}
	slices.SortStableFunc(all, func(a, b Change) int { return cmp.Or(a.FileIndex-b.FileIndex, a.start-b.start) })
	return all
}

func kindOf(m result.Mutation) Kind {
	switch {
	case swaps[m.From] != nil:
		return OfOperator
	case strings.Trim(m.From, "0123456789_+- ") == "":
		return OfNumber
	}
	return Removal
}

func changeTokens(tokens lang.Tokens, code, text string, add func(start, end int, to string)) {
	generics := typeArguments.FindAllStringIndex(code, -1)
	for i, token := range tokens {
		start, end := token.Start, token.End()
		if tokens.Is(i, "long", "long") {
			end = tokens[i+1].End()
		}
		// This is blank in a string, and on a line that holds no logic.
		word := code[start:end]
		inGeneric := func(g []int) bool { return g[0] <= start && start < g[1] }
		if (word == "<" || word == ">") && slices.ContainsFunc(generics, inGeneric) {
			continue
		}
		for _, to := range swaps[word] {
			add(start, end, to)
		}
		if n, err := strconv.ParseInt(strings.ReplaceAll(word, "_", ""), 10, 62); err == nil {
			add(start, end, strconv.FormatInt(n+1, 10))
			if n > 0 {
				smaller := n - 1
				if n >= 100 {
					smaller = n / 10
				}
				add(start, end, strconv.FormatInt(smaller, 10))
			}
		}
		if slices.Contains([]string{"&&", "||", "and", "or"}, word) {
			dropOperands(code, text, start, end, add)
		}
		if clamps.MatchString(word) && tokens.Is(i+1, "(") {
			dropCall(tokens, i, text, add)
		}
	}
}

// clamps matches the functions that a student may leave out, and still be right on most inputs.
var clamps = regexp.MustCompile(`(?i)^(f?min|f?max|(f|l|ll)?abs|minOf|maxOf|clamp|round|floor|ceil)$`)

// dropCall puts each argument in the place of the call whose name is token i.
func dropCall(tokens lang.Tokens, i int, text string, add func(start, end int, to string)) {
	first := i
	if slices.Contains([]string{"std", "Math", "math"}, tokens.At(i-2).Text) {
		first = i - 2
	} else if tokens.Is(i-1, ".") {
		return // The value before a method is one of its arguments.
	}
	var arguments []string
	from := tokens[i+1].End()
	for depth, at := 0, i+2; at < len(tokens); at++ {
		switch token := tokens[at]; {
		case depth == 0 && (token.Text == "," || token.Text == ")"):
			arguments = append(arguments, strings.TrimSpace(text[from:token.Start]))
			from = token.End()
			if token.Text == "," {
				continue
			}
			for _, argument := range arguments {
				add(tokens[first].Start, token.End(), "("+argument+")")
			}
			return
		case token.Text == "(" || token.Text == "[" || token.Text == "{":
			depth++
		case token.Text == ")" || token.Text == "]" || token.Text == "}":
			depth--
		}
	}
}

var (
	operandEnd   = regexp.MustCompile(`^(&&|\|\||[;,?:{\n]|\s(and|or|if|else|for)\b)`)
	operandStart = regexp.MustCompile(`(?:[;,?:{]|\b(?:if|elif|while|for|return)\b|[^=!<>]=[^=]|^)\s*$`)
	joiner       = regexp.MustCompile(`(&&|\|\||\b(and|or))$`)
)

// dropOperands drops the condition after a logical operator, and the one before it if that is the first.
func dropOperands(code, text string, start, end int, add func(start, end int, to string)) {
	nesting := map[byte]int{'(': 1, '[': 1, ')': -1, ']': -1}
	to := end
	for depth := 0; to < len(code) && depth+nesting[code[to]] >= 0; to++ {
		ahead := code[to:min(to+8, len(code))]
		if depth == 0 && operandEnd.MatchString(ahead) {
			break
		}
		depth += nesting[code[to]]
	}
	if strings.TrimSpace(text[end:to]) != "" {
		add(len(strings.TrimRight(text[:start], " ")), start+len(strings.TrimRight(text[start:to], " ")), "")
	}
	line := strings.LastIndex(code[:start], "\n") + 1
	from := start
	for depth := 0; from > line && depth-nesting[code[from-1]] >= 0; from-- {
		if depth == 0 && joiner.MatchString(code[line:from]) {
			return
		}
		if depth == 0 && from < start-1 && operandStart.MatchString(code[line:from]) {
			break
		}
		depth -= nesting[code[from-1]]
	}
	add(from, end+len(text[end:])-len(strings.TrimLeft(text[end:], " ")), "")
}

// emptyStatement is what takes the place of a statement that is dropped.
func emptyStatement(dropped string, empty string) string {
	switch {
	case empty != "":
		return empty
	case strings.HasSuffix(dropped, ";"):
		return ";"
	}
	return ""
}

func dropStatements(code string, empty string, add func(start, end int, to string)) {
	for _, at := range effect.FindAllStringSubmatchIndex(code, -1) {
		statement := code[at[2]:at[3]]
		balanced := strings.Count(statement, "(") == strings.Count(statement, ")")
		goesOn := strings.ContainsAny(statement[len(statement)-1:], "{:,([")
		if balanced && !goesOn && !declares.MatchString(statement) {
			add(at[2], at[3], emptyStatement(statement, empty))
		}
	}
	for _, at := range guard.FindAllStringSubmatchIndex(code, -1) {
		add(at[2], at[3], ";")
	}
}
