#!/bin/sh
# Runs the test suites, and ends with "N passed, N failed".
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
mkdir -p "$work/bin" "$work/tmp" || exit 2

# Puts the programs of one folder on the suites' PATH, under a prefix.
offer() {
    for program in "$1"/*; do
        name=$work/bin/$2${program##*/}
        if [ ! -f "$program" ]; then
            continue
        elif [ -z "${EMULATOR:-}" ] || [ "${program##*/}" = mqlog-scraper ]; then
            cp "$program" "$name"
        else
            printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$EMULATOR" "$program" >"$name"
            chmod +x "$name"
        fi
    done
}
offer "$BUILD/bin" ''
offer "$BUILD/tests" ''
offer "$BUILD/faulty" faulty-

PATH=$work/bin:$ROOT/tests/standins:$PATH
FIXTURES=$ROOT/fixtures
RESULTS=$work/results
TMPDIR=$work/tmp
LC_ALL=C
unset MQLOG_LAYOUT
export ROOT BUILD BUILD_AS_GIVEN PATH FIXTURES RESULTS TMPDIR LC_ALL
: >"$RESULTS"

for suite; do
    suite=$(cd "$(dirname "$suite")" && pwd)/${suite##*/}
    SUITE=$(basename "$suite" .sh)
    HOME=$work/home/$SUITE # reload.sh keeps its journal there
    export SUITE HOME
    mkdir -p "$work/$SUITE" "$HOME"
    if ! (cd "$work/$SUITE" && ${TEST_SHELL:-sh} "$suite" </dev/null); then
        echo "FAIL $SUITE: the suite stopped early" | tee -a "$RESULTS"
    fi
    rm -rf "${work:?}/$SUITE"
    echo "$SUITE: $(grep -c "^ok $SUITE:" "$RESULTS") ok"
done

grep '^skip' "$RESULTS"
awk '{ count[$1]++ }
    END {
        printf "%d passed, %d failed", count["ok"], count["FAIL"]
        print count["skip"] ? ", " count["skip"] " skipped" : ""
        exit count["FAIL"] > 0 || count["ok"] == 0
    }' "$RESULTS"
