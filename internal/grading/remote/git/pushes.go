package git

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"gavel/internal/grading/remote"
)

// A push is an entry in a host's record. A mirror's state stores it.
type push struct {
	Time time.Time `json:"time"`
	// Lag is how much earlier it may have come than it was recorded.
	Lag time.Duration `json:"lag,omitempty"`
	// Before is "" for a new branch.
	Before string `json:"before,omitempty"`
	After  string `json:"after"`
	// IsFirst says that it made the repository's first branch. A later one's files may have come before, on another.
	IsFirst bool `json:"first,omitempty"`
	branch  string
}

// A pushReader lists a repository's pushes, from the newest.
type pushReader func(ctx context.Context, client *remote.Client, at location) ([]push, error)

var commitName = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// pushesTo lists a branch's from the oldest, and keeps only what can be given to git as a commit.
func pushesTo(branch string, pushes []push) []push {
	isCommit := func(name string) bool { return commitName.MatchString(name) && strings.Trim(name, "0") != "" }
	pushes = slices.DeleteFunc(pushes, func(p push) bool { return !isCommit(p.After) || p.Time.IsZero() })
	for i, p := range pushes {
		if !isCommit(p.Before) {
			pushes[i].Before = ""
		}
	}
	slices.Reverse(pushes)
	slices.SortStableFunc(pushes, func(a, b push) int { return a.Time.Compare(b.Time) })
	for i := range pushes {
		// One push may make several branches.
		pushes[i].IsFirst = pushes[i].Before == "" && pushes[i].Time.Sub(pushes[0].Time) <= time.Second
	}
	return slices.DeleteFunc(pushes, func(p push) bool { return p.branch != branch })
}

// findHost asks a server which it is. The reader is nil for one that keeps no record which gavel knows.
func findHost(ctx context.Context, token remote.Token, at location, status func(string)) (*remote.Client, pushReader, error) {
	home, _ := url.Parse(at.site)
	if home.Host == "github.com" {
		home.Host = "api.github.com"
		return remote.NewClient(home, token, status), gitHub(home.String()), nil
	}
	client := remote.NewClient(home, token, status)
	var refused error
	for _, host := range []struct {
		probe  string
		reader pushReader
	}{
		{giteaAPI(at) + "/version", gitea},
		{at.site + "/api/v4/version", gitLab},
		{at.site + "/api/v3/meta", gitHub(at.site + "/api/v3")},
	} {
		var answer struct {
			Version   string `json:"version"`
			Installed string `json:"installed_version"`
		}
		isHost := false
		request := remote.Request{URL: host.probe, Needs: "a scope that reads the API (read_api on GitLab)"}
		err := client.Do(ctx, request, func(response *http.Response) error {
			isHost = client.Decode(response, &answer) == nil && answer.Version+answer.Installed != ""
			return nil
		})
		refusal, isRefusal := errors.AsType[*remote.Refusal](err)
		switch {
		case isHost:
			return client, host.reader, nil
		case err != nil && !isRefusal:
			return nil, nil, err
		case isRefusal && refused == nil && (refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden):
			refused = err
		}
	}
	return nil, nil, refused
}

func gitHub(api string) pushReader {
	type activity struct {
		Time   time.Time `json:"timestamp"`
		Ref    string    `json:"ref"`
		Before string    `json:"before"`
		After  string    `json:"after"`
	}
	return func(ctx context.Context, client *remote.Client, at location) (pushes []push, err error) {
		address := api + "/repos/" + at.path + "/activity?per_page=100"
		all, err := remote.List[activity](ctx, client, remote.Request{URL: address, Needs: `the permission "Contents: read", or the scope repo`})
		for _, each := range all {
			pushes = append(pushes, push{Time: each.Time, Before: each.Before, After: each.After, branch: strings.TrimPrefix(each.Ref, branchPrefix)})
		}
		return pushes, err
	}
}

// queueLag allows for GitLab and Gitea, which record a push from a queue.
const queueLag = 10 * time.Second

func gitLab(ctx context.Context, client *remote.Client, at location) (pushes []push, err error) {
	type event struct {
		Time time.Time `json:"created_at"`
		Push struct {
			Type   string `json:"ref_type"`
			Branch string `json:"ref"`
			Before string `json:"commit_from"`
			After  string `json:"commit_to"`
		} `json:"push_data"`
	}
	address := at.site + "/api/v4/projects/" + url.PathEscape(at.path) + "/events?action=pushed&per_page=100"
	all, err := remote.List[event](ctx, client, remote.Request{URL: address, Needs: "the scope read_api, and the role Reporter"})
	for _, each := range all {
		if each.Push.Type == "branch" {
			pushes = append(pushes, push{Time: each.Time, Lag: queueLag, Before: each.Push.Before, After: each.Push.After, branch: each.Push.Branch})
		}
	}
	return pushes, err
}

// giteaAPI allows for a server below a folder, since a repository's own path has two parts.
func giteaAPI(at location) string {
	return at.site + path.Join("/", at.path, "../../api/v1")
}

// gitea serves Forgejo too. Its list has no links to further pages.
func gitea(ctx context.Context, client *remote.Client, at location) (pushes []push, err error) {
	repository := path.Base(path.Dir(at.path)) + "/" + path.Base(at.path)
	isSeen := map[int64]bool{}
	for page := 1; ; page++ {
		var feed []struct {
			ID      int64     `json:"id"`
			Type    string    `json:"op_type"`
			Ref     string    `json:"ref_name"`
			Time    time.Time `json:"created"`
			Content string    `json:"content"`
		}
		address := fmt.Sprintf("%s/repos/%s/activities/feeds?limit=50&page=%d", giteaAPI(at), repository, page)
		if _, err := client.JSON(ctx, remote.Request{URL: address, Needs: "the scope read:repository"}, &feed); err != nil {
			return nil, err
		}
		known := len(isSeen)
		for _, each := range feed {
			var detail struct {
				HeadCommit struct{ Sha1 string }
				CompareURL string
			}
			branch := strings.TrimPrefix(each.Ref, branchPrefix)
			if each.Type == "commit_repo" && !isSeen[each.ID] && json.Unmarshal([]byte(each.Content), &detail) == nil {
				before, _, _ := strings.Cut(path.Base(detail.CompareURL), "...")
				pushes = append(pushes, push{Time: each.Time, Lag: queueLag, Before: before, After: detail.HeadCommit.Sha1, branch: branch})
			}
			isSeen[each.ID] = true
		}
		if len(isSeen) == known {
			return pushes, nil
		}
	}
}
