PREFIX ?= /usr/local
BIN ?= bin
VERSION := $(shell sed -n 's/^const version = "\(.*\)"/\1/p' cmd/fullrestrict/version.go)
# Not every system offers all four clangs.
CLANGS = FULLRESTRICT_TEST_CLANGS="$${FULLRESTRICT_TEST_CLANGS:-$$(scripts/setup clangs)}"
export CGO_ENABLED = 0

.PHONY: build demo test lint bench fuzz roundtrip install uninstall dist clean

build:
	go build -trimpath -buildvcs=false -ldflags='-s -w' -o "$(BIN)/fullrestrict" ./cmd/fullrestrict
	ln -sf fullrestrict "$(BIN)/fullrestrict-cc"
	ln -sf fullrestrict "$(BIN)/fullrestrict-c++"

# A failure of ours must fail these, not fall back to plain clang.
demo test bench fuzz: export FULLRESTRICT_STRICT = 1

demo: build setup-demo
	@go run ./internal/cmd/demo -fullrestrict "$(BIN)/fullrestrict"

test: setup-test
	$(CLANGS) go test -count=1 -timeout 30m ./...

lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "not formatted: $$unformatted"; exit 1; }
	go vet ./...
	go tool staticcheck ./...

# For example: make bench ARGS="-gcc gcc-16 -each kernels"
bench: build setup-bench
	$(CLANGS) go run ./internal/cmd/bench -fullrestrict "$(BIN)/fullrestrict" $(ARGS)

# For example: make fuzz ARGS="-time 1h csmith"
fuzz: build setup-fuzz
	$(CLANGS) go run ./internal/cmd/fuzz -fullrestrict "$(BIN)/fullrestrict" $(ARGS)

# The IR of the real programs and of rustc, through fullrestrict opt.
roundtrip: setup-bench
	go test -timeout 2h -v ./internal/opt -run OfPrograms -programs

setup-%:
	@scripts/setup $*

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share/doc/fullrestrict"
	install -m 755 "$(BIN)/fullrestrict" "$(DESTDIR)$(PREFIX)/bin/"
	ln -sf fullrestrict "$(DESTDIR)$(PREFIX)/bin/fullrestrict-cc"
	ln -sf fullrestrict "$(DESTDIR)$(PREFIX)/bin/fullrestrict-c++"
	cp -R LICENSE *.md docs "$(DESTDIR)$(PREFIX)/share/doc/fullrestrict/"

uninstall:
	cd "$(DESTDIR)$(PREFIX)" && rm -rf bin/fullrestrict bin/fullrestrict-cc bin/fullrestrict-c++ share/doc/fullrestrict

dist:
	@scripts/dist $(VERSION) $(PLATFORMS)

clean:
	rm -rf bin build dist
