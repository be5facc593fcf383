package store

// WordFilter selects words from the dictionary.
type WordFilter struct {
	// Prefix is matched case-insensitively.
	Prefix string
	// Exact requires the whole word to equal Prefix, ignoring case.
	Exact bool
	// Match, if set, is a further filter. It must not retain its argument.
	Match func(word []byte) bool
}

// ForEachPostingList calls visit with the postings of each word that filter selects: those in code and, if
// nonCode is set, the others too. A word's postings may be split over several calls;
// those of one kind are in commit order. visit must not retain postings.
func (ix *Index) ForEachPostingList(filter WordFilter, nonCode bool,
	visit func(word string, postings []Posting) error) error {
	var postings []Posting
	return ix.forEachWord(filter, func(word string, c *cursor) error {
		value, err := c.readValue()
		if err != nil {
			return err
		}
		postings, err = decodePostings(postings[:0], value, nonCode, ix.commitCount, ix.pathCount)
		if err != nil || len(postings) == 0 {
			return err
		}
		return visit(word, postings)
	})
}

// forEachWord calls visit for every word that filter selects in every segment, oldest segment first.
func (ix *Index) forEachWord(filter WordFilter, visit func(word string, c *cursor) error) error {
	prefix, _ := appendFolded(nil, filter.Prefix)
	var word []byte
	return ix.forEachSegment(func(s *segment) error {
		c := s.scan(wordsTable, prefix)
		for c.next() {
			isLonger := len(c.key) > len(prefix) && !isTerminator(c.key[len(prefix)])
			if filter.Exact && isLonger {
				break // all following keys are longer too
			}
			word = appendDecodedWord(word[:0], c.key)
			if filter.Match != nil && !filter.Match(word) {
				continue
			}
			if err := visit(string(word), c); err != nil {
				return err
			}
		}
		return c.err
	})
}
