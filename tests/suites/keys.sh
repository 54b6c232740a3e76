# shellcheck shell=sh disable=SC2016
# mqlog-where: business keys, and the lists that select and exclude by them.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# keys_of SPEC PUT_WORDS...: the key of each of those messages.
keys_of() {
    spec=$1
    shift
    slot=0
    for words; do
        slot=$((slot + 1))
        printf 'put - Q %s %s %s\n' $slot $slot "$words"
    done | script-dump | pipeline - | mqlog-where -k "$spec" -f key
}

check 'json: finds a member at any depth, and the top one first' -e '3 messages have no key' '
    keys_of json:ref "body={\"a\":[{\"ref\"%20:%20\"P\\u00e9\\/1\"}]}" "body={\"x\":{\"ref\":\"B\"},\"ref\":12}" \
        "body={\"note\":\"\\\"ref\\\":\\\"C\\\"\",\"xref\":\"D\",\"v\":\"ref\"}" "body=[{\"ref\":\"E\"},{\"ref\":\"F\"}]" \
        "body={\"ref\":null}" "body={\"ref\":\"PAY-7" "body={\"ref\":\"%20a%20b%20\"}"' <<'EOT'
Pé/1
12
-
E,F
-
-
a b
EOT
check 'a dotted path chooses among namesakes' \
    'keys_of json:pay.ref "body={\"ref\":\"A\",\"all\":{\"pay\":{\"n\":{},\"ref\":\"B\"},\"x\":{\"ref\":\"C\"}}}"' <<'EOT'
B
EOT
check 'a key is found behind headers, in any code page' '
    keys_of json:ref "ccsid=500 text={\"ref\":\"Zoë-1\"} header=zdlh:2053:Q:M" "ccsid=1200 text={\"ref\":\"Zoë-2\"}" \
        "ccsid=819 text={\"ref\":\"Zoë-3\"} header=rfh2:<usr><a>{\"ref\":\"no\"}</a></usr> header=xqh:Q:M:9"' <<'EOT'
Zoë-1
Zoë-2
Zoë-3
EOT
check 'xml: reads prefixes, entities and CDATA, and passes over comments' '
    keys_of xml:Id "body=<?xml?><!DOCTYPE%20d><p:d><!--<Id>no</Id>--><MsgId>no</MsgId><p:Id%20a=\"1\">A&amp%3B1</p:Id></p:d>" \
        "body=<Id><![CDATA[B<]]></Id>" && keys_of xml:b.Id "body=<d><a><Id>no</Id></a><b><Id>C</Id></b></d>"' <<'EOT'
A&1
B<
C
EOT
check 'prop:, at: and re:' -e '1 message has no key' '
    keys_of prop:usr.ref props=usr.refs:no,usr.ref:A "header=rfh2:<usr><ref>B</ref></usr>" &&
    keys_of at:2,6 "ccsid=37 text=01PAY-1%20EUR header=dlh:2053:Q:M" body=01PAY-7 &&
    keys_of "re:REF=([A-Z0-9-]+)" "body=%00%01REF=PAY-2,"' <<'EOT'
A
B
PAY-1
-
PAY-2
EOT
for spec in ref json: prop:ref at:1 at:1,0 re:PAY 're:(a)(b)' 're:(a'; do
    check "-k refuses $spec" -s 2 -e '-k:' 'mqlog-where -k "$spec" /dev/null'
done
check 'a list needs -k' -s 2 -e 'need -k' 'echo A | mqlog-where -X - /dev/null'

slot=0
for key in PAY-7 PAY-77 PAY-8 00123 123456789012345678; do
    slot=$((slot + 1))
    echo "put - Q $slot $slot body={\"ref\":\"$key\"}"
done | script-dump | pipeline - >ops.tsv

by_key() {
    mqlog-where -k json:ref -f key "$@" ops.tsv
}

printf 'PAY-7\n\n  "PAY-8" \nPAY-7\n' >plain
printf 'Booked, by day; reference\n\nDay,"Note, long", REFERENCE \n1,"a ""b""\nc,PAY-77,",PAY-7\n,,\n2,, PAY-8 \n' >commas
printf 'sep=;\nReference\nAmount;Reference\n1,50;="PAY-7"\nAmount;Reference\n2,50;PAY-8;\n' >semicolons
printf 'Day\tReference\n\tPAY-7\n2\tPAY-8\n' >tabbed
printf 'Reference\nPAY-7\nPAY-8,\n' >one:column
for list in plain commas:reference semicolons:Reference tabbed:Reference one:column:Reference; do
    check "-K takes whole keys from $list, however it is saved" '
        for way in crlf bom utf16le utf16be no-final-newline; do
            saved_as $way <"${list%:*}" >"$way-${list%:*}" && by_key -K "$way-$list" | tr "\n" " " && echo
        done | uniq -c | tr -s " " | sed -e "s/^ //" -e "s/ \$//"' <<'EOT'
5 PAY-7 PAY-8
EOT
done
check '-X excludes whole keys, names what matched nothing, and gives the sum' -e 'not found: PAY-9' -e '1 of 3 keys' \
    -e '5 selected = 3 kept + 2 excluded + 0 moved on + 0 in doubt' 'printf "PAY-9\n\302\240PAY-8\n" | cat plain - >list && by_key -X list -N 1' <<'EOT'
PAY-77
00123
123456789012345678
EOT
check 'a heading that is taken for a key stops the run, with the form that names it' -s 2 \
    -e 'not found: Reference; if that is a heading, give the list as FILE:HEADING' \
    'printf "Reference\nPAY-7\n" >list && mqlog-where -k json:ref -X list "$FIXTURES/dumps/night.txt"'
check 'a key that a spreadsheet or a typist may have changed is in doubt' -e '1 kept + 1 excluded + 0 moved on + 3 in doubt' \
    'printf "%s\n" PAY-7 "pay 8" 123 123456789012345000 >list && by_key -X list -N 3 -U -f key,doubt' <<'EOT'
PAY-8 lookalike
00123 lookalike
123456789012345678 lookalike
EOT
stream_of 'put - Q 1 1 body=123456789012345000; put - Q 2 2 body=123456789012345001; put - Q 3 3 body=123456789012346001' >long.tsv
check 'so is one that was rounded to the key of another message, and that message too' -e '1 kept + 0 excluded + 0 moved on + 2 in doubt' \
    'echo 123456789012345000 >list && mqlog-where -k "re:(.*)" -X list -U -f key,doubt long.tsv' <<'EOT'
123456789012345000 lookalike
123456789012345001 lookalike
EOT
check 'but not if the list shows that it has kept its digits' -e '1 kept + 2 excluded + 0 moved on + 0 in doubt' \
    'echo 123456789012346001 >>list && mqlog-where -k "re:(.*)" -X list -f key long.tsv' <<'EOT'
123456789012345001
EOT
for query in '-g 123' '-k at:0,3 -D key' '-k prop:usr.a -D key'; do
    check "$query says that a stream is masked" -s 1 -e 'it is masked' 'mqlog-mask long.tsv | mqlog-where $query'
    check "$query says that a dump has no data" -s 1 -e 'dump again without -d' \
        'stream_of "style data=no; put - Q 1 1" | mqlog-where $query'
done
check 'a key whose accents are written apart is in doubt' -e '1 in doubt' '
    printf "A\nZoe\314\210\n" >list && stream_of "put - Q 1 1 body=A; put - Q 2 2 body=Zoë; put - Q 3 3 body=B" |
        mqlog-where -k "re:(.*)" -X list -N 1 -f key' <<'EOT'
B
EOT

# refused NAME TEXT COLUMN CONTENT
refused() {
    printf '%b' "$4" >list
    check "-X refuses $1" -s 2 -e "$2" "by_key -X list$3"
}
refused 'a list that matches nothing' 'no entry matches any message' '' 'PAY-1\n'
refused 'an empty list' 'no entry matches any message' '' ''
refused 'a key turned into a number' 'list:2: "1.23E+17" has been turned' '' 'PAY-7\n1.23E+17\n'
refused 'the same with a decimal comma' 'has been turned' :r 'a;r\n1;PAY-7\n2;1,23E+17\n'
refused 'a table without its column' 'name the column' '' 'PAY-7\nPAY-8,2\n'
refused 'a column that is not there' "no row names a column 'r'" :r 'a,b\nPAY-7,1\n'
refused 'two columns of one name' 'two columns' :r 'r,R\nPAY-7,1\n'
refused 'a second table' 'second table' :r 'r,a\nPAY-7,1\na,r\n1,PAY-8\n'
refused 'a row whose columns have shifted' 'more cells' :r 'a,r\n1,PAY-7\n1,50,PAY-8\n'
refused 'an open quote' 'quote is not closed' :r 'r,a\nPAY-7,"x\nPAY-8,y\n'
refused 'text that is not UTF-8' 'not UTF-8' '' 'PAY-7\nZo\0353\n'
refused 'a workbook' 'not text' '' 'PK\03\04\024\0\06\0'

check '-I takes a table, or a list with a heading' -e 'taken for a heading' '
    printf "n;MsgId\r\n1;ID:%s\r\n;\r\n" "$(id_of 2)" >list && by_key -I list:msgid &&
    printf "Lost messages\n%s\n,,\n" "$(id_of 3)" >list && by_key -I list' <<'EOT'
PAY-77
PAY-8
EOT
check '-I refuses a list of keys' -s 2 -e 'use -K' 'by_key -I plain'
check '-k adds a column, and a key to the rows of -r' \
    'mqlog-where -k json:ref -K plain ops.tsv | cut -f12 && by_key -r -K plain -f op,key' <<'EOT'
PAY-7
PAY-8
PUT PAY-7
PUT PAY-8
EOT
check 'a message without a key, or a damaged one, never passes -X' -s 3 -e '0 kept + 1 excluded + 0 moved on + 2 in doubt' '
    stream_of "put - Q 1 1 body=PAY-7; put - Q 2 2 body=hello; put - Q 3 3 body=PAY-9" |
        sed "/PAY-9/s/ccsid=/error=cut ccsid=/" | mqlog-where -k "re:(PAY-[0-9]+)" -X plain -N 1 -U -f doubt' <<'EOT'
nokey
damaged
EOT

stream_of 'put - Q 1 1 body=A1; put - R 1 2 body=A1; get - Q 1; put - Q 1 3 body=A2; put - Q 2 4 body=B1' \
    'start 1; put 1 Q 3 5 body=B1; rollback 1; put - Q 4 6 body=A1 header=rfh2:<usr><n>2</n></usr>' \
    'start 2; put 2 Q 5 7 body=B1' >twice.tsv
check '-D keeps the committed puts that repeat another on their queue' -e '1 put not known to have committed' '
    mqlog-where -D key -k at:0,1 -f msgid twice.tsv | short_ids && mqlog-where -D body -f msgid,queue twice.tsv | short_ids' <<'EOT'
01
03
06
01 Q
06 Q
EOT
