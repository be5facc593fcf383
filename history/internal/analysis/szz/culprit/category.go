package culprit

import (
	"regexp"
	"sync"

	"github.com/symhist/symhist/history/internal/git/snapshot"
	"github.com/symhist/symhist/history/internal/semantic/project"
)

// Category is the kind of content in which a patch is analyzed.
type Category int

// The categories, in the order tried. Changes in a later category are assumed to be a consequence of earlier ones.
const (
	Code Category = iota
	Tests
	// Infrastructure is the configuration of CI and of developers' tools, and lock files.
	Infrastructure
	// Anything includes documentation, comments and formatting.
	Anything
)

// getInfrastructurePattern matches hidden files and directories, such as .github, and the usual names of the others.
var getInfrastructurePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|/)\.|^(ci|zuul\.d)/|(^|/)(` +
		`Jenkinsfile[^/]*|CODEOWNERS|MAINTAINERS|AUTHORS|renovate\.json5?|tox\.ini|go\.sum|` +
		`[^/]*[.-]lock(\.json|\.yaml)?|` +
		`(appveyor|azure-pipelines|bitbucket-pipelines|buildspec|cloudbuild|codecov)[^/]*\.ya?ml)$`)
})

func classifyPath(file string) Category {
	switch {
	case snapshot.IsProse(file):
		return Anything
	case getInfrastructurePattern().MatchString(file):
		return Infrastructure
	case project.LooksLikeTest(file):
		return Tests
	}
	return Code
}
