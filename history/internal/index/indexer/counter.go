package indexer

import (
	"context"
	"errors"
	"fmt"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/store"
)

// counter counts the words that changes add and remove. Each core has its own.
type counter struct {
	objects repo.Objects
	missing map[repo.Hash]bool
	table   *wordTable
	lexers  map[*lex.Language]*lex.Lexer
	anchors anchorFinder
	// checkCanceled returns an error if counting should stop. It is also polled within a change, which may be large.
	checkCanceled func() error

	onSpill  func(words []string, counted []*change) error
	spillErr error     // the first error; an overflowing table cannot return it
	buffered []*change // the changes whose counts are in table
	current  *change   // the change being counted

	// The two sides of a change. The new side is usually the old side of the next change.
	before, after version

	// The state of the current path.
	pathLanguage    *lex.Language // nil if it must be detected from each version's text
	checkpoints     map[repo.Hash][]checkpoint
	checkpointCount int // the total over all versions
	counted         map[blobPair]*change
}

// maxCheckpoints limits the checkpoints cached for one path. It affects only how often a version is lexed again.
const maxCheckpoints = 1 << 21

type blobPair struct{ before, after repo.Hash }

// version is a blob decoded as text. An unreadable one is empty.
type version struct {
	hash         repo.Hash
	buffer       []byte // reused by the next version loaded
	text         []byte
	lang         *lex.Language // nil until it is loaded
	isUnreadable bool
	isMissing    bool
}

func newCounter(objects repo.Objects, missing map[repo.Hash]bool) *counter {
	return &counter{objects: objects, missing: missing, table: newWordTable(), lexers: map[*lex.Language]*lex.Lexer{}}
}

// enableSpilling makes the counter pass its counts to onSpill, and discard them, whenever they exceed limit bytes.
func (c *counter) enableSpilling(limit int, onSpill func(words []string, counted []*change) error) {
	c.onSpill = onSpill
	c.table.limit = limit
	c.table.onOverflow = c.spillPartialChange
}

// spillPartialChange also spills the partial counts of the current change. The store adds the rest to them.
func (c *counter) spillPartialChange() {
	c.bufferCounts(c.current, c.table.takeCounts())
	c.spill()
}

func (c *counter) spill() {
	if c.spillErr == nil {
		c.spillErr = c.onSpill(c.table.listWords(), c.buffered)
	}
	for _, ch := range c.buffered {
		ch.counts = nil
	}
	c.buffered = c.buffered[:0]
	clear(c.counted)
	c.table.clear()
}

func (c *counter) bufferCounts(ch *change, counts []store.Count) {
	ch.counts = counts
	c.buffered = append(c.buffered, ch)
}

// countPath fills in the counts of one path's changes.
func (c *counter) countPath(ctx context.Context, changes []*change) error {
	path := changes[0].file.Path
	c.startPath(path)
	c.checkCanceled = ctx.Err
	for _, ch := range changes {
		if err := c.countChange(ch); err != nil {
			return fmt.Errorf("reading %s: %w", path, err)
		}
		if err := ctx.Err(); err != nil { // the counts of ch may be incomplete
			return err
		}
		if c.table.isFull() {
			c.spill()
		}
		if c.spillErr != nil {
			return c.spillErr
		}
	}
	return nil
}

func (c *counter) startPath(path string) {
	c.pathLanguage = lex.DetectByPath(path)
	c.checkpoints = map[repo.Hash][]checkpoint{}
	c.checkpointCount = 0
	c.counted = map[blobPair]*change{}
	c.before = version{buffer: c.before.buffer}
	c.after = version{buffer: c.after.buffer}
}

func (c *counter) countChange(ch *change) error {
	blobs := blobPair{before: ch.file.Old, after: ch.file.New}
	if same := c.counted[blobs]; same != nil { // a merge usually repeats its branch's change
		c.bufferCounts(ch, same.counts)
		c.table.chargeReuse(same.counts)
		ch.oldIsMissing = same.oldIsMissing
		ch.newIsMissing = same.newIsMissing
		return nil
	}
	c.counted[blobs] = ch
	c.current = ch
	if ch.file.Kind == repo.Directory {
		// Only the side on which a directory is missing has a hash.
		ch.oldIsMissing = !blobs.before.IsZero()
		ch.newIsMissing = !blobs.after.IsZero()
		c.countUnreadable(ch.oldIsMissing, ch.newIsMissing)
	} else {
		if err := c.loadVersions(blobs); err != nil {
			return err
		}
		ch.oldIsMissing = c.before.isMissing
		ch.newIsMissing = c.after.isMissing
		c.countUnreadable(c.before.isUnreadable, c.after.isUnreadable)
		c.countVersions()
	}
	c.bufferCounts(ch, c.table.takeCounts())
	return nil
}

func (c *counter) countUnreadable(oldIsUnreadable, newIsUnreadable bool) {
	if oldIsUnreadable {
		c.table.add([]byte(UnreadableWord), false, removed)
	}
	if newIsUnreadable {
		c.table.add([]byte(UnreadableWord), false, added)
	}
}

// countVersions counts the changed lines of the loaded versions or, if they can share no line, all of both.
func (c *counter) countVersions() {
	// spareCheckpoints is extra capacity for the few comments that an edit adds.
	const spareCheckpoints = 8
	before := c.newScanner(&c.before, removed)
	after := c.newScanner(&c.after, added)
	if before.lang != after.lang || len(before.text) == 0 || len(after.text) == 0 {
		before.countUntil(len(before.text))
		after.countUntil(len(after.text))
	} else {
		before.checkpoints = c.getCheckpoints(&c.before)
		after.checkpoints = make([]checkpoint, 0, len(before.checkpoints)+spareCheckpoints)
		countChangedLines(&before, &after, &c.anchors)
	}
	c.cacheCheckpoints(c.after.hash, after.checkpoints)
}

func (c *counter) cacheCheckpoints(blob repo.Hash, checkpoints []checkpoint) {
	if c.checkpointCount > maxCheckpoints {
		clear(c.checkpoints)
		c.checkpointCount = 0
	}
	c.checkpoints[blob] = checkpoints
	c.checkpointCount += len(checkpoints)
}

// getCheckpoints lexes all of v, unless its checkpoints are cached from an earlier change.
func (c *counter) getCheckpoints(v *version) []checkpoint {
	checkpoints, isCached := c.checkpoints[v.hash]
	if !isCached {
		checkpoints = computeCheckpoints(c.getLexer(v.lang), v.text)
		c.cacheCheckpoints(v.hash, checkpoints)
	}
	return checkpoints
}

func (c *counter) loadVersions(blobs blobPair) error {
	if c.after.hash == blobs.before {
		c.before, c.after = c.after, c.before
	}
	if err := c.loadVersion(&c.before, blobs.before); err != nil {
		return err
	}
	return c.loadVersion(&c.after, blobs.after)
}

func (c *counter) loadVersion(v *version, hash repo.Hash) error {
	if v.hash == hash && v.lang != nil {
		return nil
	}
	*v = version{hash: hash, buffer: v.buffer, lang: c.pathLanguage}
	blob, err := c.readBlob(hash, v.buffer)
	switch {
	case err == nil:
		v.buffer = blob
		v.text = lex.Decode(blob)
	case errors.Is(err, repo.ErrMissing):
		v.isUnreadable = true
		v.isMissing = true
	case errors.Is(err, repo.ErrTooLarge):
		v.isUnreadable = !lex.IsBinary(blob) // a binary file has no words, so nothing is lost
	default:
		return err
	}
	if v.lang == nil {
		v.lang = lex.DetectByText(v.text)
	}
	return nil
}

func (c *counter) readBlob(hash repo.Hash, buffer []byte) ([]byte, error) {
	if c.missing[hash] {
		return nil, repo.ErrMissing
	}
	return c.objects.ReadBlob(hash, buffer)
}

func (c *counter) newScanner(v *version, s side) scanner {
	lexer := c.getLexer(v.lang)
	return scanner{text: v.text, lang: v.lang, lexer: lexer, table: c.table, side: s, checkCanceled: c.checkCanceled}
}

func (c *counter) getLexer(lang *lex.Language) *lex.Lexer {
	lexer := c.lexers[lang]
	if lexer == nil {
		lexer = lex.NewLexer(lang)
		c.lexers[lang] = lexer
	}
	return lexer
}
