// Package snapshot reads file versions, trees and the working tree for one query, and reports what is unreadable.
//
// A snapshot is the set of files at a commit, in a tree, in the staging area or in the working tree. A file version is
// a path and a blob.
//
// A missing or oversized file is not an error. The Reader returns nil for it and adds an incomplete-result warning to
// the query's Report, so that the query continues and its result is marked incomplete.
package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Version is a file version: a path and a blob.
// If Path is empty or ends in a slash, it represents a directory whose tree is missing from the repository.
type Version struct {
	Path string
	Blob repo.Hash // zero where the file does not exist
}

// GetVersions returns the old and the new file version of change.
func GetVersions(change repo.Change) (before, after Version) {
	return Version{Path: change.Path, Blob: change.Old}, Version{Path: change.Path, Blob: change.New}
}

// SortByPath sorts versions by path, the order in which results list files.
func SortByPath(versions []Version) {
	slices.SortFunc(versions, func(a, b Version) int { return strings.Compare(a.Path, b.Path) })
}

// IsDirectory reports whether a path names a directory. Only missing ones are ever listed.
func IsDirectory(path string) bool { return path == "" || strings.HasSuffix(path, "/") }

// IsProse reports whether a file at path contains no code, whatever its content.
func IsProse(path string) bool {
	lang := lex.DetectByPath(path)
	return lang != nil && lang.IsProse() && !IsDirectory(path)
}

// MatchAnyPath is the filter that accepts every path.
func MatchAnyPath(string) bool { return true }

// Reader reads one repository for one query. It is safe for concurrent use.
type Reader struct {
	Git    *repo.Repo
	Report *diagnostics.Report
}

// ReadSource returns the text of version, or nil if it is unavailable. A zero blob is an empty file. The text aliases
// buffer. Packages other than index must read through package filecache.
func (r *Reader) ReadSource(version Version, buffer *Buffer) (*lex.File, error) {
	if IsDirectory(version.Path) && !version.Blob.IsZero() {
		r.reportMissingDirectory(version)
		return nil, nil
	}
	content, err := r.readContent(version, buffer.Bytes)
	if content != nil {
		buffer.Bytes = content
	}
	isTooLarge := errors.Is(err, repo.ErrTooLarge)
	switch {
	case err == nil, isTooLarge && lex.IsBinary(content): // a binary file of any size contains no words
		return lex.NewFile(version.Path, content), nil
	case isTooLarge, errors.Is(err, repo.ErrMissing):
		r.Report.AddWarning("%s: %v", version.Path, err)
		return nil, nil
	}
	return nil, fmt.Errorf("reading %s: %w", version.Path, err)
}

func (r *Reader) reportMissingDirectory(dir Version) {
	if !r.Git.IsMissingSubmodule(dir.Blob) {
		r.Report.AddWarning("directory ./%s: tree %s is missing", dir.Path, dir.Blob)
		return
	}
	const text = "the submodule %s is missing at commit %.12s; git submodule update --init --recursive fetches it"
	r.Report.AddWarning(text, strings.TrimSuffix(dir.Path, "/"), dir.Blob)
}

func (r *Reader) readContent(version Version, buffer []byte) ([]byte, error) {
	if version.Blob == repo.OnDisk {
		return r.Git.ReadWorkTreeFile(version.Path)
	}
	return r.Git.ReadBlob(version.Blob, buffer)
}

// Buffer contains a file's raw bytes.
type Buffer struct {
	Bytes []byte
}

var bufferPool = sync.Pool{New: func() any { return new(Buffer) }}

// AcquireBuffer returns a pooled buffer, for a file that is read once and then discarded.
func AcquireBuffer() *Buffer { return bufferPool.Get().(*Buffer) }

// Release returns b to the pool.
func (b *Buffer) Release() { bufferPool.Put(b) }
