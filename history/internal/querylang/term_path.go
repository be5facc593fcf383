package querylang

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/git/repo"
)

// pathTerm matches whole path components, which slashes and dots separate: "net" matches src/net.c, but not src/inet.c.
// It has either a regexp, or a fuzzy or range pattern for one component.
type pathTerm struct {
	regexp *regexp.Regexp
	part   *pattern
	// hasSlash means that the term may begin with a project name. Without a slash, "redis" should find redis.conf.
	hasSlash bool
}

func newPathTerm(w rawTerm) (*Term, error) {
	switch {
	case w.isFuzzyOrRange():
		part, err := compileFuzzyOrRange(w, true)
		return &Term{Field: Path, path: pathTerm{part: part}}, err
	case w.slop > 0:
		return nil, errors.New("a path phrase cannot be followed by ~")
	case w.text == "":
		return nil, errors.New("the path is empty")
	}
	compiled, err := compilePath(w)
	return &Term{Field: Path, path: pathTerm{regexp: compiled, hasSlash: strings.Contains(w.text, "/")}}, err
}

// spacesInPath makes a space match any separator. OpenGrok treats a dot as a word, so ". c" is ".c".
var spacesInPath = strings.NewReplacer(` \. `, ` ?\. ?`, `\. `, `\. ?`, ` \.`, ` ?\.`, " ", `[ /.]`)

func compilePath(w rawTerm) (*regexp.Regexp, error) {
	const partStart, partEnd = `(^|[/.])`, `($|[/.])`
	before, body, after := partStart, w.text, partEnd
	if w.form == regexpForm {
		// Compile it alone first, so that an error quotes only the user's input.
		if _, err := compileRegexp(w.text, false); err != nil {
			return nil, err
		}
	} else {
		body = spacesInPath.Replace(repo.GlobToRegexp(w.text, false))
		// ".c" and "src/" include their own separators.
		if w.text[0] == '.' || w.text[0] == '/' {
			before = ""
		}
		if strings.HasSuffix(w.text, "/") {
			after = ""
		}
	}
	return regexp.Compile("(?is)" + before + "(?:" + body + ")" + after)
}

// MatchesPath reports whether file matches a term in the Path field. project may be empty.
func (t *Term) MatchesPath(project, file string) bool {
	if t.path.part != nil {
		parts := strings.FieldsFunc(file, func(r rune) bool { return r == '/' || r == '.' })
		return slices.ContainsFunc(parts, func(part string) bool { return t.path.part.matches([]byte(part)) })
	}
	if t.path.hasSlash && project != "" {
		file = project + "/" + file
	}
	return t.path.regexp.MatchString("/" + file)
}
