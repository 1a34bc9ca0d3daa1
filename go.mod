module fullrestrict

go 1.26.0

require (
	github.com/alecthomas/kong v1.17.0
	github.com/ianlancetaylor/demangle v0.0.0-20260724033716-83e58baca724
	golang.org/x/term v0.49.0
)

require golang.org/x/sys v0.51.0 // indirect
