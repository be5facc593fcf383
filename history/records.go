package history

import (
	"time"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Role is the syntactic context of an occurrence.
type Role string

// The roles. The first three are code.
const (
	RoleDefinition  Role = "definition"
	RoleDeclaration Role = "declaration"
	RoleReference   Role = "reference"
	RoleComment     Role = "comment"
	RoleString      Role = "string"
	RoleProse       Role = "prose"
)

// Occurrence is one instance of a word in a file.
type Occurrence struct {
	Symbol string `json:"symbol,omitempty"`
	// Path is relative to the repository root. If it is not valid UTF-8, PathBase64 encodes it for JSON.
	Path       string `json:"path"`
	PathBase64 string `json:"path_base64,omitempty"`
	// Line and Column start at 1; Column counts bytes. Both are 0 for a file that a search matched without any word.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	// Text is the line in UTF-8 or, if Truncated is set, the part from TextColumn on that contains the word.
	Text       string `json:"text,omitempty"`
	Truncated  bool   `json:"truncated,omitempty"`
	TextColumn int    `json:"text_column,omitempty"`
	// TextOffset is the byte offset of the word in Text.
	TextOffset int `json:"-"`

	Role Role   `json:"role,omitempty"`
	Kind string `json:"kind,omitempty"`
	// Scope is the innermost named function that encloses the word. Container is the enclosing classes and namespaces,
	// joined with dots.
	Scope     string `json:"scope,omitempty"`
	Container string `json:"container,omitempty"`
	// Unsure means that the occurrence is unresolved: it may or may not refer to the queried target.
	Unsure bool `json:"unsure,omitempty"`
}

// IsLocal reports whether the occurrence defines or declares an argument, a local or a label.
func (o Occurrence) IsLocal() bool { return summary.Kind(o.Kind).IsLocal() }

// ChangeKind is the way in which an occurrence changed.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	Moved   ChangeKind = "moved"  // to another file or function
	Edited  ChangeKind = "edited" // its statement changed
	// Renamed appears only in a trail: the definition that the occurrence refers to was renamed.
	Renamed ChangeKind = "renamed"
)

// Change is an occurrence that differs between two revisions.
type Change struct {
	Symbol string      `json:"symbol"`
	Kind   ChangeKind  `json:"change"`
	Old    *Occurrence `json:"old,omitempty"`
	New    *Occurrence `json:"new,omitempty"`
	// Guessed means that Old and New were matched by similarity alone.
	Guessed bool `json:"guessed,omitempty"`
	// Unsure means that the occurrences are unresolved.
	Unsure bool `json:"unsure,omitempty"`
}

// Commit describes a commit. Author and Email are mapped through .mailmap.
type Commit struct {
	Hash       string    `json:"commit,omitempty"`
	Author     string    `json:"author,omitempty"`
	Email      string    `json:"email,omitempty"`
	Date       time.Time `json:"date,omitzero"`
	CommitDate time.Time `json:"commit_date,omitzero"`
	Subject    string    `json:"subject,omitempty"`
}

// Counts is the number of changes of each kind.
type Counts struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
	Moved   int `json:"moved"`
	Edited  int `json:"edited"`
}

// LogEntry is the changes that one commit made to the selected occurrences.
type LogEntry struct {
	Commit
	Counts
	// Boundary means that the history is truncated at this commit, so all its occurrences count as added.
	Boundary bool `json:"boundary,omitempty"`
	// Unsure means that the commit is listed only because of unresolved changes.
	Unsure  bool     `json:"unsure,omitempty"`
	Changes []Change `json:"changes,omitempty"`
}

// Total is the sum of a log or a blame for one author or one directory.
type Total struct {
	By      string `json:"by"` // "author" or "directory"
	Name    string `json:"name"`
	Commits int    `json:"commits"`
	Counts
}

// Origin is the commit that introduced an occurrence, and the occurrence's location at that commit.
type Origin struct {
	Commit
	Path       string `json:"path,omitempty"`
	PathBase64 string `json:"path_base64,omitempty"`
	Line       int    `json:"line,omitempty"`
	// Symbol is the name at that commit.
	Symbol string `json:"symbol,omitempty"`
	// Boundary means that the history is truncated at this commit, so the actual origin may be older.
	Boundary bool `json:"boundary,omitempty"`
	// Uncommitted means that the occurrence exists only in the work tree. The commit, path, line and symbol are empty.
	Uncommitted bool `json:"uncommitted,omitempty"`
}

// Step is a move, an edit or a rename of an occurrence since its origin.
type Step struct {
	Commit
	Change
	// RemovedBy is set for a move across two commits. It is the commit that deleted Old, before or after this one.
	RemovedBy string `json:"removed_by,omitempty"`
	// Uncommitted means that the change is in the work tree, and has no commit.
	Uncommitted bool `json:"uncommitted,omitempty"`
}

// Blamed is an occurrence with its origin.
type Blamed struct {
	Occurrence
	Origin Origin `json:"origin"`
	Trail  []Step `json:"trail,omitempty"` // newest first
}

// Release is the occurrence count of a symbol in one tag, branch or revision.
type Release struct {
	Symbol      string       `json:"symbol"`
	Ref         string       `json:"ref"`
	Commit      string       `json:"commit"`
	Date        time.Time    `json:"date"` // the committer date
	Count       int          `json:"count"`
	Files       int          `json:"files"`
	Definitions []Definition `json:"definitions,omitempty"`
	// Position is the 1-based release order, which summaries use. It differs from version order if the project changed
	// its tag prefix. It is 0 for a tag that is excluded from summaries, and LeftOut then gives the reason.
	Position int     `json:"position,omitempty"`
	LeftOut  LeftOut `json:"left_out,omitempty"`
	// Unsure means that Count includes unresolved occurrences.
	Unsure bool `json:"unsure,omitempty"`
}

// LeftOut is the reason why a tag is not considered one of the project's releases.
type LeftOut string

// The reasons for excluding a tag.
const (
	NoVersion   LeftOut = "no_version"   // such as "nightly"
	OtherSeries LeftOut = "other_series" // a version of something else, such as another package of the repository
)

// Definition is the definition or prototype of a function, type, variable or similar entity.
type Definition struct {
	Name       string `json:"name"`
	Kind       string `json:"kind,omitempty"`
	Container  string `json:"container,omitempty"`
	Path       string `json:"path,omitempty"`
	PathBase64 string `json:"path_base64,omitempty"`
	Line       int    `json:"line,omitempty"` // of the name
	EndLine    int    `json:"end_line,omitempty"`
	Signature  string `json:"signature,omitempty"`
	Public     bool   `json:"public,omitempty"`
	Deprecated bool   `json:"deprecated,omitempty"`
	Prototype  bool   `json:"prototype,omitempty"`
	// Modifiers are its keywords and annotations, such as "static" and "@Override".
	Modifiers Words `json:"modifiers,omitzero"`
}

// Aspect is one way in which a definition changed.
type Aspect string

// The aspects, in the order in which they are listed.
const (
	AspectAdded      Aspect = "added"
	AspectRemoved    Aspect = "removed"
	AspectRenamed    Aspect = "renamed"
	AspectMoved      Aspect = "moved"
	AspectSignature  Aspect = "signature"
	AspectModifiers  Aspect = "modifiers"
	AspectDeprecated Aspect = "deprecated"
	AspectBody       Aspect = "body"
)

// DefinitionChange is a definition that differs between two revisions.
type DefinitionChange struct {
	Old     *Definition `json:"old,omitempty"`
	New     *Definition `json:"new,omitempty"`
	Aspects []Aspect    `json:"aspects"`
}

// TraceEntry is the change that one commit made to a definition.
type TraceEntry struct {
	Commit
	DefinitionChange
	// Boundary means that the history is truncated at this commit, so the definition may be older.
	Boundary bool `json:"boundary,omitempty"`
	// Guessed means that Compare reports New as added, and that Old is its predecessor only by heuristic.
	Guessed bool `json:"guessed,omitempty"`
	// RemovedBy is as in a Step.
	RemovedBy string `json:"removed_by,omitempty"`
	// ExtractedFrom is set for an added function whose body was extracted from another. It is that one's old version.
	ExtractedFrom *Definition `json:"extracted_from,omitempty"`
	// Patch is the definition's changed lines and their context, each prefixed with a minus, a plus or a space. " …"
	// marks omitted lines.
	Patch string `json:"patch,omitempty"`
	// Unsure means that the definition is unresolved: it may not be one that the qualifier refers to.
	Unsure bool `json:"unsure,omitempty"`
}
