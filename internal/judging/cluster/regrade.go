package cluster

import (
	"context"
	"fmt"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/judging/engine"
)

// A gradingNote is the journal's note on the latest grading. A coordinator that finds it unfinished resumes
// that grading, and trusts its records. Otherwise this is a regrade, and toolchains may have changed since.
type gradingNote struct {
	// First is the session that started the grading.
	First    session
	Finished bool
}

var gradingKey = content.Key("grading through workers")

// startOrResume names the grading that a session belongs to.
func startOrResume(journal engine.Journal, own session) session {
	var latest gradingNote
	if journal.Get(gradingKey, &latest) && !latest.Finished {
		return latest.First
	}
	journal.Put(gradingKey, gradingNote{First: own})
	return own
}

// toolchainsOf names the toolchains with which this machine would serve a lane.
func toolchainsOf(ctx context.Context, e *engine.Engine, l lane) (content.Digest, error) {
	var ids []content.Digest
	for _, each := range l.Languages {
		chain, err := e.Toolchain(ctx, each)
		if err != nil {
			return "", err
		}
		ids = append(ids, chain.ID)
	}
	return content.Key(ids), nil
}

// isOutdated reports whether the journal's result for an order is from toolchains that the workers have replaced.
func (c *coordinator) isOutdated(ctx context.Context, o order, l lane) (bool, error) {
	var known record
	if !c.Journal.Get(o.Submission, &known) || !known.answers(o.Job) || known.Grading == c.grading {
		return false, nil
	}
	return c.replaced.Get(content.Key(l.ID, known.Toolchains), func() (bool, error) {
		if err := c.openLane(ctx, l); err != nil {
			return false, err
		}
		return c.wereReplaced(ctx, l, known.Toolchains)
	})
}

// stragglers is how long a regrade waits for a worker with the earlier toolchains, once one with others is there.
const stragglers = 2 * beat

// wereReplaced waits until the workers have shown whether any of them still has a lane's earlier toolchains.
func (c *coordinator) wereReplaced(ctx context.Context, l lane, earlier content.Digest) (bool, error) {
	started := time.Now()
	lastUnserved := started
	said := false
	for sleep(ctx, pause/50) {
		offered := c.roster.toolchains(l.ID)
		switch {
		case offered[earlier]:
			return false, nil
		case len(offered) > 0:
			if time.Since(lastUnserved) > stragglers {
				c.roster.say(fmt.Sprintf("The toolchain for %s has changed, so its submissions are judged again", l))
				return true, nil
			}
		case outlasted(started, c.Wait):
			c.roster.warn(fmt.Sprintf(
				"Earlier results in %s stand, since no worker came to show whether its toolchain has changed", l))
			return false, nil
		default:
			lastUnserved = time.Now()
			if !said && time.Since(started) > beat {
				said = true
				c.roster.say(fmt.Sprintf("Waiting for a worker with %s, to see whether its toolchain has changed", l))
			}
		}
	}
	return false, context.Cause(ctx)
}
