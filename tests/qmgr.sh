# shellcheck shell=sh disable=SC2034
# The queue managers that the stand-ins for MQ's commands share.
#
# $QUEUES/NAME.qmgr has the paths of one's `log` and `data` folders, the `events` of its life as
# tools/load-probe.c reads them, and the file `running` while it runs. One that has the file `dump`
# has that text as its log instead, in extents 12 and 13. An extent holds its records as dump text.

# Sets $state, $log and $data. Fails if crtmqm has not made the queue manager.
qmgr_open() {
    state=$QUEUES/$1.qmgr
    [ -d "$state" ] && log=$(cat "$state/log") && data=$(cat "$state/data")
}

qmgr_event() {
    echo "$*" >>"$state/events"
}

extent_name() {
    printf 'S%07d.LOG\n' "$1"
}

# Brings the extents and the log header up to date, and sets $current to the extent in use.
qmgr_write_log() {
    first=0 second_at=0
    current=$(grep -c '^advance' "$state/events")
    [ ! -f "$state/dump" ] || first=12 second_at=36 current=$((current + 13))
    if [ -f "$state/dump" ]; then
        cat "$state/dump"
    elif [ -f "$state/messages" ]; then
        load-probe -e "$state/events" "$state/messages"
    fi | awk -v folder="$log" -v extent=$first -v second_at=$second_at '
        /^AMQ/ { next }
        /^LOG RECORD/ {
            split($5, words, ":")
            if (++records == second_at || (records > 1 && words[3] - high > 16))
                extent++
            high = words[3]
            file = sprintf("%s/active/S%07d.LOG", folder, extent)
        }
        /Start Checkpoint/ { head = extent }
        { print >(records ? file : folder "/amqhlctl.lfh") }
        END { print "HeadExtentID  . : " head + 0 >(folder "/amqhlctl.lfh") }'
    # MQ makes extents before it needs them.
    touch "$log/active/$(extent_name "$current")" "$log/active/$(extent_name $((current + 1)))"
}
