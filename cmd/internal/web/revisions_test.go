//go:build cgo

package web

import "testing"

func TestRoutesAcceptTreesAndSingleCommitRanges(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	const api = "/api/v1/symhist/"
	checkResponse(t, s, api+"refs?symbol=hit&rev=v1^{tree}", 200, `"path":"src/old.c"`)
	checkResponse(t, s, api+"defs?symbol=hit&project=demo@v1^{tree}", 200, "void hit(int n)")
	checkResponse(t, s, api+"diff?symbol=hit&from=v1^{tree}&to=v2^{tree}", 200, `"change":"moved"`)
	checkResponse(t, s, api+"diff?symbol=hit&from=v2^!", 200, `"change":"moved"`)
	checkResponse(t, s, api+"compare?from=v1^{tree}&rev=v2^{tree}", 200, `"aspects":["signature"]`)
	checkResponse(t, s, api+"log?symbol=hit&rev=v1^!", 200, `"added":13`)
	checkResponse(t, s, "/compare/demo?from=v2^!", 200, "2 definitions changed")
	checkResponse(t, s, "/compare/demo?from=v1^!", 200, "3 definitions changed: 3 added")
	checkResponse(t, s, "/compare/demo?from=v1..v2", 200, "2 definitions changed")
}

func TestUnmatchedPathspecProducesNotice(t *testing.T) {
	s := newTestServer(t, createDemoRepo(t))
	for range 2 { // each request gets the notice
		checkResponse(t, s, "/api/v1/symhist/diff?symbol=hit&from=v1&path=scr/", 200, "X-Symhist-Notice", "scr/")
	}
}
