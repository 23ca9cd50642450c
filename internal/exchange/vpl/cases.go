package vpl

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/exchange/transfer"
	"gavel/internal/judging/compare"
)

// A testCase is one case of a vpl_evaluate.cases.
type testCase struct {
	line        int
	description string
	input       string
	outputs     []expectedOutput
	args        []string
	// reduction is as written, and "" for the default.
	reduction string
	exit      *int
	// needsExit says that the output must be right too, and not one or the other.
	needsExit   bool
	timeLimit   time.Duration
	failMessage string
	variation   string
	// otherProgramAt is the line that names a program to run in place of the student's, or 0.
	otherProgramAt int
}

type expectedOutput struct {
	line int
	text string
}

// The statements, by the letters of their names.
const (
	keyCase        = "case"
	keyInput       = "input"
	keyInputEnd    = "inputend"
	keyOutput      = "output"
	keyOutputEnd   = "outputend"
	keyReduction   = "gradereduction"
	keyFailMessage = "failmessage"
	keyProgram     = "programtorun"
	keyArguments   = "programarguments"
	keyExit        = "expectedexitcode"
	keyVariation   = "variation"
	keyTimeLimit   = "timelimit"
	keyValueEnd    = "multilineend"
	keyFailOutput  = "failoutputmessage"
)

// GIOTES, the evaluator that came with VPL 4.4, has further statements. Any statement ends a value there, and those
// before the first case hold for all.
var (
	giotesTexts = []string{"passmessage", "timeoutmessage", "failexitcodemessage", "finalreportmessage"}
	giotesLines = []string{"casetitleformat", "failmark", "passmark", "errormark", "timeoutmark"}
	giotesOnly  = slices.Concat(giotesTexts, giotesLines, []string{keyTimeLimit, keyValueEnd, keyFailOutput})
	giotesAll   = slices.Concat(giotesOnly, []string{
		keyCase, keyInput, keyOutput, keyReduction, keyFailMessage, keyProgram, keyArguments, keyExit, keyVariation,
	})
)

func isOnlyGIOTES(line string) bool {
	name, value, isStatement := splitStatement(line)
	return isStatement && (slices.Contains(giotesOnly, name) || name == keyExit && strings.HasPrefix(strings.TrimSpace(value), "-"))
}

// A parser reads the file as VPL's evaluator does.
type parser struct {
	transfer.Notes
	lines []string
	// read counts the lines that are behind, and so is the number of the current one.
	read  int
	cases []testCase
	// current is started once its line is set.
	current             testCase
	inputEnd, outputEnd string
	isGIOTES            bool
	// defaults is nil until the first case of GIOTES. valueEnd is for its next value alone.
	defaults *testCase
	valueEnd string
}

func parse(written string) ([]testCase, transfer.Notes, error) {
	lineEnd := ""
	if !strings.Contains(written, "\n") {
		lineEnd = "\n"
	}
	written = strings.ReplaceAll(written, "\r", lineEnd)
	p := &parser{lines: strings.Split(strings.TrimSuffix(written, "\n"), "\n")}
	p.isGIOTES = slices.ContainsFunc(p.lines, isOnlyGIOTES)
	take := p.take
	if p.isGIOTES {
		take = p.takeGIOTES
	}
	var skipped []string
	for p.read < len(p.lines) {
		line := p.lines[p.read]
		p.read++
		name, value, isStatement := splitStatement(line)
		if p.isGIOTES && strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		if isStatement {
			if err := take(name, value); err != nil {
				return nil, nil, err
			}
		} else if strings.TrimSpace(line) != "" {
			skipped = append(skipped, strconv.Itoa(p.read))
		}
	}
	if len(skipped) > 0 {
		p.Note("these lines of %s are no statements, and were left out as in VPL: %s", casesFile, text.List(skipped))
	}
	p.endCase()
	return p.cases, p.Notes, nil
}

// splitStatement keeps only the letters of a name, so that "Case 2 =" starts a case.
func splitStatement(line string) (name, value string, isStatement bool) {
	name, value, isStatement = strings.Cut(line, "=")
	onlyLetters := func(c rune) rune {
		if c < utf8.RuneSelf && unicode.IsLetter(c) {
			return unicode.ToLower(c)
		}
		return -1
	}
	return strings.Map(onlyLetters, name), value, isStatement
}

func atLine(line int) fault.Position { return fault.Position{File: casesFile, Line: line} }

func (p *parser) startCase() {
	if p.current.line == 0 {
		p.current.line = p.read
	}
}

func (p *parser) endCase() {
	if p.current.line != 0 {
		p.cases = append(p.cases, p.current)
		p.current = testCase{}
	}
}

func (p *parser) take(name, value string) error {
	c := &p.current
	at := atLine(p.read)
	trimmed := strings.TrimSpace(value)
	switch name {
	case keyCase:
		p.endCase()
		p.startCase()
		c.description = trimmed
	case keyInput:
		p.startCase()
		c.input += p.readValue(value, p.inputEnd, keyCase, keyOutput, keyReduction)
	case keyOutput:
		p.startCase()
		output := p.readValue(value, p.outputEnd, keyCase, keyOutput, keyReduction, keyInput)
		c.outputs = append(c.outputs, expectedOutput{line: at.Line, text: output})
	case keyReduction:
		p.startCase()
		if _, ok := course.ParseCost(trimmed); !ok {
			return at.Errorf("%q is no grade reduction; write points like 1.5, or a share like 50%%", trimmed)
		}
		c.reduction = trimmed
	case keyExit:
		status, err := strconv.Atoi(trimmed)
		if err != nil || status < 0 || status > 255 {
			return at.Errorf("%q is no exit code; write one number from 0 to 255", trimmed)
		}
		c.exit = &status
	case keyProgram:
		if trimmed != "" {
			c.otherProgramAt = p.read
		}
	case keyArguments:
		c.args = splitArguments(trimmed)
	case keyFailMessage:
		c.failMessage = trimmed
	case keyVariation:
		c.variation = strings.ToLower(trimmed)
	case keyInputEnd:
		p.inputEnd = trimmed
	case keyOutputEnd:
		p.outputEnd = trimmed
	default:
		return at.Errorf("VPL has no statement like %q; correct its name, or remove the line",
			text.Clip(p.lines[p.read-1], 40))
	}
	return nil
}

func (p *parser) takeGIOTES(name, value string) error {
	c := &p.current
	longValue := func() string {
		endMark := p.valueEnd
		p.valueEnd = ""
		return p.readValue(strings.TrimPrefix(value, " "), endMark, giotesAll...)
	}
	trimmed := strings.TrimSpace(value)
	switch {
	case name == keyCase:
		if p.defaults == nil {
			p.defaults = new(*c)
		} else {
			p.endCase()
		}
		*c = *p.defaults
		c.line, c.description, c.outputs = p.read, trimmed, slices.Clone(c.outputs)
	case name == keyInput:
		c.input = longValue()
	case name == keyOutput:
		c.outputs = append(c.outputs, expectedOutput{line: p.read, text: longValue()})
	case name == keyFailMessage || name == keyFailOutput:
		// A message that quotes the input shows the case.
		if c.failMessage = strings.TrimSpace(longValue()); strings.Contains(c.failMessage, "<<<input") {
			c.failMessage = ""
		}
	case name == keyValueEnd:
		p.valueEnd = trimmed
	case name == keyTimeLimit:
		limit, err := unit.ParseDuration(trimmed)
		if err != nil {
			return atLine(p.read).Errorf("%w", err)
		}
		c.timeLimit = limit
	case name == keyExit:
		status, isRequired := strings.CutPrefix(trimmed, "-")
		c.needsExit = isRequired || c.needsExit && status == "0"
		return p.take(name, status)
	case slices.Contains(giotesTexts, name):
		longValue()
	case !slices.Contains(giotesLines, name):
		return p.take(name, value)
	}
	return nil
}

// readValue reads on to the end mark or, if there is none, to one of the statements that end the value.
func (p *parser) readValue(line, endMark string, enders ...string) string {
	var value strings.Builder
	for {
		if last, _, ends := strings.Cut(line, endMark); ends && endMark != "" {
			return value.String() + last
		}
		value.WriteString(line + "\n")
		if p.read == len(p.lines) {
			return value.String()
		}
		line = p.lines[p.read]
		name, _, isStatement := splitStatement(line)
		if isStatement && endMark == "" {
			if slices.Contains(enders, name) && (!p.isGIOTES || !strings.HasPrefix(strings.TrimSpace(line), "#")) {
				return value.String()
			}
			p.noteSwallowed(name)
		}
		p.read++
	}
}

func (p *parser) noteSwallowed(name string) {
	if slices.Contains([]string{keyFailMessage, keyProgram, keyArguments, keyExit, keyVariation, keyInput}, name) {
		p.Note("%s: this line is a part of the input or output above it, as in VPL; "+
			"if it is meant as a statement, move it up to just below its Case line, and import again", atLine(p.read+1))
	}
}

// splitArguments splits at blanks. A quote counts only at the start of an argument, and nothing escapes one.
func splitArguments(line string) (args []string) {
	for {
		line = strings.TrimLeft(line, " ")
		if line == "" {
			return args
		}
		end := " "
		if line[0] == '"' || line[0] == '\'' {
			end, line = line[:1], line[1:]
		}
		var arg string
		arg, line, _ = strings.Cut(line, end)
		args = append(args, arg)
	}
}

// check refuses a case that gavel cannot judge as VPL does, or that no program can pass.
func (c testCase) check() error {
	if c.otherProgramAt != 0 {
		return atLine(c.otherProgramAt).Errorf("gavel runs only the submission, and this case runs another program; " +
			"remove the case, and check the same thing with check: [files], a checker or a lint group")
	}
	if len(c.outputs) == 0 && c.exit == nil {
		return atLine(c.line).Errorf("no program can pass this case; give it an Output or an Expected exit code")
	}
	for _, output := range c.outputs {
		if err := (compare.Rules{Mode: compare.VPL}).CheckPattern([]byte(output.text)); err != nil {
			return atLine(output.line).Errorf("this output is a regular expression, but: %w; "+
				"rewrite it, or put an exact text in double quotes", err)
		}
	}
	return nil
}
