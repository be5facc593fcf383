package render

import "encoding/json"

// Printer prints records of one type. End flushes any buffered output.
type Printer[T any] struct {
	Print func(T)
	End   func()
}

// newStreamPrinter returns an unbuffered printer that calls printRecord for each record.
func newStreamPrinter[T any](printRecord func(T)) Printer[T] {
	return Printer[T]{Print: printRecord, End: func() {}}
}

// newBatchPrinter returns a printer that buffers records. End passes those since the previous End to printBatch.
func newBatchPrinter[T any](printBatch func([]T)) Printer[T] {
	var batch []T
	return Printer[T]{
		Print: func(record T) { batch = append(batch, record) },
		End: func() {
			printBatch(batch)
			batch = batch[:0]
		},
	}
}

// NewPrinter returns build(o). If o.Records is set, the printer also writes JSON to it.
func NewPrinter[T any](o *Output, build func(*Output) Printer[T]) Printer[T] {
	printer := build(o)
	if o.Records == nil {
		return printer
	}
	records := build(&Output{Writer: o.Records, Format: JSON, MaxLines: o.MaxLines})
	return Printer[T]{
		Print: func(record T) {
			printer.Print(record)
			records.Print(record)
		},
		End: func() {
			printer.End()
			records.End()
		},
	}
}

// maxBufferedBytes limits the text that a format buffers in order to reorder records. It is about 10,000 lines, more
// than anyone reads in full. Past it, each such format falls back to a streaming layout, so that memory use does not
// grow with the result.
const maxBufferedBytes = 1 << 20

// selectPrinter returns the JSON, CSV or Markdown table printer for o.Format, or text for any other format. If nested
// is set, CSV has a row for each element of the record's list of records.
func selectPrinter[T any](o *Output, text Printer[T], nested bool, markdownColumns ...string) Printer[T] {
	switch o.Format {
	case JSON:
		return newJSONPrinter[T](o)
	case CSV:
		return newCSVPrinter[T](o, nested)
	case Markdown:
		return newMarkdownPrinter[T](o, markdownColumns)
	}
	return text
}

func newJSONPrinter[T any](o *Output) Printer[T] {
	encoder := json.NewEncoder(o)
	encoder.SetEscapeHTML(false)
	return newStreamPrinter(func(record T) {
		if err := encoder.Encode(record); o.err == nil {
			o.err = err
		}
	})
}
