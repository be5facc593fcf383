package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/symhist/symhist/history"
)

// addPathHint extends an unknown-revision error with a hint about "--", if one of revisions looks like a path.
func (a *app) addPathHint(ctx context.Context, err error, revisions []string, takesPaths bool) error {
	if !errors.Is(err, history.ErrUnknownRevision) {
		return err
	}
	hint := "put paths after --"
	if !takesPaths {
		hint = "this command accepts no paths; other queries accept them after --"
	}
	for _, name := range revisions {
		if !a.isUnknownRevision(ctx, name) {
			continue
		}
		if a.pathExists(ctx, name) {
			return fmt.Errorf("%w; %s is a path: %s", err, name, hint)
		}
		if looksLikePath(name) {
			return fmt.Errorf("%w; if %s is a path: %s", err, name, hint)
		}
	}
	return err
}

// isUnknownRevision reports whether argument is neither a known commit nor a range of known commits.
func (a *app) isUnknownRevision(ctx context.Context, argument string) bool {
	ends := history.ParseRange(argument)
	for _, name := range []string{ends.From, ends.To} {
		if _, err := a.repo.Resolve(ctx, history.Revision{Name: name}); errors.Is(err, history.ErrUnknownRevision) {
			return true
		}
	}
	return false
}

// pathExists reports whether name is a file or directory at HEAD or in the working tree, if there is one.
func (a *app) pathExists(ctx context.Context, name string) bool {
	repoPath := path.Join(a.repo.Prefix(), filepath.ToSlash(name))
	content, _, err := a.repo.OpenFile(ctx, history.Revision{}, repoPath)
	if err == nil {
		_ = content.Close() // nothing was read
		return true
	}
	if errors.Is(err, history.ErrDirectory) {
		return true
	}
	_, err = os.Lstat(a.resolvePath(name))
	return err == nil
}

// looksLikePath recognizes a pathspec or a deleted file by its syntax: "*.c", ":!lib", "old/", "old.c".
func looksLikePath(name string) bool {
	if strings.Contains(name, "^{") || strings.Contains(name, "@{") { // revision syntax that may contain any text
		return false
	}
	lastEnd := name
	if ends := history.ParseRange(name); ends.To != "" {
		lastEnd = ends.To
	}
	extension := strings.TrimPrefix(path.Ext(lastEnd), ".")
	hasExtension := extension != "" && strings.TrimFunc(extension, unicode.IsLetter) == "" // excludes "v1.2"
	hasMagic := strings.HasPrefix(name, ":!") || strings.HasPrefix(name, ":^") || strings.HasPrefix(name, ":(")
	return hasExtension || hasMagic || strings.ContainsAny(name, "*?[") || strings.HasSuffix(name, "/")
}
