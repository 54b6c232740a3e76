# shellcheck shell=sh disable=SC2016,SC2034
# mqlog-dlq: letters without an MQDLH, where they were going, and those that were not chosen.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

jms() {
    echo "header=rfh2:<jms><Dst>$1</Dst></jms>"
}

# unload_of QUEUE PUT...: an unload file with a message for each PUT, which is the keys of a put step.
unload_of() {
    queue=$1 id=0
    shift
    printf '* DMPMQMSG\n* Qmgr  = QM1\n* Queue = %s\n\n' "$queue"
    for keys; do
        id=$((id + 1))
        dump_of "put - Q 1 $id $keys" | mqlog-extract -a -u made >/dev/null 2>&1
        grep -v '^\*' made/Q.mq && rm -r made
    done
}

# letters STEPS OPTION...
letters() {
    stream_of "$1" >ops.tsv
    shift
    dlq "$@" ops.tsv
}

dlq() {
    mqlog-dlq "$@" >found
    status=$?
    short_ids <found
    return $status
}

unload_of FAILED "$(jms queue:///ORDERS)" "$(jms 'queue://QM1/BILLS?persistence=2')" header=dlh:2053:ORDERS:QM1 body=plain \
    "$(jms topic://prices)" "$(jms queue:///FAILED)" header=dlh:2053:: 'format=MQDEAD body=short' >mixed.mq
unload_of PARKED body=one body=two >plain.mq

check 'every message of an unload is counted, with the reason why it cannot be routed' -e MQDEAD \
    'dlq -s -f destq,reason,count,noroute mixed.mq | sort' <<'EOT'
- - 1 badheader
- - 1 itself
- - 1 topic
- - 1 unsaid
- MQRC_Q_FULL 1 blank
BILLS - 1 -
ORDERS - 1 -
ORDERS MQRC_Q_FULL 1 -
EOT
mqlog-records mixed.mq | mqlog-decode >mixed.tsv 2>/dev/null
check 'so it is where none has an MQDLH' 'dlq -s -f count,advice plain.mq' <<'EOT'
2 no MQDLH, JMS destination or earlier stay in the input says where it was going
EOT
check 'among several files, a queue with no sign of dead letters is named and left out' -e 'left out 2 messages with no MQDLH on PARKED' \
    'dlq -f queue "$FIXTURES/messages/dead.mq" plain.mq | uniq' <<'EOT'
APP.DLQ
EOT
check '-q takes it, by a wildcard too' 'dlq -q "PAR*" -f queue "$FIXTURES/messages/dead.mq" plain.mq | sort -u' <<'EOT'
APP.DLQ
PARKED
EOT
check '-x says why it drops each' -e 'published to a topic' -e 'its MQDLH names no queue' 'dlq -x -f msgid,queue,destqm,forq mixed.tsv' <<'EOT'
01 ORDERS - -
02 BILLS QM1 -
03 ORDERS QM1 -
EOT
check '-o sends the chosen ones to one local queue' 'dlq -x -o REVIEW -R 2053 -f msgid,queue,destqm,format,noroute mixed.tsv' <<'EOT'
03 REVIEW - MQSTR -
07 REVIEW - MQSTR -
EOT
check '-o needs -x' -s 2 -e '-o needs -x' 'dlq -o REVIEW mixed.tsv'
check '-o takes only a name' -s 2 -e 'cannot be that' 'dlq -x -o "A*" mixed.tsv'

echo 'REASON(2053) DESTQ(ORDERS) ACTION(RETRY)' >retry.rul
echo 'ACTION(DISCARD)' >discard.rul
for choice in '' '-d ORDERS' '-R 2053' '-R 2053 -o REVIEW' '-r retry.rul' '-r discard.rul' '-d NONE' '-W 2030-01-01T00:00,'; do
    check "-x and -v have each message once between them: $choice" \
        '{ dlq -x $choice -f msgid mixed.tsv; dlq -v $choice -f msgid mixed.tsv; } 2>/dev/null | sort | paste -s -' <<'EOT'
01 02 03 04 05 06 07 08
EOT
done
check '-v changes nothing, but for its mark' 'mqlog-dlq -v -d NONE mixed.tsv | sed -n "s/ unchosen=yes//p" | cmp - mixed.tsv'
check 'a message that is chosen later loses the mark' 'mqlog-dlq -v -d NONE mixed.tsv | dlq -x -d BILLS -f queue,unchosen' <<'EOT'
BILLS -
EOT
check '-v says so if nothing is left' -s 1 -e 'every dead letter was chosen' 'dlq -v -o REVIEW plain.mq'

LETTER='put - DEAD 9 9 header=dlh:2053:OTHER:QM1'
MOVE='start 1; get 1 IN 1; put 1 DEAD 1 1 body=a; commit 1'
check 'in a log, the destination is the queue of the earlier stay' 'letters "put - IN 1 1 body=a; $MOVE; $LETTER; put - IN 2 2" -x -f msgid,queue' <<'EOT'
01 IN
09 OTHER
EOT
check 'that outlasts a second run' 'mqlog-dlq ops.tsv | grep -v OTHER | dlq -x -f msgid,queue' <<'EOT'
01 IN
EOT
check '-v does not mark what never left its queue' 'dlq -v -d OTHER -f msgid,queue,live,unchosen ops.tsv' <<'EOT'
01 DEAD yes -
EOT
check 'another payload with the same MsgId is no earlier stay' 'letters "put - IN 1 1 body=b; $MOVE" -q DEAD -f forq,noroute' <<'EOT'
- unsaid
EOT
TWINS='start 2; put 2 IN 1 1 body=a; put 2 COPY 1 1 body=a; commit 2; get - COPY 1'
check 'a streaming copy is not where it came from' '
    letters "$TWINS; $MOVE" -q DEAD -f forq &&
    letters "$TWINS; start 3; get 3 IN 1; rollback 3; end 3; get - IN 1; put - DEAD 1 1 body=a" -q DEAD -f forq &&
    letters "$TWINS; get - IN 1; put - DEAD 1 1 body=a" -q DEAD -f noroute' <<'EOT'
IN
IN
several
EOT
check 'from an error queue to the dead queue is one death, with the first destination' '
    letters "put - IN 1 1 body=a; get - IN 1; put - ERROR 1 1 body=a; get - ERROR 1; put - DEAD 1 1 body=a" \
        -q ERROR -q DEAD -s -f destq,count,repeated &&
    letters "put - ERROR 1 1 header=dlh:2362:IN:; get - ERROR 1; put - DEAD 1 1 header=dlh:2362:ERROR:" -s -f count,repeated' <<'EOT'
IN 1 -
1 -
EOT
check 'one that was retried in between died twice' -e '(2 times)' '
    letters "put - ERROR 1 1 body=a; get - ERROR 1; put - IN 1 1 body=a; $MOVE" -q ERROR -q DEAD -s -f repeated' <<'EOT'
01
EOT
check 'two payloads with one MsgId each died once' \
    'letters "put - DEAD 1 1 body=a; put - DEAD 2 1 body=b" -q DEAD -s -f count,repeated' <<'EOT'
2 -
EOT
WAITING='put - FRONT 1 5 body=e; get - FRONT 1; put - IN 5 5 body=e'
check 'a letter that was reloaded with its header does not make its destination a dead queue' \
    'letters "$WAITING; put - IN 1 1 header=dlh:2053:IN:QM1" -f msgid' <<'EOT'
01
EOT
check 'nor does a stray letter on a queue that is at work' -e 'left out 1 message with no MQDLH on IN' \
    'letters "put - IN 2 2; get - IN 2; put - IN 3 3; get - IN 3; $WAITING; put - IN 1 1 header=dlh:2053:OUT:QM1" -f msgid' <<'EOT'
01
EOT
check 'a letter that is back on its destination is not sent there again' -s 1 -e 'on the queue that it was sent to' \
    'letters "put - DEAD 1 1 body=a header=dlh:2053:IN:; get - DEAD 1; put - IN 1 1 body=a" -x -q IN'
check "MQ's own dead-letter queue needs no -q" 'letters "put - SYSTEM.DEAD.LETTER.QUEUE 1 1; put - IN 1 2" -f msgid' <<'EOT'
01
EOT

check '-W goes by when it became a dead letter, in the zone of -z' '
    letters "at 09:10; $LETTER; at 09:20; put - DEAD 1 1 puttime=09:10 header=dlh:1:IN:; at 09:30; put - DEAD 2 2" \
        -z +02:00 -W 11:15,11:25 -s -f destq,oldest' <<'EOT'
IN 2025-06-02T11:20:00.000+02:00
EOT
check 'in a file, that is the time in the header' 'dlq -W 2025-06-02T09:29,09:31 -f dlh.destq "$FIXTURES/messages/dead.mq"' <<'EOT'
PAY.IN
PAY.SETTLE
PAY.OLD
EOT
check 'a letter with no time is not passed over in silence' -s 1 -e '2 dead letters without a time' \
    'grep -v "^A PT" plain.mq | dlq -W 2025-06-02T09:00,'

PAYMENT='body={"ref":"P-1"}'
DIES="put - IN 1 1 $PAYMENT; start 1; get 1 IN 1; put 1 DEAD 1 1 $PAYMENT header=dlh:2362:IN:; commit 1"
check 'a waiting letter of which nothing came may be replayed' 'letters "$DIES" -x -k json:ref -f queue,key,verdict' <<'EOT'
IN P-1 ok
EOT
check 'one that was delivered since, or answered, may not' '
    letters "$DIES; put - IN 1 1 $PAYMENT; get - IN 1" -x -f verdict && letters "$DIES; put - REPLY 1 2 corr=1" -x -f verdict' <<'EOT'
forwarded
answered
EOT
check '-v has it then, unless -A accepts the reason' -e 'none is left' '
    dlq -v -f msgid,verdict ops.tsv && ! dlq -v -A answered ops.tsv && dlq -x -A answered -f verdict,accepted ops.tsv' <<'EOT'
01 -
answered answered
EOT
check '-A takes only reasons' -s 2 -e 'not a reason' 'dlq -A everything ops.tsv'
check 'a verdict outlasts a second run' 'mqlog-dlq ops.tsv | dlq -x -f verdict' <<'EOT'
answered
EOT
check '-k finds one that the sender sent again' '
    letters "$DIES; put - IN 1 2 $PAYMENT; get - IN 1" -f verdict && dlq -k json:ref -f verdict ops.tsv' <<'EOT'
ok
duplicate
EOT
check 'so it does without an MQDLH, where the other came first' '
    MOVED="put - IN 1 1 $PAYMENT; get - IN 1; put - DEAD 1 1 $PAYMENT" && letters "$MOVED" -q DEAD -k json:ref -f verdict &&
    letters "put - IN 1 2 $PAYMENT; get - IN 1; $MOVED" -q DEAD -k json:ref -f verdict' <<'EOT'
ok
duplicate
EOT
unload_of DEAD "$PAYMENT header=dlh:2362:IN:" >one.mq
check 'a letter from a file is judged by a dump that is named with it' '
    stream_of "wait 600; put - IN 1 1 $PAYMENT; get - IN 1" >ops.tsv && dlq -x -f verdict one.mq && dlq -x -f verdict ops.tsv one.mq' <<'EOT'
ok
forwarded
EOT

# Four that cannot be replayed, a group whose two members have different reasons, and a plain dead letter.
{
    unload_of SYSTEM.DEAD.LETTER.QUEUE header=dlh:2053:SYSTEM.ADMIN.X: 'header=xqh:IN:QM2:9 header=dlh:2053:QM2:' \
        header=dlh:2053:A%09B: body=plain 'group=7 header=dlh:2053:IN:' 'group=7 header=dlh:2051:IN:' header=dlh:2053:IN: |
        awk '/^A MSI/ { n++ } n == 5 && /^A MSF/ { $3 = 8 } n == 6 && /^A MSF/ { $3 = 24 } n == 6 && /^A MSQ/ { $3 = 2 } 1'
} >awkward.mq

# written FOLDER OPTION...: the messages that mqlog-extract writes of what mqlog-dlq gives it.
written() {
    folder=$1
    shift
    mqlog-dlq "$@" 2>/dev/null | mqlog-extract -F -u "$folder" -f msgid,file 2>/dev/null | short_ids | awk '$2 != "-" { print $1 }' | paste -s -
}

check 'what mqlog-extract would hold back from -x goes back with -v' '
    for choice in "-R 2053" "" "-A system"; do written chosen -x $choice awkward.mq && written rest -v $choice awkward.mq; done' <<'EOT'
07
01 02 03 04 06 05
05 06 07
01 02 03 04
01 05 06 07
02 03 04
EOT
check 'of two copies of a letter, one is replayed and one goes back' \
    'cat one.mq one.mq >two.mq && written chosen -x two.mq && written rest -v two.mq' <<'EOT'
01
01
EOT
export QUEUES="$PWD"
check 'the unchosen go back on a SYSTEM queue with no flag, again and again, and can be replayed later' '
    export HOME="$PWD" && for folder in first second; do
        written $folder -v -d NONE awkward.mq && sh $folder/reload.sh -y QM1 2>/dev/null | grep ": loaded"
    done && written last -x -R 2053 awkward.mq && sh last/reload.sh -y QM1 2>/dev/null | grep ": loaded"' <<'EOT'
01 02 03 04 05 06 07
SYSTEM.DEAD.LETTER.QUEUE.mq: loaded
01 02 03 04 05 06 07
SYSTEM.DEAD.LETTER.QUEUE.mq: loaded
07
IN.mq: loaded
EOT

for inputs in 'messages/dead.mq dumps/payments.txt' 'dumps/payments.txt messages/dead.mq'; do
    check "a letter that a file and a log both hold is taken once: $inputs" '
        cd "$FIXTURES" && mqlog-dlq -f op $inputs && mqlog-dlq -v -f msgid $inputs | short_ids' <<'EOT'
MSG
MSG
MSG
MSG
0f
EOT
done
