package apidiff

// Two APIs are compared by name. If a name has several items, as overloads do, each old item is matched with:
//
//  1. a new item with the same parameter types;
//  2. otherwise any compatible new item, such as one with an additional optional parameter;
//  3. otherwise an unmatched new item, whose parameters then changed.
//
// The remaining items are removed or added, unless definition matching detects a rename or a move. The members of a
// removed type are not listed.

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/symhist/symhist/diff"
	"github.com/symhist/symhist/history/internal/diagnostics"
	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/match/definitions"
	"github.com/symhist/symhist/history/internal/parallel"
	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// Change is an item that differs between two revisions. Old or New may be nil.
type Change struct {
	Old, New *Item
	Aspects  []diff.Aspect
	// Reason explains how the change can break a caller or an implementer. It is empty if it cannot.
	Reason string
	// IsUnclassified is set if no rule found a break, but only a compiler could rule one out.
	IsUnclassified bool
}

// GetDisplayItem returns the item under which c is listed: New, or Old if New is nil.
func (c Change) GetDisplayItem() *Item { return cmp.Or(c.New, c.Old) }

// Compare returns the API changes between the two snapshots, sorted by path and line.
func (l *Loader) Compare(ctx context.Context, between snapshot.Range) ([]Change, error) {
	changedFiles, err := l.listChanges(ctx, between)
	if err != nil {
		return nil, err
	}
	oldFiles, err := l.listChanges(ctx, snapshot.Range{To: between.From})
	if err != nil {
		return nil, err
	}
	before := revision{}.applyChanges(oldFiles)
	after := before.applyChanges(changedFiles)
	if err := l.reportUnsupportedLanguages(ctx, between, changedFiles, before, after); err != nil {
		return nil, err
	}

	var changes []Change
	for _, lang := range listLanguages(changedFiles, mayChangeAPI) {
		if !slices.ContainsFunc(slices.Concat(before.listSources(lang), after.listSources(lang)), l.matchesPath) {
			continue
		}
		found, err := l.compareLanguage(ctx, lang, before, after, changedFiles)
		if err != nil {
			return nil, err
		}
		changes = append(changes, found...)
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return compareLocations(a.GetDisplayItem(), b.GetDisplayItem())
	})
	return changes, nil
}

// mayChangeAPI reports whether a change to file can affect the API. The file's language must be supported.
func mayChangeAPI(file string) bool {
	return isPackageManifest(file) || project.IsLibrarySource(findLanguage(file).name, file)
}

func compareLocations(a, b *Item) int {
	return cmp.Or(definitions.CompareByLocation(a.GetDisplayDefinition(), b.GetDisplayDefinition()),
		strings.Compare(a.Name, b.Name))
}

// listLanguages returns the languages of the files that matchesPath accepts, sorted by name.
func listLanguages(files []repo.Change, matchesPath func(string) bool) []*language {
	found := map[*language]bool{}
	for _, change := range files {
		if lang := findLanguage(change.Path); lang != nil && matchesPath(change.Path) {
			found[lang] = true
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *language) int { return strings.Compare(a.name, b.name) })
}

// comparison contains two APIs of one language and the changes found so far.
type comparison struct {
	before, after *api
	changes       []Change
	// matchByItem maps each matched item, on either side, to its match.
	matchByItem map[*Item]*Item
	// hasSyntaxError is the set of paths where a syntax error in either version may hide definitions.
	hasSyntaxError map[string]bool
}

func (l *Loader) compareLanguage(
	ctx context.Context, lang *language, before, after revision, changedFiles []repo.Change,
) (changes []Change, err error) {
	c := &comparison{matchByItem: map[*Item]*Item{}, hasSyntaxError: map[string]bool{}}
	if c.before, err = l.loadAPI(ctx, before, lang); err != nil {
		return nil, err
	}
	if c.after, err = l.loadAPI(ctx, after, lang); err != nil {
		return nil, err
	}
	l.reportMissingEntryPoints(changedFiles, c.before, c.after)
	for _, changed := range changedFiles {
		hasOldError := c.before.reportSyntaxError(changed.Path, "its old version")
		hasNewError := c.after.reportSyntaxError(changed.Path, "its new version")
		c.hasSyntaxError[changed.Path] = hasOldError || hasNewError
	}
	err = parallel.CatchPanic(func() error {
		c.findChanges()
		return nil
	})
	isFilteredOut := func(change Change) bool {
		return !l.matchesPath(change.GetDisplayItem().Path()) &&
			(change.Old == nil || !l.matchesPath(change.Old.Path()))
	}
	changes = dropDuplicates(dropInheritedBreaks(slices.DeleteFunc(c.changes, isFilteredOut)))
	return changes, cmp.Or(err, c.before.getError(), c.after.getError())
}

// reportSyntaxError warns if path was read and a syntax error may hide definitions, and reports whether so.
func (a *api) reportSyntaxError(path, subject string) bool {
	if _, wasRead := a.loadedPaths.Load(path); !wasRead {
		return false
	}
	f := a.loadFile(path)
	if f == nil { // already reported
		return true
	}
	lines := f.summary.UnparsedLines
	isUnbalanced := languages.IsUnbalanced(f.text)
	switch {
	case !a.loader.matchesPath(path):
	case len(lines) > 0:
		a.loader.reader.Report.AddWarning("%s:%d: %s has a syntax error, so its API may be incomplete", path, lines[0],
			subject)
	case isUnbalanced:
		a.loader.reader.Report.AddWarning("%s: %s has an unbalanced bracket, so its API may be incomplete", path,
			subject)
	}
	return len(lines) > 0 || isUnbalanced
}

func (c *comparison) findChanges() {
	before, after := c.before.listItems(), c.after.listItems()
	isDone := map[string]bool{}
	for _, it := range before {
		if !isDone[it.Name] {
			c.matchOverloads(it.Name)
		}
		isDone[it.Name] = true
	}
	removed := slices.DeleteFunc(before, func(it *Item) bool { return c.matchByItem[it] != nil || !c.isRemoval(it) })
	added := slices.DeleteFunc(after,
		func(it *Item) bool { return c.matchByItem[it] != nil || c.hasSyntaxError[it.file.getPath()] })
	isRenamed := c.matchRenamed(removed, added)
	for _, it := range removed {
		if !isRenamed[it.definition] {
			c.changes = append(c.changes,
				Change{Old: it, Aspects: []diff.Aspect{diff.AspectRemoved}, Reason: c.explainRemoval(it)})
		}
	}
	for _, it := range added {
		if !isRenamed[it.definition] && (it.Owner == nil || !isRenamed[it.Owner.definition]) {
			c.recordAddition(it)
		}
	}
}

func (c *comparison) matchOverloads(name string) {
	before := filterSlice(c.before.byName[name], (*Item).isListed)
	after := c.after.byName[name]
	isUnmatched := func(it *Item) bool { return c.matchByItem[it] == nil }
	isCompatible := func(o, y *Item) bool { return findBreakReason(o, y) == "" }
	steps := []func(o, y *Item) bool{
		func(_, y *Item) bool { return isUnmatched(y) && len(before) == 1 && len(after) == 1 },
		func(o, y *Item) bool { return isUnmatched(y) && isSameOverload(o, y) && isCompatible(o, y) },
		func(o, y *Item) bool { return isUnmatched(y) && isCompatible(o, y) },
		isCompatible,
		func(o, y *Item) bool { return isUnmatched(y) && isSameOverload(o, y) },
		func(o, y *Item) bool {
			return isUnmatched(y) && len(o.getParameters()) == len(y.getParameters()) && canMatch(o, y)
		},
		func(o, y *Item) bool { return isUnmatched(y) && canMatch(o, y) },
	}
	for _, matches := range steps {
		for _, o := range before {
			if !isUnmatched(o) {
				continue
			}
			if n := slices.IndexFunc(after, func(y *Item) bool { return matches(o, y) }); n >= 0 {
				c.recordMatch(o, after[n])
			}
		}
	}
	// Do not report a duplicate of an existing overload, such as a definition for another platform, as added.
	for _, y := range after {
		if n := slices.IndexFunc(before, func(o *Item) bool { return isUnmatched(y) && isSameOverload(o, y) }); n >= 0 {
			c.matchByItem[y] = before[n]
		}
	}
}

func isSameOverload(before, after *Item) bool {
	return before.getCategory() == after.getCategory() &&
		slices.Equal(before.eraseParameters(), after.eraseParameters()) &&
		slices.Equal(before.getImplKey(), after.getImplKey())
}

// canMatch is false for two implementations of one trait, since neither is a version of the other.
func canMatch(before, after *Item) bool {
	return before.getImplKey() == nil && before.IsInherited() == after.IsInherited()
}

func (c *comparison) recordMatch(before, after *Item) {
	c.matchByItem[before], c.matchByItem[after] = after, before
	change := Change{Old: before, New: after, Aspects: listAspects(before, after),
		Reason: findBreakReason(before, after)}
	switch {
	// caused by a change in something that the definition refers to
	case change.Reason != "" && len(change.Aspects) == 0:
		change.Aspects = []diff.Aspect{diff.AspectSignature}
	case change.Reason == "" && (len(change.Aspects) == 0 || c.isListedInSupertype(after)):
		return
	}
	change.IsUnclassified = change.Reason == "" && slices.Contains(change.Aspects, diff.AspectSignature) &&
		differsInComputedType(before, after)
	c.changes = append(c.changes, change)
}

// isListedInSupertype reports whether after is inherited from a type that is itself in the API.
func (c *comparison) isListedInSupertype(after *Item) bool {
	return after.IsInherited() && len(c.after.namesByDefinition[after.from.definition]) > 0
}

// listAspects returns the user-visible differences between two items of one name. It ignores their locations and the
// names of parameters that callers cannot pass by name.
func listAspects(before, after *Item) (aspects []diff.Aspect) {
	isKnown := !before.hasTrait(opaque) && !after.hasTrait(opaque)
	if isKnown && !isSameSignature(before, after) {
		aspects = append(aspects, diff.AspectSignature)
	}
	const derivedTraits = incidental | implicit | constructible | closed
	if isKnown && before.traits&^derivedTraits != after.traits&^derivedTraits {
		aspects = append(aspects, diff.AspectModifiers)
	}
	if after.isDeprecated() && !before.isDeprecated() {
		aspects = append(aspects, diff.AspectDeprecated)
	}
	if isKnown && !slices.Equal(before.BodyHashes, after.BodyHashes) {
		aspects = append(aspects, diff.AspectBody)
	}
	return aspects
}

// isRemoval reports whether the unmatched item old should be listed as removed.
func (c *comparison) isRemoval(old *Item) bool {
	if c.hasSyntaxError[old.file.getPath()] || c.hasSyntaxError[old.Path()] {
		return false
	}
	if old.Owner == nil {
		return true
	}
	owner := c.matchByItem[old.Owner]
	if owner == nil || owner.hasTrait(opaque|incidental) || owner.isType() != old.Owner.isType() {
		return false
	}
	survives := c.before.language.survivesRemoval
	return survives == nil || !survives(old, owner)
}

func (c *comparison) explainRemoval(old *Item) string {
	switch {
	case old.getImplKey() != nil:
		return "it is no longer implemented"
	case old.IsInherited():
		return "it is no longer inherited from " + old.GetSupertypeName()
	case len(c.after.byName[old.Name]) > 0 && old.isFunction():
		return "this overload is removed: " + old.Signature
	}
	f := c.after.loadFile(old.file.getPath())
	if f == nil {
		return "it is removed"
	}
	for _, d := range f.byContainer[old.Container] {
		isSame := d.Name == old.definition.Name && d.Kind == old.Kind && d.ParameterTypesHash == old.ParameterTypesHash
		switch {
		case isSame && old.Public && !d.Public && d.Kind != summary.KindMacro:
			return "it is no longer public"
		case isSame && (isMarkedInternal(d) || isHiddenInRust(d.Details.Modifiers)):
			return "it is now marked as no part of the API"
		case isSame && old.Owner == nil:
			return "it is no longer exported under this name"
		}
	}
	return "it is removed"
}

func (c *comparison) recordAddition(after *Item) {
	change := Change{New: after, Aspects: []diff.Aspect{diff.AspectAdded}}
	oldOwner := c.matchByItem[after.Owner]
	if oldOwner != nil && !oldOwner.hasTrait(opaque) {
		change.Reason = findAdditionBreakReason(after, oldOwner)
	}
	if change.Reason != "" || !c.isListedInSupertype(after) {
		c.changes = append(c.changes, change)
	}
}

// matchRenamed records the items that were renamed or moved, and returns the set of their definitions.
func (c *comparison) matchRenamed(removed, added []*Item) map[definition]bool {
	isRenamed := map[definition]bool{}
	itemByDefinition := map[*definitions.Definition]*Item{}
	listDefinitions := func(items []*Item) (all []*definitions.Definition) {
		isSeen := map[definition]bool{}
		for _, it := range items {
			hasOwnerOnBothSides := it.Owner == nil || c.matchByItem[it.Owner] != nil
			if hasOwnerOnBothSides && !it.IsInherited() && it.getImplKey() == nil && !isSeen[it.definition] {
				isSeen[it.definition] = true
				all = append(all, it.attachFile())
				itemByDefinition[all[len(all)-1]] = it
			}
		}
		slices.SortStableFunc(all, definitions.CompareByLocation)
		return all
	}
	// The report is discarded: truncation can only hide a rename, and never changes compatibility.
	pairs := definitions.PairDefinitions(&diagnostics.Report{}, listDefinitions(removed), listDefinitions(added))
	for _, pair := range pairs {
		before, after := itemByDefinition[pair.Old], itemByDefinition[pair.New]
		if before == nil || after == nil || before.Name == after.Name || c.matchByItem[before.Owner] != after.Owner {
			continue
		}
		aspects := []diff.Aspect{diff.AspectMoved}
		if trimQualifier(before.Name) != trimQualifier(after.Name) {
			aspects = []diff.Aspect{diff.AspectRenamed}
		}
		aspects = append(aspects, listAspects(before, after)...)
		reason := "it is now " + after.Name
		c.changes = append(c.changes, Change{Old: before, New: after, Aspects: aspects, Reason: reason})
		isRenamed[before.definition], isRenamed[after.definition] = true, true
	}
	return isRenamed
}

// dropInheritedBreaks drops the change of an inherited member if its package lists a break of the original.
func dropInheritedBreaks(changes []Change) []Change {
	type origin struct {
		definition
		packageName string
	}
	getOrigin := func(c Change) origin {
		if c.Old == nil {
			return origin{definition: c.New.definition}
		}
		return origin{definition: c.Old.definition, packageName: c.Old.Package}
	}
	isListed := map[origin]bool{}
	for _, c := range changes {
		if c.Reason != "" && !cmp.Or(c.Old, c.New).IsInherited() {
			isListed[getOrigin(c)] = true
		}
	}
	return slices.DeleteFunc(changes,
		func(c Change) bool { return cmp.Or(c.Old, c.New).IsInherited() && isListed[getOrigin(c)] })
}

// dropDuplicates keeps only the shortest-named of the changes that differ only in their exported name.
func dropDuplicates(changes []Change) []Change {
	type changeKey struct {
		definition, owner definition
		isAdded           bool
		reason            string
	}
	isSeen := map[changeKey]bool{}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return len(a.GetDisplayItem().Name) - len(b.GetDisplayItem().Name)
	})
	return slices.DeleteFunc(changes, func(c Change) bool {
		it := cmp.Or(c.Old, c.New)
		key := changeKey{definition: it.getDeclaration(), isAdded: c.Old == nil, reason: c.Reason}
		if it.Owner != nil {
			key.owner = it.Owner.getDeclaration()
		}
		isDuplicate := isSeen[key]
		isSeen[key] = true
		return isDuplicate
	})
}
