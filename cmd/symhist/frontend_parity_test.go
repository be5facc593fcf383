//go:build cgo

package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/cmd/internal/web"
	"github.com/symhist/symhist/history"
	"github.com/symhist/symhist/testdata/gittest"
)

// frontEnds queries one repository through both the command line and the server.
type frontEnds struct {
	t      *testing.T
	dir    string
	server *web.Server
}

// newFrontEnds creates a history, with one commit per day from 2020-01-01, in which every parameter has an effect.
func newFrontEnds(t *testing.T) frontEnds {
	t.Helper()
	const before = "void f(struct user *u) {\n  hit(u->name, input, sizeof u->name);\n}\n"
	const body = "{ one(a, b); two(c, d); three(e); }\n"
	repo := gittest.New(t)
	repo.Commit(gittest.Files{
		"a.c":     "void hit(int n) {}\nint HIT; // hit\nint gone;\nint user = gone;\n",
		"lib/b.c": before,
		"w.c":     "void whole(void) " + body,

		".symhist.toml": "[[ban]]\nsymbols = ['hit', 'input', 'D.twice']\n",
		"k.py":          "class A:\n    def twice(self): pass\nclass B:\n    def twice(self): pass\n",
	})
	repo.RunGit("tag", "v1")
	repo.RunGit("checkout", "-qb", "side")
	repo.Commit(gittest.Files{"side.c": "int s = hit;\nint t = hit;\n"})
	repo.RunGit("checkout", "-q", "main")
	repo.Commit(gittest.Files{
		"a.c":     "void hit(long n) {}\nint gone;\nstatic int own;\nint HIT, Hit; /* hit */ // hit\nvoid hit(long);\n",
		"lib/b.c": strings.Replace(before, "input", "trimmed", 1),
		"k.go": "package k\ntype D int\ntype E int\nfunc (D) twice() {}\nfunc (E) twice() { top() }\n" +
			"func both(d D, e E) { d.twice(); e.twice(); x.twice() }\nfunc top() { both(1, 2) }\n",
		"k.rb": "def twice\nend\n",
		"w.c":  "static void helper(int n) " + body + "void whole(void) { helper(1); }\n",
	})
	repo.RunGit("tag", "v2")
	repo.Merge(nil, "side")
	repo.RunGit("tag", "v3")
	repo.Commit(gittest.Files{"lib/c.c": "void hit(long);\nint c = hit;\n"})
	repo.RunGit("checkout", "-qb", "repair")
	repo.Commit(gittest.Files{"lib/b.c": before})
	repo.RunGit("checkout", "-qb", "nesting", "main")
	submodule := gittest.Open(t, filepath.Join(repo.Dir, "sub"))
	repo.RunGit("init", "-q", "sub")
	submodule.Commit(gittest.Files{"in.c": "int hit;\n"})
	repo.Commit(nil)
	repo.RunGit("checkout", "-q", "main")
	repo.WriteFiles(gittest.Files{"a.c": "int uncommitted = hit;\n", "list.txt": "hit\n"})
	repo.RunGit("add", "a.c")

	project, err := web.OpenProject("p", repo.Dir, history.Options{IgnoreGitEnv: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = project.Close() })
	server, err := web.New([]*web.Project{project})
	if err != nil {
		t.Fatal(err)
	}
	return frontEnds{t: t, dir: repo.Dir, server: server}
}

// runCommand returns the command's output, with JSON HTML-escaped as by the server.
func (f frontEnds) runCommand(args ...string) string {
	f.t.Helper()
	var stdout, stderr, escaped bytes.Buffer
	args = append([]string{"symhist", "-C", f.dir}, args...)
	if status := runInProcess(f.t.Context(), args, nil, &stdout, &stderr); status > exitNoMatch {
		f.t.Errorf("%q: status %d: %s", args, status, &stderr)
	}
	if !strings.HasPrefix(stdout.String(), "{") {
		return stdout.String()
	}
	json.HTMLEscape(&escaped, stdout.Bytes())
	return escaped.String()
}

func (f frontEnds) getRoute(route string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	f.server.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/api/v1/symhist/"+route, nil))
	return response
}

// buildArgs converts a route's params to command-line arguments.
func buildArgs(query *ops.Query, params url.Values) []string {
	args := []string{query.Name, "--format=json"}
	var paths []string
	for _, p := range query.ListParams(ops.CommandLine) {
		for _, value := range params[p.Name] {
			switch p.Placement {
			case ops.Flag:
				args = append(args, "--"+p.Name+"="+value)
			case ops.Argument:
				args = append(args, value)
			case ops.AfterDashes:
				paths = append(paths, value)
			}
		}
	}
	return slices.Concat(args, []string{"--"}, paths)
}

const selectionCases = " symbol=f path=lib ignore-case=true all-roles=true in=f kind=call lang=python" +
	resolutionCases

const resolutionCases = " of=k.go:4&symbol=twice unsure=true&symbol=A.twice"

const submoduleCase = " recurse-submodules=true&rev=nesting"

const summaryCases = " count=true files-with-matches=true" + submoduleCase

// parityCases has a base request and its variations for each query. The first parameter of a variation is the one under
// test. Any others are setup, and are also added to the base request.
var parityCases = map[string]struct{ base, variations string }{
	"refs": {base: "symbol=hit", variations: "rev=v1 at=2020-01-01 max-count=1" + summaryCases + selectionCases},
	"defs": {
		base: "symbol=hit",
		variations: "rev=v1 at=2020-01-01 max-count=1 symbol=f path=lib ignore-case=true in=f kind=call " +
			"lang=python" + summaryCases + resolutionCases,
	},
	"diff": {
		base: "symbol=hit&from=v1&to=v3",
		variations: "from=v2 to=v2 merge-base=true&from=side&to=v2 only=edited strict=true max-count=1" +
			" recurse-submodules=true&to=nesting" + selectionCases,
	},
	"log": {
		base: "symbol=hit",
		variations: "rev=v1..v2 at=2020-01-01 only=edited strict=true&only=edited patch=true first-parent=true " +
			"since=2020-01-02 until=2020-01-02 author=nobody max-count=1 reverse=true stat=true" + selectionCases,
	},
	"blame": {
		base: "symbol=hit",
		variations: "rev=v1 at=2020-01-01 max-count=1 verbose=true strict=true stat=true ignore-rev=v2&strict=true " +
			"lines=lib/b.c:2" + selectionCases,
	},
	"releases": {
		base:       "symbol=hit",
		variations: "ref=v1 tags=v2 branches=side every=day defs=true" + selectionCases,
	},
	"compare": {
		variations: "from=v1^! to=v2&from=v1&to=v3 merge-base=true&from=side&to=v2 tags=v1 path=a.c only=removed " +
			"public=true&tags=v1 unreferenced=true api=true breaking=true bump=true " +
			"next-version=true&tags=v1",
	},
	"api": {variations: "rev=v1 at=2020-01-01 path=k.py deprecated=true releases=true tags=v2&releases=true"},
	"trace": {
		base: "symbol=f",
		variations: "symbol=A.twice rev=v1 at=2020-01-01 path=a.c ignore-case=true&symbol=F patch=true " +
			"line=2&symbol=twice&path=k.py&line=4 of=k.go:4&symbol=twice&of=k.go:5 " +
			"unsure=true&symbol=C.twice&path=k.rb max-count=1 follow-body=true&symbol=helper",
	},
	"show": {base: "rev=v2", variations: "rev=v1..v3 path=lib patch=true"},
	"callers": {
		base: "symbol=twice",
		variations: "symbol=both rev=v1..v2 at=2020-01-01 path=lib ignore-case=true&symbol=TWICE " +
			"of=k.go:4 unsure=true depth=2",
	},
	"callees": {
		base: "symbol=both",
		variations: "symbol=top rev=v1..v2 at=2020-01-01 path=lib ignore-case=true&symbol=BOTH " +
			"of=k.go:4&symbol=twice unsure=true depth=2&symbol=top",
	},
	"search": {
		base:       "q=defs:hit",
		variations: "q=gone rev=v1 at=2020-01-01 path=lib lines=true max-count=1" + submoduleCase,
	},
	"check": {
		base:       "from=v1&to=v3",
		variations: "from=v2 to=v2 merge-base=true&from=v2&to=side unsure=true",
	},
	"status":   {},
	"culprit":  {base: "fix=v2", variations: "fix=HEAD path=lib max-count=1&fix=repair"},
	"affected": {base: "fix=v2", variations: "fix=HEAD path=a.c introduced=side tags=v1 branches=side"},
}

// paramsWithoutEffect are the parameters whose effect no variation can show.
var paramsWithoutEffect = []string{
	"json",           // the default format of the routes
	"defs all-roles", // definitions occur only in code
}

// applyVariation returns the parameters of base without and with the first parameter of variation.
func applyVariation(t *testing.T, base, variation string) (name string, without, with url.Values) {
	t.Helper()
	tested, setup, _ := strings.Cut(variation, "&")
	without, baseErr := url.ParseQuery(base)
	setupParams, setupErr := url.ParseQuery(setup)
	if baseErr != nil || setupErr != nil {
		t.Fatal(baseErr, setupErr)
	}
	maps.Copy(without, setupParams)
	name, value, _ := strings.Cut(tested, "=")
	with = maps.Clone(without)
	with.Set(name, value)
	return name, without, with
}

// removeReplaced removes from params the arguments that another parameter replaces.
func removeReplaced(query *ops.Query, params url.Values) {
	for _, p := range query.ListParams(ops.Remote) {
		if p.Replaces != nil && params.Has(p.Name) {
			params.Del(p.Replaces.Name)
		}
	}
}

// Every parameter common to both front ends must change the result, identically in both.
func TestFlagsAndRoutesReturnSameResults(t *testing.T) {
	f := newFrontEnds(t)
	for _, query := range ops.All {
		if query.Only == ops.CommandLine {
			continue
		}
		cases, tested := parityCases[query.Name], map[string]bool{}
		for _, variation := range append(strings.Fields(cases.variations), "format=csv") {
			name, without, with := applyVariation(t, cases.base, variation)
			removeReplaced(query, with)
			tested[name] = true
			route := query.Name + "?" + with.Encode()
			got, before := f.getRoute(route), f.getRoute(query.Name+"?"+without.Encode())
			expected := f.runCommand(buildArgs(query, with)...)
			if got.Code != http.StatusOK || got.Body.String() != expected {
				t.Errorf("%s: status %d:\n%s\nbut the command prints:\n%s", route, got.Code, got.Body, expected)
			}
			if before.Code != http.StatusOK || before.Body.String() == got.Body.String() {
				t.Errorf("%s: %s has no effect; without it the status is %d", route, name, before.Code)
			}
		}
		for _, p := range query.ListParams(ops.Remote) {
			isExempt := slices.Contains(paramsWithoutEffect, p.Name) ||
				slices.Contains(paramsWithoutEffect, query.Name+" "+p.Name)
			if p.Only == 0 && !tested[p.Name] && !isExempt {
				t.Errorf("no variation tests %s of %s", p.Name, query.Name)
			}
		}
	}
}

// A flag that is added to a command manually, or is not available to routes, must be listed in localFlags.
func TestEveryFlagIsRouteParameter(t *testing.T) {
	localFlags := []string{"file", "cached", "staged", "exit-code", "worktree", "ignore-revs-file"}
	f, root := newFrontEnds(t), newRootCommand(&app{})
	for _, cmd := range root.Commands() {
		if slices.Contains([]string{"index", "verify", "serve", "mcp", "man"}, cmd.Name()) {
			if response := f.getRoute(cmd.Name()); response.Code != http.StatusNotFound {
				t.Errorf("%s is served: status %d", cmd.Name(), response.Code)
			}
			continue
		}
		cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) {
			body := f.getRoute(cmd.Name() + "?" + flag.Name).Body.String()
			isRejected := strings.Contains(body, "only on the command line")
			if strings.Contains(body, "unknown parameter") || isRejected != slices.Contains(localFlags, flag.Name) {
				t.Errorf("%s --%s: %s", cmd.Name(), flag.Name, body)
			}
		})
	}
}

func TestRouteAliasesMatchFlags(t *testing.T) {
	f := newFrontEnds(t)
	for route, command := range map[string]string{
		"log?symbol=hit&n=1":                     "log hit -n 1",
		"log?symbol=hit&n=0":                     "log hit",
		"log?symbol=hit&to=v1":                   "log hit v1",
		"log?symbol=hit&from=v2":                 "log hit v2..HEAD",
		"log?symbol=hit&from=v1&to=v2":           "log hit v1..v2",
		"log?symbol=hit&from=v2^!":               "log hit v2^!",
		"search?query=hit&r=v1":                  "search hit v1",
		"refs?symbol=hit&symbol=f&project=p@v1":  "refs hit,f v1",
		"releases?symbol=hit&ref=v2&ref=v1":      "releases hit v2 v1",
		"diff?symbol=hit&from=v1":                "diff hit v1 HEAD", // never the working tree
		"diff?symbol=hit&from=v1&rev=v2":         "diff hit v1 v2",
		"diff?symbol=hit&from=v1&at=2020-01-03":  "diff hit v1 v2",
		"diff?symbol=hit&from=side...v2":         "diff hit side...v2",
		"compare?from=v1&merge-base":             "compare v1...HEAD",
		"compare?rev=v3":                         "compare v2..v3",
		"compare?from=v1&only=added,+removed&to": "compare v1 HEAD --only added,removed",
	} {
		got, expected := f.getRoute(route).Body.String(), f.runCommand(append(strings.Fields(command), "--json")...)
		if got != expected || expected == "" {
			t.Errorf("%s:\n%s\nbut %s prints:\n%s", route, got, command, expected)
		}
	}
	for route, expected := range map[string]string{
		"diff?symbol=hit":                          "requires the parameter from",
		"diff?symbol=hit&from=v1..v2&to=v3":        `from is the range \"v1..v2\", so it cannot be combined with to`,
		"log?symbol=hit&from=v1&rev=v1..v2":        `rev is the range \"v1..v2\", so it cannot be combined with from`,
		"refs?symbol=hit&project=p@v1&rev=v2":      "rev accepts one value",
		"refs?symbol=hit&project=p&project=q":      "project must name one",
		"refs?symbol=hit&json&format=csv":          "json cannot be combined with format csv",
		"releases?symbol=hit&every=day&r=a&ref=v1": "every accepts only one revision",
		"suggest?prefix=hi":                        "prefix",
	} {
		if response := f.getRoute(route); response.Code != http.StatusBadRequest ||
			!strings.Contains(response.Body.String(), expected) {
			t.Errorf("%s: status %d: %s", route, response.Code, response.Body)
		}
	}
}
