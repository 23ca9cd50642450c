package remote

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

func (c *Client) shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case err == nil && isThrottled(response):
		return true, nil
	case requestIn(ctx).IsOnce || isUnsafe(err) || c.isOffline(err):
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// isThrottled knows that Canvas and GitHub may say so with 403.
func isThrottled(response *http.Response) bool {
	if response.StatusCode == http.StatusForbidden {
		return bytes.Contains(bytes.ToLower(peek(response)), []byte("rate limit"))
	}
	return response.StatusCode == http.StatusTooManyRequests
}

// peek gives the start of an answer, and leaves it to be read.
func peek(response *http.Response) []byte {
	const size = 1 << 10
	buffered := bufio.NewReaderSize(response.Body, size)
	start, _ := buffered.Peek(size) // Reading the rest reports any error.
	response.Body = struct {
		io.Reader
		io.Closer
	}{buffered, response.Body}
	return bytes.Clone(start)
}

// longestWait is how long GitHub's hourly limit can last.
const longestWait = time.Hour

// backoff waits for as long as the server asks, and else twice as long each time.
func backoff(least, most time.Duration, attempt int, response *http.Response) time.Duration {
	if response != nil {
		if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
			return min(time.Duration(seconds)*time.Second, longestWait)
		}
		reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64)
		if err == nil && response.Header.Get("X-Ratelimit-Remaining") == "0" {
			return min(max(time.Until(time.Unix(reset+1, 0)), least<<attempt), longestWait)
		}
	}
	return min(retryablehttp.DefaultBackoff(least, most, attempt, response), longestWait)
}
