package indexer

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// These lines open and close the parts of pages, notebooks and Rust's formatting macros.
const (
	pageLines = `<script>|<script|lang="ts">|type="text/json">|</script>|<style>|</style>|` +
		`<a onclick="one(|two)" b='|'>|` +
		"{{ three|}}|{% four %}|<%= five|%>|@if (six|)|{#if seven}|{|}|/* eight|*/|`nine ${|`|<!--|-->|some text"
	notebookLines = `{"cell_type": "code",|{"cell_type": "markdown",|"source": [|"source": "one\ttwo",|]},|],|` +
		`"outputs": [|"three(\"four\")\n",|"\"\"\"five\n",|"\tsix # seven\n",|"/* eight\n",|"nine */\n",`
	rustLines = `println!(|assert_eq!(|one,|"{two} three",|"{four}|"|);|(|r#"{five}|"#,|/*|*/`
)

func TestIncrementalCountsOfEmbeddedCodeEqualWholeFileCounts(t *testing.T) {
	for seed, c := range []struct{ path, header, lines string }{
		{path: "a.html", lines: pageLines},
		{path: "a.vue", lines: pageLines},
		{path: "a.svelte", lines: pageLines},
		{path: "a.blade.php", lines: pageLines},
		{path: "a.erb", lines: pageLines},
		{path: "a.rs", lines: rustLines},
		{path: "a.ipynb", header: `{"nbformat": 4, "cells": [`, lines: notebookLines},
		{
			path: "a.ipynb", header: `{"nbformat": 4, "cells": [`,
			lines: notebookLines + `|"kernelspec": {"language": "javascript"},`,
		},
	} {
		edits := generateLineEdits(rand.New(rand.NewPCG(uint64(seed), 1)), c.header, strings.Split(c.lines, "|"))
		objects, changes := storeEdits(t, c.path, edits)
		counter := newCounter(objects, nil)
		checkError(t, counter.countPath(t.Context(), changes))
		words := counter.table.listWords()
		for n, e := range edits {
			got := countWholeFile(c.path, e.before)
			for _, count := range changes[n].counts {
				got[countKey{word: words[count.Word], nonCode: count.NonCode}] += int(count.Added) - int(count.Removed)
			}
			maps.DeleteFunc(got, func(_ countKey, count int) bool { return count == 0 })
			if !maps.Equal(got, countWholeFile(c.path, e.after)) {
				t.Fatalf("%s: from\n%s\nto\n%s", c.path, e.before, e.after)
			}
		}
	}
}

// generateLineEdits adds a line in each edit, and removes one if there are more than maxLines.
func generateLineEdits(random *rand.Rand, header string, choices []string) (edits []edit) {
	const editCount, maxLines = 600, 25
	var lines []string
	text := ""
	for range editCount {
		lines = slices.Insert(lines, random.IntN(len(lines)+1), choices[random.IntN(len(choices))])
		if len(lines) > maxLines {
			at := random.IntN(len(lines))
			lines = slices.Delete(lines, at, at+1)
		}
		after := header + "\n" + strings.Join(lines, "\n")
		edits = append(edits, edit{before: text, after: after})
		text = after
	}
	return edits
}
