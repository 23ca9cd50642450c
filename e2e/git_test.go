package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"gavel/internal/base/testenv"
)

// A gitClass has a repository for each student, made from the export of double and square.
type gitClass struct {
	t *testing.T
	// course is the staff's, and clones holds the students' own.
	course, clones string
	// pushTo is the address that students use, with %s for the repository's name.
	pushTo string
	token  string
}

func newGitClass(t *testing.T, pattern, pushTo, token string, settings ...string) gitClass {
	require(t, "git")
	c := gitClass{t: t, course: newOnlineCourse(t), clones: t.TempDir(), pushTo: pushTo, token: token}
	gavel(t, c.course, "export", "double", "square", "--to", "student", "--out", filepath.Join(c.clones, "export")).exits(0)
	settings = append(settings, "problems: {double: 60, square: 40}", fmt.Sprintf("sources: [{git: %q}]", pattern), "roster: roster.csv")
	write(t, c.course, files{"week3.yaml": lines(settings...)})
	return c
}

func solutions(double, square string) files {
	work := files{"solutions/double/main.py": double, "solutions/square/main.py": square}
	for name, text := range work {
		if text == "" {
			delete(work, name)
		}
	}
	return work
}

// push commits some files, and pushes the branch. commands come first, and flags are those of the commit.
func (c gitClass) push(name string, work files, commands, flags string) {
	c.t.Helper()
	dir := filepath.Join(c.clones, name)
	if !exists(dir) {
		shell(c.t, c.clones, "cp -r export "+name+"; git init -q -b main "+name).exits(0)
	}
	write(c.t, dir, work)
	shell(c.t, dir, lines(commands, "git add -A; git commit -q --allow-empty -m work "+flags, "git push -qf "+fmt.Sprintf(c.pushTo, name)+" HEAD")).exits(0)
}

func (c gitClass) run(command string) outcome {
	c.t.Helper()
	done := shell(c.t, c.course, command, "GAVEL_GIT_TOKEN="+c.token)
	if c.token != "" {
		done.omits(c.token)
	}
	return done
}

func (c gitClass) decide(line string) {
	write(c.t, c.course, files{"week3.yaml": read(c.t, c.course, "week3.yaml") + line + "\n"})
}

// scores grades, and spells each student's.
func (c gitClass) scores() (scores map[string]string, graded outcome) {
	c.t.Helper()
	graded = c.run("gavel grade --assignment week3.yaml --out week3").exits(0)
	var class struct {
		Results []struct {
			Student, Status string
			Score           *float64 `json:"final_score"`
		}
	}
	decode(c.t, read(c.t, c.course, "week3/results.json"), &class)
	scores = map[string]string{}
	for _, r := range class.Results {
		score := map[bool]string{true: "missing", false: "held"}[r.Status == "missing"]
		if r.Score != nil {
			score = fmt.Sprint(*r.Score)
		}
		scores[r.Student] = strings.TrimSpace(scores[r.Student] + " " + score)
	}
	return scores, graded
}

func (c gitClass) hasScores(want map[string]string) outcome {
	c.t.Helper()
	got, graded := c.scores()
	for student, scores := range want {
		if got[student] != scores {
			c.t.Fatalf("%s has %q, want %q\n%s", student, got[student], scores, graded.printed)
		}
	}
	return graded
}

// feedback is a repository's, with the subjects of its commits. It is "" if there is none.
func (c gitClass) feedback(name string) string {
	c.t.Helper()
	return shell(c.t, filepath.Join(c.clones, name), "git fetch -q "+fmt.Sprintf(c.pushTo, name)+" feedback/week3 2>/dev/null || exit 0\n"+
		"git log --format=%s FETCH_HEAD; git ls-tree --name-only FETCH_HEAD; git show FETCH_HEAD:README.md").exits(0).stdout
}

func deadlineAt(moment time.Time) string {
	return lines("time_zone: UTC", "deadline: "+moment.UTC().Format(time.DateTime), "late: {flat: 50%}")
}

// A giteaServer is a real one, with an administrator whose pushes make repositories.
type giteaServer struct{ site, token string }

func startGitea(t *testing.T) giteaServer {
	require(t, "gitea")
	free := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().String()
	check(t, free.Close())
	dir := write(t, t.TempDir(), files{"custom/conf/app.ini": lines(
		"I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true", "RUN_USER = "+testenv.Must(user.Current()).Username,
		"[server]", "HTTP_ADDR = 127.0.0.1", "HTTP_PORT = "+strings.TrimPrefix(address, "127.0.0.1:"), "ROOT_URL = http://"+address,
		"DISABLE_SSH = true", "OFFLINE_MODE = true", "[database]", "DB_TYPE = sqlite3", "SQLITE_TIMEOUT = 30000", "SQLITE_JOURNAL_MODE = WAL",
		"[security]", "INSTALL_LOCK = true", "[cron.update_checker]", "ENABLED = false", "[actions]", "ENABLED = false",
		"[api]", "MAX_RESPONSE_ITEMS = 3", "[repository]", "ENABLE_PUSH_CREATE_USER = true",
	)})
	made := shell(t, dir, "gitea migrate; gitea admin user create --admin --username cs101 --password sample-password "+
		"--email staff@example.invalid --must-change-password=false --access-token --access-token-scopes all", "GITEA_WORK_DIR="+dir).exits(0)
	launch(t, commandIn(dir, "gitea", "web"), "GITEA_WORK_DIR="+dir)
	g := giteaServer{site: "http://" + address, token: regexp.MustCompile(`[0-9a-f]{40}`).FindString(made.stdout)}
	testenv.Eventually(t, "Gitea to start", func() bool { return g.call(t, "/version", "") != "" })
	return g
}

// call posts if there is a body. It gives "" for any failure.
func (g giteaServer) call(t *testing.T, path, body string) string {
	return shell(t, ".", `curl -fs -H "Authorization: Bearer $T" -H 'Content-Type: application/json' ${B:+-d "$B"} `+g.site+"/api/v1"+path, "T="+g.token, "B="+body).stdout
}

// awaitRecord waits for the queue that records pushes, and gives the time of a repository's last.
func (g giteaServer) awaitRecord(c gitClass, name string) time.Time {
	head := strings.TrimSpace(shell(c.t, filepath.Join(c.clones, name), "git rev-parse HEAD").stdout)
	var feed []struct {
		Content string
		Created time.Time
	}
	testenv.Eventually(c.t, "the record of a push to "+name, func() bool {
		_ = json.Unmarshal([]byte(g.call(c.t, "/repos/cs101/week3-"+name+"/activities/feeds", "")), &feed)
		return strings.Contains(fmt.Sprint(feed), head)
	})
	return feed[0].Created
}

func TestAWeekOnGitea(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	g := startGitea(t)
	c := newGitClass(t, g.site+"/cs101/week3-{Username}.git", strings.Replace(g.site, "//", "//x:"+g.token+"@", 1)+"/cs101/week3-%s.git", g.token)
	names := strings.Fields("punctual backdated forced readme half branch root starter empty beside squashed none")
	roster := lines("Student number,Username,Group", "t1,team,Team 1", "t2,team,Team 1")
	for _, name := range names {
		roster += "s-" + name + "," + name + ",\n"
	}
	write(t, c.course, files{"roster.csv": roster})
	both := solutions(rightDouble, rightSquare)
	for _, name := range []string{"readme", "squashed", "team"} {
		c.push(name, both, "", "")
	}
	for _, name := range []string{"backdated", "branch", "starter"} {
		c.push(name, nil, "", "")
	}
	c.push("forced", solutions(smallDouble, ""), "", "")
	c.push("half", solutions(rightDouble, ""), "", "")
	c.push("branch", both, "git checkout -qb dev", "")
	c.push("root", files{"main.py": rightDouble}, "", "")
	c.push("beside", files{"solutions/double/solution.py": rightDouble}, "", "")
	c.push("punctual", solutions(smallDouble, rightSquare), "", "")
	g.call(t, "/user/repos", `{"name": "week3-empty", "private": true}`)

	step(t, "feedback goes out before the deadline", func(t *testing.T) {
		c.hasScores(map[string]string{"s-punctual": "0 40", "s-starter": "missing missing", "s-empty": "missing missing", "s-none": "held held"})
		c.run("gavel publish --out week3 --feedback-only --yes").exits(0).says("Held back: s-branch, s-root")
		contains(t, c.feedback("punctual"), "README.md\nfeedback.html\n```text", "WA: wrong answer")
		omits(t, c.feedback("punctual"), "7654321")
		if sent := c.feedback("root") + c.feedback("starter"); sent != "" {
			t.Errorf("it sent %s", sent)
		}
	})

	c.push("punctual", both, "", "")
	deadline := g.awaitRecord(c, "punctual").Add(time.Second)
	c.decide(deadlineAt(deadline))
	// gavel allows ten seconds for Gitea's queue.
	time.Sleep(time.Until(deadline.Add(12 * time.Second)))
	early := "export GIT_AUTHOR_DATE=2020-01-01T00:00Z GIT_COMMITTER_DATE=2020-01-01T00:00Z"
	c.push("backdated", both, early, "")
	c.push("forced", solutions(rightDouble, ""), early, "--amend")
	c.push("squashed", nil, early, "--amend")
	c.push("half", both, "", "")
	for range 4 {
		c.push("readme", nil, "date +%N >> README.md; date +%N > solutions/double/README.md", "")
	}
	g.awaitRecord(c, "readme")
	want := map[string]string{
		"s-punctual": "60 40", "s-backdated": "30 20", "s-forced": "30 missing", "s-readme": "60 40", "s-half": "60 20",
		"s-squashed": "60 40", "s-beside": "60 missing", "s-branch": "held held", "s-root": "held held",
		"s-starter": "missing missing", "s-empty": "missing missing", "t1": "60 40", "t2": "60 40",
	}
	step(t, "a push's time counts, and not a commit's", func(*testing.T) {
		c.hasScores(want).says("the branch dev has work for double that main lacks", `"s-branch": "dev"`, `{file: "s-root/main.py", problem: double`, "cannot read "+g.site+"/cs101/week3-none.git")
	})
	step(t, "a folder that saw no earlier push agrees", func(*testing.T) {
		c.run("mv week3 first")
		c.hasScores(want)
	})
	step(t, "the settled class is published once", func(t *testing.T) {
		c.decide(lines("branches: {s-branch: dev}", "files: [{file: s-root/main.py, problem: double}]"))
		c.hasScores(map[string]string{"s-branch": "60 40", "s-root": "60 missing"})
		c.run("gavel publish --out week3 --yes").exits(0)
		head := strings.TrimSpace(shell(t, filepath.Join(c.clones, "half"), "git rev-parse HEAD").stdout)
		contains(t, c.feedback("half"), "Total: 80 / 100", "Commit "+head, "late")
		contains(t, read(t, c.course, "week3/results.json"), `"commit":"`+head)
		c.run("gavel grade --out week3 && gavel publish --out week3 --yes").exits(0).says("11 up to date").omits("sent and")
		for name, commits := range map[string]int{"punctual": 2, "readme": 1, "team": 1} {
			if got := strings.Count(c.feedback(name), "Add feedback-"); got != commits {
				t.Errorf("%s has %d commits of feedback, want %d", name, got, commits)
			}
		}
		c.run("! grep -r " + "\"$GAVEL_GIT_TOKEN\" week3 first").exits(0)
	})
}

// A gitHost stands in for GitHub Enterprise or GitLab, by their REST documentation, in front of git's own server.
type gitHost struct {
	mu         sync.Mutex
	site, root string
	// pushes has each repository's, from the newest.
	pushes    map[string][]object
	throttled int
	// fetches counts the downloads of objects. failing and deaf name repositories whose record fails, and whose pushes are lost.
	fetches       int
	failing, deaf string
}

func newGitHost(t *testing.T, kind string) *gitHost {
	h := &gitHost{root: t.TempDir(), pushes: map[string][]object{}, throttled: 2}
	routes := http.NewServeMux()
	list := func(w http.ResponseWriter, r *http.Request, name string) {
		h.mu.Lock()
		defer h.mu.Unlock()
		w.Header().Set("Retry-After", "0")
		switch {
		case h.throttled > 0 && kind == "github":
			h.throttled--
			http.Error(w, `{"message": "You have exceeded a secondary rate limit"}`, http.StatusForbidden)
		case h.throttled > 0:
			h.throttled--
			http.Error(w, "Retry later", http.StatusTooManyRequests)
		case name == h.failing:
			w.WriteHeader(http.StatusBadGateway)
		default:
			answerPage(w, r, h.pushes[name])
		}
	}
	if kind == "github" {
		routes.HandleFunc("/api/v3/meta", func(w http.ResponseWriter, _ *http.Request) { answer(w, object{"installed_version": "3.17.0"}) })
		routes.HandleFunc("/api/v3/repos/cs101/{name}/activity", func(w http.ResponseWriter, r *http.Request) { list(w, r, r.PathValue("name")) })
	} else {
		routes.HandleFunc("/api/v4/version", func(w http.ResponseWriter, _ *http.Request) { answer(w, object{"version": "18.0.0"}) })
		routes.HandleFunc("/api/v4/projects/{path}/events", func(w http.ResponseWriter, r *http.Request) {
			list(w, r, strings.TrimPrefix(r.PathValue("path"), "cs101/"))
		})
	}
	routes.HandleFunc("/cs101/{name}/", h.serveGit)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != standInToken && r.Header.Get("Authorization") != "Bearer "+standInToken {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	h.site = server.URL
	return h
}

func (h *gitHost) serveGit(w http.ResponseWriter, r *http.Request) {
	backend := cgi.Handler{
		Path: testenv.Must(exec.LookPath("git")), Args: []string{"http-backend"}, Root: "/cs101",
		Env: []string{"GIT_PROJECT_ROOT=" + h.root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=staff"},
	}
	sent := httptest.NewRecorder()
	backend.ServeHTTP(sent, r)
	h.mu.Lock()
	defer h.mu.Unlock()
	if strings.Contains(sent.Body.String(), "packfile\n") {
		h.fetches++
	}
	if name := r.PathValue("name"); name == h.deaf && strings.HasSuffix(r.URL.Path, "git-receive-pack") {
		_ = os.RemoveAll(filepath.Join(h.root, name, "refs/heads/feedback"))
	}
	w.Header().Set("Content-Type", sent.Header().Get("Content-Type"))
	w.WriteHeader(sent.Code)
	_, _ = w.Write(sent.Body.Bytes())
}

// push has the host record a push at some time, in the fields of both systems.
func (h *gitHost) push(c gitClass, name string, at time.Time, work files) {
	head := "git -C " + name + " rev-parse -q --verify main || printf %040d 0"
	before := strings.TrimSpace(shell(c.t, h.root, "git init -q --bare -b main "+name+"; "+head).stdout)
	c.push(name, work, "", "")
	after := strings.TrimSpace(shell(c.t, h.root, head).stdout)
	h.pushes[name] = append([]object{{
		"timestamp": at, "before": before, "after": after, "ref": "refs/heads/main",
		"created_at": at, "push_data": object{"ref_type": "branch", "ref": "main", "commit_from": before, "commit_to": after},
	}}, h.pushes[name]...)
}

func TestPushesOnGitHubAndGitLab(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"github", "gitlab"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			h := newGitHost(t, kind)
			deadline := time.Date(2026, 3, 20, 23, 59, 59, 0, time.UTC)
			c := newGitClass(t, h.site+"/cs101/{id}", h.root+"/%s", standInToken, deadlineAt(deadline))
			write(t, c.course, files{"roster.csv": lines("Student number", "busy", "late", "unrecorded")})
			h.push(c, "busy", deadline.Add(-time.Hour), solutions(rightDouble, rightSquare))
			for i := range 11 {
				h.push(c, "busy", deadline.Add(time.Duration(i+1)*time.Hour), files{"README.md": fmt.Sprint(i)})
			}
			h.push(c, "late", deadline.Add(-time.Hour), solutions(rightDouble, ""))
			h.push(c, "late", deadline.Add(time.Hour), solutions("", rightSquare))
			h.push(c, "unrecorded", deadline.Add(-time.Hour), solutions(rightDouble, ""))
			c.push("unrecorded", solutions("", rightSquare), "", "")

			h.failing = "late"
			c.run("gavel grade --assignment week3.yaml --out week3").exits(3).says("502")
			h.failing = ""
			c.hasScores(map[string]string{"busy": "60 40", "late": "60 20", "unrecorded": "60 held"}).says("the host has no record of its push")
			h.deaf = "late"
			c.run("gavel publish --out week3 --yes").exits(3).says("FAILED: late: the feedback there is not what was sent", "1 sent")
			h.deaf = ""
			c.run("gavel publish --out week3 --yes").exits(0).says("1 sent", "1 up to date")
			fetches := h.fetches
			c.run("gavel grade --out week3 && gavel publish --out week3 --yes").exits(0).says("2 up to date")
			if fetches == 0 || h.fetches != fetches {
				t.Errorf("it fetched %d times at first, and then %d", fetches, h.fetches-fetches)
			}
			shell(t, c.course, "gavel grade --out week3").exits(0).says("anything newer is not fetched").matches(`^late +AC +60 +AC +20`)
		})
	}
}

// newFolderClass has its repositories in a folder, which keeps no record of pushes.
func newFolderClass(t *testing.T, pattern string, names ...string) gitClass {
	root := t.TempDir()
	c := newGitClass(t, root+"/"+pattern, root+"/%s", "")
	shell(t, root, "for name in "+strings.Join(names, " ")+"; do git init -q --bare -b main $name; done").exits(0)
	return c
}

func TestWithNoRecordOfPushes(t *testing.T) {
	t.Parallel()
	c := newFolderClass(t, "{group}", "seen", "unseen", "Team-1", "surely")
	write(t, c.course, files{"roster.csv": lines("Student number,Group", "a,seen", "b,unseen", "c,Team 1", "d,Team 1", "e,surely")})
	c.push("seen", solutions(rightDouble, ""), "", "")
	c.hasScores(map[string]string{"a": "60 missing", "b": "missing missing"})
	deadline := time.Now().Truncate(time.Second)
	time.Sleep(time.Until(deadline.Add(time.Second)))
	c.decide(deadlineAt(deadline))
	c.push("unseen", solutions(rightDouble, ""), "export GIT_COMMITTER_DATE=2020-01-01T00:00Z", "")
	c.push("Team-1", solutions(rightDouble, ""), "", "")
	c.push("surely", nil, "", "")
	c.hasScores(map[string]string{"a": "60 missing", "b": "held missing", "c": "held missing"}).
		says("GAVEL_GIT_TOKEN", "times:", "trust_commit_dates")
	c.push("surely", solutions(rightDouble, ""), "export GIT_COMMITTER_DATE=2020-01-01T00:00Z", "")
	write(t, c.course, files{"times.csv": lines("Group,Time", "Team 1,2020-01-01 10:00")})
	c.decide("times: times.csv")
	c.hasScores(map[string]string{"b": "held missing", "c": "60 missing", "d": "60 missing", "e": "30 missing"})
	c.decide("trust_commit_dates: true")
	c.hasScores(map[string]string{"b": "60 missing", "e": "30 missing"})
}

func TestNothingInARepositoryRuns(t *testing.T) {
	t.Parallel()
	c := newFolderClass(t, "{id}", "a")
	marker := filepath.Join(t.TempDir(), "ran")
	home := write(t, t.TempDir(), files{"hooks/reference-transaction": "#!/bin/sh\ntouch " + marker, "hooks/pre-push": "#!/bin/sh\ntouch " + marker})
	write(t, home, files{"config": lines("[core]", "hooksPath = "+home+"/hooks", `[filter "x"]`, "smudge = touch "+marker, "[submodule]", "recurse = true")})
	shell(t, home, "chmod +x hooks/*").exits(0)
	write(t, c.course, files{"roster.csv": lines("Student number", "a")})
	work := solutions(rightDouble, "")
	work[".gitattributes"] = "* filter=x export-ignore\n"
	work[".gitmodules"] = lines(`[submodule "lib"]`, "path = lib", "url = ext::touch "+marker)
	c.push("a", work, "ln -sf "+c.course+"/testcases/square/large.out solutions/square/main.py; mkdir lib; "+
		"git update-index --add --cacheinfo 160000,"+strings.Repeat("1", 40)+",lib", "")
	c.run("export GIT_CONFIG_GLOBAL=" + home + "/config; gavel grade --assignment week3.yaml --out week3; gavel publish --out week3 --yes").exits(0).
		says("it is a link or a special file").matches(`^a +AC +60 +not judged`)
	c.decide("overrides: [{student: a, problem: square, score: 0, reason: a link}]")
	c.run("export GIT_CONFIG_GLOBAL=" + home + "/config; gavel grade --out week3; gavel publish --out week3 --yes").exits(0).says("1 sent")
	if exists(marker) {
		t.Error("a hook, a filter or a submodule ran")
	}
}

func TestClonesThatAClassroomToolMade(t *testing.T) {
	t.Parallel()
	dir := newOnlineCourse(t)
	gavel(t, dir, "export", "double", "--to", "student", "--out", "class/cs101-double-only-starter").exits(0)
	write(t, dir, files{
		"class/cs101-double-only-starter/.git/HEAD": "",
		"class/cs101-double-empty/.git/HEAD":        "",
		"class/cs101-double-some-name/.git/HEAD":    "",
		"class/cs101-double-some-name/result.json":  "{}",
		"class/cs101-double-some-name/main.py":      rightDouble,
		"roster.csv":                                lines("Student number,GitHub", "1001,some-name", "1002,only-starter", "1003,empty"),
	})
	gavel(t, dir, "grade", "class", "--problem", "double", "--out", "plain").exits(0).omits("attention").
		matches(`^some-name +AC 100`, `^only-starter +missing`, `^empty +missing`)
	gavel(t, dir, "grade", "class", "--problem", "double", "--roster", "roster.csv", "--out", "listed").exits(0).omits("attention").
		matches(`^1001 +AC 100`, `^1002 +missing`, `^1003 +missing`)
}

func TestWorkOnGitWithGradesInAnLMS(t *testing.T) {
	t.Parallel()
	school := newSchool(t, "canvas", 3)
	c := newFolderClass(t, "{Username}", "user20260001", "user20260002", "user20260003")
	settings := strings.Replace(read(t, c.course, "week3.yaml"), "roster: roster.csv", fmt.Sprintf("sources: [{canvas: %q}]", school.page), 1)
	write(t, c.course, files{"week3.yaml": settings})
	d := desk{school: school, t: t, dir: c.course}
	c.push("user20260001", solutions(rightDouble, ""), "", "")
	c.push("user20260002", solutions(rightDouble, ""), "", "")
	c.push("user20260003", nil, "", "")
	d.grade()
	c.push("user20260002", solutions(rightDouble, rightSquare), "", "")
	d.publish("--yes").exits(0).says("20260002: the work has changed")
	d.hasGrades("30 - -")
	contains(t, c.feedback("user20260001"), "Total: 60 / 100")

	check(t, os.RemoveAll(fmt.Sprintf(c.pushTo, "user20260003")))
	d.grade().matches(`^20260003 .*not judged +not judged`).says("cannot read")
	d.publish("--yes").exits(0)
	d.hasGrades("30 50 -")
}

func TestALatePushThatChangesNoBytes(t *testing.T) {
	t.Parallel()
	c := newFolderClass(t, "{id}", "mode", "moved", "deleted", "merged")
	write(t, c.course, files{"roster.csv": lines("Student number", "mode", "moved", "deleted", "merged")})
	for _, name := range []string{"mode", "moved", "deleted", "merged"} {
		c.push(name, solutions(rightDouble, ""), "", "")
	}
	c.scores()
	c.run("gavel publish --out week3 --yes").exits(0).says("the branch feedback/week3")
	deadline := time.Now().Truncate(time.Second)
	time.Sleep(time.Until(deadline.Add(time.Second)))
	c.decide(deadlineAt(deadline))
	c.scores()
	c.push("mode", nil, "chmod +x solutions/*/main.py", "")
	c.push("moved", nil, "git mv solutions/double/main.py solutions/double/solution.py", "")
	c.push("deleted", nil, "git rm -qr solutions/double", "")
	c.push("merged", files{"feedback.html": "<p>Total</p>"}, "", "")
	c.hasScores(map[string]string{"mode": "60 missing", "moved": "held missing", "deleted": "held missing", "merged": "60 missing"}).
		says("solution.py was moved or deleted", "it was deleted from the repository").omits("feedback.html")
}

func TestAnotherWeeksFeedbackStays(t *testing.T) {
	t.Parallel()
	c := newFolderClass(t, "{id}", "a")
	c.push("a", solutions(rightDouble, rightSquare), "", "")
	settings := read(t, c.course, "week3.yaml")
	for _, week := range [][2]string{{"double", "1 sent"}, {"square", "feedback/out has the feedback for double"}} {
		write(t, c.course, files{
			"roster.csv": lines("Student number", "a"),
			"week.yaml":  strings.Replace(settings, "{double: 60, square: 40}", week[0], 1),
		})
		c.run("gavel grade --assignment week.yaml --out " + week[0] + "/out; gavel publish --yes --out " + week[0] + "/out").exits(0).says(week[1])
	}
}
