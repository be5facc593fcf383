package diff

// BecameWrapper reports whether a function lost a distinctive body, and is now only large enough to forward a call.
// Only then can PairDefinitions prefer a new function in another file to one with the same name and location.
func BecameWrapper(before, after *Definition) bool {
	wrapped := wrapDefinitions([]Definition{*before, *after})
	return becameWrapper(&wrapped[0], &wrapped[1])
}

// WasRewritten reports whether two functions have distinctive, dissimilar bodies. Only then can PairDefinitions prefer
// other functions in their file to one with the same name and location.
func WasRewritten(before, after *Definition) bool {
	wrapped := wrapDefinitions([]Definition{*before, *after})
	return wasRewritten(&wrapped[0], &wrapped[1])
}

// ComputeBodyContainment returns the fraction of part's body that occurs in whole's, from 0 to 1. It returns 0 if the
// body of part is too short to be distinctive.
func ComputeBodyContainment(part, whole *Definition) float64 {
	if len(part.Body) < minDistinctSize {
		return 0
	}
	partShingles := computeShingles(part.Body)
	return float64(countShared(partShingles, computeShingles(whole.Body))) / float64(len(partShingles))
}
