# shellcheck shell=sh disable=SC2016,SC2034
# mqlog-where: the answer that opens a story, its picture, and who got a message.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

cp "$FIXTURES/dumps/payments.txt" .

# Each story's opening paragraph, on one line.
answers() {
    mqlog-where -e "$@" 2>/dev/null | awk 'BEGIN { RS = "" } /^Asked/ { sub(/\n$/, ""); gsub(/\n/, " "); print }' |
        short_ids | sed -e 's/2025-06-02T//g' -e 's/\.000Z//g'
}

where() {
    mqlog-where "$@" | short_ids
}

check 'a story opens with the question, and with where the message is now' 'mqlog-where -e -g CUST-2002 payments.txt | sed 5q' <<'EOT'
Asked for the text "CUST-2002".
The message is a dead letter on APP.DLQ since 2025-06-02T09:04:13.000Z,
because of MQRC_BACKOUT_THRESHOLD_REACHED. It was rolled back 5 times on
PAY.IN.

EOT
check 'the answer holds also where the last stay is not printed' \
    'answers -1 -q PAY.IN -g CUST-2002 payments.txt | grep -c "on PAY.IN. The message is a dead letter on APP.DLQ"' <<'EOT'
1
EOT
dump_of 'put - Q 1 1; put - Q 2 2; put - Q 3 3 expiry=300; put - P 1 4; start 1; put 1 Q 4 5; rollback 1; wait 60' \
    'get - Q 1; put - R 1 9 corr=1; get - Q 3; put - R 2 10 corr=3 feedback=258; purge P; put - Q 5 6' \
    'start xa2; get xa2 Q 5; prepare xa2; start 3; put 3 Q 6 7' >fates.txt
check 'there is an answer for each fate, and one for each story' 'answers fates.txt | sed -e "s/^Asked for messages. This is story . of 7. //" -e "s/ t0[0-9]*,/ T,/"' <<'EOT'
The message was consumed on Q at 09:01:00. It was answered, and the reply is waiting on R.
The message is waiting on Q since 09:00:00: nothing had got it by the end of the dump.
The message expired, and was discarded on Q at 09:01:00: no application got it within 30 s.
The message was destroyed on P at 09:01:00, when the queue was cleared or deleted.
The message was never delivered: it was put on Q at 09:00:00, but that put was rolled back.
The message is locked: it was got on Q at 09:01:00, by transaction T, which is in doubt.
The message cannot be got yet: it was put on Q at 09:01:00, by transaction T, which is still in flight.
EOT
check 'an expiry report is no reply' 'where -i "$(id_of 3)" -f msgid,fate,via,next fates.txt &&
    mqlog-where -e -i "$(id_of 3)" fates.txt | grep -c -e "is a reply" -e "report that a message expired"' <<'EOT'
03 EXPIRED - -
0a ON_QUEUE report -
1
EOT

# told STEP...: the answers about the text PAY in that dump.
told() {
    dump_of "$@" >told.txt
    answers -g PAY told.txt | sed 's/^Asked for the text "PAY". //'
}

PUT='put - Q 1 1 body=PAY'
DEAD='header=dlh:2053:Q:QM'
check 'a put that was rolled back or purged does not hide the one that was consumed' '
    told "start 1; put 1 Q 1 1 body=PAY; rollback 1; wait 1; $PUT; get - Q 1"
    told "$PUT; purge Q; wait 1; $PUT; get - Q 1"
    told "start 1; put 1 Q 1 2 body=PAY; rollback 1; wait 1; $PUT; get - Q 1"' <<'EOT'
The message was consumed on Q at 09:00:01. The input shows no reply, and no later put of it. Another put of it, on Q at 09:00:00, was rolled back.
The input shows 2 copies of the message. One was destroyed on Q at 09:00:00, when the queue was cleared or deleted. Another was consumed on Q at 09:00:01.
This is story 1 of 2. The message was never delivered: it was put on Q at 09:00:00, but that put was rolled back.
This is story 2 of 2. The message was consumed on Q at 09:00:01. The input shows no reply, and no later put of it.
EOT
check 'nor does a copy that waits, or a second sending' '
    told "start 1; put 1 AUDIT 1 1 body=PAY; put 1 Q 1 1 body=PAY; commit 1; get - Q 1"
    told "$PUT; get - Q 1; wait 1; $PUT"
    told "$PUT; put - R 1 2 corr=1; start 1; get 1 Q 1; put 1 DLQ 1 1 body=PAY $DEAD; commit 1"' <<'EOT'
The input shows 2 copies of the message. One is waiting on AUDIT since 09:00:00: nothing had got it by the end of the dump. Another was consumed on Q at 09:00:00.
The message is waiting on Q since 09:00:01: nothing had got it by the end of the dump. It was put more than once, and had already been consumed on Q at 09:00:00.
The message is a dead letter on DLQ since 09:00:00, because of MQRC_Q_FULL. The input also has a reply to it.
EOT
check 'messages that share a MsgId are each answered for, or counted' '
    told "${PUT}1; get - Q 1; ${PUT}2; get - Q 1; ${PUT}3; get - Q 1; ${PUT}4; get - Q 1; ${PUT}5 $DEAD"' <<'EOT'
5 messages share this MsgId. One was consumed on Q at 09:00:00. Another was consumed on Q at 09:00:00. Another was consumed on Q at 09:00:00. The rest: 1 CONSUMED, 1 ON_QUEUE, among them 1 dead letter.
EOT
check 'a dead letter is told of though it was taken, or changed, or is the reply' '
    told "put - DLQ 1 1 body=PAY $DEAD; get - DLQ 1"
    told "$PUT; start 1; get 1 Q 1; put 1 DLQ 1 1 body=changed $DEAD; commit 1"
    told "$PUT; start 2; get 2 Q 1; rollback 2; get - Q 1; put - R 1 2 corr=1 body=ok; start 1; get 1 R 1; put 1 DLQ 1 2 corr=1 body=ok $DEAD; commit 1"' <<'EOT'
The message became a dead letter, because of MQRC_Q_FULL. It was consumed on DLQ at 09:00:00. The input shows no reply, and no later put of it.
The message is a dead letter on DLQ since 09:00:00, because of MQRC_Q_FULL.
The message was consumed on Q at 09:00:00. It was answered, and the reply is a dead letter on DLQ. The message was rolled back once on Q.
EOT
check 'the answer claims no more about time than the log shows' '
    told "style time=arrival; $PUT expiry=300; get - Q 1; wait 600; put - Z 1 2"
    told "start 1; put 1 Q 1 1 body=PAY; wait 60; commit 1"
    told "start 1; put 1 Q 1 1 body=PAY expiry=300; wait 60; commit 1; get - Q 1"
    told "style time=puttime; put - DLQ 1 1 body=PAY $DEAD"
    told "$PUT arrival=07:00 puttime=07:00"' <<'EOT'
The message was consumed on Q between 09:00:00 and 09:10:00, or else it expired then: the log shows both as a get. The input shows no reply, and no later put of it.
The message is waiting on Q since its put committed at 09:01:00: nothing had got it by the end of the dump.
The message expired, and was discarded on Q at 09:01:00: its time ran out before its put committed.
The message is a dead letter on DLQ since 09:00:00, because of MQRC_Q_FULL. The time may be too early: it rests on PutTime, which a message keeps when it is moved.
The message is waiting on Q since 09:00:00: nothing had got it by the end of the dump. It may have been there longer, and only been moved within the queue.
EOT
check 'a reply does not pass for the message that was asked for' '
    dump_of "put - R 1 2 corr=1" >reply.txt && answers -i "$(id_of 1)" reply.txt &&
    answers -i "$(id_of 1)" -F ON_QUEUE fates.txt' <<'EOT'
Asked for id 01. No message in the input has that MsgId. A message with that CorrelId is waiting on R since 09:00:00: nothing had got it by the end of the dump.
Asked for id 01 with fate ON_QUEUE. The message was consumed on Q at 09:01:00. It was answered, and the reply is waiting on R.
EOT
check 'a file that shows a stay of the log again is no second copy' '
    mqlog-where -r -1 -g CUST-4004 PAYQM1=payments.txt | mqlog-extract -u saved >/dev/null 2>&1 &&
    answers -g CUST-4004 saved/*.mq PAYQM1=payments.txt' <<'EOT'
Asked for the text "CUST-4004". The message was consumed on PAY.IN at PAYQM1 at 09:20:04.
EOT

dump_of 'put - SYSTEM.CLUSTER.TRANSMIT.QUEUE 1 11 channel=TO.HUB header=xqh:Q:FAR:1; wait 1; get - SYSTEM.CLUSTER.TRANSMIT.QUEUE 1' >near
dump_of 'wait 1; put - FAR 1 12 header=xqh:Q:FAR:1; wait 300; get - FAR 1' >hub
dump_of 'at 09:05:01; put - Q 1 1' >far
dump_of 'at 08:59; put - Z 1 7; at 09:10; put - Z 2 8' >quiet
check 'a message is followed over hops, and is lost only by the log of the next' '
    for logs in "HUB=hub FAR=far" FAR=quiet HUB=quiet; do answers -i "$(id_of 1)" NEAR=near $logs; done' <<'EOT'
Asked for id 01. The message is waiting on Q at FAR since 09:05:01: nothing had got it by the end of the dump.
Asked for id 01. The message left NEAR by channel TO.HUB at 09:00:01. Whether it arrived is in doubt: none of the logs is known to be from the other end of that channel.
Asked for id 01. The message left NEAR by channel TO.HUB at 09:00:01, and did not arrive: the log of HUB lacks it. That this is the next hop is taken from the name of the channel.
EOT

check 'a dump that ends before the message leaves does not make it two' '
    dump_of "put - FAR 1 11 header=xqh:Q:FAR:1" >early && answers -i "$(id_of 1)" NEAR=early FAR=far' <<'EOT'
Asked for id 01. The message is waiting on Q at FAR since 09:05:01: nothing had got it by the end of the dump.
EOT
check 'a transmission queue with the name of its destination does not read as an arrival' '
    answers -i "$(id_of 1)" NEAR=early' <<'EOT'
Asked for id 01. The message is waiting on transmission queue FAR at NEAR since 09:00:00, to be sent by the channel that serves FAR.
EOT

TOPIC='header=rfh2:<mqps><Top>bank/paid</Top></mqps>'
dump_of "start 1; put 1 A 1 1 body=x $TOPIC; put 1 B 1 2 body=x $TOPIC; put 1 A 2 3 body=y $TOPIC; commit 1" \
    "start 2; put 2 B 2 4 body=x $TOPIC; commit 2; get - B 1" >published.txt
check 'a publication leads to its other copies, and to no other publication' \
    'where -i "$(id_of 1)" -f msgid,queue,via published.txt && answers -i "$(id_of 1)" published.txt' <<'EOT'
01 A -
02 B topic
Asked for id 01. The message is waiting on A since 09:00:00: nothing had got it by the end of the dump. It was published on the topic "bank/paid". Another subscriber's copy was consumed on B.
EOT

stream_of 'put - Q 1 1; put - Q 2 2; start 1; get 1 Q 1; put 1 R 1 3; rollback 1; start xa2; get xa2 Q 2; prepare xa2' >units.tsv
check '-i takes a txn or an XID, and a get that rolled back counts' '
    for column in 6 15; do
        for id in $(rows_where "\$4 == \"GET\"" <units.tsv | cut -f$column); do where -i "$id" -f msgid units.tsv | xargs; done
    done
    rows_where "\$4 == \"GET\"" <units.tsv | cut -f15 >xids && where -I xids -f msgid units.tsv | xargs' <<'EOT'
01 03
02
01 03
02
01 02 03
EOT
check 'a transaction that is not there is named' -s 1 -e 'not found: a message that transaction MQI:9.9' 'mqlog-where -i mqi:9.9 units.tsv'

# trace APPL CALLS [QMGR]: one message of the activity trace, as an unload file has it.
trace() {
    printf '* DMPMQMSG\nA FMT MQADMIN\nA ENC 546\nA CCS 819\n'
    printf '%s\n' "pcf 26 209; string 2015 ${3:-ONE}; $2; string 3024 $1; string 3025 bob; string 3506 10.0.0.7" | make-pcf && echo
}

# call OPERATION QUEUE ID [PARAMETERS]
call() {
    echo "group 8013; int 1356 $1; string 3141 $2; bytes 7013 $(id_of "$3"); ${4:-int 1242 0}; end"
}

dump_of 'put - Q 1 1; put - Q 2 2; put - Q 3 3; put - Q 4 4; put - Q 5 5; get - Q 1; get - Q 2; get - Q 3; get - Q 4; get - Q 5' >got.txt
{
    trace reader "$(call 10 Q 1); $(call 21 Q 3); $(call 10 Q 4 'int 1367 2'); $(call 15 Q 0); $(call 10 Q 9)"
    trace browser "$(call 10 Q 1 'int 1367 32'); $(call 10 Q 2 'int 1242 2'); $(call 10 Q 2 'int 1254 2080'); $(call 9 Q 2)"
    trace elsewhere "$(call 10 Q 2)" TWO
    trace other "$(call 10 R 2); $(call 10 Q 3); $(call 10 Q 4 'int 1367 2'); $(call 16 Q 0)"
    trace yesterday "$(call 10 Q 5 'parameter 23 838; words 0 0 400000; end')"
} >trace.mq
check 'the getter is that of a get that took the message, on its queue and queue manager' \
    'where -q Q -f msgid,getter ONE=got.txt trace.mq' <<'EOT'
01 reader as user bob from 10.0.0.7
02 -
03 one of: reader as user bob from 10.0.0.7; other as user bob from 10.0.0.7
04 reader as user bob from 10.0.0.7
05 -
EOT
check 'the story names the getter, also of a message that no log has' \
    'answers -i "$(id_of 1)" -i "$(id_of 9)" ONE=got.txt trace.mq && mqlog-where -e -i "$(id_of 3)" ONE=got.txt trace.mq |
        tr -s " \n" "  " | grep -c "Several gets .* with MQXF_CALLBACK .* other as user"' <<'EOT'
Asked for id 01 and 1 more. The message was consumed on Q at ONE at 09:00:00, by reader as user bob from 10.0.0.7. The input shows no reply, and no later put of it.
Asked for id 09. The input does not hold the message itself. The activity trace shows who got it: reader as user bob from 10.0.0.7, with MQXF_GET on Q at ONE.
1
EOT
check 'a get that the trace does not show to commit may be one that rolled back' '
    dump_of "put - Q 1 1; start 1; get 1 Q 1; rollback 1; get - Q 1" >crashed.txt
    for commit in "" "; $(call 15 Q 0)"; do
        trace reader "$(call 10 Q 1 "int 1367 2")$commit" >crashed.mq
        mqlog-where -q Q -f getter ONE=crashed.txt crashed.mq
        answers -q Q ONE=crashed.txt crashed.mq | sed -n "s/.*\(, by reader\).*/\1/p"
    done' <<'EOT'
perhaps reader as user bob from 10.0.0.7
reader as user bob from 10.0.0.7
, by reader
EOT
check 'a table that lacks the message says who got it' -s 1 -e 'who got it: reader' 'mqlog-where -i "$(id_of 9)" trace.mq'
check 'operations have names, and a stream that has their numbers is still whole' '
    trace reader "$(call 10 Q 1)" | pipeline >trace.tsv && grep -c OPERATION_ID=MQXF_GET trace.tsv &&
    sed s/=MQXF_GET/=10/ trace.tsv | mqlog-extract -c >body && test -s body' <<'EOT'
1
EOT

dump_of 'put - Q 1 1 format= body=PDMQ%02%00secret; put - Q 2 2 format= body=%1F%8B%08%00zip; put - Q 3 3 body=plain' \
    'put - Q 4 4 format= body=%78%9Czip header=rfh2:<usr></usr>' \
    'put - Q 5 5 format= body=PDMQ%02%00%2A%86%48%86%F7%0D%01%07%02signed' >opaque.txt
for search in '-g PAY-1' '-k json:ref -K keys'; do
    check "$search counts the bodies that it could not search" -s 1 -e '1 body is protected by AMS' -e '2 bodies are compressed' \
        'echo PAY-1 >keys; mqlog-where $search opaque.txt'
done
check 'but only if it finds nothing' 'where -g plain -f msgid opaque.txt' <<'EOT'
03
EOT

check 'mqlog-show gives an id that is text as text too' 'mqlog-show near | grep -e " MsgId" -e " CorrelId" | short_ids | tr -s " " | sed 2q' <<'EOT'
 MsgId 0b
 CorrelId 544f2e485542202020202020202020202020202000000000 "TO.HUB"
EOT
check 'and says when bytes look like another code page' '
    dump_of "put - Q 1 1 body=payment%2012 ccsid=37; put - Q 2 2 body=%97%81%A8%94%85%95%A3%40%F1%F2" \
        "put - Q 3 3 body=M%C3%BCller ccsid=819; put - Q 4 4 body=M%FCller; put - Q 5 5 body=p%00a%00i%00d%00" \
        "put - Q 6 6 body=%97%81%A8%94%85%95%A3%40%F1%F2 ccsid=37; put - Q 7 7 body=M%FCller ccsid=819" \
        "put - Q 8 8 body=M%C3%BCller; put - Q 9 9 body=%F1%F2%40%40%40%40%40%40 ccsid=500" \
        "put - Q 10 10 body=M%C3%BCller ccsid=850" | mqlog-show 2>/dev/null | grep ^Payload' <<'EOT'
Payload: 10 bytes, which look like ASCII, not CCSID 37
Payload: 10 bytes, which look like EBCDIC, not CCSID 1208
Payload: 7 bytes, which look like UTF-8, not CCSID 819
Payload: 6 bytes, which look like ISO 8859-1 or Windows-1252, not CCSID 1208
Payload: 8 bytes, which look like UTF-16, not CCSID 1208
Payload: 10 bytes
Payload: 6 bytes
Payload: 7 bytes
Payload: 8 bytes
Payload: 7 bytes, which look like UTF-8, not CCSID 850
EOT

# The words of a picture, a line for each piece of text.
words() {
    mqlog-where -p "$@" | sed -n 's/.*<text[^>]*>\(.*\)<\/text>$/\1/p'
}

check 'the picture in the README is what the program draws' \
    'grep -q "(fixtures/pictures/story.svg)" "$ROOT/README.md" &&
    mqlog-where -p -g CUST-2002 PAYQM1=payments.txt | diff - "$FIXTURES/pictures/story.svg"'
check 'a picture has lanes by queue manager, waits and links' '
    words -i "$(id_of 1)" NEAR=near HUB=hub FAR=far | sed -n "/^Queue manager/,/^still waiting/p" &&
    mqlog-where -p -i "$(id_of 1)" NEAR=near HUB=hub FAR=far | grep -c "dasharray=\"none\" marker-end"' <<'EOT'
Queue manager NEAR
SYSTEM.CLUSTER.TRANSMIT.QUEUE
Queue manager HUB
FAR
Queue manager FAR
Q
sent by TO.HUB after 1 s
sent after 5 min
still waiting
3
EOT
check 'it marks a leg whose log is missing' '
    for log in FAR=quiet FAR=far HUB=quiet; do
        words -i "$(id_of 1)" NEAR=near $log | grep -e "^Next hop" -e "^arrival" -e "^did not" -e "^leg" | xargs
    done' <<'EOT'
Next hop, whose log is missing arrival in doubt leg that no log shows
leg that no log shows
did not arrive leg that no log shows
EOT
check 'an arrival before its sending is put down to the clocks, and is no copy' '
    dump_of "put - FAR 1 11 header=xqh:Q:FAR:1; wait 10; get - FAR 1" >sender && dump_of "at 08:59:50; put - Q 1 1" >slow &&
    words -i "$(id_of 1)" NEAR=sender FAR=slow | grep -e "^copy" -e "^moved" -e clocks' <<'EOT'
moved
An arrow points back in time, because the clocks of two machines differ.
EOT
awk 'BEGIN { for (n = 1; n <= 50; n++) print "put - Q " n " " n }' | script-dump >many.txt
awk 'BEGIN { for (n = 1; n <= 50; n++) print "put - Q 1 1; wait 1; get - Q 1" }' | script-dump >long.txt
check 'it is capped, and says what is left out' -e 'left out of the picture: 42 later stays' \
    'words many.txt | grep ^Left && words long.txt | grep ^Left' <<'EOT'
Left out of the picture: 42 later stays, with 42 whole stories; select fewer messages to see them
Left out of the picture: 10 later stays; select fewer messages to see them
EOT
check 'there is no picture of nothing' -s 1 -e 'nothing found' 'mqlog-where -p -g absent payments.txt'

MARKUP='<b>&"x'
{
    stream_of "put - Q 1 1 body=$MARKUP%1B%FF header=rfh2:<mqps><Top>%26lt%3Bb%26gt%3B</Top></mqps>; get - Q 1" |
        awk -F '\t' -v OFS='\t' -v name="$MARKUP%1B" '$5 == "Q" { $5 = name } 1'
} >markup.tsv
trace "$MARKUP" "$(call 10 "$MARKUP$(printf '\033')" 1)" >markup.mq
check 'text from a message stays text in the picture' '
    mqlog-where -p -g "$MARKUP" -k "re:(<b>..)" -1 -F CONSUMED markup.tsv markup.mq >markup.svg &&
    tr "<" "\n" <markup.svg | sed -n "s/^\([a-z][a-z]*\).*/\1/p" | sort -u | xargs &&
    sed "s/&#[0-9]*;//g" markup.svg | tr -d "\n -%\047-~" | count &&
    for place in "the text" "with key" "by" "topic"; do tr "\n" " " <markup.svg | sed "s/<[^>]*>//g" | grep -c "$place [&#0-9;]*&#60;b&#62;"; done' <<'EOT'
marker path rect svg text
0
1
1
1
1
EOT
check 'and cannot turn the words around it' '
    dump_of "put - Q 1 1 header=rfh2:<mqps><Top>a%E2%80%AEb</Top></mqps>" >turned.txt &&
    for form in -e -p; do mqlog-where $form turned.txt | grep -c "a%E2%80%AEb"; done' <<'EOT'
2
1
EOT
