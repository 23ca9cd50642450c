package verify

import (
	"bytes"
	"hash/crc64"
	"maps"
	"slices"
	"strings"
)

const (
	// shortAnswer is the size up to which an expected output is kept in memory.
	shortAnswer = 4096
	// longestWord is the length from which a token is data, and no kind of answer.
	longestWord = 24
	// mostWords is how many different words there can be in answers that choose from a set.
	mostWords = 8
)

// A vocabulary is the words in some answers. -1 counts as a word, and no other number does.
type vocabulary struct {
	// words maps each word in lower case to how it was first spelt.
	words map[string]string
	// isOpen says that the answers hold text of any sort, so that a word's absence means nothing.
	isOpen bool
	// hasNumbers and hasNegatives are about the numbers other than -1.
	hasNumbers   bool
	hasNegatives bool
}

func (v *vocabulary) add(token, lowered []byte) {
	if bytes.ContainsAny(token, "0123456789") && string(token) != "-1" {
		v.hasNumbers = true
		v.hasNegatives = v.hasNegatives || token[0] == '-'
		return
	}
	if _, known := v.words[string(lowered)]; known {
		return
	}
	isTooMany := len(v.words) >= mostWords && string(token) != "-1"
	if len(token) >= longestWord || isTooMany {
		v.isOpen = true
		return
	}
	if v.words == nil {
		v.words = map[string]string{}
	}
	v.words[string(lowered)] = string(token)
}

// opposites are the pairs of words that answer a question.
var opposites = [][2]string{{"yes", "no"}, {"true", "false"}, {"possible", "impossible"}}

// missingAnswers lists the words that a sample or an opposite shows to be answers, and that no secret case has.
func (k *answerKey) missingAnswers() []string {
	secrets := k.secrets
	if len(secrets.words) == 0 && !secrets.hasNumbers {
		return nil
	}
	var missing []string
	for _, word := range slices.Sorted(maps.Keys(k.samples.words)) {
		if _, occurs := secrets.words[word]; !occurs && k.isKindOfAnswer(word) {
			missing = append(missing, k.samples.words[word])
		}
	}
	if missing != nil || len(secrets.words) != 1 || secrets.isOpen {
		return missing
	}
	for _, pair := range opposites {
		for i, word := range pair {
			// Beside numbers, as in "the least cost, or IMPOSSIBLE", a word needs no opposite.
			if spelt, occurs := secrets.words[word]; occurs && !secrets.hasNumbers {
				return []string{inCaseOf(spelt, pair[1-i])}
			}
		}
	}
	return nil
}

// isKindOfAnswer tells a sample's word that stands for something from one that is only its data.
func (k *answerKey) isKindOfAnswer(word string) bool {
	if word == "-1" {
		return !k.secrets.hasNegatives && !k.samples.hasNegatives
	}
	// A few cases have few words, whatever their answers are.
	wordsRecur := k.cases >= 2*len(k.secrets.words)
	return wordsRecur && !k.secrets.isOpen && !k.samples.isOpen
}

// inCaseOf spells a word in lower case as the model is: in capitals, with one, or with none.
func inCaseOf(model, word string) string {
	switch model {
	case strings.ToLower(model):
		return word
	case strings.ToUpper(model):
		return strings.ToUpper(word)
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// An answerScan takes an expected output apart into tokens as it is written, in constant memory.
type answerScan struct {
	isJSON bool
	// isTolerant says that different numbers may match.
	isTolerant bool
	words      *vocabulary

	size   int
	tokens int
	// head is the first shortAnswer bytes.
	head []byte
	// likeness sums the tokens' hashes, so that it ignores their order, and the case of their letters.
	likeness uint64
	// token is the start of the token in hand, and lowered the same in lower case.
	token   []byte
	lowered []byte
}

func (s *answerScan) Write(data []byte) (int, error) {
	s.size += len(data)
	s.head = append(s.head, data[:min(len(data), shortAnswer-len(s.head))]...)
	for _, c := range data {
		switch {
		case s.separates(c):
			s.endToken()
		case len(s.token) < longestWord:
			s.token = append(s.token, c)
			if 'A' <= c && c <= 'Z' {
				c += 'a' - 'A'
			}
			s.lowered = append(s.lowered, c)
		}
	}
	return len(data), nil
}

func (s *answerScan) separates(c byte) bool {
	switch c {
	case ' ', '\t', '\n', '\r', '\v', '\f':
		return true
	case '[', ']', ',', '"':
		return s.isJSON
	}
	return false
}

var tokenHashes = crc64.MakeTable(crc64.ECMA)

func (s *answerScan) endToken() {
	if len(s.token) == 0 {
		return
	}
	s.tokens++
	s.words.add(s.token, s.lowered)
	if s.isTolerant && len(bytes.Trim(s.lowered, "0123456789.e+-")) == 0 {
		s.likeness++
	} else {
		s.likeness += crc64.Checksum(s.lowered, tokenHashes)
	}
	s.token = s.token[:0]
	s.lowered = s.lowered[:0]
}
