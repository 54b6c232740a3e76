# shellcheck shell=sh disable=SC2016
# What a terminal is sent.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

if ! on-terminal 1 true; then
    skip 'all' 'no pseudo-terminal'
    exit
fi

check 'a body with control codes does not reach it' -s 2 -e 'redirect the output' '
    stream_of "put - Q 1 1 body=plain%0A; put - Q 2 2 body=%1B[2J" | on-terminal 1 mqlog-extract -c >shown; status=$?
    tr -d "\r" <shown; exit $status' <<'EOT'
plain
EOT

slowly() {
    sed 20q "$FIXTURES/dumps/site-a.txt" && sleep 3 && sed 1,20d "$FIXTURES/dumps/site-a.txt"
}
slowly | on-terminal 2 mqlog-records -q >/dev/null 2>quiet &
slowly | mqlog-records >/dev/null 2>redirected &
check 'a long run shows its progress' -e 'MB/s' 'slowly | on-terminal 2 mqlog-records >/dev/null'
wait
check 'but not with -q, nor in a file' 'cat quiet redirected'
