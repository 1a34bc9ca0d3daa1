package scan

import "strings"

// A token is a punctuation byte, one of the constants below, or the index of an
// identifier or number.
type token int32

const (
	literal token = 256 + iota // a string or character
	paste                      // ##
	scope                      // ::

	firstWord
)

// The keywords that are told apart, in the order of keywords.
const (
	kwRestrict = firstWord + iota
	kwStatic
	kwInline
	kwExtern
	kwTypedef
	kwUsing
	kwNamespace
	kwTemplate
	kwRecord
	kwAttribute // and the other words that take parentheses
	kwBranch
	kwElse
	kwLoop
	kwGoto
	kwEmitted // its declaration is emitted or called without being named
	kwQualifier
	kwOther

	firstName
)

// keywords gives the spellings of each keyword token.
var keywords = [...]string{
	"restrict __restrict __restrict__ __restrict_arr _Restrict_ _Restrict_arr_",
	"static",
	"inline __inline __inline__ __forceinline constexpr",
	"extern",
	"typedef",
	"using",
	"namespace",
	"template",
	"struct union class enum",
	"__attribute__ __attribute __declspec asm __asm __asm__ alignas _Alignas _Atomic typeof __typeof __typeof__ " +
		"typeof_unqual decltype __decltype noexcept throw sizeof _Pragma catch return requires",
	"if switch",
	"else",
	"for while do",
	"goto",
	"operator virtual constructor __constructor__ destructor __destructor__ __used__ retain __retain__",
	"const __const volatile __volatile__ _Nonnull _Nullable",
	"void char short int long float double signed unsigned _Bool bool _Complex auto register final override " +
		"typename public private protected _Thread_local __thread thread_local __extension__",
}

func (t token) isWord() bool { return t >= firstWord }
func (t token) isName() bool { return t >= firstName }
func (t token) opens() bool  { return t == '(' || t == '[' || t == '{' }
func (t token) closes() bool { return t == ')' || t == ']' || t == '}' }

// governs reports whether t is a keyword whose parentheses hold no parameters.
func (t token) governs() bool { return t == kwAttribute || t == kwBranch || t == kwLoop }

// words numbers identifiers.
type words struct {
	index     map[string]token
	spellings []string // of names, by token
}

func newWords() words {
	w := words{index: make(map[string]token, 1024), spellings: make([]string, firstName, 2048)}
	for i, spellings := range keywords {
		for spelling := range strings.FieldsSeq(spellings) {
			w.index[spelling] = firstWord + token(i)
		}
	}
	return w
}

func (w *words) intern(spelling string) token {
	t, ok := w.index[spelling]
	if !ok {
		t, spelling = token(len(w.spellings)), strings.Clone(spelling)
		w.index[spelling] = t
		w.spellings = append(w.spellings, spelling)
	}
	return t
}

// tokens is a run of tokens that can be indexed past its ends.
type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return 0
	}
	return ts[i]
}

// closer returns the index of the bracket that closes the one at i, or the last index.
func (ts tokens) closer(i int) int {
	for depth := 0; i < len(ts); i++ {
		if ts[i].opens() {
			depth++
		} else if ts[i].closes() {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(ts) - 1
}

// A set holds tokens, by index.
type set []bool

func (s set) meets(ts tokens) bool {
	for _, t := range ts {
		if s[t] {
			return true
		}
	}
	return false
}
