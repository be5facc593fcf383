package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The parameters of a generated history.
const (
	generatedRareSymbol = "rare_symbol"
	rareCommitCount     = 10 // the number of commits that add a use of it
	fileCount           = 500
	filesPerDirectory   = 25
	functionsPerFile    = 12
	// calleeCount is the number of distinct called names. It is prime, so that names do not correlate with files.
	calleeCount      = 9973
	commitsPerBranch = 12
	firstDate        = 1_000_000_000 // in Unix seconds; each commit is one second later
)

// historySize is the size of a generated history.
type historySize struct {
	commits   int // on the main branch
	branches  int // unmerged
	megabytes int // of data, added by one extra commit before all others
}

// formatFlags returns the command-line flags that request s.
func (s historySize) formatFlags() string {
	text := fmt.Sprint("-generate ", s.commits)
	if s.branches > 0 {
		text += fmt.Sprint(" -branches ", s.branches)
	}
	if s.megabytes > 0 {
		text += fmt.Sprint(" -data ", s.megabytes)
	}
	return text
}

// ensureHistory generates a history in dir unless dir exists. It renames a temporary directory once it is complete.
func ensureHistory(dir string, s historySize) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	tempDir, err := os.MkdirTemp(filepath.Dir(dir), "unfinished")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	if err := generateHistory(tempDir, s); err != nil {
		return err
	}
	return os.Rename(tempDir, dir)
}

// generateHistory creates a linear history in which each commit edits one function, cycling through the files. The
// branches start at the first commit, and all change the uses of the rare symbol in one file.
func generateHistory(dir string, s historySize) error {
	if err := exec.Command("git", "init", "-q", "--bare", "-b", "main", dir).Run(); err != nil {
		return err
	}
	importer := exec.Command("git", "-C", dir, "fast-import", "--quiet")
	pipe, err := importer.StdinPipe()
	if err != nil {
		return err
	}
	if err := importer.Start(); err != nil {
		return err
	}
	// Even if writing fails, the pipe must be closed and git waited for.
	return errors.Join(writeHistory(pipe, s), pipe.Close(), importer.Wait())
}

// generatedFile is the text of a C file, split into the parts that commits change.
type generatedFile struct {
	functions [functionsPerFile]string
	rareUses  string
}

// importStream writes commits in git fast-import format. Its writer retains the first error.
type importStream struct {
	out         *bufio.Writer
	commitCount int
}

// commitFile adds a commit to branch that writes text to path. Commits are marked :1, :2 and so on.
func (s *importStream) commitFile(branch, path, text string) {
	s.beginCommit(branch)
	s.writeFile(path, text)
}

func (s *importStream) beginCommit(branch string) {
	const format = "commit refs/heads/%s\nmark :%d\ncommitter Bench <bench@example.com> %d +0000\ndata 0\n"
	_, _ = fmt.Fprintf(s.out, format, branch, s.commitCount+1, firstDate+s.commitCount)
	s.commitCount++
}

func (s *importStream) writeFile(path, text string) {
	_, _ = fmt.Fprintf(s.out, "M 644 inline %s\ndata %d\n%s\n", path, len(text), text)
}

func (s *importStream) createBranch(branch string, mark int) {
	_, _ = fmt.Fprintf(s.out, "reset refs/heads/%s\nfrom :%d\n\n", branch, mark)
}

// commitData adds one CSV file per megabyte. Every row has a unique word, which is the worst case for an index.
func (s *importStream) commitData(megabytes int) {
	const megabyte = 1_000_000
	random := rand.New(rand.NewPCG(1, 1))
	s.beginCommit("main")
	for n := range megabytes {
		var rows []byte
		for len(rows) < megabyte {
			rows = fmt.Appendf(rows, "h%016x,1\n", random.Uint64())
		}
		s.writeFile(fmt.Sprintf("data/%d.csv", n), string(rows))
	}
}

func formatFilePath(fileNumber int) string {
	return fmt.Sprintf("d%d/f%d.c", fileNumber/filesPerDirectory, fileNumber)
}

func writeHistory(out io.Writer, s historySize) error {
	const function = "int step%d(int value) {\n\treturn call%d(value, %d);\n}\n"
	stream := &importStream{out: bufio.NewWriter(out)}
	if s.megabytes > 0 {
		stream.commitData(s.megabytes)
	}
	firstMark := stream.commitCount + 1
	rareInterval := max(1, s.commits/rareCommitCount)
	var files [fileCount]generatedFile
	firstText := ""
	for n := range s.commits {
		fileNumber := n % fileCount
		functionNumber := n / fileCount % functionsPerFile
		file := &files[fileNumber]
		file.functions[functionNumber] = fmt.Sprintf(function, functionNumber, n%calleeCount, n)
		if n%rareInterval == 0 {
			file.rareUses += "int use = " + generatedRareSymbol + ";\n"
		}
		text := strings.Join(file.functions[:], "") + file.rareUses
		stream.commitFile("main", formatFilePath(fileNumber), text)
		if n == 0 {
			firstText = text
		}
	}
	for n := range s.branches {
		branch := fmt.Sprint("side", n)
		stream.createBranch(branch, firstMark)
		for step := range commitsPerBranch {
			use := fmt.Sprintf("int %s = %s + %d;\n", branch, generatedRareSymbol, step)
			stream.commitFile(branch, formatFilePath(0), firstText+use)
		}
	}
	return stream.out.Flush()
}
