# shellcheck shell=sh disable=SC2016
# mqlog-mask: nothing of the business is left, and the story is the same. SEEDS sets how many
# random dumps are tried.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/dumps/payments.txt "$FIXTURES"/messages/dead.mq .
pipeline payments.txt >ops.tsv
echo 'a key for the tests only' >key
echo 'another key for the tests' >other-key

# The marker is KVZW. Prints the lines that hold it in ASCII, EBCDIC or UTF-16, as it is, escaped,
# in hex or in base64, in either case.
find_marker() {
    grep -i -E -e 'K(%00)?V(%00)?Z(%00)?W' -e '4B(00)?56(00)?5A(00)?57' -e 'D2%?E5%?E9%?E6' \
        -e 'S1ZaV' -e 'tWWl' -e 'LVlpX' "$@"
    [ $? -le 1 ]
}

ID=4B565A574B565A574B565A574B565A574B565A574B565A57

# marked_unload FORMAT CCSID HEX
marked_unload() {
    printf '* DMPMQMSG\n* Qmgr = QM.KVZW\n* Queue = Q.KVZW\nA CCS %s\nA FMT %s\n' "$2" "$1"
    printf 'A %s KVZW\n' RTQ RTM USR PAN PTD PTT
    printf "A %s $ID\n" MSI COI GRP ACC AIX
    printf 'A AOX 4B565A57\nX %s\n' "$3"
}

{
    for header in dlh:2053:Q.KVZW:KVZW xqh:KVZW:KVZW:1263950423 'rfh2:<KVZW><KVZW>KVZW</KVZW></KVZW>' \
        'rfh2wide:<usr><a>KVZW</a></usr>' 'rfh2:<jms><Dst>queue://KVZW/KVZW?a=KVZW</Dst></jms>' \
        'rfh2:<jms><Dst>topic://KVZW</Dst></jms>' 'rfh2:<KVZW' rfh:KVZW mde:1263950423 cih:KVZW iih:KVZW wih:KVZW rmh:KVZW; do
        for payload in body 'ccsid=819 text' 'ccsid=500 text' 'ccsid=1200 text'; do
            for style in '' z; do
                echo "put xa1263950423 Q.KVZW $((n = ${n:-0} + 1)) 1263950423 corr=1263950423 group=1263950423 appl=KVZW" \
                    "user=KVZW replyq=KVZW props=KVZW.KVZW:KVZW $payload=KVZW format=KVZW header=$style$header header=$header"
            done
        done
    done
    echo 'put - Q 1 1 body=KVZW format=MQHKVZW; put - Q 2 2 body=KVZW size=900 appl=KVZW pieces=500 drop=1'
    echo 'put - Q 3 3 size=900 appl=KVZW pieces=500 drop=2; table xa1263950423; other KVZW; line KVZW'
} | script-dump | sed 's/^logactive\(.*: \).*/logactive\1KVZW/' | mqlog-records -m KVZW 2>/dev/null |
    mqlog-decode 2>/dev/null | mqlog-txn >marked.tsv 2>/dev/null
{
    marked_unload KVZW 1208 4B565A57
    marked_unload MQSTR 500 D2E5E9E6
    printf '* DMPMQMSG\nA FMT MQEVENT\n' && echo 'pcf 7 44; string 2015 KVZW; bytes 7001 4B565A57' | make-pcf
} | mqlog-records 2>/dev/null | mqlog-decode >>marked.tsv 2>/dev/null

check 'the marker is in every message that is to be masked' '
    rows_where "\$4 == \"PUT\" || \$4 == \"MSG\"" <marked.tsv >messages.tsv
    test "$(count <messages.tsv)" -gt 100 && find_marker messages.tsv | cmp - messages.tsv'
check 'and none is left, in any encoding' -s 3 -e 'error=' '
    mqlog-mask -k key marked.tsv >masked.tsv; status=$?
    find_marker masked.tsv && test "$(count <masked.tsv)" -eq "$(count <marked.tsv)" && exit $status'
check 'nor in what mqlog-show makes of it' -e 'error=' '{ mqlog-show masked.tsv; mqlog-show -j masked.tsv; } | find_marker'
check 'with -Q, it is left only in the names of queues and queue managers' -e 'error=' '
    mqlog-mask -Q -k key marked.tsv | cut -f1-4,6- | tr " \t" "\n\n" | find_marker | sed "s/\(\.2\)*=.*//" | LC_ALL=C sort -u' <<'EOT'
dlh.destq
dlh.destqm
prop.jms.Dst
qmgr
replyq
replyqm
xqh.destq
xqh.destqm
EOT

# Puts a marker in the place of each column and each value in turn, then before it, then after it.
# The keys are all that the manual names, and all that the streams have.
plant_everywhere() {
    { tr -cs 'a-z0-9.' '\n' <"$ROOT/man/mqlog.5" | sort -u | sed 's/$/=1/' && cut -f16 ops.tsv marked.tsv | tr ' ' '\n'; } |
        awk -F '\t' -v OFS='\t' -v marker="$1" -v row="$(grep DLH ops.tsv | sed 1q)" '
            function plant(column, before, value) {
                $0 = row; $column = before marker; print
                $column = before marker value; print
                $column = before value marker; print
                $column = before value "," marker; print
            }
            { key = value = $0; sub(/=.*/, "", key); sub(/^[^=]*=/, "", value) }
            key != "raw" && !seen[key]++ { plant(16, key "=", value); plant(16, key ".2=", value); $16 = key marker "=" value; print }
            END { for (i = 2; i <= 18; i++) if (i != 4 && i != 7) { $0 = row; plant(i, "", $i) } }'
}

for marker in KVZW "$ID" %D2%E5%E9%E6; do
    check "$marker, planted in each column and key of a stream, is not left" -e 'is left empty' '
        plant_everywhere $marker >planted.tsv && test "$(find_marker planted.tsv | count)" -gt 1000 &&
        mqlog-mask -k key planted.tsv >masked.tsv
        find_marker masked.tsv && test "$(count <masked.tsv)" -eq "$(count <planted.tsv)"'
done
check 'what is no name is hidden even with -Q' '
    stream_of "put - Q 1 1 header=dlh:2053:pay%20KVZW:M" | mqlog-mask -Q -k key | find_marker'

# Every report, cut into words where it has sentences or lists.
story() {
    {
        mqlog-where "$1"
        mqlog-where -e "$1" | sed 's/[",()]/ /g' | tr -s ' ' '\n' | sed 's/[.:]$//'
        mqlog-txn -s "$1" | tr , ' ' | tr ' ' '\t'
        mqlog-txn -f pos,op,queue,txn,outcome,msgid,correlid,xid,put,why "$1"
        mqlog-depth "$1" | sort
        mqlog-depth -s "$1" | sort
        mqlog-dlq -a -s "$1"
        mqlog-dlq -s -q BACKOUT "$1"
    } 2>said
    sed "s/$1/FILE/" said
}

# same_story A B: the two differ only by names, each of which always has the same stand-in.
same_story() {
    awk -F '\t' '
        FNR == NR { line[FNR] = $0; lines++; next }
        {
            if (split(line[FNR], was, "\t") != NF) print FNR ": " $0
            for (i = 1; i <= NF; i++) {
                a = was[i] ""; b = $i ""
                is_pseudonym = b ~ /^(X[A-Z2-7]+|MQI:.*|XA:.*|qid:.*)$/ || (b ~ /^[0-9a-fA-F]+$/ && length(b) >= 32)
                if (a == b)
                    continue
                if (!is_pseudonym || (a in to && to[a] != b) || (b in from && from[b] != a))
                    print FNR ": " a " became " b
                to[a] = b; from[b] = a; changed++
            }
        }
        END { if (FNR != lines || !changed) print FNR " lines for " lines ", " changed + 0 " changes" }' "$1" "$2" | sed 5q
}

# Pseudonyms sort in another order, so without -Q the reports by queue are compared without names.
by_queue() {
    { mqlog-depth "$1" | cut -f1-3,5- && mqlog-depth -s "$1" | cut -f2- && mqlog-dlq -a -s "$1" | cut -f3-6; } 2>/dev/null | sort
}

tells_the_same() {
    mqlog-mask -Q -k key "$1" >plain.tsv 2>/dev/null
    mqlog-mask -k key "$1" >hidden.tsv 2>/dev/null
    story "$1" >was && story plain.tsv >is && same_story was is
    mqlog-where "$1" >was 2>/dev/null
    mqlog-where hidden.tsv >is 2>/dev/null
    same_story was is
    by_queue "$1" >was && by_queue hidden.tsv | diff was -

    # Outcomes, joins and compaction can also be worked out after masking.
    mqlog-mask -k key decoded.tsv 2>/dev/null | mqlog-txn -f pos,queue,txn,outcome,msgid,xid,put,why >is 2>/dev/null
    mqlog-decode -f pos,queue,txn,outcome,msgid,xid,put,why hidden.tsv 2>/dev/null | diff - is
}

make_streams() {
    mqlog-records | mqlog-decode | tee decoded.tsv | mqlog-txn >whole.tsv
} 2>/dev/null

make_streams <payments.txt
check 'the sample tells the same story' 'tells_the_same whole.tsv'
seed=0
while [ $((seed += 1)) -le "${SEEDS:-3}" ]; do
    awk -v seed=$seed -v steps=250 -f "$ROOT/tests/traffic.awk" | script-dump >dump.txt
    make_streams <dump.txt
    check "seed $seed: random traffic tells the same story" 'tells_the_same whole.tsv'
    for how in start-late lose-some rename-type; do
        awk -v how=$how -v seed=$seed -f "$ROOT/tests/spoil.awk" dump.txt | make_streams
        check "seed $seed: and so after $how" 'tells_the_same whole.tsv'
    done
    gendump -w eventful -s $seed -n 150 | make_streams
    check "seed $seed: an eventful log tells the same story" 'tells_the_same whole.tsv'
done

SAME='puttime=09:00:00 arrival=09:00:00'
dump_of "put - Q 1 1 $SAME body=aaa; put - Q 2 1 $SAME body=bbb; put - Q 3 1 $SAME body=aaa" \
    'start xa1; put xa1 Q 4 2 corr=1; prepare xa1; table xa1 7' \
    'put - BACKOUT 1 3 header=rfh2:<jms><Dst>queue://QM/PAY.IN?persistence=2</Dst></jms>' | make_streams
check 'so do twins, a copy, XA, a checkpoint and a backout queue' 'tells_the_same whole.tsv'
check 'a twin with another body is no copy' 'mqlog-mask decoded.tsv | mqlog-txn -f op,outcome | grep ^PUT | sed 3q' <<'EOT'
PUT COMMITTED
PUT COMMITTED
PUT COMPACTION
EOT
check 'the digest is keyed, and the same from a stream without bodies' '
    mqlog-records payments.txt | mqlog-decode -n | mqlog-txn >bare.tsv
    mqlog-mask -k key -f digest bare.tsv >a && mqlog-mask -k key -f digest ops.tsv | cmp - a &&
    { mqlog-decode -f digest bare.tsv; mqlog-mask -k other-key -f digest ops.tsv; } | grep -v -x -e - >b &&
    test -s b && ! grep -x -F -f b a'
check 'the hash in a Qid is hidden, named or not' '
    stream_of "put - Q 1 1; style names=no; put - R 1 2" >qids.tsv && mqlog-mask qids.tsv >masked.tsv &&
    sed -n "s/.*qid[=:]\([0-9]*\)\..*/\1/p" qids.tsv >hashes && count <hashes && ! grep -w -f hashes masked.tsv' <<'EOT'
2
EOT

# The values were worked out with Python's hmac module.
check 'a key gives these pseudonyms on every platform' '
    stream_of "put - Q 1 1 user=alice appl=alice" | grep PUT | mqlog-mask -k key -f msgid,correlid,user,appl,masked' <<'EOT'
4961309b10449a19938e2f529d2f6a0b133bc3c222dc98d8 - XDMLBIF63UDK XDMLBIF63UDK 62ff0e45
EOT
check 'without -k, each run has its own' 'mqlog-mask ops.tsv >a && mqlog-mask ops.tsv >b && ! cmp -s a b'
mqlog-mask -k key ops.tsv >masked.tsv
for way in crlf bom utf16le indented no-final-newline; do
    check "a key saved as $way is the same key" 'saved_as $way <key >saved && mqlog-mask -k saved ops.tsv | cmp - masked.tsv'
done
check 'and so is one with no-break spaces' '
    printf "a\302\240key for the tests only\n" >saved && mqlog-mask -k saved ops.tsv | cmp - masked.tsv'
check 'a short key is refused' -s 2 -e 'make one with' 'echo secret >short && mqlog-mask -k short ops.tsv'
check 'so is a missing one' -s 2 -e absent 'mqlog-mask -k absent ops.tsv'
check 'raw rows are decoded, and then masked' 'mqlog-records dead.mq | mqlog-mask -f raw,body | sort -u' <<'EOT'
- -
EOT
check 'lengths stay' 'stream_of "put - Q 1 1 size=77 props=usr.a:b" | grep PUT | mqlog-mask -f length,propslength,text,body' <<'EOT'
77 60 - -
EOT

# Prints the files of messages that mqlog-extract writes from its input.
replayed() {
    rm -rf out
    mqlog-extract -m PAYQM1 "$@" -u out >/dev/null
    find . -path './out/*.mq'
}

stream_of 'put - Q 1 1 body=; put - D 1 2 body= header=dlh:2053:Q:PAYQM1; put - BACKOUT 1 3 body= props=jms.Dst:queue:///Q' >empty.tsv
mqlog-records dead.mq | mqlog-decode >dead.tsv
for stream in ops.tsv empty.tsv dead.tsv; do
    for filter in cat 'mqlog-dlq -a -x -q BACKOUT' 'mqlog-where -r'; do
        check "$stream is replayed after $filter, but never once it is masked" -e masked '
            test -n "$($filter <$stream 2>/dev/null | replayed -a 2>/dev/null)" &&
            mqlog-mask -Q $stream | $filter | replayed -a && mqlog-mask -Q $stream | $filter | replayed'
    done
done

check 'repeats among the messages of a file are still found' '
    printf "* DMPMQMSG\n* Queue = Q\nA MSI 01\nX 41\n\nA MSI 02\nX 42\n\nA MSI 03\nX 41\n\n" |
        mqlog-records | mqlog-decode | mqlog-mask | mqlog-txn | mqlog-where -D body | count' <<'EOT'
2
EOT
for word in layout version; do
    check "with assumed=$word, what was read as a reply queue is hidden even with -Q" '
        stream_of "put - Q 1 1 replyq=KVZW" | sed "s/replyq=/assumed=$word &/" >moved.tsv &&
        grep -q KVZW moved.tsv && mqlog-mask -Q -k key moved.tsv | find_marker'
done
check 'of -q and -Q the later counts' '
    stream_of "put - PAY 1 1" | grep PUT >one.tsv
    for flags in "-q -Q" "-Q -q" ""; do mqlog-mask $flags -f queue one.tsv | cut -c1; done' <<'EOT'
P
X
X
EOT

# 1263950423 is the marker, read as a number.
stream_of 'put - Q 1 1 header=dlh:1263950423:Q:M header=mde:1' | grep PUT |
    sed 's/priority=[0-9]*/priority=1263950423/; s/mde.seqnumber=[0-9]*/mde.seqnumber=1263950423/' >numbers.tsv
numbers_with() {
    sed "s/priority=/$1 &/" numbers.tsv | mqlog-mask -f priority,dlh.reason,mde.seqnumber 2>/dev/null
}
check 'a number stays only where it is sure to be that field' '
    for word in last=yes assumed=order assumed=layout assumed=version error=cut doubt=squeezed; do
        numbers_with $word
    done' <<'EOT'
1263950423 1263950423 1263950423
1263950423 1263950423 1263950423
masked masked masked
masked masked masked
masked masked masked
1263950423 masked masked
EOT
check 'a reason that has a name stays even then' '
    stream_of "put - Q 1 1 header=dlh:2053:Q:M" | grep PUT | sed "s/priority=/assumed=layout &/" | mqlog-mask -f dlh.reason' <<'EOT'
MQRC_Q_FULL
EOT
{
    printf '* DMPMQMSG\nA FMT MQHOWN\nX 4F574E20010000001C000000575A564B575A564B4D51494D53202020\n'
    awk 'BEGIN { printf "X 494948200100000054000000"; while (n++ < 72) printf 20; print "\n" }'
} >own.mq
check 'an unknown header gives no number, nor passes one to the next' '
    for program in decode mask; do mqlog-$program -f headers,other.ccsid,iih.encoding own.mq | sed 1q; done' <<'EOT'
OTHER,IIH 1263950423 1263950423
OTHER,IIH masked masked
EOT

# A key that a program acts on must be listed in lib/mask/list.c, or be named here as left out.
check 'only these keys of the programs are left out' '
    sed -n "/define ATTR_KEYS/,/clang-format on/p" "$ROOT/lib/stream/attrs.h" | tr " " "\n" |
        sed -n "s/^\"\(.*\)\")$/\1/p" | grep -v -x raw | LC_ALL=C sort >keys
    grep PUT ops.tsv | sed 1q | awk -F "\t" -v OFS="\t" -v words="$(sed s/\$/=1/ keys | tr "\n" " ")" "{ \$16 = words; print }" |
        mqlog-mask 2>/dev/null | cut -f16 | tr " " "\n" | sed "s/=.*//" | LC_ALL=C sort | LC_ALL=C comm -23 keys -' <<'EOT'
accepted
file
prop.mqps.Top
props
unchosen
verdict
EOT
check 'a move to the next extent is no gap' '
    stream_of "put - Q 1 1" | grep PUT | sed "s/priority=/skipped=4096 &/" | mqlog-mask -f skipped' <<'EOT'
4096
EOT
check 'letters that were picked out keep their destinations, or why they have none' '
    dump_of "put - PAY 1 1; get - PAY 1; put - BACKOUT 1 1; put - BACKOUT 2 2" | mqlog-dlq -q BACKOUT >letters.tsv
    mqlog-mask -Q -f forq,noroute letters.tsv | sed 2q; mqlog-mask letters.tsv | grep -c -e =PAY -e forq=X' <<'EOT'
PAY -
- unsaid
1
EOT
check 'a notice that would go into the output quotes nothing' '
    dump_of "other KVZW" >odd.txt; mqlog-mask odd.txt 2>&1 >/dev/null | grep -c "type .KVZW"
    mqlog-mask odd.txt >both 2>&1; find_marker both; grep -c withheld both | sed "s/^[1-9]$/some/"' <<'EOT'
1
some
EOT
check "a message on MQ's own dead-letter queue is still a dead letter" '
    dump_of "put - SYSTEM.DEAD.LETTER.QUEUE 1 1; put - SYSTEM.KVZW 1 2" | mqlog-mask | tee system.tsv | mqlog-dlq -s -f count
    find_marker system.tsv' <<'EOT'
1
EOT
