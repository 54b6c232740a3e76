.POSIX:
.SUFFIXES:

CC = cc
CFLAGS = -O2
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

# The library's layers. Each uses only those before it, and each source has a header.
BASE = lib/base/buf.c lib/base/hash.c lib/base/hex.c lib/base/io.c lib/base/kernels.c \
	lib/base/lsn.c lib/base/map.c lib/base/memory.c lib/base/moment.c lib/base/notice.c \
	lib/base/outfile.c lib/base/sink.c lib/base/source.c lib/base/span.c lib/base/spool.c \
	lib/base/system.c lib/base/unicode.c
STREAM = lib/stream/attrs.c lib/stream/backlog.c lib/stream/census.c lib/stream/escape.c \
	lib/stream/queue_set.c lib/stream/row.c lib/stream/table.c
MQ = lib/mq/advice.c lib/mq/chain.c lib/mq/codepage.c lib/mq/constants.c lib/mq/content.c \
	lib/mq/descriptor.c lib/mq/layout.c lib/mq/loaded.c lib/mq/pcf.c lib/mq/pcf_text.c \
	lib/mq/properties.c lib/mq/stored.c
INPUT = lib/input/dump.c lib/input/fields.c lib/input/hexdump.c lib/input/intake.c \
	lib/input/kind.c lib/input/listing.c lib/input/queuefile.c lib/input/reader.c \
	lib/input/record.c lib/input/shapes.c lib/input/unload.c
DECODE = lib/decode/decoder.c lib/decode/message.c lib/decode/pieces.c
TXN = lib/txn/clock.c lib/txn/outbox.c lib/txn/slots.c lib/txn/tracker.c lib/txn/transactions.c \
	lib/txn/units.c
EXTRACT = lib/extract/payloads.c lib/extract/replay.c lib/extract/rfh2.c lib/extract/script.c \
	lib/extract/summary.c lib/extract/unload_writer.c
WHERE = lib/where/explain.c lib/where/ledger.c lib/where/listing.c lib/where/period.c \
	lib/where/query.c lib/where/search.c lib/where/story.c
DEPTH = lib/depth/chart.c lib/depth/model.c lib/depth/series.c lib/depth/svg.c
DLQ = lib/dlq/dryrun.c lib/dlq/entries.c lib/dlq/handler.c lib/dlq/letters.c lib/dlq/pattern.c \
	lib/dlq/rules.c lib/dlq/tally.c
ROUTE = lib/route/activity.c lib/route/draft.c lib/route/dspmqrte.c lib/route/graph.c \
	lib/route/hops.c lib/route/items.c lib/route/junction.c lib/route/links.c lib/route/listing.c \
	lib/route/messages.c lib/route/order.c lib/route/routes.c lib/route/run.c lib/route/sniff.c
RECOVERY = lib/recovery/backup.c lib/recovery/calendar.c lib/recovery/cfstatus.c \
	lib/recovery/coverage.c lib/recovery/csq.c lib/recovery/errorlog.c lib/recovery/evidence.c \
	lib/recovery/extent.c lib/recovery/finding.c lib/recovery/group.c lib/recovery/history.c \
	lib/recovery/inventory.c lib/recovery/joblog.c lib/recovery/keywords.c lib/recovery/linear.c \
	lib/recovery/logmap.c lib/recovery/mqsc.c lib/recovery/outage.c lib/recovery/prefix.c \
	lib/recovery/qmgr.c lib/recovery/structures.c
CLI = lib/cli/cli.c lib/cli/diagnostics.c lib/cli/progress.c lib/cli/rows.c

SOURCES = $(BASE) $(STREAM) $(MQ) $(INPUT) $(DECODE) $(TXN) $(EXTRACT) $(WHERE) $(DEPTH) $(DLQ) \
	$(ROUTE) $(RECOVERY) $(CLI)
COMMON = Makefile $(SOURCES:.c=.h) lib/base/bytes.h lib/base/compiler.h lib/base/kernels_x86.c \
	lib/base/list.h lib/stream/window.h lib/mq/constants_commands.inc \
	lib/mq/constants_parameters.inc lib/mq/constants_reasons.inc
ARCHIVES = $(BUILD)/lib/cli.a $(BUILD)/lib/recovery.a $(BUILD)/lib/route.a $(BUILD)/lib/dlq.a \
	$(BUILD)/lib/depth.a $(BUILD)/lib/where.a $(BUILD)/lib/extract.a $(BUILD)/lib/txn.a \
	$(BUILD)/lib/decode.a $(BUILD)/lib/input.a $(BUILD)/lib/mq.a $(BUILD)/lib/stream.a \
	$(BUILD)/lib/base.a

COMMANDS = cmd/mqlog-decode.c cmd/mqlog-depth.c cmd/mqlog-dlq.c cmd/mqlog-extract.c \
	cmd/mqlog-records.c cmd/mqlog-recovery.c cmd/mqlog-route.c cmd/mqlog-txn.c cmd/mqlog-where.c
PROGRAMS = $(BUILD)/bin/mqlog-decode $(BUILD)/bin/mqlog-depth $(BUILD)/bin/mqlog-dlq \
	$(BUILD)/bin/mqlog-extract $(BUILD)/bin/mqlog-records $(BUILD)/bin/mqlog-recovery \
	$(BUILD)/bin/mqlog-route $(BUILD)/bin/mqlog-txn $(BUILD)/bin/mqlog-where
SCRAPER = $(BUILD)/bin/mqlog-scraper

all: $(PROGRAMS) $(SCRAPER)

$(BUILD)/lib/base.a: $(BASE)
$(BUILD)/lib/stream.a: $(STREAM)
$(BUILD)/lib/mq.a: $(MQ)
$(BUILD)/lib/input.a: $(INPUT)
$(BUILD)/lib/decode.a: $(DECODE)
$(BUILD)/lib/txn.a: $(TXN)
$(BUILD)/lib/extract.a: $(EXTRACT)
$(BUILD)/lib/where.a: $(WHERE)
$(BUILD)/lib/depth.a: $(DEPTH)
$(BUILD)/lib/dlq.a: $(DLQ)
$(BUILD)/lib/route.a: $(ROUTE)
$(BUILD)/lib/recovery.a: $(RECOVERY)
$(BUILD)/lib/cli.a: $(CLI)

$(ARCHIVES): $(COMMON)
	@layer=$$(basename $@ .a) && mkdir -p $(@D)/$$layer && rm -f $@ $(@D)/$$layer/*.o && \
	echo "compile lib/$$layer" && \
	for source in lib/$$layer/*.c; do \
		$(COMPILE) -c -o $(@D)/$$layer/$$(basename $$source .c).o $$source || exit; \
	done && \
	$(AR) -rc $@ $(@D)/$$layer/*.o

$(PROGRAMS): $(COMMANDS) $(ARCHIVES)
	@mkdir -p $(@D) && echo "link $(@F)"
	@$(COMPILE) $(LDFLAGS) -o $@ cmd/$(@F).c $(ARCHIVES) $(LDLIBS)

$(SCRAPER): cmd/mqlog-scraper.sh
	@mkdir -p $(@D) && cp cmd/mqlog-scraper.sh $@ && chmod 755 $@

demo: all
	@sh tests/demo.sh $(BUILD)

install: all
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	for program in $(PROGRAMS) $(SCRAPER); do \
		to="$(DESTDIR)$(PREFIX)/bin/$${program##*/}"; \
		rm -f "$$to" && cp $$program "$$to" && chmod 755 "$$to" || exit; \
	done
	for page in man/*.[157]; do \
		to="$(DESTDIR)$(PREFIX)/share/man/man$${page##*.}"; \
		mkdir -p "$$to" && cp $$page "$$to" && chmod 644 "$$to/$${page##*/}" || exit; \
	done

uninstall:
	for program in $(PROGRAMS) $(SCRAPER); do rm -f "$(DESTDIR)$(PREFIX)/bin/$${program##*/}"; done
	for page in man/*.[157]; do \
		rm -f "$(DESTDIR)$(PREFIX)/share/man/man$${page##*.}/$${page##*/}"; \
	done

clean:
	rm -rf $(BUILD)

# The tests' own programs: tools, the fuzz targets without a fuzzer, and programs that fail on cue.
SUPPORT = tests/support/dumptext.c tests/support/headers.c tests/support/stages.c
TEST_SOURCES = $(SUPPORT) $(SUPPORT:.c=.h) tests/support/faulty_system.c tests/fuzz/dump.c \
	tests/fuzz/headers.c tests/fuzz/joblog.c tests/fuzz/listing.c tests/fuzz/pcf.c \
	tests/fuzz/properties.c tests/fuzz/queuefile.c tests/fuzz/replay.c tests/fuzz/route.c \
	tests/fuzz/rules.c tests/fuzz/stored.c tests/fuzz/stream.c tests/fuzz/target.h \
	tests/fuzz/unload.c tests/tools/cut-everywhere.c tests/tools/gendump.c tests/tools/interrupt.c \
	tests/tools/make-pcf.c tests/tools/make-queuefile.c tests/tools/measure.c \
	tests/tools/on-terminal.c tests/tools/script-dump.c tests/tools/units.c tests/tools/widen.c

$(BUILD)/tests.made: $(TEST_SOURCES) $(COMMANDS) $(ARCHIVES)
	@mkdir -p $(BUILD)/tests $(BUILD)/faulty $(BUILD)/support && echo "compile tests"
	@for source in $(SUPPORT) tests/support/faulty_system.c tests/fuzz/replay.c; do \
		$(COMPILE) -Itests -c -o $(BUILD)/support/$$(basename $$source .c).o $$source || exit; \
	done
	@rm -f $(BUILD)/support.a && for source in $(SUPPORT); do \
		$(AR) -rc $(BUILD)/support.a $(BUILD)/support/$$(basename $$source .c).o || exit; \
	done
	@link() { \
		$(COMPILE) -Itests $(LDFLAGS) -o "$$@" $(BUILD)/support.a $(ARCHIVES) $(LDLIBS) || exit; \
	}; \
	for source in tests/tools/*.c; do link $(BUILD)/tests/$$(basename $$source .c) $$source; done; \
	for source in tests/fuzz/*.c; do \
		[ $$source = tests/fuzz/replay.c ] || \
		link $(BUILD)/tests/replay-$$(basename $$source .c) $$source $(BUILD)/support/replay.o; \
	done; \
	for source in $(COMMANDS); do \
		link $(BUILD)/faulty/$$(basename $$source .c) $$source $(BUILD)/support/faulty_system.o; \
	done
	@touch $@

check: all $(BUILD)/tests.made
	@sh tests/run.sh $(BUILD) $(SUITES)

bench: all $(BUILD)/tests.made
	@sh tests/bench.sh $(BUILD) $(PARTS)

# These two need more than a compiler; .ci/run lists the packages.
lint:
	@sh tests/lint.sh $(STD) $(DEFINES) -Ilib -Itests

FUZZ_SECONDS = 300
FUZZ_FLAGS = -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

fuzz:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' fuzzers
	@sh tests/fuzz.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(TARGETS)

fuzzers: $(ARCHIVES)
	@for source in tests/fuzz/*.c; do \
		[ $$source = tests/fuzz/replay.c ] || \
		$(COMPILE) -Itests -fsanitize=fuzzer -o $(BUILD)/fuzz-$$(basename $$source .c) \
			$$source $(SUPPORT) $(ARCHIVES) || exit; \
	done

.PHONY: all bench check clean demo fuzz fuzzers install lint uninstall
