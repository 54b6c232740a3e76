# shellcheck shell=sh disable=SC2016
# Saved streams of one queue manager are one log.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# night FIRST LAST: the stream of those records of dump.txt.
night() {
    awk -v first="$1" -v last="$2" '/^LOG RECORD/ { n++ } n == 0 || (n >= first && n <= last) || /^AMQ7702/' dump.txt |
        pipeline -m QM1 - 2>/dev/null
}

reports() {
    mqlog-where "$@"
    mqlog-where -e "$@"
    mqlog-where -r -q PAY.IN "$@" | cut -f1,4-15,18
    mqlog-depth "$@"
    mqlog-dlq -a "$@" -f pos,queue,txn,outcome,live
    mqlog-txn -s -a "$@"
    mqlog-txn -f pos,time,until,op,txn,outcome,msgid,length,put,puts,gets,gap,rows,partial "$@"
}

seed=0
while [ $((seed += 1)) -le "${SEEDS:-6}" ]; do
    awk -v seed=$seed -v steps=150 -f "$ROOT/tests/traffic.awk" | script-dump >dump.txt
    pipeline -m QM1 dump.txt >whole.tsv
    reports whole.tsv >want 2>/dev/null

    # A message in pieces has five records, so an overlap of six holds all of one that is cut.
    first=$((10 + seed * 37 % 60))
    second=$((first + 10 + seed * 53 % 60))
    night 1 $first >1.tsv
    night $((first - 6)) $second >2.tsv
    night $((second - 6 - seed % 3 * 20)) 9999 >3.tsv
    check "seed $seed: overlapping streams, in any order, give the answers of one pass" '
        reports 3.tsv 1.tsv 2.tsv 2>/dev/null | diff want - && mqlog-txn 2.tsv 3.tsv 1.tsv 1.tsv >/dev/null'
done

dump_of 'put - Q 1 1; start 1; put 1 Q 2 2; put - D 1 3 header=dlh:2053:Q:QM1; put - Q 3 4' \
    'rollback 1; get - Q 1; get - D 1; put - Q 4 4; get - Q 4' >dump.txt
night 1 5 >1.tsv
night 6 10 >2.tsv
FATES='CONSUMED PUT_ROLLEDBACK CONSUMED CONSUMED'

fates() {
    mqlog-where -f fate "$@" | paste -s -d ' ' -
}

check 'streams that touch are joined, named or joined by cat, with or without -m' '
    fates 2.tsv 1.tsv && cat 2.tsv 1.tsv | fates && sed "s/qmgr=QM1 //" 2.tsv 1.tsv | fates' <<EOT
$FATES
$FATES
$FATES
EOT
check 'a whole copy beats a damaged one, and the status says so' '
    awk "/^LOG RECORD/ { n++ } n < 5 || (n == 5 && !/^00[1-9]/ && !/^AMQ/)" dump.txt | pipeline -m QM1 - >cut.tsv 2>/dev/null
    grep -c error= cut.tsv && night 4 10 >rest.tsv && mqlog-where -f fate cut.tsv rest.tsv >got && paste -s -d " " got' <<EOT
1
$FATES
EOT
check 'mqlog-extract sees that the second night rolled a put back' 'mqlog-extract -o out -f op,outcome 2.tsv 1.tsv 2>&1 | grep PUT' <<'EOT'
PUT COMMITTED
PUT ROLLEDBACK
PUT COMMITTED
PUT COMMITTED
PUT COMPACTION
EOT
check 'a night that is missing is a hole' -e 'gap of' 'night 1 1 >0.tsv && mqlog-where -f fate,why 0.tsv 2.tsv | sed 1q' <<'EOT'
UNKNOWN hole
EOT
check 'streams of two queue managers stay apart' -e 'not listed' 'sed s/qmgr=QM1/qmgr=QM2/ 2.tsv | fates 1.tsv -' <<'EOT'
ON_QUEUE PUT_PENDING ON_QUEUE ON_QUEUE CONSUMED
EOT

for site in a b; do
    pipeline -m QM1 "$FIXTURES/dumps/site-$site.txt" >$site.tsv
done
check 'records that share an LSN and differ are two logs' -e 'split brain' '
    test "$(mqlog-where a.tsv b.tsv | count)" -eq $(($(mqlog-where a.tsv | count) + $(mqlog-where b.tsv | count)))'
check 'which mqlog-txn refuses to join' -s 2 -e 'split brain' -e 'two logs' 'mqlog-txn a.tsv b.tsv'

dump_of 'put - R 1 2; put - B 1 1 size=900 pieces=600; put - R 2 3' >dump.txt
check 'a message that no stream has whole stays, as damaged' -s 3 -e 'error=' \
    'night 1 4 >a.tsv; night 3 99 >b.tsv; mqlog-where -f queue a.tsv b.tsv' <<'EOT'
R
B
R
EOT

dump_of 'put - Q 1 1; get - Q 1; put - Q 2 2' >dump.txt
night 1 1 >shared.tsv
night 2 3 >a.tsv
dump_of 'put - Q 1 1; put - Q 2 3' >dump.txt
night 2 2 >b.tsv
check 'what came before a split brain belongs to both logs' -e 'split brain' \
    'mqlog-where -i "$(id_of 1)" -f fate shared.tsv a.tsv b.tsv | sort && mqlog-where -i "$(id_of 1)" -f fate b.tsv a.tsv shared.tsv | sort' <<'EOT'
CONSUMED
ON_QUEUE
CONSUMED
ON_QUEUE
EOT
check 'a copy without data, or without its body, is the same record and loses' -e 'message 1' '
    dump_of "style data=no; put - Q 1 1; get - Q 1" | pipeline -m QM1 >nodata.tsv 2>/dev/null &&
    mqlog-decode -n shared.tsv >nobody.tsv && mqlog-where -r nodata.tsv nobody.tsv shared.tsv 2>/dev/null | mqlog-extract -c >&2'
check 'unnamed streams that may be one log leave open what the later one could change' -e 'may be more of the same log' '
    dump_of "put - Q 1 1; put - R 1 2; start 1; put 1 S 1 3; get - Q 9; purge Q" >dump.txt &&
    { night 1 4 && night 6 6; } | sed "s/qmgr=QM1 //" | fates' <<'EOT'
UNKNOWN ON_QUEUE UNKNOWN
EOT

# The second night opens with compaction copies, which keep the arrival times of their originals.
old='puttime=08:00:00 arrival=08:00:00' new='puttime=09:00:00 arrival=09:00:00'
dump_of "style time=arrival; at 2025-06-02T08:00:00; put - R 1 1 $old; at 2025-06-02T09:00:00" \
    "put - Q 1 2 $new; put - Q 2 3 $new; put - Q 3 4 $new; wait 600; get - Q 1" \
    "put - R 2 1 $old; get - R 2; put - Q 4 3 $new; get - Q 4; put - Q 5 4 $new; wait 600; put - Q 1 5" >dump.txt
night 1 99 >whole.tsv
for cut in 4 5 6 7 8 9; do
    check "without times, a copy after a cut at record $cut does not date the gets around it" '
        night 1 $cut >1.tsv; night $((cut + 1)) 99 >2.tsv; night $cut 99 >3.tsv
        mqlog-where whole.tsv >want 2>&1; mqlog-where 2.tsv 1.tsv 2>&1 | diff want - &&
        mqlog-where 3.tsv 1.tsv 2>&1 | diff want - && mqlog-txn 1.tsv 2.tsv | mqlog-where 2>&1 | diff want - &&
        mqlog-audit t$cut 1.tsv 2.tsv && mqlog-where t$cut/*.tsv 2>&1 | diff want - &&
        grep QM1 want | sort >rows && cut -f1-11 t$cut/*.stays | sort | diff rows -'
done
