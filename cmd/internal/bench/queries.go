package main

import (
	"slices"
	"strings"
)

// baseline is the git command that is closest to a query. It is the zero value if there is none.
type baseline struct {
	name    string
	command command
}

// query is a row of the table: symhist's arguments, and the git command that it is compared with.
type query struct {
	args []string
	git  baseline
}

// listSymbols returns the symbols of -rare and -common, the rare one first.
func (o options) listSymbols() []string {
	if o.rareSymbol == "" {
		return o.commonSymbols
	}
	return slices.Concat([]string{o.rareSymbol}, o.commonSymbols)
}

func (o options) listQueries() (all []query) {
	add := func(git baseline, args ...string) { all = append(all, query{args: args, git: git}) }
	for _, symbol := range o.listSymbols() {
		grep := command{"git", "grep", "-nw", symbol, o.revision}
		add(baseline{name: "git grep -nw", command: grep}, "refs", symbol, o.revision)
		add(o.newPickaxe(symbol), "log", symbol)
	}
	add(baseline{name: "git log -p -n 5", command: command{"git", "log", "-p", "-n", "5"}}, "log", "*", "-n", "5")
	if o.rareSymbol != "" {
		add(baseline{name: "git blame -w -M -C", command: newSymbolBlameCommand(o.rareSymbol, ".", "-w -M -C")},
			"blame", o.rareSymbol)
	}
	for _, symbol := range o.commonSymbols {
		add(o.newPickaxe(symbol), "blame", symbol)
	}
	if o.frequentSymbol != "" {
		blame := newSymbolBlameCommand(o.frequentSymbol, o.blamePath, "")
		plain := baseline{name: "git blame -- " + o.blamePath, command: blame}
		add(plain, "blame", o.frequentSymbol)
		if o.blamePath != "." {
			add(plain, "blame", o.frequentSymbol, "--", o.blamePath)
		}
	}
	if o.file != "" {
		blame := command{"git", "blame", "-w", "-M", "-C", "HEAD", "--", o.file}
		add(baseline{name: "git blame -w -M -C", command: blame}, "blame", "*", "--", o.file)
	}
	if o.tags != "" {
		const countInEachTag = `for t in $(git tag -l "$2"); do git grep -cw "$1" "$t"; done`
		for _, symbol := range o.commonSymbols {
			grep := baseline{name: "git grep -cw", command: newShellCommand(countInEachTag, symbol, o.tags)}
			add(grep, "releases", symbol, "--tags", o.tags)
		}
	}
	if o.compareRange != "" {
		add(baseline{name: "git diff", command: command{"git", "diff", o.compareRange}}, "compare", o.compareRange)
		add(baseline{}, "compare", "--breaking", o.compareRange)
	}
	if o.apiPath != "" {
		add(baseline{}, "api", "--releases", "--", o.apiPath)
	}
	if o.ofSymbol != "" {
		add(baseline{}, "refs", o.ofSymbol, o.revision)
		add(baseline{}, "refs", o.ofSymbol, o.revision, "--of", o.ofLocation)
		add(baseline{}, "defs", o.ofSymbol, o.revision, "--of", o.ofLocation)
	}
	if o.callee != "" {
		add(baseline{}, "callers", o.callee, o.revision, "--depth", "2")
	}
	if o.fix != "" {
		add(baseline{name: "git show", command: command{"git", "show", o.fix}}, "show", o.fix)
		add(baseline{name: "git blame", command: newFixBlameCommand(o.fix)}, "culprit", o.fix)
		add(baseline{}, "affected", o.fix)
	}
	for _, args := range o.extraQueries {
		add(baseline{}, strings.Fields(args)...)
	}
	return all
}

// newPickaxe returns the git log -S command that finds the commits that change the count of symbol.
func (o options) newPickaxe(symbol string) baseline {
	log := command{"git", "log", "--oneline", "-S" + symbol, "HEAD"}
	if o.skipPath != "" {
		log = append(log, "--", ":!"+o.skipPath)
	}
	return baseline{name: "git log -S", command: log}
}

// newSymbolBlameCommand returns a command that runs git blame with flags on each file under path that contains symbol.
func newSymbolBlameCommand(symbol, path, flags string) command {
	const script = `git -c core.quotePath=false grep -Ilw "$1" HEAD -- "$2" |
		while read -r f; do git blame $3 HEAD -- "${f#HEAD:}" || exit; done`
	return newShellCommand(script, symbol, path, flags)
}

// newFixBlameCommand returns a command that runs git blame on the old version of each file that fix modified.
func newFixBlameCommand(fix string) command {
	const script = `git -c core.quotePath=false diff --name-only --no-renames --diff-filter=M "$1^" "$1" |
		while read -r f; do git blame "$1^" -- "$f" || exit; done`
	return newShellCommand(script, fix)
}
