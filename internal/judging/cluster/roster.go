package cluster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/base/version"
	"gavel/internal/judging/speed"
)

// A roster is the coordinator's view of the workers, and of the lanes that wait for them.
type roster struct {
	Options
	session session
	speed   speed.Speed

	mu      sync.Mutex
	members map[string]member
	refused map[string]bool
	lanes   map[laneID]*laneState
	warned  []string
}

type member struct {
	hello
	seen time.Time
}

type laneState struct {
	// lane is zero until its consumer exists.
	lane
	waiting int
	// served is when it last had a worker, or no need of one.
	served time.Time
	// said is the last reason that was given for having none.
	said string
}

func newRoster(s session, own speed.Speed, options Options) *roster {
	return &roster{Options: options, session: s, speed: own, members: map[string]member{}, refused: map[string]bool{}, lanes: map[laneID]*laneState{}}
}

// answer welcomes a worker.
func (r *roster) answer(message *nats.Msg) {
	var h hello
	_ = json.Unmarshal(message.Data, &h)    // What another gavel's hello lacks does not matter: it is refused.
	_ = message.Respond(encode(r.admit(h))) // The worker asks again.
}

func (r *roster) admit(h hello) welcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	w := welcome{Gavel: version.Exact(), Session: r.session}
	_, known := r.members[h.ID]
	switch {
	case h.Leaving:
		delete(r.members, h.ID)
		return w
	case h.Gavel != w.Gavel:
		if !r.refused[h.ID] {
			r.Say(fmt.Sprintf("Refused %s: its gavel is %s, and this one is %s", h.Name, h.Gavel, w.Gavel))
		}
		r.refused[h.ID] = true
		return w
	case !known:
		r.Say(fmt.Sprintf("%s joined, with %s", h.Name, text.Count(h.Jobs, "job")))
		if remark := slownessOf(h.Speed, r.speed).remark(); remark != "" {
			r.warnLocked(fmt.Sprintf("Worker %s %s, which settles the results that this may have changed", h.Name, remark))
		}
	}
	if h.Session != r.session {
		h.Lacks = nil
		h.Toolchains = nil
	}
	r.members[h.ID] = member{h, time.Now()}
	for id, l := range r.lanes {
		if _, told := h.Lacks[id]; !told && l.ID != "" {
			w.Lanes = append(w.Lanes, l.lane)
		}
	}
	return w
}

func (r *roster) state(id laneID) *laneState {
	if r.lanes[id] == nil {
		r.lanes[id] = &laneState{served: time.Now()}
	}
	return r.lanes[id]
}

// add opens a lane to the workers, and reports whether it is new.
func (r *roster) add(l lane) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := r.state(l.ID)
	isNew := state.ID == ""
	state.lane = l
	return isNew
}

// count changes the number of jobs that wait in a lane.
func (r *roster) count(id laneID, change int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.state(id).waiting += change
}

func (r *roster) size() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.members)
}

// review drops silent workers and says which lanes have none. It returns those that have waited long enough, with the reason.
func (r *roster) review() map[laneID]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var names []string
	for id, m := range r.members {
		if time.Since(m.seen) > silence {
			delete(r.members, id)
			r.Say(m.Name + " is lost; others get its jobs")
		} else {
			names = append(names, m.Name)
		}
	}
	slices.SortFunc(names, text.CompareNatural)
	r.Status(strings.TrimSuffix(text.Count(len(names), "worker")+": "+text.List(names), ": "))
	hopeless := map[laneID]string{}
	for id, l := range r.lanes {
		why := r.whyUnserved(id)
		switch {
		case why == "" || l.waiting == 0 || l.ID == "":
			l.served, l.said = time.Now(), ""
		case outlasted(l.served, r.Wait):
			hopeless[id] = fmt.Sprintf("no worker could take %s for %v: %s", l.lane, r.Wait, why)
		case l.said != why && time.Since(l.served) > 2*beat:
			l.said = why
			r.Say(fmt.Sprintf("No worker can take %s in %s: %s", text.Count(l.waiting, "submission"), l.lane, why))
		}
	}
	return hopeless
}

// whyUnserved is "" if some worker serves a lane, or has yet to look for its tools.
func (r *roster) whyUnserved(id laneID) (why string) {
	for _, m := range r.members {
		if m.Lacks[id] == "" {
			return ""
		}
		why = max(why, m.Name+": "+m.Lacks[id])
	}
	return cmp.Or(why, "none is there")
}

// toolchains is the set of those with which workers serve a lane.
func (r *roster) toolchains(id laneID) map[content.Digest]bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	offered := map[content.Digest]bool{}
	for _, m := range r.members {
		if toolchains, found := m.Toolchains[id]; found && m.Lacks[id] == "" {
			offered[toolchains] = true
		}
	}
	return offered
}

// say takes its turn with the roster's own remarks.
func (r *roster) say(remark string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Say(remark)
}

// warn says something once, and keeps it for the report.
func (r *roster) warn(warning string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnLocked(warning)
}

func (r *roster) warnLocked(warning string) {
	if !slices.Contains(r.warned, warning) {
		r.warned = append(r.warned, warning)
		r.Say(warning)
	}
}

func (r *roster) warnings() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(slices.Values(r.warned))
}
