# shellcheck shell=sh disable=SC2016
# mqlog-recovery: CF structure backups, print log maps, and linear log extents.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/recovery/* .

verdicts() {
    mqlog-recovery -b -f object,status,age,bytes "$@"
}

at_end() {
    verdicts -t end "$@"
}

# Judges at the end of the input, and prints the columns named first.
show() {
    columns=$1
    shift
    mqlog-recovery -b -t end -f "$columns" "$@"
}

# A job log of QA01 in which CARDS has a good backup, and then the lines given.
cards_then() {
    sed -n '1p;13p;16,24p' joblog-qa01.txt
    for line; do
        printf '%s STC20417  %s\n' "${line%% *}" "${line#* }"
    done
}
cards_then >cards.txt

cat >three-rows <<'EOF'
CARDS OK 1490 50331648
AUDIT NO_BACKUP - -
BILLING STALE 10496 805306368
EOF

# Job logs

check 'a row for each application structure' -s 1 'mqlog-recovery -b -H -t end joblog-qa01.txt' <<'EOF'
qmgr kind object status last_backup age from bytes missing note
QA01 cfstruct CARDS OK 2025-06-17T23:50:10 1490 0000000231000000 50331648 - logs of QA01; judged on the backup alone (-b)
QA01 cfstruct AUDIT NO_BACKUP - - - - - no completed backup seen; the last attempt at a backup failed (CSQE106E, reason 00C50D00); logs of QA01
QA01 cfstruct BILLING STALE 2025-06-17T21:20:04 10496 0000000204000000 805306368 - older than 3600 seconds; a backup is due (CSQE040I); logs of QA01; judged on the backup alone (-b)
EOF

for way in $WAYS_OF_SAVING squeezed; do
    for file in joblog-qa01 syslog-recovering cfstatus-console logmap-qa01 qmstatus-depot \
        amqerr-depot extents-depot; do
        saved_as "$way" <"$file.txt" >"saved-$file.txt"
    done
    for files in 'joblog-qa01 logmap-qa01' 'syslog-recovering logmap-qa01' \
        'cfstatus-console logmap-qa01' 'qmstatus-depot extents-depot' 'amqerr-depot extents-depot'; do
        mqlog-recovery -t end "${files% *}.txt" -l "${files#* }.txt" >clean
        check "$files saved as $way" -s 1 \
            "mqlog-recovery -t end saved-${files% *}.txt -l saved-${files#* }.txt" <clean
    done
done

for control in ' ' 0 1 - +; do
    check "carriage control '$control'" -s 1 "sed 's/^/$control/' joblog-qa01.txt | at_end" <three-rows
done
check 'one blank before the tag' -s 1 \
    'sed "s/  \([0-9][0-9][0-9]\)\$/ \1/" joblog-qa01.txt | at_end' <three-rows
nbsp=$(printf '\302\240')
check 'no-break spaces, as mail has them' -s 1 "sed 's/ /$nbsp/g' joblog-qa01.txt | at_end" <three-rows
check 'capitals' -s 1 'tr a-z A-Z <joblog-qa01.txt | at_end' <three-rows
check 'midnight without a banner' -s 1 'sed /WEDNESDAY/d joblog-qa01.txt | at_end' <three-rows
sed '1s/OK 1490/UNKNOWN -/' three-rows >least-ages
check 'lines before the first banner are at least a day older than it' -s 1 \
    'sed /TUESDAY/d joblog-qa01.txt | verdicts -t 2025-06-18T00:15:00' <least-ages
check 'without a date, an age can show STALE but not OK' -s 1 'sed /DAY,/d joblog-qa01.txt | at_end' <least-ages
check 'the same log twice' -s 1 'at_end joblog-qa01.txt joblog-qa01.txt' <three-rows

check 'without a date, a given time gives no age' -s 1 \
    'sed /DAY,/d cards.txt | verdicts -t 2025-06-18T00:15:00' <<'EOF'
CARDS UNKNOWN - 50331648
EOF

check 'a paste without prefixes has bytes but no age' -s 1 \
    'sed /DAY,/d cards.txt | cut -c 20- | sed "s/  [0-9]*\$//" | at_end' <<'EOF'
CARDS UNKNOWN - 50331648
EOF

check 'a line that is late over midnight stays in its day' 'at_end <<EOF
23.59.58 STC20417 ---- TUESDAY,   17 JUN 2025 ----
00.00.01 STC20417  CSQJ002I +QA01 END OF ACTIVE LOG DATA SET DSNAME=A.B, STARTRBA=000000000000 ENDRBA=000000000FFF
23.59.59 STC20417  CSQE121I +QA01 Backup of structure CARDS completed at RBA=000000000900
EOF' <<'EOF'
CARDS OK 2 -
EOF

check 'the end of a new active log is not what was written' 'cards_then \
    "00.16.00 CSQJ001I +QA01 CURRENT COPY 1 ACTIVE LOG DATA SET IS DSNAME=A.B, STARTRBA=0000000240000000 ENDRBA=000000024FFFFFFF" |
    at_end' <<'EOF'
CARDS OK 1550 251658240
EOF

check 'a backup counts once it completes' 'cards_then \
    "00.16.00 CSQE120I +QA01 Backup of structure CARDS started at RBA=0000000235000000" |
    show age,from,note' <<'EOF'
1550 0000000231000000 a backup has started and not completed; logs of QA01; judged on the backup alone (-b)
EOF

check 'a completion does not take the start of an earlier backup' 'cards_then \
    "00.16.00 CSQE121I +QA01 Backup of structure CARDS completed at RBA=0000000235000000" |
    show age,from' <<'EOF'
0 -
EOF

check 'a warning since the backup makes it stale' -s 1 \
    'cards_then "00.16.00 CSQE041E +QA02 Structure CARDS backup is more than a day old" | at_end' <<'EOF'
CARDS STALE 1550 50331648
EOF

check 'two groups do not share a backup' -s 1 \
    'sed s/QGRA/QGRB/ joblog-qa02.txt | show qmgr,object,status joblog-qa01.txt -' <<'EOF'
QA01 CARDS OK
QA01 AUDIT NO_BACKUP
QA01 BILLING STALE
QA02 CARDS NO_BACKUP
EOF

# Now, and -m

check 'an age of just -m is good' 'at_end -m 1490 cards.txt' <<'EOF'
CARDS OK 1490 50331648
EOF
check '-m takes units' -s 1 'at_end -m 24m cards.txt' <<'EOF'
CARDS STALE 1490 50331648
EOF
check 'a feed that has stopped goes stale' -s 1 \
    'sed "s/2025/2005/" cards.txt | mqlog-recovery -f status' <<'EOF'
STALE
EOF
check 'a log that is ahead of this clock is not good' -s 1 \
    'sed "s/2025/2999/" cards.txt | mqlog-recovery -f status,age' <<'EOF'
UNKNOWN -
EOF
check '-t leaves later messages out' -s 1 -e 'later messages are left out' \
    'verdicts -t "2025-06-17 22:00" joblog-qa01.txt' <<'EOF'
CARDS NO_BACKUP - -
AUDIT NO_BACKUP - -
BILLING OK 2396 3145728
EOF

# Failure and recovery

check 'progress, from SYSLOG' -s 1 'show status,age,note syslog-recovering.txt' <<'EOF'
RECOVERING 2574 recovering on QA01; 25 percent done, about 360 seconds left; no RBA seen since the backup; logs of QA01; judged on the backup alone (-b)
EOF
check 'a failed structure' -s 1 'sed 6q syslog-recovering.txt | show status' <<'EOF'
FAILED
EOF
check 'progress without a name is of the failed structure' -s 1 \
    'sed /CSQE104I/d syslog-recovering.txt | show object,status' <<'EOF'
CARDS RECOVERING
EOF
check 'progress of no known structure has its own row' -s 1 \
    'sed 1,7d syslog-recovering.txt | show object,status,note' <<'EOF'
- RECOVERING no message names the structure; 25 percent done, about 360 seconds left
EOF

echo 'ZA1  2025169  02:50:00.00  STC20417   CSQE131I +QA01 Recovery of structure CARDS completed' >done.txt
check 'files are ordered by their times' 'show status done.txt syslog-recovering.txt' <<'EOF'
OK
EOF
check 'a recovery that fails' -s 1 \
    'sed "s/131I/158E/; s/completed/failed, reason=00C5005B/" done.txt | show status syslog-recovering.txt -' <<'EOF'
FAILED
EOF
check 'good news of unknown order does not end a failure' -s 1 \
    'echo "CSQE131I +QA01 Recovery of structure CARDS completed" | show status syslog-recovering.txt -' <<'EOF'
RECOVERING
EOF
check 'a failure in the hour that comes twice' -s 1 'cards_then \
    "01.50.00 CSQE121I +QA01 Backup of structure CARDS completed at RBA=0000000235000000" \
    "01.10.00 CSQE035E +QA01 Structure CARDS in failed state, recovery needed" | show status' <<'EOF'
FAILED
EOF
check 'an RBA that MQ cannot find' -s 1 'cards_then \
    "00.16.00 CSQJ113E +QA01 RBA 0000000232000000 NOT IN ANY ACTIVE OR ARCHIVE LOG DATA SET" |
    show status,missing' <<'EOF'
MISSING 0000000232000000
EOF

# DISPLAY CFSTATUS

check 'the console form' 'show qmgr,status,age,from,note cfstatus-console.txt' <<'EOF'
QA01 OK 1790 0000000231000000 no RBA seen since the backup; logs of QA01,QA02; judged on the backup alone (-b)
EOF

cat >server.txt <<'EOF'
DISPLAY CFSTATUS(*) TYPE(BACKUP)
CSQN205I   COUNT=       7, RETURN=00000000, REASON=00000000
CSQM441I ]M1 CFSTATUS(CARDS     ) TYPE(BACKUP ) STATUS(ACTIVE ) QMNAME(QA01) BKUPSRBA( 000231000000) BKUPERBA( 000231800000) BKUPDATE(2025-06-17) BKUPTIME(23.50.10) LOGS(QA01 )
CSQM441I ]M1 CFSTATUS(AUDIT     ) TYPE(BACKUP ) STATUS(NONE ) QMNAME(    ) BKUPSRBA( ) BKUPDATE( ) BKUPTIME( )
CSQM439I ]M1 CFSTATUS(FEES      ) TYPE(SUMMARY) CFTYPE(APPL) STATUS(FAILED ) FAILDATE(2025-06-17) FAILTIME(23.58.00)
CSQM439I ]M1 CFSTATUS(RATES     ) TYPE(SUMMARY) CFTYPE(APPL) STATUS(INRECOVER )
CSQM439I ]M1 CFSTATUS(CSQ_ADMIN ) TYPE(SUMMARY) CFTYPE(ADMIN) STATUS(ACTIVE )
CSQ9022I ]M1 CSQMDRTC ' DISPLAY CFSTATUS' NORMAL COMPLETION
EOF
check 'the command server form' -s 1 'verdicts -t 2025-06-18T00:00 server.txt' <<'EOF'
CARDS OK 590 8388608
AUDIT NO_BACKUP - -
FEES FAILED - -
RATES RECOVERING - -
EOF
check '-t end gives no age when only a backup gives the time' -s 1 -e 'ages may be too small' \
    'sed 3q server.txt | show status,age' <<'EOF'
UNKNOWN -
EOF
check 'the job log outranks a BKUPTIME in another zone' \
    'sed "s/BKUPTIME(23.50/BKUPTIME(23.59/" cfstatus-console.txt | at_end cards.txt -' <<'EOF'
CARDS OK 1790 50331648
EOF
check 'a prefix that is not the name' \
    'sed -e "s/+QA01/#ONE/" -e 6,12d -e 14,15d joblog-qa01.txt >other.txt
    show qmgr,status,bytes -l logmap-qa01.txt other.txt' <<'EOF'
QA01 OK 50331648
EOF

# Print log maps

check 'a hole between listed data sets' -s 1 \
    'show object,status,missing -l logmap-qa01.txt joblog-qa01.txt' <<'EOF'
CARDS OK -
AUDIT NO_BACKUP -
BILLING MISSING 0000000210000000-000000021FFFFFFF
EOF

sed '$d' logmap-qa01.txt >dual.txt
echo '  0000000210000000  000000021FFFFFFF  2025-06-17  DSN=MQA.QA01.ARC2.A0000033' >>dual.txt
check 'either copy will do' -s 1 'show status -l dual.txt joblog-qa01.txt' <<'EOF'
OK
NO_BACKUP
STALE
EOF
check 'a listing that is older than the log' -s 1 \
    'sed "s/RBA=0000000234/RBA=0000000254/" cards.txt | show status,note -l logmap-qa01.txt' <<'EOF'
UNKNOWN logs of QA01; the listing of QA01 ends at 000000023FFFFFFF, before its log does: print it again
EOF
check 'a member without a listing' -s 1 \
    'show status,note -l logmap-qa01.txt cards.txt joblog-qa02.txt' <<'EOF'
UNKNOWN logs of QA01,QA02; no listing is known to be of QA02: give -l QA02=FILE
EOF
check 'a listing for each member' \
    'show status -l logmap-qa01.txt -l logmap-qa02.txt cards.txt joblog-qa02.txt' <<'EOF'
OK
EOF
check 'two listings in one file' \
    'cat logmap-qa02.txt logmap-qa01.txt | show status -l - cards.txt joblog-qa02.txt' <<'EOF'
OK
EOF
sed s/QA0./ELSE/ logmap-qa01.txt >unnamed.txt
check "another's listing is not used" -s 1 'show status -l unnamed.txt cards.txt' <<'EOF'
UNKNOWN
EOF
check '-l can name the owner' 'show status -l QA01=unnamed.txt cards.txt' <<'EOF'
OK
EOF

# Judges CARDS where the log of QA02 starts at the time or LRSN given.
second_starts() {
    sed "s/2025.168 23:00:00.0/$1/" logmap-qa02.txt >second.txt
    shift
    show status,missing -l logmap-qa01.txt -l second.txt "$@" cards.txt joblog-qa02.txt
}
check "another member's log starts too late" -s 1 'second_starts "2025.168 23:55:00.0"' <<'EOF'
MISSING QA02:?-000000004FFFFFFF
EOF
check '-z moves the start' 'second_starts "2025.168 23:55:00.0" -z -1' <<'EOF'
OK -
EOF
check 'an LRSN gives the time' 'second_starts E10DCC18C5C0' <<'EOF'
OK -
EOF
check "another member's log has no times" -s 1 'second_starts ....' <<'EOF'
UNKNOWN -
EOF

# Distributed queue managers

check 'extents across the wrap, and the queue that holds them' -s 1 \
    'mqlog-recovery -l extents-depot.txt qmstatus-depot.txt' <<'EOF'
DEPOT restart - OK - - S0000001.LOG 33570816 - 2 extents, to S0000002.LOG
DEPOT media STOCK.PARKED MISSING - - S9999997.LOG 100712448 S9999999.LOG 6 extents, to S0000002.LOG; held back by STOCK.PARKED
EOF
check 'without -l nothing is known' -s 1 'show status qmstatus-depot.txt' <<'EOF'
UNKNOWN
UNKNOWN
EOF

mkdir -p logs/active
for name in $(cat extents-depot.txt) S9999999.LOG; do
    dd if=/dev/null of="logs/active/$name" bs=1024 seek=16392 2>/dev/null
done
for folder in logs logs/active; do
    check "the folder $folder" "show status -l $folder qmstatus-depot.txt" <<'EOF'
OK
OK
EOF
done
check 'the output of ls -l' 'ls -l logs/active | show status -l - qmstatus-depot.txt' <<'EOF'
OK
OK
EOF
check 'an error from ls is no extent' -s 1 -e 'names an extent but is no listing' \
    '{ cat extents-depot.txt; echo "ls: S9999999.LOG: No such file"; } | show missing -l - qmstatus-depot.txt' <<'EOF'
-
S9999999.LOG
EOF
check 'a long hole is named by its ends' -s 1 \
    'sed s/S9999997/S9999900/ qmstatus-depot.txt | show missing -l extents-depot.txt' <<'EOF'
-
S9999900.LOG-S9999996.LOG,S9999999.LOG
EOF
check 'an error log' -s 1 'show qmgr,status,from,missing -l extents-depot.txt amqerr-depot.txt' <<'EOF'
DEPOT UNKNOWN S0000001.LOG -
DEPOT MISSING S9999997.LOG S9999999.LOG
EOF
check 'a translated error log, newest first' 'show qmgr,status,from -l logs <<EOF
CURRLOG(S0000002.LOG)
AMQ7467: Zum Starten von DEPOT wird als erste Datei
S0000001.LOG gebraucht.

AMQ7468: Fuer die Medien von DEPOT wird als erste Datei
S0000000.LOG gebraucht.

AMQ7468: Fuer die Medien von DEPOT wird als erste Datei
S9999990.LOG gebraucht.
EOF' <<'EOF'
DEPOT OK S0000001.LOG
DEPOT OK S0000000.LOG
EOF
check 'a corrupt extent that is needed' -s 1 \
    'echo "AMQ6762E: Extent S9999998.LOG is corrupt." | show status -l logs qmstatus-depot.txt -' <<'EOF'
OK
UNKNOWN
EOF
for shown in 'LOGTYPE(CIRCULAR)' 'CURRLOG( ) RECLOG( ) MEDIALOG( )'; do
    check "circular logging as $shown" -s 1 "echo 'QMNAME(RING) $shown' | show kind,status,note" <<'EOF'
restart UNKNOWN circular logging: MQ does not name the extents
media NO_BACKUP circular logging: no media recovery
EOF
done
sed s/DEPOT/YARD/ qmstatus-depot.txt >yard.txt
check 'one list does not serve two queue managers' -s 1 \
    'show qmgr,status -l logs -l YARD=logs qmstatus-depot.txt yard.txt' <<'EOF'
DEPOT UNKNOWN
DEPOT UNKNOWN
YARD OK
YARD OK
EOF

# Damage, and the wrong input

check 'a lost continuation line' -s 3 -e 'standard input:3: CSQE121I has no readable RBA' \
    'sed -e /completed/d -e /RBA=0000000231/d -e "2s/CSQE120I/CSQE105I/" cards.txt | show status' <<'EOF'
UNKNOWN
EOF
check 'an RBA that is cut to the short length' -s 3 -e 'no readable Latest RBA' \
    'printf %s "$(sed "\$d" cards.txt | sed "\$s/....\$//")" | show status' <<'EOF'
UNKNOWN
EOF
check 'a display without its end' -s 3 -e 'CFSTATUS of CARDS is cut off' \
    'sed 10q cfstatus-console.txt | show status' <<'EOF'
UNKNOWN
EOF
check 'an error log without its second lines' -s 3 -e 'AMQ7467 names no extent' \
    'grep AMQ7467 amqerr-depot.txt | show status -l logs' <<'EOF'
UNKNOWN
UNKNOWN
EOF
check 'a damaged listing' -s 3 -e "RBA range cannot be read" \
    'sed s/000000020FFFFFFF/000000020FFF?FFF/ logmap-qa01.txt | show status -l - cards.txt' <<'EOF'
UNKNOWN
EOF

# Prints each length at which a cut file has a media row that is OK.
good_cuts() {
    size=$(wc -c <"$1")
    while [ "$size" -gt 0 ]; do
        dd if="$1" bs="$size" count=1 2>/dev/null | show kind,status -l extents-depot.txt 2>&1 |
            sed -n -e "s/^media.OK/$size/p" -e /Sanitizer/p
        size=$((size - 1))
    done
}
sed -n '4,8p' qmstatus-depot.txt | tr -s ' ' >short.txt
check 'no cut hides a missing extent' 'good_cuts short.txt' </dev/null

check 'control codes are escaped' -s 1 \
    'printf "QMNAME(=A\033[2J) RECLOG(S0000001.LOG)\n" | show qmgr' <<'EOF'
%3DA%1B[2J
%3DA%1B[2J
EOF

check 'empty input' -s 2 -e 'the input is empty' -e 'nothing to judge' mqlog-recovery </dev/null
check 'unknown text' -s 2 -e 'it starts: Dear all' 'echo Dear all | mqlog-recovery' </dev/null
check 'a job log that names no structure' -s 2 -e 'nothing to judge' \
    'sed 3q joblog-qa01.txt | mqlog-recovery' </dev/null
check 'a listing as input' -s 2 -e 'give it with -l' 'mqlog-recovery logmap-qa01.txt' </dev/null
check 'EBCDIC' -s 2 -e 'this is EBCDIC' 'printf "\303\342\330\305\n" | mqlog-recovery' </dev/null
check '-l that lists nothing' -s 2 -e 'no extent or log data set is listed' \
    'show status -l qmstatus-depot.txt cards.txt' </dev/null
check '-l that is not there' -s 2 -e 'absent: cannot open' 'show status -l absent cards.txt' </dev/null
check 'a bad -t' -s 2 -e "-t: 'noon'" 'mqlog-recovery -t noon' </dev/null
check 'a bad -m' -s 2 -e "-m: 'long'" 'mqlog-recovery -m long' </dev/null
check 'a bad -z' -s 2 -e "-z: 'Atlantis'" 'mqlog-recovery -z Atlantis' </dev/null
