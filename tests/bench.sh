#!/bin/sh
# The benchmark. It generates its dumps, checks each result, and prints median ratios and peaks.
#
# usage: tests/bench.sh BUILD [answer] [room] [speed] [filters] [memory] [scale] [audit]
#                             [patterns] [keys] [stays] [tenfold]
#
# MEGABYTES is the size of a dump (500) and RUNS the runs of each command (5). TMPDIR needs room
# for four times that size. N is the number of messages for keys, stays and tenfold (1000000); a
# message needs 3 KB there, and tenfold, which runs only if named, has ten times as many.
# It is no test: it fails only if an output is wrong.
# shellcheck disable=SC2016
set -eu
PATH=$(cd "$1/bin" && pwd):$(cd "$1/tests" && pwd):$PATH
LC_ALL=C
export LC_ALL
shift
[ $# -gt 0 ] || set -- answer room speed filters memory scale audit patterns keys stays
size=${MEGABYTES:-500}
runs=${RUNS:-5}
messages=${N:-1000000}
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

# report LABEL N: command N of the last race, against the first: the median ratio, and its range.
report() {
    paste times.1 "times.$2" | awk '{ print $3 / $1 }' | sort -n >ratios
    printf '%-44s %7.3f s %6.2f x (%.2f to %.2f) %7s MiB\n' "$1" "$(median <"times.$2")" \
        "$(median <ratios)" "$(head -n 1 ratios)" "$(tail -n 1 ratios)" "$(peak "times.$2")"
}

answer() {
    echo "From a dump of $size MB to the answer, against grep -c"
    for workload in main small eventful; do
        generate -lp -m "$size" -w $workload
        text=$(grep -o 'CUST-[0-9]*' stream | sed -n 1000p)
        mqlog-where -g "$text" stream >answers
        mqlog-where -g "$text" dump | cmp - answers || wrong "mqlog-where, $workload"
        rm stream
        race "$GREP" "mqlog-where -g $text dump" 'mqlog-overview dump' "$PIPELINE | mqlog-where -g $text"
        report "$workload: grep" 1
        report "$workload: mqlog-where -g" 2
        report "$workload: mqlog-overview" 3
        report "$workload: mqlog-where -g after the pipeline" 4
    done
}

# The temporary files are unlinked, so only the free space of their file system shows them.
room_of() {
    rm -f once finished
    before=$(df -Pk . | awk 'NR == 2 { print $3 }')
    { TMPDIR=. measure once "$@" >/dev/null 2>errors || [ $? -eq 1 ] || wrong "$*"; : >finished; } &
    until [ -f finished ]; do
        df -Pk . | awk 'NR == 2 { print $3 }'
    done | sort -n | awk -v label="$1 ${2%dump}" -v before="$before" 'END { printf "%-28s %5.2f GB", label, ($1 - before) * 1024 / 1e9 }'
    wait
    printf ' %7s MiB\n' "$(peak once)"
}

room() {
    echo "Room in TMPDIR, and memory, from a dump of $messages messages; keep the file system quiet"
    rm -f stream
    gendump -w small -n "$messages" >dump
    room_of mqlog-where -g '"payment":1,' dump
    room_of mqlog-overview dump
    room_of mqlog-overview -s dump
    room_of mqlog-overview -p dump
    room_of mqlog-dlq -s dump
    room_of mqlog-depth -s dump
    rm dump
}

# Every dump has page overhead in its LSNs, and Latin-1 characters beside its hex.
speed() {
    echo "Speed on $size MB, against grep -c"
    generate -lp -m "$size"
    [ "$(awk -f "$first_stage" dump | wc -l)" -eq "$(sh -c "$GREP")" ] || wrong 'the awk script'
    mqlog-check dump >/dev/null || wrong mqlog-check
    race "$GREP" "awk -f '$first_stage' dump" 'mqlog-records dump' "$PIPELINE" "export MQLOG_PORTABLE=1; $PIPELINE" \
        'mqlog-check dump'
    report 'main: grep' 1
    report 'main: an awk script for the first stage' 2
    report 'main: mqlog-records' 3
    report 'main: pipeline' 4
    report 'main: pipeline, portable loops' 5
    report 'main: mqlog-check' 6
    for workload in 'small -w small' 'large -w large' 'ebcdic -w ebcdic' 'eventful -w eventful' 'crlf -r'; do
        # shellcheck disable=SC2086
        generate -lp -m "$size" ${workload#* }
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

# finds_as_grep LIST: mqlog-where selects the same text messages as grep.
finds_as_grep() {
    awk -F '\t' '$4 == "PUT" && $18 ~ /^."payment/ { print $8 "\t" $18 }' stream >texts
    grep -Ff "$1" texts | cut -f1 | sort -u >answers
    cut -f1 texts | sort -u >ids
    # shellcheck disable=SC2046
    mqlog-where -1 -f msgid $(sed 's/^/-g /' "$1") stream 2>/dev/null | sort -u | comm -12 - ids | cmp - answers || wrong "-g $1"
    rm texts ids
}

patterns() {
    echo 'mqlog-where with 200 -g patterns, against one'
    generate -m "$size"
    echo CUST-04711 >one
    awk 'BEGIN { for (i = 0; i < 200; i++) printf "CUST-%05d\n", 4711 + 7 * i }' >prefixed
    awk 'BEGIN { for (i = 0; i < 200; i++) printf "%s%d\n", i ? "Q" : "-0471", i }' >short
    set --
    for list in one prefixed short; do
        finds_as_grep $list
        set -- "$@" "mqlog-where $(sed 's/^/-g /' $list | tr '\n' ' ') stream"
    done
    race "$@"
    report 'one pattern' 1
    report '200 with a common prefix' 2
    report '200 short ones' 3
}

# make_stream OPTIONS: makes stream without a dump, counts its puts, and adds to the file txn.
make_stream() {
    rm -f dump
    gendump "$@" -a answers | mqlog-records | mqlog-decode | measure txn mqlog-txn >stream
    check_operations stream || wrong "$*"
    puts=$(awk '$2 == "PUT" && $5 != "COMPACTION" { n++ } END { print n }' answers)
}

# count_rows ROWS COMMAND...: runs it once, adds to the file once, and checks the number of rows.
count_rows() {
    wanted=$1
    shift
    got=$(measure once "$@" 2>errors | wc -l)
    [ "$got" -eq "$wanted" ] || wrong "$*: $got rows, not $wanted: $(tail -n 1 errors)"
}

keys() {
    echo "mqlog-where with $messages keys, against ten"
    make_stream -w small -n "$messages"
    awk -F '\t' '$4 == "PUT" && $7 != "COMPACTION" && $18 ~ /^."payment":/ { split($18, part, /[:,]/); print part[2] }' stream >all
    # Both lists match the same ten messages, so that both runs print as much.
    head -n 10 all >ten
    awk -v n="$messages" '{ print } END { for (i = NR; i < n; i++) print 10 * n + i }' ten >many
    where='mqlog-where -1 -k json:payment'
    # shellcheck disable=SC2086
    count_rows 10 $where -K many -f key stream
    # shellcheck disable=SC2086
    count_rows "$(wc -l <all)" $where -K all -f key stream
    # shellcheck disable=SC2086
    count_rows "$(($($where -X ten -f key stream 2>/dev/null | wc -l)))" $where -X many -N $((messages - 10)) -f key stream
    race "$where -K ten stream" "$where -K many stream" "$where -K all -F PURGED stream" "$where -K many -F nothing || :"
    report '-K, ten keys' 1
    report '-K, ten that match and many that do not' 2
    report '-K, all match, none printed' 3
    report 'reading the long list, a part of the last two' 4
    race "$where -X ten stream" "$where -X many -N $((messages - 10)) stream" "$where -X all stream"
    report '-X, ten keys' 1
    report '-X, ten that match and many that do not' 2
    report '-X, all match' 3
}

# show_once LABEL ROWS COMMAND...
show_once() {
    label=$1
    shift
    rm -f once
    count_rows "$@"
    printf '%-52s %7.3f s %7s MiB\n' "$label" "$(median <once)" "$(peak once)"
}

stays() {
    echo "Peak memory with $messages messages"
    make_stream -w small -n "$messages"
    first=$(awk '$2 == "PUT" { print $6; exit }' answers)
    echo 1 >ten
    show_once 'mqlog-where' "$puts" mqlog-where -f msgid stream
    show_once 'mqlog-where -i' 1 mqlog-where -i "$first" -f msgid stream
    show_once 'mqlog-where -g' 1 mqlog-where -g '"payment":1,' -f msgid stream
    show_once 'mqlog-where -r' "$(awk '$2 == "PUT" || $2 == "GET"' answers | wc -l)" sh -c "mqlog-where -r -f op stream | grep -e PUT -e GET"
    show_once 'mqlog-where -e -T -k -K' 1 sh -c "mqlog-where -e -T -k json:payment -K ten stream 2>&1 | grep '^mqlog-where: 1 selected'"
    show_once 'mqlog-where -D body' 0 mqlog-where -D body -f msgid stream
    show_once 'mqlog-where -D key' 0 mqlog-where -k json:payment -D key -f msgid stream
    show_once 'mqlog-dlq' 0 mqlog-dlq -f msgid stream
    show_once 'mqlog-depth' 5 mqlog-depth -s -f queue stream
    awk -F '\t' -v OFS='\t' '$4 == "PUT" { $9 = last; last = $8 } { print }' stream >replies
    show_once 'mqlog-where, each message a reply to the last' "$puts" mqlog-where -t -i "$first" -f next,reply_seconds replies
    gendump -w small -n "$messages" | mqlog-records | mqlog-decode | awk -F '\t' '$4 != "PUT"' | mqlog-txn >replies 2>/dev/null
    show_once 'mqlog-where, gets without their puts' 0 mqlog-where -f msgid replies
    rm -f replies txn
    make_stream -w deep -n "$messages"
    printf '%-62s %7s MiB\n' 'mqlog-txn, one deep queue' "$(peak txn)"
    show_once 'mqlog-where, one deep queue' "$puts" mqlog-where -f msgid stream
    show_once 'mqlog-depth, one deep queue' 1 mqlog-depth -s -f queue stream
}

# compare_runs LABEL FILE: its second line against its first.
compare_runs() {
    awk -v label="$1" '{ time[NR] = $1; size[NR] = $2 / 1024 } END {
        printf "%-28s %7.2f s %7.2f s %5.1f x %7.1f MiB %7.1f MiB %5.1f x\n",
            label, time[1], time[2], time[2] / time[1], size[1], size[2], size[2] / size[1] }' "$2"
}

tenfold() {
    echo "Time and memory at $messages messages, and at ten times as many"
    rm -f dump stream
    for workload in small deep; do
        rm -f txn once
        for n in "$messages" $((messages * 10)); do
            gendump -w $workload -n "$n" -a answers | mqlog-records | mqlog-decode >decoded
            measure txn mqlog-txn decoded >stream
            rm decoded
            check_operations stream || wrong "$workload, $n"
            count_rows "$(awk '$2 == "PUT" && $5 != "COMPACTION"' answers | wc -l)" mqlog-where -f msgid,next stream
            rm stream
        done
        compare_runs "$workload: mqlog-txn" txn
        compare_runs "$workload: mqlog-where" once
    done
    # For comparison: a machine that cannot cache large files is slower with them in any program.
    rm -f once
    for n in "$messages" $((messages * 10)); do
        measure once sh -c "dd if=/dev/zero of=zeros bs=100k count=$((n / 100)) 2>/dev/null && cat zeros" >/dev/null
        rm zeros
    done
    compare_runs 'dd and cat, 1 KiB a message' once
}

for part; do
    case $part in
    answer) answer ;;
    room) room ;;
    speed) speed ;;
    filters) filters ;;
    memory) memory ;;
    scale) scale ;;
    audit) audit ;;
    patterns) patterns ;;
    keys) keys ;;
    stays) stays ;;
    tenfold) tenfold ;;
    *) echo "bench: no part called $part" >&2 && exit 2 ;;
    esac
    echo
done
