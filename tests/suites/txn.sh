# shellcheck shell=sh disable=SC2016
# mqlog-txn: outcomes, the message of each get, compaction, times, gaps, and its own output.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# operations FIELDS STEPS...
operations() {
    fields=$1
    shift
    stream_of "$@" >rows && show '$4 == "PUT" || $4 == "GET"' "$fields" <rows
}

check 'a TranNum that is used again is another transaction' '
    stream_of "start 1; put 1 Q 1 1; rollback 1; undo 1 Q 1; end 1; start 1; get 1 Q 9; commit 1; put - Q 1 2" |
        show "NR > 1" op,txn,outcome,puts,gets,rows' <<'EOT'
START t00000000000000070000 ROLLEDBACK - - -
PUT t00000000000000070000 ROLLEDBACK - - -
ROLLBACK t00000000000000070000 ROLLEDBACK 1 0 -
UNDO t00000000000000070000 ROLLEDBACK - - -
END t00000000000000070000 ROLLEDBACK - - -
START t00000000000000071757 COMMITTED - - -
GET t00000000000000071757 COMMITTED - - -
COMMIT t00000000000000071757 COMMITTED 0 1 -
PUT t00000000000000072537 COMMITTED - - -
TOTAL - - - - 10
EOT
check 'unfinished transactions are listed at the end' '
    stream_of "put 3 Q 3 3; commit 3; start xa1; put xa1 Q 1 1; prepare xa1; start 2; get 2 Q 3" | show "NR > 1" pos,op,outcome,puts,gets' <<'EOT'
70000 PUT COMMITTED - -
70717 COMMIT COMMITTED 1 0
70977 START INDOUBT - -
71237 PUT INDOUBT - -
71954 PREPARE INDOUBT 1 0
72214 START INFLIGHT - -
72474 GET INFLIGHT - -
72475 INFLIGHT INDOUBT 1 0
72476 INFLIGHT INFLIGHT 0 1
72477 TOTAL - - -
EOT

check 'a rolled-back get leaves the message, and a committed one frees the slot' \
    'operations op,msgid,length "put - Q 1 1; put - R 1 2; start 1; get 1 Q 1; rollback 1; start 1; get 1 Q 1; commit 1; get - Q 1"' <<'EOT'
PUT 01 9
PUT 02 9
GET 01 9
GET 01 9
GET - -
EOT
check 'a rolled-back put and a purge free the slot' \
    'operations op,msgid "start 1; put 1 Q 1 1; rollback 1; get - Q 1; put - Q 2 2; put - R 2 3; purge Q; get - Q 2; get - R 2"' <<'EOT'
PUT 01
GET -
PUT 02
PUT 03
GET -
GET 03
EOT
check 'a queue is followed from its Qid to its name' \
    'operations queue,msgid "style names=no; put - Q 1 1; style names=yes; get - Q 1"' <<'EOT'
qid:998.1 01
Q 01
EOT

for time in creation arrival; do
    check "compaction moves a message, with $time times" '
        operations op,outcome,msgid,assumed,put "style time=$time; put - Q 1 1; wait 5; put - Q 2 1 puttime=09:00 arrival=09:00" \
            "get - Q 1; get - Q 2; put - Q 1 1 puttime=09:00"' <<'EOT'
PUT COMMITTED 01 - -
PUT COMPACTION 01 compaction 70000
GET COMMITTED - - -
GET COMMITTED 01 - 70000
PUT COMMITTED 01 - -
EOT
    check "an old arrival only suggests compaction, with $time times" '
        operations outcome,assumed "style time=$time; put - Q 1 1; put - Q 2 2 arrival=08:00; put - Q 3 3 puttime=08:00"' <<'EOT'
COMMITTED -
COMMITTED compaction
COMMITTED -
EOT
done
check 'a second put of the same MsgId is no compaction' \
    'operations outcome "put - Q 1 1; wait 1; put - Q 2 1 puttime=09:00; start 1; put 1 Q 3 1 puttime=09:00; commit 1"' <<'EOT'
COMMITTED
COMMITTED
COMMITTED
EOT

check 'a record without a time lies between the puts around it' '
    operations op,time,until,assumed "style time=arrival; get - Q 9; put - Q 1 1 puttime=05:00; get - Q 1; wait 7; put - Q 1 2; get - Q 1"' <<'EOT'
GET - 2025-06-02T09:00:00.000Z -
PUT 2025-06-02T09:00:00.000Z - -
GET 2025-06-02T09:00:00.000Z 2025-06-02T09:00:07.000Z -
PUT 2025-06-02T09:00:07.000Z - -
GET 2025-06-02T09:00:07.000Z end -
EOT
for stray in 2001-01-01 2031-01-01 09:30; do
    check "one PutTime of $stray drags no window" '
        operations time,until,assumed "style time=puttime; put - Q 1 1; wait 10; put - Q 2 2 puttime=$stray; get - Q 1" \
            "wait 10; put - Q 3 3; get - Q 2; wait 10; put - Q 4 4"' <<'EOT'
2025-06-02T09:00:00.000Z - puttime
2025-06-02T09:00:00.000Z 2025-06-02T09:00:20.000Z puttime
2025-06-02T09:00:00.000Z 2025-06-02T09:00:20.000Z puttime
2025-06-02T09:00:20.000Z - puttime
2025-06-02T09:00:20.000Z 2025-06-02T09:00:30.000Z puttime
2025-06-02T09:00:30.000Z - puttime
EOT
done

check 'across a gap, only an unbroken chain keeps its outcome' -e 'gap of' '
    dump_of "put - Q 9 9; start 1; put 1 Q 1 1; start 2; put 2 Q 2 2; start 3; put 3 Q 3 3" \
        "rollback 2; start 2; skip 2000000; commit 1; put 2 Q 4 4; commit 2; get - Q 9" |
        mqlog-records | rows_where "\$4 != \"ROLLBACK\" && !(\$4 == \"START\" && ++n == 4)" | mqlog-decode | mqlog-txn |
        show "\$8 != \"-\" || \$4 == \"INFLIGHT\"" op,msgid,outcome,assumed' <<'EOT'
PUT 09 COMMITTED -
PUT 01 COMMITTED -
PUT 02 UNKNOWN -
PUT 03 UNKNOWN -
PUT 04 COMMITTED -
GET 09 COMMITTED gap
EOT
check 'a large message is no gap, whole or in pieces' \
    'operations op,gap "start 1; put 1 Q 1 1 size=1500000 pieces=261844; put 1 Q 2 2 size=1100000; commit 1; get - Q 1"' <<'EOT'
PUT -
PUT -
GET -
EOT
check 'a filtered dump is UNKNOWN, not in flight' -e 'filtered dump' \
    'stream_of "put 1 Q 1 1; get 2 Q 1; put - Q 2 2" | show "NR > 1" op,outcome' <<'EOT'
PUT UNKNOWN
GET UNKNOWN
PUT COMMITTED
TOTAL -
EOT
check 'a transaction whose end is missing does not borrow the next one' -e 'earlier work with that transaction id is UNKNOWN' \
    'operations outcome "start 1; put 1 Q 1 1; start 1; put 1 Q 2 2; commit 1"' <<'EOT'
UNKNOWN
COMMITTED
EOT

mqlog-records -m A "$FIXTURES/dumps/payments.txt" | mqlog-decode >decoded
check 'rows out of order are refused' -s 2 -e 'sort -n' 'sort -r decoded | mqlog-txn >/dev/null'
check 'rows of two queue managers are refused' -s 2 -e 'A and B' 'sed "\$s/qmgr=A/qmgr=B/" decoded | mqlog-txn >/dev/null'

for time in creation arrival puttime; do
    { echo "style time=$time" && cat "$FIXTURES/dumps/payments.script"; } | script-dump | pipeline >ops.tsv
    check "it changes nothing in its own output, with $time times" 'mqlog-txn ops.tsv | cmp - ops.tsv && mqlog-decode ops.tsv | cmp - ops.tsv'
    check "it keeps what it cannot work out again, with $time times" '
        rows_where "\$4 == \"GET\"" <ops.tsv >gets && mqlog-txn gets >again && rows_where "\$4 == \"GET\"" <again | cmp - gets &&
        show "\$4 == \"TOTAL\"" partial <again' <<'EOT'
yes
EOT
done
check 'two finished chunks can be finished as one' -e 'ends early' '
    { sed 30q decoded | mqlog-txn && sed 1,30d decoded | mqlog-txn; } | mqlog-txn | cut -f1-15 >two && mqlog-txn decoded | cut -f1-15 | cmp - two'

check '-s lists the transactions, also those that only a checkpoint knows' '
    stream_of "start xa1; put xa1 Q 1 1 appl=one; get xa1 R 5; wait 2.5; table xa1 8; commit xa1; wait 1; start 2" | mqlog-txn -s -H' <<'EOT'
txn outcome xid format gtrid bqual appl user first_lsn last_lsn seconds log_bytes puts gets bytes queues note
t00000000000000070000 COMMITTED XA:0002000500000008000000045041594D0000000100000001 131077 5041594D00000001 00000001 one payments 0:0:1:4464 0:0:1:6481 2.500 2017 1 1 9 Q,R -
t00000000000000001000 INFLIGHT MQI:0.8 - - - - - 0:0:0:1000 0:0:0:2000 3.500 71277 0 0 0 - known only from a checkpoint
t00000000000000072277 INFLIGHT MQI:0.2 - - - - - 0:0:1:6741 0:0:1:6741 0.000 0 0 0 0 - -
EOT

check 'a transaction does not take the outcome of a later one with its TranNum' -e 'gap of' '
    dump_of "put - Q 9 9; start 1; put 1 Q 1 1; rollback 1; start 1; put 1 Q 1 2; commit 1" | mqlog-records | sed 5,6d |
        mqlog-decode | mqlog-txn >rows && show "\$4 == \"PUT\"" msgid,outcome <rows && mqlog-where -f fate rows' <<'EOT'
09 COMMITTED
01 UNKNOWN
02 COMMITTED
UNKNOWN
UNKNOWN
ON_QUEUE
EOT
check 'a second run invents nothing from filtered rows' '
    stream_of "put - Q 1 1; purge Q; get - Q 1; start 1; prepare 1; skip 2000000; start 2" 2>/dev/null | grep -e GET -e PUT -e MQI:0.1 |
        mqlog-txn | show "\$4 != \"TOTAL\"" op,outcome,msgid' <<'EOT'
PUT COMMITTED 01
GET COMMITTED -
START UNKNOWN -
PREPARE UNKNOWN -
EOT
check '-s does not call a transaction open once a table lacks it' 'stream_of "table 8; wait 9; table" | mqlog-txn -s -f outcome,seconds' <<'EOT'
UNKNOWN -
EOT
check '-a adds the work outside syncpoint, and written counts only a unit'"'"'s own records' '
    stream_of "start 1; put 1 Q 1 1 appl=one; put - R 1 2 appl=two size=2000 pieces=900; wait 2; commit 1; get - R 1" |
        mqlog-txn -s -a -f outcome,appl,puts,gets,queues,log_bytes,written,start_time,end_time' <<'EOT'
COMMITTED two 1 0 R 3260 3260 2025-06-02T09:00:00.000Z 2025-06-02T09:00:00.000Z
COMMITTED one 1 0 Q 4757 1237 2025-06-02T09:00:00.000Z 2025-06-02T09:00:02.000Z
COMMITTED - 0 1 R 260 260 2025-06-02T09:00:02.000Z 2025-06-02T09:00:02.000Z
EOT
check 'a dump that starts among the parts of one message has the next one whole' -e 'piece is missing' '
    dump_of "start 1; put 1 Q 1 1 size=2000 pieces=900 partsfirst; put 1 Q 2 2 size=2000 pieces=900 partsfirst; commit 1" |
        awk "/^LOG RECORD/ { n++ } n == 0 || n > 2" | pipeline | grep -v error= | show "\$4 == \"PUT\"" msgid,length,parts' <<'EOT'
02 2000 3
EOT
