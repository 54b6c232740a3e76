#!/bin/sh
# Runs each fuzz target for some seconds, starting from the inputs in fixtures/fuzz.
#
# usage: tests/fuzz.sh BUILD SECONDS [TARGET ...]
#
# A find is saved as BUILD/finds/TARGET-*. Mend the fault, and keep the file in fixtures/fuzz/TARGET.
set -u
build=$1
seconds=$2
shift 2
if [ $# -eq 0 ]; then
    for fuzzer in "$build"/fuzz-*; do
        set -- "$@" "${fuzzer##*/fuzz-}"
    done
fi

status=0
for target; do
    mkdir -p "$build/corpus/$target" "$build/finds"
    log=$build/$target.log
    if "$build/fuzz-$target" -max_total_time="$seconds" -max_len=20000 -timeout=10 -print_final_stats=1 \
        -artifact_prefix="$build/finds/$target-" "$build/corpus/$target" "fixtures/fuzz/$target" >"$log" 2>&1; then
        echo "$target: $(grep '^Done' "$log")"
    else
        echo "$target: FOUND A FAULT; see $log"
        status=1
    fi
done
exit $status
