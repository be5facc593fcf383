package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/symhist/symhist/cmd/internal/ops"
)

// offsetName is the only parameter that a tool has in addition to those of its query.
const offsetName = "offset"

type schema = map[string]any

func buildTool(query *ops.Query) *mcp.Tool {
	properties := schema{offsetName: schema{
		"type": "integer", "minimum": 0,
		"description": "the number of lines to skip, to get the next page of a truncated result",
	}}
	input := schema{"type": "object", "properties": properties, "additionalProperties": false}
	required, dependentRequired := []string{}, map[string][]string{}
	params := query.ListParams(ops.Remote)
	for _, p := range params {
		properties[p.Name] = buildParamSchema(p)
		if p.Needs != nil {
			dependentRequired[p.Name] = []string{p.Needs.Name}
		}
		replacement := slices.IndexFunc(params, func(other *ops.Param) bool { return other.Replaces == p })
		switch {
		case !query.Requires(p, ops.Remote):
		case replacement < 0:
			required = append(required, p.Name)
		default: // several model APIs reject anyOf at the top level of a tool's schema
			input["if"] = schema{"required": []string{params[replacement].Name}}
			input["else"] = schema{"required": []string{p.Name}}
		}
	}
	input["required"] = required
	if len(dependentRequired) > 0 {
		input["dependentRequired"] = dependentRequired
	}
	const descriptionFormat = "%s. %s\nResults are paginated at %d KiB."
	return &mcp.Tool{
		Name:         query.Name,
		Title:        query.Summary,
		Description:  fmt.Sprintf(descriptionFormat, query.Summary, strings.TrimSpace(query.Advice), maxPageBytes>>10),
		InputSchema:  input,
		OutputSchema: outputSchema,
		Annotations:  &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}
}

func buildParamSchema(p *ops.Param) schema {
	value := schema{"type": "string"}
	switch p.Type {
	case ops.Switch:
		value = schema{"type": "boolean"}
	case ops.Number:
		value = schema{"type": "integer", "minimum": p.Min}
	}
	if len(p.Choices) > 0 {
		value["enum"] = p.Choices
	}
	if p.Repeats {
		value = schema{"type": "array", "items": value}
	}
	if p.Repeats && p.Required {
		value["minItems"] = 1
	}
	description := cmp.Or(p.RemoteHelp, p.Help)
	if p.Type == ops.Date {
		description += `, such as 2024-05-17 or "3 weeks ago"`
	}
	if p.Default != "" {
		description += "; " + p.Default + " by default"
	}
	value["description"] = description
	return value
}

// parseArguments converts a call's arguments to URL-style values. A scalar is accepted where a list is expected.
func parseArguments(raw json.RawMessage) (named map[string][]string, offset int, err error) {
	var arguments map[string]any
	if len(raw) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		if err := decoder.Decode(&arguments); err != nil {
			return nil, 0, fmt.Errorf("the arguments must be an object: %w", err)
		}
	}
	named = map[string][]string{}
	for name, argument := range arguments {
		list, isList := argument.([]any)
		if !isList {
			list = []any{argument}
		}
		for _, value := range list {
			switch value.(type) {
			case string, bool, json.Number:
				named[name] = append(named[name], fmt.Sprint(value))
			case nil: // some clients send null for an omitted argument
			default:
				return nil, 0, fmt.Errorf("%s must be a string, number or boolean, or an array of those", name)
			}
		}
	}
	for _, text := range named[offsetName] {
		offset, err = strconv.Atoi(text)
		if err != nil || offset < 0 {
			return nil, 0, fmt.Errorf("%s must be a non-negative integer, got %q", offsetName, text)
		}
	}
	delete(named, offsetName)
	return named, offset, nil
}
