package repo

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"
)

// pattern is one pathspec item. It matches the path equal to text, anything under
// the directory equal to text, and any full path that its wildcards match.
//
// For "src/*.c", given in the directory lib, text is "lib/src/*.c", baseDir
// is "lib/", literalPrefix is "lib/src/", and glob is "*.c".
type pattern struct {
	spec          string // as the user wrote it
	text          string // relative to the root; empty matches everything
	baseDir       string // the implicit prefix, to which neither wildcards nor icase apply
	literalPrefix string
	glob          *regexp.Regexp // nil if there is no wildcard

	foldsCase  bool
	attributes *attributeFilter // nil without attr magic
}

var errOutside = errors.New("path is outside the repository")

func (r *Repo) newPattern(ctx context.Context, m magic, text string) (p pattern, err error) {
	p = pattern{text: text, foldsCase: m.icase}
	switch {
	case m.top: // git uses the text unchanged
	case filepath.IsAbs(text):
		p.text, err = r.relativizePath(text)
	default:
		p.text, p.baseDir, err = joinPath(r.Prefix, filepath.ToSlash(text))
	}
	if err != nil {
		return pattern{}, err
	}
	p.literalPrefix = p.text
	if wildcard := strings.IndexAny(p.text[len(p.baseDir):], `*?[\`); wildcard >= 0 && !m.literal {
		p.literalPrefix = p.text[:len(p.baseDir)+wildcard]
		dialect := globDialect{bySegment: m.glob, foldsCase: m.icase}
		p.glob, err = regexp.Compile("^" + dialect.translate(decodeLatin1(p.text[len(p.literalPrefix):])) + "$")
		if err != nil {
			return pattern{}, err
		}
	}
	if m.attributes != "" {
		p.attributes, err = r.newAttributeFilter(ctx, m.attributes)
	}
	return p, err
}

// MakeRootRelative converts path, which is absolute or relative to the opened directory, to a root-relative path.
func (r *Repo) MakeRootRelative(path string) (string, error) {
	if filepath.IsAbs(path) {
		return r.relativizePath(path)
	}
	joined, _, err := joinPath(r.Prefix, filepath.ToSlash(path))
	return joined, err
}

// joinPath appends relative to baseDir, such as "lib/sub/", and resolves "." and "..".
// It also returns the part of baseDir that remains. A directory keeps its trailing slash.
func joinPath(baseDir, relative string) (joined, remainingBase string, err error) {
	if strings.HasPrefix(relative, "/") {
		return "", "", errOutside
	}
	joined = baseDir
	parts := strings.Split(relative, "/")
	for n, part := range parts {
		switch {
		case part == "" || part == ".":
		case part == ".." && joined == "":
			return "", "", errOutside
		case part == "..":
			parentEnd := strings.LastIndexByte(strings.TrimSuffix(joined, "/"), '/') + 1
			joined = joined[:parentEnd]
			baseDir = baseDir[:min(len(baseDir), parentEnd)]
		case n == len(parts)-1:
			joined += part
		default:
			joined += part + "/"
		}
	}
	return joined, baseDir, nil
}

// relativizePath converts an absolute path to a root-relative one. Symlinks are resolved
// up to the working tree, but not inside it, where they are ordinary entries.
func (r *Repo) relativizePath(absolute string) (string, error) {
	volume := filepath.VolumeName(absolute)
	rest, _, err := joinPath("", strings.TrimLeft(filepath.ToSlash(absolute[len(volume):]), "/"))
	if err != nil || r.WorkTree == "" {
		return "", errOutside
	}
	for prefix := volume + "/"; ; {
		// A prefix that cannot be resolved is not the working tree.
		if resolved, err := filepath.EvalSymlinks(prefix); err == nil && resolved == r.WorkTree {
			return rest, nil
		}
		if rest == "" {
			return "", errOutside
		}
		part, after, _ := strings.Cut(rest, "/")
		prefix += part + "/"
		rest = after
	}
}

// decodeLatin1 maps each byte to a rune, since git matches bytes and paths need not be UTF-8.
func decodeLatin1(text string) string {
	isASCII := !strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf })
	if isASCII {
		return text
	}
	characters := make([]rune, len(text))
	for n := range characters {
		characters[n] = rune(text[n])
	}
	return string(characters)
}

func (p pattern) matches(file string) bool {
	matchesPath := p.matchesLiterally(file) || p.matchesGlob(file)
	return matchesPath && (p.attributes == nil || p.attributes.matches(file))
}

func (p pattern) mayMatchUnder(directory string) bool {
	return p.hasPrefix(directory, p.literalPrefix) || p.hasPrefix(p.literalPrefix, directory)
}

func (p pattern) matchesAllUnder(directory string) bool {
	return p.attributes == nil && p.matchesLiterally(directory)
}

// matchesLiterally reports whether p.text, taken literally, is path or one of its parent directories.
func (p pattern) matchesLiterally(path string) bool {
	if !strings.HasPrefix(path, p.baseDir) || !p.hasPrefix(path, p.text) {
		return false
	}
	isDirectory := p.text == "" || strings.HasSuffix(p.text, "/")
	return isDirectory || len(path) == len(p.text) || path[len(p.text)] == '/'
}

func (p pattern) matchesGlob(file string) bool {
	if p.glob == nil || !strings.HasPrefix(file, p.baseDir) || !p.hasPrefix(file, p.literalPrefix) {
		return false
	}
	rest := file[len(p.literalPrefix):]
	if p.foldsCase {
		rest = lowerASCII(rest)
	}
	return p.glob.MatchString(decodeLatin1(rest))
}

func (p pattern) hasPrefix(text, prefix string) bool {
	if p.foldsCase {
		return strings.HasPrefix(lowerASCII(text), lowerASCII(prefix))
	}
	return strings.HasPrefix(text, prefix)
}
