package refhistory

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/match/occurrences"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/querylang"
)

// Count is the number of occurrences of one symbol at one commit.
type Count struct {
	Occurrences, Files int
	// Unresolved is the number of those occurrences that are unresolved.
	Unresolved int
	// Definitions is set only on request.
	Definitions []*definitions.Definition
}

// Counter counts one symbol at a time at a list of commits, so that only one result row is in memory.
type Counter interface {
	// Symbols returns the sorted symbols that may occur at any of the commits.
	Symbols() []string
	// Count returns a symbol's count at each of the commits.
	Count(symbol string) ([]Count, error)
}

// ForEachRow calls visit, in order, for each symbol that occurs at any commit of counter or is named literally in
// requested. If ignoreCase is set, a literal name is replaced by the spellings that occur, if any.
func ForEachRow(
	ctx context.Context, counter Counter, requested *querylang.Symbols, ignoreCase bool,
	visit func(string, []Count) error,
) error {
	symbols := slices.Clone(counter.Symbols())
	isRequested := map[string]bool{}
	for _, name := range requested.ListLiterals() {
		if ignoreCase {
			isFound, err := hasOccurrencesIgnoringCase(counter, name)
			if err != nil {
				return err
			}
			if isFound {
				continue
			}
		}
		isRequested[name] = true
		symbols = append(symbols, name)
	}
	slices.Sort(symbols)
	for _, symbol := range slices.Compact(symbols) {
		if err := ctx.Err(); err != nil {
			return err
		}
		counts, err := counter.Count(symbol)
		if err != nil {
			return err
		}
		if !isRequested[symbol] && !hasOccurrences(counts) {
			continue
		}
		if err := visit(symbol, counts); err != nil {
			return err
		}
	}
	return nil
}

func hasOccurrences(counts []Count) bool {
	return slices.ContainsFunc(counts, func(c Count) bool { return c.Occurrences > 0 })
}

func hasOccurrencesIgnoringCase(counter Counter, name string) (bool, error) {
	for _, symbol := range counter.Symbols() {
		if !strings.EqualFold(symbol, name) {
			continue
		}
		if counts, err := counter.Count(symbol); err != nil || hasOccurrences(counts) {
			return true, err
		}
	}
	return false, nil
}

// fileCounter is a Counter that reads each file version once, in advance.
type fileCounter struct {
	commitCount   int
	symbols       []string
	versionCounts map[string][]versionCount // by symbol, in the order of their paths
}

// versionCount is a symbol's count in one file version, and the indexes of the commits that have that version.
type versionCount struct {
	count         Count
	commitIndexes []int
}

func (c *fileCounter) Symbols() []string { return c.symbols }

func (c *fileCounter) Count(symbol string) ([]Count, error) {
	counts := make([]Count, c.commitCount)
	for _, p := range c.versionCounts[symbol] {
		for _, n := range p.commitIndexes {
			counts[n].Occurrences += p.count.Occurrences
			counts[n].Unresolved += p.count.Unresolved
			counts[n].Files++
			counts[n].Definitions = append(counts[n].Definitions, p.count.Definitions...)
		}
	}
	return counts, nil
}

// CountInFiles returns a Counter that reads files. Unlike postings, it can apply qualifiers and find definitions.
func (t *Timeline) CountInFiles(ctx context.Context, commits []index.CommitID, withDefinitions bool) (Counter, error) {
	tasks, err := t.listCountTasks(ctx, commits)
	if err != nil {
		return nil, err
	}
	advance := t.Finder.Cache.Report.StartProgress(len(tasks), diagnostics.UnitFiles)
	runTask := func(_ context.Context, task countTask) (map[string]versionCount, error) {
		defer advance(1)
		return t.countInFile(task, withDefinitions)
	}
	counter := &fileCounter{commitCount: len(commits), versionCounts: map[string][]versionCount{}}
	for inFile, err := range parallel.MapInOrder(ctx, tasks, runTask) {
		if err != nil {
			return nil, err
		}
		for symbol, p := range inFile {
			counter.versionCounts[symbol] = append(counter.versionCounts[symbol], p)
		}
	}
	counter.symbols = slices.Sorted(maps.Keys(counter.versionCounts))
	return counter, nil
}

// countTask is a file version to count, with the indexes of the commits that have it.
type countTask struct {
	version       snapshot.Version
	commitIndexes []int
	filter        occurrences.ReferenceFilter
}

// listCountTasks returns one task per file version, sorted by path. With reference filters it returns one per commit
// and file, since name resolution may differ between commits.
func (t *Timeline) listCountTasks(ctx context.Context, commits []index.CommitID) ([]countTask, error) {
	var tasks []countTask
	commitIndexes := map[snapshot.Version][]int{}
	for n, commit := range commits {
		files, err := t.ListFiles(ctx, commit)
		if err != nil {
			return nil, err
		}
		for _, version := range files {
			if t.ReferenceFilters != nil {
				tasks = append(tasks,
					countTask{version: version, commitIndexes: []int{n}, filter: t.ReferenceFilters(commit)})
			} else {
				commitIndexes[version] = append(commitIndexes[version], n)
			}
		}
	}
	versions := slices.Collect(maps.Keys(commitIndexes))
	snapshot.SortByPath(versions)
	for _, version := range versions {
		tasks = append(tasks, countTask{version: version, commitIndexes: commitIndexes[version]})
	}
	return tasks, nil
}

func (t *Timeline) openTaskFile(task countTask) (*occurrences.File, error) {
	if task.filter == nil {
		return t.Finder.OpenInto(task.version, new(snapshot.Buffer))
	}
	file, err := t.Finder.Open(task.version)
	if err != nil {
		return nil, err
	}
	return task.filter.Apply(file)
}

// countInFile returns the count of each symbol in the file version of task.
func (t *Timeline) countInFile(task countTask, withDefinitions bool) (map[string]versionCount, error) {
	file, err := t.openTaskFile(task)
	if err != nil {
		return nil, err
	}
	definitionByOffset := map[int]*definitions.Definition{}
	if withDefinitions {
		for _, d := range definitions.FindByOffsets(t.Finder.Cache, task.version, file.Source,
			file.ListDefinitionOffsets()) {
			definitionByOffset[d.NameStart] = d.Detach()
		}
	}
	counts := map[string]versionCount{}
	for _, o := range file.Occurrences {
		qualifiers := o.Qualifiers
		if len(qualifiers) == 0 {
			qualifiers = []string{""}
		}
		for _, qualifier := range qualifiers {
			count := counts[qualifier+o.Name()].count
			count.Occurrences++
			if o.IsUnresolved {
				count.Unresolved++
			}
			if d := definitionByOffset[o.Start]; d != nil {
				count.Definitions = append(count.Definitions, d)
			}
			counts[qualifier+o.Name()] = versionCount{count: count, commitIndexes: task.commitIndexes}
		}
	}
	return counts, nil
}
