package diff

// These tests pin each threshold and weight of definition pairing with a case on either side. A body of n tokens that
// keeps its first k has the similarity (2k-1)/(2n-1) to the original.

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// makeFunction returns a function of size tokens, of which the first keptTokens are from a common body.
func makeFunction(path, name, signature string, size, keptTokens int) Definition {
	return Definition{
		Name: name, Kind: "function", Path: path, NameToken: hashWords(name)[0],
		Signature: hashWords(strings.Fields(signature)...), Body: replaceTail(keptTokens, makeHashes("body", size)),
	}
}

// makeAnchor returns a definition that is paired by name, and so marks a position.
func makeAnchor(name string) Definition { return Definition{Name: name, Kind: "variable", Path: "a"} }

// findFunctionMatch returns the match of the only function in before, or the zero Definition.
func findFunctionMatch(before, after []Definition) Definition {
	for _, pair := range pairDefinitions(before, after) {
		if pair.Old != None && pair.New != None && before[pair.Old].Kind != "variable" {
			return after[pair.New]
		}
	}
	return Definition{}
}

func arePaired(before, after Definition) bool {
	return findFunctionMatch([]Definition{before}, []Definition{after}).Name != ""
}

// retained lists what a renamed function retains in addition to part of its body.
type retained struct{ file, position, nameWords, signature bool }

// findRenameTarget returns the index of the candidate paired with "read_all", or None. Candidate n keeps keptTokens[n].
func findRenameTarget(size int, candidates []retained, keptTokens ...int) int {
	before := []Definition{makeAnchor("A"), makeFunction("a", "read_all", "x", size, size), makeAnchor("B"),
		makeAnchor("C")}
	after := []Definition{makeAnchor("A"), makeAnchor("B"), makeAnchor("C")}
	var names []string
	for n, k := range candidates {
		d := makeFunction("b", "other", "y", size, keptTokens[n])
		if k.nameWords {
			d.Name = "all_read"
		}
		d.Name += strings.Repeat("_", n)
		names = append(names, d.Name)
		if k.signature {
			d.Signature = hashWords("x")
		}
		index := len(after)
		if k.file {
			d.Path = "a"
			index = slices.IndexFunc(after, func(d Definition) bool { return d.Name == "C" })
		}
		if k.position {
			index = 1
		}
		after = slices.Insert(after, index, d)
	}
	return slices.Index(names, findFunctionMatch(before, after).Name)
}

func TestRenameBodyThresholds(t *testing.T) {
	for _, c := range []struct {
		retained      retained
		size, minKept int
	}{
		{retained: retained{file: true}, size: 20, minKept: 20},
		{retained: retained{file: true, signature: true}, size: 20, minKept: 19},
		{retained: retained{file: true, nameWords: true}, size: 20, minKept: 17},
		{retained: retained{file: true, signature: true, position: true}, size: 20, minKept: 17},
		{retained: retained{signature: true, nameWords: true}, size: 20, minKept: 20},
		{retained: retained{file: true}, size: 100, minKept: 91},
		{retained: retained{file: true, position: true}, size: 100, minKept: 81},
		{retained: retained{file: true, signature: true}, size: 100, minKept: 71},
		{retained: retained{file: true, nameWords: true}, size: 100, minKept: 66},
		{retained: retained{file: true, position: true, signature: true, nameWords: true}, size: 100, minKept: 41},
		{retained: retained{}, size: 100, minKept: 91},
		{retained: retained{signature: true}, size: 100, minKept: 81},
		{retained: retained{nameWords: true}, size: 100, minKept: 71},
	} {
		checkMinimum(t, fmt.Sprintf("%+v", c), c.minKept, func(keptTokens int) bool {
			return findRenameTarget(c.size, []retained{c.retained}, keptTokens) == 0
		})
	}
}

func TestRenameWeights(t *testing.T) {
	for _, c := range []struct {
		baseline, preferred retained
		maxLost             int
	}{
		{baseline: retained{file: true}, preferred: retained{file: true, signature: true}, maxLost: 24},
		{baseline: retained{file: true}, preferred: retained{file: true, nameWords: true}, maxLost: 24},
		{baseline: retained{signature: true}, preferred: retained{signature: true, file: true}, maxLost: 9},
		{baseline: retained{file: true}, preferred: retained{file: true, position: true}, maxLost: 9},
	} {
		checkMaximum(t, fmt.Sprintf("%+v", c), c.maxLost, func(lost int) bool {
			return findRenameTarget(100, []retained{c.baseline, c.preferred}, 100, 100-lost) == 1
		})
	}
}

func TestRenameBodySizeThresholds(t *testing.T) {
	checkMinimum(t, "edited, in another file", 30, func(size int) bool {
		return findRenameTarget(size, []retained{{signature: true}}, size-1) == 0
	})
	checkMinimum(t, "equal, in another file", 12, func(size int) bool {
		return findRenameTarget(size, []retained{{signature: true}}, size) == 0
	})
	checkMinimum(t, "equal, in its position", 8, func(size int) bool {
		return findRenameTarget(size, []retained{{file: true, position: true, signature: true}}, size) == 0
	})
}

func TestShortRenameNameThresholds(t *testing.T) {
	for _, c := range []struct {
		before, after, kind string
		size                int
		expected            bool
	}{
		{before: "get_size", after: "getLength", kind: "function", size: 3, expected: true},
		{before: "get_size", after: "getByteLength", kind: "function", size: 3, expected: false},
		{before: "get_size", after: "getLength", kind: "function", size: 2, expected: false},
		{before: "a_b_c_d", after: "a_b_c_e", kind: "function", size: 2, expected: true},
		{before: "a_b_c", after: "a_b_e", kind: "function", size: 2, expected: false},
		{before: "a_b_c_d", after: "a_b_c_e", kind: "macro", size: 2, expected: false},
	} {
		before, after := makeFunction("a", c.before, "", c.size, c.size), makeFunction("a", c.after, "", c.size, c.size)
		before.Kind = c.kind
		after.Kind = c.kind
		checkEqual(t, fmt.Sprintf("%+v", c), arePaired(before, after), c.expected)
	}
}

func TestMaxNeighborDistance(t *testing.T) {
	checkMaximum(t, "definitions away", 8, func(distance int) bool {
		before := []Definition{makeAnchor("B"), makeAnchor("A"), makeFunction("a", "one", "", 8, 8)}
		after := []Definition{makeAnchor("A")}
		for n := range distance - 1 {
			after = append(after, makeAnchor(fmt.Sprint("added", n)))
		}
		after = append(after, makeFunction("a", "other", "", 8, 8), makeAnchor("B"))
		return findFunctionMatch(before, after).Name == "other"
	})
}

func TestMoveBodyThresholds(t *testing.T) {
	for _, c := range []struct {
		isPublic      bool
		signature     string
		size, minKept int
	}{
		{isPublic: true, signature: "other", size: 100, minKept: 31},
		{signature: "x", size: 100, minKept: 36},
		{signature: "other", size: 100, minKept: 51},
		{signature: "x", size: 10, minKept: 8},
	} {
		checkMinimum(t, fmt.Sprintf("%+v", c), c.minKept, func(keptTokens int) bool {
			before := makeFunction("a", "f", "x", c.size, c.size)
			after := makeFunction("b", "f", c.signature, c.size, keptTokens)
			before.Public = c.isPublic
			after.Public = c.isPublic
			return arePaired(before, after)
		})
	}
}

func TestTrivialMethodIsNotMatchedAcrossClasses(t *testing.T) {
	checkMinimum(t, "tokens", 3, func(size int) bool {
		before := makeFunction("a", "f", "", size, size)
		after := before
		after.Container = "Other"
		return arePaired(before, after)
	})
}

func TestMoveWeights(t *testing.T) {
	for _, c := range []struct {
		path, container, signature string
		competitorPath             string
		maxLost                    int
	}{
		{path: "e/b", container: "Old", signature: "x", competitorPath: "e/c", maxLost: 49},
		{path: "d/a", container: "New", signature: "y", competitorPath: "d/c", maxLost: 4},
		{path: "d/b", container: "New", signature: "y", competitorPath: "e/c", maxLost: 2},
	} {
		checkMaximum(t, fmt.Sprintf("%+v", c), c.maxLost, func(lost int) bool {
			old := makeFunction("d/a", "f", "x", 100, 100)
			old.Container = "Old"
			preferred := makeFunction(c.path, "f", c.signature, 100, 100-lost)
			preferred.Container = c.container
			competitor := makeFunction(c.competitorPath, "f", "y", 100, 100)
			competitor.Container = c.container
			return findFunctionMatch([]Definition{old}, []Definition{competitor, preferred}).Path == c.path
		})
	}
}

// wrapperCase describes a function "f" that now ends in a call of a new function, "delegate".
type wrapperCase struct {
	size, delegateKept       int // of f's old body
	wrapperSize, wrapperKept int
	signatureSize            int
	isDeprecated             bool
}

func (w wrapperCase) isRename() bool {
	signature := strings.Repeat("x ", w.signatureSize)
	wrapper := makeFunction("a", "f", signature, w.wrapperSize, w.wrapperKept)
	wrapper.Deprecated = w.isDeprecated
	delegate := makeFunction("a", "delegate", signature, w.size, w.delegateKept)
	wrapper.Body[w.wrapperSize-1] = delegate.NameToken
	pairs := pairDefinitions([]Definition{makeFunction("a", "f", signature, w.size, w.size)},
		[]Definition{wrapper, delegate})
	return pairs[0].Wrapped == 0 && pairs[1].Old == 0
}

func TestWrapperThresholds(t *testing.T) {
	checkMaximum(t, "the wrapper's tokens", 8+3, func(n int) bool {
		return wrapperCase{size: 100, delegateKept: 100, wrapperSize: n, signatureSize: 3}.isRename()
	})
	checkMaximum(t, "a deprecated wrapper's tokens", 8+16, func(n int) bool {
		return wrapperCase{size: 100, delegateKept: 100, wrapperSize: n, isDeprecated: true}.isRename()
	})
	checkMaximum(t, "tokens that the wrapper keeps", 15, func(n int) bool {
		return wrapperCase{size: 20, delegateKept: 20, wrapperSize: 20, wrapperKept: n, signatureSize: 12}.isRename()
	})
	checkMinimum(t, "tokens that the delegate keeps", 86, func(n int) bool {
		return wrapperCase{size: 100, delegateKept: n, wrapperSize: 5}.isRename()
	})
	checkMinimum(t, "the old body's tokens", 12, func(n int) bool {
		return wrapperCase{size: n, delegateKept: n, wrapperSize: 5}.isRename()
	})
}

func TestNameReassignmentThreshold(t *testing.T) {
	checkMaximum(t, "tokens kept", 50, func(kept int) bool {
		after := []Definition{makeFunction("a", "f", "x", 100, kept), makeFunction("a", "f_old", "x", 100, 100)}
		return findFunctionMatch([]Definition{makeFunction("a", "f", "x", 100, 100)}, after).Name == "f_old"
	})
}
