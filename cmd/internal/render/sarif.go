package render

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/cespare/xxhash/v2"
)

// A SARIF log is one JSON value. Its results are streamed, one per line, followed by the properties of the run that
// depend on them. It has every property that GitHub code scanning requires.
const sarifHeader = `{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0",` +
	`"runs":[{"columnKind":"utf16CodeUnits","results":[`

// sarifEscaper doubles the braces that would denote a placeholder, and escapes the brackets of a link.
var sarifEscaper = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)

type jsonObject = map[string]any

// sarifLog is the state of a SARIF log that is being written.
type sarifLog struct {
	out   *Output
	rules map[string]rule
	// countByHash counts the results in path that have each fingerprint.
	path        string
	countByHash map[uint64]int
}

func newSARIFPrinter(o *Output) Printer[annotation] {
	o.printf("%s\n", sarifHeader)
	log := &sarifLog{out: o, rules: map[string]rule{}, countByHash: map[uint64]int{}}
	return Printer[annotation]{Print: log.printResult, End: log.printEnd}
}

func (l *sarifLog) printResult(a annotation) {
	if len(l.rules) > 0 {
		l.out.printf(",")
	}
	l.rules[a.rule.id] = a.rule
	level := "note"
	if a.isError {
		level = "error"
	}
	location := jsonObject{
		"artifactLocation": jsonObject{"uri": (&url.URL{Path: a.path}).String()},
		"region":           buildRegion(a),
	}
	newJSONPrinter[jsonObject](l.out).Print(jsonObject{
		"ruleId":              a.rule.id,
		"level":               level,
		"message":             buildMessage(a.formatMessage()),
		"locations":           []jsonObject{{"physicalLocation": location}},
		"partialFingerprints": jsonObject{"primaryLocationLineHash": l.computeFingerprint(a)},
	})
}

// computeFingerprint identifies a result across runs. It does not depend on the line's number or its whitespace.
func (l *sarifLog) computeFingerprint(a annotation) string {
	if a.path != l.path {
		l.path = a.path
		clear(l.countByHash)
	}
	content := a.title + "\x00" + a.detail
	if a.occurrence != nil {
		content += "\x00" + a.occurrence.Text
	}
	hash := xxhash.Sum64String(strings.Join(strings.Fields(content), ""))
	l.countByHash[hash]++
	return fmt.Sprintf("%016x:%d", hash, l.countByHash[hash])
}

// buildRegion returns an occurrence's word, or the start of a definition's line. For what was removed it returns the
// start of the file, since the line is not in the new version.
func buildRegion(a annotation) jsonObject {
	line, startColumn, endColumn := a.line, 1, 1
	if a.isRemoved {
		line = 1
	} else if o := a.occurrence; o != nil {
		// The start of a truncated line is not known, and is counted in bytes.
		startColumn = max(o.TextColumn, 1) + countUTF16(o.Text[:o.TextOffset])
		endColumn = startColumn + countUTF16(o.Symbol)
	}
	return jsonObject{"startLine": line, "startColumn": startColumn, "endLine": line, "endColumn": endColumn}
}

func countUTF16(text string) int { return len(utf16.Encode([]rune(text))) }

func buildMessage(text string) jsonObject { return jsonObject{"text": sarifEscaper.Replace(text)} }

func (l *sarifLog) printEnd() {
	rules := []jsonObject{}
	for _, id := range slices.Sorted(maps.Keys(l.rules)) {
		r := l.rules[id]
		rules = append(rules, jsonObject{
			"id":               id,
			"shortDescription": buildMessage(r.summary),
			"fullDescription":  buildMessage(r.summary + " " + r.help),
			"help":             buildMessage(r.help),
		})
	}
	notifications := []jsonObject{}
	for _, problem := range l.out.listProblems() {
		notifications = append(notifications, jsonObject{"level": "error", "message": buildMessage(problem)})
	}
	invocation := jsonObject{
		"executionSuccessful": len(notifications) == 0, "toolExecutionNotifications": notifications,
	}
	l.out.printf(`],"tool":`)
	newJSONPrinter[jsonObject](l.out).Print(jsonObject{"driver": jsonObject{"name": "symhist", "rules": rules}})
	l.out.printf(`,"invocations":[`)
	newJSONPrinter[jsonObject](l.out).Print(invocation)
	l.out.printf("]}]}\n")
}
