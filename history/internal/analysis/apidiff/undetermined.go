package apidiff

// An empty list of changes means "compatible", so source whose API is undetermined makes the result incomplete. That is
// source in a language without API rules, and source that belongs to no entry point.

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

var (
	// libraryLanguages have no API rules here, and are used mostly for a project's own code.
	libraryLanguages = strings.Fields("cython dart elixir erlang fortran haskell julia ocaml scala swift")
	// auxiliaryLanguages have no API rules here either, but are also common in build scripts, tools and the
	// internals of a library in another language. They count only where there is no other source.
	auxiliaryLanguages = strings.Fields(`bash cuda glsl graphql groovy hlsl lisp lua objc opencl perl powershell
		protobuf r sql svelte tcl thrift verilog vue zig`)
)

// reportUnsupportedLanguages reports the changed files whose language has no API rules. changes is the result of
// l.listChanges for between, and revisions are its endpoints.
func (l *Loader) reportUnsupportedLanguages(
	ctx context.Context, between snapshot.Range, changes []repo.Change, revisions ...revision,
) error {
	pathsByLanguage := map[string][]string{}
	for _, change := range changes {
		if lang := lex.DetectByPath(change.Path); lang != nil && l.matchesPath(change.Path) &&
			!project.IsAuxiliary(change.Path) {
			pathsByLanguage[lang.Name] = append(pathsByLanguage[lang.Name], change.Path)
		}
	}
	var omitted []string
	for _, name := range slices.Sorted(maps.Keys(pathsByLanguage)) {
		isAuxiliary := slices.Contains(auxiliaryLanguages, name)
		switch {
		case isAuxiliary && hasSupportedSource(l.matchesPath, revisions...):
			omitted = append(omitted, name)
		case isAuxiliary || slices.Contains(libraryLanguages, name):
			l.reportUndetermined(pathsByLanguage[name], "there are no API rules for the language "+name)
		}
	}
	if len(omitted) > 0 {
		const format = "files in these languages are omitted, since there are no API rules for them: %s"
		l.reader.Report.AddNotice(format, strings.Join(omitted, ", "))
	}
	if hasSupportedSource(snapshot.MatchAnyPath, revisions...) {
		return nil
	}
	unrecognized, err := l.reader.ListChanges(ctx, between, func(file string) bool {
		return lex.DetectByPath(file) == nil && path.Ext(file) != "" && l.matchesPath(file) &&
			!project.IsAuxiliary(file)
	})
	var paths []string
	for _, change := range unrecognized {
		paths = append(paths, change.Path)
	}
	l.reportUndetermined(paths, "its language is not recognized, and no source is in a language with API rules")
	return err
}

// hasSupportedSource reports whether any of revisions has a matching source file in a language with API rules.
func hasSupportedSource(matches func(string) bool, revisions ...revision) bool {
	for _, files := range revisions {
		for file := range files {
			if lang := findLanguage(file); lang != nil && lang.isSource(file) && matches(file) {
				return true
			}
		}
	}
	return false
}

// reportMissingEntryPoints reports each of changes that has no entry point in any of apis that contains the file.
func (l *Loader) reportMissingEntryPoints(changes []repo.Change, apis ...*api) {
	pathsByReason := map[string][]string{}
	for _, change := range changes {
		reason, isAccountedFor := "", false
		for _, a := range apis {
			if a.revision.contains(change.Path) {
				reason = a.undeterminedReasons[change.Path]
				isAccountedFor = isAccountedFor || reason == ""
			}
		}
		if reason != "" && !isAccountedFor && l.matchesPath(change.Path) {
			pathsByReason[reason] = append(pathsByReason[reason], change.Path)
		}
	}
	for reason, paths := range pathsByReason {
		l.reportUndetermined(paths, reason)
	}
}

// reportUndetermined makes the result incomplete with one warning for all of paths.
func (l *Loader) reportUndetermined(paths []string, reason string) {
	switch len(paths) {
	case 0:
	case 1:
		l.reader.Report.AddWarning("%s: its API cannot be determined: %s", paths[0], reason)
	default:
		const format = "%s (and %d more): its API cannot be determined: %s"
		l.reader.Report.AddWarning(format, slices.Min(paths), len(paths)-1, reason)
	}
}
