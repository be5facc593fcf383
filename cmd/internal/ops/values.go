package ops

import (
	"fmt"
	"slices"
	"time"
)

// UsageError reports invalid query parameters.
type UsageError struct{ Cause error }

func (e *UsageError) Error() string { return e.Cause.Error() }

// Unwrap returns the cause.
func (e *UsageError) Unwrap() error { return e.Cause }

func newUsageError(format string, args ...any) error {
	return &UsageError{Cause: fmt.Errorf(format, args...)}
}

// Values contains the values given for a query's parameters.
type Values struct {
	query    *Query
	frontEnd FrontEnd
	given    map[*Param][]value
	// aliases records the name under which each parameter was given, for error messages.
	aliases map[*Param]string
}

// NewValues returns empty Values. Call Add for each value, and then Validate.
func (q *Query) NewValues(frontEnd FrontEnd) *Values {
	return &Values{query: q, frontEnd: frontEnd, given: map[*Param][]value{}, aliases: map[*Param]string{}}
}

// Add parses text as a value of p. Unless p.Repeats is set, it replaces any previous value.
func (v *Values) Add(p *Param, text string) error {
	if !p.Only.allows(v.frontEnd) {
		return newUsageError("%s is available only on the command line", v.formatName(p))
	}
	parsed, err := p.parseValues(text)
	if err != nil && v.frontEnd == CommandLine && p.Placement != Flag {
		return newUsageError("%w", err) // a positional argument has no name for the prefix
	}
	if err != nil {
		return newUsageError("%s: %w", v.formatName(p), err)
	}
	if !p.Repeats {
		v.given[p] = nil
	}
	v.given[p] = append(v.given[p], parsed...)
	return nil
}

// Validate checks the constraints between parameters. It calls notice for a parameter that has no effect.
func (v *Values) Validate(notice func(string)) error {
	for _, p := range v.query.ListParams(v.frontEnd) {
		if v.query.Requires(p, v.frontEnd) && !v.Has(p) && !v.isReplaced(p) {
			return v.newMissingError(p)
		}
		if !v.Has(p) {
			continue
		}
		if p.Needs != nil && !v.Has(p.Needs) {
			return newUsageError("%s requires %s", v.formatName(p), v.formatName(p.Needs))
		}
		if n := slices.IndexFunc(p.Excludes, v.Has); n >= 0 {
			return newUsageError("%s cannot be combined with %s", v.formatName(p), v.formatName(p.Excludes[n]))
		}
		if p.IgnoredWith != nil && v.Has(p.IgnoredWith) {
			message := fmt.Sprintf("%s has no effect with %s", v.formatName(p), v.formatName(p.IgnoredWith))
			if v.frontEnd == Remote {
				return newUsageError("%s", message)
			}
			notice(message)
		}
	}
	return nil
}

func (v *Values) newMissingError(p *Param) error {
	if v.frontEnd == CommandLine {
		return newUsageError("missing %s; usage: symhist %s %s", p.Noun, v.query.Name, v.query.Usage)
	}
	return newUsageError("missing %s: %s requires the parameter %s", p.Noun, v.query.Name, p.Name)
}

// formatName returns the name of p for use in messages.
func (v *Values) formatName(p *Param) string {
	switch {
	case v.aliases[p] != "":
		return v.aliases[p]
	case v.frontEnd == Remote:
		return p.Name
	case p.Placement == Flag:
		return "--" + p.Name
	}
	return "a " + p.Noun
}

// Has reports whether p was given. A switch set to false counts as not given.
func (v *Values) Has(p *Param) bool {
	given := v.given[p]
	return len(given) > 0 && (p.Type != Switch || given[0].isOn)
}

// isReplaced reports whether a flag that replaces argument was given.
func (v *Values) isReplaced(argument *Param) bool {
	return slices.ContainsFunc(v.query.params, func(p *Param) bool { return p.Replaces == argument && v.Has(p) })
}

// ListRevisions returns the values of all Revision parameters.
func (v *Values) ListRevisions() []string {
	var revisions []string
	for _, p := range v.query.params {
		if p.Type == Revision {
			revisions = append(revisions, v.GetList(p)...)
		}
	}
	return revisions
}

// getValues returns the values of p, or else its default. It panics if the query does not declare p with one of types,
// which is a programming error that the query's tests detect.
func (v *Values) getValues(p *Param, types ...Type) []value {
	if !slices.Contains(v.query.params, p) || !slices.Contains(types, p.Type) {
		panic(fmt.Sprintf("%s declares no %s named %s", v.query.Name, types[0], p.Name))
	}
	if len(v.given[p]) > 0 || p.Default == "" {
		return v.given[p]
	}
	defaults, err := p.parseValues(p.Default)
	if err != nil {
		panic(fmt.Sprintf("the default of %s: %v", p.Name, err))
	}
	return defaults
}

func (v *Values) getFirstValue(p *Param, types ...Type) value {
	if values := v.getValues(p, types...); len(values) > 0 {
		return values[0]
	}
	return value{}
}

// GetBool returns the value of the Switch p.
func (v *Values) GetBool(p *Param) bool { return v.getFirstValue(p, Switch).isOn }

// GetInt returns the value of the Number p.
func (v *Values) GetInt(p *Param) int { return v.getFirstValue(p, Number).number }

// GetText returns the value of the Text or Revision p.
func (v *Values) GetText(p *Param) string { return v.getFirstValue(p, Text, Revision).text }

// GetList returns all values of the repeatable Text or Revision p.
func (v *Values) GetList(p *Param) []string {
	var texts []string
	for _, entry := range v.getValues(p, Text, Revision) {
		texts = append(texts, entry.text)
	}
	return texts
}

// GetStartTime returns the first second that the Date p covers.
func (v *Values) GetStartTime(p *Param) time.Time { return v.getFirstValue(p, Date).start }

// GetEndTime returns the last second that the Date p covers.
func (v *Values) GetEndTime(p *Param) time.Time { return v.getFirstValue(p, Date).end }
