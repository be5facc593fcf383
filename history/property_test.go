package history

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/testdata/gittest"
)

func getSeedCount(count uint64) uint64 {
	if testing.Short() {
		return uint64(backendCount)
	}
	return count
}

func pickRandom[T any](rng *rand.Rand, items []T) T { return items[rng.IntN(len(items))] }

// generateHistory returns commits with branches, merges that take any file from either side, reverts, renames, files
// that become directories, and comment delimiters that are added and removed.
func generateHistory(rng *rand.Rand, length int) []gittest.CommitSpec {
	paths := []string{"a.c", "b.py", "d", "d/e.c", "d/f.md", "d.c", "g/h/i.js", "tool"}
	lines := []string{
		"x();",
		"x = y + x;",
		"/*",
		"*/",
		`"x`,
		"// x",
		"'''",
		"#!/bin/sh",
		"X xx x1",
		"",
		"\x00",
		"y(a_line_that_is_long_enough_to_be_an_anchor);",
	}
	commits := []gittest.CommitSpec{{Files: files{"a.c": "x();\n"}}}
	for n := 1; n < length; n++ {
		c := gittest.CommitSpec{Parents: []int{max(0, n-1-rng.IntN(6)/3*rng.IntN(5))}}
		c.Files = maps.Clone(commits[c.Parents[0]].Files)
		setFile := func(path, content string) {
			maps.DeleteFunc(c.Files, func(other, _ string) bool {
				return strings.HasPrefix(other, path+"/") || strings.HasPrefix(path, other+"/")
			})
			c.Files[path] = content
		}
		for other := rng.IntN(n); rng.IntN(4) == 0 && !slices.Contains(c.Parents, other); other = rng.IntN(n) {
			c.Parents = append(c.Parents, other)
			for _, path := range paths {
				if content, ok := commits[other].Files[path]; ok && rng.IntN(2) == 0 {
					setFile(path, content)
				}
			}
		}
		for range rng.IntN(4) {
			path := pickRandom(rng, paths)
			switch content := c.Files[path]; rng.IntN(12) {
			case 0:
				c.Files = maps.Clone(commits[rng.IntN(n)].Files)
			case 1:
				delete(c.Files, path)
				setFile(pickRandom(rng, paths), content)
			default:
				text := strings.Split(content, "\n")
				lineIndex := rng.IntN(len(text))
				setFile(
					path,
					strings.Join(
						slices.Replace(text, lineIndex, lineIndex+rng.IntN(3)/2, pickRandom(rng, lines),
							pickRandom(rng, lines[:2])),
						"\n",
					),
				)
			}
		}
		commits = append(commits, c)
	}
	return commits
}

func TestEveryCommitMatchesGitGrepAndScan(t *testing.T) {
	for seed := range getSeedCount(8) {
		rng, repository := rand.New(rand.NewPCG(seed, 1)), selectBackend(seed).newRepo(t)
		hashes := repository.ImportCommits(generateHistory(rng, 50))
		withIndex, withoutIndex := selectBackend(seed).openRepo(t, repository),
			selectBackend(seed).openRepo(t, repository)
		withIndex.executor.Index.BatchWeight = 1 + rng.IntN(30)
		for range 4 {
			withIndex.mustUpdate(pickRandom(rng, hashes))
		}
		// These files do not parse, so labeling would make the results incomplete. Only locations are compared.
		inCode := Selection{Symbols: []string{"x"}, SkipLabels: true}
		all := Selection{Symbols: []string{"x"}, SkipLabels: true, AllRoles: true}
		for _, n := range rng.Perm(len(hashes)) {
			hash, label := hashes[n], fmt.Sprintf("seed %d, commit %d", seed, n)
			grep, _ := repository.TryGit("", "grep", "-Iown", "x", hash)
			expected := strings.Fields(strings.NewReplacer(hash+":", "", ":x", "").Replace(grep))
			expectEqual(t, label, withIndex.formatRefs(all, hash), strings.Join(expected, " "))
			expectEqual(t, label+", without an index", withoutIndex.formatRefs(all, hash), strings.Join(expected, " "))

			code := withoutIndex.formatRefs(inCode, hash)
			expectEqual(t, label+", in code", withIndex.formatRefs(inCode, hash), code)
			count, net := len(strings.Fields(code)), 0
			expectEqual(
				t,
				label+", releases",
				formatRecords(withIndex.Releases(t.Context(),
					ReleasesQuery{Selection: selectSymbol("x"), Revisions: []string{hash}}),
					func(r Release) string { return fmt.Sprint(r.Count) }),
				fmt.Sprint(count),
			)
			entries, err := collectRecords(
				withIndex.Log(t.Context(),
					LogQuery{Selection: selectSymbol("x"), Revision: Revision{Name: hash}, FirstParent: true}),
			)
			for _, e := range entries {
				net += e.Added - e.Removed
			}
			expectEqual(t, label+", added minus removed", fmt.Sprint(net, err), fmt.Sprint(count, nil))
			revRange := Range{From: pickRandom(rng, hashes), To: hash}
			expectEqual(t, label+", diff", withIndex.formatDiff("x", revRange), withoutIndex.formatDiff("x", revRange))
		}
		fresh := selectBackend(seed).openRepo(t, repository)
		expectEqual(
			t,
			"log, regardless of indexing order",
			withIndex.formatLog(LogQuery{Selection: selectSymbol("x,y")}),
			fresh.formatLog(LogQuery{Selection: selectSymbol("x,y")}),
		)
		expectEqual(t, "blame, regardless of indexing order", withIndex.formatOrigins("x,y"),
			fresh.formatOrigins("x,y"))
		if verified, err := withIndex.Verify(t.Context(), 100); err != nil || verified.Revisions != len(hashes) {
			t.Errorf("seed %d: verify: %+v, %v", seed, verified, err)
		}
	}
}

// A program maps paths to functions that consist of calls. Each call records the commit that added it.
type (
	program  map[string][]function
	function struct {
		id    int
		calls []call
	}
	call struct {
		id, origin, edits int
		wrapped           bool
	}
)

func (p program) clone() program {
	copied := program{}
	for path, functions := range p {
		for _, f := range functions {
			copied[path] = append(copied[path], function{f.id, slices.Clone(f.calls)})
		}
	}
	return copied
}

func (p program) render() (rendered files, origins []int) {
	rendered = files{}
	for _, path := range slices.Sorted(maps.Keys(p)) {
		for _, f := range p[path] {
			rendered[path] += fmt.Sprintf("void f%d(void) {\n", f.id)
			for _, c := range f.calls {
				separator := map[bool]string{true: "\n      ", false: " "}[c.wrapped]
				rendered[path] += fmt.Sprintf("  r%d = hit(a%[1]d,%[2]sb%[1]d,%[2]sc%[1]d, d%[1]d, e%[1]d_%[3]d);\n",
					c.id, separator, c.edits)
				origins = append(origins, c.origin)
			}
			rendered[path] += "}\n"
		}
	}
	return rendered, origins
}

// applyRandomEdit makes one change to the files whose names start with side.
func (p program) applyRandomEdit(rng *rand.Rand, side string, commit int) {
	sidePaths := slices.DeleteFunc(slices.Sorted(maps.Keys(p)),
		func(path string) bool { return !strings.HasPrefix(path, side) })
	path := pickRandom(rng, sidePaths)
	n := rng.IntN(len(p[path]))
	f := &p[path][n]
	callIndex := rng.IntN(len(f.calls) + 1)
	switch kind := rng.IntN(10); {
	case kind == 0:
		p[fmt.Sprint(side, commit, ".c")] = p[path]
		delete(p, path)
	case kind == 1 && len(p[path]) > 1:
		moved, to := *f, pickRandom(rng, sidePaths)
		p[path] = slices.Delete(p[path], n, n+1)
		p[to] = append(p[to], moved)
	case kind == 2:
		f.id = 1000 + commit
	case kind < 6 || callIndex == len(f.calls):
		f.calls = slices.Insert(f.calls, callIndex, call{id: commit, origin: commit})
	case kind == 6:
		f.calls = slices.Delete(f.calls, callIndex, callIndex+1)
	case kind == 7:
		f.calls[callIndex].edits++
	default:
		f.calls[callIndex].wrapped = !f.calls[callIndex].wrapped
	}
}

func TestOriginIsCommitThatAddedCall(t *testing.T) {
	for seed := range getSeedCount(12) {
		rng := rand.New(rand.NewPCG(seed, 2))
		var commits []gittest.CommitSpec
		commit := func(p program, parents ...int) int {
			rendered, _ := p.render()
			commits = append(commits, gittest.CommitSpec{Files: rendered, Parents: parents})
			return len(commits) - 1
		}
		p := program{"l.c": {{id: 1}, {id: 2}}, "lx.c": {{id: 3}}, "r.c": {{id: 4}, {id: 5}}, "rx.c": {{id: 6}}}
		for tip := commit(p); len(commits) < 80; {
			side, sideTip := p.clone(), tip
			for range 1 + rng.IntN(5) {
				side.applyRandomEdit(rng, "r", len(commits))
				sideTip = commit(side, sideTip)
				p.applyRandomEdit(rng, "l", len(commits))
				tip = commit(p, tip)
			}
			maps.DeleteFunc(p, func(path string, _ []function) bool { return path[0] == 'r' })
			maps.DeleteFunc(side, func(path string, _ []function) bool { return path[0] == 'l' })
			maps.Copy(p, side)
			tip = commit(p, tip, sideTip)
		}
		repository := selectBackend(seed).newRepo(t)
		hashes, s := repository.ImportCommits(commits), selectBackend(seed).openRepo(t, repository)
		var expected []string
		_, origins := p.render()
		for _, origin := range origins {
			expected = append(expected, hashes[origin][:7])
		}
		expectEqual(t, fmt.Sprint("seed ", seed), s.formatOrigins("hit"), strings.Join(expected, " "))
		q := LogQuery{Selection: selectSymbol("hit"), Only: []ChangeKind{Added, Removed, Moved, Edited}}
		entries, err := collectRecords(s.Log(t.Context(), q))
		checkErrors(t, err)
		expectEqual(t, "the log has entries", len(entries) > 0, true)
		for _, e := range entries {
			if len(commits[slices.Index(hashes, e.Hash)].Parents) > 1 {
				t.Errorf("seed %d: a clean merge is attributed %+v", seed, e.Counts)
			}
		}
	}
}
