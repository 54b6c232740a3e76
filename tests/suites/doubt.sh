# shellcheck shell=sh disable=SC2016
# One model behind every report, and doubt that reaches just what it could change.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# The id, queue, fate and cause of each stay in the dump on standard input.
fates() {
    pipeline - >ops.tsv && mqlog-where -f msgid,queue,fate,why ops.tsv | short_ids
}

# without N...: drops those records from a dump.
without() {
    awk -v lost=" $* " '/^LOG RECORD/ { n++ } !index(lost, " " n " ") || /^AMQ7702/'
}

# edit N FROM TO: changes one record of a dump.
edit() {
    awk -v which="$1" -v from="$2" -v to="$3" '/^LOG RECORD/ { n++ } n == which { sub(from, to) } { print }'
}

# without_line N PATTERN: drops a line from one record of a dump.
without_line() {
    awk -v which="$1" -v pattern="$2" '/^LOG RECORD/ { n++ } n != which || $0 !~ pattern'
}

LETTER='header=dlh:2053:PAY.IN:QM1'

check 'a purge by name reaches a letter that was put by Qid' -s 1 -e 'no dead letter is waiting' \
    'stream_of "style names=no; put - D 1 1 $LETTER; style names=yes; purge D" | mqlog-dlq -x'
check 'undo records and an End are a rollback in every report' '
    stream_of "start 1; put 1 Q 1 1; undo 1 Q 1; end 1; wait 60; put - R 1 2" >ops.tsv &&
    mqlog-depth -s -q Q -f rollbacks,final ops.tsv && mqlog-txn -s -f outcome,seconds ops.tsv' <<'EOT'
1 0
ROLLEDBACK 0.000
EOT
check 'a queue that is named late has its name in every report, and -q finds it' '
    stream_of "style names=no; start 1; put 1 D 1 1 $LETTER; commit 1; style names=yes; put - D 2 2" >ops.tsv &&
    mqlog-where -q D -f queue ops.tsv && mqlog-depth -q D -f queue,curdepth ops.tsv | sed 1q &&
    mqlog-txn -s -f queues ops.tsv && mqlog-dlq -f queue ops.tsv && mqlog-where -r -q D -f op,queue ops.tsv | sed 1q' <<'EOT'
D
D
D 1
D
D
D
PUT D
EOT
check 'one word for "not known" does not merge queues' -e 'several queues are called Inconnu' '
    dump_of "put - A 1 1; put - B 1 2; get - A 1" | sed "/^QueueName/s/: .*/: Inconnu/" | fates && mqlog-depth -s -f final ops.tsv' <<'EOT'
01 Inconnu CONSUMED -
02 Inconnu ON_QUEUE -
0
1
EOT
check 'deleting another object of the same name purges nothing' '
    dump_of "put - Q 1 1; purge Q" | edit 2 "Purge Queue" "Delete Object" | edit 2 "Counter: 1" "Counter: 2" | fates &&
    mqlog-depth -s -f queue,final ops.tsv' <<'EOT'
01 Q ON_QUEUE -
Q 1
EOT
check 'a queue that is deleted and defined again keeps one row' '
    dump_of "put - Q 1 1; purge Q; put - Q 1 2" | edit 3 "Counter: 1" "Counter: 2" | pipeline | mqlog-depth -s -f queue,puts,final' <<'EOT'
Q 2 1
EOT
for flag in '' -n; do
    check "a compaction copy has its original's bytes${flag:+, also with $flag}" '
        dump_of "put - Q 1 1 body=one; put - Q 2 1 body=two; put - Q 3 1 body=one; put - Q 4 2 body==1; put - Q 5 2 body==1" |
            mqlog-records | mqlog-decode $flag | mqlog-txn -f op,outcome | grep PUT' <<'EOT'
PUT COMMITTED
PUT COMMITTED
PUT COMPACTION
PUT COMMITTED
PUT COMPACTION
EOT
done

dump_of "put - Q 1 1; get - Q 1; put - D 1 2 $LETTER; start 1; put 1 Q 2 3; get - D 1; commit 1" >early.txt
check 'a stream that ends early leaves only what is settled' -e 'ends early' -e 'dump the log again' '
    mqlog-records early.txt | sed 6q | mqlog-decode | mqlog-txn >ops.tsv && mqlog-where -f fate,why ops.tsv &&
    mqlog-dlq -f live ops.tsv && mqlog-depth -s -f queue,final ops.tsv && sed -n "\$p" ops.tsv | cut -f4,16' <<'EOT'
CONSUMED -
UNKNOWN cut
UNKNOWN cut
unknown
Q -
D -
TOTAL rows=6 partial=yes why=cut
EOT
check 'a second run changes nothing in it' 'mqlog-txn ops.tsv | cmp - ops.tsv'
check '-e gives the cause and the remedy' -e 'ends early' '
    mqlog-where -e -q D ops.tsv | tr -s " \n" "  " | grep -c "not known, because the input ends early.*What to do: dump the log again"' <<'EOT'
1
EOT
check 'so does a dump that opens and never closes' -e 'AMQ7702' 'grep -v AMQ7702 early.txt | fates | sed -n "\$p"' <<'EOT'
03 Q UNKNOWN cut
EOT
check 'rows out of order end the stream, which says so' -e 'out of log order' '
    mqlog-records early.txt | mqlog-decode | sed -e "4h" -e "\$s/ last=yes//" -e "\$G" | mqlog-txn | mqlog-where -f fate,why' <<'EOT'
CONSUMED -
CONSUMED -
UNKNOWN order
EOT

for overhead in no yes; do
    check "one lost get leaves open only what was waiting, with overhead=$overhead" -e 'gap of' -e 'the fate of 2 messages is UNKNOWN' '
        dump_of "style overhead=$overhead; put - Q 1 1; get - Q 1; put - Q 1 2; put - Q 2 3; put - R 1 4 size=70000; get - Q 1; get - Q 2; put - Q 3 5" |
            without 6 | fates' <<'EOT'
01 Q CONSUMED -
02 Q UNKNOWN hole
03 Q CONSUMED -
04 R UNKNOWN hole
05 Q ON_QUEUE -
EOT
done
check 'a hole with room for a get and a put leaves a later get open' -e 'gap of' \
    'dump_of "put - Q 1 1; get - Q 1; put - Q 1 2; get - Q 1" | without 2 3 | fates' <<'EOT'
01 Q UNKNOWN hole
EOT
check 'a hole leaves a pending transaction open to doubt, unless its chain goes on' -e 'gap of' \
    'dump_of "start 1; put 1 Q 1 1; start 2; put 2 Q 2 2; commit 1; put 2 Q 3 3" | without 5 | fates' <<'EOT'
01 Q UNKNOWN hole
02 Q PUT_PENDING -
03 Q PUT_PENDING -
EOT
check 'a transaction that lost one small record keeps its outcome' -e 'gap of' '
    dump_of "start 1; put 1 Q 1 1; get 1 R 5; commit 1; get - Q 1" | without 3 | fates && show "\$4 == \"PUT\"" outcome <ops.tsv' <<'EOT'
01 Q CONSUMED -
COMMITTED
EOT
check 'a depth is known again once the queue is seen to be empty' -e 'gap of' -e 'the depth of 1 queue is not known for part of the time' '
    dump_of "put - Q 1 1; put - Q 2 2; put - R 1 3; get - R 1; get - R 9; get - Q 1; get - Q 2; put - R 1 4" | without 5 | pipeline |
        mqlog-depth -f queue,curdepth,why | sed 1,4d' <<'EOT'
Q - hole
Q 0 -
R 1 -
EOT
check 'records of two logs that are sorted together overlap' -e 'starts inside' '
    { dump_of "put - Q 1 1; put - Q 2 2" | mqlog-records && dump_of "skip 300; get - Q 1" | mqlog-records; } | sort -n |
        mqlog-decode | mqlog-txn | mqlog-where -f fate | sed 1q' <<'EOT'
UNKNOWN
EOT

check 'an unknown record on a slot touches that slot' -e 'unknown record type' -e 'layout file' \
    'dump_of "put - Q 1 1; put - Q 2 2; get - Q 1" | edit 3 "Get Message" "Remove Message" | fates' <<'EOT'
01 Q UNKNOWN type
02 Q ON_QUEUE -
EOT
check 'on a queue, that queue, and with neither, nothing' -e 'unknown record type' \
    'dump_of "put - Q 1 1; put - R 1 2; purge Q; other Novel" | edit 3 "Purge Queue" "Clear Queue" | fates' <<'EOT'
01 Q UNKNOWN type
02 R ON_QUEUE -
EOT
check 'in a transaction, that transaction' -e 'unknown record type' \
    'dump_of "start 1; put 1 Q 1 1; start 2; put 2 Q 2 2; commit 1" | edit 5 "Commit" "Finish" | fates' <<'EOT'
01 Q UNKNOWN type
02 Q PUT_PENDING -
EOT

check 'a whole dump that prints no PrevLSN lines is not taken to be cut' '
    dump_of "start 1; put 1 Q 1 1; commit 1; put - Q 2 2; get - Q 1" | grep -v -e ^PrevLSN -e ^AMQ77 | fates' <<'EOT'
01 Q CONSUMED -
02 Q ON_QUEUE -
EOT
check 'PrevLSN 0 starts another transaction, where they are chained' -e 'with the same id is still open' '
    dump_of "put 2 R 1 9; commit 2; put 1 Q 1 1; put 1 Q 2 2; commit 1" | edit 4 "^PrevLSN.*" "PrevLSN . . . . : <0:0:0:0>" | fates' <<'EOT'
09 R ON_QUEUE -
01 Q UNKNOWN chain
02 Q ON_QUEUE -
EOT
check 'a message in pieces does not hide a broken chain, even with the hole check relaxed' -e '(PrevLSN) is not in the input' '
    echo "LsnSlack 100000" >relaxed && export MQLOG_LAYOUT=relaxed &&
    dump_of "start 1; put 1 Q 1 1; rollback 1; start 1; put - R 1 2 size=2000 pieces=900; put 1 Q 2 3; commit 1" | without 3 4 | fates | sed 1q' <<'EOT'
01 Q UNKNOWN chain
EOT
check 'a commit after an undo record is not believed' -e 'do not fit together' 'dump_of "start 1; put 1 Q 1 1; undo 1 Q 1; commit 1" | fates' <<'EOT'
01 Q UNKNOWN chain
EOT

check 'where slots do not hold up, no join on that queue is trusted' -e 'MapIndex does not show' '
    dump_of "put - R 1 9; get - R 1; put - Q 1 1; get - Q 7; put - Q 1 2; get - Q 7; put - Q 1 3 $LETTER" | fates &&
    mqlog-dlq -f live ops.tsv && mqlog-depth -q Q -f curdepth ops.tsv | sort -u' <<'EOT'
09 R CONSUMED -
01 Q UNKNOWN joins
02 Q UNKNOWN joins
03 Q UNKNOWN joins
unknown
unknown
unknown
-
EOT
check 'the doubt about joins goes along with selected rows' -e 'MapIndex does not show' '
    stream_of "put - R 1 9; get - R 1; put - Q 1 1; get - Q 7; put - Q 1 2; get - Q 1" >ops.tsv &&
    for text in "message 9" "message 2"; do
        mqlog-where -r -g "$text" ops.tsv | mqlog-txn | mqlog-where -r | mqlog-where -f queue,fate,why
    done' <<'EOT'
R	CONSUMED	-
Q	UNKNOWN	joins
EOT
check 'a purge that names no queue is damage' -s 3 -e 'names no queue' '
    dump_of "put - Q 2 1 $LETTER; purge Q" | without_line 2 "^(QueueName|Qid)" | pipeline - | mqlog-dlq -f live' <<'EOT'
unknown
EOT
check 'so is one whose Qid is cut short, where it has no name' -s 3 -e 'names no queue' '
    dump_of "style names=no; put - Q 2 1 $LETTER; purge Q" | edit 2 ", Counter.*" "" | pipeline - | mqlog-dlq -f live' <<'EOT'
unknown
EOT
check 'but not the deletion of an object that says it is no queue' '
    stream_of "put - Q 2 1 $LETTER; other AQM%20Delete%20Object" | mqlog-dlq -f live' <<'EOT'
yes
EOT
check 'gets without a put are counted also when a search finds its message' -e '1 get is not listed' \
    'stream_of "get - Q 7; put - Q 1 1" | mqlog-where -g "message 1" -f fate' <<'EOT'
ON_QUEUE
EOT

check 'a message is free from its undo record on' -e 'gap of' \
    'dump_of "put - Q 1 1; start 1; get 1 Q 1; undo 1 Q 1; get - Q 1; end 1" | without 5 | fates' <<'EOT'
01 Q UNKNOWN hole
EOT
check 'an unknown record on a slot is not the end of its transaction' -e 'unknown record type' \
    'dump_of "start 1; put 1 Q 1 1; get 1 R 7" | edit 3 "Get Message" "Remove Message" | fates' <<'EOT'
01 Q PUT_PENDING -
EOT
check 'a Qid that is used again after a delete is another queue' \
    'dump_of "put - A 1 1; purge A; put - A 1 2" | edit 2 "Purge Queue" "Delete Object" | edit 3 ": A\$" ": B" | fates' <<'EOT'
01 A PURGED -
02 B ON_QUEUE -
EOT
check 'a starting depth does not outlast a hole' -e 'gap of' \
    'dump_of "put - A 1 1; put - B 1 2; put - A 2 3" | without 2 | pipeline | mqlog-depth -s -d B=5 -q B -f final' <<'EOT'
-
EOT
check 'compaction in a dump without data is no sign of broken joins' -e 'without message data' \
    'dump_of "style data=no; get - Q 9; put - Q 2 2; put - Q 1 2; put - Q 2 3; get - Q 1" | fates' <<'EOT'
- Q UNKNOWN copy
- Q CONSUMED -
- Q ON_QUEUE -
EOT
for record in 1 2; do
    check "compaction leaves no message behind when record $record has an unreadable header" -s 3 -e 'hex line' '
        dump_of "put - Q 2 1; put - Q 1 1; get - Q 1" | without_line $record ^00096 | pipeline >ops.tsv
        mqlog-where -f fate,why ops.tsv; mqlog-depth -s -f final ops.tsv' <<'EOT'
UNKNOWN damage
CONSUMED -
-
EOT
done
check 'an unreadable message is not doubted once it is got, nor for a put in syncpoint' -s 3 -e 'hex line' '
    dump_of "put - Q 1 1; put - R 1 2; put - Q 2 3; get - Q 1; start 1; put 1 R 2 4; commit 1" |
        without_line 1 ^00096 | without_line 2 ^00096 | pipeline | mqlog-where -f queue,fate' <<'EOT'
Q CONSUMED
R ON_QUEUE
Q ON_QUEUE
R ON_QUEUE
EOT
check 'a message without a MsgId is known by its arrival time and its bytes' -e 'own copy' \
    'dump_of "put - Q 2 0; put - Q 1 0; get - Q 1; put - Q 2 0; put - Q 3 0 arrival=09:00:01" | fates' <<'EOT'
- Q CONSUMED -
- Q UNKNOWN copy
- Q ON_QUEUE -
EOT
check 'a get that lost its slot may have taken what its own transaction put' -s 3 -e 'MapIndex is missing' '
    dump_of "start 1; put 1 D 1 1 $LETTER; get 1 D 1; commit 1" | without_line 3 ^MapIndex | pipeline >ops.tsv
    mqlog-where -f fate,why ops.tsv; mqlog-dlq -f live ops.tsv' <<'EOT'
UNKNOWN damage
unknown
EOT
check 'a rollback that ends after the next get does not give the message back' '
    dump_of "put - Q 1 1; start 1; get 1 Q 1; undo 1 Q 1; start 2; get 2 Q 1; end 1" | fates &&
    mqlog-depth -s -f rollbacks,final ops.tsv &&
    mqlog-where -e ops.tsv | tr -s " \n" "  " | grep -c "got at an unknown time (LSN [0-9:]*). Its transaction t[0-9]* rolled back"' <<'EOT'
01 Q GET_PENDING -
1 0
1
EOT
check 'a slot that is used again between an undo record and its End displaces nothing' '
    dump_of "start 1; put 1 Q 1 1; undo 1 Q 1; put - Q 1 2; end 1" | tee undone.txt | fates &&
    ! grep displaced= ops.tsv && mqlog-check undone.txt >/dev/null' <<'EOT'
01 Q PUT_ROLLEDBACK -
02 Q ON_QUEUE -
EOT
check 'a depth is not known from a record that may have ended a transaction on that queue' -e 'unknown record type' '
    dump_of "start 1; put 1 Q 1 1; rollback 1; put - Q 2 2; put - R 1 3" | edit 3 Rollback Abort | pipeline |
        mqlog-depth -f queue,curdepth,why' <<'EOT'
Q 1 -
Q - type
Q - type
R 1 -
EOT
check 'unless the transaction goes on' -e 'unknown record type' '
    dump_of "start 1; put 1 Q 1 1; prepare 1; put - Q 2 2; commit 1" | edit 3 Prepare Novel | pipeline | mqlog-depth -f curdepth,uncom' <<'EOT'
1 1
2 1
2 0
EOT
check 'a saved live=yes does not outlast a later stream that may have taken the letter' -e 'not known (live=unknown)' '
    dump_of "put - D 1 1 $LETTER; put - Q 1 2 size=900; get - D 1" >days.txt &&
    without 3 <days.txt | pipeline | mqlog-dlq >letters.tsv && without 1 2 <days.txt | pipeline >later.tsv &&
    mqlog-dlq -f live letters.tsv && mqlog-dlq -f live letters.tsv later.tsv' <<'EOT'
yes
unknown
EOT
check 'what may be the compaction copy of an older message does not show that one moved on' -e '0 moved on + 1 in doubt' '
    stream_of "put - Q 1 1; get - Q 1; wait 600; put - R 1 1 arrival=08:00:00" | mqlog-where -T -U -q Q -f next,doubt' <<'EOT'
unknown namesake
EOT
check 'an undo record does not free the slot of a put by another transaction' '
    dump_of "start 1; put 1 Q 1 1; undo 1 Q 1; start 2; put 2 Q 1 2; undo 1 Q 1; end 1; commit 2; get - Q 1" | fates' <<'EOT'
01 Q PUT_ROLLEDBACK -
02 Q CONSUMED -
EOT
check 'a transaction with a damaged record and no known end blames the damage, not a type' -s 3 -e 'MapIndex is missing' '
    dump_of "start 1; put 1 Q 1 1; get 1 R 1; end 1" | without_line 3 ^MapIndex | pipeline | mqlog-where -f fate,why' <<'EOT'
UNKNOWN damage
EOT
for verb in 'get - Q 1' 'purge Q'; do
    check "$verb: a record that has lost its Qid may be of a queue that has no name" -e 'too damaged' '
        dump_of "style names=no; put - Q 1 1; style names=yes; $verb" | without_line 2 ^Qid | pipeline |
        mqlog-where -f fate,why' <<'EOT'
UNKNOWN damage
EOT
    check "$verb: and so may a put before it" -e 'too damaged' '
        dump_of "put - Q 1 1 $LETTER; style names=no; $verb" | without_line 1 ^Qid | pipeline >ops.tsv &&
        mqlog-where -f fate,why ops.tsv && mqlog-dlq -f live ops.tsv && mqlog-depth -s -f queue,final ops.tsv | grep ^Q' <<'EOT'
UNKNOWN damage
unknown
Q -
EOT
done
check 'a lost Qid does no harm where another record gives it for that name' '
    dump_of "style names=no; put - X 1 9; style names=yes; put - Q 1 1; put - Q 2 2; get - Q 1" |
    without_line 4 ^Qid | pipeline | mqlog-where -f fate' <<'EOT'
ON_QUEUE
CONSUMED
ON_QUEUE
EOT
check 'saved letters and their whole stream give one answer in either order' '
    stream_of "put - D 1 1 $LETTER; put - Q 1 2" >whole.tsv && mqlog-dlq whole.tsv >letters.tsv &&
    mqlog-dlq -f live letters.tsv whole.tsv && mqlog-dlq -f live whole.tsv letters.tsv' <<'EOT'
yes
yes
EOT
