# shellcheck shell=sh disable=SC2016
# mqlog-extract -u, and the reload.sh that it writes.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
QUEUES=$PWD
export QUEUES

reread() {
    fields=$1
    shift
    mqlog-records "$@" | mqlog-decode -f "$fields" | short_ids
}

stream_of 'put - A 1 1 report=256 expiry=50; put - A 2 1 report=256 expiry=50; put - B 1 1; put - A 3 2 arrival=08:00' \
    'start 1; put 1 A 4 3; rollback 1; put - X 1 4 header=xqh:Q:M:9; put - SYSTEM.A 1 5; put - B 2 6' \
    'style names=no; put - C 1 7; style names=yes; start 2; put 2 A 5 8' >ops.tsv
check 'whatever might be a repeat is skipped, and counted' -e '2 messages: a compaction copy' -e '2 messages: the put did not commit' \
    -e '1 message: it has a transmission header' -e '1 message: bound for a SYSTEM' -e '1 message: its MsgId is already' \
    -e '1 message: the queue is known only as qid:' -e '1 message with report options' -e '1 message with an expiry' \
    'mqlog-extract -u safe ops.tsv >/dev/null && ls -A safe && reread queue,msgid safe/*.mq' <<'EOT'
A.mq
B.mq
reload.sh
A 01
B 06
EOT
check '-a writes those, but never a queue without a name' -e 'wrote 9 messages' 'mqlog-extract -a -u all ops.tsv >/dev/null && ls all' <<'EOT'
A.mq
B.mq
SYSTEM.A.mq
X.mq
reload.sh
EOT
check 'a damaged message is never written' -s 3 -e '1 message: damaged' \
    'dump_of "put - A 1 1 size=64" | sed /^00464/d | pipeline 2>/dev/null | mqlog-extract -a -u none >/dev/null; status=$?; ls none; exit $status' <<'EOT'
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
    'stream_of "put - A 1 1 appl=a%0AX%2041" | mqlog-extract -u lines >/dev/null && reread appl,body lines/A.mq' <<'EOT'
a?X%2041 message 1
EOT
check "stored properties become an MQRFH2 behind MQ's own headers" -e 'wrote 3' '
    stream_of "put - A 1 1 props=usr.a:x<y,usr.n:7; put - A 2 2 props=usr.a:b ccsid=1200 text=Zoë" \
        "put - A 3 3 props=usr.a:c header=cih:T header=zmde:1 header=zdlh:1:Q:M" | mqlog-extract -u props >/dev/null &&
    reread headers,prop.usr.a,prop.usr.n,rfh2.format,rfh2.ccsid,text,warning props/A.mq' <<'EOT'
RFH2 x<y 7 MQSTR 1208 - -
RFH2 b - MQSTR 1200 Zoë -
DLH,MDE,RFH2,CIH c - MQCICS 819 - -
EOT
check 'a property that cannot be carried is reported' -e 'are left out' \
    'stream_of "put - A 1 1 props=usr.a<b:1" | mqlog-extract -u lost >/dev/null'
check 'a file holds at most 5,000 messages' -e 'wrote 5001' '
    awk "BEGIN { for (i = 0; i < 5001; i++) print \"N\nX\n\" }" | mqlog-records | mqlog-decode | mqlog-extract -u many >/dev/null &&
    grep -c "^A VER" many/*.mq' <<'EOT'
many/unknown-2.mq:1
many/unknown.mq:5000
EOT

stream_of 'put - D 1 1 header=dlh:1:../pay/eu%251:QM1; put - D 2 2 header=dlh:1:FAR:../QM2' \
    "put - D 3 3 header=dlh:1:a'%3B\$(>ran)\`>ran\`:; put - D 4 4 header=dlh:1:LAST:QM1" | mqlog-dlq -x >names.tsv
check 'names cannot leave the folder, and other queue managers get their own' -e 'wrote 4' \
    'mqlog-extract -m QM1 -u r -f file names.tsv' <<'EOT'
%2B2E.+2Fpay+2Feu+251.mq
%2B2E.+2FQM2/FAR.mq
a+27+3B+24+28+3Eran+29+60+3Eran+60.mq
LAST.mq
EOT
check 'without -y the script only counts' 'sh r/reload.sh QM1 && ! test -e calls' <<'EOT'
+2E.+2Fpay+2Feu+251.mq: 1 message(s) to put on ../pay/eu%1
+2E.+2FQM2/FAR.mq: 1 message(s) left alone: they are bound for queue manager ../QM2
a+27+3B+24+28+3Eran+29+60+3Eran+60.mq: 1 message(s) to put on a';$(>ran)`>ran`
LAST.mq: 1 message(s) to put on LAST
This makes copies. Any originals that are still on a queue must be removed first.
Nothing was loaded. To load, run this again with -y.
EOT
check 'the script needs a queue manager' -s 2 -e usage 'sh r/reload.sh -y'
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
check 'after an interrupted load it will not go on' -s 1 -e 'was interrupted' \
    'rm calls; mkdir safe/B.mq.loading; sh safe/reload.sh -y QM1 >/dev/null; status=$?; ! test -e calls && exit $status'
rmdir safe/B.mq.loading
for ending in 'kill -9 $$' 'echo MQPUT on object A returned 2048; exit 0'; do
    check "a load that ends in \"$ending\" is not called done, nor tried again" -s 1 -e 'Look at the queue' '
        rm -rf calls safe/*.loading; ENDING=$ending sh safe/reload.sh -y QM1 >/dev/null 2>&1
        sh safe/reload.sh -y QM1 >/dev/null; status=$?; count <calls; ls safe/A.*mq; exit $status' <<'EOT'
1
safe/A.mq
EOT
done
check 'it refuses another queue manager than that of -m' -s 1 -e 'made with -m QM1' 'sh r/reload.sh -y QM2 >/dev/null'
check 'it refuses files that were made again after being loaded' -s 1 -e 'made again' \
    'mqlog-extract -F -m QM1 -u r names.tsv >/dev/null 2>&1 && sh r/reload.sh -y QM1'
check 'the last message of a file that ends inside a line is held back' -s 1 -e 'may have been cut or changed' \
    'printf "* Queue = A\nN\nX 4142" | mqlog-records | mqlog-decode | mqlog-extract -u cut >/dev/null'
