package repo

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/git/oid"
	"github.com/symhist/symhist/testdata/gittest"
)

var unusualPaths = strings.Fields(`a.c b.h A.C ab a-b a]b [a] a\b a*b !a :a 9 é.c É.c lib/a.c lib/b lib/sub/a.c
	lib/sub/D.C lib/sub/b/a LIB/a.c libx/e.c w*ld/a.c wild/a.c a/b a/a/b ` + "\xe9.c")

// stageUnusualPaths stages the paths without writing them, so that the file system need not support them.
func stageUnusualPaths(t *testing.T) (repo *gittest.Repo, out string) {
	repo = gittest.New(t)
	repo.RunGit("config", "core.ignoreCase", "false")
	var listing strings.Builder
	for _, path := range unusualPaths {
		listing.WriteString("100644 " + emptyBlobs[oid.SHA1].String() + "\t" + path + "\x00")
	}
	repo.RunGitWithInput(listing.String(), "update-index", "-z", "--index-info")
	return repo, runScript(t, repo, `mkdir -p lib/sub 'w*ld'; ln -s $PWD $OUT/link
		printf '[attr]mine -diff\n*.c text\nb* -text\nab eol=lf list=x,y mine\n' >.gitattributes
		echo '*.c !text' >lib/sub/.gitattributes`)
}

// checkAgainstLsFiles compares specs with git ls-files, and returns the number of matching files.
func checkAgainstLsFiles(t *testing.T, p testEnv, specs ...string) int {
	t.Helper()
	ps, err := p.open(t).ParsePathspec(t.Context(), specs)
	// An extra root-relative spec stops git from stripping a common prefix from the paths, which it does incorrectly
	// for exclusions and attributes. Without one, ls-files would also start from the current directory.
	extraSpec := ":/no-such-file"
	if err == nil && len(ps.ListIncludes()) == 0 {
		extraSpec = ":/"
	}
	listing, gitErr := p.runGit(slices.Concat([]string{"ls-files", "-z", "--full-name", "--", extraSpec}, specs)...)
	if (err == nil) != (gitErr == nil) {
		t.Errorf("%q in %v: got the error %v; git gives %v", specs, p, err, gitErr)
	}
	if err != nil || gitErr != nil {
		return 0
	}
	expected := strings.Split(listing, "\x00")
	for _, path := range unusualPaths {
		isMatch := ps.Match(path)
		if isMatch != slices.Contains(expected, path) {
			t.Errorf("%q in %v: %q matches: %v", specs, p, path, isMatch)
		}
		for end := range len(path) {
			isDirectory := end == 0 || path[end-1] == '/'
			if isMatch && isDirectory && !ps.Match(path[:end]) {
				t.Errorf("%q in %v: %q matches, but not its directory %q", specs, p, path, path[:end])
			}
		}
	}
	requireNoError(t, ps.Err())
	return len(expected) - 1
}

func TestPathspecsMatchGit(t *testing.T) {
	repo, out := stageUnusualPaths(t)
	byDirectory := map[string][]string{
		".": {
			"lib", "lib/", "li", ".", "ab/.", "*.c", "lib/*.c",
			":(glob)lib/*.c", ":(glob)**/a.c", ":(glob)lib/**", ":!lib", "lib :^lib/sub",
			":(icase)*.c", ":(icase)é.c", ":(literal)w*ld", "[ab].?", "[!a].h", "??.c", ":", "::a", ":::a",
			":(glob)lib[!x]a.c", "lib[!x]a.c", `lib/[\a].c`, `a[\]]b`, "a[]]b", "[[:digit:]]", "[[:odd:]]", "[a", `a\`,
			"../x", ":(odd)x", ":(top", ":(glob,literal)a", ":#a",
			"/", repo.Dir, repo.Dir + "/lib/../*.h", repo.Dir + "x",
			out + "/link", out + "/link/lib/sub/", out,
			":(attr:text)", ":(attr:-text)", ":(attr:!text)lib", ":(attr:eol=lf)", `:(attr:list=x\,y)`, ":(attr:-diff)",
			"lib :(exclude,attr:text)lib", ":(attr:)a", ":(attr:a,attr:b)a", ":(attr:b@d)a",
		},
		"lib":     {".", "../b.h", "*.c :!sub/*", ":/a.c", ":(icase)A.C", ":(icase)../lib", ":(attr:text)*.c"},
		"lib/sub": {":(top,exclude)lib/a.c ..", "../../..", ":!b"},
		"w*ld":    {".", "*.c", "../w*"},
	}
	for directory, lists := range byDirectory {
		for _, list := range lists {
			checkAgainstLsFiles(t, testEnv{dir: filepath.Join(repo.Dir, directory)}, strings.Fields(list)...)
		}
	}
	checkAgainstLsFiles(t, testEnv{dir: repo.Dir}, "")
	checkAgainstLsFiles(t, testEnv{dir: repo.Dir}, ":(attr:mine !text)")
}

func TestRandomPathspecsMatchGit(t *testing.T) {
	repo, _ := stageUnusualPaths(t)
	magics := []string{"", "", "", "", ":(glob)", ":(glob)", ":(icase)", ":(glob,icase)", ":(literal)", ":/", ":!"}
	wildcards := strings.Fields(`* * * ** **/ /** ? ? [a-c] [!a] [^/] [A-Z] []a] [a-] [\]] [z-a] [.-0] [[:alpha:]]
		[[:upper:][:punct:]] [[:a] [ ] \ \a \* ../ ./ / A`)
	directories := []string{"", "", "", "lib/", "w*ld/"}
	variables := strings.Fields(`A=1 A=1 A=1 A=1 GIT_LITERAL_PATHSPECS=1 GIT_GLOB_PATHSPECS=1 GIT_NOGLOB_PATHSPECS=yes
		GIT_ICASE_PATHSPECS=1 GIT_ICASE_PATHSPECS=off A=1 A=1 A=1`)
	random := rand.New(rand.NewPCG(1, 0))
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	const rounds = 600
	roundsWithFiles := 0
	for range rounds {
		directory := pick(directories)
		var specs []string
		for range 1 + random.IntN(2) {
			// A mutated path matches far more often than a random pattern.
			text := strings.TrimPrefix(pick(unusualPaths), directory)
			for range random.IntN(3) {
				start := random.IntN(len(text))
				end := min(len(text), start+random.IntN(3))
				text = text[:start] + pick(wildcards) + text[end:]
			}
			specs = append(specs, pick(magics)+text)
		}
		p := testEnv{dir: filepath.Join(repo.Dir, directory), variables: []string{pick(variables), pick(variables)}}
		if checkAgainstLsFiles(t, p, specs...) > 0 {
			roundsWithFiles++
		}
	}
	if roundsWithFiles < rounds/3 {
		t.Errorf("only %d rounds matched any file", roundsWithFiles)
	}
}

func TestExactPathAppliesWithLiteralPathspecs(t *testing.T) {
	p := setup{dir: "src", variables: []string{"GIT_LITERAL_PATHSPECS=1"}}.build(t, twoFiles)
	ps, err := p.open(t).ParsePathspec(t.Context(), []string{":(top,literal)a.c"})
	if err != nil || !ps.Match("a.c") || ps.Match("src/b.c") {
		t.Errorf("got %+v, %v", ps, err)
	}
}

func TestIncludesMatchIndependently(t *testing.T) {
	ps, err := setup{dir: "src"}.build(t, twoFiles).open(t).ParsePathspec(t.Context(),
		[]string{"*.c", ":!b.c", "../a.c"})
	requireNoError(t, err)
	var got []string
	for _, include := range ps.ListIncludes() {
		for _, path := range []string{"a.c", "src/b.c"} {
			if include.Pathspec.Match(path) {
				got = append(got, include.Spec+" "+path)
			}
		}
	}
	if expected := []string{"*.c src/b.c", "../a.c a.c"}; !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestAttributesApplyToDeletedPaths(t *testing.T) {
	r := setup{}.build(t, gittest.Files{".gitattributes": "old/* vendored\n"}).open(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ps, err := r.ParsePathspec(ctx, []string{":(attr:vendored)"})
	requireNoError(t, err)
	if !ps.Match("old/a.c") || ps.Match("new/a.c") || ps.Err() != nil {
		t.Errorf("the wrong files match, or Err is %v", ps.Err())
	}
	ps.Match("../outside") // makes git exit
	expectError(t, ps.Err(), "check-attr")
}

func TestUnavailableAttributesAreAnError(t *testing.T) {
	files := gittest.Files{".gitattributes": "* text\n"}
	_, err := setup{script: "rm .gitattributes"}.build(t, files).open(t).ParsePathspec(t.Context(),
		[]string{":(attr:text)"})
	expectError(t, err, ".gitattributes")
	r := setup{}.build(t, files).open(t)
	hideGit(t)
	_, err = r.ParsePathspec(t.Context(), []string{":(attr:text)"})
	expectError(t, err, "git is not on PATH")
}

func FuzzGlob(f *testing.F) {
	f.Add(`a/**/[!b-d[:alpha:]\]]?é\*`, true)
	f.Add("[/]\xff[", false)
	f.Fuzz(func(t *testing.T, glob string, bySegment bool) {
		if _, err := regexp.Compile(GlobToRegexp(glob, bySegment)); err != nil {
			t.Error(err)
		}
	})
}
