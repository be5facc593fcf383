package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/symhist/symhist/cmd/internal/web"
	"github.com/symhist/symhist/history"
)

// openProjects opens each [NAME=]DIR in args. On error, it also returns the projects opened so far.
func (a *app) openProjects(args []string) ([]*web.Project, error) {
	// GIT_DIR applies to the current repository, but not to one given as an argument.
	options := history.Options{IndexDir: a.resolveIndexDir(), IgnoreGitEnv: len(args) > 0, Notice: a.printMessage}
	if len(args) == 0 {
		args = []string{"."}
	}
	var projects []*web.Project
	for _, arg := range args {
		name, dir := splitProject(arg)
		root, err := findRoot(a.resolvePath(dir), options)
		if err != nil {
			return projects, err
		}
		if name == "" {
			name = getDefaultProjectName(root)
		}
		isDuplicate := slices.ContainsFunc(projects, func(p *web.Project) bool { return p.Name == name })
		if isDuplicate || strings.Trim(name, ".") == "" {
			const format = "project name %q is a duplicate or has only dots: set another with NAME=%s"
			return projects, fmt.Errorf(format, name, dir)
		}
		projectOptions := options
		if projectOptions.IndexDir != "" && len(args) > 1 {
			projectOptions.IndexDir = filepath.Join(projectOptions.IndexDir, name)
		}
		p, err := web.OpenProject(name, root, projectOptions)
		if err != nil {
			return projects, err
		}
		projects = append(projects, p)
	}
	return projects, nil
}

// splitProject parses [NAME=]DIR. A name cannot contain a slash, so "./a=b" is a directory.
func splitProject(arg string) (name, dir string) {
	name, dir, isNamed := strings.Cut(arg, "=")
	if !isNamed || strings.ContainsAny(name, `/\`) {
		return "", arg
	}
	return name, dir
}

// findRoot returns the root of the repository that contains dir. A project is opened there, so that the paths in a
// request do not depend on the server's working directory.
func findRoot(dir string, options history.Options) (string, error) {
	repo, err := history.Open(dir, options)
	if err != nil {
		return "", err
	}
	return repo.Root(), repo.Close()
}

// getDefaultProjectName returns "redis" for each of redis, redis.git and redis/.git.
func getDefaultProjectName(root string) string {
	if filepath.Base(root) == ".git" {
		root = filepath.Dir(root)
	}
	return strings.TrimSuffix(filepath.Base(root), ".git")
}
