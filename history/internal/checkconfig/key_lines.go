package checkconfig

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// keyLines maps each table and key, such as "ban.0" and "ban.0.paths", to its line.
type keyLines map[string]int

// indexKeyLines requires that text has been decoded without error.
func indexKeyLines(text []byte) keyLines {
	lines := keyLines{}
	counts := map[string]int{}
	table := ""
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		var parts []string
		line := 0
		for key := expression.Key(); key.Next(); {
			parts = append(parts, strings.ToLower(string(key.Node().Data)))
			line = parser.Shape(key.Node().Raw).Start.Line
		}
		name := strings.Join(parts, ".")
		switch expression.Kind {
		case unstable.ArrayTable:
			table = fmt.Sprintf("%s.%d", name, counts[name])
			counts[name]++
			lines[table] = line
		case unstable.Table:
			table = name
			lines[table] = line
		default:
			lines[strings.TrimPrefix(table+"."+name, ".")] = line
		}
	}
	return lines
}

func (l keyLines) findLine(key string) int {
	for l[key] == 0 {
		table, _, found := strings.CutLast(key, ".")
		if !found {
			return 1
		}
		key = table
	}
	return l[key]
}
