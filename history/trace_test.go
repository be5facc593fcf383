package history

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

// dialect has the format strings of one language for the parts of a random library.
type dialect struct {
	extension string
	// open and export take a name; function takes a name, parameters and statements.
	open, function, export        string
	close, statement, deprecation string
}

var dialects = []dialect{
	{
		extension: ".cpp", open: "namespace %s {\n", close: "}\n", deprecation: "// Deprecated: soon\n",
		function: "int %s(%s) {\n%s}\n", statement: "  %s;\n", export: "int %s(long);\n",
	},
	{
		extension: ".js", open: "namespace_%s();\n", close: "end();\n", deprecation: "/** @deprecated */\n",
		function: "function %s(%s) {\n%s}\n", statement: "  %s;\n", export: "module.exports = {\n  %s,\n};\n",
	},
	{
		extension: ".rb", open: "class %s\n", close: "end\n", deprecation: "# @deprecated\n",
		function: "def %s(%s)\n%send\n", statement: "  %s\n", export: "private :%s\n",
	},
	{
		extension: ".rs", open: "mod %s {\n", close: "}\n", deprecation: "#[deprecated]\n",
		function: "fn %s(%s) {\n%s}\n", statement: "  %s;\n", export: "pub use %s;\n",
	},
}

// routine is a function of a random library.
type routine struct {
	name, parameters         string
	statements               []string
	isDeprecated, isExported bool
}

// module is a file. Its first containedCount routines are inside container.
type module struct {
	container      string
	containedCount int
	routines       []routine
}

type library map[string]module

func (l library) render(d dialect) files {
	rendered := files{}
	for path, m := range l {
		var text, exports strings.Builder
		fmt.Fprintf(&text, d.open, m.container)
		for n, r := range m.routines {
			if n == m.containedCount {
				text.WriteString(d.close)
			}
			var body strings.Builder
			for _, statement := range r.statements {
				fmt.Fprintf(&body, d.statement, statement)
			}
			if r.isDeprecated {
				text.WriteString(d.deprecation)
			}
			fmt.Fprintf(&text, d.function+"\n\n", r.name, r.parameters, body.String())
			if r.isExported {
				fmt.Fprintf(&exports, d.export, r.name)
			}
		}
		if m.containedCount >= len(m.routines) {
			text.WriteString(d.close)
		}
		rendered[path+d.extension] = text.String() + exports.String()
	}
	return rendered
}

func newRoutine(id int) routine {
	r := routine{name: fmt.Sprint("task", id)}
	for n := range 5 {
		r.statements = append(r.statements, fmt.Sprintf("step%d_%d(left%[1]d, right%[1]d_%[2]d)", id, n))
	}
	return r
}

// applyRandomEdit makes one random change. Any name that it generates contains id.
func (l library) applyRandomEdit(rng *rand.Rand, id int) {
	path := pickRandom(rng, slices.Sorted(maps.Keys(l)))
	m := l[path]
	m.routines = slices.Clone(m.routines)
	n := rng.IntN(len(m.routines))
	r := &m.routines[n]
	var moved []routine
	switch rng.IntN(11) {
	case 0:
		m.routines = slices.Insert(m.routines, n, newRoutine(id))
	case 1:
		r.name = fmt.Sprint("renamed", id)
	case 2:
		r.statements = append(slices.Clone(r.statements), fmt.Sprintf("more%d()", id))
	case 3:
		r.isDeprecated = !r.isDeprecated
	case 4:
		r.isExported = !r.isExported
	case 5:
		m.containedCount = rng.IntN(len(m.routines) + 1)
	case 6:
		m.container = fmt.Sprint("Box", id)
	case 7:
		delete(l, path)
		path = fmt.Sprintf("dir%d/%s", id, path)
	case 8: // extract the body, and leave a wrapper under the old name
		moved = []routine{{name: fmt.Sprint("impl", id), statements: r.statements}}
		r.statements = []string{moved[0].name + "()"}
	default:
		if len(m.routines) > 1 {
			moved = []routine{*r}
			m.routines = slices.Delete(m.routines, n, n+1)
		}
	}
	l[path] = m
	destination := pickRandom(rng, slices.Sorted(maps.Keys(l)))
	m = l[destination]
	m.routines = slices.Concat(m.routines, moved)
	l[destination] = m
}

func encodeJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	checkErrors(t, err)
	return string(text)
}

// traceByCompare traces the function name backward through the Compare result of each commit. Names are never reused.
func traceByCompare(t *testing.T, name string, hashes []string, byCommit [][]DefinitionChange) (entries []string) {
	for n, changes := range slices.Backward(byCommit) {
		for _, c := range changes {
			if c.New == nil || c.New.Name != name || c.New.Prototype {
				continue
			}
			entries = append(entries, hashes[n]+encodeJSON(t, c))
			if c.Old == nil {
				return entries
			}
			name = c.Old.Name
			break
		}
	}
	return entries
}

func TestTraceEntriesMatchCompare(t *testing.T) {
	requireParser(t)
	for seed := range getSeedCount(12) {
		rng := rand.New(rand.NewPCG(seed, 3))
		d := dialects[int(seed)%len(dialects)]
		l := library{
			"a": {container: "A", containedCount: 1, routines: []routine{newRoutine(1001), newRoutine(1002)}},
			"b": {container: "B", containedCount: 2, routines: []routine{newRoutine(1003), newRoutine(1004)}},
		}
		commits := []gittest.CommitSpec{{Files: l.render(d)}}
		for n := 1; n < 30; n++ {
			for editIndex := range 1 + rng.IntN(2) {
				l.applyRandomEdit(rng, 10*n+editIndex)
			}
			commits = append(commits, gittest.CommitSpec{Files: l.render(d), Parents: []int{n - 1}})
		}
		repository := selectBackend(seed / 3).newRepo(t)
		hashes := repository.ImportCommits(commits)
		s := selectBackend(seed/3).openRepo(t, repository)
		byCommit := make([][]DefinitionChange, len(hashes))
		for n, hash := range hashes {
			var err error
			byCommit[n], err = collectRecords(
				s.Compare(t.Context(), CompareQuery{Range: ParseRange(hash + "^!"), Only: allAspects}),
			)
			checkErrors(t, err)
		}
		for _, m := range l {
			for _, r := range m.routines {
				entries, err := collectRecords(s.Trace(t.Context(), TraceQuery{Symbol: r.name}))
				checkErrors(t, err)
				var got []string
				for _, entry := range entries {
					if entry.Guessed { // allowed only where Compare reports an addition
						added := DefinitionChange{New: entry.New, Aspects: []Aspect{AspectAdded}}
						got = append(got, entry.Hash+encodeJSON(t, added))
						break
					}
					got = append(got, entry.Hash+encodeJSON(t, entry.DefinitionChange))
				}
				expected := traceByCompare(t, r.name, hashes, byCommit)
				expectEqual(t, fmt.Sprint("seed ", seed, ", ", r.name), strings.Join(got, "\n"),
					strings.Join(expected, "\n"))
			}
		}
	}
}
