package spill

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

type record struct {
	Key  int
	Note string
}

func compareKeys(a, b record) int { return cmp.Compare(a.Key, b.Key) }

func createRuns(t *testing.T, lists ...[]record) *Runs[record] {
	t.Helper()
	runs, err := New[record]()
	if err != nil {
		t.Fatal(err)
	}
	for _, list := range lists {
		err := runs.Add(func(emit func(record) error) error {
			for _, r := range list {
				if err := emit(r); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return runs
}

func TestMergeEqualsStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lists [][]record
	for _, length := range []int{3000, 0, 1, 500, 0} {
		list := make([]record, length)
		for n := range list {
			list[n] = record{Key: random.IntN(200), Note: strings.Repeat("\xff", random.IntN(3))}
		}
		slices.SortFunc(list, compareKeys)
		lists = append(lists, list)
	}
	expected := slices.Concat(lists...)
	slices.SortStableFunc(expected, compareKeys)

	runs := createRuns(t, lists...)
	defer runs.Close()
	var got []record
	err := runs.Merge(compareKeys, func(r record) error {
		got = append(got, r)
		return nil
	})
	if err != nil || !slices.Equal(got, expected) {
		t.Errorf("got %d records and error %v, expected %d sorted records", len(got), err, len(expected))
	}
}

func TestMergeStopsOnErrorAndDeletesFile(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("TMPDIR", directory)
	runs := createRuns(t, []record{{Key: 1}, {Key: 2}})
	errStop := errors.New("stop")
	if err := runs.Merge(compareKeys, func(record) error { return errStop }); !errors.Is(err, errStop) {
		t.Errorf("got %v", err)
	}
	runs.Close()
	if remaining, _ := os.ReadDir(directory); len(remaining) > 0 {
		t.Errorf("files remain after Close: %v", remaining)
	}
}

func TestErrorNamesMissingTemporaryDirectory(t *testing.T) {
	directory := t.TempDir() + "/absent"
	t.Setenv("TMPDIR", directory)
	if _, err := New[record](); err == nil || !strings.Contains(err.Error(), directory) {
		t.Errorf("got %v", err)
	}
}
