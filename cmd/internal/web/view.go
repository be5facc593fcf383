package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/symhist/symhist/history"
)

// view is a project at a commit.
type view struct {
	Project *Project
	Rev, At string // as requested
	Commit  history.Commit
	// isPinned indicates that Commit comes from the pin parameter, so Rev and At may now resolve differently.
	isPinned bool
}

// Name returns the project's name.
func (v *view) Name() string { return v.Project.Name }

func (v *view) repo() *history.Repository { return v.Project.repo }

// getRevision returns the commit by hash, so that all queries of a page use it even if the branches move.
func (v *view) getRevision() history.Revision { return history.Revision{Name: v.Commit.Hash} }

// findProject parses spec as NAME or NAME@REV. A project name may itself contain an @.
func (s *Server) findProject(spec string) (p *Project, rev string, hasRev bool, err error) {
	if p := s.getProject(spec); p != nil {
		return p, "", false, nil
	}
	name, rev, _ := strings.Cut(spec, "@")
	if p := s.getProject(name); p != nil {
		return p, rev, true, nil
	}
	return nil, "", false, fmt.Errorf("project %q: %w", spec, history.ErrNotFound)
}

// openView resolves spec, NAME or NAME@REV, with the parameters rev and at, and adds the view to r.views.
func (r *request) openView(spec string) (*view, error) {
	project, rev, hasRev, err := r.server.findProject(spec)
	if err != nil {
		return nil, err
	}
	if !hasRev {
		rev = strings.TrimSpace(r.getParam("rev"))
	}
	v := &view{Project: project, Rev: rev, At: r.getParam("at")}
	if err := catchPanic(func() error { return r.resolveView(v) }); err != nil {
		return nil, fmt.Errorf("%s: %w", v.Name(), err)
	}
	r.views = append(r.views, v)
	return v, nil
}

func (r *request) resolveView(v *view) (err error) {
	revision := history.Revision{Name: v.Rev}
	if v.At != "" {
		_, revision.At, err = history.ParseDate(v.At)
		if err != nil {
			return wrapFieldError("at", newUsageError("at: %w", err))
		}
	}
	for _, pin := range r.getParamList("pin") {
		commit, matchesView := strings.CutPrefix(pin, v.getPinPrefix())
		if matchesView && !strings.Contains(commit, "@") {
			revision = history.Revision{Name: commit}
			v.isPinned = true
		}
	}
	v.Commit, err = v.repo().Resolve(r.ctx, revision)
	if err != nil && v.At != "" {
		if _, revErr := v.repo().Resolve(r.ctx, history.Revision{Name: v.Rev}); revErr == nil {
			return wrapFieldError("at", err)
		}
	}
	return wrapFieldError("rev", err)
}

// getPinPrefix returns the text before the hash in the pin parameter. A project may be open at two revisions.
func (v *view) getPinPrefix() string { return v.Name() + "@" + v.Rev + "@" }

// openPath opens the project of a route, and returns the path after it.
func (r *request) openPath() (*view, string, error) {
	v, err := r.openView(r.http.PathValue("project"))
	return v, strings.TrimSuffix(r.http.PathValue("path"), "/"), err
}

// openAllViews opens the named projects or, if none is named, all. It skips those that lack the revision.
func (r *request) openAllViews() error {
	var specs []string
	for _, spec := range r.getParamList("project", "projects") {
		specs = appendUnique(specs, spec)
	}
	if len(specs) == 0 {
		for _, p := range r.server.projects {
			specs = append(specs, p.Name)
		}
	}
	isSkippable := func(err error) bool {
		return isInternalError(err) ||
			matchesAny(err, history.ErrUnknownRevision, history.ErrNoCommits, history.ErrNotFound)
	}
	return r.visitProjects(specs, isSkippable, func(spec string) error {
		_, err := r.openView(spec)
		return err
	})
}

// visitViews is visitProjects for the open views. It removes those that fail from r.views.
func (r *request) visitViews(work func(*view) error) error {
	var succeeded []*view
	err := r.visitProjects(r.views, isInternalError, func(v *view) error {
		err := catchPanic(func() error { return work(v) })
		if err == nil {
			succeeded = append(succeeded, v)
		} else if isInternalError(err) {
			return fmt.Errorf("%s: %w", v.Name(), err)
		}
		return err
	})
	if err == nil {
		r.views = succeeded
	}
	return err
}

// visitProjects calls work for each of projects. A skippable error becomes a warning, unless all projects fail.
func (r *request) visitProjects[T any](projects []T, isSkippable func(error) bool, work func(T) error) error {
	var errs []error
	for _, p := range projects {
		err := work(p)
		if err == nil {
			continue
		}
		if !isSkippable(err) {
			return err
		}
		errs = append(errs, err)
	}
	if len(errs) > 0 && len(errs) == len(projects) {
		return errs[0]
	}
	for _, err := range errs {
		r.diagnostics.AddWarning("Skipped " + err.Error())
	}
	return nil
}

func appendUnique(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}
