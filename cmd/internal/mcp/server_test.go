//go:build cgo

package mcp

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/history"
	"github.com/symhist/symhist/testdata/gittest"
)

func openRepository(t *testing.T, files gittest.Files) (*history.Repository, *gittest.Repo) {
	t.Helper()
	git := gittest.New(t)
	git.Commit(files)
	repo, err := history.Open(git.Dir, history.Options{IgnoreGitEnv: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = repo.Close() })
	return repo, git
}

func connectClient(t *testing.T, files gittest.Files) (*mcp.ClientSession, *gittest.Repo) {
	t.Helper()
	repo, git := openRepository(t, files)
	serverTransport, clientTransport := mcp.NewInMemoryTransports()
	if _, err := NewServer(repo, "test").Connect(t.Context(), serverTransport, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientTransport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session, git
}

func callTool(t *testing.T, session *mcp.ClientSession, name, arguments string) (texts []string, isError bool) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range result.Content {
		texts = append(texts, content.(*mcp.TextContent).Text)
	}
	return texts, result.IsError
}

func TestEveryRemoteQueryIsReadOnlyTool(t *testing.T) {
	session, _ := connectClient(t, gittest.Files{"a.c": "int a;\n"})
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	tools := map[string]*mcp.Tool{}
	for _, tool := range listed.Tools {
		tools[tool.Name] = tool
	}
	for _, query := range ops.All {
		tool := tools[query.Name]
		if (tool == nil) != (query.Only == ops.CommandLine) {
			t.Fatalf("%s is the tool %v", query.Name, tool)
		}
		if tool == nil {
			continue
		}
		properties := tool.InputSchema.(schema)["properties"].(schema)
		params := query.ListParams(ops.Remote)
		if query.Advice == "" || !tool.Annotations.ReadOnlyHint || len(properties) != len(params)+1 {
			t.Errorf("%s: %+v", query.Name, tool)
		}
		for _, p := range params {
			if isList := properties[p.Name].(schema)["type"] == "array"; isList != p.Repeats {
				t.Errorf("%s of %s: %v", p.Name, query.Name, properties[p.Name])
			}
		}
	}
}

func TestToolResultsAndErrors(t *testing.T) {
	session, git := connectClient(t, gittest.Files{"a.c": "static int hit;\n", "b.c": "static int hit;\n"})
	git.WriteFiles(gittest.Files{"a.c": "int uncommitted;\n"})
	for _, c := range []struct {
		tool, arguments, expected string
		isError                   bool
	}{
		{tool: "refs", arguments: `{"symbol": ["hit"], "path": ["b.c"], "ignore-case": false}`,
			expected: "^./\n  b.c\n +1 +static"},
		{tool: "log", arguments: `{"symbol": "hit", "max-count": 1, "json": true, "rev": null}`, expected: `"added":2`},
		{tool: "blame", arguments: `{"lines": ["a.c:1"]}`, expected: "Tester"},
		{tool: "refs", arguments: `{"symbol": ["hti"]}`, expected: "No results.\n.*did you mean hit"},
		{tool: "diff", arguments: `{"symbol": ["uncommitted"], "from": "HEAD"}`, expected: "No results"},
		{tool: "refs", arguments: `{"symbol": ["hit"], "offset": 99}`, expected: "has only"},
		{tool: "trace", arguments: `{"symbol": "hit"}`, expected: "(?s)a.c:1.*b.c:1.*ambiguous.*Select", isError: true},
		{tool: "refs", arguments: `{"symbol": ["hit"], "rev": "v9"}`, expected: "unknown revision", isError: true},
		{tool: "refs", arguments: `{"symbols": ["hit"]}`, expected: "unknown parameter", isError: true},
		{tool: "refs", arguments: `{"symbol": ["hit"], "worktree": true}`, expected: "command line", isError: true},
		{tool: "refs", arguments: `{"symbol": [{}]}`, expected: "must be a string, number or boolean", isError: true},
		{tool: "refs", arguments: `{"symbol": ["hit"], "offset": -1}`, expected: "non-negative integer", isError: true},
	} {
		texts, isError := callTool(t, session, c.tool, c.arguments)
		if got := strings.Join(texts, ""); isError != c.isError || !regexp.MustCompile(c.expected).MatchString(got) {
			t.Errorf("%s %s: error %v, and %q is not in:\n%s", c.tool, c.arguments, isError, c.expected, got)
		}
	}
}

func TestTruncatedResultResumesAtOffset(t *testing.T) {
	const lineCount = 3000
	session, _ := connectClient(t, gittest.Files{"a.unknown": strings.Repeat("hit\n", lineCount)})
	var got, expected strings.Builder
	for n := range lineCount {
		fmt.Fprintf(&expected, "a.unknown:%d:1:hit\n", n+1)
	}
	callCount := 0
	for offset := "0"; offset != ""; callCount++ {
		texts, _ := callTool(t, session, "refs", `{"symbol": ["hit"], "format": "grep", "offset": `+offset+`}`)
		if len(texts[0]) > maxPageBytes {
			t.Fatalf("a result has %d bytes", len(texts[0]))
		}
		got.WriteString(texts[0])
		offset = ""
		if len(texts) > 1 {
			offset = regexp.MustCompile(`truncated at 16 KiB.* offset (\d+)`).FindStringSubmatch(texts[1])[1]
		}
	}
	if got.String() != expected.String() || callCount < 3 {
		t.Errorf("%d calls returned %d bytes, expected %d", callCount, got.Len(), expected.Len())
	}
}
