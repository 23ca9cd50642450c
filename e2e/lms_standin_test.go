package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"gavel/internal/base/testenv"
)

const standInToken = "sample0token0of0the0staff"

// A school is one assignment in a stand-in for an LMS. Tests change it between commands.
type school struct {
	mu sync.Mutex
	// system is its key under sources, and page its address.
	system, page string
	site         string
	// storage is another host, which holds files and must never see the token.
	storage string

	due       time.Time
	maximum   float64
	forGroups bool
	// individually is Canvas's setting for groups, and commentsOnly is Moodle without "Feedback files".
	individually, commentsOnly bool
	pupils                     []*pupil
	stored                     []*storedFile

	// throttled counts the requests that are still to be refused for their rate.
	throttled int
	// before, if set, may answer a download or a write itself, and then returns true. after follows a saved write.
	before                   func(w http.ResponseWriter, what string, p *pupil) bool
	after                    func(p *pupil)
	downloads, writes, leaks int
}

type pupil struct {
	id        int
	number    string
	group     int
	due       time.Time
	attempts  []*handing
	grade     *float64
	comment   string
	attached  []*storedFile
	saves     int
	isDeaf    bool
	isLocked  bool
	isExcused bool
}

type handing struct {
	time    time.Time
	isDraft bool
	// grade is Moodle's, once a later attempt has begun.
	grade *float64
	files []*storedFile
}

type storedFile struct {
	id         int
	name, text string
	// area is Moodle's draft area, and attempt the one of Canvas's comment.
	area, attempt int
}

func newSchool(t *testing.T, system string, size int) *school {
	s := &school{system: system, maximum: 50, due: time.Date(2026, 3, 20, 14, 59, 0, 0, time.UTC), throttled: 2}
	for i := range size {
		s.pupils = append(s.pupils, &pupil{id: 101 + i, number: strconv.Itoa(20260001 + i)})
	}
	routes := http.NewServeMux()
	server := httptest.NewServer(s.locked(routes))
	t.Cleanup(server.Close)
	storage := httptest.NewServer(s.locked(http.HandlerFunc(s.serveStorage)))
	t.Cleanup(storage.Close)
	s.site, s.storage = server.URL, storage.URL
	if system == "canvas" {
		s.routeCanvas(routes)
	} else {
		s.routeMoodle(routes)
	}
	t.Cleanup(func() {
		if s.leaks > 0 {
			t.Errorf("the token went to another host %d times", s.leaks)
		}
	})
	return s
}

func (s *school) locked(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

// serveStorage gives a file, or takes Canvas's second step of an upload.
func (s *school) serveStorage(w http.ResponseWriter, r *http.Request) {
	if whole, _ := httputil.DumpRequest(r, true); strings.Contains(string(whole), standInToken) {
		s.leaks++
	}
	file := s.stored[number(strings.TrimPrefix(r.URL.Path, "/"))]
	if r.Method == http.MethodGet {
		_, _ = io.WriteString(w, file.text)
		return
	}
	if r.FormValue("signature") != "signed" {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	file.text = uploaded(r).text
	confirm := fmt.Sprintf("%s/api/v1/files/%d/create_success", s.site, file.id)
	http.Redirect(w, r, confirm, []int{http.StatusSeeOther, http.StatusCreated}[file.id%2])
}

func uploaded(r *http.Request) storedFile {
	part, header, err := r.FormFile("file")
	if err != nil {
		return storedFile{}
	}
	return storedFile{name: header.Filename, text: string(testenv.Must(io.ReadAll(part)))}
}

func (s *school) store(file storedFile) *storedFile {
	file.id = len(s.stored)
	s.stored = append(s.stored, &file)
	return &file
}

// serveFile redirects, as a site with its files elsewhere does.
func (s *school) serveFile(w http.ResponseWriter, r *http.Request) {
	if s.before == nil || !s.before(w, "download", nil) {
		s.downloads++
		http.Redirect(w, r, s.storage+"/"+r.PathValue("file"), http.StatusFound)
	}
}

// save counts a write, and applies it unless the test intervenes.
func (s *school) save(w http.ResponseWriter, p *pupil, apply func()) (isAnswered bool) {
	if s.before != nil && s.before(w, "write", p) {
		return true
	}
	s.writes++
	p.saves++
	apply()
	if s.after != nil {
		s.after(p)
	}
	return false
}

func (s *school) pupil(id string) *pupil { return s.pupils[number(id)-101] }

func (s *school) groupOf(p *pupil) (members []*pupil) {
	for _, other := range s.pupils {
		if other == p || s.forGroups && p.group != 0 && other.group == p.group {
			members = append(members, other)
		}
	}
	return members
}

// handIn adds an attempt for a student and their group, some hours after the due date.
func (s *school) handIn(student int, hours float64, work files) *handing {
	attempt := &handing{time: s.due.Add(time.Duration(hours * float64(time.Hour)))}
	for _, name := range slices.Sorted(maps.Keys(work)) {
		attempt.files = append(attempt.files, s.store(storedFile{name: name, text: work[name]}))
	}
	for _, member := range s.groupOf(s.pupils[student]) {
		member.attempts = append(member.attempts, attempt)
	}
	return attempt
}

// grades spells the class's, with - for none.
func (s *school) grades() string {
	var all []string
	for _, p := range s.pupils {
		if all = append(all, "-"); p.grade != nil {
			all[len(all)-1] = fmt.Sprint(*p.grade)
		}
	}
	return strings.Join(all, " ")
}

// feedback is all that a student has been sent.
func (p *pupil) feedback() string {
	all := p.comment
	for _, file := range p.attached {
		all += file.text
	}
	return all
}

type object = map[string]any

func answer(w http.ResponseWriter, value any) { _ = json.NewEncoder(w).Encode(value) }

func number(spelt string) int {
	n, _ := strconv.Atoi(spelt)
	return n
}

// answerPage gives ten at a time, with a link to the next page.
func answerPage(w http.ResponseWriter, r *http.Request, all []object) {
	const size = 10
	page := max(1, number(r.URL.Query().Get("page")))
	if page*size < len(all) {
		query := r.URL.Query()
		query.Set("page", strconv.Itoa(page+1))
		address := "http://" + r.Host + r.URL.EscapedPath() + "?"
		w.Header().Set("Link", fmt.Sprintf(`<%s>; rel="current",<%s%s>; rel="next"`, address+r.URL.RawQuery, address, query.Encode()))
	}
	answer(w, append([]object{}, all[min(len(all), (page-1)*size):min(len(all), page*size)]...))
}
