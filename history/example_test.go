package history_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/symhist/symhist/history"
)

func Example() {
	dir := createRepository("copy(name, input);\n", "copy(name,\n     input);\ncopy(title, \"none\");\n")
	defer os.RemoveAll(dir)

	repository, err := history.Open(dir, history.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer repository.Close()

	query := history.BlameQuery{Selection: history.Selection{Symbols: []string{"copy"}}}
	for found, err := range repository.Blame(context.Background(), query) {
		switch {
		case errors.Is(err, history.ErrIncomplete):
			fmt.Println("there may be more:", err)
		case err != nil:
			fmt.Println(err)
		default:
			fmt.Printf("%s:%d came with %q\n", found.Path, found.Line, found.Origin.Subject)
		}
	}
	// Output:
	// main.c:1 came with "version 1"
	// main.c:3 came with "version 2"
}

// createRepository commits each of versions as main.c, and returns the repository's directory.
func createRepository(versions ...string) string {
	dir, err := os.MkdirTemp("", "example")
	var commits strings.Builder
	for n, text := range versions {
		fmt.Fprintf(
			&commits,
			"commit refs/heads/main\ncommitter Example <example@example.com> %d +0000\n"+
				"data 9\nversion %d\nM 644 inline main.c\ndata %d\n%s\n",
			n,
			n+1,
			len(text),
			text,
		)
	}
	importer := exec.Command("git", "-C", dir, "fast-import", "--quiet")
	importer.Stdin = strings.NewReader(commits.String())
	if err := errors.Join(
		err,
		exec.Command("git", "init", "-q", "--bare", "-b", "main", dir).Run(),
		importer.Run(),
	); err != nil {
		log.Fatal(err)
	}
	return dir
}
