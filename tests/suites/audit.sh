# shellcheck shell=sh disable=SC2016
# mqlog-audit: what a run adds, what it refuses, and that nights add up to the whole log.
# SEEDS sets how many random logs are tried.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# part DUMP FROM TO: the stream of a dump from one record to another. FROM is a number or an LSN.
part() {
    awk -v from="$2" -v to="$3" '
        /^LOG RECORD/ { n++; begun = begun || n "" == from || $5 == "<" from ">"; skip = !begun || n > to + 0 }
        !skip || /^AMQ/' "$1" | mqlog-records -m QM1 | mqlog-decode | mqlog-txn
} 2>/dev/null

stays() {
    cat "$1"/*.stays | cut -f1,4 | short_ids | sort
}

fingerprint() {
    find "$1" -type f | sort | xargs cksum
}

# unchanged COMMAND: runs it, and complains if the trail then differs.
unchanged() {
    fingerprint trail >before
    eval "$1"
    status=$?
    fingerprint trail | diff before -
    return $status
}

# Nights against one pass.

# Prints the first and the last record of each night. A first of 0 means: ask mqlog-audit -n.
plan_nights() {
    awk -v seed="$seed" -v how="$2" '
        function below(limit) { state = state * 16807 % 2147483647; return int(state / 2147483647 * limit) }
        /^LOG RECORD/ { records++ }
        END {
            for (state = seed * 104729 + length(how); i < 5; i++)
                below(1)
            for (end = 0; end < records; end = next_end) {
                next_end = end + 1 + below(below(4) ? records / 4 : 3)
                print (end == 0 ? 1 : how == "asking" ? 0 : how == "touching" ? end + 1 : 1 + below(end)), next_end
            }
        }' "$1"
}

# Only a dump that cut a message may make the next one start earlier than it meant to.
add_nights() {
    rm -rf trail
    was_cut=no
    plan_nights "$1" "$2" >plan
    while read -r from to; do
        next=$(mqlog-audit -n trail 2>/dev/null) || from=1
        [ "$from" != 0 ] || from=$next
        if ! part "$1" "$from" "$to" | mqlog-audit trail 2>said; then
            if [ "$was_cut" = no ] || [ "$2" = asking ]; then cat said; fi
            part "$1" "$next" "$to" | mqlog-audit trail 2>said || cat said
        fi
        was_cut=$(grep -q 'ends inside a message' said && echo yes || echo no)
        echo "$was_cut" >>cuts
    done <plan
}

# A stay that ends before any record has named its queue keeps the Qid.
with_names() {
    awk -F '\t' -v OFS='\t' 'FILENAME == "names" { name["qid:" $1] = $2; next } $3 in name { $3 = name[$3] } 1' names -
}

# same_as_one_pass DUMP
same_as_one_pass() {
    part "$1" 1 999999 >whole.tsv
    mqlog-decode -f qid,queue whole.tsv | sort -u >names
    rm -rf whole && mqlog-audit whole whole.tsv
    mqlog-where whole.tsv >want 2>said
    test -s want && mqlog-where trail/*.tsv 2>>said | diff want - && cat trail/*.tsv | mqlog-where 2>>said | diff want -
    grep -v 'only the earliest possible' said
    cut -f1-11 whole/*.stays | sort >got && sort want | diff - got
    # Where records have no time, a stay that ends with a night may lack its seconds.
    [ "$1" = untimed.txt ] && columns=1-9,11- || columns=1-
    cut -f"$columns" whole/*.stays | sort >want && cut -f"$columns" trail/*.stays | with_names | sort | diff want -
    mqlog-audit -v trail >/dev/null
}

seed=0
while [ $((seed += 1)) -le "${SEEDS:-2}" ]; do
    awk -v seed=$seed -v steps=250 -f "$ROOT/tests/traffic.awk" >script
    sed 's/^style time=.*/style time=creation/' script | script-dump >timed.txt
    sed 's/^style time=.*/style time=arrival/' script | script-dump >untimed.txt
    gendump -w eventful -s $seed -n 120 >eventful.txt
    for how in asking touching overlapping; do
        for log in timed untimed; do
            check "seed $seed: $how nights of the $log log give its stays, and the true fates" '
                add_nights $log.txt $how && same_as_one_pass $log.txt &&
                cat trail/*.stays | with_names | cut -f1,3,4,9 | cut -c41- | sort | diff want.fates -'
        done
        check "seed $seed: $how nights of the eventful log give its stays" \
            'add_nights eventful.txt $how && same_as_one_pass eventful.txt'
    done
    check "seed $seed: after a gap, the trail still says what one pass over the rest does" -e 'keeps this gap for good' '
        rm -rf trail && part timed.txt 1 100 | mqlog-audit trail 2>/dev/null
        part timed.txt $((101 + seed)) 200 | mqlog-audit -g trail
        part timed.txt "$(mqlog-audit -n trail)" 999999 | mqlog-audit trail
        part timed.txt 1 999999 | mqlog-decode -f qid,queue | sort -u >names
        mqlog-where trail/*.tsv 2>/dev/null | sort >want
        cut -f1-11 trail/*.stays | with_names | sort | diff want - &&
        cut -f1,4 want | cut -c41- | awk "NR == FNR { fate[\$1] = \$3; next } \$2 != \"UNKNOWN\" && \$2 != fate[\$1]" want.fates -'
done
check 'some of those nights ended inside a message' 'grep -q yes cuts'

# One small log, by hand.

dump_of 'at 2025-06-02T09:00:00; put - Q 1 1 body={"ref":"PAY-1"} props=usr.secret:hush' \
    'put - Q 2 2 body={"ref":"PAY-2"}; get - Q 2; start 1; put 1 Q 2 3; start 2; get 2 Q 1' \
    'at 2025-06-03T09:00:00; rollback 1; commit 2; put - Q 1 4; put - Q 2 5 size=1500 pieces=700' \
    'at 2025-06-04T09:00:00; get - Q 2; put - Q 2 6' >dump.txt
part dump.txt 1 7 >1.tsv
part dump.txt 8 10 >2.tsv
part dump.txt 11 99 >3.tsv
rm -rf trail

check '-n says that there is no trail, and makes none' -s 1 -e 'dmpmqlog -m DUMMY -n' 'mqlog-audit -n trail || { status=$?; ! test -e trail && exit $status; }'
check 'the first night makes the trail, and what is pending stays open' -e 'no key for 1 of 3 new messages' \
    'mqlog-audit -k json:ref trail 1.tsv && ls trail && cut -f1,4,16 trail/2*.stays trail/open.stays | short_ids' <<'EOT'
2025-06-02-000001.stays
2025-06-02-000001.sum
2025-06-02-000001.tsv
open.stays
state
02 CONSUMED PAY-2
01 GET_PENDING PAY-1
03 PUT_PENDING -
EOT
check 'only the owner can read it' 'find trail ! -perm 600 ! -perm 700'
cp -R trail night1

check 'a repeated run changes nothing' 'unchanged "mqlog-audit trail 1.tsv"'
check 'a gap is refused, with the dump that mends it' -s 2 -e 'part of the log is missing' \
    -e "dmpmqlog -m DUMMY -s $(mqlog-audit -n trail)" 'unchanged "mqlog-audit trail 3.tsv"'
check 'so is a gap of one record' -s 2 -e 'part of the log is missing' 'unchanged "part dump.txt 9 10 | mqlog-audit trail"'
check 'and a gap between two files' -s 2 -e 'part of the log is missing' \
    'part dump.txt 7 8 >short.tsv; unchanged "mqlog-audit trail short.tsv 3.tsv"'
check 'a stream without its end is refused, even with -g' -s 2 -e 'ends early' -e 'dmpmqlog -m DUMMY -s' \
    'unchanged "sed 2q 2.tsv | mqlog-audit -g trail"'
check 'so is a filtered one' -s 2 -e 'not the whole log' 'unchanged "grep -v COMMIT.- 2.tsv | mqlog-audit trail"'
check 'and no input, as when dmpmqlog fails' -s 2 -e 'no log record' 'unchanged "mqlog-audit trail </dev/null"'
check 'and a file that is not there' -s 2 -e absent 'unchanged "mqlog-audit trail 2.tsv absent"'
check 'and messages from a file' -s 2 -e 'only a log' 'pipeline "$FIXTURES/messages/dead.mq" >dead.tsv; unchanged "mqlog-audit trail dead.tsv"'
check 'a refused first night makes no folder' -s 2 -e 'dmpmqlog -m DUMMY -n EXTENT' \
    'sed 2q 1.tsv | mqlog-audit new || { status=$?; ! test -e new && exit $status; }'
check 'another queue manager is refused' -s 2 -e 'the log of QM2' 'unchanged "sed s/=QM1/=QM2/ 2.tsv | mqlog-audit -g trail"'
check 'so is a log with another record in the overlap' -s 2 -e 'the trail has a different record at this LSN' \
    'unchanged "part dump.txt 5 10 | sed s/MQI:0.2/MQI:0.9/ | mqlog-audit -g trail"'
check 'and one whose records lie across those of the trail' -s 2 -e 'another log' \
    'unchanged "stream_of \"put - Q 1 1 size=2500; put - Q 2 2 size=3000; get - Q 1\" | mqlog-audit -g trail"'
check 'and one that was begun again, with low LSNs' -s 2 -e 'older LSNs than the trail, but later times' \
    'unchanged "stream_of \"at 2025-07-01T09:00:00; put - Q 1 1\" | mqlog-audit trail"'
check 'an unreadable record counts as a gap' -s 2 -e 'too damaged' \
    'unchanged "sed \"2s/lrecsize=/unread=xid error=x lrecsize=/\" 2.tsv | mqlog-audit trail"'

check 'the next night ends them, without the old files, and remembers -k' -e 'no key for' \
    'rm trail/2* && mqlog-audit trail 2.tsv && cut -f1,4,16 trail/2025-06-03-000002.stays trail/open.stays | short_ids' <<'EOT'
01 CONSUMED PAY-1
03 PUT_ROLLEDBACK -
04 ON_QUEUE -
EOT
check 'a dump that ends inside a message leaves that for the next' -e 'ends inside a message' \
    'unchanged "part dump.txt 10 12 | mqlog-audit trail"'
check 'which may not start after its first piece, even with an overlap' -s 2 -e 'starts inside a message' \
    'part dump.txt 10 13 | mqlog-audit trail; unchanged "part dump.txt 12 99 | mqlog-audit trail"'
check 'a get has the id of a message put on an earlier night' -e 'no key for' '
    part dump.txt "$(mqlog-audit -n trail)" 15 | mqlog-audit trail && part dump.txt 16 99 | mqlog-audit trail &&
    show "\$4 == \"GET\"" op,msgid <trail/2025-06-04-000005.tsv' <<'EOT'
GET 05
EOT
check 'an older dump is all overlap' 'unchanged "mqlog-audit trail 1.tsv"'
check 'several files may be named in any order' 'mqlog-audit several 3.tsv 1.tsv 2.tsv && stays several && mqlog-where several/*.tsv | count' <<'EOT'
01 CONSUMED
02 CONSUMED
03 PUT_ROLLEDBACK
04 ON_QUEUE
05 CONSUMED
06 ON_QUEUE
6
EOT
check 'each stream is whole for mqlog-txn too' 'cat several/*.tsv | mqlog-txn | grep -c -e partial -e gap= || :' <<'EOT'
0
EOT
check '-g accepts a gap, and what it touches is UNKNOWN' -e 'keeps this gap for good' -e UNKNOWN \
    'cp -R night1 gap && mqlog-audit -g gap 3.tsv && stays gap' <<'EOT'
01 UNKNOWN
02 CONSUMED
03 UNKNOWN
05 CONSUMED
06 ON_QUEUE
EOT
check 'a message that lacks a piece for good is kept, once the log has moved on' -s 3 -e 'grep error= lacking/2025-06-02-000001.tsv' '
    stream_of "put - Q 1 1 size=1500 pieces=700 drop=2; wait 600; put - Q 2 2" 2>/dev/null | mqlog-audit lacking
    status=$?; stays lacking; exit $status' <<'EOT'
01 ON_QUEUE
02 ON_QUEUE
EOT
check 'the tail of a message at the start of the first dump holds nothing up' -s 3 -e '1 row has error=' '
    part dump.txt 12 99 | mqlog-audit late; status=$?; stays late; exit $status' <<'EOT'
06 ON_QUEUE
EOT
check '-x keeps no body or property, on later nights too, but the key' -e 'no key for' '
    grep -c hush 1.tsv && mqlog-audit -x -k json:ref bare 1.tsv && mqlog-audit bare 2.tsv 3.tsv && ! grep -e hush -e \"ref bare/* &&
    cut -f17,18 bare/*.tsv | sort -u && cat bare/*.stays | grep -c PAY- && stays several >want && stays bare | diff want -' <<'EOT'
1
- -
2
EOT
check '-x is not forgotten in silence on a night without records' -e '-x (keep no bodies) is not remembered' \
    'rm -rf trail && cp -R night1 trail && unchanged "mqlog-audit -x trail 1.tsv"'
check 'without bodies, a twin of a message is still told from its compaction copy' '
    twin="puttime=09:00:00 arrival=09:00:00"
    dump_of "put - Q 1 1 body=aa $twin; put - Q 2 1 body=bb $twin; put - Q 3 1 body=aa $twin; get - Q 3" >twins.txt &&
    for n in 1 2 3 4; do part twins.txt $n $n | mqlog-audit -x twins; done; stays twins; mqlog-where -f fate twins/*.tsv' <<'EOT'
01 CONSUMED
01 ON_QUEUE
CONSUMED
ON_QUEUE
EOT

# The sums and the state.

fresh() {
    rm -rf trail && cp -R night1 trail
}

fresh && { mqlog-audit trail 2.tsv && mqlog-audit trail 3.tsv; } 2>/dev/null && cp -R trail night3
check '-v checks the files that are there' 'rm trail/*1.tsv && mqlog-audit -v trail | grep -v OK' <<'EOT'
2025-06-02-000001.tsv ABSENT
EOT
check '-v finds a changed file, and one that no run wrote' -s 1 '
    echo >>trail/2025-06-03-000002.stays; : >trail/x.stays; mqlog-audit -v trail >got; status=$?; grep -v OK got; exit $status' <<'EOT'
2025-06-03-000002.stays CHANGED
2025-06-02-000001.tsv ABSENT
x.stays UNLISTED
EOT
check '-v finds a night taken out of the chain' -s 1 \
    'rm -rf trail && cp -R night3 trail && rm trail/*2.* && mqlog-audit -v trail >got; status=$?; grep -v OK got; exit $status' <<'EOT'
2025-06-03-000002.sum MISSING
2025-06-02-000001.tsv UNLISTED
2025-06-02-000001.sum UNLISTED
2025-06-02-000001.stays UNLISTED
EOT
check 'but the oldest nights may go' 'rm trail/*1.* && mqlog-audit -v trail | grep -c OK' <<'EOT'
4
EOT
if have sha256sum; then
    check 'sha256sum reads the sums' 'cd night3 && cat ./*.sum | sha256sum -c | grep -c OK' <<'EOT'
8
EOT
else
    skip 'sha256sum reads the sums' 'no sha256sum'
fi

check 'an edited state is refused' -s 2 -e 'state is damaged' \
    'fresh && sed s/slot=1/slot=2/ night1/state >trail/state && unchanged "mqlog-audit trail 2.tsv"'
check 'so is one that lacks any line' '
    lines=$(count <night1/state)
    while [ $((lines -= 1)) -ge 0 ]; do
        sed $((lines + 1))d night1/state >trail/state; mqlog-audit trail 2.tsv 2>&1 | grep -q "state is damaged" || echo $lines
    done'
check 'and one of a later version' -s 2 -e 'has version 2' 'sed 1s/1/2/ night1/state >trail/state && mqlog-audit -n trail'
check 'and a trail that has lost its state' -s 2 -e 'state is missing' 'rm trail/state && unchanged "mqlog-audit trail 2.tsv"'
check 'even with open.stays' -s 2 -e 'state is missing' \
    'rm trail/open.stays && unchanged "mqlog-audit trail 1.tsv 2.tsv"'
check 'or had every file compressed' -s 2 -e 'state is missing' \
    'fresh && for file in trail/*; do mv "$file" "$file.gz"; done; mqlog-audit -n trail'
check 'or has an older one' -s 2 -e 'restore the whole folder' \
    'rm -rf trail && cp -R night3 trail && cp night1/state trail && unchanged "mqlog-audit trail 2.tsv"'

# The fixture is never made again: it holds later releases to reading this version.
cp "$FIXTURES/dumps/payments.txt" .
part payments.txt 1 999 | mqlog-where | sort >want
for way in as-written crlf bom no-final-newline; do
    check "a state of version 1 carries on, $way" -e 'no key for' '
        rm -rf trail && mkdir trail && cp "$FIXTURES"/trail-1/* trail &&
        { [ $way = as-written ] || saved_as $way <"$FIXTURES/trail-1/state" >trail/state; } &&
        part payments.txt "$(mqlog-audit -n trail)" 999 | mqlog-audit trail &&
        cut -f1-11 trail/*.stays | sort | diff want - && mqlog-audit -v trail >/dev/null'
done

# Faults.

# fail_each KIND START: fails each call in turn on the way from one trail to the next.
fail_each() {
    restart() {
        rm -rf trail && { [ "$1" = nothing ] || cp -R "$1" trail; }
    }
    restart "$2" && mqlog-audit trail 1.tsv 2.tsv && fingerprint trail >want
    n=0
    while n=$((n + 1)) && restart "$2"; do
        { FAIL=$1:$n faulty-mqlog-audit trail 1.tsv 2.tsv; } 2>message && break
        status=$?
        grep -e Sanitizer -e 'runtime error' message
        [ "$1" = kill ] || { [ $status -eq 2 ] && grep -q -e 'out of memory' -e cannot message; } || echo "$n: no clear failure"
        cat trail/*.stays 2>/dev/null | cut -f5 | sort | uniq -d
        # The run that carries on meets a fault of its own.
        { FAIL=$1:$((1 + n % 5)) faulty-mqlog-audit trail 1.tsv 2.tsv; } 2>/dev/null
        mqlog-audit trail 1.tsv 2.tsv && fingerprint trail | diff want - || echo "$n: the next run did not carry on"
    done
    [ $n -gt 4 ] && fingerprint trail | diff want -
}

for kind in kill disk; do
    check "the first night survives a $kind fault at every call" 'fail_each $kind nothing'
done
for kind in kill disk read alloc; do
    check "a later night survives a $kind fault at every call" -e 'no key for' 'fail_each $kind night1'
done

check 'runs at the same time take turns, while -n looks on' '
    part eventful.txt 1 999999 >whole.tsv && mqlog-where whole.tsv | sort >want
    for to in 100 200 300; do part eventful.txt 1 $to >$to.tsv; done
    for round in 1 2 3 4 5; do
        rm -rf trail
        for input in 100 200 300 whole 200 whole; do
            { mqlog-audit trail $input.tsv 2>/dev/null || echo "$input failed"; } &
            { mqlog-audit -n trail >/dev/null 2>&1 || [ $? -eq 1 ] || echo "-n failed"; } &
        done
        wait
        cut -f1,4-11 trail/*.stays | sort >got && cut -f1,4-11 want | sort | diff - got && mqlog-audit -v trail >/dev/null || exit
    done'
check '-n does not wait for the run at the end of its own pipeline' -e 'no key for' '
    fresh && part dump.txt "$(mqlog-audit -n trail)" 99 | mqlog-audit trail && stays several >want && stays trail | diff want -'
check 'a folder must be named' -s 2 -e "trail's folder" 'mqlog-audit'

check 'a dump in place of the folder is told what comes first' -s 2 -e 'folder first' \
    'mqlog-audit "$FIXTURES/dumps/payments.txt" </dev/null'
