# shellcheck shell=sh disable=SC2016,SC2034
# mqlog-overview: its thresholds, its sentences and commands, the traffic and the page.
# tests/suites/troubles.sh has the random nights.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

cp "$FIXTURES/dumps/payments.txt" .

# times_over COUNT STEPS [FIRST]: the steps so often, with @ for a number that starts at FIRST, or else at 1.
times_over() {
    awk -v count="$1" -v steps="$2" -v first="${3:-1}" \
        'BEGIN { for (n = first; n < first + count; n++) { line = steps; gsub(/@/, n, line); print line } }'
}

steady() {
    times_over "$1" 'put - Q 1 @; wait 0.2; get - Q 1; wait 9.8' "${2:-1}"
}

# stops_for COUNT: the consumer is away while so many messages come, one in ten seconds.
stops_for() {
    times_over "$1" 'put - Q @ @; wait 10' 500
    times_over "$1" 'get - Q @' 500
}

# findings STEPS [OPTION ...]
findings() {
    printf '%s\n' "$1" | script-dump >dump.txt
    shift
    mqlog-overview -f kind,queue,count "$@" dump.txt
}

STALL=$(steady 30 && stops_for 12 && steady 30 100)
printf '%s\n' "$STALL" | script-dump >stall.txt

check 'a stall says from when, how deep and when it cleared' -s 1 'mqlog-overview -z +01:00 stall.txt' <<'EOT'
stall - Q 2025-06-02T10:05:00.000+01:00 2025-06-02T10:07:00.000+01:00 9 From 10:05:00, 9 messages waited for up to 2 min, where the usual is under a second. Nothing was got for 2 min. The depth reached 12, and it cleared at 10:07:00. mqlog-depth -H -f time,queue,curdepth,uncom,msgage -i 5 -q Q -W 2025-06-02T10:04:55+01:00,2025-06-02T10:07:06+01:00 -z +01:00 stall.txt
EOT
check 'a pause of under a minute is no stall' 'findings "$(steady 30 && stops_for 5 && steady 30 100)"' </dev/null
check 'a stall that takes nearly all of the log does not become the usual' -s 1 '
    findings "$(steady 6 && stops_for 300)"' <<'EOT'
stall Q 297
EOT
check 'a stall that the log starts in is found' -s 1 'findings "$(stops_for 30 && steady 90)"' <<'EOT'
stall Q 27
EOT
check 'a queue that is filled all night and read once is no stall' 'findings "$(stops_for 300 && steady 9)"' </dev/null
check 'one message must wait five minutes' -s 1 '
    findings "$(steady 9); put - Q 1 50; wait 290; get - Q 1" &&
    findings "$(steady 9); put - Q 1 50; wait 300; get - Q 1"' <<'EOT'
stall Q 1
EOT
check 'every message is two minutes late, at the usual rate' -s 1 '
    findings "$(steady 90 && times_over 12 "put - Q @ @; wait 10" 500 &&
        awk "BEGIN { for (n = 500; n < 600; n++) print \"get - Q \" n \"; put - Q \" n + 12 \" \" n + 12 \"; wait 10\" }" &&
        times_over 12 "get - Q @" 600 && steady 90 100)"' <<'EOT'
stall Q 109
EOT
check 'messages that a selector passes over are no stall' '
    findings "$(steady 9 && times_over 5 "put - Q @ @" 50 && steady 90 100 && times_over 5 "get - Q @" 50)"' </dev/null
check 'a batch that is far later than its habit is a stall' -s 1 '
    findings "$(for n in 9 9 9 9 60 9 9; do steady 9 && stops_for $n; done)"' <<'EOT'
stall Q 57
EOT
check 'a stall outside the window is left out, and one that reaches into it is whole' -s 1 '
    findings "$STALL" -W 09:08,09:09 && findings "$STALL" -W 09:06,09:09' <<'EOT'
stall Q 9
EOT
check 'a stall that ends in a purge or in expiry is found in its own window' '
    for ending in "purge Q" "$(times_over 30 "get - Q @" 500)"; do
        findings "$(steady 30 && times_over 30 "put - Q @ @ expiry=100; wait 10" 500); wait 5; $ending" \
            -W 09:06,09:07 -f detail | sed "s/.*The depth/The depth/"
    done' <<'EOT'
The depth reached 30, and the queue was purged at 09:10:05.
The depth reached 30, and it cleared at 09:10:05.
EOT
check 'a consumer that rolls back each message has stopped' -s 1 '
    findings "$(steady 30 && times_over 30 "put - Q @ @; start @; get @ Q @; rollback @; wait 10" 500 &&
        times_over 30 "get - Q @" 500)"' <<'EOT'
stall Q 27
EOT
check 'a consumer that takes one message at each restart has stopped' -s 1 '
    findings "$(steady 30 && times_over 24 "put - Q @ @; wait 10" 500); get - Q 500
        $(times_over 24 "put - Q @ @; wait 10" 524); get - Q 501
        $(times_over 24 "put - Q @ @; wait 10" 548 && times_over 70 "get - Q @" 502)"' <<'EOT'
stall Q 69
EOT
check 'a stall gives the date if it clears on another day' '
    findings "at 23:54:00; $(steady 30 && stops_for 30)" -f detail | sed "s/.*The depth/The depth/"' <<'EOT'
The depth reached 30, and it cleared at 2025-06-03 00:04:00.
EOT
check 'a stall that runs into a gap is not said to clear' '
    findings "$(steady 30 && times_over 30 "put - Q @ @; wait 10" 500 && times_over 10 "get - Q @" 500)
        skip 5000; $(steady 30 100)" -f detail 2>/dev/null | sed -n "s/.*The depth/The depth/p"' <<'EOT'
The depth reached at least 10, and it went on until at least 09:10:00. It may have been worse, since the log does not show all of it.
EOT

PREPARED='put - Q 1 1; start xa1; get xa1 Q 1; prepare xa1'
check 'a prepared transaction needs a minute of later log' -s 1 '
    findings "$PREPARED; wait 59; table xa1" && findings "$PREPARED; wait 60; table xa1"' <<'EOT'
indoubt Q 1
EOT
check 'and is found in a dump that is cut short' -s 1 -e 'cut short' '
    dump_of "$PREPARED; $(steady 20 10)" | sed /AMQ7702/d | mqlog-overview -f kind' <<'EOT'
indoubt
unknown
EOT
check 'an XA transaction from before the log may be in doubt, and has no usual' '
    findings "table xa1; $(steady 30); table xa1" -f detail | sed "s/.* was open/open/; s/pinned .* of log/pinned/"' <<'EOT'
open for at least 5 min, and pinned. It is an XA transaction that is open from before the log to its end, and so may be in doubt: dspmqtrn shows that.
EOT
check 'a message from before the dump can be poison, but not several that had one slot' '
    twice="start 1; get 1 Q 7; rollback 1; start 2; get 2 Q 7; rollback 2"
    findings "$twice; get - Q 7; $twice; get - Q 7" &&
    findings "$twice; wait 5; $twice" || mqlog-overview -f command dump.txt | sh | grep -c ROLLEDBACK' <<'EOT'
poison Q 1
4
EOT
check 'poison takes three rollbacks, and many messages are one row' -s 1 '
    findings "put - Q 1 1; $(times_over 2 "start @; get @ Q 1; rollback @")" &&
    findings "put - Q 1 1; put - Q 2 2; $(times_over 3 "start @; get @ Q 1; get @ Q 2; rollback @")"' <<'EOT'
poison Q 2
EOT
check 'a job that always takes minutes is no finding, until it takes half an hour' -s 1 '
    quick=$(times_over 20 "start @; put @ Q @ @; commit @")
    findings "$quick; $(times_over 4 "start @; put @ R @ @; wait 200; commit @" 50)" &&
    findings "$quick; $(times_over 4 "start @; put @ R @ @; wait 1800; commit @" 50)"' <<'EOT'
longuow R 4
EOT

DEAD='put - IN 1 1; wait 1; start 1; get 1 IN 1; put 1 DLQ 1 1; commit 1
    put - DLQ 2 2 header=dlh:2053:IN:QM; put - DLQ 3 3 header=dlh:2053:IN:QM; put - DLQ 4 4 header=dlh:2035:OUT:QM
    start 2; put 2 DLQ 5 5 header=dlh:2051:IN:QM; rollback 2; get - DLQ 2'
dump_of "$DEAD" >dead.txt
check 'dead letters are by destination and reason, also without an MQDLH' '
    mqlog-overview -f detail dead.txt | sed "s/:.*//"' <<'EOT'
2 messages for IN at QM became dead letters with MQRC_Q_FULL, and 1 is still there
1 message for IN became a dead letter, and is still there
1 message for OUT at QM became a dead letter with MQRC_NOT_AUTHORIZED, and is still there
EOT
check 'a message that dies again and again is one message' '
    findings "$(times_over 3 "put - DLQ 1 1 header=dlh:2053:IN:QM; get - DLQ 1")" -f count,detail | sed "s/:.*//"' <<'EOT'
1 1 message for IN at QM became a dead letter with MQRC_Q_FULL, 3 times in all, and is no longer there
EOT
check 'the messages of a file are not dead letters just for being in one' -s 1 '
    mqlog-overview -f kind "$FIXTURES/messages/browse.txt"' <<'EOT'
unknown
EOT
check '-q takes the destination of a dead letter too' -s 1 'findings "$DEAD" -q OUT' <<'EOT'
dead DLQ 1
EOT

check 'what the input does not show is a finding, whose command works' '
    dump_of "$(steady 3); put - Q 2 9; skip 5000; $(steady 3 4)" >hole.txt
    dump_of "style data=no; $(steady 3)" >nodata.txt
    dump_of "$(steady 3)" | tee sound.txt | sed "/AMQ7702/d" >cut.txt
    for input in hole.txt nodata.txt cut.txt "-W 11:00,12:00 sound.txt" "-q q sound.txt" "-k json:ref sound.txt"; do
        mqlog-overview -f kind,count,detail $input | sed "s/: .*//"
        mqlog-overview -f command $input | sh | count
    done 2>/dev/null' <<'EOT'
unknown 1 The fate of 1 message is not known, because part of the log is missing
2
unknown 0 Dead letters, expiry and losses cannot be seen, because the dump was made without message data
2
unknown 0 Findings may be missing, because the input ends early
2
unknown 0 The log does not reach into the window
2
unknown 0 No queue named with -q is in the input
2
unknown 0 Duplicates cannot be seen, because -k finds a reference in no message
2
EOT

check 'a log that falls short of the window is named, though another covers it' -e 'the log of B runs only from' '
    dump_of "$(steady 3)" >short.txt; mqlog-overview -W 09:08,09:10 A=stall.txt B=short.txt' </dev/null
check 'logs without names do not hide a loss in silence' -s 1 -e 'two logs' '
    dump_of "wait 65; put - QMB 1 1 corr=1 header=xqh:IN:QMB:1; get - QMB 1" >a.txt
    dump_of "$(steady 20 10)" >b.txt
    mqlog-overview -f detail a.txt b.txt
    mqlog-overview -f command a.txt b.txt 2>/dev/null | sh 2>/dev/null | grep -c SENT
    mqlog-overview -f kind,count QMA=a.txt QMB=b.txt' <<'EOT'
1 message was sent and not seen to arrive. Losses cannot be shown, because a log has no name: name each, as in QM1=one.txt QM2=two.txt.
1
lost 1
EOT

check 'a command names only the log that it is about, or else does without that' '
    mqlog-overview -f command -q Q A=stall.txt B=payments.txt | sed "s/ -H .*Z / /"
    { mqlog-txn A=stall.txt && mqlog-txn B=payments.txt; } >both.tsv
    mqlog-overview -f command -q Q both.tsv | sh | count' <<'EOT'
mqlog-depth A=stall.txt
14
EOT
check 'the commands for standard input read theirs' -e 'put the same pipe in front' '
    command=$(mqlog-overview -f command -q AUDIT <payments.txt); sh -c "$command" <payments.txt | cut -f 4' <<'EOT'
appl
nightbatch
EOT
check 'any name of a file survives pasting, also from JSON' '
    mkdir odd && cd odd && for name in "it'\''s \$(touch x) \`touch x\` *" "100%25 \\n!" "$(printf "a\tb\nc\033")" -dash; do
        cp ../payments.txt "./$name"
        mqlog-overview -f command -q AUDIT -- "$name" | sh | grep -c nightbatch
    done
    mqlog-overview -j -f command -q AUDIT 100* | grep -c "100%'\'\''25" && test ! -e x' <<'EOT'
1
1
1
1
1
EOT

dump_of 'put - DLQ 1 1 appl=<script>alert(1)</script> body=SECRET header=dlh:2053:$(touch%20x)%27"<b>%1b%25:`id`' \
    'put - Q 1 2 body={"ref":"<i>SECRET"}; put - Q 2 3 body={"ref":"<i>SECRET"}; wait 5; table' >odd.txt
check 'text from a message stays text in a command' '
    mqlog-overview -f command odd.txt | sh | grep -c MQRC_Q_FULL && test ! -e x' <<'EOT'
1
EOT
check 'and in the page, which has no payload, script or address' -s 1 '
    mqlog-overview -k json:ref -f detail odd.txt | grep -c SECRET
    mqlog-overview -p -k json:ref odd.txt >page.html
    grep -c "&#60;script&#62;alert" page.html && grep -c "&#60;b&#62;" page.html
    grep -E "SECRET|<(script|b|i)>|//|$(printf "\033")" page.html' <<'EOT'
1
1
1
EOT
check 'the chart has the depth that mqlog-depth has, older messages too, and marks the stall' '
    dump_of "put - Q 90 90; get - Q 91; get - Q 90; $(steady 9); $(times_over 12 "put - Q @ @; wait 10" 500)" \
        "get - Q 92; $(times_over 12 "get - Q @" 500)" >older.txt
    mqlog-depth -s -f peak older.txt 2>/dev/null
    mqlog-overview -p older.txt | sed -n -e "s/.*aria-label=.The depth reached \([0-9]*\).*/\1/p" -e "s/.*>\(1. Stall\)<.*/\1/p"' <<'EOT'
13
13
1. Stall
EOT
check 'the page of a healthy night says so' 'dump_of "$(steady 9)" | mqlog-overview -p >page.html && grep "<h1>" page.html' <<'EOT'
<h1>MQ overview: no findings</h1>
EOT

check 'the traffic is by interval, queue and application' '
    mqlog-overview -s -H -i 30m -q "PAY.*" payments.txt | awk "\$4 != \"-\"" | cut -f 1,3-' <<'EOT'
time queue appl puts gets rollbacks log_bytes wait_median wait_p95 wait_max reply_median reply_p95 reply_max
2025-06-02T09:00:00.000Z PAY.IN pay-api 5 9 6 6155 3.000 7.000 7.000 0.120 0.120 0.120
2025-06-02T09:00:00.000Z PAY.REPLY ledger 1 1 0 987 0.230 0.230 0.230 - - -
2025-06-02T09:30:00.000Z PAY.IN pay-api 1 1 0 1009 - - - - - -
2025-06-02T09:30:00.000Z PAY.REPLY ledger 1 0 0 727 - - - - - -
EOT
check 'percentiles are by rank, and dynamic queues with one stem are one' '
    dump_of "$(times_over 20 "put - AMQ.683D6A50000000@ 1 @; wait @; get - AMQ.683D6A50000000@ 1" 10)" |
        mqlog-overview -s -z +05:30 -f time,queue,puts,wait_median,wait_p95,wait_max' <<'EOT'
2025-06-02T14:00:00.000+05:30 AMQ.* 20 19.000 28.000 29.000
EOT
check 'a day of traffic starts at midnight when the clocks change' '
    for day in 2025-03-30 2025-10-26; do
        dump_of "at ${day}T00:10:00Z; put - Q 1 1; at 12:00:00; put - R 1 2; at 23:30:00; put - R 2 3" |
            mqlog-overview -s -i 1d -z Europe/London -f time,queue,puts | sort
    done' <<'EOT'
2025-03-30T00:00:00.000+00:00 Q 1
2025-03-30T00:00:00.000+00:00 R 1
2025-03-31T00:00:00.000+01:00 R 1
2025-10-26T00:00:00.000+01:00 Q 1
2025-10-26T00:00:00.000+01:00 R 2
EOT
check 'the log bytes add up to the records' '
    mqlog-overview -s -f log_bytes payments.txt | awk "{ sum += \$1 } END { print sum }"' <<EOT
$(mqlog-records -f lrecsize payments.txt | awk '{ sum += $1 } END { print sum }')
EOT
check '-i alone is refused' -s 2 -e '-i needs -s or -p' 'mqlog-overview -i 60 payments.txt' </dev/null
