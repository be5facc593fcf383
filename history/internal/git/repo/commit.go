package repo

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// A commit object is a list of headers, an empty line, and the message:
//
//	tree HASH
//	parent HASH
//	author NAME <ADDRESS> 1577880000 +0100
//	committer NAME <ADDRESS> 1577880000 +0100
//
//	Subject

const (
	treeKey   = "tree "
	parentKey = "parent "
)

// CommitHeader is the part of a commit that a history traversal needs.
type CommitHeader struct {
	Tree    Hash
	Parents []Hash
	Date    int64 // committer date
}

// Commit is a parsed commit. Its text is converted to UTF-8 if it has a supported encoding header.
type Commit struct {
	CommitHeader
	Author, Committer Person
	Message           string
}

// ReadCommitHeader reads a commit's tree, parents and date.
func (o Objects) ReadCommitHeader(hash Hash) (CommitHeader, error) {
	raw, err := o.read(plumbing.CommitObject, hash, nil)
	if err != nil {
		return CommitHeader{}, err
	}
	return o.parseGraftedHeader(hash, raw)
}

// ReadCommit reads a commit, including its author, committer and message.
func (o Objects) ReadCommit(hash Hash) (Commit, error) {
	raw, err := o.read(plumbing.CommitObject, hash, nil)
	if err != nil {
		return Commit{}, err
	}
	raw = convertToUTF8(raw)
	header, err := o.parseGraftedHeader(hash, raw)
	if err != nil {
		return Commit{}, err
	}
	_, message, _ := bytes.Cut(raw, []byte("\n\n"))
	return Commit{
		CommitHeader: header,
		Author:       parsePerson(findHeaderValue(raw, "\nauthor ")),
		Committer:    parsePerson(findHeaderValue(raw, "\ncommitter ")),
		Message:      string(message),
	}, nil
}

// Subject returns the message's first paragraph as one line.
func (c Commit) Subject() string {
	var paragraph []string
	for line := range strings.Lines(c.Message) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			paragraph = append(paragraph, line)
		} else if len(paragraph) > 0 {
			break
		}
	}
	return strings.Join(paragraph, " ")
}

func (o Objects) parseGraftedHeader(hash Hash, raw []byte) (CommitHeader, error) {
	header, err := parseCommitHeader(hash, raw)
	if parents, isGrafted := o.grafts[hash]; isGrafted {
		header.Parents = slices.Clone(parents)
	}
	return header, err
}

func parseCommitHeader(hash Hash, raw []byte) (CommitHeader, error) {
	tree, rest, ok := cutHashLine(raw, treeKey)
	if !ok {
		return CommitHeader{}, fmt.Errorf("corrupt repository: commit %s has no tree", hash)
	}
	header := CommitHeader{Tree: tree}
	for bytes.HasPrefix(rest, []byte(parentKey)) {
		parent, afterParent, ok := cutHashLine(rest, parentKey)
		if !ok {
			return CommitHeader{}, fmt.Errorf("corrupt repository: commit %s has a malformed parent", hash)
		}
		header.Parents = append(header.Parents, parent)
		rest = afterParent
	}
	header.Date, _ = parseDate(findHeaderValue(raw, "\ncommitter "))
	return header, nil
}

// cutHashLine parses a line such as "tree HASH" at the start of raw.
func cutHashLine(raw []byte, key string) (hash Hash, rest []byte, ok bool) {
	value, hasKey := bytes.CutPrefix(raw, []byte(key))
	digits, rest, hasEnd := bytes.Cut(value, []byte("\n"))
	hash, ok = oid.Parse(digits)
	return hash, rest, ok && hasKey && hasEnd
}

// findHeaderValue returns the value of a commit's first header with key (a newline, a name and a space), or nil.
func findHeaderValue(raw []byte, key string) []byte {
	offset := bytes.Index(raw, []byte(key))
	if offset < 0 || bytes.Contains(raw[:offset+1], []byte("\n\n")) { // absent, or only in the message
		return nil
	}
	value, _, _ := bytes.Cut(raw[offset+len(key):], []byte("\n"))
	return value
}

// convertToUTF8 converts a commit from its declared encoding. Like git, it returns raw if it cannot convert it.
func convertToUTF8(raw []byte) []byte {
	name := findHeaderValue(raw, "\nencoding ")
	if name == nil {
		return raw
	}
	encoding, err := htmlindex.Get(string(name))
	if err != nil {
		return raw
	}
	converted, err := encoding.NewDecoder().Bytes(raw)
	// The headers are ASCII in any declared encoding, and decoding them as UTF-16 would corrupt them.
	if err != nil || !bytes.HasPrefix(converted, []byte(treeKey)) {
		return raw
	}
	return converted
}
