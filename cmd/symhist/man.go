package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// cobra has its own generator, but its Markdown parser would add 0.7 ms to the startup of every query.

const (
	// optionsWidth is 80 columns minus the indentation of a man section.
	optionsWidth = 70

	// The layouts of a section: filled paragraphs, or verbatim text.
	filledLayout   = "%s\n"
	verbatimLayout = ".nf\n%s\n.fi\n"
)

func newManCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "man DIR",
		Short:   "Write the manual pages to a directory",
		Example: "  symhist man ~/.local/share/man/man1",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return writeManPages(cmd.Root(), args[0]) },
	}
}

func writeManPages(root *cobra.Command, dir string) error {
	// "git symhist --help" opens git-symhist.
	pages := map[string]*cobra.Command{"symhist": root, "git-symhist": root}
	for _, sub := range root.Commands() {
		if sub.IsAvailableCommand() {
			pages["symhist-"+sub.Name()] = sub
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, cmd := range pages {
		if err := os.WriteFile(filepath.Join(dir, name+".1"), []byte(formatManPage(name, cmd)), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func formatManPage(name string, cmd *cobra.Command) string {
	var commands strings.Builder
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			fmt.Fprintf(&commands, "%-24s %s\n", "symhist-"+sub.Name()+"(1)", sub.Short)
		}
	}
	options := cmd.LocalFlags().FlagUsagesWrapped(optionsWidth) + cmd.InheritedFlags().FlagUsagesWrapped(optionsWidth)
	return fmt.Sprintf(".TH %s 1 \"\" \"symhist %s\" \"symhist manual\"\n", strings.ToUpper(name), cmd.Root().Version) +
		formatManSection("NAME", filledLayout, name+" - "+cmd.Short) +
		formatManSection("SYNOPSIS", filledLayout, cmd.UseLine()) +
		formatManSection("DESCRIPTION", filledLayout, cmd.Long) +
		formatManSection("COMMANDS", verbatimLayout, commands.String()) +
		formatManSection("OPTIONS", verbatimLayout, options) +
		formatManSection("EXAMPLES", verbatimLayout, cmd.Example)
}

// formatManSection returns "" if text is empty.
func formatManSection(title, layout, text string) string {
	text = strings.TrimRight(text, "\n")
	if text == "" {
		return ""
	}
	escaper := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n.", "\n\\&.")
	return ".SH " + title + "\n" + fmt.Sprintf(layout, escaper.Replace(text))
}
