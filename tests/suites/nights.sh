# shellcheck shell=sh disable=SC2016
# Replays of random nights against their truth, with whatever flags a tired user might give. SEEDS
# sets how many nights are tried.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# script-dump cannot set a descriptor's group fields, so the script gives them as an application.
stream_for() {
    script-dump "qm$1.script" | pipeline -m "QM$1" |
        sed 's/appl=member:\([0-9]*\):\([0-9]*\):\([0-9]*\)/seqnumber=\1 offset=\2 msgflags=\3/' >"qm$1.tsv"
}

# Prints the flags whose bits are set in $1. None of them leaves out a payment that was dropped.
flags_for() {
    bits=$1
    for flag in -T '-F CONSUMED' '-G 02:10,02:40' '-P 02:10,' '-K all.keys' '-g ref' '-z +00:00'; do
        [ $((bits % 2)) -eq 0 ] || printf '%s ' "$flag"
        bits=$((bits / 2))
    done
    case $((bits % 3)) in 1) echo -1 ;; 2) echo -t ;; esac
}

# Prints each way in which a replay with those flags differs from the truth.
wrong_in_replay() {
    set -- -q PAY.IN -k json:ref -X done.csv:Reference "$@" qm1.tsv qm2.tsv
    rm -rf replay
    mqlog-where -r "$@" 2>said | mqlog-extract -m QM1 -u replay >/dev/null 2>&1
    mqlog-where -U -f qmgr,key "$@" >doubts 2>/dev/null
    mqlog-records replay/PAY.IN.mq | mqlog-where -k json:ref -f key >written
    sed -n 's/^mqlog-where: \([0-9]* selected = .*\)/\1/p' said | tr ' ' '\t' >sum
    mqlog-where -q PAY.IN -f fate qm2.tsv >elsewhere 2>/dev/null
    awk -F '\t' -v flags="$*" '
        BEGIN { needs_get = flags ~ /-G/; needs_commit = flags ~ /-F/ }
        FILENAME == "written" { written[$1]++; written_count++ }
        FILENAME == "doubts" && $1 == "QM1" { doubted[$2] = 1 }
        FILENAME == "sum" { selected = $1; kept = $4 }
        FILENAME == "elsewhere" { expected += !needs_get && !needs_commit }
        FILENAME == "truth" {
            expected += $3 == "yes" || (!needs_commit && ($3 == "held" || !needs_get))
            may_write[$2] += $4 != "paid"
            if ($4 == "dropped" && !($2 in written)) print $2 " was plainly dropped, and is held back"
            if ($4 == "lost" && !($2 in written) && !($2 in doubted)) print $2 " is lost in silence"
        }
        END {
            for (keys in written)
                if (written[keys] > 1 || !may_write[keys]) print keys " is paid twice"
            if (selected != expected) print "the account has " selected " of " expected
            if (kept != written_count) print kept " are kept, but " written_count " written"
        }' written doubts sum elsewhere truth
}

seed=0
while [ $((seed += 1)) -le "${SEEDS:-4}" ]; do
    awk -v seed=$seed -v payments=60 -f "$ROOT/tests/nights.awk"
    stream_for 1
    stream_for 2
    cut -f2 truth | tr , '\n' >all.keys
    for bits in 0 $((seed * 131 % 384)) $((seed * 7919 % 384)) $((seed * 104729 % 383)); do
        flags=$(flags_for "$bits")
        check "seed $seed: no payment is made twice, held back or lost, with flags \"$flags\"" 'wrong_in_replay $flags'
    done
done
