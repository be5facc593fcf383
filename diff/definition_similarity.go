package diff

import (
	"slices"
	"strings"
	"unicode"
)

// The body sizes, in tokens, at which a body becomes evidence for moves, renames and wrappers.
const (
	// maxTrivialSize is the maximum size of a body that is no evidence, such as "{ }" or "= 0".
	maxTrivialSize = 2
	// minDistinctSize is the size from which two equal bodies are not a coincidence.
	minDistinctSize = 12
	// minLongSize is the size from which two similar bodies are not a coincidence.
	minLongSize = 30
)

// similarity contains the similarity of each part of two definitions, from 0 to 1.
type similarity struct{ body, signature, name float64 }

// scoreFunc scores two definitions with the similarity r, or returns noScore if they must not be paired. It must be
// monotonically non-decreasing in r.
type scoreFunc func(before, after *definition, r similarity) float64

// computeScore computes the similarity and scores it. Comparing bodies is slow and most pairs are unrelated, so it
// refines an upper bound in stages, and stops as soon as that cannot exceed bestScore.
func (f scoreFunc) computeScore(before, after *definition, bestScore float64) float64 {
	r := similarity{body: boundSimilarityBySize(before, after), signature: 1, name: 1}
	if f(before, after, r) <= bestScore {
		return noScore
	}
	isSameBody := hasSameBody(before.Definition, after.Definition)
	if !isSameBody {
		r.body = min(r.body, boundSimilarityBySketch(before, after))
		if f(before, after, r) <= bestScore {
			return noScore
		}
	}
	r.signature = computeSignatureSimilarity(before, after)
	r.name = computeSimilarity(before.getFeatures().nameWords, after.getFeatures().nameWords)
	if f(before, after, r) <= bestScore {
		return noScore
	}
	r.body = computeBodySimilarity(before, after)
	return f(before, after, r)
}

// features contains the parts of a definition as sorted lists of hashes.
type features struct {
	signature, nameWords []uint64
	// shingles are the body's token unigrams and bigrams, so that token order has half of the weight.
	shingles []uint64
	sketch   sketch // of the shingles
}

// getFeatures returns the features, without computing those of the body.
func (d *definition) getFeatures() *features {
	if d.features == nil {
		d.features = &features{signature: cloneSorted(d.Signature), nameWords: hashNameWords(d.Name)}
	}
	return d.features
}

// getBodyFeatures returns all features, including those of the body.
func (d *definition) getBodyFeatures() *features {
	f := d.getFeatures()
	if f.sketch == nil {
		f.shingles = computeShingles(d.Body)
		f.sketch = make(sketch, bodySketchSize)
		f.sketch.addHashes(f.shingles)
	}
	return f
}

func computeShingles(body []uint64) []uint64 {
	all := append(make([]uint64, 0, countShingles(body)), body...)
	for n := 1; n < len(body); n++ {
		all = append(all, hashSequence(body[n-1:n+1]))
	}
	slices.Sort(all)
	return all
}

func countShingles(body []uint64) int { return max(0, 2*len(body)-1) }

func computeBodySimilarity(before, after *definition) float64 {
	if hasSameBody(before.Definition, after.Definition) {
		return 1
	}
	return computeSimilarity(before.getBodyFeatures().shingles, after.getBodyFeatures().shingles)
}

// boundSimilarityBySize returns an upper bound on body similarity: the longer body contains all of the shorter.
func boundSimilarityBySize(before, after *definition) float64 {
	oldCount, newCount := countShingles(before.Body), countShingles(after.Body)
	if oldCount == newCount {
		return 1
	}
	return computeDice(min(oldCount, newCount), oldCount+newCount)
}

// boundSimilarityBySketch returns an upper bound on the similarity of two unequal bodies.
func boundSimilarityBySketch(before, after *definition) float64 {
	a, b := before.getBodyFeatures(), after.getBodyFeatures()
	total := len(a.shingles) + len(b.shingles)
	return computeDice(boundShared(a.sketch, b.sketch, total), total)
}

func computeSignatureSimilarity(before, after *definition) float64 {
	if slices.Equal(before.Signature, after.Signature) {
		return 1
	}
	return computeSimilarity(before.getFeatures().signature, after.getFeatures().signature)
}

// hashNameWords returns sorted hashes of the words in name: "read" and "file" for "readFile" or "READ_FILE".
func hashNameWords(name string) (words []uint64) {
	var word uint64 // 0 until it has a letter
	isAfterLower := false
	for _, r := range strings.TrimRight(name, "_") + "_" {
		endsWord := r == '_' || isAfterLower && unicode.IsUpper(r)
		if endsWord && word != 0 {
			words = append(words, word)
			word = 0
		}
		if r != '_' {
			word = mixHash(word, uint64(unicode.ToLower(r)))
		}
		isAfterLower = unicode.IsLower(r)
	}
	slices.Sort(words)
	return words
}
