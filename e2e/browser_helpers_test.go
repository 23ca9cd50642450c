package e2e

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is a page in Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// openChromium fails the test if a page's script throws.
func openChromium(t *testing.T) tab {
	t.Helper()
	require(t, "chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.WSURLReadTimeout(2*time.Minute),
	)
	ctx, stop := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(stop)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(closeBrowser)
	return tab{t: t, ctx: ctx}.newTab()
}

// newTab opens another tab in the same browser.
func (b tab) newTab() tab {
	t := b.t
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	t.Cleanup(closeTab)
	check(t, chromedp.Listen(ctx, func(event any) {
		if thrown, is := event.(*runtime.EventExceptionThrown); is {
			t.Errorf("a page's script throws: %s", thrown.ExceptionDetails.Exception.Description)
		}
	}))
	return tab{t: t, ctx: ctx}
}

func (b tab) toFront() {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, page.BringToFront, cdp.Empty{})
	check(b.t, err)
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, actions...))
}

func (b tab) open(path ...string) {
	b.t.Helper()
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.Join(path...)}).String()))
}

// evaluate gives the value of an expression as text.
func (b tab) evaluate(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	check(b.t, err)
	return value
}

func (b tab) expect(expression, want string) {
	b.t.Helper()
	if got := b.evaluate(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (b tab) await(condition string) {
	b.t.Helper()
	b.waitUntil(condition, func() bool {
		// It fails while one page gives way to the next.
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")"))
		return holds
	})
}

func (b tab) waitUntil(what string, holds func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// emulate sets the window's width and the medium, which is screen or print, and the colour scheme.
func (b tab) emulate(width int64, medium, scheme string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, 800))
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium, Features: features})
	check(b.t, err)
}

// press types keys into whatever has the focus.
func (b tab) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		// A real keyboard's character comes with the key, so that a page can refuse it.
		down.Text = events[1].Text
		for _, event := range []input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, event)
			check(b.t, err)
		}
	}
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// saveSheet clicks on Save, and gives the path of the file with that name which the browser then saves.
func (b tab) saveSheet(name string) string {
	b.t.Helper()
	dir := b.t.TempDir()
	allowed := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir}
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, allowed)
	check(b.t, err)
	b.click("#save")
	// Chromium holds the name with an empty file until the download is whole.
	b.waitUntil(name, func() bool { return exists(dir, name) && read(b.t, dir, name) != "" })
	return filepath.Join(dir, name)
}

// markup would change a page's title, if the page took it for markup.
const markup = `<img src=x onerror=document.title='hacked'>`

func (b tab) expectNoMarkup() {
	b.t.Helper()
	b.expect(`document.images.length + " " + (document.title === "hacked")`, "0 false")
}
