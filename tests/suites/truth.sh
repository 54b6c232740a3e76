# shellcheck shell=sh disable=SC2016
# The programs against the truth of random traffic: all of it on a sound dump, and nothing but it
# on a spoiled one. SEEDS sets how many dumps are tried.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# answers STREAM: writes the got.* files that match those of tests/traffic.awk.
answers() {
    mqlog-where -f msgid,queue,fate,backouts "$1" | cut -c41- >got.fates
    mqlog-depth -s -f queue,final "$1" | sort >got.depths
    rm -rf replay
    mqlog-dlq -x "$1" | mqlog-extract -u replay -f msgid,file | awk '$2 != "-" { print substr($1, 41) }' >got.live
} 2>/dev/null

# Prints each definite answer that is wrong. A queue may be known only by its Qid.
wrong_answers() {
    awk -F '\t' -v spoiled="$1" '
        FILENAME == "want.fates" { fate[$1] = $3 }
        FILENAME == "want.depths" { depth[$1] = $2 }
        FILENAME == "want.live" { live[$1] = 1 }
        FILENAME == "got.fates" && $1 in fate {
            print spoiled, ($3 == "UNKNOWN" ? "unknown" : "definite") >>"counts"
            if ($3 != "UNKNOWN" && $3 != fate[$1])
                print spoiled ": message " $1 " is " fate[$1] ", not " $3
        }
        FILENAME == "got.depths" && $1 in depth && $2 != "-" && $2 != depth[$1] && spoiled != "start-late" {
            print spoiled ": " $1 " has depth " depth[$1] ", not " $2
        }
        FILENAME == "got.live" && !($1 in live) { print spoiled ": message " $1 " was written for replay" }
    ' want.fates want.depths want.live got.fates got.depths got.live
}

spoil() {
    awk -v how="$1" -v seed="$seed" -f "$ROOT/tests/spoil.awk" dump.txt | pipeline - >spoiled.tsv 2>/dev/null
    answers spoiled.tsv
    wrong_answers "$1"
}

# Prints all that is written for replay from a stream.
replayed() {
    rm -rf replay
    mqlog-extract -A unjudged -u replay "$1" >/dev/null
    cat replay/*.mq
} 2>/dev/null

# cut_stage NAME: the stages that follow get only the first rows of that one.
cut_stage() {
    rows=$((1 + seed * 7919 % ($(count <"$1") - 1)))
    case $1 in
    records.tsv) sed "${rows}q" "$1" | mqlog-decode | mqlog-txn ;;
    decoded.tsv) sed "${rows}q" "$1" | mqlog-txn ;;
    *) sed "${rows}q" "$1" ;;
    esac >spoiled.tsv 2>/dev/null
    answers spoiled.tsv
    wrong_answers "cut-${1%.tsv}"
}

seed=0
while [ $((seed += 1)) -le "${SEEDS:-8}" ]; do
    awk -v seed=$seed -v steps=250 -f "$ROOT/tests/traffic.awk" | script-dump >dump.txt
    mqlog-records dump.txt | tee records.tsv | mqlog-decode | tee decoded.tsv | mqlog-txn >ops.tsv

    check "seed $seed: fates, depths, live letters and transactions are all true" '
        answers ops.tsv; mqlog-txn -s -f outcome,puts,gets ops.tsv >got.units &&
        for kind in fates depths live units; do diff want.$kind got.$kind; done'
    check "seed $seed: a dump that starts in mid-traffic has no UNKNOWN" 'spoil start-late && ! grep UNKNOWN got.fates'
    check "seed $seed: a spoiled dump gives no wrong answer" '
        for how in lose-one lose-some lose-a-run filter reorder rename-type rename-label move-slots cut; do spoil $how; done'
    check "seed $seed: nor do moved offsets, and no message is replayed with another descriptor" '
        spoil move-offsets; replayed ops.tsv >sound.mq; test -s sound.mq && ! replayed spoiled.tsv | grep -vxFf sound.mq'
    check "seed $seed: nor does a stage that is cut short" 'for stage in records decoded ops; do cut_stage $stage.tsv; done'
done

# Adds the dump to a new trail in three nights, each of which starts where the audit asks.
audit_nights() {
    rm -rf trail
    for last in 60 150 9999; do
        awk -v start="<$(mqlog-audit -n trail)>" -v last=$last '
            /^LOG RECORD/ { n++; is_in = is_in || start == "<>" || index($0, start) }
            n == 0 || (is_in && n <= last) || /^AMQ77(02|16|22)/' dump.txt | mqlog-audit trail
        status=$?
        [ $status = 0 ] || [ $status = 3 ] || echo "the night up to record $last has status $status"
    done
    cut -f1,4 trail/*.stays | cut -c41- | sort >got.trail && cut -f1,3 want.fates | sort | diff - got.trail
    mqlog-where -f msgid,fate trail | cut -c41- | sort | diff - got.trail
} 2>/dev/null

seed=0
while [ $((seed += 1)) -le "${SEEDS:-1}" ]; do
    for variants in advance closing notices overhead images all; do
        awk -v seed=$seed -v steps=250 -v variants=$variants -f "$ROOT/tests/traffic.awk" | script-dump >dump.txt
        check "seed $seed: a healthy log with $variants is sound, and gets every answer, also in a trail" '
            answers dump.txt; for kind in fates depths live; do diff want.$kind got.$kind; done
            wrong_answers healthy; mqlog-check dump.txt 2>/dev/null | tail -n 1 | grep -v "Verdict: sound"; audit_nights'
    done
    check "seed $seed: with records lost or slots misread on top of all that, no answer is wrong" '
        for how in lose-one lose-some lose-a-run cut move-slots; do spoil $how; done'
done

check 'one lost record leaves nine fates in ten definite' '
    test "$(grep -c "lose-one definite" counts)" -gt $((9 * $(grep -c "lose-one unknown" counts)))'
[ -z "${SEEDS:-}" ] || sort counts | uniq -c
