package diff

// Pairing occurrences
//
// An occurrence has no unique name, so it is identified by its context: its file, function and statement, and the
// surrounding words. Each step pairs only what the previous steps left unmatched, and the strongest evidence is used
// first, so that each of two identical lines gets its correct match.
//
//  1. If the context of every occurrence in a file is unchanged, they are paired in order (hunks.go).
//  2. Otherwise a line diff finds those on unchanged lines, and the hunks of the others.
//  3. A list of rules pairs those with exactly equal properties, such as the line, or the statement
//     and the function (evidence.go).
//  4. The rest are scored by their surrounding words, and paired greedily above a threshold (scoring.go).
//  5. Adjacent similar calls that were all edited change each other's context. They are scored as one (runs.go).
//
// The pairs of steps 4 and 5 are heuristic, unless they are minor in-place edits (inplace.go).
// Unmatched occurrences were added or removed. For "put":
//
//	old                  new
//	f() {                f() {
//	  put(a);              put(a);         step 3, an unchanged line:          same
//	  put(b, 1);           put(b, 2);      step 4, nearly the same words:      edited
//	  put(c, d);         }
//	}                    g() {
//	                       put(x, y, z);   too little in common with put(c, d): added, and that removed
//	                     }
//
// Every step is symmetric, so swapping old and new gives the same pairs, mirrored.

// File is one version of a file.
type File struct {
	Path string
	// Lines returns a whitespace-insensitive hash of each line. It is called only if needed.
	Lines       func() []uint64
	Occurrences []Occurrence // in order
}

// Occurrence is an occurrence of a word, with its context.
type Occurrence struct {
	Symbol string // only equal symbols are paired
	Line   int    // from 1
	// Function is the name of the enclosing function, if any, and Container is that function's container.
	Function, Container string
	// Statement is a formatting-insensitive hash of its statement and its position in it.
	Statement uint64
	// Near and Wide are hashes of the surrounding words, in order: within its statement, and across statements.
	Near, Wide []uint64
}

// Kind classifies the change to an occurrence.
type Kind string

// The kinds of pair.
const (
	Same    Kind = "same"
	Added   Kind = "added"
	Removed Kind = "removed"
	Moved   Kind = "moved"
	Edited  Kind = "edited"
)

// Pair contains the indexes of an old and a new occurrence, counted across the files of each side, or None.
type Pair struct {
	Old, New int
	Kind     Kind
	// IsHeuristic is set if the pair is based only on similarity.
	IsHeuristic bool
}

// Classify returns the kind of change between before and after, which are known to be the same occurrence.
func Classify(oldPath string, before *Occurrence, newPath string, after *Occurrence) Kind {
	switch {
	case oldPath != newPath, before.Function != after.Function:
		return Moved
	case before.Function != "" && before.Container != after.Container:
		return Moved // to a method of the same name in another class
	case before.Statement != after.Statement:
		return Edited
	}
	return Same
}

// PairOccurrences pairs the occurrences of the changed files one to one, across files. Every occurrence is in one pair:
// first the new ones in order, then the removed. If strict is set, it makes no heuristic pairs, and pairs no statement
// whose line was edited.
//
// Swapping oldFiles and newFiles gives the same pairs, with Old and New swapped, and Added and Removed.
//
// The truncations are the parts that were too large to compare exhaustively.
func PairOccurrences(oldFiles, newFiles []File, strict bool) ([]Pair, []Truncation) {
	p := occurrencePairing{before: flattenOccurrences(oldFiles), after: flattenOccurrences(newFiles)}
	p.matching = newMatching(len(p.before), len(p.after))
	onUnchangedLines := p.compareFiles(oldFiles, newFiles)
	p.pairByEvidence(onUnchangedLines)
	candidates := p.matching.getUnmatched()
	if !strict {
		p.pairSimilar(candidates)
		p.pairRuns(candidates)
	}
	return p.buildPairs(candidates), sortTruncations(p.truncations)
}

type occurrencePairing struct {
	before, after []occurrence
	matching      matching
	truncations   []Truncation
}

// occurrence is an Occurrence with the data that pairing derives from it.
type occurrence struct {
	*Occurrence
	path       string
	wideDigest uint64
	// hunk is equal for the old and new occurrences in one hunk of a file. It is noHunk on an unchanged line, and in a
	// file that exists on only one side.
	hunk int
	// run is set if the occurrence belongs to a run of similar calls.
	run *run
}

// flattenOccurrences concatenates the occurrences of files.
func flattenOccurrences(files []File) []occurrence {
	count := 0
	for _, file := range files {
		count += len(file.Occurrences)
	}
	all := make([]occurrence, 0, count)
	for _, file := range files {
		for n := range file.Occurrences {
			o := &file.Occurrences[n]
			all = append(all, occurrence{Occurrence: o, path: file.Path, wideDigest: hashSequence(o.Wide)})
		}
	}
	return all
}

func classifyPair(before, after *occurrence) Kind {
	return Classify(before.path, before.Occurrence, after.path, after.Occurrence)
}

// buildPairs returns the result. The matched elements of candidates are heuristic, except for in-place edits.
func (p *occurrencePairing) buildPairs(candidates group) []Pair {
	removed := listUnmatched(p.matching.newByOld)
	pairs := make([]Pair, 0, len(p.after)+len(removed))
	for after, before := range p.matching.oldByNew {
		kind := Added
		if before != None {
			kind = classifyPair(&p.before[before], &p.after[after])
		}
		pairs = append(pairs, Pair{Old: before, New: after, Kind: kind})
	}
	for _, after := range candidates.after {
		pairs[after].IsHeuristic = pairs[after].Old != None
	}
	for _, after := range p.findInPlaceEdits(candidates) {
		pairs[after].IsHeuristic = false
	}
	for _, before := range removed {
		pairs = append(pairs, Pair{Old: before, New: None, Kind: Removed})
	}
	return pairs
}
