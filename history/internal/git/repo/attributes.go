package repo

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// attributeFilter implements the pathspec magic ":(attr:text -diff)". As in git, the current attributes apply,
// whatever revision a path comes from. Since any path in the history may be queried, a git check-attr
// process keeps running and handles one path at a time. It is safe for concurrent use.
type attributeFilter struct {
	requiredStates []string // the state of each attribute, as git check-attr prints it

	mu     sync.Mutex
	stdin  io.Writer
	stdout *bufio.Reader
	cache  map[string]bool
	err    error // the first failure
}

func (r *Repo) newAttributeFilter(ctx context.Context, requirements string) (*attributeFilter, error) {
	filter := &attributeFilter{cache: map[string]bool{}}
	var names []string
	for requirement := range strings.FieldsSeq(requirements) {
		name, state := parseAttributeRequirement(requirement)
		if name == "" || name[0] == '-' {
			return nil, fmt.Errorf("invalid attribute requirement %q", requirement)
		}
		names = append(names, name)
		filter.requiredStates = append(filter.requiredStates, state)
	}
	if err := r.checkAttributeFilesOnDisk(); err != nil {
		return nil, err
	}
	args := append([]string{"check-attr", "-z", "--stdin"}, names...)
	// A run without input makes git report any problem with the attribute names or the repository.
	if _, err := r.runGit(ctx, args...); err != nil {
		return nil, fmt.Errorf("reading attributes requires git: %w", err)
	}
	command, err := r.newGitCommand(ctx, args...)
	if err != nil {
		return nil, err
	}
	if r.WorkTree != "" {
		command.Dir = r.WorkTree
	}
	return filter, filter.start(command)
}

// parseAttributeRequirement parses "text", "-text", "!text" or "eol=lf".
func parseAttributeRequirement(requirement string) (name, state string) {
	if name, ok := strings.CutPrefix(requirement, "-"); ok {
		return name, "unset"
	}
	if name, ok := strings.CutPrefix(requirement, "!"); ok {
		return name, "unspecified"
	}
	if name, value, ok := strings.Cut(requirement, "="); ok {
		return name, strings.ReplaceAll(value, `\`, "")
	}
	return requirement, "set"
}

// checkAttributeFilesOnDisk fails if git would fall back on a staged .gitattributes,
// since the git subprocess has no access to the staging area.
func (r *Repo) checkAttributeFilesOnDisk() error {
	if r.WorkTree == "" {
		return nil
	}
	area, err := r.readStagingArea()
	if err != nil {
		return err
	}
	for _, entry := range area.entries {
		if path.Base(entry.path) != ".gitattributes" {
			continue
		}
		if _, err := os.Stat(filepath.Join(r.WorkTree, entry.path)); err != nil {
			return fmt.Errorf("reading attributes requires %s to be checked out: %w", entry.path, err)
		}
	}
	return nil
}

// start runs command until its context is canceled or f is garbage collected.
func (f *attributeFilter) start(command *exec.Cmd) error {
	stdin, err := command.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return fmt.Errorf("git check-attr: %w", err)
	}
	f.stdin = stdin
	f.stdout = bufio.NewReader(stdout)
	runtime.AddCleanup(f, func(input io.Closer) { _ = input.Close() }, io.Closer(stdin))
	go func() { _ = command.Wait() }() // an early exit makes the next query fail
	return nil
}

// matches reports whether file has the required attributes. It returns false after a failure.
func (f *attributeFilter) matches(file string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if isMatch, isCached := f.cache[file]; isCached || f.err != nil {
		return isMatch
	}
	isMatch, err := f.queryAttributes(file)
	if err != nil {
		f.err = fmt.Errorf("running git check-attr on %s: %w", file, err)
		return false
	}
	f.cache[file] = isMatch
	return isMatch
}

func (f *attributeFilter) queryAttributes(file string) (isMatch bool, err error) {
	if _, err := io.WriteString(f.stdin, file+"\x00"); err != nil {
		return false, err
	}
	isMatch = true
	for _, required := range f.requiredStates {
		var response [3]string // the path, the attribute's name, and its state
		for n := range response {
			response[n], err = f.stdout.ReadString(0)
			if err != nil {
				return false, err
			}
		}
		isMatch = isMatch && response[2] == required+"\x00"
	}
	return isMatch, nil
}

func (f *attributeFilter) getError() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.err
}
