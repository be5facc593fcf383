package mcp

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/cmd/internal/render"
)

// commandLineSyntax matches a long flag, a short flag, a range of placeholders, or an upper-case word.
var commandLineSyntax = regexp.MustCompile(`--[a-z-]*|\B-[a-zA-Z]\b|\bA\.\.+B\b|\bA\^!|\b(?:N|[A-Z]{2,})\b`)

func findCommandLineSyntax(text string) []string {
	return slices.DeleteFunc(commandLineSyntax.FindAllString(text, -1), func(match string) bool {
		return slices.Contains([]string{"API", "HEAD", "JSON", "SZZ"}, match)
	})
}

func TestFindCommandLineSyntax(t *testing.T) {
	actual := findCommandLineSyntax("A built-in API at HEAD: --of REV, `N` as in git -L, A...B or A^!")
	if diff := cmp.Diff([]string{"--of", "REV", "N", "-L", "A...B", "A^!"}, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestDescriptionsHaveNoCommandLineSyntax(t *testing.T) {
	descriptions := map[string]string{"instructions": instructions}
	for _, query := range ops.All {
		if query.Only == ops.CommandLine {
			continue
		}
		tool := buildTool(query)
		descriptions[tool.Name] = tool.Description
		for name, property := range tool.InputSchema.(schema)["properties"].(schema) {
			descriptions[tool.Name+"."+name], _ = property.(schema)["description"].(string)
		}
	}
	for name, description := range descriptions {
		if matches := findCommandLineSyntax(description); len(matches) > 0 || description == "" {
			t.Errorf("the description of %s is empty or has the command-line syntax %q: %q", name, matches, description)
		}
	}
}

func TestCulpritDescriptionHasEvidenceLegend(t *testing.T) {
	description := buildTool(ops.FindQuery("culprit", ops.Remote)).Description
	if legend := render.FormatEvidenceLegend(render.EvidenceCodes); !strings.Contains(description, legend) {
		t.Errorf("%q does not contain %q", description, legend)
	}
}
