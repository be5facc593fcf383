package refhistory

import "github.com/symhist/symhist/history/internal/index"

// findSuspects returns the tracks in which the merge may have made changes of its own. In the others, its lines are
// those of one parent plus the changes of the other.
//
// Represent each version by the sum of the line hashes of its occurrences. For a clean merge,
//
//	merge + base = parent 1 + parent 2
//
// That is true for each file, or at least for the sum over all files, as when one parent renamed a file. With several
// merge bases, it may be true for any of them.
func (m *merge) findSuspects(tracks []*Track) (_ []*Track, err error) {
	if len(m.parents) != 2 {
		return tracks, nil
	}
	for _, base := range m.bases[0] {
		if tracks, err = m.findSuspectsForBase(base, tracks); err != nil {
			return nil, err
		}
	}
	return tracks, nil
}

func (m *merge) findSuspectsForBase(base index.CommitID, tracks []*Track) ([]*Track, error) {
	ours, theirs := m.parents[0], m.parents[1]
	var suspects []*Track
	var total uint64
	for _, tr := range tracks {
		merged := tr.GetVersion(m.id)
		equalsOurs, equalsTheirs := merged == tr.GetVersion(ours), merged == tr.GetVersion(theirs)
		isTheirsUnchanged := tr.GetVersion(theirs) == tr.GetVersion(base)
		isOursUnchanged := tr.GetVersion(ours) == tr.GetVersion(base)
		switch {
		case equalsOurs && (isTheirsUnchanged || equalsTheirs), equalsTheirs && isOursUnchanged:
			continue
		case m.log.visitsAllChanges: // line hashes do not detect moves and edits
			suspects = append(suspects, tr)
			continue
		case equalsTheirs && tr.findState(ours) == tr.findState(base):
			continue
		}
		residual, err := m.computeResidual(tr, base)
		if err != nil {
			return nil, err
		}
		if residual != 0 {
			suspects = append(suspects, tr)
			total += residual
		}
	}
	if total == 0 && !m.log.visitsAllChanges {
		return nil, nil
	}
	return suspects, nil
}

// computeResidual returns the left side of the equation minus the right side, for one file.
func (m *merge) computeResidual(tr *Track, base index.CommitID) (uint64, error) {
	// A state that appears on both sides cancels, and is not read.
	coefficients := map[int]uint64{}
	coefficients[tr.findState(m.id)]++
	coefficients[tr.findState(base)]++
	coefficients[tr.findState(m.parents[0])]--
	coefficients[tr.findState(m.parents[1])]--
	var excess uint64
	for state, coefficient := range coefficients {
		if coefficient == 0 || state == noState || tr.states[state].count == 0 {
			continue
		}
		sum, err := m.log.sumLineHashes(tr, state)
		if err != nil {
			return 0, err
		}
		excess += coefficient * sum
	}
	return excess, nil
}

type trackState struct {
	track *Track
	state int
}

func (l *Log) sumLineHashes(tr *Track, state int) (uint64, error) {
	return l.lineSums.GetUnsized(trackState{track: tr, state: state}, func() (uint64, error) {
		return l.timeline.Finder.SumLineHashes(tr.GetVersion(tr.states[state].commit))
	})
}
