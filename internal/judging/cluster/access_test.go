package cluster

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"gavel/internal/base/testenv"
)

func TestACredentialAsPeopleSaveIt(t *testing.T) {
	for saved, want := range map[string]Credential{
		"u:p": "u:p", "\uFEFFtoken\r\n\r\n": "token", "\xff\xfet\x00k\x00\r\x00\n\x00": "tk", " \n": "", "token: abc": "",
	} {
		got, err := ReadCredential(testenv.Write(t, t.TempDir(), map[string]string{"c": saved}) + "/c")
		if got != want || (err == nil) != (want != "") {
			t.Errorf("%q: %q, %v", saved, got, err)
		}
	}
}

func TestAPinAsOpenSSLPrintsIt(t *testing.T) {
	if got, err := ParsePin("sha256 Fingerprint=AB" + strings.Repeat(":0C", 31)); got != Pin("ab"+strings.Repeat("0c", 31)) {
		t.Error(got, err)
	}
	if _, err := ParsePin("abcd"); err == nil {
		t.Error("a short pin was taken")
	}
}

func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	for url, want := range map[string]bool{
		"localhost:1": false, "nats://127.0.0.2": false, "[::1]:1/q": false, "tls://127.0.0.1": true, "nats://judge.example": true, "192.0.2.1:4222": true, "localhost.example": true,
	} {
		var settings nats.Options
		_, _, options, err := Access{URL: url, Credential: "x"}.resolve()
		for _, option := range options {
			err = errors.Join(err, option(&settings))
		}
		if err != nil || settings.Secure != want {
			t.Error(url, err, settings.Secure)
		}
	}
	for _, url := range []string{"nats://secret@localhost", "ws://localhost", "localhost/a.b", ""} {
		if _, _, _, err := (Access{URL: url, Credential: "x"}).resolve(); err == nil || strings.Contains(err.Error(), "secret") {
			t.Error(url, err)
		}
	}
	for address, want := range map[string]string{"5": "127.0.0.1 5", ":5": "127.0.0.1 5", "0.0.0.0": "0.0.0.0 4222", "[::]:0": ":: 0", "70000": " 0", "tls://a:1": " 0"} {
		if host, port, _ := parseAddress(address); fmt.Sprint(host, " ", port) != want {
			t.Error(address, host, port)
		}
	}
}
