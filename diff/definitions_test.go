package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// parseFunctions parses each of texts as "path name(signature) body".
func parseFunctions(texts ...string) (all []Definition) {
	for _, text := range texts {
		header, body, _ := strings.Cut(text, ")")
		location, signature, _ := strings.Cut(header, "(")
		path, name, _ := strings.Cut(location, " ")
		all = append(all, Definition{
			Name: name, Kind: "function", Path: path, Public: true, NameToken: hashWords(name)[0],
			Signature: hashWords(strings.Fields(signature)...), Body: hashWords(strings.Fields(body)...),
		})
	}
	return all
}

// formatChanges formats each pair as "old>new[aspects]".
func formatChanges(before, after []Definition) string {
	var formatted []string
	for _, pair := range pairDefinitions(before, after) {
		var oldSide, newSide *Definition
		names := ">"
		if pair.Old != None {
			oldSide = &before[pair.Old]
			names = oldSide.Name + names
		}
		if pair.New != None {
			newSide = &after[pair.New]
			names += newSide.Name
		}
		formatted = append(formatted, fmt.Sprint(names, ListAspects(oldSide, newSide)))
	}
	return strings.Join(formatted, " ")
}

func TestPairDefinitions(t *testing.T) {
	const long = "{ total = 0 ; for item in items { total += weight ( item ) * scale ; } " +
		"log ( total , limit ) ; return total ; }"
	sum := parseFunctions("a sum(items)" + long)
	for expected, c := range map[string]struct{ before, after []Definition }{
		"sum>addUp[renamed]":       {before: sum, after: parseFunctions("a addUp(items)" + long)},
		"sum>sum[moved signature]": {before: sum, after: parseFunctions("b sum(items scale)" + long)},
		">sum[added] sum>addUp[renamed]": {
			before: sum,
			after:  parseFunctions("a sum(items) { return addUp ( items ) ; }", "a addUp(items)"+long),
		},
		"sum>sum[body] >helper[added]": {
			before: sum,
			after:  parseFunctions("a sum(items) { return helper ( items , 1 ) ; }", "a helper(items scale)"+long),
		},
		">isOpen[added] width>[removed]": {
			before: parseFunctions("a width() { return 0 ; }"),
			after:  parseFunctions("a isOpen() { return 0 ; }"),
		},
		"put>put[] put>put[signature] >put[added]": {
			before: parseFunctions("a put(int) { a }", "a put(text) { b c d }"),
			after:  parseFunctions("a put(int) { a }", "a put(text n) { b c d }", "a put(x) { }"),
		},
	} {
		checkEqual(t, "changes", formatChanges(c.before, c.after), expected)
	}
}

func TestMembersAndPrototypesFollowRenames(t *testing.T) {
	makeVersion := func(class, function string) []Definition {
		return []Definition{
			{Name: class, Kind: "class", Path: "a", Body: makeHashes("class", 40)},
			{Name: class, Kind: "method", Path: "a", Container: class},
			{Name: "size", Kind: "member", Path: "a", Container: class},
			{Name: function, Kind: "function", Path: "a", Body: makeHashes("function", 40)},
			{Name: function, Kind: "function", Path: "h", Prototype: true},
		}
	}
	checkEqual(t, "changes", formatChanges(makeVersion("Box", "open"), makeVersion("Crate", "start")),
		"Box>Crate[renamed] Box>Crate[renamed moved] size>size[moved] open>start[renamed] open>start[renamed]")
}

// makeFunctions returns count functions with distinct names and bodies, ten per file.
func makeFunctions(side string, count int) (all []Definition) {
	for n := range count {
		path := fmt.Sprint(side, n/10)
		body := makeHashes(fmt.Sprint(n), 12)
		all = append(all, Definition{Name: fmt.Sprint(side, n), Kind: "function", Path: path, Body: body})
	}
	return all
}

func TestThousandsOfRenamesAreMatched(t *testing.T) {
	for count, expected := range map[int]string{
		500:   "[]",
		12000: `[too many definitions of kind "function" changed to compare each with every other]`,
	} {
		after := makeFunctions("new", count)
		slices.Reverse(after)
		pairs, truncations := PairDefinitions(makeFunctions("old", count), after)
		checkEqual(t, "truncations", fmt.Sprint(truncations), expected)
		isMismatch := func(pair DefinitionPair) bool { return pair.Old != count-1-pair.New }
		checkEqual(t, "first mismatch", slices.IndexFunc(pairs, isMismatch), None)
	}
}

func TestOverloadIsMatchedAtAnyDistance(t *testing.T) {
	const count = 200
	makeVersion := func(side string) []Definition {
		all := makeFunctions(side, count)
		for n := range all {
			all[n] = Definition{Name: "put", Kind: "function", Signature: hashWords(all[n].Name), Body: all[n].Body}
		}
		return all
	}
	after := makeVersion("new")
	slices.Reverse(after)
	for _, pair := range pairDefinitions(makeVersion("old"), after) {
		checkEqual(t, "match", pair.Old, count-1-pair.New)
	}
}

func TestStagedScoreEqualsDirectScore(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 13))
	scoreValidMove := func(before, after *definition, r similarity) float64 {
		if !isMove(before, after, r, true) {
			return noScore
		}
		return scoreMove(before, after, r)
	}
	makeRandom := func(body []uint64) Definition {
		return Definition{
			Name: []string{"a", "a_b", "c"}[rng.IntN(3)], Path: fmt.Sprint(rng.IntN(2)), NameToken: uint64(rng.IntN(9)),
			Signature: makeRandomLines(rng, rng.IntN(3), 2), Body: body,
		}
	}
	for trial := range 5000 {
		body := makeRandomLines(rng, rng.IntN(60), 30)
		edited := slices.Concat(body[:len(body)-rng.IntN(len(body)/2+1)], makeRandomLines(rng, rng.IntN(3), 30))
		both := wrapDefinitions([]Definition{makeRandom(body), makeRandom(edited)})
		before, after := &both[0], &both[1]
		r := similarity{
			body:      computeBodySimilarity(before, after),
			signature: computeSignatureSimilarity(before, after),
			name:      computeSimilarity(hashNameWords(before.Name), hashNameWords(after.Name)),
		}
		bestScore := max(noScore, 6*rng.Float64()-3)
		for _, rule := range []scoreFunc{scoreRename, scoreValidMove} {
			staged, direct := rule.computeScore(before, after, bestScore), rule(before, after, r)
			checkEqual(t, fmt.Sprint("trial ", trial), max(bestScore, staged), max(bestScore, direct))
		}
	}
}

func TestOverloadIsMatchedByParametersBeforeBody(t *testing.T) {
	const body = "{ check ( names ) ; this . names = copy ( names ) ; this . mode = mode ; }"
	before := parseFunctions("a Filter(Names names Mode sensitivity)" + body)
	const forwarding = "{ this ( mode , names ) ; }"
	after := parseFunctions("a Filter(Mode mode Names names)"+body, "a Filter(Names names Mode mode)"+forwarding)
	before[0].ParameterTypes, after[0].ParameterTypes, after[1].ParameterTypes = 1, 2, 1
	checkEqual(t, "pairs", formatChanges(before, after), ">Filter[added] Filter>Filter[signature body]")
}

func pairDefinitions(before, after []Definition) []DefinitionPair {
	pairs, _ := PairDefinitions(before, after)
	return pairs
}
