package course

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course/casedata"
)

// A Part is one file of a case, stored or still in the making.
type Part struct {
	Slot
	// Data is tidied.
	Data content.Source
	// Shown is the file's name for messages.
	Shown string
	// asText, if not nil, reads a file that is kept byte for byte as any text is read.
	asText content.Source
}

// StdinPart is the part that holds standard input.
func StdinPart(data content.Source) Part { return Part{Slot: Slot{Role: Stdin}, Data: data} }

// Parts gives the files of a stored case.
func (folder CaseFolder) Parts(c Case) []Part {
	folder = folder.With(c.Own)
	var parts []Part
	for _, file := range c.Paths() {
		slot := SlotOf(file)
		part := Part{Slot: slot, Data: folder.Read(file), Shown: folder.problem.Course.Show(file)}
		if slot.Role == AfterFile && !folder.problem.Verbatim {
			part.asText = folder.read(file, text.LineEnds)
		}
		parts = append(parts, part)
	}
	return parts
}

// InputOf is all that a case gives a run, as one piece.
func (folder CaseFolder) InputOf(c Case) content.Source { return JoinInput(folder.Parts(c)) }

// ExpectedOf is all that a case holds a run to, as one piece.
func (folder CaseFolder) ExpectedOf(c Case) content.Source { return JoinExpected(folder.Parts(c)) }

// JoinInput makes one piece of the parts that are input.
func JoinInput(parts []Part) content.Source {
	return join(parts, true, Stdin, func(parts []Part) (content.Source, error) {
		var in casedata.Input
		var settingsFile string
		err := readParts(parts, func(part Part, data []byte) (err error) {
			switch part.Role {
			case Settings:
				settingsFile, err = part.Shown, readSettings(part.Shown, data, &in)
			case StartFile:
				in.Files = append(in.Files, casedata.File{Name: part.Name, Data: data})
			default:
				in.Stdin = data
			}
			return err
		})
		if mistake := checkLinks(in); err == nil && mistake != nil {
			err = fault.In(settingsFile).Errorf("%w", mistake)
		}
		return in.Source(), err
	})
}

// JoinExpected makes one piece of the parts that are expected.
func JoinExpected(parts []Part) content.Source {
	return join(parts, false, Stdout, func(parts []Part) (content.Source, error) {
		var out casedata.Output
		err := readParts(parts, func(part Part, data []byte) (err error) {
			switch part.Role {
			case Alternative:
				out.Alternatives = append(out.Alternatives, data)
			case Stderr:
				out.Stderr = data
			case ExitStatus:
				out.Exit, err = readExitStatus(part.Shown, data)
			case AlternativeExit:
				out.AlternativeExit = new(int)
				*out.AlternativeExit, err = readExitStatus(part.Shown, data)
			case Turns:
				out.Turns, err = readTurns(part.Shown, data)
			case AfterFile:
				out.Files = append(out.Files, part.expectedFile(data))
			default:
				out.Stdout = data
			}
			return err
		})
		return out.Source(), err
	})
}

func (part Part) expectedFile(data []byte) casedata.File {
	file := casedata.File{Name: part.Name, Data: data}
	if part.asText == nil {
		return file
	}
	if tidied, err := part.asText.ReadAll(); err == nil && casedata.IsText(tidied) && !bytes.Equal(tidied, data) {
		file.Tidied = tidied
	}
	return file
}

// join packs one side of a case. A side that is only its stream stays a stream, and is never held in memory.
func join(all []Part, isInput bool, stream Role, pack func([]Part) (content.Source, error)) content.Source {
	parts := slices.DeleteFunc(slices.Clone(all), func(part Part) bool { return part.Role.IsInput() != isInput })
	if len(parts) == 1 && parts[0].Role == stream {
		return parts[0].Data
	}
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Compare(a.Name, b.Name) })
	return func(w io.Writer) error {
		packed, err := pack(parts)
		if err != nil {
			return err
		}
		return packed(w)
	}
}

func readParts(parts []Part, take func(Part, []byte) error) error {
	for _, part := range parts {
		data, err := part.Data.ReadAll()
		if err == nil {
			err = take(part, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readExitStatus(shown string, data []byte) (int, error) {
	typed := strings.TrimSpace(string(data))
	status, err := strconv.Atoi(typed)
	if err != nil || status < 0 || status > 255 {
		at := fault.Position{File: shown, Line: 1}
		return 0, at.Errorf("%q is not an exit status; write one number from 0 to 255", text.Clip(typed, 30))
	}
	return status, nil
}

// noTurns is what a file of turns holds if the solver prints nothing until it has read its last line.
const noTurns = "none"

func readTurns(shown string, data []byte) ([]int, error) {
	turns := []int{}
	if strings.TrimSpace(string(data)) == noTurns {
		return turns, nil
	}
	for word := range strings.FieldsSeq(string(data)) {
		line, err := strconv.Atoi(word)
		if err != nil || line < 1 {
			at := fault.Position{File: shown, Line: 1}
			return nil, at.Errorf("%q is not the number of a line of input; delete this file, and run gavel gen",
				text.Clip(word, 30))
		}
		turns = append(turns, line)
	}
	slices.Sort(turns)
	return turns, nil
}

func writeTurns(turns []int) []byte {
	if len(turns) == 0 {
		return []byte(noTurns + "\n")
	}
	words := make([]string, len(turns))
	for i, line := range turns {
		words[i] = strconv.Itoa(line)
	}
	return []byte(strings.Join(words, " ") + "\n")
}

// SplitInput gives the files that hold a run's arguments and starting files, and its standard input if it has any.
func SplitInput(in casedata.Input) []Part {
	var parts []Part
	add := func(slot Slot, data []byte) { parts = append(parts, Part{Slot: slot, Data: content.Bytes(data)}) }
	if settings := writeSettings(in); settings != nil {
		add(Slot{Role: Settings}, settings)
	}
	for _, f := range in.Files {
		add(Slot{Role: StartFile, Name: f.Name}, f.Data)
	}
	if in.Stdin != nil {
		add(Slot{Role: Stdin}, in.Stdin)
	}
	return parts
}

// SplitAnswer gives the files that hold what a solver did. They are not yet tidied.
func (folder CaseFolder) SplitAnswer(answer content.Source) ([]Part, error) {
	if folder.problem.Traits.Setup.Check == nil && !casedata.IsPacked(answer) {
		return []Part{{Slot: Slot{Role: Stdout}, Data: answer}}, nil
	}
	out, err := casedata.ReadOutput(answer)
	var parts []Part
	add := func(slot Slot, data []byte) {
		if folder.Uses(slot.Role) {
			parts = append(parts, Part{Slot: slot, Data: content.Bytes(data)})
		}
	}
	add(Slot{Role: Stdout}, out.Stdout)
	add(Slot{Role: Stderr}, out.Stderr)
	add(Slot{Role: ExitStatus}, fmt.Appendln(nil, out.Exit))
	add(Slot{Role: Turns}, writeTurns(out.Turns))
	for _, f := range out.Files {
		add(Slot{Role: AfterFile, Name: f.Name}, f.Data)
	}
	return parts, err
}

// Tidied is a part as it would be read back from a file.
func (folder CaseFolder) Tidied(part Part) Part {
	raw := part.Data
	part.Data = func(w io.Writer) error {
		stream := raw.Open()
		defer stream.Close()
		err := folder.problem.Course.Encoding.Tidy(w, stream, folder.Tidiness(part.Role))
		if mistake, is := errors.AsType[text.NotUnicode](err); is {
			return folder.problem.Manifest().Errorf("line %d of what its solver or generator prints is not UTF-8; "+
				"for data that is not text, set verbatim: true and compare: exact", mistake.Line)
		}
		return err
	}
	return part
}

// AsExpected is what a solver did, as it would be read back from a case's files.
func (folder CaseFolder) AsExpected(answer content.Source) ([]byte, error) {
	parts, err := folder.SplitAnswer(answer)
	if err != nil {
		return nil, err
	}
	for i := range parts {
		parts[i] = folder.Tidied(parts[i])
	}
	return JoinExpected(parts).ReadAll()
}
