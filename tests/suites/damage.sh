# shellcheck shell=sh disable=SC2016,SC2034
# Damaged input: the row gets error=, the rest goes on, and no payload passes for whole.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
dump_of 'put - Q 1 1 size=100; get - Q 1; put - Q 1 2 size=100; get - Q 1' >dump.txt

# Edits the second put with a sed command.
damaged() {
    sed "/LSN <0:0:1:5532>/,/LSN <0:0:1:6340>/{
$1
}" dump.txt | mqlog-records | mqlog-decode | mqlog-txn >rows
    status=$?
    show 'NR > 1 && $4 != "TOTAL"' op,msgid,error <rows 2>/dev/null | sed 's/	[a-z][^	]*$/ error/'
    return $status
}

while IFS='|' read -r what edit; do
    check "$what in the body: the ids stand" -s 3 -e "standard input:" -e 0:0:1:5532 'damaged "$edit"' <<'EOT'
PUT 01 -
GET 01 -
PUT 02 error
GET 02 -
EOT
done <<'EOT'
a lost line|/^00464/d
a lost last line|/^00544/d
a repeated line|/^00464/p
a letter that is no digit|/^00464/s/ 2C / 2X /
a changed digit|/^00464/s/ 31 / 37 /
several changed digits|/^00464/s/ 2C 31 30 2C 31 31 2C / 2C 37 37 2C 37 37 2C /
a lost byte|/^00464/s/ 2C / /
a length too long|s/: 548/: 549/
a length too short|s/: 548/: 547/
EOT
check 'damage in the header lends no ids' -s 3 -e 'hex line is missing' 'damaged /^00048/d' <<'EOT'
PUT 01 -
GET 01 -
PUT - error
GET - -
EOT
check 'a put that lost all its data' -s 3 -e 'data is missing' 'damaged "/^00[0-9]*:/d"' <<'EOT'
PUT 01 -
GET 01 -
PUT - error
GET - -
EOT
check 'so did the first put of a dump' -s 3 -e 'data is missing' 'sed "1,/LSN <0:0:1:5272>/{
/^00[0-9]*:/d
}" dump.txt | mqlog-records >/dev/null'
# The first put loses its data, and more than one read's worth of empty lines follows the next record.
dump_of 'put - Q 1 1; get - Q 1; line PAD; put - Q 2 2' |
    awk '/^PAD/ { for (i = 0; i < 4000; i++) printf "%99s\n", ""; past = 1; next } past || !/^00[0-9]*:/' >far.txt
check 'wherever the reading of the input pauses' -s 3 -e 'data is missing' '
    mqlog-records far.txt >rows 2>/dev/null; ! grep nodata rows && dd bs=512 <far.txt 2>/dev/null | mqlog-records >piped
    status=$?; cmp rows piped && exit $status'
check 'a header whose length lies' -s 3 -e 'of its 740 stored bytes' 'damaged "/^00032/s/ 64 00 00 00 \\(.*\\)  .*/ 24 01 00 00 \\1/"' <<'EOT'
PUT 01 -
GET 01 -
PUT 02 error
GET 02 -
EOT
check 'a lost first line does not merge two records' -s 3 -e 'LOG RECORD line is missing' 'damaged /5532/d' <<'EOT'
PUT 01 -
GET 01 -
PUT 02 error
GET 02 -
EOT
check 'a put that lost its XTranid is not called committed' -s 3 -e XTranid 'damaged /^XTranid/d >/dev/null; status=$?; cut -f4,7 rows | sed -n 4p; exit $status' <<'EOT'
PUT UNKNOWN
EOT
check 'a damaged message goes to .partial' -s 3 -e 'error=' \
    'damaged /^00464/d >/dev/null; mqlog-extract -o out rows >/dev/null; status=$?; ls out | short_ids; exit $status' <<'EOT'
summary.txt
t00000000000000070000_01.msgdata
t00000000000000071068_02.partial
EOT

dump_of 'start xa1; put xa1 Q 12 1 size=90 pieces=480; prepare xa1; commit xa1; start 1; get 1 Q 12; table 1; rollback 1' >small.txt
make-queuefile >small.q
for file in small.txt small.q "$FIXTURES"/messages/*.mq "$FIXTURES"/messages/*.txt; do
    check "${file##*/} cut at every byte gives no wrong row that looks right" 'cut-everywhere "$file"'
done

check 'a claimed length past the limit is refused' -s 3 -e 'limit of 128 MiB' 'damaged "s/: 548/: 99999999999/" >/dev/null'
check 'so is one in the message header' -s 3 -e 'limit of 128 MiB' \
    'damaged "/^00032/s/ 64 00 00 00 \\(.*\\)  .*/ 64 00 00 70 \\1/" >/dev/null'
check 'so is an endless line' -s 2 -e 'limit of 16 MiB' 'tr "\0" x </dev/zero 2>/dev/null | mqlog-records'
