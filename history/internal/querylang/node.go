package querylang

// Op is the operator of a query node.
type Op uint8

// The operators select files. A Leaf has a term and no operands.
const (
	Leaf Op = iota
	And
	Or
	Not
)

// Node is a node in the syntax tree of an OpenGrok query.
type Node struct {
	Op       Op
	Operands []*Node
	Term     *Term
}

// VisitTerms calls visit for every term. isPositive is false for a negated term, such as b in "a -b".
func (n *Node) VisitTerms(visit func(t *Term, isPositive bool)) { n.visitTerms(true, visit) }

func (n *Node) visitTerms(isPositive bool, visit func(*Term, bool)) {
	switch n.Op {
	case Leaf:
		visit(n.Term, isPositive)
	case Not:
		isPositive = !isPositive
	}
	for _, operand := range n.Operands {
		operand.visitTerms(isPositive, visit)
	}
}

// Truth is a three-valued result for a file. Maybe means that the file must be read to decide.
type Truth uint8

// The truth values. Maybe is between the others, so that AND is the minimum and OR the maximum.
const (
	No Truth = iota
	Maybe
	Yes
)

// Evaluate combines the values that evaluateTerm returns for the terms, with short-circuit evaluation.
func (n *Node) Evaluate(evaluateTerm func(*Term) Truth) Truth {
	switch n.Op {
	case Leaf:
		return evaluateTerm(n.Term)
	case Not:
		return n.Operands[0].Evaluate(evaluateTerm).negate()
	case And:
		return n.evaluateOperands(No, evaluateTerm)
	default:
		return n.evaluateOperands(Yes, evaluateTerm)
	}
}

// evaluateOperands evaluates operands until one equals decisive: No for AND, and Yes for OR.
func (n *Node) evaluateOperands(decisive Truth, evaluateTerm func(*Term) Truth) Truth {
	result := decisive.negate()
	for _, operand := range n.Operands {
		switch operand.Evaluate(evaluateTerm) {
		case decisive:
			return decisive
		case Maybe:
			result = Maybe
		}
	}
	return result
}

// negate swaps Yes and No, and leaves Maybe unchanged.
func (t Truth) negate() Truth { return Yes - t }
