# shellcheck shell=sh disable=SC2016
# mqlog-records on dumps: every record, however the text was saved, and the wrong kinds of input.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
cp "$FIXTURES"/dumps/* .
pipeline payments.txt >ops.tsv

for script in ./*.script; do
    check "${script%.script}.txt is what its script writes" 'script-dump "$script" | cmp - "${script%.script}.txt"'
done

check 'every type of record gets a row' '
    dump_of "start 1; put 1 Q 7 1; get 1 Q 7; table 1; prepare 1; commit 1; rollback 2; undo 2 Q 7; end 2" \
        "purge Q; other AQM Create Object; other ATM Transaction Prepared" | mqlog-records -f op,queue,slot,xid,type' <<'EOT'
HEADER - - - -
START - - MQI:0.1 -
PUT Q 7 MQI:0.1 -
GET Q 7 MQI:0.1 -
CHECKPOINT - - - ALM%20Start%20Checkpoint
TXNTABLE - - - -
CHECKPOINT - - - ALM%20End%20Checkpoint
PREPARE - - MQI:0.1 -
COMMIT - - MQI:0.1 -
ROLLBACK - - MQI:0.2 -
UNDO Q 7 MQI:0.2 -
END - - MQI:0.2 -
PURGE Q - - AQM%20Purge%20Queue
OTHER - - - AQM%20Create%20Object
OTHER - - - ATM%20Transaction%20Prepared
EOT

check '-H names the columns, and -m the queue manager' \
    'dump_of "skip 4294967296; start xa5" | mqlog-records -H -m QM1 | sed 2d' <<'EOT'
pos lsn time op queue txn outcome msgid correlid groupid puttime format length slot xid attrs text body
4295037296 0:1:1:4464 2025-06-02T09:00:00.000Z START - - - - - - - - - - XA:0002000500000008000000045041594D0000000500000001 raw=record qmgr=QM1 lrecsize=260 last=yes - -
EOT

check 'the file header and a transaction table keep their facts' \
    'dump_of "start 1; table 1 2" | mqlog-records -f log.kind,log.logsize,log.oldestlsn,open | grep "[0-9]"' <<'EOT'
linear 16384 - -
- - - MQI:0.1/70000/70000,MQI:0.2/1000/2000
- - 0:0:0:1000 -
EOT

check 'a queue without a name is known by its Qid' \
    'dump_of "style names=no; get - Q 1" | mqlog-records -f queue | sed 1d' <<'EOT'
qid:998.1
EOT

for words in 'Not Known' 'Nicht bekannt' 'Nieznana kolejka' 'Неизвестно' '<unknown>' ''; do
    check "\"$words\" is no queue name" '
        dump_of "style names=no; get - Q 1" | sed "s/Not known/$words/" | mqlog-records -f queue,qid | sed 1d' <<'EOT'
qid:998.1 -
EOT
done

# catalogue ORDER ENTRY...: each entry is a type letter and a name, and has the Qid 998.1.
catalogue() {
    case $1 in
    big) one='\0000\0000\0000\0001' hash='\0000\0000\0003\0346' ;;
    *) one='\0001\0000\0000\0000' hash='\0346\0003\0000\0000' ;;
    esac
    shift
    printf 'AOIX%b%1016s' "$one" ''
    for entry; do
        printf '%-52s%b%64s' "$entry" "$one$hash$one" ''
    done
}
dump_of 'style names=no; get - Q 1' >unnamed.txt
for order in little big; do
    check "a $order-endian catalogue names a queue, but not after another kind of object" '
        catalogue $order PPROCESS QPAY.IN CCHANNEL >objcat && mqlog-records -c objcat -f queue,qid unnamed.txt | sed 1d' <<'EOT'
PAY.IN 998.1
EOT
done
check 'a Qid that the catalogue lacks stays unnamed' -e 'has no name for qid:999.1' \
    'dump_of "style names=no; get - R 1" | mqlog-records -c objcat -f queue | sed 1d' <<'EOT'
qid:999.1
EOT
check 'so does one with two names' -e 'or has two' \
    'catalogue big QA QB QA >twice && mqlog-records -c twice -f queue unnamed.txt | sed 1d' <<'EOT'
qid:998.1
EOT
check 'the catalogue overrules one word for "not known"' -e 'calls qid:998.1 Inconnu' \
    'sed "s/Not known/Inconnu/" unnamed.txt | mqlog-records -c objcat -f queue | sed 1d' <<'EOT'
PAY.IN
EOT
check 'a cut catalogue is refused' -s 2 -e 'cut short' \
    'dd if=objcat of=cut bs=1300 count=1 2>/dev/null && mqlog-records -c cut unnamed.txt'
check 'so is another file in its place' -s 2 -e 'no object catalogue' 'mqlog-records -c unnamed.txt unnamed.txt'
check 'a catalogue is no input by itself' -s 2 -e 'mqlog-records -c' 'mqlog-records objcat'

check 'an unknown type or field is reported, and leaves the status 0' \
    -e 'unknown record type "AQM Novelty"' -e 'unknown field "Colour"' -e '1 more like' \
    'dump_of "other AQM Novelty; start 1; line Colour . . : red; start 2; line Colour . . : red" | mqlog-records -f op' <<'EOT'
HEADER
OTHER
START
START
EOT

check 'an XA open string is never copied' -s 1 '
    dump_of "other ATM Transaction Participants; line XAOpenString . : db,uid=x,pwd=SECRET; line 00000:  53 45 43 52 45 54" |
        mqlog-records 2>&1 | grep SECRET'

for zone in +1:+1 -5:-5 +5:30:+530 +05:30:+530 +0530:+530 +5.5:+530 -3.5:-330 +12.75:+1245; do
    check "a zone of ${zone%:*} becomes UTC" '
        dump_of "style zone=Some%20(Old)%20Time%20(UTC%20${zone%:*}) ahead=${zone##*:}; at 23:59:59.5; start 1" |
            mqlog-records -f time | sed 1d' <<'EOT'
2025-06-02T23:59:59.500Z
EOT
done
check 'a time without an offset is not guessed at' -e 'no offset from UTC' \
    'dump_of "style zone=CEST; start 1" | mqlog-records -f op,time | sed 1d' <<'EOT'
START -
EOT

for way in $WAYS_OF_SAVING squeezed; do
    check "a dump saved as $way gives the same stream" \
        'saved_as $way <payments.txt >saved && mqlog-records saved 2>notices >raw && mqlog-decode raw | mqlog-txn | cmp - ops.tsv &&
        [ "$(count <notices)" -le 1 ]'
done
check 'no-break spaces give the same stream' 'sed "s/  /$(printf "\302\240") /g" payments.txt | pipeline | cmp - ops.tsv'
check 'CR line ends give the same stream' 'tr "\n" "\r" <payments.txt | pipeline | cmp - ops.tsv'
check 'AMQ messages go by their number' \
    'sed "s/^\(AMQ770.\)I:.*/\1: Der Befehl wurde beendet./" payments.txt | pipeline | cmp - ops.tsv'

for style in gutter=none gutter=ebcdic offsets=hex group=2 'group=4 offsets=hex' 'width=32 offsets=hex' 'width=8 group=8'; do
    check "hex lines with $style give the same stream" \
        '{ echo "style $style" && cat payments.script; } | script-dump >styled && pipeline styled | cmp - ops.tsv &&
        saved_as squeezed <styled | pipeline | cmp - ops.tsv'
done

for body in '41%2042%2043%2044%2045%2046%2047' 'LOG%20RECORD%20-%20LSN' 'QueueName%20:%20X' '123456789012345' '%20%2012%2034'; do
    check "a gutter of $body is not taken for anything else" '
        dump_of "put - Q 1 1 body=$body; get - Q 1" >plain && pipeline plain >want &&
        saved_as squeezed <plain | pipeline | cmp - want && show "\$4 == \"PUT\"" body <want | sed "s/ /%20/g"' <<EOT
$body
EOT
done

check 'several files, or dumps in one file, make one stream' '
    cat site-a.txt site-b.txt | mqlog-records >joined && mqlog-records site-a.txt - <site-b.txt | cmp - joined &&
    grep -c HEADER joined' <<'EOT'
2
EOT

check 'a dump that starts inside a record gets one notice' \
    'sed 1,55d payments.txt | mqlog-records -f op 2>notices | sed 1q && count <notices' <<'EOT'
COMMIT
1
EOT

check 'a problem that dmpmqlog reports is passed on' -e 'reported a problem' \
    'dump_of "start 1; line AMQ7715E: cannot open" | mqlog-records | count' <<'EOT'
2
EOT

check 'a running queue manager' -s 2 -e 'is running' -e endmqm \
    'printf "AMQ7701I: starting.\nAMQ7005E: Le gestionnaire est actif.\n" | mqlog-records'
check 'a compressed file' -s 2 -e 'zcat FILE | mqlog-records' 'printf "\037\235\010\0abcdefg" | mqlog-records'
check 'a binary log extent' -s 2 -e 'log extent' -e 'dmpmqlog -m' 'printf "\001\0\0\0\0\0\0\0HLRH\0\0" | mqlog-records'
check 'an empty file' -s 2 -e 'is empty' -e dmpmqlog 'mqlog-records'
check 'text of no known kind' -s 2 -e 'standard input:2:' -e '"Dear team%1B[2J"' 'printf "\nDear team\033[2J\nbye\n" | mqlog-records'
check 'a dump with no record in it' -s 2 -e '"something new"' 'printf "AMQ7701: x\nsomething new\nAMQ7702: y\n" | mqlog-records'
check 'a stream' -s 2 -e 'ops.tsv:1: this is already a record stream' 'mqlog-records ops.tsv'
check 'a missing file does not stop the others' -s 2 -e 'absent: cannot open' -e 'is a directory' \
    'mqlog-records -f op absent . site-a.txt >rows; status=$?; count <rows; exit $status' <<'EOT'
5
EOT
check 'a mistyped column is pointed out' -e "'qeue' is not a column" 'mqlog-records -f qeue site-a.txt | sort -u' <<'EOT'
-
EOT

check 'an undo record is never a get, whatever its name holds' 'dump_of "other AQM Get Message (CLR)" | mqlog-records -f op' <<'EOT'
HEADER
UNDO
EOT
check 'files of different kinds can be joined' \
    'cat "$FIXTURES/messages/browse.txt" site-a.txt "$FIXTURES/messages/dead.mq" site-b.txt | mqlog-records -f op | uniq | tr "\n" " " && echo' <<'EOT'
MSG HEADER PUT GET PUT MSG HEADER PUT GET 
EOT
check 'a chunk cut inside a LOG RECORD line loses that record in a merge' '
    { sed "/LSN <0:0:1:5181>/,\$d" site-a.txt && printf "LOG RECORD - LSN <0:0:1:5"; } | mqlog-records >1.tsv 2>/dev/null
    mqlog-records site-a.txt >2.tsv && grep -c error= 1.tsv && sort -m -n -u 2.tsv 1.tsv | cmp - 2.tsv' <<'EOT'
1
EOT
check 'an earlier attempt on a running queue manager does not spoil a dump' -e 'one run of dmpmqlog' \
    '{ echo "AMQ7005E: The queue manager is running." && cat payments.txt; } | pipeline | cmp - ops.tsv'
