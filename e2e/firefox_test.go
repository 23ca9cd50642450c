package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"gavel/internal/base/testenv"
)

// fitPage opens each page in a frame of each width, and posts what does not fit. So Firefox needs no driver.
const fitPage = `<!DOCTYPE html><body><script type="module">
const faults = [];
for (const page of %s) for (const width of [375, 1280]) {
  const frame = Object.assign(document.createElement("iframe"), {src: page, width, height: 800});
  await new Promise((loaded) => { frame.onload = loaded; document.body.append(frame); });
  frame.contentWindow.eval(%q);
  const [overhang, squeezed] = [%q, %q].map((check) => String(frame.contentWindow.eval(check)));
  const hasHeading = frame.contentDocument.querySelector("h1");
  if (overhang !== "0" || squeezed || !hasHeading) faults.push([page, width, overhang, squeezed].join(" "));
  frame.remove();
}
fetch("/faults", {method: "POST", body: faults.join("\n")});
</script>`

// offline keeps Firefox from calling any server but the test's.
const offline = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]s);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]s);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.captive-portal-service.enabled", false);
`

func TestPagesFitInFirefox(t *testing.T) {
	firefox := os.Getenv("GAVEL_TEST_FIREFOX")
	if firefox == "" {
		t.Skip("scripts/test-firefox runs this")
	}
	dir := gradeWideClass(t)
	write(t, dir, files{"statement.html": gavel(t, dir, "show", "distinct", "--format", "html").exits(0).printed})
	pages := []string{"/statement.html", "/en/"}
	for _, pattern := range []string{"en/students/*.html", "*/feedback/*.html"} {
		for _, page := range testenv.Must(filepath.Glob(filepath.Join(dir, pattern))) {
			pages = append(pages, strings.TrimPrefix(page, dir))
		}
	}
	write(t, dir, files{"fit.html": fmt.Sprintf(fitPage, testenv.Must(json.Marshal(pages)), unfoldAll, overhang, squeezedCells)})
	faults := make(chan []byte, 1)
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(dir)))
	routes.HandleFunc("POST /faults", func(_ http.ResponseWriter, r *http.Request) { faults <- testenv.Must(io.ReadAll(r.Body)) })
	server := httptest.NewServer(routes)
	defer server.Close()

	port := server.URL[strings.LastIndex(server.URL, ":")+1:]
	profile := write(t, t.TempDir(), files{"user.js": fmt.Sprintf(offline, port)})
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	browser := exec.CommandContext(ctx, firefox, "--headless", "--no-remote", "--profile", profile, server.URL+"/fit.html")
	browser.Env = append(os.Environ(), "HOME="+profile)
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	browser.Cancel = func() error { return syscall.Kill(-browser.Process.Pid, syscall.SIGKILL) }
	check(t, browser.Start())
	select {
	case found := <-faults:
		if len(found) > 0 {
			t.Errorf("these do not fit:\n%s", found)
		}
	case <-ctx.Done():
		t.Error("Firefox did not report")
	}
	stop()
	_ = browser.Wait() // It was killed.
}
