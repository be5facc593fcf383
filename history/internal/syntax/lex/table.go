package lex

// languages is the table of languages, one per row. Most rows specify only file names, comments and quotes. See
// Language for the other fields, and region.go for how to write a rule.
var languages = []*Language{
	// These have a grammar in package outline too.
	{Name: "c", extensions: "c", Syntax: cSyntax, keywords: cKeywords, rules: newCRules},
	{
		Name: "cpp", extensions: "h cc cpp cxx c++ hh hpp hxx h++ inc inl ipp tcc tpp def ino cppm ixx",
		Syntax: cSyntax, keywords: cppKeywords, rules: newCRules,
	},
	{
		Name: "go", extensions: "go",
		Syntax: compositeLiterals | declarationGroups | charLiterals, keywords: goKeywords,
		rules: wrapRules(slashComment, starComment, doubleQuoted, singleQuoted, newRawString("`", "`")),
	},
	{
		Name: "python", extensions: "py pyi pyw", files: "sconstruct sconscript", interpreters: "python pypy",
		Syntax: pythonSyntax, keywords: pythonKeywords, rules: newPythonRules,
	},
	{
		Name: "java", extensions: "java",
		Syntax: Semicolons | charLiterals | textBlocks | arrows, keywords: javaKeywords,
		rules: wrapRules(slashComment, starComment, newMultilineString(`"""`), doubleQuoted, singleQuoted),
	},
	{Name: "rust", extensions: "rs", Syntax: Semicolons | tuples | rustfmtStyle, keywords: rustKeywords,
		rules: newRustRules},
	{
		Name: "javascript", extensions: "js jsx mjs cjs", interpreters: "node nodejs",
		Syntax: javascriptSyntax, dollarIsLetter: true, keywords: javascriptKeywords, rules: newJSXRules,
	},
	{
		Name: "typescript", extensions: "ts mts cts", interpreters: "deno ts-node",
		Syntax: javascriptSyntax, dollarIsLetter: true, keywords: typescriptKeywords, rules: newTypeScriptRules,
	},
	{
		Name: "typescript", Dialect: "tsx", extensions: "tsx",
		Syntax: javascriptSyntax, dollarIsLetter: true, keywords: typescriptKeywords, rules: newJSXRules,
	},
	{
		Name: "csharp", extensions: "cs csx",
		Syntax: Semicolons | Directives | textBlocks | arrows, keywords: csharpKeywords, rules: newCSharpRules,
	},
	{
		Name: "ruby", extensions: "rb rake gemspec ru", files: "rakefile gemfile vagrantfile podfile",
		interpreters: "ruby", Syntax: methodSuffixes | rawSingleQuotes | adjacentConcat,
		keywords: rubyKeywords, rules: newRubyRules,
	},
	{
		Name: "php", extensions: "php phtml php5", interpreters: "php",
		Syntax: Semicolons | rawSingleQuotes | noPlusConcat, keywords: phpKeywords, initialRegion: newPHPPage,
		rules: newPHPRules,
	},
	{Name: "kotlin", extensions: "kt kts", keywords: kotlinKeywords, rules: newKotlinRules},
	{
		Name: "bash", extensions: "sh bash ksh zsh bats", files: ".bashrc .bash_profile .profile .zshrc pkgbuild",
		interpreters: "sh bash dash ash ksh zsh", Syntax: noPlusConcat, keywords: bashKeywords, rules: newShellRules,
	},

	// Like C.
	{Name: "objc", extensions: "m mm", Syntax: cSyntax, rules: newCRules},
	{Name: "cuda", extensions: "cu cuh hip", Syntax: cSyntax, rules: newCRules},
	{Name: "opencl", extensions: "cl", Syntax: cSyntax, rules: newCRules},
	{Name: "glsl", extensions: "glsl vert frag geom comp tesc tese", Syntax: cSyntax, rules: newCRules},
	{Name: "hlsl", extensions: "hlsl hlsli metal", Syntax: cSyntax, rules: newCRules},
	{Name: "yacc", extensions: "y yy ypp", Syntax: cSyntax, rules: newCRules},
	{Name: "devicetree", extensions: "dts dtsi", Syntax: Semicolons, rules: newCRules},

	// For compilers and hardware.
	{Name: "tablegen", extensions: "td", Syntax: Semicolons,
		rules: wrapRules(slashComment, nestedStarComment, doubleQuoted)},
	{Name: "assembly", extensions: "s asm nasm", Syntax: Lines, rules: newAssemblyRules},
	{
		Name: "llvm", extensions: "ll",
		Syntax: Lines,
		rules:  wrapRules(newLineComment(";"), newRawString(`"`, `"`).withLineEnd().withPrefixes("c", "")),
	},
	{Name: "mlir", extensions: "mlir", rules: wrapRules(slashComment, doubleQuoted)},
	{Name: "verilog", extensions: "v sv svh", Syntax: Semicolons,
		rules: wrapRules(slashComment, starComment, doubleQuoted)},

	// Other programming languages.
	{Name: "cython", extensions: "pyx pxd pxi", Syntax: pythonSyntax, keywords: pythonKeywords, rules: newPythonRules},
	{Name: "swift", extensions: "swift", Syntax: textBlocks, rules: newSwiftRules},
	{Name: "scala", extensions: "scala sc sbt", rules: newScalaRules},
	{Name: "groovy", extensions: "groovy gradle", files: "jenkinsfile", interpreters: "groovy", rules: newGroovyRules},
	{Name: "dart", extensions: "dart", Syntax: Semicolons, rules: newDartRules},
	{
		Name: "zig", extensions: "zig zon",
		Syntax: Semicolons,
		rules:  wrapRules(slashComment, newRawString(`\\`, "").withLineEnd(), doubleQuoted, character),
	},
	{Name: "lua", extensions: "lua rockspec", interpreters: "lua luajit", rules: newLuaRules},
	{Name: "perl", extensions: "pl pm perl", interpreters: "perl", Syntax: Semicolons | rawSingleQuotes,
		rules: newPerlRules},
	{Name: "tcl", extensions: "tcl tk exp", interpreters: "tclsh wish expect", rules: newTclRules},
	{Name: "r", extensions: "r", interpreters: "rscript",
		rules: wrapRules(hashComment, newMultilineString(`"`), newMultilineString("'"))},
	{Name: "julia", extensions: "jl", interpreters: "julia", rules: newJuliaRules},
	{Name: "elixir", extensions: "ex exs", interpreters: "elixir", Syntax: methodSuffixes, rules: newElixirRules},
	{
		Name: "erlang", extensions: "erl hrl", interpreters: "escript",
		rules: wrapRules(newAtom("$", String).withReader(readNextByte), newLineComment("%"), newMultilineString(`"`)),
	},
	{Name: "haskell", extensions: "hs hsc", interpreters: "runhaskell", rules: newHaskellRules},
	{
		Name: "ocaml", extensions: "ml mli", interpreters: "ocaml",
		rules: wrapRules(newNestedComment("(*", "*)"), newMultilineString(`"`), character.withGuard(isAtWordStart)),
	},
	{Name: "lisp", extensions: "lisp el scm clj cljs rkt", rules: newLispRules},
	{
		Name: "fortran", extensions: "f90 f95 f03 f08",
		rules: wrapRules(newLineComment("!"), newRawString(`"`, `"`).withLineEnd(),
			newRawString("'", "'").withLineEnd()),
	},
	{Name: "powershell", extensions: "ps1 psm1 psd1", interpreters: "pwsh", rules: newPowerShellRules},
	{
		Name: "awk", extensions: "awk", interpreters: "awk gawk",
		rules: wrapRules(hashComment, doubleQuoted, newString("/").withGuard(expectsValue)),
	},

	// Schemas.
	{Name: "sql", extensions: "sql", Syntax: Semicolons,
		rules: wrapRules(dashComment, starComment, newRawString("'", "'").withDoubling())},
	{Name: "protobuf", extensions: "proto", Syntax: Semicolons,
		rules: wrapRules(slashComment, starComment, doubleQuoted, singleQuoted)},
	{Name: "thrift", extensions: "thrift",
		rules: wrapRules(slashComment, starComment, hashComment, doubleQuoted, singleQuoted)},
	{Name: "graphql", extensions: "graphql gql", rules: wrapRules(hashComment, tripleQuote, doubleQuoted)},

	// Builds.
	{
		Name: "terraform", extensions: "tf tfvars hcl",
		rules: wrapRules(hashComment, slashComment, starComment, doubleQuoted.withInner(dollarBrace)),
	},
	{
		Name: "nix", extensions: "nix", Syntax: Semicolons,
		rules: wrapRules(hashComment, starComment, newRawString("''", "''").withInner(dollarBrace),
			newMultilineString(`"`).withInner(dollarBrace)),
	},
	{Name: "cmake", extensions: "cmake", files: "cmakelists.txt", rules: newCMakeRules},
	{
		Name: "make", extensions: "mk mak make am", stems: "makefile",
		files:        "makefile makefile.inc gnumakefile kbuild",
		interpreters: "make", Syntax: Lines, rules: newMakeRules,
	},
	{
		Name: "autoconf", extensions: "ac m4",
		Syntax: Lines,
		rules:  wrapRules(hashComment.withGuard(isBetweenSpaces), newLineComment("dnl ").withGuard(isAtWordStart)),
	},
	{
		Name: "meson", files: "meson.build meson.options meson_options.txt",
		Syntax: Indented, rules: wrapRules(hashComment, newRawString("'''", "'''"), singleQuoted),
	},
	{Name: "kconfig", stems: "kconfig", Syntax: Lines,
		rules: wrapRules(hashComment, doubleQuoted.withGuard(isClosedOnLine))},
	{
		Name: "starlark", extensions: "bzl bazel star", files: "buck tiltfile", exactFiles: "BUILD WORKSPACE",
		Syntax: pythonSyntax, rules: newPythonRules,
	},
	{
		Name: "dockerfile", extensions: "dockerfile", stems: "dockerfile containerfile",
		Syntax: Lines, rules: wrapRules(hashComment.withGuard(isFirstOnLine),
			doubleQuoted.withInner(dollarBrace.withLineEnd(), dollarName)),
	},

	// Data and markup.
	{Name: "yaml", extensions: "yaml yml", Syntax: Lines, rules: newYAMLRules},
	{
		Name: "toml", extensions: "toml", files: "cargo.lock",
		Syntax: Lines, rules: wrapRules(hashComment, newMultilineString(`"""`), newRawString("'''", "'''"),
			doubleQuoted, newRawString("'", "'").withLineEnd()),
	},
	{
		Name: "ini", extensions: "ini properties", files: ".editorconfig .gitconfig",
		Syntax: Lines,
		rules:  wrapRules(hashComment.withGuard(isFirstOnLine), newLineComment(";").withGuard(isFirstOnLine)),
	},
	{Name: "json", extensions: "json jsonc json5", Syntax: Lines,
		rules: wrapRules(slashComment, starComment, doubleQuoted)},
	{
		Name: "conf", extensions: "conf cfg cnf env service socket timer desktop",
		files:  ".gitignore .gitattributes .gitmodules .dockerignore .npmrc .htaccess codeowners",
		Syntax: Lines,
		rules:  wrapRules(hashComment.withGuard(followsSpace), newLineComment(";").withGuard(isFirstOnLine)),
	},
	{Name: "xml", extensions: "xml xsd xsl xslt svg plist csproj vcxproj", Syntax: Lines, rules: newMarkupRules},
	{Name: "css", extensions: "css", Syntax: Semicolons, rules: wrapRules(starComment, doubleQuoted, singleQuoted)},
	{
		Name: "scss", extensions: "scss less",
		Syntax: Semicolons,
		rules:  wrapRules(slashComment.withGuard(rejectPreviousByte(":(")), starComment, doubleQuoted, singleQuoted),
	},

	// Pages. Notebooks have no row: see notebook.go.
	{
		Name: "html", extensions: "html htm xhtml",
		Syntax: Lines, hasScripts: true, initialRegion: newHTMLPage, rules: newExpressionRules,
	},
	{Name: "vue", extensions: "vue", Syntax: Lines, hasScripts: true, initialRegion: newVuePage, rules: wrapRules()},
	{
		Name: "svelte", extensions: "svelte",
		Syntax: Lines, hasScripts: true, initialRegion: newSveltePage, rules: newTypeScriptRules,
	},
	{Name: "blade", Syntax: Lines, initialRegion: newBladePage, rules: newPHPRules},
	{
		Name: "jinja", extensions: "jinja jinja2 j2 twig njk liquid",
		Syntax: Lines, isTemplate: true, initialRegion: newHTMLPage, rules: newExpressionRules,
	},
	{
		Name: "handlebars", extensions: "hbs handlebars mustache",
		Syntax: Lines, isTemplate: true, initialRegion: newHTMLPage, rules: newExpressionRules,
	},
	{
		Name: "erb", extensions: "erb rhtml",
		Syntax: Lines | methodSuffixes, isTemplate: true, initialRegion: newERBPage, rules: wrapRules(),
	},
	{Name: "ejs", extensions: "ejs", Syntax: Lines, isTemplate: true, initialRegion: newEJSPage, rules: wrapRules()},
	{Name: "jsp", extensions: "jsp jspf", Syntax: Lines, initialRegion: newJSPPage, rules: newExpressionRules},

	// Prose.
	{Name: "markdown", extensions: "md markdown mdx mkd", Syntax: Lines, prose: true},
	{Name: "rst", extensions: "rst rest", Syntax: Lines, prose: true},
	{Name: "asciidoc", extensions: "adoc asciidoc", Syntax: Lines, prose: true},
	{Name: "man", extensions: "1 2 3 4 5 6 7 8 9 3pm man mdoc roff", Syntax: Lines, prose: true},
	{
		Name: "text", extensions: "txt pod rdoc texi texinfo",
		exactFiles: "AUTHORS CHANGES CONTRIBUTORS COPYING INSTALL LICENCE LICENSE NEWS NOTICE THANKS TODO",
		stems:      "readme changelog", Syntax: Lines, prose: true,
	},
}

// plainText is the language of every other file. All its words are code.
var plainText = &Language{Name: "plain", Syntax: Lines, rules: wrapRules()}

const (
	cSyntax          = Semicolons | Directives | adjacentConcat
	pythonSyntax     = Indented | adjacentConcat | tuples
	javascriptSyntax = bracelessBodies | arrows | prettierStyle
)
