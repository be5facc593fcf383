//go:build cgo

package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

const sampleArchive = `
-- go.mod --
module example.com/m
-- disk/disk.go --
package disk

import "io"

type File struct{ io.Reader; size int }
type Log struct{ *File }

func New() *File { return &File{} }
func (f *File) Close() { flush(func() { New() }) }
func flush(func()) {}

var first = New()
-- disk/user.go --
package disk

func use(l Log) { l.Close(); New() }
-- main.go --
package main

import (
	"errors"
	other "a.org/pkg/errors"

	"example.com/m/disk"
)

func main() { disk.New().Close(); errors.New(""); other.New(""); lost.Close() }
-- py/__init__.py --
from .cart import Cart as Basket, total
from . import cart
-- py/cart.py --
from pickle import loads as thaw

class Cart:
    def Close(self): thaw(b"")
def total(): ...
-- py/user.py --
from py import Basket as Trolley
-- js/index.ts --
export * from "./door";
export { default as Gate } from "./door";
export * from "elsewhere";
-- js/door.ts --
export default class Door { static open() {} open() {} }
export function knock(a: string): void;
export function knock(a: any) {}
function hidden() {}
-- js/user.ts --
import Portal from "./door";
-- notes.rb --
Close
`

func joinMemberNames(members []Member) string {
	var names []string
	for _, m := range members {
		names = append(names, m.Name)
	}
	return strings.Join(names, " ")
}

func (m *memoryFiles) findDefinition(t *testing.T, r *Resolver, path, text string) Definition {
	t.Helper()
	return r.findWord(m.findLocation(t, path, text)).definition().toPublic()
}

func TestQualifiedNames(t *testing.T) {
	files := parseArchive(sampleArchive)
	for _, c := range []struct {
		qualifier, name, path, text string
		expected                    MatchStatus
	}{
		{"File", "Close", "main.go", "().^Close", Resolved},
		{"disk.File", "Close", "main.go", "().^Close", Resolved},
		{"example.com/m/disk.File", "Close", "main.go", "().^Close", Resolved},
		{"Log", "Close", "disk/user.go", "Close", Resolved},
		{"File", "Close", "main.go", "lost.^Close", Unresolved},
		{"File", "Close", "notes.rb", "Close", Unresolved},
		{"File", "Close", "py/cart.py", "Close", Excluded},
		{"Cart", "Close", "main.go", "lost.^Close", Excluded},
		{"disk", "New", "disk/user.go", "New", Resolved},
		{"disk", "New", "main.go", "errors.^New", Excluded},
		{"m/disk", "New", "main.go", "disk.^New", Excluded},
		{"errors", "New", "main.go", "errors.^New", Resolved},
		{"errors", "New", "main.go", "other.^New", Resolved},
		{"a.org/pkg/errors", "New", "main.go", "other.^New", Resolved},
		{"a.org/pkg/errors", "New", "main.go", "errors.^New", Excluded},
		{"pickle", "loads", "py/cart.py", "thaw(", Resolved},
		{"py", "Basket", "py/cart.py", "Cart", Resolved},
		{"", "New", "disk/user.go", "New", Resolved},
	} {
		r := newResolver(t, files)
		if got := r.MatchTargets(files.findLocation(t, c.path, c.text), r.LookupName(c.qualifier, c.name)...); got !=
			c.expected {
			t.Errorf("%s.%s at %q: status %d, expected %d", c.qualifier, c.name, c.text, got, c.expected)
		}
	}
}

func TestLookupNameFindsKotlinExtension(t *testing.T) {
	files := parseArchive(`
-- Pipe.kt --
package shop
class Pipe
-- Extensions.kt --
package shop
fun Pipe.shred() {}
-- Main.kt --
package shop
fun run(pipe: Pipe) { pipe.shred() }
`)
	call := files.findLocation(t, "Main.kt", "shred")
	for _, qualifier := range []string{"", "shop"} {
		r := newResolver(t, files)
		if status := r.MatchTargets(call, r.LookupName(qualifier, "shred")...); status != Resolved {
			t.Errorf("qualifier %q: status %d, expected %d", qualifier, status, Resolved)
		}
	}
}

func TestAliases(t *testing.T) {
	r := newResolver(t, parseArchive(sampleArchive))
	for name, expected := range map[string]string{
		"cart.Cart": "Basket Trolley", "pickle.loads": "thaw", "door.Door": "Gate Portal", "disk.New": "",
	} {
		qualifier, last, _ := strings.Cut(name, ".")
		if got := strings.Join(r.ListAliases(r.LookupName(qualifier, last)...), " "); got != expected {
			t.Errorf("%s has the aliases %q, expected %q", name, got, expected)
		}
	}
}

func TestCalls(t *testing.T) {
	files := parseArchive(sampleArchive)
	r := newResolver(t, files)
	var names []string
	for _, call := range r.ListCalls(files.findDefinition(t, r, "main.go", "main()")) {
		names = append(names, fmt.Sprint(call.Name, call.IsResolved))
	}
	if got, expected := strings.Join(names, " "), "Newtrue Closetrue Newtrue Newtrue Closefalse"; got != expected {
		t.Errorf("main calls %s, expected %s", got, expected)
	}
	for text, expected := range map[string]string{"{ ^New() })": "Close", "= ^New()": "first"} {
		at := files.findLocation(t, "disk/disk.go", text)
		if caller, found := r.FindCaller(at); !found || caller.Name != expected || !r.IsCall(at) {
			t.Errorf("%q is not a call by %s", text, expected)
		}
	}
	if r.IsCall(files.findLocation(t, "disk/disk.go", "New")) {
		t.Error("IsCall is true for a definition")
	}
}

func TestExports(t *testing.T) {
	files := parseArchive(sampleArchive)
	r := newResolver(t, files)
	for path, expected := range map[string]string{
		"disk/user.go":   "example.com/m/disk: File Log New true",
		"py/__init__.py": "py: Basket cart total true",
		"js/index.ts":    "js: Gate knock false",
	} {
		members, isComplete := r.ListExports(path)
		if got := fmt.Sprintf("%s: %s %t", r.GetImportPath(path), joinMemberNames(members), isComplete); got !=
			expected {
			t.Errorf("%s exports %q, expected %q", path, got, expected)
		}
	}
}

func TestDefinitionsAndCandidates(t *testing.T) {
	files := parseArchive(sampleArchive)
	r := newResolver(t, files)
	if got := r.ListDefinitions(r.FindTarget(files.findDefinition(t, r, "js/door.ts", "knock"))); len(got) != 2 {
		t.Errorf("knock has %d definitions, expected its overload and its body", len(got))
	}
	got := r.ListCandidates(files.findLocation(t, "main.go", "lost.^Close"))
	if len(got) != 1 || got[0].Definitions[0].Path != "disk/disk.go" {
		t.Errorf("the candidates are %v, expected only Go's method", got)
	}
}

func TestOnlyRequiredFilesAreParsed(t *testing.T) {
	for expected, runQuery := range map[string]func(*Resolver, *memoryFiles){
		"disk/disk.go main.go": func(r *Resolver, files *memoryFiles) {
			r.Resolve(files.findLocation(t, "main.go", "().^Close"))
		},
		"": func(r *Resolver, _ *memoryFiles) { r.ListAliases(r.LookupName("errors", "New")...) },
		"disk/user.go": func(r *Resolver, files *memoryFiles) {
			r.MatchTargets(files.findLocation(t, "main.go", "lost"),
				r.Resolve(files.findLocation(t, "disk/user.go", "l Log")).Targets...)
		},
	} {
		files := parseArchive(sampleArchive)
		runQuery(newResolver(t, files), files)
		var parsed []string
		for path := range files.parsed.Range {
			parsed = append(parsed, path.(string))
		}
		if slices.Sort(parsed); strings.Join(parsed, " ") != expected {
			t.Errorf("parsed %q, expected %q", parsed, expected)
		}
	}
}

// failingFiles fails to summarize the file unreadable or, if that is empty, fails every word search.
type failingFiles struct {
	*memoryFiles
	unreadable string
}

var errFailing = errors.New("failing")

func (f failingFiles) GetSummary(path string) (*summary.Summary, error) {
	if path == f.unreadable {
		return nil, errFailing
	}
	return f.memoryFiles.GetSummary(path)
}

func (f failingFiles) FindFilesWithWord(word string) ([]string, error) {
	if f.unreadable == "" {
		return nil, errFailing
	}
	return f.memoryFiles.FindFilesWithWord(word)
}

func TestReadErrorsLeaveImportedNameUnresolved(t *testing.T) {
	files := parseArchive(sampleArchive)
	at := files.findLocation(t, "main.go", "disk.^New")
	if r := newResolver(t, failingFiles{memoryFiles: files, unreadable: "disk/disk.go"}); r.Resolve(at).IsResolved ||
		r.Err() != nil {
		t.Errorf("with an unreadable defining file: %s, error %v", formatResolution(r.Resolve(at)), r.Err())
	}
	if r := newResolver(t, failingFiles{memoryFiles: files}); r.Resolve(at).IsResolved ||
		!errors.Is(r.Err(), errFailing) {
		t.Errorf("with a failing word search: %s, error %v", formatResolution(r.Resolve(at)), r.Err())
	}
}

func TestPathologicalProgramsTerminate(t *testing.T) {
	var doubling strings.Builder
	for n := range 60 {
		fmt.Fprintf(&doubling, "type T%d<A> = T%d<[A, A]>;\n", n, n+1)
	}
	calls := strings.Repeat(".f()", 3*maxDepth)
	for path, text := range map[string]string{
		"chain.go":    "package a\ntype T struct{}\nfunc (t T) f() T { return t" + calls + ".last }",
		"doubling.ts": doubling.String() + "type T60<A> = A;\ndeclare const a: T0<string> | T0<number>;\na.last",
		"growing.ts":  "interface G<T> extends G<G<T>> {}\ndeclare const g: G<string>;\ng.last",
		"itself.py":   "def f(): return f()\nclass A(A): ...\nT = list[T]\na: T = A()\n(f() or a[0][0] or A()).last",
		"lib.rs": "mod a { pub use super::b::*; } mod b { pub use super::a::*; } use a::*; struct K;\n" +
			"impl Deref for K { type Target = K; fn deref(&self) {} } impl<T: A> A for T {} trait A: A { fn g(); }\n" +
			"fn f(k: K, x: X) { m!(" + strings.Repeat("k, ", 2000) + "k.g().last) }",
		"Loop.cs":    "class A : B { int a = b.last; } class B : A { }",
		"loop.kt":    "typealias A = B\ntypealias B = A\nfun f(a: A) = f(a).last",
		"loop.php":   "<?php class A extends A { function f() { $a = $b; $b = $a; $this->f()->last; } }",
		"Bound.java": "class B<T extends U, U extends T> { T t; int a = t.missing().last; }",
	} {
		files := parseArchive("-- " + path + " --\n" + text)
		r := newResolver(t, files)
		m := r.Resolve(files.findLocation(t, path, "last"))
		if len(m.Targets) > 0 && m.Targets[0].External == "" || r.Err() != nil {
			t.Errorf("%s: %s, error %v", path, formatResolution(m), r.Err())
		}
	}
}
