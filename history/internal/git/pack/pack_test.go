package pack

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	objectcache "github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/testdata/gittest"
)

func requireNoError(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// newDeltaRepo returns a repository whose files change slightly in each commit, so git builds long delta chains.
func newDeltaRepo(t testing.TB, commits int) *gittest.Repo {
	t.Helper()
	rng, repo := rand.New(rand.NewPCG(5, 6)), gittest.New(t)
	var lines []string
	var history []gittest.CommitSpec
	for n := range commits {
		for range 1 + 3000/(1+len(lines)) {
			lines = slices.Insert(lines, rng.IntN(len(lines)+1), fmt.Sprintf("line %d of %d\n", rng.Int(), n))
		}
		files := gittest.Files{"large": strings.Join(lines, ""), "dir/small": strings.Join(lines[:20], ""), "empty": ""}
		history = append(history, gittest.CommitSpec{Files: files})
		if n > 0 {
			history[n].Parents = []int{n - 1}
		}
	}
	repo.ImportCommits(history)
	repo.RunGit("tag", "-am", "a tag", "v1")
	return repo
}

var missingHash = oid.FromBytes([]byte{1})

func readObjectData(o Object) ([]byte, error) { return readAll(o.Reader()) }

func readAll(reader io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

func readGoGitObjects(t *testing.T, repo *gittest.Repo) map[oid.Hash]string {
	t.Helper()
	objects := map[oid.Hash]string{}
	storage := filesystem.NewStorage(osfs.New(filepath.Join(repo.Dir, ".git")), objectcache.NewObjectLRUDefault())
	all, err := storage.IterEncodedObjects(plumbing.AnyObject)
	if err == nil {
		err = all.ForEach(func(o plumbing.EncodedObject) error {
			content, err := readObjectData(o)
			hash := o.Hash()
			objects[oid.FromBytes(hash[:])] = o.Type().String() + string(content)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func openStore(t testing.TB, repo *gittest.Repo) *Store {
	t.Helper()
	s, err := Open(oid.SHA1, filepath.Join(repo.Dir, ".git", "objects"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func readObject(s *Store, hash oid.Hash) (string, error) {
	o, err := s.ReadObject(hash)
	if err != nil {
		return "", err
	}
	content, err := readObjectData(o)
	return o.Type().String() + string(content), err
}

func expectObjects(t *testing.T, s *Store, expected map[oid.Hash]string) {
	t.Helper()
	for hash, content := range expected {
		if got, err := readObject(s, hash); got != content {
			t.Fatalf("%s differs from go-git's: %v", hash, err)
		}
	}
	listed := 0
	for first := range byteValues {
		hashes, err := s.FindByPrefix(fmt.Sprintf("%02x", first))
		requireNoError(t, err)
		listed += len(hashes)
	}
	_, err := s.ReadObject(missingHash)
	if listed != len(expected) || !errors.Is(err, plumbing.ErrObjectNotFound) {
		t.Errorf("listed %d of %d objects; a missing object gives %v", listed, len(expected), err)
	}
}

func TestAllObjectsMatchGoGit(t *testing.T) {
	repo := newDeltaRepo(t, 90)
	expected, longLived := readGoGitObjects(t, repo), openStore(t, repo)
	for name, repack := range map[string]string{
		"offset deltas":      "repack -adfq --depth=200",
		"ref deltas":         "-c repack.useDeltaBaseOffset=false repack -adfq",
		"stored":             "-c pack.compression=0 repack -adFq --depth=0 --max-pack-size=1m",
		"index of version 1": "-c pack.indexVersion=1 repack -adFq --depth=7",
	} {
		repo.RunGit(strings.Fields(repack)...)
		t.Run(name, func(t *testing.T) { expectObjects(t, openStore(t, repo), expected) })
	}
	t.Run("repacked while open", func(t *testing.T) { expectObjects(t, longLived, expected) })
	t.Run("64-bit offsets, as in a pack over 2 GiB", func(t *testing.T) {
		repo.RunGit("repack", "-adq")
		packs, _ := filepath.Glob(filepath.Join(repo.Dir, ".git/objects/pack/*.pack"))
		_ = os.Remove(strings.TrimSuffix(packs[0], "pack") + "idx")
		repo.RunGit("index-pack", "--index-version=2,64", packs[0])
		expectObjects(t, openStore(t, repo), expected)
	})
}

func repackAndRead(t testing.TB, repo *gittest.Repo) (paths [2]string, contents [2][]byte) {
	t.Helper()
	repo.RunGit("repack", "-adfq")
	for n, extension := range []string{"pack", "idx"} {
		found, _ := filepath.Glob(filepath.Join(repo.Dir, ".git/objects/pack/*."+extension))
		paths[n] = found[0]
		contents[n], _ = os.ReadFile(found[0])
	}
	return paths, contents
}

func TestCorruptionNeverYieldsWrongContent(t *testing.T) {
	repo := newDeltaRepo(t, 6)
	paths, contents := repackAndRead(t, repo)
	expected, rng := readGoGitObjects(t, repo), rand.New(rand.NewPCG(7, 8))
	for trial := range 200 {
		fileIndex := trial % 2
		corrupt := slices.Clone(contents[fileIndex])
		if offset := rng.IntN(len(corrupt)); trial%10 < 2 {
			corrupt = corrupt[:offset]
		} else {
			corrupt[offset] ^= 1 << rng.IntN(8)
		}
		replace := func(content []byte) {
			if err := errors.Join(os.Remove(paths[fileIndex]), os.WriteFile(paths[fileIndex], content, 0o666)); err !=
				nil {
				t.Fatal(err)
			}
		}
		replace(corrupt)
		s := openStore(t, repo)
		for hash, content := range expected {
			got, err := readObject(s, hash)
			isWrong := err == nil && got != content
			isUnclear := err != nil && !strings.Contains(err.Error(), "corrupt pack")
			if isWrong || isUnclear {
				t.Fatalf("trial %d: %s is wrong, or the error is unclear: %v", trial, hash, err)
			}
		}
		replace(contents[fileIndex])
	}
}

func encodeDelta(baseSize, size uint64, instructions ...byte) []byte {
	return append(binary.AppendUvarint(binary.AppendUvarint(nil, baseSize), size), instructions...)
}

func TestOversizedDeltaResultIsRejectedBeforeAllocation(t *testing.T) {
	base := &content{size: 1 << 16, data: make([]byte, 1<<16)}
	_, err := applyDelta(base, encodeDelta(1<<16, 1<<40, 0x80))
	if err == nil || !strings.Contains(err.Error(), "declares a size") {
		t.Errorf("incorrect declared size: %v", err)
	}
	oversized, err := applyDelta(base, encodeDelta(1<<16, 1<<32, bytes.Repeat([]byte{0x80}, 1<<16)...))
	if err == nil {
		_, err = oversized.open()
	}
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("correct declared size: %v", err)
	}
}

// Only the entry's declared size is oversized, since nothing else is checked.
func TestOversizedDeltaIsNotCorruption(t *testing.T) {
	blob := append([]byte{0x35}, deflate(t, []byte("hello"), zlib.DefaultCompression)...)
	header := append(binary.AppendUvarint([]byte{0xe0}, (maxDeltaSize+16)>>lowSizeBits), byte(len(blob)))
	delta := deflate(t, encodeDelta(5, 1<<29, make([]byte, 100)...), zlib.DefaultCompression)
	data := slices.Concat(make([]byte, packHeaderSize), blob, header, delta, make([]byte, maxDeltaSize/1000))
	loc := location{pack: &packFile{packMap: mappedFile{data: data}}, offset: int64(packHeaderSize + len(blob))}
	found, err := resolver{cache: &cache{}}.resolveLocation(loc, 0)
	requireNoError(t, err)
	_, err = found.open()
	if found.kind != plumbing.BlobObject || found.size != 1<<29 || !errors.Is(err, ErrTooLarge) {
		t.Errorf("a %s of %d bytes: %v", found.kind, found.size, err)
	}
}

func FuzzDelta(f *testing.F) {
	base := bytes.Repeat([]byte("0123456789"), 100)
	f.Add(encodeDelta(1000, 503, 0xb1, 7, 0xf4, 1, 3, 'n', 'e', 'w'), encodeDelta(503, 400, 0xb1, 103, 0x90, 1))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		c, expected := &content{size: int64(len(base)), data: base}, base
		for _, delta := range [][]byte{first, second} {
			next, err := applyDelta(c, delta)
			if err != nil || next.stream != nil {
				return
			}
			validated, err := validateDelta(delta, c.size)
			requireNoError(t, err)
			reference := validated.applyToBytes(expected)
			if got, _ := readAll(next.open()); !bytes.Equal(got, reference) {
				t.Fatal("the chunks differ from the delta applied byte by byte")
			}
			c, expected = next, reference
		}
	})
}

func FuzzPack(f *testing.F) {
	encodeEntry := func(header []byte, data []byte) []byte {
		return append(header, deflate(f, data, zlib.DefaultCompression)...)
	}
	blob := encodeEntry([]byte{0x35}, []byte("hello"))
	_, contents := repackAndRead(f, newDeltaRepo(f, 1))
	f.Add(append(blob, encodeEntry([]byte{0x64, byte(len(blob))}, encodeDelta(5, 4, 0x90, 4))...), contents[1],
		uint16(len(blob)))
	f.Fuzz(func(t *testing.T, body, index []byte, offset uint16) {
		p := &packFile{
			packMap: mappedFile{data: slices.Concat(make([]byte, packHeaderSize), body,
				make([]byte, oid.SHA1.Size()))},
			indexMap: mappedFile{data: index},
		}
		var err error
		p.index, err = parseIndex(index, oid.SHA1.Size())
		if err != nil || int(offset) >= len(body) {
			return
		}
		p.indexTrailer = p.readTrailer(index)
		r := resolver{list: newPackList([]*packFile{p}, nil), cache: &cache{}}
		c, err := r.resolveLocation(location{pack: p, offset: packHeaderSize + int64(offset)}, 0)
		if err == nil && c.stream == nil {
			if got, _ := readAll(c.open()); int64(len(got)) != c.size {
				t.Fatalf("%d bytes of %d", len(got), c.size)
			}
		}
		for n := range min(p.index.count, 8) {
			_, _ = r.resolveHash(oid.FromBytes(p.index.getHash(n)), 0)
		}
	})
}
