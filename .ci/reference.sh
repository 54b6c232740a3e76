# shellcheck shell=sh disable=SC2016,SC2034
# The suite that .ci/samples runs.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

for dump in "$SAMPLES"/dumps/*.txt; do
    name=$(basename "$dump" .txt)
    check "$name gives its rows" '
        pipeline "$dump" >"$name.tsv" && mqlog-txn -f pos,op,queue,txn,outcome,msgid,correlid "$name.tsv" |
            awk "\$2 ~ /^(PUT|GET|PREPARE|COMMIT|ROLLBACK)\$/" | cmp - "${dump%.txt}.expected"'
    check "$name gives its files" '
        mqlog-scraper -i "$dump" -o "$name" && (cd "$name" && sha256sum -- *.msgdata) | sort >sums && sort "${dump%.txt}.sha256" | cmp - sums'
done

request=414d51204d59514d47522020202020203c23b352200ed40b
check 'the summary answers the published greps' '
    grep $request request-reply/summary.txt | cut -d";" -f1-3,5 && grep t00000000000302428444 request-reply/summary.txt | cut -d";" -f1-3' <<'EOT'
t00000000000302118378;PUT      ;<0:0:4610:58542>;2013-12-20/16:24:40:820
t00000000000302313253;GET      ;<0:0:4612:61221>;                       
t00000000000302313523;PUT      ;<0:0:4612:61491>;2013-12-20/16:24:40:900
t00000000000302428444;GET      ;<0:0:4614:45844>;                       
t00000000000302448148;GET      ;<0:0:4615:30>   ;                       
t00000000000302428444;GET      ;<0:0:4614:45844>
t00000000000302428444;ROLLBACK ;<0:0:4614:49642>
EOT
check 'a request leads to its reply' -e 'earliest possible' 'mqlog-where -i $request -f fate,backouts request-reply.tsv' <<'EOT'
CONSUMED 0
CONSUMED 1
EOT
check 'a poison message is followed to the dead-letter queue' \
    'mqlog-where -i "$(mqlog-where -f msgid dead-letters.tsv | sed 1q)" -f fate,backouts dead-letters.tsv' <<'EOT'
CONSUMED 5
CONSUMED 5
ON_QUEUE 0
EOT
check 'the depths are those of DISPLAY QSTATUS' '
    mqlog-depth -q Q1 -f curdepth,uncom depth.tsv && mqlog-depth -q Q2 -i 1 -f curdepth,msgage depth.tsv | sed -n 4,5p' <<'EOT'
1 1
1 0
0 1
0 0
0 3
0 4
EOT
check 'the rules table sends each letter on' -e 'lower case' 'mqlog-dlq -r "$SAMPLES/rules/example.rul" -f action,target dead-letters.tsv' <<'EOT'
FWD Ops.Parked
RETRY QN.WORKFLOWENACTMENT
FWD SECURITY.REVIEW
EOT

rewrite() {
    mqlog-records "$1" | mqlog-decode | mqlog-extract -a -F -u "$2" >/dev/null 2>&1
    cat "$2"/*.mq
}
for file in "$SAMPLES"/unload/*.mq; do
    case ${file##*/} in
    text.mq | nomqmd.mq) continue ;;
    chars.mq) lost='ApplIdentityData ApplOriginData' ;;
    *) lost='' ;;
    esac
    rm -rf once twice
    check "${file##*/} gives its messages, and again once rewritten" '
        mqlog-records "$file" >/dev/null && rewrite "$file" once >1.mq && rewrite 1.mq twice | cmp - 1.mq &&
        python3 "$ROOT/.ci/unload.py" "$SAMPLES/unload/expected.jsonl" Version $lost <1.mq'
done

# Where qload loads a file rightly, so must these programs. Otherwise they must read it or say why not.
sed 1d "$SAMPLES/unload/edge-cases/qload-results.tsv" | while IFS='	' read -r name status _ messages _; do
    bodies=$(echo "$messages" | sed -e 's/ {[^}]*}//g' -e 's/ | //g' -e 's/(empty)//' -e 's/^-$//')
    case $name:$status in
    x-spaced:*) bodies=414243 ;;
    t-no-final-newline:*) bodies=41420A ;;
    s-unquoted:*) bodies=68656C6C6F ;;
    comment-1100-chars*) bodies=41 ;;
    x-line-*) continue ;;
    empty-file:* | attr-odd-hex:* | attr-bad-number:* | x-junk:* | s-raw-quote:* | no-data-line-merges:* | *:[!0]*) bodies=named ;;
    esac
    check "edge case $name" '
        mqlog-records "$SAMPLES/unload/edge-cases/$name.mq" >rows 2>said
        case $?:$bodies in
        0:named) test -s rows ;;
        [23]:named) test -s said ;;
        0:*) test "$(mqlog-decode rows 2>&- | mqlog-extract -c 2>&- | od -An -v -tx1 | tr -d " \n" | tr a-f A-F)" = "$bodies" ;;
        *) false ;;
        esac' </dev/null
done

check 'the real queue files hold 84 messages, 5 of them live, 3 with properties and 5 dead' -e 'no MQDLH' '
    mqlog-records "$SAMPLES"/queue-files/*.q | mqlog-decode >q.tsv && count <q.tsv &&
    grep -c live=yes q.tsv && grep -c "props=.* prop\.mqps" q.tsv && mqlog-dlq -a q.tsv | count' <<'EOT'
84
5
3
5
EOT
folder=$SAMPLES/qmgr-folder
check 'the real catalogue gives an unnamed dump the stays of the named one' '
    pipeline "$SAMPLES/dumps/real-messages.txt" | mqlog-where -f queue,msgid,fate >named 2>/dev/null &&
    mqlog-records -c "$folder/QMQMOBJCAT" "$folder/unnamed.txt" >raw && mqlog-decode raw >decoded &&
    mqlog-txn decoded >ops && mqlog-where -f queue,msgid,fate ops >stays 2>/dev/null && cmp stays named && count <stays' <<'EOT'
83
EOT
check 'real queue files that are only a header are no error' -e 'holds no message' '
    mqlog-records "$folder"/*.q "$SAMPLES"/queue-files/*.q >raw && mqlog-decode raw >decoded &&
    mqlog-txn decoded >ops && mqlog-where ops >stays && count <stays' <<'EOT'
84
EOT
check 'the real listing holds a JMS message' 'mqlog-records "$SAMPLES"/amqsbcg/* | mqlog-decode -f length,prop.mcd.Msd' <<'EOT'
174 jms_text
EOT
for body in "$SAMPLES"/bodies/*.bin; do
    case ${body##*/} in
    pcf*) format=MQEVENT ;;
    *) format=MQHRF2 ;;
    esac
    check "${body##*/} parses to its last byte" '
        { echo "A FMT $format" && od -An -v -tx1 "$body" | sed "s/^/X/" && echo; } | mqlog-records | mqlog-decode >row &&
        ! grep -e warning= -e TrailingBytes row && grep -q -e MQCMD_ -e prop.psc.Command=RegSub row'
done

mqlog-records "$SAMPLES/route/activity-reports.mq" | mqlog-decode >reports.tsv
for input in reports.tsv "$SAMPLES/route/dspmqrte-all.txt"; do
    check "${input##*/} gives five hops" 'mqlog-route -f delta,operation "$input"' <<'EOT'
- Put
1.44 Get
0.00 Send
0.00 Receive
0.00 Put
EOT
done
check 'the job log gives each structure' -s 1 '
    mqlog-recovery -b -t 2024-03-01T10:00:00 -f object,status,age,bytes "$SAMPLES/recovery/joblog.txt" >rows; status=$?; sort rows; exit $status' <<'EOT'
LOANS NO_BACKUP - -
ORDERS STALE 12598 1073741824
PAYMENTS OK 1197 134217728
EOT
check 'the status output gives the missing extent' -s 1 \
    'mqlog-recovery -t end -l "$SAMPLES/recovery/extents.txt" -f kind,status,missing "$SAMPLES/recovery/qmstatus.txt"' <<'EOT'
restart OK -
media MISSING S0000013.LOG
EOT

for dump in "$SAMPLES"/dumps/*.txt "$SAMPLES/qmgr-folder/unnamed.txt"; do
    check "${dump##*/} is sound" 'mqlog-check "$dump" >report'
done
