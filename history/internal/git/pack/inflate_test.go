package pack

import (
	"bytes"
	"compress/zlib"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	faster "github.com/klauspost/compress/zlib"
)

func deflate(t testing.TB, data []byte, level int) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := zlib.NewWriterLevel(&out, level)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = w.Write(data)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// generateMixedData returns runs, repeats at all distances, and bytes rare enough to get long codes.
func generateMixedData(rng *rand.Rand, size int) []byte {
	var data []byte
	for len(data) < size {
		switch rng.IntN(8) {
		case 0:
			data = append(data, bytes.Repeat([]byte("abc")[:1+rng.IntN(3)], rng.IntN(200))...)
		case 1, 2, 3:
			from := rng.IntN(len(data) + 1)
			data = append(data, data[from:min(len(data), from+rng.IntN(300))]...)
		default:
			for range rng.IntN(40) {
				data = append(data, byte(rng.ExpFloat64()*12))
			}
		}
	}
	return data[:size]
}

func TestInflateDecodesZlibOutput(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 400 {
		expected := generateMixedData(rng, rng.IntN(1<<(n%19)))
		stream := deflate(t, expected, n%12-2)
		got := make([]byte, len(expected))
		used, err := inflate(got, append(stream, "what follows"[:n%13]...))
		if err != nil || used != len(stream) || !bytes.Equal(got, expected) {
			t.Fatalf("case %d, %d bytes: used %d of %d, error %v", n, len(expected), used, len(stream), err)
		}
		if _, err := inflate(make([]byte, len(expected)+1), stream); err == nil {
			t.Fatalf("case %d: an oversized output buffer was accepted", n)
		}
		if _, err := inflate(got, stream[:len(stream)-1-rng.IntN(len(stream)-1)]); err == nil {
			t.Fatalf("case %d: a truncated stream was accepted", n)
		}
	}
}

func FuzzInflate(f *testing.F) {
	rng := rand.New(rand.NewPCG(3, 4))
	for level := -2; level <= 9; level++ {
		f.Add(deflate(f, generateMixedData(rng, 700), level), uint16(700))
	}
	f.Fuzz(func(t *testing.T, stream []byte, size uint16) {
		var expected []byte
		reader, expectedErr := zlib.NewReader(bytes.NewReader(stream))
		if expectedErr == nil {
			expected, expectedErr = io.ReadAll(reader)
		}
		_, _ = inflate(make([]byte, size), stream)
		const presetDictionary = 0x20 // which git never uses
		if expectedErr == nil && stream[1]&presetDictionary == 0 {
			got := make([]byte, len(expected))
			if _, err := inflate(got, stream); err != nil || !bytes.Equal(got, expected) {
				t.Fatalf("zlib reads %d bytes, but inflate returns different data or the error %v", len(expected), err)
			}
		}
	})
}

func BenchmarkInflate(b *testing.B) {
	var source []byte
	for _, name := range []string{"store.go", "delta.go", "packfile.go", "resolve.go", "inflate.go"} {
		text, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		source = append(source, text...)
	}
	for name, data := range map[string][]byte{"small": source[:400], "large": source} {
		stream, out := deflate(b, data, zlib.DefaultCompression), make([]byte, len(data))
		b.Run(name+"/ours", func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				_, _ = inflate(out, stream)
			}
		})
		b.Run(name+"/klauspost", func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			input := bytes.NewReader(stream)
			reader, _ := faster.NewReader(input)
			for b.Loop() {
				input.Reset(stream)
				_ = reader.(faster.Resetter).Reset(input, nil)
				_, _ = io.ReadFull(reader, out)
			}
		})
	}
}
