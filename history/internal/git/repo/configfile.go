package repo

import (
	"fmt"
	"strings"
)

// Every query needs a few settings from the repository's config file, and must work without git.
// go-git's decoder rejects files that git accepts: "[branch.old]", "[core] abbrev = 9", a name
// in Latin-1. So a single file is parsed here, and a test compares the parser with git config.

// addFile adds the settings in the file at path, if it exists. It does not follow includes.
func (s settings) addFile(path string) error {
	content, _, err := readIfPresent(path)
	if err != nil {
		return err
	}
	return s.addText(string(content), path)
}

// addText is addFile for a file that has been read.
func (s settings) addText(text, path string) error {
	text = strings.TrimPrefix(text, byteOrderMark)
	text = strings.ReplaceAll(text, "\r\n", "\n")
	parser := configParser{rest: text}
	if !parser.parseSettings(s) {
		consumed := strings.TrimSuffix(text[:len(text)-len(parser.rest)], "\n")
		return fmt.Errorf("line %d of %s is malformed", 1+strings.Count(consumed, "\n"), path)
	}
	return nil
}

const (
	byteOrderMark = "\ufeff"
	whitespace    = " \t\r"
	letters       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	keyCharacters = letters + "0123456789-"
)

// valueEscapes maps each character after a backslash to its value. A line feed continues the line.
var valueEscapes = map[byte]string{'\n': "", 'n': "\n", 't': "\t", 'b': "\b", '\\': `\`, '"': `"`}

// configParser parses a config file. Its methods report whether the input was well formed.
type configParser struct {
	rest    string
	section string // the prefix of each key, such as "core." or "remote.origin."
}

// readByte consumes one byte. Past the end of the file it returns line feeds.
func (p *configParser) readByte() byte {
	if p.rest == "" {
		return '\n'
	}
	c := p.rest[0]
	p.rest = p.rest[1:]
	return c
}

// readWhile consumes and returns the longest prefix of characters in set.
func (p *configParser) readWhile(set string) string {
	before := p.rest
	p.rest = strings.TrimLeft(before, set)
	return before[:len(before)-len(p.rest)]
}

func (p *configParser) skipLine() { _, p.rest, _ = strings.Cut(p.rest, "\n") }

func (p *configParser) parseSettings(s settings) bool {
	for {
		p.readWhile(whitespace + "\n")
		switch {
		case p.rest == "":
			return true
		case p.rest[0] == '#' || p.rest[0] == ';':
			p.skipLine()
		case p.rest[0] == '[':
			if !p.readSection() {
				return false
			}
		default:
			if !p.readSetting(s) {
				return false
			}
		}
	}
}

// readSection reads [core], [remote "origin"], or the older [remote.origin].
func (p *configParser) readSection() bool {
	p.readByte()
	name := p.readWhile(keyCharacters + ".")
	p.section = strings.ToLower(name) + "."
	if p.readWhile(whitespace) == "" {
		return p.readByte() == ']' && name != ""
	}
	if p.readByte() != '"' {
		return false
	}
	var subsection []byte
	for c := p.readByte(); c != '"'; c = p.readByte() {
		if c == '\\' {
			c = p.readByte()
		}
		if c == '\n' {
			return false
		}
		subsection = append(subsection, c)
	}
	p.section += string(subsection) + "."
	return p.readByte() == ']'
}

// readSetting reads "key = value", or a key alone.
func (p *configParser) readSetting(into settings) bool {
	name := p.readWhile(keyCharacters)
	if strings.IndexAny(name, letters) != 0 {
		p.readByte() // so that the syntax error is not attributed to the previous line
		return false
	}
	key := p.section + strings.ToLower(name)
	p.readWhile(" \t")
	switch p.readByte() {
	case '\n':
		into[key] = append(into[key], setting{isValueless: true})
		return true
	case '=':
		text, ok := p.readValue()
		into[key] = append(into[key], setting{text: text})
		return ok
	}
	return false
}

// readValue reads to the end of the line. It strips quotes, a comment, and surrounding whitespace.
func (p *configParser) readValue() (string, bool) {
	var value []byte
	length := 0 // of value, excluding trailing whitespace
	isQuoted := false
	for {
		switch c := p.readByte(); {
		case c == '\n':
			return string(value[:length]), !isQuoted
		case !isQuoted && (c == '#' || c == ';'):
			p.skipLine()
			return string(value[:length]), true
		case !isQuoted && strings.IndexByte(whitespace, c) >= 0:
			if len(value) > 0 {
				value = append(value, c)
			}
			continue
		case c == '"':
			isQuoted = !isQuoted
		case c == '\\':
			escaped, isKnown := valueEscapes[p.readByte()]
			if !isKnown {
				return "", false
			}
			value = append(value, escaped...)
		default:
			value = append(value, c)
		}
		length = len(value)
	}
}
