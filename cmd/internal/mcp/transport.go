package mcp

// The SDK's stdio transport ends the session at the first line that is not a valid message. JSON-RPC specifies an error
// response instead, so such lines are handled here, and never reach the SDK.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Serve runs server on messages of one line each, until input ends.
func Serve(ctx context.Context, server *mcp.Server, input io.Reader, output io.Writer) error {
	validLines, pipe := io.Pipe()
	filter := &lineFilter{valid: pipe, output: &lockedWriter{writer: output}}
	go func() { pipe.CloseWithError(filter.forwardLines(input)) }()
	return server.Run(ctx, &mcp.IOTransport{Reader: validLines, Writer: filter.output, MaxLineLength: -1})
}

// lockedWriter serializes the SDK's messages and the filter's error responses.
type lockedWriter struct {
	mu     sync.Mutex
	writer io.Writer
}

func (w *lockedWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writer.Write(line)
}

// Close leaves the writer open.
func (*lockedWriter) Close() error { return nil }

// batchVersions are the protocol versions that allow JSON-RPC batches.
var batchVersions = []string{"2024-11-05", "2025-03-26"}

// lineFilter writes each valid line to valid, and an error response for any other to output.
type lineFilter struct {
	valid  io.Writer
	output *lockedWriter
	// protocolVersion is the one in the client's initialize request.
	protocolVersion string
}

// forwardLines returns io.EOF at the end of input.
func (f *lineFilter) forwardLines(input io.Reader) error {
	reader := bufio.NewReader(input)
	for {
		line, readErr := reader.ReadBytes('\n')
		if line = bytes.TrimSpace(line); len(line) > 0 {
			if err := f.forwardLine(line); err != nil {
				return err
			}
		}
		if readErr != nil {
			return readErr
		}
	}
}

func (f *lineFilter) forwardLine(line []byte) error {
	var value any
	if err := json.Unmarshal(line, &value); err != nil {
		return f.writeError(nil, jsonrpc.CodeParseError, err)
	}
	object, _ := value.(map[string]any)
	if err := f.validateLine(line); err != nil {
		return f.writeError(object["id"], jsonrpc.CodeInvalidRequest, err)
	}
	if params, _ := object["params"].(map[string]any); object["method"] == "initialize" && f.protocolVersion == "" {
		f.protocolVersion, _ = params["protocolVersion"].(string)
	}
	_, err := f.valid.Write(append(line, '\n'))
	return err
}

// validateLine checks that line, which is valid JSON, is a message or a batch.
func (f *lineFilter) validateLine(line []byte) error {
	messages := []json.RawMessage{line}
	if line[0] == '[' {
		if !slices.Contains(batchVersions, f.protocolVersion) {
			return fmt.Errorf("batches are allowed only in the protocol versions %q", batchVersions)
		}
		messages = nil
		if err := json.Unmarshal(line, &messages); err != nil || len(messages) == 0 {
			return errors.Join(err, errors.New("a batch must contain a message"))
		}
	}
	isUsed := map[jsonrpc.ID]bool{}
	for _, raw := range messages {
		message, err := jsonrpc.DecodeMessage(raw)
		if err != nil {
			return err
		}
		if request, isRequest := message.(*jsonrpc.Request); isRequest && request.IsCall() {
			if isUsed[request.ID] {
				return fmt.Errorf("the batch has the id %v twice", request.ID.Raw())
			}
			isUsed[request.ID] = true
		}
	}
	return nil
}

// writeError responds to the request id. An id that is neither a string nor a number becomes null.
func (f *lineFilter) writeError(id any, code int64, cause error) error {
	switch id.(type) {
	case string, float64:
	default:
		id = nil
	}
	response := map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: cause.Error()}}
	return json.NewEncoder(f.output).Encode(response)
}
