# shellcheck shell=sh disable=SC2016
# Properties that must hold for any seed, on dumps whose right answers the generator knows.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

for name in $(units); do
    check "unit: $name" 'units "$name"'
done

operations() {
    show '$4 == "PUT" || $4 == "GET"' pos,op,queue,txn,outcome,msgid,length
}

# Without bodies and descriptors' versions, which an unload file changes or keeps apart.
descriptors() {
    mqlog-decode -f queue,msgid,correlid,groupid,puttime,format,length,encoding,ccsid,priority,persistence,user,appl,replyqm,body | sort
}

for seed in 1 2 3 4; do
    case $seed in
    2) style=-o ;;
    3) style=-r ;;
    *) style='' ;;
    esac
    gendump -w eventful -s $seed -n 400 $style -a answers -b bodies >dump.txt
    short_ids <answers >want
    pipeline dump.txt >ops.tsv

    check "seed $seed: the operations are those generated" 'operations <ops.tsv | cmp - want'
    check "seed $seed: the extracted bytes are those generated" -e 'compaction cop' 'mqlog-extract -c ops.tsv | cmp - bodies'
    check "seed $seed: the portable loops give the same bytes" 'export MQLOG_PORTABLE=1; pipeline dump.txt | cmp - ops.tsv'
    check "seed $seed: so does reading line by line" 'saved_as indented <dump.txt | saved_as squeezed | pipeline | cmp - ops.tsv'
    check "seed $seed: so do small reads" \
        'export READ_SIZE=$((seed * 997)); faulty-mqlog-records dump.txt | faulty-mqlog-decode | faulty-mqlog-txn | cmp - ops.tsv'
    check "seed $seed: a second run changes nothing" 'mqlog-decode ops.tsv | mqlog-txn | cmp - ops.tsv'
    check "seed $seed: unload files round-trip" -e wrote '
        rm -rf u && mqlog-extract -a -u u ops.tsv >/dev/null && mqlog-records u/*.mq | descriptors >back &&
        rows_where "\$4 == \"PUT\"" <ops.tsv | descriptors | cmp - back'
    check "seed $seed: the ledger and the depths agree" '
        mqlog-where -F ON_QUEUE,PUT_PENDING ops.tsv 2>/dev/null | count >there &&
        mqlog-depth -s -f final ops.tsv 2>/dev/null | awk "{ sum += \$1 } END { print sum }" | cmp - there'

    # The first chunk ends inside a record, and the second starts inside an earlier one.
    check "seed $seed: overlapping chunks merge into the same operations" '
        half=$(($(count <dump.txt) / 2)) &&
        { sed "$((half + 300))q" dump.txt | mqlog-records >1.tsv & sed "1,${half}d" dump.txt | mqlog-records >2.tsv & wait; } 2>/dev/null &&
        sort -m -n -u 2.tsv 1.tsv | mqlog-decode | mqlog-txn | operations | cmp - want'
done

for workload in main small ebcdic held untimed deep onetxn manytxn queues; do
    check "the $workload workload gives its answers" \
        'gendump -w $workload -n 500 -a answers | pipeline | operations >got && short_ids <answers | cmp - got'
done
check 'messages of 4 MB pass through intact, by way of TMPDIR' \
    'gendump -w large -n 5 -b bodies | pipeline | mqlog-extract -c | cksum >got && cksum <bodies | cmp - got && ls -A "$TMPDIR"'

for seeds in "$FIXTURES"/fuzz/*; do
    check "the ${seeds##*/} fuzz target survives its kept inputs" 'test "$("replay-${seeds##*/}" "$seeds"/*)" -gt 0'
done
