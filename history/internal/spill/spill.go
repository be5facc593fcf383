// Package spill implements an external merge sort: it stores runs (sorted sequences of records) in a temporary file and
// merges them. It serves results that exceed memory and are not computed in output order.
package spill

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// Runs is a set of sorted runs in a temporary file. T must be encodable by encoding/gob. The caller must call Close.
type Runs[T any] struct {
	file       *os.File
	endOffsets []int64
}

// New creates an empty set of runs.
func New[T any]() (*Runs[T], error) {
	file, err := os.CreateTemp("", "symhist-spill-")
	if err != nil {
		return nil, fmt.Errorf("create a temporary file for a large result: %w", err)
	}
	// Unlinking the open file frees it even if the process is killed. Where that fails, Close deletes it.
	_ = os.Remove(file.Name())
	return &Runs[T]{file: file}, nil
}

// Close deletes the file. No result depends on that, so errors are ignored.
func (r *Runs[T]) Close() {
	_ = r.file.Close()
	_ = os.Remove(r.file.Name())
}

// Add appends a run of the records that produce emits, which must be sorted.
func (r *Runs[T]) Add(produce func(emit func(T) error) error) error {
	buffered := bufio.NewWriter(r.file)
	encoder := gob.NewEncoder(buffered)
	if err := produce(func(record T) error { return encoder.Encode(record) }); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	end, err := r.file.Seek(0, io.SeekCurrent)
	r.endOffsets = append(r.endOffsets, end)
	return err
}

// Merge emits the records of all runs in the order of compare. Among equal records, the earlier run's comes first.
func (r *Runs[T]) Merge(compare func(a, b T) int, emit func(T) error) error {
	readers, err := r.openReaders()
	if err != nil {
		return err
	}
	byNext := func(a, b *runReader[T]) int { return compare(a.next, b.next) }
	for {
		readers = slices.DeleteFunc(readers, func(run *runReader[T]) bool { return run.isAtEOF })
		if len(readers) == 0 {
			return nil
		}
		first := slices.MinFunc(readers, byNext)
		if err := emit(first.next); err != nil {
			return err
		}
		if err := first.readNext(); err != nil {
			return err
		}
	}
}

// openReaders returns a reader positioned at the first record of each run.
func (r *Runs[T]) openReaders() ([]*runReader[T], error) {
	var readers []*runReader[T]
	var start int64
	for _, end := range r.endOffsets {
		run := &runReader[T]{decoder: gob.NewDecoder(io.NewSectionReader(r.file, start, end-start))}
		if err := run.readNext(); err != nil {
			return nil, err
		}
		readers = append(readers, run)
		start = end
	}
	return readers, nil
}

// runReader is a cursor over one run.
type runReader[T any] struct {
	decoder *gob.Decoder
	next    T
	isAtEOF bool
}

func (r *runReader[T]) readNext() error {
	var record T // a fresh value each time, since gob does not overwrite fields that were encoded as zero
	err := r.decoder.Decode(&record)
	r.next = record
	if errors.Is(err, io.EOF) {
		r.isAtEOF = true
		return nil
	}
	return err
}
