# shellcheck shell=sh disable=SC2016
# Files of messages: unload files, amqsbcg listings and queue files.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/messages/* .

# messages FIELDS [FILE]
messages() {
    mqlog-records "${2:--}" | mqlog-decode -f "$1" >rows
    status=$?
    short_ids <rows
    return $status
}

unloaded() {
    printf '%b\n\n' "$2" | messages "$1"
}

check 'an unload file gives a row for each message, numbered across files' \
    'mqlog-records dead.mq dead.mq | mqlog-decode -f pos,op,qmgr,queue,msgid,length,dlh.reason | short_ids | sed -n "1,2p;\$p"' <<'EOT'
1 MSG PAYQM1 APP.DLQ 03 213 MQRC_BACKOUT_THRESHOLD_REACHED
2 MSG PAYQM1 APP.DLQ 08 198 MQRC_Q_FULL
8 MSG PAYQM1 APP.DLQ 0f 9 -
EOT
check 'every kind of data line is read' 'unloaded body "N\nX 4142  <AB>\nS \"c~\"~~\" note\n\n* inside\nS \nX 44 45\nX46"' <<'EOT'
ABc"~DEF
EOT
check 'attributes have defaults, and either form' '
    unloaded format,priority,msgid,identity,origin,user,md.puttime "A FMT MQSTR\nA PRI 3\nA MSI 41\nA AID who\nA AOX 0102\nA USR\nA PTT 99\nX\nN\nX"' <<'EOT'
MQSTR 3 410000000000000000000000000000000000000000000000 who %01%02 - 99
- - - - - - -
EOT
check 'T lines warn that they are lossy' -e lossy 'unloaded body,doubt "N\nT one\nT"' <<'EOT'
one%0A%0A lossy,descriptor
EOT
check 'a file that may be cut is pointed out' -e 'may be cut short' 'printf "N\nX 4142" | messages body,doubt' <<'EOT'
AB unterminated,descriptor
EOT

while IFS='|' read -r line text; do
    check "a bad line is named, and spoils only its message: $text" -s 3 -e "standard input:$line:" \
        'printf "%b\n\nN\nX 5A\n\n" "$text" | messages error,body >got; status=$?; sed "s/^[a-z].*/damaged/" got; exit $status' <<'EOT'
damaged
- Z
EOT
done <<'EOT'
2|N\nX 414
2|N\nX 41ZZ
2|N\nS "open
2|N\nS "a~b"
2|N\nS "a"b"
3|N\nX 41\nP name value
3|N\nX 41\nwrapped\nX 42
3|N\nX 41\n4243
2|N\nA ZZZ 1\nX 41
1|A PRI 1x\nX 41
3|A PRI 1
EOT

for file in dead.mq browse.txt; do
    mqlog-records $file >clean
    for way in $WAYS_OF_SAVING; do
        check "$file saved as $way gives the same messages" '
            saved_as $way <$file >saved && mqlog-records saved 2>/dev/null >raw && sed "s/ doubt=un[a-z]*//" raw | cmp - clean'
    done
done

check 'a listing gives the descriptor and the body' \
    'messages queue,msgid,puttime,format,backoutcount,replyq,appl,token,length,text browse.txt' <<'EOT'
PAY.IN 51 2025-06-02T09:15:07.120Z MQSTR 2 PAY.REPLY teller's%20desk 0431303031000000000000000000000000000000000000000000000000000006 21 CUST-9009 José 120.00
EOT
check 'an older listing states one length' 'sed "s/21 of 21/21/; s/, CompCode.*//" browse.txt | tr -s " " | messages length' <<'EOT'
21
EOT
check 'a listing that lost a line is damaged' -s 3 -e 'shorter than its stated length' 'sed /^00000010/d browse.txt | messages length' <<'EOT'
16
EOT
check 'so is a message that amqsbcg cut' -s 3 -e 'only the start' 'sed "s/21 of 21/21 of 90/" browse.txt | messages length' <<'EOT'
21
EOT

for order in little big; do
    check "a $order-endian queue file gives its live messages first, with pieces joined" \
        'make-queuefile $order >q && messages queue,msgid,length,live q && make-queuefile $order | pipeline | mqlog-extract -c | tr -s abc && echo' <<'EOT'
PAY.IN 03 300 yes
PAY.IN 02 200 yes
PAY.IN 01 100 no
cba
EOT
done
check 'a chain that loops is reported' -s 3 -e loops 'make-queuefile loop | messages msgid,live' <<'EOT'
03 yes
02 yes
01 unknown
EOT
check 'after a chain that leaves the file, no message is called consumed' -s 3 -e 'outside the file' \
    'make-queuefile outside | messages msgid,live' <<'EOT'
03 yes
01 unknown
02 unknown
EOT
check 'a consumed message that was overwritten is not whole' -s 3 -e 'partly overwritten' \
    'make-queuefile overwritten | messages msgid,error ' <<'EOT'
03 -
02 -
01 the%20message%20has%20been%20partly%20overwritten
04 -
EOT

make-queuefile | mqlog-records | mqlog-decode >q.tsv
for through in cat mqlog-txn; do
    check "the later filters take messages through $through" '
        $through q.tsv >in && mqlog-where -f fate in && mqlog-depth -s -f final in && mqlog-dlq -q PAY.IN -f live in &&
        mqlog-extract -o "out.$through" -f file in | short_ids | sed 1q' <<'EOT'
ON_QUEUE
ON_QUEUE
CONSUMED
2
yes
yes
t00000000000000000001_03.msgdata
EOT
done

mqlog-records dead.mq >clean
for prose in 'S Jones, operations' 'T Smith' 'A DLQ handler was running' 'I hope this helps'; do
    check "\"$prose\" below a file is not data" -e 'skipped text' '{ cat dead.mq && echo "$prose"; } | mqlog-records | cmp - clean'
done
check 'hex that contradicts its text is damage' -s 3 -e 'does not agree' 'unloaded length "N\nX 58524445  <ORDE>"' <<'EOT'
4
EOT
check 'so it is in a listing' -s 3 -e 'does not agree' 'sed "s/4355 5354/4355 5355/" browse.txt | mqlog-records >/dev/null'
check 'a short line between others, and squeezed text, are in doubt' -e 'may have lost bytes' -e squeezed \
    'sed "34s/..\$//" dead.mq | messages doubt | sed 1q && unloaded doubt "A FMT MQSTR \nS \"a b\""' <<'EOT'
uneven
squeezed
EOT
check 'queue files cannot be joined' -s 2 -e 'one by one' '{ make-queuefile && make-queuefile; } | mqlog-records >/dev/null'

mkdir -p 'queues/PAY!IN' queues/WINDOWS queues/@MANGLED
make-queuefile >'queues/PAY!IN/q'
make-queuefile big unused >queues/WINDOWS/Q
make-queuefile unused >queues/ALIAS
check 'queues/* has folders, and files that are only a header' -e 'ALIAS: the queue file holds no message' \
    'mqlog-records -f queue,live queues/*' <<'EOT'
PAY.IN yes
PAY.IN yes
PAY.IN no
EOT
check 'a folder that lost its queue file is not passed over' -s 2 -e 'is a directory' 'mkdir LOST && mqlog-records LOST'
check 'nor are queues with mangled names' -s 2 -e 'is a directory' 'cp queues/ALIAS queues/@MANGLED && mqlog-records queues/@MANGLED'
check 'a header that points to messages is cut short' -s 2 -e 'cut short' 'dd bs=1712 count=1 <"queues/PAY!IN/q" 2>/dev/null | mqlog-records'
check 'so is part of a header' -s 2 -e 'cut short' 'dd bs=1700 count=1 <queues/ALIAS 2>/dev/null | mqlog-records'
check 'a message keeps every doubt' -e lossy -e 'cut short' 'printf "N\nT one" | messages doubt' <<'EOT'
lossy,unterminated,descriptor
EOT
