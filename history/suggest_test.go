package history

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symhist/symhist/testdata/gittest"
)

func TestExplainNamesCommitThatRemovedDefinition(t *testing.T) {
	requireParser(t)
	repository := gittest.New(t)
	repository.Commit(files{
		"lib.py": "def load(): pass\ndef save(): pass\ndef keep(): pass\n",
		"use.py": "load()\nsave()\nexternal()\n",
	})
	definitionRemoval := repository.Commit(files{"lib.py": "def keep(): pass\n"})
	referenceRemoval := repository.Commit(files{"use.py": "save()\n"})
	s := openIndexed(t, repository)
	type summary struct {
		Removal, LastReference string
		InCode                 bool
	}
	for name, expected := range map[string]summary{
		"load":     {Removal: definitionRemoval, LastReference: referenceRemoval},
		"save":     {Removal: definitionRemoval, InCode: true},
		"external": {LastReference: referenceRemoval},
		"keep":     {},
	} {
		absence, err := s.Explain(t.Context(), Revision{}, name)
		actual := summary{InCode: absence.InCode}
		if absence.Removal != nil {
			actual.Removal = absence.Removal.Hash
		}
		if absence.LastReference != nil {
			actual.LastReference = absence.LastReference.Hash
		}
		if difference := cmp.Diff(expected, actual); err != nil || difference != "" {
			t.Errorf("%s: %v (-expected +actual):\n%s", name, err, difference)
		}
	}
}
