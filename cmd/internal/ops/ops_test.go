package ops

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestQueryDeclarationsAreValid(t *testing.T) {
	for _, q := range All {
		if q.Summary == "" || q.Help == "" || q.Example == "" || q.Run == nil {
			t.Errorf("%s has no Summary, Help, Example or Run", q.Name)
		}
		var names []string
		for _, p := range q.params {
			for _, problem := range validateParam(q, p) {
				t.Errorf("%s of %s %s", p.Name, q.Name, problem)
			}
			for _, name := range append([]string{p.Name}, p.Aliases...) {
				if slices.Contains(names, name) {
					t.Errorf("%s has two parameters named %s", q.Name, name)
				}
				names = append(names, name)
			}
		}
	}
}

func validateParam(q *Query, p *Param) []string {
	var problems []string
	if p.Help == "" || p.Type == "" {
		problems = append(problems, "has no Help or Type")
	}
	needsNoun := p.Required || len(p.Choices) > 0 || p.Placement == Argument
	if needsNoun && p.Noun == "" {
		problems = append(problems, "has no Noun")
	}
	if _, err := p.parseValues(p.Default); p.Default != "" && err != nil {
		problems = append(problems, "has an invalid Default")
	}
	for _, other := range append([]*Param{p.Needs, p.IgnoredWith}, p.Excludes...) {
		if other != nil && !slices.Contains(q.params, other) {
			problems = append(problems, "has a constraint on "+other.Name+", which the query does not declare")
		}
	}
	return problems
}

func parseRoute(t *testing.T, route string) (*Values, error) {
	t.Helper()
	name, rawQuery, _ := strings.Cut(route, "?")
	params, err := url.ParseQuery(rawQuery)
	if err != nil {
		t.Fatal(err)
	}
	return FindQuery(name, Remote).ParseRemote(params)
}

func TestParseRemoteNamesInvalidParameter(t *testing.T) {
	for route, expected := range map[string]string{
		"refs?symbol=a&paths=a.c":             `unknown parameter "paths": refs accepts symbol, path,`,
		"search?q=a&ignore-case":              `unknown parameter "ignore-case"`,
		"status?rev=v1":                       `unknown parameter "rev"`,
		"refs?rev=v1":                         "requires the parameter symbol",
		"refs?symbol=a&all-roles=maybe":       `all-roles: expected true or false, got "maybe"`,
		"refs?symbol=a&at=someday":            `at: invalid date "someday"`,
		"refs?symbol=a&format=svg":            `format: unknown format "svg"`,
		"log?symbol=a&max-count=0":            `max-count: expected an integer of at least 1, got "0"`,
		"log?symbol=a&n=two":                  `n: expected an integer of at least 0, got "two"`,
		"log?symbol=a&n=1&max-count=2":        "n cannot be combined with max-count",
		"log?symbol=a&stat&patch":             "patch has no effect with stat",
		"log?symbol=a&rev=v1&to=v2":           `to accepts one value, got "v2", and "v1" from rev`,
		"trace?symbol=a&symbol=b":             "symbol accepts one value",
		"diff?symbol=a&from=v1&only=odd":      `only: unknown kind of change "odd"`,
		"compare?only=added&unreferenced":     "only cannot be combined with unreferenced",
		"compare?from=v1&tags=v*":             "tags cannot be combined with from",
		"compare?merge-base":                  "merge-base requires from",
		"releases?symbol=a&every=day&tags=v*": "every cannot be combined with tags",
		"refs?file=list.txt":                  "file is available only on the command line",
		"diff?symbol=a&cached":                "cached is available only on the command line",
		"compare?staged=true":                 "staged is available only on the command line",
	} {
		_, err := parseRoute(t, route)
		if _, isUsageError := errors.AsType[*UsageError](err); !isUsageError ||
			!strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", route, err, expected)
		}
	}
}

func TestParseRemoteAcceptsFormValues(t *testing.T) {
	v, err := parseRoute(t, "log?symbol=a&symbol=b&rev=+v1&to=&since=&only=added,+removed,&only=moved"+
		"&strict&stat=0&patch=on")
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Concat(v.GetList(Symbols), v.ListRevisions(), v.GetList(onlyKinds))
	if expected := []string{"a", "b", "v1", "added", "removed", "moved"}; !slices.Equal(got, expected) {
		t.Errorf("got %q", got)
	}
	if !v.GetBool(strict) || !v.GetBool(withChanges) || v.GetBool(stat) || v.Has(since) {
		t.Errorf("got %v", v.given)
	}
}

func TestValueOverridesDefault(t *testing.T) {
	v := verifyQuery.NewValues(CommandLine)
	if got := v.GetInt(samples); got != 5 {
		t.Errorf("the default is %d", got)
	}
	if err := errors.Join(v.Add(samples, "7"), v.Add(samples, "0")); err != nil || v.GetInt(samples) != 0 {
		t.Errorf("the last value is %d, %v", v.GetInt(samples), err)
	}
}
