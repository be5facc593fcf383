package summary

// Definition is a named entity, such as a function, a type or a variable.
type Definition struct {
	Name, Container    string
	Kind               Kind
	Role               Role
	Local              bool // declared in a function or in an anonymous class
	Public, Deprecated bool
	// Offsets in the file.
	Start, NameStart, End int
	// Signature is the declaration header on one line, for display.
	Signature string
	// These are token hashes for comparison. In "static int f(int a) { g(); }" they cover "int (int a)", "static" and
	// "{ g(); }". None covers the name, so a rename does not change them.
	SignatureHashes, ModifierHashes, BodyHashes []uint64
	// ParameterTypesHash is a hash of a function's parameter types, which distinguishes overloads.
	ParameterTypesHash uint64
	// ModifierWords are its keywords and annotations as written, such as "static" and "@Override".
	ModifierWords []string
	// DetailsIndex is an index into Summary.Details. It is meaningful only in a Summary.
	DetailsIndex int
}

// Role is the role of a word in code: reference, declaration or definition.
type Role uint8

// The roles of code.
const (
	Reference Role = iota
	Declares
	Defines
)

// Details is the information that a summary has about a definition, in addition to that in an outline.
type Details struct {
	// ScopeIndex is the scope in which the name is visible, and VisibleFrom is the offset where it becomes visible. In
	// Go's "x := x + 1", the new x is visible only after the statement.
	ScopeIndex, VisibleFrom int
	// Modifiers are keywords and annotations as written, such as "static" and "@Override".
	Modifiers []string
	// Access is the access level inherited from the context, such as "private" after C++'s "private:".
	Access string
	// Type is a variable's declared type, or the underlying or aliased type of a type name.
	Type TypeExpr
	// Receiver is the type of a member that is defined outside that type: "*K" in Go's "func (k *K) f()".
	Receiver       TypeExpr
	TypeParameters []Parameter
	Parameters     []Parameter
	Results        []TypeExpr
	Throws         []TypeExpr
	Supertypes     []Supertype
	Initializer    Initializer
	// DocComment is the comment above the definition, if any.
	DocComment Range
}

// Parameter is a function parameter or a type parameter. A type parameter's Type is its bound.
type Parameter struct {
	Name    string // empty if it has none, or is a pattern
	Type    TypeExpr
	Default Range
	Flags   ParameterFlags
}

// ParameterFlags is a bit set that describes how callers may pass a parameter.
type ParameterFlags uint8

// The parameter flags. Python's **kwargs is Variadic and KeywordOnly.
const (
	Optional ParameterFlags = 1 << iota // always set if it has a default value
	Variadic
	KeywordOnly
	PositionalOnly
	Self // the receiver, such as Rust's &self, which is not a call argument
	// Private marks a field of a tuple struct that is not public.
	Private
	// Constraint marks an entry of TypeParameters that is not a new parameter, but an additional bound on the type in
	// its Name, as in "where T: Send".
	Constraint
)

// Relation is the kind of inheritance between a type and its supertype.
type Relation string

// The relations to a supertype.
const (
	Extends    Relation = "extends"
	Implements Relation = "implements"
	Embeds     Relation = "embeds" // also a mixin or a PHP trait
)

// Supertype is a type whose members another type inherits.
type Supertype struct {
	Relation Relation
	Type     TypeExpr
	// IsPrivate is set if code outside the type cannot use the inherited members, as with a C++ private base.
	IsPrivate bool
}

// Initializer is the expression that gives a name its initial value.
type Initializer struct {
	Range Range
	// TuplePosition is the 1-based position among the names that share the expression: 2 for b in "a, b := f()". It is
	// 0 if the expression initializes only this name.
	TuplePosition int
	// Member, if set, is the destructured member of the expression: "a" for b in "const { a: b } = f()".
	Member string
	// IsIterated is set if the name is bound to each element of the expression, as in a loop.
	IsIterated bool
	// Iota is the value of Go's iota in the expression.
	Iota int
}
