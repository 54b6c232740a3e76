# shellcheck shell=sh disable=SC2016
# mqlog-depth: counting as MQ does, sampling, totals and the chart.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

depths() {
    stream_of "$@" | mqlog-depth -f queue,curdepth,uncom,msgage
}

check 'uncommitted work is counted as MQ counts it' \
    'depths "start 1; put 1 Q 1 1; wait 1; commit 1; wait 1; start 1; get 1 Q 1; put 1 R 1 2; wait 1.9; commit 1"' <<'EOT'
Q 1 1 0
Q 1 0 1
Q 0 1 2
R 1 1 0
Q 0 0 0
R 1 0 1
EOT
check 'a rollback undoes a put and a get' \
    'depths "put - Q 1 1; wait 5; start 1; get 1 Q 1; put 1 Q 2 2; rollback 1; undo 1 Q 2; end 1"' <<'EOT'
Q 1 0 0
Q 0 1 5
Q 1 2 5
Q 1 0 5
EOT
check 'the age is that of the oldest, compaction changes nothing, and a purge empties' '
    depths "put - Q 1 1; wait 10; put - Q 2 2; wait 10; put - Q 3 3; put - Q 4 1 puttime=09:00 arrival=09:00" \
        "get - Q 2; get - Q 4; purge Q"' <<'EOT'
Q 1 0 0
Q 2 0 10
Q 3 0 20
Q 2 0 20
Q 1 0 0
Q 0 0 0
EOT

stream_of 'put - Q 1 1; wait 3; get - Q 8; get - Q 9' >older.tsv
check 'older messages that leave were there from the start' -e 'Q started with at least 2' -e '-d QUEUE=N' \
    'mqlog-depth -f curdepth older.tsv && mqlog-depth -s -f peak,final older.tsv' <<'EOT'
3
2
1
3 1
EOT
check 'they count in a window that closes before they leave, and against a -d that is too low' -e 'more than -d says' \
    'mqlog-depth -s -W 09:00:00,09:00:01 -d Q=1 -f peak,final older.tsv' <<'EOT'
3 3
EOT
check 'one that is rolled back and got again, or moved by compaction, counts once' -e 'at least 2' '
    stream_of "start 1; get 1 Q 8; rollback 1; get - Q 8; put - Q 1 1 arrival=07:00:00 puttime=07:00:00; get - Q 1" |
        mqlog-depth -s -f peak,final' <<'EOT'
2 0
EOT
check 'a get whose put may be in a hole shows no older message' -e 'gap of' \
    'stream_of "put - Q 1 1; skip 5000; get - Q 8" | mqlog-depth -f curdepth' <<'EOT'
1
-
EOT
check 'a chart says that its depths are at least these, unless -d gives the start' -e 'at least 2' \
    'mqlog-depth -p older.tsv | grep -c "at least these"; mqlog-depth -p -d Q=2 older.tsv | grep "at least" | count' <<'EOT'
1
0
EOT
check '-d gives it, and the age is not known until they are gone' 'mqlog-depth -d Q=2 -f curdepth,msgage older.tsv' <<'EOT'
3 -
2 -
1 3
EOT
check '-d needs a number' -s 2 -e 'QUEUE=N' 'mqlog-depth -d Q older.tsv'

stream_of 'wait 0.5; put - Q 1 1; put - R 1 2; start 1; get 1 Q 1; wait 4.5; commit 1; wait 1.2; put - Q 1 3' >held.tsv
check '-i shows the age rising while the depth is 0' 'mqlog-depth -i 2 -q Q -f time,curdepth,uncom,msgage held.tsv' <<'EOT'
2025-06-02T09:00:02.000Z 0 1 1
2025-06-02T09:00:04.000Z 0 1 3
2025-06-02T09:00:06.000Z 0 0 0
EOT
check '-s sums up each queue' 'mqlog-depth -s -H held.tsv' <<'EOT'
queue puts gets rollbacks peak final max_age hidden_seconds
Q 2 1 0 1 1 4 4.500
R 1 0 0 1 1 5 0.000
EOT
check 'a queue that is not there is status 1' -s 1 -e 'no put or get' 'mqlog-depth -q S held.tsv'
check 'a filtered stream gets a warning' -e 'grep or awk only on its output' 'grep -v GET held.tsv | mqlog-depth >/dev/null'

check 'the chart keeps a name as text' '
    stream_of "put - NAME 1 1; wait 1; get - NAME 1" | sed "s/NAME/<script>\\&\"Q/" | mqlog-depth -p >chart.svg &&
    ! grep -e "<script" -e href chart.svg && grep -c "&#60;script&#62;&#38;&#34;Q" chart.svg && sed -n "1s/ .*//p;\$p" chart.svg' <<'EOT'
1
<svg
</svg>
EOT
check 'the chart of a long log is small, and keeps the peak' '
    gendump -w small -n 5000 | pipeline >long.tsv && mqlog-depth -p -q PAY.Q1 long.tsv >chart.svg &&
    test "$(wc -c <chart.svg)" -lt 30000 && grep -c ">$(mqlog-depth -s -q PAY.Q1 -f peak long.tsv)</text>" chart.svg' <<'EOT'
1
EOT

stream_of 'put - Q 1 1; put - Q 2 2; put - Q 3 3; get - Q 3; at 09:10; get - Q 1; at 09:20; put - Q 1 4; at 09:30; purge Q' >day.tsv
check '-W keeps the changes, samples and totals of a window' '
    mqlog-depth -W 09:05,09:20 -f time,curdepth day.tsv && mqlog-depth -W 11:05,11:25 -z +02:00 -i 300 -f curdepth,msgage day.tsv &&
    mqlog-depth -s -W 09:05,09:25 day.tsv' <<'EOT'
2025-06-02T09:10:00.000Z 1
2025-06-02T09:20:00.000Z 2
2 300
1 600
1 900
2 1200
2 1500
Q 1 1 0 2 2 1500 0.000
EOT
check 'and draws only that' 'mqlog-depth -p -W 09:05,09:25 day.tsv | grep -c "from 2025-06-02T09:05:00.000Z to 2025-06-02T09:25:00.000Z"' <<'EOT'
1
EOT
check 'a window outside the log is status 1' -s 1 -e 'no part of the log' 'mqlog-depth -s -W 10:00,11:00 day.tsv'
