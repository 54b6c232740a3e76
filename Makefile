.POSIX:
.SUFFIXES:

CC = cc
CFLAGS = -O3
LDFLAGS =
LDLIBS =
AR = ar
PREFIX = /usr/local
DESTDIR =

# A build with other flags or another compiler needs a folder of its own, such as build/asan.
BUILD = build

# AIX's name for 64-bit file offsets is _LARGE_FILES.
DEFINES = -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -D_LARGE_FILES
STD = -std=c11
COMPILE = $(CC) $(STD) $(DEFINES) -Ilib $(CPPFLAGS) $(CFLAGS)

# No file is listed here. lib/rules.sh writes the rules for the files that it finds, and a second
# make follows them.
RULES = sh lib/rules.sh $(BUILD)
WITH_RULES = -s -f Makefile -f $(BUILD)/rules.mk

all:
	@$(RULES)
	@$(MAKE) $(WITH_RULES) every-program

demo: all
	@sh tests/demo.sh $(BUILD)

install: all
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	for program in $(BUILD)/bin/mqlog-*; do \
		to="$(DESTDIR)$(PREFIX)/bin/$${program##*/}"; \
		rm -f "$$to" && cp $$program "$$to" && chmod 755 "$$to" || exit; \
	done
	for page in man/*.[157]; do \
		to="$(DESTDIR)$(PREFIX)/share/man/man$${page##*.}"; \
		mkdir -p "$$to" && cp $$page "$$to" && chmod 644 "$$to/$${page##*/}" || exit; \
	done

uninstall:
	for source in cmd/mqlog-*; do \
		name=$${source##*/}; rm -f "$(DESTDIR)$(PREFIX)/bin/$${name%.*}"; \
	done
	for page in man/*.[157]; do \
		rm -f "$(DESTDIR)$(PREFIX)/share/man/man$${page##*.}/$${page##*/}"; \
	done

clean:
	rm -rf $(BUILD)

# The tests' own programs: tools, the fuzz targets without a fuzzer, and programs that fail on cue.
test-programs: all
	@$(MAKE) $(WITH_RULES) every-test-program

check: test-programs
	@sh tests/run.sh $(BUILD) $(SUITES)

bench: test-programs
	@sh tests/bench.sh $(BUILD) $(PARTS)

# These two need more than a compiler; .ci/run lists the packages.
lint:
	@sh tests/lint.sh $(STD) $(DEFINES) -Ilib -Itests

FUZZ_SECONDS = 300
FUZZ_FLAGS = -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

fuzz:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' fuzzers
	@sh tests/fuzz.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(TARGETS)

fuzzers:
	@$(RULES)
	@$(MAKE) $(WITH_RULES) every-fuzzer

.PHONY: all bench check clean demo fuzz fuzzers install lint test-programs uninstall
