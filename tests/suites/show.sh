# shellcheck shell=sh disable=SC2016
# mqlog-show: the form for people, and JSON.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/dumps/payments.txt "$FIXTURES"/messages/dead.mq .
pipeline payments.txt >ops.tsv

# from HEADING: the rest of the output, from that heading on.
from() {
    sed -n "/^$1/,\$p"
}

# unload LINE...: a stream of one message, with these lines of an unload file.
unload() {
    printf '%s\n' '* DMPMQMSG' '* Queue = Q' "$@" '' | mqlog-records | mqlog-decode
}

pcf() {
    unload 'A FMT MQEVENT' 'A CCS 819' "$(echo "$1" | make-pcf)"
}

# with_attrs WORDS: a row that has just these keys.
with_attrs() {
    printf '1\t-\t-\tOTHER\tQ\t-\t-\t-\t-\t-\t-\t-\t-\t-\t-\t%s\t-\t-\n' "$1"
}

keys_as_json() {
    with_attrs "$1" | mqlog-show -j | sed -e 's/.*"xid":null,//' -e 's/,"text":null.*//'
}

check 'every field of the descriptor is there, with its constants' '
    unload "A RPT 134218497" "A MST 1" "A FDB 259" "A MSF 24" "A BOC 2" "A PAT 6" "A USR 007" "A FMT MQSTR" \
        "A CCS 1208" "A MSI 01" "A PTD 20250602" "A PTT 09000000" "X 6869" | mqlog-show' <<'EOT'
Message 1 on Q
  Assumed           puttime: the only time known is the one in its descriptor
MQMD
  Version           2 MQMD_VERSION_2
  Report            134218497 MQRO_COA_WITH_DATA + MQRO_PAN + MQRO_DISCARD_MSG
  MsgType           1 MQMT_REQUEST
  Expiry            -1 MQEI_UNLIMITED
  Feedback          259 MQFB_COA
  Encoding          546 MQENC_REVERSED
  CodedCharSetId    1208
  Format            MQSTR
  Priority          -1 MQPRI_PRIORITY_AS_Q_DEF
  Persistence       2 MQPER_PERSISTENCE_AS_Q_DEF
  MsgId             010000000000000000000000000000000000000000000000
  CorrelId          000000000000000000000000000000000000000000000000
  BackoutCount      2
  ReplyToQ
  ReplyToQMgr
  UserIdentifier    007
  AccountingToken   0000000000000000000000000000000000000000000000000000000000000000
  ApplIdentityData
  PutApplType       6 MQAT_UNIX
  PutApplName
  PutDate           20250602
  PutTime           09000000
  ApplOriginData
  GroupId           000000000000000000000000000000000000000000000000
  MsgSeqNumber      1
  Offset            0
  MsgFlags          24 MQMF_MSG_IN_GROUP + MQMF_LAST_MSG_IN_GROUP
  OriginalLength    -1 MQOL_UNDEFINED
Payload: 2 bytes
  hi
EOT
check 'a put shows its outcome, and no BackoutCount' '
    stream_of "start 1; put 1 Q 1 1; rollback 1" | mqlog-show | grep -e Outcome -e XID -e Backout' <<'EOT'
  XID               MQI:0.1
  Outcome of put    ROLLEDBACK
  BackoutCount      not recorded
EOT
check 'headers come in the order of the chain, then properties' '
    stream_of "put - Q 1 1 props=usr.a:b header=rfh2:<usr><c>d</c></usr> header=dlh:2053:A:M header=zdlh:70000:B:M header=xqh:C:N:1" |
        mqlog-show | from MQXQH | grep -e "^[A-Z]" -e QName -e Reason -e usr' <<'EOT'
MQXQH
  RemoteQName       C
MQDLH
  Reason            70000
  DestQName         B
MQDLH
  Reason            2053 MQRC_Q_FULL
  DestQName         A
MQRFH2
Properties
  usr.a             b
  usr.c             d
Payload: 9 bytes
EOT
# In base64, three bytes of SECRET12 show as one of these, in ASCII or in EBCDIC.
passwords_in() {
    grep -c -e SECRET -e U0VD -e RUNS -e Q1JF -e 4sXD -e xcPZ -e w9nF
}
for headers in header=cih:A header=zcih:A header=iih:A 'header=ziih:A header=zdlh:2053:Q:M' 'header=cih:A header=iih:A'; do
    check "-j blanks the password in $headers, and says so" '
        stream_of "put - Q 1 1 $headers" | grep PUT >one.tsv && mqlog-show -j one.tsv >one.json
        passwords_in <one.json; grep -c "\"blanked\":\"authenticator\"" one.json' <<'EOT'
0
1
EOT
done
check 'also where no Format announces the header, so that it is in the text' '
    stream_of "put - Q 1 1 header=zcih:A" | grep PUT | cut -f18 | sed "s/ /%20/g" >body
    stream_of "put - Q 1 1 ccsid=500 body=$(cat body)" | grep PUT >one.tsv
    passwords_in <one.tsv; mqlog-show -j one.tsv | passwords_in; mqlog-show -j one.tsv | grep -c blanked' <<'EOT'
1
0
1
EOT
check 'and in columns that are chosen with -f' '
    stream_of "put - Q 1 1 header=cih:A" | grep PUT >two.tsv && passwords_in <two.tsv
    for file in one.tsv two.tsv; do
        mqlog-decode -j -f text,body $file >one.json; passwords_in <one.json; grep -c "\"blanked\":" one.json
    done' <<'EOT'
1
0
1
0
1
EOT
check 'a message without a password is not said to be blanked' -s 1 \
    'stream_of "put - Q 1 1 body=CIH%20and%20IIH%20 header=wih:A" | mqlog-show -j | grep blanked' </dev/null
check 'a password in a header is not shown' 'stream_of "put - Q 1 1 header=cih:PAY1" | mqlog-show | grep -e SECRET -e PAY1' <<'EOT'
  TransactionId     PAY1
EOT
for keys in body 'ccsid=819 text' 'ccsid=500 text' 'ccsid=1200 text'; do
    check "a payload of $keys is shown as text" '
        stream_of "put - Q 1 1 $keys=Zo%C3%AB%0D%0A50%25" | mqlog-show | from Payload | sed 1d' <<'EOT'
  Zoë
  50%
EOT
done
check 'other bytes are shown in hex, with an ASCII or an EBCDIC gutter' '
    stream_of "put - Q 1 1 format= body=%00%01abcdefghijklmnop%FF; put - Q 2 2 format= ccsid=500 body=%00%C1%C2" |
        mqlog-show | grep "|"' <<'EOT'
  00000000  00016162 63646566 6768696a 6b6c6d6e  |..abcdefghijklmn|
  00000010  6f70ff                               |op.|
  00000000  00c1c2                               |.AB|
EOT
check '-x shows text in hex' 'stream_of "put - Q 1 1 body=hi" | mqlog-show -x | from Payload' <<'EOT'
Payload: 2 bytes
  00000000  6869                                 |hi|
EOT
check 'PCF has a parameter a line, indented by group' '
    pcf "pcf 7 44 2035; group 8005; int 1 6; group 8004; string 2016 PAY IN; end; end; bytes 7001 0A" | mqlog-show | from PCF' <<'EOT'
PCF
  Type                              7 MQCFT_EVENT
  Command                           44 MQCMD_Q_MGR_EVENT
  MsgSeqNumber                      1
  Control                           1 MQCFC_LAST
  CompCode                          1 MQCC_WARNING
  Reason                            2035 MQRC_NOT_AUTHORIZED
  MQGACF_ACTIVITY
    MQIA_APPL_TYPE                    MQAT_UNIX
    MQGACF_OPERATION
      MQCA_Q_NAME                       'PAY IN'
  MQBACF_EVENT_ACCOUNTING_TOKEN     0a
EOT
check 'malformed PCF is shown in hex too' -e PCF '
    pcf "pcf 7 44; parameter 4 2016; words 0 99" | mqlog-show | from PCF | grep -c -e "Not understood" -e 00000000\ \ 07' <<'EOT'
2
EOT
check 'a stream without bodies says so' -e 'two logs' '
    dump_of "put - Q 1 1" >one.txt
    { mqlog-records one.txt | mqlog-decode -n; pipeline one.txt | mqlog-mask; stream_of "put - Q 1 1 body="; } |
        mqlog-show | grep ^Body' <<'EOT'
Body: 9 bytes, not in this stream
Body: 9 bytes, removed by mqlog-mask
Body: 0 bytes
EOT
check 'no descriptor is made up where the dump has none' '
    stream_of "style data=no; put - Q 1 1" 2>/dev/null | mqlog-show | from MQMD' <<'EOT'
MQMD: not known
Body: the dump was made without data
EOT
check 'nor for a message that came without one' '
    printf hello | mqlog-records -r | mqlog-decode | mqlog-show | grep -e MQMD -e MsgType -e hello' <<'EOT'
MQMD: the input lacks some or all of it, so defaults are left out
  hello
EOT
check 'a body that was cut is reported' -s 3 -e 'cut or changed' 'stream_of "put - Q 1 1" | sed "s/message 1/mess/" | mqlog-show >/dev/null'
check 'rows without a message give status 1' -s 1 -e 'no row holds a message' 'grep GET ops.tsv | mqlog-show'
check 'raw rows are decoded' 'pipeline dead.mq | mqlog-show >want && mqlog-records dead.mq | mqlog-show | cmp - want'
check 'two streams of one log are shown as one' '
    dump_of "start 1; put 1 Q 1 1" | pipeline - >first.tsv; stream_of "start 1; put 1 Q 1 1; commit 1" >both.tsv
    mqlog-show first.tsv both.tsv | grep Outcome' <<'EOT'
  Outcome of put    COMMITTED
EOT

ESCAPES='%1B[2J%07%0D%C2%9B%E2%80%AE%7F%22%5C'
EVERY_BYTE=$(awk 'BEGIN { for (i = 0; i < 256; i++) printf "%%%02X", i }')
{
    stream_of "put - Q 1 1 user=%1Bc%FF appl=$ESCAPES props=u%1B.n%FF:$ESCAPES body=a-long-enough-line$ESCAPES%0AMQMD" \
        "put - Q 2 2 body=$EVERY_BYTE; put - Q 3 3 ccsid=819 body=$EVERY_BYTE header=dlh:1:%1B%9B:M format=%1B[1m" \
        'put - Q 4 4 body=%ED%A0%80%F4%90%80%80%C0%80; put - Q 5 5 body=%22}%0A{%5Cu0000%F0%9F%98%80%E2%80%A8'
    pcf "pcf 7 44; string 2016 $(printf '\033')[2J"
    with_attrs "a=1 a.b=2 a.#value=3 a=4 a#2=5 %FF=6 %25FF=7 =8 ..=9 pos=x attrs.pos=y body_base64=z size=007 size=- dlh.ccsid.2=%FF $(printf 'r=\033\377')"
} >hostile.tsv 2>/dev/null

check 'controls are shown, and a payload cannot forge a heading' '
    grep PUT hostile.tsv | sed 1q | mqlog-show | grep -e "<" -e MQMD$' <<'EOT'
MQMD
  UserIdentifier    <1B>c<FF>
  PutApplName       <1B>[2J<07><0D><U+009B><U+202E><7F>"\
  u<1B>.n<FF>       <1B>[2J<07><0D><U+009B><U+202E><7F>"\
  a-long-enough-line<1B>[2J<07><0D><U+009B><U+202E><7F>"\
  MQMD
EOT
for option in '' -x -j; do
    check "mqlog-show $option writes no control character" '
        mqlog-show $option hostile.tsv >shown && od -An -v -tx1 shown | tr -s " \n" "  " >bytes &&
        ! grep -E -e " (0[0-8b-f]|1.|7f|ff) " -e "c2 [89]" -e "e2 80 a[8-e]" bytes'
done

check 'JSON has the columns, then the keys, nested and typed' '
    stream_of "put - Q 1 1 user=007 props=usr.n:5 body=hi" | grep PUT | mqlog-show -j | tr , "\n" |
        grep -e pos -e correlid -e length -e user -e ccsid -e usr -e text -e body' <<'EOT'
{"pos":70000
"correlid":null
"length":2
"ccsid":1208
"user":"007"
"prop":{"usr":{"n":"5"}}
"text":null
"body":"hi"}
EOT
check 'a body that is not text is in base64' '
    stream_of "put - Q 1 1 body=%00; put - Q 2 2 body=%FFa; put - Q 3 3 body=%FF%FE%FD" | mqlog-show -j | sed -n "s/.*,\(.body_\)/\1/p"' <<'EOT'
"body_base64":"AA=="}
"body_base64":"/2E="}
"body_base64":"//79"}
EOT
check 'a payload behind a header is in text' '
    stream_of "put - Q 1 1 body=hi header=dlh:2053:A:M" | mqlog-show -j | grep -c "\"text\":\"hi\",\"body_base64\":\"RExI"' <<'EOT'
1
EOT
check 'keys that would clash all have a place' '
    keys_as_json "dlh.reason=1 dlh.reason.2=2 dlh.ccsid.2=819"
    keys_as_json "prop.u.a=1 prop.u.a.b=2 x=1 x=2"
    keys_as_json "queue=R pos.x=1"
    keys_as_json "a.b.c.d.e.f.g.h.i=1 identity=%FF"' <<'EOT'
"dlh":{"reason":"1","reason#2":"2","ccsid#2":819}
"prop":{"u":{"a":{"b":"2","#value":"1"}}},"x":"1","x#2":"2"
"attrs":{"queue":"R","pos":{"x":"1"}}
"a":{"b":{"c":{"d":{"e":{"f":{"g":{"h.i":"1"}}}}}}},"identity_base64":"/w=="
EOT
check 'a number that a parser would round is a string' 'keys_as_json "prev=9007199254740991 put=9007199254740992 expiry=-1 digest=5"' <<'EOT'
"prev":9007199254740991,"put":"9007199254740992","expiry":-1,"digest":"5"
EOT

cat ops.tsv hostile.tsv >all.tsv
cat >compare.py <<'EOT'
import base64, json, urllib.parse

def unique(pairs):
    assert len(dict(pairs)) == len(pairs), pairs
    return dict(pairs)

def leaves(value):
    return sum(map(leaves, value.values())) if isinstance(value, dict) else 1

rows, lines = (open(name, "rb").read().split(b"\n")[:-1] for name in ("all.tsv", "all.json"))
assert len(rows) == len(lines) > 0
for row, line in zip(rows, lines):
    cells = [b"" if cell == b"-" else cell for cell in row.split(b"\t")]
    got = json.loads(line.decode("utf-8"), object_pairs_hook=unique)
    body = (got["body"] or "").encode() if "body" in got else base64.b64decode(got["body_base64"], validate=True)
    assert body == urllib.parse.unquote_to_bytes(cells[17]), line
    assert got["pos"] == int(cells[0]) and leaves(got) == 17 + len(cells[15].split()), line
EOT
if have python3; then
    check 'Python parses hostile JSON, and finds every key and every byte of each body' -e 'two logs' 'mqlog-show -j all.tsv >all.json && python3 compare.py'
else
    skip 'Python parses hostile JSON' 'no python3'
fi

check 'a cut header is not called the payload' -e 'cut short' '
    unload "A FMT MQDEAD" "A ENC 546" "A FDB 65536" "X 444C48200100000000000100" | mqlog-show | grep -e ^Data -e ^Payload -e 65536' <<'EOT'
  Feedback          65536 MQFB_APPL_FIRST
  Reason            65536 MQFB_APPL_FIRST
Data, from a header that is cut or not understood: 12 bytes
EOT
