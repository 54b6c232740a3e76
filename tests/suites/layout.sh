# shellcheck shell=sh disable=SC2016
# The layout file, and the evidence that the first two stages give of what they did not understand.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES/dumps/payments.txt" .
pipeline payments.txt >ops.tsv
dump_of 'put - Q 1 1; get - Q 1' >two.txt
dump_of 'skip 90000; put - Q 2 2' >later.txt

# The `last` key of each row, on one line.
lasts() {
    mqlog-records -f last "$@" >column
    status=$?
    paste -s column
    return $status
}
check 'a closed dump ends on last=yes' 'lasts two.txt && sed /AMQ770/d two.txt | lasts' <<'EOT'
- - yes
- - yes
EOT
check 'a dump that opens and never closes does not' -e 'no closing message' 'sed /AMQ7702/d two.txt | lasts' <<'EOT'
- - -
EOT
check 'nor one that ends inside a record' -s 3 -e MapIndex \
    'sed /AMQ770/d two.txt | awk "/^MapIndex/ && n++ { exit } 1" | lasts' <<'EOT'
- - -
EOT
check 'nor one before a file that fails' -s 2 -e 'cannot open' 'lasts two.txt absent' <<'EOT'
- - -
EOT
check 'a closing message that overtakes the last records still closes the dump' \
    'awk "/AMQ7702/ { next } /^00016:/ { print \"AMQ7702I: done\" } 1" two.txt | lasts' <<'EOT'
- - yes
EOT
check 'dumps named out of order still end on it' 'mqlog-records later.txt two.txt | sort -n | tail -n 1 | grep -c last=yes' <<'EOT'
1
EOT
check 'the last row is passed on while the input pauses' '
    mkfifo seen && { cat two.txt && cat seen; } | mqlog-records -f op,last | { sed -n "/yes/{p;q;}" && : >seen; }' <<'EOT'
GET yes
EOT

check 'type names go by whole words in any case, and two verbs make one unknown' -e 'unknown record type' '
    dump_of "start 1" >one.txt
    for name in "atm COMMIT transaction" "Commit Prepared Transaction" "Rollback Prepared Transaction" \
        "End Rollback Transaction" "Suspend Transaction" "Restart Transaction" "Undo Commit Transaction" "Rollback Get Message"; do
        sed "s/ATM Start Transaction/$name/" one.txt | mqlog-records -f op,unknown | sed 1d
    done' <<'EOT'
COMMIT -
COMMIT -
ROLLBACK -
OTHER type
OTHER type
OTHER type
OTHER type
OTHER type
EOT

sed -e 's/Get Message/Remove  Message/' -e 's/^MapIndex/Position/' -e 's/^Creation Time/Logged at/' -e 's/^QPriority/Colour/' \
    -e 's/^Data.Locn/Colour/' payments.txt >renamed.txt
cat >mended <<'EOT'
# For a new version.
RecordType "aqm remove message" PUT
recordtype "AQM Remove Message (259)" get   # the later line counts
Label "Position" MapIndex
Label "Logged at" Creation Time
Label Colour ignore
EOT
check 'renamed types and labels are mended' 'mqlog-records -L mended renamed.txt | mqlog-decode -L mended | mqlog-txn | cmp - ops.tsv'
check 'MQLOG_LAYOUT names the default' 'export MQLOG_LAYOUT=mended && pipeline renamed.txt | cmp - ops.tsv'
check '-L replaces it' 'MQLOG_LAYOUT=absent mqlog-records -L mended renamed.txt >raw'
check 'a bad default says where it came from' -s 2 -e 'MQLOG_LAYOUT names' 'MQLOG_LAYOUT=absent mqlog-decode'
for way in $WAYS_OF_SAVING; do
    case $way in crlf | bom | utf16*) ;; *) continue ;; esac
    check "a layout saved as $way is the same" \
        'saved_as $way <mended >saved && mqlog-decode -l -L mended >want && mqlog-decode -l -L saved | cmp - want'
done
check '-l prints every kind of line' \
    'mqlog-decode -l -L "$FIXTURES/fuzz/layout/every-line" | sed -n -e "/absent/p" -e "/^AcceptVersion/,\$p"' <<'EOT'
Expiry absent # 4 bytes
GroupId absent # 24 bytes
AcceptVersion 9
RecordType "AQM Remove Message" GET
RecordType "AQM Set Space Map" OTHER
Label "Position" MapIndex
Label "Logged at" Creation Time
Label "Colour" ignore
LsnSlack 64
EOT
check 'LsnSlack goes on every record' 'echo "LsnSlack 64" >slack && mqlog-records -L slack -f op,slack two.txt' <<'EOT'
HEADER -
PUT 64
GET 64
EOT
check 'a type that holds passwords keeps them, whatever it is called' -s 1 '
    echo "RecordType \"ATM Transaction Participants\" OTHER" >secret &&
    dump_of "other ATM Transaction Participants; line 00000:  53 45 43 52 45 54" | mqlog-records -L secret | grep SECRET'
for line in 'RecordType "A B" TAKE' 'RecordType "A B GET' 'RecordType "" GET' 'RecordType A B GET' 'Label "A" Nothing' 'Label "A:B" Qid' \
    'LsnSlack -1' 'AcceptVersion 0' 'BodyLength absent' 'MsgId 0x34' 'MsgId 440' 'HeaderSize 400' 'Colour 4'; do
    check "the line $line is refused" -s 2 -e 'bad:2: ' 'printf "%s\n" "# mine" "$line" >bad && mqlog-records -L bad two.txt'
done

# read_with LINES STEPS: `assumed` and `error` of each put, under a layout with these lines.
read_with() {
    echo "$1" | tr ';' '\n' >edited
    dump_of "$2" | mqlog-records | mqlog-decode -L edited >rows
    status=$?
    show '$4 == "PUT"' assumed,error <rows 2>/dev/null | sed 's/	[a-z][^	]*$/ error/'
    return $status
}
check 'a length that reads too small is an error, and no byte is lost' -s 3 -e 'longer than its header says' \
    'read_with "BodyLength 44" "put - Q 1 1; put - Q 2 2 size=300"; sed -n 2p rows | cut -f18; exit $status' <<'EOT'
- error
- error
message 1
EOT
check 'so is a properties length that has moved, also in pieces' -s 3 -e 'does not count' \
    'read_with "PropertiesLength 432" "put 1 Q 1 1 size=900 pieces=600 props=usr.a:b; put - Q 2 2 size=100 props=usr.a:b"' <<'EOT'
- error
- error
EOT
check 'padding may reach the end of the block, and no further' -s 3 -e 'longer than its header says' \
    'read_with "MsgId 52" "put - Q 1 1 stale=55; put - Q 2 2 stale=56"' <<'EOT'
- -
- error
EOT
check 'a padded empty message is believed once a length has added up' -e 'BodyLength seems' \
    'read_with "MsgId 52" "put - Q 1 1 body= stale=64; put - Q 2 2; put - Q 3 3 body= stale=64"' <<'EOT'
layout -
- -
- -
EOT
for moved in 'MsgType 176' 'Persistence 184' 'MsgSeqNumber 132' 'PutDate 404' 'PutTime 420' 'Encoding 188;CodedCharSetId 160' \
    'BodyLength 428;PropertiesLength 40' 'MsgId 56' 'CorrelId absent'; do
    check "$moved is noticed" -e assumed=layout 'read_with "$moved" "put - Q 1 1"' <<'EOT'
layout -
EOT
done
check 'and such a message is not replayed' -e assumed=layout -e 'no message to reload' \
    'mqlog-txn rows | mqlog-extract -u out >passed; test ! -e out/Q.mq'
check 'one odd value that MQ allows is no evidence' 'read_with "Format 4" "put - Q 1 1"' <<'EOT'
- -
EOT

sed 's/41 51 52 48 04/41 51 52 48 09/' later.txt >version9.txt
check 'an unknown header version is read, and not replayed' -e '"AcceptVersion 9"' -e 'skipped 1 message' '
    pipeline version9.txt >rows; mqlog-extract -u held rows >passed; test ! -e held/Q.mq && show "\$4 == \"PUT\"" assumed,body <rows' <<'EOT'
version message 2
EOT
check 'until a layout file accepts it' -e 'wrote 1 message' '
    echo "AcceptVersion 9" >nine && export MQLOG_LAYOUT=nine && pipeline version9.txt | mqlog-extract -A unjudged -u taken >passed && test -s taken/Q.mq'

make-queuefile >q
check 'a queue file follows the layout file' -s 3 -e 'descriptor is not where' \
    'echo "StrucId 164" >edited && mqlog-records -L edited q >raw'
check 'and its blocks show a length that reads too small' -s 3 -e 'more blocks than its length needs' \
    'echo "BodyLength 44" >edited && mqlog-records -L edited q >raw'

check 'colour codes are named' -s 3 -e 'colour codes' \
    'sed "s/MapIndex/$(printf "\033[01;31m&\033[m")/" two.txt | mqlog-records >raw'
check 'also where they hide every line' -s 2 -e 'colour codes' 'sed "s/^/$(printf "\033[32m")/" two.txt | mqlog-records'
check 'but not those in a message' \
    'dump_of "put - Q 1 1 body=%1B[1m" | sed "s/\.\[1m/$(printf "\033")[1m/" | mqlog-records >raw'
