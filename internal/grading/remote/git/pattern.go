// Package git fetches students' repositories with the git program, works out when each file was pushed,
// and pushes feedback to a branch of its own. It never checks a repository out, so nothing in one can run.
package git

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"gavel/internal/grading/remote"
)

// TokenVariable holds the token.
const TokenVariable = "GAVEL_GIT_TOKEN"

// HasToken reports whether there is one.
func HasToken() bool { return remote.TokenIn(TokenVariable).IsSet() }

var (
	placeholder = regexp.MustCompile(`\{([^{}/]+)\}`)
	// scpAddress is git's short form for SSH.
	scpAddress = regexp.MustCompile(`^(?:[\w.-]+@)?(\w[\w.-]*):([^/].*|/[^/].*)$`)
	// plainName is what hosts allow in the name of a user or a repository.
	plainName = regexp.MustCompile(`^\w[\w.-]*$`)
)

// ParsePattern checks a pattern of repositories. A relative path is taken from dir.
func ParsePattern(spelt, dir string) (pattern string, err error) {
	pattern = strings.TrimRight(strings.TrimSpace(spelt), "/")
	if !placeholder.MatchString(pattern) {
		return "", errors.New(`a pattern needs {id}, {group} or a roster's column, as in "https://git.example.edu/cs101/week3-{id}.git"`)
	}
	one, err := locate(placeholder.ReplaceAllString(pattern, "a"))
	if err != nil {
		return "", err
	}
	if other, _ := locate(placeholder.ReplaceAllString(pattern, "b")); other.site != one.site {
		return "", errors.New("the host must be the same for every student; put the placeholder in the path")
	}
	if one.site == "" && !strings.HasPrefix(pattern, "file://") && !filepath.IsAbs(pattern) {
		return filepath.Abs(filepath.Join(dir, pattern))
	}
	return pattern, nil
}

// Site is the server that a pattern's token goes to, or "" for a folder.
func Site(pattern string) string {
	at, _ := locate(placeholder.ReplaceAllString(pattern, "a"))
	return at.site
}

// A location is where a repository is on the web.
type location struct {
	// site is "" for a folder. path has no slash at its ends, and no .git.
	site, path string
}

func locate(address string) (location, error) {
	if parts := scpAddress.FindStringSubmatch(address); parts != nil && !strings.Contains(address, "://") {
		address = "ssh://" + parts[1] + "/" + parts[2]
	}
	if !strings.Contains(address, "://") || strings.HasPrefix(address, "file://") {
		return location{}, nil
	}
	if ssh, err := url.Parse(address); err == nil && ssh.Scheme == "ssh" {
		if _, hasPassword := ssh.User.Password(); !hasPassword {
			address = "https://" + ssh.Hostname() + ssh.Path
		}
	}
	web, err := remote.ParseAddress(address)
	if err != nil {
		return location{}, err
	}
	return location{site: web.Scheme + "://" + web.Host, path: strings.TrimSuffix(strings.Trim(web.Path, "/"), ".git")}, nil
}

// Fields lists the placeholders of a pattern, without their braces.
func Fields(pattern string) (fields []string) {
	for _, parts := range placeholder.FindAllStringSubmatch(pattern, -1) {
		fields = append(fields, parts[1])
	}
	return fields
}

// Expand gives one student's address. A blank in a value becomes a hyphen, as it does on the hosts.
func Expand(pattern string, valueOf func(field string) string) (address string, err error) {
	address = placeholder.ReplaceAllStringFunc(pattern, func(braced string) string {
		value := strings.Join(strings.Fields(strings.TrimPrefix(valueOf(strings.Trim(braced, "{}")), "@")), "-")
		if value == "" {
			err = fmt.Errorf("the student has no %s, so the repository is not known", braced)
		} else if !plainName.MatchString(value) || strings.Contains(value, "..") {
			err = fmt.Errorf("the student's %s is %q, which cannot be part of a repository's name", braced, value)
		}
		return value
	})
	return address, err
}
