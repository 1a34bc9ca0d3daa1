package driver

import (
	"bytes"
	"os"
	"strings"
)

const (
	// maxResponseFiles stops response files that name each other.
	maxResponseFiles = 1000
	// maxCommand is a command length in bytes that every system accepts.
	maxCommand = 120 << 10
)

// expand replaces each @file by the words in it. One that cannot be read stays,
// for clang to report. spent is set if a file, such as a pipe, cannot be read again.
func expand(cwd string, args []string) (words []string, spent bool) {
	w, budget := workspace{cwd: cwd}, maxResponseFiles
	var add func(args []string)
	add = func(args []string) {
		for _, arg := range args {
			if name, ok := strings.CutPrefix(arg, "@"); ok && budget > 0 {
				data, err := os.ReadFile(w.resolve(name))
				if err == nil && !bytes.Contains(data, []byte{0}) { // UTF-16 is left to clang
					budget--
					spent = spent || !regular(w.resolve(name))
					add(splitWords(strings.TrimPrefix(string(data), "\ufeff")))
					continue
				}
			}
			words = append(words, arg)
		}
	}
	add(args)
	if budget == 0 {
		return args, false
	}
	return words, spent
}

func regular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// splitWords splits text by the rules of a GNU response file.
func splitWords(text string) []string {
	var words []string
	for text != "" {
		var line []string
		line, text = splitLine(text)
		words = append(words, line...)
	}
	return words
}

// splitLine returns the words up to the first newline outside quotes. A
// backslash takes the next byte as it is, inside quotes too.
func splitLine(text string) (words []string, rest string) {
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			word, inWord = append(word, text[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && (c == ' ' || c == '\t' || c == '\r' || c == '\n'):
			if inWord {
				words = append(words, string(word))
			}
			if word, inWord = word[:0], false; c == '\n' {
				return words, text[i+1:]
			}
		default:
			word, inWord = append(word, c), true
		}
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, ""
}

// joinWords is the inverse of splitWords. A shell reads the result alike.
func joinWords(words []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`")
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = `"` + escape.Replace(word) + `"`
	}
	return strings.Join(quoted, " ")
}

func tooLong(argv []string) bool {
	size := 0
	for _, arg := range argv {
		size += len(arg) + 9 // with its terminator and its pointer
	}
	return size > maxCommand
}

// fit moves the arguments of a long command into a response file.
func (w *workspace) fit(argv []string) ([]string, error) {
	if !tooLong(argv) {
		return argv, nil
	}
	path, err := w.write("arguments", []byte(joinWords(argv[1:])))
	return []string{argv[0], "@" + path}, err
}
