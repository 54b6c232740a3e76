# shellcheck shell=sh disable=SC2016,SC2034
# A cause is told once, with its effect and its remedy, and a warning that is held back is never lost.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

STEPS='put - Q 1 1; start 1; put 1 Q 2 2; put - D 1 3 header=dlh:2053:PAY.IN:QM1; commit 1
    put - Q 3 4; get - Q 1; put - D 2 5 header=dlh:2053:PAY.IN:QM1'

dump_of "$STEPS" >sound.txt
grep -v AMQ7702 sound.txt >cut.txt
awk '/^LOG RECORD/ { n++ } n != 6' sound.txt >hole.txt
awk '/^LOG RECORD/ { n++ } n != 7 || !/^MapIndex/' sound.txt >damage.txt
sed 's/Get Message/Remove Message/' sound.txt >type.txt
dump_of "style closing=error; $STEPS" >error.txt
dump_of 'style data=no; put - Q 1 1; get - Q 1' >nodata.txt
for name in cut hole damage type error nodata; do
    mqlog-txn $name.txt >$name.tsv 2>/dev/null
done
mqlog-txn sound.txt | grep -v GET >filtered.tsv
mqlog-txn sound.txt | sed '$d' >nototal.tsv

# times_told FILE CAUSE REMEDY: for each report, how many lines match CAUSE, and how many REMEDY.
times_told() {
    for report in where 'where -g x -k json:ref' 'where -e' depth dlq 'txn -s' overview 'audit trail'; do
        rm -rf trail
        # shellcheck disable=SC2086
        mqlog-$report "$1" 2>told >/dev/null
        printf '%s/%s ' "$(grep -E -c -e "$2" told)" "$(grep -E -c -e "$3" told)"
    done | sed 's/ $//'
    echo
}

# A 0 is a report whose answer the cause does not touch, or mqlog-overview, which has it in its output.
# mqlog-audit refuses a damaged dump in a second line, after the one that names the damage.
while IFS=';' read -r file cause remedy want; do
    check "each report tells once of $file" 'times_told "$file" "$cause" "$remedy"' <<EOT
$want
EOT
done <<'EOT'
cut.txt;AMQ7702|ends early;dump the log again|all the output of;1/1 1/1 1/1 1/1 1/1 1/1 1/1 1/1
cut.tsv;AMQ7702|ends early;dump the log again|all the output of;1/1 1/1 1/1 1/1 1/1 1/1 0/0 1/1
nototal.tsv;TOTAL row|ends early;dump the log again|all the output of;1/1 1/1 1/1 1/1 1/1 1/1 0/0 1/1
hole.txt;gap of|log is missing|PrevLSN;dump that part again|dump again;1/1 1/1 1/1 1/1 1/1 1/1 1/1 1/1
hole.tsv;gap of|log is missing|PrevLSN;dump that part again|dump again;1/1 0/0 1/1 1/1 1/1 0/0 0/0 1/1
damage.txt;error=|damaged;fresh copy;1/1 1/1 1/1 1/1 1/1 1/1 1/1 2/1
damage.tsv;error=|damaged;fresh copy;1/1 1/1 1/1 1/1 1/1 1/1 1/1 1/0
type.txt;unknown (record )?type;RecordType;1/1 1/1 1/1 1/1 1/1 1/1 1/1 1/1
type.tsv;unknown (record )?type;RecordType;1/1 0/0 1/1 1/1 0/0 0/0 0/0 1/1
nodata.txt;message data|no data|no bodies;without -d;1/1 1/1 1/1 1/1 1/1 1/1 1/1 1/1
nodata.tsv;message data|no data|no bodies;without -d;1/1 1/1 1/1 0/0 1/1 0/0 0/0 0/0
filtered.tsv;not the whole log|TOTAL row;the dump itself|all the output of;1/1 1/1 1/1 1/1 1/1 1/1 0/0 1/1
error.txt;AMQ7722;extents run out;1/1 1/1 1/1 1/1 1/1 1/1 1/0 1/1
error.tsv;AMQ7722;extents run out;1/1 1/1 1/1 1/1 1/1 1/1 0/0 1/1
EOT

check 'the one line has the place, the symptom, the effect and the remedy' 'mqlog-where cut.txt 2>&1 >/dev/null' <<'EOT'
mqlog-where: cut.txt: the dump has no closing message (AMQ7702), so it may be cut short; as a result, the fate of 4 messages is UNKNOWN: dump the log again, and check that the disk had room and dmpmqlog ran to its end
EOT
check 'a saved stream has no symptom, so the line has the cause' 'mqlog-depth hole.tsv 2>&1 >/dev/null | cut -d: -f2' <<'EOT'
 the depth of 2 queues is not known for part of the time, because part of the log is missing
EOT
check 'each file that is cut is named, and the remedy is given once' '
    cp cut.txt other.txt && mqlog-where A=cut.txt B=other.txt 2>told >/dev/null; cut -d: -f2 told; grep -c "dump the log again" told' <<'EOT'
 cut.txt
 other.txt
1
EOT
check 'the warning comes before the answer' 'mqlog-where -f fate cut.txt 2>&1 | sed 1q | cut -d: -f2' <<'EOT'
 cut.txt
EOT
check 'the sum of a replay stays the last line' 'mqlog-where -r -T damage.tsv 2>&1 >/dev/null | sed -n "\$s/.* selected = .*/sum/p"' <<'EOT'
sum
EOT

# A dump that is large enough for the second process, and for more than a pipe holds.
gendump -w eventful -m 3 | awk '/^MapIndex/ && !done++ { next } 1' >large.txt
EARLY='MapIndex is missing'

check 'a warning from the second process is told once' 'mqlog-where large.txt 2>&1 >/dev/null | grep -c "fresh copy"' <<'EOT'
1
EOT
check 'a held warning outlasts a fault' -s 2 -e "$EARLY" -e 'longer than the limit' '
    { cat large.txt && awk "BEGIN { for (i = 0; i < 17 * 1024; i++) printf \"%1024s\", \"x\" }"; } >long.txt
    mqlog-where long.txt'
check 'and a reader that stops early' -e "$EARLY" 'mqlog-where -f queue,msgid,put_time large.txt | true'
check 'also where SIGPIPE is ignored' -e "$EARLY" 'trap "" PIPE; mqlog-txn large.txt | true'

# When cat has ended, the program has read the damage: it is further back than a pipe holds.
for signal in HUP TERM; do
    check "and SIG$signal" -e "$EARLY" '
        rm -f input && mkfifo input
        UNWATCHED=1 mqlog-where input &
        { cat large.txt && kill -s $signal $! && ! wait $! 2>/dev/null; } >input'
done

# The writer does not end until the warning has been read, so a program that kept it would hang.
check 'a warning is printed while the input pauses' '
    mkfifo seen && { sed /AMQ7702/d large.txt && cat seen && grep AMQ7702 large.txt; } | mqlog-where 2>&1 >/dev/null |
        { read -r line && : >seen && cat >/dev/null && echo "$line" | grep -c "$EARLY"; }' <<'EOT'
1
EOT
check 'and while the program waits for a named pipe' '
    mkfifo later && mqlog-where damage.txt later 2>&1 >/dev/null |
        { read -r line && : >later && cat >/dev/null && echo "$line" | grep -c "$EARLY"; }' <<'EOT'
1
EOT

check 'a gap that mqlog-audit -g accepts is told once' '
    rm -rf trail && mqlog-audit -g trail hole.txt 2>&1 | cut -d: -f6' <<'EOT'
 part of the log is missing before this record, and as -g was given, the trail keeps this gap for good; as a result, the fate of 2 messages is UNKNOWN
EOT
