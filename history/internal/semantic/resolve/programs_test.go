//go:build cgo

package resolve

// Each file in testdata is an archive of a small program. A marker before a word gives its expected resolution.
//
//	«1»Close          the same target as every word numbered 1, and no other number's. One of them is the definition.
//	«1,2»File         both targets
//	«os.Open»Open     an external symbol
//	«?»Close          unresolved
//	«?1»Close         unresolved, and 1 is not excluded
//	«~1»Close         resolved to another target, and may also refer to 1
//	«!1»Close         1 is excluded

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

type markedWord struct {
	location Location
	marker   string
}

var markerPattern = regexp.MustCompile(`«([^»]*)»`)

// extractMarkers removes the markers from files, and returns them in order.
func extractMarkers(files *memoryFiles) (words []markedWord) {
	paths, _ := files.ListPaths()
	for _, path := range paths {
		text, removed := files.texts[path], 0
		for _, found := range markerPattern.FindAllSubmatchIndex(text, -1) {
			location := Location{Path: path, Offset: found[0] - removed}
			words = append(words, markedWord{location: location, marker: string(text[found[2]:found[3]])})
			removed += found[1] - found[0]
		}
		files.texts[path] = markerPattern.ReplaceAll(text, nil)
	}
	return words
}

func forEachProgram(t *testing.T, test func(t *testing.T, files *memoryFiles)) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, parseArchive(string(archive)))
		})
	}
}

func TestPrograms(t *testing.T) { forEachProgram(t, checkMarkers) }

func TestProgramsWithCarriageReturns(t *testing.T) {
	forEachProgram(t, func(t *testing.T, files *memoryFiles) {
		for path, text := range files.texts {
			files.texts[path] = bytes.ReplaceAll(bytes.TrimSpace(text), []byte("\n"), []byte("\r\n"))
		}
		checkMarkers(t, files)
	})
}

func checkMarkers(t *testing.T, files *memoryFiles) {
	words := extractMarkers(files)
	r := newResolver(t, files)
	targets := findNumberedTargets(r, words)
	for _, word := range words {
		if mismatch := describeMismatch(r, word, targets); mismatch != "" {
			number, text := files.getLine(word.location)
			got := formatResolution(r.Resolve(word.location))
			t.Errorf("%s:%d: «%s» %s, with %s, in: %s", word.location.Path, number, word.marker, mismatch, got, text)
		}
	}
	if err := r.Err(); err != nil {
		t.Error(err)
	}
}

// findNumberedTargets maps each number to the target defined at a word whose marker starts with that number.
func findNumberedTargets(r *Resolver, words []markedWord) map[string]Target {
	targets := map[string]Target{}
	for _, word := range words {
		number, _, _ := strings.Cut(word.marker, ",")
		m := r.Resolve(word.location)
		if _, isKnown := targets[number]; isKnown || !m.IsResolved || !isDigit(number[0]) {
			continue
		}
		isAtWord := func(d Definition) bool { return r.findDefinition(d).token() == r.findWord(word.location) }
		if slices.ContainsFunc(r.ListDefinitions(m.Targets[0]), isAtWord) {
			targets[number] = m.Targets[0]
		}
	}
	return targets
}

func describeMismatch(r *Resolver, word markedWord, targets map[string]Target) string {
	m := r.Resolve(word.location)
	numbers := strings.Split(strings.TrimLeft(word.marker, "?~!"), ",")
	statusByPrefix := map[byte]MatchStatus{'?': Unresolved, '~': Unresolved, '!': Excluded}
	expected, isListed := statusByPrefix[word.marker[0]]
	switch {
	case word.marker[0] == '?' && m.IsResolved:
		return "is resolved"
	case word.marker[0] == '~' && !m.IsResolved:
		return "is unresolved"
	case word.marker == "?":
		return ""
	case !isListed && !isDigit(word.marker[0]):
		if !m.IsResolved || m.Targets[0].External != word.marker {
			return "does not resolve to that external name"
		}
		return ""
	case !isListed:
		expected = Resolved
		for number, other := range targets {
			if !slices.Contains(numbers, number) && r.MatchTargets(word.location, other) == Resolved {
				return "resolves to " + number
			}
		}
	}
	for _, number := range numbers {
		target, found := targets[number]
		if !found {
			return "has no definition"
		}
		if got := r.MatchTargets(word.location, target); got != expected {
			return "is " + []string{"excluded", "unresolved", "resolved"}[got]
		}
	}
	return ""
}

func formatResolution(m Resolution) string {
	var keys []string
	for _, elem := range m.Targets {
		keys = append(keys, elem.Key)
	}
	return fmt.Sprintf("resolved=%t %q", m.IsResolved, keys)
}

func listWordLocations(files *memoryFiles) (locations []Location) {
	paths, _ := files.ListPaths()
	for _, path := range paths {
		text, _ := files.ReadFile(path)
		for start := range text.ScanWordsForward(0) {
			locations = append(locations, Location{Path: path, Offset: start})
		}
	}
	return locations
}

func TestResultsAreIndependentOfQueryOrder(t *testing.T) {
	forEachProgram(t, func(t *testing.T, files *memoryFiles) {
		extractMarkers(files)
		locations := listWordLocations(files)
		forwards, backwards := newResolver(t, files), newResolver(t, files)
		var group sync.WaitGroup
		for _, location := range slices.Backward(locations) {
			group.Go(func() { backwards.Resolve(location) })
		}
		group.Wait()
		for _, location := range locations {
			if a, b := formatResolution(forwards.Resolve(location)),
				formatResolution(backwards.Resolve(location)); a != b {
				t.Errorf("%v: %s, but in another order %s", location, a, b)
			}
		}
	})
}

func TestMalformedProgramsDoNotPanic(t *testing.T) {
	const variants = 6
	forEachProgram(t, func(t *testing.T, original *memoryFiles) {
		extractMarkers(original)
		for variant := range variants {
			files := &memoryFiles{texts: map[string][]byte{}}
			for path, text := range original.texts {
				// Delete one byte range from each file. The last variant truncates the file.
				from := len(text) * (variant + 1) / (variants + 1)
				to := min(len(text), from+1+len(text)*variant/(4*variants))
				files.texts[path] = slices.Concat(text[:from], text[to:])
			}
			r := New(files, func(string, error) {}) // the manifests are corrupted too
			for _, location := range listWordLocations(files) {
				r.Resolve(location)
			}
			if err := r.Err(); err != nil {
				t.Errorf("variant %d: %v", variant, err)
			}
		}
	})
}
