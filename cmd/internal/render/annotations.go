package render

import (
	"errors"
	"fmt"
	"strings"

	"github.com/symhist/symhist/history"
)

// IsAnnotationFormat reports whether f emits each record as a line annotation for a CI service.
func (f Format) IsAnnotationFormat() bool { return f == GitHub || f == SARIF }

// rule is a category of annotations, by which the CI service groups them.
type rule struct {
	id string
	// summary and help are complete sentences.
	summary, help string
}

// annotation is the representation of a record in the CI formats.
type annotation struct {
	rule    rule
	isError bool
	path    string
	line    int
	// occurrence is nil if the annotation is for a whole line.
	occurrence *history.Occurrence
	// isRemoved indicates that line refers to the old file. CI shows the new file, so only path is emitted.
	isRemoved     bool
	title, detail string
}

func (a annotation) formatTitle() string {
	if a.isRemoved {
		return fmt.Sprintf("%s from line %d", a.title, a.line)
	}
	return a.title
}

func (a annotation) formatMessage() string { return a.formatTitle() + ": " + a.detail }

// newAnnotationPrinter returns a printer that converts each record with annotate and prints it in a CI format.
func newAnnotationPrinter[T any](o *Output, annotate func(T) annotation) Printer[T] {
	printer := Printer[annotation]{Print: o.printWorkflowCommand, End: o.annotateProblems}
	if o.Format == SARIF {
		printer = newSARIFPrinter(o)
	}
	return Printer[T]{Print: func(record T) { printer.Print(annotate(record)) }, End: printer.End}
}

// A GitHub Actions workflow command is one line: "::error file=a.c,line=1::message". These replacers escape the
// delimiters of its message and of its properties.
var (
	githubMessageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubPropertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (o *Output) printWorkflowCommand(a annotation) {
	level := "notice"
	if a.isError {
		level = "error"
	}
	properties := "file=" + githubPropertyEscaper.Replace(a.path)
	if !a.isRemoved {
		properties += fmt.Sprintf(",line=%d", a.line)
	}
	if !a.isRemoved && a.occurrence != nil {
		properties += fmt.Sprintf(",col=%d", a.occurrence.Column)
	}
	properties += ",title=" + githubPropertyEscaper.Replace(a.formatTitle())
	o.printf("::%s %s::%s\n", level, Sanitize(properties), Sanitize(githubMessageEscaper.Replace(a.formatMessage())))
}

// annotateProblems emits an error annotation for each problem, so that an incomplete run does not look clean.
func (o *Output) annotateProblems() {
	for _, problem := range o.listProblems() {
		o.printf("::error title=incomplete result::%s\n", Sanitize(githubMessageEscaper.Replace(problem)))
	}
}

// listProblems returns the reasons why the result is incomplete.
func (o *Output) listProblems() []string {
	if incomplete, isIncomplete := errors.AsType[*history.IncompleteError](o.QueryErr); isIncomplete {
		return incomplete.Reasons
	}
	if o.QueryErr != nil {
		return []string{o.QueryErr.Error()}
	}
	return nil
}
