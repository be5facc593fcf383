package repo

import (
	"errors"
	"fmt"
	"strings"
)

// magic is the parsed magic prefix of a pathspec, such as ":!" or ":(top,icase)".
type magic struct {
	top, exclude, icase, literal, glob bool
	attributes                         string // such as "text -diff"
}

// exactPathMagic is how a program specifies one exact file. It applies even if GIT_LITERAL_PATHSPECS
// disables magic, since that variable also requests a literal path.
const exactPathMagic = ":(top,literal)"

// parseMagic splits spec into its magic, including the defaults from env, and the pattern text.
func parseMagic(spec string, env environment) (m magic, text string, err error) {
	if spec == "" {
		return magic{}, "", errors.New("pathspec is empty; use . to match all paths")
	}
	defaults, err := readPathspecDefaults(env)
	switch {
	case err != nil:
		return magic{}, "", err
	case defaults.literal && !strings.HasPrefix(spec, exactPathMagic):
		return magic{literal: true}, spec, nil
	case strings.HasPrefix(spec, ":("):
		text, err = m.parseLongForm(strings.TrimPrefix(spec, ":("))
	case strings.HasPrefix(spec, ":"):
		text, err = m.parseShortForm(strings.TrimPrefix(spec, ":"))
	default:
		text = spec
	}
	if m.literal && m.glob {
		return magic{}, "", errors.New("literal and glob magic cannot be combined")
	}
	m.icase = m.icase || defaults.icase
	if !m.literal && !m.glob {
		m.literal = defaults.noGlob
		m.glob = defaults.glob
	}
	return m, text, err
}

// parseShortForm parses short-form magic, as in ":!/path", and returns the rest of text.
func (m *magic) parseShortForm(text string) (string, error) {
	const reservedCharacters = "\"#%&',-;<=>@_`~"
	rest := strings.TrimLeft(text, "/!^")
	if strings.IndexAny(rest, reservedCharacters) == 0 {
		return "", fmt.Errorf("git reserves %q for magic; write a second colon before it", rest[:1])
	}
	signature := text[:len(text)-len(rest)]
	m.top = strings.Contains(signature, "/")
	m.exclude = strings.ContainsAny(signature, "!^")
	return strings.TrimPrefix(rest, ":"), nil
}

// parseLongForm parses long-form magic after its opening parenthesis, and returns the rest of text.
func (m *magic) parseLongForm(text string) (string, error) {
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++ // an attribute's value may contain an escaped comma
		case ',', ')':
			if err := m.addWord(text[start:i]); err != nil {
				return "", err
			}
			start = i + 1
			if text[i] == ')' {
				return text[start:], nil
			}
		}
	}
	return "", errors.New(`missing ")" after the magic words`)
}

func (m *magic) addWord(word string) error {
	if attributes, ok := strings.CutPrefix(word, "attr:"); ok {
		if m.attributes != "" || strings.TrimSpace(attributes) == "" {
			return errors.New("attr: may appear only once, and requires at least one attribute")
		}
		m.attributes = attributes
		return nil
	}
	switch word {
	case "":
	case "top":
		m.top = true
	case "exclude":
		m.exclude = true
	case "icase":
		m.icase = true
	case "literal":
		m.literal = true
	case "glob":
		m.glob = true
	default:
		return errors.New("the magic words are top, exclude, icase, literal, glob and attr")
	}
	return nil
}

// pathspecDefaults is the magic that the environment applies to every spec, as set by git --icase-pathspecs.
type pathspecDefaults struct {
	literal bool // neither wildcards nor magic
	noGlob  bool // no wildcards, unless a spec has glob magic
	glob    bool
	icase   bool
}

func readPathspecDefaults(env environment) (defaults pathspecDefaults, err error) {
	variables := map[string]*bool{
		"GIT_LITERAL_PATHSPECS": &defaults.literal,
		"GIT_NOGLOB_PATHSPECS":  &defaults.noGlob,
		"GIT_GLOB_PATHSPECS":    &defaults.glob,
		"GIT_ICASE_PATHSPECS":   &defaults.icase,
	}
	for name, field := range variables {
		if *field, err = env.getBool(name, false); err != nil {
			return defaults, err
		}
	}
	if defaults.glob && defaults.noGlob {
		return defaults, errors.New("GIT_GLOB_PATHSPECS and GIT_NOGLOB_PATHSPECS cannot both be set")
	}
	if defaults.literal && (defaults.glob || defaults.icase) {
		const others = "GIT_GLOB_PATHSPECS or GIT_ICASE_PATHSPECS"
		return defaults, errors.New("GIT_LITERAL_PATHSPECS cannot be set with " + others)
	}
	return defaults, nil
}
