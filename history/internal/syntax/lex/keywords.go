package lex

import "strings"

// IsKeyword reports whether word is a common keyword of the language, which the web UI highlights and does not link.
// The index and queries treat keywords like any other word.
func (l *Language) IsKeyword(word string) bool {
	l.keywordsOnce.Do(func() {
		l.keywordSet = map[string]bool{}
		for keyword := range strings.FieldsSeq(l.keywords) {
			l.keywordSet[keyword] = true
		}
	})
	return l.keywordSet[word]
}

// Keywords that several languages share. Each list ends in a space, so that another can follow it.
const (
	controlKeywords = "if else for while do break continue return "
	switchKeywords  = controlKeywords + "switch case default "
	objectKeywords  = "class new this try catch throw public private protected static true false "
)

// The keywords of the table's rows.
const (
	cKeywords = switchKeywords + "goto sizeof struct union enum typedef static extern inline const volatile " +
		"void char short int long float double signed unsigned bool true false " +
		"define undef include ifdef ifndef elif endif pragma "
	cppKeywords = cKeywords + objectKeywords + "namespace using template typename virtual override final explicit " +
		"friend operator delete auto constexpr noexcept nullptr"
	goKeywords = switchKeywords + "package import func type struct interface map chan var const go defer select " +
		"range goto fallthrough nil true false"
	pythonKeywords = controlKeywords + "elif def class import from as with try except finally raise pass lambda " +
		"yield in is not and or global nonlocal assert del async await None True False"
	javaKeywords = switchKeywords + objectKeywords + "package import interface enum extends implements abstract " +
		"final finally throws instanceof super synchronized volatile " +
		"void boolean byte char short int long float double null"
	rustKeywords = controlKeywords + "fn let mut const static struct enum trait impl mod use pub crate self Self " +
		"super match loop in as ref move where type dyn unsafe async await true false"
	javascriptKeywords = switchKeywords + objectKeywords + "function var let const of in instanceof typeof delete " +
		"void null undefined async await yield import export from extends super finally "
	typescriptKeywords = javascriptKeywords + "interface type enum namespace declare implements readonly abstract " +
		"as keyof"
	csharpKeywords = switchKeywords + objectKeywords + "using namespace interface struct enum internal readonly " +
		"const sealed abstract virtual override async await foreach in is as out ref var " +
		"void bool int long string finally null base"
	rubyKeywords = controlKeywords + "elsif unless until case when then begin rescue ensure end def class module " +
		"yield self super nil true false and or not in"
	phpKeywords = switchKeywords + objectKeywords + "function fn use namespace interface trait extends implements " +
		"abstract final const foreach as elseif echo null finally"
	kotlinKeywords = controlKeywords + "fun val var class object interface when is in as try catch finally throw " +
		"package import private internal override this null true false"
	bashKeywords = controlKeywords + "then elif fi until done case esac in function local export"
)
