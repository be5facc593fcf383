package lex

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"
)

// languageMaps indexes the language table by each detection key.
type languageMaps struct {
	names, extensions, files, exactFiles, stems, interpreters map[string]*Language
}

var (
	languageMapsOnce   sync.Once
	cachedLanguageMaps languageMaps
)

// table is an alias of languages, which avoids an initialization cycle in rules that refer to other languages.
var table []*Language

func init() { table = languages }

func getLanguageMaps() *languageMaps {
	languageMapsOnce.Do(func() { cachedLanguageMaps = buildLanguageMaps() })
	return &cachedLanguageMaps
}

func buildLanguageMaps() languageMaps {
	return languageMaps{
		names:        indexLanguages(func(l *Language) string { return l.Name }),
		extensions:   indexLanguages(func(l *Language) string { return l.extensions }),
		files:        indexLanguages(func(l *Language) string { return l.files }),
		exactFiles:   indexLanguages(func(l *Language) string { return l.exactFiles }),
		stems:        indexLanguages(func(l *Language) string { return l.stems }),
		interpreters: indexLanguages(func(l *Language) string { return l.interpreters }),
	}
}

func indexLanguages(list func(*Language) string) map[string]*Language {
	found := map[string]*Language{}
	for _, l := range slices.Backward(table) { // in reverse, so that the first row with a key wins
		for key := range strings.FieldsSeq(list(l)) {
			found[key] = l
		}
	}
	return found
}

// DetectByPath returns the language implied by the path file, or nil if it depends on the file's content.
func DetectByPath(file string) *Language {
	lookup := getLanguageMaps()
	name := path.Base(file)
	if l := lookup.exactFiles[name]; l != nil {
		return l
	}
	// A template such as config.h.in has the language of its output.
	name = strings.TrimSuffix(strings.ToLower(name), ".in")
	if l := lookup.files[name]; l != nil {
		return l
	}
	if getExtension(name) == "ipynb" { // even README.ipynb: see notebook.go
		return nil
	}
	if l := detectByExtension(name); l != nil {
		return l
	}
	if isReleaseNotes(file) {
		return findLanguage("text")
	}
	return lookup.stems[getStem(name)]
}

func detectByExtension(name string) *Language {
	lookup := getLanguageMaps().extensions
	extension := getExtension(name)
	l := lookup[extension]
	if l == nil {
		return nil
	}
	inner := getExtension(name[:len(name)-len(extension)-1])
	switch {
	case inner == "blade" && l.Name == "php":
		return findLanguage("blade")
	case l.isTemplate && inner != "" && lookup[inner] != findLanguage("html"):
		return plainText // deploy.sh.j2 is not HTML, and probably contains code
	}
	return l
}

// releaseNotes lists the names of release notes files, in lower case and without digits and punctuation.
var releaseNotes = strings.Fields("changes history news releasenotes releases relnotes whatsnew")

// isReleaseNotes reports whether file is named like 00-RELEASENOTES, NEWS.old, Changes-1.2 or RelNotes/2.0. It requires
// an initial capital, since history and release-notes may be scripts.
func isReleaseNotes(file string) bool {
	const versionBytes = "0123456789.-_"
	name := path.Base(file)
	if isVersion := strings.Trim(name, "v"+versionBytes) == ""; isVersion {
		name = path.Base(path.Dir(file))
	}
	name = strings.Trim(name, versionBytes)
	if name == "" || !IsUpper(name[0]) {
		return false
	}
	if stem, _, _ := strings.Cut(name, "."); stem == strings.ToUpper(stem) {
		name = strings.Trim(stem, versionBytes)
	}
	name = strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", "")
	return slices.Contains(releaseNotes, strings.ToLower(name))
}

// getExtension returns the part of name after the last dot, or "" for a version suffix: lib.so.1.2 is not a man page.
func getExtension(name string) string {
	dot := strings.LastIndexByte(name, '.')
	isVersion := dot > 0 && IsDigit(name[dot-1]) && IsDigit(name[len(name)-1])
	if dot < 0 || isVersion {
		return ""
	}
	return name[dot+1:]
}

// getStem returns what precedes the first dot or hyphen.
func getStem(name string) string {
	if end := strings.IndexAny(name, ".-"); end > 0 {
		return name[:end]
	}
	return name
}

// DetectByText returns the language of a file from its content, for use when DetectByPath returns nil.
func DetectByText(text []byte) *Language {
	if l := getLanguageMaps().interpreters[parseInterpreter(text)]; l != nil {
		return l
	}
	if isNotebook(text) {
		return detectKernel(text).getNotebookLanguage()
	}
	return plainText
}

// parseInterpreter returns "python" for a text that starts with "#!/usr/bin/env -S X=1 python3.11 -u".
func parseInterpreter(text []byte) string {
	command, ok := bytes.CutPrefix(text, []byte("#!"))
	if !ok {
		return ""
	}
	command = command[:FindLineEnd(command, 0)]
	for argument := range strings.FieldsSeq(strings.ToLower(string(command))) {
		program := strings.TrimRight(path.Base(argument), "0123456789.")
		isPartOfEnv := program == "env" || argument[0] == '-' || strings.Contains(argument, "=")
		if !isPartOfEnv {
			return program
		}
	}
	return ""
}
