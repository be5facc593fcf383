package history_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-billy/v5/util"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/symhist/symhist/history"
)

func ExampleOpenStorage() {
	inMemory := must(git.Init(memory.NewStorage(), memfs.New()))
	commitFile(inMemory, "Copy the name", "void f(void) { copy(name); }\n")
	commitFile(inMemory, "Stop copying", "void f(void) {}\n")

	repository := must(history.OpenStorage(inMemory.Storer, history.Options{}))
	defer repository.Close()

	query := history.LogQuery{Selection: history.Selection{Symbols: []string{"copy"}}}
	for entry, err := range repository.Log(context.Background(), query) {
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("%s: +%d -%d\n", entry.Subject, entry.Added, entry.Removed)
	}
	// Output:
	// Stop copying: +0 -1
	// Copy the name: +1 -0
}

func commitFile(repository *git.Repository, subject, text string) {
	files := must(repository.Worktree())
	if err := util.WriteFile(files.Filesystem, "main.c", []byte(text), 0o644); err != nil {
		log.Fatal(err)
	}
	must(files.Add("main.c"))
	author := &object.Signature{Name: "Example", Email: "example@example.com", When: time.Now()}
	must(files.Commit(subject, &git.CommitOptions{Author: author}))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
