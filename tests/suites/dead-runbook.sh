# shellcheck shell=sh disable=SC2016
# The manual's runbook for dead letters loses nothing, where a plain dmpmqmsg -I does.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

awk '/^\.Ss/ { inside = /Reloading dead letters/ }
    inside { gsub(/\\e/, "\\"); if (goes_on || sub(/^\$ /, "")) { print; goes_on = /[|\\]$/ } }' "$ROOT/man/mqlog-runbooks.7" >runbook

# The queue has the fixture's four messages, and one whose only property is in a folder of its own.
stream_of "put - Q 1 32 header=rfh2:<pay%20content='properties'><ref>R-1</ref></pay>" | mqlog-extract -a -u made >/dev/null 2>&1
grep -v '^\*' made/Q.mq | cat "$FIXTURES/messages/dead.mq" - >five
size=$(wc -c <five)

# on_host NAME COMMAND: runs the command in a new folder, with a home and a queue of its own.
on_host() {
    mkdir "$1" && cp five "$1/APP.DLQ.queue" && cd "$1" && HOME=$PWD QUEUES=$PWD sh -c "$2" 2>said
}

contents() {
    mqlog-records "$1" | mqlog-decode -f msgid,format,prop.pay.ref | short_ids
}

cat >all <<'EOT'
08 MQSTR -
03 MQDEAD -
0e MQDEAD -
0f MQSTR -
20 MQHRF2 R-1
EOT
check 'a plain unload drops the property' 'on_host plain "dmpmqmsg -m QM -I APP.DLQ -f dlq.mq" && contents dlq.mq | grep ^20' <<'EOT'
20 MQSTR -
EOT
check 'on a full disk it succeeds, and the messages are nowhere' \
    'on_host lost "DISK_ROOM=0 dmpmqmsg -m QM -I APP.DLQ -f dlq.mq" && cat dlq.mq APP.DLQ.queue'

check 'the runbook loads each message once, with its properties' 'on_host sound "sh ../runbook >out" && contents loaded' <all
check 'it leaves no original, and the attributes as they were' 'cd sound && cat APP.DLQ.queue APP.DLQ.propctl APP.DLQ.put' <<'EOT'
COMPAT
ENABLED
EOT
check 'it loads them all if the disk fills while the queue is emptied' \
    'on_host late "DISK_ROOM=$((size * 3 / 2)) sh ../runbook >out" && contents loaded' <all
check 'a plain unload would take a late arrival too' 'on_host open "LATE=../five dmpmqmsg -m QM -I APP.DLQ -f dlq.mq" && test -s arrived'
check 'the runbook lets none in' 'on_host shut "LATE=../five sh ../runbook >out" && test ! -f arrived && contents loaded' <all

# The last of these has no room for the end of the last message's data.
for room in 0 $((size / 2)) $((size - 120)); do
    check "it removes and loads nothing if the copy is cut after $room bytes" \
        'on_host cut$room "DISK_ROOM=$room sh ../runbook >out"; sed 1q out && cmp APP.DLQ.queue ../five && test ! -f loaded' <<'EOT'
There is no whole copy, so nothing was removed.
EOT
done
check 'nor if the attributes cannot be set' \
    'on_host denied "NO_AUTHORITY=yes sh ../runbook >out"; sed 1q out && cmp APP.DLQ.queue ../five && test ! -f loaded' <<'EOT'
There is no whole copy, so nothing was removed.
EOT
