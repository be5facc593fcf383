package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/symhist/symhist/history"
)

// These parameters select one revision. OpenGrok calls it r.

var (
	rev = newRevParam("a git revision; HEAD by default")
	at  = &Param{
		Name: "at", Type: Date,
		Help:       "use REV's last first-parent commit at or before `DATE`",
		RemoteHelp: "use the revision's last first-parent commit at or before this date",
	}

	workTree = &Param{
		Name: "worktree", Only: CommandLine, Type: Switch, Excludes: []*Param{rev, at},
		Help: "read the working tree, including untracked files that git does not ignore",
	}

	submodules = &Param{
		Name: "recurse-submodules", Type: Switch,
		Help: "include each submodule, at the commit that the revision records",
	}

	revisionParams = []*Param{rev, at}
	snapshotParams = []*Param{rev, at, workTree}
)

func newRevParam(help string) *Param {
	return &Param{
		Name: "rev", Aliases: []string{"r"}, Placement: Argument, Type: Revision, Noun: "revision", Help: help,
	}
}

func (v *Values) getRevision() history.Revision {
	return history.Revision{Name: v.GetText(rev), At: v.GetEndTime(at), WorkTree: v.Has(workTree)}
}

// These parameters select a range.

const rangeHelp = `
RANGE is "A B", A..B, A...B from their merge base, or A^! for one commit against
its first parent. A alone is compared with the working tree's tracked files or,
with --cached, with the staged files. Either end of "A B" or A..B may be a tree.
`

var (
	from = &Param{
		Name: "from", Placement: Argument, Type: Revision, Noun: "range",
		Help: "the old revision or tree, or a complete range such as v1..v2, main...topic or v2^!",
	}
	to = &Param{
		Name: "to", Aliases: []string{"rev", "r"}, Placement: Argument, Type: Revision, Noun: "second revision",
		Help: "the new revision or tree; HEAD by default",
	}
	toAt = &Param{
		Name: "at", Only: Remote, Type: Date,
		Help: "end at the new revision's last first-parent commit at or before this date",
	}
	mergeBase = &Param{
		Name: "merge-base", Type: Switch, Needs: from,
		Help: "start from the merge base of the two revisions",
	}
	cached = &Param{Name: "cached", Only: CommandLine, Type: Switch, Help: "compare with the staged files"}
	staged = &Param{Name: "staged", Only: CommandLine, Type: Switch, Help: "same as --cached"}
	// ExitCode is read by the command line.
	ExitCode = &Param{
		Name: "exit-code", Only: CommandLine, Type: Switch, Help: "exit with status 1 if a change is listed",
	}

	rangeParams = []*Param{from, to, toAt, mergeBase, cached, staged, ExitCode}
)

func isRange(text string) bool { return history.ParseRange(text).To != "" }

// hasRange reports whether the old side is given or implied.
func (v *Values) hasRange() bool { return v.Has(from) || v.Has(cached) || v.Has(staged) }

// NewTooManyArgsError returns the error for extra, the first argument that matches no parameter.
func NewTooManyArgsError(extra string) error {
	return newUsageError("too many arguments, starting at %q: put paths after --, and commas between symbols", extra)
}

// rejectDuplicateEnd returns an error if start is a complete range and any of ends is also set.
func (v *Values) rejectDuplicateEnd(start *Param, ends ...*Param) error {
	n := slices.IndexFunc(ends, v.Has)
	if n < 0 || !isRange(v.GetText(start)) {
		return nil
	}
	if v.frontEnd == CommandLine {
		return NewTooManyArgsError(v.GetText(ends[n]))
	}
	const format = "%s is the range %q, so it cannot be combined with %s"
	return newUsageError(format, v.formatName(start), v.GetText(start), v.formatName(ends[n]))
}

// resolveRange returns the requested range. Its From is empty if none was given.
func (c *Call) resolveRange(ctx context.Context) (history.Range, error) {
	v := c.Values
	if err := v.rejectDuplicateEnd(from, to, toAt); err != nil {
		return history.Range{}, err
	}
	if v.frontEnd == Remote && isRange(v.GetText(to)) {
		const format = "%s accepts one revision, got the range %q: pass a range in from"
		return history.Range{}, newUsageError(format, v.formatName(to), v.GetText(to))
	}
	r := history.ParseRange(v.GetText(from))
	r.To = cmp.Or(r.To, v.GetText(to))
	r.MergeBase = r.MergeBase || v.GetBool(mergeBase)
	r.Staged = v.GetBool(cached) || v.GetBool(staged)

	// In the library an empty To means the working tree, which must never be exposed to Remote.
	allowsWorkTree := v.frontEnd == CommandLine && v.hasRange()
	if !allowsWorkTree {
		r.To = cmp.Or(r.To, "HEAD")
	}
	if !v.Has(toAt) {
		return r, nil
	}
	end, err := c.Repo.Resolve(ctx, history.Revision{Name: r.To, At: v.GetEndTime(toAt)})
	if err != nil {
		return history.Range{}, err
	}
	r.To = end.Hash
	return r, nil
}
