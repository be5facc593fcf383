package occurrences

import (
	"iter"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// AddedOccurrence is an occurrence that a change added. It is small and does not retain its file.
type AddedOccurrence struct {
	Location
	Word       string
	SearchKeys SearchKeys
	// Statement is the hash of its statement. Outside code, Statement and SearchKeys are zero.
	Statement uint64
	// MayDefine is false inside a function, where it defines nothing that a comparison lists.
	MayDefine bool
}

// SearchKeys are index lookup keys for the same code elsewhere: the longest words, since those are rare.
type SearchKeys struct {
	OnLine, InContext string
}

// CollectAdded returns the added occurrences of p.
func (p Pairing) CollectAdded() map[Key]AddedOccurrence {
	added := map[Key]AddedOccurrence{}
	for _, pair := range p.Pairs {
		if pair.Old == nil {
			added[pair.New.Key()] = newAddedOccurrence(pair.New, p.hasFeatures)
		}
	}
	return added
}

func newAddedOccurrence(o *Occurrence, hasFeatures bool) AddedOccurrence {
	n := AddedOccurrence{Location: o.Location(), Word: o.Word}
	if o.Role != lex.Code {
		return n
	}
	n.SearchKeys = chooseSearchKeys(o)
	if !hasFeatures { // finding the enclosing function requires a parse, which may never be needed
		n.Statement = o.hashStatement()
		n.MayDefine = true
		return n
	}
	features := o.getFeatures()
	n.Statement = features.Statement
	n.MayDefine = features.Function == "" || features.Function == o.Word
	return n
}

func chooseSearchKeys(o *Occurrence) SearchKeys {
	text := o.getTextFile().Source
	longestOnLine := text.Text[o.Start:o.End]
	longest := longestOnLine
	for _, side := range []iter.Seq2[int, int]{text.ScanWordsBackward(o.Start), text.ScanWordsForward(o.End)} {
		wordCount := 0
		for start, end := range side {
			word := text.Text[start:end]
			isOnLine := o.LineStart <= start && start < o.LineEnd
			mayBeLongest := len(word) > len(longest) || isOnLine && len(word) > len(longestOnLine)
			if mayBeLongest && text.FindRole(start) == lex.Code && lex.IsSymbol(word) {
				if len(word) > len(longest) {
					longest = word
				}
				if isOnLine {
					longestOnLine = word
				}
			}
			wordCount++
			if wordCount == wideWordCount {
				break
			}
		}
	}
	return SearchKeys{OnLine: string(lex.ToUTF8(longestOnLine)), InContext: string(lex.ToUTF8(longest))}
}

// IsDefinition reports whether o defines or declares something other than a local name.
func (o *Occurrence) IsDefinition() bool { return o.Role == lex.Code && isDefinition(o.Label()) }

// GetFamily returns the language family of f. Code can move between the languages of one family.
func (f *File) GetFamily() string { return languages.GetFamily(f.Source.Lang) }
