package hierarchy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/symhist/symhist/history/internal/syntax/summary"
)

// program maps each type to its supertypes, separated by spaces. The prefix "+" means implements, "&" embeds, and "="
// an underlying type. A name that starts with I is an interface, and one that starts with X is opaque.
type program map[string]string

func getKind(name string) summary.Kind {
	switch name[0] {
	case 'I':
		return summary.KindInterface
	case 'X':
		return ""
	}
	return summary.KindClass
}

func (p program) newGraph(languageName string) Graph[string, string] {
	rules := GetRules(languageName)
	relations := map[byte]summary.Relation{'+': summary.Implements, '&': summary.Embeds}
	listSupertypes := func(subtype string) (supertypes []Ancestor[string]) {
		for field := range strings.FieldsSeq(p[subtype]) {
			name := strings.TrimLeft(field, "+&=")
			relation, hasPrefix := relations[field[0]]
			if !hasPrefix {
				relation = summary.Extends
			}
			supertype := rules.NewSupertype(name, relation, getKind(subtype), getKind(name))
			supertype.IsUnderlying = field[0] == '='
			supertypes = append(supertypes, supertype)
		}
		return supertypes
	}
	getKey := func(name string) string { return name }
	return Graph[string, string]{Rules: rules, GetKey: getKey, ListSupertypes: listSupertypes}
}

func listTypes(ancestors []Ancestor[string]) (names []string) {
	for _, a := range ancestors {
		names = append(names, a.Type)
	}
	return names
}

func expectNames(t *testing.T, label string, actual []string, expected string) {
	t.Helper()
	if diff := cmp.Diff(strings.Fields(expected), actual, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-expected +actual):\n%s", label, diff)
	}
}

func TestLinearize(t *testing.T) {
	diamond := program{"D": "B C", "B": "A", "C": "A"}
	for _, c := range []struct {
		name, language string
		program        program
		expected       string
	}{
		{"no supertypes", "java", program{}, "D"},
		{"depth first", "cpp", program{"D": "B C", "B": "A"}, "D B A C"},
		{"diamond", "cpp", diamond, "D B C A"},
		{"redundant interface", "java", program{"D": "+I +I2", "I2": "I"}, "D I2 I"},
		{"superclass first", "kotlin", program{"D": "+I B"}, "D B I"},
		{"untagged interface", "csharp", program{"D": "I B"}, "D B I"},
		{"trait first", "php", program{"D": "B +I &T"}, "D T B I"},
		{"implements", "typescript", program{"D": "B +I", "I": "I2"}, "D B"},
		{"implements and extends", "typescript", program{"D": "B +A", "B": "A"}, "D B A"},
		{"self cycle", "cpp", program{"D": "D A"}, "D A"},
		{"cycle", "cpp", program{"D": "B", "B": "C", "C": "D B A"}, "D B C A"},

		{"C3 diamond", "python", diamond, "D B C A"},
		{"C3 local precedence", "python", program{"D": "B C", "B": "A M", "C": "A"}, "D B C A M"},
		{"C3 monotonicity", "python", program{"D": "K1 K2 K3", "K1": "A B C", "K2": "F B E", "K3": "F A"},
			"D K1 K2 K3 F A B C E"},
		{"C3 inconsistency", "python", program{"D": "B C", "B": "M N", "C": "N M"}, "D B C N M"},
		{"C3 repeated base", "python", program{"D": "A A"}, "D A"},
		{"C3 cycle", "python", program{"D": "B C", "B": "D", "C": "B"}, "D C B"},

		{"shallowest first", "go", program{"D": "&B &C", "B": "&A"}, "D B C A"},
		{"shallower path first", "go", program{"D": "&A &B", "B": "&A", "A": "&E"}, "D A B E"},
		{"shallower path last", "go", program{"D": "&B &A &C", "B": "&A", "A": "&E"}, "D B A C E"},
		{"underlying type", "go", program{"D": "&B &C", "B": "=U", "U": "&E"}, "D B U C E"},
		{"underlying and embedded", "go", program{"D": "&C &B", "B": "=U", "C": "&U"}, "D C B U U"},
		{"embedding cycle", "go", program{"D": "&B", "B": "&D &B"}, "D B"},
	} {
		t.Run(c.name, func(t *testing.T) {
			expectNames(t, "Linearize", listTypes(c.program.newGraph(c.language).Linearize("D")), c.expected)
		})
	}
}

func TestListAncestorsIncludesImplementedTypes(t *testing.T) {
	graph := program{"D": "B +I", "I": "I2"}.newGraph("typescript")
	expectNames(t, "ListAncestors", listTypes(graph.ListAncestors("D")), "D B I I2")
}

func TestTypesWithZeroKeyAreDistinct(t *testing.T) {
	graph := program{"D": "X B", "B": "X"}.newGraph("python")
	graph.GetKey = func(name string) string { return strings.TrimPrefix(name, "X") }
	expectNames(t, "Linearize", listTypes(graph.Linearize("D")), "D X B X")
}

func TestLimitEndsInOpaqueType(t *testing.T) {
	for _, language := range []string{"java", "python", "go"} {
		graph := program{}.newGraph(language)
		graph.ListSupertypes = func(name string) []Ancestor[string] { return []Ancestor[string]{{Type: name + "a"}} }
		graph.ExceedsLimit = func(keyCount int) bool { return keyCount >= 3 }
		expected := []Ancestor[string]{{Type: "D"}, {Type: "Da", Depth: 1}, {Type: "Daa", Depth: 2}, {Depth: 3}}
		if diff := cmp.Diff(expected, graph.Linearize("D"), cmpopts.EquateComparable(Ancestor[string]{})); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", language, diff)
		}
	}
}

func TestStackedDiamondsVisitEachTypeOnce(t *testing.T) {
	const levelCount = 100
	p := program{}
	for n := range levelCount {
		p[fmt.Sprint("A", n)] = fmt.Sprintf("B%d C%d", n, n)
		p[fmt.Sprint("B", n)], p[fmt.Sprint("C", n)] = fmt.Sprint("A", n+1), fmt.Sprint("A", n+1)
	}
	for _, language := range []string{"java", "python", "go"} {
		graph, visitCount := p.newGraph(language), 0
		graph.ExceedsLimit = func(int) bool { visitCount++; return false }
		if count := len(graph.Linearize("A0")); count != 3*levelCount+1 || visitCount != count {
			t.Errorf("%s: %d types in %d visits, expected %d of each", language, count, visitCount, 3*levelCount+1)
		}
	}
}

func TestProvides(t *testing.T) {
	type member struct {
		kind    summary.Kind
		details summary.Details
	}
	static := summary.Details{Modifiers: []string{"static"}}
	method := member{kind: summary.KindMethod}
	withReceiver := member{summary.KindMethod, summary.Details{Receiver: summary.TypeExpr{Text: "U"}}}
	for _, c := range []struct {
		name, language string
		program        program
		member         member
		expected       string
	}{
		{"default method", "java", program{"D": "B +I"}, method, "D B I"},
		{"static method", "java", program{"D": "B +I", "I": "I2"}, member{summary.KindMethod, static}, "D B"},
		{"static field", "java", program{"D": "B +I"}, member{summary.KindMember, static}, "D B I"},
		{"interfaces of a class", "csharp", program{"D": "I +I2", "I": "I3"}, method, "D"},
		{"superclass", "csharp", program{"D": "B +I"}, method, "D B"},
		{"field of an underlying type", "go", program{"D": "=U"}, member{kind: summary.KindMember}, "D U"},
		{"method of an underlying type", "go", program{"D": "=U", "U": "&E"}, withReceiver, "D E"},
	} {
		t.Run(c.name, func(t *testing.T) {
			providers := slices.DeleteFunc(c.program.newGraph(c.language).Linearize("D"),
				func(a Ancestor[string]) bool {
					return !a.Provides(c.member.kind, &c.member.details)
				})
			expectNames(t, "providers", listTypes(providers), c.expected)
		})
	}
}

func TestFindMember(t *testing.T) {
	for _, c := range []struct {
		name, language           string
		program                  program
		owners                   string
		declared, possible, rest string
		mayBeHidden              bool
	}{
		{name: "absent", language: "java", program: program{"D": "B"}},
		{name: "override", language: "java", program: program{"D": "B", "B": "A"}, owners: "B A", declared: "B",
			rest: "A"},
		{name: "only opaque", language: "java", program: program{"D": "X"}, possible: "X"},
		{name: "before an opaque class", language: "python", program: program{"D": "B X"}, owners: "B", declared: "B",
			rest: "X"},
		{name: "after an opaque class", language: "python", program: program{"D": "X B"}, owners: "B", declared: "B",
			possible: "X", mayBeHidden: true},
		{name: "after an opaque interface", language: "java", program: program{"D": "+I +I2", "I": "X"}, owners: "I2",
			declared: "I2", possible: "X"},
		{name: "shallowest", language: "go", program: program{"D": "&B &C", "B": "&A"}, owners: "A C", declared: "C",
			rest: "A"},
		{name: "ambiguous", language: "go", program: program{"D": "&B &C"}, owners: "B C", declared: "B C", rest: "C"},
		{name: "opaque at the same depth", language: "go", program: program{"D": "&X &B"}, owners: "B", declared: "B",
			possible: "X"},
		{name: "opaque at a lower depth", language: "go", program: program{"D": "&B &X", "B": "&A"}, owners: "A",
			declared: "A", possible: "X", mayBeHidden: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			graph := c.program.newGraph(c.language)
			match := graph.Rules.FindMember(graph.Linearize("D"), func(a Ancestor[string]) (string, Presence) {
				switch {
				case getKind(a.Type) == "":
					return a.Type, Possible
				case slices.Contains(strings.Fields(c.owners), a.Type):
					return a.Type, Declared
				}
				return "", Absent
			})
			expectNames(t, "Declared", match.Declared, c.declared)
			expectNames(t, "Possible", match.Possible, c.possible)
			expectNames(t, "Rest", listTypes(match.Rest), c.rest)
			if match.MayBeHidden != c.mayBeHidden {
				t.Errorf("MayBeHidden is %t, expected %t", match.MayBeHidden, c.mayBeHidden)
			}
		})
	}
}

func TestListMembers(t *testing.T) {
	// In "B.f1", B is the owner, f the name and 1 the signature.
	for _, c := range []struct {
		name, language    string
		program           program
		members, expected string
		allowsDuplicates  bool
	}{
		{"hiding by name", "cpp", program{"D": "B"}, "D.f1 D.f2 B.f3 B.g1", "D.f1 D.f2 B.g1", false},
		{"hiding by signature", "java", program{"D": "B"}, "D.f1 B.f1 B.f2", "D.f1 B.f2", false},
		{"diamond", "python", program{"D": "B C", "B": "A", "C": "A"}, "A.f1 A.g1 C.f1", "C.f1 A.g1", false},
		{"shallowest", "go", program{"D": "&B &C", "B": "&A"}, "A.f1 C.f1", "C.f1", false},
		{"ambiguous", "go", program{"D": "&B &C", "B": "&A"}, "A.f1 B.f1 C.f1 C.g1", "C.g1", false},
		{"hidden ambiguity", "go", program{"D": "&B &C"}, "D.f1 B.f1 C.f1", "D.f1", false},
		{"duplicates", "go", program{"D": "&I &J"}, "I.f1 J.f1", "I.f1", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			graph := c.program.newGraph(c.language)
			members := graph.Rules.ListMembers(graph.Linearize("D"), MemberSource[string, string]{
				ListDeclared: func(a Ancestor[string]) []string {
					return slices.DeleteFunc(strings.Fields(c.members), func(m string) bool { return m[:1] != a.Type })
				},
				GetName:          func(member string) string { return member[2:3] },
				Overrides:        func(earlier, later string) bool { return earlier[3] == later[3] },
				AllowsDuplicates: c.allowsDuplicates,
			})
			expectNames(t, "members", members, c.expected)
		})
	}
}

func TestListJDKAncestors(t *testing.T) {
	for name, expected := range map[string]string{
		"Unknown":      "Unknown",
		"Exception":    "Exception Serializable Throwable",
		"OwnError":     "Error OwnError Serializable Throwable",
		"EOFException": "EOFException Exception IOException Serializable Throwable",
		"ArrayList":    "AbstractList ArrayList Collection Iterable List",
		"String":       "CharSequence Comparable Constable ConstantDesc Serializable String",
	} {
		expectNames(t, name, slices.Sorted(slices.Values(ListJDKAncestors(name))), expected)
	}
}
