package release

import (
	"slices"
	"strings"
	"testing"
)

func TestVersionOrder(t *testing.T) {
	expected := strings.Fields(`
		v0.9 1.0.dev1 1.0.0-alpha 1.0.0-alpha.2 1.0.0-alpha.10 1.0b1 v1.0.0-rc1 v1.0 1.0.2 1.0.2a 1.9
		v1.10-rc2 v1.10-rc10 v1.10 2.0.0-M1 2.0.0 99999999999999999999.1 100000000000000000000.0
		base64-1.0-rc1 base64-1.0 curl-7_9_8 curl-7_10 curl-7_10_1 nightly r4.9 r4.12-beta-1 r4.12`)
	got := slices.Sorted(slices.Values(expected))
	slices.Reverse(got)
	Sort(got, func(name string) string { return name })
	if !slices.Equal(got, expected) {
		t.Errorf("\ngot      %v\nexpected %v", got, expected)
	}
}

func TestParseVersion(t *testing.T) {
	for name, expected := range map[string]string{
		"curl-8_1_0-rc2":      "curl|8.1|rc.2",
		"rel/commons-io-2.11": "rel/commons-io|2.11|",
		"tokio-v0.1.10":       "tokio|0.1.10|",
		"log4j-2.17.0":        "log4j|2.17|",
		"grep-pcre2-0.1.9":    "grep-pcre2|0.1.9|",
		"@cloud/s3@v3.1":      "@cloud/s3|3.1|",
		"v2-beta-1.2":         "|2|beta.1.2",
		"2023-03-01":          "|2023.03.01|",
		"nightly":             "nightly||",
	} {
		v := parseVersion(name)
		if got := v.prefix + "|" + strings.Join(v.numbers, ".") + "|" + strings.Join(v.suffix, "."); got != expected {
			t.Errorf("%s: got %s, expected %s", name, got, expected)
		}
	}
}

func TestIsFinal(t *testing.T) {
	for expected, names := range map[bool]string{
		true:  "v1 1.0 1.0.Final v2.0.4-stable 1.0.2a 2.6.7-1 1.0-p1 7.2.3+24 rel/io-2.7",
		false: "1.0-rc1 1.0rc 1.0b1 8.0-m01 1.0.dev1 1.0-SNAPSHOT rc-8_22_0-1 before-2.0 2.3.x nightly",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := (Tag{Name: name}).IsFinal(); got != expected {
				t.Errorf("%s: got %v", name, got)
			}
		}
	}
}
