# shellcheck shell=sh disable=SC2016
# mqlog-where: what came of a got message, the account of a replay, and time zones.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

where() {
    mqlog-where "$@" >found
    status=$?
    short_ids <found
    return $status
}

explained() {
    mqlog-where -e "$@" | tr -s ' \n' '  '
}

stream_of 'put - IN 1 1; start 1; get 1 IN 1; put 1 ERR 1 1; put 1 OUT 1 21 corr=1; commit 1' \
    'put - IN 1 2 appl=pay%20api user=me; wait 2; get - IN 1; put - OUT 2 22 corr=2' \
    'put - IN 1 3; start 2; put 2 OUT 3 23; get 2 IN 1; commit 2' \
    'put - IN 1 4; get - IN 1; start 3; put 3 ERR 2 4; put 3 OUT 4 24 corr=4; rollback 3' \
    'start 4; put 4 IN 1 5; put 4 COPY 1 5; commit 4; get - IN 1' \
    'put - IN 1 6; get - IN 1; put - XMIT 1 25 corr=6 body=message%206 header=xqh:Q:TWO:6' \
    'put - IN 1 7; get - IN 1; put - ERR 3 7 body=changed' \
    'put - IN 1 8; wait 1; get - IN 1; put - IN 1 8; get - IN 1' \
    'put - IN 1 9; get - IN 1; start 5; put 5 OUT 5 26 corr=9' >ops.tsv
check 'next is the first that applies, and only a committed put counts' 'where -q IN -f msgid,next,reply_seconds ops.tsv' <<'EOT'
01 msgid 0.000
02 reply 2.000
03 txn -
04 - -
05 - -
06 msgid -
07 unknown -
08 msgid -
08 - -
09 unknown -
EOT
check '-T keeps the ends, and -U lists those in doubt' -e '10 selected = 3 kept + 0 excluded + 5 moved on + 2 in doubt' \
    'where -T -q IN -F CONSUMED -f msgid ops.tsv && where -TU -q IN -f msgid,doubt ops.tsv' <<'EOT'
04
05
08
07 namesake
09 pending
EOT
check 'a report of delivery is no reply' 'sed "/$(id_of 22)/s/ccsid=/feedback=260 ccsid=/" ops.tsv | where -1 -i "$(id_of 2)" -f next' <<'EOT'
-
EOT
check '-t follows a unit of work both ways' '
    where -i "$(id_of 3)" -f msgid ops.tsv && where -t -i "$(id_of 3)" -f msgid,via ops.tsv && where -t -i "$(id_of 23)" -f msgid,via ops.tsv' <<'EOT'
03
03 -
17 txn
03 txn
17 -
EOT
check '-e mentions the unit of work' 'explained -i "$(id_of 3)" ops.tsv | grep -c "also put message $(id_of 23) on OUT"' <<'EOT'
1
EOT
check 'more columns, and patterns for queues' '
    where -q "I*" -q "*U*T" -i "$(id_of 2)" -f correlid,appl,user,length ops.tsv | sed 1q &&
    where -q "*U*T" -i "$(id_of 2)" -f correlid,get_txn ops.tsv &&
    where -t -i "$(id_of 3)" -f put_txn,get_txn ops.tsv | tr "\t" "\n" | uniq -c | awk "{ print \$1 }"' <<'EOT'
- pay api me 9
02 -
1
2
1
EOT
check '-f warns of a name that can be no key' '
    where -r -f dlh.reasn,DLH.reason,prop.ref,foo.bar,dlh.reason.2,rfh2.ccsid,prop.usr.ref,key ops.tsv 2>&1 >/dev/null | cut -d " " -f3' <<'EOT'
'dlh.reasn'
'DLH.reason'
'prop.ref'
'foo.bar'
EOT

check 'a hole after the get could hide the onward put' -e 'gap of' -e '3 selected = 1 kept + 0 excluded + 0 moved on + 2 in doubt' '
    stream_of "put - Q 1 1; get - Q 1; put - Q 2 2; skip 5000000; put - Q 1 3; get - Q 1" >hole.tsv &&
    where -T -F CONSUMED -G 09:00, -f msgid hole.tsv && where -TU -F CONSUMED -f msgid,doubt hole.tsv' <<'EOT'
03
01 unseen
02 fate
EOT
check 'so could a cut, or a filter' -s 1 -e '0 kept + 0 excluded + 0 moved on + 1 in doubt' '
    stream_of "put - Q 1 1; get - Q 1; put - R 1 1; put - S 1 2" >whole.tsv
    sed "/GET/q" whole.tsv | where -T -F CONSUMED || rows_where "\$5 != \"R\"" <whole.tsv | where -T -F CONSUMED'
check 'a time that straddles the window is in doubt' -e '1 in doubt' '
    stream_of "style time=arrival; put - Q 1 1; get - Q 1; at 09:50; put - Q 1 2" | where -TU -G 09:00,09:40 -f msgid,doubt' <<'EOT'
01 window
EOT

dump_of 'put - TWO 1 11 header=xqh:Q:TWO:1; put - TWO 2 12 header=xqh:Q:TWO:2; wait 1' \
    'start 1; get 1 TWO 1; get 1 TWO 2; put 1 SYSTEM.CHANNEL.SYNCQ 1 13; commit 1' | pipeline -m ONE >one.tsv
dump_of 'at 08:59:59; put - Q 1 1; at 09:05; get - Q 1' | pipeline -m TWO >two.tsv
dump_of 'at 08:00; put - Q 1 5' | pipeline -m TWO >early.tsv
check '-T -F SENT is what never arrived, whatever the clocks say' -e '1 kept + 0 excluded + 1 moved on' \
    'where -F SENT -f msgid,next one.tsv two.tsv && where -T -F SENT -f msgid one.tsv two.tsv' <<'EOT'
0b xqh
0c -
0c
EOT
check 'that needs the next log, for that time' -s 1 -e 'no log of the next queue manager' \
    'where -T -F SENT one.tsv || where -T -F SENT one.tsv early.tsv'
check '-e does not send the user to a log that was given' '
    explained -F SENT one.tsv two.tsv | grep -v "cannot show" | grep -c "It arrived: it was put on Q at TWO.*does not show it arriving"' <<'EOT'
1
EOT

BERLIN=CET-1CEST,M3.5.0,M10.5.0/3
pipeline "$FIXTURES/dumps/night.txt" >night.tsv
for zone in +2 +02:00 "$BERLIN" Europe/Berlin; do
    if [ "$zone" = Europe/Berlin ] && [ ! -f /usr/share/zoneinfo/$zone ]; then
        skip 'zones by name' 'no zoneinfo'
        BERLIN_IS_MISSING=yes
        continue
    fi
    check "-z $zone is the zone of windows and of printed times" 'TZ=EST5 where -z "$zone" -G 02:45,02:45:03 -f get_time night.tsv' <<'EOT'
2025-07-15T02:45:03.000+02:00
EOT
done
check 'mqlog-depth and mqlog-txn -s take -z' '
    mqlog-depth -z -3:30 -q "PAY.C*" -f time night.tsv | uniq && mqlog-depth -z +5:45 -i 1h -q PAY.IN -f time night.tsv &&
    mqlog-depth -z "$BERLIN" -p night.tsv | grep -c "from 2025-07-15T02:.*+02:00" && mqlog-txn -s -z +1 -f start_time night.tsv' <<'EOT'
2025-07-14T20:50:01.000-03:30
2025-07-15T06:00:00.000+05:45
1
2025-07-15T01:20:01.000+01:00
EOT
check 'daily samples stay at midnight when the clocks change' '
    stream_of "at 2025-03-29T12:00:00; put - Q 1 1; wait 2d; get - Q 1; at 2025-10-25T12:00:00; wait 2d; put - Q 1 2" |
        mqlog-depth -z "$BERLIN" -i 1d -f time | cut -c12- | uniq -c | awk "{ print \$1, \$2 }"' <<'EOT'
1 00:00:00.000+01:00
210 00:00:00.000+02:00
1 00:00:00.000+01:00
EOT
check 'the stream stays in UTC' -s 2 -e 'needs -s' 'mqlog-txn -z +1 night.tsv'
for zone in Europe/Berlim Europe UTC+2 CEST +25; do
    check "-z refuses $zone" -s 2 -e 'not a time zone' 'where -z "$zone" night.tsv'
done
check 'a local time that is skipped is refused' -s 2 -e 'skip 2025-03-30T02:30' 'where -z "$BERLIN" -G 2025-03-30T02:30, night.tsv'
check 'so is one that is repeated' -s 2 -e 'repeat 2025-10-26T02:10' 'where -z "$BERLIN" -G 2025-10-26T01:00,02:10 night.tsv'
check 'times of day may have zones' 'where -G 02:45+02:00,00:45:03Z -f msgid night.tsv' <<'EOT'
07
EOT
check 'a zone on one end only gets a warning' -e 'only one end' 'where -G 2025-07-15T02:45+02:00,2025-07-15T02:50 -f msgid night.tsv' <<'EOT'
07
EOT

# 4,000 payments around the window of the runbook. Writes their script, the business's spreadsheet,
# and the truth: the references to replay, and the sum.
awk 'function random(n) { seed = seed * 16807 % 2147483647; return seed % n }
BEGIN {
    seed = 12
    printf "\357\273\277Booked on 15 July\r\n\r\nAmount;reference\r\n" >"done.csv"
    print "at 2025-07-15T00:05:00.1"
    for (n = 1; n <= 4000; n++) {
        kind = random(12)
        is_booked = random(3) == 0
        body = kind == 0 ? "body={\"id\":" n "}" : (n % 5 ? "body=" : "ccsid=500 text=") "{\"pay\":{\"ref\":\"PAY-" n "\"}}"
        print "put - PAY.IN " n " " n " " body
        if (kind == 1) print "start 1; get 1 PAY.IN " n "; put 1 PAY.OUT " n " " (n + 10000) " " body "; commit 1"
        else if (kind == 2) print "start 1; get 1 PAY.IN " n "; put 1 APP.DLQ " n " " n " " body "; commit 1"
        else if (kind == 3) print "get - PAY.IN " n "; put - PAY.REPLY " n " " (n + 10000) " corr=" n
        else if (kind == 4) print "start 1; get 1 PAY.IN " n "; put 1 PAY.OUT " n " " n "; rollback 1; get - PAY.IN " n
        else if (kind == 5) print "start 1; get 1 PAY.IN " n "; rollback 1"
        else print "start 1; get 1 PAY.IN " n "; commit 1"
        print "wait 0.6"
        if (is_booked && kind != 0) printf "1,50; PAY-%d\r\n", n >"done.csv"
        if (n <= 500 || n > 3500 || kind == 5) continue
        if (kind == 0) doubt++
        else if (is_booked) excluded++
        else if (kind <= 3) moved++
        else { kept++; print "PAY-" n >"truth" }
    }
    printf "%d selected = %d kept + %d excluded + %d moved on + %d in doubt\n",
        kept + excluded + moved + doubt, kept, excluded, moved, doubt >"sum"
}' | script-dump >night.txt
sed -n '/^\$ mqlog-where -r .*-q PAY.IN/,/mqlog-extract/p' "$ROOT/man/mqlog-runbooks.7" |
    sed -e 's/^\$ //' -e 's/\\e$/\\/' -e "${BERLIN_IS_MISSING:+s/Europe.Berlin/+2/}" >runbook
check 'the replay runbook writes just the payments that were dropped' -e "$(cat sum)" '
    sh runbook && mqlog-records replay/PAY.IN.mq | mqlog-decode -f text,body | sed "s/.*\(PAY-[0-9]*\).*/\1/"' <truth

stream_of 'put - IN 1 1 body=forwarded; get - IN 1; put - OUT 1 2 body=forwarded' \
    'put - IN 2 3 body=repeated; get - IN 2; put - REPLY 1 4 corr=3; put - IN 3 5 body=repeated; get - IN 3' \
    'put - BEFORE 1 6 body=dropped; put - IN 4 7 body=dropped; get - IN 4; start 1; put 1 OUT 2 8 body=dropped; rollback 1' >shared-keys.tsv
check 'a key shows that a message moved on, or was sent twice' -e '4 selected = 1 kept + 0 excluded + 2 moved on + 1 in doubt' '
    where -q IN -k "re:(.*)" -f key,next shared-keys.tsv && where -TU -q IN -k "re:(.*)" -f msgid,doubt shared-keys.tsv' <<'EOT'
forwarded key
repeated reply
repeated -
dropped -
05 duplicate
EOT
