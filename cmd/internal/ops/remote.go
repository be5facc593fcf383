package ops

import (
	"maps"
	"slices"
	"strings"
)

// ParseRemote parses and validates named parameters, as in a URL. A parameter that would have no effect on the result
// is an error that names it.
func (q *Query) ParseRemote(named map[string][]string) (*Values, error) {
	v := q.NewValues(Remote)
	previousValues := map[*Param]string{}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		p := q.findParam(name)
		if p == nil {
			return nil, newUsageError("unknown parameter %q: %s accepts %s", name, q.Name, q.formatRemoteNames())
		}
		for _, text := range named[name] {
			if p.Type == Revision {
				text = strings.TrimSpace(text)
			}
			if text == "" && p.treatsEmptyAsUnset() {
				continue
			}
			if previous, isRepeated := previousValues[p]; isRepeated && !p.Repeats && previous != text {
				const format = "%s accepts one value, got %q, and %q from %s"
				return nil, newUsageError(format, name, text, previous, v.formatName(p))
			}
			previousValues[p] = text
			v.aliases[p] = name
			if err := v.Add(p, text); err != nil {
				return nil, err
			}
		}
	}
	if err := v.Validate(nil); err != nil {
		return nil, err
	}
	return v, nil
}

// treatsEmptyAsUnset reports whether an empty value means "not given", as for a blank form field. An empty switch is
// true. An empty symbol, path or glob is an error, so that it never matches everything.
func (p *Param) treatsEmptyAsUnset() bool {
	isPattern := p.Type == Text && p.Repeats
	return p.Type != Switch && !isPattern
}

// findParam also finds command-line-only parameters, so that the error can explain why they are rejected.
func (q *Query) findParam(name string) *Param {
	for _, p := range q.params {
		if p.Name == name || slices.Contains(p.Aliases, name) {
			return p
		}
	}
	return nil
}

func (q *Query) formatRemoteNames() string {
	var names []string
	for _, p := range q.ListParams(Remote) {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}
