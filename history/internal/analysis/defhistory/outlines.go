package defhistory

import (
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
)

// parseAll parses all definitions in version that could match d.
func (t *tracer) parseAll(version snapshot.Version, d *definitions.Definition) (file *definitions.File, err error) {
	err = parallel.CatchFilePanic(version.Path, func() error {
		text, err := t.cache.ReadFile(version)
		var offsets []int
		if text != nil && d.Local {
			for _, match := range querylang.NewLiteralSymbols(d.Name).Find(text) {
				offsets = append(offsets, match.Start)
			}
		}
		file = definitions.Parse(t.cache, version, text, offsets)
		return err
	})
	return file, err
}

func (t *tracer) newOpener(d *definitions.Definition) definitions.Opener {
	return func(change repo.Change) (definitions.ChangedFile, error) {
		oldVersion, newVersion := snapshot.GetVersions(change)
		before, err := t.parseAll(oldVersion, d)
		if err != nil {
			return definitions.ChangedFile{}, err
		}
		after, err := t.parseAll(newVersion, d)
		return definitions.ChangedFile{Old: before, New: after}, err
	}
}
