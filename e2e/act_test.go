package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"gavel/internal/base/content"
	"gavel/internal/base/testenv"
)

// cacheAction stands in for GitHub's, which cannot be fetched here, and keeps its entries in $KEPT.
// Like that one's own last step, its main action saves nothing after a failure.
func cacheAction(script string) string {
	return lines(
		"name: cache", "description: a stand-in", "inputs: {path: {description: a}, key: {description: b}, restore-keys: {description: c}}",
		"outputs:",
		`  cache-hit: {description: a, value: "${{ steps.it.outputs.hit }}"}`,
		`  cache-primary-key: {description: b, value: "${{ inputs.key }}"}`,
		"runs:", "  using: composite", "  steps:",
		"    - {id: it, shell: bash, env: {FOLDER: '${{ inputs.path }}', KEY: '${{ inputs.key }}'}, run: '"+script+"'}",
	)
}

// act runs a repository's workflow on this machine, in a copy of the repository.
func act(t *testing.T, dir, kept string, args ...string) outcome {
	require(t, "act")
	actions := write(t, t.TempDir(), files{
		"action.yml":         cacheAction("true"),
		"restore/action.yml": cacheAction(`if [ -d "$KEPT/$KEY" ]; then cp -a "$KEPT/$KEY" "$FOLDER"; echo hit=true >> "$GITHUB_OUTPUT"; fi`),
		"save/action.yml":    cacheAction(`cp -a "$FOLDER" "$KEPT/$KEY"`),
	})
	own := t.TempDir()
	args = append(args, "-P", "ubuntu-latest=-self-hosted", "--local-repository", "actions/cache@v6="+actions, "--env", "KEPT="+kept,
		"--action-cache-path", own, "--action-offline-mode", "--no-cache-server", "--artifact-server-addr", "127.0.0.1",
		"--cache-server-addr", "127.0.0.1", "--container-daemon-socket", "-", "--secret", "GITHUB_TOKEN=none")
	command := commandIn(dir, "act", args...)
	command.Env = append(command.Environ(), "ACT_DISABLE_VERSION_CHECK=1", "XDG_CONFIG_HOME="+own)
	return run(t, command)
}

// A releaseHost has gavel's repository, with one release, and counts the downloads of that.
type releaseHost struct {
	site, checksum string
	downloads      int
}

func newReleaseHost(t *testing.T) *releaseHost {
	tarball := strings.TrimPrefix(releaseTarball(t), "file://")
	h := &releaseHost{checksum: string(testenv.Must(content.File(tarball).Digest()))}
	routes := http.NewServeMux()
	routes.HandleFunc("/gavel/releases/download/v1.2.0/SHA256SUMS", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "%[1]s  gavel-1.2.0-linux-amd64.tar.gz\n%[1]s  gavel-1.2.0-linux-arm64.tar.gz\n0bad  gavel-1.2.0-changed.tar.gz\n", h.checksum)
	})
	routes.HandleFunc("/gavel/releases/download/v1.2.0/", func(w http.ResponseWriter, r *http.Request) {
		h.downloads++
		http.ServeFile(w, r, tarball)
	})
	routes.HandleFunc("/private/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	h.site = server.URL
	return h
}

func TestWorkflowsUnderAct(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	host, kept := newReleaseHost(t), t.TempDir()
	d := newDesk(t, "canvas", 2)
	write(t, d.dir, files{"reference/double/solution.py": rightDouble, "reference/square/solution.py": rightSquare})
	gavel(t, d.dir, "gen").exits(0)
	gavel(t, d.dir, "init", "--ci", "github", "--gavel-source", host.site+"/gavel.git#v1.2.0").exits(0)
	const commit = "git init -q -b main; git add -A; git commit -qm work"
	shell(t, d.dir, commit+"; actionlint").exits(0)

	t.Run("a student's failing push keeps gavel for the next", func(t *testing.T) {
		own := filepath.Join(t.TempDir(), "student")
		gavel(t, d.dir, "export", "double", "square", "--to", "student", "--out", own).exits(0).omits("needs gavel's address")
		shell(t, write(t, own, solutions("print(5)\n", "")), commit).exits(0)
		act(t, own, kept, "push").exits(1).says("WA: wrong answer on sample-1", "square: not started")
		shell(t, write(t, own, solutions(rightDouble, "")), commit).exits(0)
		act(t, own, kept, "push").exits(0).says("AC: accepted")
		if host.downloads != 1 {
			t.Errorf("gavel was downloaded %d times", host.downloads)
		}
	})
	t.Run("the staff's push verifies", func(t *testing.T) {
		act(t, d.dir, kept, "push").exits(0).says("double is sound", "square is sound").omits("Send feedback")
	})
	t.Run("the schedule sends feedback once, and logs no grade", func(t *testing.T) {
		d.handIn(0, -1, files{"double.py": smallDouble, "square.py": rightSquare})
		schedule := []string{"schedule", "--var", "GAVEL_ASSIGNMENTS=week3.yaml", "--secret", d.tokenVariable() + "=" + standInToken}
		act(t, d.dir, kept, schedule...).exits(0).says("1 sent").omits("7654321", "WA", "Total", "Summary", standInToken)
		act(t, d.dir, kept, schedule...).exits(0).says("1 up to date")
		contains(t, d.pupils[0].feedback(), "wrong answer")
		if d.hasGrades("- -"); d.writes != 1 {
			t.Errorf("it wrote %d times", d.writes)
		}
	})
}

func TestEachSourceOfGavel(t *testing.T) {
	t.Parallel()
	require(t, "git", "curl")
	host, dir := newReleaseHost(t), newDrawnCourse(t)
	gavel(t, dir, "init", "--ci", "gitlab", "--gavel-source", "https://me:secret@git.example.edu/gavel.git").exits(2).says("password")
	gavel(t, dir, "init", "--ci", "gitlab").exits(0)
	tagged := sourceRepository(t)
	shell(t, tagged, "git tag v2; git rm -q main.go; git commit -qm later").exits(0)
	release := host.site + "/gavel/releases/download/v1.2.0/gavel-1.2.0-"
	for source, refusal := range map[string]string{
		release + "linux-amd64.tar.gz?inline=false":      "",
		release + "other.tar.gz#sha256=" + host.checksum: "",
		host.site + "/gavel.git#v1.2.0":                  "",
		"file://" + tagged + "#v2":                       "",
		"file://" + tagged + "#v3":                       "must have the tag or branch v3",
		release + "other.tar.gz#sha256=0bad":             "does not have the checksum 0bad",
		release + "changed.tar.gz":                       "does not have the checksum 0bad",
		host.site + "/private/gavel.git":                 "If it is private",
		host.site + "/private/gavel.tar.gz":              "If it is private",
	} {
		installed := shell(t, dir, "rm -rf .ci/bin; sh .ci/install-gavel.sh; .ci/bin/gavel list", "GAVEL_SOURCE="+source)
		if refusal == "" {
			installed.exits(0).says("twice")
		} else {
			installed.exits(2).says(refusal)
		}
	}
}
