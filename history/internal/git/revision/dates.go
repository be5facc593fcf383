package revision

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// The timestamp layouts, each of which may be followed by any of the time zone layouts.
var (
	timestampLayouts = []string{
		"2006-01-02T15:04:05", "2006-01-02 15:04:05", "2006-01-02T15:04", "2006-01-02 15:04",
		"Mon, 2 Jan 2006 15:04:05", "Mon Jan 2 15:04:05 2006",
	}
	zoneLayouts = []string{"", "Z07:00", "Z0700", " Z07:00", " Z0700", " UTC", " GMT"}
)

// periodLayouts are the layouts of a whole day, month or year, each with its length.
var periodLayouts = []struct {
	layout              string
	years, months, days int
}{
	{layout: "2006-1-2", days: 1},
	{layout: "2006/1/2", days: 1},
	{layout: "2006.1.2", days: 1},
	{layout: "2 Jan 2006", days: 1},
	{layout: "Jan 2 2006", days: 1},
	{layout: "2006-01", months: 1},
	{layout: "2006", years: 1},
}

// ParseDate returns the first and last second of the date in text. Relative dates ("3 weeks ago") count from now.
func ParseDate(text string, now time.Time) (first, last time.Time, err error) {
	text = strings.TrimSpace(text)
	for _, layout := range timestampLayouts {
		for _, zone := range zoneLayouts {
			if timestamp, err := time.Parse(layout+zone, text); err == nil {
				return timestamp, timestamp, nil
			}
		}
	}
	for _, period := range periodLayouts {
		if start, err := time.Parse(period.layout, text); err == nil {
			return start, start.AddDate(period.years, period.months, period.days).Add(-time.Second), nil
		}
	}
	if timestamp, ok := parseUnixTime(text); ok {
		return timestamp, timestamp, nil
	}
	if timestamp, ok := parseRelativeDate(strings.ToLower(text), now); ok {
		return timestamp, timestamp, nil
	}
	const hint = `use a format like 2024-05-17, 2024-05-17T09:30:00Z or "3 weeks ago"`
	return first, last, fmt.Errorf("invalid date %q: %s", text, hint)
}

// parseUnixTime parses a Unix time. Without an "@", it must have more digits than a date such as 20240517.
func parseUnixTime(text string) (time.Time, bool) {
	digits, hasAtSign := strings.CutPrefix(text, "@")
	seconds, err := strconv.ParseInt(digits, 10, 64)
	return time.Unix(seconds, 0).UTC(), err == nil && (hasAtSign || len(digits) > len("20060102"))
}

func parseRelativeDate(text string, now time.Time) (time.Time, bool) {
	text = strings.NewReplacer(".", " ", "yesterday", "1 day", "today", "0 days", "now", "0 days").Replace(text)
	digits, unit, _ := strings.Cut(strings.TrimSuffix(text, " ago"), " ")
	count, err := strconv.Atoi(digits)
	if err != nil {
		return time.Time{}, false
	}
	const day = 24 * time.Hour
	durations := map[string]time.Duration{
		"second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": day, "week": 7 * day,
	}
	unit = strings.TrimSuffix(unit, "s")
	switch unit {
	case "year":
		return now.AddDate(-count, 0, 0), true
	case "month":
		return now.AddDate(0, -count, 0), true
	}
	duration, isKnown := durations[unit]
	return now.Add(-time.Duration(count) * duration), isKnown
}
