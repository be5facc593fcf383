package extract

import "cmp"

// ConstructKind is the kind of the innermost construct enclosing a position. It determines what a declaration defines:
// "int a;" is a variable InFile, a member InClass and a local InBody.
type ConstructKind uint8

// The kinds of constructs.
const (
	InFile ConstructKind = iota // or a namespace
	InClass
	InBody
	InPrototype // the parameters of a function that has no body here
	InEnum
	InData // an initializer, in C
	InImport
)

// Context describes the constructs that enclose a position.
type Context struct {
	Scope, Container string
	Construct        ConstructKind
	Class            string // the name of the innermost class
	Local            bool   // definitions here are not visible outside a function
	Access           string // the default access level of members, such as "private"
	IsSingleton      bool   // methods here are class methods, as in Ruby's "class << self"
}

// MergeOuter combines c, which is relative to an excerpt, with outer, the excerpt's context in the file.
func (c Context) MergeOuter(outer Context) Context {
	c.Scope = cmp.Or(c.Scope, outer.Scope)
	c.Container = JoinNames(outer.Container, c.Container)
	c.Local = c.Local || outer.Local
	c.Access = cmp.Or(c.Access, outer.Access)
	return c
}

// EnterClass sets c to the context of the members of the class name.
func (c *Context) EnterClass(name string) {
	c.Container = JoinNames(c.Container, name)
	c.Class = name
	c.Construct = InClass
}

// MaxContainerLength bounds a container name, which would otherwise take quadratic memory under deep nesting. A longer
// name stops growing, and a result that contains one is an error.
const MaxContainerLength = 1024

// JoinNames returns "outer.inner", or just one of them if the other is empty.
func JoinNames(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	if len(outer) > MaxContainerLength {
		return outer
	}
	return outer + "." + inner
}
