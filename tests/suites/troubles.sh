# shellcheck shell=sh disable=SC2016
# mqlog-overview against the faults that tests/troubles.awk plants in busy nights: it finds just
# those, and each command shows its queue. SEEDS sets how many nights are tried.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

FAULTS='indoubt lost dead purged expired poison stop slow death longuow duplicate'

# try SEED FAULTS STYLE: prints whatever is wrong.
try() {
    sh "$ROOT/tests/trouble-night.sh" "$@" || return
    mqlog-overview -k json:ref -f kind,queue,count,command QMA=QMA.txt QMB=QMB.txt >found
    status=$?
    [ -s want ] && wanted=1 || wanted=0
    [ "$status" -eq "$wanted" ] || echo "status $status"
    sort want >sorted
    awk '{ print $1, $2, ($1 == "stall" ? "-" : $3) }' found | sort | diff sorted -
    while read -r kind queue _ command; do
        if ! sh -c "$command" >shown 2>errors || ! grep -F -q "$queue" shown; then
            echo "no evidence of $kind: $command" && cat errors
        fi
    done <found
}

some_faults() {
    echo "$FAULTS" | awk -v seed="$1" '{ for (i = 1; i <= NF; i++) if ((seed * 37 + i * i) % 7 < 3) printf "%s ", $i }'
}

seed=1
while [ "$seed" -le "${SEEDS:-2}" ]; do
    for style in time=creation time=arrival; do
        check "night $seed with $style is healthy" 'try $seed "" $style' </dev/null
        check "night $seed with $style has every fault" 'try $seed "$FAULTS" $style' </dev/null
    done
    check "night $seed has just some faults" 'try $((seed + 1000)) "$(some_faults $seed)" time=creation' </dev/null
    seed=$((seed + 1))
done
