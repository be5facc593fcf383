package diff

import "path"

// evidence is a set of properties that two occurrences of a symbol must share to be paired exactly.
type evidence uint8

const (
	sameLine      evidence = 1 << iota // the line diff pairs their lines
	samePath                           // their files have the same path
	sameFileName                       // their files have the same base name
	sameFunction                       // their functions have the same name, or neither is in a function
	sameContainer                      // their functions, if any, have the same container
	sameWords                          // their Wide words are equal
	sameStatement                      // their statements are equal
	inFunction                         // both are in a function
)

func (e evidence) contains(mask evidence) bool { return e&mask != 0 }

// rules are ordered from the strongest evidence to the weakest. An unchanged line is not always the strongest: when two
// similar functions are swapped, the line diff may pair the lines of one with those of the other.
var rules = [...]evidence{
	// The function and all surrounding words are unchanged. The file may have moved.
	sameLine | sameFunction | sameWords,
	samePath | sameFunction | sameWords | sameStatement,
	sameFileName | sameFunction | sameWords | sameStatement,
	sameFunction | sameWords | sameStatement,
	// Within one file, either the surrounding words, the function, or another line of the statement changed.
	sameLine | sameFunction | sameContainer | sameStatement,
	samePath | sameWords | sameStatement,
	samePath | sameFunction | sameStatement,
	sameLine | sameFunction,
	// More than one property changed.
	sameWords | sameStatement,
	sameFileName | sameFunction | sameStatement | inFunction,
	sameLine,
	sameFunction | sameStatement | inFunction,
}

func (p *occurrencePairing) pairByEvidence(onUnchangedLines []occurrencePair) {
	for _, rule := range rules {
		if rule.contains(sameLine) {
			p.pairOnUnchangedLines(rule, onUnchangedLines)
		} else {
			p.pairByKey(rule)
		}
	}
}

func (p *occurrencePairing) pairOnUnchangedLines(rule evidence, onUnchangedLines []occurrencePair) {
	for _, pair := range onUnchangedLines {
		if p.matching.areUnmatched(pair.before, pair.after) &&
			rule.makeKey(&p.before[pair.before]) == rule.makeKey(&p.after[pair.after]) {
			p.matching.pair(pair.before, pair.after)
		}
	}
}

// pairByKey pairs the occurrences that share the evidence in rule. Ties are broken by the surrounding words or, if
// those are equal too, by order.
func (p *occurrencePairing) pairByKey(rule evidence) {
	getKey := func(o *occurrence) (evidenceKey, bool) {
		return rule.makeKey(o), o.Function != "" || !rule.contains(inFunction)
	}
	for _, g := range splitByKey(p.matching.getUnmatched(), p.before, p.after, getKey) {
		if g.isSinglePair() || rule.contains(sameWords) {
			p.matching.pairInOrder(g)
		} else {
			p.pairAll(g)
		}
	}
}

// evidenceKey is equal for two occurrences that share some evidence. Unused fields are zero.
type evidenceKey struct {
	words, statement                  uint64
	symbol, path, function, container string
}

func (e evidence) makeKey(o *occurrence) evidenceKey {
	key := evidenceKey{symbol: o.Symbol}
	if e.contains(samePath) {
		key.path = o.path
	}
	if e.contains(sameFileName) {
		key.path = path.Base(o.path)
	}
	if e.contains(sameFunction) {
		key.function = o.Function
	}
	if e.contains(sameContainer) && o.Function != "" {
		key.container = o.Container
	}
	if e.contains(sameWords) {
		key.words = o.wideDigest
	}
	if e.contains(sameStatement) {
		key.statement = o.Statement
	}
	return key
}
