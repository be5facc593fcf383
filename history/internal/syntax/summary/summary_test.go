package summary

import (
	"reflect"
	"testing"
)

func TestFindScopeReturnsInnermostScope(t *testing.T) {
	s := Summary{Scopes: []Scope{
		{Range: Range{End: 100}, Parent: NoIndex},
		{Range: Range{Start: 10, End: 50}, Parent: 0},
		{Range: Range{Start: 20, End: 30}, Parent: 1},
		{Range: Range{Start: 60, End: 70}, Parent: 0},
	}}
	for offset, expected := range map[int]int{0: 0, 10: 1, 20: 2, 29: 2, 30: 1, 50: 0, 65: 3, 70: 0, 100: 0} {
		if got := s.FindScope(offset); got != expected {
			t.Errorf("FindScope(%d) = %d, expected %d", offset, got, expected)
		}
	}
}

// An encoding would lose the identity of a shared pointer, and the content of an unexported field.
func TestSummaryContainsOnlyExportedValues(t *testing.T) {
	var checkType func(path string, fieldType reflect.Type)
	checkType = func(path string, fieldType reflect.Type) {
		switch fieldType.Kind() {
		case reflect.Pointer, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan:
			t.Errorf("%s has type %s, expected a value or an index", path, fieldType)
		case reflect.Slice, reflect.Array:
			checkType(path, fieldType.Elem())
		case reflect.Struct:
			for field := range fieldType.Fields() {
				if !field.IsExported() {
					t.Errorf("%s.%s is unexported", path, field.Name)
				}
				checkType(path+"."+field.Name, field.Type)
			}
		}
	}
	checkType("Summary", reflect.TypeFor[Summary]())
}

func TestLocalKinds(t *testing.T) {
	isLocal := map[Kind]bool{KindArgument: true, KindLocal: true, KindLabel: true, KindMember: false, "": false}
	for kind, expected := range isLocal {
		if got := kind.IsLocal(); got != expected {
			t.Errorf("Kind(%q).IsLocal() = %v, expected %v", kind, got, expected)
		}
	}
}
