package resolve

// The compiler's include paths are not reliably recorded in any file, so an #include resolves to the file in the same
// directory, or else to the nearest files with a matching path suffix. Directives are found in the raw text, because a
// source may include hundreds of headers, few of which are relevant.

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/semantic/project"
	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// includeSet is a set of included files.
type includeSet struct {
	paths map[string]bool
	// hasExternal reports that a file outside the repository is also included.
	hasExternal bool
}

// listCIncludes returns the files that file includes directly.
func listCIncludes(r *Resolver, file string) includeSet {
	return computeOnce(r, "includes of "+file, func() includeSet {
		direct := includeSet{paths: map[string]bool{}}
		text := r.readText(file)
		for at := range scanOccurrences(text, "include") {
			if string(bytes.TrimSpace(text[lex.FindLineStart(text, at):at])) != "#" {
				continue
			}
			found := resolveCInclude(r.tree(), file, bytes.TrimSpace(text[at+len("include"):lex.FindLineEnd(text, at)]))
			direct.hasExternal = direct.hasExternal || len(found) == 0
			for _, elem := range found {
				direct.paths[elem] = true
			}
		}
		return direct
	})
}

// resolveCInclude returns the files that rest, the remainder of an #include line in from, may refer to.
func resolveCInclude(files *project.Tree, from string, rest []byte) []string {
	if len(rest) == 0 || rest[0] != '"' && rest[0] != '<' {
		return nil
	}
	end := bytes.IndexAny(rest[1:], `">`)
	if end < 0 {
		return nil
	}
	name := path.Clean(strings.ReplaceAll(string(rest[1:1+end]), `\`, "/"))
	if sibling := path.Join(path.Dir(from), name); rest[0] == '"' && files.HasFile(sibling) {
		return []string{sibling}
	}
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	var matching []string
	for _, suffix := range []string{name, name + ".in"} { // a header template is equivalent
		for _, elem := range files.FindByName(path.Base(suffix)) {
			if elem != from && strings.HasSuffix("/"+elem, "/"+suffix) {
				matching = append(matching, elem)
			}
		}
	}
	isOnDefaultPath := func(elem string) bool { return elem == name || elem == "include/"+name }
	if rest[0] == '<' && isStandardHeader(name) && !slices.ContainsFunc(matching, isOnDefaultPath) {
		return nil // a same-name file elsewhere is a replacement for another platform, or is unrelated
	}
	matching = project.FindNearestPaths(matching, from)
	if n := slices.IndexFunc(matching, isOnDefaultPath); n >= 0 {
		return matching[n : n+1]
	}
	return matching
}

// standardHeaders lists the ISO C and common POSIX headers, without ".h".
var standardHeaders = strings.Fields(`assert complex ctype errno fenv float inttypes limits locale math setjmp signal
	stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string threads time uchar wchar wctype
	alloca dirent dlfcn endian fcntl fnmatch getopt glob grp iconv libgen malloc memory netdb poll pthread pwd regex
	sched search semaphore strings syslog termios unistd utime`)

func isStandardHeader(name string) bool {
	directory, _, isInDirectory := strings.Cut(name, "/")
	if isInDirectory {
		return directory == "sys" || directory == "netinet" || directory == "arpa"
	}
	return path.Ext(name) == "" || slices.Contains(standardHeaders, strings.TrimSuffix(name, ".h"))
}

// getCIncludeClosure returns file and all files that it includes transitively.
func getCIncludeClosure(r *Resolver, file string) includeSet {
	return computeOnce(r, "seen by "+file, func() includeSet {
		all := includeSet{paths: map[string]bool{file: true}}
		for pending := []string{file}; len(pending) > 0; pending = pending[1:] {
			direct := listCIncludes(r, pending[0])
			all.hasExternal = all.hasExternal || direct.hasExternal
			for elem := range direct.paths {
				if !all.paths[elem] {
					all.paths[elem] = true
					pending = append(pending, elem)
				}
			}
		}
		return all
	})
}

// findCIncluders over-approximates the includers of file by the files that contain the last word of its name.
func findCIncluders(r *Resolver, file string) []string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	word := stem[strings.LastIndexAny(stem, "-+ ")+1:]
	if word == "" || isDigit(word[0]) {
		return nil
	}
	return r.searchWord(word)
}

// mayIncludeCFile reports whether f may include other.
func mayIncludeCFile(f, other *file) bool {
	return bytes.Contains(f.tokens.File.Text, []byte(path.Base(other.path)+`"`))
}
