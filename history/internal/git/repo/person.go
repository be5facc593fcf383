package repo

import (
	"bytes"
	"strconv"
	"strings"
	"time"
)

// Person is an author or a committer.
type Person struct {
	Name, Email string
	When        time.Time
}

// dateLimit is the last day of the year 9999. Later dates cannot be formatted as RFC 3339 in every time zone.
var dateLimit = time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC).Unix()

// parsePerson parses "NAME <ADDRESS> 1577880000 +0100". As in git, malformed fields are empty or zero.
func parsePerson(line []byte) Person {
	name, rest, _ := strings.Cut(string(line), "<")
	email, _, _ := strings.Cut(rest, ">")
	seconds, zone := parseDate(line)
	return Person{Name: strings.TrimSpace(name), Email: email, When: time.Unix(seconds, 0).In(parseZone(zone))}
}

// parseDate returns the Unix time in an author or committer line, and the time zone text that follows it.
func parseDate(line []byte) (seconds int64, zone []byte) {
	afterAddress := bytes.TrimSpace(line[bytes.LastIndexByte(line, '>')+1:])
	digits, zone, _ := bytes.Cut(afterAddress, []byte(" "))
	seconds, err := strconv.ParseInt(string(digits), 10, 64)
	if err != nil || seconds < 0 || seconds >= dateLimit {
		return 0, nil
	}
	return seconds, zone
}

// parseZone parses a UTC offset such as "+0130".
func parseZone(text []byte) *time.Location {
	const day = 24 * time.Hour
	number, err := strconv.ParseInt(string(bytes.TrimSpace(text)), 10, 16)
	hours := time.Duration(number/100) * time.Hour
	minutes := time.Duration(number%100) * time.Minute
	if err != nil || hours.Abs() >= day || minutes.Abs() >= time.Hour {
		return time.FixedZone("", 0)
	}
	return time.FixedZone("", int((hours + minutes).Seconds()))
}
