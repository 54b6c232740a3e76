# shellcheck shell=sh disable=SC2016,SC2034
# The fate EXPIRED, and whether a message that was sent arrived.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

fates() {
    dump_of "$@" | mqlog-where -f msgid,queue,fate 2>/dev/null | short_ids
}

check 'a get after the time ran out is an expiry, and Expiry is in tenths of a second' '
    fates "put - Q 1 1 expiry=300; put - Q 2 2 expiry=300; put - Q 3 3 expiry=300; put - Q 4 4 expiry=300" \
        "put - Q 5 5; wait 29; get - Q 1; wait 1; get - Q 2; wait 1; get - Q 3; get - Q 5"' <<'EOT'
01 Q CONSUMED
02 Q CONSUMED
03 Q EXPIRED
04 Q ON_QUEUE
05 Q CONSUMED
EOT
check 'the time counts from the arrival on this queue, not from PutTime' '
    fates "put - Q 1 1 expiry=300 puttime=08:00; wait 20; get - Q 1"' <<'EOT'
01 Q CONSUMED
EOT
check 'an estimated time must be late at its earliest' '
    fates "style time=arrival; put - Q 1 1 expiry=300; put - Q 2 2 expiry=300; get - Q 1" \
        "wait 60; put - R 1 3; get - Q 2; wait 60; put - R 2 4" | sed 2q' <<'EOT'
01 Q CONSUMED
02 Q EXPIRED
EOT
check 'times that rest on PutTime prove nothing' '
    fates "style time=puttime; put - Q 1 1 expiry=300; wait 60; put - R 1 3; get - Q 1; put - R 2 4" | sed 1q' <<'EOT'
01 Q CONSUMED
EOT
check 'nor does an Expiry from a header that may have been misread' '
    dump_of "put - Q 1 1 expiry=300; wait 60; get - Q 1" | mqlog-records | mqlog-decode >late.tsv
    for doubt in layout version; do
        sed "s/ expiry=300/& assumed=$doubt/" late.tsv | mqlog-where -f fate
    done' <<'EOT'
CONSUMED
CONSUMED
EOT
check 'a late get whose unit of work answered it was made by an application' '
    fates "put - Q 1 1 expiry=300; wait 60; start 1; get 1 Q 1; put 1 R 1 2 corr=1; commit 1" | sed 1q' <<'EOT'
01 Q CONSUMED
EOT
check 'a report shows an expiry that the times cannot, before or after the get' '
    fates "style time=arrival; put - Q 1 1 expiry=300; put - Q 2 2 expiry=300; put - Q 3 3 expiry=300; wait 30" \
        "get - Q 1; get - Q 3; put - R 1 4 corr=1 feedback=258; put - R 2 5 corr=2 feedback=258; get - Q 2" \
        "put - R 3 6 corr=3 feedback=260" | sed 3q' <<'EOT'
01 Q EXPIRED
02 Q EXPIRED
03 Q CONSUMED
EOT
check 'a report may pass on the CorrelId instead' '
    fates "put - Q 1 1 corr=9 report=2097216; wait 30; get - Q 1; put - R 1 4 corr=9 feedback=258" | sed 1q' <<'EOT'
01 Q EXPIRED
EOT
check 'a report is about the last stay only' '
    fates "style time=arrival; put - Q 1 1 expiry=300; get - Q 1; put - ERR 1 1 expiry=290; wait 30" \
        "get - ERR 1; put - R 1 4 corr=1 feedback=258" | sed 2q' <<'EOT'
01 Q CONSUMED
01 ERR EXPIRED
EOT
check 'a message that expires further on was sent from here' '
    fates "put - TWO 1 11 expiry=300 header=xqh:Q:TWO:1; wait 1; get - TWO 1; wait 60; put - R 1 4 corr=1 feedback=258" \
        "put - TWO 1 12 expiry=300 header=xqh:Q:TWO:2; wait 60; get - TWO 1" | grep TWO' <<'EOT'
0b TWO SENT
0c TWO EXPIRED
EOT

dump_of 'put - Q 1 1 expiry=300; wait 60; get - Q 1' >expired.txt
check 'an expired message is not replayed' -s 1 -e '1 in doubt (expired)' 'mqlog-where -T -F EXPIRED expired.txt'
check 'unless that is accepted' -e '1 kept' 'mqlog-where -T -A expired -r -f op,verdict,accepted expired.txt | grep PUT' <<'EOT'
PUT expired expired
EOT

FIRST_NIGHT='put - Q 1 1 expiry=300; put - Q 2 2 report=2097152; put - Q 3 3 expiry=9000'
check 'an audit trail sees a message expire on a later night' '
    dump_of "$FIRST_NIGHT" | mqlog-audit trail >/dev/null &&
    dump_of "$FIRST_NIGHT" "wait 60; get - Q 1; get - Q 2; put - R 1 4 corr=2 feedback=258; get - Q 3" |
        mqlog-audit trail >/dev/null && cut -f4 trail/*2.stays' <<'EOT'
EXPIRED
EXPIRED
CONSUMED
EOT

# doubt QUEUE KEYS LOG...: the doubt about a message for FAR that left by that queue, or "lost".
doubt() {
    dump_of "put - $1 1 11 header=xqh:Q:FAR:1 $2; get - $1 1" | pipeline -m ONE >one.tsv
    shift 2
    mqlog-where -T -U -F SENT -f doubt one.tsv "$@" 2>/dev/null || echo lost
}

dump_of 'at 08:59; put - Z 1 7; at 09:05; put - Z 2 8' >quiet.txt
pipeline -m FAR quiet.txt >far.tsv
pipeline -m HUB quiet.txt >hub.tsv
pipeline quiet.txt >nameless.tsv
dump_of 'at 08:59; put - Z 1 7; at 09:00:30; put - Z 2 8' | pipeline -m FAR >short.tsv
CLUSTER=SYSTEM.CLUSTER.TRANSMIT.QUEUE
check 'the log of the last queue manager cannot show that a message did not arrive' '
    doubt $CLUSTER channel=TO.HUB far.tsv; doubt HUB "" far.tsv; doubt XQ1 "" far.tsv; doubt TO.AFAR "" far.tsv' <<'EOT'
nextlog
nextlog
nextlog
nextlog
EOT
check 'nor can a log with no name, or one that ends within a minute' 'doubt FAR "" nameless.tsv; doubt FAR "" short.tsv' <<'EOT'
nextlog
nextlog
EOT
check 'nor one that starts within a minute, since its clock may be behind' '
    dump_of "at 08:59:30; put - Z 1 7; at 09:05; put - Z 2 8" | pipeline -m FAR >late-start.tsv
    doubt FAR "" late-start.tsv' <<'EOT'
nextlog
EOT
check 'unless it shows an earlier message arriving' '
    dump_of "put - FAR 1 11 header=xqh:Q:FAR:1; put - FAR 2 12 header=xqh:Q:FAR:2; put - FAR 3 13 header=xqh:Q:FAR:3" \
        "get - FAR 1; get - FAR 2; get - FAR 3" >three.txt
    dump_of "at 08:59:30; put - Z 1 7; at 09:00; put - Q 1 2; at 09:05; put - Z 2 8" >second.txt
    mqlog-where -T -U -F SENT -f msgid,doubt ONE=three.txt FAR=second.txt 2>/dev/null | short_ids
    mqlog-where -T -F SENT -f msgid ONE=three.txt FAR=second.txt 2>/dev/null | short_ids' <<'EOT'
0b nextlog
0d
EOT
TWO_WAITING='put - FAR 1 11 header=xqh:Q:FAR:1; put - FAR 2 12 header=xqh:Q:FAR:2'

# kept_and_doubts SENDER'S-STEPS RECEIVER'S-STEPS LOST: the receiver's dump lacks its first LOST records.
kept_and_doubts() {
    dump_of "$1" >sender.txt
    dump_of "$2; at 09:05; put - Z 9 8" | awk -v lost="$3" '/^LOG RECORD/ { n++ } n == 0 || n > lost' >receiver.txt
    mqlog-where -T -F SENT -f msgid ONE=sender.txt FAR=receiver.txt 2>/dev/null | short_ids
    mqlog-where -T -U -F SENT -f msgid,doubt ONE=sender.txt FAR=receiver.txt 2>/dev/null | short_ids
}
check 'a later message of its batch does not show that' '
    kept_and_doubts "$TWO_WAITING; start 1; get 1 FAR 1; get 1 FAR 2; commit 1" \
        "at 08:59:30; start 1; put 1 Q 1 1; put 1 Q 2 2; commit 1" 2' <<'EOT'
0b nextlog
EOT
check 'nor does an earlier message that is only moved, answered or put back' '
    for step in "start 1; get 1 Q 1; put 1 BACKOUT 1 1; commit 1" "put - REPLY 1 1 corr=1" "get - Q 1; put - Q 1 1"; do
        kept_and_doubts "$TWO_WAITING; get - FAR 1; get - FAR 2" \
            "at 08:59:20; put - Q 1 1; put - Q 2 2; at 08:59:30; put - Z 1 7; $step" 2 | grep ^0c
    done' <<'EOT'
0c nextlog
0c nextlog
0c nextlog
EOT
check 'nor the arrival of a resend' '
    kept_and_doubts "$TWO_WAITING; get - FAR 1; get - FAR 2; wait 120; put - FAR 1 13 header=xqh:Q:FAR:1; get - FAR 1" \
        "at 08:59:30; put - Z 1 7; at 09:01:30; put - Q 1 1" 0 | grep ^0c' <<'EOT'
0c nextlog
EOT
check 'of two that share a MsgId, either may be the one that arrived converted' '
    two="put - FAR 1 11 body=A header=xqh:Q:FAR:1; get - FAR 1; wait 120; put - FAR 1 13 body=B header=xqh:Q:FAR:1; get - FAR 1"
    kept_and_doubts "$two" "at 08:58; put - Z 1 7; at 09:00:01; put - Q 1 1 body=converted" 0
    kept_and_doubts "$two" "at 08:58; put - Z 1 7; at 09:00:01; put - Q 1 1 body=A" 0' <<'EOT'
0b namesake
0d namesake
0d
EOT
check 'a log whose name is only the end of the name of the next hop shows nothing' '
    dump_of "put - EU.FAR 1 11 header=xqh:Q:EU.FAR:1; get - EU.FAR 1" >dotted.txt
    mqlog-where -T -U -F SENT -f doubt ONE=dotted.txt far.tsv 2>/dev/null
    dump_of "put - Z 1 9" | pipeline -m EU.HUB >longer.tsv
    doubt EU.HUB "" hub.tsv longer.tsv' <<'EOT'
nextlog
nextlog
EOT
check 'the log that the channel or the transmission queue is named after can' '
    doubt $CLUSTER channel=TO.HUB hub.tsv; doubt $CLUSTER channel=CL1.FAR far.tsv; doubt HUB "" hub.tsv
    doubt FAR.XMITQ "" far.tsv' <<'EOT'
lost
lost
lost
lost
EOT
