# shellcheck shell=sh disable=SC2016,SC2034
# With no option to help it, mqlog-recovery gives no false OK and no false alarm.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/recovery/* .

# gives NAME STATUS 'VERDICT ...' TEXT COMMAND: the rows have those verdicts, and one holds TEXT.
gives() {
    text=$4
    echo "$3" | tr ' ' '\n' | check "$1" -s "$2" \
        "$5"' >rows 2>said; status=$?; cut -f 4 rows; grep -F -q -e "$text" rows || cat rows; exit $status'
}

{ grep '^S' extents-depot.txt && echo S9999999.LOG; } >whole.txt
depot() {
    mqlog-recovery -l whole.txt qmstatus-depot.txt "$@"
}

# An error log of DEPOT with these messages, a minute apart. A | breaks the line.
logged() {
    minute=10
    for message; do
        minute=$((minute + 1))
        printf '06/17/2025 11:%s:00 PM - Process(4410.7) User(mqm)\n   QMgr(DEPOT)\n' $minute
        printf '   Time(2025-06-17T21:%s:00.120Z)\n\n%s\n\nEXPLANATION:\nNone.\n-----\n' $minute "$message"
    done | tr '|' '\n'
}
damaged='AMQ7472E: Object STOCK.IN, type queue damaged.'
routine='AMQ7467I: The oldest log file required to start queue|manager DEPOT is|S0000001.LOG.'

# A job log of QA01 in which CARDS has a good backup, and then the lines given.
cards_then() {
    sed -n '1p;13p;16,24p' joblog-qa01.txt
    for line; do
        printf '%s STC20417  %s\n' "${line%% *}" "${line#* }"
    done
}
cards_then >cards.txt
cards() {
    mqlog-recovery -t 2025-06-18T00:40:00 -l logmap-qa01.txt "$@"
}

# Unread evidence

while IFS= read -r prefix; do
    gives "an error behind '$prefix'" 1 'UNKNOWN UNKNOWN' 'queue STOCK.IN' \
        'logged "$damaged" | sed "s,^,$prefix ," | depot -'
    gives "sound entries behind '$prefix'" 0 'OK OK' DEPOT \
        'logged "$routine" "AMQ9999E: Channel TO.YARD ended|abnormally." | grep -v QMgr | sed "s,^,$prefix ," | depot -'
    gives "a failure on z/OS behind '$prefix'" 1 FAILED CSQE035E \
        '{ cat cards.txt; echo "$prefix CSQE035E +QA01 Structure CARDS in failed state"; } | cards'
done <<'EOF'
Jun 17 23:30:01 depot1 runmqserver[812]:
2025-06-17 23:59:00 2025-06-17T21:30:00.000Z
2025-06-17T21:30:00.123456789Z stdout F
[pod/depot-0/qmgr]
CSQ1MSTR  |
   123 x
EOF
gives "a container's own line is no part of the error before it" 0 'OK OK' DEPOT \
    'printf "2025-06-17T21:30:00.000Z %s\n" "AMQ9209E: Connection closed." "Mirroring the log file" | depot -'
gives 'the output of grep -n' 1 'UNKNOWN UNKNOWN' AMQ7472 'logged "$damaged" >e.log; grep -n AMQ e.log /dev/null | depot -'
gives "JSON inside a collector's JSON" 1 'UNKNOWN UNKNOWN' AMQ7472 \
    'printf "%s\n" "{\"log\":\"{\\\"ibm_messageId\\\":\\\"AMQ7472E\\\",\\\"message\\\":\\\"$damaged\\\"}\"}" | depot -'
gives 'messages that have lost their line ends' 1 'UNKNOWN UNKNOWN' AMQ7472 'echo "$routine $damaged" | depot -'
for line in '"2025-06-17","AMQ7472E","Object STOCK.IN damaged"' 'id=AMQ5123S' 'we saw amq7017 again'; do
    gives "an error that is no message: $line" 3 'UNKNOWN UNKNOWN' error= 'echo "$line" | depot -'
done
gives 'an id that is no error' 0 'OK OK' DEPOT '{ logged "$routine"; echo "see AMQ7467 and AMQ7468I"; } | depot -'
sed s/DEPOT/YARD/ qmstatus-depot.txt >yard.txt
gives 'an error that does not say whose it is' 1 'UNKNOWN UNKNOWN UNKNOWN UNKNOWN UNKNOWN UNKNOWN' AMQ7472 \
    'echo "$damaged" | depot -l DEPOT=whole.txt -l YARD=whole.txt yard.txt -'
check 'a file that is refused' -s 2 -e 'it starts: Dear all' 'echo Dear all | depot -' </dev/null

# Old evidence

for file in whole.txt qmstatus-depot.txt logmap-qa01.txt; do
    cp "$file" "old-$file" && touch -t 202401020304 "old-$file"
done
gives 'new files' 0 'OK OK' DEPOT depot
gives 'an old display' 1 'STALE STALE' 'old-qmstatus-depot.txt was saved' 'mqlog-recovery -l whole.txt old-qmstatus-depot.txt'
gives 'an old display on standard input' 1 'STALE STALE' 'was saved' 'mqlog-recovery -l whole.txt <old-qmstatus-depot.txt'
gives 'an old display beside a new one' 0 'OK OK' DEPOT 'mqlog-recovery -l whole.txt old-qmstatus-depot.txt qmstatus-depot.txt'
gives 'an old list' 1 'STALE STALE' 'old-whole.txt was saved' 'mqlog-recovery -l old-whole.txt qmstatus-depot.txt'
for option in '-t end' '-m 36500d' '-t 2024-01-02T03:30:00'; do
    gives "old files with $option" 0 'OK OK' DEPOT 'mqlog-recovery $option -l old-whole.txt old-qmstatus-depot.txt'
done
gives 'an old print log map' 1 STALE old-logmap 'mqlog-recovery -t 2025-06-18T00:40:00 -l old-logmap-qa01.txt cards.txt'

listed_to() {
    awk -v last="$1" 'BEGIN { for (n = 3; n <= last; n++) printf "S%07d.LOG\n", n }' | cat whole.txt -
}
gives 'a few extents that are ready for use' 0 'OK OK' DEPOT 'listed_to 12 | mqlog-recovery -l - qmstatus-depot.txt'
gives 'extents well past CURRLOG' 1 'STALE STALE' 'past CURRLOG' 'listed_to 70 | mqlog-recovery -t end -l - qmstatus-depot.txt'
sed 's/LOGTYPE/LOGPRIM(80) &/' qmstatus-depot.txt >primaries.txt
gives 'unless there are that many primary extents' 0 'OK OK' DEPOT 'listed_to 70 | mqlog-recovery -l - primaries.txt'
gives 'an extent past a gap' 1 'STALE STALE' 'past CURRLOG' 'listed_to 9 | grep -v S0000005 | mqlog-recovery -l - primaries.txt'
printf 'Log:\n   #LogPrimaryFiles=3\n   LogPrimaryFiles=80\n   LogType=LINEAR\n' >qm.ini
gives 'qm.ini gives their number too' 0 'OK OK' DEPOT 'listed_to 70 | mqlog-recovery -l - qmstatus-depot.txt qm.ini'

# folder_to LAST WRITTEN: a log folder in which one extent was written a day after all the others.
folder_to() {
    rm -rf folder && mkdir folder
    for name in $(listed_to "$1"); do
        dd if=/dev/null of="folder/$name" bs=1024 seek=70000 2>/dev/null
    done
    touch -t 202401020304 folder/* && touch -t 202401030304 "folder/$2"
}
current=$(sed -n 's/.*CURRLOG(\([^)]*\)).*/\1/p' qmstatus-depot.txt)
gives 'a folder shows that many extents are only ready for use' 0 'OK OK' DEPOT \
    'folder_to 30 $current; mqlog-recovery -l folder qmstatus-depot.txt'
gives 'and that a display from a pipe is old' 1 'STALE STALE' 'past CURRLOG' \
    'folder_to 6 S0000005.LOG; sed "" qmstatus-depot.txt | mqlog-recovery -l folder'

# No listing

gives 'a structure without -l' 1 UNKNOWN 'give -l, or -b' 'mqlog-recovery -t end cards.txt'
gives '-b asks only about the backup' 0 OK '(-b)' 'mqlog-recovery -b -t end cards.txt'

# What cures an error

while IFS='~' read -r verdicts error later; do
    case $verdicts in 'OK OK') wanted=0 ;; *) wanted=1 ;; esac
    gives "${error%%:*}, then $later" $wanted "$verdicts" DEPOT 'logged "$error" "$later" | depot -'
done <<EOF
UNKNOWN UNKNOWN~AMQ7084E: Object STOCK.IN, type queue damaged.~$routine
UNKNOWN UNKNOWN~AMQ7084: Object STOCK.IN, type queue damaged.~AMQ8003I: Queue manager 'DEPOT' started.
UNKNOWN UNKNOWN~AMQ5001E: Object STOCK.IN, type queue is damaged.~$routine
OK OK~$damaged~AMQ7085I: Object STOCK.IN, type queue recreated.
OK OK~$damaged~AMQ5002: Object STOCK.IN, type queue re-created.
OK OK~AMQ7472E: Objekt STOCK.IN ist defekt.~AMQ7085I: Objekt STOCK.IN wurde neu erstellt.
UNKNOWN UNKNOWN~$damaged~AMQ7085I: Object STOCK.OUT, type queue recreated.
UNKNOWN UNKNOWN~$damaged~AMQ7085I: Object STOCK.IN, type channel recreated.
UNKNOWN UNKNOWN~$damaged~AMQ7085E: Object STOCK.IN, type queue could not be recreated.
UNKNOWN UNKNOWN~$damaged~AMQ5003I: Media image for object STOCK.IN, type queue recorded.
UNKNOWN UNKNOWN~AMQ7085I: Object STOCK.IN, type queue recreated.~$damaged
OK UNKNOWN~AMQ5004E: Media image of object STOCK.IN, type queue failed.~$routine
OK OK~AMQ7042E: Media image not available for object STOCK.IN of type queue.~AMQ5003I: Media image for object STOCK.IN, type queue recorded.
OK OK~AMQ5005E: The log is full.~$routine
OK OK~AMQ7463E: The log is full.~AMQ7464I: The log is no longer full.
UNKNOWN UNKNOWN~$damaged~AMQ7464I: The log is no longer full.
UNKNOWN UNKNOWN~AMQ5005E: The log is full.~AMQ7085I: Object STOCK.IN, type queue recreated.
EOF

# A healthy system exits 0

for error in 'AMQ9202E: Remote host media-01 not available.' 'AMQ9999E: Channel to host log-01 ended abnormally.' \
    "AMQ5534E: User ID 'log' authentication failed"; do
    gives "a name is no word of the message: $error" 0 'OK OK' DEPOT 'logged "$error" | depot -'
done

defined() {
    echo "$1 CSQM439I +QA01 CFSTRUCT($2) DESCR(Work (mostly)) CFLEVEL(5) RECOVER($3)"
}
gives 'a structure that is not meant to be recovered' 0 'OK RECOVER_NO' 'defined with' \
    'cards_then "$(defined 00.16.00 WORK NO)" | cards'
gives 'one that was, until its last backup' 0 RECOVER_NO 'of no use' 'cards_then "$(defined 00.16.00 CARDS NO)" | cards'
gives 'one that is again' 1 'OK NO_BACKUP' WORK \
    'cards_then "$(defined 00.16.00 WORK NO)" "$(defined 00.17.00 WORK YES)" | cards'
gives 'one that has been backed up since' 0 OK CARDS 'cards_then "$(defined 00.16.00 CARDS NO)" \
    "00.30.00 CSQE120I +QA01 Backup of structure CARDS started at RBA=0000000234000000" \
    "00.30.01 CSQE121I +QA01 Backup of structure CARDS completed at RBA=0000000234100000" | sed s/RBA=00000002340/RBA=00000002330/ | cards'
gives 'one that may have been' 1 UNKNOWN 'may be RECOVER(NO)' 'defined "" CARDS NO | cards cards.txt -'
gives 'an ALTER that may have been refused' 1 UNKNOWN 'may be RECOVER(NO)' \
    'cards_then "00.16.00 +QA01 ALTER CFSTRUCT(CARDS) RECOVER(NO)" | cards'
gives 'RECOVER(NO) hides no failure' 1 'OK FAILED' CSQE035E \
    'cards_then "$(defined 00.16.00 WORK NO)" "00.17.00 CSQE035E +QA01 Structure WORK in failed state" | cards'
defined '' WORK NO >old-definition.txt && touch -t 202401020304 old-definition.txt
gives 'an old definition' 1 'OK STALE' 'was saved' 'cards cards.txt old-definition.txt'

while IFS= read -r line; do
    gives "mistyped: $line" 0 OK CARDS 'cards_then "00.16.00 $line" | cards'
done <<'EOF'
CSQ9023E +QA01 CSQMDRTS ' DISPLAY CFSTRUCT' ABNORMAL COMPLETION
CSQ9023E +QA01 CSQ9SCND 'BACKUP CFSTRUCT' ABNORMAL COMPLETION
CSQ9015E +QA01 Parameter 'CARDS(' is unacceptable for keyword CFSTATUS(
CSQ9001E +QA01 'SMDS' is invalid
+QA01 DISPLAY CFSTATUS(CARDS TYPE(BACKUP)
EOF
gives 'but a RECOVER that fails had a cause' 1 UNKNOWN CSQ9023E \
    'cards_then "00.16.00 CSQ9023E +QA01 CSQELRBK RECOVER CFSTRUCT ABNORMAL COMPLETION" | cards'
cat qmstatus-depot.txt - >mistyped.txt <<'EOF'
     3 : DISPLAY QMSTATUS CURRLOG(
AMQ8405I: Syntax error detected at or near end of command segment below:-
DISPLAY QMSTATUS CURRLOG(
     4 : DISPLAY QLOCAL(LOG)
AMQ8147E: IBM MQ object LOG not found.
     5 : DISPLAY QLOCAL(DAMAGED.GOODS)
AMQ8147E: IBM MQ object DAMAGED.GOODS not found.
EOF
gives 'mistyped in runmqsc' 0 'OK OK' DEPOT 'mqlog-recovery -l whole.txt mistyped.txt'

# Zones

berlin=CET-1CEST,M3.5.0,M10.5.0/3
sed '/DS01/,/=REUSABLE/d; s/23:40:00.0   \.\./22:00:00.0   ../' logmap-qa01.txt >from-ten.txt
gives 'a zone with rules has summer time' 1 UNKNOWN 'check -z' 'mqlog-recovery -t end -z $berlin -l from-ten.txt cards.txt'
gives 'which its winter offset has not' 0 OK CARDS 'mqlog-recovery -t end -z +1 -l from-ten.txt cards.txt'
if [ -f /usr/share/zoneinfo/Europe/London ]; then
    gives 'a zone by name' 0 OK CARDS 'mqlog-recovery -t end -z Europe/London -l from-ten.txt cards.txt'
else
    skip 'a zone by name' 'no zone files'
fi
check 'the hour that summer time skips adds nothing to an age' \
    'echo "2025-03-30 01:50:00 CSQE121I +QA01 Backup of structure CARDS completed at RBA=000000001000" |
        mqlog-recovery -b -z $berlin -t 2025-03-30T03:10:00 -f status,age' <<'EOF'
OK 1200
EOF
TZ=EAST-9 date '+%Y-%m-%d %H:%M:%S CSQE121I +QA01 Backup of structure CARDS completed at RBA=000000001000' >east.txt
gives "-z gives the time on the job log's clock" 0 OK CARDS 'TZ=UTC0 mqlog-recovery -b -z +9 east.txt'
