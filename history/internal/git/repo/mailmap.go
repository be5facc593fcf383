package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Mailmap maps the names and email addresses in commits to the canonical ones.
// A key without a name matches any name with that address.
type Mailmap map[identity]identity

type identity struct{ name, email string }

func (id identity) foldCase() identity {
	return identity{name: lowerASCII(id.name), email: lowerASCII(id.email)}
}

// ReadMailmap reads, as git does and in increasing precedence: the working tree's .mailmap, the setting
// mailmap.blob (by default HEAD:.mailmap, if there is no working tree), and mailmap.file.
//
// If the blob is missing, as in a partial clone, the error matches ErrMissing, and the map contains the other two.
func (r *Repo) ReadMailmap(ctx context.Context) (Mailmap, error) {
	all, err := r.readAllSettings(ctx)
	if err != nil {
		return nil, err
	}
	workTreeText, err := r.readWorkTreeMailmap()
	if err != nil {
		return nil, fmt.Errorf("reading .mailmap: %w", err)
	}
	fileText, err := r.readMailmapFile(ctx, all)
	if err != nil {
		return nil, fmt.Errorf("reading mailmap.file: %w", err)
	}
	blobName := all.getString("mailmap.blob")
	if _, isSet := all["mailmap.blob"]; !isSet && r.WorkTree == "" {
		blobName = "HEAD:.mailmap"
	}
	blobText, err := r.readMailmapBlob(ctx, blobName)
	if err != nil {
		err = fmt.Errorf("reading the mailmap %s: %w", blobName, err)
	}
	m := Mailmap{}
	for _, text := range [][]byte{workTreeText, blobText, fileText} {
		m.add(string(text))
	}
	return m, err
}

// readWorkTreeMailmap, like git, does not follow a symlink, since a commit could point one at any file.
func (r *Repo) readWorkTreeMailmap() ([]byte, error) {
	if r.WorkTree == "" {
		return nil, nil
	}
	path := filepath.Join(r.WorkTree, ".mailmap")
	if info, err := lstatIfPresent(path); info == nil || !info.Mode().IsRegular() {
		return nil, err
	}
	text, _, err := readIfPresent(path)
	return text, err
}

func (r *Repo) readMailmapFile(ctx context.Context, all settings) ([]byte, error) {
	paths, err := r.readPathSetting(ctx, all, "mailmap.file")
	if len(paths) == 0 {
		return nil, err
	}
	text, _, err := readIfPresent(paths[len(paths)-1])
	return text, err
}

func (r *Repo) readMailmapBlob(ctx context.Context, name string) ([]byte, error) {
	object, err := r.resolveObject(ctx, name)
	if errors.Is(err, ErrUnknownRevision) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	blob, kind, err := r.peelTags(object)
	if err != nil {
		return nil, err
	}
	if kind != plumbing.BlobObject {
		return nil, fmt.Errorf("object is a %s, not a file", kind)
	}
	return r.ReadBlob(blob, nil)
}

// add parses lines such as "New Name <new@address> Old Name <old@address>", where all but one address is optional.
func (m Mailmap) add(text string) {
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		canonical, rest, ok := cutIdentity(line)
		if !ok || canonical.email == "" || line[0] == '#' {
			continue
		}
		old, _, hasOld := cutIdentity(rest)
		if !hasOld {
			old = identity{email: canonical.email}
			canonical.email = ""
		}
		key := old.foldCase()
		if old.name == "" { // one line may set the name for an address, and another its new address
			canonical.name = cmp.Or(canonical.name, m[key].name)
			canonical.email = cmp.Or(canonical.email, m[key].email)
		}
		m[key] = canonical
	}
}

func cutIdentity(text string) (id identity, rest string, ok bool) {
	name, rest, _ := strings.Cut(text, "<")
	email, rest, ok := strings.Cut(rest, ">")
	return identity{name: strings.Trim(name, whitespace), email: email}, rest, ok
}

// Map returns p with its canonical name and address.
func (m Mailmap) Map(p Person) Person {
	key := identity{name: p.Name, email: p.Email}.foldCase()
	canonical, ok := m[key]
	if !ok {
		canonical = m[identity{email: key.email}]
	}
	return Person{Name: cmp.Or(canonical.name, p.Name), Email: cmp.Or(canonical.email, p.Email), When: p.When}
}
