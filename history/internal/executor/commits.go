package executor

import (
	"errors"
	"time"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// Commit describes a commit, in UTF-8. Author and Email are mapped through .mailmap.
type Commit struct {
	Hash, Author, Email string
	Date, CommitDate    time.Time
	Subject             string
}

// bytesPerCommit is the estimated memory use of a Commit record.
const bytesPerCommit = 512

// LoadCommit returns the description of the commit hash. It is cached for the execution.
func (e *Execution) LoadCommit(hash repo.Hash) (Commit, error) {
	return e.commits.Get(hash, func() (Commit, int, error) {
		commit, err := e.Reader.Git.ReadCommit(hash)
		if err != nil {
			return Commit{}, 0, err
		}
		mailmap, err := e.getMailmap()
		if errors.Is(err, repo.ErrMissing) { // the rest of the mailmap still applies
			e.report.AddWarning("%v", err)
		} else if err != nil {
			return Commit{}, 0, err
		}
		author := mailmap.Map(commit.Author)
		return Commit{
			Hash:       hash.String(),
			Author:     string(lex.ToUTF8([]byte(author.Name))),
			Email:      string(lex.ToUTF8([]byte(author.Email))),
			Date:       author.When,
			CommitDate: commit.Committer.When,
			Subject:    string(lex.ToUTF8([]byte(commit.Subject()))),
		}, bytesPerCommit, nil
	})
}

// LoadIndexedCommit is LoadCommit for a commit ID of view.
func (e *Execution) LoadIndexedCommit(view *index.View, id index.CommitID) (Commit, error) {
	hash, err := view.GetHash(id)
	if err != nil {
		return Commit{}, err
	}
	return e.LoadCommit(hash)
}
