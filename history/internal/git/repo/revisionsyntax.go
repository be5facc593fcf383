package repo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// parsedRevision is a revision in the common syntax: "v1.0~2^2:src" is the name v1.0, two steps, and a path.
type parsedRevision struct {
	// name includes any syntax that is not parsed here, as in "main@{1}".
	name        string
	steps       []ancestryStep
	selectsTree bool   // it ends in ^{tree}, or has a colon
	path        string // in that tree
}

// ancestryStep follows the given parent number count times. A count of 0 only peels to a commit.
type ancestryStep struct{ parent, count int }

func parseRevision(revision string) parsedRevision {
	if strings.HasPrefix(revision, ":") {
		return parsedRevision{name: revision} // ":/text" searches commit messages, and the rest is its pattern
	}
	name, path, hasPath := cutPath(revision)
	name, endsInTree := strings.CutSuffix(name, "^{tree}")
	name, steps := cutSteps(name)
	if name == "@" {
		name = "HEAD"
	}
	return parsedRevision{name: name, steps: steps, selectsTree: hasPath || endsInTree, path: path}
}

func (p parsedRevision) needsGit() bool {
	return strings.ContainsAny(p.name, ":^~") || strings.Contains(p.name, "@{") || p.hasRelativePath()
}

// hasRelativePath reports whether the path is relative to the opened directory.
func (p parsedRevision) hasRelativePath() bool { return hasAnyPrefix(p.path, []string{"./", "../"}) }

// cutPath cuts at the first colon outside braces, since "main@{10:00}" has no path.
func cutPath(revision string) (before, path string, found bool) {
	depth := 0
	for i, c := range revision {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ':' && depth == 0:
			return revision[:i], revision[i+1:], true
		}
	}
	return revision, "", false
}

// cutSteps removes every trailing ~N, ^N, ^{commit} and ^{} from revision.
func cutSteps(revision string) (name string, steps []ancestryStep) {
	name = revision
	for {
		name = strings.TrimSuffix(name, "^{}") // tags are always peeled
		rest, last, found := cutLastStep(name)
		if !found {
			slices.Reverse(steps)
			return name, steps
		}
		name = rest
		steps = append(steps, last)
	}
}

func cutLastStep(revision string) (rest string, last ancestryStep, found bool) {
	if rest, ok := strings.CutSuffix(revision, "^{commit}"); ok {
		return rest, ancestryStep{}, true
	}
	beforeNumber := strings.TrimRight(revision, "0123456789")
	number, err := strconv.Atoi(cmp.Or(revision[len(beforeNumber):], "1"))
	if err != nil {
		return revision, ancestryStep{}, false
	}
	if rest, ok := strings.CutSuffix(beforeNumber, "~"); ok {
		return rest, ancestryStep{parent: 1, count: number}, true
	}
	if rest, ok := strings.CutSuffix(beforeNumber, "^"); ok {
		return rest, ancestryStep{parent: number, count: min(number, 1)}, true
	}
	return revision, ancestryStep{}, false
}

// parseStagedPath parses ":path" and ":0:path", which name a staged file.
func parseStagedPath(revision string) (path string, isStaged bool) {
	path, hasColon := strings.CutPrefix(revision, ":")
	return strings.TrimPrefix(path, "0:"), hasColon && !strings.HasPrefix(path, "/")
}
