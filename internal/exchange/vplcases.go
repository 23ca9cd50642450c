package exchange

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/judging/compare"
)

// A vplCase is one case of a vpl_evaluate.cases.
type vplCase struct {
	line        int
	description string
	input       string
	outputs     []vplOutput
	args        []string
	// reduction is as written, and "" for the default.
	reduction   string
	exit        *int
	failMessage string
	variation   string
	// otherProgramAt is the line that names a program to run in place of the student's, or 0.
	otherProgramAt int
}

type vplOutput struct {
	line int
	text string
}

// The statements, by the letters of their names.
const (
	vplCaseName    = "case"
	vplInput       = "input"
	vplInputEnd    = "inputend"
	vplOutputName  = "output"
	vplOutputEnd   = "outputend"
	vplReduction   = "gradereduction"
	vplFailMessage = "failmessage"
	vplProgram     = "programtorun"
	vplArguments   = "programarguments"
	vplExit        = "expectedexitcode"
	vplVariation   = "variation"
)

// A vplParser reads the file as VPL's evaluator does.
type vplParser struct {
	notes
	lines []string
	// read counts the lines that are behind, and so is the number of the current one.
	read  int
	cases []vplCase
	// current is started once its line is set.
	current             vplCase
	inputEnd, outputEnd string
}

func parseVPL(written string) ([]vplCase, notes, error) {
	lineEnd := ""
	if !strings.Contains(written, "\n") {
		lineEnd = "\n"
	}
	written = strings.ReplaceAll(written, "\r", lineEnd)
	p := &vplParser{lines: strings.Split(strings.TrimSuffix(written, "\n"), "\n")}
	var skipped []string
	for p.read < len(p.lines) {
		line := p.lines[p.read]
		p.read++
		name, value, isStatement := splitVPLStatement(line)
		if isStatement {
			if err := p.take(name, value); err != nil {
				return nil, nil, err
			}
		} else if strings.TrimSpace(line) != "" {
			skipped = append(skipped, strconv.Itoa(p.read))
		}
	}
	if len(skipped) > 0 {
		p.note("these lines of %s are no statements, and were left out as in VPL: %s", vplFile, text.List(skipped))
	}
	p.endCase()
	return p.cases, p.notes, nil
}

// splitVPLStatement keeps only the letters of a name, so that "Case 2 =" starts a case.
func splitVPLStatement(line string) (name, value string, isStatement bool) {
	name, value, isStatement = strings.Cut(line, "=")
	onlyLetters := func(c rune) rune {
		if c < utf8.RuneSelf && unicode.IsLetter(c) {
			return unicode.ToLower(c)
		}
		return -1
	}
	return strings.Map(onlyLetters, name), value, isStatement
}

func vplLine(line int) fault.Position { return fault.Position{File: vplFile, Line: line} }

func (p *vplParser) startCase() {
	if p.current.line == 0 {
		p.current.line = p.read
	}
}

func (p *vplParser) endCase() {
	if p.current.line != 0 {
		p.cases = append(p.cases, p.current)
		p.current = vplCase{}
	}
}

func (p *vplParser) take(name, value string) error {
	c := &p.current
	at := vplLine(p.read)
	trimmed := strings.TrimSpace(value)
	switch name {
	case vplCaseName:
		p.endCase()
		p.startCase()
		c.description = trimmed
	case vplInput:
		p.startCase()
		c.input += p.readValue(value, p.inputEnd, vplCaseName, vplOutputName, vplReduction)
	case vplOutputName:
		p.startCase()
		output := p.readValue(value, p.outputEnd, vplCaseName, vplOutputName, vplReduction, vplInput)
		c.outputs = append(c.outputs, vplOutput{line: at.Line, text: output})
	case vplReduction:
		p.startCase()
		if _, ok := course.ParseCost(trimmed); !ok {
			return at.Errorf("%q is no grade reduction; write points like 1.5, or a share like 50%%", trimmed)
		}
		c.reduction = trimmed
	case vplExit:
		status, err := strconv.Atoi(trimmed)
		if err != nil || status < 0 || status > 255 {
			return at.Errorf("%q is no exit code; write one number from 0 to 255", trimmed)
		}
		c.exit = &status
	case vplProgram:
		if trimmed != "" {
			c.otherProgramAt = p.read
		}
	case vplArguments:
		c.args = splitVPLArguments(trimmed)
	case vplFailMessage:
		c.failMessage = trimmed
	case vplVariation:
		c.variation = strings.ToLower(trimmed)
	case vplInputEnd:
		p.inputEnd = trimmed
	case vplOutputEnd:
		p.outputEnd = trimmed
	default:
		return at.Errorf("VPL has no statement like %q; correct its name, or remove the line",
			text.Clip(p.lines[p.read-1], 40))
	}
	return nil
}

// readValue reads on to the end mark or, if there is none, to one of the statements that end the value.
func (p *vplParser) readValue(line, endMark string, enders ...string) string {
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
		name, _, isStatement := splitVPLStatement(line)
		if isStatement && endMark == "" {
			if slices.Contains(enders, name) {
				return value.String()
			}
			p.noteSwallowed(name)
		}
		p.read++
	}
}

func (p *vplParser) noteSwallowed(name string) {
	if slices.Contains([]string{vplFailMessage, vplProgram, vplArguments, vplExit, vplVariation, vplInput}, name) {
		p.note("%s: this line is a part of the input or output above it, as in VPL; "+
			"if it is meant as a statement, move it up to just below its Case line, and import again", vplLine(p.read+1))
	}
}

// splitVPLArguments splits at blanks. A quote counts only at the start of an argument, and nothing escapes one.
func splitVPLArguments(line string) (args []string) {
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
func (c vplCase) check() error {
	if c.otherProgramAt != 0 {
		return vplLine(c.otherProgramAt).Errorf("gavel runs only the submission, and this case runs another program; " +
			"remove the case, and check the same thing with check: [files], a checker or a lint group")
	}
	if len(c.outputs) == 0 && c.exit == nil {
		return vplLine(c.line).Errorf("no program can pass this case; give it an Output or an Expected exit code")
	}
	for _, output := range c.outputs {
		if err := (compare.Rules{Mode: compare.VPL}).CheckPattern([]byte(output.text)); err != nil {
			return vplLine(output.line).Errorf("this output is a regular expression, but: %w; "+
				"rewrite it, or put an exact text in double quotes", err)
		}
	}
	return nil
}
