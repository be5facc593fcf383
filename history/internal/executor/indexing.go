package executor

import (
	"context"

	"github.com/symhist/symhist/history/internal/git/repo"
	"github.com/symhist/symhist/history/internal/index"
	"github.com/symhist/symhist/history/internal/parallel"
)

// UpdateIndex indexes the revisions called names and their ancestors. Without names, it indexes HEAD and all refs.
func (e *Execution) UpdateIndex(ctx context.Context, names []string, rebuild bool) (_ index.UpdateResult, err error) {
	var tips []repo.Hash
	if len(names) == 0 {
		tips, err = e.Revisions.ListTips(ctx)
	} else {
		tips, err = e.Revisions.ResolveCommits(ctx, names)
	}
	if err != nil {
		return index.UpdateResult{}, err
	}
	return e.Access.Update(ctx, tips, rebuild)
}

// Verify checks the index, and builds it first if it is missing or stale. Unlike a query, it repairs no corruption.
func (x *Executor) Verify(ctx context.Context, sampleCount int) (result index.VerifyResult, err error) {
	err = x.execute(ctx, func(e *Execution) error {
		return parallel.CatchPanic(func() (err error) {
			result, err = e.Access.Verify(ctx, sampleCount, func() error {
				_, err := e.UpdateIndex(ctx, nil, false)
				return err
			})
			return err
		})
	})
	return result, err
}
