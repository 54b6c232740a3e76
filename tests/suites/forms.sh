# shellcheck shell=sh disable=SC2016
# One log gives the same answers in every form, and no selection from it gives a different one.
# SEEDS sets how many logs are tried.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# records FIRST LAST: those records of dump.txt, as a dump of their own.
records() {
    awk -v first="$1" -v last="$2" '/^LOG RECORD/ { n++ } n == 0 || (n >= first && n <= last) || /^AMQ7702/' dump.txt
}

# Prints what each report makes of the files named, or with "cat" first, of them on standard input.
reports() {
    while read -r report; do
        echo "== $report"
        if [ "$1" = cat ]; then (shift && cat "$@") | $report; else $report "$@" </dev/null; fi
        echo "status $?"
    done <"${LIST:-all}"
} 2>/dev/null

cat >answers <<'EOT'
mqlog-where -f msgid,queue,fate,put_lsn,put_time,get_lsn,get_time,backouts,seconds,next,why
mqlog-where -e -q DLQ
mqlog-depth
mqlog-depth -s
mqlog-dlq -a -s
mqlog-txn -s -a
mqlog-where -r -f pos,time,until,op,queue,txn,outcome,msgid,put,puts,gets,gap,verdict
mqlog-dlq -a -f pos,queue,txn,outcome,live,verdict
EOT
cat answers - >all <<'EOT'
mqlog-where -r
mqlog-dlq -a
EOT

# Prints each definite answer about the files named that the whole log does not give.
differing() {
    {
        mqlog-where -f put_lsn,fate "$@" | sed 's/^/stay /'
        mqlog-txn -s -f last_lsn,outcome "$@" | grep -e COMMITTED -e ROLLEDBACK | sed 's/^/unit /'
        mqlog-dlq -a -f lsn,live "$@" | sed 's/^/letter /'
        mqlog-depth -s -f queue,final "$@" | sed 's/^/depth /'
    } 2>/dev/null | awk '$3 != "UNKNOWN" && $3 != "unknown" && $3 != "-"' >definite
    [ -f truth ] || cp definite truth
    awk 'FILENAME == "truth" { answer[$1, $2] = $3; next }
        ($1, $2) in answer { print >>"compared"; if (answer[$1, $2] != $3) print $0 ", not " answer[$1, $2] }' truth definite
}

seed=0
while [ $((seed += 1)) -le "${SEEDS:-3}" ]; do
    awk -v seed=$seed -v steps=150 -f "$ROOT/tests/traffic.awk" | script-dump >dump.txt
    mqlog-records dump.txt | tee raw.tsv | mqlog-decode | tee decoded.tsv | mqlog-txn >whole.tsv
    reports whole.tsv >want
    LIST=answers reports whole.tsv >want.answers
    check "seed $seed: a dump, raw rows and decoded rows give the bytes that the stream does" '
        for form in dump.txt raw.tsv decoded.tsv; do reports $form | diff want -; done; reports cat dump.txt | diff want -'
    check "seed $seed: the programs that pass rows on run all three stages" '
        for form in dump.txt raw.tsv; do
            mqlog-txn $form | diff whole.tsv -
            for program in mqlog-show "mqlog-show -j" "mqlog-extract -c"; do
                $program whole.tsv >want.rows && $program $form | cmp want.rows -
            done 2>/dev/null
        done'

    # A message in pieces has five records, so an overlap of six holds all of one that is cut.
    first=$((10 + seed * 41 % 60))
    second=$((first + 10 + seed * 59 % 60))
    records 1 $first >1.txt
    records $((first - 6)) $second >2.txt
    records $((second - 6 - seed % 3 * 20)) 9999 >3.txt
    for night in 1 2 3; do
        pipeline $night.txt >$night.tsv 2>/dev/null
    done
    check "seed $seed: so do its nights, in any order and form, named or joined by cat" '
        for nights in "3.tsv 1.tsv 2.tsv" "cat 1.tsv 2.tsv 3.tsv" "cat 2.tsv 3.tsv 1.tsv 2.tsv" "2.txt 3.tsv 1.txt" "cat 3.txt 1.txt 2.txt"; do
            LIST=answers reports $nights | sed "s/^status 3/status 0/" | diff want.answers -
        done
        { mqlog-extract -c whole.tsv >want.rows && cat 2.tsv 1.tsv 3.tsv | mqlog-extract -c >got; } 2>/dev/null; cmp want.rows got
        cat 2.txt 1.txt 3.txt | mqlog-txn >again.tsv 2>/dev/null
        LIST=answers reports again.tsv | diff want.answers -'

    rm -f truth && differing whole.tsv
    check "seed $seed: no selection from a night gives another definite answer" '
        for filter in "message [0-9]*$((seed % 10))" PAY.IN "	PUT	" "	GET	" MQI:0.1 "	PUT	\\|TOTAL"; do
            for night in 1 2 3; do sed -n "/${filter%%\\\\|*}/p; /${filter##*|}/p" $night.tsv | uniq >$night.some; done
            for nights in "1.some 2.tsv 3.tsv" "3.tsv 2.some 1.tsv" "2.some 1.some 3.tsv" "1.some 3.tsv"; do
                test -s 1.some || continue # without it the log starts later, which changes depths
                differing $nights && mv definite named
                cat $nights >joined && differing joined && diff named definite
            done
        done'
done
check 'those selections left definite answers to compare' 'test "$(grep -c "^stay" compared)" -gt 500'

# What mqlog-txn found in rows that are gone now.
LETTER=header=dlh:2053:PAY:QM1
stream_of "start 1; put 1 Q 1 1; commit 1; start 1; get 1 Q 1; rollback 1; start 1; get 1 Q 1; put 1 D 1 1 $LETTER; commit 1" \
    "start 1; put 1 D 2 2 $LETTER; rollback 1; put - Q 5 3; put - Q 1 3; get - Q 1; start 2; put 2 Q 2 4" >ops.tsv
without() {
    awk -F '\t' "\$4 !~ /^($1)\$/" ops.tsv
}
check 'without the records that ended them, transactions keep their outcomes' -e 'not the whole log' '
    without "START|COMMIT|ROLLBACK" | mqlog-where -f msgid,queue,fate,backouts | short_ids' <<'EOT'
01 Q CONSUMED 1
01 D UNKNOWN 0
02 D PUT_ROLLEDBACK 0
03 Q CONSUMED 0
04 Q PUT_PENDING 0
EOT
check 'and one id that is used again is still several transactions' -e 'not the whole log' \
    'without "START|COMMIT|ROLLBACK" | mqlog-txn -s -f outcome,puts,gets' <<'EOT'
COMMITTED 1 0
ROLLEDBACK 0 1
COMMITTED 1 1
ROLLEDBACK 1 0
INFLIGHT 1 0
EOT
check 'a dead letter that was rolled back is not live' -e 'not the whole log' \
    'without ROLLBACK | mqlog-dlq -a -f outcome,live' <<'EOT'
COMMITTED unknown
ROLLEDBACK no
EOT
check 'without their puts, gets keep their messages' -e 'not the whole log' \
    'without PUT | mqlog-where -f msgid,fate,backouts | short_ids' <<'EOT'
01 CONSUMED 1
03 CONSUMED 0
EOT
check 'without its original, a compaction copy is no second message' -e 'not the whole log' '
    awk -F "\t" "\$14 != 5" ops.tsv | mqlog-where -1 -i "$(id_of 3)" -f put_lsn,fate >got &&
    mqlog-where -1 -i "$(id_of 3)" -f put_lsn,fate ops.tsv | diff - got'

dump_of 'start 1; put 1 Q 1 1; commit 1; get - Q 1; put - R 1 2; get - R 1' >dump.txt
for cut in 2 4; do
    records 1 $cut | pipeline -m QM1 - | grep 'message 1' >some.tsv
    records $((cut + 1)) 9 | pipeline -m QM1 - >rest.tsv
    [ $cut = 2 ] && fate=CONSUMED || fate=UNKNOWN
    printf '%s\n' "$fate" "$fate" "$fate" | check "a put picked from a night that ends at record $cut, with the next night, is $fate" '
        { mqlog-where -q Q -f fate some.tsv rest.tsv; cat some.tsv rest.tsv | mqlog-where -q Q -f fate
        grep -v HEADER rest.tsv | sed s/rows=./rows=$((6 - cut))/ | cat some.tsv - | mqlog-where -q Q -f fate; } 2>/dev/null'
done
check 'a garbled copy of a shared record loses to the whole one' -e 'unknown record type' '
    records 1 4 | sed "s/AQM Get Message/AQM Gxt Message/" >1.txt; records 3 6 >2.txt; mqlog-where -f fate 1.txt 2.txt' <<'EOT'
CONSUMED
CONSUMED
EOT
check 'a compaction copy has one time in every form, however long its row' '
    awk "BEGIN { print \"style time=arrival\"; for (i = 1; i < 60; i++) { user = user \"%25\"
        print \"wait 1; put - Q 2 \" i \" puttime=09:00:00 arrival=09:00:00 replyq=\" substr(user, 1, 144) \"; put - Q 1 \" i \\
            \" puttime=09:00:00 arrival=09:00:00 replyq=\" substr(user, 1, 144) \"; get - Q 1\" } }" | script-dump >copies.txt
    mqlog-txn copies.txt >got && pipeline copies.txt | diff - got && grep COMPACTION got | grep -c until=' <<'EOT'
59
EOT
check 'mqlog-extract knows a name that comes later in the log' -e 'wrote 1 message' '
    dump_of "style names=no; put - Q 1 1; style names=yes; get - Q 1" >late.txt
    mqlog-extract -o out -f op,queue late.txt | grep PUT && mqlog-where -r late.txt | mqlog-extract -u replay >/dev/null && ls replay/*.mq' <<'EOT'
PUT Q
replay/Q.mq
EOT
check 'a saved stream of messages from a file keeps its one TOTAL row' '
    mqlog-txn "$FIXTURES/messages/dead.mq" >file.tsv && mqlog-extract -n -o files -f op file.tsv | uniq -c | awk "{ print \$2, (\$1 > 1) }"' <<'EOT'
MSG 1
TOTAL 0
EOT
