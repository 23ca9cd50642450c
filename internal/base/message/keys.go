package message

// Each of these types is a Message under another key in JSON, and converts to and from one.
// A struct that embeds one has its fields promoted, so name the embedded field to reach them.
type (
	// Failure is for an object whose "code" is source code.
	Failure struct {
		English string `json:"message"`
		Code    string `json:"message_code,omitempty"`
		Args    Args   `json:"message_args,omitempty"`
	}
	// Text is what a tool found at a line.
	Text struct {
		English string `json:"text"`
		Code    string `json:"text_code,omitempty"`
		Args    Args   `json:"text_args,omitempty"`
	}
	// Cause is why a program crashed.
	Cause struct {
		English string `json:"cause"`
		Code    string `json:"cause_code,omitempty"`
		Args    Args   `json:"cause_args,omitempty"`
	}
	// What names a thing that differs.
	What struct {
		English string `json:"what,omitempty"`
		Code    string `json:"what_code,omitempty"`
		Args    Args   `json:"what_args,omitempty"`
	}
	// Reason is why a score changed.
	Reason struct {
		English string `json:"reason,omitempty"`
		Code    string `json:"reason_code,omitempty"`
		Args    Args   `json:"reason_args,omitempty"`
	}
	// Doubt is why some work cannot be judged.
	Doubt struct {
		English string `json:"doubt,omitempty"`
		Code    string `json:"doubt_code,omitempty"`
		Args    Args   `json:"doubt_args,omitempty"`
	}
	// EncodingNote is how a file was read.
	EncodingNote struct {
		English string `json:"encoding_note,omitempty"`
		Code    string `json:"encoding_note_code,omitempty"`
		Args    Args   `json:"encoding_note_args,omitempty"`
	}
)
