package filetest

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var word = regexp.MustCompile(`[%@!#]?[-\w.$]+`)

// Mutate edits IR for a fuzzer, one edit for every five bytes: it moves, repeats or drops a line, or puts
// one word of the text in the place of another of its kind. Far more of these parse than do random bytes.
func Mutate(text string, edits []byte) string {
	for edit := range slices.Chunk(edits[:min(len(edits)/5, 8)*5], 5) {
		a, b := int(edit[1])<<8|int(edit[2]), int(edit[3])<<8|int(edit[4])
		if words := word.FindAllStringIndex(text, -1); edit[0]%8 > 2 && len(words) > 0 {
			old := words[a%len(words)]
			if kind := text[old[0]]; edit[0]%8 > 3 && strings.IndexByte("%@!i", kind) >= 0 {
				words = slices.DeleteFunc(slices.Clone(words), func(w []int) bool { return text[w[0]] != kind })
				b = slices.IndexFunc(words, func(w []int) bool { return w[0] == old[0] }) + len(words)*16 + b%32 - 16 // one nearby
			}
			with := words[b%len(words)]
			text = text[:old[0]] + text[with[0]:with[1]] + text[old[1]:]
			continue
		}
		lines := strings.Split(text, "\n")
		from := a % len(lines)
		line := lines[from]
		if edit[0]%8 != 0 {
			lines = slices.Delete(lines, from, from+1)
		}
		if edit[0]%8 != 1 {
			lines = slices.Insert(lines, min(max(from+b%16-8, 0), len(lines)), line)
		}
		text = strings.Join(lines, "\n")
	}
	return text
}

// Seeds splits the files that match some patterns into small modules for a fuzzer: one for
// each definition, with the functions that it names and with all that is no definition.
func Seeds(t testing.TB, patterns ...string) (seeds []string) {
	for _, pattern := range patterns {
		inputs := Inputs(t, pattern)
		for _, path := range slices.Sorted(maps.Keys(inputs)) {
			paragraphs := strings.Split(WithoutComments(inputs[path]), "\n\n")
			var parts []string // a function may hold empty lines
			for _, p := range paragraphs {
				if last := len(parts) - 1; last >= 0 && strings.HasPrefix(parts[last], "define") && !strings.Contains(parts[last], "\n}") {
					parts[last] += "\n" + p
				} else {
					parts = append(parts, p)
				}
			}
			for _, own := range parts {
				unrelated := func(other string) bool {
					name, _, _ := strings.Cut(other[strings.IndexByte(other, '@')+1:], "(")
					return strings.HasPrefix(other, "define") && !strings.Contains(own, "@"+name+"(")
				}
				if strings.HasPrefix(own, "define") {
					seeds = append(seeds, strings.Join(slices.DeleteFunc(slices.Clone(parts), unrelated), "\n"))
				}
			}
		}
	}
	return seeds
}
