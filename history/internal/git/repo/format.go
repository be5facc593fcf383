package repo

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/symhist/symhist/history/internal/git/oid"
)

// A repository's config file declares a format version and extensions. A reader must reject an unknown
// version or extension, since it may change how the files are to be interpreted.

const (
	worktreeConfigKey = "extensions.worktreeconfig"
	objectFormatKey   = "extensions.objectformat"
)

// knownExtensions maps each extension to the minimum format version that allows it.
var knownExtensions = map[string]int{
	"noop":                0,
	"partialclone":        0,
	"preciousobjects":     0,
	"worktreeconfig":      0,
	"compatobjectformat":  1,
	"noop-v1":             1,
	"objectformat":        1,
	"objectstorage":       1,
	"refstorage":          1,
	"relativeworktrees":   1,
	"submodulepathconfig": 1,
}

// readLocalSettings reads the config files that define the repository format. Git follows no includes for that.
func (r *Repo) readLocalSettings() error {
	r.localSettings = settings{}
	if err := r.localSettings.addFile(filepath.Join(r.CommonDir, "config")); err != nil {
		return err
	}
	if err := checkFormat(r.localSettings); err != nil {
		return fmt.Errorf("%s %w", r.CommonDir, err)
	}
	if r.localSettings.getString(objectFormatKey) == "sha256" {
		r.format = oid.SHA256
	}
	refStorage, err := r.checkStorage(
		"extensions.refStorage", []string{"GIT_REF_STORAGE_FORMAT", "GIT_REFERENCE_BACKEND"}, "files", "reftable")
	if err != nil {
		return err
	}
	r.usesReftable = refStorage == "reftable"
	_, err = r.checkStorage("extensions.objectStorage", []string{"GIT_OBJECT_STORAGE_FORMAT"}, "files")
	if err != nil {
		return err
	}
	hasWorktreeConfig, err := r.localSettings.getBool(worktreeConfigKey, false)
	if err != nil || !hasWorktreeConfig {
		return err
	}
	return r.localSettings.addFile(filepath.Join(r.GitDir, "config.worktree"))
}

// checkFormat rejects an unsupported format. The caller prefixes its error with the repository's path.
func checkFormat(local settings) error {
	const maxVersion = 1
	versionText := cmp.Or(local.getString("core.repositoryformatversion"), "0")
	version, err := strconv.Atoi(versionText)
	if err != nil || version > maxVersion {
		return fmt.Errorf("has core.repositoryFormatVersion %q, and only 0 and 1 are supported", versionText)
	}
	if name := local.getString(objectFormatKey); name != "" && name != "sha1" && name != "sha256" {
		return fmt.Errorf("has extensions.objectFormat %q, and only SHA-1 and SHA-256 are supported", name)
	}
	for _, key := range slices.Sorted(maps.Keys(local)) {
		name, isExtension := strings.CutPrefix(key, "extensions.")
		if !isExtension {
			continue
		}
		// Version 0 predates extensions, so it ignores unknown ones.
		minVersion, isKnown := knownExtensions[name]
		if !isKnown && version > 0 {
			return fmt.Errorf("requires the unknown extension %q", key)
		}
		if isKnown && minVersion > version {
			return fmt.Errorf("has %s, which format version %d does not allow", key, version)
		}
	}
	return nil
}

// checkStorage returns the storage format in the setting key. It rejects a format that is not in supported, a
// location outside the git directory (where stale data may remain), and an override by the first of variables
// that is set.
func (r *Repo) checkStorage(key string, variables []string, supported ...string) (string, error) {
	storage := cmp.Or(r.localSettings.getString(strings.ToLower(key)), "files")
	if overrides := r.env.listVariables(variables...); len(overrides) > 0 {
		if name, value, _ := strings.Cut(overrides[0], "="); value != storage {
			return "", fmt.Errorf("%s is %q, and only the repository's own storage can be read", name, value)
		}
	}
	if !slices.Contains(supported, storage) {
		const format = "%s has %s %q, and only %s, in the git directory, can be read"
		return "", fmt.Errorf(format, r.CommonDir, key, storage, strings.Join(supported, " and "))
	}
	return storage, nil
}
