# shellcheck shell=sh disable=SC2016
# Messages as they arrive: newer and retyped amqsbcg listings, cut headers, raw bytes and hex.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/messages/* .

# fields FIELDS [ARGUMENT ...]
fields() {
    wanted=$1
    shift
    mqlog-records "$@" >raw
    [ $? -ne 2 ] || return 2
    mqlog-decode -f "$wanted" raw >rows
    status=$?
    short_ids <rows
    return $status
}

# Turns hex into bytes.
bytes() {
    # shellcheck disable=SC2059
    printf "$(tr -d '\n' | awk '{ for (i = 1; i < length; i += 2)
        printf "\\%03o", 16 * index("123456789ABCDEF", substr($0, i, 1)) + index("123456789ABCDEF", substr($0, i + 1, 1)) }')"
}

# part FILE FROM TO: those bytes of a file of hex, as hex. The first byte is 0.
part() {
    tr -d '\n' <"$1" | awk -v from="$2" -v to="$3" '{ print substr($0, 2 * from + 1, 2 * (to - from)) }'
}

# A listing with this length and these hex lines.
listing_of() {
    sed '/ length - /,$d' browse.txt
    printf ' length - %s bytes\n' "$1"
    shift
    printf '%s\n' "$@" ' No more messages'
}

mv browse-dead.txt dead.txt
cp "$FIXTURES/fuzz/listing/blocks" with-properties.txt
check 'a dead-letter header in fields is rebuilt, and leaves the descriptor alone' \
    'fields format,encoding,ccsid,appl,puttime,length,dlh.reason,dlh.destq,dlh.destqm,dlh.encoding,dlh.ccsid,dlh.appl,dlh.puttime dead.txt' <<'EOT'
MQDEAD 546 819 teller's%20desk 2025-06-02T09:15:07.120Z 217 MQRC_PUT_INHIBITED PAY.OUT QM2 273 1208 amqrmppa 2025-06-03T10:00:01.500Z
EOT
check 'it is rebuilt in the byte order of the descriptor' \
    'for encoding in 546 273; do sed "s/: 546/: $encoding/" dead.txt | fields body | sed "s/PAY.*//"; done' <<'EOT'
DLH %01%00%00%00%03%08%00%00
DLH %00%00%00%01%00%00%08%03
EOT
check 'such a letter is unwrapped' 'mqlog-records dead.txt | mqlog-decode | mqlog-dlq -x -f queue,format,ccsid,body' <<'EOT'
PAY.OUT MQSTR 1208 CUST-9010 pays 75.00 to account 55-1234 today
EOT
mqlog-records dead.txt >clean
check 'the headings are not needed' 'grep -v "^\*\*\*\*" dead.txt | mqlog-records | cmp - clean'
check 'a block that is not known overwrites nothing' -s 3 -e 'block of fields is not known' '
    sed "s/Dead Letter/Other/; s/.DLH ./XYZ/" dead.txt | fields format,ccsid,appl
    sed "s/Dead Letter/Other/; /DLH/d" dead.txt | fields format,ccsid,appl
    sed "/Dead Letter/d; /DLH/d" dead.txt | fields format,ccsid,appl' <<'EOT'
MQDEAD 819 teller's%20desk
MQDEAD 819 teller's%20desk
MQDEAD 819 teller's%20desk
EOT
check 'a header that lacks a field is damaged, and the rest stay in place' -s 3 -e 'lacks some fields' \
    'sed /DestQName/d dead.txt | fields length,dlh.destqm' <<'EOT'
217 QM2
EOT
check 'properties that are listed apart get keys' -e 'properties apart' \
    'fields prop.jms.Dst,prop.usr.branch,prop.usr.tries,prop.usr.seal,doubt,length with-properties.txt' <<'EOT'
queue:///PAY.OUT York:%20north 3 0aff properties 217
EOT
check 'a property may span lines, or have the name of a field' -e 'properties apart' '
    awk "{ sub(/branch/, \"Format\"); sub(/: north/, \"\nnorth\"); print }" with-properties.txt | fields prop.usr.Format,format,prop.usr.tries' <<'EOT'
York%0Anorth MQDEAD 3
EOT
check 'a character that is kept on one line makes that line longer' "listing_of 21 \
    \"00000000:  3031 3233 3435 3637 3839 6162 6364 65E282AC '0123456789abcde€'\" \
    \"00000012:       7879 7A                                 '  xyz           '\" | fields body && listing_of 19 \
    \"00000000:  3031 3233 3435 3637 3839 6162 6364 65C3AB   '0123456789abcdeë'\" \
    \"00000011:    78 79                                      ' xy             '\" | fields body" <<'EOT'
0123456789abcde€xyz
0123456789abcdeëxy
EOT
check 'an empty message is whole' "listing_of '0 of 0' \"00000000:                '                '\" | fields length,error" <<'EOT'
0 -
EOT

nbsp=$(printf '\302\240')
# shellcheck disable=SC1112
for edit in "s/ /$nbsp/g" 's/ /\&nbsp;/g' "s/ '/ ‘/g; s/'/’/g; s/-\\([ 1]\\)/–\\1/g" \
    's/^/> > /' 's/\*\*\*\*//g' 's/  */ /g' "/^0/s/ *'.*//" "/^0/s/'//g"; do
    check "a listing reads the same after $(echo "$edit" | tr -cd ' -~')" \
        'sed "s/55-1234/55+1234/; s/2D31/2B31/" dead.txt >plain && mqlog-records plain >want && sed "$edit" plain | mqlog-records | cmp - want'
done
check 'no encoding is guessed: a listing retyped in Windows-1252 is damaged, not misread' -s 3 -e 'not understood' \
    'sed "s/-/$(printf "\226")/g" dead.txt | mqlog-records >rows; status=$?; grep -v error= rows; exit $status'
check 'and UTF-16 without its mark is refused' -s 2 -e 'UTF-16 with a byte-order mark' \
    'widen utf16le <dead.txt | tail -c +3 | mqlog-records'
for edit in "s/ /$(printf '\342\200\257')/g" 's/ /\&nbsp;/g' 's/-/–/g'; do
    check "every reader of printed text takes what a listing may have: $(echo "$edit" | tr -cd ' -~')" '
        same() {
            file=$FIXTURES/$1; shift
            "$@" <"$file" >want; test -s want && sed "$edit" "$file" | "$@" | cmp - want
        } 2>/dev/null
        same dumps/payments.txt mqlog-records && same route/route-leeds-york.txt mqlog-route &&
        same recovery/joblog-qa01.txt mqlog-recovery -t end -f kind,status &&
        same recovery/logmap-qa01.txt mqlog-recovery -t end -f kind,status -l - "$FIXTURES/recovery/joblog-qa01.txt"'
done
check 'the data part alone has no descriptor' -e 'no descriptor' \
    'sed "1,/^.... *Message  /d" dead.txt | fields length,doubt,error' <<'EOT'
45 descriptor -
EOT
check 'hex lines alone have no length either, and each run is a message' -e 'no length is stated' \
    'cat dead.txt browse.txt | grep ^0 | fields length,doubt' <<'EOT'
45 unclosed,descriptor
21 unclosed,descriptor
EOT
check 'a descriptor that lacks a field is in doubt' -e 'lacks some fields' 'sed /ReplyToQ\ /d browse.txt | fields doubt' <<'EOT'
descriptor
EOT
for blank in 'XXXX XXXX' '**** ****' '         ' '[removed]'; do
    check "bytes blanked with '$blank' do not move the rest" -s 3 -e 'row has error=' \
        'sed "s/2D39 3031/$blank/" dead.txt | fields body | sed "s/.*CUST/CUST/"; sed "s/2D39 3031/$blank/" dead.txt | mqlog-records >/dev/null' <<'EOT'
CUST????0 pays 75.00 to account 55-1234 today
EOT
done
check 'nor does a line that was taken out' -s 3 -e 'hex line is missing' \
    'sed "s/^00000010.*/[...]/" dead.txt | fields body >got; status=$?; sed "s/.*CUST/CUST/" got; exit $status' <<'EOT'
CUST-9010 pays 7????????????????55-1234 today
EOT
check 'a repeated line is not taken twice' -s 3 -e 'repeated' 'sed /^00000010/p dead.txt | fields length' <<'EOT'
217
EOT

check 'a cut header gives the fields that are there, and no part of a name' -s 3 -e 'MQDEAD header is cut short' '
    for end in 376 380 390 490; do part saved-x86.hex 364 $end | fields headers,dlh.reason,dlh.destq,dlh.destqm,dlh.format,dlh.appl -x; done' <<'EOT'
DLH MQRC_Q_FULL - - - -
DLH MQRC_Q_FULL - - - -
DLH MQRC_Q_FULL PAY.OUT - - -
DLH MQRC_Q_FULL PAY.OUT QM2 MQSTR -
EOT
check 'so do fields that end after the reason' -s 3 -e 'cut short' 'sed /Reason\ \ /q dead.txt | fields dlh.reason,dlh.destq' <<'EOT'
MQRC_PUT_INHIBITED -
EOT
check 'a cut dead letter is counted' -s 3 -e 'error=' \
    'part saved-zos.hex 0 390 | mqlog-records -x | mqlog-decode | mqlog-dlq -s -f destq,reason,count' <<'EOT'
PAY.OUT MQRC_Q_FULL 1
EOT
check "a header's malformed date stands" 'sed "s,20250603,2025/06/," dead.txt | fields dlh.puttime,dlh.rawdate,dlh.rawtime' <<'EOT'
- 2025/06/ 10000150
EOT

for platform in x86 zos; do
    check "a message saved on $platform has its descriptor, as bytes and as hex" '
        bytes <saved-$platform.hex >saved && mqlog-records -r saved >got && mqlog-records -x saved-$platform.hex | cmp - got &&
        fields msgid,format,puttime,user,replyq,seqnumber,length,dlh.reason,dlh.destq,doubt -r saved' <<'EOT'
52 MQDEAD 2025-06-02T09:15:07.120Z payments PAY.REPLY 3 186 MQRC_Q_FULL PAY.OUT -
EOT
done
check 'without a descriptor, the header shows the labels' \
    'for file in saved-*.hex; do part $file 364 550 | bytes | fields format,encoding,ccsid,dlh.destq,doubt,text -r; done' <<'EOT'
MQDEAD 546 0 PAY.OUT descriptor -
MQDEAD 785 500 PAY.OUT descriptor CUST-9011 8.00
EOT
check 'a descriptor of version 1 is shorter' \
    '{ echo 4D44202001000000 && part saved-x86.hex 8 324 && part saved-x86.hex 364 550; } | fields version,length,dlh.destq -x' <<'EOT'
1 186 PAY.OUT
EOT
check 'a cut descriptor gives its first fields' -s 3 -e 'MQMD is cut short' 'part saved-x86.hex 0 80 | fields msgid,user -x' <<'EOT'
52 -
EOT
check 'PCF in EBCDIC is known by its header' 'fields format,encoding,text -r "$FIXTURES/fuzz/raw/pcf"' <<'EOT'
MQEVENT 785 Type=MQCFT_EVENT Command=MQCMD_Q_MGR_EVENT CompCode=MQCC_WARNING Reason=MQRC_NOT_AUTHORIZED MQCA_Q_MGR_NAME=QM2
EOT
check '-r changes no byte, whatever the file looks like' \
    'for hex in FFFE41004200 410D420D 1F8B0800 EFBBBF41; do echo $hex | bytes | fields length -r; done; printf "a\rb" | fields body -r' <<'EOT'
6
4
4
4
a%0Db
EOT
for hex in 414a4B '41 4A 4B' '0x41, 0x4a, 0x4b' "X'414A4B'" '41:4a:4b' '414\nA4B' '00000000: 414a 4b    AJK'; do
    check "-x reads $hex" 'printf "%b\n" "$hex" | fields body -x' <<'EOT'
AJK
EOT
done
check '-x names what is not hex' -s 2 -e 'input:2: -x takes only pairs of hex digits, but found "oops"' 'printf "41\n42 oops" | mqlog-records -x'
check 'half a byte is damage' -s 3 -e 'half a byte' 'echo 414 | fields body -x' <<'EOT'
A
EOT
check 'no hex is no message' -s 2 -e 'no hex' 'mqlog-records -x'
part saved-x86.hex 364 550 | mqlog-records -x | mqlog-decode | mqlog-dlq -x >bare.tsv
check 'a message without a descriptor is not replayed' -s 1 -e 'doubt=descriptor' \
    'mqlog-extract -u held bare.tsv >/dev/null; status=$?; find . -path "./held/*.mq"; exit $status'
check 'unless -a is given' -e 'doubt=descriptor' 'mqlog-extract -a -u forced bare.tsv >/dev/null && fields format,body forced/*.mq' <<'EOT'
MQSTR CUST-9011 8.00
EOT
check 'one that was saved with its descriptor is' -e 'wrote 1 message' '
    mqlog-records -x saved-zos.hex | mqlog-decode | mqlog-dlq -x | mqlog-extract -u whole >/dev/null && fields msgid,ccsid,text whole/*.mq' <<'EOT'
52 500 CUST-9011 8.00
EOT
check 'a refusal suggests -r' -s 2 -e 'mqlog-records -r' 'bytes <saved-zos.hex | mqlog-records'
check 'or -x' -s 2 -e '-x if that is in hex' 'mqlog-records saved-x86.hex'

advice_for() {
    sed "s/2051 .*/$1/" dead.txt | mqlog-records | mqlog-decode | mqlog-dlq -s -f reason,advice
}
check "reasons from 65536 up are the application's own" 'advice_for 65535 && advice_for 65536 && advice_for 70001' <<'EOT'
65535 -
65536 the application in dlh.appl chose the code (MQFB_APPL_FIRST and up are not MQ's); ask its owner what it means
70001 the application in dlh.appl chose the code (MQFB_APPL_FIRST and up are not MQ's); ask its owner what it means
EOT
check 'the first of them can be asked for by name' \
    'sed "s/2051 .*/65536/" dead.txt | mqlog-records | mqlog-decode | mqlog-dlq -R MQFB_APPL_FIRST -f dlh.reason' <<'EOT'
65536
EOT
check 'a rule may say MQAT_DEFAULT' -e 'taken for MQAT_UNIX' '
    echo "APPLTYPE(MQAT_DEFAULT) ACTION(RETRY)" >default.rul && mqlog-decode clean | mqlog-dlq -r default.rul -f rule,action' <<'EOT'
1 RETRY
EOT

check 'a dead letter whose block of fields was taken out is damaged' -s 3 -e 'dead-letter header is missing' \
    'sed "/Dead Letter Header/,/PutTime/d" dead.txt | mqlog-records >/dev/null'
check 'so is a message that MQGET cut' -s 3 -e 'only the start' \
    'sed "s/CompCode:0 Reason:0/CompCode:1 Reason:2079/" browse.txt | mqlog-records >/dev/null'
check 'a listing that lost its line ends is not an empty queue' -s 2 -e 'line ends' 'tr "\n" " " <dead.txt | mqlog-records'
for hex in '000000 41 4a 4b\n000003' '0000 4141 4141 4141 4141 4141\n\n0010 41' \
    '0000 41 41 41 41 41 41 41 41\n0010 41' '00000000  41 4a 4b  |AJK|'; do
    check "-x does not take the offsets of $hex for data" -s 2 -e 'start with offsets' 'printf "%b\n" "$hex" | mqlog-records -x'
done
check 'but data may start with zeros, and an offset with 0x' '
    printf "0000 4141\n4242 4343\n" | fields length -x && printf "0x0000:  414a 4b\n" | fields body -x' <<'EOT'
8
AJK
EOT
