# shellcheck shell=sh disable=SC2016,SC2034
# Ways in which a healthy log may differ from the usual dump, and what only looks like those.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

fates() {
    mqlog-where -f msgid,queue,fate,why "$@" 2>/dev/null | short_ids
}

# records FIRST LAST: those records of dump.txt, as a dump of their own.
records() {
    awk -v first="$1" -v last="$2" '/^LOG RECORD/ { n++ } n == 0 || (n >= first && n <= last) || /^AMQ7702/' dump.txt
}

without_record() {
    awk -v lost="$1" '/^LOG RECORD/ { n++ } n != lost || /^AMQ7702/'
}

trail_fates() {
    cut -f1,3,4 trail/*.stays | short_ids | sort
}

# ADVANCELOG.
EXTENTS='style extent=64 overhead=yes'
dump_of "$EXTENTS; put - Q 1 1; start 1; put 1 Q 2 2; advance; commit 1; advance; put - Q 3 3 size=900 pieces=600" \
    'get - Q 2' >dump.txt
check 'a jump to the start of the next extent is no hole' 'fates dump.txt && mqlog-txn dump.txt | fates && mqlog-check dump.txt | tail -n 1' <<'EOT'
01 Q ON_QUEUE -
02 Q CONSUMED -
03 Q ON_QUEUE -
01 Q ON_QUEUE -
02 Q CONSUMED -
03 Q ON_QUEUE -
Verdict: sound
EOT
check 'but it is between two dumps that share no record, without the header, or after a filter' '
    records 1 3 >1.txt; records 4 99 >2.txt; fates QM1=1.txt QM1=2.txt | sed 1q
    sed /baselsn/d dump.txt | fates | sed 1q; mqlog-records dump.txt | sed 4d | fates | sed 1q' <<'EOT'
01 Q UNKNOWN hole
01 Q UNKNOWN hole
01 Q UNKNOWN hole
EOT
check 'so is a jump over a whole extent, or to the middle of one' '
    dump_of "$EXTENTS; put - Q 1 1; advance; put - Q 2 2; advance; put - R 1 3" | without_record 2 | fates | sed 1q
    dump_of "$EXTENTS; put - Q 1 1; advance; put - Q 2 2; put - R 1 3" | without_record 2 | fates | sed 1q' <<'EOT'
01 Q UNKNOWN hole
01 Q UNKNOWN hole
EOT
while IFS='|' read -r sign steps; do
    echo '01 W UNKNOWN hole' | check "$sign shows that a record was lost before the jump" '
        dump_of "$EXTENTS; put - W 1 1; $steps" | without_record 4 | fates | sed 1q'
done <<'EOT'
a PrevLSN|put - Q 1 2; start 1; put 1 Q 2 3; advance; commit 1
a checkpoint|put - Q 1 2; put - Q 2 3; start 1; advance; table 1
a put into a slot that is taken|put - Q 1 2; put - Q 2 3; get - Q 1; advance; put - Q 1 4
a get from a slot that was emptied|put - Q 1 2; get - Q 1; put - Q 1 3; advance; get - Q 1
EOT
check 'the nights of a trail are one log, though one starts with a jump or after a long record' '
    dump_of "style extent=64 overhead=40; put - Q 1 1 size=9000; put - Q 2 2 size=60000 pieces=70000; get - Q 1; advance; get - Q 2" >dump.txt
    for night in "1 2" "2 3" "3 4"; do records $night | mqlog-audit trail 2>/dev/null; done; fates trail' <<'EOT'
01 Q CONSUMED -
02 Q CONSUMED -
EOT
check 'so are two dumps that share only the first piece of a message' '
    dump_of "$EXTENTS; put - Q 1 1; advance; put - Q 2 2 size=1500 pieces=700; get - Q 1" >dump.txt
    records 1 2 >1.txt; records 2 99 >2.txt; fates 1.txt 2.txt' <<'EOT'
01 Q CONSUMED -
02 Q ON_QUEUE -
EOT
check 'the warning of a hole says where it is' -e 'hole.txt: 0:0:1:10181: gap of 5000 bytes' '
    dump_of "put - Q 1 1; skip 5000; put - Q 2 2" >hole.txt; mqlog-where hole.txt >/dev/null'
check 'a jump that one dump shows holds for another that starts there, and has the better copy' '
    dump_of "$EXTENTS; put - Q 1 1; advance; put - Q 2 2; put - Q 3 3" >dump.txt
    records 1 2 | mqlog-audit -x bare; records 2 3 >2.txt; mqlog-where -r -f pos bare 2.txt | count; fates bare 2.txt | sed 1q' <<'EOT'
3
01 Q ON_QUEUE -
EOT

# Page overhead.
LONG='size=60000 pieces=70000'
check 'the overhead of a page is learnt, also from long messages at the start' '
    for overhead in 0 24 96 200; do
        dump_of "style overhead=$overhead; put - Q 1 1 $LONG; put - Q 2 2 $LONG; put - Q 3 3 size=90000 pieces=40000; get - Q 2" >dump.txt
        mqlog-txn dump.txt | fates | cut -f3 | paste -s -d " " -; mqlog-check dump.txt | tail -n 1
    done | sort -u' <<'EOT'
ON_QUEUE CONSUMED ON_QUEUE
Verdict: sound
EOT
check 'a lost record does not pass for overhead' '
    for rest in "put - R 1 3" "put - R 1 3 size=4000; put - R 2 4"; do
        dump_of "style overhead=no; put - Q 1 1 size=41000 pieces=70000; get - Q 1; $rest" | without_record 2 | fates | sed 1q
    done' <<'EOT'
01 Q UNKNOWN hole
01 Q UNKNOWN hole
EOT
check 'nor for the usual overhead, in a log that has shown another' '
    dump_of "style overhead=6; put - R 1 7 size=4000; put - R 2 8 size=4000; put - Q 1 1 size=100000 pieces=200000" \
        "skip 300; put - R 3 3" | fates | grep "^01"' <<'EOT'
01 Q UNKNOWN hole
EOT
check 'the doubt falls where the record was lost, not where that came to light' '
    dump_of "style overhead=no; put - Q 1 1 size=41000 pieces=70000; get - Q 1; purge Q; put - R 1 3; put - R 2 4 size=4000; put - R 3 5" |
        without_record 2 | fates | sed 2q' <<'EOT'
01 Q UNKNOWN hole
03 R ON_QUEUE -
EOT
check 'and a trail keeps it overnight' '
    dump_of "style overhead=no; put - Q 1 1 size=41000 pieces=70000; get - Q 1; put - R 1 3; put - R 2 4" | without_record 2 >dump.txt
    rm -rf trail; for night in "1 2" "2 3"; do records $night | mqlog-audit trail 2>/dev/null; done; trail_fates | sed 1q' <<'EOT'
01 Q UNKNOWN
EOT

# Slots that are used again.
REUSED='get - OLD 8; get - OLD 9; put - OLD 1 1; put - T 1 2; put - T 1 3; put - T 1 4; put - T 1 5; put - Q 1 6; get - Q 1'
dump_of "$REUSED; put - T 2 7; get - T 2; put - Q 1 8" >dump.txt
check 'the doubt stays on the queue that shows it' 'fates dump.txt | grep -v "	T	"' <<'EOT'
01 OLD ON_QUEUE -
06 Q CONSUMED -
08 Q ON_QUEUE -
EOT
check 'and a trail recovers on a clean night' '
    rm -rf trail; records 1 9 | mqlog-audit trail 2>/dev/null; records 9 12 | mqlog-audit trail 2>/dev/null
    trail_fates | grep -e ^05 -e ^07' <<'EOT'
05 T UNKNOWN
07 T CONSUMED
EOT
check 'two queues that show both signs put every queue in doubt' '
    dump_of "put - R 1 9; put - A 1 1; get - A 7; put - A 1 2; get - A 7; put - B 1 3; get - B 7; put - B 1 4; get - B 7" | fates | sed 1q' <<'EOT'
09 R UNKNOWN joins
EOT

# Records of an unknown type.
dump_of 'put - D 1 1; put - Q 1 2; image D; image Q; put - P 1 3; image P; purge P; get - Q 1; image D' >dump.txt
check 'a message that outlives such a record shows that its type clears no queue' '
    fates dump.txt; mqlog-depth -s -f final dump.txt 2>/dev/null | paste -s -d " " -' <<'EOT'
01 D ON_QUEUE -
02 Q CONSUMED -
03 P PURGED -
1 0 0
EOT
check 'that holds for a stay that has ended by then, in mqlog-check and in a trail too' '
    mqlog-check dump.txt | tail -n 1; rm -rf trail
    for night in "1 2" "2 9"; do records $night | mqlog-audit trail 2>/dev/null; done; trail_fates
    records 1 7 | mqlog-check 2>/dev/null | grep ^fates | awk "NR == 1 { print \$3 }"' <<'EOT'
Verdict: sound
01 D ON_QUEUE
02 Q CONSUMED
03 P PURGED
3
EOT
check 'a message from before the dump shows it too, unless its put may have been lost' '
    dump_of "put - D 1 1; image D; image Q; get - Q 7" | fates
    dump_of "put - R 1 2; put - Q 7 3; put - D 1 1; image D; image Q; get - Q 7" | without_record 2 | fates | grep ^01' <<'EOT'
01 D ON_QUEUE -
01 D UNKNOWN type
EOT
check 'a get after such a record and a lost put may be of another message' '
    dump_of "put - Q 1 1; image Q; put - Q 1 2; get - Q 1" | without_record 3 | fates' <<'EOT'
01 Q UNKNOWN hole
EOT
check 'until a message outlives one, it may have cleared its queue' 'records 1 4 | fates' <<'EOT'
01 D UNKNOWN type
02 Q UNKNOWN type
EOT
check 'a trail remembers both' '
    rm -rf trail; for night in "1 4" "4 5" "5 8" "8 9"; do records $night | mqlog-audit trail 2>/dev/null; trail_fates | sed 1q; done' <<'EOT'
01 D UNKNOWN
01 D UNKNOWN
01 D ON_QUEUE
01 D ON_QUEUE
EOT
check 'and a line in a layout file ends the doubt of earlier nights' '
    dump_of "put - D 1 1; image D; put - Q 1 2; image Q" >dump.txt; echo "RecordType \"AOM Media Image\" OTHER" >layout
    rm -rf trail; records 1 2 | mqlog-audit trail 2>/dev/null; records 2 4 | MQLOG_LAYOUT=layout mqlog-audit trail
    trail_fates | sed 1q; fates trail | sed 1q' <<'EOT'
01 D ON_QUEUE
01 D ON_QUEUE -
EOT

# Compaction copies that cannot be proved to be that.
MOVED='put - Q 5 1 puttime=09:00:00; put - Q 1 1 puttime=09:00:00 arrival=09:30:00; get - Q 1'
check 'a copy with a new arrival time leaves its original in doubt, and the depth' '
    dump_of "$MOVED" >dump.txt; fates dump.txt; mqlog-depth -s -f final dump.txt 2>/dev/null; mqlog-check dump.txt | tail -n 1' <<'EOT'
01 Q UNKNOWN copy
01 Q CONSUMED -
-
Verdict: NOT sound
EOT
check 'a get from the old slot shows that there were two messages' 'dump_of "$MOVED; get - Q 5" | fates' <<'EOT'
01 Q CONSUMED -
01 Q CONSUMED -
EOT
check 'a put into it shows that there was one' '
    dump_of "$MOVED; put - Q 5 2" >dump.txt; fates dump.txt; mqlog-depth -s -f peak,final dump.txt
    mqlog-check dump.txt | tail -n 1; rm -rf trail; mqlog-audit trail dump.txt; trail_fates' <<'EOT'
01 Q CONSUMED -
02 Q ON_QUEUE -
1 1
Verdict: sound
01 Q CONSUMED
02 Q ON_QUEUE
EOT
check 'a trail keeps that doubt overnight' '
    dump_of "$MOVED; put - R 1 2" >dump.txt; rm -rf trail
    for night in "1 2" "2 4"; do records $night | mqlog-audit trail 2>/dev/null; done; trail_fates' <<'EOT'
01 Q CONSUMED
01 Q UNKNOWN
02 R ON_QUEUE
EOT
check 'without data, only a put of the same size outside syncpoint may be a copy' '
    dump_of "style data=no; put - Q 1 1; put - Q 2 2 size=300; start 1; put 1 Q 3 3 size=300; commit 1; put - Q 4 4" | fates | cut -f3' <<'EOT'
UNKNOWN
ON_QUEUE
ON_QUEUE
ON_QUEUE
EOT

check 'copies do not keep the clock from following a change of the time' '
    awk "BEGIN { print \"style time=arrival; at 10:00:00; put - Q 1 1; at 09:00:00\"; for (i = 2; i < 11; i++)
        print \"wait 1; start 1; put 1 Q \" i \" \" i \"; commit 1; put - Q \" 20 + i \" 1 puttime=10:00:00 arrival=10:00:00\" }" |
        script-dump | mqlog-where -f put_time 2>/dev/null | tail -n 1' <<'EOT'
2025-06-02T09:00:09.000Z
EOT

# Checkpoints.
OPEN='put - Q 1 1; start 1; get 1 Q 1; put 1 R 1 2'
check 'a transaction that a later checkpoint does not list is not pending' 'dump_of "$OPEN; table" | fates' <<'EOT'
01 Q UNKNOWN unlisted
02 R UNKNOWN unlisted
EOT
check 'one that it lists is, and one that goes on has its outcome' '
    dump_of "$OPEN; table 1" | fates; dump_of "$OPEN; table; commit 1" | fates' <<'EOT'
01 Q GET_PENDING -
02 R PUT_PENDING -
01 Q CONSUMED -
02 R ON_QUEUE -
EOT

check 'where dmpmqlog ends with an error, the reports and the audit say as at when they answer' \
    -e 'mqlog-where: 0:0:1:4464: the answers are as at this record of 2025-' -e 'mqlog-audit: 0:0:1:4464: the answers are as at' -e 'said "AMQ7722' '
    dump_of "style closing=error; put - Q 1 1" | pipeline >ops.tsv 2>/dev/null; rm -rf trail
    mqlog-where -f fate ops.tsv && mqlog-audit trail ops.tsv' <<'EOT'
ON_QUEUE
EOT
