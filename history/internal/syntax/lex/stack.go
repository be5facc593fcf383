package lex

// State identifies the stack of open regions at the start of a line. Equal stacks have equal states. A state is valid
// only for the Lexer that returned it, except that zero is always the start of a file.
type State uint32

// frame is an open region.
type frame struct {
	region     *region
	closer     string
	nestOpener string // opens another level of the region, as /* does in a Rust comment
	depth      int    // the nesting depth, 0 for the first level
	sigilCount int    // the number of sigils that start an interpolation: 2 in Kotlin's $$"a $$b"
	embedded   State  // the state of the embedded language's lexer

	literal *literal // set only by a lexer that builds a literalMap, which returns no State
}

// internedStack is the stack that a State identifies: one frame on top of another State.
type internedStack struct {
	top   frame
	below State
}

// stack contains the open regions. From the bottom up, they are the frames of below, then middle, then top.
//
// States share common frames, so interning a stack costs only the frames pushed since it was last interned, and
// resuming takes constant time. Regions can therefore nest to any depth.
type stack struct {
	top    frame
	middle []frame // empty while isInterned is true
	below  State

	id         State
	isInterned bool

	interned     []internedStack // by State
	stateByStack map[internedStack]State
}

// newStack returns a stack of the region that a file starts in, which never closes.
func newStack(root *region) stack {
	bottom := frame{region: root}
	return stack{top: bottom, isInterned: true, interned: []internedStack{{top: bottom}}}
}

func (s *stack) isAtRoot() bool { return s.isInterned && s.id == 0 }

func (s *stack) push(f frame) {
	if s.isInterned {
		s.below = s.id
	} else {
		s.middle = append(s.middle, s.top)
	}
	s.top = f
	s.isInterned = false
}

func (s *stack) pop() {
	if len(s.middle) == 0 {
		s.restoreState(s.below)
		return
	}
	last := len(s.middle) - 1
	s.top = s.middle[last]
	s.middle = s.middle[:last]
}

// addDepth adds levels, which may be negative, to the nesting depth of the top region.
func (s *stack) addDepth(levels int) {
	s.top.depth += levels
	s.isInterned = false
}

func (s *stack) setEmbeddedState(state State) {
	if state != s.top.embedded {
		s.top.embedded = state
		s.isInterned = false
	}
}

func (s *stack) restoreState(state State) {
	interned := &s.interned[state]
	s.top = interned.top
	s.middle = s.middle[:0]
	s.below = interned.below
	s.id = state
	s.isInterned = true
}

func (s *stack) getState() State {
	if !s.isInterned {
		s.internStack()
	}
	return s.id
}

func (s *stack) internStack() {
	for _, f := range s.middle {
		s.below = s.internFrame(internedStack{top: f, below: s.below})
	}
	s.middle = s.middle[:0]
	s.id = s.internFrame(internedStack{top: s.top, below: s.below})
	s.isInterned = true
}

func (s *stack) internFrame(regions internedStack) State {
	if state, ok := s.stateByStack[regions]; ok {
		return state
	}
	if s.stateByStack == nil {
		s.stateByStack = map[internedStack]State{}
	}
	state := State(len(s.interned))
	s.stateByStack[regions] = state
	s.interned = append(s.interned, regions)
	return state
}
