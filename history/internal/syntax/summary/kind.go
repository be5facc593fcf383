package summary

// Kind is the sort of entity that a word defines, or the sort of reference that it is. Its value appears in records.
type Kind string

// The kinds. The last two apply to references; any other reference has the zero Kind.
const (
	KindFunction   Kind = "function"
	KindMethod     Kind = "method"
	KindMacro      Kind = "macro"
	KindClass      Kind = "class"
	KindStruct     Kind = "struct"
	KindUnion      Kind = "union"
	KindInterface  Kind = "interface"
	KindEnum       Kind = "enum"
	KindEnumerator Kind = "enumerator"
	KindType       Kind = "type"
	KindNamespace  Kind = "namespace"
	KindMember     Kind = "member"
	KindVariable   Kind = "variable"
	KindConstant   Kind = "constant"
	KindArgument   Kind = "argument"
	KindLocal      Kind = "local"
	KindLabel      Kind = "label"
	KindCall       Kind = "call"
	KindImport     Kind = "import"
)

// ListKinds returns all kinds.
func ListKinds() []Kind {
	return []Kind{
		KindFunction, KindMethod, KindMacro, KindClass, KindStruct, KindUnion, KindInterface, KindEnum, KindEnumerator,
		KindType, KindNamespace, KindMember, KindVariable, KindConstant, KindArgument, KindLocal, KindLabel,
		KindCall, KindImport,
	}
}

// IsLocal reports whether names of kind k are visible only within their function.
func (k Kind) IsLocal() bool { return k == KindArgument || k == KindLocal || k == KindLabel }

// IsFunction reports whether k is KindFunction or KindMethod.
func (k Kind) IsFunction() bool { return k == KindFunction || k == KindMethod }
