//go:build cgo

package golang_test

import (
	"flag"
	"fmt"
	"go/ast"
	goparser "go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/symhist/symhist/history/internal/syntax/languages"
	"github.com/symhist/symhist/history/internal/syntax/lex"
	"github.com/symhist/symhist/history/internal/syntax/summary"
	"github.com/symhist/symhist/history/internal/syntax/syntaxtest"
)

var goSource = flag.String("gosource", "../../../../..", "the tree of Go files to compare with go/parser")

// goBindings maps the offset of each name that a file binds to its description.
type goBindings map[int]string

func formatGoCallable(kind summary.Kind, parameters, results int) string {
	return fmt.Sprintf("%s with %d parameters and %d results", kind, parameters, results)
}

func collectGoBindings(s *summary.Summary) goBindings {
	found := goBindings{}
	for _, d := range s.Definitions {
		binding := string(d.Kind)
		if d.Kind.IsFunction() {
			details := s.Details[d.DetailsIndex]
			binding = formatGoCallable(d.Kind, len(details.Parameters), len(details.Results))
		}
		found[d.NameStart] = d.Name + ": " + binding
	}
	return found
}

// goOracle finds a file's bindings in the tree of go/parser.
type goOracle struct {
	file  *token.File
	found goBindings
}

func (o goOracle) bindNames(kind string, names ...*ast.Ident) {
	for _, name := range names {
		if name.Name != "_" {
			o.found[o.file.Offset(name.Pos())] = name.Name + ": " + kind
		}
	}
}

func (o goOracle) bindExpressions(kind string, expressions ...ast.Expr) {
	for _, expression := range expressions {
		if name, ok := expression.(*ast.Ident); ok {
			o.bindNames(kind, name)
		}
	}
}

func (o goOracle) bindFields(kind string, list *ast.FieldList) {
	if list != nil {
		for _, field := range list.List {
			o.bindNames(kind, field.Names...)
		}
	}
}

func (o goOracle) visitNode(n ast.Node, ancestors []ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		o.bindFunction(n)
	case *ast.FuncType:
		o.bindFields("type", n.TypeParams)
		o.bindFields("argument", n.Params)
		o.bindFields("argument", n.Results)
	case *ast.TypeSpec:
		o.bindType(n)
	case *ast.StructType:
		o.bindFields("member", n.Fields)
		for _, field := range n.Fields.List {
			if field.Names == nil {
				name, _ := splitGoType(field.Type)
				o.bindExpressions("member", name)
			}
		}
	case *ast.InterfaceType:
		for _, field := range n.Methods.List {
			if signature, ok := field.Type.(*ast.FuncType); ok {
				o.bindCallable(summary.KindMethod, signature, field.Names...)
			}
		}
	case *ast.ValueSpec:
		o.bindNames(getGoValueKind(ancestors), n.Names...)
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE {
			o.bindExpressions("local", n.Lhs...)
		}
	case *ast.RangeStmt:
		if n.Tok == token.DEFINE {
			o.bindExpressions("local", n.Key, n.Value)
		}
	case *ast.LabeledStmt:
		o.bindNames("label", n.Label)
	}
	return true
}

func (o goOracle) bindCallable(kind summary.Kind, signature *ast.FuncType, names ...*ast.Ident) {
	o.bindNames(formatGoCallable(kind, signature.Params.NumFields(), signature.Results.NumFields()), names...)
}

func (o goOracle) bindFunction(n *ast.FuncDecl) {
	if n.Recv.NumFields() == 0 {
		o.bindCallable(summary.KindFunction, n.Type, n.Name)
		return
	}
	o.bindCallable(summary.KindMethod, n.Type, n.Name)
	o.bindFields("argument", n.Recv)
	_, typeParameters := splitGoType(n.Recv.List[0].Type)
	o.bindExpressions("type", typeParameters...)
}

func (o goOracle) bindType(n *ast.TypeSpec) {
	o.bindFields("type", n.TypeParams)
	switch n.Type.(type) {
	case *ast.StructType:
		o.bindNames("struct", n.Name)
	case *ast.InterfaceType:
		o.bindNames("interface", n.Name)
	default:
		o.bindNames("type", n.Name)
	}
}

func getGoValueKind(ancestors []ast.Node) string {
	const topLevelDepth = 2 // the file and the declaration
	if len(ancestors) > topLevelDepth {
		return "local"
	}
	if declaration, ok := ancestors[1].(*ast.GenDecl); ok && declaration.Tok == token.CONST {
		return "constant"
	}
	return "variable"
}

// splitGoType returns the K and the T of "*a.K[T]".
func splitGoType(typeExpr ast.Expr) (name ast.Expr, arguments []ast.Expr) {
	for {
		switch n := ast.Unparen(typeExpr).(type) {
		case *ast.StarExpr:
			typeExpr = n.X
		case *ast.SelectorExpr:
			typeExpr = n.Sel
		case *ast.IndexExpr:
			typeExpr = n.X
			arguments = []ast.Expr{n.Index}
		case *ast.IndexListExpr:
			typeExpr = n.X
			arguments = n.Indices
		default:
			return n, arguments
		}
	}
}

func TestGoBindingsMatchGoParser(t *testing.T) {
	fileCount, nameCount := 0, 0
	err := filepath.WalkDir(*goSource, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata": // which may contain invalid code
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(path, ".go"):
			fileCount++
			nameCount += compareWithGoParser(t, path)
		}
		return nil
	})
	if err != nil || nameCount == 0 {
		t.Fatalf("%d names compared: %v", nameCount, err)
	}
	t.Logf("%d names in %d files", nameCount, fileCount)
}

// compareWithGoParser returns the number of names that it compared.
func compareWithGoParser(t *testing.T, path string) int {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file := lex.NewFile(path, text)
	fileSet := token.NewFileSet()
	parsed, err := goparser.ParseFile(fileSet, path, file.Text, goparser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	oracle := goOracle{file: fileSet.File(parsed.Pos()), found: goBindings{}}
	ast.PreorderStack(parsed, nil, oracle.visitNode)

	summary, err := languages.Summarize(file)
	if err != nil || len(summary.UnparsedLines) > 0 {
		t.Errorf("%s: unparsed lines %v: %v", path, summary.UnparsedLines, err)
		return 0
	}
	got := collectGoBindings(summary)
	union := maps.Clone(got)
	maps.Copy(union, oracle.found)
	for _, offset := range slices.Sorted(maps.Keys(union)) {
		if got[offset] != oracle.found[offset] {
			t.Errorf("%s:%d: got %q, expected %q", path, syntaxtest.GetLineNumber(file, offset), got[offset],
				oracle.found[offset])
		}
	}
	return len(oracle.found)
}
