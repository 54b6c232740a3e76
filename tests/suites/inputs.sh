# shellcheck shell=sh disable=SC2016
# One way in: every program takes a dump, a message file or rows of any stage, gzipped or not.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/dumps/*.txt "$FIXTURES"/messages/dead.mq "$FIXTURES"/messages/browse-dead.txt .
pipeline payments.txt >ops.tsv

# Names and bodies that need escaping, and messages in pieces.
dump_of 'start 1; put 1 A%25B 1 1 body=%3D1%2B1%25%09x; put 1 A%25B 2 2 size=3000 pieces=1000' \
    'commit 1; put - Q 1 3 body=%2D; get - A%25B 1; put - Q 2 4 size=2500 pieces=1000' >odd.txt
echo 'a key that is long enough for masking' >key

for input in payments.txt odd.txt dead.mq browse-dead.txt; do
    mqlog-records $input >raw.tsv
    mqlog-decode raw.tsv >decoded.tsv
    mqlog-txn decoded.tsv >whole.tsv
    check "mqlog-decode reads $input itself" 'mqlog-decode $input | cmp - decoded.tsv'
    for program in txn 'txn -s' where 'where -e' 'where -r' depth 'dlq -a' 'dlq -s' show 'show -j' \
        'mask -k key' 'extract -c'; do
        check "mqlog-$program gives for $input and its raw rows what the pipeline gives" '
            mqlog-$program whole.tsv >want 2>/dev/null
            status=$?
            for form in $input raw.tsv; do
                mqlog-$program $form >got 2>/dev/null
                [ $? = $status ] && cmp want got || exit
            done'
    done
done
check 'a name keeps its escape' 'mqlog-where -f queue odd.txt | uniq' <<'EOT'
A%25B
Q
EOT
check 'forms may be mixed, as files or by cat' '
    pipeline -m A site-a.txt >a.tsv && pipeline -m B site-b.txt >b.tsv && mqlog-records -m B site-b.txt >b.raw &&
    mqlog-where a.tsv b.tsv >want && mqlog-where A=site-a.txt b.raw | cmp - want &&
    cat a.tsv site-b.txt | mqlog-where B=- 2>/dev/null | cmp - want &&
    cat site-a.txt b.tsv | mqlog-where A=- 2>/dev/null | cmp - want'
echo 'NoSuchWord 1' >bad.layout
check 'MQLOG_LAYOUT is read for a dump' -s 2 -e MQLOG_LAYOUT 'MQLOG_LAYOUT=bad.layout mqlog-where payments.txt'
check 'and not for a stream' 'MQLOG_LAYOUT=bad.layout mqlog-where ops.tsv >/dev/null'

# The first seven records are the four pieces of a message, with other records between them.
dump_of 'put - Q 1 1 size=3500 pieces=1000; put - Q 2 2' >pieces.txt
records_of() {
    awk -v from="$1" -v to="$2" '/^LOG RECORD/ { n++ } n >= from && n <= to' pieces.txt
}
records_of 1 3 >first.txt
records_of 4 99 >second.txt
check 'chunks that split a message are joined' 'mqlog-decode -f op,length,error first.txt second.txt | grep PUT' <<'EOT'
PUT 3500 -
PUT 9 -
EOT
check 'but not those of two queue managers' -s 3 -e 'Put Part' \
    'mqlog-decode -f qmgr,error A=first.txt B=second.txt >out; s=$?; grep -c pieces out; exit $s' <<'EOT'
2
EOT
check 'a dump that overlaps the one before is decoded afresh' '
    mqlog-decode pieces.txt >whole && lines=$(count <whole) &&
    cat first.txt pieces.txt | mqlog-decode 2>/dev/null | tail -n "$lines" | cmp - whole'

check 'QMGR=FILE names the queue manager as -m does' '
    pipeline -m QMA payments.txt >named.tsv && mqlog-txn QMA=payments.txt | cmp - named.tsv &&
    mqlog-txn QMA=- <payments.txt | cmp - named.tsv &&
    mqlog-records -m OTHER QMA=payments.txt | mqlog-txn | cmp - named.tsv'
check 'it names rows too' '
    mqlog-records payments.txt | mqlog-txn QMA=- | cmp - named.tsv && mqlog-decode QMA=ops.tsv | cmp - named.tsv'
check 'rows that have a name keep it' -e 'stays QMA, not QMB' 'mqlog-decode QMB=named.tsv | cmp - named.tsv'
check 'a file of that very name wins' 'cp site-a.txt QMA=payments.txt && mqlog-where -f qmgr QMA=payments.txt | uniq' <<'EOT'
-
EOT

for report in 'where -H' depth dlq 'dlq -s' 'txn -s' route; do
    check "mqlog-$report prints no rows if a file cannot be read" -s 2 -e 'CUST-2002: cannot open' \
        'mqlog-$report ops.tsv CUST-2002'
done
check 'nor if a later file is not understood' -s 2 -e '"Dear all,"' 'echo "Dear all," >letter && mqlog-dlq dead.mq letter'
check 'an empty file among others is pointed out' -e 'empty: the file is empty' ': >empty && mqlog-where ops.tsv empty >/dev/null'

awk '/^LOG RECORD/ { n++ } n <= 30 || /^AMQ/' payments.txt | mqlog-audit trail PAYQM1=-
mqlog-audit trail PAYQM1=payments.txt
mqlog-where PAYQM1=payments.txt >stays
check 'a trail stands for its nights' 'ls trail/*.tsv | count && mqlog-where trail | cmp - stays && mqlog-txn trail/ >/dev/null' <<'EOT'
2
EOT
check 'another folder is refused' -s 2 -e 'this is a directory' 'mkdir other && mqlog-where other'

# These need no gzip: a stand-in drops the two bytes that mark the format.
mkdir fake
printf '#!/bin/sh\ntail -c +3\nexit "${GZIP_STATUS:-0}"\n' >fake/gzip
chmod +x fake/gzip
{ printf '\037\213' && cat payments.txt; } >'fake; $(x).gz'
check 'gzip is started without a shell' 'PATH=$PWD/fake:$PATH mqlog-txn fake\;*.gz | cmp - ops.tsv'
check 'a dump whose gzip fails at the very end is cut' -s 2 -e 'gzip could not unpack' '
    GZIP_STATUS=1 PATH=$PWD/fake:$PATH mqlog-txn -f op,last,partial fake\;*.gz >out; s=$?; grep yes out; exit $s' <<'EOT'
TOTAL - yes
EOT
check 'and a report on it prints nothing' -s 2 -e 'gzip could not unpack' 'GZIP_STATUS=1 PATH=$PWD/fake:$PATH mqlog-where fake\;*.gz'
check 'a row that gzip broke off is not passed on' -s 2 -e 'gzip could not unpack' '
    { printf "\037\213%s" "$(grep CUST-2002 ops.tsv | sed "s/....\$//;q")"; } |
        GZIP_STATUS=1 PATH=$PWD/fake:$PATH mqlog-decode'
check 'a host without gzip is told so' -s 2 -e 'gzip cannot be run' 'GZIP_STATUS=127 PATH=$PWD/fake:$PATH mqlog-where fake\;*.gz'

if have gzip; then
    gzip -c payments.txt >payments.txt.gz
    check 'a gzip file is read, also from a pipe' '
        mqlog-txn payments.txt.gz | cmp - ops.tsv && gzip -c ops.tsv | mqlog-decode | cmp - ops.tsv &&
        mqlog-records payments.txt.gz | mqlog-txn | cmp - ops.tsv'
    check 'one that is cut short is a failure' -s 2 -e 'gzip could not unpack' \
        'dd if=payments.txt.gz bs=2000 count=1 2>/dev/null | mqlog-where'
    check 'the bytes of one message stay packed' 'mqlog-records -r -f body payments.txt.gz | cut -c1-6' <<'EOT'
%1F%8B
EOT
    check 'nights may be compressed, or be there in both forms' '
        set -- trail/*.tsv && gzip "$1" && printf "\037\213" >"$2.gz" && mqlog-where trail | cmp - stays'
else
    skip 'real gzip files' 'no gzip'
fi

check 'a message that was saved in hex is sent to mqlog-records' -s 2 -e 'mqlog-records -r first, or -x' \
    'mqlog-show "$FIXTURES/messages/saved-zos.hex"'
