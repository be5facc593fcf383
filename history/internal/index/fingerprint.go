package index

import (
	"errors"
	"fmt"
	"strings"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index/indexer"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/store"
)

// An index is valid only for the lexer and the replacements that it was built with. Its fingerprint is the
// lexer's, followed by replacementSeparator and the digest of the replace refs and grafts if there are any.

const replacementSeparator = "+replacements:"

var errReplacementsChanged = fmt.Errorf("%w: the replace refs or grafts have changed", indexer.ErrStale)

func computeFingerprint(git *repo.Repo) string {
	if git.ReplacementDigest == "" {
		return lex.Fingerprint
	}
	return lex.Fingerprint + replacementSeparator + git.ReplacementDigest
}

// explainOutdated returns errReplacementsChanged if err is a fingerprint mismatch that the lexer does not cause.
func explainOutdated(err error) error {
	mismatch, isMismatch := errors.AsType[*store.FingerprintError](err)
	if !isMismatch {
		return err
	}
	if lexer, _, _ := strings.Cut(mismatch.Stored, replacementSeparator); lexer == lex.Fingerprint {
		return errReplacementsChanged
	}
	return err
}
