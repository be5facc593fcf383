//go:build cgo

package treesitter

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func runCommand(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

// The C compiler compares every struct of treesitter.h, field by field, with the header in the binding's module.
func TestStructsMatchTreeSitter(t *testing.T) {
	header, err := os.ReadFile("treesitter.h")
	if err != nil {
		t.Fatal(err)
	}
	structs := regexp.MustCompile(`(?s)typedef struct \{(.*?)\} our_(\w+);`).FindAllStringSubmatch(string(header), -1)
	if expected := strings.Count(string(header), "typedef"); len(structs) != expected {
		t.Fatalf("found %d of %d structs", len(structs), expected)
	}
	var program strings.Builder
	program.WriteString("#include <stddef.h>\n#include <tree_sitter/api.h>\n#include \"treesitter.h\"\n")
	assertSame := func(expression, name string) {
		ours, theirs := fmt.Sprintf(expression, "our_"+name), fmt.Sprintf(expression, name)
		fmt.Fprintf(&program, "_Static_assert((size_t)%s == (size_t)%s, %q);\n", ours, theirs, theirs)
	}
	assertSame("%s", "TSInputEncodingUTF8")
	fieldName := regexp.MustCompile(`(\w+)(\[\d+\]|\)\(.*\))?;`)
	for _, found := range structs {
		fields, name := found[1], found[2]
		assertSame("sizeof(%s)", name)
		for _, field := range fieldName.FindAllStringSubmatch(fields, -1) {
			assertSame("offsetof(%s, "+field[1]+")", name)
			assertSame("sizeof(((%s *)0)->"+field[1]+")", name)
		}
	}

	module := runCommand(t, exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/tree-sitter/go-tree-sitter"))
	compiler := strings.Fields(runCommand(t, exec.Command("go", "env", "CC")))
	compiler = append(compiler, "-fsyntax-only", "-I.", "-I"+filepath.Join(module, "include"), "-xc", "-")
	compile := exec.Command(compiler[0], compiler[1:]...)
	compile.Stdin = strings.NewReader(program.String())
	runCommand(t, compile)
}
