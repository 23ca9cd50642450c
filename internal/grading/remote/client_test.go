package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"gavel/internal/base/testenv"
	"gavel/internal/grading/classroom"
)

var sampleToken = Token{Variable: "SAMPLE_TOKEN", secret: "0sample0secret0"}

func serve(t *testing.T, handler http.HandlerFunc) (*Client, string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return NewClient(testenv.Must(url.Parse(server.URL)), sampleToken, nil), server.URL
}

func discard(*http.Response) error { return nil }

func TestATokenFollowsNoRedirectOrLink(t *testing.T) {
	seen := ""
	_, other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		seen += string(testenv.Must(httputil.DumpRequest(r, true)))
		_, _ = io.WriteString(w, "[]")
	})
	for _, status := range []int{301, 302, 303, 307, 308, 200} {
		client, home := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", other)
			w.Header().Set("Link", "<"+other+`>; rel="next"`)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "[]")
		})
		for _, request := range []Request{{URL: home}, {Method: http.MethodPost, URL: home, TokenField: "token"}} {
			_, err := List[int](context.Background(), client, request)
			if repeatsBody := request.TokenField != "" && (status > 303 || status == 200); (err != nil) != repeatsBody {
				t.Errorf("%d, %+v: %v", status, request, err)
			}
		}
	}
	if seen == "" || strings.Contains(seen, sampleToken.secret) {
		t.Errorf("the other host saw %s", seen)
	}
}

func TestPlainHTTPIsOnlyForThisMachine(t *testing.T) {
	for address, isSafe := range map[string]bool{
		"https://lms.example.edu": true, "http://127.0.0.1:8080": true, "http://[::1]": true, "http://localhost": true,
		"http://lms.example.edu": false, "http://localhost.example.edu": false, "http://127.0.0.1.example.edu": false, "ftp://localhost": false,
	} {
		if err := CheckScheme(testenv.Must(url.Parse(address))); (err == nil) != isSafe {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestWhatIsTriedAgain(t *testing.T) {
	for _, test := range []struct {
		status int
		body   string
		isOnce bool
		tries  int
	}{
		{429, "", true, 2}, {403, "Rate Limit Exceeded", true, 2}, {502, "", false, 2},
		{502, "", true, 1}, {403, "unauthorized " + sampleToken.secret, false, 1},
	} {
		tries := 0
		client, home := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if tries++; tries == 1 {
				w.Header().Set("Retry-After", "0")
				http.Error(w, test.body, test.status)
			}
		})
		err := client.Do(context.Background(), Request{URL: home, IsOnce: test.isOnce, Needs: "a permission"}, discard)
		if tries != test.tries || (err == nil) != (tries == 2) || strings.Contains(fmt.Sprint(err), sampleToken.secret) {
			t.Errorf("%+v: %d tries, and %v", test, tries, err)
		}
		if _, isRefusal := errors.AsType[*Refusal](err); isRefusal && !strings.Contains(err.Error(), "SAMPLE_TOKEN is valid and has a permission") {
			t.Error(err)
		}
	}
}

func TestAWaitIsAsLongAsTheServerAsks(t *testing.T) {
	reset := fmt.Sprint(time.Now().Add(30 * time.Minute).Unix())
	for want, header := range map[time.Duration]http.Header{
		2 * time.Minute:  {"Retry-After": {"120"}},
		time.Hour:        {"Retry-After": {"999999"}},
		30 * time.Minute: {"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {reset}},
		time.Minute:      {"X-Ratelimit-Remaining": {"9"}, "X-Ratelimit-Reset": {reset}},
	} {
		if got := backoff(time.Second, time.Minute, 9, &http.Response{StatusCode: 403, Header: header}); got.Round(time.Minute) != want {
			t.Errorf("%v: got %s, want %s", header, got, want)
		}
	}
}

func TestEachPersonGetsANumberOfTheirOwn(t *testing.T) {
	ids := [][]string{{"1", "a", "lms-1"}, {"1", "b", "lms-2"}, {"", "", "lms-3"}, {"4", "d", "lms-4"}, {"d", "", "lms-5"}}
	people := []classroom.Person{{Account: "1"}, {Account: "2"}, {Account: "3"}, {Account: "4"}, {Account: "5"}}
	Number(people, &classroom.Snapshot{People: []classroom.Person{{Account: "4", Number: "d"}}}, func(i int) []string { return ids[i] })
	var got []string
	for _, p := range people {
		got = append(got, p.Number)
	}
	if want := []string{"a", "b", "lms-3", "d", "lms-5"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
