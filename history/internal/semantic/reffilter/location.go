package reffilter

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/symhist/symhist/history/internal/filecache"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/querylang"
	"github.com/symhist/symhist/history/internal/semantic/resolve"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Location is a line of a file or, if Column is not 0, one byte of that line.
type Location struct {
	Path         string
	Line, Column int
}

var locationSyntax = regexp.MustCompile(`(?s)^(.+?):([1-9]\d{0,8})(?::([1-9]\d{0,8}))?:?$`)

// ParseLocation parses PATH:LINE or PATH:LINE:COLUMN.
func ParseLocation(text string) (Location, error) {
	parts := locationSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Location{},
			fmt.Errorf("%w %q: expected PATH:LINE or PATH:LINE:COLUMN, counting from 1", querylang.ErrPattern, text)
	}
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3])
	return Location{Path: parts[1], Line: line, Column: column}, nil
}

func (p Location) String() string {
	if p.Column == 0 {
		return fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.Path, p.Line, p.Column)
}

func getLocation(o *occurrences.Occurrence) Location {
	return Location{Path: o.File.Version.Path, Line: o.Line, Column: o.Column()}
}

func getResolverLocation(o *occurrences.Occurrence) resolve.Location {
	return resolve.Location{Path: o.File.Version.Path, Offset: o.Start}
}

// LocationError reports that a location does not identify exactly one target.
type LocationError struct{ message string }

func (e *LocationError) Error() string { return e.message }

func newLocationError(format string, args ...any) error {
	return &LocationError{message: fmt.Sprintf(format, args...)}
}

// referent is the target that the word at a location resolves to.
type referent struct {
	// word is the word at the location.
	word           string
	target         resolve.Target
	definitions    []resolve.Definition
	definitionLine int
}

func (q *Query) resolveReferent(loc Location) (*referent, error) {
	o, err := q.findOccurrence(loc)
	if err != nil {
		return nil, err
	}
	resolver := q.Origin.Resolver
	resolution := resolver.Resolve(getResolverLocation(o))
	if err := q.Origin.Err(); err != nil {
		return nil, err
	}
	if !resolution.IsResolved {
		return nil, q.newUnresolvedError(o)
	}
	found := &referent{word: o.Word, target: resolution.Targets[0],
		definitions: resolver.ListDefinitions(resolution.Targets[0])}
	if o.Label().Role == summary.Defines {
		found.definitionLine = o.Line
	}
	return found, q.Origin.Err()
}

// findOccurrence returns the occurrence at loc, regardless of the query's paths and filter.
func (q *Query) findOccurrence(loc Location) (*occurrences.Occurrence, error) {
	version, err := q.Origin.Files.FindVersion(loc.Path)
	if errors.Is(err, filecache.ErrUnavailable) {
		return nil, newLocationError("%s: no such file in the queried revision", loc)
	}
	if err != nil {
		return nil, err
	}
	text, err := q.Origin.Files.ReadFile(loc.Path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", loc, err)
	}
	file := occurrences.NewFile(q.Finder.Cache, version, text, q.requested.Find(text), false)
	var all, matching []*occurrences.Occurrence
	for n := range file.Occurrences {
		o := &file.Occurrences[n]
		all = append(all, o)
		isOnWord := o.Column() <= loc.Column && loc.Column < o.Column()+o.End-o.Start
		if o.Line == loc.Line && (loc.Column == 0 || isOnWord) {
			matching = append(matching, o)
		}
	}
	if len(matching) == 0 {
		return nil, q.newNotFoundError(loc, all)
	}
	return q.chooseOccurrence(loc, matching)
}

// chooseOccurrence returns the first of candidates if all resolve to one target, or else their only definition.
func (q *Query) chooseOccurrence(loc Location, candidates []*occurrences.Occurrence) (*occurrences.Occurrence, error) {
	getTargetKey := func(o *occurrences.Occurrence) string {
		if resolution := q.Origin.Resolver.Resolve(getResolverLocation(o)); resolution.IsResolved {
			return resolution.Targets[0].Key
		}
		return ""
	}
	hasOtherTarget := func(o *occurrences.Occurrence) bool { return getTargetKey(o) != getTargetKey(candidates[0]) }
	if !slices.ContainsFunc(candidates[1:], hasOtherTarget) {
		return candidates[0], nil
	}
	isReference := func(o *occurrences.Occurrence) bool { return o.Label().Role == summary.Reference }
	if defining := slices.DeleteFunc(slices.Clone(candidates), isReference); len(defining) == 1 {
		o := defining[0]
		q.Finder.Cache.Report.AddNotice("using the %s defined at %s; add a column to select another", o.Word,
			getLocation(o))
		return o, nil
	}
	return nil,
		newLocationError("%s is ambiguous for %s: choose %s", loc, q.describeSymbols(), formatLocations(candidates))
}

func (q *Query) describeSymbols() string {
	if names := q.requested.ListLiterals(); len(names) == 1 {
		return names[0]
	}
	return "matching symbols"
}

func (q *Query) newNotFoundError(loc Location, inFile []*occurrences.Occurrence) error {
	if len(inFile) == 0 {
		return newLocationError("%s contains no %s, nor does any code in that file", loc, q.describeSymbols())
	}
	distance := func(o *occurrences.Occurrence) int { return max(o.Line-loc.Line, loc.Line-o.Line) }
	slices.SortStableFunc(inFile, func(a, b *occurrences.Occurrence) int { return distance(a) - distance(b) })
	return newLocationError("%s contains no %s in code; nearest first, try %s", loc, q.describeSymbols(),
		formatLocations(inFile))
}

func (q *Query) newUnresolvedError(o *occurrences.Occurrence) error {
	message := fmt.Sprintf("cannot resolve %s at %s", o.Word, getLocation(o))
	if lang := o.File.Source.Program().Lang; !resolve.SupportsLanguage(lang) {
		message += ": name resolution for " + lang.Name + " is not supported"
	}
	var candidates []string
	for _, target := range q.Origin.Resolver.ListCandidates(getResolverLocation(o)) {
		if len(target.Definitions) > 0 {
			candidates = append(candidates, q.Origin.describeDefinition(target.Definitions[0]))
		}
	}
	if len(candidates) == 0 {
		return newLocationError("%s", message)
	}
	return newLocationError("%s: it may be %s", message, formatCandidates(candidates))
}

// describeDefinition returns a description of d such as "Cart.total at a.py:2".
func (c *Snapshot) describeDefinition(d resolve.Definition) string {
	name := strings.TrimPrefix(d.Container+"."+d.Name, ".")
	text, err := c.Files.ReadFile(d.Path)
	if err != nil {
		return name + " in " + d.Path
	}
	line := 1 + strings.Count(string(text.Text[:d.NameStart]), "\n")
	return fmt.Sprintf("%s at %s:%d", name, d.Path, line)
}

func formatLocations(occurrences []*occurrences.Occurrence) string {
	locations := make([]string, len(occurrences))
	for n, o := range occurrences {
		locations[n] = getLocation(o).String()
	}
	return formatCandidates(locations)
}

// maxListedCandidates is the maximum number of candidates in an error message.
const maxListedCandidates = 8

func formatCandidates(candidates []string) string {
	if len(candidates) > maxListedCandidates {
		return fmt.Sprintf("%s, or %d more", strings.Join(candidates[:maxListedCandidates], ", "),
			len(candidates)-maxListedCandidates)
	}
	return strings.Join(candidates, ", or ")
}
