package cluster

import (
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"
	"unicode"

	"github.com/nats-io/nats.go"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
)

// CredentialVariable is the environment variable that may hold a credential.
const CredentialVariable = "GAVEL_CREDENTIAL"

// A Credential is a token, a USER:PASSWORD, or the text of a NATS .creds file.
type Credential string

// ReadCredential reads a file, or without one the environment. It returns "" if neither is given.
func ReadCredential(file string) (Credential, error) {
	secret, at := os.Getenv(CredentialVariable), fault.In(CredentialVariable)
	if file != "" {
		at = fault.In(file)
		if info, err := os.Stat(file); err == nil && info.Size() > 64<<10 {
			return "", at.Errorf("it is too large for a credential; check the path")
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return "", at.Errorf("cannot read the credential: %w; check the path", errors.Unwrap(err))
		}
		secret = string(text.Decode(data))
	}
	c := Credential(strings.TrimSpace(secret))
	switch {
	case c == "" && file != "":
		return "", at.Errorf("it is empty; put the credential in it")
	case !c.isJWT() && strings.ContainsFunc(string(c), unicode.IsSpace):
		return "", at.Errorf("it holds more than one word; keep only the token, or USER:PASSWORD")
	}
	return c, nil
}

func (c Credential) isJWT() bool { return strings.Contains(string(c), "BEGIN NATS USER JWT") }

func (c Credential) option() nats.Option {
	if c.isJWT() {
		return nats.UserCredentialBytes([]byte(c))
	}
	if user, password, found := strings.Cut(string(c), ":"); found {
		return nats.UserInfo(user, password)
	}
	return nats.Token(string(c))
}

// A Pin is the SHA-256 of a server's certificate, in hexadecimal.
type Pin string

// ParsePin also takes a fingerprint as openssl prints it.
func ParsePin(s string) (Pin, error) {
	digits := strings.ToLower(strings.ReplaceAll(strings.TrimSpace(s[strings.LastIndex(s, "=")+1:]), ":", ""))
	if sum, err := hex.DecodeString(digits); err != nil || len(sum) != sha256.Size {
		return "", errors.New("a pin is the 64 hexadecimal digits of a certificate's SHA-256; copy it from the coordinator's command")
	}
	return Pin(digits), nil
}

func pinOf(certificate []byte) Pin { return Pin(digestOf(certificate)) }

var errWrongPin = errors.New("its certificate is not the one that --pin names, so nothing was sent to it; copy the command from the coordinator again")

// Access says how to reach a server.
type Access struct {
	// URL may end in the name of a queue.
	URL        string
	Credential Credential
	// Pin, if set, stands in for the system's certificate authorities.
	Pin Pin
}

var queueName = regexp.MustCompile(`^[\w-]{1,32}$`)

const defaultQueue queue = "default"

// resolve checks the access, and gives the server's address, the queue, and the options for connecting.
func (a Access) resolve() (address string, q queue, options []nats.Option, err error) {
	if strings.Contains(a.URL, "@") {
		return "", "", nil, fmt.Errorf("others can read a command line, so keep the credential out of the URL; use --credential-file or %s", CredentialVariable)
	}
	withScheme := a.URL
	if !strings.Contains(a.URL, "://") {
		withScheme = "nats://" + a.URL
	}
	u, err := url.Parse(withScheme)
	if err != nil || u.Hostname() == "" || u.Scheme != "nats" && u.Scheme != "tls" {
		return "", "", nil, fmt.Errorf("%q is not a server's address; write it like tls://host:4222", a.URL)
	}
	if q = cmp.Or(queue(strings.Trim(u.Path, "/")), defaultQueue); !queueName.MatchString(string(q)) {
		return "", "", nil, fmt.Errorf("%q cannot name a queue; use up to 32 letters, digits, - and _", q)
	}
	if a.Credential == "" {
		return "", "", nil, fmt.Errorf("joining %s takes a credential; pass --credential-file, or set %s", u.Host, CredentialVariable)
	}
	security := nats.Secure(a.tlsConfig())
	if u.Scheme == "nats" && a.Pin == "" && isLoopback(u.Hostname()) {
		// The server may name others of its cluster, which lie beyond this machine.
		security = nats.IgnoreDiscoveredServers()
	}
	return u.Scheme + "://" + u.Host, q, []nats.Option{a.Credential.option(), security}, nil
}

func (a Access) tlsConfig() *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if a.Pin != "" {
		// The handshake still proves that the server holds the certificate's key.
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			if pinOf(state.PeerCertificates[0].Raw) != a.Pin {
				return errWrongPin
			}
			return nil
		}
	}
	return config
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// refusal explains an error from connecting that no waiting will mend. It returns nil for any other.
func refusal(address string, err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errWrongPin):
		return fmt.Errorf("%s: %w", address, errWrongPin)
	case untrusted:
		return fmt.Errorf("%s: this machine does not trust its certificate; pass the --pin that the coordinator printed", address)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("%s does not offer TLS, which any server beyond this machine must; give it a certificate", address)
	case errors.Is(err, nats.ErrAuthorization) || strings.Contains(strings.ToLower(err.Error()), nats.AUTHORIZATION_ERR):
		return fmt.Errorf("%s refused the credential; use the one that the coordinator has", address)
	}
	return nil
}
