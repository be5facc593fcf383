package syntaxtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/extract"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// BindingForm is a small valid program and every name that it binds. Each is "kind:Container.name", with a leading + if
// it is public, and with ~ instead of the colon if it is only declared. A local name has no container.
type BindingForm struct {
	Source, Names string
}

// CheckBindingForms fails the test unless each form parses in the language of path, and binds exactly its names.
func CheckBindingForms(t *testing.T, path string, forms []BindingForm) {
	t.Helper()
	for _, form := range forms {
		file := NewFile(path, form.Source+"\n")
		var names []string
		for _, d := range MustSummarize(t, file).Definitions {
			names = append(names, FormatBinding(d))
		}
		if got := strings.Join(names, " "); got != form.Names {
			t.Errorf("%s\n got %s\nexpected %s", form.Source, got, form.Names)
		}
		if found := MustOutline(t, file, ListWordOffsets(file)); found.HasSyntaxError || len(found.Unparsed) > 0 {
			t.Errorf("%s\nhas syntax errors at %v", form.Source, found.Unparsed)
		}
	}
}

// FormatBinding formats d as an element of BindingForm.Names.
func FormatBinding(d summary.Definition) string {
	kind := string(d.Kind) + ":"
	if d.Role == summary.Declares {
		kind = string(d.Kind) + "~"
	}
	switch {
	case d.Local:
		return kind + d.Name
	case d.Public:
		return "+" + kind + extract.JoinNames(d.Container, d.Name)
	}
	return kind + extract.JoinNames(d.Container, d.Name)
}

// HeaderEdit is two versions of a file, and the parts of its last definition that differ between them.
type HeaderEdit struct {
	Before, After, Differences string
}

// CheckHeaderEdits fails the test unless the versions of each edit, in the language of path, differ as expected.
func CheckHeaderEdits(t *testing.T, path string, edits []HeaderEdit) {
	t.Helper()
	getLastDefinition := func(source string) summary.Definition {
		all := MustOutline(t, NewFile(path, source+"\n"), nil).Definitions
		return all[len(all)-1]
	}
	for _, edit := range edits {
		before, after := getLastDefinition(edit.Before), getLastDefinition(edit.After)
		var differences []string
		compare := func(part string, isSame bool) {
			if !isSame {
				differences = append(differences, part)
			}
		}
		compare("container", before.Container == after.Container)
		compare("shape", slices.Equal(before.SignatureHashes, after.SignatureHashes))
		compare("modifiers", slices.Equal(before.ModifierHashes, after.ModifierHashes))
		compare("body", slices.Equal(before.BodyHashes, after.BodyHashes))
		if got := strings.Join(differences, " "); got != edit.Differences {
			t.Errorf("%s\n%s\ndiffer in %q, expected %q", edit.Before, edit.After, got, edit.Differences)
		}
	}
}

// FormatOutline returns the definitions in source as "kind:Container.name". A leading "-" means not public, and
// a "~" instead of the colon means a declaration.
func FormatOutline(t *testing.T, path, source string) string {
	t.Helper()
	found := MustOutline(t, NewFile(path, source+"\n"), nil)
	if found.HasSyntaxError || len(found.Unparsed) > 0 {
		t.Errorf("%s has syntax errors: %s", path, source)
	}
	var all []string
	for _, d := range found.Definitions {
		entry := string(d.Kind) + map[summary.Role]string{summary.Defines: ":", summary.Declares: "~"}[d.Role] +
			extract.JoinNames(d.Container, d.Name)
		if !d.Public {
			entry = "-" + entry
		}
		all = append(all, entry)
	}
	return strings.Join(all, " ")
}

// CheckOutlines checks each of cases: a source in the language of path, and the expected result of FormatOutline.
func CheckOutlines(t *testing.T, path string, cases [][2]string) {
	t.Helper()
	for _, tc := range cases {
		source, expected := tc[0], tc[1]
		if got := FormatOutline(t, path, source); got != expected {
			t.Errorf("%s: %s\n got %s\nexpected %s", path, source, got, expected)
		}
	}
}

// CheckPruning labels each of offsets alone, so that all other code is pruned, and compares with a full query.
func CheckPruning(t *testing.T, file *lex.File, offsets []int) {
	t.Helper()
	full := NewQuery(file, ListWordOffsets(file))
	if err := full.Run(); err != nil {
		t.Fatal(err)
	}
	for _, offset := range offsets {
		expected := full.Labels[slices.Index(full.Targets, offset)]
		single := languages.NewWords(file, []int{offset})
		if got := MustLabel(t, single)[0]; got != expected {
			t.Errorf("at %.30q: got %+v, expected %+v", file.Text[offset:], got, expected)
		}
		scopes, err := single.ComputeScopes()
		if got := scopes[0]; err != nil || got.Scope != expected.Scope || got.Container != expected.Container {
			t.Errorf("the scope at %.30q: got %+v, %v, expected %+v", file.Text[offset:], got, err, expected)
		}
	}
}
