#!/bin/sh
# Writes QMA.txt, QMB.txt and "want" in this folder, from tests/troubles.awk. script-dump must be on
# PATH. usage: tests/trouble-night.sh SEED FAULTS [STYLE [MORE-QUEUES]]
set -eu
awk -v seed="$1" -v faults="$2" -v more_queues="${4:-0}" -v want=want -f "${0%/*}/troubles.awk" >steps
sort -k1,1n -k2,2n -o steps steps
for qmgr in QMA QMB; do
    { echo "style ${3:-}" && sed -n "s/^[0-9]* [0-9]* $qmgr //p" steps; } | script-dump >$qmgr.txt
done
