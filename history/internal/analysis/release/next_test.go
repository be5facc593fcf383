package release

import "testing"

func TestIncrementVersion(t *testing.T) {
	for _, test := range []struct {
		tag            string
		hasCaretRanges bool
		expected       [3]string // by Level
	}{
		{"v1.3.2", false, [3]string{"v2.0.0", "v1.4.0", "v1.3.3"}},
		{"1.9.9", true, [3]string{"2.0.0", "1.10.0", "1.9.10"}},
		{"v0.3.1", false, [3]string{"v0.4.0", "v0.4.0", "v0.3.2"}},
		{"tokio-util-0.7.17", true, [3]string{"tokio-util-0.8.0", "tokio-util-0.7.18", "tokio-util-0.7.18"}},
		{"@scope/base64@0.0.3", true, [3]string{"@scope/base64@0.1.0", "@scope/base64@0.0.4", "@scope/base64@0.0.4"}},
		{"tools/v1.2.0", false, [3]string{"tools/v2.0.0", "tools/v1.3.0", "tools/v1.2.1"}},
		{"curl-8_1_2", false, [3]string{"curl-9_0_0", "curl-8_2_0", "curl-8_1_3"}},
		{"v1", false, [3]string{"v2", "v1.1", "v1.0.1"}},
		{"1.05", false, [3]string{"2.0", "1.06", "1.05.1"}},
		{"4.1.2.Final", false, [3]string{"5.0.0.Final", "4.2.0.Final", "4.1.3.Final"}},
		{"v1.0.0+build5", false, [3]string{"v2.0.0", "v1.1.0", "v1.0.1"}},
		{"v2.0.0-rc1", false, [3]string{"v2.0.0", "v2.0.0", "v2.0.0"}},
		{"v1.2.0-beta.1", false, [3]string{"v2.0.0", "v1.2.0", "v1.2.0"}},
		{"nightly", false, [3]string{}},
		{"2024.3.1", false, [3]string{}},
		{"deploy-42", false, [3]string{}},
		{"2.3.x", false, [3]string{}},
	} {
		for level, expected := range test.expected {
			if actual := IncrementVersion(test.tag, Level(level), test.hasCaretRanges); actual != expected {
				t.Errorf("%s at level %d: got %q, expected %q", test.tag, level, actual, expected)
			}
		}
	}
}
