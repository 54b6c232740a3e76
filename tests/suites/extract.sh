# shellcheck shell=sh disable=SC2016
# mqlog-extract -o and -c, and mqlog-scraper.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"
dump_of 'start 1; put 1 A/B 1 1 corr=2 props=usr.a:b; put 1 Q 2 1 body=again; commit 1' \
    'put - Q 3 3; put - Q 4 3; start xa1; get xa1 Q 4' >dump.txt
pipeline dump.txt >ops.tsv

check '-o writes a file for each put but a compaction copy' \
    'mqlog-extract -o out/deep -f file,body ops.tsv | grep msg | short_ids && ls -A out/deep | short_ids && cat out/deep/*.msgdata && echo' <<'EOT'
t00000000000000070000_01.msgdata -
t00000000000000070000_01_2.msgdata -
t00000000000000072010_03.msgdata -
summary.txt
t00000000000000070000_01.msgdata
t00000000000000070000_01.msgprops
t00000000000000070000_01_2.msgdata
t00000000000000072010_03.msgdata
message 1againmessage 3
EOT
check 'a semicolon in an edited stream adds no column to summary.txt' '
    sed "s|A/B|A/B;|" ops.tsv | mqlog-extract -o edited >/dev/null 2>&1 && sed 1q edited/summary.txt | cut -d";" -f9' <<'EOT'
1/A/B%3B
EOT
check 'summary.txt has the columns and padding of the scraper' \
    'short_ids <out/deep/summary.txt | sed -e "s/0\{48\}/ZEROS/g" -e "s/ \{48\}/NONE/g" -e "s/XID:0002.*01;/XID;/"' <<'EOT'
t00000000000000070000;PUT      ;<0:0:1:4724>    ;01;2025-06-02/09:00:00:000;02;ZEROS;TranType: MQI    TranNum{High 0, Low 1};1/A/B;;COMMITTED
t00000000000000070000;PUT      ;<0:0:1:5501>    ;01;2025-06-02/09:00:00:000;ZEROS;ZEROS;TranType: MQI    TranNum{High 0, Low 1};2/Q;;COMMITTED
t00000000000000070000;COMMIT   ;<0:0:1:6214>    ;NONE;                       ;NONE;NONE;TranType: MQI    TranNum{High 0, Low 1};2;0;COMMITTED
t00000000000000072010;PUT      ;<0:0:1:6474>    ;03;2025-06-02/09:00:00:000;ZEROS;ZEROS;TranType: NULL;3/Q;;COMMITTED
t00000000000000072727;PUT      ;<0:0:1:7191>    ;03;2025-06-02/09:00:00:000;ZEROS;ZEROS;TranType: NULL;4/Q;;COMPACTION
t00000000000000073444;GET      ;<0:0:1:8168>    ;03;                       ;ZEROS;ZEROS;XID;;4/Q;INFLIGHT
t00000000000000073444;INFLIGHT ;<0:0:1:8168>    ;NONE;                       ;NONE;NONE;XID;0;1;INFLIGHT
EOT
check 'files and folders are private, whatever the umask' \
    'umask 0 && mqlog-extract -o private/in ops.tsv >/dev/null && find private ! \( -type d -perm 700 \) ! \( -type f -perm 600 \)'
check 'nothing is overwritten without -F' -s 2 -e 'already exists' -e '-F' \
    'echo mine >out/deep/summary.txt; mqlog-extract -o out/deep ops.tsv; status=$?; cat out/deep/summary.txt; exit $status' <<'EOT'
mine
EOT
check '-F replaces a link, and not what it points to' '
    echo mine >target && rm out/deep/summary.txt && ln -s ../../target out/deep/summary.txt &&
    mqlog-extract -F -o out/deep ops.tsv >/dev/null && cat target && count <out/deep/summary.txt' <<'EOT'
mine
7
EOT
check '-n writes only the summary' 'mqlog-extract -n -o only ops.tsv >/dev/null && ls -A only' <<'EOT'
summary.txt
EOT
check 'a changed row cannot name a file outside the folder' -s 3 -e malformed '
    sed -n 3p ops.tsv | awk -F "\t" -v OFS="\t" "{ \$6 = \"../x\"; \$8 = \"/../../y\"; print }" | mqlog-extract -o jail -f file' <<'EOT'
t00000000000000000000_000000000000000000000000000000000000000000000000.partial
EOT
check 'a body that differs from its length is damaged' -s 3 -e 'has 4 bytes but length is 5' \
    'sed -n "4s/again/agai/p" ops.tsv | mqlog-extract -o short >/dev/null; status=$?; ls short | short_ids; exit $status' <<'EOT'
summary.txt
t00000000000000070000_01.partial
EOT
check 'a stream without bodies is an error' -s 3 -e 'without mqlog-decode -n' 'mqlog-decode -n ops.tsv | mqlog-extract -c'

check '-c writes the bodies' -e 'left out 1 compaction copy' 'mqlog-extract -c ops.tsv && echo && mqlog-extract -ca ops.tsv && echo' <<'EOT'
message 1againmessage 3
message 1againmessage 3message 3
EOT
stream_of 'put - Q 1 1 ccsid=819 text=Zoë header=rfh2:<a/> header=zdlh:1:Q:M' >headed.tsv
check '-p leaves out the headers, and -t converts' \
    'mqlog-extract -c headed.tsv | wc -c | tr -d " " && mqlog-extract -cp headed.tsv | tr "\353" E && mqlog-extract -ct headed.tsv && echo' <<'EOT'
219
ZoEZoë
EOT
check 'nothing to write is status 1' -s 1 'grep GET ops.tsv | mqlog-extract -c'
check 'a mode must be chosen' -s 2 -e 'choose one of' 'mqlog-extract ops.tsv'
check 'only one mode can be' -s 2 -e 'cannot be used together' 'mqlog-extract -c -o x ops.tsv'

check 'the scraper writes the same files' \
    'mqlog-scraper -b little-endian -i dump.txt -o "scraped out" && diff -r "scraped out" private/in && mqlog-scraper -Fn -o only <dump.txt'
check 'the scraper fails if the first stage does, and writes nothing' -s 2 -e 'cannot open' \
    'mqlog-scraper -i absent -o nothing; status=$?; ! test -e nothing && exit $status'
check 'the scraper fails if the last stage does' -s 2 -e 'already exists' 'mqlog-scraper -i dump.txt -o only'
check 'the scraper tells of damage' -s 3 -e 'error=' 'sed /^00032/d dump.txt | mqlog-scraper -o damaged'
check 'the summary of a dump that was read in part is not summary.txt' -s 2 -e 'out of log order' \
    '{ grep -v ^AMQ7702 dump.txt && sed -n "/^LOG RECORD/,\$p" dump.txt; } | mqlog-scraper -n -o part; status=$?; ls part; exit $status' <<'EOT'
summary.partial
EOT
check 'a masked message is not called damaged, and gets no file' -s 3 -e 'left out 1 masked message' \
    'stream_of "put - Q 1 1" | mqlog-mask | mqlog-extract -a -o masked >/dev/null; status=$?; ls masked; exit $status' <<'EOT'
summary.txt
EOT
