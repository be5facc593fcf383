package apidiff

import "strings"

// GetDeprecationMessage returns the item's deprecation message on one line, or "".
func (it *Item) GetDeprecationMessage() string {
	d := it.getDeclaration()
	if !d.Deprecated {
		return ""
	}
	if message := parseCommentMessage(d.file.getText(d.Details.DocComment)); message != "" {
		return message
	}
	for _, modifier := range d.Details.Modifiers {
		if message := parseAnnotationMessage(modifier); message != "" {
			return message
		}
	}
	if it.api.language.name == "python" {
		return parseDocstringMessage(d.getSource())
	}
	return ""
}

var (
	deprecationTagRegexp = compileLazily(`(?s)(?:Deprecated:|[@\\]deprecated\b)(.*)`)
	// inlineTagRegexp matches markup such as {@link #size()}, and captures its text.
	inlineTagRegexp = compileLazily(`\{@\w+\s+#?([^{}]*)\}|</?(?:p|code|em|b|i)>`)
	// stringArgumentRegexp matches a string literal with an optional argument name.
	stringArgumentRegexp = compileLazily(`(?s)(?:(\w+)\s*[=:]\s*)?(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')`)
)

// parseCommentMessage returns the paragraph after "Deprecated:" or "@deprecated".
func parseCommentMessage(comment string) string {
	match := deprecationTagRegexp().FindStringSubmatch(comment)
	if match == nil {
		return ""
	}
	var words []string
	for n, line := range strings.Split(match[1], "\n") {
		line = strings.TrimSuffix(strings.TrimSpace(line), "*/")
		line = strings.TrimSpace(strings.TrimLeft(line, "/*#!"))
		if n > 0 && (line == "" && len(words) > 0 || strings.HasPrefix(line, "@")) {
			break
		}
		words = append(words, strings.Fields(line)...)
	}
	return collapseSpaces(inlineTagRegexp().ReplaceAllString(strings.Join(words, " "), "$1"))
}

// parseAnnotationMessage returns the message in a modifier such as #[deprecated(since = "1", note = "use b")].
func parseAnnotationMessage(modifier string) string {
	name, _, _ := strings.Cut(strings.ToLower(modifier), `"`)
	if !strings.Contains(name, "deprecate") && !strings.Contains(name, "obsolete") {
		return ""
	}
	for _, match := range stringArgumentRegexp().FindAllStringSubmatch(modifier, -1) {
		if !matchesAny(match[1], "since", "version", "feature") {
			return collapseSpaces(strings.NewReplacer("\\\n", "", "\\\r\n", "", `\"`, `"`).Replace(match[2] + match[3]))
		}
	}
	return ""
}

// parseDocstringMessage returns the text indented under ".. deprecated:: 2.3".
func parseDocstringMessage(source string) string {
	before, after, isFound := strings.Cut(source, ".. deprecated::")
	if !isFound {
		return ""
	}
	indent := before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, `"""`)
	lines := strings.Split(after, "\n")
	words := strings.Fields(lines[0])
	words = words[min(1, len(words)):] // the version
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, indent+" ") {
			break
		}
		words = append(words, strings.Fields(line)...)
	}
	return strings.Join(words, " ")
}
