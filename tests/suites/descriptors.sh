# shellcheck shell=sh disable=SC2016
# Unload files that lack their descriptors: written with -d N, or pasted in part.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES/messages/dead.mq" .
sed -e 's/^A RPT.*/N/' -e '/^A /d' dead.mq >bodies.mq
grep '^X' dead.mq >pasted.txt

decoded() {
    mqlog-records "$@" | mqlog-decode
}

cat >want <<'EOT'
MQDEAD 213 MQRC_BACKOUT_THRESHOLD_REACHED PAY.IN descriptor
MQDEAD 198 MQRC_Q_FULL PAY.SETTLE descriptor
MQDEAD 181 MQRC_UNKNOWN_OBJECT_NAME PAY.OLD descriptor
- 9 - - descriptor
EOT
export FIELDS=format,length,dlh.reason,dlh.destq,doubt
check 'without descriptors, a header gives the Format, and every message is in doubt' \
    'mqlog-records bodies.mq | mqlog-decode -f $FIELDS' <want
check 'X lines alone are read in the same way' -e 'no N or A line' \
    '{ cat pasted.txt && echo; } | mqlog-records | mqlog-decode -f $FIELDS' <want
for way in $WAYS_OF_SAVING; do
    check "X lines alone, saved as $way" \
        'saved_as $way <pasted.txt | mqlog-records 2>/dev/null | mqlog-decode -f $FIELDS | sed s/,*un[a-z]*,*//' <want
done
check 'a letter that fills its last line does not swallow the next' -e 'no N or A line' \
    '{ sed 8q pasted.txt && sed 9q pasted.txt; } | mqlog-records | mqlog-decode -f length' <<'EOT'
200
213
EOT
check 'a paste may start with text data' -e 'no N or A line' \
    'printf "S \"an order\"\nX 0A\n\n" | mqlog-records | mqlog-decode -f body,doubt' <<'EOT'
an order%0A descriptor
EOT
for first in FMT USR AOX; do
    check "a paste that starts at $first is in doubt, and the next message is not" -e 'start of its descriptor' \
        'sed -n "/^A $first/,\$p" dead.mq | mqlog-records | mqlog-decode -f dlh.destq,doubt | sed 2q' <<'EOT'
PAY.IN descriptor
PAY.SETTLE -
EOT
done
check 'the dead letters are found' 'decoded bodies.mq | mqlog-dlq -d "PAY.*" -f dlh.destq,doubt' <<'EOT'
PAY.IN descriptor
PAY.SETTLE descriptor
PAY.OLD descriptor
EOT
check 'defaults are not shown as the message'"'"'s own' \
    'decoded bodies.mq | mqlog-show | grep -e ^MQMD -e Priority -e Persistence | sort -u' <<'EOT'
MQMD: the input lacks some or all of it, so defaults are left out
EOT
check 'nor are the Encoding and CCSID, where no header gives them' \
    'decoded bodies.mq | sed 1,3d | mqlog-show | grep -c -e ^MQMD -e Encoding -e CodedCharSetId' <<'EOT'
1
EOT
check 'nothing is replayed with a descriptor that was made up' -s 1 -e descriptor \
    'decoded bodies.mq | mqlog-extract -u replay >/dev/null'
