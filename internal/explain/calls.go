package explain

import (
	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/course/value"
	"gavel/internal/report/result"
)

// What is shown as code has at most so many calls and bytes.
const (
	mostCallsAsCode = 30
	mostBytesAsCode = 2000
)

// asCode writes a failing input as calls in the suspect's language. They end with the first wrong one, and remarks has the words of their comments.
// code is "" for a long input, or one of another kind.
func (s *Suspect) asCode(f *Failure, example result.Example) (code string, remarks []message.Message) {
	function := s.job.Program.Function
	if function == nil || function.IsPlain() || len(f.Input) > mostBytesAsCode {
		return "", nil
	}
	calls, err := function.ParseCalls(f.Input)
	if err != nil || len(calls) > mostCallsAsCode {
		return "", nil
	}
	expected := value.AnswerLines(calls, []byte(example.Expected))
	actual := value.AnswerLines(calls, []byte(example.Actual))
	if d := f.Trial.Detail; d != nil && d.CallNumber > 0 {
		calls = calls[:min(len(calls), d.CallNumber)]
	}
	comments := map[int]string{}
	for i, call := range calls {
		var remark message.Message
		switch {
		case f.Trial.Detail != nil && f.Trial.Detail.CallNumber == i+1:
			remark = s.failureRemark(call.Method, f.Trial.Verdict, expected[i], actual[i])
		case actual[i] != nil && string(actual[i]) != "null":
			remark = s.answerWords(call.Method, actual[i])
		}
		comments[i] = remark.English
		if remark.Code != "" {
			// A later remark may end as an earlier one does, so it is translated first.
			remarks = append([]message.Message{remark}, remarks...)
		}
	}
	return s.job.Program.Source.CallsAsCode(function, calls, comments), remarks
}

func (s *Suspect) failureRemark(method *value.Signature, verdict result.Verdict, expected, actual []byte) message.Message {
	switch {
	case verdict != result.WrongAnswer:
		return message.New("remark_verdict", verdict)
	case actual == nil:
		return message.New("remark_expected", s.answerWords(method, expected))
	default:
		return message.New("remark_expected_got", s.answerWords(method, expected), s.answerWords(method, actual))
	}
}

// answerWords puts a line of output in the words of a remark.
func (s *Suspect) answerWords(method *value.Signature, line []byte) message.Message {
	const shown = 200
	parts := method.Parts()
	spelt := text.Clip(string(line), shown)
	if spelt == "null" {
		spelt = s.job.Program.Source.Language.SpellNothing()
	}
	switch {
	case spelt == value.Thrown:
		return message.New("an_exception")
	case len(parts) == 0:
		return message.New("no_exception")
	case len(parts) == 1 && parts[0].Name != "":
		return message.Plain(parts[0].Name + " = " + spelt)
	default:
		return message.Plain(spelt)
	}
}
