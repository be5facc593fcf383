package lex

import (
	"slices"
	"sync"
)

// HashStatement returns a hash of the entire statement that contains token i, in canonical form (see AppendCanonical),
// with token i replaced by a placeholder. The hash is unchanged if that word is renamed or the statement is rewrapped,
// and changes with any other edit, at any distance. A statement that opens a long list includes its items.
//
// Calls for tokens in ascending order take linear time in total, even if they are all in one statement.
func (t *Tokens) HashStatement(i int) uint64 {
	if program, word, ok := t.findProgramToken(i); ok {
		return program.HashStatement(word)
	}
	last := &t.lastHashed
	last.mu.Lock()
	defer last.mu.Unlock()
	if i < last.from || i >= last.to {
		last.loadStatement(t, i)
	}
	before := last.prefixes.hashRange(last.from, i)
	after := last.prefixes.hashRange(i+1, last.end)
	return before*placeholderFactor + after
}

// findProgramToken maps token i to the same word in the file's Program, whose language determines its statements.
func (t *Tokens) findProgramToken(i int) (program *Tokens, word int, ok bool) {
	if !t.File.Lang.HasEmbeddedProgram() {
		return nil, 0, false
	}
	program = t.File.Program().Tokens()
	word = program.FindIndex(int(t.List[i].Start))
	return program, word, program.Kind(word) == Word && program.List[word].Start <= t.List[i].Start
}

// Any two large odd numbers would do.
const (
	hashBase          = 0x9e3779b97f4a7c15
	placeholderFactor = 0xc2b2ae3d27d4eb4f
)

// statementCache caches the most recently hashed statement, which often contains the next token too.
type statementCache struct {
	mu       sync.Mutex
	from, to int
	end      int // to, or the end of the long list that the statement opens
	prefixes prefixHash
}

func (s *statementCache) loadStatement(t *Tokens, i int) {
	s.from, s.to = t.findStatementInRadius(i, len(t.List))
	s.end = s.to
	// The items of a long list, and of the lists in it, were hashed with the statement that opens it.
	isCovered := s.prefixes.from < s.from && s.to < s.prefixes.to
	if last := s.to - 1; t.opensLongList(last) {
		if isCovered {
			s.end = min(t.GetMatch(last), s.prefixes.to)
		} else {
			s.end = t.findFirstBlock(s.to, t.GetMatch(last))
		}
	}
	if !isCovered {
		s.prefixes.build(t, s.from, s.end)
	}
}

func (t *Tokens) opensLongList(i int) bool {
	return t.List[i].IsOpener() && t.GetMatch(i) != noToken && t.classifyGroup(i) == longList
}

// findFirstBlock returns the first token of [from, to) that opens a block, or else to.
func (t *Tokens) findFirstBlock(from, to int) int {
	for i := from; i < to; i++ {
		if t.List[i].IsOpener() && t.opensBlock(i) {
			return i
		}
	}
	return to
}

// prefixHash is a polynomial hash that returns the hash of any subrange of the tokens [from, to) without rescanning it.
// It treats their canonical hashes as digits in base hashBase, and stores the value of each prefix. In base ten, the
// suffix 345 of 12345 is 12345 - 12*1000.
type prefixHash struct {
	from, to int
	tokens   []int    // the token at which each digit starts
	values   []uint64 // values[n] is the value of the first n digits
}

func (r *prefixHash) build(t *Tokens, from, to int) {
	r.from = from
	r.to = to
	r.tokens = r.tokens[:0]
	r.values = append(r.values[:0], 0)
	value := uint64(0)
	t.visitCanonical(from, to, func(token int, hash uint64) {
		value = value*hashBase + hash
		r.tokens = append(r.tokens, token)
		r.values = append(r.values, value)
	})
}

func (r *prefixHash) hashRange(from, to int) uint64 {
	first, _ := slices.BinarySearch(r.tokens, from)
	end, _ := slices.BinarySearch(r.tokens, to)
	return r.values[end] - r.values[first]*computePower(hashBase, end-first)
}

// computePower returns base raised to exponent, modulo 2^64 like the hash.
func computePower(base uint64, exponent int) uint64 {
	result := uint64(1)
	for ; exponent > 0; exponent /= 2 {
		if exponent%2 == 1 {
			result *= base
		}
		base *= base
	}
	return result
}
