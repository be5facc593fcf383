//go:build cgo

package web

import (
	"context"
	"flag"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/symhist/symhist/testdata/gittest"
)

var requireBrowser = flag.Bool("require-browser", false, "fail, and do not skip, if no browser is on PATH")

func newBrowser(t *testing.T) context.Context {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path),
			chromedp.DisableGPU,
			chromedp.WindowSize(1280, 800),
			chromedp.Flag("disable-quic", true),
			chromedp.Flag("disable-component-update", true),
			chromedp.WSURLReadTimeout(time.Minute),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // it does not start as root otherwise
		ctx, cancelTimeout := context.WithTimeout(context.Background(), 5*time.Minute)
		t.Cleanup(cancelTimeout)
		ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
		t.Cleanup(stopBrowser)
		ctx, closeTab := chromedp.NewContext(ctx)
		t.Cleanup(closeTab)
		return ctx
	}
	if *requireBrowser {
		t.Fatal("no Chromium is on PATH")
	}
	t.Skip("no Chromium is on PATH")
	return nil
}

// step is an action that loads a page, whose text must then contain expected and not contain unexpected.
type step struct {
	name                 string
	action               chromedp.Action[chromedp.Void]
	expected, unexpected string
}

func runSteps(t *testing.T, browser context.Context, steps []step) {
	t.Helper()
	for _, step := range steps {
		var text string
		_, err := chromedp.RunResponse(browser, step.action)
		if err == nil {
			text, err = chromedp.Run(browser, chromedp.Text("body"))
		}
		if err != nil || !strings.Contains(text, step.expected) ||
			step.unexpected != "" && strings.Contains(text, step.unexpected) {
			t.Fatalf("%s: %v; expected %q, and not %q, in:\n%s", step.name, err, step.expected, step.unexpected, text)
		}
	}
}

func runActions(t *testing.T, browser context.Context, actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(browser, actions...); err != nil {
		t.Fatal(err)
	}
}

func startHTTPServer(t *testing.T, s *Server) string {
	t.Helper()
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return server.URL
}

// The subtests share one browser, which is slow to start.
func TestInABrowser(t *testing.T) {
	browser := newBrowser(t)
	for name, subtest := range map[string]func(*testing.T, context.Context){
		"navigation": checkNavigation, "forms": checkForms, "deferred sections": checkDeferredSections,
		"narrow": checkNarrowLayout,
	} {
		t.Run(name, func(t *testing.T) { subtest(t, browser) })
	}
}

func checkNavigation(t *testing.T, browser context.Context) {
	t.Helper()
	baseURL := startHTTPServer(t, newTestServer(t, createDemoRepo(t)))
	runSteps(t, browser, []step{
		{name: "open the page", action: chromedp.Navigate(baseURL), expected: "Projects"},
		{name: "search", action: chromedp.SendKeys(".search [name=refs]", "hit\r"), expected: "void hit(long n)"},
		{name: "pick an old tag", action: chromedp.SendKeys(".picker [name=rev]", "v1\r"), expected: "void hit(int n)"},
		{name: "open all of a file's lines", action: chromedp.Click("a.all"), expected: "Lines Matching"},
		{name: "open the file", action: chromedp.Click("a.line"), expected: "Annotate"},
		{name: "click an identifier", action: chromedp.Click(`.source a[href$="=limit"]`), expected: "is defined here"},
		{name: "open its history", action: chromedp.Click(`.selected-identifier a:nth-of-type(4)`),
			expected: "Releases"},
	})
	runActions(t, browser, chromedp.WaitVisible(`.full-width path[stroke-width]`),
		chromedp.SendKeys(".quick-search", "li"), chromedp.WaitReady(`#names option[value=limit]`))
	runActions(t, browser, chromedp.Navigate(baseURL+"/xref/demo/src/hit.c#1"),
		chromedp.WaitReady(`#permalink[href$="#1"]`),
		chromedp.Click(`.n a[href="#2"]`), chromedp.WaitReady(`#permalink[href$="#2"]`))
}

func checkForms(t *testing.T, browser context.Context) {
	t.Helper()
	baseURL := startHTTPServer(t, newTestServer(t, createDemoRepo(t), createSingleFileRepo(t, "int hit;\n"),
		createSingleFileRepo(t, "int hit, more;\n")))
	runSteps(t, browser, []step{
		{name: "search all", action: chromedp.Navigate(baseURL + "/search?refs=hit&n=1"), expected: "1–1 of 4"},
		{name: "next page", action: chromedp.Click("a[rel=next]"), expected: "2–2 of 4"},
	})
	runActions(t, browser, chromedp.Click("[name=project][value=demo]"), chromedp.Click("[name=project][value=other]"))
	runSteps(t, browser, []step{
		{name: "search one", action: chromedp.Click("button.primary"), expected: "int hit, more",
			unexpected: "unknown revision"},
	})
	for _, button := range []string{"button.primary", ".picker button"} {
		runActions(t, browser, chromedp.Navigate(baseURL+"/search?project=demo"),
			chromedp.SendKeys(".picker [name=rev]", "v1"), chromedp.SendKeys("[name=defs]", "hit"))
		runSteps(t, browser, []step{{name: button, action: chromedp.Click(button), expected: "void hit(int n)"}})
	}
	runActions(t, browser, chromedp.Navigate(baseURL+"/xref/demo/src"), chromedp.SendKeys(".picker [name=rev]", "v1"))
	runSteps(t, browser, []step{
		{name: "header search box", action: chromedp.SendKeys(".quick-search", "hit\r"), expected: "void hit(int n)"},
		{name: "mistype From", action: chromedp.Navigate(baseURL + "/compare/demo?from=v&to=v2"),
			expected: "From: unknown"},
	})
	runActions(t, browser, chromedp.SetValue("[name=from][aria-invalid]", "v1"))
	runSteps(t, browser,
		[]step{{name: "correct From", action: chromedp.Click("button.primary"), expected: "2 definitions changed"}})
}

func checkDeferredSections(t *testing.T, browser context.Context) {
	t.Helper()
	s := newTestServer(t, createDemoRepo(t))
	s.sectionTimeout = 0
	runActions(t, browser, chromedp.Navigate(startHTTPServer(t, s)+"/symbol/demo/hit"),
		chromedp.WaitReady("#releases:not([data-standalone-url]) svg"),
		chromedp.WaitReady("#log:not([data-standalone-url]) .hash"),
		chromedp.WaitReady("#definition:not([data-standalone-url]) .hash"),
		chromedp.WaitReady("#references:not([data-standalone-url]) .hash"))
}

// narrowLayoutScript lists the elements that are too wide, hidden, or too small to read.
const narrowLayoutScript = `[
	document.documentElement.scrollWidth > document.documentElement.clientWidth && "it scrolls sideways",
	[...document.querySelectorAll(".rows:not(.counts) :is(.day, .author)")]
		.some((e) => !e.offsetWidth) && "no author",
	[...document.querySelectorAll(".chart text")].map((e) => e.getBoundingClientRect().height)
		.some((height) => height > 0 && height < 10) && "tiny text",
].filter(Boolean).join()`

func checkNarrowLayout(t *testing.T, browser context.Context) {
	t.Helper()
	repo := createDemoRepo(t)
	long := strings.Repeat("long_", 30)
	repo.Commit(gittest.Files{long + "/" + long + ".c": "int " + long + "(int " + long + "n) { return hit(1); }\n"})
	baseURL := startHTTPServer(t, newTestServer(t, repo))
	runActions(t, browser, chromedp.EmulateViewport(400, 800))
	defer runActions(t, browser, chromedp.EmulateViewport(1280, 800))
	for _, route := range []string{
		"/", "/search?refs=hit", "/search?refs=" + long, "/xref/demo/", "/xref/demo/" + long + "/" + long + ".c?a=true",
		"/history/demo/", "/symbol/demo/hit", "/symbol/demo/" + long, "/symbol/demo/hit?section=releases",
		"/symbol/demo/hit?section=callers", "/commit/demo/HEAD?symbol=hit", "/commit/demo/v2?fix=true",
		"/compare/demo?from=v1", "/compare/demo?from=v1&symbol=hit", "/compare/demo?from=v1&show=api",
		"/compare/demo?from=v1&show=files", "/xref/demo/" + long + "x",
	} {
		runActions(t, browser, chromedp.Navigate(baseURL+route))
		problems, err := chromedp.Run(browser, chromedp.Evaluate[string](narrowLayoutScript))
		if err != nil || problems != "" {
			t.Errorf("%.60s: %s, %v", route, problems, err)
		}
	}
}
