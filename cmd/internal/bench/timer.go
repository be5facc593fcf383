package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// These exit statuses accompany a valid result, so the run can be timed.
const (
	exitNothingFound = 1
	exitIncomplete   = 3
)

// singleRunThreshold is the duration from which a command is run only once, since the noise is then negligible.
const singleRunThreshold = 5 * time.Second

// command is a program and its arguments.
type command []string

func newShellCommand(script string, args ...string) command {
	return append(command{"sh", "-c", script, "sh"}, args...)
}

// timer runs commands in a repository.
type timer struct {
	dir      string
	runCount int
}

// cost is the resource usage of one run of a command.
type cost struct {
	wallTime  time.Duration
	cpuTime   time.Duration // user and system, on all cores
	peakBytes int64         // 0 if unknown
}

func (t timer) measureOnce(c command) (cost, error) {
	var stderr strings.Builder
	process := exec.Command(c[0], c[1:]...)
	process.Dir = t.dir
	process.Stderr = &stderr
	start := time.Now()
	err := process.Run()
	wallTime := time.Since(start)
	state := process.ProcessState
	if err != nil && state.ExitCode() != exitNothingFound && state.ExitCode() != exitIncomplete {
		return cost{}, fmt.Errorf("%s: %w: %s", strings.Join(c, " "), err, &stderr)
	}
	cpuTime := state.UserTime() + state.SystemTime()
	return cost{wallTime: wallTime, cpuTime: cpuTime, peakBytes: getPeakMemory(state)}, nil
}

// measureMedian returns the run of c with the median wall time, and the highest peak memory of all runs.
func (t timer) measureMedian(c command) (cost, error) {
	var runs []cost
	var peak int64
	for len(runs) == 0 || len(runs) < t.runCount && runs[0].wallTime < singleRunThreshold {
		run, err := t.measureOnce(c)
		if err != nil {
			return cost{}, err
		}
		runs = append(runs, run)
		peak = max(peak, run.peakBytes)
	}
	slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(a.wallTime, b.wallTime) })
	median := runs[len(runs)/2]
	median.peakBytes = peak
	return median, nil
}
