#!/bin/sh
# The benchmark. It generates its dumps, checks each result, and prints median ratios and peaks.
#
# usage: tests/bench.sh BUILD [speed] [filters] [memory] [scale] [audit]
#
# MEGABYTES is the size of a dump (500) and RUNS the runs of each command (5). TMPDIR needs room
# for four times that size. It is no test: it fails only if an output is wrong.
# shellcheck disable=SC2016
set -eu
PATH=$(cd "$1/bin" && pwd):$(cd "$1/tests" && pwd):$PATH
LC_ALL=C
export LC_ALL
shift
[ $# -gt 0 ] || set -- speed filters memory scale audit
size=${MEGABYTES:-500}
runs=${RUNS:-5}
first_stage=$(cd "$(dirname "$0")" && pwd)/first-stage.awk

work=${TMPDIR:-/tmp}/mqlog-bench.$$
mkdir "$work"
trap 'rm -rf "$work"' EXIT
trap 'exit 2' HUP INT TERM
cd "$work"

PIPELINE='mqlog-records dump | mqlog-decode | mqlog-txn'
# With its output on /dev/null, GNU grep would stop at the first match.
GREP='grep -c "LOG RECORD" dump | cat'

wrong() {
    echo "bench: wrong output: $1" >&2
    exit 1
}

# generate OPTIONS: makes dump and stream, and checks the operations and the bodies.
generate() {
    gendump "$@" -a answers -b bodies >dump
    sh -c "$PIPELINE" >stream
    check_operations stream || wrong "$*"
    mqlog-extract -c stream | cmp - bodies || wrong "$*"
    rm bodies
}

check_operations() {
    mqlog-decode -f pos,op,queue,txn,outcome,msgid,length "$@" | awk '$2 == "PUT" || $2 == "GET"' | cmp - answers
}

# race COMMAND...: runs them in turn, so that all share the machine's moods. Results go to times.N.
race() {
    rm -f times.*
    run=0
    while [ $((run += 1)) -le "$runs" ]; do
        n=0
        for command; do
            measure times.$((n += 1)) sh -c "$command" >/dev/null 2>errors || [ $? -eq 1 ] || wrong "$command: $(cat errors)"
        done
    done
}

median() {
    sort -n | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

peak() {
    awk '$2 > most { most = $2 } END { printf "%.1f", most / 1024 }' "$1"
}

# report LABEL N: command N of the last race, against the first.
report() {
    printf '%-44s %7.3f s %6.2f x %7s MiB\n' "$1" "$(median <"times.$2")" \
        "$(paste times.1 "times.$2" | awk '{ print $3 / $1 }' | median)" "$(peak "times.$2")"
}

speed() {
    echo "Speed on $size MB, against grep -c"
    generate -m "$size"
    [ "$(awk -f "$first_stage" dump | wc -l)" -eq "$(sh -c "$GREP")" ] || wrong 'the awk script'
    race "$GREP" "awk -f '$first_stage' dump" 'mqlog-records dump' "$PIPELINE" "export MQLOG_PORTABLE=1; $PIPELINE"
    report 'main: grep' 1
    report 'main: an awk script for the first stage' 2
    report 'main: mqlog-records' 3
    report 'main: pipeline' 4
    report 'main: pipeline, portable loops' 5
    for workload in 'small -w small' 'large -w large' 'ebcdic -w ebcdic' 'crlf -r'; do
        # shellcheck disable=SC2086
        generate -m "$size" ${workload#* }
        race "$GREP" "$PIPELINE"
        report "${workload%% *}: pipeline" 2
    done
}

filters() {
    echo "Later filters on the main workload's saved stream, against cut -f4"
    generate -m "$size"
    mqlog-records dump >raw
    mqlog-decode raw >decoded
    set -- 'cut -f4 stream' 'mqlog-decode raw' 'mqlog-txn decoded' 'mqlog-txn -s decoded' 'mqlog-where stream' \
        'mqlog-where -g CUST-04711 stream' 'mqlog-depth stream' 'mqlog-dlq stream' 'mqlog-extract -c stream' \
        'mqlog-extract -Fn -o out stream' 'mqlog-route stream'
    race "$@"
    n=0
    for command; do
        report "$command" $((n += 1))
    done
    rm raw decoded
}

# The dump is piped straight in, since it need not fit anywhere.
peaks_of() {
    label=$1
    shift
    rm -f records decode txn extract
    gendump "$@" -a answers -b bodies | measure records mqlog-records | measure decode mqlog-decode | measure txn mqlog-txn >stream
    check_operations stream || wrong "$*"
    measure extract mqlog-extract -c stream | cmp - bodies || wrong "$*"
    printf '%-36s %8s %8s %8s %8s\n' "$label" "$(peak records)" "$(peak decode)" "$(peak txn)" "$(peak extract)"
}

memory() {
    rm -f dump
    printf '%-36s %8s %8s %8s %8s\n' 'Peak memory in MiB' records decode txn extract
    peaks_of "main, $size MB" -m "$size"
    peaks_of "one transaction open over $((size * 10)) MB" -w held -m $((size * 10))
    peaks_of 'no time for a million records' -w untimed -n 270000
    peaks_of 'a million messages on one queue' -w deep -n 1000000
    peaks_of 'messages of 4 MB' -w large -m "$size"
    peaks_of 'a message of 100 MB' -w huge -n 1
}

# The time for each byte of a dump, in nanoseconds.
pace() {
    generate "$@"
    race "$PIPELINE"
    median <times.1 | awk -v bytes="$(wc -c <dump)" '{ print $1 * 1e9 / bytes }'
}

compare_paces() {
    label=$1
    shift
    less=$(pace "$1" "$2" "$3" $(($4 / 10)))
    more=$(pace "$@")
    awk -v label="$label" -v less="$less" -v more="$more" 'BEGIN { printf "%-44s %5.2f %5.2f %6.2f x\n", label, less, more, more / less }'
}

scale() {
    echo 'Nanoseconds a byte in the pipeline, at a tenth of the size and at all of it'
    compare_paces "main, $((size * 4)) MB" -w main -m $((size * 4))
    compare_paces "$((size * 2000)) messages on one queue" -w deep -n $((size * 2000))
    compare_paces "$((size * 2000)) operations in one transaction" -w onetxn -n $((size * 2000))
    compare_paces '10,000 open transactions' -w manytxn -m $((size * 4))
    compare_paces '10,000 queues' -w queues -m $((size * 4))
}

# time_night N RESULTS: adds night N to the trail, and takes it off again.
time_night() {
    mkdir -p trail saved
    [ "$1" -eq 1 ] || cp trail/state trail/open.stays saved
    measure "$2" mqlog-audit trail "night.$1"
    rm trail/state trail/open.stays trail/*"0$1".*
    [ "$1" -eq 1 ] || cp saved/* trail
}

audit() {
    echo "mqlog-audit on the first and the last of 100 nights of $((size / 10)) MB"
    rm -f dump stream times.*
    rm -rf young && mkdir young
    gendump -m $((size * 10)) | awk -v limit=$((size * 100000)) '
        function end_night() { print "AMQ7702I: DMPMQLOG command has finished successfully." | stages; close(stages) }
        night && night < 100 && /^LOG RECORD/ && bytes >= night * limit { end_night(); stages = "" }
        stages == "" { stages = "mqlog-records | mqlog-decode | mqlog-txn >night." ++night }
        { bytes += length + 1; print | stages }
        END { close(stages) }'
    mqlog-where night.* | sort >answers
    night=0
    while [ $((night += 1)) -lt 100 ]; do
        mqlog-audit trail night.$night
        [ $night -eq 1 ] || rm night.$night
    done
    mv night.1 young
    run=0
    while [ $((run += 1)) -le "$runs" ]; do
        (cd young && time_night 1 ../times.1)
        time_night 100 times.2
    done
    mqlog-audit trail night.100
    cut -f1-11 trail/*.stays | sort | cmp - answers || wrong 'the trail'
    report 'night 1' 1
    report "night 100, with $(awk 'END { print NR }' trail/open.stays) open stays" 2
    rm -rf trail young saved night.100
}

for part; do
    case $part in
    speed) speed ;;
    filters) filters ;;
    memory) memory ;;
    scale) scale ;;
    audit) audit ;;
    *) echo "bench: no part called $part" >&2 && exit 2 ;;
    esac
    echo
done
