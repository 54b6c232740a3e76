# shellcheck shell=sh disable=SC2016
# mqlog-check: its checks, the layout lines that it prints, its silence on business data, the probe.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# The checks that failed, each with its count and first LSN, and then the status.
failures() {
    { mqlog-check "$@"; echo "status $?"; } | awk 'NF > 4 && $4 ~ /^[0-9]+:/ { print $1, $3, $4 } /^status/'
}

# records_where CONDITION: keeps the records for whose number n the awk condition holds.
records_where() {
    awk "/^LOG RECORD/ { n++ } !n || /^AMQ/ || ($1)"
}

layout_lines() {
    mqlog-check "$@" | sed -n '/^Layout lines/,/^$/p' | sed -e 1d -e '/^$/d'
}

without_comments() {
    sed -e 's/	#.*//'
}

check 'the fixtures are sound' 'for dump in "$FIXTURES"/dumps/*.txt; do failures "$dump"; done | uniq' <<'EOT'
status 0
EOT
check 'generated dumps are sound, with and without page overhead, from any record on' '
    for seed in 1 2 3; do
        for flags in -weventful -pweventful -opweventful -pwsmall; do
            gendump -s $seed -n 60 $flags >sound.txt
            for start in 1 2 3 5 8 13 21 34 55 89; do
                records_where "n >= $start" <sound.txt | failures | sed "/status 0/!s/^/$seed $flags $start: /"
            done
        done
    done | uniq -c | sed "s/^ *//"' <<'EOT'
120 status 0
EOT
check 'a dump that starts between pieces is sound, and says that it cut a message' '
    dump_of "start 1; put 1 Q 1 1 size=2000 pieces=900 partsfirst nolinks; put 1 Q 2 2 size=2500 pieces=900 partsfirst nolinks; commit 1" |
        records_where "n >= 3" | mqlog-check | grep -e ^Messages -e ^Verdict' <<'EOT'
Messages whose pieces are spoiled by where the dump starts: 1
Verdict: sound
EOT
check 'a dump without data is sound, and says what it could not check' -e 'no message data' '
    dump_of "style data=no; put - Q 1 1; get - Q 1" | mqlog-check | grep -e ^Puts -e ^Verdict' <<'EOT'
Puts without data, whose headers cannot be checked: 1
Verdict: sound
EOT

gendump -p -w eventful -n 150 >busy.txt
gendump -w small -n 60 >small.txt
for way in $WAYS_OF_SAVING squeezed; do
    check "a dump saved as $way gets the same report" \
        'mqlog-check small.txt >clean && saved_as $way <small.txt | mqlog-check 2>said | sed "/(not shown)/d" | cmp - clean'
done
check 'the loss of any one record is found' '
    for lost in 2 3 5 8 13 21 34 55 89 144; do records_where "n != $lost" <busy.txt | failures | grep ^status; done | uniq' <<'EOT'
status 1
EOT

check 'a lost get is a hole' 'dump_of "put - Q 1 1; get - Q 1; put - Q 2 2" | records_where "n != 2" | failures' <<'EOT'
steps 1 0:0:1:5441
fates 1 0:0:1:4464
status 1
EOT
check 'records out of order are a finding' 'cat small.txt small.txt | failures | grep -e ^order -e ^status' <<'EOT'
order 1 0:0:1:4464
status 1
EOT
check 'a PrevLSN that names no record breaks the chain' '
    dump_of "start 1; put 1 Q 1 1; commit 1" | sed "/^PrevLSN/s/4724/9999/" | failures | grep -v ^fates' <<'EOT'
chains 2 0:0:1:4724
status 1
EOT
check 'a put on a full slot, and a get from one that was emptied, are found' '
    dump_of "get - Q 9; put - Q 1 1; put - Q 1 2; get - Q 1; get - Q 1" | failures' <<'EOT'
slots 2 0:0:1:5441
fates 1 0:0:1:4724
status 1
EOT
check 'a checkpoint must list the open transactions' '
    dump_of "start 1; put 1 Q 1 1; table 1 7; table; commit 1" | failures' <<'EOT'
tables 1 0:0:1:7001
status 1
EOT
check 'a time that goes back is found' 'dump_of "put - Q 1 1; at 08:00; get - Q 1" | failures' <<'EOT'
times 1 0:0:1:5181
status 1
EOT
check 'a header that names another slot is found' '
    dump_of "put - Q 1 1" | sed "/^MapIndex/s/1/77/" | failures' <<'EOT'
indexes 1 0:0:1:4464
status 1
EOT
check 'a dump that never closes is not sound' -e AMQ7702 'dump_of "put - Q 1 1" | sed /AMQ7702/d | failures' <<'EOT'
ending 1 0:0:1:4464
fates 1 0:0:1:4464
status 1
EOT
check 'a lost hex line is found' 'dump_of "put - Q 1 1; get - Q 1" | sed /^00032/d | failures' <<'EOT'
records 1 0:0:1:4464
lengths 1 0:0:1:4464
status 1
EOT
check 'an unknown type or label that touches nothing is listed, and sound' '
    dump_of "other ALM Ping; put - Q 1 1; put - Q 2 2; put - Q 3 3" | sed "s/^MapIndex/Colour  . . . . : 3\\
&/" | mqlog-check | grep -e unknown -e ^Verdict | tr -s " "' <<'EOT'
 1 unknown ALM Ping
 3 unknown Colour
Verdict: sound
EOT

# typed_in RECORDS REMARK: what the report shows of a remark that is typed into those of three puts.
typed_in() {
    dump_of 'put - Q 1 1; put - Q 2 2; put - Q 3 3' |
        awk -v records="$1" -v remark="$2" '/^MapIndex/ && index(records, ++n) { print remark } { print }' |
        mqlog-check | grep -e Lena -e 'not shown' | tr -s ' '
}
check 'a name that was typed in as a label is not shown' '
    typed_in 1 "Lena Vogt . . . : ring her"; typed_in 12 "Lena  . . . . . : 5550123"
    typed_in 123 "Lena Vogt . . . : 7"; typed_in 2 "Lena: 2025-06-02 09:00:00.000 (UTC +0)"' <<'EOT'
 1 unknown (not shown)
 2 unknown (not shown)
 3 unknown (not shown)
 1 unknown (not shown)
EOT
check 'nor one that was typed over a record type, or into its name' '
    for typed in "1~Lena Vogt" "123~Lena Vogt" "12~AQM Lena" "2~AQM Put Message for Lena"; do
        dump_of "put - Q 1 1; put - Q 2 2; put - Q 3 3" |
            awk -v records="${typed%~*}" -v name="${typed#*~}" "/AQM Put Message/ && index(records, ++n) { sub(/AQM Put Message/, name) } { print }" |
            mqlog-check 2>&1 | grep -e Lena -e "(not shown)" | tr -s " "
    done' <<'EOT'
 1 unknown (not shown)
 3 unknown (not shown)
 2 unknown (not shown)
 1 PUT (not shown)
EOT
check 'nor one that was typed over a label' '
    dump_of "put - Q 1 1; put - Q 2 2" | awk "/^QueueName/ && !n++ { sub(/QueueName/, \"Lena\") } { print }" >typed.txt
    grep -q Lena typed.txt && mqlog-check typed.txt | { ! grep Lena; }' </dev/null

fates() {
    mqlog-records "$1" | mqlog-decode | mqlog-txn | mqlog-where -f queue,msgid,fate,put_time,get_lsn
}

# mends NAME DUMP SED-SCRIPT <<EOT: the changed dump is not sound, gets these layout lines, and with
# them is sound and has the fates of the first.
mends() {
    fates "$2" >before
    sed "$3" "$2" >changed.txt
    check "the layout lines mend $1" '
        ! mqlog-check changed.txt >said 2>&1 && layout_lines changed.txt >mend 2>said && without_comments <mend &&
        export MQLOG_LAYOUT=mend && mqlog-check changed.txt >/dev/null && fates changed.txt | cmp - before'
}

while IFS='|' read -r old new op; do
    echo "RecordType \"$new\" $op" | mends "a renamed $old" busy.txt "s/: $old (/: $new (/"
done <<'EOT'
AQM Get Message|AQM Remove Message|GET
AQM Put Message|AQM Store Message|PUT
AQM Put Part|AQM Store More|PUTPART
AQM Undo Put Message|AQM Reverse Insert|UNDO
ATM Start Transaction|ATM Open Unit|START
ATM Rollback Transaction|ATM Back Out|ROLLBACK
ATM End Transaction|ATM Close Unit|END
EOT
for label in MapIndex PrevLSN XTranid LogRecdType QueueName Qid Data.Length 'HLG Header' 'Creation Time' XID gtrid; do
    echo "Label \"Other\" \"$label\"" | mends "a renamed $label" busy.txt "s/$label\([ :]\)/Other\1/"
done
mends 'a new header version' small.txt '/^00000:/s/48 04/48 09/' <<'EOT'
AcceptVersion 9
EOT
mends 'a moved length' small.txt '/^00032:/s/32 00 00 00 00 00 00 00 .*/00 00 00 00 32 00 00 00    ............2.../' <<'EOT'
BodyLength 44
EOT
mends 'a moved map index' small.txt '/^00016:/s/:  00 00 00 00 00 00 00 00 \(..\)/:  \1 00 00 00 00 00 00 00 00/' <<'EOT'
MapIndex 16
EOT
mends 'LSNs that step further' small.txt 's/lrecsize 260/lrecsize 10/; s/lrecsize 758/lrecsize 458/' <<'EOT'
LsnSlack 300
EOT
check 'what the dump cannot decide is a comment, and mends it once chosen' '
    sed "s/Commit Transaction/Finish Unit/" busy.txt >changed.txt && layout_lines changed.txt | without_comments | tee mend &&
        sed "s/^# //" mend >chosen && failures -L chosen changed.txt' <<'EOT'
# RecordType "ATM Finish Unit" COMMIT
status 0
EOT
check 'an undo is not offered as a get where the rollback is unknown too' '
    sed -e "s/Rollback Transaction/Back Out/" -e "s/Undo Put Message/Reverse/" busy.txt | layout_lines | grep Reverse | without_comments' <<'EOT'
# RecordType "AQM Reverse" GET
EOT
check 'a filtered dump is offered no slack' 'records_where "n % 2" <small.txt | layout_lines | count' <<'EOT'
0
EOT

dump_of 'put - SECRET.Q 1 1 body=SECRET%3A%20Secret user=secretuser appl=Secretapp props=usr.Secret:secret
    line Secret: the customer; line Secret . . : after the data; get - SECRET.Q 1; line secretuser wrote this
    line SECRET.Q . . . : 1; line Secretapp: 2; line Owner . . . . : secretuser; other AQM Alter SECRET.Q
    line AMQ7715E: SECRET.Q; start xa7; put xa7 SECRET.Q 2 2 format=MQHRF2 body=Secret' >private.txt
check 'no payload, id or name is in the report or on standard error' '
    for change in s/x/x/ s/QueueName/Queue/ s/XTranid/Txn/ "s/^000[0-9]*:/x/" "s/^000.*    //" "/^LOG RECORD/d" "/^L/d"; do
        sed "$change" private.txt | mqlog-check
        sed "$change" private.txt | mqlog-check -l
    done >said 2>&1
    grep -c -e ^Verdict -e "no log record" said; grep -i -c -e secret -e PAYQM -e 414d51 -e 5041594D -e Hash said || :' <<'EOT'
8
0
EOT
check 'what is no dump is refused, without being quoted' '
    echo SECRET >text; for file in text "$FIXTURES/messages/dead.mq" /dev/null; do mqlog-check <"$file"; echo $?; done 2>&1 | sort -u
    printf "AMQ7701I: x\nSECRET\n" | mqlog-check 2>&1 | sed "s/.*: //"' <<'EOT'
2
mqlog-check: standard input: the input is empty or not dmpmqlog text; make that as GETTING A DUMP in mqlog(7) says
no log record was found
EOT
check 'colour codes are named as the cause' -s 1 -e 'colour codes' '
    sed "s/^PrevLSN/$(printf "\033")[1m&/" small.txt | mqlog-check >said'
check 'a file that cannot be read gives no verdict' -s 2 -e nowhere 'mqlog-check small.txt nowhere'

mqlog-check -p >probe.mq
mqlog-records probe.mq | mqlog-decode >probe.tsv
check 'the probe loads, and has properties, a whole group and a large message' '
    QUEUES=$PWD dmpmqmsg -m QM -o Q -f probe.mq &&
        mqlog-decode -f persistence,length,msgflags,seqnumber,offset,prop.usr.probe probe.tsv' <<'EOT'
1 96 - - - -
1 737 8 - - -
1 1250 10 2 - -
1 333 14 2 1250 -
1 2111 24 3 - -
1 232 - - - one
1 619 - - - two
1 300000 - - - -
EOT

entries() {
    awk '!/^#/ { print $1, $2 }' "$@" | sort
}

FIELDS=msgid,correlid,groupid,puttime,user,appl,replyq,token,report,expiry,priority,offset,text
mqlog-decode -f $FIELDS probe.tsv >sent
for order in '' -b; do
    check "the probe recovers randomly moved layouts $order" '
        for seed in 1 2 3 4 5 6 7 8 9 10 11 12; do
            load-probe $order -s $seed -a moved probe.mq >probe.txt && entries moved >want &&
                mqlog-check -l probe.txt >found && entries found | diff want - &&
                ! mqlog-check probe.txt >/dev/null && mqlog-check -L found probe.txt >/dev/null &&
                mqlog-records probe.txt | mqlog-decode -L found | show "\$4 == \"PUT\"" $FIELDS | cmp - sent || echo "seed $seed"
        done'
done
check 'a field that is not stored is absent, with a comment' '
    load-probe -x Expiry probe.mq | mqlog-check -l | grep Expiry | without_comments' <<'EOT'
# Expiry is absent: no place holds its value in every message.
Expiry absent
EOT
check 'without Expiry the dump is sound, but no message is written for replay' -e 'has no Expiry' -e 'assumed=layout' '
    echo "load PROBE" >events && load-probe -e events -x Expiry probe.mq >timeless.txt
    mqlog-check -l timeless.txt >timeless; echo $?
    export MQLOG_LAYOUT=timeless; mqlog-check timeless.txt | tail -n 1
    mqlog-where -r timeless.txt | mqlog-extract -u timeless.out >/dev/null; cat timeless.out/*.mq 2>/dev/null | count
    load-probe -e events probe.mq >timed.txt && MQLOG_LAYOUT="" && mqlog-check -l timed.txt >timed && MQLOG_LAYOUT=timed &&
        mqlog-where -r timed.txt | mqlog-extract -A waiting -u timed.out >/dev/null; cat timed.out/*.mq | grep -c "^A EXP"' <<'EOT'
1
Verdict: sound
0
8
EOT
check 'a layout without a MsgId is not good enough' -s 1 'load-probe -x MsgId probe.mq | mqlog-check -l >found'
check 'an RFH2 that stays in the body leaves the properties unplaced' '
    load-probe -k -a moved probe.mq | mqlog-check -l | entries >found; entries moved | comm -13 - found' <<'EOT'
PropertiesLength absent
EOT
check 'a dump without the whole probe gives no layout' -s 2 -e "holds 7 of the probe's 8" '
    load-probe probe.mq | records_where "n != 3" | mqlog-check -l'
