package jvm

import (
	"regexp"
	"slices"
	"strings"

	"gavel/internal/lang"
)

var (
	keyType = regexp.MustCompile(`(?:Map|Set|Hashtable|(?:Map|Set)Of)\s*<\s*(\w+\s*\[?)`)
	// valueKeys are hashed by what they hold.
	valueKeys = strings.Fields("String Integer Int Long Short Byte Character Char Double Float Boolean BigInteger")
)

func (jvm) NeedsOwnProcess(code string) bool {
	// All class loaders have one pool of strings.
	if lang.Matches(`\b(addShutdownHook|intern)\b`, code) {
		return true
	}
	const unordered = `\b((Concurrent|Identity|Weak)?Hash(Map|Set|table)|hash(Map|Set)Of|toHashSet|toSet|toMap|groupingBy)\b`
	if !lang.Matches(unordered, code) {
		return false
	}
	keys := keyType.FindAllStringSubmatch(code, -1)
	isOther := func(key []string) bool { return !slices.Contains(valueKeys, strings.TrimSpace(key[1])) }
	return keys == nil || slices.ContainsFunc(keys, isOther) || lang.Matches(`\benum\b`, code)
}
