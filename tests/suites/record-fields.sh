# shellcheck shell=sh disable=SC2016
# What mqlog-records tells later programs of how a run ended, and of records that lack their own
# fields or have those of another.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# last_row FIELDS: those of the last record of the dump on standard input.
last_row() {
    mqlog-records -f "$1" >rows
    status=$?
    tail -n 1 rows
    return $status
}

# splice N FROM M TO: removes the text after the line FROM of record N, up to the line TO of record M.
splice() {
    awk -v n="$1" -v from="^$2" -v m="$3" -v to="^$4" '
        /^LOG RECORD/ { record++ }
        record == m && $0 ~ to { lost = 0 }
        !lost { print }
        record == n && $0 ~ from && !done++ { lost = 1 }'
}

dump_of 'put - Q 1 1; get - Q 1' >good.txt
sed '$d' good.txt >open.txt

check 'a run that closes with an error ends on last=yes, and quotes the cause' -e 'may go on' \
    '{ cat open.txt; echo "AMQ7722E: 100% gone"; echo "AMQ7716E: failed"; } | last_row op,last,closed' <<'EOT'
GET yes AMQ7722E:%20100%25%20gone
EOT
check 'the cause may be a message that is not known, or be missing' -e 'may go on' '
    { cat open.txt; echo "AMQ7799E: new"; echo "AMQ7716E: failed"; } | last_row last,closed
    { cat open.txt; echo "AMQ7716E: failed"; } | last_row last,closed' <<'EOT'
yes AMQ7799E:%20new
yes AMQ7716E:%20failed
EOT
check 'no more than 200 bytes of it are kept' -e 'may go on' \
    '{ cat open.txt; printf "AMQ7716E:%0900d\n" 0; } | last_row closed | awk "{ print length(\$0) }"' <<'EOT'
200
EOT
check 'an error with no closing message leaves the dump cut' -e 'may go on' \
    '{ sed 1d open.txt; echo "AMQ7722E: gone"; } | last_row last,closed' <<'EOT'
- -
EOT
check 'so does one that closes the run inside a record' -s 3 -e MapIndex \
    '{ splice 2 PrevLSN 3 none <open.txt; echo "AMQ7716E: failed"; } | last_row last,closed' <<'EOT'
- -
EOT
check 'the error of one run is not laid on the next' -e 'may go on' \
    '{ dump_of "style closing=error; start 1"; cat good.txt; } | last_row last,closed' <<'EOT'
yes -
EOT
check 'a notice that is not known changes nothing, wherever it stands' '
    mqlog-records good.txt >want
    awk "1; /^(AMQ7701|PrevLSN|00032)/ { print \"AMQ7777I: news\" }" good.txt | mqlog-records | diff want -'
check 'mqlog-mask and mqlog-check do not pass the message on' '
    { cat open.txt; echo "AMQ7715E: /home/SECRET"; echo "AMQ7716E: failed"; } >private.txt
    { pipeline private.txt 2>/dev/null | mqlog-mask; mqlog-check private.txt; } >shown 2>&1
    ! grep SECRET shown && grep -c -e closed=masked -e "Verdict: sound" shown' <<'EOT'
2
EOT

dump_of 'put - PAY.IN 12 1; put - PAY.IN 1 2; get - PAY.IN 1; get - PAY.IN 12; put - OTHER 1 3' >gets.txt
check 'a get that stops anywhere up to the end of its slot is reported, and its message is not ON_QUEUE' '
    awk "/^LOG RECORD/ { n++ } { print >(n < 4 ? \"head\" : n == 4 ? \"get\" : \"tail\") }" gets.txt
    for end in "AQM Ge" "AQM Get Message" "Eyecatcher" "TranType: NU" ": PAY" "Counter" "PrevLSN" "MapIndex  . . . : 1"; do
        { cat head; sed -n -e "s/\(.*$end\).*/\1/p" -e "/$end/q" -e p get; cat tail; } >cut.txt
        mqlog-records cut.txt >rows 2>/dev/null
        echo "$? $(mqlog-decode <rows | mqlog-txn | mqlog-where -f fate | sed 1q)"
    done 2>/dev/null | uniq -c | tr -d " "' <<'EOT'
83UNKNOWN
EOT

dump_of 'start 1; start 2; commit 2; put 1 Q 1 1; get - Q 7; purge Q; put - Q 2 2; get - Q 8; get - R 9; table 1' >mixed.txt
spliced() {
    splice "$@" <mixed.txt | mqlog-records -f op,unread,type | grep -v ' *-.-$' | grep -v CHECKPOINT
}
check 'the start of one record on the end of another is neither' -e 'fields of another record' '
    spliced 3 LogRecdType 4 XTranid; spliced 3 LogRecdType 5 XTranid; spliced 3 LogRecdType 6 XTranid
    spliced 5 LogRecdType 7 XTranid; spliced 6 LogRecdType 7 XTranid; spliced 8 PrevLSN 9 QueueName' <<'EOT'
OTHER op ATM%20Commit%20Transaction
PURGE - AQM%20Purge%20Queue
OTHER op ATM%20Commit%20Transaction
PURGE - AQM%20Purge%20Queue
OTHER op ATM%20Commit%20Transaction
OTHER op AQM%20Get%20Message
OTHER op AQM%20Purge%20Queue
PURGE - AQM%20Purge%20Queue
OTHER op AQM%20Get%20Message
EOT
check 'a transaction table that has lost its entries does not pass for an empty one' -s 3 -e TranCount \
    'splice 11 PrevLSN 12 LOG <mixed.txt | mqlog-records >/dev/null'
check 'fields that no other type needs leave a record sound' -e 'unknown field' '
    dump_of "start 1; line Flags . . : 7; put 1 Q 1 1; line Qid . . : {Hash 1, Counter: 1}; commit 1" \
        "line Data.Length . . : 2; line 00000:  01 02; get - Q 1; line Data.Length . . : 0" >odd.txt
    mqlog-records -f op,error odd.txt' <<'EOT'
HEADER -
START -
PUT -
COMMIT -
GET -
EOT

check 'an unknown type says whether it could have a slot' -e 'unknown record type' '
    for lines in "" "line ObjectType . . : Queue" "line Position . . : 12" "line Position . . : 0x0C" \
        "line Kind . . : big   MapIndex . . : 3" "line Position 12" "line 00000:  41 51 52 48" "line MapIndex . . : 3"; do
        dump_of "image Q; $lines" | last_row maybeslot
    done | paste -s -' <<'EOT'
no no yes yes yes yes yes -
EOT

check 'mqlog-scraper gives status 3 for a dump that is cut between two records' -e 'cut short' '
    mqlog-scraper -Fn -o found -i open.txt; echo $?
    mqlog-scraper -FHn -o found -i open.txt >rows; echo $?
    mqlog-scraper -FHn -f op -o found -i open.txt >rows; echo $? && paste -s rows
    mqlog-scraper -Fn -o found -i good.txt; echo $?' <<'EOT'
3
3
3
op HEADER PUT GET TOTAL
0
EOT
