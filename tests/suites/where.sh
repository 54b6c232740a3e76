# shellcheck shell=sh disable=SC2016
# mqlog-where: fates, selection, links, windows and explanations.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
pipeline "$FIXTURES/dumps/payments.txt" >ops.tsv

where() {
    mqlog-where "$@" >found
    status=$?
    short_ids <found
    return $status
}

check 'the ledger has a row for each stay' 'where -f msgid,queue,fate,backouts,seconds ops.tsv' <<'EOT'
01 PAY.IN CONSUMED 0 0.120
02 PAY.REPLY CONSUMED 0 0.230
03 PAY.IN CONSUMED 5 3.000
03 APP.DLQ ON_QUEUE 0 -
04 AUDIT ON_QUEUE 0 -
05 PAY.IN PUT_ROLLEDBACK 0 -
06 PAY.IN CONSUMED 0 4.000
07 PAY.IN CONSUMED 0 7.000
08 APP.DLQ ON_QUEUE 0 -
0a PAYQM2 SENT 0 0.080
0b AUDIT ON_QUEUE 0 -
0c PAY.IN GET_PENDING 0 1.000
0d PAY.REPLY PUT_PENDING 0 -
EOT
check 'a purge ends a stay, and compaction does not start one' \
    'stream_of "put - Q 1 1; put - Q 2 1; put - R 1 2; get - Q 2; purge R; put - R 1 3" | where -H' <<'EOT'
msgid qmgr queue fate put_lsn put_time get_lsn get_time backouts seconds via
01 - Q CONSUMED 0:0:1:4464 2025-06-02T09:00:00.000Z 0:0:1:6615 2025-06-02T09:00:00.000Z 0 0.000 -
02 - R PURGED 0:0:1:5898 2025-06-02T09:00:00.000Z - - 0 - -
03 - R ON_QUEUE 0:0:1:7135 2025-06-02T09:00:00.000Z - - 0 - -
EOT
check 'a filtered stream never shows a message as still there' -e 'grep or awk only on its output' \
    'grep -e CUST-4004 -e TOTAL ops.tsv | where -f fate && grep -e CUST-4004 ops.tsv | mqlog-txn | where -f fate' <<'EOT'
UNKNOWN
UNKNOWN
EOT
check 'nor does a gap, or a slot that was used again' -e 'gap of' \
    'stream_of "put - Q 1 1; skip 5000000; put - Q 2 2; put - Q 2 3" | where -f msgid,fate' <<'EOT'
01 UNKNOWN
02 UNKNOWN
03 ON_QUEUE
EOT
check 'a stream in another order keeps what it can' -e 'sort -n' 'sort -r ops.tsv | where -g CUST-2002 -f fate,backouts' <<'EOT'
CONSUMED 5
UNKNOWN 0
EOT

upper=$(id_of 6 | tr a-f A-F)
for id in "$(id_of 6)" "$upper" "ID:$(id_of 6)" "X'$upper'" "0x$upper"; do
    check "-i takes $id" 'where -i "$id" -f msgid ops.tsv' <<'EOT'
06
EOT
done
check '-i refuses what is no id' -s 2 -e 'is not an id' 'where -i 414d5 ops.tsv'
check '-i refuses zeros' -s 2 -e 'is not an id' 'where -i 0000 ops.tsv'
check '-I names the ids that are not found' -e "not found: $(id_of 99)" \
    'printf "%s\r\n\n# more\nID:%s\n" "$(id_of 7)" "$(id_of 99)" >list && where -I list -f msgid ops.tsv' <<'EOT'
07
EOT
check 'an empty list selects nothing' -s 1 -e 'nothing found' 'where -I /dev/null ops.tsv'
check '-g finds text in any code page, escaping or property' '
    stream_of "put - Q 1 1 ccsid=500 text=5%25Zoë; put - Q 2 2 ccsid=1200 text=5%25Zoë; put - Q 3 3 body=5%25Zoë" \
        "put - Q 4 4 props=usr.a:5%25Zoë; put - Q 5 5 ccsid=37 text=5%25Zoë ccsid=1208; put - Q 6 6" | where -g "5%Zoë" -f msgid' <<'EOT'
01
02
03
04
05
EOT
check '-q warns where queues have no names' -s 1 -e 'have no name' 'stream_of "style names=no; put - Q 1 1" | where -q Q'
check 'nothing found says what was searched, and why' -s 1 -e 'from LSN 0:0:1:4464 to' -e '2025-06-02T10:00:00.000Z' \
    -e 'not persistent' -e 'waiting getter' -e 'outside the dump' 'where -g nobody ops.tsv'

stream_of 'put - IN 1 1 corr=50 group=60; put - IN 2 2 corr=50; put - OUT 1 3 corr=1 body=answer; put - ERR 1 1; put - IN 3 4' >links.tsv
check 'the story is followed both ways, but not through a shared CorrelId' 'where -g answer -f msgid,queue,via links.tsv' <<'EOT'
01 IN request
03 OUT -
01 ERR request
EOT
check '-1 follows nothing' 'where -1 -g answer -f msgid links.tsv && where -1 -i "$(id_of 60)" -f msgid,queue links.tsv' <<'EOT'
03
01 IN
EOT
check 'a message is followed across a channel, in order of arrival' '
    mqlog-records -m ONE "$FIXTURES/dumps/payments.txt" | mqlog-decode | mqlog-txn >one.tsv &&
    dump_of "at 09:41:01; put - PAY.IN 1 9" | pipeline -m TWO >two.tsv && where -g "message 9" -f qmgr,queue,fate,via two.tsv one.tsv' <<'EOT'
ONE PAYQM2 SENT xqh
TWO PAY.IN ON_QUEUE -
EOT

check 'a window of put time, open at one end' 'where -P 2025-06-02T11:55+02:00, -f msgid ops.tsv' <<'EOT'
0c
0d
EOT
check 'estimates that straddle a window, and gets without a put, are counted apart' \
    -e '1 message is left out' -e '1 get is not listed' '
    stream_of "style time=arrival; put - Q 1 1; get - Q 1; get - Q 9; at 09:30; put - Q 1 2; get - Q 1; at 09:50; put - Q 1 3" |
        where -q Q -F consumed -G 09:00,09:40 -f msgid' <<'EOT'
01
EOT
check 'a time of day is refused for a dump of two days' -s 2 -e 'give the date' \
    'stream_of "put - Q 1 1; wait 1d; put - Q 2 2" | where -P 09:00,10:00'
check 'but not for a night that has it once' -e 'reaches beyond the log' '
    stream_of "at 22:00; put - Q 1 1; wait 90m; put - Q 2 2; wait 1h; put - Q 3 3; wait 2h; put - Q 4 4" >night.tsv
    for window in 02:00,03:00 21:00,23:00 23:00,01:00 00:15, ,23:00 "04:00,05:00 -z +02:00"; do
        where -P $window -f msgid night.tsv | paste -s -d , -
    done' <<'EOT'
04
01
02,03
03,04
01
04
EOT
check 'an unknown fate is refused' -s 2 -e 'not a fate' 'where -F LOST ops.tsv'

check '-r prints the rows of the story, with its commits and rollbacks' 'where -r -g CUST-2002 -f op ops.tsv | sort | uniq -c | tr -s " " | sed "s/^ //"' <<'EOT'
1 COMMIT
6 GET
2 PUT
5 ROLLBACK
EOT

explained() {
    mqlog-where -e "$@" | tr -s ' \n' '  ' >text
}
check '-e sums up a poison loop, and says why a letter died' 'explained -g CUST-2002 ops.tsv &&
    grep -c "rolled back 5 times: first at .*:10.500Z .* last at .*:12.500Z .* 2.0 times a second.*does not name the application.*reason MQRC_BACKOUT_THRESHOLD_REACHED. It was meant for PAY.IN" text' <<'EOT'
1
EOT
check '-e gives an estimate as a range, and allows for expiry' '
    stream_of "style time=arrival; put - Q 1 1 expiry=10 appl=a%1B[2J; get - Q 1; wait 9; put - Q 1 2" | explained -g "message 1" &&
    grep -c "\"a%1B\[2J\".*got between 2025-06-02T09:00:00.000Z and 2025-06-02T09:00:09.000Z.*may have expired" text' <<'EOT'
1
EOT
check '-e does not say that a sent message arrived' 'explained -q PAYQM2 ops.tsv && grep -c "cannot show that it arrived" text' <<'EOT'
1
EOT

check "-1 with a request's id leaves out its reply" 'where -1 -i "$(id_of 1)" -f msgid ops.tsv && where -1 -r -i "$(id_of 1)" -f op,queue ops.tsv | grep PUT' <<'EOT'
01
PUT PAY.IN
EOT
check 'the end of a window shares the zone of its start' -e 'reaches beyond the log' 'where -G 2025-06-02T11:00+02:00,11:10 -f msgid ops.tsv' <<'EOT'
01
02
03
EOT
check 'an id that -g rules out is not said to be absent' -s 1 'where -i "$(id_of 1)" -g nothing ops.tsv 2>&1 | grep "not found:"'
check 'a queue that is not there is pointed out' -s 1 -e 'no queue named with -q' 'where -q pay.in ops.tsv'
check 'a dump without data is given as a reason' -s 1 -e 'without message data' \
    'stream_of "style data=no; put - Q 1 1" 2>/dev/null | where -i "$(id_of 1)"'
check 'chunks that were finished apart, and are not known to be one log, do not show a message as still there' \
    -e 'as QMGR=file' '
    { stream_of "put - Q 1 1; put - Q 2 2" && stream_of "skip 9000; get - Q 1"; } | where -f fate,why' <<'EOT'
UNKNOWN streams
UNKNOWN streams
EOT

check 'text in place of a file is told of -g' -s 2 -e 'put -g before it' 'mqlog-where CUST-2002 "$FIXTURES/dumps/payments.txt"'
check 'a table that is piped on is told of -r' -s 2 -e 'add -r to mqlog-where' \
    'mqlog-where -g CUST-2002 "$FIXTURES/dumps/payments.txt" | mqlog-show'
