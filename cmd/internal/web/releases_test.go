//go:build cgo

package web

import (
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func TestPagesAndRoutesUseReleaseTags(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.c": "int early;\n"})
	repo.RunGit("tag", "v1.0")
	repo.RunGit("tag", "twitter-20100804")
	repo.Commit(gittest.Files{"a.c": "int early, late;\n"})
	repo.RunGit("tag", "v2.0")
	repo.Commit(gittest.Files{"a.c": "int early, late, later;\n"})
	repo.RunGit("tag", "nightly")
	repo.Commit(gittest.Files{"a.c": "int early, late, later, last;\n"})
	s := newTestServer(t, repo)
	checkResponse(t, s, "/symbol/demo/late", 200, "first in v2.0, last in v2.0. ", "As a table: 2 releases",
		"omitted: ",
		"nightly")
	checkResponse(t, s, "/compare/demo", 200, `placeholder="v2.0"`, "2 definitions changed")
	checkResponse(t, s, "/compare/demo?from=&tags=v1*", 200, `placeholder="v1.0"`, "3 definitions changed")
	checkResponse(t, s, "/compare/demo?tags=v9*", 200, `<p class="note">`, "v9*")
	checkResponse(t, s, "/api/v1/symhist/compare?tags=v1*", 200, `"name":"late"`)
	checkResponse(t, s, "/api/v1/symhist/compare?tags=v9*", 400, "v9*")
	checkResponse(t, s, "/api/v1/symhist/releases?symbol=late&every=month", 200, `"ref":"2020-01"`)
}
