package explain

import (
	"fmt"

	"gavel/internal/base/text"
	"gavel/internal/course/value"
	"gavel/internal/report/result"
)

// What is shown as code has at most so many calls and bytes.
const (
	mostCallsAsCode = 30
	mostBytesAsCode = 2000
)

// asCode writes a failing input as calls in the suspect's language. It is "" for a long input, or one of another kind.
func (s *Suspect) asCode(f *Failure, example result.Example) string {
	function := s.job.Program.Function
	if function == nil || function.IsPlain() || len(f.Input) > mostBytesAsCode {
		return ""
	}
	calls, err := function.ParseCalls(f.Input)
	if err != nil || len(calls) > mostCallsAsCode {
		return ""
	}
	expected := value.AnswerLines(calls, []byte(example.Expected))
	actual := value.AnswerLines(calls, []byte(example.Actual))
	remarks := map[int]string{}
	for i, call := range calls {
		switch {
		case f.Trial.Detail != nil && f.Trial.Detail.CallNumber == i+1:
			remarks[i] = failureRemark(call.Method, f.Trial.Verdict, expected[i], actual[i])
		case actual[i] != nil && string(actual[i]) != "null":
			remarks[i] = answerWords(call.Method, actual[i])
		}
	}
	return s.job.Program.Source.CallsAsCode(function, calls, remarks)
}

func failureRemark(method *value.Signature, verdict result.Verdict, expected, actual []byte) string {
	switch {
	case verdict != result.WrongAnswer:
		return fmt.Sprintf("%s here", verdict)
	case actual == nil:
		return "expected " + answerWords(method, expected)
	default:
		return fmt.Sprintf("expected %s, got %s", answerWords(method, expected), answerWords(method, actual))
	}
}

// answerWords puts a line of output in the words of a remark.
func answerWords(method *value.Signature, line []byte) string {
	const shown = 200
	parts := method.Parts()
	spelt := text.Clip(string(line), shown)
	switch {
	case spelt == value.Thrown:
		return "an exception"
	case len(parts) == 0:
		return "no exception"
	case len(parts) == 1 && parts[0].Name != "":
		return parts[0].Name + " = " + spelt
	default:
		return spelt
	}
}
