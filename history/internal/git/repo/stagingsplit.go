package repo

import (
	"fmt"
	"path/filepath"
)

// With core.splitIndex, most entries are in a shared index, which rarely changes. The main index file
// links to it, with two bitmaps over the shared entries: the deleted ones and the replaced ones.
// Its own entries are the replacements, in order, followed by the additions.

// mergeSharedIndex returns the entries of file, merged with those of its shared index if it has one.
func (r *Repo) mergeSharedIndex(file stagingFile) ([]stagedEntry, error) {
	link := &fieldReader{rest: file.link}
	sharedName := HashFromBytes(link.readBytes(r.format.Size()))
	if sharedName.IsZero() {
		return file.entries, nil
	}
	shared, err := readStagingFile(filepath.Join(r.GitDir, "sharedindex."+sharedName.String()), r.format)
	if err != nil {
		return nil, err
	}
	if len(link.rest) == 0 {
		return append(shared.entries, file.entries...), nil
	}
	isDeleted := decodeBitmap(link, len(shared.entries))
	isReplaced := decodeBitmap(link, len(shared.entries))
	mismatchErr := fmt.Errorf("corrupt repository: %s does not match %s", file.path, shared.path)
	if link.isTruncated {
		return nil, mismatchErr
	}
	var merged []stagedEntry
	remaining := file.entries
	for n, entry := range shared.entries {
		if isReplaced[n] {
			if len(remaining) == 0 {
				return nil, mismatchErr
			}
			entry = remaining[0]
			entry.path = shared.entries[n].path // a replacement is stored without it
			remaining = remaining[1:]
		}
		if !isDeleted[n] {
			merged = append(merged, entry)
		}
	}
	return append(merged, remaining...), nil
}

// decodeBitmap returns the first length bits of an EWAH bitmap: a list of 64-bit words, in groups.
// A group's first word encodes a run of all-0 or all-1 words, and the number of literal words that follow.
func decodeBitmap(in *fieldReader, length int) []bool {
	const (
		wordBits          = 64
		runLengthShift    = 1
		literalCountShift = 33
	)
	in.readUint32() // the number of bits
	words := &fieldReader{rest: in.readBytes(int(in.readUint32()) * wordBits / 8)}
	in.readUint32() // where the last group starts

	bits := make([]bool, 0, length)
	addWord := func(word uint64) {
		for n := 0; n < wordBits && len(bits) < length; n++ {
			bits = append(bits, word>>n&1 == 1)
		}
	}
	for len(words.rest) > 0 {
		first := words.readUint64()
		var repeated uint64
		if first&1 == 1 {
			repeated = ^repeated
		}
		for n := uint32(first >> runLengthShift); n > 0 && len(bits) < length; n-- {
			addWord(repeated)
		}
		for n := first >> literalCountShift; n > 0 && len(words.rest) > 0; n-- {
			addWord(words.readUint64())
		}
	}
	return bits[:length] // the rest are 0
}
