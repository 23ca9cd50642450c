package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
)

// A Token lets gavel act as a member of the staff. It is only ever in the environment, and in requests to its own server.
type Token struct {
	// Variable is where it comes from.
	Variable string
	secret   string
}

// TokenIn reads a variable of the environment.
func TokenIn(variable string) Token {
	return Token{Variable: variable, secret: strings.TrimSpace(os.Getenv(variable))}
}

// IsSet reports whether there is one.
func (t Token) IsSet() bool { return t.secret != "" }

// Require fails without one. from says where to get it.
func (t Token) Require(from string) error {
	if t.IsSet() {
		return nil
	}
	return fmt.Errorf("%w without a token; set %s to one from %s", ErrOffline, t.Variable, from)
}

// Hide takes the token out of a text.
func (t Token) Hide(s string) string {
	if !t.IsSet() {
		return s
	}
	return strings.NewReplacer(t.secret, "…", url.QueryEscape(t.secret), "…").Replace(s)
}

// An unsafeError is a request that gavel will not make.
type unsafeError struct{ error }

func isUnsafe(err error) bool {
	_, is := errors.AsType[unsafeError](err)
	return is
}

// CheckScheme refuses an address that others could read the requests to.
func CheckScheme(address *url.URL) error {
	ip, _ := netip.ParseAddr(address.Hostname())
	isLoopback := ip.IsLoopback() || address.Hostname() == "localhost"
	if address.Scheme == "https" || address.Scheme == "http" && isLoopback {
		return nil
	}
	return unsafeError{fmt.Errorf("%s://%s is not encrypted; use https, since plain HTTP is only for this machine", address.Scheme, address.Host)}
}

// ParseAddress reads the address of a page, as a browser shows it.
func ParseAddress(spelt string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(spelt))
	switch {
	case err != nil || address.Host == "":
		return nil, errors.New("this is not an address; copy the whole of it from the browser, with https://")
	case address.User != nil:
		return nil, errors.New("an address must hold no password or token, since gavel stores it; take that out")
	}
	address.Host = strings.ToLower(address.Host)
	return address, CheckScheme(address)
}

// origin is the same for two addresses on one server.
func origin(address *url.URL) string {
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	return address.Scheme + "://" + strings.ToLower(address.Hostname()) + ":" + port
}

// A guard sees every request, each step of a redirect included, and decides which get the token.
type guard struct {
	client *Client
	next   http.RoundTripper
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := CheckScheme(request.URL); err != nil {
		return nil, err
	}
	call := requestIn(request.Context())
	isHome := origin(request.URL) == origin(g.client.home)
	isRedirect := request.Response != nil
	switch {
	case call.TokenField != "" && !isHome && request.Method != http.MethodGet:
		return nil, unsafeError{fmt.Errorf("it points to %s, which must not get the token; write the address as the site's own pages have it", request.URL.Host)}
	case call.TokenField == "" && isHome && (!call.IsAnonymous || isRedirect):
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+g.client.token.secret)
	}
	return g.next.RoundTrip(request)
}
