package ops

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/symhist/symhist/history"
)

// Type is the type of a parameter's values.
type Type string

// The types.
const (
	Switch   Type = "switch" // boolean
	Number   Type = "number"
	Text     Type = "text"
	Date     Type = "date"
	Revision Type = "revision" // or a range
)

// Placement is a parameter's syntactic position on the command line. Other front ends use only its name.
type Placement int

// The placements.
const (
	Flag        Placement = iota
	Argument              // before any "--"
	AfterDashes           // all that follows "--"
)

// Param is a parameter of one or more queries.
type Param struct {
	// Name is the long flag, and the URL parameter name.
	Name string
	// Short is the one-letter flag, if any.
	Short string
	// Aliases are alternative names, accepted only by Remote.
	Aliases   []string
	Placement Placement
	// Only, if nonzero, restricts the parameter to one front end.
	Only FrontEnd
	// Help is the help text. A word in backquotes is the placeholder for the value.
	Help string
	// RemoteHelp, if set, replaces Help for Remote. It is required if Help has a placeholder or names a flag.
	RemoteHelp string
	// Noun names a value in error messages. It must be set if Required or Choices is.
	Noun string

	Type Type
	// Default is the value used if none is given, in unparsed form.
	Default  string
	Required bool
	Repeats  bool
	// NonEmpty rejects an empty Text, as from an unset shell variable, which the library would treat as absent.
	NonEmpty bool
	// Choices, if not empty, are the allowed values. If Repeats is set, they may also be comma-separated.
	Choices []string
	// Min is the minimum of a Number.
	Min int

	// Replaces is a positional argument that is omitted if this flag is given.
	Replaces *Param
	// Needs is a parameter that must be given together with this one.
	Needs *Param
	// Excludes are the parameters that are mutually exclusive with this one.
	Excludes []*Param
	// IgnoredWith is a parameter that disables this one. Remote rejects the combination. The command line only prints a
	// notice, since scripts may pass both.
	IgnoredWith *Param
}

// FormatHelp returns Help, followed by the Choices.
func (p *Param) FormatHelp() string {
	if len(p.Choices) == 0 {
		return p.Help
	}
	return p.Help + ": " + strings.Join(p.Choices, ", ")
}

// value is one parsed value of a parameter. Which fields are set depends on its Type.
type value struct {
	text   string
	isOn   bool
	number int
	// A date such as "2024-05" covers the seconds from start to end, inclusive.
	start, end time.Time
}

// parseValues returns the values in text. Its error does not name the parameter.
func (p *Param) parseValues(text string) ([]value, error) {
	if len(p.Choices) > 0 {
		return p.parseChoices(text)
	}
	v := value{text: text}
	var err error
	switch p.Type {
	case Switch:
		v.isOn, err = parseSwitch(text)
	case Number:
		v.number, err = parseNumber(text, p.Min)
	case Date:
		v.start, v.end, err = history.ParseDate(text)
	case Revision:
		err = validateRevision(text)
	case Text:
		if text == "" && p.NonEmpty {
			err = errors.New("the value is empty")
		}
	}
	return []value{v}, err
}

func (p *Param) parseChoices(text string) ([]value, error) {
	words := []string{text}
	if p.Repeats {
		words = strings.Split(text, ",")
	}
	var chosen []value
	for _, word := range words {
		word = strings.TrimSpace(word)
		if word == "" {
			continue
		}
		if !slices.Contains(p.Choices, word) {
			return nil, fmt.Errorf("unknown %s %q: choose from %s", p.Noun, word, strings.Join(p.Choices, ", "))
		}
		chosen = append(chosen, value{text: word})
	}
	return chosen, nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "", "on", "yes": // a bare name in a URL, and the value of a checkbox
		return true, nil
	case "off", "no":
		return false, nil
	}
	isOn, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("expected true or false, got %q", text)
	}
	return isOn, nil
}

func parseNumber(text string, minimum int) (int, error) {
	number, err := strconv.Atoi(text)
	if err != nil || number < minimum {
		return 0, fmt.Errorf("expected an integer of at least %d, got %q", minimum, text)
	}
	return number, nil
}

// validateRevision rejects a text that the library would resolve to HEAD, but that is almost certainly a mistake.
func validateRevision(text string) error {
	switch text {
	case "": // an unset variable in a script
		return fmt.Errorf(`%w "": the name is empty`, history.ErrUnknownRevision)
	case "..": // as a range it is HEAD..HEAD, which is always empty
		return errors.New(".. is a path, not a range: put paths after --")
	}
	return nil
}

// makeChoices converts values of a string type to a parameter's Choices.
func makeChoices[T ~string](values ...T) []string { return convertStrings[string](values) }

func convertStrings[To, From ~string](values []From) []To {
	var converted []To
	for _, v := range values {
		converted = append(converted, To(v))
	}
	return converted
}
