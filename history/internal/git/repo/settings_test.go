package repo

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestConfigParsingMatchesGit(t *testing.T) {
	texts := []string{
		"", "\ufeff[a]\r\n\tk = v\r\n\tbare\r\n", "[a]\nk", "[a]\nk =", "[A.B]\nK = Jos\xe9", "[a] k = 9 [b] j",
		"[a \"S \\\" \\x\"]k=v", "[a]k = \" x \" y ; note", "[a]k = one\\\n  two\\t\\n\\\\ #", "[a]k=1\n[A]K=2",
		"[a]k = \"open", "[a]k = \\q", "[a", "[]", "[a b]", "[a \"b\" ]", "[a]-k",
		"[a]k # note", "[a]k_ = 1", "[a]k=\\",
	}
	// Tabs and carriage returns are omitted, since git versions differ on whether they become spaces inside a value.
	fragments := strings.Split(`[a]|[a "B"]|[a.B]|k|K-2|k=|k = v|=|"|\|\"|\n|#|;| | |v|]|`+"\n|\n|\n|\r\n|\xe9", "|")
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		text := "[s]k="
		for range random.IntN(9) {
			text += fragments[random.IntN(len(fragments))]
		}
		texts = append(texts, text)
	}
	p := testEnv{dir: t.TempDir()}
	file := filepath.Join(p.dir, "config")
	for _, text := range texts {
		requireNoError(t, os.WriteFile(file, []byte(text), 0o666))
		listing, gitErr := p.runGit("config", "--file", file, "--list", "-z")
		expected := settings{}
		expected.addListing(listing)
		got := settings{}
		err := got.addFile(file)
		if (err == nil) != (gitErr == nil) || err == nil && !maps.EqualFunc(got, expected, slices.Equal) {
			t.Errorf("%q: got %#v, %v; git gives %#v, %v", text, got, err, expected, gitErr)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("[a \"b\"]\n\tk = \"v\" \\\n w # note\n")
	f.Fuzz(func(t *testing.T, text string) {
		parser := configParser{rest: text}
		if parser.parseSettings(settings{}) && parser.rest != "" {
			t.Errorf("%q is left unparsed", parser.rest)
		}
	})
}

func TestOptionalPathSettings(t *testing.T) {
	const script = `echo 'Mapped <tester@example.com>' >present
		git config --add blame.ignoreRevsFile required
		git config --add blame.ignoreRevsFile ':(optional)present'
		git config --add blame.ignoreRevsFile ':(optional)absent'
		git config --add blame.ignoreRevsFile ':(optional)~/absent'
		git config mailmap.file ':(optional)present'`
	r := setup{script: script, dir: "src"}.build(t, twoFiles).open(t)
	t.Setenv("HOME", t.TempDir())
	check := func() {
		paths, err := r.ListIgnoreRevsFiles(t.Context())
		requireNoError(t, err)
		expected := []string{filepath.Join(r.WorkTree, "required"), filepath.Join(r.WorkTree, "present")}
		if difference := cmp.Diff(expected, paths); difference != "" {
			t.Errorf("blame.ignoreRevsFile (-expected +actual):\n%s", difference)
		}
		mailmap, err := r.ReadMailmap(t.Context())
		if name := mailmap.Map(Person{Email: "tester@example.com"}).Name; name != "Mapped" {
			t.Errorf("mailmap.file: got %q, %v", name, err)
		}
	}
	check()
	hideGit(t)
	check()
}

func TestStorageOutsideGitDirectoryIsRefused(t *testing.T) {
	const version1 = "git config core.repositoryFormatVersion 1\n"
	for _, test := range []struct {
		setup
		expectedError string
	}{
		{setup{variables: []string{"GIT_REF_STORAGE_FORMAT=files", "GIT_OBJECT_STORAGE_FORMAT=files"}}, ""},
		{setup{variables: []string{"GIT_REF_STORAGE_FORMAT=files", "GIT_REFERENCE_BACKEND=reftable"}}, ""},
		{setup{script: version1 + "git config extensions.objectStorage files"}, ""},
		{setup{variables: []string{"GIT_REF_STORAGE_FORMAT=files://$OUT"}}, "GIT_REF_STORAGE_FORMAT"},
		{setup{variables: []string{"GIT_REF_STORAGE_FORMAT=reftable"}}, "GIT_REF_STORAGE_FORMAT"},
		{setup{variables: []string{"GIT_OBJECT_STORAGE_FORMAT=files://$OUT"}}, "GIT_OBJECT_STORAGE_FORMAT"},
		{setup{script: version1 + "git config extensions.objectStorage files://$OUT"}, "extensions.objectStorage"},
	} {
		_, err := test.build(t, twoFiles).tryOpen(t)
		if test.expectedError == "" {
			requireNoError(t, err)
		} else {
			expectError(t, err, test.expectedError)
		}
	}
}
