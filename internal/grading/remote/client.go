package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/hashicorp/go-retryablehttp"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
)

// A Client asks one server, which alone gets its token.
type Client struct {
	home  *url.URL
	token Token
	http  *retryablehttp.Client
	// hasAnswered says that a request has got through.
	hasAnswered atomic.Bool
}

// NewClient takes any address on the server. status, if not nil, is told of each wait.
func NewClient(home *url.URL, token Token, status func(string)) *Client {
	c := &Client{home: home, token: token, http: retryablehttp.NewClient()}
	c.http.Logger = nil
	c.http.RetryMax, c.http.RetryWaitMin, c.http.RetryWaitMax = 8, 250*time.Millisecond, time.Minute
	c.http.CheckRetry = c.shouldRetry
	c.http.ErrorHandler = retryablehttp.PassthroughErrorHandler
	c.http.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		wait := backoff(least, most, attempt, response)
		if status != nil {
			status(fmt.Sprintf("%s is busy, so waiting for %s", home.Host, wait.Round(time.Second)))
		}
		return wait
	}
	c.http.HTTPClient.Timeout = 10 * time.Minute
	c.http.HTTPClient.Transport = guard{client: c, next: c.http.HTTPClient.Transport}
	return c
}

// A Request is one call.
type Request struct {
	// Method is GET if it is "".
	Method string
	URL    string
	// Form is the body. With a FileName it has several parts, of which File is the last.
	Form     url.Values
	FileName string
	File     []byte
	// TokenField, if set, is the field of the form that takes the token, in place of a header.
	TokenField string
	// IsAnonymous keeps the token from the request, though not from a redirect to its own server.
	IsAnonymous bool
	// IsOnce says that it must not take effect twice, and so is tried again only after the server has throttled it.
	IsOnce bool
	// Needs names the permission that it takes.
	Needs string
}

type requestKey struct{}

func requestIn(ctx context.Context) Request {
	request, _ := ctx.Value(requestKey{}).(Request)
	return request
}

func (r Request) body(token Token) (data []byte, contentType string) {
	form := url.Values{}
	maps.Copy(form, r.Form)
	if r.TokenField != "" {
		form.Set(r.TokenField, token.secret)
	}
	if r.FileName == "" {
		return []byte(form.Encode()), "application/x-www-form-urlencoded"
	}
	// A buffer takes every write.
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for _, name := range slices.Sorted(maps.Keys(form)) {
		_ = parts.WriteField(name, form.Get(name))
	}
	file, _ := parts.CreateFormFile("file", r.FileName)
	_, _ = file.Write(r.File)
	_ = parts.Close()
	return body.Bytes(), parts.FormDataContentType()
}

// A Refusal is an answer with a status from 400 to 499.
type Refusal struct {
	Status int
	error
}

// Do makes a request, and has use read an answer that is a success. No error holds the token.
func (c *Client) Do(ctx context.Context, r Request, use func(*http.Response) error) error {
	if strings.ContainsFunc(c.token.secret, unicode.IsSpace) {
		return c.Errorf("%s holds several words or lines; put only the token in it", c.token.Variable)
	}
	data, contentType := r.body(c.token)
	method := cmp.Or(r.Method, http.MethodGet)
	request, err := retryablehttp.NewRequestWithContext(context.WithValue(ctx, requestKey{}, r), method, r.URL, data)
	if err != nil {
		return c.Errorf("it gave an address that cannot be used")
	}
	if len(data) > 0 {
		request.Header.Set("Content-Type", contentType)
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	}
	request.Header.Set("User-Agent", "gavel")
	response, err := c.http.Do(request)
	if err != nil {
		return c.explain(ctx, err)
	}
	defer response.Body.Close()
	c.hasAnswered.Store(true)
	if response.StatusCode < http.StatusMultipleChoices {
		return use(response)
	}
	said := fmt.Sprintf("%s %s gave %s%s", method, request.URL.Path, response.Status, c.excerpt(response))
	switch status := response.StatusCode; {
	case isThrottled(response) || status >= http.StatusInternalServerError:
		return fault.Machine(c.Errorf("%s; run the same command again later", said))
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
		said += fmt.Sprintf("; check the address, and that %s is valid and has %s", c.token.Variable, cmp.Or(r.Needs, "access"))
	}
	return &Refusal{Status: response.StatusCode, error: c.Errorf("%s", said)}
}

// Errorf is an error about the server, which may quote it.
func (c *Client) Errorf(format string, args ...any) error {
	return errors.New(c.home.Host + ": " + c.token.Hide(fmt.Sprintf(format, args...)))
}

// explain words a failure to get any answer. It leaves out the address, whose query may grant access.
func (c *Client) explain(ctx context.Context, err error) error {
	if failure, is := errors.AsType[*url.Error](err); is {
		err = failure.Err
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isUnsafe(err):
		return c.Errorf("%v", err)
	case c.isOffline(err):
		return fault.Machine(fmt.Errorf("%w %w", ErrOffline, c.Errorf("%v", err)))
	}
	return fault.Machine(c.Errorf("%v; run the same command again later", err))
}

func (c *Client) isOffline(err error) bool {
	failure, is := errors.AsType[*net.OpError](err)
	return is && (failure.Op == "dial" || failure.Op == "proxyconnect") && !c.hasAnswered.Load()
}

// excerpt is the start of an error's text, unless that is a whole page.
func (c *Client) excerpt(response *http.Response) string {
	said := strings.Join(strings.Fields(c.token.Hide(string(peek(response)))), " ")
	if said == "" || strings.HasPrefix(said, "<") {
		return ""
	}
	return " (" + text.Clip(said, 200) + ")"
}

// largestAnswer bounds an answer that is read as JSON.
const largestAnswer = 256 * unit.MiB

// JSON makes a request, and decodes its answer.
func (c *Client) JSON(ctx context.Context, r Request, into any) (header http.Header, err error) {
	err = c.Do(ctx, r, func(response *http.Response) error {
		header = response.Header
		return c.Decode(response, into)
	})
	return header, err
}

// Decode reads an answer as JSON.
func (c *Client) Decode(response *http.Response, into any) error {
	if err := json.NewDecoder(io.LimitReader(response.Body, int64(largestAnswer))).Decode(into); err != nil {
		return c.Errorf("an answer is not the JSON that was expected (%v); write the address as the site's own pages have it", err)
	}
	return nil
}

// Download gives a file whose size the server has stated. So a page that reports an error cannot pass for it.
func (c *Client) Download(ctx context.Context, r Request, name string, size int64) func(io.Writer) error {
	return func(w io.Writer) error {
		return c.Do(ctx, r, func(response *http.Response) error {
			start := peek(response)
			got, err := io.Copy(w, io.LimitReader(response.Body, size+1))
			if err == nil && got == size {
				return nil
			}
			if bytes.Contains(start, []byte(`"errorcode"`)) {
				return c.Errorf("it refused %s (%s); %s needs %s", name, text.Clip(c.token.Hide(string(start)), 200), c.token.Variable, r.Needs)
			}
			return fault.Machine(errors.Join(c.Errorf("%s did not arrive with its %d bytes; run the same command again", name, size), err))
		})
	}
}

var nextLink = regexp.MustCompile(`<([^>]+)>\s*;\s*rel="?next\b`)

// mostPages ends a list whose pages go round.
const mostPages = 10_000

// List follows a list's Link headers to its end.
func List[T any](ctx context.Context, c *Client, r Request) (all []T, err error) {
	for range mostPages {
		var page []T
		header, err := c.JSON(ctx, r, &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		next := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ","))
		if next == nil {
			return all, nil
		}
		r.URL = next[1]
	}
	return nil, c.Errorf("a list has more than %d pages", mostPages)
}
