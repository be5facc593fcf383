package store

import (
	"testing"

	"github.com/dgraph-io/badger/v4"
)

func openBadger(dir string) *badger.DB {
	small := badger.DefaultOptions(dir).WithLogger(nil).WithValueLogFileSize(1 << 20).WithMemTableSize(8 << 20)
	return must(badger.Open(small))
}

// createExternalDatabase returns the files of another program's badger directory, whose keys resemble page keys.
func createExternalDatabase(t *testing.T) fileTree {
	t.Helper()
	dir := t.TempDir()
	db := openBadger(dir)
	requireNoError(t, db.Update(func(txn *badger.Txn) error {
		return txn.Set(encodePageKey(commitsSection, 0), []byte("theirs"))
	}))
	requireNoError(t, db.Close())
	return readFileTree(t, dir)
}

func TestSegmentIsValidBadgerDirectory(t *testing.T) {
	dir := t.TempDir()
	writeIndex(t, dir, false, newTinyBatches()[0])
	db := openBadger(listSegments(dir)[0])
	requireNoError(t, db.VerifyChecksum())
	requireNoError(t, db.View(func(txn *badger.Txn) error {
		_, err := txn.Get(encodePageKey(wordsTable, 0))
		return err
	}))
	requireNoError(t, db.Close())
}
