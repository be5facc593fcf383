//go:build cgo

package web

import (
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func TestOpenGrokRoutes(t *testing.T) {
	repo := gittest.New(t)
	first := repo.Commit(gittest.Files{"a.c": "int total;\nvoid f(void) { puts(\"a<b\"); total++; }\n",
		"d/b.c": "int total;\n"})
	second := repo.Commit(gittest.Files{"z.c": "int total;\n", "d/b.c": "int total;\nint more;\n", "p.png": "\x00"})
	s := newTestServer(t, repo)
	checkResponse(t, s, "/api/v1/symhist/log?symbol=total", 200) // this builds the index
	for route, expected := range map[string][]string{
		"search?path=/demo/d/b.c":            {`"/demo/d/b.c":[{"line":"...","lineNumber":""`},
		"search?full=puts":                   {`(\"a\u0026lt;b\")`},
		"search?full=total&maxhitsperfile=1": {`"lineNumber":"1","tag":"variable"}],"/demo/z.c"`},
		"search?full=total&sort=fullpath":    {`"lineNumber":"2","tag":""}],"/demo/d/b.c"`},
		"search?full=total&sort=lastmodtime": {`"results":{"/demo/d/b.c"`},
		"search?full=total&type=hcl":         {`"resultCount":0`, `"results":{}`},

		"search?full=more&projects=demo&projects=absent": {`"resultCount":1`, "Skipped project"},

		"list?path=/":                    {`"path":"/demo"`},
		"list?path=/demo":                {`"path":"/demo/d",`, `"isDirectory":true,"size":null`},
		"list?path=/demo/z.c":            {`"path":"/demo/z.c"`, `"size":11`},
		"file/defs?path=/demo/d/b.c":     {`"text":"int more;","symbol":"more","lineStart":4,"lineEnd":8,"line":2`},
		"file/genre?path=/demo/p.png":    {"DATA"},
		"file/content?path=/demo/z.c":    {"int total;"},
		"history?path=/demo/d/b.c&max=1": {second, `"files":null`, `"count":1,"total":2`},

		"history?path=/demo&withFiles&start=1": {first, `"files":["/demo/a.c","/demo/d/b.c"]`},
		"annotation?path=/demo/d/b.c":          {`[{"revision":"` + first, `"version":"1/2"},{"revision":"` + second},

		"suggest?field=full&caret=5&full=f+tot+g": {`"phrase":"total"`, `"queryText":"f suggestion g"`},
		"suggest?field=type&type=pyt":             {`"phrase":"python"`},
		"suggest?field=path&path=pn":              {`"phrase":"png"`},
		"system/ping":                             nil,
	} {
		checkResponse(t, s, "/api/v1/"+route, 200, expected...)
	}
	for _, route := range []string{"list", "suggest?field=odd", "search?full=a&sort=odd", "list?path=/demo&r=a&rev=b"} {
		checkResponse(t, s, "/api/v1/"+route, 400)
	}
	for _, route := range []string{"/raw/demo/d/b.c?", "/xref/demo/d/b.c?", "/api/v1/file/defs?path=/demo/d/b.c&"} {
		checkNotContains(t, s, route+"r="+first, "more")
	}
}
