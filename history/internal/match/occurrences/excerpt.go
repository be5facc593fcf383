package occurrences

import (
	"slices"
	"sync"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/outline"
)

// excerpt is the chunks of a file version that the other side of a change lacks.
type excerpt struct {
	parts []excerptPart
	// lines is the input of the line diff. A shared chunk counts as one line, and the hash of any other line includes
	// the number of preceding shared chunks, so lines match only between the same two shared chunks.
	lines []uint64
}

// excerptPart is a chunk that has occurrences, with its position in one file version.
type excerptPart struct {
	scanned *scannedChunk
	// before and after are the hashes of the words on each side of the chunk.
	before, after []uint64
	start         position
	// linesBefore is the index of the chunk's first line in excerpt.lines.
	linesBefore int
}

// position counts the bytes, lines and occurrences that precede a chunk.
type position struct {
	bytes, lines, occurrences int
}

// extractChangedChunks returns a file with only the occurrences of the chunks that are not shared. They have the
// numbers, lines and labels of the whole file version, but the file has no text.
func (v *chunkedVersion) extractChangedChunks(isShared []bool) (*File, error) {
	cache := v.finder.Cache
	hasOccurrences := false
	for n, c := range v.chunks {
		hasOccurrences = hasOccurrences || !isShared[n] && c.stats.occurrenceCount > 0
	}
	if !hasOccurrences {
		return newFile(cache, v.version, &lex.File{}, nil), nil
	}
	text, err := v.readText()
	if text == nil {
		return newFile(cache, v.version, nil, nil), err
	}
	var e excerpt
	err = parallel.CatchFilePanic(v.version.Path, func() (err error) {
		e, err = v.buildExcerpt(isShared)
		return err
	})
	return e.buildFile(v.finder, v.version, text.Lang), err
}

func (v *chunkedVersion) buildExcerpt(isShared []bool) (excerpt, error) {
	const typicalChangedLines = 128
	e := excerpt{lines: make([]uint64, 0, len(v.chunks)+typicalChangedLines)}
	var start position
	var sharedCount uint64
	for n, c := range v.chunks {
		if !isShared[n] && c.stats.occurrenceCount > 0 {
			part, err := v.buildPart(n)
			if err != nil {
				return excerpt{}, err
			}
			part.start = start
			part.linesBefore = len(e.lines)
			e.parts = append(e.parts, part)
		}
		if isShared[n] {
			sharedCount++
			e.lines = append(e.lines, sharedCount)
		} else {
			for _, hash := range snapshot.HashTrimmedLines(v.getChunkText(n)) {
				e.lines = append(e.lines, hash+sharedCount)
			}
		}
		start.bytes = int(c.end)
		start.lines += int(c.stats.lineCount)
		start.occurrences += int(c.stats.occurrenceCount)
	}
	return e, nil
}

func (v *chunkedVersion) buildPart(n int) (part excerptPart, err error) {
	for other := n - 1; other >= 0 && len(part.before) < wideWordCount && err == nil; other-- {
		var e boundaryWords
		e, err = v.getBoundaryWords(other)
		part.before = slices.Concat(e.last, part.before)
	}
	for other := n + 1; other < len(v.chunks) && len(part.after) < wideWordCount && err == nil; other++ {
		var e boundaryWords
		e, err = v.getBoundaryWords(other)
		part.after = append(part.after, e.first...)
	}
	if err == nil {
		part.scanned, err = v.getScannedChunk(n)
	}
	return part, err
}

func (e excerpt) buildFile(finder *Finder, version snapshot.Version, lang *lex.Language) *File {
	f := &File{Version: version, Source: &lex.File{Lang: lang}}
	var offsets []int // in the version
	for _, part := range e.parts {
		r := part.scanned
		f.chunkBytes += len(r.file.Source.Text)
		f.Occurrences = slices.Grow(f.Occurrences, len(r.file.Occurrences))
		for n, o := range r.file.Occurrences {
			o.inChunk = &r.file.Occurrences[n]
			o.File = f
			o.sliceIndex = len(f.Occurrences)
			o.Number += part.start.occurrences
			o.Line += part.start.lines - r.linesBefore
			f.Occurrences = append(f.Occurrences, o)
			offsets = append(offsets, part.start.bytes+o.Start-r.start)
		}
	}
	f.features = sync.OnceValue(func() diff.File { return e.extractFeatures(version.Path, len(offsets)) })
	f.labels = sync.OnceValue(func() []outline.Label { return finder.computeLabels(version, offsets) })
	return f
}

func (e excerpt) extractFeatures(path string, occurrenceCount int) diff.File {
	features := diff.File{Path: path, Lines: func() []uint64 { return e.lines }}
	features.Occurrences = make([]diff.Occurrence, 0, occurrenceCount)
	for _, part := range e.parts {
		for _, o := range part.scanned.features() {
			o.Line += part.linesBefore - part.scanned.linesBefore
			features.Occurrences = append(features.Occurrences, o.addContext(part.before, part.after))
		}
	}
	return features
}

// computeLabels rereads the whole file version, since a label may depend on text outside its chunk.
func (f *Finder) computeLabels(version snapshot.Version, offsets []int) []outline.Label {
	text, err := f.Cache.ReadFile(version)
	if text == nil {
		f.Cache.Report.AddParseError(version.Path, err)
		return make([]outline.Label, len(offsets))
	}
	occurrences := make([]Occurrence, len(offsets))
	for n, offset := range offsets {
		occurrences[n].Start = offset
	}
	return newFile(f.Cache, version, text, occurrences).labels()
}
