package querylang

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/symhist/symhist/history/internal/syntax/lex"
)

// languageAliases maps OpenGrok's language names, and other common ones, to the lexer's names.
var languageAliases = map[string]string{
	"asm":    "assembly",
	"c#":     "csharp",
	"c++":    "cpp",
	"cxx":    "cpp",
	"golang": "go",
	"js":     "javascript",
	"mandoc": "man",
	"sh":     "bash",
	"shell":  "bash",
	"troff":  "man",
	"ts":     "typescript",
}

// extensionsByType covers OpenGrok's types that have no lexer, and the headers that are both C and C++.
var extensionsByType = map[string][]string{
	"ada":       {".ada", ".adb", ".ads"},
	"bzip2":     {".bz2"},
	"c":         {".h"},
	"clojure":   {".clj", ".cljs", ".cljc", ".cljx"},
	"cobol":     {".cbl", ".cob", ".cpy"},
	"eiffel":    {".e"},
	"elf":       {".elf", ".o", ".so"},
	"gzip":      {".gz"},
	"hcl":       {".hcl"},
	"jar":       {".jar", ".war", ".ear"},
	"javaclass": {".class"},
	"pascal":    {".pas"},
	"plsql":     {".pls", ".plb", ".pck", ".pkb", ".pks", ".pld"},
	"tar":       {".tar"},
	"uuencode":  {".uu", ".uue"},
	"vb":        {".vb", ".vbs", ".bas", ".cls", ".frm", ".ctl"},
	"zip":       {".zip"},
}

func newTypeTerm(w rawTerm) (*Term, error) {
	if w.isFuzzyOrRange() {
		return nil, errors.New("a type must be a plain name")
	}
	language := strings.ToLower(w.text)
	language = cmp.Or(languageAliases[language], language)
	if !slices.Contains(lex.ListNames(), language) && extensionsByType[language] == nil {
		return nil, fmt.Errorf("unknown language %q", w.text)
	}
	return &Term{Field: Type, language: language}, nil
}

// MatchesLanguage reports whether file, whose language is lang, matches a term in the Type field.
func (t *Term) MatchesLanguage(file string, lang *lex.Language) bool {
	return lang.Name == t.language || slices.Contains(extensionsByType[t.language], strings.ToLower(path.Ext(file)))
}
