# shellcheck shell=sh disable=SC2016,SC2034
# mqlog-recovery says OK only when each of its four requirements is shown.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/recovery/* .

# gives NAME 'STATUS ...' TEXT COMMAND: the rows have those statuses, and one of them holds TEXT.
gives() {
    case $2 in
    OK | 'OK OK') wanted=0 ;;
    *) wanted=1 ;;
    esac
    text=$3
    echo "$2" | tr ' ' '\n' | check "$1" -s $wanted \
        "$4"' >rows; status=$?; cut -f 4 rows; grep -F -q -e "$text" rows || cat rows; exit $status'
}

judge() {
    mqlog-recovery -b -t end "$@"
}

# A job log of QA01 in which CARDS has a good backup, and then the lines given.
cards_then() {
    sed -n '1p;13p;16,24p' joblog-qa01.txt
    for line; do
        printf '%s STC20417  %s\n' "${line%% *}" "${line#* }"
    done
}
cards_then >cards.txt
next_backup='00.30.00 CSQE121I +QA01 Backup of structure CARDS completed at RBA=0000000235000000'
failure='00.16.00 CSQE035E +QA01 Structure CARDS in failed state, recovery needed'

# The time is known

for words in '' 'RESTARTED AT' 'Restarted at'; do
    cards_then "$failure" | sed "s/Copy %Full.*/$words 2025-05-04 03:02:01 using RBA=000000001000/" >restarted.txt
    gives "a date after '$words' moves no calendar" FAILED 1550 'judge restarted.txt'
done
gives 'nor does it end a message that was pasted bare' UNKNOWN 50331648 \
    'sed -e /DAY,/d -e /CSQE035E/d restarted.txt | cut -c 20- | sed "s/  [0-9]*\$//" | judge'
cat >console.txt <<'EOF'
14:02:10  CSQE120I #QA01 Backup of structure
14:02:10  CARDS started at RBA=000000005000
14:02:11  CSQE121I #QA01 Backup of structure CARDS completed at
14:02:12  RBA=000000005800, size 1 MB
EOF
gives 'a console that repeats the time' OK 0000000000005000 'sed s/:12/:11/ console.txt | judge'
gives 'a console whose clock ticks within a message' OK 0000000000005000 \
    'sed "s/^/2025-06-18 /" console.txt | judge'
gives 'a job name in place of its id' OK 50331648 'sed s/STC20417/QA01MSTR/ cards.txt | judge'
gives 'grep has dropped the banners' UNKNOWN banners 'grep -v DAY, cards.txt | judge'

# Nothing bad came later

while read -r id words; do
    gives "$id stands" UNKNOWN "$id" 'cards_then "00.16.00 $id $words" | judge'
    gives "$id is overtaken by a backup" OK CARDS 'cards_then "00.16.00 $id $words" "$next_backup" | judge'
done <<'EOF'
CSQE102E +QA01 Unable to recover structure CARDS, not in failed state
CSQE106E +QA01 Unable to backup structure CARDS, reason=00C50D00
CSQE291E +QA01 SMDS(QA02) CFSTRUCT(CARDS) cannot be opened
CSQE292A +QA01 STRUCTURE CARDS IS LOST
CSQE293E +QA01 STRUCTURE REBUILD ENDED BADLY
CSQE035E +QA01 Structure CSQ_ADMIN in failed state, recovery needed
CSQE294E +QA01 Structure CSQ_ADMIN is full
CSQE295E +QA01 Structure CSQ_ADMIN and structure CARDS are lost
CSQJ103E +QA01 LOG ALLOCATION ERROR DSNAME=MQA.QA01.ARC1.A0000033
CSQJ077E +QA01 LOG OR BSDS READ ERROR FOR QMGR QA03, REASON CODE=00D10001
EOF
gives "a channel's error is not the structure's" OK CARDS \
    'cards_then "00.16.00 CSQX599E +QA01 Channel TO.YARD ended abnormally" | judge'
gives "nor is another structure's" 'OK NO_BACKUP' CSQE291E \
    'cards_then "00.16.00 CSQE291E +QA01 Structure FEES cannot be opened" | judge'
gives 'unless it names this one too' 'UNKNOWN NO_BACKUP' CSQE291E \
    'cards_then "00.16.00 CSQE291E +QA01 Structure FEES and structure CARDS cannot be opened" | judge'
gives 'a refused recovery cures nothing' FAILED CSQE035E 'cards_then "$failure" \
    "00.17.00 CSQE104I +QA01 RECOVER task initiated for structure CARDS" \
    "00.17.01 CSQE102E +QA01 Unable to recover structure CARDS, not in failed state" | judge'
gives 'a failure behind an unknown prefix' FAILED CSQE035E \
    '{ cat cards.txt; echo "Jun 18 za1 forwarded: ${failure#* }"; } | judge'
gives 'a failed message data set in a structure that is active' UNKNOWN FAILED 'cards_then \
    "00.16.00 CSQM441I +QA01 CFSTATUS(CARDS) TYPE(SMDS) STATUS(FAILED)" \
    "00.16.05 CSQM439I +QA01 CFSTATUS(CARDS) TYPE(SUMMARY) STATUS(ACTIVE)" | judge'
start='00.16.00 CSQJ099I +QA01 LOG RECORDING TO COMMENCE WITH STARTRBA'
gives 'a cold start' MISSING 'went back' 'cards_then "$start=0000000000000000" | judge'
gives 'a warm start' OK CARDS 'cards_then "$start=0000000234001000" | judge'

# The evidence is this owner's, and current

other='CSQM441I +QZ01 CFSTATUS(CARDS) TYPE(BACKUP) STATUS(ACTIVE) QMNAME(QZ01) BKUPDATE(2025-02-03) BKUPTIME(04.05.06)'
gives 'an old backup of what may be another group' UNKNOWN 'not shown to be in one group' \
    'echo "$other LOGS(QZ01)" | judge cards.txt -'
gives 'an old backup of the same group' OK QA01,QZ01 'echo "$other LOGS(QZ01,QA01)" | judge cards.txt -'
for naming in 'CSQE008I +QA01 Recovery event from QA02 received for structure CARDS' \
    'CSQE012I +QA01 Recovery phase 2 started for structure CARDS connection name CSQEQGRAQA0202' \
    'CSQJ002I +QA02 END OF ACTIVE LOG DATA SET DSNAME=A.B, STARTRBA=000040000000 ENDRBA=00004FFFFFFF'; do
    cards_then "00.16.00 $naming" >both.txt
    gives "a member in ${naming%% *} needs a listing" UNKNOWN 'of QA02' 'judge -l logmap-qa01.txt both.txt'
    gives "a member in ${naming%% *} has one" OK CARDS 'judge -l logmap-qa01.txt -l logmap-qa02.txt both.txt'
done
gives 'a member that LOGS leaves out needs none' OK 'logs of QA01' \
    'sed "s/QA02)/)/" cfstatus-console.txt | judge -l logmap-qa01.txt both.txt -'
gives 'a listing from before the backup' UNKNOWN 'older than the backup' \
    'sed s/233F00000/230100000/ logmap-qa01.txt | judge -l - cards.txt'
gives "another member's listing from before the backup" UNKNOWN 'of QA02 may be older' \
    'sed "1s/\$/ 2025-06-17 23:10:00.0/" logmap-qa02.txt | judge -z 0 -l logmap-qa01.txt -l - cards.txt joblog-qa02.txt'

{ grep '^S' extents-depot.txt && echo S9999999.LOG; } >whole.txt
under() {
    FOLDER=$1 awk '{ print ENVIRON["FOLDER"] $0 }' whole.txt
}
for folder in /mnt/mqm/data/log/@/active/ /ha/@/active/ 'D:\MQ\log\@\active'\\; do
    gives "its own extents in ${folder%%[\\@]*}" 'OK OK' DEPOT \
        'under "${folder%@*}DEPOT${folder#*@}" | judge -l - qmstatus-depot.txt'
    gives "another's extents in ${folder%%[\\@]*}" 'UNKNOWN UNKNOWN' QMGR=PATH \
        'under "${folder%@*}YARD${folder#*@}" | judge -l - qmstatus-depot.txt'
done
gives "the output of dir for another's folder" 'UNKNOWN UNKNOWN' QMGR=PATH '
    { printf "%s\n" " Directory of D:\\MQ\\log\\YARD\\active"; under "17/06/2025  23:30  16,785,408 "; } |
        judge -l - qmstatus-depot.txt'
sed 's|LOGTYPE|LOGPATH(/disk7/active/) &|' qmstatus-depot.txt >with-path.txt
gives 'LOGPATH says whose they are' 'OK OK' DEPOT 'under /disk7//active/ | judge -l - with-path.txt'
gives 'a copy serves media recovery, but no restart' 'UNKNOWN OK' 'log path' 'under /vault/ | judge -l - with-path.txt'
gives 'unless it is named as its own' 'OK OK' DEPOT 'under /vault/ | judge -l DEPOT=- with-path.txt'
for naming in 'Starting MQSC for queue manager YARD.' 'QMNAME(YARD) STATUS(Ended unexpectedly)'; do
    gives "rows for $naming" 'OK OK UNKNOWN UNKNOWN' YARD 'echo "$naming" | judge -l whole.txt qmstatus-depot.txt -'
done
gives 'runmqsc on z/OS adds no rows' OK CARDS \
    '{ echo "Starting MQSC for queue manager QA01."; sed 1d cfstatus-console.txt | cut -c 20-; } | judge cards.txt -'
gives 'an error log that needs more than the display' 'OK MISSING' S9999996.LOG \
    'sed s/S9999997/S9999996/ amqerr-depot.txt | judge -l whole.txt qmstatus-depot.txt -'
gives 'an error log that the log has left behind' 'OK OK' DEPOT \
    'sed -e s/S9999997/S9999996/ -e s/S0000001/S0000000/ amqerr-depot.txt | judge -l whole.txt qmstatus-depot.txt -'
gives 'a display that needs more than the error log' 'OK MISSING' S9999999.LOG \
    'sed s/S9999997/S0000001/ amqerr-depot.txt | judge -l extents-depot.txt qmstatus-depot.txt -'
echo S0000003.LOG >new.txt
gives 'a display that the log has left behind' 'UNKNOWN UNKNOWN' 'CURRLOG is not known' \
    'sed s/S0000001/S0000003/ amqerr-depot.txt | judge -l whole.txt -l new.txt qmstatus-depot.txt -'

# The whole range is covered

sed '/DS01/,/=REUSABLE/d; s/23:40:00.0   \.\./23:45:00.0   ../' logmap-qa01.txt >short.txt
gives 'five minutes of log before the backup' OK CARDS 'judge -z 0 -l short.txt cards.txt'
gives 'ten seconds are too few' MISSING 0000000210000000-000000022FFFFFFF \
    'sed s/23:45:00/23:49:50/ short.txt | judge -z 0 -l - cards.txt'
for order in 'CARDS MISSING' 'C* MISSING' 'FEES OK'; do
    gives "EXCLINT(600) for ${order% *}" "${order#* }" CARDS \
        'sed "1p; 1s/----.*/ +QA01 BACKUP CFSTRUCT(${order% *}) EXCLINT(600)/" cards.txt | judge -z 0 -l short.txt'
done
mkdir folder
while read -r name; do
    dd if=/dev/null of="folder/$name" bs=1024 seek=16392 2>/dev/null
done <whole.txt
gives 'extents of one size' 'OK OK' DEPOT 'ls -l folder | judge -l - -l folder qmstatus-depot.txt'
mv folder/S9999998.LOG moved
ln -s ../moved folder/S9999998.LOG
gives 'a symbolic link in a folder is followed' 'OK OK' DEPOT 'judge -l folder qmstatus-depot.txt'
gives 'one in ls -l shows nothing, where it is needed' 'OK UNKNOWN' 'ls -lL' \
    'ls -l folder | judge -l - qmstatus-depot.txt'
gives 'and ls -lL mends that' 'OK OK' DEPOT 'ls -lL folder | judge -l - qmstatus-depot.txt'
echo records >moved
gives 'a short extent in a folder' 'OK MISSING' S9999998.LOG 'judge -l folder qmstatus-depot.txt'

# sized FORM WHOLE SHORT lists the extents, of which S0000001.LOG is short. FORM has @ for the size.
sized() {
    under "${1%@*}$2${1#*@} " | sed "/S0000001/s/$2/$3/"
}
long='-rw-rw---- 1 mqm mqm @ Jun 17 2025'
sed 's/LOGEXTSZ(16392)//' qmstatus-depot.txt >no-size.txt
while IFS='|' read -r form whole short; do
    gives "extents of $whole" 'OK OK' DEPOT 'sized "$form" $whole $whole | judge -l - qmstatus-depot.txt'
    gives "one of $short among them" 'MISSING MISSING' S0000001.LOG \
        'sized "$form" $whole $short | judge -l - no-size.txt'
    gives "all of $short, against LOGEXTSZ" 'MISSING MISSING' S0000001.LOG,S0000002.LOG \
        'sized "$form" $short $short | judge -l - qmstatus-depot.txt'
done <<EOF
$long|16785408|16773120
$long|16785408|512
$long|17M|8.0M
$long|17M|4,1M
17/06/2025  23:30  @|16,785,408|4,096
EOF
gives 'blocks are not bytes' 'OK OK' DEPOT 'sized @ 16392 12288 | judge -l - qmstatus-depot.txt'
for size in '16785408 OK' '8192000 MISSING'; do
    gives "an archived copy of ${size% *} bytes" "MISSING ${size#* }" S0000001.LOG '
        { sized "$long" 16785408 0; echo "${long%@*}${size% *}${long#*@} /archive/S0000001.LOG"; } |
            judge -l - no-size.txt'
done
: >folder/S0000001.LOG
gives 'an empty extent in a folder' 'MISSING MISSING' S0000001.LOG 'judge -l folder qmstatus-depot.txt'
gives 'an empty extent in ls -l' 'MISSING MISSING' S0000001.LOG 'ls -l folder | judge -l - qmstatus-depot.txt'
gives 'a user number of 0 is no size' 'OK OK' DEPOT \
    'under "-rw-rw---- 1 0 0 17M Jun 17 23:30 " | judge -l - qmstatus-depot.txt'
gives 'an error log does not say where the log ends' 'UNKNOWN UNKNOWN' 'DISPLAY QMSTATUS' \
    'judge -l whole.txt amqerr-depot.txt'
gives 'objects without images' 'OK NO_BACKUP' IMGRCOVQ \
    'echo "QMNAME(DEPOT) IMGRCOVO(YES) IMGRCOVQ(NO)" | judge -l whole.txt qmstatus-depot.txt -'
gives 'MEDIALOG far behind' 'OK MISSING' '52 extents behind' \
    'sed s/S9999997/S9999950/ qmstatus-depot.txt | judge -l whole.txt'

grep -v S0000001 whole.txt >lacking.txt
echo S0000001.LOG >archived.txt
gives 'a list of bare names without CURRLOG is no log path' 'MISSING OK' S0000001.LOG \
    'judge -l archived.txt -l lacking.txt qmstatus-depot.txt'
under /var/mqm/log/DEPOT/active/ >yesterday.txt
gives 'of two lists of one folder, the worse stands' 'MISSING MISSING' S0000001.LOG \
    'grep -v S0000001 yesterday.txt | judge -l yesterday.txt -l - qmstatus-depot.txt'
gives 'and of three, in any order' 'MISSING MISSING' S0000001.LOG \
    'grep -v S0000001 yesterday.txt | judge -l yesterday.txt -l - -l yesterday.txt qmstatus-depot.txt'
gives 'also where it shows CURRLOG to be empty' 'MISSING MISSING' S0000002.LOG \
    'sed "/S0000002/s/^/0 /" yesterday.txt | judge -l yesterday.txt -l - qmstatus-depot.txt'
gives 'and two that agree are good' 'OK OK' DEPOT 'judge -l yesterday.txt -l yesterday.txt qmstatus-depot.txt'
for words in rm removed '-????????? ? ? ? ? ?'; do
    check "'$words' lists no extent" -s 1 -e 'is no listing' \
        'printf "%s S0000001.LOG\n" "$words" | cat lacking.txt - | judge -f status -l - qmstatus-depot.txt' <<'EOF'
MISSING
MISSING
EOF
done
gives 'a queue that has passed CURRLOG shows the display to be old' 'UNKNOWN UNKNOWN' 'a new DISPLAY QMSTATUS' \
    'sed "s/MEDIALOG(S0000001/MEDIALOG(S0000005/" qmstatus-depot.txt | judge -l whole.txt'
gives 'a clock that goes back hides no failure' UNKNOWN 'the clock went back' \
    'printf "%s STC20417  %s\n" 00.00.01 "---- TUESDAY,   17 JUN 2025 ----" 10.00.00 "${next_backup#* }" 09.10.00 "${failure#* }" | judge'
gives 'nor an hour of age' UNKNOWN 'the clock went back' \
    'cards_then "01.50.00 ${next_backup#* }" "01.00.10 CSQY000I +QA01 x" "01.55.00 CSQY000I +QA01 x" | judge'
gives 'nor does a second, smaller step back' UNKNOWN 'the clock went back' \
    'cards_then "01.50.00 ${next_backup#* }" "01.00.10 CSQY000I +QA01 x" "01.20.00 CSQY000I +QA01 x" \
        "01.10.00 CSQY000I +QA01 x" "01.55.00 CSQY000I +QA01 x" | judge'
gives 'nor a SYSLOG whose next line is of another job' UNKNOWN 'the clock went back' \
    'printf "N 4000000 SYSA 25299 %s.00 %s 00000090 %s\n" 01:50:00 STC20417 "${next_backup#* }" \
        01:00:10 STC00009 "IEF403I PAYROLL - STARTED" 01:55:00 STC00009 "IEF404I PAYROLL - ENDED" | judge'
gives 'a failed recovery of CSQ_ADMIN' UNKNOWN CSQE158E \
    'cards_then "00.16.00 CSQE158E +QA01 Recovery of structure CSQ_ADMIN failed, reason=00C5005B" | judge'
gives 'but a later backup is good' OK CARDS \
    'cards_then "01.50.00 CSQY000I +QA01 x" "01.00.10 CSQY000I +QA01 x" "02.10.00 ${next_backup#* }" | judge'
gives 'an error of a shared message data set, from any manager' UNKNOWN CSQP999E \
    'cards_then "00.16.00 CSQP999E +QA01 SMDS(QA01) could not be written" | judge'

# Error logs

gives 'an error that names several extents stands while any is needed' 'UNKNOWN UNKNOWN' AMQ6767 \
    'echo "AMQ6767E: S9999990.LOG to S0000001.LOG could not be opened." | judge -l whole.txt qmstatus-depot.txt -'

echo '2025-06-17T21:00:00.000Z AMQ7017S: Log not available.' >failed.txt
gives 'a start that failed' 'UNKNOWN UNKNOWN' AMQ7017 'judge -l whole.txt qmstatus-depot.txt failed.txt'
gives 'and a log that has worked since' 'OK OK' DEPOT 'judge -l whole.txt qmstatus-depot.txt amqerr-depot.json failed.txt'
echo '2025-06-17T21:00:00.000Z AMQ7472E: Object STOCK, type queue damaged.' >broken.txt
gives 'but that mends no damaged object' 'UNKNOWN UNKNOWN' AMQ7472 \
    'judge -l whole.txt qmstatus-depot.txt amqerr-depot.json broken.txt'
judge -l extents-depot.txt amqerr-depot.txt >text-rows
for way in $WAYS_OF_SAVING; do
    check "JSON saved as $way gives the rows of the text" -s 1 \
        'saved_as $way <amqerr-depot.json | judge -l extents-depot.txt' <text-rows
done
check 'JSON that is cut off' -s 3 -e 'standard input:3: this JSON entry is not whole' \
    'sed "3s/, .ibm_date.*//" amqerr-depot.json | judge -f status -l whole.txt qmstatus-depot.txt -' <<'EOF'
UNKNOWN
UNKNOWN
EOF

# At random

awk -v seed="${SEED:-1}" -v rounds="${ROUNDS:-120}" -f "$ROOT/tests/recovery.awk" >rounds
check 'every sound input is OK, and no spoiled one' '
    test -s rounds && while read -r round kind spoiling; do
        judge -z 0 -l $round.sound.l $round.sound >rows || { echo "round $round is not OK"; cat rows; }
        judge -z 0 -f kind,status -l $round.spoiled.l $round.spoiled >rows 2>said
        case $? in
        1) grep "^$kind" rows | grep -q -v OK || echo "round $round is OK despite $spoiling" ;;
        *) echo "round $round, $spoiling: status is not 1" && cat said ;;
        esac
    done <rounds' </dev/null
