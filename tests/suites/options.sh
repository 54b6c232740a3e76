# shellcheck shell=sh disable=SC2016
# The options that the reports share: -q, -W, -z and -j.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/messages/dead.mq "$FIXTURES"/route/* "$FIXTURES"/recovery/*depot* .
pipeline "$FIXTURES"/dumps/payments.txt >ops.tsv
stream_of 'at 2025-03-01T09:00:00; start 1; put 1 PAY.A 1 1; put 1 PAY.B 1 2; commit 1' \
    'at 2025-03-01T10:00:00; start 2; get 2 PAY.A 1; commit 2' \
    'at 2025-03-02T12:00:00; start 3; put 3 123 1 3; commit 3' \
    'at 2025-03-03T00:00:00; start 4; put 4 OTHER 1 4; rollback 4' >days.tsv

stays() {
    mqlog-where -f queue "$@" days.tsv | tr '\n' ' ' && echo .
}
check '-W keeps the stays that overlap the window' -e 'beyond the log' '
    stays -W 2025-03-01T09:20,09:40; stays -W 2025-03-01T10:00,10:00; stays -W 2025-03-01T10:01,11:00
    stays -W 2025-03-03T00:01,; stays -z +02:00 -W 2025-03-01T11:20,11:40' <<'EOT'
PAY.A PAY.B .
PAY.A PAY.B .
PAY.B .
PAY.B 123 .
PAY.A PAY.B .
EOT
check 'a date as the end includes that day, and no more' -e 'beyond the log' '
    stays -P 2025-03-02,2025-03-02; stays -W 2025-03-02,2025-03-02; stays -z -01:00 -P 2025-03-02,2025-03-02
    mqlog-depth -s -f queue,puts -q 123 -W ,2025-03-02 days.tsv' <<'EOT'
123 .
PAY.B 123 .
123 OTHER .
123 1
EOT
check 'a stay that may have ended is listed, with a notice' -e '1 message listed may lie outside' \
    'grep -v TOTAL days.tsv | mqlog-where -f queue,fate -q PAY.B -W 2025-03-02,' <<'EOT'
PAY.B UNKNOWN
EOT
check '-q takes both wildcards' 'stays -q "PAY.?"; stays -q "*R" -q "1*"' <<'EOT'
PAY.A PAY.B .
123 OTHER .
EOT
check 'a wildcard adds a backout queue to mqlog-dlq' 'mqlog-dlq -q "PAY.*" -f queue days.tsv' <<'EOT'
PAY.B
EOT
check 'mqlog-dlq takes a window and a zone' 'mqlog-dlq -s -z +02:00 -W 11:20,11:31 -f reason,oldest ops.tsv' <<'EOT'
MQRC_Q_FULL 2025-06-02T11:30:00.000+02:00
EOT
check 'mqlog-txn -s takes a queue and a window' '
    mqlog-txn -s -f puts,gets -q "*.A" days.tsv && mqlog-txn -s -f queues -W 2025-03-02,2025-03-02 days.tsv' <<'EOT'
2 0
0 1
123
EOT
check 'and says when they leave nothing' -s 1 -e 'no unit of work' 'mqlog-txn -s -q NONE days.tsv'
check 'the stream is never narrowed' -s 2 -e '-W needs -s' 'mqlog-txn -W 09:00,10:00 days.tsv'
check 'mqlog-route takes all three' '
    mqlog-route -q "*.HULL" -z +01:00 -f time route-reports.mq | sed 1q &&
    mqlog-route -W 09:00:11,09:00:12 -f route route-reports.mq | uniq | cut -c45-' <<'EOT'
2025-11-14T10:00:20.000+01:00
2b02
EOT
check 'and says when no route is left' -s 1 -e 'no route has' 'mqlog-route -q NONE route-reports.mq'
for report in where depth dlq 'txn -s' route; do
    check "mqlog-$report refuses a bad window" -s 2 -e '-W takes FROM,TO' 'mqlog-$report -W noon ops.tsv'
done

check '-j has numbers, null, and names that stay strings' '
    mqlog-where -jH -f queue,get_time,backouts,seconds,length -q PAY.A -q 123 days.tsv &&
    mqlog-depth -j -s -f queue,puts,final -q 123 days.tsv && mqlog-txn -sj -f format,puts -q 123 days.tsv &&
    mqlog-route -j -f hop,delta route-leeds-york.txt | sed 2q &&
    mqlog-recovery -j -t end -l extents-depot.txt -f kind,age qmstatus-depot.txt | sed 1q' <<'EOT'
{"queue":"PAY.A","get_time":"2025-03-01T10:00:00.000Z","backouts":0,"seconds":3600.000,"length":9}
{"queue":"123","get_time":null,"backouts":0,"seconds":null,"length":9}
{"queue":"123","puts":1,"final":1}
{"format":null,"puts":1}
{"hop":1,"delta":null}
{"hop":2,"delta":2.50}
{"kind":"restart","age":null}
EOT
check 'rows of the stream are as mqlog-show -j prints them' '
    mqlog-show -j ops.tsv >want && mqlog-txn -j ops.tsv | cmp - want &&
    mqlog-dlq -x dead.mq 2>/dev/null | mqlog-show -j >want && mqlog-dlq -xj dead.mq 2>/dev/null | cmp - want'
check 'text from a message stays text' '
    dump_of "put - Q 1 1 body=%22%5C%1B%25%C3%A9; put - Q 2 2 body=%FF%00" | mqlog-decode -j -f ccsid,body | sed 1d' <<'EOT'
{"ccsid":1208,"body":"\"\\\u001b%é"}
{"ccsid":1208,"body_base64":"/wA="}
EOT
check 'sentences are no table' -s 2 -e 'the other options given print none' 'mqlog-where -e -j ops.tsv'

check 'a usage lists each shared option that is taken, and no other' '
    for program in audit check decode depth dlq extract mask records recovery route show txn where; do
        for option in H f j W; do
            listed=$(mqlog-$program -h | grep -c "^  -$option ")
            refused=$(mqlog-$program -$option x -V 2>&1 | grep -c "unknown option")
            [ "$listed" != "$refused" ] || echo "$program -$option"
        done
    done'
