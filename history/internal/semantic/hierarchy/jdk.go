package hierarchy

import (
	"strings"
	"sync"
)

// ListJDKAncestors returns the simple name of an external Java type, then those of its known ancestors other than
// Object. An unknown Exception is assumed to be checked, and an unknown Error unchecked.
func ListJDKAncestors(name string) (names []string) {
	graph := Graph[string, string]{GetKey: func(typ string) string { return typ }, ListSupertypes: listJDKSupertypes}
	for _, a := range graph.ListAncestors(name) {
		names = append(names, a.Type)
	}
	return names
}

func listJDKSupertypes(name string) (supertypes []Ancestor[string]) {
	for _, supertype := range getJDKSupertypes()[name] {
		supertypes = append(supertypes, Ancestor[string]{Type: supertype})
	}
	for _, suffix := range []string{"Exception", "Error"} {
		if strings.HasSuffix(name, suffix) {
			supertypes = append(supertypes, Ancestor[string]{Type: suffix})
		}
	}
	return supertypes
}

// getJDKSupertypes maps the JDK types most common in signatures to their direct supertypes.
var getJDKSupertypes = sync.OnceValue(func() map[string][]string {
	supertypes := map[string][]string{}
	for supertype, subtypes := range map[string]string{
		"Throwable": "Exception Error",
		"RuntimeException": `ArithmeticException ArrayStoreException ClassCastException IllegalArgumentException
			IllegalStateException IndexOutOfBoundsException NegativeArraySizeException NullPointerException
			SecurityException UnsupportedOperationException ConcurrentModificationException NoSuchElementException
			MissingResourceException UncheckedIOException DateTimeException RejectedExecutionException
			CompletionException IllegalMonitorStateException BufferOverflowException BufferUnderflowException`,
		"IllegalArgumentException": `NumberFormatException IllegalCharsetNameException UnsupportedCharsetException
			InvalidPathException PatternSyntaxException IllegalFormatException`,
		"IllegalStateException":     "CancellationException",
		"IndexOutOfBoundsException": "ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException",
		"IOException": `EOFException FileNotFoundException InterruptedIOException UnsupportedEncodingException
			MalformedURLException SocketException UnknownHostException CharacterCodingException FileSystemException
			ObjectStreamException ZipException`,
		"FileSystemException": "NoSuchFileException AccessDeniedException FileAlreadyExistsException",
		"ReflectiveOperationException": `ClassNotFoundException IllegalAccessException InstantiationException
			InvocationTargetException NoSuchFieldException NoSuchMethodException`,
		"Number":        "Byte Short Integer Long Float Double BigInteger BigDecimal",
		"CharSequence":  "String StringBuilder StringBuffer",
		"Comparable":    "String Byte Short Integer Long Float Double Character Boolean",
		"Serializable":  "Number String Throwable",
		"Constable":     "String",
		"ConstantDesc":  "String",
		"AutoCloseable": "Closeable",
		"Closeable":     "InputStream OutputStream Reader Writer",
		"InputStream":   "FilterInputStream ByteArrayInputStream FileInputStream",
		"OutputStream":  "FilterOutputStream ByteArrayOutputStream FileOutputStream",
		"Reader":        "FilterReader BufferedReader InputStreamReader",
		"Writer":        "FilterWriter BufferedWriter OutputStreamWriter",
		"Iterable":      "Collection",
		"Collection":    "List Set Queue AbstractCollection",
		"List":          "AbstractList",
		"AbstractList":  "ArrayList",
		"Set":           "AbstractSet SortedSet HashSet",
		"Map":           "AbstractMap SortedMap HashMap",
	} {
		for subtype := range strings.FieldsSeq(subtypes) {
			supertypes[subtype] = append(supertypes[subtype], supertype)
		}
	}
	return supertypes
})
