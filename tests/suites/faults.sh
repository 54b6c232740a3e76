# shellcheck shell=sh disable=SC2016
# Failures of the machine: each ends in a message and status 2, and leaves no half-written file.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/dumps/payments.txt "$FIXTURES"/messages/* "$FIXTURES"/r*/* .
dump_of 'start 1; put 1 D 1 1 size=200 pieces=500 props=usr.a:b header=rfh2:<usr><c>d</c></usr> header=zdlh:2053:PAY.IN:M' \
    'table 1; commit 1; start 1; get 1 D 1; rollback 1; put - Q 1 2 corr=1; purge Q' >dump.txt
make-queuefile >queue
mqlog-records dump.txt >raw.tsv
mqlog-decode raw.tsv >decoded.tsv
mqlog-txn decoded.tsv >ops.tsv
mqlog-records route-reports.mq | mqlog-decode >route.tsv
echo 'a key for the tests only' >mask.key

# Fails the first call of a kind, then the second, and so on, until the command gets through.
fail_each() {
    rm -rf out whole && mkdir out
    # shellcheck disable=SC2086
    mqlog-$2 >want 2>/dev/null
    expected=$?
    mv out whole
    n=0
    while n=$((n + 1)) && rm -rf out; do
        # shellcheck disable=SC2086
        FAIL=$1:$n READ_SIZE=2000 faulty-mqlog-$2 >got 2>message
        status=$?
        grep -e Sanitizer -e 'runtime error' message
        for file in out/* out/.m*; do
            [ ! -e "$file" ] || cmp "$file" "whole/${file#out/}"
        done
        [ $status -eq 2 ] || break
        grep -q -e 'out of memory' -e 'cannot read' -e 'cannot write' message || echo "$1 $n: no clear message"
    done
    [ $n -gt 1 ] && [ "$status" -eq "$expected" ] && cmp got want
}

while read -r command; do
    for kind in alloc read write; do
        check "$command: every $kind can fail" 'fail_each $kind "$command"' </dev/null
    done
done <<'EOT'
records dump.txt dead.mq browse.txt queue
decode raw.tsv
txn decoded.tsv
txn -s decoded.tsv
extract -o out ops.tsv
extract -u out ops.tsv
extract -c -t ops.tsv
where -e -g 1,2 ops.tsv
where -r ops.tsv
depth -p ops.tsv
dlq -x -r payments.rul ops.tsv
dlq -s ops.tsv
show ops.tsv route.tsv
show -j ops.tsv
mask -q -k mask.key ops.tsv
route -s route.tsv route-leeds-york.txt
recovery -l extents-depot.txt qmstatus-depot.txt
recovery -t end -l logmap-qa01.txt joblog-qa01.txt
EOT

if [ -c /dev/full ]; then
    check 'a full disk' -s 2 -e 'cannot write standard output' 'mqlog-decode raw.tsv >/dev/full'
else
    skip 'a full disk' 'no /dev/full'
fi
stream_of 'put - Q 1 1 size=300000' >large.tsv
check 'a file that cannot be written whole does not appear' -s 2 -e 'cannot write limited/t' \
    'ulimit -f 100; mqlog-extract -o limited large.tsv >/dev/null; status=$?; ls -A limited; exit $status'

gendump -w held -n 8000 | mqlog-records | mqlog-decode >held.tsv
check 'a TMPDIR that is missing' -s 2 -e 'set TMPDIR' 'TMPDIR=absent mqlog-txn held.tsv >/dev/null'
check 'a TMPDIR that is full' -s 2 -e 'cannot write a temporary file' -e 'set TMPDIR' \
    'ulimit -f 100; mqlog-txn held.tsv >/dev/null; status=$?; ls -A "$TMPDIR"; exit $status'

gendump -w small -n 2500 | mqlog-where -r >many.tsv
for signal in INT TERM; do
    for mode in o u; do
        check "SIG$signal during extract -$mode leaves only whole files" \
            'rm -rf out && UNWATCHED=1 interrupt $signal mqlog-extract -$mode out many.tsv && ls -A out | sed "/^t[0-9]*_[0-9a-f]*.msgdata$/d"'
    done
done
