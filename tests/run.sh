#!/bin/sh
# Runs the test suites, two at a time, and ends with "N passed, N failed". A suite also fails if
# any of its programs crashes: see tests/watch.sh.
#
# usage: tests/run.sh BUILD [SUITE ...]
#
# EMULATOR names a command, such as qemu-s390x, that runs the programs of a cross build.
# TEST_SHELL names the shell that runs the suites.
set -u

ROOT=$(cd "$(dirname "$0")/.." && pwd)
BUILD=$(cd "${1:?usage: tests/run.sh BUILD [SUITE ...]}" && pwd) || exit 2
BUILD_AS_GIVEN=$1
shift
[ $# -gt 0 ] || set -- "$ROOT"/tests/suites/*.sh

work=$BUILD/scratch.$$
trap 'rm -rf "$work"' EXIT
trap 'exit 2' HUP INT TERM
mkdir -p "$work/suites" || exit 2
# The copies stay as they are if the programs are rebuilt during the run.
for folder in bin tests faulty; do
    cp -R "$BUILD/$folder" "$work" || exit 2
done

FIXTURES=$ROOT/fixtures
LC_ALL=C
unset MQLOG_LAYOUT
export ROOT BUILD BUILD_AS_GIVEN FIXTURES LC_ALL

run_suite() {
    HOME=$work/suites/$SUITE/home # reload.sh keeps its journal there
    TMPDIR=$work/suites/$SUITE/tmp
    RESULTS=$work/suites/$SUITE/results
    export SUITE HOME TMPDIR RESULTS
    mkdir "$HOME" "$TMPDIR" "$CRASHES" "$lane/$SUITE" && : >"$RESULTS" || exit 2
    if ! (cd "$lane/$SUITE" && ${TEST_SHELL:-sh} "$1" </dev/null); then
        echo "FAIL $SUITE: the suite stopped early" | tee -a "$RESULTS"
    fi
    if [ -n "$(ls "$CRASHES")" ]; then
        echo "FAIL $SUITE: a program crashed" | tee -a "$RESULTS"
        cat "$CRASHES"/* | sed -e 's/^/    /' -e 60q
    fi
    rm -rf "${lane:?}/$SUITE" "$CRASHES"
    echo "$SUITE: $(grep -c "^ok $SUITE:" "$RESULTS") ok"
}

# run_lane NAME SUITE...: runs each suite that the other lane has not claimed, by making its folder.
run_lane() {
    lane=$work/$1
    shift
    export CRASHES="$lane/.crashes"
    sh "$ROOT/tests/watch.sh" "$work/bin" "$lane/.bin" &&
        sh "$ROOT/tests/watch.sh" "$work/tests" "$lane/.bin" &&
        sh "$ROOT/tests/watch.sh" "$work/faulty" "$lane/.bin" faulty- || exit 2
    PATH=$lane/.bin:$ROOT/tests/standins:$PATH
    for suite; do
        SUITE=$(basename "$suite" .sh)
        mkdir "$work/suites/$SUITE" 2>/dev/null || continue
        run_suite "$(cd "$(dirname "$suite")" && pwd)/$SUITE.sh" >"$lane/.output" 2>&1
        cat "$lane/.output"
    done
    : >"$lane/.finished"
}

# Nothing goes through this pipe. It starts both lanes at once, where & would make them ignore SIGINT.
{ run_lane one "$@" >&3 3>&- | run_lane two "$@" 3>&-; } 3>&1

RESULTS=$work/results
cat "$work"/suites/*/results >"$RESULTS"
for lane in one two; do
    [ -f "$work/$lane/.finished" ] || echo "FAIL lane $lane stopped early" | tee -a "$RESULTS"
done
grep '^skip' "$RESULTS"
awk '{ count[$1]++ }
    END {
        printf "%d passed, %d failed", count["ok"], count["FAIL"]
        print count["skip"] ? ", " count["skip"] " skipped" : ""
        exit count["FAIL"] > 0 || count["ok"] == 0
    }' "$RESULTS"
