# shellcheck shell=sh disable=SC2016
# mqlog-decode: descriptors, headers, properties, code pages, pieces and layouts.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# decoded FIELDS STEPS...: the fields of the PUT and PUTPART rows.
decoded() {
    fields=$1
    shift
    dump_of "$@" | mqlog-records >raw
    mqlog-decode raw >rows
    status=$?
    show '$4 ~ /^PUT/' "$fields" <rows 2>/dev/null
    return $status
}

for order in little big; do
    check "a $order-endian message gives its descriptor and properties" '
        decoded msgid,correlid,groupid,puttime,format,length,user,appl,replyq,expiry,prop.usr.a,prop.mcd.n,body \
            "style order=$order; put - Q 1 1 corr=2 group=3 replyq=R expiry=600 props=usr.a:x%20y,mcd.n:42"' <<'EOT'
01 02 03 2025-06-02T09:00:00.000Z MQSTR 9 payments pay-api R 600 x%20y 42 message 1
EOT
done
check '-b insists on a byte order' -s 3 -e 'byte order that -b gives' \
    'dump_of "put - Q 1 1" | mqlog-records >raw && mqlog-decode -b little-endian raw >/dev/null && mqlog-decode -b big-endian -f msgid raw' <<'EOT'
-
-
EOT
check '-b takes only the two orders' -s 2 -e 'big-endian or little-endian' 'mqlog-decode -b middle'

check 'bytes after the body are not part of it' 'decoded length,body "put - Q 1 1 stale=40" "put - Q 2 2 body="' <<'EOT'
9 message 1
0 -
EOT
check 'bodies are escaped so that no tool acts on them' \
    'decoded body "put - Q 1 1 body==1+1" "put - Q 2 2 body=-" "put - Q 3 3 body=%09%1B%5C%25%C2%9B%FFé\"=-"' <<'EOT'
%3D1+1
%2D
%09%1B%5C%25%C2%9B%FFé"=-
EOT

check 'each header is read in its own byte order and code page' '
    decoded headers,dlh.reason,dlh.destq,dlh.destqm,dlh.destq.2,dlh.reason.2,xqh.destq,xqh.msgid,mde.groupid,text \
        "put - Q 1 1 ccsid=819 text=Zoë header=mde:5 header=dlh:777777:INNER: header=zdlh:2053:OUTER:QM2 header=xqh:FAR:QM3:9"' <<'EOT'
XQH,DLH,DLH,MDE MQRC_Q_FULL OUTER QM2 INNER 777777 FAR 09 05 Zoë
EOT
check 'the other headers are walked too' '
    decoded headers,cih.transactionid,iih.lterm,wih.service,rmh.objecttype,rfh.namevalues,dh.format \
        "put - Q 1 1 header=cih:PAY1 header=iih:LT1 header=wih:SVC header=rmh:FILE header=rfh:a%20b header=dh" &&
    ! cut -f16 rows | grep SECRET' <<'EOT'
DH,RFH,RMH,WIH,IIH,CIH PAY1 LT1 SVC FILE a%20b MQHRF
EOT
check 'RFH2 folders become keys' '
    decoded prop.usr.a,prop.usr.a.2,prop.usr.b.c,prop.jms.Dst,prop.usr.wide \
        "put - Q 1 1 header=zrfh2wide:<usr><wide>Zoë</wide></usr> header=rfh2:<usr><a%20dt=x>1&lt%3B2</a><a>=3</a><b><c>d</c></b><e/></usr>|<jms><Dst>queue:///Q</Dst></jms>"' <<'EOT'
1<2 %3D3 d queue:///Q Zoë
EOT
check 'a header that is not understood is a warning, and the body is whole' -e 'MQDEAD header is cut short' -e 'folder is malformed' \
    'decoded length,error,warning "put - Q 1 1 format=MQDEAD" "put - Q 2 2 header=rfh2:<usr><a>1</b></usr>"' <<'EOT'
9 - the%20MQDEAD%20header%20is%20cut%20short
69 - an%20MQRFH2%20folder%20is%20malformed
EOT
check 'a chain stops at the limit' -e 'limit of 32 chained headers' \
    'decoded length "put - Q 1 1 body= $(awk "BEGIN { for (i = 0; i < 33; i++) printf \" header=dh\" }")"' <<'EOT'
1584
EOT

for ccsid in 37 500 1047 819 1200; do
    check "CCSID $ccsid gets its text" 'decoded text "put - Q 1 1 ccsid=$ccsid text=[Zoë]!^|"' <<'EOT'
[Zoë]!^|
EOT
done
check 'text is left out where it would be the same' \
    'decoded text "put - Q 1 1 ccsid=819" "put - Q 2 2 body=Zoë" "put - Q 3 3 ccsid=819 format= body=%00%E9"' <<'EOT'
-
-
-
EOT
if decoded text 'put - Q 1 1 ccsid=1252 body=%80' 2>/dev/null | grep -q '^-$'; then
    skip 'code pages from iconv' 'this iconv lacks them'
else
    check 'other code pages come from iconv' \
        'decoded text "put - Q 1 1 ccsid=5348 body=%80" "put - Q 2 2 ccsid=954 body=%C6%FC%CB%DC"' <<'EOT'
€
日本
EOT
fi
check 'an unknown code page is a warning' -e 'cannot convert CCSID 4242' 'decoded text,body "put - Q 1 1 ccsid=4242 body=%E9"' <<'EOT'
- %E9
EOT

decoded body 'put - Q 1 1 size=1500' >whole
for txn in 1 -; do
    for shape in '' partsfirst reversed 'partsfirst reversed' partheader=32 nochain 'nochain partsfirst' 'nochain reversed'; do
        check "linked pieces are joined: syncpoint $txn, $shape" '
            decoded op,slot,first,parts,assumed "put $txn Q 7 1 size=1500 pieces=600 $shape" &&
            show "\$4 == \"PUT\"" body <rows | cmp - whole && tail -n 1 rows | cut -f4' <<'EOT'
PUT 7 70000 4 -
PUT
EOT
    done
    for shape in nolinks 'nolinks partsfirst' 'partheader=0' 'partheader=0 partsfirst nolinks nochain' 'partheader=0 nolinks nochain'; do
        check "pieces without links are joined in log order: syncpoint $txn, $shape" '
            decoded parts,assumed "put $txn Q 7 1 size=1500 pieces=600 $shape" && show "\$4 == \"PUT\"" body <rows | cmp - whole' <<'EOT'
4 order
EOT
    done
    check "a missing piece is an error, and the next message is whole: syncpoint $txn" -s 3 -e 'a piece is missing' '
        decoded msgid,length,error "put $txn Q 7 1 size=1500 pieces=600 drop=4; put $txn Q 8 2"' <<'EOT'
01 1500 pieces%20of%20the%20message%20are%20missing%20or%20do%20not%20add%20up
02 9 -
EOT
done
check 'parts without their Put Message are no put' -s 3 -e 'no Put Message record' \
    'decoded op,parts "put 1 Q 7 1 size=1500 pieces=600 drop=1; commit 1"' <<'EOT'
PUTPART 3
EOT

check 'a dump without data gives its operations, with one warning' \
    'decoded op,queue,msgid,error "style data=no; put - Q 1 1; put - Q 2 2" 2>notices && count <notices' <<'EOT'
PUT Q - -
PUT Q - -
1
EOT

mqlog-records "$FIXTURES/dumps/payments.txt" >payments.raw
mqlog-decode payments.raw >payments.rows
check 'it changes nothing in its own output' 'mqlog-decode payments.rows | cmp - payments.rows && ! grep raw= payments.rows'
check '-n leaves out text and body' 'mqlog-decode -n payments.raw | cut -f17,18 | sort -u' <<'EOT'
- -
EOT
check 'the printed layout loads, and changes nothing' \
    'mqlog-decode -l >layout && mqlog-decode -L layout payments.raw | cmp - payments.rows'
check 'an edited layout moves a field' \
    'echo "MsgId 76 # swapped" >edited && dump_of "put - Q 1 1 corr=2" | mqlog-records | mqlog-decode -L edited -f msgid | short_ids' <<'EOT'
-
02
EOT
for entry in 'StrucId 164' 'HeaderSize 452' 'Version 168'; do
    check "a header is not decoded by luck with $entry" -s 3 -e 'find them with mqlog-check' \
        'echo "$entry" >edited && dump_of "put - Q 1 1" | mqlog-records | mqlog-decode -L edited -f op,msgid,length' <<'EOT'
HEADER - -
PUT - -
EOT
done
check 'a layout with an unknown name is refused' -s 2 -e 'edited:2:' 'printf "MsgId 52\nColour 4\n" >edited; mqlog-decode -L edited'
check 'a layout that does not fit is refused' -s 2 -e 'does not fit' 'echo "MsgId 440" >edited; mqlog-decode -L edited'

# Runs decode on the records of some steps, less those for which an awk condition holds.
without() {
    condition=$1
    shift
    dump_of "$@" | mqlog-records | rows_where "!($condition)" >raw
    mqlog-decode raw >rows
    status=$?
    show '$4 ~ /^PUT/' op,msgid,error <rows 2>/dev/null | sed 's/	[a-z][^	]*$/ error/'
    return $status
}
check 'pieces are not joined across lost records' -s 3 -e 'piece is missing' \
    'without "NR == 4 || NR == 5" "put 1 Q 1 1 size=300 pieces=600 nolinks; put 1 Q 2 2 size=300 pieces=600 nolinks"' <<'EOT'
PUT 01 error
PUTPART - error
EOT
check "a put whose part is before the dump does not take another's" -s 3 -e 'piece is missing' '
    dump_of "put - Q 1 1 size=300 pieces=600 nolinks partsfirst; put - Q 2 2 size=300 pieces=600 nolinks partsfirst" |
        mqlog-records | awk -F "\t" -v OFS="\t" "NR == 5 { \$1 = 70001 } NR != 2 { sub(/prev=71544/, \"prev=70001\"); print }" | sort -n |
        mqlog-decode >rows; status=$?; show "\$4 ~ /^PUT/" msgid,parts <rows 2>/dev/null; exit $status' <<'EOT'
01 -
02 2
EOT
check 'a last piece of a few bytes is waited for' \
    'decoded parts,error "put 1 Q 1 1 size=760 pieces=600 partheader=32 nolinks; commit 1"' <<'EOT'
3 -
EOT
check 'linked pieces may have stale bytes after them' \
    'decoded error "put 1 Q 7 1 size=1500 pieces=600 stale=5" && show "\$4 == \"PUT\"" body <rows | cmp - whole' <<'EOT'
-
EOT
check "a part's header that changes its size is pointed out" -e '20 bytes here and 16 before' \
    'decoded parts "put 1 Q 1 1 size=300 pieces=600; put 1 Q 2 2 size=300 pieces=600 stale=4"' <<'EOT'
2
2
EOT
