# shellcheck shell=sh disable=SC2016
# mqlog-extract -u, and the reload.sh that it writes.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
QUEUES=$PWD
export QUEUES

# These tests are of what a row itself shows, so each put is given a verdict that permits it.
permitted() {
    awk -F '\t' -v OFS='\t' '$4 == "PUT" { $16 = $16 " verdict=ok" } { print }'
}

judged_stream() {
    stream_of "$@" | permitted
}

reread() {
    fields=$1
    shift
    mqlog-records "$@" | mqlog-decode -f "$fields" | short_ids
}

judged_stream 'put - A 1 1 report=256 expiry=50; put - A 2 1 report=256 expiry=50; put - B 1 1; put - A 3 2 arrival=08:00' \
    'start 1; put 1 A 4 3; rollback 1; put - X 1 4 header=xqh:Q:M:9; put - SYSTEM.A 1 5; put - B 2 6' \
    'style names=no; put - C 1 7; style names=yes; start 2; put 2 A 5 8' >ops.tsv
check 'whatever might be a repeat is skipped, and counted' -e '2 messages: a compaction copy' -e '2 messages: the put did not commit' \
    -e '1 message: it has a transmission header' -e '1 message: bound for a SYSTEM' -e '1 message: its MsgId is already' \
    -e '1 message: the queue is known only as qid:' -e '1 message with report options' -e '1 message with an expiry' \
    'mqlog-extract -u safe ops.tsv >/dev/null && ls -A safe && reread queue,msgid safe/*.mq' <<'EOT'
A.mq
B.mq
manifest.tsv
reload.sh
A 01
B 06
EOT
check '-a writes those, but never a queue without a name' -e 'wrote 9 messages' 'mqlog-extract -a -u all ops.tsv >/dev/null && ls all' <<'EOT'
A.mq
B.mq
SYSTEM.A.mq
X.mq
manifest.tsv
reload.sh
EOT
check 'a damaged message is never written' -s 3 -e '1 message: damaged' \
    'dump_of "put - A 1 1 size=64" | sed /^00464/d | pipeline 2>/dev/null | mqlog-extract -a -u none >/dev/null; status=$?; ls none; exit $status' <<'EOT'
manifest.tsv
reload.sh
EOT
check 'a consumed message of a queue file is skipped' -e 'live=no' 'make-queuefile | pipeline | mqlog-extract -u q -f file' <<'EOT'
PAY.IN.mq
PAY.IN.mq
-
-
EOT
check 'nothing is kept if a file cannot be read' -s 2 -e 'cannot open' \
    'mqlog-extract -u half ops.tsv absent >/dev/null; status=$?; ls -A half; exit $status'

check 'all 28 attributes are written, in order' -e wrote \
    'mqlog-records "$FIXTURES/messages/browse.txt" | mqlog-decode | mqlog-extract -u listed >/dev/null && sed "s/ *\$//" listed/PAY.IN.mq' <<'EOT'
* DMPMQMSG file written by mqlog-extract
* Queue = PAY.IN

A VER 2
A RPT 0
A MST 1
A EXP -1
A FDB 0
A ENC 546
A CCS 819
A FMT MQSTR
A PRI 5
A PER 1
A MSI 414D5120504159514D31202020202020683D6A5000000051
A COI 000000000000000000000000000000000000000000000000
A BOC 2
A RTQ PAY.REPLY
A RTM PAYQM1
A USR payments
A ACC 0431303031000000000000000000000000000000000000000000000000000006
A AIX 2020202020202020202020202020202020202020202020202020202020202020
A PAT 6
A PAN teller's desk
A PTD 20250602
A PTT 09150712
A AOX 20202020
A GRP 000000000000000000000000000000000000000000000000
A MSQ 1
A OFF 0
A MSF 0
A ORL -1
X 435553542D39303039204A6F73E9203132302E3030

EOT
check 'a line end in a descriptor cannot add a line' -e 'control character' \
    'judged_stream "put - A 1 1 appl=a%0AX%2041" | mqlog-extract -u lines >/dev/null && reread appl,body lines/A.mq' <<'EOT'
a?X%2041 message 1
EOT
check "stored properties become an MQRFH2 behind MQ's own headers" -e 'wrote 3' '
    judged_stream "put - A 1 1 props=usr.a:x<y,usr.n:7; put - A 2 2 props=usr.a:b ccsid=1200 text=Zoë" \
        "put - A 3 3 props=usr.a:c header=cih:T header=zmde:1 header=zdlh:1:Q:M" | mqlog-extract -u props >/dev/null &&
    reread headers,prop.usr.a,prop.usr.n,rfh2.format,rfh2.ccsid,text,warning props/A.mq' <<'EOT'
RFH2 x<y 7 MQSTR 1208 - -
RFH2 b - MQSTR 1200 Zoë -
DLH,MDE,RFH2,CIH c - MQCICS 819 - -
EOT
check 'a property that cannot be carried is reported' -e 'are left out' \
    'judged_stream "put - A 1 1 props=usr.a<b:1" | mqlog-extract -u lost >/dev/null'
check 'a file holds at most 5,000 messages' -e 'wrote 5001' '
    awk "BEGIN { for (i = 0; i < 5001; i++) print \"A FMT MQSTR\nX\n\" }" | mqlog-records | mqlog-decode | mqlog-extract -u many >/dev/null &&
    grep -c "^A VER" many/*.mq' <<'EOT'
many/unknown-2.mq:1
many/unknown.mq:5000
EOT

judged_stream 'put - D 1 1 header=dlh:1:../pay/eu%251:QM1; put - D 2 2 header=dlh:1:FAR:../QM2' \
    "put - D 3 3 header=dlh:1:a'%3B\$(>ran)\`>ran\`:; put - D 4 4 header=dlh:1:LAST:QM1" | mqlog-dlq -x >names.tsv
check 'names cannot leave the folder, and other queue managers get their own' -e 'wrote 4' \
    'mqlog-extract -m QM1 -u r -f file names.tsv' <<'EOT'
%2B2E.+2Fpay+2Feu+251.mq
%2B2E.+2FQM2/FAR.mq
a+27+3B+24+28+3Eran+29+60+3Eran+60.mq
LAST.mq
EOT
check 'without -y the script only counts' 'sh r/reload.sh QM1 && ! test -e calls' <<'EOT'
4 message(s) given: 4 written, 0 held back
+2E.+2Fpay+2Feu+251.mq: 1 message(s) to put on ../pay/eu%1
+2E.+2FQM2/FAR.mq: 1 message(s) left alone: they are bound for queue manager ../QM2
a+27+3B+24+28+3Eran+29+60+3Eran+60.mq: 1 message(s) to put on a';$(>ran)`>ran`
LAST.mq: 1 message(s) to put on LAST
This makes copies. Any originals that are still on a queue must be removed first.
Nothing was loaded. To load, run this again with -y.
EOT
check 'the script needs a queue manager' -s 2 -e usage 'sh r/reload.sh -y'
check 'and only one' -s 2 -e usage 'sh r/reload.sh -y QM1 QM2'
check 'its options may follow the queue manager' -s 1 -e 'was not loaded' 'FULL_QUEUE=../pay/eu%1 sh r/reload.sh QM1 -y >/dev/null'
rm calls
check 'it stops at the first failure' -s 1 -e 'was not loaded' 'FULL_QUEUE=../pay/eu%1 sh r/reload.sh -y QM1 >/dev/null; status=$?; count <calls; exit $status' <<'EOT'
1
EOT
check 'it goes on from there, and loads nothing twice' '
    rm calls; FULL_QUEUE=LAST sh r/reload.sh -y QM1 >/dev/null 2>&1; sh r/reload.sh -y QM1 >/dev/null && sh r/reload.sh -y QM1 >/dev/null &&
    cat calls && reread msgid loaded && ! test -e r/ran' <<'EOT'
-m QM1 -o ../pay/eu%1 -f +2E.+2Fpay+2Feu+251.mq -t-1
-m QM1 -o a';$(>ran)`>ran` -f a+27+3B+24+28+3Eran+29+60+3Eran+60.mq -t-1
-m QM1 -o LAST -f LAST.mq -t-1
-m QM1 -o LAST -f LAST.mq -t-1
01
03
04
EOT
check 'it refuses another queue manager than that of -m' -s 1 -e 'made with -m QM1' 'sh r/reload.sh -y QM2 >/dev/null'

check 'a folder that was loaded is not written again' -s 2 -e 'already loaded from r' 'mqlog-extract -m QM1 -u r names.tsv'
check 'with -F it is, but its manifest is kept and the script refuses' -s 1 -e 'may repeat those' -e 'made again' '
    cp r/manifest.tsv earlier && sed 1d names.tsv | mqlog-extract -F -m QM1 -u r >/dev/null && cmp earlier r/manifest-1.tsv &&
    sh r/reload.sh -y QM1 >/dev/null'
check 'the script refuses too if the messages now go to another queue' -s 1 -e 'made again' -e 'LAST.mq is not from this run' \
    'judged_stream "put - NEW 1 4" | mqlog-extract -F -u r >/dev/null && sh r/reload.sh -y QM1 >/dev/null'
mkdir safe/B.mq.loading
check 'after an interrupted load it will not go on' -s 1 -e 'was interrupted' \
    'rm calls; sh safe/reload.sh -y QM1 >/dev/null; status=$?; ! test -e calls && exit $status'
check 'nor is that folder written again, even with -F' -s 2 -e 'was interrupted' 'mqlog-extract -F -u safe ops.tsv'
check 'files that are all left alone are no success' -s 1 -e 'can load none' -e 'no file that this script can load' '
    grep FAR names.tsv | mqlog-extract -m QM1 -u far 2>&1 >/dev/null | tee said >&2; ! grep next said && sh far/reload.sh -y QM1 >/dev/null'

judged_stream 'put - A 1 1' | mqlog-extract -m QM1 -u one >/dev/null 2>&1
fresh() {
    rm -rf try calls "$HOME/.mqlog" && : >calls && cp -R "${1-one}" try
}

# Two runs, of which only the first ends in $1. Prints their statuses and the calls of dmpmqmsg.
two_runs() {
    ENDING=$1 $shell try/reload.sh -y QM1 >/dev/null 2>&1
    first=$?
    $shell try/reload.sh -y QM1 >/dev/null 2>&1
    echo "$first $? $(count <calls)"
}

# AT&T ksh starts with this alias, among others.
aliased() {
    { echo "alias stop='kill -s STOP' give_up=: load=:" && cat "$1"; } >"$1.aliased"
    script=$1.aliased
    shift
    sh "$script" "$@"
}

for shell in sh aliased ksh mksh; do
    if ! have $shell; then
        skip "reload.sh under $shell" "no $shell"
        continue
    fi
    check "$shell: another queue manager is refused" -s 1 -e 'made with -m QM1' \
        'fresh; $shell try/reload.sh -y QM2 >/dev/null; status=$?; cat calls; exit $status'
    while IFS='|' read -r results ending; do
        echo "$results" | check "$shell: a load that ends in \"$ending\"" 'fresh && two_runs "$ending"'
    done <<'EOT'
0 0 1|echo Copyright 1994, 2024. MQRC_NONE
1 0 2|echo MQCONN on object QM1 returned 2059 Not available.; exit 11
1 0 2|echo 'failed with reason 2085 (MQRC_UNKNOWN_OBJECT_NAME).'; exit 71
1 0 2|echo MQPUT on object A returned 2053; exit 5
1 0 2|exit 127
1 1 1|echo MQCMIT on object QM1 returned 2162; exit 114
1 1 1|echo reason 2549; exit 245
1 1 1|echo MQCMIT returned 2059; exit 11
1 1 1|echo MQPUT returned 2053; echo MQBACK returned 2009; exit 5
1 1 1|echo Copyright 1994, 2024.; exit 71
1 1 1|exit 5
1 1 1|kill -9 $$
1 1 1|echo MQPUT on object A returned 2048; exit 0
EOT
done
shell='sh'
check 'a queue that fills may hold part of a large file' -e 'wrote 201' '
    awk "BEGIN { print \"* Queue = A\"; for (i = 0; i < 201; i++) print \"A FMT MQSTR\nX\n\" }" | mqlog-records | mqlog-decode |
    mqlog-extract -u large >/dev/null && fresh large && two_runs "echo MQPUT returned 2053; exit 5"' <<'EOT'
1 1 1
EOT
check 'a second script, started during a load, loads nothing' \
    'fresh && two_runs "ENDING= sh reload.sh -y QM1; echo \$? >../second" && cat second' <<'EOT'
0 0 1
1
EOT
check 'nor do many that start at once' \
    'fresh; for n in 1 2 3 4 5 6; do sh try/reload.sh -y QM1 >/dev/null 2>&1 & done; wait; count <calls' <<'EOT'
1
EOT

# Writes the stream on standard input to a new folder, and prints the manifest's file and held.
verdicts() {
    rm -rf v
    mqlog-extract "$@" -u v >/dev/null
    status=$?
    sed 1d v/manifest.tsv | cut -f 10,11
    return $status
}

# edit STATEMENT: runs it in awk on each put.
edit() {
    awk -F '\t' -v OFS='\t' '$4 == "PUT" { '"$1"'; print }'
}

check 'the manifest has every message, and no get' -e wrote '
    judged_stream "put - A 1 1 ccsid=819 text=abc corr=2; get - A 1; start 1; put 1 B 1 3 ccsid=819 text=abc; rollback 1" >two.tsv &&
    sed "s/ccsid=/key==PAY-7 &/" two.tsv | mqlog-extract -u m >/dev/null && cut -f 2-5,7- m/manifest.tsv | short_ids' <<'EOT'
msgid correlid groupid key queue length sha256 file held
01 02 - %3DPAY-7 A 3 ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad A.mq -
03 - - %3DPAY-7 B 3 ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad - uncommitted
EOT
check 'it says why each was held back' -e wrote 'verdicts <ops.tsv' <<'EOT'
A.mq -
- compaction
- repeat
- compaction
- uncommitted
- transmission
- system
B.mq -
- unnamed
- uncommitted
EOT
judged_stream 'put - A 1 1' >put.tsv
while read -r word verdict; do
    echo "$verdict" | check "a put with $word" -e message 'edit "\$16 = \"$word \" \$16" <put.tsv | verdicts | cat'
done <<'EOT'
assumed=order,puttime A.mq -
assumed=puttime,novel - assumed
assumed=gap - uncommitted
doubt=novel - doubt
doubt=lossy - doubt
live=perhaps - maybegone
EOT
check 'one put in two streams is written once, even with -a or with no MsgId' -e 'the same put was given before' \
    'cat put.tsv put.tsv | grep -v TOTAL | verdicts -a && cat put.tsv put.tsv | grep -v TOTAL | edit "\$8 = \"-\"" | verdicts' <<'EOT'
A.mq -
- twice
A.mq -
- twice
EOT
check 'two messages with one key get a warning' -e 'has the key PAY-7 too' -e '1 message with the key of an earlier' \
    'judged_stream "put - A 1 1; put - A 2 2" | edit "\$16 = \"key=PAY-7 \" \$16" | verdicts' <<'EOT'
A.mq -
A.mq -
EOT
check 'the last message of a file that ends inside a line is held back' -s 1 -e 'may have been cut or changed' \
    'printf "* Queue = A\nA FMT MQSTR\nX 4142" | mqlog-records | mqlog-decode | mqlog-extract -u cut >/dev/null'
for next in '' 'mqm@host:~$\n' '* DMPMQMSG\nA FMT MQSTR\nX 41\n\n'; do
    check "so is one that is cut between lines, before \"$next\"" -e 'may have been cut' '
        { sed 40q "$FIXTURES/messages/dead.mq" && printf %b "$next"; } | mqlog-records | mqlog-decode | verdicts | sed 1q' <<'EOT'
- doubt
EOT
done

judged_stream 'put - A 1 1 ccsid=500 text=12.50' >ebcdic.tsv
check 'an edited text is refused, even with -a' -s 3 -e 'not what its body says' 'edit "\$17 = 99.99" <ebcdic.tsv | verdicts -a' <<'EOT'
- edited
EOT
check 'so is a text on a row that had none' -s 3 -e 'set text to -' 'edit "\$17 = 99.99" <put.tsv | verdicts' <<'EOT'
- edited
EOT
check 'unwrapping a dead letter does not hide the edit' -s 3 -e 'not what its body says' \
    'judged_stream "put - D 1 1 ccsid=500 text=12.50 header=dlh:1:A:" | edit "\$17 = 99.99" | mqlog-dlq -x | verdicts -a' <<'EOT'
- damaged
EOT
check 'an edited body is written once the text is dropped' -e wrote \
    'edit "\$17 = \"-\"; \$18 = \"%F9%F9K%F9%F9\"" <ebcdic.tsv | verdicts && reread text v/A.mq' <<'EOT'
A.mq -
99.99
EOT
check 'a zone in puttime is applied' -e wrote \
    'edit "\$11 = \"2025-07-15T01:10:00.25+02:00\"" <put.tsv | verdicts && grep "^A PT[DT]" v/A.mq' <<'EOT'
A.mq -
A PTD 20250714
A PTT 23100025
EOT
for time in 2025-07-15 '2025-07-15T01:10:00.250 CEST' 2025-13-15T01:10:00.250Z; do
    echo '- damaged' | check "the puttime $time is refused" -s 3 -e malformed 'edit "\$11 = \"$time\"" <put.tsv | verdicts'
done
check 'a folder that IBM does not define says that it holds properties' -e wrote '
    judged_stream "put - A 1 1 props=usr.a:b,myapp.c:d" | verdicts && reread prop.myapp.c v/A.mq &&
    reread body v/A.mq | grep -c "<usr><a>.*<myapp content=.properties.><c>"' <<'EOT'
A.mq -
d
1
EOT

# Messages of two bytes with one MsgId, from words of the form SEQUENCE:OFFSET:FLAGS.
members() {
    printf '%s\n' "$@" | awk -F : 'BEGIN { print "* Queue = A" }
        { printf "A MSI 01\nA GRP 07\nA MSQ %s\nA OFF %s\nA MSF %s\nX 4142\n\n", $1, $2, $3 }' | mqlog-records | mqlog-decode
}

while IFS='|' read -r words written flaw; do
    printf '%s\n' "$written${flaw:+ $flaw}" | check "the segments or members $words" '
        members $words | verdicts 2>said | grep -c A.mq >written &&
        sed -n "s/.*the \(.*\) with GroupId 070* for A is not whole as written/\1/p" said | cat written - | paste -s -d " " -'
done <<'EOT'
1:0:2 1:2:2 1:4:6|3|
2:0:24 1:2:14 1:0:10|3|
1:0:2 1:2:6 1:2:6|2|
1:0:0 1:2:6|2|logical message: MsgSeqNumber 1, Offset 0 is missing
1:0:2 1:4:6|2|logical message: MsgSeqNumber 1, Offset 2 is missing
1:0:2 1:2:2|2|logical message: MsgSeqNumber 1, Offset 4 is missing
1:0:2 1:1:6|2|logical message: MsgSeqNumber 1, Offset 1 is one too many
2:0:24|1|group: MsgSeqNumber 1, Offset 0 is missing
1:0:8 2:0:8|2|group: MsgSeqNumber 3, Offset 0 is missing
EOT

check 'a masked message has a reason of its own' -s 3 -e '1 message: masked' 'mqlog-mask put.tsv | verdicts -a' <<'EOT'
- masked
EOT
check 'empty input still gives a script, which loads nothing' -s 1 -e 'no message to reload' -e 'no file that this script can load' \
    'mqlog-extract -u retry </dev/null; sh retry/reload.sh -y QM1 >/dev/null'
check 'with -F it does not leave the earlier script' -s 1 -e 'no file that this script can load' '
    grep PUT put.tsv | mqlog-extract -F -u retry >/dev/null && ! mqlog-extract -F -u retry </dev/null && sh retry/reload.sh -y QM1 >/dev/null'
for number in 1 2; do
    dump_of "put - A 1 $number" | pipeline -m QM$number | permitted | rows_where '$4 == "PUT"'
done >both.tsv
check 'two queue managers never share a file' -e 'wrote 2' 'verdicts <both.tsv' <<'EOT'
A.mq -
QM2/A.mq -
EOT
check '-m says which is local' -e 'wrote 2' 'verdicts -m QM2 <both.tsv' <<'EOT'
QM1/A.mq -
A.mq -
EOT
