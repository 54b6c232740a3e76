#!/bin/sh
# Writes BUILD/rules.mk, the Makefile's rules for each source file in the tree. An object depends
# on the headers that its source includes, directly or through other headers.
#
# usage: lib/rules.sh BUILD
set -eu
build=$1

files=$(find cmd lib tests -name '[!.]*.[ch]' -o -name '[!.]*.inc' -o -name 'mqlog-*.sh' | LC_ALL=C sort)

# On AIX, iconv is in a library of its own.
case $(uname -s) in
AIX) libraries=' -liconv' ;;
*) libraries='' ;;
esac

# shellcheck disable=SC2086 # no name in the tree has a blank
rules=$(awk -v libraries="$libraries" '
function rule(target, needs, command) {
    printf "%s:%s\n\t@mkdir -p $(@D)\n\t@%s\n", target, needs, command
}

function link(target, objects, flags) {
    rule(target, " " objects, "echo link $@ && $(COMPILE) " flags "$(LDFLAGS) -o $@ " objects " $(LDLIBS)" libraries)
    return " " target
}

function archive(target, objects) {
    rule(target, objects, "rm -f $@ && $(AR) -rc $@" objects)
}

# lib/mq/pcf.c becomes lib-mq-pcf.o, because an archive knows its members by base name alone.
function object(source) {
    gsub("/", "-", source)
    sub(/c$/, "o", source)
    return "$(BUILD)/objects/" source
}

# The file and all that it includes, less what this source has reached already.
function reach(file, source,    list, names, count, i) {
    if (!(file in exists) || reached[file] == source)
        return ""
    reached[file] = source
    list = " " file
    count = split(includes[file], names, " ")
    for (i = 1; i <= count; i++)
        list = list reach(names[i], source)
    return list
}

BEGIN {
    for (i = 1; i < ARGC; i++)
        exists[ARGV[i]] = 1
}

/^# *include *"/ {
    split($0, quoted, "\"")
    folder = FILENAME
    sub("[^/]*$", "", folder)
    includes[FILENAME] = includes[FILENAME] " " folder quoted[2] " lib/" quoted[2] " tests/" quoted[2]
}

END {
    library = " $(BUILD)/libmqlog.a"
    support = " $(BUILD)/libsupport.a" library
    replay = "tests/fuzz/replay.c"
    faults = "tests/support/faulty_system.c"
    for (i = 1; i < ARGC; i++) {
        file = name = ARGV[i]
        sub(".*/", "", name)
        sub(/\.[a-z]*$/, "", name)
        if (file ~ /^cmd.*\.sh$/) {
            rule("$(BUILD)/bin/" name, " " file, "cp " file " $@ && chmod 755 $@")
            programs = programs " $(BUILD)/bin/" name
        }
        if (file !~ /\.c$/)
            continue
        own = object(file)
        rule(own, reach(file, file) " Makefile",
            "echo compile " file " && $(COMPILE) " (file ~ /^tests/ ? "-Itests " : "") "-c -o $@ " file)
        if (file ~ /^lib/) {
            in_library = in_library " " own
        } else if (file ~ /^cmd/) {
            programs = programs link("$(BUILD)/bin/" name, own library)
            tests = tests link("$(BUILD)/faulty/" name, own " " object(faults) library)
        } else if (file ~ /^tests.tools/) {
            tests = tests link("$(BUILD)/tests/" name, own support)
        } else if (file ~ /^tests.fuzz/ && file != replay) {
            tests = tests link("$(BUILD)/tests/replay-" name, own " " object(replay) support)
            fuzzers = fuzzers link("$(BUILD)/fuzz-" name, own support, "-fsanitize=fuzzer ")
        } else if (file ~ /^tests.support/ && file != faults) {
            in_support = in_support " " own
        }
    }
    archive("$(BUILD)/libmqlog.a", in_library)
    archive("$(BUILD)/libsupport.a", in_support)
    print "every-program:" programs
    print "every-test-program:" tests
    print "every-fuzzer:" fuzzers
}' $files)

mkdir -p "$build"

# When a file comes or goes, link everything afresh, so that nothing of a deleted file lives on.
if [ "$files" != "$(cat "$build/sources" 2>/dev/null)" ]; then
    if [ -f "$build/rules.mk" ]; then
        sed -n 's|^[$](BUILD)/\([^:]*\):.*|\1|p' "$build/rules.mk" | while read -r made; do
            case $made in objects/*) case $rules in *"/$made:"*) continue ;; esac ;; esac
            rm -f "$build/$made"
        done
    fi
    printf '%s\n' "$files" >"$build/sources"
fi
[ "$rules" = "$(cat "$build/rules.mk" 2>/dev/null)" ] || printf '%s\n' "$rules" >"$build/rules.mk"
