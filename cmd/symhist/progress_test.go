package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/symhist/symhist/history"
)

// renderScreen returns output as a terminal displays it: a carriage return overwrites the line.
func renderScreen(output string) string {
	var lines []string
	for line := range strings.SplitSeq(output, "\n") {
		shown := ""
		for part := range strings.SplitSeq(line, "\r") {
			shown = part + shown[min(len(part), len(shown)):]
		}
		lines = append(lines, strings.TrimRight(shown, " "))
	}
	return strings.Join(lines, "\n")
}

func TestQueryStatusDoesNotCorruptOutput(t *testing.T) {
	var terminal strings.Builder
	log := newLogger(&terminal)
	m := log.meter
	output := m.wrapWriter(&terminal)
	start := time.Now()
	later := start.Add(time.Hour)
	expectScreen := func(expected string) {
		t.Helper()
		if got := renderScreen(terminal.String()); got != expected {
			t.Fatalf("the screen has %q, expected %q", got, expected)
		}
	}

	m.showStatus(history.QueryProgress{}, start, start.Add(statusDelay/2))
	expectScreen("")
	m.showStatus(history.QueryProgress{Done: 1204, Total: 5000, Unit: "commits"}, start, start.Add(3*time.Second))
	expectScreen("Working: 1,204 of 5,000 commits, 3s")
	m.showStatus(history.QueryProgress{Done: 7, Unit: "files"}, start, start.Add(4*time.Second))
	expectScreen("Working: 7 files, 4s")

	fmt.Fprint(output, "half")
	m.showStatus(history.QueryProgress{}, start, later)
	expectScreen("half")
	fmt.Fprint(output, " a line\n")
	m.showStatus(history.QueryProgress{}, start.Add(-time.Hour), start) // the last output is too recent
	expectScreen("half a line\n")
	m.showStatus(history.QueryProgress{}, start, later)
	expectScreen("half a line\nWorking: 1h0m0s")

	log.printMessage("hi")
	m.showStatus(history.QueryProgress{}, start, later)
	log.pause() // as when a pager starts
	m.showStatus(history.QueryProgress{}, start, later)
	expectScreen("half a line\nsymhist: hi\n")
}
