package main

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/symhist/symhist/cmd/internal/ops"
	"github.com/symhist/symhist/history"
)

// commandLine contains a query's parameters, grouped by placement.
type commandLine struct {
	query       *ops.Query
	flags       []*flagValue
	arguments   []*ops.Param
	afterDashes *ops.Param // nil if the query takes no paths
}

// newCommandLine registers the flags of query on cmd.
func newCommandLine(cmd *cobra.Command, query *ops.Query) *commandLine {
	line := &commandLine{query: query}
	for _, p := range query.ListParams(ops.CommandLine) {
		switch p.Placement {
		case ops.Flag:
			line.flags = append(line.flags, addFlag(cmd, p))
		case ops.Argument:
			line.arguments = append(line.arguments, p)
		case ops.AfterDashes:
			line.afterDashes = p
		}
	}
	return line
}

// getSymbolFiles returns the values of -f.
func (line *commandLine) getSymbolFiles() []string {
	for _, flag := range line.flags {
		if flag.param == ops.SymbolFiles {
			return flag.texts
		}
	}
	return nil
}

// listExpectedArguments returns the positional parameters. With -f or -L, SYMBOLS is omitted.
func (line *commandLine) listExpectedArguments() []*ops.Param {
	isReplaced := func(argument *ops.Param) bool {
		replaces := func(flag *flagValue) bool { return flag.param.Replaces == argument && len(flag.texts) > 0 }
		return slices.ContainsFunc(line.flags, replaces)
	}
	return slices.DeleteFunc(slices.Clone(line.arguments), isReplaced)
}

// flagValue collects a flag's raw values. Package ops parses and validates them.
type flagValue struct {
	param *ops.Param
	texts []string
}

func addFlag(cmd *cobra.Command, p *ops.Param) *flagValue {
	value := &flagValue{param: p}
	flag := cmd.Flags().VarPF(value, p.Name, p.Short, p.FormatHelp())
	if p.Type == ops.Switch {
		flag.NoOptDefVal = "true"
	}
	if len(p.Choices) > 0 {
		registerFlagCompletions(cmd, p.Name, p.Choices...)
	}
	return value
}

func (f *flagValue) Set(text string) error {
	f.texts = append(f.texts, text)
	return nil
}

// String returns the default value, for the help.
func (f *flagValue) String() string { return f.param.Default }

// Type returns the type names by which cobra recognizes a boolean or repeatable flag.
func (f *flagValue) Type() string {
	switch {
	case f.param.Type == ops.Switch:
		return "bool"
	case f.param.Repeats:
		return "stringArray"
	}
	return string(f.param.Type)
}

// parseCommandLine returns the validated values of a command line. dash is the index of "--" in args, or -1.
func (a *app) parseCommandLine(line *commandLine, args []string, dash int) (*ops.Values, error) {
	values := line.query.NewValues(ops.CommandLine)
	for _, flag := range line.flags {
		if err := addValues(values, flag.param, flag.texts); err != nil {
			return nil, err
		}
	}
	for _, name := range line.getSymbolFiles() {
		symbols, err := a.readSymbols(name)
		if err != nil {
			return nil, fmt.Errorf("reading symbols from %s: %w", name, err)
		}
		if err := addValues(values, ops.Symbols, symbols); err != nil {
			return nil, err
		}
	}
	if dash >= 0 && line.afterDashes != nil {
		if err := addValues(values, line.afterDashes, args[dash:]); err != nil {
			return nil, err
		}
		args = args[:dash]
	}
	if err := addArguments(values, line.listExpectedArguments(), args); err != nil {
		return nil, err
	}
	return values, values.Validate(a.printMessage)
}

// addArguments assigns one of args to each of params. The last parameter takes the rest, if it is repeatable.
func addArguments(values *ops.Values, params []*ops.Param, args []string) error {
	for n, arg := range args {
		p := params[min(n, len(params)-1)]
		if n >= len(params) && !p.Repeats {
			return ops.NewTooManyArgsError(arg)
		}
		if err := values.Add(p, arg); err != nil {
			return err
		}
	}
	return nil
}

func addValues(values *ops.Values, p *ops.Param, texts []string) error {
	for _, text := range texts {
		if err := values.Add(p, text); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) readSymbols(name string) ([]string, error) {
	var data []byte
	var err error
	if name == "-" {
		data, err = io.ReadAll(a.stdin)
	} else {
		data, err = os.ReadFile(a.resolvePath(name))
	}
	if err != nil {
		return nil, err
	}
	return history.ParseSymbolList(data)
}
