package ops

import (
	"strings"

	"github.com/symhist/symhist/history"
)

// These parameters select occurrences.

const symbolsHelp = `
SYMBOLS is a name, a glob (Curl_*), a comma-separated list of those, or one
/regexp/ that must match a whole word. A qualified name (Worktree.Add,
pickle.loads, github.com/pkg/errors.New) selects the occurrences that have
that qualifier, are defined in that container, or resolve to that definition.
PATH is a git pathspec.
`

var (
	// Symbols takes one argument on the command line, or none if SymbolFiles is given.
	Symbols = &Param{
		Name: "symbol", Placement: Argument, Type: Text, Noun: "symbol", Required: true, Repeats: true,
		Help: "a name, a glob, a comma-separated list of those, or a /regexp/; a name may be qualified",
	}
	// SymbolFiles is read by the command line, which adds the files' entries to Symbols.
	SymbolFiles = &Param{
		Name: "file", Short: "f", Only: CommandLine, Type: Text, Repeats: true, Replaces: Symbols,
		Help: "read the symbols from `FILE`, one per line, instead of SYMBOLS",
	}
	paths = &Param{
		Name: "path", Placement: AfterDashes, Type: Text, Noun: "path", Repeats: true,
		Help: "git pathspecs that select the files, such as src or :!vendor",
	}
	ignoreCase = &Param{Name: "ignore-case", Short: "i", Type: Switch, Help: "match symbols case-insensitively"}
	allRoles   = &Param{Name: "all-roles", Type: Switch, Help: "include comments, strings and prose as well as code"}

	scopeFilter = &Param{
		Name: "in", Type: Text, Repeats: true,
		Help:       "include only the occurrences in the function `NAME`, which has the syntax of SYMBOLS",
		RemoteHelp: "include only the occurrences in these functions: names, globs or a /regexp/",
	}
	kindFilter = &Param{
		Name: "kind", Type: Text, Repeats: true,
		Help:       "include only the kinds of occurrence in `LIST`, such as call,import or function,macro",
		RemoteHelp: "include only these kinds of occurrence, such as call, import, function or macro",
	}
	languageFilter = &Param{
		Name: "lang", Type: Text, Repeats: true,
		Help:       "include only the languages in `LIST`, such as c,cpp",
		RemoteHelp: "include only these languages, such as c or cpp",
	}
	ofLocation = &Param{
		Name: "of", Type: Text, NonEmpty: true,
		Help: "include only what resolves to the same definition as the symbol at `PATH:LINE[:COLUMN]`",
		RemoteHelp: "include only what resolves to the same definition as the symbol at this location, " +
			"such as src/a.c:40 or, with a column, src/a.c:40:7",
	}
	withUnsure = &Param{
		Name: "unsure", Type: Switch,
		Help: "also include unresolved occurrences that may refer to the selected definition",
	}

	selectionParams = []*Param{
		Symbols, SymbolFiles, paths, ignoreCase, allRoles, scopeFilter, kindFilter, languageFilter, ofLocation,
		withUnsure,
	}
)

func (v *Values) getSelection() history.Selection {
	return history.Selection{
		Symbols:    v.GetList(Symbols),
		IgnoreCase: v.GetBool(ignoreCase),
		AllRoles:   v.GetBool(allRoles),
		Paths:      v.GetList(paths),
		In:         v.GetList(scopeFilter),
		Kinds:      splitLists(v.GetList(kindFilter)),
		Languages:  splitLists(v.GetList(languageFilter)),
		Of:         v.GetText(ofLocation),
		Unsure:     v.GetBool(withUnsure),
	}
}

// splitLists returns the entries of some comma-separated lists.
func splitLists(lists []string) (entries []string) {
	for _, list := range lists {
		for entry := range strings.SplitSeq(list, ",") {
			entries = append(entries, strings.TrimSpace(entry))
		}
	}
	return entries
}

// These parameters filter the changes of occurrences.

var (
	onlyKinds = &Param{
		Name: "only", Type: Text, Noun: "kind of change", Repeats: true,
		Choices:    makeChoices(history.Added, history.Removed, history.Moved, history.Edited),
		Help:       "list only these `KINDS` of change",
		RemoteHelp: "list only these kinds of change",
	}
	strict = &Param{Name: "strict", Type: Switch, Help: "never match occurrences by similarity alone"}

	pairingParams = []*Param{onlyKinds, strict}
)

func (v *Values) getChangeKinds() []history.ChangeKind {
	return convertStrings[history.ChangeKind](v.GetList(onlyKinds))
}
