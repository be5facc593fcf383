//go:build cgo

package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/testdata/gittest"
)

// convertJSON converts value to T by a JSON round trip.
func convertJSON[T any](t *testing.T, value any) (converted T) {
	t.Helper()
	text, err := json.Marshal(value)
	if err := errors.Join(err, json.Unmarshal(text, &converted)); err != nil {
		t.Fatal(err)
	}
	return converted
}

func validateSchema(t *testing.T, schemaValue, value any) error {
	t.Helper()
	resolved, err := convertJSON[*jsonschema.Schema](t, schemaValue).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(value)
}

func TestInputSchemaMatchesRequiredParameters(t *testing.T) {
	session, _ := connectClient(t, gittest.Files{"a.c": "int a;\n"})
	samples := schema{
		"symbol": "a", "from": "HEAD", "q": "a", "lines": "a.c:1", "fix": "HEAD", "tags": "*", "merge-base": true,
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		properties := tool.InputSchema.(schema)["properties"].(schema)
		candidates := []schema{{}}
		for name, value := range samples {
			if property, _ := properties[name].(schema); property["type"] == "array" {
				candidates = append(candidates, schema{name: []any{value}})
			} else if _, isSwitch := value.(bool); property != nil && isSwitch == (property["type"] == "boolean") {
				candidates = append(candidates, schema{name: value})
			}
		}
		for _, arguments := range candidates {
			texts, _ := callTool(t, session, tool.Name, string(convertJSON[json.RawMessage](t, arguments)))
			isMissing := strings.Contains(strings.Join(texts, ""), " requires ")
			if err := validateSchema(t, tool.InputSchema, arguments); (err != nil) != isMissing {
				t.Errorf("%s %v: the schema gives %v, and the tool %q", tool.Name, arguments, err, texts)
			}
		}
	}
}

func TestRangeInRevSuggestsFromParameter(t *testing.T) {
	session, _ := connectClient(t, gittest.Files{"a.c": "int a;\n"})
	texts, isError := callTool(t, session, "compare", `{"rev": "HEAD..HEAD"}`)
	if !isError || !strings.Contains(texts[0], "pass a range in from") {
		t.Errorf("got %q", texts)
	}
}

func TestStructuredContentPagesThroughAllRecords(t *testing.T) {
	const total = 3000
	session, _ := connectClient(t, gittest.Files{"a.unknown": strings.Repeat("hit\n", total)})
	var lines, expected []int
	for arguments := (schema{}); arguments != nil; {
		arguments["symbol"] = []string{"hit"}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "refs", Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		page := convertJSON[structuredResult](t, result.StructuredContent)
		if err := validateSchema(t, outputSchema, result.StructuredContent); err != nil || page.Total != total {
			t.Fatalf("got the total %d, %v", page.Total, err)
		}
		if message := result.Content[len(result.Content)-1].(*mcp.TextContent).Text; page.Next != nil &&
			!strings.Contains(message, fmt.Sprint("it has ", total, " records")) {
			t.Fatalf("the text has no total: %s", message)
		}
		for _, record := range page.Records {
			lines = append(lines, convertJSON[struct{ Line int }](t, record).Line)
		}
		arguments = page.Next
	}
	for index := range total {
		expected = append(expected, index+1)
	}
	if difference := cmp.Diff(expected, lines); difference != "" {
		t.Errorf("lines (-expected +actual):\n%s", difference)
	}
}

func TestTotalIsLowerBoundAfterTimeout(t *testing.T) {
	repo, _ := openRepository(t, gittest.Files{"a.unknown": strings.Repeat("hit\n", 200_000)})
	var result result
	refs := tool{query: ops.FindQuery("refs", ops.Remote), repo: repo}
	toolResult := result.buildToolResult(refs.runQuery(t.Context(), json.RawMessage(`{"symbol": "hit", "json": true}`),
		&result))
	structured := convertJSON[structuredResult](t, toolResult.StructuredContent)
	if toolResult.IsError || !structured.TotalIsLowerBound || structured.Next == nil {
		t.Fatalf("got the total %d, and the next page %v", structured.Total, structured.Next)
	}
	if message := toolResult.Content[1].(*mcp.TextContent).Text; !strings.Contains(message, "at least") {
		t.Errorf("got %q", message)
	}
}

func TestServerSurvivesMalformedLines(t *testing.T) {
	repo, _ := openRepository(t, nil)
	input, client := io.Pipe()
	responses, output := io.Pipe()
	done := make(chan error)
	go func() { done <- Serve(t.Context(), NewServer(repo, "test"), input, output) }()
	type response struct {
		ID    any
		Error struct{ Code int }
	}
	const ping = `{"jsonrpc": "2.0", "id": 2, "method": "ping"}`
	decoder := json.NewDecoder(responses)
	for _, test := range []struct {
		line string
		id   any
		code int
	}{
		{"not json", nil, -32700},
		{`{"jsonrpc": "2.0", "id": 1, "method":`, nil, -32700},
		{`{} {}`, nil, -32700},
		{`42`, nil, -32600},
		{`{"id": "a", "method": "ping"}`, "a", -32600},
		{`{"jsonrpc": "2.0", "id": [], "method": "ping"}`, nil, -32600},
		{`[` + ping + `]`, nil, -32600},
		{`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-03-26"}}`, 1.0, 0},
		{`[]`, nil, -32600},
		{`[1]`, nil, -32600},
		{`[` + ping + `,` + ping + `]`, nil, -32600},
		{"\n" + ping + " \r", 2.0, 0},
	} {
		var actual response
		_, err := fmt.Fprintln(client, test.line)
		if err := errors.Join(err, decoder.Decode(&actual)); err != nil {
			t.Fatal(err)
		}
		if actual.ID != test.id || actual.Error.Code != test.code {
			t.Errorf("%q: got %+v, expected the id %v and the code %d", test.line, actual, test.id, test.code)
		}
	}
	var batch []response
	_, err := fmt.Fprintln(client, "["+ping+"]")
	if err := errors.Join(err, decoder.Decode(&batch)); err != nil || len(batch) != 1 {
		t.Errorf("a valid batch: got %v, %v", batch, err)
	}
	if err := errors.Join(client.Close(), <-done); err != nil {
		t.Error(err)
	}
}
