# shellcheck shell=sh disable=SC2016,SC2034
# mqlog-route, on reports and replies that are built here, and on dspmqrte text.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

TEXT=$FIXTURES/route/route-leeds-york.txt
REPORTS=$FIXTURES/route/route-reports.mq

id() {
    printf '%048d' "$1"
}

# These print scripts for make-pcf. A time is the seconds and hundredths after 09:00.
# operation TYPE TIME QMGR [SCRIPT]
operation() {
    printf 'group 8004; int 1240 %s; string 3132 %s; string 3133 %s; string 2015 %s; %s; end;' \
        "$1" "${DATE:-20251114}" "${MINUTE:-0900}$2" "$3" "${4:-}"
}

# activity APPL COUNTER SCRIPT, with - for no counter
activity() {
    printf 'group 8005; string 3024 %s; %s' "$1" "$3"
    [ "$2" = - ] || printf 'group 8003; int 1235 %s; %s; end;' "$2" "${COUNTERS:-}"
    echo end
}

# putter COUNTER TIME FROM TO [SCRIPT]
putter() {
    activity app "$1" "$(operation 4 "$2" "$3" \
        "${5:-}; string 2016 OUT; string 3141 X.$4; string 2018 IN; string 2017 $4")"
}

# sender COUNTER TIME FROM TO [CHANNEL]
sender() {
    activity sdr "$1" "$(operation 3 "$2" "$3" "string 2016 X.$4")$(operation 8 "$2" "$3" \
        "string 3501 ${5:-$3.$4}; string 2017 $4; string 3505 X.$4")"
}

# receiver COUNTER TIME FROM TO [NEXT [CHANNEL]]: puts to IN, or passes the message on to NEXT.
receiver() {
    activity rcv "$1" "$(operation 7 "$2" "$4" "string 3501 ${6:-$3.$4}; string 2017 $3")$(
        operation 4 "$2" "$4" "string 2016 IN${5:+; string 3141 X.$5; string 2017 $5}")"
}

# message FORMAT MSGTYPE MSGID CORRELID SCRIPT prints one message of an unload file.
message() {
    case ${STYLE:-} in
    -e) printf 'A ENC 785\nA CCS 500\n' ;;
    -b) printf 'A ENC 273\nA CCS 819\n' ;;
    *) printf 'A ENC 546\nA CCS 819\n' ;;
    esac
    printf 'A FMT %s\nA MST %s\nA MSI %s\nA COI %s\n' "$1" "$2" "$(id "$3")" "$(id "$4")"
    printf '%s\n' "$5" | make-pcf ${STYLE:+"$STYLE"}
}

# report MSGID ROUTE COMMAND...
report() {
    message MQHEPCF 4 "$1" "$2" "eph; pcf 12 69; $(shift 2 && "$@")"
}

# reply MSGID ROUTE SCRIPT
reply() {
    message MQADMIN 2 "$1" "$2" "pcf 10 75; $3"
}

# xqh MSGTYPE MSGID CORRELID FORMAT
xqh() {
    printf 'text 4 XQH; words 1; text 96; text 4 MD; words 1 0 %s -1 0 546 819; text 8 %s;' "$1" "$4"
    printf 'words 0 0; hex %s%s; words 0; text 224;' "$(id "$2")" "$(id "$3")"
}

decoded() {
    { echo '* DMPMQMSG' && cat; } | mqlog-records | mqlog-decode
}

route() {
    decoded | mqlog-route "$@"
}

check 'text gives a row for each operation' 'mqlog-route -H "$TEXT"' <<EOF
route hop time delta elapsed qmgr appl operation object note
414d51204c45454453202020202020206915f3c020001a01 1 2025-11-14T14:30:05.120Z - 0.00 LEEDS dspmqrte Put PAY.OUT resolved to remote queue PAY at YORK via TO.YORK
414d51204c45454453202020202020206915f3c020001a01 2 2025-11-14T14:30:07.620Z 2.50 2.50 LEEDS runmqchl Get TO.YORK waited on transmission queue TO.YORK
414d51204c45454453202020202020206915f3c020001a01 3 2025-11-14T14:30:07.630Z 0.01 2.51 LEEDS runmqchl Send LEEDS.YORK -
414d51204c45454453202020202020206915f3c020001a01 4 2025-11-14T14:30:07.700Z 0.07 2.58 YORK amqrmppa Receive LEEDS.YORK two clocks: LEEDS and YORK
414d51204c45454453202020202020206915f3c020001a01 5 2025-11-14T14:30:07.710Z 0.01 2.59 YORK amqrmppa Discard PAY normal end: NotDelivered
EOF

mqlog-route "$TEXT" >text.tsv
for way in $WAYS_OF_SAVING squeezed; do
    check "text saved as $way" 'saved_as $way <"$TEXT" | mqlog-route' <text.tsv
done
check 'text without indentation' 'sed "s/^ *//" "$TEXT" | mqlog-route' <text.tsv
check 'text without its AMQ messages' 'sed -e 1,3d -e \$d "$TEXT" | mqlog-route' <text.tsv
check 'text with other forms of date and time' \
    'sed -e "s/.20251114./2025-11-14/" -e "/OperationTime/s/.1430\(..\)\(..\)./14:30:\1.\2/" "$TEXT" |
        mqlog-route' <text.tsv
check 'one run given twice counts once' 'mqlog-route "$TEXT" "$TEXT"' <text.tsv

check 'text without times says which option prints them' -e 'dspmqrte -v all prints them' \
    'sed -e /OperationDate/d -e /OperationTime/d "$TEXT" | mqlog-route -f time,delta,operation' <<EOF
- - Put
- - Get
- - Send
- - Receive
- - Discard
EOF

sed -e 's/1A01/1A02/' -e 's/143007/143009/' "$TEXT" >second.txt
for cut in '' '/AMQ865[23]/d' '/AMQ865[23]/d; /Id:/d' '2,${/AMQ8653/d;}; /AMQ8652/d'; do
    check "two runs stay two routes after sed '$cut'" \
        '{ cat "$TEXT" second.txt | sed "$cut"; echo "AMQ8652I: Done."; } | mqlog-route -s' <<EOF
LEEDS YORK LEEDS.YORK 2 3.58 4.58 3.50 0.07 two clocks
EOF
done

# printed APPL TYPE TIME QMGR MSGID LABEL NAME: an activity of one operation, as dspmqrte prints it.
printed() {
    printf '%s\n' Activity: " ApplName: '$1'" ' Operation:' "  OperationType: $2" "  OperationTime: '0900$3'" \
        '  MQMD:' "   MsgId: X'$(id "$5")'" "  QMgrName: '$4'" "  $6: '$7'"
}

# Message 1 never arrives, and neither message has a report of its Put.
many() {
    echo "AMQ8653I: DSPMQRTE command started with options '-q REPORTS $1 -v all'."
    printed sdr Send 0100 A 1 ChannelName A.B
    printed sdr Send 5000 A 2 ChannelName A.B
    printed till Put 5001 A 3 QName OTHER
    printed rcv Receive 5004 B 2 ChannelName A.B
    echo 'AMQ8652I: Done.'
}
for options in '-i 0' -i0 "-i $(id 0)" "-i $(id 77)"; do
    check "dspmqrte $options has a route for each message" 'many "$options" | mqlog-route -f route,delta,operation' <<EOF
$(id 1) - Send
$(id 2) - Send
$(id 2) 0.04 Receive
$(id 3) - Put
EOF
done
after_publication() {
    echo "AMQ8653I: DSPMQRTE command started with options '-q REPORTS -i 0 -v all'."
    printed app Put 0100 A 1 TopicString rates/eur
    printed exit Transform 5000 A 2 QName OTHER
    echo 'AMQ8652I: Done.'
}
check 'and a publication in it takes in no other message' 'after_publication | mqlog-route -f route,delta' <<EOF
$(id 1) -
$(id 2) -
EOF
check 'no-break spaces, as in text from a web page, merge no messages' '
    after_publication | sed "1s/ /$(printf "\302\240")/g" | mqlog-route -f route,delta' <<EOF
$(id 1) -
$(id 2) -
EOF
check 'such a run without ids is not merged in silence' -e 'may hold several messages' \
    'many "-i 0" | sed /MsgId/d | mqlog-route | count' <<EOF
4
EOF

unordered() {
    printed two Transform 0500 A 1 QName Q
    echo 'AMQ8660I: DSPMQRTE command could not order some activities.'
    printed one Transform 0400 A 1 QName Q
}
check 'the order of printing is no evidence after AMQ8660' 'unordered | mqlog-route -f appl,delta,note' <<EOF
one - -
two 1.00 placed by time only
EOF

check 'a route without ids takes that of dspmqrte -i' \
    'sed -e /Id:/d -e "2s/-v/-i $(id 77) -v/" "$TEXT" | mqlog-route -f route | uniq' <<EOF
$(id 77)
EOF

cat >retyped.txt <<'EOF'
ApplName: Sam's loader
Operation: OperationType: Put OperationTime: 23595990
QMgrName: A QName: SHORT ResolvedQName: LONG
ApplName: 'Sam's reader' ActivityDesc: It reads
Operation: OperationType: Get
OperationTime: 00:00:00.15 QMgrName: 'A' QName: 'LONG'
EOF
check 'retyped text, past midnight without dates' \
    'mqlog-route -f time,delta,appl,object,note retyped.txt' <<EOF
- - Sam's loader SHORT alias resolved to LONG
- 0.25 Sam's reader LONG waited on queue LONG
EOF

cat >nested.txt <<'EOF'
Activity:
 ApplName: 'exit'
 Operation:
  OperationType: PutReport
  OperationTime: '09000000'
  Message:
   MQMD:
    Feedback: Expiration
  8009:
   QName: 'NOT.THIS'
  QMgrName: 'A'
  QName: 'REPORTS'
 Feedback: 65536
EOF
check 'fields of a descriptor, an unknown group or the activity stay there' \
    'mqlog-route -f operation,object,note nested.txt' <<EOF
PutReport REPORTS -
EOF

cat >summary.txt <<'EOF'
AMQ8653: DSPMQRTE command started with options '-q OUT'.
AMQ8666: Queue 'X.B' on queue manager 'A'.
AMQ8666: Queue 'IN' on queue
         manager 'B'.
AMQ8652: DSPMQRTE command has finished.
EOF
check 'a summary gives its queues' -e 'dspmqrte -v all' \
    'mqlog-route -f hop,qmgr,operation,object summary.txt' <<EOF
1 A - X.B
2 B - IN
EOF

check 'a time that makes no sense is not used' -e "OperationTime '1430076'" \
    'sed s/14300762/1430076/ "$TEXT" | mqlog-route -f delta,elapsed | sed 4q' <<EOF
- 0.00
- -
- 2.51
0.07 2.58
EOF

check 'a line without its label is reported' -e ':15: a line inside an activity has no label' \
    'sed "15s/: / /" "$TEXT" | mqlog-route' <text.tsv
check 'rows may follow text' '
    mqlog-route "$TEXT" "$REPORTS" >both.out && mqlog-decode "$REPORTS" | cat "$TEXT" - | mqlog-route | cmp - both.out'

check 'text cut inside an activity is damage' -s 3 -e 'an activity is incomplete' \
    'sed "/14300770/q" "$TEXT" | mqlog-route -f hop,note >out; s=$?; sed -n \$p out; exit $s' <<EOF
4 missing report: no Send; from damaged input; input was cut or damaged: the route may have more hops
EOF

check 'so is text cut before a Put shows that its queue is remote' -s 3 -e 'the text ends inside it' \
    'sed /ResolvedQName/q "$TEXT" | mqlog-route -f operation' <<EOF
Put
EOF

# Prints the offsets at which a cut goes unreported, or changes a time.
cut_everywhere() {
    size=$(($(sed '$d' "$TEXT" | wc -c)))
    mqlog-route -f time "$TEXT" | sed '1s/^/-\
/' >times.txt
    at=0
    while [ "$at" -le "$size" ]; do
        dd if="$TEXT" bs=1 count="$at" 2>/dev/null | mqlog-route -f time >cut.out 2>cut.err
        if [ $? -gt 3 ] || [ ! -s cut.err ] || grep -v -x -F -f times.txt cut.out; then
            echo "$at"
        fi
        at=$((at + 37))
    done
}
check 'text is never cut in silence' cut_everywhere

for STYLE in '' -b -e; do
    check "reports out of order, style '$STYLE'" \
        '{ report 13 1 receiver 3 0310 A B; report 11 1 putter 1 0100 A B
           report 12 1 sender 2 0300 A B; } | route -f route,hop,delta,elapsed,qmgr,operation,object' <<EOF
$(id 1) 1 - 0.00 A Put OUT
$(id 1) 2 2.00 2.00 A Get X.B
$(id 1) 3 0.00 2.00 A Send A.B
$(id 1) 4 0.10 2.10 B Receive A.B
$(id 1) 5 0.00 2.10 B Put IN
EOF
done
STYLE=

report 11 1 putter 1 0100 A B >put.mq
report 12 1 sender 2 0300 A B >send.mq
report 13 1 receiver 3 0310 A B >receive.mq
cat put.mq send.mq receive.mq | decoded >whole.tsv
mqlog-route whole.tsv >whole.out

check 'each message has its own byte order and character set' \
    '{ STYLE=-e; report 12 1 sender 2 0300 A B; cat put.mq receive.mq; } | route' <whole.out
check 'a report on a transmission queue and on the reply queue counts once' \
    '{ message MQXMIT 4 99 13 "$(xqh 4 13 1 MQHEPCF) eph; pcf 12 69; $(receiver 3 0310 A B)"
       cat put.mq send.mq receive.mq; } | route' <whole.out
check 'a report on a transmission queue alone is found' \
    '{ message MQXMIT 4 99 13 "$(xqh 4 13 1 MQHEPCF) eph; pcf 12 69; $(receiver 3 0310 A B)"
       cat put.mq send.mq; } | route' <whole.out
check 'a report behind a dead-letter header and a long MQRFH2 is found' \
    '{ message MQDEAD 4 13 1 "text 4 DLH; words 1 2085; text 96; words 546 819; text 8 MQHRF2
           words 0; text 44; text 4 RFH; words 2 2040 546 819; text 8 MQHEPCF; words 0 1208 2000
           text 2000 <usr></usr>; eph; pcf 12 69; $(receiver 3 0310 A B)"
       cat put.mq send.mq; } | route' <whole.out
check 'a body without a Format is known by its start' \
    'cat put.mq send.mq receive.mq | sed /FMT/d | route' <whole.out
check 'a reply gives the same as reports' \
    'reply 20 1 "$(putter - 0100 A B; sender - 0300 A B; receiver - 0310 A B)" | route' <whole.out
check 'reports, a reply and copies of the trace-route message count once' \
    '{ totals="pcf 10 75; group 8003; int 1235 1; end; $(putter - 0100 A B)"
       message MQXMIT 8 98 1 "$(xqh 8 1 0 MQADMIN) $totals"
       message MQHEPCF 8 1 5 "eph MQSTR; $totals; $(sender - 0300 A B); end; text 0 hello"
       reply 20 1 "$(putter - 0100 A B; sender - 0300 A B; receiver - 0310 A B)"
       cat send.mq; } | route' <whole.out
check 'a stream and text can be given together' \
    'mqlog-route "$TEXT" whole.tsv >both; cat whole.out text.tsv | cmp - both'

traced() {
    printf 'group 8007; group 8008; int 1255 %s; bytes 7013 %s; string 3024 decoy; int 1245 259; end; end' \
        "$1" "$(id "$2")"
}
check 'the route is the CorrelId, unless that is absent or was passed on' \
    '{ report 11 1 putter 1 0100 A B "$(traced 4 7)"; report 12 0 putter 1 0200 A B "$(traced 4 8)"
       report 13 1 putter 1 0300 A B "$(traced 68 9)"; } | route -f route,appl' <<EOF
$(id 1) app
$(id 8) app
$(id 9) app
EOF
check 'reports that name no message are not joined in silence' -e 'names no traced message' \
    'report 11 0 putter 1 0100 A B | route -f route,hop' <<EOF
- 1
EOF

for outcome in ROLLEDBACK COMPACTION; do
    check "$outcome rows are passed over" \
        '{ cat whole.tsv; report 14 1 sender 2 0200 A B | decoded |
            awk -F "\t" -v OFS="\t" -v o=$outcome "{ \$4 = \"PUT\"; \$7 = o; print }"; } |
            mqlog-route' <whole.out
done

check 'distinct reports are kept, however alike' \
    '{ cat put.mq; report 15 1 putter 1 0100 A B; } | route -f hop,operation' <<EOF
1 Put
2 Put
EOF

for counters in '1 2 3 4 5' '- - - - -' '1 - 3 - 5'; do
    check "slow clocks and one channel name do not upset the order, with counters $counters" \
        'set -- $counters
        { report 15 1 receiver $5 0100 B C "" LINK; report 14 1 sender $4 2200 B C LINK
          report 13 1 receiver $3 2000 A B C LINK; report 12 1 sender $2 3100 A B LINK
          report 11 1 putter $1 3000 A B; } | route -f delta,elapsed,qmgr,operation' <<EOF
- 0.00 A Put
1.00 1.00 A Get
0.00 1.00 A Send
-11.00 -10.00 B Receive
0.00 -10.00 B Put
2.00 -8.00 B Get
0.00 -8.00 B Send
-21.00 -29.00 C Receive
0.00 -29.00 C Put
EOF
done

check 'a loop is followed round' \
    '{ report 17 1 receiver - 0700 A B; report 16 1 sender - 0600 A B
       report 15 1 receiver - 0500 B A B; report 14 1 sender - 0400 B A
       report 13 1 receiver - 0300 A B A; report 12 1 sender - 0200 A B
       report 11 1 putter - 0100 A B; } | route -f elapsed | uniq' <<EOF
0.00
1.00
2.00
3.00
4.00
5.00
6.00
EOF

lone() {
    activity "$1" - "$(operation "$2" "$3" A)"
}
check 'a reply keeps its stored order' \
    'reply 20 1 "$(lone one 9 0500; lone two 65536 0400)" | route -f delta,appl,operation,note' <<EOF
- one Transform -
-1.00 two 65536 time runs backwards
EOF
check 'an order that rests on time says so' \
    '{ report 21 1 lone two 9 0500; report 22 1 lone one 9 0400; } | route -f appl,note' <<EOF
one -
two placed by time only
EOF
check 'a delta runs past midnight' \
    '{ DATE=20251231 MINUTE=2359; report 11 1 putter 1 5990 A B
       DATE=20260101 MINUTE=0000; report 12 1 sender 2 0010 A B; } | route -f delta' <<EOF
-
0.20
0.00
EOF

publisher() {
    activity app 1 "$(operation 4 0100 A 'string 2094 rates/eur')"
}
engine() {
    activity engine 2 "$(operation 10 0100 A "bytes 7016 $(id 5)")$(
        operation 4 0110 A 'string 2016 X.B; string 2017 B')$(
        operation 4 0120 A 'string 2016 X.C; string 2017 C')"
}
check 'each branch of a publication is timed from its own hop' \
    '{ report 11 1 publisher; report 12 1 engine; report 13 1 sender 3 0200 A B
       report 14 1 sender 3 0500 A C; report 15 1 receiver 4 0201 A B
       report 16 1 receiver 4 0502 A C; } | route -f hop,delta,object,note' <<EOF
1 - rates/eur -
2 0.00 $(id 5) -
3 0.10 X.B resolved to remote queue at B
4 0.10 X.C resolved to remote queue at C
5 0.90 X.B follows hop 3; waited on transmission queue X.B
6 0.00 A.B -
7 3.80 X.C follows hop 4; waited on transmission queue X.C
8 0.00 A.C -
9 0.01 A.B follows hop 6; two clocks: A and B
10 0.00 IN -
11 0.02 A.C follows hop 8; two clocks: A and C
12 0.00 IN -
EOF

check 'a hole in the counter is a missing report' \
    'cat put.mq receive.mq | route -f delta,note' <<EOF
- resolved to remote queue IN at B via X.B
2.10 missing report: 1 before this, by the counter; two clocks: A and B
0.00 -
EOF
reader() {
    activity reader 5 "$(operation 3 0910 B 'string 2016 LATER')"
}
check 'after a hole, a Get from another queue ends no wait' \
    '{ cat put.mq send.mq receive.mq; report 15 1 reader; } | decoded >later.tsv
     mqlog-route -f note later.tsv | sed -n \$p; mqlog-route -s -f via later.tsv' <<EOF
missing report: 1 before this, by the counter
A.B
EOF
check 'a Receive without its Send is a missing report' \
    '{ report 13 1 receiver - 0010 A B; report 11 1 putter - 0100 A B; } |
        route -f operation,note | sed 1d' <<EOF
Receive missing report: no Send on A.B; two clocks: A and B; placed by time only
Put -
EOF
check 'both ends of a route can be missing' 'report 12 1 sender - 0300 A B | route -f note' <<EOF
missing report: no Put to X.B
missing report: no Receive at B
EOF
check 'a route that stops at a transmission queue says so' 'route -f note <put.mq' <<EOF
resolved to remote queue IN at B via X.B; no Get was reported: it may still be on the transmission queue
EOF
check 'hops that never reported are named' \
    '{ COUNTERS="int 1257 0; int 1237 0"; report 11 1 putter 1 0100 A B
       COUNTERS="int 1257 2; int 1237 1"; report 13 1 receiver 2 0310 X B; } |
        route -f note | sed -n 2p' <<EOF
missing report: 2 unrecorded activities before this; missing report: 1 discontinuity before this (no tracing there); two clocks: A and B
EOF

discarder() {
    activity rcv - "$(operation 2 0100 B "int 1245 $1")"
}
check 'only NotDelivered is a normal end' \
    '{ report 11 1 discarder 284; report 12 2 discarder 282; report 13 3 discarder 2053; } |
        route -f note' <<EOF
normal end: NotDelivered
discarded: MaxActivities
discarded: MQRC_Q_FULL
EOF

check 'a cut reply keeps its whole activities' -s 3 -e 'activities may be lost' \
    'reply 20 1 "$(putter - 0100 A B; sender - 0300 A B)" | sed \$d | route -f operation' <<EOF
Put
EOF
check 'a cut report is not taken for a whole one' -s 3 -e 'activities may be lost' \
    '{ cat put.mq; sed \$d send.mq; cat receive.mq; } | route -f operation' <<EOF
Put
Receive
Put
EOF
check 'a masked report is not called malformed' -s 3 -e 'a stream that was not masked' \
    'mqlog-mask whole.tsv | mqlog-route'
check 'a row with error= is marked, and is not timed' -s 3 -e '1 row has error=' \
    'sed "3s/ccsid=/error=lost ccsid=/" whole.tsv >damaged.tsv
     mqlog-route -f note damaged.tsv | sed -n \$p; mqlog-route -s damaged.tsv' <<EOF
from damaged input
A B A.B 1 2.00 2.00 2.00 - 1 timed in part only
EOF

check '-s gives the median and the worst, slowest first' \
    'mqlog-records "$REPORTS" | mqlog-decode | mqlog-route -s -H' <<EOF
from to via count median worst wait transit note
YORK HULL YORK.HULL 1 12.04 12.04 12.00 0.04 two clocks
LEEDS YORK LEEDS.YORK 3 0.35 4.10 0.30 0.05 two clocks
EOF
consumer() {
    activity consumer 4 "$(operation 3 0910 B 'string 2016 IN')"
}
check '-s times a crossing without its sender, and a queue that is read' \
    '{ cat put.mq receive.mq; report 14 1 consumer; } | route -s' <<EOF
B B IN 1 6.00 6.00 6.00 - queue read by an application
A B A.B 1 2.10 2.10 - - two clocks
EOF
check '-s counts a crossing once when a report beside it is missing' \
    '{ cat put.mq send.mq; report 13 1 receiver 4 0310 A B; } | route -s -f via,count,median' <<EOF
A.B 1 2.10
EOF
check '-s does not hide a message that never left' -e '1 message was last seen on a transmission queue' \
    '{ cat put.mq send.mq receive.mq; report 21 2 putter 1 0500 A C; } | route -s -f via,count' <<EOF
A.B 1
EOF
check '-s without a link is no' -s 1 -e 'no route shows a link' 'route -s <put.mq'

check '-g draws what was used' 'mqlog-route -g whole.tsv' <<'EOF'
digraph routes {
 rankdir=LR;
 node [shape=box];
 "A" [label="A"];
 "B" [label="B"];
 "A" -> "B" [label="A.B\n1 message\nmedian 2.10 s, worst 2.10 s"];
 "B:IN" [label="IN", shape=ellipse];
 "B" -> "B:IN" [label="1 message", style=dashed];
}
EOF
hostile() {
    activity '=cmd' 1 "$(operation 9 0100 "$(printf '"]\\N<b>&\033\t.')")"
}
check 'names cannot act as markup, formulas or control codes' \
    'report 11 1 hostile | decoded >hostile.tsv
     mqlog-route -f qmgr,appl hostile.tsv; mqlog-route -g hostile.tsv | sed -n 4p' <<'EOF'
%22]%5CN<b>&%1B%09. %3Dcmd
 "%22%5D%5CN%3Cb%3E%26%1B%09." [label="%22%5D%5CN%3Cb%3E%26%1B%09."];
EOF

check 'other messages are no' -s 1 -e 'no activities were found' \
    '{ message MQEVENT 8 1 0 "pcf 7 44 2035"; message MQSTR 8 2 0 "text 0 hello"; } | route'
check 'a trace-route message without activities says where they are' -s 1 \
    -e 'SYSTEM.ADMIN.ACTIVITY.QUEUE' 'message MQADMIN 1 1 0 "pcf 10 75; group 8003; int 1235 0" | route'
check 'empty input is no' -s 1 -e 'the input is empty' 'mqlog-route'
pipeline "$REPORTS" | mqlog-route >reports.out
check 'an unload file is read as it is' 'mqlog-route "$REPORTS"' <reports.out
check 'and so are its raw rows' 'mqlog-records "$REPORTS" | mqlog-route' <reports.out
check 'a stream with cut columns is refused' -s 2 -e 'not 18' 'cut -f 1-5 whole.tsv | mqlog-route'
check 'other text is refused with its first line' -s 2 -e '"Dear all,"' \
    'echo "Dear all," | mqlog-route'
check 'a file that cannot be read leaves no rows' -s 2 -e 'absent' 'mqlog-route absent whole.tsv'
check '-s and -g exclude each other' -s 2 -e 'cannot be used together' 'mqlog-route -s -g'
check '-g takes no -H' -s 2 -e 'the other options given print none' 'mqlog-route -g -H'
