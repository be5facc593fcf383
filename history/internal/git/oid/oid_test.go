package oid

import "testing"

func TestHashRoundTripPreservesFormat(t *testing.T) {
	for format, text := range map[Format]string{
		SHA1:   "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
		SHA256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
	} {
		hash, ok := Parse(text)
		if !ok || hash != format.Sum([]byte("tree 0\x00")) || hash.Format() != format {
			t.Errorf("%s is not the empty tree of its format", text)
		}
		if hash.String() != text || FromBytes(hash.Bytes()) != hash {
			t.Errorf("%s round-trips as %s", text, hash)
		}
		if _, ok := Parse(text[2:]); ok {
			t.Errorf("Parse accepted a substring of %s", text)
		}
	}
}
