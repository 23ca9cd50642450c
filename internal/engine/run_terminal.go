package engine

import (
	"context"
	"errors"
	"os"
	"strings"

	"gavel/internal/command"
	"gavel/internal/compare"
	"gavel/internal/content"
	"gavel/internal/program"
	"gavel/internal/sandbox"
)

// dialogueSize is how much of the start of a dialogue a result keeps.
const dialogueSize = 8 << 10

// runAtTerminal types the input a line at a time. The answer is what the submission printed, less its prompts.
func (b *BuiltJob) runAtTerminal(ctx context.Context, c caseData) (*attempt, error) {
	stdin, err := b.engine.inputs.open(testFile{source: content.Bytes(c.command.given.Stdin)})
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	screen, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	defer screen.Close()
	answer, err := program.NewOutput()
	if err != nil {
		return nil, err
	}
	run := b.newRun([]*os.File{stdin, screen.File, nil})
	run.AtTerminal = true
	a, err := b.runInFolder(ctx, c, run, answer)
	if err == nil {
		err = b.takeDialogue(c, a, screen)
	}
	if err != nil {
		return nil, errors.Join(err, answer.Close())
	}
	return a, nil
}

// takeDialogue gives an attempt its transcript and its answer.
func (b *BuiltJob) takeDialogue(c caseData, a *attempt, screen program.Output) error {
	printed, err := screen.Source().ReadAll()
	if err != nil {
		return err
	}
	d := splitDialogue(string(c.command.given.Stdin), string(printed), a.outcome.Waits)
	a.Detail.Transcript = d.Transcript(dialogueSize)
	if !b.job.Setup.HasTurns() {
		return nil
	}
	var results string
	if wanted := c.command.wanted; wanted == nil {
		results, a.gave.Turns = d.Record()
	} else {
		results = d.Results(*wanted, b.isSameLine)
	}
	_, err = a.output.WriteString(results)
	return err
}

// splitDialogue cuts both sides of a run at its waits.
func splitDialogue(input, printed string, waits []sandbox.Wait) command.Dialogue {
	var d command.Dialogue
	var start int64
	var echo string
	for _, wait := range waits {
		line := input[wait.Typed:]
		if end := strings.IndexByte(line, '\n'); end >= 0 {
			line = line[:end+1]
		}
		d.Turns = append(d.Turns, command.Turn{
			Printed: strings.TrimPrefix(printed[start:wait.Printed], echo),
			Typed:   line,
		})
		start = wait.Printed
		echo = ""
		// Node's readline repeats each key, and ends the line as a raw terminal needs it.
		if wait.IsRaw {
			echo = strings.Replace(line, "\n", "\r\n", 1)
		}
	}
	d.Rest = strings.TrimPrefix(printed[start:], echo)
	return d
}

// isSameLine is never loose, since a loose comparison would find a result inside a prompt.
func (b *BuiltJob) isSameLine(want, got string) bool {
	rules := b.job.Check.Rules
	rules.Mode = compare.Tokens
	difference, err := compare.Streams(strings.NewReader(want), strings.NewReader(got), rules)
	return difference == nil && err == nil
}
