package render

import (
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Table columns are derived from the record type by reflection, so they always match its JSON fields. A record that
// contains a list of records produces one row per element. For example, a log entry with two changes becomes:
//
//	commit   added  changes.change  changes.new.line
//	715f54e  2      added           10
//	715f54e  2      added           12

// column is a field of a record, named as in JSON, with dots for those of nested records.
type column struct {
	name string
	// fields is the index path of the struct field.
	fields []int
}

// listColumns returns the columns of T. It omits lists of records unless withLists is set.
func listColumns[T any](withLists bool) []column {
	return listNestedColumns(column{}, reflect.TypeFor[T](), withLists)
}

// listNestedColumns returns the columns of a nested record. parent.name is empty or ends in a dot.
func listNestedColumns(parent column, record reflect.Type, withLists bool) []column {
	var columns []column
	for field := range record.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := field.Type
		isList := inner.Kind() == reflect.Slice
		if isList || inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		isRecord := inner.Kind() == reflect.Struct && !inner.Implements(reflect.TypeFor[json.Marshaler]())
		c := column{name: parent.name + name, fields: slices.Concat(parent.fields, field.Index)}
		switch {
		case name == "-", isRecord && isList && !withLists:
			continue
		case field.Anonymous: // its fields are promoted to the parent
			c.name = parent.name
			columns = append(columns, listNestedColumns(c, inner, withLists)...)
		case isRecord:
			c.name += "."
			columns = append(columns, listNestedColumns(c, inner, withLists)...)
		default:
			columns = append(columns, c)
		}
	}
	return columns
}

func listColumnNames(columns []column) []string {
	names := make([]string, len(columns))
	for n, c := range columns {
		names[n] = c.name
	}
	return names
}

// iterateRows yields the cells of each row of record, at least one row. It reuses the slice.
func iterateRows(record any, columns []column) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		cells := make([]string, len(columns))
		rowCount := 1
		for row := 0; row < rowCount; row++ {
			for n, c := range columns {
				text, listLength := c.formatCell(reflect.ValueOf(record), row)
				cells[n] = text
				rowCount = max(rowCount, listLength)
			}
			if !yield(cells) {
				return
			}
		}
	}
}

// formatCell returns the text of c in the given row of record, and the length of the enclosing list, if any.
func (c column) formatCell(record reflect.Value, row int) (text string, listLength int) {
	v := record
	for _, field := range c.fields {
		if v.Kind() == reflect.Slice {
			listLength = v.Len()
			if row >= listLength {
				return "", listLength
			}
			v = v.Index(row)
		}
		v = reflect.Indirect(v)
		if !v.IsValid() { // a nil Old or New
			return "", listLength
		}
		v = v.Field(field)
	}
	return c.formatValue(v), listLength
}

// formatValue returns "" for false, and for a zero time, line or text_column, which JSON also omits.
func (c column) formatValue(v reflect.Value) string {
	timestamp, isTime := v.Interface().(time.Time)
	if isTime && !timestamp.IsZero() {
		return timestamp.Format(time.RFC3339)
	}
	omitsZero := isTime || v.Kind() == reflect.Bool || c.name == "text_column" || strings.HasSuffix(c.name, "line")
	if omitsZero && v.IsZero() {
		return ""
	}
	if v.Kind() == reflect.Slice {
		return strings.Trim(fmt.Sprint(v), "[]") // space-separated words
	}
	return fmt.Sprint(v)
}
