package project

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

var getSourceRootPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*?/)??src/([^/]+/(java|kotlin)/)?`)
})

// guessJVMSourceRoot returns the path before the package directories of file, such as "core/src/main/java/".
func guessJVMSourceRoot(file string) string {
	root := getSourceRootPattern().FindString(file)
	if root == "" {
		root, _, _ = strings.Cut(file, "/")
	}
	return root
}

// FindJavaModule returns the module-info.java in the source root of file, which declares packageName, or "".
func (t *Tree) FindJavaModule(file, packageName string) string {
	root := path.Dir(file)
	for range strings.Count(packageName, ".") + 1 {
		root = path.Dir(root)
	}
	if module := path.Join(root, "module-info.java"); t.HasFile(module) {
		return module
	}
	return ""
}

// FindJavaDirectories returns the directories whose paths end in the path of packageName.
func (t *Tree) FindJavaDirectories(packageName string) []string {
	return t.computeOnce("java package", packageName, func() (found []string) {
		suffix := "/" + strings.ReplaceAll(packageName, ".", "/")
		for directory := range t.byDirectory {
			if strings.HasSuffix(directory, suffix) || directory == suffix[1:] {
				found = append(found, directory)
			}
		}
		return found
	})
}
