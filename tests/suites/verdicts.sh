# shellcheck shell=sh disable=SC2016
# The verdict on a message: what mqlog-where makes of it, and what mqlog-extract then writes.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# A body of capital letters is that many keys.
# shellcheck disable=SC2034 # used in the commands of checks
KEYS='-k re:([A-Z])'

# verdicts ARGUMENT...: those of the puts on IN, on one line.
verdicts() {
    mqlog-where -r -q IN -f op,verdict "$@" 2>/dev/null | awk '$1 == "PUT" { print $2 }' | paste -s -d ' ' -
}

# story NAME FLAGS STEPS VERDICTS
story() {
    stream_of "$3" >story.tsv
    echo "$4" | check "$1" "verdicts $2 story.tsv"
}

GOT='put - IN 1 1 body=A; get - IN 1'
TRIED='put - IN 1 1 body=A; start 1; get 1 IN 1'
MOVED='start 1; get 1 UP 1; put 1 IN 1 1 body=A; commit 1'
DLH=header=dlh:2053:IN:QM1
set -f
while IFS='|' read -r name keys steps want; do
    story "$name" "${keys:+\$KEYS}" "$steps" "$want"
done <<EOT
what is not gone||put - IN 1 1; put - IN 2 2; start 1; get 1 IN 2; put 1 IN 3 3; start 2; put 2 IN 4 4; rollback 2|waiting locked,pending uncommitted uncommitted
a purged message may be replayed||put - IN 1 1; purge IN|ok
a put that began before the get and committed after it|k|put - IN 1 1 body=A; start 1; put 1 OUT 1 2 body=A; get - IN 1; commit 1|forwarded
a reply that quotes the key is only an answer|k|$GOT; put - OUT 1 2 corr=1 body=A+|answered
so is one that takes the request's MsgId||$GOT; put - OUT 1 1 corr=1|answered
a reply may be on the request's own queue||$GOT; put - IN 2 2 corr=1|answered waiting
a reply does not hide what else its unit put|k|put - IN 1 1 body=A; start 1; get 1 IN 1; put 1 R 1 2 corr=1; put 1 OUT 1 3; commit 1|answered,unit
a CorrelId that two requests have is no answer||put - IN 1 1 corr=9; put - IN 2 2 corr=9; get - IN 1; get - IN 2; put - R 1 3 corr=9|ok ok
a reply to a shared MsgId may be to either||$GOT; put - IN 1 1 body=B; get - IN 1; put - R 1 3 corr=1|namesake namesake
unless its unit of work got just one||put - IN 2 1 body=B; start 1; get 1 IN 2; put 1 R 1 3 corr=1; commit 1; $GOT|answered ok
a batch of gets has moved on only the payload that was put||put - IN 1 1 body=A; put - IN 2 2; start 1; get 1 IN 1; get 1 IN 2; put 1 OUT 1 3 body=A; commit 1|forwarded unit
and not one payload twice||put - IN 1 1 body=A; put - IN 2 2 body=A; start 1; get 1 IN 1; get 1 IN 2; put 1 OUT 1 3 body=A; commit 1|unit unit
a get whose put is before the dump makes a batch too||put - IN 1 1; start 1; get 1 IN 7; get 1 IN 1; put 1 OUT 1 3; commit 1|unit
a message has moved on when all its keys have|k|put - IN 1 1 body=AB; put - IN 2 2 body=CD; get - IN 1; get - IN 2; put - OUT 1 3 body=AC; put - OUT 2 4 body=B|forwarded split
a copy put outside syncpoint does not count either||put - IN 1 1; put - COPY 1 1; get - IN 1; start 1; get 1 COPY 1; put 1 OLD 1 1; commit 1|ok
the original's own way on still counts||start 1; put 1 IN 1 1; put 1 COPY 1 1; commit 1; get - COPY 1; start 2; get 2 IN 1; put 2 OUT 1 1; commit 2|forwarded
a twin that was waiting at the same time||put - IN 1 1; wait 5; put - IN 2 1; get - IN 1|duplicate waiting,duplicate
an earlier stay that led only back to the queue|k|put - IN 1 1 body=A; start 1; get 1 IN 1; put 1 BO 1 1 body=A; commit 1; start 2; get 2 BO 1; put 2 IN 1 1 body=A; commit 2; get - IN 1|forwarded ok
an earlier stay that was forwarded|k|$GOT; put - OUT 1 2 body=A; wait 5; $GOT|forwarded duplicate
however soon it was put again|k|$GOT; put - OUT 1 2 body=A; $GOT|forwarded duplicate
but each stay may have its copy|k|$GOT; wait 5; put - IN 1 1 body=A; put - COPY 1 1 body=A; get - IN 1|forwarded ok
a resend with the request's own CorrelId and payload||put - IN 1 1 corr=9 body=A; get - IN 1; put - IN 1 2 corr=9 body=A; get - IN 1|duplicate duplicate
an earlier stay whose unit of work put something||put - IN 1 1 body=A; start 1; get 1 IN 1; put 1 OUT 1 2; commit 1; wait 5; $GOT|forwarded duplicate
a message that is also waiting as a dead letter||put - DLQ 1 1 body=A $DLH; wait 5; $GOT|duplicate
a resend that waits on a queue that the message came by|k|put - UP 1 7 body=A; $MOVED; put - UP 1 8 body=A; get - IN 1|duplicate
but not one that was dropped there|k|put - UP 1 7 body=A; $MOVED; put - UP 1 8 body=A; get - UP 1; get - IN 1|ok
a resend that is addressed to its queue elsewhere|k|put - IN 1 1 body=A; wait 5; put - XQ 1 8 body=A header=xqh:IN:TWO:7; get - IN 1|duplicate
a note of the sender's, before the get, is no resend|k|put - IN 1 1 body=A; wait 5; put - AUDIT 1 2 body=A+; get - IN 1|ok
a message that was browsed and answered before its get||put - IN 1 1; put - R 1 2 corr=1; get - IN 1|answered
an answer from before its put||put - R 1 2 corr=1; $GOT|namesake
unless that answers the stay that it came from||put - UP 1 1 body=A; get - UP 1; put - R 1 2 corr=1; $GOT|ok
or a copy||start 1; put 1 IN 1 1; put 1 COPY 1 1; commit 1; get - COPY 1; put - R 1 2 corr=1; get - IN 1|ok
a put that outlasted a get that rolled back|k|$TRIED; put - OUT 1 2 body=A; rollback 1; get - IN 1|retried
but not one that rolled back with it|k|$TRIED; put 1 OUT 1 2 body=A; rollback 1; get - IN 1|ok
nor a copy from before that get|k|put - IN 1 1 body=A; put - COPY 1 1 body=A; start 1; get 1 IN 1; rollback 1; get - IN 1|ok
EOT
set +f
check 'a dead letter is in doubt if a put outlasted a try at it' '
    dump_of "$TRIED; put - OUT 1 2 body=A; rollback 1; start 2; get 2 IN 1; put 2 DLQ 1 1 body=A $DLH; commit 2" |
        mqlog-dlq -x $KEYS -f verdict' <<'EOT'
retried
EOT

dump_of "$GOT; wait 600; put - Q 1 9" | pipeline -m ONE >one.tsv
for at in 08:00 08:59:58 09:05; do
    dump_of "at $at; put - OUT 1 2 body=A" | pipeline -m TWO >"two-$at.tsv"
done
check 'another log is compared by time, with room for its clock' 'for two in two-*.tsv; do verdicts $KEYS one.tsv "$two"; done' <<'EOT'
ok
namesake
forwarded
EOT
dump_of 'start 1; put 1 IN 1 1 body=A; put 1 TWO 1 8 body=A header=xqh:COPY:TWO:1; commit 1; get - IN 1; get - TWO 1' |
    pipeline -m ONE >copied.tsv
check 'a copy that a channel took explains one arrival, and no second' '
    for next in "get - COPY 1" "put - OUT 1 1 body=A"; do
        dump_of "wait 5; put - COPY 1 1 body=A; $next" | pipeline -m TWO | verdicts $KEYS copied.tsv -
    done' <<'EOT'
ok
namesake
EOT
stream_of "put - DLQ 1 1 body=A $DLH" | mqlog-extract -A unjudged -u saved-letter >/dev/null 2>&1
check 'a log shows whether a dead letter in a file was delivered since' '
    for steps in "$GOT; put - DLQ 1 1 body=A $DLH" "put - DLQ 1 1 body=A $DLH; $GOT"; do
        stream_of "$steps" | mqlog-where -r -q DLQ -f op,verdict - saved-letter/DLQ.mq | grep MSG
    done' <<'EOT'
MSG ok
MSG forwarded
EOT
DEAD="put - DLQ 1 1 body=A $DLH"
while IFS='|' read -r name steps want; do
    echo "$want" | check "a dead letter in a file has the past that a log shows: $name" '
        dump_of "$steps" | mqlog-dlq -x $KEYS -f verdict - saved-letter/DLQ.mq'
done <<EOT
only unloaded|$GOT; $DEAD; get - DLQ 1|ok
copied|start 1; put 1 IN 1 1 body=A; put 1 COPY 1 1 body=A; commit 1; get - IN 1; $DEAD; start 2; get 2 COPY 1; put 2 OLD 1 1 body=A; commit 2|ok
forwarded first|$GOT; put - OUT 1 2 body=A; $DEAD; get - DLQ 1|duplicate
answered first|$GOT; put - R 1 2 corr=1; $DEAD; get - DLQ 1|duplicate
worked on since|$DEAD; start 1; get 1 DLQ 1; put 1 OUT 1 2; commit 1|duplicate
EOT
check 'nor is it written while a get holds it' -e 'has not committed' '
    dump_of "$DEAD; start 1; get 1 DLQ 1" | mqlog-dlq -x -f op,verdict - saved-letter/DLQ.mq | grep MSG' <<'EOT'
MSG locked
EOT
check '-e says that a key moved on, or was sent twice' '
    stream_of "$GOT; put - OUT 1 2 body=A; put - IN 1 3 body=B; get - IN 1; put - IN 1 4 body=B" | mqlog-where -e $KEYS |
        tr -s " \n" "  " | grep -c "its key was put again, in message $(id_of 2) on OUT.*but it was sent more than once"' <<'EOT'
1
EOT
check '-D key looks across queue managers, and -D body does not' -s 1 -e 'nothing found' '
    dump_of "put - IN 1 2 body=BA; put - IN 2 3 body=C" | pipeline -m TWO >two.tsv &&
    mqlog-where -D key $KEYS -q IN -f qmgr,key one.tsv two.tsv && sed s/=ONE/=TWO/ one.tsv | mqlog-where -D body one.tsv -' <<'EOT'
ONE A
TWO B,A
EOT

# held ARGUMENT...: writes standard input for replay, and prints each message's reason on one line.
held() {
    rm -rf out
    mqlog-extract -u out "$@" >/dev/null 2>said
    sed 1d out/manifest.tsv | cut -f 11 | paste -s -d ' ' -
}

stream_of "$GOT; put - R 1 2 corr=1; get - R 1; put - IN 2 3 body=B; put - IN 3 4 body=C; get - IN 3" >ops.tsv
check 'a message that a link selected is not written' '
    mqlog-where -r -g A ops.tsv | held && mqlog-where -r -i "$(id_of 1)" ops.tsv | held && mqlog-where -r -i "$(id_of 2)" ops.tsv | held' <<'EOT'
answered linked
answered linked
answered -
EOT
check '-A accepts the named reasons in either program, and no others' -e '3 selected = 2 kept + 0 excluded + 0 moved on + 1 in doubt' '
    mqlog-where -r -q IN ops.tsv | held -A answered && mqlog-where -r -q IN -A Waiting ops.tsv | held &&
    mqlog-where -r -T -q IN -A answered ops.tsv | held' <<'EOT'
- waiting -
answered - -
- -
EOT
check 'one accepted reason uncovers the next' 'sed "/PUT/s/ccsid=/assumed=gap,layout verdict=waiting,novel &/" ops.tsv | grep "	B$" >row &&
    held <row && held -A layout <row && held -A layout,uncommitted,waiting <row' <<'EOT'
layout
uncommitted
unjudged
EOT
for word in answerd damaged ''; do
    check "-A refuses \"$word\"" -s 2 -e 'choose from compaction,' 'mqlog-extract -A "$word" -u never ops.tsv'
done
check 'a verdict stands when its rows are judged again' 'mqlog-where -r -q IN ops.tsv | verdicts' <<'EOT'
answered waiting ok
EOT
check 'a filtered stream gets no verdict that permits' 'grep -v "	R	" ops.tsv | verdicts | tr " " "\n" | grep -c unseen' <<'EOT'
3
EOT

stream_of 'put - IN 1 1 body=AB; get - IN 1; put - IN 1 2 body=CD; get - IN 1; put - IN 1 3 body=E; get - IN 1' >batches.tsv
printf '%s\n' A B C >list
check '-K selects on any key, and -X excludes on all' -e '3 selected = 1 kept + 1 excluded + 0 moved on + 1 in doubt' '
    verdicts $KEYS -K list batches.tsv && mqlog-where $KEYS -X list -U -f key,doubt batches.tsv' <<'EOT'
ok partial
C,D partial
EOT
check 'what -X leaves in doubt is in the manifest, and is accepted only by name' -e '1 in doubt (partial)' '
    mqlog-where -r $KEYS -X list batches.tsv >rows && held <rows && held -a <rows && held -a -A partial <rows' <<'EOT'
partial -
partial -
- -
EOT
printf '%s\n' Y Z >others
check 'entries that match nothing are named, and refused' -s 2 -e 'others: not found: Y' -e 'not found: Z' -e 'add -N 2' \
    'mqlog-where -r $KEYS -X list -X others batches.tsv'
for number in 1 3; do
    check "-N $number is not their count" -s 2 -e "-N says $number, but -X has 2" 'mqlog-where $KEYS -X list -X others -N $number batches.tsv'
done
check '-N 2 is' -e '1 kept' 'mqlog-where $KEYS -X list -X others -N 2 -f key batches.tsv' <<'EOT'
E
EOT
check 'the folder that a refusal left empty can be written, but only once' -s 2 -e 'wrote 1 message' -e 'exists' '
    for count in "" "-N 2" "-N 2"; do
        mqlog-where -r $KEYS -X list -X others $count batches.tsv | mqlog-extract -u retry >/dev/null
    done'
stream_of 'put - IN 1 1 body=12.5; put - IN 2 2 body=012.50; put - IN 3 3 body=125; put - IN 4 4 body=7; put - IN 5 5 body=07; get - IN 1' >numbers.tsv
check "an entry that may be a spreadsheet's version of an unlisted key puts both in doubt" -e '1 kept + 2 excluded' '
    printf "%s\n" 12.5 7 07 >list && mqlog-where -k "re:(.*)" -X list -U -f key,doubt numbers.tsv &&
    verdicts -k "re:(.*)" -K list numbers.tsv' <<'EOT'
12.5 lookalike
012.50 lookalike
lookalike waiting waiting
EOT
printf '"Booked\nby day"\nId;"Value\n""date""";"Payment\nreference";Note\n1;2025-07-15;E;5" disk\n' >titles
for way in crlf bom utf16le no-final-newline; do
    check "titles may have line breaks inside their quotes: $way" '
        saved_as $way <titles >saved && mqlog-where $KEYS -K "saved:Payment reference" -f key batches.tsv' <<'EOT'
E
EOT
done

for flags in '-T -G 08:59,09:05' '-T -P 09:00,09:11' '-T -W 09:11,' '-k at:0,1 -X a -G ,09:11'; do
    check "$flags is refused where the log does not cover it" -s 2 -e 'from 2025-06-02T09:00:00.000Z to 2025-06-02T09:10:00.000Z' \
        'echo A >a && mqlog-where $flags one.tsv'
done
check "one queue manager's log does not cover for another's" -s 2 -e 'the log of TWO' \
    'mqlog-where -T -q IN -G 09:00,09:05 one.tsv two.tsv'

# script-dump cannot set a descriptor's group fields, so the steps give them as an application.
in_groups() {
    sed 's/appl=member:\([0-9]*\):\([0-9]*\):\([0-9]*\)/seqnumber=\1 offset=\2 msgflags=\3/'
}
stream_of 'put - IN 1 1 group=7 body=A+ appl=member:1:0:2; put - IN 2 2 group=7 body=xx appl=member:1:2:6; get - IN 1; get - IN 2' |
    in_groups >segments.tsv
check 'segments are written together or not at all' -e '0 kept + 0 excluded + 0 moved on + 1 in doubt' '
    mqlog-where -r segments.tsv | held && mqlog-where -r -g A segments.tsv | held &&
    mqlog-where -r segments.tsv | sed "/xx$/s/ccsid=/assumed=gap &/" | held &&
    mqlog-where -r -g A segments.tsv | held -A incomplete && mqlog-where -TU -g A -f doubt segments.tsv' <<'EOT'
- -
incomplete
incomplete uncommitted
-
incomplete
EOT
check 'a segment whose fellow is not in the log' 'stream_of "put - IN 1 1 group=7 appl=member:1:0:2; get - IN 1" | in_groups | verdicts' <<'EOT'
incomplete
EOT
for group in 7 0; do
    awk -v group=$group 'BEGIN { for (n = 1; n <= 100; n++)
        print "put - IN 1 1 corr=5 body=" n (group ? " group=7 appl=member:" n ":0:" (n < 100 ? 8 : 24) : "") "; get - IN 1" }' >steps
    check "a hundred messages with one MsgId and CorrelId are all written, in group $group" '
        script-dump steps | pipeline - | in_groups | mqlog-where -r | held | tr " " "\n" | grep -c -x -e -' <<'EOT'
100
EOT
done

check 'a put without a verdict is held back, and the way to one is named' 'held <ops.tsv && grep -c "mqlog-where -r" said' <<'EOT'
unjudged unjudged unjudged unjudged
1
EOT
check 'the manual gives every reason' '
    tr -d "\n" <"$ROOT/lib/verdict/holds.c" | tr "[" "\n" | sed -n "s/^HOLD_[A-Z_]*\] = *{\"\([a-z][a-z]*\)\".*/.It Li \1/p" >reasons &&
    test -s reasons && sed -n "/^.Sh REASONS/,/^.Sh EXIT/p" "$ROOT/man/mqlog-extract.1" | grep "^.It Li" | diff reasons -'
